"""The spread of colours in an army's paper: first guessed from its colour word, then counted from its figures."""

from collections.abc import Sequence
from functools import cache, lru_cache

import cv2
import numpy as np

from companion.vision.imaging.colour_words import called_like, hsv_of
from companion.vision.imaging.colours import SRGB_OFFSET, colour_rgb
from companion.vision.imaging.masks import Array
from companion.vision.imaging.tones import COLOURED, channels_of, tone_of

# Tones are counted in cells of this size, in brightness and the two tints, from the lowest that a camera gives.
CELL = np.array([0.2, 0.05, 0.05], np.float32)
LOWEST = np.array([-2.6, -1.0, -1.5], np.float32)
CELLS = (16, 52, 58)
# The next view of a face differs by about this many cells, so each count is blurred as much.
BLUR_CELLS = 0.9
# A figure's colours are kept as a sample of this many pixels, in steps of 1/40.
SAMPLE = 200
STEPS = 40
# Something of no army is as likely to have one tone as another, over about this volume of them.
ANY_TONE = 16.0
_EVEN_CELLS = ANY_TONE / CELL.prod()
# Any paper may show this share of white back, and this share of other colours that have not been learnt.
WHITE_BACK, UNSEEN_COLOURS = 0.1, 0.2
# A colour word counts for as much as this many figures.
WORD_WEIGHT = 0.5
# A camera's flare greys strong colours, and lifts black.
FLARE = 0.87
# How far a paper lies from its word's usual colour: darker, lighter, and in tint.
WORD_DARKER, WORD_LIGHTER, WORD_TINT = 0.45, 0.3, 0.05
# A webcam may crush dark paper to nothing, so it can be darker by this share of its own darkness.
DARK_DARKER = 0.6
# The tint strays further by these shares of its strength, along and across it, and by this much times darkness squared.
WORD_STRENGTH, WORD_HUE, DARK_TINT = 0.35, 0.3, 0.027
# The odds that paper is called by a word that does not fit it, and that it has any hue that the word fits.
MISCALLED, ANY_HUE = 0.03, 0.3
# However pale a coloured paper is, it has this share of its word's tint, and nearly always twice that.
PALEST = 0.25
# Crumpled foil mirrors the room: on the whole it is grey, a little darker than white paper.
FOIL_COLOUR = "#b4b2ae"


def cells_of(tones: Array) -> Array:
    """The number of the cell that each of N x 3 tones falls in."""
    return np.asarray(np.ravel_multi_index(tuple(((tones - LOWEST) / CELL).astype(np.intp).T), CELLS, mode="clip"))


def packed(tones: Array) -> bytes:
    """An even sample of N x 3 tones."""
    sample = tones[np.linspace(0, len(tones) - 1, min(len(tones), SAMPLE)).astype(int)]
    return bytes(np.clip(np.round(sample * STEPS), -127, 127).astype(np.int8).tobytes())


def unpacked(sample: bytes) -> Array:
    return np.frombuffer(sample, np.int8).reshape(-1, 3) / np.float32(STEPS)


@cache
def _blurring(length: int) -> Array:
    return cv2.GaussianBlur(np.eye(length, dtype=np.float32), (0, 1), BLUR_CELLS, borderType=cv2.BORDER_REFLECT)


@lru_cache(maxsize=128)
def histogram(sample: bytes) -> Array:
    """The share of one figure's paper that lies in each cell."""
    cells = cells_of(unpacked(sample))
    counts = np.bincount(cells, minlength=np.prod(CELLS)).astype(np.float32).reshape(CELLS) / len(cells)
    tinted = _blurring(CELLS[1]) @ counts @ _blurring(CELLS[2])
    return np.asarray((_blurring(CELLS[0]) @ tinted.reshape(CELLS[0], -1)).ravel())


def _bell(offset: Array, spread: Array | float) -> Array:
    return np.asarray(np.exp(-((offset / spread) ** 2) / 2) / spread)


@lru_cache(maxsize=16)
def _by_word(colour: str) -> Array:
    """The share of the paper that goes by this word or code which lies in each cell."""
    usual = tone_of(colour_rgb(colour)) * FLARE
    axes = (low + (np.arange(count) + 0.5) * size for low, count, size in zip(LOWEST, CELLS, CELL, strict=True))
    brightness, red, yellow = np.meshgrid(*axes, indexing="ij", sparse=True)
    tint, tints = complex(*usual[1:]), red + 1j * yellow
    off = (tints - tint) * np.exp(-1j * np.angle(tint))
    lighter, anyway = brightness - usual[0], WORD_TINT + DARK_TINT * brightness**2
    along, across = (np.hypot(anyway, share * abs(tint)) for share in (WORD_STRENGTH, WORD_HUE))
    shaded = _bell(np.maximum(lighter / WORD_LIGHTER, -lighter / max(WORD_DARKER, -usual[0] * DARK_DARKER)), 1)
    # A lamp or a dye can put the tint far out, so its tails are heavy. Nothing makes cream as dark as black.
    shares = shaded / (along * across) / (1 + ((off.real / along) ** 2 + (off.imag / across) ** 2) / 4) ** 3
    if abs(tint) > COLOURED:  # People name by hue, whatever the shade: lime is green, although it lies nearer yellow.
        bgr = channels_of(np.stack(np.broadcast_arrays(0, red, yellow)).reshape(3, -1))
        bgr = bgr / bgr.max(axis=0) * (max(colour_rgb(colour)) + SRGB_OFFSET) - SRGB_OFFSET
        called = called_like(colour, hsv_of(bgr.T)).reshape(CELLS[1:])
        shares *= called + MISCALLED
        any_hue = shaded * _bell(np.abs(tints) - abs(tint), along) * called
        shares += ANY_HUE * any_hue * shares.sum() / (any_hue.sum() or 1)
        shares *= np.clip(np.abs(tints) / abs(tint) / PALEST - 1, 0, 1)
    return np.asarray((shares / shares.sum()).ravel(), np.float32)


class Palette:
    """One army's paper, or its foil."""

    def __init__(
        self, army: str, colour: str, foil: bool = False, confirmed: Sequence[bytes] = (), seen: Sequence[bytes] = ()
    ) -> None:
        """From a word, and from figures' tones. A colour that only one unconfirmed figure shows is left out."""
        self.army, self.foil, self.is_learnt = army, foil, bool(confirmed or seen)
        total = _by_word(FOIL_COLOUR if foil else colour) * WORD_WEIGHT
        most = np.zeros_like(total)
        for sample in confirmed:
            total += histogram(sample)
        for sample in seen:
            total += histogram(sample)
            np.maximum(most, histogram(sample), out=most)
        total = np.maximum(total - most, 0)
        self._odds = total * np.float32(_EVEN_CELLS / total.sum())

    def odds(self, cells: Array) -> Array:
        """How much likelier the tones in these cells are in this paper than in something of no army."""
        return np.asarray(self._odds.take(cells))

    def lenient_odds(self, cells: Array) -> Array:
        """The same, allowing for a white back or a print that has not been seen yet."""
        back = 0 if self.foil else _by_word("white").take(cells) * np.float32(WHITE_BACK * _EVEN_CELLS)
        return np.asarray(self.odds(cells) + back + UNSEEN_COLOURS)

    def usual(self) -> Array:
        """Its commonest tone."""
        return np.asarray(LOWEST + (np.array(np.unravel_index(self._odds.argmax(), CELLS)) + 0.5) * CELL)
