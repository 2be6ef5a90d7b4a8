"""The pale four-sided shapes in a picture, any of which might be a sheet of paper."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice

import cv2
import numpy as np

from calibration.arrays import Floats, Image, across, sample, size_of, unit

SEARCH_PX = 800
SMALLEST_SHARE = 0.006  # Of the picture: a sheet on a table two metres long.
FILL_RANGE = (0.4, 1.3)  # A hand hides part of a sheet, and pale things that touch it add to it.
LEAST_EDGE = 0.55  # Of the outline must show as a step from dark to light.
LEAST_SIDE = 0.25  # And so must this much of the side that the arm crosses.
DIMMEST = 0.6  # Paper is about the palest thing in view: at least this bright, against the palest.
SHADOW = 0.6  # Paper in shadow is at least this bright, against the rest of it.
LEAST_STEP = 8.0  # In grey levels.
IN_LINE_PX = 2.5
MOST_OUTSIDE = 0.2  # Of the outline may lie beyond a side: a pale arm, or squares of the cloth.
MOST_LINES = 8  # A sheet's four sides, and the longest edges of the arm across it.
SHAPES_A_PATCH = 3
MOST_SHAPES = 6
LEAST_PLAIN = 0.6  # Of a sheet's rim is one shade, even under a hand. Of a checked cloth, less.

RIM_RINGS = np.linspace(0.72, 0.94, 5)  # Shares of the way from a shape's middle to its edge. The hand is further in.


def pale_shapes(whiteness: Image) -> list[tuple[float, Floats]]:
    """How like paper each shape looks and its corners, clockwise from its top left. The likeliest come first."""
    scale = min(1.0, SEARCH_PX / max(whiteness.shape))
    small = cv2.medianBlur(cv2.resize(whiteness, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), 3)
    darkest = DIMMEST * float(np.quantile(small, 1 - SMALLEST_SHARE / 2))
    shapes = [
        shape
        for patch in _pale_patches(small)
        for corners in islice(_four_corners(patch), SHAPES_A_PATCH)
        if (shape := _judged(small, corners)) and shape.shade > darkest
    ]
    best: list[_Shape] = []
    for shape in sorted(shapes, key=lambda shape: -shape.look):
        size_px = math.sqrt(_area(shape.corners))
        new = all(np.abs(shape.corners - other.corners).max() > 0.03 * size_px for other in best)
        if new and len(best) < MOST_SHAPES and not any(other.lies_on(shape) for other in shapes):
            best.append(shape)
    return [(shape.look, (shape.corners + 0.5) / scale - 0.5) for shape in best]


@dataclass(frozen=True)
class _Shape:
    corners: Floats
    shade: float
    palest: float
    look: float

    def lies_on(self, other: "_Shape") -> bool:
        """Whether this is a paler thing within the other, which is then the table."""
        outline = other.corners.astype(np.float32)
        return (
            self.shade > other.palest + LEAST_STEP
            and _area(self.corners) < 0.2 * _area(other.corners)
            and all(cv2.pointPolygonTest(outline, corner, False) > 0 for corner in self.corners.tolist())
        )


def _judged(small: Image, corners: Floats) -> _Shape | None:
    if corners.min() < 0 or (corners > size_of(small)).any():
        return None
    sides = np.roll(corners, -1, axis=0) - corners
    middle = corners.mean(axis=0)
    outline = corners[:, None] + np.linspace(0, 1, 17)[None, :, None] * sides[:, None]
    rings = sample(small, middle + RIM_RINGS[:, None, None, None] * (outline - middle))
    shade = float(np.quantile(rings, 0.7))
    if np.mean(np.abs(rings - np.quantile(rings, 0.7, axis=(0, 2), keepdims=True)) < 0.13 * shade) < LEAST_PLAIN:
        return None
    inward = IN_LINE_PX * across(unit(sides))[:, None]

    def edge_shares(along: Floats, dimmest: float) -> Floats:
        """For each side, how many of these places have paper just inside and something darker just outside."""
        points = corners[:, None] + along[None, :, None] * sides[:, None]
        within, without = sample(small, points + inward), sample(small, points - inward)
        return np.asarray(np.mean((within - without > LEAST_STEP) & (within > dimmest * shade), axis=1))

    edges = edge_shares(np.linspace(0.05, 0.95, 30), SHADOW)
    if edges.mean() < LEAST_EDGE or edges.min() < LEAST_SIDE:
        return None
    # A shape whose edges run on past its corners is only a part of a sheet, cut off by the hand.
    beyond = np.linspace(0.05, 0.4, 12)
    runs_on = np.concatenate([edge_shares(-beyond, 0.85), edge_shares(1 + beyond, 0.85)])
    if runs_on.max() > 0.7:
        return None
    look = (float(edges.mean()) * shade / 255) ** 2 * math.sqrt(_area(corners))
    return _Shape(corners, shade, float(np.quantile(rings, 0.9)), look)


def _pale_patches(small: Image) -> Iterator[Image]:
    """Outlines of what is paler than each of many levels, since no one level suits every table and lamp."""
    for opening_px in (3, 11):  # The wider opening wipes out the pale squares of a checked cloth.
        opened = cv2.morphologyEx(small, cv2.MORPH_OPEN, np.ones((opening_px, opening_px), np.uint8))
        for level in np.linspace(np.quantile(opened, 0.05), opened.max(), 20)[1:-1]:
            patches, _ = cv2.findContours((opened > level).astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
            for patch in patches:
                if -cv2.contourArea(patch, oriented=True) > SMALLEST_SHARE * small.size:  # A hole runs the other way.
                    yield patch[::-1]


def _four_corners(patch: Image) -> Iterator[Floats]:
    """Where four of the patch's sides meet, the longest first. A corner under an arm is found too."""
    lengths, starts, ways = _lines(patch)
    if len(lengths) < 4:
        return
    by_angle = np.argsort(np.arctan2(ways[:, 1], ways[:, 0]))
    fours = np.array(list(combinations(by_angle, 4)))
    turns = np.sum(across(ways[fours]) * np.roll(ways[fours], -1, axis=1), axis=2)
    square_enough = turns.min(axis=1) > 0.6  # No corner is sharper than 37 degrees, and all turn the same way.
    for four in sorted(fours[square_enough], key=lambda four: -lengths[four].sum()):
        start, way, following = starts[four], ways[four], across(np.roll(ways[four], -1, axis=0))
        reach = np.sum((np.roll(start, -1, axis=0) - start) * following, axis=1) / np.sum(way * following, axis=1)
        corners = start + way * reach[:, None]
        sides = np.roll(corners, -1, axis=0) - corners
        clockwise = (np.sum(sides * np.roll(way, -1, axis=0), axis=1) > 0).all()
        if clockwise and FILL_RANGE[0] * _area(corners) < cv2.contourArea(patch) < FILL_RANGE[1] * _area(corners):
            yield np.roll(corners, -int(np.argmax(unit(sides)[:, 0])), axis=0)


def _lines(patch: Image) -> tuple[Floats, Floats, Floats]:
    """The longest straight runs of the outline, with gaps bridged: each one's length, middle and direction."""
    starts = cv2.approxPolyDP(patch, 1.5, True)[:, 0].astype(np.float64)
    ends = np.roll(starts, -1, axis=0)
    lengths, ways = np.linalg.norm(ends - starts, axis=1), unit(ends - starts)
    # A sheet's side has nearly all of the patch on its inner hand, and a finger's side has not.
    depths = across(ways) @ ((starts + ends) / 2).T - np.sum(across(ways) * starts, axis=1)[:, None]
    outside = (depths < -0.08 * math.sqrt(cv2.contourArea(patch))) @ lengths
    lengths = np.where(outside < MOST_OUTSIDE * lengths.sum(), lengths, 0)
    found: list[tuple[float, ...]] = []
    while len(found) < MOST_LINES and lengths.max() > 0:
        longest = int(lengths.argmax())
        middle, way = (starts[longest] + ends[longest]) / 2, ways[longest]
        for _ in range(2):
            offsets = np.stack([starts - middle, ends - middle])
            slack = IN_LINE_PX + 0.015 * np.abs(offsets @ way)
            joined = (np.abs(offsets @ across(way)) < slack).all(axis=0) & (ways @ way > 0.95) & (lengths > 0)
            joined[longest] = True
            points, weights = np.concatenate([starts[joined], ends[joined]]), np.tile(lengths[joined], 2)
            middle = np.average(points, axis=0, weights=weights)
            way = unit((points - middle).T @ (weights * ((points - middle) @ way)))
        found.append((lengths[joined].sum(), *middle, *way))
        lengths = np.where(joined, 0, lengths)
    lines = np.array(found).reshape(-1, 5)
    return lines[:, 0], lines[:, 1:3], lines[:, 3:]


def _area(corners: Floats) -> float:
    return cv2.contourArea(corners.astype(np.float32))
