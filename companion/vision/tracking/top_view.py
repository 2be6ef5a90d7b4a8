"""The field as seen from straight above, which is the one picture that figures are followed in.

It stays the same when the camera is bumped. Whatever stands up leans away from the camera in it.
"""

import math

import cv2
import numpy as np
from numpy.typing import ArrayLike
from shapely import MultiPoint, Polygon

from calibration.table import Table
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.imaging.log_levels import Levels, levels
from companion.vision.imaging.masks import Array, Box, Mask, Picture, shrunk

MM_PER_PX = 2.0  # A frog is a dozen pixels across, and a crane's neck still shows.
OVERHANG_MM = 50  # A figure on the field's edge reaches this far beyond it.
TALLEST_MM = 70  # A tiger's head, or a flapping crane's wing.
CARD_MM = 45  # A marker's card reaches this far beyond its black square, if it has been pushed a little.
GRID_PX = 8  # The lens is worked out at points this far apart, and interpolated between them.


class TopView:
    """A field, the pixels of its top view, and the camera that sees it."""

    def __init__(self, table: Table, field_mm: Array) -> None:
        self.table, self.field = table, Polygon(field_mm).buffer(0)
        ground = np.array(self.field.convex_hull.buffer(OVERHANG_MM, 2).exterior.coords)
        self.watched_mm = MultiPoint([*ground, *self.leant(field_mm, TALLEST_MM)]).convex_hull
        west, south, east, north = self.watched_mm.bounds
        self._origin = np.array([west, north])
        self._grid = tuple(math.ceil(side / MM_PER_PX / GRID_PX) for side in (east - west, north - south))
        self.shape = self._grid[1] * GRID_PX, self._grid[0] * GRID_PX
        self.aim(table)

    def aim(self, table: Table) -> None:
        """The camera sees the table like this from now on."""
        self.table = table
        columns, rows = ((np.arange(-1, side + 1) + 0.5) * GRID_PX - 0.5 for side in self._grid)
        grid = np.stack(np.meshgrid(columns, rows), axis=-1)
        coarse = table.to_px(self.to_mm(grid.reshape(-1, 2))).reshape(grid.shape).clip(-1e4, 1e4).astype(np.float32)
        self._coarse = np.ascontiguousarray(coarse[1:-1, 1:-1])
        fine = cv2.resize(coarse, None, fx=GRID_PX, fy=GRID_PX)[GRID_PX:-GRID_PX, GRID_PX:-GRID_PX]
        steps = [np.median(np.linalg.norm(np.diff(coarse, axis=axis), axis=2)) / GRID_PX for axis in (0, 1)]
        self._shrink = max(
            int(min(steps) / 1.5), 1
        )  # A much finer picture is averaged first, or its grain would alias.
        self._maps = cv2.convertMaps((fine + 0.5) / self._shrink - 0.5, None, cv2.CV_16SC2)  # type: ignore[call-overload]
        in_picture = cv2.inRange(fine, np.zeros(2), np.subtract(table.size_px, 1.0))
        self.inside: Mask = self.mask(self.to_px(self.watched_mm.exterior.coords)) & in_picture
        self.inside[[0, -1]] = self.inside[:, [0, -1]] = 0
        self.edge: Mask = self.inside - shrunk(self.inside, 3)
        self.cards: Mask = np.zeros(self.shape, np.uint8)  # The corner markers, with their white margins.
        for corners_mm in table.marker_corners_mm.values():
            self.cards |= self.mask(self.to_px(Polygon(corners_mm).buffer(CARD_MM, 2).exterior.coords))
        self.watched_px = table.to_px(np.array(self.watched_mm.segmentize(100).exterior.coords))

    def picture(self, image: Picture) -> Levels:
        """A frame's top view."""
        if self._shrink > 1:
            image = cv2.resize(image, None, fx=1 / self._shrink, fy=1 / self._shrink, interpolation=cv2.INTER_AREA)
        above = cv2.remap(image, self._maps[0], self._maps[1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return levels(cv2.GaussianBlur(above, (3, 3), 0.5))

    def from_cells(self, cells: Mask) -> Mask:
        """A coarse grid over the camera's picture, as a mask of the top view."""
        places = (self._coarse + 0.5) * (cells.shape[1] / self.table.size_px[0]) - 0.5
        coarse = cv2.remap(cells.view(np.uint8), places[..., 0], places[..., 1], cv2.INTER_NEAREST)
        return cv2.resize(coarse, self.shape[::-1], interpolation=cv2.INTER_NEAREST)

    def to_cells(self, mask: Mask, shape: tuple[int, ...]) -> Mask:
        """The cells of a coarse grid over the camera's picture that show any of a mask."""
        cells = np.zeros(shape, np.bool_)
        places = self._coarse[cv2.resize(mask * np.uint8(255), self._grid, interpolation=cv2.INTER_AREA) > 0]
        columns, rows = (places * shape[1] / self.table.size_px[0]).astype(int).clip(0, np.subtract(shape[::-1], 1)).T
        cells[rows, columns] = True
        return cv2.morphologyEx(cells.view(np.uint8), cv2.MORPH_CLOSE, np.ones((3, 3))).view(np.bool_)

    def to_camera(self, points_px: ArrayLike) -> Array:
        """The camera's own pixels."""
        return self.table.to_px(self.to_mm(points_px))

    def to_px(self, points_mm: ArrayLike) -> Array:
        return np.asarray((np.asarray(points_mm, np.float64) - self._origin) * (1, -1) / MM_PER_PX)

    def to_mm(self, points_px: ArrayLike) -> Array:
        return np.asarray(np.asarray(points_px, np.float64) * (1, -1) * MM_PER_PX + self._origin)

    def leant(self, points_mm: ArrayLike, height_mm: float) -> Array:
        """Where points at this height seem to lie on the table."""
        *foot, height = self.table.camera_mm
        return np.asarray(foot + (np.asarray(points_mm) - foot) * height / max(height - height_mm, height / 2))

    def beneath(self, points_px: ArrayLike, height_mm: float) -> Array:
        """The places on the table under what these pixels show, if that is at this height."""
        *foot, height = self.table.camera_mm
        return np.asarray(foot + (self.to_mm(points_px) - foot) * max(1 - height_mm / height, 1 / 2))

    def facing(self, px: ArrayLike) -> tuple[Array, float]:
        """The matrix from pixels near a point to a silhouette's millimetres, and the slant of the line of sight."""
        *foot, height = self.table.camera_mm
        away = self.to_mm(px) - foot
        distance = math.hypot(*away)
        x, y = away / distance if distance > 1 else (0.0, 1.0)
        slant, scale = math.atan2(distance, height), MM_PER_PX * max(1 - MIDDLE_HEIGHT_MM / height, 1 / 2)
        return np.array([[y, x], [x * math.cos(slant), -y * math.cos(slant)]]) * scale, slant

    def mask(self, polygon_px: ArrayLike, box: Box | None = None) -> Mask:
        """The pixels inside a convex polygon, in the whole view or in a box of it."""
        box = box or Box(0, 0, *self.shape[::-1])
        corners = cv2.convexHull(np.round(np.subtract(polygon_px, box[:2])).astype(np.int32))
        return cv2.fillConvexPoly(np.zeros((box.h, box.w), np.uint8), corners, (1,))
