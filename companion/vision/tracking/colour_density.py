"""How common each colour is in some paper, or on a table, learnt from its pixels."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from companion.vision.imaging.masks import Array

# Colours are counted by brightness and two tints, in cells of so many levels.
CELL = np.array([8, 4, 4], np.float32)
CELLS = (32, 80, 80)
# A paper's colours are those seen on it, spread by these numbers of cells: most narrowly, and a tenth widely.
SPREADS = ((0.9, (1.2, 0.7, 0.7)), (0.1, (3.5, 2.0, 2.0)))
FADED = (0.55, 0.8, 1.0, 1.0, 1.0, 1.15)  # Glare and shade change how strong a tint looks by these factors.
THING_DENSITY = 1e-7  # Per cubic level: any colour at all, of something that is seldom there.
PRIOR = 0.5  # Of an army's paper where the picture has changed, beside the table's.
_AXES = np.array([[1, 1, 1], [0, -1, 1], [-2, 1, 1]], np.float32) / np.sqrt([[9], [2], [6]], dtype=np.float32)
_MIDDLE = np.array([0, CELLS[1] / 2, CELLS[2] / 2], np.float32)
_CELL_VOLUME = float(CELL.prod()) * 3**0.5


def cells(colours: Array, fade: float = 1.0) -> Array:
    """Each colour's place in a density."""
    if not colours.size:
        return np.zeros(colours.shape[:-1], np.int32)
    matrix = np.column_stack([_AXES * ([1, fade, fade] / CELL)[:, None], _MIDDLE - 0.4999])  # Rounding, to floor.
    places = cv2.transform(colours.reshape(1, -1, 3), matrix).reshape(colours.shape)
    light, red, yellow = (np.minimum(places[..., axis], count - 1) for axis, count in enumerate(CELLS))
    return np.asarray((light.astype(np.int32) * CELLS[1] + red) * CELLS[2] + yellow)


def paper_density(samples: Sequence[Array]) -> Array:
    """The log density of each cell of colours in a paper under any light, from the pixels of each of its figures."""
    samples = [sample for sample in samples if len(sample)]
    counts = np.zeros(np.prod(CELLS), np.float32)
    for sample in samples:
        for fade in FADED:
            np.add.at(counts, cells(sample, fade), 1 / (len(sample) * len(samples) * len(FADED)))
    smooth = sum(share * gaussian_filter(counts.reshape(CELLS), spread, truncate=3) for share, spread in SPREADS)
    unseen = THING_DENSITY * (0.1 if samples else 2)  # A paper that was never seen may be any thing.
    return np.asarray(np.log(PRIOR * np.ravel(smooth) / _CELL_VOLUME + unseen), np.float32)


def seen_density(seen: Array) -> Array:
    """The log density of each cell of colours among those seen, in this light alone."""
    counts = np.bincount(seen, minlength=np.prod(CELLS)).astype(np.float32).reshape(CELLS)
    light, tint, _ = SPREADS[0][1]
    by_light = cv2.GaussianBlur(counts.reshape(CELLS[0], -1), (1, 5), light, sigmaY=light)
    smooth = cv2.GaussianBlur(by_light.reshape(-1, CELLS[2]), (3, 3), tint).ravel()
    return np.asarray(np.log(smooth * np.float32(PRIOR / max(len(seen), 1) / _CELL_VOLUME) + np.float32(1e-12)))
