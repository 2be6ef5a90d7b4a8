"""Reading a tile's marker whose outline is spoilt, such as by a neighbour lying over its edge.

The usual detector starts from a whole black square. This tries every way a tile can lie on its square instead.
"""

from functools import cache

import cv2
import numpy as np

from calibration.arrays import Floats, Image
from calibration.markers import dizzy_layout
from calibration.markers.detect import UNIT_SQUARE
from calibration.markers.layout import MARKER_CELLS

SHIFTS_MM = np.arange(-9, 9.1, 1.0)  # Steps of under a third of a cell.
TWISTS_DEG = np.arange(-15, 15.1, 5.0)
LEAST_CONTRAST = 20  # Grey levels from black to white. Below this it may be only grain.
CLEAR_CELL = 0.15  # Of the contrast: how far a cell must be on its own side of the middle grey.

# The middles of a marker's cells and of a ring of its white margin, from the top left, as x + iy.
_STEPS = (np.arange(-1, MARKER_CELLS + 1) + 0.5) / MARKER_CELLS - 0.5
_CELLS = _STEPS[None, :] - 1j * _STEPS[:, None]


def match_tile(view: Image, px_per_mm: float) -> tuple[int, Floats] | None:
    """A marker's id and corners in a grey view from above, north up, centred on a square. None unless it is certain."""
    middle = complex(view.shape[1], view.shape[0]) / 2
    guesses = []
    for ids, at_mm in (
        (range(dizzy_layout.FIRST_FACE_ID, dizzy_layout.BACK_ID), complex(*dizzy_layout.FACE_MARKER_AT_MM)),
        (range(dizzy_layout.BACK_ID, dizzy_layout.BACK_ID + 1), 0j),
    ):
        centres_mm, sides_mm = _poses(at_mm)
        centres, sides = middle + np.conj(centres_mm) * px_per_mm, np.conj(sides_mm) * px_per_mm
        greys = _sample(view, centres[:, None] + sides[:, None] * np.conj(_CELLS[1:-1, 1:-1].ravel()))
        likeness = _standard(greys) @ _standard(_codes(ids)).T
        pose, code = np.unravel_index(likeness.argmax(), likeness.shape)
        corners = centres[pose] + sides[pose] * (UNIT_SQUARE[:, 0] - 1j * UNIT_SQUARE[:, 1])
        certain = _certain(view, centres[pose], sides[pose], _codes(ids)[code])
        guesses.append((likeness[pose, code], certain, ids[code], np.column_stack([corners.real, corners.imag])))
    _, certain, marker_id, corners_px = max(guesses, key=lambda guess: guess[0])
    return (marker_id, corners_px) if certain else None


@cache
def _poses(at_mm: complex) -> tuple[Image, Image]:
    """Each place a marker may have: its middle, and its top edge as a vector."""
    turns = np.exp(1j * np.radians(np.add.outer([0, 90, 180, 270], TWISTS_DEG))).ravel()
    shifts = np.add.outer(SHIFTS_MM, 1j * SHIFTS_MM).ravel()
    return np.add.outer(turns * at_mm, shifts).ravel(), np.repeat(turns * dizzy_layout.TILE_MARKER_MM, len(shifts))


@cache
def _codes(ids: range) -> Image:
    codes = cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dizzy_layout.DICTIONARY))
    return np.array([codes.generateImageMarker(marker_id, MARKER_CELLS).ravel() for marker_id in ids], np.float32)


def _standard(rows: Image) -> Image:
    centred = rows - rows.mean(axis=1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=1, keepdims=True) + 1))


def _certain(view: Image, centre: complex, side: complex, code: Image) -> bool:
    """Whether every cell is clearly as it should be, but for one of the two sides that lie along the tile's edges."""
    greys = _sample(view, centre + side * np.conj(_CELLS))
    white = np.pad(code.reshape(MARKER_CELLS, MARKER_CELLS) > 0, 1, constant_values=True)
    light, dark = np.median(greys[white]), np.median(greys[~white])
    clear = (greys - (light + dark) / 2) * np.where(white, 1, -1) > CLEAR_CELL * (light - dark)
    return bool(light - dark >= LEAST_CONTRAST and (clear[:-1, :-2].all() or clear[:-2, :-1].all()))


def _sample(view: Image, spots: Image) -> Image:
    x, y = spots.real.astype(np.float32), spots.imag.astype(np.float32)
    return np.asarray(cv2.remap(view, x, y, cv2.INTER_LINEAR), np.float32)
