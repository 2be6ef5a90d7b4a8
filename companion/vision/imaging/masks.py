"""Array types, and the few operations on masks that several steps share."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

Picture = NDArray[Any]  # Rows x columns x (blue, green, red), a byte each.
Mask = NDArray[Any]  # uint8, 0 or 1.
Array = NDArray[Any]


class Box(NamedTuple):
    """A rectangle of pixels."""

    x: int
    y: int
    w: int
    h: int

    @property
    def slices(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.h), slice(self.x, self.x + self.w)

    @property
    def middle(self) -> tuple[float, float]:
        return self.x + self.w / 2, self.y + self.h / 2

    def grown(self, by: int) -> "Box":
        return Box(self.x - by, self.y - by, self.w + 2 * by, self.h + 2 * by)

    def within(self, other: "Box") -> "Box":
        """The part inside the other box, which has no width or no height if they do not meet."""
        x, y = max(self.x, other.x), max(self.y, other.y)
        right, bottom = min(self.x + self.w, other.x + other.w), min(self.y + self.h, other.y + other.h)
        return Box(x, y, max(right - x, 0), max(bottom - y, 0))

    def joined(self, other: "Box") -> "Box":
        x, y = min(self.x, other.x), min(self.y, other.y)
        return Box(x, y, max(self.x + self.w, other.x + other.w) - x, max(self.y + self.h, other.y + other.h) - y)

    def inside(self, other: "Box") -> "Box":
        """This box counted from the other's corner."""
        return Box(self.x - other.x, self.y - other.y, self.w, self.h)

    def outside(self, other: "Box") -> "Box":
        """A box that was counted from the other's corner, counted as the other is."""
        return Box(self.x + other.x, self.y + other.y, self.w, self.h)

    def placed(self, mask: Mask, other: "Box") -> Mask:
        """A mask of this box as a mask of the other."""
        both, moved = self.within(other), np.zeros((other.h, other.w), np.uint8)
        moved[both.inside(other).slices] = mask[both.inside(self).slices]
        return moved

    def holds(self, point: tuple[float, float]) -> bool:
        return self.x <= point[0] < self.x + self.w and self.y <= point[1] < self.y + self.h


def whole(image: Array) -> Box:
    return Box(0, 0, image.shape[1], image.shape[0])


@cache
def _disc(radius_px: int) -> Mask:
    y, x = np.ogrid[-radius_px : radius_px + 1, -radius_px : radius_px + 1]
    return np.asarray(x * x + y * y <= radius_px * (radius_px + 0.9), np.uint8)


def grown(mask: Mask, by_px: float) -> Mask:
    return cv2.dilate(mask, _disc(max(round(by_px), 1)))


def shrunk(mask: Mask, by_px: float) -> Mask:
    return cv2.erode(mask, _disc(max(round(by_px), 1)))


def opened(mask: Mask, radius_px: float) -> Mask:
    """The parts wide enough to hold a disc."""
    return grown(shrunk(mask, radius_px), radius_px)


def closed(mask: Mask, radius_px: float) -> Mask:
    """The mask with the gaps filled that are too narrow for a disc."""
    margin = max(round(radius_px), 1)
    padded = cv2.copyMakeBorder(mask, margin, margin, margin, margin, cv2.BORDER_CONSTANT, value=(0,))
    return shrunk(grown(padded, radius_px), radius_px)[margin:-margin, margin:-margin].copy()


def depth(mask: Mask) -> Array:
    """Each pixel's distance from the nearest one outside the mask."""
    return cv2.distanceTransform(mask, cv2.DIST_L2, 5)


def outlines(mask: Mask) -> list[Array]:
    """The outer edge of each piece, as N x 2 pixels."""
    return [edge[:, 0] for edge in cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]]


def filled(mask: Mask) -> Mask:
    """The mask without its holes."""
    return cv2.drawContours(mask.copy(), outlines(mask), -1, (1,), cv2.FILLED)


def pieces(mask: Mask, least_px: float = 0, margin_px: int = 0) -> Iterator[tuple[Box, Mask]]:
    """Each connected piece of at least so many pixels: a box round it, and the piece alone in that box."""
    # Tracing edges is many times faster than labelling every pixel of a mask that is mostly empty.
    edges, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for number in reversed(range(len(edges))):
        box, (x, y) = Box(*cv2.boundingRect(edges[number])), edges[number][0, 0].tolist()
        if nesting[0, number, 3] < 0 and box.w * box.h >= least_px:
            box = box.grown(margin_px).within(whole(mask))
            part = (mask[box.slices] > 0).view(np.uint8)
            if cv2.floodFill(part, None, (x - box.x, y - box.y), (2,), flags=8)[0] >= least_px:
                yield box, part >> 1


def labelled(mask: Mask) -> tuple[Array, Array]:
    """The number of each pixel's connected piece, and each piece's area. The background is piece 0, with no area."""
    count, labels = cv2.connectedComponents(mask)  # Three times as fast as with OpenCV's own statistics.
    return labels, np.bincount(labels[mask > 0], minlength=count)


def without_specks(mask: Mask, least_px: float) -> Mask:
    labels, areas = labelled(mask)
    return np.asarray((areas >= max(least_px, 1)).view(np.uint8).take(labels))


def joined_to(mask: Mask, seeds: Mask) -> Mask:
    """Those connected pieces of the mask that hold a seed."""
    count, labels = cv2.connectedComponents(mask)
    chosen = np.zeros(count, np.uint8)
    chosen[labels[(seeds & mask) > 0]] = 1
    return np.asarray(chosen.take(np.asarray(labels, np.int32)))
