"""Keeping up with the dice on a table in play, and hiding them from whatever looks for figures."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from calibration.table import Table
from companion.vision.dice.reader import DiceReader, SeenDie, resized
from companion.vision.dice.viewpoint import SIDES_MM
from companion.vision.imaging.masks import Array, Mask, Picture

CELL_PX = 4  # About a pip, so a die that is only turned over still changes some cells.
CHANGE_LEVELS = 24  # Well above a cell's noise, and well below a pip's contrast.
REACH = 0.85  # From a die's middle to past its corners, in sides.
RING = np.exp(1j * np.linspace(0, math.tau, 12, endpoint=False)).view(float).reshape(-1, 2)


class DiceFollower:
    """Reads again only where the picture has changed. Use it from one thread."""

    def __init__(self) -> None:
        self.dice: tuple[SeenDie, ...] = ()
        self._reader = DiceReader()
        self._table: Table | None = None
        self._known = np.zeros((1, 1, 3), np.uint8)  # Each cell as it was when last read.

    @property
    def has_looked(self) -> bool:
        return self._table is not None

    def update(self, pictures: Sequence[Picture], table: Table, busy: Mask) -> None:
        """Take in the last few frames. `busy` is a coarse grid over them, true where something is still moving."""
        now = resized(pictures[-1], 1 / CELL_PX)
        if table is not self._table or now.shape != self._known.shape:
            self._table, self._known, self.dice = table, now ^ np.uint8(128), ()  # Unlike every cell of now.
        changed = (np.maximum.reduce(cv2.split(cv2.absdiff(now, self._known))) > CHANGE_LEVELS).view(np.uint8)
        for die in self.dice:
            changed[_cell(die, changed)] |= die.value is None
        side = math.ceil(SIDES_MM[1] * table.camera.focal_px / table.camera_mm[2] / CELL_PX)
        due = cv2.dilate(changed, np.ones((side | 1, side | 1), np.uint8))
        due[cv2.resize(busy.view(np.uint8), due.shape[::-1], interpolation=cv2.INTER_NEAREST) > 0] = 0
        if not due.any():
            return
        x, y, width, height = (CELL_PX * n for n in cv2.boundingRect(cv2.dilate(due, np.ones((2 * side + 1,) * 2))))
        seen = self._reader.read(pictures, table, (x, y, width, height))
        kept = [die for die in self.dice if not due[_cell(die, due)]]
        fresh = [die for die in seen if due[_cell(die, due)] and not any(_same_place(die, old) for old in kept)]
        self.dice = tuple(sorted(kept + fresh, key=lambda die: die.centre_px))
        self._known[due > 0] = now[due > 0]

    def outlines_px(self) -> list[Array]:
        """Round each die."""
        return [_outline_px(die, self._table) for die in self.dice] if self._table else []


def dice_in(picture: Picture, table: Table) -> Mask:
    """The pixels of the dice in one still picture. What cannot be read may be a printed wad, and is left out."""
    dice = np.zeros(picture.shape[:2], np.uint8)
    for die in DiceReader().read([picture], table):
        if die.value:
            cv2.fillConvexPoly(dice, _outline_px(die, table), (1,))
    return dice


def _cell(die: SeenDie, grid: Array) -> tuple[int, int]:
    x, y = die.centre_px
    return min(int(y / CELL_PX), grid.shape[0] - 1), min(int(x / CELL_PX), grid.shape[1] - 1)


def _same_place(one: SeenDie, other: SeenDie) -> bool:
    return math.dist(one.centre_px, other.centre_px) < one.side_px / 2


def _outline_px(die: SeenDie, table: Table) -> Array:
    """Round the whole cube, whichever way it is turned."""
    assert die.centre_mm is not None
    px_per_mm = np.linalg.norm(table.to_px(die.centre_mm + RING) - table.to_px(die.centre_mm), axis=1).max()
    side_mm = die.side_px / px_per_mm
    ring_mm = die.centre_mm + RING * REACH * side_mm
    corners = np.vstack([table.to_px(ring_mm), table.to_px(ring_mm, side_mm)])
    return np.asarray(cv2.convexHull(corners.round().astype(np.int32))[:, 0])
