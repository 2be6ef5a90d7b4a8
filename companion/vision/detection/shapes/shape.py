"""A silhouette as numbers that do not depend on which way the figure faces.

A silhouette here has a pixel to the millimetre, and is seen square on from the camera: x runs across the line
of sight and y away from the camera, so that a ball is round wherever it lies and whatever is tall leans to +y.
"""

import math
from functools import cached_property

import cv2
import numpy as np

from companion.vision.imaging.masks import Array, Mask, depth

# Silhouettes are measured in the plane at this height, the middle of most folded figures.
MIDDLE_HEIGHT_MM = 22.0
LEAST_SIZE_MM = 21.0  # The networks have seen few folds of a smaller size than this, so those are enlarged for them.
CORNER_MM = 0.7  # An outline keeps the corners that stand out by this much.
_RINGS = np.array([0.5, 0.85, 1.2, 1.6, 2.0])
_CORES = (0.25, 0.45, 0.6, 0.78)  # Shares of the greatest depth.
_PIXEL_VARIANCE = 0.1
_SPOKES = np.exp(2j * np.pi * np.arange(64) / 64)
_WAVES = 7
_BAYS = 6
_TURNS = np.array([-0.12, -0.04, 0.04, 0.12, 0.19])  # Radians a millimetre. A frog's edge turns by about 0.09.
_CHORDS_MM = (5, 11)
_WAD_TURN, _WAD_SLACK, _STRAIGHT_SLACK = 1.05, 0.55, 0.3  # Radians over the longer chord.


class Shape:
    """A silhouette that is not empty, seen `slant` radians from straight above."""

    def __init__(self, mask: Mask, slant: float) -> None:
        self.mask, self.slant = mask, slant
        self.edges = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
        self.hull = cv2.convexHull(np.vstack(self.edges))[:, 0].astype(np.float32)
        self.centre = centroid(self.hull)
        moments = cv2.moments(mask, binaryImage=True)
        self.area_mm2 = area = moments["m00"]
        self.middle = np.array([moments["m10"], moments["m01"]]) / area
        xx, yy = (moments[name] / area + _PIXEL_VARIANCE for name in ("mu20", "mu02"))
        self.spread = xx, moments["mu11"] / area, yy
        self.size_mm = math.sqrt(xx + yy)  # The root mean square distance of the paper from its own middle.
        self.reach_mm = cv2.minEnclosingCircle(self.hull)[1] + 0.5
        self.radius_mm = math.sqrt(area / math.pi)  # Of a disc of the same area.

    @cached_property
    def depths(self) -> Array:
        return depth(self.mask)

    @property
    def corners(self) -> Array:
        """Those of its hull that matter."""
        return np.asarray(cv2.approxPolyDP(self.hull, CORNER_MM, True)[:, 0])

    @property
    def zoom(self) -> float:
        """How many times smaller it is than the folds that the networks know."""
        return max(LEAST_SIZE_MM / self.size_mm, 1)

    @property
    def thickness_mm(self) -> float:
        """The radius of the largest disc that fits inside."""
        return float(self.depths.max())

    @property
    def roundness(self) -> float:
        """The share of the circle round it that it fills."""
        return (self.radius_mm / self.reach_mm) ** 2

    def rings(self, radii: Array) -> Array:
        """How much is paper at each point of rings round its middle, whose radii are given in sizes of the figure."""
        squash = math.cos(self.slant)
        spots = radii[:, None] * _SPOKES * math.sqrt(self.spread[0] + self.spread[2] / squash**2)
        across, along = np.array([self.middle[0] + spots.real, self.middle[1] + spots.imag * squash], np.float32)
        return cv2.remap(cv2.blur(self.mask * np.uint8(255), (3, 3)), across, along, cv2.INTER_LINEAR) / 255


def centroid(polygon: Array) -> Array:
    moments = cv2.moments(polygon.astype(np.float32))
    if moments["m00"] < 1e-6:
        return np.asarray(polygon.mean(axis=0))
    return np.array([moments["m10"] / moments["m00"], moments["m01"] / moments["m00"]])


def _bays(edge: Array) -> list[float]:
    """The depths of the deepest gaps between limbs."""
    try:
        gaps = cv2.convexityDefects(edge, np.sort(cv2.convexHull(edge, returnPoints=False), axis=0))
    except cv2.error:  # An edge that touches itself can have no ordered hull.
        gaps = None
    depths = [] if gaps is None else sorted((gaps[:, 0, 3] / 256).tolist(), reverse=True)
    return [*depths, *[0.0] * _BAYS][:_BAYS]


def _bends(edge: Array) -> list[float]:
    """How much of the edge is notched, straight, round like a wad, or pointed; and the most that is each."""
    along = edge[:, 0] @ np.array([1, 1j])
    measures = []
    for step in _CHORDS_MM:
        chord = np.roll(along, -step) - along
        turn = np.angle(chord * np.roll(chord, step).conj())
        measures += (np.bincount(np.searchsorted(_TURNS * step, -turn), minlength=len(_TURNS) + 1) / len(turn)).tolist()
    # A wad's edge keeps turning gently one way, and a fold's runs straight, for a long stretch.
    for kept in (np.abs(-turn - _WAD_TURN) < _WAD_SLACK, np.abs(turn) < _STRAIGHT_SLACK):
        breaks = np.flatnonzero(~np.concatenate([[False], kept, kept, [False]]))
        measures.append(math.log(3 + min(np.diff(breaks).max(), len(kept))))
    return measures


def features_of(shape: Shape) -> Array:
    """The shape network's input. It must be refitted if any of these change."""
    edges, hull, centre, middle, slant = shape.edges, shape.hull, shape.centre, shape.middle, shape.slant
    area, size, (xx, xy, yy) = shape.area_mm2, shape.size_mm, shape.spread
    flat_yy, flat_xy = yy / math.cos(slant) ** 2, xy / math.cos(slant)
    _, thickness, _, heart = cv2.minMaxLoc(shape.depths)
    cores = [(shape.depths > share * thickness).view(np.uint8) for share in _CORES]
    layers = [cv2.countNonZero(core) / area for core in cores]
    waves = np.fft.rfft(shape.rings(_RINGS), axis=1)[:, :_WAVES] / len(_SPOKES)
    features = [
        math.log(size),
        math.log(thickness / size),
        math.log(area / size**2),
        math.log((cv2.contourArea(hull) + size) / area),
        math.log((sum(len(edge) for edge in edges) + 1) / size),
        math.log(shape.reach_mm / size),
        math.hypot(xx - yy, 2 * xy) / (xx + yy),
        math.hypot(xx - flat_yy, 2 * flat_xy) / (xx + flat_yy),
        (xx - yy) / (xx + yy),
        math.sin(slant),
        math.tan(slant),
        math.dist(heart, middle) / size,
        math.dist(centre, middle) / size,
        *(middle - centre) / size,
        *(heart - centre) / size,
        *layers,
        *np.log([cv2.connectedComponents(core)[0] for core in cores]),
        *_bends(max(edges, key=len)),
        *np.array(_bays(max(edges, key=len))) / size,
        *np.abs(waves).ravel(),
        *waves[2:, 1].real,
        *waves[2:, 1].imag,
    ]
    return np.array(features, np.float32)
