"""The picture that a piece is set down in: its colour there, what may hide it, and what its shading tells.

From a slant, figures overlap and their heights matter, so the pixel network is asked what a silhouette cannot say.
"""

from functools import cache, cached_property
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.detection.segmentation.unet import MM_PER_PX, Dot, Foot, PixelClass, Segmentation, segment_low
from companion.vision.detection.shapes.classifier import LEANING, LOW_DEG, is_low
from companion.vision.imaging.log_levels import Levels, picture_of
from companion.vision.imaging.masks import Array, Mask
from companion.vision.imaging.tones import tones
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob
from companion.vision.types import Point

CONTEXT_MM = 24  # The pixel network is shown this much round a figure, which takes in the shadow at its feet.
NO_DOT = 4.0  # In nats. The network so seldom misses a wad whose middle shows.
SURELY_TABLE = 0.8  # Thin limbs are partly table, so the network must be this sure of a pixel.


class Wad(NamedTuple):
    """The middle of one in a blob's silhouette, and the log odds that it is one."""

    x: float
    y: float
    odds: float


class Sight:
    """`now` is relit, and `solid` is all in it that is not table."""

    def __init__(self, background: Background, now: Levels, solid: Mask) -> None:
        self._background, self._now, self.solid = background, now, solid
        self._close_ups = cache(lambda blob: _CloseUp(blob, background, now))

    def _close_up(self, blob: Blob) -> "_CloseUp":
        """The parts of one stretch share its reading."""
        return self._close_ups(blob.cut_from or blob)

    def colour(self, blob: Blob) -> Array:
        return np.asarray(self._now[blob.index].mean(axis=0))

    def paper_in(self, blob: Blob) -> Blob:
        """A blob without its reflection, or a shadow that its own light has tinted. Colour cannot tell those apart."""
        if not _is_leaning(blob):
            return blob
        close_up = self._close_up(blob)
        columns, rows = close_up.pixels_of(blob).T
        is_paper = close_up.seen.shares[PixelClass.TABLE][rows, columns] < SURELY_TABLE
        return blob.part(is_paper) if is_paper.mean() > 1 / 2 else blob

    def foot(self, blob: Blob, is_wad: bool) -> Foot | None:
        """The pixel under the middle of a figure, by its shading and its shadow."""
        slant = blob.shape.slant
        # The network is fitted to low views. Short of those it still steadies a fold, whose silhouette says less.
        weight = is_low(slant) if is_wad else np.interp(slant, (LEANING, np.radians(LOW_DEG)), (0, 1))
        if not weight:
            return None
        close_up = self._close_up(blob)
        foot = close_up.seen.foot(close_up.pixels_of(blob), is_wad)
        return foot and Foot(close_up.to_view(foot.at), foot.trust * float(weight))

    def wads(self, blob: Blob, only_new: bool = False) -> list[Wad]:
        """Each wad whose middle shows in a blob, the surest first."""
        if not _is_leaning(blob):
            return []
        close_up = self._close_up(blob)
        pixels, odds = close_up.pixels_of(blob), close_up.seen.wad_odds
        dots = [dot for dot in close_up.dots if np.abs(pixels - dot.px).max(axis=1).min() < 1]
        if only_new and dots:
            before = close_up.read(self._background.last).middles
            gains = (dot.strength - before[round(dot.px[1]), round(dot.px[0])] for dot in dots)
            dots = [dot for dot, gain in zip(dots, gains, strict=True) if odds(gain) > 0]
        middles = (blob.to_silhouette(close_up.to_view(dot.px)) for dot in dots)
        return [Wad(x, y, odds(dot.strength)) for (x, y), dot in zip(middles, dots, strict=True)]

    def odds_of_a_wad(self, blob: Blob) -> float:
        """The log odds that the middle of one shows in a blob."""
        return max((wad.odds for wad in self.wads(blob)), default=-NO_DOT if _is_leaning(blob) else 0.0)


def _is_leaning(blob: Blob) -> bool:
    """Whether it is seen from so low that one wad may hide another. From above, a silhouette is enough."""
    return blob.shape.slant >= LEANING


class _CloseUp:
    """A blob and what lies round it, upright and at the network's scale."""

    def __init__(self, blob: Blob, background: Background, now: Levels) -> None:
        matrix, _ = blob.view.facing(blob.middle)
        upright = matrix * [[1], [-1]] / MM_PER_PX
        offset = CONTEXT_MM / MM_PER_PX - (blob.pixels @ upright.T).min(axis=0)
        self._warp, self._white = np.column_stack([upright, offset]), background.white
        self._size = (self.pixels_of(blob).max(axis=0) + round(CONTEXT_MM / MM_PER_PX)).tolist()
        self._bare = self._tones(background.bare)
        self.seen = self.read(now)

    @cached_property
    def dots(self) -> list[Dot]:
        return self.seen.dots(MM_PER_PX)

    def pixels_of(self, blob: Blob) -> Array:
        return np.asarray((blob.pixels @ self._warp[:, :2].T + self._warp[:, 2]).round(), int)

    def read(self, picture: Levels) -> Segmentation:
        return segment_low(self._tones(picture), self._bare)

    def to_view(self, px: Array | Point) -> Array:
        return np.asarray(cv2.invertAffineTransform(self._warp) @ [*px, 1])

    def _tones(self, picture: Levels) -> Array:
        faced = cv2.warpAffine(picture, self._warp, self._size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(tones(picture_of(faced)) - self._white)
