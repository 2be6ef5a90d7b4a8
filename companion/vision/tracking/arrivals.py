"""The paper that has arrived in one picture. It arrives only where the picture has changed."""

from collections.abc import Sequence
from statistics import median

from shapely import Point

from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.imaging.log_levels import Levels
from companion.vision.imaging.masks import Array, Mask, closed, filled, grown, pieces
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob, union
from companion.vision.tracking.cutting import ball_at
from companion.vision.tracking.papers import TABLE, THING
from companion.vision.tracking.piece import Piece
from companion.vision.tracking.places import Places
from companion.vision.tracking.sight import Sight
from companion.vision.tracking.top_view import MM_PER_PX

LEAST_PX = 50 / MM_PER_PX**2  # Less paper than this is a speck.
SLIVER = 0.8  # Of a wad. If less shows beyond its friends, its own shading places it better than its outline.


class Arrivals:
    """`now` is relit, and `found` has each pixel's class. What has `changed` leaves out all that is `unseen`."""

    def __init__(
        self, background: Background, now: Levels, places: Places, changed: Mask, found: Array, unseen: Mask
    ) -> None:
        view = background.view
        self.view, self._found, self._changed = view, found, changed
        self.stays = union(view, [piece.blob for piece in places.standing + places.covered])
        self.sight = Sight(background, now, self.stays | (found != TABLE))
        self.things: Mask = unseen | changed & (found == THING)  # Neither table nor paper.
        self._vacated = vacated = union(view, [piece.blob for piece in places.lifted])
        self._where = (grown(changed | vacated, 2) & ~self.stays | changed) & ~unseen

    def is_in(self, paper: int, hands: Mask) -> bool:
        """Whether hands hold some of an army's paper, other than the figures that they rest on, rims and all."""
        return bool(hands.any()) and any(pieces((self._found == paper) & hands & ~grown(self.stays, 2), LEAST_PX))

    def news_in(self, blob: Blob) -> float:
        """The share of a blob that does not look as it did."""
        return float(self._changed[blob.index].mean())

    def is_left_over(self, blob: Blob) -> bool:
        """Whether most of a blob lies where pieces have been lifted from."""
        return bool(self._vacated[blob.index].mean() > 1 / 2)

    def of(self, paper: int, friends: Sequence[Piece], lifted: Sequence[Piece], is_like_cards: bool) -> list[Blob]:
        """Each stretch of one army's paper on the field, other than its `friends` that have not moved."""
        blobs = self._stretches(paper, friends, is_like_cards)
        radii_mm = [piece.whole.shape.radius_mm for piece in lifted if piece.is_wad]
        return self._with_wads_on(friends, paper, blobs, median(radii_mm)) if radii_mm else blobs

    def _stretches(self, paper: int, friends: Sequence[Piece], is_like_cards: bool) -> list[Blob]:
        view, mask = self.view, self._where & (self._found == paper)
        if is_like_cards:
            mask &= ~view.cards
        if not mask.any():
            return []
        mask = closed(mask & ~grown(union(view, [piece.blob for piece in friends]), 1), 1)
        mask |= filled(mask) & ~self.stays & (self._found == THING)  # A print, or a white back.
        blobs = (Blob.of(view, part, box) for box, part in pieces(mask, LEAST_PX))
        return [blob for blob in blobs if view.field.intersects(Point(view.beneath(blob.middle, MIDDLE_HEIGHT_MM)))]

    def _with_wads_on(self, friends: Sequence[Piece], paper: int, blobs: list[Blob], radius_mm: float) -> list[Blob]:
        """The blobs, with any wad that was set down in line with a friend in place of the sliver of it that is new."""
        view, theirs = self.view, union(self.view, [piece.blob for piece in friends])
        for box, part in pieces(self._changed & (self._found == paper), 2 * LEAST_PX, margin_px=3):
            if (part & theirs[box.slices]).any():
                stretch = Blob.of(view, grown(part, 2) & (theirs | (self._found == paper))[box.slices], box)
                for ball in (ball_at(stretch, wad, radius_mm) for wad in self.sight.wads(stretch, only_new=True)):
                    covered = union(view, [ball])
                    slivers = [blob for blob in blobs if covered[blob.index].any()]
                    if sum(blob.area_mm2 for blob in slivers) < SLIVER * ball.area_mm2:
                        blobs = [*(blob for blob in blobs if blob not in slivers), ball]
        return blobs
