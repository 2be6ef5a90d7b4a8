"""Sorting the pixels of a changed patch: table in light or shadow, one of the papers, or something else."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.detection.palette import Palette, cells_of
from companion.vision.detection.segmentation.unet import PixelClass, Segmentation
from companion.vision.imaging.masks import Array, Box, Mask, Picture, depth, opened

# How far lit table strays from the empty picture beyond noise, in brightness and the two tints.
LIT_SPREAD = np.array([0.03, 0.02, 0.025], np.float32)
# A shadow is lit by another lamp or the sky, so its tint strays by these shares of its depth, up to a limit.
SHADOW_TINT = np.array([0.08, 0.16], np.float32)
TINTED_DEPTH = 0.6
# A room's walls fill a shadow in, so few are deeper than this, an eighth of the light, or more than this beyond.
DEEP_SHADOW, DEEPER = 0.85, 0.2
SHADOW_ODDS = 1.5  # The density of a shadow's depth, times the share of changed table that is in shadow.
# Paper nearer than these to the table's own tone shows only in part.
LOST_TINT, LOST_BRIGHTNESS = 0.07, 0.25
# One pixel is never more evidence than this, as a logarithm of odds, since its neighbours share its errors.
MOST_EVIDENCE = 4.0
EVIDENCE_BLUR_PX = 0.6
# Thin limbs are partly table, so a pixel is a thing even if the network thinks table a little likelier.
TABLE_SHARE = 0.55
# Colour overrules the network if it gives this much evidence for a thing over a disc of this radius;
# or if it gives this much, and the network is less sure than this of a figure.
PLAIN, BROAD_MM = 3.5, 3
PLAINLY_TABLE, SURE_SHARE = -2.0, 0.9
# How often the network is wrong that a pixel is not paper, not foil, or not something else.
PAPER_DOUBT, FOIL_DOUBT, OTHER_DOUBT = 0.2, 0.02, 0.3
# Cameras keep colour at half the resolution of brightness, so it is mixed this far in from an edge.
COLOUR_BLUR_PX = 4
VOTE_BLUR_PX = 1.6
# Figures touch at points, while the colours of one figure meet along long borders. So two stretches are of different
# papers only if their evidence, summed over square millimetres, beats this much, and this much a millimetre of border.
STRETCH_COST, BORDER_COST = 40.0, 6.0
# One army's print may be another's colour word, so until some figures have been seen the evidence counts for this much.
WORDS_ALONE = 0.15


@dataclass(frozen=True, eq=False)
class Patch:
    """A part of the picture that has changed. Tones are given less that of white paper there."""

    box: Box
    picture: Picture
    changed: Mask
    inside: Mask  # On the field and in the picture, clear of the edges of both.
    seen: Array
    bare: Array
    guess: Segmentation
    variance: Array  # Of the difference between seen and bare, where nothing has changed.
    mm_per_px: float


@dataclass(frozen=True)
class SortedPixels:
    """A patch's pixels, by what they show."""

    patch: Patch
    things: Mask  # All that is not table: the papers and the other things.
    papers: list[Mask]
    other: Mask


class _Listing:
    """The pixels of a mask as a list, so that work is done on them alone."""

    def __init__(self, mask: Mask) -> None:
        self._where, self._shape = np.flatnonzero(mask.view(bool)), mask.shape

    def of(self, image: Array) -> Array:
        return image.reshape(-1, *image.shape[2:]).take(self._where, axis=0)

    def image(self, values: Array) -> Array:
        image = np.zeros(self._shape, np.float32)
        image.ravel()[self._where] = values
        return image


def is_lost_on(paper: Array, ground: Array) -> bool:
    """Whether a paper's tone has the tint of a table's, and the brightness of that table or of a shadow on it."""
    shade, red, yellow = (paper - ground).tolist()
    same_tint = math.hypot(red, yellow) < LOST_TINT * (1 + math.hypot(*ground[1:]))
    return same_tint and -DEEP_SHADOW - DEEPER < shade < LOST_BRIGHTNESS


def _as_table(change: Array, variance: Array) -> Array:
    """The logarithm of the odds that pixels are table, lit or in shadow, and not something of any colour."""
    shade, red, yellow = change.T
    shade_var, red_var, yellow_var = (variance + LIT_SPREAD**2).T
    lit = shade**2 / shade_var + red**2 / red_var + yellow**2 / yellow_var + np.log(shade_var * red_var * yellow_var)
    red_var, yellow_var = (
        variance.T[1:] + (LIT_SPREAD[1:, None] + np.outer(SHADOW_TINT, np.clip(-shade, 0, TINTED_DEPTH))) ** 2
    )
    shadow = red**2 / red_var + yellow**2 / yellow_var + np.log(red_var * yellow_var / SHADOW_ODDS**2)
    shadow += np.maximum(shade, 0) ** 2 / shade_var + (np.maximum(-shade - DEEP_SHADOW, 0) / DEEPER) ** 2
    return np.asarray(np.minimum(lit, shadow) / -2)


def things_in(patch: Patch, palettes: Sequence[Palette]) -> Mask:
    """What is not table. The network knows edges and thin parts best; colour is the surer guide to a broad stretch."""
    listing, shares = _Listing(patch.changed), patch.guess.shares
    seen = listing.of(patch.seen)
    cells = cells_of(seen)
    as_thing = np.log(1 + sum(palette.odds(cells) for palette in palettes if not palette.foil) / np.float32(np.e))
    odds = np.clip(
        as_thing - _as_table(seen - listing.of(patch.bare), listing.of(patch.variance)), -MOST_EVIDENCE, MOST_EVIDENCE
    )
    evidence = cv2.GaussianBlur(listing.image(odds + MOST_EVIDENCE), (3, 3), EVIDENCE_BLUR_PX) - MOST_EVIDENCE
    # Foil counts twice: it mirrors the table, so colour says least about it.
    figure = shares[PixelClass.WAD] + shares[PixelClass.FOLD] + 2 * shares[PixelClass.FOIL]
    things = np.where(evidence < PLAINLY_TABLE, figure > SURE_SHARE, shares[PixelClass.TABLE] < TABLE_SHARE).view(
        np.uint8
    )
    return np.asarray((things | opened((evidence > PLAIN).view(np.uint8), BROAD_MM / patch.mm_per_px)) & patch.changed)


def sort_pixels(patch: Patch, palettes: Sequence[Palette]) -> SortedPixels:
    trust = 1.0 if any(palette.is_learnt for palette in palettes) else WORDS_ALONE
    things = things_in(patch, palettes)
    listing = _Listing(things)
    cells = cells_of(listing.of(patch.seen))
    _, wad, foil, fold, other = map(listing.of, patch.guess.shares)
    odds = [
        palette.lenient_odds(cells)
        * (foil + wad * PAPER_DOUBT + FOIL_DOUBT if palette.foil else wad + fold + foil * PAPER_DOUBT + PAPER_DOUBT)
        for palette in palettes
    ]
    evidence = np.log([*odds, other + OTHER_DOUBT])
    evidence = np.maximum(evidence - evidence.max(axis=0) + MOST_EVIDENCE, 0)
    # A thing's colour is judged from its inside, where no table is mixed in.
    evidence *= np.minimum(listing.of(depth(things)) / np.float32(COLOUR_BLUR_PX), 1) ** 2
    votes = [cv2.GaussianBlur(listing.image(each), (0, 0), VOTE_BLUR_PX) for each in evidence]
    stretches = _stretches(things, votes)
    numbers = listing.of(stretches)
    sums = np.array([np.bincount(numbers, each, stretches.max() + 1) for each in evidence]).T * patch.mm_per_px**2
    winners = _merged(sums * trust, _borders(stretches) * patch.mm_per_px).astype(np.uint8).take(stretches)
    *papers, rest = (things & (winners == number) for number in range(len(evidence)))
    return SortedPixels(patch, things, papers, rest)


def _stretches(things: Mask, votes: Sequence[Array]) -> Array:
    """A number for each connected stretch in which one vote is highest, and 0 for the table."""
    best, left = np.maximum.reduce(votes), things.copy()
    stretches = np.zeros(things.shape, np.int32)
    for vote in votes:
        won = left & (vote == best)
        if won.any():
            stretches += cv2.connectedComponents(won)[1] + won * stretches.max()
            left ^= won
    return stretches


def _borders(stretches: Array) -> Array:
    """The length in pixels of the border between each two stretches."""
    lengths = np.zeros((stretches.max() + 1,) * 2)
    for one, other in ((stretches[1:], stretches[:-1]), (stretches[:, 1:], stretches[:, :-1])):
        meet = (one != other) & (one > 0) & (other > 0)
        np.add.at(lengths, (one[meet], other[meet]), 1)
    return np.asarray(lengths + lengths.T)


def _merged(sums: Array, borders: Array) -> Array:
    """The winning vote for each stretch, after joining neighbours, best first, while that costs less than it saves."""
    group = np.arange(len(sums))
    while borders.any():
        one, other = np.nonzero(borders)
        best = sums.max(axis=1)
        lost = best[one] + best[other] - (sums[one] + sums[other]).max(axis=1)
        gains = STRETCH_COST + BORDER_COST * borders[one, other] - lost
        if gains.max() < 0:
            break
        kept, joined = one[gains.argmax()], other[gains.argmax()]
        sums[kept] += sums[joined]
        borders[kept] = borders[:, kept] = borders[kept] + borders[joined]
        borders[joined] = borders[:, joined] = borders[kept, kept] = 0
        group[group == joined] = kept
    return np.asarray(sums.argmax(axis=1)[group])
