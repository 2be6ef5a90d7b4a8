"""One look at a settled table: what has changed, where the hands are, and what the finder makes of the rest."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np
from shapely import Point, Polygon

from companion.vision.detection.finder import Finder, Region
from companion.vision.imaging.log_levels import Mask, grown, joined_to, parts, resized
from companion.vision.motion.changes import Change
from companion.vision.motion.low_res_table import LowResTable
from companion.vision.motion.settling import Settler
from companion.vision.sources.frames import Frame
from companion.vision.tracking.colour_search import colour_in, traces
from companion.vision.tracking.matching import Spot, Track
from companion.vision.tracking.tracker import STIRRED
from companion.vision.types import Detection

GAP_MM = 6  # Changes this close together are one thing, as are the fingers of a hand.
LEAST_CHANGE_MM2 = 60  # A fifth of a frog.
HAND_MM2 = 4500  # A child's fist. A change so large, that reaches the field's edge, may be an arm...
FOREIGN_SHARE = 0.15  # ...and is one if this much of it is neither table, shadow nor paper.
COVERED_SHARE = 0.3
HAND_NEAR_MM = 450  # A forearm's sweep.
MARGIN_MM = 45  # The centre of a figure lies no further than this from any part of it that changed.
MIDDLE_MM = 10  # Half the height of a small figure.
TRACE = 0.3  # The confidence in a figure found by its colour alone.
ALREADY_KNOWN = 0.6  # A detection with this much of itself inside standing figures is no news.


class FrameEvidence:
    """The tracker's view of one frame. With `patient`, what lies by a resting arm is left until it goes."""

    def __init__(
        self, frame: Frame, sight: LowResTable, finder: Finder, change: Change, settler: Settler, patient: bool
    ) -> None:
        self.t, self._settler = frame.t, settler
        self._image, self._sight, self._finder, self._change = frame.image, sight, finder, change
        self._changed = change.changed & sight.watched
        self._stirred = self._changed | change.unknown
        self._busy = resized(settler.busy, sight.shape)
        joined = grown(self._changed, sight.px(GAP_MM))
        moving = joined_to(joined, self._busy & self._changed)
        large = parts(joined_to(joined, sight.edge) & ~moving, HAND_MM2 * sight.px_per_mm**2)
        self.resting = [part for part in large if self._foreign_share(part & self._changed) > FOREIGN_SHARE]
        self._arms = np.logical_or.reduce([np.zeros_like(moving), *self.resting])
        self._hands = moving | self._arms
        self.unread = self._busy | (self._hands if patient else moving)

    def resting_px(self, earlier: Sequence[Region]) -> list[Region]:
        """Where hands rest: those newly come to rest, and those of the earlier ones that have not stirred."""
        kept = []
        for region in earlier:
            x, y, width, height = (round(side * self._sight.scale) for side in region)
            if not self._news[y : y + height, x : x + width].any():
                kept.append(region)
        return kept + [self._sight.region(part) for part in self.resting]

    def stirred(self, spot: Spot) -> float:
        return self._sight.share(self._stirred, spot)

    def blocked(self, spot: Spot) -> bool:
        return self._sight.share(self.unread, spot) > 0

    def covered(self, spot: Spot) -> bool:
        place = self._sight.under([spot])
        if not place.any():  # A bump has turned the camera away from it.
            return True
        if self._sight.empty and self._sight.share(self._bare.changed, spot) < COVERED_SHARE:
            return False
        return max(self._sight.share(self._arms, spot), self._foreign_share(place)) > COVERED_SHARE

    def hand_near(self, spot: Spot) -> bool:
        around = np.array(Point(spot.centre_mm).buffer(HAND_NEAR_MM, 4).exterior.coords)
        passed = self._sight.share(resized(self._settler.passed(), self._sight.shape), spot) > 0
        return passed or bool((self._sight.mask([around]) & self._hands).any())

    def spots(self, standing: Sequence[Track], sought: Sequence[Track]) -> list[Spot]:
        sight = self._sight
        asked = sight.under(track.spot for track in sought if self.stirred(track.spot) >= STIRRED)
        news = (self._news | asked) & ~self.unread
        if not news.any():
            return []
        known = sight.under(track.spot for track in standing)
        found = {
            detection.centre_px: detection
            for region in self._regions(grown(news, sight.px(MARGIN_MM) // 2))
            for detection in self._finder.candidates(self._image, region)
        }
        spots = [self._spot(detection) for detection in found.values() if detection.centre_mm]
        return [
            spot
            for spot in spots
            if sight.field.intersects(Point(spot.centre_mm))
            and sight.share(news, spot) >= STIRRED
            and sight.share(known, spot) < ALREADY_KNOWN
            and not self.blocked(spot)
        ]

    def traces(self, like: Spot, army: str, known: Sequence[Spot]) -> list[Spot]:
        if like.colour is None:
            return []
        sight, spots = self._sight, []
        near = grown(self._news, sight.px(MARGIN_MM) // 2) & sight.watched
        taken = grown(sight.under(known), 1)
        where = self._bare.changed & near & ~(taken | self.unread | self._hands)
        for outline in traces(self._change.now, self._bare.before, where, like.colour):
            outline_px = (outline + 0.5) / sight.scale - 0.5
            shape = Polygon(sight.table.to_mm(outline_px, MIDDLE_MM))
            if shape.area >= LEAST_CHANGE_MM2 and sight.field.intersects(shape.centroid):
                x, y = outline_px.mean(axis=0).tolist()
                corners_px = tuple(map(tuple, outline_px.tolist()))
                centre_mm, outline_mm = shape.centroid.coords[0], tuple(shape.exterior.coords[:-1])
                seen = Detection(army, like.detection.kind, (x, y), corners_px, centre_mm, outline_mm, confidence=TRACE)
                spots.append(self._spot(seen))
        return [spot for spot in spots if sight.share(self._news, spot) >= STIRRED]

    @cached_property
    def _bare(self) -> Change:
        """How the picture differs from the empty table or, failing that, from the last that was read."""
        return Change(self._sight.empty, self._change.now) if self._sight.empty else self._change

    @cached_property
    def _news(self) -> Mask:
        _, labels, stats, _ = cv2.connectedComponentsWithStats(self._changed.view(np.uint8))
        large = stats[:, cv2.CC_STAT_AREA] >= LEAST_CHANGE_MM2 * self._sight.px_per_mm**2
        return np.asarray(self._changed & large[labels] | self._change.unknown & self._sight.watched)

    def _regions(self, mask: Mask) -> list[Region]:
        """Boxes that hold the mask and do not overlap."""
        boxes = mask.astype(np.uint8)
        while True:
            around = [
                cv2.boundingRect(edge)
                for edge in cv2.findContours(boxes, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            ]
            if sum(width * height for _, _, width, height in around) == cv2.countNonZero(boxes):
                return [self._sight.region(part) for part in parts(boxes.view(np.bool_))]
            for x, y, width, height in around:
                boxes[y : y + height, x : x + width] = 1

    def _spot(self, detection: Detection) -> Spot:
        assert detection.centre_mm is not None
        screen_mm = self._sight.table.to_mm(detection.outline_px)
        colour = colour_in(self._change.now, self._sight.mask([screen_mm]), self._bare.before)
        return Spot(detection, detection.centre_mm, screen_mm, self.t, colour)

    def _foreign_share(self, place: Mask) -> float:
        x, y, width, height = cv2.boundingRect(place.view(np.uint8))
        foreign = self._finder.cover(self._image, self._sight.region(place))
        if not foreign.size:
            return 0.0
        foreign = resized(np.ascontiguousarray(foreign), (height, width))
        return float(foreign[place[y : y + height, x : x + width]].mean())
