"""Faults of the picture itself, whatever it shows: no colour, and a lamp's flicker."""

from collections.abc import Sequence

import cv2
import numpy as np

from calibration.arrays import Floats, Image

SMALL_PX = (240, 180)
LEAST_COLOUR = 3.0  # In levels. Compression leaves a grey picture about one, and a real camera's grey table more.
LEAST_CONTRAST = 40.0  # A picture with less shows too little to judge.
STRIPS = 4  # Bands cross the whole picture, so they show alike in each strip of it.
CYCLES = np.arange(1.5, 16, 0.1)  # How many bands a rolling shutter makes of mains flicker.
FAINTEST_BANDS = 0.02  # As a share of the brightness, against another picture of the same view.
FAINTEST_LONE_BANDS = 0.08  # With no other picture, the table's own grain and shading must be outdone.
PURE = 0.6  # The share of the rows' variation that one wave must explain.
FAINTEST_PULSE = 0.02

NO_COLOUR = (
    "The picture has no colour, so armies cannot be told apart. "
    "Turn off the camera's black-and-white or night mode, and choose a colour camera, not an infrared one."
)
FLICKER = (
    "The light flickers, which lays bands across the picture and looks like movement. "
    "Set the camera's anti-flicker to your mains (50 or 60 Hz), turn any dimmer right up, or use another lamp."
)


def picture_warnings(image: Image, empty: Image | None = None) -> list[str]:
    """A line for each fault. `empty` is another picture of the same view, against which bands show."""
    banded = empty is not None and has_bands(image, empty)
    return [NO_COLOUR] * lacks_colour(image) + [FLICKER] * banded


def lacks_colour(image: Image) -> bool:
    """Whether the picture is grey, or all one tint as in a night mode: its colours lie on one line."""
    colours = cv2.resize(image, SMALL_PX, interpolation=cv2.INTER_AREA).reshape(-1, 3).astype(np.float64)
    unclipped = colours[colours.max(axis=1) < 250]
    if len(unclipped) < len(colours) / 2 or np.ptp(colours[:, 1]) < LEAST_CONTRAST:
        return False
    offsets = unclipped - unclipped.mean(axis=0)
    off_line = offsets @ np.linalg.eigh(offsets.T @ offsets)[1][:, :2]
    return bool(np.quantile(np.linalg.norm(off_line, axis=1), 0.9995) < LEAST_COLOUR)


def flickers(frames: Sequence[Image]) -> bool:
    """Whether frames of one view show bands, rolling or still, or pulse in brightness."""
    first, *later = frames
    changes = np.diff([np.median(_log_levels(frame)) for frame in frames])
    reversals = (changes[1:] * changes[:-1] < 0) & (np.abs([changes[1:], changes[:-1]]).min(axis=0) > FAINTEST_PULSE)
    return has_bands(first) or sum(has_bands(frame, first) for frame in later) >= 2 or reversals.sum() >= 3


def has_bands(image: Image, other: Image | None = None) -> bool:
    """Whether brightness runs in a wave down the picture, or across it for a phone held upright."""
    levels = _log_levels(image) - (0 if other is None else _log_levels(other))
    faintest = FAINTEST_LONE_BANDS if other is None else FAINTEST_BANDS
    return any(_wave(lines) > faintest for lines in (levels, levels.T))


def _log_levels(image: Image) -> Floats:
    small = cv2.resize(image, SMALL_PX, interpolation=cv2.INTER_AREA)
    return np.asarray(np.log(small.mean(axis=2) + 8))


def _wave(levels: Floats) -> float:
    """The amplitude of the one wave that runs down every strip of the picture. Nought if there is none."""
    rows = np.linspace(0, 1, len(levels))
    profiles = np.median(levels.reshape(len(levels), STRIPS, -1), axis=2)
    trend = np.linalg.qr(np.vander(rows, 3))[0]  # Shading and vignetting.
    profiles -= trend @ (trend.T @ profiles)
    amplitudes = np.exp(2j * np.pi * CYCLES[:, None] * rows) @ profiles * 2 / len(rows)
    common = amplitudes.mean(axis=1)
    best = int(np.abs(common).argmax())
    weakest = float((amplitudes[best] * np.exp(-1j * np.angle(common[best]))).real.min())
    return weakest if abs(common[best]) ** 2 / 2 > PURE * profiles.mean(axis=1).var() else 0.0
