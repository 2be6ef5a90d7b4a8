"""Fitting the table with no printer: from a plain sheet of paper, or from the corners of a table of known size."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image, across, as_points, size_of, unit
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.field import length_error_mm
from calibration.fitting.fit import same_size, with_empty
from calibration.fitting.paper import STEEPEST_DEG, WORST_MISFIT, find_paper, lens_priors
from calibration.fitting.solve import Observation, Solution, first_guess, solve
from calibration.hands.posture import Advice
from calibration.markers.detect import UNIT_SQUARE
from calibration.markers.edges import Edges
from calibration.table import Table

FIELD_REACH_MM = (800.0, 550.0)  # With only a sheet to go by, the field is what shows of a large dining table.
SIDE_RANGE_MM = (200.0, 5000.0)
TAP_DOUBT = 0.003  # Of the picture's diagonal: a fingertip on a tablet, at a corner that may be rounded.
SMALLEST_SHARE = 0.02  # Of the picture must lie between the corners.


def fit_paper(image: Image, paper: str, empty: Image | None = None, focal_px: float | None = None) -> Table:
    """Fit a picture of one plain A4 or Letter sheet, lying at the agreed centre."""
    sheet = find_paper(image, paper, focal_px)
    if sheet is None:
        raise CalibrationError(Advice.NO_PAPER.value)
    field_mm = _in_view(sheet.solution.camera)
    table = Table(sheet.solution.camera, length_error_mm(sheet.solution, field_mm), field_mm, method="paper")
    return table if empty is None else with_empty(table, same_size(empty, image))


def fit_corners(
    image: Image,
    corners_px: Sequence[tuple[float, float]],
    size_mm: tuple[float, float],
    empty: Image | None = None,
    focal_px: float | None = None,
) -> Table:
    """Fit the four corners of a table top of this length and width. Corners and sides may come in any order."""
    if not all(SIDE_RANGE_MM[0] <= side <= SIDE_RANGE_MM[1] for side in size_mm):
        raise CalibrationError(
            f"A table cannot be {size_mm[0]:g} x {size_mm[1]:g} mm. Give its sides in millimetres, like 1200x800."
        )
    seen_px = _clockwise(as_points(corners_px), size_of(image))
    priors = replace(lens_priors(focal_px), edge_px=TAP_DOUBT * math.hypot(*size_of(image)))
    fits: list[tuple[float, Solution, Floats]] = []
    for lying_mm in (size_mm, size_mm[::-1]):
        corners_mm = UNIT_SQUARE * lying_mm
        guess = first_guess(size_of(image), corners_mm, seen_px, focal_px)
        solution = solve(guess, [Observation(Edges.of_corners(corners_mm, seen_px), printed=False)], priors)
        if solution.camera.tilt_deg < STEEPEST_DEG and solution.misfit < WORST_MISFIT:
            fits.append((solution.misfit, solution, corners_mm))
    if not fits:
        raise CalibrationError(
            f"Those corners do not make a table of {size_mm[0]:g} x {size_mm[1]:g} mm. "
            "Check its size, and mark the four corners of its top again."
        )
    _, solution, corners_mm = min(fits, key=lambda fit: fit[0])
    field_mm = corners_mm[::-1].copy()
    table = Table(solution.camera, length_error_mm(solution, field_mm), field_mm, method="corners")
    return table if empty is None else with_empty(table, same_size(empty, image))


def _clockwise(corners_px: Floats, size_px: tuple[int, int]) -> Floats:
    """Four corners in order, from the top left."""
    if len(corners_px) != 4:
        raise CalibrationError(f"A table has 4 corners, not {len(corners_px)}. Mark each of them once.")
    if not ((corners_px >= -0.5) & (corners_px <= size_px)).all():
        raise CalibrationError(
            f"A corner is outside the picture, which is {size_px[0]} x {size_px[1]}. Aim the camera to show all four."
        )
    offsets = corners_px - corners_px.mean(axis=0)
    ordered = corners_px[np.argsort(np.arctan2(offsets[:, 1], offsets[:, 0]))]
    ways = unit(np.roll(ordered, -1, axis=0) - ordered)
    turns = np.sum(across(ways) * np.roll(ways, -1, axis=0), axis=1)
    if turns.min() < 0.3 or cv2.contourArea(ordered.astype(np.float32)) < SMALLEST_SHARE * math.prod(size_px):
        raise CalibrationError("Those four points do not go round a table. Mark each of its corners once.")
    return np.roll(ordered, -int(np.argmax(ways[:, 0])), axis=0)


def _in_view(camera: Camera) -> Floats:
    """What the picture shows of a large table that lies the same way as the picture."""
    width, height = camera.size_px
    view_mm = camera.to_mm([(0, height), (width, height), (width, 0), (0, 0)])
    middle_px = camera.to_px((0, 0))[0]
    way = unit(camera.to_mm(middle_px + ((1, 0) if width > height else (0, 1)))[0])
    table_mm = UNIT_SQUARE[::-1] * 2 * FIELD_REACH_MM @ np.array([way, across(way)])
    _, shared = cv2.intersectConvexConvex(view_mm.astype(np.float32), table_mm.astype(np.float32))
    return cv2.convexHull(shared)[:, 0].astype(np.float64)
