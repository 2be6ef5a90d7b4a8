"""Choosing which of the things on the table are an army's declared figures."""

import math
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from companion.vision.detection.shapes.classifier import FROG, MODEL
from companion.vision.tracking.matching import Spot

UNLISTED_COST = 8.0  # A spot that is less likely than this to be any kind left on the roster is left out.
LEAST_CHANCE = 0.01  # Shape alone rules no kind out.
# The areas within which an outline raises no doubt, from a pea to a walnut and from a 7 cm square to a 30 cm one.
FROG_MM2 = (200.0, 900.0)
FOLDED_MM2 = (1500.0, 30000.0)
MODEL_MM2 = (200.0, 30000.0)
SIZE_SPREAD = 0.3  # Of the logarithm of an area beyond those.


Named = tuple[str, Spot]


def choose(
    kinds: Sequence[str],
    spots: Sequence[Spot],
    fellows: Sequence[Named],
    neighbours: Sequence[Spot],
    trace: Callable[[Spot, Sequence[Spot]], list[Spot]],
) -> list[Named]:
    """A spot for as many of the kinds as can be found.

    Plain figures come first, then patches of the same paper as those, and last whatever may be a piece of a
    neighbour. `trace` gives the patches that are like one spot, apart from those taken.
    """

    def doubtful(spot: Spot) -> bool:
        return spot.area_mm2 < FROG_MM2[0] or any(spot.may_be_part_of(other) for other in neighbours)

    chosen = _fill(kinds, [spot for spot in spots if not doubtful(spot)])
    for kind in _left(kinds, chosen):
        alike = [spot for other, spot in [*fellows, *chosen] if (other == FROG) == (kind == FROG)]
        if alike:
            like = sorted(alike, key=lambda spot: spot.area_mm2)[len(alike) // 2]
            found = [spot for spot in trace(like, [spot for _, spot in chosen]) if spot.of_a_size(like)]
            chosen += _fill([kind], [spot for spot in found if not doubtful(spot)])
    rest = [spot for spot in spots if not any(taken.overlaps(spot) for _, taken in chosen)]
    return chosen + _fill(_left(kinds, chosen), [spot for spot in rest if doubtful(spot)])


def _left(kinds: Sequence[str], chosen: Sequence[Named]) -> list[str]:
    return list((Counter(kinds) - Counter(kind for kind, _ in chosen)).elements())


def _fill(kinds: Sequence[str], spots: Sequence[Spot]) -> list[Named]:
    """The likeliest spot for each kind, leaving out any kind that no spot fits."""
    if not kinds or not spots:
        return []
    costs = np.minimum([[_cost(kind, spot) for spot in spots] for kind in kinds], UNLISTED_COST)
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return [(kinds[row], spots[column]) for row, column in pairs if costs[row, column] < UNLISTED_COST]


def _cost(kind: str, spot: Spot) -> float:
    least, most = {FROG: FROG_MM2, MODEL: MODEL_MM2}.get(kind, FOLDED_MM2)
    beyond = math.log(max(least / spot.area_mm2, spot.area_mm2 / most, 1)) / SIZE_SPREAD
    chance = max(spot.detection.scores.get(kind, 0), LEAST_CHANCE) if spot.detection.scores else 1
    return beyond**2 / 2 - math.log(chance * max(spot.detection.confidence, LEAST_CHANCE))
