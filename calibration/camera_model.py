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
NEARLY_SQUARE = math.pi / 2 - 1e-4  # A pinhole puts what is beside or behind it as far out as this angle.
FARTHEST_MM = 50_000.0  # Where a pixel above the horizon is said to be.

_RADII = np.linspace(0, WIDEST_RADIUS, 200)


@dataclass(frozen=True)
class Camera:
    """A lens anywhere from a pinhole to a fisheye, with OpenCV's first two terms of radial distortion on top."""

    size_px: tuple[int, int]
    focal_px: float
    centre_px: tuple[float, float]
    distortion: tuple[float, float]
    rotation: tuple[float, float, float]  # From table to camera axes, as a rotation vector.
    position_mm: tuple[float, float, float]
    mirrored: bool = False  # Its pictures have left and right swapped. Upside down as well is a half turn more.
    # A ray at the angle θ from the axis lands tan(kθ) / k from the middle, where k² = 1 - fisheye. So 0 is a pinhole,
    # 0.75 a stereographic lens, 1 an equidistant one, and about 1.125 an equal-area one.
    fisheye: float = 0.0
    aspect: float = 1.0  # How many times taller than true the picture is.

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
        aside = np.maximum(np.hypot(seen[:, 0], seen[:, 1]), 1e-12)
        bent, _ = self._bend(self._radius(np.arctan2(aside, seen[:, 2])))
        return np.asarray(seen[:, :2] * (bent / aside)[:, None] * self._focals_px + self.centre_px)

    def to_mm(self, points_px: ArrayLike, height_mm: float | Floats = 0.0) -> Floats:
        """Where these pixels' lines of sight pass through this height above the table."""
        rays = self.rays(points_px)
        reach = (self.position_mm[2] - height_mm) / np.maximum(-rays[:, 2], self.position_mm[2] / FARTHEST_MM)
        return np.asarray(rays[:, :2] * reach[:, None] + self.position_mm[:2])

    def slopes(self, points_mm: ArrayLike, height_mm: float = 0.0) -> Floats:
        """How far, and which way, the line of sight to each place runs along the table for each millimetre it falls."""
        return np.asarray((as_points(points_mm) - self.position_mm[:2]) / (self.position_mm[2] - height_mm))

    def sees_table(self, point_px: ArrayLike) -> bool:
        """Whether a pixel's line of sight comes down to the table's level."""
        return bool(-self.rays(point_px)[0, 2] > self.position_mm[2] / FARTHEST_MM)

    def rays(self, points_px: ArrayLike) -> Floats:
        """Each pixel's line of sight, in table axes, of length one."""
        offset = (as_points(points_px) - self.centre_px) / self._focals_px
        target = np.maximum(np.hypot(offset[:, 0], offset[:, 1]), 1e-12)
        radius = target
        for _ in range(NEWTON_STEPS):
            bent, slope = self._bend(radius)
            radius = radius - (bent - target) / slope
        angle = self._angle(radius)
        return np.asarray(np.column_stack([offset * (np.sin(angle) / target)[:, None], np.cos(angle)]) @ self._axes)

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

    def turned(self) -> "Camera":
        """The same view turned a quarter clockwise."""
        (width, height), (x, y) = self.size_px, self.centre_px
        quarter = np.array([0, 0, -math.pi / 2 if self.mirrored else math.pi / 2])
        return replace(
            self,
            size_px=(height, width),
            focal_px=self.focal_px * self.aspect,
            aspect=1 / self.aspect,
            centre_px=(height - 1 - y, x),
            rotation=composed(np.array(self.rotation), quarter),
        )

    def recentred(self, origin_mm: Floats, east: float) -> "Camera":
        """The same view, in axes whose origin is this place and whose east is this direction, in radians."""
        x, y, z = self.position_mm
        at = (complex(x, y) - complex(*origin_mm)) * complex(math.cos(east), -math.sin(east))
        rotation = composed(np.array([0.0, 0.0, east]), np.array(self.rotation))
        return replace(self, position_mm=(at.real, at.imag, z), rotation=rotation)

    @cached_property
    def _focals_px(self) -> Floats:
        return np.array([self.focal_px, self.focal_px * self.aspect])

    def _radius(self, angle: Floats) -> Floats:
        """How far from the middle a ray lands before distortion, in focal lengths."""
        k = max(math.sqrt(abs(1 - self.fisheye)), 1e-9)
        return np.asarray(
            (np.tan(np.minimum(k * angle, NEARLY_SQUARE)) if self.fisheye < 1 else np.tanh(k * angle)) / k
        )

    def _angle(self, radius: Floats) -> Floats:
        """The inverse of `_radius`."""
        k = max(math.sqrt(abs(1 - self.fisheye)), 1e-9)
        turn = np.arctan(k * radius) if self.fisheye < 1 else np.arctanh(np.minimum(k * radius, 1 - 1e-9))
        return np.asarray(turn / k)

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


def composed(first: Floats, then: Floats) -> tuple[float, float, float]:
    """One rotation vector for two turns."""
    x, y, z = cv2.Rodrigues(cv2.Rodrigues(then)[0] @ cv2.Rodrigues(first)[0])[0].ravel().tolist()
    return x, y, z
