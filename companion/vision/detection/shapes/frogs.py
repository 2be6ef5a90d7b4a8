"""The frogs that the network marks in a patch, each with the paper that it is likeliest to be of."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.detection.paper import Paper
from companion.vision.detection.segmentation.costs import paper_cost
from companion.vision.detection.segmentation.unet import PixelClass, Segmentation
from companion.vision.imaging.masks import Array, Box, Mask, depth, grown, whole
from companion.vision.types import Point

# The network's dot for a frog is at least this strong, and the strongest within this distance.
LEAST_DOT = 0.12
APART_MM = 7
# No frog reaches further than this from its middle.
LARGEST_RADIUS_MM = 22
# The squared distance from a paper's colour, in deviations, beyond which a frog is not of that paper.
FURTHEST_COLOUR = 20
# However sure the network is, foil may be paper and paper foil.
EITHER = 0.02


@dataclass(frozen=True)
class Wad:
    """One frog."""

    paper: Paper
    box: Box  # In the patch.
    mask: Mask
    middle_px: Point  # In the patch.
    dot: float  # How strongly the network marks it, up to 1.


def _dots(middles: Array, mm_per_px: float) -> tuple[Array, Array]:
    """The place and strength of each peak."""
    smooth = cv2.GaussianBlur(middles, (0, 0), 1 / mm_per_px)
    peaks = np.argwhere((smooth > LEAST_DOT) & (smooth == grown(smooth, APART_MM / mm_per_px)))[:, ::-1]
    places = []
    for x, y in peaks.tolist():
        box = Box(x, y, 1, 1).grown(round(4 / mm_per_px)).within(whole(middles))
        moments = cv2.moments(middles[box.slices] ** 2)
        places.append((box.x + moments["m10"] / moments["m00"], box.y + moments["m01"] / moments["m00"]))
    return np.array(places).reshape(-1, 2), smooth[peaks[:, 1], peaks[:, 0]]


def _paper_of(tone: Array, foil_share: float, papers: Sequence[Paper]) -> Paper | None:
    def cost(paper: Paper) -> float:
        share = foil_share if paper.foil else 1 - foil_share
        # An army with foil frogs has none of paper.
        share *= EITHER if paper.army.foil_frogs and not paper.foil else 1
        return float(paper_cost(paper, tone, 0)) - math.log(share + EITHER)

    return min((p for p in papers if p.unlike(tone) < FURTHEST_COLOUR * (1 + p.foil)), key=cost, default=None)


def wads_in(guess: Segmentation, seen: Array, things: Mask, mm_per_px: float, papers: Sequence[Paper]) -> Iterator[Wad]:
    """Each pixel of frog goes to the nearest dot."""
    places, strengths = _dots(guess.middles, mm_per_px)
    frog = guess.shares[PixelClass.WAD] + guess.shares[PixelClass.FOIL]
    froglike = things & (frog > np.maximum(guess.shares[PixelClass.FOLD], guess.shares[PixelClass.OTHER]))
    for number, (x, y) in enumerate(places.tolist()):
        box = Box(round(x), round(y), 1, 1).grown(round(LARGEST_RADIUS_MM / mm_per_px)).within(whole(things))
        rows, columns = np.nonzero(froglike[box.slices])
        apart = np.hypot(columns[:, None] + box.x - places[:, 0], rows[:, None] + box.y - places[:, 1])
        own = (apart.argmin(axis=1) == number) & (apart[:, number] * mm_per_px < LARGEST_RADIUS_MM)
        if not own.any():
            continue
        mask = np.zeros((box.h, box.w), np.uint8)
        mask[rows[own], columns[own]] = 1
        labels = cv2.connectedComponents(mask)[1]
        nearest = np.where(own, apart[:, number], np.inf).argmin()
        mask = (labels == labels[rows[nearest], columns[nearest]]).view(np.uint8)
        deep = depth(np.pad(mask, 1))[1:-1, 1:-1]
        inner = deep >= 0.5 * deep.max()
        foil_share = float(guess.shares[PixelClass.FOIL][box.slices][inner].sum() / frog[box.slices][inner].sum())
        if paper := _paper_of(np.median(seen[box.slices][inner], axis=0), foil_share, papers):
            yield Wad(paper, box, mask, (x, y), float(strengths[number]))
