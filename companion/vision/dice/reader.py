"""Finding the dice in a picture, and reading their top faces."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.table import Table
from companion.vision.dice import networks, pips
from companion.vision.dice.networks import CLASSES, NO_DIE, UNREADABLE, turned
from companion.vision.dice.viewpoint import SMALLEST_PX, Viewpoint
from companion.vision.imaging.masks import Array, Picture
from companion.vision.types import Point, Region

SPOT_FROM_PX = 8.5  # The spotter is shown the picture at sizes that bring every die between this side...
SPOT_STEP = 1.7  # ...and this many times it.
WORTH_A_LOOK = 0.25  # The spotter's chance at which the reader is asked.
WORTH_A_READ = 0.15  # The reader's chance at which a spot is kept. It is low, since one glance can be far out.
MOST_SPOTS = 400  # Four times what the dice of the largest game need. It bounds the time spent on a spotty cloth.
SHARPEST_PX = 32  # A larger die is cropped from a halved picture, since sampling it sparsely would alias.
SAME_FACE = 0.4  # Spots within this many sides of each other are on one face.
ASIDE = 0.4 * np.array([(0, -1), (0, 1), (-1, 0), (1, 0)])  # In sides: from a face's edges nearly to its middle.
OVERLAP = 0.7  # Two top faces cannot be centred this close, so the less likely is a pip or a heap of dice.
SIDE_FACE = 0.9  # A side face lies within this of its top face. So may a touching die...
NO_SIDE_FACE = 0.99  # ...which is known by being at least this likely a die.
SURE = 0.7  # The chance of a value, if it is a die at all, at which that value is given.
WITH_PIPS = 0.7  # The chance that a die needs, if its pips show. It is low, since a one looks like much else.
WITHOUT_PIPS = 0.8  # And if they do not.
NO_FROG = 0.96  # Or this on a game's table, where a foil wad is much like a die under glare.
# With no table, a die may be of any size, and a busy photo has something like one at some size. So the size is taken
# from the dice that are beyond doubt, and a photo with none of those has no dice.
BEYOND_DOUBT = 0.95  # The chance of one reading. Most dice come up to it, and little else does.
SAME_SET = 1.7  # The largest ordinary die over the smallest, with a little perspective.
LEAST_CONTRAST = 16.0  # In levels, as a crop's standard deviation. Weave and grain have less.
UNCHANGED = 0.75  # A crop that correlates this well with the empty table's shows the table: a knot, or a printed spot.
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
                self._levels.append(resized(self._levels[-1], 0.5))
            centre = (np.array([x, y]) + 0.5) / 2**level - 0.5
            crops.append(networks.crop(self._levels[level], centre, own * side_px / 2**level))
        return crops


class DiceReader:
    """Reads six-sided dice with pips. Use it from one thread.

    A spot, here, is a row of x, y and side in pixels, and the chance that a die is there.
    """

    def __init__(self) -> None:
        self._spotter, self._reader = (
            cv2.dnn.readNetFromONNX(np.fromfile(path, np.uint8)) for path in (networks.SPOTTER, networks.READER)
        )

    def read(
        self, pictures: Sequence[Picture], table: Table | None = None, region_px: Region | None = None
    ) -> list[SeenDie]:
        """The dice in one or more pictures of the same still table, or in a region of them, from left to right.

        Several pictures average out noise, and a die that is not the same in all of them gets no value.
        """
        mean = pictures[0]
        for count, picture in enumerate(pictures[1:], 2):
            mean = np.asarray(cv2.addWeighted(mean, 1 - 1 / count, picture, 1 / count, 0), np.uint8)
        view = Viewpoint(mean, table)
        x, y, width, height = region_px or (0, 0, mean.shape[1], mean.shape[0])
        spots = self._spot(mean[y : y + height, x : x + width], view) + np.array([x, y, 0, 0])
        return self._read_spots(spots, mean, pictures if len(pictures) > 1 else (), view)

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
            self._spotter.setInput(networks.levelled(resized(picture, zoom))[None])
            spots = networks.peaks(self._spotter.forward()[0], WORTH_A_LOOK)
            found.append((spots + np.array([0.5, 0.5, 0, 0])) / [zoom, zoom, zoom, 1] - [0.5, 0.5, 0, 0])
            side_px *= SPOT_STEP
        return np.vstack(found)

    def _read_spots(self, spots: Array, mean: Picture, each: Sequence[Picture], view: Viewpoint) -> list[SeenDie]:
        pyramid = _Pyramid(mean)
        spots = _likeliest(spots[view.could_be_dice(spots)])[:MOST_SPOTS]
        spots = spots[_stand_out(spots, pyramid, view)]
        for look in (self._first_look, self._centred):  # The first crop may be well off centre.
            spots = look(spots, pyramid, view)
            spots = _likeliest(spots[spots[:, 3] > WORTH_A_READ])
            spots = spots[_distinct(spots, view, SAME_FACE, SPOT_STEP)]
        spots = spots[view.could_be_dice(spots)]
        if not len(spots):
            return []
        axes = view.axes(spots)
        chances = np.mean([_ask(self._reader, pyramid.crops(spots, axes @ each))[0] for each in GLANCES], axis=0)
        values = 1 + chances[:, 1:UNREADABLE].argmax(axis=1)
        spots[:, 3], readings = 1 - chances[:, NO_DIE], chances[np.arange(len(spots)), values]
        sure = readings > SURE * spots[:, 3]
        sure[sure] = list(map(pips.shows, pyramid.crops(spots[sure], axes[sure]), values[sure].tolist()))
        if view.is_a_table:
            real = np.flatnonzero(spots[:, 3] > np.where(sure, WITH_PIPS, NO_FROG))
        else:
            real = _in_a_photo(spots, sure, np.where(sure, readings, chances[:, UNREADABLE]))
        for picture in each:
            sure &= _ask(self._reader, _Pyramid(picture).crops(spots, axes))[0].argmax(axis=1) == values
        real = real[np.argsort(-spots[real, 3])]
        apart = np.where(spots[real, 3:] > NO_SIDE_FACE, OVERLAP, SIDE_FACE)
        real = real[_distinct(spots[real], view, apart, math.inf)]
        dice = [
            SeenDie(int(values[n]) if sure[n] else None, (round(x, 1), round(y, 1)), round(side_px, 1), at_mm)
            for n, (x, y, side_px, _), at_mm in zip(
                real, spots[real].tolist(), view.centres_mm(spots[real]), strict=True
            )
        ]
        return sorted(dice, key=lambda die: die.centre_px)

    def _first_look(self, spots: Array, pyramid: _Pyramid, view: Viewpoint) -> Array:
        """A bold side face or a shadow draws the spotter off a plain top, so a doubtful spot is tried all round."""
        centred = self._centred(spots, pyramid, view)
        if not view.is_a_table:  # A busy photo has too many, and some try would pass for a die.
            return centred
        doubtful = spots[centred[:, 3] < BEYOND_DOUBT]
        sides = view.axes(doubtful) * doubtful[:, 2, None, None]
        tries = np.vstack([doubtful + np.pad(sides @ step, ((0, 0), (0, 2))) for step in ASIDE])
        return np.vstack([centred, self._centred(tries, pyramid, view)])

    def _centred(self, spots: Array, pyramid: _Pyramid, view: Viewpoint) -> Array:
        """The spots moved and resized to fit the top faces, each with the chance of its best reading as a die."""
        if not len(spots):
            return spots
        axes = view.axes(spots)
        chances, fit = _ask(self._reader, pyramid.crops(spots, axes))
        centres = spots[:, :2] + np.einsum("nij,nj->ni", axes, fit[:, :2]) * spots[:, 2:3]
        return np.column_stack([centres, spots[:, 2] * np.exp(fit[:, 2]), chances[:, NO_DIE + 1 :].max(axis=1)])


def _ask(net: cv2.dnn.Net, crops: list[Picture]) -> tuple[Array, Array]:
    """For each crop: every class's chance, and the offset and size of the die in it."""
    net.setInput(networks.standardised(np.stack(crops)))
    answers = net.forward()[:, :, 0, 0]
    odds = np.exp(answers[:, :CLASSES] - answers[:, :CLASSES].max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True), answers[:, CLASSES:]


def resized(picture: Picture, zoom: float) -> Picture:
    while zoom < 0.5:  # Halving is many times quicker than averaging over any other area.
        picture, zoom = resized(picture, 0.5), zoom * 2
    return np.asarray(cv2.resize(picture, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR), np.uint8)


def _in_a_photo(spots: Array, sure: Array, readings: Array) -> Array:
    """The indices of the spots that are dice, given which have a sure value, and the chance of each one's reading."""
    ratios = spots[:, 2:3] / spots[readings > BEYOND_DOUBT, 2]
    is_of_a_set = ((ratios < SAME_SET) & (ratios > 1 / SAME_SET)).any(axis=1)
    return np.flatnonzero(is_of_a_set & (spots[:, 3] > np.where(sure, WITH_PIPS, WITHOUT_PIPS)))


def _likeliest(spots: Array) -> Array:
    return np.asarray(spots[np.argsort(-spots[:, 3])])


def _stand_out(spots: Array, pyramid: _Pyramid, view: Viewpoint) -> list[bool]:
    """Which spots have the contrast of a die, and were not there on the empty table."""
    axes = view.axes(spots)
    crops = pyramid.crops(spots, axes)
    bold = [bool(cv2.meanStdDev(crop)[1].max() > LEAST_CONTRAST) for crop in crops]
    if view.empty is None:
        return bold
    bare = _Pyramid(view.empty).crops(spots, axes)
    return [
        is_bold and cv2.matchTemplate(crop, before[2:-2, 2:-2], cv2.TM_CCOEFF_NORMED).max() < UNCHANGED
        for is_bold, crop, before in zip(bold, crops, bare, strict=True)
    ]


def _distinct(spots: Array, view: Viewpoint, sides: float | Array, size_ratio: float) -> list[int]:
    """The indices of the spots that have no earlier one within so many sides, of a size within this ratio."""
    offsets = np.einsum("nij,nmj->nmi", np.linalg.inv(view.axes(spots)), spots[None, :, :2] - spots[:, None, :2])
    larger, smaller = np.maximum(spots[:, 2:3], spots[:, 2]), np.minimum(spots[:, 2:3], spots[:, 2])
    same = (np.linalg.norm(offsets, axis=2) < sides * larger) & (larger < size_ratio * smaller)
    kept: list[int] = []
    for index in range(len(spots)):
        if not same[index, kept].any():
            kept.append(index)
    return kept
