"""A second opinion, for when a figure is known to be on the table and the finder has not found it.

Knowing just what colour to look for, and roughly what size, makes a much plainer search good enough.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.vision.imaging.log_levels import Levels, Mask, grown, parts

Colour = NDArray[np.float32]  # Blue, green and red, in levels.

SHADE_WEIGHT = 0.3  # The faces of a fold differ in brightness far more than in tint.
SAME_PAPER = 22  # In levels: how far a pixel may lie from its paper's usual colour.
LEAST_BREADTH = 0.22  # Of its length: a tiger is broader, and a pencil or the rim of a shadow is not.


def colour_in(picture: Levels, inside: Mask, bare: Levels) -> Colour | None:
    """The colour of a figure, from the half of its outline's pixels that are least like the table."""
    pixels = _at(picture, inside)
    if not len(pixels):
        return None
    unlike = _apart(pixels, _at(bare, inside))
    return np.asarray(np.median(pixels[unlike >= np.median(unlike)], axis=0), np.float32)


def traces(picture: Levels, bare: Levels, where: Mask, colour: Colour) -> Iterator[NDArray[np.float64]]:
    """The convex outline, in pixels, of each patch that is more like this colour than like the table."""
    pixels = _at(picture, where)
    apart = _apart(pixels, colour)
    paper = np.zeros_like(where)
    paper[where] = (apart < SAME_PAPER) & (apart < _apart(pixels, _at(bare, where)))
    solid = cv2.morphologyEx(paper.view(np.uint8), cv2.MORPH_OPEN, np.ones((2, 2), np.uint8)).view(np.bool_)
    for part in parts(grown(solid, 1)):
        points = cv2.findNonZero((part & paper).view(np.uint8))
        if points is not None:
            sides = np.add(cv2.minAreaRect(points)[1], 1)
            if sides.min() >= LEAST_BREADTH * sides.max():
                corners = points + np.array([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]])
                yield cv2.convexHull(corners.reshape(-1, 2).astype(np.float32))[:, 0].astype(np.float64)


def _at(picture: Levels, mask: Mask) -> Colour:
    return picture.reshape(-1, 3).take(np.flatnonzero(mask), axis=0).astype(np.float32)


def _apart(pixels: Colour, other: Colour) -> Colour:
    change = pixels - other
    shade = change.mean(axis=1)
    return np.asarray(np.hypot(np.linalg.norm(change - shade[:, None], axis=1), SHADE_WEIGHT * shade), np.float32)
