"""Sorting the pixels of a changed patch: table in light or shadow, one of the papers, or something else."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.detection.paper import Paper
from companion.vision.detection.segmentation.costs import OTHER_COST, paper_cost, paper_share, table_cost
from companion.vision.detection.segmentation.unet import PixelClass, Segmentation
from companion.vision.detection.shapes.frogs import Wad, wads_in
from companion.vision.imaging.masks import Array, Box, Mask, Picture, depth, grown, opened, pieces, shrunk

# A stretch of one colour smaller than this is an edge or a glint, and is given to its neighbour.
CORE_MM2 = 45
# Nor is one thinner than this, in radius, a figure of its own if it lies against another.
RIM_MM = 5.6
# A face of a fold may be this large, and this many squared deviations off colour, in another lamp's light.
FACE_MM2 = 700
FACE_UNLIKE = 30
# Cameras keep colour at half the resolution of brightness, so it is mixed this far in from an edge.
COLOUR_BLUR_PX = 4
# Necks, tails and legs too thin to show their own colour are followed this far from the body.
LIMB_MM = 45
LIMB_THICKNESS_MM = 5.0  # In radius.
# Thin limbs are partly table, so a pixel is a thing even if the network thinks table a little likelier.
TABLE_SHARE = 0.55
# At least this share of a limb's pixel is paper.
PARTLY_PAPER = 0.25
# A stretch that holds a disc of this radius is wider than a limb, and shows its own colour.
BROAD_MM = 3
# Colour overrules the network on such a stretch if it gives this much evidence for a thing, as a logarithm of the odds;
# or if it speaks for table, and the network is less sure than this of a figure.
PLAIN = 3.5
SURE_SHARE = 0.9
# How often the network may be wrong that a pixel is not paper, not foil, or not something else. It has seen no real
# fold, and knows nothing of paper that belongs to no army.
PAPER_DOUBT = 0.2
FOIL_DOUBT = 0.02
OTHER_DOUBT = 0.3
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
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
    noise: Array  # The variance of a tint that is seen.
    mm_per_px: float


@dataclass(frozen=True)
class Sorted:
    """A patch's pixels, by what they show."""

    patch: Patch
    papers: list[Mask]
    other: Mask
    things: Mask  # All that is not table, which takes in the rest.
    wads: list[Wad]  # Their pixels are in `papers` too.


class _Listing:
    """The pixels of a mask as a list, so that work is done on them alone."""

    def __init__(self, mask: Mask) -> None:
        self._where, self._shape = np.flatnonzero(mask.view(bool)), mask.shape

    def of(self, image: Array) -> Array:
        """The listed pixels' values, a row for each channel."""
        if image.ndim == 2:
            return image.take(self._where)
        return np.ascontiguousarray(image.reshape(-1, 3).take(self._where, axis=0).T)

    def image(self, values: Array) -> Array:
        image = np.zeros(self._shape, values.dtype)
        image.ravel()[self._where] = values
        return image


def _things(patch: Patch, papers: Sequence[Paper]) -> Mask:
    """What is not table. The network knows edges and thin parts best; colour is the surer guide to a broad stretch."""
    listing, shares = _Listing(patch.changed), patch.guess.shares
    seen, noise = listing.of(patch.seen), listing.of(patch.noise)
    table = table_cost(seen - listing.of(patch.bare), listing.of(patch.variance))
    costs = [np.full_like(table, OTHER_COST), *(paper_cost(paper, seen, noise) for paper in papers if not paper.foil)]
    evidence = cv2.GaussianBlur(listing.image(np.clip(table - np.minimum.reduce(costs), -4, 4) + 4), (3, 3), 0.6) - 4
    radius_px = BROAD_MM / patch.mm_per_px
    plainly_table = opened((evidence < 0).view(np.uint8), radius_px) > 0
    plainly_not = opened((evidence > PLAIN).view(np.uint8), radius_px) > 0
    figure = 1 - shares[PixelClass.TABLE] - shares[PixelClass.OTHER]
    # Foil counts twice: it mirrors the table, so colour says least about it.
    things = np.where(
        plainly_table, figure + shares[PixelClass.FOIL] > SURE_SHARE, shares[PixelClass.TABLE] < TABLE_SHARE
    )
    return np.asarray((things | plainly_not).view(np.uint8) & grown(patch.changed, 2))


def sort_pixels(patch: Patch, papers: Sequence[Paper]) -> Sorted:
    things = _things(patch, papers)
    wads = list(wads_in(patch.guess, patch.seen, things, patch.mm_per_px, papers))
    rest = things.copy()
    for wad in wads:
        rest[wad.box.slices] &= ~wad.mask
    *cores, other = _by_colour(patch, rest, papers)
    for wad in wads:
        cores[papers.index(wad.paper)][wad.box.slices] |= wad.mask
    return Sorted(patch, cores, other, things, wads)


def _by_colour(patch: Patch, things: Mask, papers: Sequence[Paper]) -> list[Mask]:
    """The pixels of each paper, and last those of other things."""
    scale, shares = patch.mm_per_px, patch.guess.shares
    if cv2.countNonZero(things) * scale**2 < CORE_MM2:
        return [np.zeros_like(things) for _ in range(len(papers) + 1)]
    listing = _Listing(things)
    seen, noise = listing.of(patch.seen), listing.of(patch.noise)
    dyed, foil, foreign = map(
        listing.of,
        (shares[PixelClass.WAD] + shares[PixelClass.FOLD], shares[PixelClass.FOIL], shares[PixelClass.OTHER]),
    )
    costs = [
        paper_cost(paper, seen, noise) - np.log(foil + FOIL_DOUBT if paper.foil else dyed + PAPER_DOUBT)
        for paper in papers
    ] + [OTHER_COST - np.log(foreign + OTHER_DOUBT)]
    least = np.minimum.reduce(costs)

    # A thing's colour is judged over a few millimetres, and from its inside, where no table is mixed in.
    inward = np.minimum(listing.of(depth(things)) / np.float32(COLOUR_BLUR_PX), 1)
    weight = inward * inward * inward
    reach = max(1.2, 1.6 / scale)
    size = (2 * round(2 * reach) + 1,) * 2
    votes = [cv2.GaussianBlur(listing.image(np.maximum(least + 5 - cost, 0) * weight), size, reach) for cost in costs]
    *cores, other = _cores(patch, things, votes, papers)

    free = things & ~np.bitwise_or.reduce([grown(other, 1), *cores])
    bare, growing = listing.of(patch.bare), []
    least_share = PARTLY_PAPER * cv2.GaussianBlur(things.astype(np.float32), (3, 3), 0.7)
    for paper, core in zip(papers, cores, strict=True):
        if core.any() and not paper.foil:
            # The network can take a limb's sharp shadow for a limb, but that holds none of the paper's colour.
            share = cv2.GaussianBlur(listing.image(paper_share(seen, bare, paper.tone)), (3, 3), 0.7)
            fits = (share > least_share).view(np.uint8)
            core &= fits | shrunk(core, 3)
            growing.append((core, fits))
    _extend(growing, free & listing.image((dyed > foreign).view(np.uint8)), round(LIMB_MM / scale))
    if len(growing) > 1:
        _return_limbs([core for core, _ in growing], scale)
    return [*cores, other]


def _cores(patch: Patch, things: Mask, votes: list[Array], papers: Sequence[Paper]) -> list[Mask]:
    """The stretches that each paper wins, and last those of other things."""
    scale = patch.mm_per_px
    best = np.maximum.reduce(votes)
    stretches = []
    for colour, vote in enumerate(votes):
        won = opened(things & (vote == best), 1)
        for box, piece in pieces(won, CORE_MM2 / scale**2, margin_px=5) if won.any() else ():
            stretches.append((colour == len(papers), -float(depth(piece).max()) * scale, colour, box, piece))
    cores = [np.zeros_like(things) for _ in votes]
    for is_other, thinness_mm, colour, box, piece in sorted(stretches, key=lambda stretch: stretch[:2]):
        around = grown(piece, 4) & things[box.slices]
        contacts = [np.count_nonzero(around & core[box.slices]) for core in cores[:-1]] or [0]
        neighbour = int(np.argmax(contacts))
        if contacts[neighbour] and neighbour != colour:
            if is_other and cv2.countNonZero(piece) * scale**2 < FACE_MM2 and not papers[neighbour].foil:
                tone = np.median(patch.seen[box.slices][piece > 0], axis=0)
                colour = neighbour if papers[neighbour].unlike(tone) < FACE_UNLIKE else colour
            if -thinness_mm < RIM_MM and colour != neighbour:
                continue  # A thin stretch against a thicker one is its rim, mixed with the table.
        cores[colour][box.slices] |= piece
    return cores


def _return_limbs(cores: list[Mask], scale: float) -> None:
    """A thin leg of red paper on white cloth looks pink. It goes back to the body that it hangs from."""
    for core in cores:
        for box, piece in pieces(core, margin_px=2):
            if depth(piece).max() * scale < LIMB_THICKNESS_MM:
                around = grown(piece, 1) & ~piece
                contacts = [np.count_nonzero(around & other[box.slices]) for other in cores]
                if max(contacts):
                    core[box.slices] &= ~piece
                    cores[int(np.argmax(contacts))][box.slices] |= piece


def _extend(growing: list[tuple[Mask, Mask]], free: Mask, steps: int) -> None:
    """Grow the cores side by side, a pixel at a time, into the free pixels that fit each."""
    for _ in range(steps):
        still = []
        for core, fits in growing:
            new = cv2.dilate(core, _SQUARE) & free & fits
            if cv2.countNonZero(new):
                core |= new
                free ^= new
                still.append((core, fits))
        growing = still
