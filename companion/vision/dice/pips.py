"""A value is given only if its pips are there. The reader alone will count a skull's eyes, or an orange's glints."""

import itertools
import math
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from companion.vision.dice.networks import CROP_PX, READ_PX, turned
from companion.vision.imaging.masks import Array, Picture

PIPS = {
    1: [(0, 0)],
    2: [(1, 1), (-1, -1)],
    3: [(1, 1), (0, 0), (-1, -1)],
    4: [(1, 1), (1, -1), (-1, 1), (-1, -1)],
    5: [(1, 1), (1, -1), (0, 0), (-1, 1), (-1, -1)],
    6: [(1, 1), (1, 0), (1, -1), (-1, 1), (-1, 0), (-1, -1)],
}
STEPS_PX = (3.4, 4.1, 4.9, 5.8)  # From the middle pip to a row of them, as dice are made and as the reader crops them.
TURNS = np.radians(np.arange(0, 180, 12))  # Every face looks the same after half a turn.
SQUASHES = (1.0, 0.8, 0.62)  # Of a top face that is seen from a slant, with no table to square it up.
SIX_WIDTHS = (1.0, 0.75)  # Many makers set a six's two rows closer together.
PIP_STEPS = 0.36  # A blurred pip's radius, in steps.
FACE_STEPS = 1.55  # A face is plain for this far from its middle, but for the pips.
SLIP_PX = 1  # The crop's middle may be this far from the face's.
WINDOW_PX = round(READ_PX) + 2  # Wide enough for a face.
ALIKE = 0.7  # Real faces correlate better than this with their pips, and emblems worse.
BOLD = 0.35  # Of the face's brightness. Its pips together stand out by more, and the dents in a wad of paper by less.


@cache
def _faces(value: int) -> tuple[Array, Array]:
    """A row for each way that the face may lie: its pips, of mean zero and depth one, and which pixels are on it."""
    line = np.arange(WINDOW_PX) - (WINDOW_PX - 1) / 2
    pixels = np.stack(np.meshgrid(line, line)).reshape(2, -1)
    to_steps = [
        turned(turn) / [step, step * squash] for turn, step, squash in itertools.product(TURNS, STEPS_PX, SQUASHES)
    ]
    widths = SIX_WIDTHS if value == 6 else (1,)
    x, y = np.moveaxis(np.array(to_steps * len(widths)) @ pixels, 1, 0)
    width = np.repeat(widths, len(to_steps))[:, None]
    apart = np.min([np.hypot(x - across * width, y - down) for across, down in PIPS[value]], axis=0)
    on_face = (x**4 + y**4 < FACE_STEPS**4).astype(np.float32)
    ink = np.exp(-((apart / PIP_STEPS) ** 2) * math.log(2)) * on_face
    ink -= on_face * ink.sum(axis=1, keepdims=True) / on_face.sum(axis=1, keepdims=True)
    return ink.astype(np.float32), on_face


def shows(crop: Picture, value: int) -> bool:
    """Whether the reader's crop correlates with this value's pips, in any colours and at any turn."""
    edge = (CROP_PX - WINDOW_PX) // 2 - SLIP_PX
    windows = sliding_window_view(crop[edge:-edge, edge:-edge], (WINDOW_PX, WINDOW_PX, 3))
    levels = np.hstack(list(windows.reshape(-1, WINDOW_PX**2, 3))).astype(np.float32) - np.float32(crop.mean())
    ink, on_face = _faces(value)
    spread = on_face @ levels**2 - (on_face @ levels) ** 2 / on_face.sum(axis=1, keepdims=True)
    weight = (ink**2).sum(axis=1, keepdims=True)
    depths = ((ink @ levels) / weight).reshape(len(ink), -1, 3)
    alike = (depths**2).sum(axis=2) * weight > ALIKE**2 * (spread.reshape(depths.shape).sum(axis=2) + 1)
    return bool((np.abs(depths[alike]) * math.sqrt(value) > BOLD * np.percentile(windows, 90)).any())
