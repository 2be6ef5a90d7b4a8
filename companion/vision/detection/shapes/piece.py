"""A piece of one paper in a patch, and what can be measured of it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from calibration.table import Table
from companion.vision.detection.palette import Palette, cells_of, packed, unpacked
from companion.vision.detection.segmentation.patches import Scene
from companion.vision.detection.segmentation.pixels import Patch, SortedPixels, sort_pixels
from companion.vision.detection.segmentation.unet import Dot, PixelClass
from companion.vision.detection.shapes.classifier import Reading, classify
from companion.vision.detection.shapes.clutter import BULKY_MM2, cover_of
from companion.vision.detection.shapes.rectify import Rectifier
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array, Box, Mask, depth, pieces, shrunk, whole
from companion.vision.types import Look, Point

# A scrap smaller than a pea is no figure.
LEAST_MM2 = 60
# Each of these gives where belief in a piece begins and where it is full: the share of it in its paper's colours...
OWN_COLOURS = (0.1, 0.4)
# ...the share that the network takes for table...
TABLE_SHARES = (0.8, 0.4)
# ...and the step in tone across its edge, which a pool of light lacks, as does the place where a coaster once lay.
EDGE_STEPS = (0.08, 0.25)
# A figure may stand this far outside the field. Further out lie the floor and the players.
OUTSIDE_MM = 40
# A mug, a phone or a coaster holds a disc of the first radius, and a pencil none of the second.
MUG_MM, PENCIL_MM = 27, 7
_ACROSS_EDGE = np.ones((5, 5), np.uint8)


def ramp(value: float, ends: tuple[float, float]) -> float:
    """From 0 at the first end to 1 at the second."""
    return min(max((value - ends[0]) / (ends[1] - ends[0]), 0.0), 1.0)


def points(array: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in np.round(array.astype(float), 1).tolist())


class Area:
    """One changed patch: the blobs of each paper in it, and whatever else covers the table there."""

    def __init__(self, table: Table, pixels: SortedPixels, palettes: Sequence[Palette]) -> None:
        self.table, self.patch, self.things = table, pixels.patch, pixels.things
        self.cover = cover_of(pixels)
        self._papers = list(zip(palettes, pixels.papers, strict=True))

    def blobs(self) -> list["Piece"]:
        """They refer to the area and are not kept in it, so that its large arrays are freed with the last of them."""
        return [
            blob for palette, mask in self._papers for blob in self.pieces(mask & ~self.cover, whole(mask), palette)
        ]

    def pieces(self, mask: Mask, box: Box, palette: Palette) -> list["Piece"]:
        """The connected pieces of a mask that lies in this box of the patch."""
        apart = pieces(mask, LEAST_MM2 / self.patch.mm_per_px**2, margin_px=2) if mask.any() else ()
        return [Piece(self, part.outside(box), piece, palette) for part, piece in apart]

    @cached_property
    def dots(self) -> list[Dot]:
        return self.patch.guess.dots(self.patch.mm_per_px)


def areas(scene: Scene, palettes: Sequence[Palette]) -> list[Area]:
    return [Area(scene.table, sort_pixels(patch, palettes), palettes) for patch in scene.patches]


@dataclass(frozen=True, eq=False)
class Piece:
    """Pixels of one paper that may be one figure."""

    area: Area
    box: Box  # In the patch.
    mask: Mask
    palette: Palette

    @property
    def patch(self) -> Patch:
        return self.area.patch

    @cached_property
    def view(self) -> Rectifier:
        return Rectifier.of(self.area.table, self.box.outside(self.patch.box))

    @cached_property
    def shape(self) -> Shape:
        return Shape(self.view.silhouette(self.mask), self.view.slant)

    @cached_property
    def reading(self) -> Reading:
        return classify(self.shape)

    @cached_property
    def centre_px(self) -> Point:
        """The middle of its hull, in the picture."""
        return points(self.view.to_px(self.shape.centre[None]))[0]

    @cached_property
    def place_mm(self) -> Point:
        return points(self.area.table.to_mm([self.centre_px]))[0]

    @cached_property
    def dots(self) -> list[Dot]:
        """The dots that lie on it, strongest first."""
        near = [dot for dot in self.area.dots if self.box.holds(dot.px)]
        return [dot for dot in near if self.mask[int(dot.px[1]) - self.box.y, int(dot.px[0]) - self.box.x]]

    @cached_property
    def _inner(self) -> Mask:
        """Without the rim, where the table's colour is mixed in."""
        deep = depth(self.mask)
        return (deep >= min(2, deep.max())).view(np.uint8)

    @cached_property
    def tones(self) -> bytes:
        return packed(self.patch.seen[self.box.slices][self._inner > 0])

    @cached_property
    def cells(self) -> Array:
        return cells_of(unpacked(self.tones))

    def share(self, sort: PixelClass) -> float:
        """How much of it the network takes for this."""
        return cv2.mean(self.patch.guess.shares[sort][self.box.slices], self._inner)[0]

    @cached_property
    def solid(self) -> float:
        """The chance that it is a thing on the field, and no trick of the light."""
        if cv2.pointPolygonTest(self.area.table.field_mm.astype(np.float32), self.place_mm, True) < -OUTSIDE_MM:
            return 0.0
        seen, edge = self.patch.seen[self.box.slices], self.mask - shrunk(self.mask, 1)
        both = seen, cv2.subtract(seen, self.patch.bare[self.box.slices])
        step = min(
            math.hypot(*cv2.mean(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, _ACROSS_EDGE), edge)) for each in both
        )
        return ramp(self.share(PixelClass.TABLE), TABLE_SHARES) * ramp(step, EDGE_STEPS)

    @cached_property
    def belief(self) -> float:
        """The chance that it is a thing, and of its paper."""
        return self.solid * ramp(float(np.mean(self.palette.odds(self.cells) > 1)), OWN_COLOURS)

    @cached_property
    def clutter(self) -> float:
        """The chance that it is a mug, a card or a pencil. Shape alone is not enough, since some folds are as plain."""
        if self.shape.area_mm2 > BULKY_MM2:
            return 1.0
        sized = not PENCIL_MM < self.shape.thickness_mm < MUG_MM and self.shape.reach_mm > MUG_MM
        doubt = max(sized, self.share(PixelClass.OTHER))
        return doubt * self.reading.chances["clutter"]

    def look(self, wad: bool) -> Look:
        png = cv2.imencode(".png", self.shape.mask, (cv2.IMWRITE_PNG_BILEVEL, 1))[1].tobytes()
        return Look(png, round(self.shape.slant, 3), self.tones, wad, self.palette.foil)
