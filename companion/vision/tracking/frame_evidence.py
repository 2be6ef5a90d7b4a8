"""One look at a settled picture, boiled down to evidence: what has changed, what lies over what, and what is there."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import cv2
import numpy as np
from shapely import Point, Polygon

from companion.vision.detection.finder import Finder, Region
from companion.vision.imaging.log_levels import Mask, grown, joined_to, parts, resized
from companion.vision.imaging.masks import without_specks
from companion.vision.motion.changes import Change
from companion.vision.motion.low_res_table import LowResTable
from companion.vision.motion.settling import Settler
from companion.vision.sources.frames import Frame
from companion.vision.tracking.colour_search import colour_in, traces
from companion.vision.tracking.matching import SCREENED_MM, SIZE_RATIO, Spot, Track, TrackState
from companion.vision.tracking.tracker import STIRRED, Evidence, Place, Tracker, is_in_question
from companion.vision.types import Detection

GAP_MM = 6  # Changes this close together are one thing, as are the fingers of a hand.
LEAST_CHANGE_MM2 = 60  # A fifth of a frog.
HAND_MM2 = 4500  # A child's fist. Something new that is so large, and reaches the field's edge, is an arm...
SOLID_SHARE = 0.15  # ...if this much of it is no shadow.
BROAD_MM = 22  # In radius. A sleeve, a mug or a phone is broader than this, and a figure's shadow is not.
COVERED_SHARE = 0.3
BESIDE_SHARE = 0.1  # Of the rim round a spot.
HAND_NEAR_MM = 450  # A forearm's sweep.
MARGIN_MM = 45  # The centre of a figure lies no further than this from any part of it that changed.
MIDDLE_MM = 10  # Half the height of a small figure.
TRACE = 0.3  # The confidence in a figure found by its colour alone...
TRACE_SHARE = 0.25  # ...of which at least this much must show.
ALREADY_KNOWN = 0.6  # A detection with this much of itself inside standing figures may be a part of one.


class FrameEvidence:
    """`again` marks places that are to be read although they have not changed, since a figure was lost there."""

    def __init__(
        self, frame: Frame, low_res: LowResTable, finder: Finder, change: Change, settler: Settler, again: Mask
    ) -> None:
        self._frame, self._low_res, self._finder, self._change, self._settler = frame, low_res, finder, change, settler
        self._changed = change.changed & low_res.watched
        self._stirred = self._changed | change.unknown
        self._joined = grown(self._changed, low_res.px(GAP_MM))
        busy = resized(settler.busy, low_res.shape)
        self._moving = joined_to(self._joined, busy & self._changed)
        self.unread = busy | self._moving
        self.new_changes = (self._large_changes | (change.unknown | again) & low_res.watched) & ~self.unread
        self.resting: list[Mask] = []  # Each arm that has come to rest since the last look.

    def gather(self, tracker: Tracker, hands_px: Sequence[Region]) -> Evidence:
        """What the picture says of the tracker's figures. `hands_px` is where hands were resting before."""
        low_res = self._low_res
        stirred = {track: low_res.share(self._stirred, track.spot) for track in tracker.tracks}
        blocked = {track for track in tracker.tracks if low_res.share(self.unread, track.spot) > 0}
        asked = [track for track in tracker.tracks if is_in_question(track, stirred[track])]
        standing = [track for track in tracker.tracks if track.state is not TrackState.GONE and track not in asked]
        asked = [track for track in asked if track not in blocked]
        if not asked and not self.new_changes.any():
            return Evidence(self._frame.t, {track: Place(stirred[track], track in blocked) for track in tracker.tracks})

        known = low_res.under(track.spot for track in standing)
        self._find_arms(known)
        to_read = (self.new_changes | low_res.under(track.spot for track in asked)) & self._may_be_paper(known)
        if tracker.closed and not asked and all(track.eliminated or track in standing for track in tracker.tracks):
            to_read &= ~np.logical_or.reduce([self._moving, *self.resting])  # Nobody is being looked for.
        spots = self._spots(to_read, known, tracker, standing)
        broad, solid = self._things(known | low_res.under(spots))
        spots = [spot.beside_an_arm() if self._rim_share(broad, spot) > BESIDE_SHARE else spot for spot in spots]
        new_hands = [low_res.region(part) for part in (*self.resting, *parts(self._moving))]
        old_hands = self.resting_px(hands_px)

        def place(track: Track) -> Place:
            if track not in asked:
                return Place(stirred[track], track in blocked)
            if not low_res.field.intersects(Point(track.spot.centre_mm)):  # The field has been redrawn without it.
                return Place(1.0, bare=True)
            in_view = len(low_res.pixels(track.spot)[0]) > 0  # A bump may have turned the camera away from it.
            bare = in_view and low_res.share(broad | solid, track.spot) < COVERED_SHARE
            friends = low_res.under(s for s in spots if s.detection.army == track.army and track.spot.may_be_part_of(s))
            bare &= low_res.share(friends, track.spot) < COVERED_SHARE  # It would pass for a part of its friend.
            hands = [*new_hands, *(old_hands if track.state is TrackState.SOUGHT else ())]
            return Place(stirred[track], False, bare, self._is_hand_near(track.spot, hands))

        places = {track: place(track) for track in tracker.tracks}
        lifted = [track for track in asked if places[track].bare and not track.eliminated]
        for track in lifted:
            alike = [spot for spot in spots if spot.detection.army == track.army and spot.of_a_size(track.spot)]
            if len(alike) < sum(other.army == track.army and other.spot.of_a_size(track.spot) for other in lifted):
                taken = [spot for spot in spots if spot.detection.army == track.army]
                spots += self._traces(track, ~(broad | low_res.under(taken)))
        spent = [spot for spot in tracker.loose if low_res.share(self.new_changes | to_read, spot) >= STIRRED]
        return Evidence(self._frame.t, places, spots, spent)

    def resting_px(self, earlier: Sequence[Region]) -> list[Region]:
        """Where hands rest: those newly come to rest, and those of the earlier ones that have not stirred."""
        kept = []
        for region in earlier:
            x, y, width, height = (round(side * self._low_res.scale) for side in region)
            if not self._large_changes[y : y + height, x : x + width].any():
                kept.append(region)
        return kept + [self._low_res.region(part) for part in self.resting]

    @cached_property
    def _bare(self) -> Change | None:
        """How the picture differs from the empty table, if there is a picture of that."""
        return Change(self._low_res.empty, self._change.now) if self._low_res.empty else None

    @cached_property
    def _large_changes(self) -> Mask:
        least_px = LEAST_CHANGE_MM2 * self._low_res.px_per_mm**2
        return without_specks(self._changed.view(np.uint8), least_px).view(np.bool_)

    def _find_arms(self, known: Mask) -> None:
        low_res, bare = self._low_res, self._bare or self._change
        come = grown(self._changed & bare.changed & ~known, low_res.px(GAP_MM)) & ~self._moving
        for part in parts(joined_to(come, low_res.edge), HAND_MM2 * low_res.px_per_mm**2):
            if np.count_nonzero(part & bare.solid) > SOLID_SHARE * np.count_nonzero(part & self._changed):
                self.resting.append(part)

    def _may_be_paper(self, known: Mask) -> Mask:
        """Where the finder could find anything: anywhere but on bare table."""
        if self._bare is None:
            return self._low_res.watched
        return np.asarray(grown(self._bare.changed, self._low_res.px(GAP_MM)) | known | self._change.unknown)

    def _things(self, figures: Mask) -> tuple[Mask, Mask]:
        """What lies on the table beside these figures: whatever is broad, and whatever is no shadow."""
        rest = ~grown(figures, 1)
        if self._bare is None:  # Only the finder can tell a place that has been bared from one that has been covered.
            cover = self._finder.cover(
                self._frame.image, region := self._low_res.region(self._stirred | self.new_changes)
            )
            whole = np.zeros(self._frame.image.shape[:2], np.bool_)
            whole[region[1] : region[1] + cover.shape[0], region[0] : region[0] + cover.shape[1]] = cover
            cover = resized(whole, self._low_res.shape) & rest
            return cover, cover
        radius_px, gap_px = self._low_res.px(BROAD_MM), self._low_res.px(GAP_MM) // 2
        others = self._bare.changed & rest
        inside = cv2.distanceTransform(grown(others, gap_px).view(np.uint8), cv2.DIST_L2, 3) > radius_px + gap_px
        broad = cv2.distanceTransform((~inside).view(np.uint8), cv2.DIST_L2, 3) <= 2 * radius_px
        solid = self._bare.solid & rest
        return broad & others | joined_to(solid, broad), solid

    def _rim_share(self, mask: Mask, spot: Spot) -> float:
        rows, columns = self._low_res.pixels(spot)
        if not len(rows):
            return 0.0
        box = np.s_[max(rows.min() - 3, 0) : rows.max() + 4, max(columns.min() - 3, 0) : columns.max() + 4]
        inside = self._low_res.under([spot])[box].copy()
        rim = grown(inside, 3) & ~grown(inside, 1)
        return np.count_nonzero(rim & mask[box]) / max(np.count_nonzero(rim), 1)

    def _is_hand_near(self, spot: Spot, hands_px: Sequence[Region]) -> bool:
        if self._low_res.share(resized(self._settler.passed(), self._low_res.shape), spot) > 0:
            return True
        u, v = self._low_res.table.to_px([spot.centre_mm])[0]
        reach_px = HAND_NEAR_MM * self._low_res.px_per_mm / self._low_res.scale
        return any(
            math.hypot(max(x - u, 0, u - x - width), max(y - v, 0, v - y - height)) < reach_px
            for x, y, width, height in hands_px
        )

    def _spots(self, to_read: Mask, known: Mask, tracker: Tracker, standing: Sequence[Track]) -> list[Spot]:
        low_res, spots = self._low_res, []
        # The finder will cut a blob up to make an expected figure, so a body that was taken off is not expected.
        awaited = [track for track in tracker.tracks if not (track.eliminated and track.state is TrackState.GONE)]
        for region in self._regions(grown(to_read, low_res.px(MARGIN_MM) // 2)):
            x, y, width, height = region
            margin_px = 2 * MARGIN_MM * low_res.px_per_mm / low_res.scale
            places_px = low_res.table.to_px([track.spot.centre_mm for track in standing] or [(0.0, 0.0)])
            off_px = np.abs(places_px - (x + width / 2, y + height / 2)) - (width / 2, height / 2)
            away = {track for track, off in zip(standing, off_px, strict=False) if off.max() > margin_px}
            expected = [(track.army, track.kind) for track in awaited if track not in away]
            for detection in self._finder.candidates(self._frame.image, region, expected if tracker.closed else None):
                spots.append(self._spot(detection))
        return [
            spot
            for spot in spots
            if low_res.field.intersects(Point(spot.centre_mm))
            and low_res.share(self.unread, spot) == 0
            and not _is_known(spot, low_res.share(known, spot), low_res.share(self.new_changes, spot), standing)
        ]

    def _traces(self, track: Track, free: Mask) -> list[Spot]:
        """New patches of a figure's own colour, for when it has left its place and the finder has not found it."""
        low_res, change, bare = self._low_res, self._change, self._bare or self._change
        was_there = track.state is not TrackState.SOUGHT and track.spot.detection.look is not None
        colour = colour_in(change.before, low_res.under([track.spot]), bare.before) if was_there else None
        where = self.new_changes & self._changed & bare.changed & free
        spots = []
        for outline in traces(change.now, bare.before, where, colour) if colour is not None else ():
            outline_px = (outline + 0.5) / low_res.scale - 0.5
            shape = Polygon(low_res.table.to_mm(outline_px, MIDDLE_MM))
            if TRACE_SHARE < shape.area / track.spot.area_mm2 < SIZE_RATIO and low_res.field.intersects(shape.centroid):
                x, y = outline_px.mean(axis=0).tolist()
                corners_px, outline_mm = tuple(map(tuple, outline_px.tolist())), tuple(shape.exterior.coords[:-1])
                seen = Detection(track.army, track.kind, (x, y), corners_px, shape.centroid.coords[0], outline_mm)
                spots.append(self._spot(replace(seen, confidence=TRACE)))
        return spots

    def _regions(self, mask: Mask) -> list[Region]:
        """Boxes that hold the mask and do not overlap."""
        boxes = mask.astype(np.uint8)
        while True:
            edges = cv2.findContours(boxes, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
            around = [cv2.boundingRect(edge) for edge in edges]
            if sum(width * height for _, _, width, height in around) == cv2.countNonZero(boxes):
                return [self._low_res.region(part) for part in parts(boxes.view(np.bool_))]
            for x, y, width, height in around:
                boxes[y : y + height, x : x + width] = 1

    def _spot(self, detection: Detection) -> Spot:
        assert detection.centre_mm is not None
        return Spot(detection, detection.centre_mm, self._low_res.table.to_mm(detection.outline_px), self._frame.t)


def _is_known(spot: Spot, known_share: float, new_share: float, standing: Sequence[Track]) -> bool:
    """Whether a detection is of a figure that has not moved, or of a part of one."""
    if any(math.dist(spot.centre_mm, track.spot.centre_mm) < SCREENED_MM for track in standing):
        return True
    if known_share < ALREADY_KNOWN:
        return False
    return new_share < 2 * STIRRED or any(spot.overlaps(track.spot) for track in standing)
