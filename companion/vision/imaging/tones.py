"""Colour as *tones*, in which light and paper add.

A tone is three numbers made from the logarithms of a pixel's channels: its brightness, then two of tint.
Shade and exposure change only the first. A lamp's colour adds the same to every tone under it, so a tone
less that of the markers' white is the paper's own.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from companion.errors import CompanionError
from companion.primitives import Rgb
from companion.vision.imaging.colours import SRGB_OFFSET, WORDS
from companion.vision.imaging.masks import Array, Box, Picture
from companion.vision.types import Point

_LOG = np.log(np.arange(256) + SRGB_OFFSET).astype(np.float32)
# Rows, over blue, green and red: brightness, red against green, yellow against blue.
_AXES = np.array([[1 / 3, 1 / 3, 1 / 3], [0, -(0.5**0.5), 0.5**0.5], [-((2 / 3) ** 0.5), 6**-0.5, 6**-0.5]], np.float32)
_CHANNELS = np.linalg.inv(_AXES)
# Shade changes brightness far more than tint, so brightness counts for less when two tones are compared.
SHADE_WEIGHTS = np.array([0.25, 1, 1], np.float32)
# A tint stronger than this is a colour, and no white or grey.
COLOURED = 0.25
# A square this much larger than a marker's black takes in its white margin, and none of the table.
MARGIN_SCALE = 1.12
# A marker is sampled at this many points a side, on its margin and on two squares inside it.
SIDE_POINTS, SQUARES = 12, (MARGIN_SCALE, 0.5, 0.2)
# These percentiles of the samples are its ink and its paper. They differ by this in brightness, unless it is covered.
INK_AND_PAPER, INK_CONTRAST = (10, 75), 0.5
PAPER_SPREAD = 0.15
# With no marker, white is this percentile of the picture's brightness, and at least this level.
WHITE_PERCENTILE, LEAST_WHITE = 99.5, 200
# A part of the table that differs by more than this in brightness is a mat or glare, and not the lamp.
POOL_OF_LIGHT = 0.25
# A tap samples a spot this share of the picture's width across: smaller than a frog, larger than the noise.
TAP_SHARE = 1 / 240


def tones(picture: Picture) -> Array:
    """The tone of each pixel of a picture."""
    return cv2.transform(cv2.LUT(picture, _LOG), _AXES)


def tone_of(rgb: Rgb) -> Array:
    """A paper's own tone: what it shows beside white paper in the same light."""
    return np.asarray(_AXES @ (_LOG[list(rgb[::-1])] - _LOG[WORDS["white"][0]]))


def colour_of(tone: Array) -> str:
    """The colour that a paper of this tone would have in white light, as #rrggbb."""
    bgr = channels_of(tone) * (WORDS["white"][0] + SRGB_OFFSET) - SRGB_OFFSET
    return "#" + bytes(np.clip(np.round(bgr[::-1]), 0, 255).astype(np.uint8)).hex()


def channels_of(tone: Array) -> Array:
    """Tones, in three rows, as blue, green and red again, in which the colours at an edge mix in proportion."""
    return np.asarray(np.exp(_CHANNELS @ tone))


@dataclass(frozen=True)
class ToneMap:
    """A tone that changes slowly over the picture, kept on a coarse grid."""

    cells: Array
    cell_px: int

    def at(self, px: Point) -> Array:
        rows, columns = self.cells.shape[:2]
        row, column = min(int(px[1] / self.cell_px), rows - 1), min(int(px[0] / self.cell_px), columns - 1)
        return np.asarray(self.cells[row, column])

    def over(self, box: Box, block_px: int = 1) -> Array:
        """The tone for each block of a box."""
        scale = block_px / self.cell_px
        to_grid = np.array([[scale, 0, box.x / self.cell_px - 0.5], [0, scale, box.y / self.cell_px - 0.5]])
        size = box.w // block_px, box.h // block_px
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self.cells, to_grid, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)


class White:
    """The tone of white paper anywhere on the table, from the markers that show."""

    def __init__(self, places_px: Array, whites: Array) -> None:
        self._places_px, self._whites = places_px, whites

    @classmethod
    def from_markers(cls, picture: Picture, corners_px: Iterable[Array], least: int = 1) -> "White | None":
        places, whites = [], []
        ring = np.linspace(0, 1, SIDE_POINTS, endpoint=False)[:, None, None]
        for corners in corners_px:
            middle = corners.mean(axis=0)
            edge = (corners * (1 - ring) + np.roll(corners, 1, axis=0) * ring).reshape(-1, 2) - middle
            spots = np.round(middle + np.vstack([edge * scale for scale in SQUARES])).astype(int)
            if (spots < 0).any() or (spots >= picture.shape[1::-1]).any():
                continue
            seen = tones(picture[None, spots[:, 1], spots[:, 0]])[0]
            dark, bright = np.percentile(seen[:, 0], INK_AND_PAPER)
            if bright - dark > INK_CONTRAST:
                places.append(middle)
                whites.append(np.median(seen[seen[:, 0] > bright - PAPER_SPREAD], axis=0))
        return cls(np.array(places), np.array(whites)) if len(places) >= least else None

    @classmethod
    def guessed(cls, seen: Array, px: Point) -> "White":
        """With no marker: the camera's own white balance, and the brightest of these tones."""
        brightest = max(float(np.percentile(seen[..., 0], WHITE_PERCENTILE)), float(_LOG[LEAST_WHITE]))
        return cls(np.array([px]), np.array([[brightest, 0, 0]]))

    def at(self, px: Point, table: ToneMap | None = None) -> Array:
        """Between the markers, white is brighter where the table is: in the pool of light under a lamp."""
        nearness = 1 / (((self._places_px - px) ** 2).sum(axis=1) + 1)
        nearness /= nearness.sum()
        white = np.asarray(nearness @ self._whites, np.float32)
        if table is not None:
            pool = table.at(px)[0] - nearness @ [table.at(place)[0] for place in self._places_px]
            white[0] += np.clip(pool, -POOL_OF_LIGHT, POOL_OF_LIGHT)
        return white


def white_in(picture: Picture, px: Point) -> Array | None:
    """The logarithms of white's blue, green and red at a point, if the picture shows a marker."""
    from calibration.markers.detect import find_markers

    white = White.from_markers(picture, find_markers(picture).values())
    return None if white is None else np.asarray(_CHANNELS @ white.at(px))


def colour_at(image: Picture, px: Point) -> str:
    """The colour of the paper under a tap, as #rrggbb, with the lamp's tint taken out if a marker shows."""
    height, width = image.shape[:2]
    x, y = round(px[0]), round(px[1])
    if not (0 <= x < width and 0 <= y < height):
        raise CompanionError("That tap is outside the picture. Tap the middle of one of the figures.")
    reach = max(1, round(width * TAP_SHARE / 2))
    spot = image[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    bgr = np.median(spot.reshape(-1, 3), axis=0)
    if (white := white_in(image, px)) is not None:
        bgr = (bgr + SRGB_OFFSET) * (WORDS["white"][0] + SRGB_OFFSET) / np.exp(white) - SRGB_OFFSET
    return "#" + bytes(np.clip(np.round(bgr[::-1]), 0, 255).astype(np.uint8)).hex()
