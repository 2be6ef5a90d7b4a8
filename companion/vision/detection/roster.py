"""Holding what is seen to what a player declared."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from companion.vision.types import Detection

# A figure this unlike every kind left on the roster is left out instead: about one chance in three thousand.
UNLISTED_COST = 8.0


def fit_roster(found: Sequence[Detection], roster: Sequence[str]) -> list[Detection]:
    """Give one army's figures the declared kinds, each at most once, in the likeliest way."""
    if not roster or not found:
        return list(found)
    from scipy.optimize import linear_sum_assignment

    chances = np.array([[figure.scores.get(kind, 0) * figure.confidence for kind in roster] for figure in found])
    costs = np.minimum(-np.log(chances + 1e-9), UNLISTED_COST)
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return [
        replace(found[figure], kind=roster[place]) for figure, place in pairs if costs[figure, place] < UNLISTED_COST
    ]
