"""Between a table's millimetres and the small pictures that are compared."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray
from shapely import Polygon

from calibration.fitting.bump import warp
from calibration.table import Table
from companion.vision.detection.finder import Region
from companion.vision.imaging.log_levels import Mask
from companion.vision.motion.changes import Memory, small
from companion.vision.tracking.matching import Spot

OVERHANG_MM = 50  # A figure on the field's edge reaches this far beyond it.


class LowResTable:
    """A table's millimetres in the small pictures that are compared."""

    def __init__(self, table: Table, shape: tuple[int, ...]) -> None:
        self.table, self.shape = table, shape[:2]
        self.scale = shape[1] / table.size_px[0]
        self._pixels: WeakKeyDictionary[Spot, tuple[NDArray[np.intp], ...]] = WeakKeyDictionary()
        self.field = Polygon(table.field_mm).buffer(0)
        outline_mm = np.array(self.field.convex_hull.buffer(OVERHANG_MM, 2).segmentize(100).exterior.coords)
        self.watched_px = table.to_px(outline_mm)
        self.watched = self.mask([outline_mm])
        inner = cv2.erode(self.watched.view(np.uint8), np.ones((5, 5), np.uint8), borderValue=(0,))
        self.edge = self.watched & ~inner.view(np.bool_)
        middle = np.array(self.field.centroid.coords[0])
        self.px_per_mm = float(np.sqrt(Polygon(self.to_px(middle + np.array([[0, 0], [2, 0], [0, 1]]))).area))

    @cached_property
    def empty(self) -> Memory | None:
        """The table with nothing on it, if there is a picture of that."""
        return None if self.table.empty is None else Memory.whole(small(self.table.empty))

    def to_px(self, points_mm: ArrayLike) -> NDArray[np.float64]:
        return np.clip((self.table.to_px(points_mm) + 0.5) * self.scale - 0.5, -1e4, 1e4)

    def mask(self, polygons_mm: Sequence[ArrayLike]) -> Mask:
        """The pixels inside any of these polygons."""
        mask = np.zeros(self.shape, np.uint8)
        for polygon in polygons_mm:
            cv2.fillPoly(mask, [np.round(self.to_px(polygon)).astype(np.int32)], (1,))
        return mask.view(np.bool_)

    def under(self, spots: Iterable[Spot]) -> Mask:
        """The pixels that show any of these spots."""
        mask = np.zeros(self.shape, np.bool_)
        for spot in spots:
            mask[self.pixels(spot)] = True
        return mask

    def pixels(self, spot: Spot) -> tuple[NDArray[np.intp], ...]:
        """The rows and columns of the pixels that show a spot."""
        if spot not in self._pixels:
            self._pixels[spot] = np.divmod(np.flatnonzero(self.mask([spot.screen_mm])), self.shape[1])
        return self._pixels[spot]

    def share(self, mask: Mask, spot: Spot) -> float:
        """How much of a spot lies in the mask."""
        inside = mask[self.pixels(spot)]
        return int(np.count_nonzero(inside)) / max(len(inside), 1)

    def px(self, length_mm: float) -> int:
        return max(1, round(length_mm * self.px_per_mm))

    def region(self, mask: Mask) -> Region:
        """The box round a mask, in the camera's own pixels."""
        x, y, width, height = (round(side / self.scale) for side in cv2.boundingRect(mask.view(np.uint8)))
        return x, y, width, height

    def carried(self, memory: Memory, before: Table) -> Memory:
        """What was remembered before a bump, as the camera would see it now."""
        old, new = (table.camera.resized((self.shape[1], self.shape[0])) for table in (before, self.table))
        unknown = cv2.rectangle(
            memory.unknown.astype(np.uint8), (0, 0), (self.shape[1] - 1, self.shape[0] - 1), (1,), 3
        )
        return Memory(warp(memory.picture, old, new), warp(unknown, old, new) > 0)
