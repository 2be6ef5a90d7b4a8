"""What differs between two tables, under one guess at which piece of paper is which figure."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, product

from msgspec import Struct
from scipy.optimize import linear_sum_assignment

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    Table,
    apart_mm,
    centre_of,
    differs,
    engaged_by,
    engaging_mm,
    is_within,
)
from companion.play.referee.story import Story
from companion.rules import Figure, State, options
from companion.rules.queries import body, enemies, full_move_mm, slack_mm

MOST_GUESSES = 4  # At identity, for one story and one table.
GUESS_MARGIN = 3.0  # A guess whose rough cost is this much over the best is not worth putting to the rules.

Labels = Mapping[str, str]


class Evidence(Struct, frozen=True):
    """A settled table, and what else the camera knows of how it came about."""

    table: Table
    doubts: Sequence[tuple[str, str]] = ()  # Pairs of labels that fit about as well the other way round.
    after_gap: bool = False  # The camera was away, so whole turns may have gone by.
    first_look: bool = False  # The table before is only the record's, and may never have been so.
    may_wait: bool = True  # False once the players have said that nothing more is coming.
    is_new: bool = True  # False if the last table is only being read again, after a tap.


class Change:
    """`start` is the story before the change, with the new table in it and every changed figure unread."""

    def __init__(self, before: Story, evidence: Evidence, labels: Labels, cost: float) -> None:
        self.before, table = before, evidence.table
        self.after_gap, self.first_look, self.may_wait = evidence.after_gap, evidence.first_look, evidence.may_wait
        self.is_new = evidence.is_new
        self.fresh = {name for name, label in labels.items() if differs(before.piece(name), table.get(label))}
        self.was = {**{name: before.piece(name) for name in self.fresh}, **before.unread}
        self.start = before.but(table=table, labels=labels, unread=self.was, unrolled=None, cost=before.cost + cost)
        self.lying = {name: self.start.lying(name) for name in self.was if self.start.piece(name)}
        figures = before.state.figures
        self.off_mm = {name: apart_mm(centre_of(self.start.piece(name)), figures[name].at) for name in self.was}
        # Living figures that have been carried somewhere, and not merely handled.
        self.movers = [figure for name, figure in self.lying.items() if figure.on_table and self.is_far(name)]
        self._fighting: dict[str, bool] = {}
        self._sought: dict[object, bool] = {}
        self._threatened: dict[str, bool] = {}

    def is_far(self, name: str) -> bool:
        """Whether a figure has been taken off, or carried further than a sleeve would push it."""
        return self.off_mm[name] > CLEAR_MM

    def is_reshaped(self, name: str) -> bool:
        """Whether a figure has been picked up and put back turned or crumpled."""
        was, now = self.was[name], self.start.piece(name)
        return bool(was and now and was.pose != now.pose)

    def stays_in_fight(self, name: str) -> bool:
        """Whether a figure was beside an enemy, and has been put back near there, and still is."""
        if name not in self._fighting:
            state = self.before.state
            self._fighting[name] = (
                self.off_mm[name] <= HANDLED_MM
                and options.uses_fingers(state.setup)
                and bool(engaged_by(state, state.figures[name]) and engaged_by(state, self.lying[name]))
            )
        return self._fighting[name]

    def is_threatened(self, name: str) -> bool:
        """Whether a figure stood where an enemy could strike it, from that enemy's old place or its new one."""
        if name not in self._threatened:
            state, figure = self.before.state, self.before.state.figures[name]
            near = any(is_within(figure, foe, HANDLED_MM) for foe in enemies(state, figure))
            self._threatened[name] = options.uses_fingers(state.setup) and (near or self.is_sought_out(figure))
        return self._threatened[name]

    def is_coming_home(self, name: str) -> bool:
        """Whether a figure that had a ghost has been put on it."""
        before, at = self.before, centre_of(self.start.piece(name))
        if name in before.ignored and apart_mm(at, before.ignored[name][0].ghost.at) <= CLEAR_MM:
            return True
        was_off_mm = apart_mm(centre_of(before.piece(name)), before.state.figures[name].at)
        had_ghost = (
            name in before.calls or name in before.astray or (was_off_mm > CLEAR_MM and name not in before.unread)
        )
        return had_ghost and name in self.fresh and self.off_mm[name] <= CLEAR_MM

    def is_sought_out(self, figure: Figure) -> bool:
        """Whether an enemy has been moved up to where a figure stood."""
        if (key := (figure.id, figure.at)) not in self._sought:
            foes, state = [mover for mover in self.movers if mover.player != figure.player], self.before.state
            self._sought[key] = any(is_within(foe, figure, engaging_mm(state, foe.player)) for foe in foes)
        return self._sought[key]


def changes(story: Story, evidence: Evidence) -> list[Change]:
    """The change, under each likely guess at identity. The camera's labels are only a hint among pieces alike."""
    table = evidence.table
    changed = [n for n, label in story.labels.items() if differs(story.piece(n), table.get(label)) or n in story.unread]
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


def furthest_mm(state: State, figure: Figure) -> float:
    """About the longest legal move of a figure. Without fingers it hangs on a die, and is taken as endless."""
    if not options.uses_fingers(state.setup):
        return float("inf")
    allowance_mm = full_move_mm(state, figure)
    return allowance_mm + slack_mm(state, allowance_mm)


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
        may_be = looks[n] == looks[k] or frozenset((labels[n], labels[k])) in doubted
        folded = looks[n] == looks[k] and looks[n] and state.figures[names[n]].falls_at != 1
        return (n != k) * (costs.RELABELLED_FOLD if folded else costs.RELABELLED) if may_be else costs.UNEXPLAINED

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
    if apart_mm(at, figure.at) <= NUDGE_MM or not differs(story.piece(name), table[label]):
        return costs.NUDGE
    from_mm = min(apart_mm(at, figure.at), apart_mm(at, figure.began_at))
    if from_mm > furthest_mm(story.state, figure):
        return costs.MOVE + costs.BODY_TOSSED + 1
    return min(costs.shove(from_mm), costs.ADJUST if figure.acted else costs.MOVE)
