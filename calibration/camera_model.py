"""A camera over a flat table: its lens and pose, and the way between pixels and millimetres."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from calibration.arrays import Floats, as_points

# Far outside the picture the distortion polynomial folds back on itself. From this slope on it is continued straight.
LEAST_SLOPE = 0.3
WIDEST_RADIUS = 2.0  # In focal lengths: a view of 127 degrees.
NEWTON_STEPS = 6  # Enough to undo a wide lens's distortion to a thousandth of a pixel.
FARTHEST_MM = 50_000.0  # Where a pixel above the horizon is said to be.

_RADII = np.linspace(0, WIDEST_RADIUS, 200)


@dataclass(frozen=True)
class Camera:
    """OpenCV's pinhole model, with square pixels and two terms of radial distortion."""

    size_px: tuple[int, int]
    focal_px: float
    centre_px: tuple[float, float]
    distortion: tuple[float, float]
    rotation: tuple[float, float, float]  # From table to camera axes, as a rotation vector.
    position_mm: tuple[float, float, float]
    mirrored: bool = False  # Its pictures have left and right swapped. Upside down as well is a half turn more.

    @cached_property
    def _axes(self) -> Floats:
        axes = np.asarray(cv2.Rodrigues(np.array(self.rotation, dtype=np.float64))[0], dtype=np.float64)
        return axes * [[-1], [1], [1]] if self.mirrored else axes

    @property
    def tilt_deg(self) -> float:
        """The angle between the lens's axis and straight down."""
        return math.degrees(math.acos(np.clip(-self._axes[2, 2], -1, 1)))

    def to_px(self, points_mm: ArrayLike, height_mm: float | Floats = 0.0) -> Floats:
        """Where points at this height above the table appear."""
        flat = as_points(points_mm)
        world = np.column_stack([flat, np.broadcast_to(height_mm, len(flat))])
        seen = (world - self.position_mm) @ self._axes.T
        ideal = seen[:, :2] / np.maximum(seen[:, 2:], 1e-6)
        radius = np.maximum(np.hypot(ideal[:, 0], ideal[:, 1]), 1e-12)
        bent, _ = self._bend(radius)
        return np.asarray(ideal * (self.focal_px * bent / radius)[:, None] + self.centre_px)

    def to_mm(self, points_px: ArrayLike, height_mm: float | Floats = 0.0) -> Floats:
        """Where these pixels' lines of sight pass through this height above the table."""
        rays = self.rays(points_px)
        reach = (self.position_mm[2] - height_mm) / np.maximum(-rays[:, 2], self.position_mm[2] / FARTHEST_MM)
        return np.asarray(rays[:, :2] * reach[:, None] + self.position_mm[:2])

    def sees_table(self, point_px: ArrayLike) -> bool:
        """Whether a pixel's line of sight comes down to the table's level."""
        return bool(-self.rays(point_px)[0, 2] > self.position_mm[2] / FARTHEST_MM)

    def rays(self, points_px: ArrayLike) -> Floats:
        """Each pixel's line of sight, in table axes."""
        offset = (as_points(points_px) - self.centre_px) / self.focal_px
        target = np.maximum(np.hypot(offset[:, 0], offset[:, 1]), 1e-12)
        radius = target
        for _ in range(NEWTON_STEPS):
            bent, slope = self._bend(radius)
            radius = radius - (bent - target) / slope
        return np.asarray(np.column_stack([offset * (radius / target)[:, None], np.ones(len(offset))]) @ self._axes)

    def resized(self, size_px: tuple[int, int]) -> "Camera":
        """The same view at another resolution."""
        scale = size_px[0] / self.size_px[0]
        x, y = ((self.centre_px[i] + 0.5) * size_px[i] / self.size_px[i] - 0.5 for i in (0, 1))
        return replace(self, size_px=size_px, focal_px=self.focal_px * scale, centre_px=(x, y))

    def scaled(self, factor: float) -> "Camera":
        """The camera that sees the same picture, if every length is `factor` times what this one takes it for."""
        x, y, z = self.position_mm
        return replace(self, position_mm=(x * factor, y * factor, z * factor))

    def flipped(self) -> "Camera":
        """The same view with left and right swapped."""
        x, y = self.centre_px
        return replace(self, centre_px=(self.size_px[0] - 1 - x, y), mirrored=not self.mirrored)

    def _bend(self, radius: Floats) -> tuple[Floats, Floats]:
        """The distorted radius, and its slope."""
        first, second = self.distortion
        inside = np.minimum(radius, self._widest)
        squared = inside * inside
        slope = 1 + squared * (3 * first + 5 * second * squared)
        return inside * (1 + squared * (first + second * squared)) + (radius - inside) * slope, slope

    @cached_property
    def _widest(self) -> float:
        """The radius out to which the polynomial is trusted."""
        slopes = 1 + _RADII**2 * (3 * self.distortion[0] + 5 * self.distortion[1] * _RADII**2)
        wild = np.flatnonzero((slopes < LEAST_SLOPE) | (slopes > 1 / LEAST_SLOPE))
        return float(_RADII[wild[0] - 1]) if len(wild) else WIDEST_RADIUS
