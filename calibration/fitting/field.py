"""The play area's outline, and the error to expect of lengths within it."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from calibration.arrays import Floats, across, unit
from calibration.fitting.solve import NUDGE, Solution
from calibration.markers.layout import CORNER_IDS

MARGIN_MM = 50.0  # Figures stand a little outside the corner markers too.
LONGEST_MM = 450.0  # A move of four long fingers.
UNSEEN_ERROR_MM = 0.5  # What no fit can see: paper that is not quite flat, a printer that is not quite true.
OPPOSITE = -0.9  # Two markers whose directions from the centre have a lower cosine lie on a diagonal.
TRIAL_LENGTHS = 400


def all_four(known: list[Floats]) -> list[Floats]:
    """Each corner marker's corners. A hidden one is taken to lie where it would complete a rectangle."""
    if len(known) == len(CORNER_IDS):
        return known
    if len(known) == 2:
        first, second = (unit(corners.mean(axis=0)) for corners in known)
        mirror = (1, -1) if first @ second < OPPOSITE else (-1, -1)
        return [*known, *(corners * mirror for corners in known)]
    middles = [corners.mean(axis=0) for corners in known]
    opposite = max(range(3), key=lambda i: float(np.linalg.norm(middles[i - 1] - middles[i - 2])))
    shift = middles[opposite - 1] + middles[opposite - 2] - 2 * middles[opposite]
    return [*known, known[opposite] + shift]


def field_around(points_mm: Iterable[Floats]) -> Floats:
    """The outline that takes in these groups of points and a margin, anticlockwise."""
    hull = cv2.convexHull(np.concatenate(list(points_mm)).astype(np.float32))[:, 0].astype(np.float64)
    outward = -across(unit(np.roll(hull, -1, axis=0) - hull))
    before = np.roll(outward, 1, axis=0)
    return np.asarray(hull + MARGIN_MM * (outward + before) / (1 + np.sum(outward * before, axis=1, keepdims=True)))


def length_error_mm(solution: Solution, field_mm: Floats) -> float:
    """The error that nineteen in twenty lengths in the field stay within, over all the cameras that fit."""
    random = np.random.default_rng(0)
    starts = random.uniform(field_mm.min(axis=0), field_mm.max(axis=0), (TRIAL_LENGTHS, 2))
    toward = random.permutation(starts) - starts
    lengths = np.minimum(np.linalg.norm(toward, axis=1), LONGEST_MM)
    ends_px = solution.camera.to_px(np.concatenate([starts, starts + unit(toward) * lengths[:, None]]))
    errors = []
    for camera in solution.nudged:
        first, second = np.split(camera.to_mm(ends_px), 2)
        errors.append(np.abs(np.linalg.norm(first - second, axis=1) - lengths) / NUDGE)
    return round(math.hypot(float(np.quantile(errors, 0.95)), UNSEEN_ERROR_MM), 1)
