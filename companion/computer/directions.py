"""Saying which figure, which way and how far, to somebody whose eyes are on the table and not on the screen."""

import cmath
import math
from collections.abc import Sequence

from companion.rules import Figure, Point, State, kind_name, name_of, options, queries, ruleset
from companion.rules.spelling import counted, spoken_fingers

# A landmark is chosen for how nearly it lies on the way. These are added to that angle, since some are easier to use.
FRIEND_DEG = 6.0  # An enemy is what the players expect to hear of.
AWAY_DEG = 10.0  # Hands aim at a thing better than away from it.
ONE_OF_MANY_DEG = 8.0  # "Your nearest frog" takes a second look.


def called(state: State, figure_id: str, player: str, whose: str = "my", others: str | None = "your") -> str:
    """Such as "my crane" or "your Deckhand 7". `others` is the word for the other side, if it has only one player."""
    figure = state.figures[figure_id]
    word = whose if figure.player == player else others if len(state.setup.players) == 2 else None
    if ruleset(state.setup).uses_fingers and word and not figure.name:
        return f"{word} {kind_name(figure.kind)}{' king' * figure.king}"
    if figure.player == player and state.phase == "place" and ruleset(state.setup).on_board:
        return figure.kind or figure.id  # Whoever lays it must know which tile it is.
    name, owner = name_of(state, figure_id), f"{figure.player}'s "
    return f"{word} {name.removeprefix(owner)}" if word and name.startswith(owner) else name


def singled_out(state: State, figure_ids: Sequence[str], player: str) -> str:
    """Figures of one kind, told from the rest of it: "my 3 frogs", or "my frog nearest your tiger"."""
    first, count = state.figures[figure_ids[0]], len(figure_ids)
    name, alike = called(state, first.id, player), _alike(state, first)
    whose, _, kind = name.partition(" ")
    name = name if count == 1 else f"{whose} {count} {kind}s"
    if len(alike) <= count or first.at is None:
        return name
    marks = [(called(state, f.id, player), f.at) for f in _placed(state) if f.at and len(_alike(state, f)) == 1]

    def margin_mm(at: Point) -> float:
        """How much nearer to a place they are than any of the rest."""
        far = {each.id: math.dist(each.at or at, at) for each in alike}
        return min(mm for each, mm in far.items() if each not in figure_ids) - max(map(far.__getitem__, figure_ids))

    words, margin = max(
        (
            *((f"nearest {mark}", margin_mm(at)) for mark, at in (*marks, (_middle(state), (0.0, 0.0)))),
            *((side, margin_mm(at)) for side, at in _ends(state, first)),
        ),
        key=lambda each: each[1],
    )
    if margin > queries.TOUCH_MM:
        return f"{name} {words}"
    return f"{count if count > 1 else 'one'} of {whose} {kind}s"


def way(state: State, figure_ids: Sequence[str], start: Point, end: Point, player: str) -> str:
    """Such as "2 fingers towards your tiger". The landmark is whatever lies most nearly in that direction."""
    step, unit = complex(*end) - complex(*start), queries.unit(state, player)
    marks: list[tuple[str, Point, float]] = [(_middle(state), (0.0, 0.0), FRIEND_DEG)]
    for figure in _placed(state):
        alike = _alike(state, figure)
        is_nearest = figure is min(alike, key=lambda each: math.dist(each.at or start, start))
        if figure.at and is_nearest and not any(each.id in figure_ids for each in alike):
            name, is_one_of_many = called(state, figure.id, player), len(alike) > 1
            name = name.replace(" ", " nearest ", 1) if is_one_of_many else name
            marks.append((name, figure.at, FRIEND_DEG * (figure.player == player) + ONE_OF_MANY_DEG * is_one_of_many))
    ways = [
        (abs(math.degrees(cmath.phase(step / (sign * towards)))) + extra_deg + AWAY_DEG * (sign < 0), f"{word} {name}")
        for name, at, extra_deg in marks
        if abs(towards := complex(*at) - complex(*start)) > queries.TOUCH_MM
        for word, sign in (("towards", 1), ("away from", -1))
    ]
    units = abs(step) / unit.mm
    far = spoken_fingers(units) if options.uses_fingers(state.setup) else counted(max(1, round(units)), unit.name)
    return f"{far} {min(ways)[1]}" if ways else far


def _placed(state: State) -> list[Figure]:
    return [figure for figure in state.figures.values() if figure.on_table and figure.at]


def _alike(state: State, figure: Figure) -> list[Figure]:
    """Those on the table that go by the same words as this one, itself among them."""
    if figure.name or not options.uses_fingers(state.setup):
        return [figure]
    key = figure.player, figure.kind, figure.king, ""
    return [each for each in _placed(state) if (each.player, each.kind, each.king, each.name or "") == key]


def _middle(state: State) -> str:
    return "the pond" if options.pond_mm(state.setup) else "the middle"


def _ends(state: State, figure: Figure) -> list[tuple[str, Point]]:
    """Places far in front of an army and far behind it."""
    enemies = [complex(*each.at) for each in queries.enemies(state, figure) if each.at]
    if not enemies or figure.at is None:
        return []
    here = complex(*figure.at)
    ahead = (sum(enemies) / len(enemies) - here) * 100
    return [(side, (at.real, at.imag)) for side, at in (("at the front", here + ahead), ("at the back", here - ahead))]
