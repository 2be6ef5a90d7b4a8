"""Parting figures of one colour that touch."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import FROG, Reading, ShapeClassifier
from companion.vision.imaging.masks import Array, Box, Mask, depth, filled, grown, opened, pieces

# A wad of paper is taken to be this big until some have been seen alone.
USUAL_FROG_MM = 11.5
# In a heap, a frog shows at least this share of its disc.
FROG_SHOWS = 0.42
# The middles of two frogs on the table are at least this many usual radii apart, even if both are small.
CLOSEST_FROGS = 1.45
# Cutting a silhouette in two must make it this much more believable, since most are one figure.
CUT_ODDS = 6.0
# A tiger's head is much like a frog, and a headless tiger is still much like a tiger.
TIGER_ODDS = 60
# Two bodies are two things if what joins them is thinner than this share of the thicker.
NECK = 0.5
# The work spent on one huddle is bounded by these.
MOST_CUTS = 5
MOST_HEARTS = 6
_COMPASS = np.array([f(np.linspace(0, math.tau, 36, endpoint=False)) for f in (np.cos, np.sin)])


@cache
def _band(inner: float, outer: float) -> Array:
    """A kernel that averages over a ring."""
    reach = math.ceil(outer)
    distance = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1])
    ring = ((distance >= inner) & (distance <= outer)).astype(np.float32)
    return np.asarray(ring / ring.sum())


def _mean_over(image: Array, inner: float, outer: float) -> Array:
    return cv2.filter2D(image, cv2.CV_32F, _band(round(inner, 1), round(outer, 1)), borderType=cv2.BORDER_CONSTANT)


def _frog_middles(mask: Mask, brightness: Array, radius: float) -> Array:
    """Take discs off a heap from its rim inwards, preferring those that are light within and dark around."""
    within = cv2.blur(mask.astype(np.float32), (3, 3))
    lit = (brightness - np.median(brightness[mask > 0])) * mask
    mound = cv2.GaussianBlur(lit, (0, 0), 0.4 * radius) - _mean_over(lit, 0.85 * radius, 1.15 * radius)
    solid = _mean_over(within, 0, 0.7 * radius)
    promise = solid - 0.6 * _mean_over(within, 1.1 * radius, 1.35 * radius) + np.clip(mound, -0.25, 0.25)
    promise[solid < 0.75] = -9
    left = mask.copy()
    middles: list[Sequence[int]] = []
    while True:
        fresh = _mean_over(left, 0, 0.9 * radius)
        _, best, _, middle = cv2.minMaxLoc(np.where(fresh > FROG_SHOWS, promise + fresh, -9))
        if best < -5:
            return np.array(middles, np.float32)
        middles.append(middle)
        cv2.circle(left, middle, round(1.08 * radius), (0,), cv2.FILLED)


def frogs_in(mask: Mask, brightness: Array, radius: float, slant: float) -> list[Mask]:
    """Share a heap out among its frogs."""
    middles = _frog_middles(mask, brightness, radius)
    points = cv2.findNonZero(mask)[:, 0]
    while True:
        if len(middles) < 2:
            return [mask]
        for _ in range(2):
            distances = np.linalg.norm(points[:, None] - middles[None], axis=2)
            owner = np.where(distances.min(axis=1) < 1.4 * radius, distances.argmin(axis=1), -1)
            owned = [own for frog in range(len(middles)) if len(own := points[owner == frog])]
            middles = np.array([own.mean(axis=0) for own in owned])
        on_table = middles / [1, math.cos(slant)]
        apart = np.linalg.norm(on_table[:, None] - on_table[None], axis=2) + np.eye(len(middles)) * 1e6
        if apart.min() > CLOSEST_FROGS * radius:
            break
        middles = np.delete(
            middles, min(np.argwhere(apart == apart.min())[0], key=lambda frog: len(owned[frog])), axis=0
        )
    frogs = [np.zeros_like(mask) for _ in owned]
    for frog, own in zip(frogs, owned, strict=True):
        frog[own[:, 1], own[:, 0]] = 1
    return frogs


def _hearts(deep: Array) -> list[tuple[int, int]]:
    """The middles of the thick parts, thickest first."""
    smooth = cv2.GaussianBlur(deep, (0, 0), 1.2)
    peaks = np.argwhere((smooth == cv2.dilate(smooth, np.ones((7, 7), np.uint8))) & (deep > 4.5))
    hearts: list[tuple[int, int]] = []
    for y, x in sorted(peaks.tolist(), key=lambda peak: -deep[peak[0], peak[1]]):
        if all(math.dist((x, y), other) > 1.1 * deep[other[::-1]] + 2 for other in hearts):
            hearts.append((x, y))
    return hearts


def _basins(mask: Mask, deep: Array, hearts: list[tuple[int, int]]) -> list[Mask]:
    """The part of the mask that drains to each heart, so that they meet at the narrows."""
    labels = np.zeros(mask.shape, np.uint8)
    for label, heart in enumerate(hearts, 1):
        cv2.circle(labels, heart, int(0.7 * deep[heart[::-1]]), (label,), cv2.FILLED)
    square = np.ones((3, 3), np.uint8)
    for level in [*np.arange(min(deep.max(), 14), 0.9, -1.0), 0]:
        flooded = (deep > level).view(np.uint8)
        for _ in range(30 if level == 0 else 5):
            labels = np.where(labels, labels, cv2.dilate(labels, square) * flooded)
    return [(labels == label).view(np.uint8) for label in range(1, len(hearts) + 1)]


def at_necks(mask: Mask) -> list[Mask]:
    """Things of about one size and of any shape, parted where they touch by something thin."""
    deep = depth(filled(mask))
    hearts = []
    for box, body in pieces((deep > NECK * deep.max()).view(np.uint8)):
        _, thickness, _, (x, y) = cv2.minMaxLoc(deep[box.slices], body)
        if thickness > 0.65 * deep.max():
            hearts.append((box.x + x, box.y + y))
    return [basin for basin in _basins(mask, deep, hearts) if basin.any()] if len(hearts) > 1 else [mask]


def _largest(mask: Mask) -> Mask:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    return (labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax()).view(np.uint8) if len(stats) > 1 else mask


def _stands_clear(mask: Mask, heart: tuple[int, int], radius: float) -> float:
    """The odds that a round part is a frog and no head or wing, from how little of the ring round it is paper."""
    x, y = np.round(np.array(heart)[:, None] + (1.2 * radius + 2.5) * _COMPASS).astype(int)
    taken = mask[np.clip(y, 0, mask.shape[0] - 1), np.clip(x, 0, mask.shape[1] - 1)].mean()
    return math.exp(np.interp(taken, (0.1, 0.35), (3.0, -1.0)))


def _cuts(mask: Mask, radius: float, clear_only: bool) -> Iterator[tuple[Mask, float]]:
    """Parts that might come away, each with its odds: a disc of a frog's size, or all beyond a narrow place."""
    deep = depth(mask)
    hearts = _hearts(deep)
    round_ones = [(heart, deep[heart[::-1]]) for heart in hearts if 0.65 * radius < deep[heart[::-1]] < 1.3 * radius]
    odds = [
        (_stands_clear(mask, heart, size) * min(size / radius / 0.85, 1) ** 6, heart, size)
        for heart, size in round_ones
    ]
    for clear, heart, size in sorted(odds, reverse=True)[:MOST_HEARTS]:
        if clear > 2 or not clear_only:
            yield cv2.circle(np.zeros_like(mask), heart, round(1.1 * size + 2), (1,), cv2.FILLED) & mask, clear
    hearts = hearts[: MOST_HEARTS + 2]
    if clear_only or len(hearts) < 2:
        return
    basins = _basins(mask, deep, hearts)
    places = np.array(hearts)
    apart = np.linalg.norm(places[:, None] - places[None], axis=2)
    sides = {tuple((row < other) == (row[0] < other[0])) for i, row in enumerate(apart) for other in apart[:i]}
    for side in sorted(sides, key=lambda side: abs(2 * sum(side) - len(side)))[: 2 * MOST_HEARTS]:
        if not all(side):
            yield np.bitwise_or.reduce([basin for basin, stays in zip(basins, side, strict=True) if not stays]), 1.0


def is_part(joined: Reading, without: Reading, dot: float) -> bool:
    """Whether a lump that the network marks so strongly as a frog is rather a part of the fold that it touches."""
    odds = math.exp(np.interp(dot, (0.25, 0.8), (-2.0, 3.0)))
    whole = joined.single + TIGER_ODDS * joined.chances["tiger"] + 0.05 * joined.chances["huddle"]
    return whole > odds * (without.belief + 0.05)


@dataclass(frozen=True)
class Splitter:
    """Parts one silhouette."""

    namer: ShapeClassifier
    slant: float
    brightness: Array
    folded: Array  # The chance that each pixel is of a fold and no frog.
    frog_mm: float

    def heap(self, whole: Reading) -> list[Reading]:
        """The frogs in something that holds nothing else."""
        frogs = frogs_in(whole.mask, self.brightness, self.frog_mm, self.slant) if self._frogs(whole) > 1.15 else []
        return [self.namer.read(frog, self.slant).as_frog() for frog in frogs] if len(frogs) > 1 else [whole]

    def models(self, whole: Reading) -> list[Reading]:
        """The figures in something whose shapes are unknown."""
        if whole.chances["frogs"] > 0.9:
            return self.heap(whole)
        parts = [whole.mask] if whole.single > 0.5 else at_necks(whole.mask)
        return [self.namer.read(part, self.slant) for part in parts] if len(parts) > 1 else [whole]

    def figures(self, whole: Reading, cuts: int = MOST_CUTS) -> list[Reading]:
        chances, shape = whole.chances, whole.shape
        oblong = chances[FROG] > 0.5 and self._frogs(whole) > 1.6 and shape.size_mm > 0.85 * shape.thickness_mm
        if oblong or chances["frogs"] == max(chances.values()):
            return self.heap(whole)
        if not cuts or chances[FROG] + chances["clutter"] + chances["scrap"] > 0.6 or self._frogs(whole) < 2:
            return [whole]
        halves = self._best_cut(whole)
        return [figure for half in halves for figure in self.figures(half, cuts - 1)] if halves else [whole]

    def _frogs(self, reading: Reading) -> float:
        return reading.shape.area_mm2 / (math.pi * self.frog_mm**2)

    def _best_cut(self, whole: Reading) -> list[Reading]:
        best, halves = CUT_ODDS * (whole.single + whole.chances["tiger"]), []  # A tiger's head is much like a frog.
        least = 0.4 * math.pi * self.frog_mm**2
        for cut, odds in _cuts(whole.mask, self.frog_mm, clear_only=best > 1):
            rest = whole.mask & ~cut
            rests = [
                box.placed(piece, Box(0, 0, *rest.shape[::-1]))
                for box, piece in pieces(rest, least, 2)
                if opened(piece, 3).any()
            ]
            if not rests or cv2.countNonZero(cut) < least:
                continue
            parts = [self.namer.read(m, self.slant, cv2.mean(self.folded, m)[0]) for m in (_largest(cut), *rests)]
            lost = whole.shape.area_mm2 - sum(part.shape.area_mm2 for part in parts)
            # A true parting is at a narrow place: a long cut goes through the middle of something.
            seam = np.count_nonzero(grown(cut, 1) & rest)
            belief = odds * math.prod(part.belief for part in parts) * math.exp(-lost / 60 - max(seam - 14, 0) / 14)
            if belief > best:
                best, halves = belief, parts
        return halves
