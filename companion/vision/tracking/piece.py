"""One piece of paper: its pixels, its look, and where it stands."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import unit
from companion.vision.detection.shapes.classifier import FOLDS, FROG, is_low
from companion.vision.detection.shapes.footprint import Footprint, of_fold, of_wad
from companion.vision.detection.shapes.piece import points
from companion.vision.imaging.masks import Array, Mask, grown
from companion.vision.tracking.blobs import Blob, union
from companion.vision.tracking.sight import Sight
from companion.vision.tracking.silhouettes import is_reshaped
from companion.vision.types import Point, Tracked

STILL_MM = 3.0  # Two readings of a figure that nobody touched lie closer than this.
HANDLED_MM = 44  # A figure that is handled where it stands seldom seems to shift further.
PUT_BACK_MM = 70  # A figure that is picked up to be crumpled goes back within this.
PLACE_ERROR = 0.15  # From straight above, a figure's centre is known to this share of its size...
HEIGHT_ERROR_MM = 3.0  # ...and its height to this, which a slant turns into error of place.
RESIZED = 0.25  # In the logarithm of its area. A fold that stands clear and changes by more has been reshaped.
CLEAR = 0.25  # With less than this of its outline against other things, a figure shows as it is.
HIDDEN_PX = 8  # Paper is supposed to go on behind a neighbour for up to this far.


@dataclass(eq=False)
class Piece:
    """`blob` is the paper that showed when it was set down, and `whole` is it as it last stood clear of others."""

    figure: Tracked
    blob: Blob
    whole: Blob
    colour: Array  # The mean of its levels.
    lift: float = 1.0  # If it is a wad: the height of its middle, in its own radii.
    partly_seen: bool = False  # It was set down against something that may hide a part of it.
    gone: bool = False
    awaited: bool = False  # It was declared, and has not been made out yet.
    hand: Mask | None = None  # The hand that may be holding it, as last seen.
    lifted_t: float = math.inf  # When its place was first seen without it.

    @property
    def is_wad(self) -> bool:
        return is_wad(self.figure.kind, self.whole)

    def last_seen(self) -> Mask:
        """Its place, or the hand that may have taken it from there."""
        return union(self.blob.view, [self.blob]) if self.hand is None else self.hand

    def seen_as(self, blob: Blob, neighbours: Mask) -> Blob:
        """All of it, if this blob is what shows of it."""
        if blob.ball and self.figure.kind == FROG:
            return blob.ball.body
        return completed(blob.body if self.figure.kind == FROG else blob, neighbours, self.whole.area_mm2)

    def set_down(self, blob: Blob, sight: Sight) -> None:
        """It is this blob now, which may go on behind its neighbours."""
        before, clear = self.figure, stands_clear(blob, sight.solid)
        resized = clear and not self.partly_seen and abs(math.log(blob.area_mm2 / self.blob.area_mm2)) > RESIZED
        reshaped = before.kind != FROG and (resized or is_reshaped(self.blob.shape, blob.shape))
        self._place(blob, sight, reshaped)
        self.colour = sight.colour(blob) if clear else self.colour
        if reshaped and math.dist(self.figure.centre_mm, before.centre_mm) < PUT_BACK_MM:
            self.figure = replace(self.figure, pose=before.pose + 1)

    def uncover(self, blob: Blob, sight: Sight) -> None:
        """It has not moved, and this much of it shows now. About as much as before says nothing new of its place."""
        if abs(math.log(blob.area_mm2 / self.blob.area_mm2)) > RESIZED / 2:
            self._place(blob, sight, reshaped=False)
        else:
            self.blob = blob
            self.stay(hidden=False)

    def _place(self, blob: Blob, sight: Sight, reshaped: bool) -> None:
        whole = self.seen_as(blob, sight.solid)
        self.partly_seen = not stands_clear(blob, sight.solid)
        # The gaps in a heap swell each wad's share of it, but the wad stands no higher for that.
        lift = self.lift * (min(self.whole.shape.radius_mm / whole.shape.radius_mm, 1) if self.partly_seen else 1)
        wad = is_wad(self.figure.kind, whole)
        shown = whole if wad else sight.paper_in(blob)
        stands = of_wad(shown.shape, shown.shape.centre, lift) if wad else of_fold(shown.shape, shown.reading)
        if foot := sight.foot(blob, wad):
            above_px = blob.view.to_px(blob.view.leant(blob.view.to_mm(foot.at), stands.height_mm))
            stands = stands.toward(shown.to_silhouette(above_px), foot.trust)
        place = on_table(shown, stands)
        centre_mm, *outline_mm = points(place if wad else _less_its_rise(place, self.figure.centre_mm, shown))
        if math.dist(centre_mm, self.figure.centre_mm) > STILL_MM or reshaped:
            doubt_mm = error_mm(blob, whole)
            self.figure = replace(self.figure, centre_mm=centre_mm, outline_mm=tuple(outline_mm), error_mm=doubt_mm)
        self.blob = blob
        if not (self.partly_seen or (self.figure.kind == FROG and 2 * blob.area_mm2 < self.whole.area_mm2)):
            self.whole = blob.body if self.figure.kind == FROG else blob
        self.stay(hidden=False)

    def stay(self, hidden: bool) -> None:
        """It is where it was."""
        self.figure, self.gone, self.hand, self.lifted_t = replace(self.figure, hidden=hidden), False, None, math.inf
        self.awaited = False


def _less_its_rise(place: Array, was_mm: Point, fold: Blob) -> Array:
    """A fold that is toppled or crumpled where it stands may rise, which a low camera sees as a step away."""
    if not is_low(fold.shape.slant) or math.dist(place[0], was_mm) > HANDLED_MM:
        return place
    away = unit(place[0] - fold.view.table.camera_mm[:2])
    most_mm = HEIGHT_ERROR_MM * math.tan(fold.shape.slant)
    return np.asarray(place - away * np.clip((place[0] - was_mm) @ away / 2, 0, most_mm))


def is_wad(kind: str, blob: Blob) -> bool:
    """A fold must clearly have been crumpled into one. A figure of no kind need only be more like one than a fold."""
    if kind == FROG:
        return True
    doubt = 0.5 if kind in FOLDS else blob.reading.single
    return blob.reading.chances[FROG] > doubt and 2 * blob.shape.reach_mm < PUT_BACK_MM


def stands_clear(blob: Blob, neighbours: Mask) -> bool:
    """Whether a blob is the whole of a figure, and no more."""
    return bool(neighbours[blob.ring(3).index].mean() < CLEAR and not blob.view.edge[blob.index].any())


def error_mm(blob: Blob, whole: Blob) -> float:
    """How far out a figure's place may be, nine times in ten, if this much of it shows."""
    hidden = max(1 - blob.area_mm2 / whole.area_mm2, 0)
    return round(whole.size_mm * (PLACE_ERROR + hidden) + HEIGHT_ERROR_MM * math.tan(whole.shape.slant), 1)


def completed(blob: Blob, neighbours: Mask, area_mm2: float) -> Blob:
    """A blob with as much of what adjoins it in a mask as makes up an area."""
    box, mask = blob.boxed(HIDDEN_PX)
    room, wanted_px = mask | neighbours[box.slices], len(blob.pixels) * area_mm2 / blob.area_mm2
    whole = mask
    for _ in range(HIDDEN_PX):
        larger = grown(whole, 1) & room
        if not cv2.countNonZero(whole) < cv2.countNonZero(larger) <= wanted_px:
            break
        whole = larger
    return blob if whole is mask else Blob.of(blob.view, whole, box)


def footprint(blob: Blob, wad: bool) -> Array:
    """The centre of a figure and then its outline, as seen from straight above, with nothing else known of it."""
    return on_table(blob, of_wad(blob.shape, blob.shape.centre) if wad else of_fold(blob.shape, blob.reading))


def on_table(blob: Blob, stands: Footprint) -> Array:
    return blob.view.beneath(blob.from_silhouette(stands.points), stands.height_mm)
