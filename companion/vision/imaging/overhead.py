"""The table as it would look from straight above, north up."""

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.table import Table
from companion.vision.imaging.masks import Picture

Bounds = tuple[float, float, float, float]  # West, south, east and north, in table millimetres.

GRID_PX = 8  # The lens bends lines so gently that the warp is worked out only this often, and filled in between.
UNSEEN = (40, 40, 40)


class Overhead:
    """Warps one table's pictures. Keep it between frames, and make another when the table is refitted."""

    def __init__(self, table: Table, bounds_mm: Bounds | None = None, width_px: int = 1280) -> None:
        """`bounds_mm` is the field's if not given. The longer side of the view is `width_px` long."""
        self.table = table
        (west, south), (east, north) = table.field_mm.min(axis=0), table.field_mm.max(axis=0)
        self.bounds_mm = bounds_mm or (float(west), float(south), float(east), float(north))
        west, south, east, north = self.bounds_mm
        self.px_per_mm = width_px / max(east - west, north - south)
        self.size_px = (max(1, round((east - west) * self.px_per_mm)), max(1, round((north - south) * self.px_per_mm)))
        self._maps: dict[tuple[int, int], tuple[Picture, Picture]] = {}

    def warp(self, image: Picture) -> Picture:
        """The camera's picture, seen from above."""
        size_px = (image.shape[1], image.shape[0])
        if size_px not in self._maps:
            self._maps = {size_px: self._map(self.table.for_size(size_px))}
        return cv2.remap(image, *self._maps[size_px], cv2.INTER_LINEAR, borderValue=UNSEEN)

    def to_px(self, points_mm: ArrayLike) -> NDArray[np.float64]:
        """Where these places are in the warped picture. N x 2."""
        west, _, _, north = self.bounds_mm
        offsets_mm = np.asarray(points_mm, np.float64).reshape(-1, 2) - (west, north)
        return np.asarray(offsets_mm * (self.px_per_mm, -self.px_per_mm) - 0.5)

    def _map(self, table: Table) -> tuple[Picture, Picture]:
        (west, _, _, north), (width, height) = self.bounds_mm, self.size_px
        # One node beyond each edge, because resizing repeats the outermost.
        across, down = ((np.arange(-1, side // GRID_PX + 2) + 0.5) * GRID_PX / self.px_per_mm for side in self.size_px)
        nodes_mm = np.stack(np.meshgrid(west + across, north - down), axis=-1)
        nodes_px = table.to_px(nodes_mm.reshape(-1, 2)).reshape(nodes_mm.shape).astype(np.float32)
        fine = cv2.resize(np.nan_to_num(nodes_px, nan=-1e4), None, fx=GRID_PX, fy=GRID_PX)
        fine = np.ascontiguousarray(fine[GRID_PX : GRID_PX + height, GRID_PX : GRID_PX + width])
        return cv2.convertMaps(fine[..., 0], fine[..., 1], cv2.CV_16SC2)
