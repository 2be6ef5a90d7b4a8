"""What each pixel shows, by a small U-Net that is given the picture and the bare table, and no colour of any army.

Its weights are trained on synthetic renders by scripts/pixel_net.
"""

import math
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from companion.vision.detection.network import Network
from companion.vision.detection.shapes.classifier import LOW_DEG
from companion.vision.imaging.masks import Array

WEIGHTS = Path(__file__).with_name("unet_low.onnx")  # It parts figures that overlap, as a low camera sees them.
MM_PER_PX = 1.4  # Square on to the camera, so a frog is shown as large at every slant.
HIGH_WEIGHTS = Path(__file__).with_name("unet.onnx")  # From above, this one is surer.
HIGH_MM_PER_PX = 1.5  # Of the table's top, so the steeper the slant, the larger a figure is shown...
USUAL_SLANT = 0.7  # ...up to this, in radians. Beyond it a frog outgrows most that the network was fitted to.
STRIDE_PX = 8  # The coarsest layer's step.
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
class Segmentation:
    """The network's answer, at the size of the picture that it was given."""

    shares: list[Array]  # For each PixelClass. They sum to 1.
    middles: Array  # Peaks at the middle of each frog.


def features(seen: Array, bare: Array) -> Array:
    """The network's input, from tones less that of white."""
    return np.asarray(np.concatenate([seen + _OFFSET, seen - bare], axis=2) * _GAINS)


def segment(seen: Array, bare: Array, mm_per_px: float, slant: float) -> Segmentation:
    """Read tones, less that of white, beside those of the bare table."""
    network, wanted_mm = _LOW, MM_PER_PX
    if math.degrees(slant) < LOW_DEG:
        network, wanted_mm = _HIGH, HIGH_MM_PER_PX * math.sqrt(math.cos(min(slant, USUAL_SLANT)))
    size = seen.shape[1], seen.shape[0]
    width, height = (max(round(side * mm_per_px / wanted_mm), 1) for side in size)
    way = cv2.INTER_AREA if mm_per_px < wanted_mm else cv2.INTER_LINEAR
    scaled = features(*(cv2.resize(tones, (width, height), interpolation=way) for tones in (seen, bare)))
    margins = [(STRIDE_PX // 2, STRIDE_PX // 2 + -side % STRIDE_PX) for side in (height, width)]
    out = network(np.pad(scaled, [*margins, (0, 0)], "edge").transpose(2, 0, 1))
    out = out[:, STRIDE_PX // 2 :, STRIDE_PX // 2 :][:, :height, :width]
    odds = np.exp(out[: len(PixelClass)] - out[: len(PixelClass)].max(axis=0))
    maps = [*(odds / odds.sum(axis=0)), (1 + np.tanh(out[-1] / 2)) / 2]
    *shares, middles = (cv2.resize(each, size, interpolation=cv2.INTER_LINEAR) for each in maps)
    return Segmentation(shares, middles)
