"""Comparing two pictures without regard to exposure."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.vision.imaging.masks import Mask, Picture

Levels = NDArray[Any]  # Bytes on a logarithmic scale, where one step is about one per cent of brightness.

DARK = 24  # Added before the logarithm, so that noise in the dark does not count as a large change.
STEPS_PER_E = 100
NO_CHANGE = 128
NOISE_TIMES = 4  # A real change is this many times that of the typical pixel.
SHIVER = 0.25  # A camera on a broom shivers, which changes each edge by up to this share of its contrast.
GRAIN = np.exp(-np.arange(256) / STEPS_PER_E)  # The same grain is more levels in the dark.
_LOGARITHM = np.round(STEPS_PER_E * np.log1p(np.arange(256) / DARK)).astype(np.uint8)
_EXPONENTIAL = np.round(DARK * np.expm1(np.arange(256) / STEPS_PER_E)).clip(0, 255).astype(np.uint8)


def levels(image: Picture) -> Levels:
    """The picture on a scale where a change of exposure adds the same to every pixel."""
    return cv2.LUT(image, _LOGARITHM)


def picture_of(scaled: Levels) -> Picture:
    return cv2.LUT(scaled, _EXPONENTIAL)


def difference(now: Levels, before: Levels) -> Levels:
    """`now` less `before`, counted from NO_CHANGE."""
    return cv2.addWeighted(now, 1, before, -1, NO_CHANGE)


def strongest(change: Levels) -> Levels:
    """Each pixel's largest channel."""
    blue, green, red = cv2.split(change)
    return cv2.max(cv2.max(blue, green), red)


def beyond_noise(apart: Levels, now: Levels, before: Levels, least: int) -> Mask:
    """Where two pictures lie further apart than grain or a shivering camera would put them, and at least so far."""
    greys = [cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY) for picture in (now, before)]
    contrast = cv2.min(*(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) for grey in greys))
    grey = cv2.min(*greys)
    grain = float(np.median(apart[::6, ::6] / GRAIN[grey[::6, ::6]]))
    steps = np.clip(NOISE_TIMES * grain * GRAIN, least, 255).astype(np.uint8)
    return np.asarray(apart > cv2.addWeighted(cv2.LUT(grey, steps), 1, contrast, SHIVER, 0))
