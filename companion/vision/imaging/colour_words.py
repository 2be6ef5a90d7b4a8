"""Which everyday colour word fits a colour. People name by hue, and forgive a great deal of light and shade."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.imaging.colours import colour_rgb
from companion.vision.imaging.masks import Array
from companion.vision.types import Army

# For each word, one or more boxes of hue in degrees, saturation and value. Each side gives where the word
# begins to fit, fits well, last fits well, and fits no longer.
_BOXES: dict[str, list[tuple[tuple[float, ...], ...]]] = {
    "red": [((-26, -9, 9, 21), (0.4, 0.66, 1, 2), (0.1, 0.25, 1, 2))],
    "orange": [((8, 19, 35, 47), (0.3, 0.55, 1, 2), (0.4, 0.65, 1, 2))],
    "yellow": [((33, 45, 61, 76), (0.15, 0.35, 1, 2), (0.3, 0.55, 1, 2))],
    "green": [((58, 74, 158, 182), (0.06, 0.18, 1, 2), (0.05, 0.15, 1, 2))],
    "blue": [((162, 186, 240, 266), (0.1, 0.28, 1, 2), (0.05, 0.15, 1, 2))],
    "purple": [
        ((240, 262, 288, 312), (0.08, 0.2, 1, 2), (0.05, 0.15, 1, 2)),
        ((240, 262, 312, 335), (0.2, 0.4, 1, 2), (0.05, 0.15, 0.45, 0.7)),
    ],
    "pink": [
        ((282, 304, 338, 352), (0.05, 0.14, 1, 2), (0.25, 0.5, 1, 2)),
        ((-40, -25, -10, 0), (0.05, 0.14, 0.64, 0.82), (0.3, 0.6, 1, 2)),
        ((-40, -25, 3, 18), (0.08, 0.18, 0.44, 0.62), (0.45, 0.7, 1, 2)),
    ],
    "brown": [((0, 14, 40, 56), (0.15, 0.3, 1, 2), (0.05, 0.15, 0.52, 0.72))],
    "white": [((-1, 0, 360, 361), (-1, 0, 0.1, 0.22), (0.55, 0.75, 1, 2))],
    "grey": [((-1, 0, 360, 361), (-1, 0, 0.1, 0.22), (0.2, 0.35, 0.55, 0.75))],
    "black": [((-1, 0, 360, 361), (-1, 0, 0.3, 0.6), (-1, 0, 0.2, 0.36))],
}
NEUTRALS = ("white", "grey", "black")
# A colour that no word fits better than this is not taken to fit its best word fully.
POOR_FIT = 0.3
# Between armies that a word fits alike, this many degrees of hue, or this much saturation and value, cost a whole fit.
HUE_APART_DEG, TONE_APART = 200, 5


def _fit(word: str, hsv: Array) -> Array:
    hue, saturation, value = np.moveaxis(hsv, -1, 0)

    def within(numbers: Array, side: tuple[float, ...]) -> Array:
        return np.interp(numbers, side, (0, 1, 1, 0))

    boxes = [
        np.maximum(within(hue, hues), within(hue - 360, hues)) * within(saturation, saturations) * within(value, values)
        for hues, saturations, values in _BOXES[word]
    ]
    return np.asarray(np.max(boxes, axis=0))


def word_fits(hsv: Array) -> dict[str, float]:
    """How well each word fits one colour, from 0 to 1."""
    return {word: float(_fit(word, hsv)) for word in _BOXES}


def called_like(colour: str, hsv: Array) -> Array:
    """How well these colours go by the same everyday words as a named one, from 0 to 1."""
    own = word_fits(hsv_of(np.array(colour_rgb(colour)[::-1])))
    best = max(own.values()) or 1
    shared = [np.minimum(_fit(word, hsv), 2 * fit / best) for word, fit in own.items() if fit]
    return np.asarray(np.max([np.zeros(hsv.shape[:-1]), *shared], axis=0))


def nearest_word(colour: str, words: Sequence[str]) -> tuple[str, float]:
    """The one of these words that people would use for a colour, and how well it fits."""
    fits = word_fits(hsv_of(np.array(colour_rgb(colour)[::-1])))
    return max(((word, fits.get(word, 0.0)) for word in words), key=lambda pair: pair[1])


def hsv_of(bgr: Array) -> Array:
    return np.asarray(
        cv2.cvtColor(np.clip(bgr / 255, 0, 1).astype(np.float32).reshape(-1, 1, 3), cv2.COLOR_BGR2HSV)
    ).reshape(bgr.shape)


def nearest_army(readings: Sequence[Array], armies: Sequence[Army]) -> tuple[Army, float]:
    """The nearest army to several readings of one colour, and how its word fits beside the best of all words."""
    named = [word_fits(hsv) for hsv in readings]
    ranked = []
    for army in armies:
        own = hsv_of(np.array(colour_rgb(army.colour)[::-1]))
        words = word_fits(own)
        each = [
            max(min(fits[word], 2 * words[word]) for word in words) / max(*fits.values(), POOR_FIT) for fits in named
        ]
        fit = (max(each) + sum(each) / len(each)) / 2
        hue_apart = abs((readings[0][0] - own[0] + 180) % 360 - 180) * own[1]
        ranked.append(
            (fit - hue_apart / HUE_APART_DEG - float(np.abs(readings[0] - own)[1:].sum()) / TONE_APART, army, fit)
        )
    return max(ranked, key=lambda entry: entry[0])[1:]
