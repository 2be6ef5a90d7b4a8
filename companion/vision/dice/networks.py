"""The networks, and how pictures are prepared for them. `scripts/dice_net` fits them to drawn dice."""

import math
from pathlib import Path

import cv2
import numpy as np

from companion.vision.imaging.masks import Array, Picture

SPOTTER = Path(__file__).with_name("spotter.onnx")
READER = Path(__file__).with_name("reader.onnx")

# The spotter answers for each cell of a picture: the logit that a top face is centred there, the offset to that centre
# in cells, and the log of the die's side over SPOTTED_PX.
SPOTTED_PX = 11.0
SPOTTED_RANGE = 1.5  # It knows dice up to this many times larger or smaller.
CELL_PX = 4
CONTRAST_PX = 31  # Contrast is levelled over about three dice.

# The reader answers for a crop round one die: a logit for each class, the offset to the top face's centre in sides,
# and the log of its side over READ_PX. Classes 1 to 6 are the values.
CROP_PX = 32
READ_PX = 18.0
NO_DIE = 0
UNREADABLE = 7
CLASSES = 8

NOISE_LEVELS = 8.0  # Added to each measure of contrast, so that a blank patch's noise is not blown up.


def levelled(picture: Picture) -> Array:
    """The spotter's input: each pixel's difference from its surroundings, over their contrast. Channels come first."""
    window = (CONTRAST_PX, CONTRAST_PX)
    detail = cv2.subtract(picture, cv2.blur(picture, window), dtype=cv2.CV_32F)
    contrast = cv2.blur(cv2.transform(np.abs(detail), np.full((1, 3), 1 / 3)), window)
    return np.asarray(np.stack(cv2.split(detail)) / (2 * contrast + np.float32(NOISE_LEVELS)))


def standardised(crops: Picture) -> Array:
    """The reader's input: each crop less its mean colour, over its contrast. Channels come first."""
    planes = crops.transpose(0, 3, 1, 2).astype(np.float32, order="C")
    planes -= planes.mean(axis=(2, 3), keepdims=True)
    return np.asarray(planes / (np.abs(planes).mean(axis=(1, 2, 3), keepdims=True) + np.float32(NOISE_LEVELS)))


def crop(picture: Picture, centre_px: Array, axes: Array) -> Picture:
    """The reader's view of a die. The columns of `axes` are one side of it, across and down the crop, in pixels."""
    step = axes / READ_PX
    to_picture = np.column_stack([step, centre_px - step.sum(axis=1) * (CROP_PX - 1) / 2])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpAffine(picture, to_picture, (CROP_PX, CROP_PX), None, flags, cv2.BORDER_REPLICATE))


def turned(angle: float) -> Array:
    return np.array([[math.cos(angle), -math.sin(angle)], [math.sin(angle), math.cos(angle)]])


def peaks(answer: Array, least: float) -> Array:
    """The spotter's finds of at least this chance, a row each: x, y, side and chance."""
    logits = answer[0]
    rows, columns = np.nonzero(
        (logits >= cv2.dilate(logits, np.ones((3, 3)))) & (logits > math.log(least / (1 - least)))
    )
    logit, dx, dy, size = answer[:, rows, columns]
    x, y = (columns + dx) * CELL_PX, (rows + dy) * CELL_PX
    return np.column_stack([x, y, SPOTTED_PX * np.exp(size), 1 / (1 + np.exp(-logit))])
