"""Which figure a die lies by, and whether behind it or in front."""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from companion.play.referee.model import BUMP_MM, NUDGE_MM, STILL_MM
from companion.rules import Figure, Game, Point, queries

BESIDE_MM = BUMP_MM  # From a figure's outline to its die's middle: two fingers' room, and the die itself.


@dataclass(frozen=True)
class LyingDie:
    at: Point
    value: int | None  # None if it could not be read.

    def may_show(self, value: int | None) -> bool:
        return self.value is None or value is None or self.value == value

    def is_among(self, others: Iterable["LyingDie"], within_mm: float = 2 * STILL_MM) -> bool:
        return any(math.dist(self.at, other.at) <= within_mm and self.may_show(other.value) for other in others)


def facings(game: Game) -> dict[str | None, complex]:
    """The way that each army faces: from where it was deployed, towards the middle of all the armies."""
    state = next((state for state in game.states if state.phase != "place"), game.state)
    places: dict[str | None, list[complex]] = {}
    for figure in state.figures.values():
        if figure.at:
            places.setdefault(figure.player, []).append(complex(*figure.at))
    homes = {player: sum(own) / len(own) for player, own in places.items()}
    return {player: sum(homes.values()) / len(homes) - home or 1j for player, home in homes.items()}


def ahead(figure: Figure, facing: complex, die_mm: Point) -> float:
    """1 for a die straight ahead of a figure, 0 for one at its side, and -1 for one straight behind."""
    return math.cos(cmath.phase((complex(*die_mm) - complex(*figure.at or die_mm)) / facing))


def paired(
    figures: Sequence[Figure],
    dice_mm: Sequence[Point],
    facing: dict[str | None, complex],
    suits: Callable[[Figure, int], bool],
    within_mm: float = BESIDE_MM,
) -> dict[str, int]:
    """For as many figures as can be, the index of a die near it that `suits` it.

    Between two figures, a die goes to the one that it is behind, unless that is a nudge further.
    """
    from scipy.optimize import linear_sum_assignment  # Slow to import, and most games have no dice.

    if not figures or not dice_mm:
        return {}
    gaps_mm = shapely.distance([[queries.shape(figure)] for figure in figures], shapely.points(dice_mm))
    costs = np.full(gaps_mm.shape, unpaired := 4 * within_mm)
    for row, column in np.argwhere(gaps_mm <= within_mm).tolist():
        if suits(figure := figures[row], column):
            costs[row, column] = gaps_mm[row, column] + NUDGE_MM * ahead(figure, facing[figure.player], dice_mm[column])
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {figures[row].id: int(column) for row, column in pairs if costs[row, column] < unpaired}
