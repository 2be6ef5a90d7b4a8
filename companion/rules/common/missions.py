"""The family rules' measures: the count, the pond and the kings. `turns` ends games by them."""

import math
from typing import NamedTuple

from companion.rules import options
from companion.rules.common.measures import standing, still_playing
from companion.rules.model.setup import Figure
from companion.rules.model.state import State

ROUNDS_TO_HOLD = 3  # Rounds of holding the pond that win. They need not follow one another.
ROUNDING_MM = 1e-6  # A centre that is exactly on the pond's edge is in it.


class Merit(NamedTuple):
    """How a player would fare if the game were counted now."""

    held: int  # Rounds of holding the pond. More is better, and this comes first.
    lost: int  # Points. Fewer is better.


def worth(state: State, figure: Figure) -> int:
    """The points that losing a figure costs: its kind's price, or 1 for a fighter."""
    return next((creature.cost for creature in state.setup.creatures if creature.kind == figure.kind), 1)


def fielded(state: State, player: str) -> list[Figure]:
    """A player's figures, but for any that were declared and have never come on to the field."""
    army = (figure for figure in state.figures.values() if figure.player == player)
    return [f for f in army if player in state.conceded or not (f.surrendered and f.state == "retreated")]


def count_of(state: State, player: str) -> Merit:
    """A player's rounds held, and the cost of their figures that are slain, fainted or retreated."""
    lost = sum(worth(state, figure) for figure in fielded(state, player) if figure.state != "standing")
    return Merit(state.held.get(player, 0), lost)


def count_leader(state: State) -> str | None:
    """Who would win a count now, of those still in the game. None for a draw."""
    counts = {player: count_of(state, player) for player in still_playing(state)}
    return _only_best({player: (count.held, -count.lost) for player, count in counts.items()})


def rounds_left(state: State) -> int | None:
    """The rounds still to be played, counting this one. None if there is no limit."""
    limit = options.round_limit(state.setup)
    return None if limit is None else max(0, limit - state.round + (state.phase != "over"))


def in_pond(state: State, player: str) -> list[Figure]:
    """A player's standing figures whose centres are in the pond. None are, in a game without one."""
    radius_mm = options.pond_mm(state.setup)
    if radius_mm is None:
        return []
    return [f for f in standing(state, player) if f.at and math.hypot(*f.at) <= radius_mm + ROUNDING_MM]


def pond_holder(state: State) -> str | None:
    """Who would hold the pond if the round ended now."""
    swimmers = {player: len(in_pond(state, player)) for player in still_playing(state)}
    return _only_best({player: (count,) for player, count in swimmers.items() if count})


def king_of(state: State, player: str | None) -> Figure | None:
    """A player's king, whatever has become of it. None in a game without kings."""
    return next((figure for figure in state.figures.values() if figure.king and figure.player == player), None)


def kingless(state: State) -> list[str]:
    """The players whose king is slain, fainted or retreated, and who are not yet out for it."""
    fallen = {figure.player for figure in state.figures.values() if figure.king and figure.state != "standing"}
    return [player.name for player in state.setup.players if player.name in fallen - set(state.conceded)]


def _only_best(merits: dict[str, tuple[int, ...]]) -> str | None:
    best = [player for player, merit in merits.items() if merit == max(merits.values())]
    return best[0] if len(best) == 1 else None
