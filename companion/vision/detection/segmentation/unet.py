"""What each pixel shows, by a small U-Net that is given the picture and the bare table, and no colour of any army.

Its weights are trained on synthetic renders by scripts/pixel_net.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.detection.network import Network
from companion.vision.imaging.masks import Array, Box, grown, whole
from companion.vision.types import Point

WEIGHTS = Path(__file__).with_name("unet_low.onnx")  # It parts figures that overlap, as a low camera sees them.
FROM_DEG = 52  # The least slant that it was fitted to.
MM_PER_PX = 1.4  # Square on to the camera, so a frog is shown as large at every slant.
HIGH_WEIGHTS = Path(__file__).with_name("unet.onnx")  # From above, this one is surer.
HIGH_MM_PER_PX = 1.5  # Of the table's top, so the steeper the slant, the larger a figure is shown...
USUAL_SLANT = 0.7  # ...up to this, in radians. Beyond it a frog outgrows most that the network was fitted to.
DROP_PX = 10  # The unit in which it says how far below a pixel its figure stands.
STRIDE_PX = 8  # The coarsest layer's step.
# The network's dot for a wad is at least this strong, and the strongest within this distance.
LEAST_DOT, APART_MM = 0.12, 4
Odds = tuple[tuple[float, ...], tuple[float, ...]]  # Strengths of a dot, and the log odds of a wad at each.
DOT_ODDS = (0.0, 0.3, 0.45, 0.65), (-1.0, -0.5, 0.5, 6.0)  # The low network hardly ever puts a strong one on a fold.
HIGH_DOT_ODDS = (0.0, 0.3, 0.8, 0.9), (-1.0, -0.5, 3.0, 5.0)
# Tints vary less than brightness does, so they are given more weight.
_GAINS = np.array([1.5, 3, 3, 2, 4, 4], np.float32)
_OFFSET = np.array([0.5, 0, 0], np.float32)  # Centres the usual brightness on zero.
_LOW, _HIGH = Network(WEIGHTS), Network(HIGH_WEIGHTS)


class PixelClass(IntEnum):
    """What a pixel may show."""

    TABLE = 0  # Lit or in shadow.
    WAD = 1
    FOIL = 2
    FOLD = 3
    OTHER = 4


@dataclass(frozen=True)
class Dot:
    """Where the network marks the middle of a wad."""

    px: Point
    strength: float  # Up to 1.


class Foot(NamedTuple):
    """The point that shows the table under the middle of a figure."""

    at: Array
    trust: float  # Up to 1. A wad that the network takes for part of a fold is given the fold's foot.


@dataclass(frozen=True)
class Segmentation:
    """The network's answer, at the size of the picture that it was given."""

    shares: list[Array]  # For each PixelClass. They sum to 1.
    middles: Array  # Peaks at the middle of each frog.
    dot_odds: Odds  # Those of the network that answered.
    drops: Array | None = None  # From each pixel of a figure to its foot, as x and y. Only the low network gives them.

    def wad_odds(self, strength: float) -> float:
        """The log odds that a dot of this strength is on a wad."""
        return float(np.interp(strength, *self.dot_odds))

    def dots(self, mm_per_px: float) -> list[Dot]:
        """Strongest first."""
        middles, scale = self.middles, mm_per_px
        smooth = cv2.GaussianBlur(middles, (0, 0), 1 / scale)
        dots = []
        for y, x in np.argwhere((smooth > LEAST_DOT) & (smooth == grown(smooth, APART_MM / scale))).tolist():
            box = Box(x, y, 1, 1).grown(round(APART_MM / scale)).within(whole(middles))
            moments = cv2.moments(middles[box.slices] ** 2)
            place = box.x + moments["m10"] / moments["m00"], box.y + moments["m01"] / moments["m00"]
            dots.append(Dot(place, float(smooth[y, x])))
        return sorted(dots, key=lambda dot: -dot.strength)

    def foot(self, pixels: Array, is_wad: bool) -> Foot | None:
        """Where a figure stands, by the votes of those of its pixels (N x 2) that look like its sort."""
        if self.drops is None:
            return None
        index = pixels[:, 1], pixels[:, 0]
        wad, fold = (
            self.shares[PixelClass.WAD][index] + self.shares[PixelClass.FOIL][index],
            self.shares[PixelClass.FOLD][index],
        )
        own = (wad if is_wad else fold) + 1e-3
        return Foot(
            np.average(pixels + self.drops[index], axis=0, weights=own**2), own.sum() / (wad + fold + 1e-3).sum()
        )


def features(seen: Array, bare: Array) -> Array:
    """The network's input, from tones less that of white."""
    return np.asarray(np.concatenate([seen + _OFFSET, seen - bare], axis=2) * _GAINS)


def _low_twice(planes: Array) -> Array:
    """An answer hangs on where the picture falls among the strides, so it is also read mirrored and lower."""
    again = _LOW(np.roll(planes, STRIDE_PX // 2, axis=1)[..., ::-1])[..., ::-1]
    return np.asarray((_LOW(planes) + np.roll(again, -STRIDE_PX // 2, axis=1)) / 2)


def segment(seen: Array, bare: Array, mm_per_px: float, slant: float, down: Point = (0, 1)) -> Segmentation:
    """Read tones, less that of white, beside those of the bare table. Things fall along the unit vector `down`."""
    if math.degrees(slant) >= FROM_DEG:
        return segment_low(seen, bare, mm_per_px, down)
    zoom = mm_per_px / HIGH_MM_PER_PX / math.sqrt(math.cos(min(slant, USUAL_SLANT)))
    return _read(_HIGH, HIGH_DOT_ODDS, seen, bare, zoom, (0, 1))


def segment_low(seen: Array, bare: Array, mm_per_px: float = MM_PER_PX, down: Point = (0, 1)) -> Segmentation:
    """The same, by the low network whatever the slant."""
    return _read(_low_twice, DOT_ODDS, seen, bare, mm_per_px / MM_PER_PX, down)


def _read(
    network: Callable[[Array], Array], dot_odds: Odds, seen: Array, bare: Array, zoom: float, down: Point
) -> Segmentation:
    size, turns = (seen.shape[1], seen.shape[0]), -round(math.atan2(*down) / (math.pi / 2))
    width, height = (max(round(side * zoom), 1) for side in size)
    way = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    scaled = features(*(cv2.resize(tones, (width, height), interpolation=way) for tones in (seen, bare)))
    margins = [(STRIDE_PX // 2, STRIDE_PX // 2 + -side % STRIDE_PX) for side in (height, width)]
    upright = np.rot90(np.pad(scaled, [*margins, (0, 0)], "edge"), turns)
    out = np.rot90(network(upright.transpose(2, 0, 1)), -turns, (1, 2))
    classes, (middles, *drops) = np.split(
        out[:, STRIDE_PX // 2 :, STRIDE_PX // 2 :][:, :height, :width], [len(PixelClass)]
    )
    odds = np.exp(classes - classes.max(axis=0))
    *shares, middles = (cv2.resize(each, size) for each in (*(odds / odds.sum(axis=0)), (1 + np.tanh(middles / 2)) / 2))
    step_px = np.array(down, np.float32) * (DROP_PX / zoom)
    return Segmentation(shares, middles, dot_odds, *(cv2.resize(each, size)[..., None] * step_px for each in drops))
