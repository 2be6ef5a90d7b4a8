"""Training examples: crops of the renders, recoloured and passed through a simulated cheap camera."""

import math
from pathlib import Path

import cv2
import numpy as np

from companion.vision.detection.segmentation.backdrop import CLOTH_COLOURS
from companion.vision.detection.segmentation.unet import DROP_PX, MM_PER_PX, PixelClass, features
from companion.vision.imaging.masks import Array, Picture
from companion.vision.imaging.tones import tones
from scripts.folds import between, random
from scripts.pixel_net.scenery import pattern

CROP_PX = 72
ON_A_WAD = 0.6  # This share of the crops is made to hold a wad, since heaps are the hardest to read.
PATTERN_PX = 200
FIREFLY = 1.25  # Path-tracer noise: pixels are clamped to this many times their neighbours' median.


def _log_between(low: float, high: float) -> float:
    return math.exp(between(math.log(low), math.log(high)))


def _colour_cast(spread: float) -> Array:
    tint = random.normal(0, spread) * np.array([-1.3, 0, 1]) + random.normal(0, spread / 3, 3)
    return np.asarray(np.exp(tint), np.float32)


def _load(path: Path) -> tuple[Array, Array, Array]:
    with np.load(path) as tile:
        empty, crowded = tile["empty"].astype(np.float32), tile["crowded"].astype(np.float32)
        labels = np.dstack([tile["labels"] / 255, tile["drops"] / DROP_PX]).astype(np.float16)
    despeckled = np.minimum(crowded, FIREFLY * cv2.medianBlur(crowded, 3) + 0.01)
    return empty, np.where(labels[..., PixelClass.FOIL, None] > 0, crowded, despeckled), labels


class Camera:
    """A random exposure, lens and sensor."""

    def __init__(self) -> None:
        self._white = _log_between(0.13, 1.3) * _colour_cast(0.16)
        self._blur_px, self._flare = _log_between(0.3, 1.25), between(0, 0.012)
        self._noise, self._grain_px = _log_between(0.6, 6), between(0.4, 0.9)
        self._sharpening = between(0, 0.8) * (random.random() < 0.4)
        self._softening_px = between(0.35, 0.85)
        self._gamma, self._contrast, self._saturation = between(1.9, 2.4), between(-0.1, 0.5), between(0.85, 1.3)

    def _levels(self, light: Array) -> Array:
        flat = cv2.pow(np.minimum(light, 1), 1 / self._gamma)
        curved = flat + np.float32(self._contrast) * flat * (1 - flat) * (2 * flat - 1)
        return cv2.transform(curved, 255 * (np.eye(3) * self._saturation + (1 - self._saturation) / 3))

    def _picture(self, light: Array) -> Picture:
        soft = cv2.GaussianBlur(light * self._white + np.float32(self._flare * self._white[1]), (0, 0), self._blur_px)
        levels = self._levels(soft)
        grain = cv2.GaussianBlur(random.standard_normal(levels.shape, np.float32), (3, 3), self._grain_px)
        levels += grain * np.float32(self._noise * (0.3 + 2.2 * self._grain_px))
        levels += np.float32(self._sharpening) * (levels - cv2.GaussianBlur(levels, (5, 5), 1.0))
        picture: Picture = np.clip(levels + 0.5, 0, 255).astype(np.uint8)
        if random.random() < 0.75:
            picture = cv2.imdecode(cv2.imencode(".jpg", picture, [1, int(between(60, 98))])[1], cv2.IMREAD_COLOR)
        return cv2.GaussianBlur(picture, (3, 3), self._softening_px)

    def tones(self, light: Array) -> Array:
        white = np.clip(self._levels(self._white[None, None] * np.float32(0.85)), 0, 255)
        return np.asarray(tones(self._picture(light)) - tones(white.astype(np.uint8)))


def _guessed_cloth(seen: Array, bare: Array) -> Array:
    """With no empty picture, the finder takes the nearest of the cloth's few colours."""
    flat = bare.reshape(-1, 3)
    colours = np.array([run.mean(axis=0) for run in np.array_split(flat[flat[:, 0].argsort()], CLOTH_COLOURS)])
    weighed = colours * np.array([0.16, 1, 1], np.float32)
    return np.asarray(colours[(seen @ weighed.T - (colours * weighed).sum(axis=1) / 2).argmax(axis=2)])


class Examples:
    """Draws augmented examples from a folder of renders."""

    def __init__(self, folder: Path) -> None:
        self._tiles = [_load(path) for path in sorted(folder.glob("*.npz"))]
        self._wads = [np.argwhere(labels[..., len(PixelClass)] > 0.8) for *_, labels in self._tiles]
        self._patterns = [pattern(PATTERN_PX, 1 / MM_PER_PX) for _ in range(300)]

    @staticmethod
    def _window(image: Array, about: Array | None = None) -> tuple[slice, slice]:
        last = np.array(image.shape[:2]) - CROP_PX
        y, x = random.integers(last + 1) if about is None else (about - random.integers(CROP_PX, size=2)).clip(0, last)
        return slice(y, y + CROP_PX), slice(x, x + CROP_PX)

    def _recoloured(self, empty: Array, crowded: Array, table: Array) -> tuple[Array, Array]:
        """Colour augmentation: change the shadows' depth and tint, dye the cloth, or permute the channels."""
        if random.random() < 0.6:
            deeper = between(0.8, 1.5) * _colour_cast(0.13) - 1
            crowded = crowded * np.exp(table * np.log(np.clip(crowded / (empty + 1e-4), 0.05, 1)) * deeper)
        if random.random() < 0.5:
            shares = self._patterns[random.integers(len(self._patterns))][self._window(self._patterns[0])][..., None]
            lightest = min(2.5, 0.95 / float(np.percentile(empty[::4, ::4], 98)))
            first = lightest * _log_between(0.3, 1) * np.minimum(_colour_cast(0.25), 1)
            dye = first * (1 - shares * random.beta(0.9, 1.2, 1 if random.random() < 0.5 else 3).astype(np.float32))
            empty, crowded = empty * dye, crowded * (1 + table * (dye - 1))
        order = random.permutation(3) if random.random() < 0.4 else np.arange(3)
        return empty[..., order], crowded[..., order]

    def draw(self) -> tuple[Array, Array]:
        """One example: the network's input, and its labels."""
        number = random.integers(len(self._tiles))
        tile, wads = self._tiles[number], self._wads[number]
        about = wads[random.integers(len(wads))] if len(wads) and random.random() < ON_A_WAD else None
        window, way = self._window(tile[0], about), random.choice([-1, 1])
        empty, crowded, labels = (np.asarray(layer[window][:, ::way], np.float32) for layer in tile)
        empty, crowded = self._recoloured(empty, crowded, labels[..., PixelClass.TABLE, None])
        misalignment = np.hstack([np.eye(2), random.normal(0, random.choice([0.05, 0.25, 0.5]), (2, 1))])
        moved = cv2.warpAffine(np.ascontiguousarray(empty), misalignment, (CROP_PX,) * 2, borderMode=cv2.BORDER_REFLECT)
        camera = Camera()
        seen, bare = camera.tones(np.ascontiguousarray(crowded)), camera.tones(moved)
        if random.random() < 0.15:
            bare = _guessed_cloth(seen, bare)
        off_white, off_gain = random.normal(0, [[0.1, 0.025, 0.04], [0.025, 0.006, 0.008]]).astype(np.float32)
        return features(seen + off_white + off_gain, bare + off_white), labels
