"""A rough table from the corner markers in one picture: good enough to tell a frog from a crab, not to referee."""

import cv2
import numpy as np

from calibration.camera_model import Camera
from calibration.fitting.field import field_around
from calibration.markers.detect import find_markers
from calibration.markers.layout import CORNER_IDS, CORNER_MARKER_MM
from calibration.table import Table
from companion.vision.imaging.masks import Array, Picture

# Most webcams and phones see about 70 degrees across.
USUAL_FOCAL_WIDTHS = 0.7
ROUGH_ERROR_MM = 30.0
# The fit starts this many radians from straight down. Zoom and distortion cost this much misshape a unit.
FIRST_TILT = 0.01
LENS_COSTS_MM = (3, 8)


def approximate_table(image: Picture) -> Table | None:
    """None unless three corner markers show."""
    markers = find_markers(image, CORNER_IDS)
    if len(markers) < 3:
        return None
    from scipy.optimize import least_squares

    height, width = image.shape[:2]
    corners_px = np.vstack(list(markers.values()))
    focal_px = USUAL_FOCAL_WIDTHS * max(width, height)

    def camera(guess: Array) -> Camera:
        pitch, roll, log_height, log_zoom, bend = guess.tolist()
        turn = cv2.Rodrigues(cv2.Rodrigues(np.array([pitch, roll, 0]))[0] @ np.diag([1.0, -1, -1]))[0]
        x, y, z = turn.ravel().tolist()
        lens_px, place_mm = focal_px * np.exp(log_zoom), (0, 0, np.exp(log_height))
        return Camera((width, height), lens_px, (width / 2, height / 2), (bend, 0), (x, y, z), place_mm)

    def misshape(guess: Array) -> Array:
        squares = camera(guess).to_mm(corners_px).reshape(-1, 4, 2)
        sides, diagonals = (np.linalg.norm(squares - np.roll(squares, by, axis=1), axis=2).ravel() for by in (1, 2))
        return np.concatenate(
            [sides - CORNER_MARKER_MM, diagonals - CORNER_MARKER_MM * 2**0.5, guess[3:] * LENS_COSTS_MM]
        )

    side_px = np.mean([cv2.arcLength(corners.astype(np.float32), True) / 4 for corners in markers.values()])
    fitted = camera(
        least_squares(misshape, [FIRST_TILT, FIRST_TILT, np.log(focal_px * CORNER_MARKER_MM / side_px), 0, 0]).x
    )
    corners_mm = {marker: fitted.to_mm(corners) for marker, corners in markers.items()}
    middles = np.array([corners.mean(axis=0) for corners in corners_mm.values()])
    spanned = list(corners_mm.values())
    if len(middles) == 3:  # The fourth lies opposite the corner between the two short sides.
        square = np.linalg.norm(np.roll(middles, 1, axis=0) - np.roll(middles, 2, axis=0), axis=1).argmax()
        spanned.append(middles.sum(axis=0, keepdims=True) - 2 * middles[square])
    return Table(fitted, ROUGH_ERROR_MM, field_around(spanned), corners_mm)
