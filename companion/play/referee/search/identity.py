"""Which piece of paper is which figure, among those that have changed together."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations, product

from scipy.optimize import linear_sum_assignment

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    STILL_MM,
    Table,
    apart_mm,
    centre_of,
    differs,
    furthest_mm,
)
from companion.play.referee.search.change import Change, Evidence, Labels
from companion.play.referee.story import Story
from companion.rules import Figure, State, options
from companion.rules.queries import body, enemies
from companion.vision import Tracked

MOST_GUESSES = 6  # At identity, for one story and one table.
GUESS_MARGIN = 4.5  # A guess whose rough cost is this much over the best is not worth putting to the rules.


def changes(story: Story, evidence: Evidence) -> list[Change]:
    """The change, under each likely guess at identity. The camera's labels are only a hint among pieces alike."""
    table = evidence.table
    changed = [n for n, label in story.labels.items() if differs(story.piece(n), table.get(label)) or _is_due(story, n)]
    groups: dict[object, list[str]] = defaultdict(list)
    for name in changed:
        figure = story.state.figures[name]
        groups[figure.player, _look(story.state, figure)].append(name)
    for pair in evidence.doubts:
        keys = [key for key, names in groups.items() if any(story.labels[name] in pair for name in names)]
        if len(keys) == 2:
            groups[keys[0]] += groups.pop(keys[1])

    guesses: list[tuple[float, float, Labels]] = [(0.0, 0.0, story.labels)]
    for names in (names for names in groups.values() if len(names) > 1):
        both = product(guesses, list(_pairings(story, evidence, names)))
        guesses = sorted(((a[0] + b[0], a[1] + b[1], {**a[2], **b[2]}) for a, b in both), key=lambda guess: guess[0])
        guesses = [guess for guess in guesses[:MOST_GUESSES] if guess[0] < guesses[0][0] + GUESS_MARGIN]
    return [Change(story, evidence, labels, cost) for _, cost, labels in guesses]


def body_cost(story: Story, name: str, at: tuple[float, float] | None) -> float:
    """The cost of a casualty's lying at a place, or for None of its being off the field."""
    figure, was = story.state.figures[name], centre_of(story.piece(name))
    fresh = name in story.hit
    if at is None:
        return 0.0 if was is None else costs.BODY_CLEARED if fresh else costs.OLD_BODY_CLEARED
    if was is None:
        in_place = figure.state == "slain" and apart_mm(at, figure.at) <= HANDLED_MM
        return costs.BODY_BACK_IN_PLACE if in_place else costs.BODY_BACK
    if apart_mm(at, was) <= CLEAR_MM:
        return min(costs.shove(apart_mm(at, was)) + fresh * costs.NOT_HANDLED, costs.OLD_BODY_MOVED)
    return costs.BODY_TOSSED if fresh else costs.OLD_BODY_MOVED


def _is_due(story: Story, name: str) -> bool:
    """Whether a piece is about to be moved, so that another like it may be taken for it if set down in its place."""
    figure, at = story.state.figures[name], centre_of(story.piece(name))
    owed = at and (apart_mm(at, figure.at) > NUDGE_MM if figure.on_table else name in story.hit)
    return bool(owed) or name in story.unread


def _is_led_home(story: Story, name: str, piece: Tracked | None) -> bool:
    """Whether a piece has been set down just where the screen showed that a figure should go."""
    figure = story.state.figures[name]
    had_ghost = figure.on_table and apart_mm(centre_of(story.piece(name)), figure.at) > STILL_MM
    return had_ghost and name not in story.unread and apart_mm(centre_of(piece), figure.at) <= NUDGE_MM


def _look(state: State, figure: Figure) -> str:
    """What the camera can tell of a figure's kind. Skirmish models are all one to it."""
    return figure.kind if options.uses_fingers(state.setup) else ""


def _pairings(story: Story, evidence: Evidence, names: list[str]) -> Iterator[tuple[float, float, Labels]]:
    """Ways to share some figures' pieces among them, each with a rough cost of all it implies, and its own cost."""
    state, table, labels = story.state, evidence.table, [story.labels[name] for name in names]
    looks = [_look(state, state.figures[name]) for name in names]
    places = range(len(names))
    doubted = {frozenset(pair) for pair in evidence.doubts}

    def relabelling(n: int, k: int) -> float:
        if n == k or frozenset((labels[n], labels[k])) in doubted:
            return 0.0
        if looks[n] != looks[k]:
            return costs.UNEXPLAINED
        if _is_led_home(story, names[n], table.get(labels[k])):
            return 0.0
        return costs.RELABELLED_FOLD if looks[n] and state.figures[names[n]].falls_at != 1 else costs.RELABELLED

    own = [[relabelling(n, k) for k in places] for n in places]
    rough = [[_rough_cost(story, names[n], table, labels[k]) for k in places] for n in places]
    for n in (n for n in places if _is_in_danger(story, names[n], table)):  # It may have been tossed anywhere.
        rough[n] = [min(cost, costs.MOVE) for cost in rough[n]]
    rough = [[own[n][k] + rough[n][k] for k in places] for n in places]
    orders = {tuple(places), tuple(int(k) for k in linear_sum_assignment(rough)[1])}
    for order, (one, other) in product(list(orders), combinations(places, 2)):
        swapped = list(order)
        swapped[one], swapped[other] = order[other], order[one]
        orders.add(tuple(swapped))
    seen: set[tuple[str | None, ...]] = set()
    for total, order in sorted((sum(rough[n][k] for n, k in enumerate(order)), order) for order in orders):
        pieces = tuple(labels[k] if labels[k] in table else None for k in order)
        if pieces not in seen and len(seen) < MOST_GUESSES:
            seen.add(pieces)
            yield total, sum(own[n][k] for n, k in enumerate(order)), {names[n]: labels[k] for n, k in enumerate(order)}


def _is_in_danger(story: Story, name: str, table: Table) -> bool:
    """Whether a living enemy now lies about where it could have struck a figure."""
    figure = story.state.figures[name]
    return figure.on_table and any(
        apart_mm(figure.at, centre_of(table.get(story.labels[foe.id])))
        < body(figure).extent_mm + body(foe).extent_mm + CLEAR_MM
        for foe in enemies(story.state, figure)
    )


def _rough_cost(story: Story, name: str, table: Table, label: str) -> float:
    """What it would cost for a figure to be a piece, by distance alone."""
    figure, at = story.state.figures[name], centre_of(table.get(label))
    if not figure.on_table:
        return body_cost(story, name, at)
    if at is None:
        return 0.0 if story.piece(name) is None else costs.MOVE + costs.BODY_CLEARED
    if apart_mm(at, figure.at) <= NUDGE_MM:
        return costs.shove(apart_mm(at, figure.at)) + apart_mm(at, figure.at) / costs.THROW_MISS_MM
    if not differs(story.piece(name), table[label]):
        return costs.NUDGE
    from_mm = min(apart_mm(at, figure.at), apart_mm(at, figure.began_at))
    if from_mm > furthest_mm(story.state, figure):
        return costs.MOVE + costs.BODY_TOSSED + 1
    return min(costs.shove(from_mm), costs.ADJUST if figure.acted else costs.MOVE)
