"""Finding the dice in a picture, and reading their top faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.table import Table
from companion.vision.dice import networks
from companion.vision.dice.networks import CLASSES, NO_DIE, UNREADABLE, turned
from companion.vision.dice.viewpoint import SMALLEST_PX, Viewpoint
from companion.vision.imaging.masks import Array, Picture
from companion.vision.types import Point

SPOT_FROM_PX = 8.5  # The spotter is shown the picture at sizes that bring every die between this side...
SPOT_STEP = 1.7  # ...and this many times it.
WORTH_A_LOOK = 0.1  # The spotter's chance at which the reader is asked.
MOST_SPOTS = 400  # Four times what the dice of the largest game need. It bounds the time spent on a spotty cloth.
SHARPEST_PX = 32  # A larger die is cropped from a halved picture, since sampling it sparsely would alias.
SAME_DIE = 0.6  # Two top faces cannot be centred within this many sides of each other.
A_DIE = 0.9  # The chance at which something is reported as a die...
SURE = 0.85  # ...and at which its value is given.
UNCHANGED = 0.8  # A crop that correlates this well with the empty table's shows the table: a knot, or a printed spot.
# A die is read turned, mirrored and resized like this, and the answers are averaged: a doubtful one is seldom steady.
GLANCES = (
    turned(0.12) * 1.06,
    turned(-0.12) * 0.94,
    turned(0.12) @ np.diag([-0.95, 0.95]),
    turned(-0.12) @ np.diag([-1.05, 1.05]),
)


@dataclass(frozen=True)
class SeenDie:
    """A die at rest."""

    value: int | None  # None when unsure.
    centre_px: Point  # Of its top face.
    side_px: float
    centre_mm: Point | None = None  # The point on the table under it. None without a table.


class _Pyramid:
    """A picture, halved as often as its largest dice need."""

    def __init__(self, picture: Picture) -> None:
        self._levels = [picture]

    def crops(self, spots: Array, axes: Array) -> list[Picture]:
        crops = []
        for (x, y, side_px), own in zip(spots[:, :3], axes, strict=True):
            level = max(0, math.ceil(math.log2(side_px / SHARPEST_PX)))
            while len(self._levels) <= level:
                self._levels.append(_resized(self._levels[-1], 0.5))
            centre = (np.array([x, y]) + 0.5) / 2**level - 0.5
            crops.append(networks.crop(self._levels[level], centre, own * side_px / 2**level))
        return crops


class DiceReader:
    """Reads six-sided dice with pips. Use it from one thread.

    A spot, here, is a row of x, y and side in pixels, and the chance that a die is there.
    """

    def __init__(self) -> None:
        self._spotter = cv2.dnn.readNetFromONNX(np.fromfile(networks.SPOTTER, np.uint8))
        self._reader = cv2.dnn.readNetFromONNX(np.fromfile(networks.READER, np.uint8))

    def read(self, pictures: Sequence[Picture], table: Table | None = None) -> list[SeenDie]:
        """The dice in one or more pictures of the same still table, from left to right.

        Several pictures average out noise, and a die that is not the same in all of them gets no value.
        """
        mean = pictures[0]
        for count, picture in enumerate(pictures[1:], 2):
            mean = np.asarray(cv2.addWeighted(mean, 1 - 1 / count, picture, 1 / count, 0), np.uint8)
        view = Viewpoint(mean, table)
        return self._read_spots(self._spot(mean, view), mean, pictures if len(pictures) > 1 else (), view)

    def read_near(self, picture: Picture, table: Table, places_px: Sequence[Point]) -> list[SeenDie]:
        """The dice at about these places, which is far quicker than a search of the whole picture."""
        view, spots = Viewpoint(picture, table), [np.zeros((0, 4))]
        for x, y in places_px:
            smallest_px, largest_px = view.sides_px(np.array([[x, y]]))
            left, top = (max(0, round(at - 2 * largest_px)) for at in (x, y))
            window = picture[top : round(y + 2 * largest_px), left : round(x + 2 * largest_px)]
            spots.append(self._spots_between(window, smallest_px, largest_px) + np.array([left, top, 0, 0]))
        return self._read_spots(np.vstack(spots), picture, (), view)

    def _spot(self, picture: Picture, view: Viewpoint) -> Array:
        """The spotter expects side faces below top faces, so a camera on its side has its picture turned upright."""
        quarters = view.quarter_turns
        spots = self._spots_between(np.ascontiguousarray(np.rot90(picture, quarters)), *view.sides_px())
        for turns in range(quarters, 0, -1):
            spots[:, :2] = np.column_stack([picture.shape[turns % 2] - 1 - spots[:, 1], spots[:, 0]])
        return spots

    def _spots_between(self, picture: Picture, smallest_px: float, largest_px: float) -> Array:
        found, side_px = [np.zeros((0, 4))], max(smallest_px, SMALLEST_PX)
        while side_px < min(largest_px, *picture.shape[:2]):
            zoom = SPOT_FROM_PX / side_px
            self._spotter.setInput(networks.levelled(_resized(picture, zoom))[None])
            spots = networks.peaks(self._spotter.forward()[0], WORTH_A_LOOK)
            found.append((spots + np.array([0.5, 0.5, 0, 0])) / [zoom, zoom, zoom, 1] - [0.5, 0.5, 0, 0])
            side_px *= SPOT_STEP
        return np.vstack(found)

    def _read_spots(self, spots: Array, mean: Picture, each: Sequence[Picture], view: Viewpoint) -> list[SeenDie]:
        pyramid = _Pyramid(mean)
        spots = spots[view.could_be_dice(spots)]
        spots = spots[np.argsort(-spots[:, 3])[:MOST_SPOTS]]
        for least in (0.1, 0.5):  # The first crop may be well off centre, so it is judged gently.
            spots = self._centred(spots, pyramid, view)
            spots = _distinct(spots[spots[:, 3] > least], view)
        spots = spots[view.could_be_dice(spots)]
        if not len(spots):
            return []
        axes = view.axes(spots)
        glances = [pyramid.crops(spots, axes @ glance) for glance in GLANCES]
        chances = np.mean([self._ask(crops)[0] for crops in glances], axis=0)
        values = 1 + chances[:, 1:UNREADABLE].argmax(axis=1)
        sure = chances[np.arange(len(spots)), values] > SURE
        for picture in each:
            sure &= self._ask(_Pyramid(picture).crops(spots, axes))[0].argmax(axis=1) == values
        real = 1 - chances[:, NO_DIE] > A_DIE
        if view.empty is not None:
            bare = _Pyramid(view.empty).crops(spots, axes @ GLANCES[0])
            real &= [_correlation(*pair) < UNCHANGED for pair in zip(glances[0], bare, strict=True)]
        real[real] = ~_within_another(spots[real])
        dice = [
            SeenDie(int(value) if known else None, (round(x, 1), round(y, 1)), round(side_px, 1), at_mm)
            for (x, y, side_px, _), value, known, at_mm, is_die in zip(
                spots.tolist(), values, sure, view.centres_mm(spots), real, strict=True
            )
            if is_die
        ]
        return sorted(dice, key=lambda die: die.centre_px)

    def _centred(self, spots: Array, pyramid: _Pyramid, view: Viewpoint) -> Array:
        """The spots moved and resized to fit the top faces, with the reader's chance that each is a die."""
        if not len(spots):
            return spots
        axes = view.axes(spots)
        chances, fit = self._ask(pyramid.crops(spots, axes))
        centres = spots[:, :2] + np.einsum("nij,nj->ni", axes, fit[:, :2]) * spots[:, 2:3]
        return np.column_stack([centres, spots[:, 2] * np.exp(fit[:, 2]), 1 - chances[:, NO_DIE]])

    def _ask(self, crops: list[Picture]) -> tuple[Array, Array]:
        """For each crop: every class's chance, and the offset and size of the die in it."""
        self._reader.setInput(networks.standardised(np.stack(crops)))
        answers = self._reader.forward()[:, :, 0, 0]
        odds = np.exp(answers[:, :CLASSES] - answers[:, :CLASSES].max(axis=1, keepdims=True))
        return odds / odds.sum(axis=1, keepdims=True), answers[:, CLASSES:]


def _resized(picture: Picture, zoom: float) -> Picture:
    while zoom < 0.5:  # Halving is many times quicker than averaging over any other area.
        picture, zoom = _resized(picture, 0.5), zoom * 2
    return np.asarray(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR), np.uint8)


def _distinct(spots: Array, view: Viewpoint) -> Array:
    """The likeliest of the spots on each die."""
    spots = spots[np.argsort(-spots[:, 3])]
    offsets = np.einsum("nij,nmj->nmi", np.linalg.inv(view.axes(spots)), spots[None, :, :2] - spots[:, None, :2])
    ratios = spots[:, 2:3] / spots[:, 2]
    same = np.linalg.norm(offsets, axis=2) < SAME_DIE * np.maximum(spots[:, 2:3], spots[:, 2])
    same &= np.maximum(ratios, 1 / ratios) < SPOT_STEP
    kept: list[int] = []
    for index in range(len(spots)):
        if not same[index, kept].any():
            kept.append(index)
    return spots[kept]


def _within_another(spots: Array) -> Array:
    """Which spots lie on a far larger die. Seen closely, a pip with a glint in it is very like a die showing one."""
    apart = np.linalg.norm(spots[:, None, :2] - spots[None, :, :2], axis=2)
    return np.asarray(((apart < spots[:, 2]) & (spots[:, 2:3] * SPOT_STEP <= spots[:, 2])).any(axis=1))


def _correlation(one: Picture, other: Picture) -> float:
    return float(cv2.matchTemplate(one, other, cv2.TM_CCOEFF_NORMED)[0, 0])
