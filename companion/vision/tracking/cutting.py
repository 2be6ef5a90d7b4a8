"""The ways to part one stretch of paper into figures that touch, or that stand one behind another."""

from collections.abc import Iterator, Sequence
from statistics import median

import cv2
import numpy as np

from companion.vision.imaging.masks import Array
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.sight import Wad

ROUNDS = 3  # Of refitting each part to what the others leave.
MOST_WADS = 3  # So many of the roundest places on an outline are tried as a wad against a fold.
WAD_REACH = 1.2  # A lumpy wad reaches this many times as far as a disc of its area.
SPILL = 1.5  # Table inside a wad's disc counts against it this many times as much as paper counts for it.

Disc = tuple[float, float, float]  # Its middle in a silhouette, and its radius.


def heaps(blob: Blob, counts: Sequence[int], radii_mm: Sequence[float]) -> Iterator[list[Blob]]:
    """As each of these numbers of wads: the discs that cover it best."""
    paper, discs = blob.shape.mask, list[Disc]()
    kernels = {radius: _disc(radius) for radius in {round(each) for each in radii_mm}}
    for count in range(1, max(counts, default=0) + 1):
        discs.append(_best_disc(paper, discs, kernels))
        if count in counts:
            for _ in range(ROUNDS * count):
                discs = [*discs[1:], _best_disc(paper, discs[1:], kernels)]
            yield _balls(blob, discs)


def at_wads(blob: Blob, wads: Sequence[Wad], radii_mm: Sequence[float]) -> Iterator[tuple[float, list[Blob]]]:
    """As the surest few of the wads that are seen in it, alone or against a fold; each with its log odds."""
    discs: list[Disc] = []
    for count, (x, y, odds) in enumerate(wads, 1):
        discs.append((x, y, float(np.clip(blob.shape.depths[round(y), round(x)], min(radii_mm), max(radii_mm)))))
        if count > 1:
            yield sum(wad.odds for wad in wads[1:count]), _balls(blob, discs)
        wadded = _beyond(blob, discs).min(axis=1) < (WAD_REACH - 1) * median(radii_mm)
        if 0 < wadded.mean() < 1 - 1 / (count + 2):
            yield odds, [blob.part(~wadded), *_balls(blob, discs, wadded)]


def ball_at(blob: Blob, wad: Wad, radius_mm: float) -> Blob:
    """The part of a blob that a wad would cover there."""
    return Blob(blob.view, blob.pixels[_beyond(blob, [(wad.x, wad.y, radius_mm)])[:, 0] < 0])


def peelings(blob: Blob, radius_mm: float) -> Iterator[list[Blob]]:
    """As one wad and the rest."""
    paper = blob.shape.mask.astype(np.float32)
    within, around = (cv2.GaussianBlur(paper, (0, 0), radius_mm * each, borderType=0) for each in (1 / 2, 1))
    roundness = (within - around) * (blob.shape.depths > radius_mm / 2)
    for _ in range(MOST_WADS):
        _, best, _, middle = cv2.minMaxLoc(roundness)
        wad = np.linalg.norm(blob.faced - middle, axis=1) <= WAD_REACH * radius_mm
        if best > 0 and wad.any() and not wad.all():
            yield _shared_out(blob, wad)
        cv2.circle(roundness, middle, round(radius_mm) + 1, (0,), -1)


def necks(blob: Blob) -> Iterator[list[Blob]]:
    """As two or three folds: where its largest cores meet, at each depth that parts them; and in halves."""
    columns, rows = np.minimum(blob.faced.astype(int), np.subtract(blob.shape.mask.shape[::-1], 1)).T
    for depth_mm in np.linspace(0, blob.shape.thickness_mm, ROUNDS + 2)[1:-1]:
        labels, cores = cv2.connectedComponents((blob.shape.depths > depth_mm).view(np.uint8))
        if labels <= 2:  # The table, and one core at most.
            continue
        largest = 1 + np.argsort(-np.bincount(cores.ravel())[1:])[:3]
        apart = [cv2.distanceTransform((cores != n).view(np.uint8), cv2.DIST_L2, 3)[rows, columns] for n in largest]
        for count in range(2, len(apart) + 1):
            yield _shared_out(blob, np.argmin(apart[:count], axis=0))
    about = blob.faced - blob.faced.mean(axis=0)
    yield _shared_out(blob, about @ np.linalg.eigh(about.T @ about)[1][:, -1] > 0)


def _beyond(blob: Blob, discs: Sequence[Disc]) -> Array:
    """How far each pixel lies outside each disc."""
    placed = np.array(discs)
    return np.asarray(np.linalg.norm(blob.faced[:, None] - placed[:, :2], axis=2) - placed[:, 2])


def _balls(blob: Blob, discs: Sequence[Disc], wadded: Array | bool = True) -> list[Blob]:
    """Each disc's share of the pixels that are wadded."""
    beyond = _beyond(blob, discs)
    owners = np.where(wadded, beyond.argmin(axis=1), -1)
    balls = {n: blob.part((beyond[:, n] < 0) | (owners == n)) for n in np.unique(owners) if n >= 0}
    return [blob.part(owners == n, ball) for n, ball in balls.items()]


def _shared_out(blob: Blob, owners: Array) -> list[Blob]:
    return [blob.part(owners == owner) for owner in np.unique(owners)]


def _disc(radius_mm: int) -> Array:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius_mm + 1,) * 2).astype(np.float32)


def _best_disc(paper: Array, others: Sequence[Disc], kernels: dict[int, Array]) -> Disc:
    """The disc that covers most of the paper that the others leave, and least of the table."""
    left = paper.astype(np.float32)
    for x, y, radius in others:
        cv2.circle(left, (round(x), round(y)), round(radius), (0,), -1)
    worth, best = np.where(paper, left + SPILL, 0).astype(np.float32), []
    for radius, kernel in kernels.items():
        _, gain, _, (x, y) = cv2.minMaxLoc(cv2.filter2D(worth, -1, kernel, borderType=cv2.BORDER_CONSTANT))
        best.append((gain - SPILL * float(kernel.sum()), (x, y, radius)))
    return max(best)[1]
