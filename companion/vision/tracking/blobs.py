"""A stretch of paper in the top view: its pixels and its silhouette."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial import KDTree

from companion.vision.detection.shapes.classifier import Reading, classify
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array, Box, Mask, depth, grown, opened
from companion.vision.tracking.top_view import MM_PER_PX, TopView

BORDER_MM = 4  # Of nothing, round a silhouette.
WHISKER = 0.35  # Of a blob's greatest thickness.


@dataclass(frozen=True, eq=False)
class Blob:
    """Some pixels of the top view."""

    view: TopView
    pixels: Array  # N x 2: columns and rows.
    ball: "Blob | None" = None  # If it was cut from a heap as a wad: all of that wad.
    cut_from: "Blob | None" = None  # The whole stretch, if it is a part of one.

    @classmethod
    def of(cls, view: TopView, mask: Mask, box: Box) -> "Blob":
        return cls(view, np.argwhere(mask)[:, ::-1] + box[:2])

    def __or__(self, other: "Blob") -> "Blob":
        return Blob(self.view, np.vstack([self.pixels, other.pixels]))

    def part(self, chosen: Array, ball: "Blob | None" = None) -> "Blob":
        """Those of its pixels for which an array is true."""
        return Blob(self.view, self.pixels[chosen], ball, self.cut_from or self)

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

    def gap_mm(self, other: "Blob") -> float:
        return float(KDTree(self.pixels).query(other.pixels)[0].min()) * MM_PER_PX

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
        return self.to_silhouette(self.pixels)

    @cached_property
    def area_mm2(self) -> float:
        """As seen square on."""
        (a, b), (c, d) = self._facing[0]
        return float(len(self.pixels) * abs(a * d - b * c))

    @cached_property
    def size_mm(self) -> float:
        """The root mean square distance of its paper from its middle, as seen square on."""
        return math.sqrt(self.faced.var(axis=0).sum() + 1)

    def to_silhouette(self, pixels: Array) -> Array:
        return np.asarray(pixels @ self._facing[0].T + self._facing[1])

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


def union(view: TopView, blobs: Sequence[Blob]) -> Mask:
    """All of their pixels."""
    mask = np.zeros(view.shape, np.uint8)
    for blob in blobs:
        mask[blob.index] = 1
    return mask
