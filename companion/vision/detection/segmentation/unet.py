"""What each pixel shows, by a small U-Net that is given the picture and the bare table, and no colour of any army.

Its numbers are fitted to made-up renders by scripts/pixel_net.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, reduce
from operator import iadd
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from companion.vision.imaging.masks import Array

WEIGHTS = Path(__file__).with_name("unet.npz")
MM_PER_PX = 1.5
STRIDE_PX = 8  # The coarsest layer's step.
# Tints vary less than brightness does, so they are given more weight.
_WEIGHTS = np.array([1.5, 3, 3, 2, 4, 4], np.float32)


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

    shares: list[Array]  # For each Sort. They sum to 1.
    middles: Array  # Peaks at the middle of each frog.


def features(seen: Array, bare: Array) -> Array:
    """The network's input, from tones less that of white."""
    return np.asarray(np.concatenate([seen + np.array([0.5, 0, 0], np.float32), seen - bare], axis=2) * _WEIGHTS)


def wiring(image: Any, layer: Callable[[str, Any], Any], doubled: Callable[[Any], Any]) -> Any:
    """How the layers join, for both training and use. One whose name ends in `down` halves the size."""
    fine = layer("in", image)
    half = layer("half_first", layer("half_down", fine))
    quarter = layer("quarter_first", layer("quarter_down", half))
    eighth = layer("eighth_again", layer("eighth_first", layer("eighth_down", quarter)))
    quarter = layer("quarter_again", quarter + doubled(layer("quarter_up", eighth)))
    half = layer("half_again", half + doubled(layer("half_up", quarter)))
    return layer("out", layer("fine", fine + doubled(layer("fine_up", half))))


@cache
def _numbers() -> dict[str, Array]:
    with np.load(WEIGHTS) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def _layer(name: str, image: Array) -> Array:
    weights, step = _numbers()[name], 2 if name.endswith("down") else 1
    side = len(weights)
    edge = side // 2
    padded = cv2.copyMakeBorder(image, edge, edge, edge, edge, cv2.BORDER_CONSTANT, value=(0,))
    rows, columns = image.shape[0] // step, image.shape[1] // step
    # A pixel's channels and its neighbours' in one row lie together, so each row of the kernel is one product.
    down, across, channel = padded.strides
    shape, strides = (len(padded), columns, side * image.shape[2]), (down, step * across, channel)
    runs: Array = np.ascontiguousarray(np.ndarray(shape, np.float32, padded, strides=strides))
    products = (
        runs[row::step][:rows].reshape(rows * columns, -1) @ weights[row].reshape(shape[2], -1) for row in range(side)
    )
    total = reduce(iadd, products).reshape(rows, -1)
    total += np.tile(_numbers()[f"{name}_bias"], columns)  # A whole row adds faster than a pixel does.
    if name != "out":
        cv2.threshold(total, 0, 0, cv2.THRESH_TOZERO, total)
    return np.asarray(total.reshape(rows, columns, -1))


def _doubled(image: Array) -> Array:
    return cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_LINEAR)


def segment(seen: Array, bare: Array, mm_per_px: float) -> Segmentation:
    """Read tones, less that of white, beside those of the bare table."""
    size = seen.shape[1], seen.shape[0]
    width, height = (max(round(side * mm_per_px / MM_PER_PX), 1) for side in size)
    way = cv2.INTER_AREA if mm_per_px < MM_PER_PX else cv2.INTER_LINEAR
    scaled = np.dstack(
        [cv2.resize(part, (width, height), interpolation=way) for part in np.dsplit(features(seen, bare), 2)]
    )
    margins = [(STRIDE_PX // 2, STRIDE_PX // 2 + -side % STRIDE_PX) for side in (height, width)]
    out = wiring(np.pad(scaled, [*margins, (0, 0)], "edge"), _layer, _doubled)
    out = out[STRIDE_PX // 2 :, STRIDE_PX // 2 :][:height, :width].transpose(2, 0, 1).copy()
    odds = np.exp(out[: len(PixelClass)] - out[: len(PixelClass)].max(axis=0))
    maps = [*(odds / odds.sum(axis=0)), 1 / (1 + np.exp(-np.maximum(out[-1], -20)))]
    *shares, middles = (cv2.resize(each, size, interpolation=cv2.INTER_LINEAR) for each in maps)
    return Segmentation(shares, middles)
