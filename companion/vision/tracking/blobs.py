"""A stretch of paper in the top view: its silhouette, and the ways to cut it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import Reading, classify
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array, Box, Mask, depth, grown, opened
from companion.vision.tracking.top_view import TopView

BORDER_MM = 4  # Of nothing, round a silhouette.
CUTTING_ROUNDS = 8
MOST_WADS = 3  # So many of the roundest places on a blob's outline are tried as wads.
WHISKER = 0.35  # Of a blob's greatest thickness.
WAD_REACH = 1.2  # A lumpy wad reaches this many times as far as a disc of its area.


@dataclass(frozen=True, eq=False)
class Blob:
    """Some pixels of the top view."""

    view: TopView
    pixels: Array  # N x 2: columns and rows.

    @classmethod
    def of(cls, view: TopView, mask: Mask, box: Box) -> "Blob":
        return cls(view, np.argwhere(mask)[:, ::-1] + box[:2])

    def __or__(self, other: "Blob") -> "Blob":
        return Blob(self.view, np.vstack([self.pixels, other.pixels]))

    @cached_property
    def index(self) -> tuple[Array, Array]:
        """Picks its pixels from a picture."""
        return self.pixels[:, 1], self.pixels[:, 0]

    @cached_property
    def middle(self) -> Array:
        return np.asarray(self.pixels.mean(axis=0))

    def boxed(self, margin_px: int) -> tuple[Box, Mask]:
        """A box round it, and its mask in that box."""
        box = Box(*cv2.boundingRect(self.pixels.astype(np.int32))).grown(margin_px)
        box = box.within(Box(0, 0, *self.view.shape[::-1]))
        mask = np.zeros((box.h, box.w), np.uint8)
        mask[self.pixels[:, 1] - box.y, self.pixels[:, 0] - box.x] = 1
        return box, mask

    def ring(self, width_px: int) -> "Blob":
        """The pixels round it."""
        box, mask = self.boxed(width_px)
        return Blob.of(self.view, grown(mask, width_px) - mask, box)

    @cached_property
    def _facing(self) -> tuple[Array, Array, float]:
        """The matrix and the offset from pixels to its silhouette's millimetres, and the slant that it is seen at."""
        matrix, slant = self.view.facing(self.middle)
        return matrix, BORDER_MM - (self.pixels @ matrix.T).min(axis=0), slant

    @cached_property
    def faced(self) -> Array:
        """Its pixels, in its silhouette."""
        return np.asarray(self.pixels @ self._facing[0].T + self._facing[1])

    @cached_property
    def area_mm2(self) -> float:
        """As seen square on."""
        (a, b), (c, d) = self._facing[0]
        return float(len(self.pixels) * abs(a * d - b * c))

    @cached_property
    def size_mm(self) -> float:
        """The root mean square distance of its paper from its middle, as seen square on."""
        return math.sqrt(self.faced.var(axis=0).sum() + 1)

    def from_silhouette(self, points: Array) -> Array:
        return np.asarray((points - self._facing[1]) @ np.linalg.inv(self._facing[0]).T)

    @cached_property
    def shape(self) -> Shape:
        (matrix, offset, slant), (box, mask) = self._facing, self.boxed(1)
        size = np.ceil(self.faced.max(axis=0) + BORDER_MM).astype(int).tolist()
        faced = cv2.warpAffine(mask * np.uint8(255), np.column_stack([matrix, matrix @ box[:2] + offset]), size)
        return Shape((faced >= faced.max() / 2).view(np.uint8), slant)

    @cached_property
    def reading(self) -> Reading:
        return classify(self.shape)

    @cached_property
    def body(self) -> "Blob":
        """Without its whiskers. On a wad, those are shadows or its neighbours' rims."""
        box, mask = self.boxed(1)
        body = opened(mask, WHISKER * float(depth(mask).max()))
        return Blob.of(self.view, body, box) if 2 * body.sum() > len(self.pixels) else self

    def shared_out(self, owners: Array) -> list["Blob"]:
        """Its parts, given a number for each pixel."""
        return [Blob(self.view, self.pixels[owners == owner]) for owner in np.unique(owners)]

    def cuts(self, counts: Sequence[int], wad_mm: float) -> Iterator[list["Blob"]]:
        """Ways to part it: into each of these numbers of like lumps, and into a wad of this radius and the rest."""
        for count in counts:
            yield self.shared_out(_lumps(self.faced, count))
        paper = self.shape.mask.astype(np.float32)
        within, around = (cv2.GaussianBlur(paper, (0, 0), wad_mm * each, borderType=0) for each in (1 / 2, 1))
        roundness = (within - around) * (self.shape.depths > wad_mm / 2)
        for _ in range(MOST_WADS):
            _, best, _, middle = cv2.minMaxLoc(roundness)
            wad = np.linalg.norm(self.faced - middle, axis=1) <= WAD_REACH * wad_mm
            if best > 0 and wad.any() and not wad.all():
                yield self.shared_out(wad)
            cv2.circle(roundness, middle, round(wad_mm) + 1, (0,), -1)


def _lumps(points: Array, count: int) -> Array:
    """K-means, from the points that lie furthest apart."""
    middles = points.mean(axis=0, keepdims=True)
    for step in range(count):
        furthest = points[np.linalg.norm(points[:, None] - middles, axis=2).min(axis=1).argmax()]
        middles = np.vstack([middles[: step and None], furthest])
    nearest = np.linalg.norm(points[:, None] - middles, axis=2).argmin(axis=1).astype(np.int32)[:, None]
    stop = cv2.TERM_CRITERIA_MAX_ITER, CUTTING_ROUNDS, 0
    return np.asarray(
        cv2.kmeans(points.astype(np.float32), count, nearest, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)[1][:, 0]
    )
