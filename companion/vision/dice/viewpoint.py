"""What a calibrated table says of the dice in its picture: how large they are, and from which side they are seen."""

import math

import numpy as np
from numpy.typing import ArrayLike

from calibration.table import Table
from companion.vision.imaging.masks import Array, Picture
from companion.vision.types import Point

SIDES_MM = (12.0, 19.0)  # Of ordinary dice.
USUAL_MM = 16.0
SIZE_SLACK = 1.3  # A die's side is measured to within this factor.
SMALLEST_PX = 12.0  # Below this a six's pips run together.
CLEAR_PX = 20.0  # Dice that are smaller in the picture are often left unread.
SMALLEST_SHARE = 1 / 90  # With no table: of the picture's shorter side. A larger picture is searched no more finely.
LARGEST_SHARE = 0.5  # Likewise. A larger square with spots on it is a tray of dice.
UPRIGHT_DEG = 15  # A camera tilted less than this has no up or down worth turning its picture for.


class Viewpoint:
    """Without a table, dice may be of any size, and the picture is taken to be upright or from overhead."""

    def __init__(self, picture: Picture, table: Table | None) -> None:
        self._height, self._width = picture.shape[:2]
        self._table = table and table.for_size((self._width, self._height))
        self.is_a_table = table is not None
        self.empty = self._table.empty if self._table else None

    @property
    def quarter_turns(self) -> int:
        """How many anticlockwise turns of the picture bring the dice's side faces below their tops."""
        if self._table is None or self._table.tilt_deg < UPRIGHT_DEG:
            return 0
        x, y = _steps_px(self._table, np.array([[self._width / 2, self._height / 2]]))[0, :, 1]
        return round(math.atan2(-x, y) / (math.pi / 2)) % 4

    def sides_px(self) -> tuple[float, float]:
        """The smallest and largest that a die may be, anywhere on the field."""
        if self._table is None:
            shorter = min(self._width, self._height)
            return shorter * SMALLEST_SHARE, shorter * LARGEST_SHARE
        places_px = np.clip(self._table.to_px(self._table.field_mm), 0, (self._width, self._height))
        scales = _px_per_mm(self._table, places_px)
        return SIDES_MM[0] * float(scales.min()), SIDES_MM[1] * float(scales.max())

    def could_be_dice(self, spots: Array) -> Array:
        """Which spots lie in the picture, and are of a die's size."""
        inside = ((spots[:, :2] >= 0) & (spots[:, :2] < (self._width, self._height))).all(axis=1)
        if self._table is None or not len(spots):
            smallest_px, largest_px = self.sides_px()
            return np.asarray(inside & (spots[:, 2] > max(smallest_px, SMALLEST_PX)) & (spots[:, 2] < largest_px))
        sides_mm = spots[:, 2] / _px_per_mm(self._table, spots[:, :2])
        return np.asarray(inside & (sides_mm > SIDES_MM[0] / SIZE_SLACK) & (sides_mm < SIDES_MM[1] * SIZE_SLACK))

    def axes(self, spots: Array) -> Array:
        """For each spot, the way across and the way down a crop in which a top face is square and its sides below."""
        if self._table is None or not len(spots):
            return np.tile(np.eye(2), (len(spots), 1, 1))
        steps = _steps_px(self._table, spots[:, :2])
        return np.asarray(steps / np.linalg.norm(steps[:, :, 0], axis=1)[:, None, None])

    def centres_mm(self, spots: Array) -> list[Point | None]:
        if self._table is None:
            return [None] * len(spots)
        heights_mm = np.clip(spots[:, 2] / _px_per_mm(self._table, spots[:, :2]), *SIDES_MM)
        return [(x, y) for x, y in self._table.to_mm(spots[:, :2], heights_mm).round(1).tolist()]


def _steps_px(table: Table, places_px: Array) -> Array:
    """At each place, as columns: a millimetre across the line of sight, and a millimetre towards the camera."""
    at_mm = table.to_mm(places_px, USUAL_MM)
    toward = np.array(table.camera_mm[:2]) - at_mm + (0, 1e-6)
    toward /= np.linalg.norm(toward, axis=1, keepdims=True)
    here = table.to_px(at_mm, USUAL_MM)
    return np.stack([table.to_px(at_mm + way, USUAL_MM) - here for way in (toward[:, ::-1] * (-1, 1), toward)], axis=2)


def _px_per_mm(table: Table, places_px: Array) -> Array:
    return np.asarray(np.linalg.norm(_steps_px(table, places_px)[:, :, 0], axis=1))


def dice_size_warning(table: Table, field_mm: ArrayLike | None = None) -> str | None:
    """What to tell the players at set-up, if usual dice would be too small to read on much of the field."""
    corners_mm = table.field_mm if field_mm is None else np.array(field_mm, float)
    steps = _steps_px(table, table.to_px((corners_mm + corners_mm.mean(axis=0)) / 2))
    side_px = USUAL_MM * float(np.sqrt(np.abs(np.linalg.det(steps))).min())
    if side_px >= CLEAR_PX:
        return None
    return (
        f"Dice are small in this picture: {side_px:.0f} pixels across, where {CLEAR_PX:.0f} read well, so you will be "
        "asked about more of them. Bring the camera closer, play on a smaller field, or use bigger dice."
    )
