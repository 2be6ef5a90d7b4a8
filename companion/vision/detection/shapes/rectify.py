"""Between a piece of the picture, its silhouette in millimetres, and its place on the table."""

import math
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from calibration.camera_model import Camera
from calibration.table import Table
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.imaging.masks import Array, Box, Mask
from companion.vision.types import Point

_STEP_MM = 20.0
_BORDER_MM = 4
_CELL_PX = 32  # The view changes too little over this distance to be worked out again.


def facing(table: Table, px: Point) -> tuple[Array, float]:
    """The matrix from a silhouette's millimetres to pixels near a point, and the slant of the line of sight."""
    return _facing(table.camera, round(px[0] / _CELL_PX), round(px[1] / _CELL_PX))


@lru_cache(maxsize=2048)
def _facing(camera: Camera, column: int, row: int) -> tuple[Array, float]:
    place = camera.to_mm([(column * _CELL_PX, row * _CELL_PX)], MIDDLE_HEIGHT_MM)[0]
    away = place - camera.position_mm[:2]
    distance = float(np.hypot(*away))
    slant = math.atan2(distance, camera.position_mm[2] - MIDDLE_HEIGHT_MM)
    away = away / distance if distance > 1 else np.array([0.0, 1.0])
    steps = np.array([[away[1], -away[0]], away / math.cos(slant)]) * _STEP_MM
    ends = camera.to_px(place + np.vstack([steps, -steps]), MIDDLE_HEIGHT_MM)
    return (ends[:2] - ends[2:]).T / (2 * _STEP_MM), slant


@dataclass(frozen=True)
class Rectifier:
    """A box of the picture as the camera would see it if it turned to face it."""

    box: Box
    slant: float  # Radians between the line of sight and straight down.
    size: tuple[int, int]
    to_box: Array  # 2 x 3, from the silhouette's millimetres to the box's pixels.

    @classmethod
    def of(cls, table: Table, box: Box) -> "Rectifier":
        px_per_mm, slant = facing(table, box.middle)
        corners = np.array([[0, 0], [box.w, 0], [0, box.h], [box.w, box.h]]) @ cv2.invert(px_per_mm)[1].T
        low = corners.min(axis=0) - _BORDER_MM
        width, height = np.ceil(corners.max(axis=0) + _BORDER_MM - low).astype(int).tolist()
        return cls(box, slant, (width, height), np.column_stack([px_per_mm, px_per_mm @ low]))

    def faced(self, image: Array) -> Array:
        return cv2.warpAffine(image, self.to_box, self.size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)

    def silhouette(self, mask: Mask) -> Mask:
        """Never empty, however thin the mask."""
        faced = self.faced(mask * np.uint8(255))
        return np.asarray(faced >= faced.max() / 2, np.uint8)

    def from_px(self, px: Point) -> Array:
        return np.asarray(cv2.invertAffineTransform(self.to_box) @ [*np.subtract(px, self.box[:2]), 1])

    def to_px(self, points: Array) -> Array:
        return np.asarray(points @ self.to_box[:, :2].T + self.to_box[:, 2] + self.box[:2])
