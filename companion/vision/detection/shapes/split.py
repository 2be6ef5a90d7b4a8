"""The ways in which a blob of one paper might be several figures, or several blobs one."""

import itertools
import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.detection.shapes.piece import Piece
from companion.vision.imaging.masks import Array, Mask, depth, filled, grown, pieces
from companion.vision.types import Point

# No wad reaches further than this from its middle.
LARGEST_WAD_MM = 22
# What is left between the wads of a heap holds no disc of this radius.
SLIVER_MM = 2.5
# A figure's body holds a disc of this radius.
BODY_MM = 4.5
# Two bodies are two things if what joins them is thinner than this share of the thicker.
NECK = 0.5
# The work spent on one huddle is bounded by these.
MOST_HEARTS, MOST_CUTS = 8, 4
# A dark crease, or another figure lying across it, can part a figure by this much.
BREAK_MM = 16
# Two wads that overlap are at least this many times as long as they are wide.
TWO_WADS = 1.4
_SQUARE = np.ones((3, 3), np.uint8)


def _nearest(mask: Mask, places: Array, reach_px: float) -> list[Mask]:
    """The pixels of a mask that are nearest to each place, and within reach of it."""
    rows, columns = np.nonzero(mask)
    apart = np.hypot(columns[:, None] - places[:, 0], rows[:, None] - places[:, 1])
    owners = np.zeros(mask.shape, np.int32)
    owners[rows, columns] = np.where(apart.min(axis=1) < reach_px, apart.argmin(axis=1) + 1, 0)
    return [(owners == number + 1).view(np.uint8) for number in range(len(places))]


def _largest(mask: Mask, within: Piece) -> list[Piece]:
    return sorted(within.area.pieces(mask, within.box, within.palette), key=lambda part: part.mask.sum())[-1:]


def wads_in(blob: Piece) -> list[Piece]:
    """The wads that the network marks in a blob. A pixel goes to the nearest dot, if it is half as like a wad."""
    if not blob.dots:
        return []
    shares = [share[blob.box.slices] for share in blob.patch.guess.shares]
    wadded = shares[PixelClass.WAD] + shares[PixelClass.FOIL]
    wadded = wadded / (wadded + shares[PixelClass.FOLD] + 1e-6)
    places = np.array([dot.px for dot in blob.dots]) - blob.box[:2]
    cells = zip(_nearest(blob.mask, places, LARGEST_WAD_MM / blob.patch.mm_per_px), places.astype(int), strict=True)
    return [wad for cell, (x, y) in cells for wad in _largest(cell & (wadded > wadded[y, x] / 2), blob)]


def without(blob: Piece, parts: Sequence[Piece]) -> list[Piece]:
    """What is left of a blob when some parts are taken out."""
    rest = blob.mask.copy()
    for part in parts:
        rest &= ~part.box.placed(part.mask, blob.box)
    left = blob.area.pieces(rest, blob.box, blob.palette)
    return [piece for piece in left if piece.shape.thickness_mm > SLIVER_MM]


def shared_out(blob: Piece, places_px: Sequence[Point]) -> list[Piece | None]:
    """A blob as the figures that are said to be centred at these places in the picture."""
    places = np.array(places_px) - blob.box.outside(blob.patch.box)[:2]
    return [next(iter(_largest(cell, blob)), None) for cell in _nearest(blob.mask, places, math.inf)]


def _hearts(deep: Array, least: float) -> list[tuple[int, int]]:
    """The middles of the thick parts, thickest first."""
    peaks = np.argwhere((deep == grown(deep, least)) & (deep > least))
    hearts: list[tuple[int, int]] = []
    for y, x in sorted(peaks.tolist(), key=lambda peak: -deep[peak[0], peak[1]]):
        if all(math.dist((x, y), other) > deep[other[::-1]] + least for other in hearts):
            hearts.append((x, y))
    return hearts


def _basins(deep: Array, hearts: Sequence[tuple[int, int]]) -> list[Mask]:
    """The part of a shape that drains to each heart, so that they meet at the narrows."""
    labels = np.zeros(deep.shape, np.uint8)
    for label, heart in enumerate(hearts, 1):
        cv2.circle(labels, heart, int(NECK * deep[heart[::-1]]), (label,), cv2.FILLED)
    for level in range(int(deep.max()), -1, -1):
        flooded = (deep > level).view(np.uint8)
        while (reached := cv2.dilate(labels, _SQUARE) * (flooded & (labels == 0))).any():
            labels |= reached
    return [(labels == label).view(np.uint8) for label in range(1, len(hearts) + 1)]


def at_necks(mask: Mask) -> list[Mask]:
    """Things of about one size and of any shape, parted where they touch by something thin."""
    deep = depth(filled(mask))
    hearts = []
    for box, body in pieces((deep > NECK * deep.max()).view(np.uint8)):
        _, thickness, _, (x, y) = cv2.minMaxLoc(deep[box.slices], body)
        if thickness > math.sqrt(NECK) * deep.max():
            hearts.append((box.x + x, box.y + y))
    return [part for basin in _basins(deep, hearts) if (part := basin & mask).any()] if len(hearts) > 1 else [mask]


def halvings(blob: Piece) -> Iterator[list[Piece]]:
    """The blob cut in two at each of its narrowest waists."""
    deep = depth(blob.mask)
    hearts = _hearts(deep, BODY_MM / blob.patch.mm_per_px)[:MOST_HEARTS]
    if len(hearts) < 2:
        yield from _across(blob)
        return
    basins = _basins(deep, hearts)
    apart = np.linalg.norm(np.array(hearts)[:, None] - np.array(hearts), axis=2)
    sides = {tuple((one < other) == (one[0] < other[0])) for one, other in itertools.combinations(apart, 2)}
    halves = [np.bitwise_or.reduce(list(itertools.compress(basins, side))) for side in sorted(sides) if not all(side)]

    def waist(half: Mask) -> float:
        other: Mask = blob.mask & ~half
        return np.count_nonzero(grown(half, 1) & other) / math.sqrt(min(half.sum(), other.sum()) + 1)

    for half in sorted(halves, key=waist)[:MOST_CUTS]:
        for one in _largest(half, blob):  # What hangs on to the other half goes with that.
            for other in _largest(blob.mask & ~one.box.placed(one.mask, blob.box), blob):
                yield [*_largest(blob.mask & ~other.box.placed(other.mask, blob.box), blob), other]


def _across(blob: Piece) -> Iterator[list[Piece]]:
    """A long blob with no waist, as two wads one behind the other."""
    spots = np.argwhere(blob.mask)[:, ::-1]
    spreads, axes = np.linalg.eigh(np.cov(spots.T))
    if spreads[1] > TWO_WADS**2 * spreads[0]:
        ends = spots.mean(axis=0) + np.outer((-1, 1), axes[:, 1])
        if len(parts := [part for half in _nearest(blob.mask, ends, math.inf) for part in _largest(half, blob)]) == 2:
            yield parts


def seam_mm(one: Piece, other: Piece) -> float:
    """The length along which two pieces of one patch touch."""
    return np.count_nonzero(grown(other.box.placed(other.mask, one.box), 1) & one.mask) * one.patch.mm_per_px


def joined(one: Piece, other: Piece) -> tuple[Piece, float] | None:
    """Two pieces as one, and the gap between them, if they are near enough."""
    scale = one.patch.mm_per_px
    if one.area is not other.area or one.palette is not other.palette:
        return None
    if min(one.box.grown(round(BREAK_MM / scale)).within(other.box)[2:]) == 0:
        return None
    box = one.box.joined(other.box)
    first, second = one.box.placed(one.mask, box), other.box.placed(other.mask, box)
    gap_mm = float(depth(1 - first)[second > 0].min()) * scale
    return (Piece(one.area, box, first | second, one.palette), gap_mm) if gap_mm < BREAK_MM else None
