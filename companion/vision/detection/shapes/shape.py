"""A silhouette as numbers that do not depend on which way the figure faces.

A silhouette here has a pixel to the millimetre, and is seen square on from the camera: x runs across the line
of sight and y away from the camera, so that a ball is round wherever it lies and whatever is tall leans to +y.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.imaging.masks import Array, Mask, depth

# Silhouettes are measured in the plane at this height, the middle of most folded figures.
MIDDLE_HEIGHT_MM = 22.0
_RINGS = np.array([0.5, 0.85, 1.2, 1.6, 2.0])[:, None]
_SPOKES = np.exp(2j * np.pi * np.arange(64) / 64)
_WAVES = 7
_BAYS = 6
_TURNS = np.array([-0.12, -0.04, 0.04, 0.12, 0.19])  # Radians a millimetre. A frog's edge turns by about 0.09.


@dataclass(frozen=True)
class Shape:
    """What is measured of one silhouette."""

    features: Array
    hull: Array  # N x 2.
    centre: Array  # Of the hull.
    area_mm2: float
    size_mm: float  # The root mean square distance of the paper from its own middle.
    thickness_mm: float  # The radius of the largest disc that fits inside.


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
    for step in (5, 11):
        chord = np.roll(along, -step) - along
        turn = np.angle(chord * np.roll(chord, step).conj())
        measures += (np.bincount(np.searchsorted(_TURNS * step, -turn), minlength=len(_TURNS) + 1) / len(turn)).tolist()
    # A wad's edge keeps turning gently one way, and a fold's runs straight, for a long stretch.
    for kept in (np.abs(-turn - 1.05) < 0.55, np.abs(turn) < 0.3):
        breaks = np.flatnonzero(~np.concatenate([[False], kept, kept, [False]]))
        measures.append(math.log(3 + min(np.diff(breaks).max(), len(kept))))
    return measures


def shape_of(mask: Mask, slant: float) -> Shape:
    """Measure a silhouette that is not empty, seen `slant` radians from straight above."""
    edges = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0]
    hull = cv2.convexHull(np.vstack(edges))[:, 0].astype(np.float32)
    centre = centroid(hull)
    moments = cv2.moments(mask, binaryImage=True)
    area = moments["m00"]
    middle = np.array([moments["m10"], moments["m01"]]) / area
    xx, xy, yy = moments["mu20"] / area + 0.1, moments["mu11"] / area, moments["mu02"] / area + 0.1
    size = math.sqrt(xx + yy)
    squash = math.cos(slant)
    flat_yy, flat_xy = yy / squash**2, xy / squash

    deep = depth(mask)
    _, thickness, _, heart = cv2.minMaxLoc(deep)
    cores = [(deep > share * thickness).view(np.uint8) for share in (0.25, 0.45, 0.6, 0.78)]
    layers = [cv2.countNonZero(core) / area for core in cores]

    spots = _RINGS * _SPOKES * math.sqrt(xx + flat_yy)
    across, along = (middle[0] + spots.real).astype(np.float32), (middle[1] + spots.imag * squash).astype(np.float32)
    rings = cv2.remap(cv2.blur(mask * np.uint8(255), (3, 3)), across, along, cv2.INTER_LINEAR) / 255
    waves = np.fft.rfft(rings, axis=1)[:, :_WAVES] / len(_SPOKES)

    features = [
        math.log(size),
        math.log(thickness / size),
        math.log(area / size**2),
        math.log((cv2.contourArea(hull) + size) / area),
        math.log((sum(len(edge) for edge in edges) + 1) / size),
        math.log((cv2.minEnclosingCircle(hull)[1] + 0.5) / size),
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
    return Shape(np.array(features, np.float32), hull, centre, area, size, thickness)
