"""From frames to sightings: waits for the table to settle, reads what changed, and follows the figures."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike
from shapely import Polygon

from calibration.table import Table
from companion.vision.detection.finder import Finder, Region
from companion.vision.dice.follower import DiceFollower
from companion.vision.motion.bump_tracker import BumpTracker
from companion.vision.motion.changes import Change, Memory, small
from companion.vision.motion.low_res_table import LowResTable
from companion.vision.motion.settling import QUIET_S, Settler
from companion.vision.sources.frames import Frame, look_at
from companion.vision.sources.pictures import Picture
from companion.vision.tracking.frame_evidence import FrameEvidence
from companion.vision.tracking.matching import STAY_MM, Track, TrackState, told_spot
from companion.vision.tracking.tracker import Tracker
from companion.vision.types import Army, Sighting, Tracked

AGAIN_S = 0.5  # How often to look again while a move is half made or the table cannot be seen.
AUDIT_S = 10.0  # How often to look at a table where nothing seems to move, in case it crept.
PATIENCE_S = 4.0  # An arm that has rested this long is part of the furniture, and the figures beside it are read.
AVERAGED = 3  # The last frames of a settled table are all alike, and their mean has less noise.


class Watcher:
    """Feed it every frame, and call all its methods from one thread.

    The first settled table, cut to the rosters, is the deployment; a figure that is missing from it may still turn
    up, until `set_figures` is called. With `deploying`, every sighting before then is a fresh deployment.
    """

    def __init__(
        self, table: Table, armies: Sequence[Army], field_mm: ArrayLike | None = None, deploying: bool = False
    ) -> None:
        self.trouble: str | None = None  # While the table cannot be read: a line that says why.
        self.resting_px: list[Region] = []  # Where a hand has come to rest: x, y, width, height.
        self.dice: DiceFollower | None = None  # Set it to have dice read, and kept from being taken for figures.
        self._deploying = deploying
        self._mount = BumpTracker(table)
        self._field_mm = None if field_mm is None else np.array(field_mm, np.float64)
        self._finder = Finder(armies, table)
        self._tracker = Tracker(armies)
        self._settler = Settler()
        self._recent: deque[Frame] = deque(maxlen=AVERAGED)
        self._sight: LowResTable | None = None
        self._memory: Memory | None = None
        self._buried: frozenset[str] = frozenset()
        self._reported: tuple[Tracked, ...] | None = None
        self._bumped = False
        self._offset_s = 0
        self._began_t = self._due_t = 0.0
        self._resting_t = math.inf

    @property
    def table(self) -> Table:
        """The table as the camera sees it now, refitted after any bump."""
        return self._mount.table

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use, so it need not make pictures of them."""
        return 0 if self._offset_s else min(self._settler.next_look, look_at(self._due_t) - AVERAGED)

    def feed(self, frame: Frame) -> Sighting | None:
        """A sighting each time a part of the table settles after a disturbance, and whenever the figures change."""
        source_t = frame.t
        if self._recent and source_t + self._offset_s < self._recent[-1].t:  # The source was opened again.
            self._offset_s = math.ceil(self._recent[-1].t + 1 - source_t)
        frame = Frame(frame.image, source_t + self._offset_s)
        if not self._recent or frame.image.shape != self._recent[-1].image.shape:
            self._mount.resize((frame.image.shape[1], frame.image.shape[0]))
            self._recent.clear()
            self._sight, self._memory, self._began_t, self._due_t = None, None, frame.t, frame.t + PATIENCE_S
        elif frame.look == self._recent[-1].look:
            return None
        self._recent.append(frame)
        if self._sight is None:
            self._aim(small(frame.image).shape)
        settled = self._settler.feed(frame)
        if self._memory is None and self._settler.busy.any() and frame.t < self._began_t + PATIENCE_S:
            return None  # Half a table is no deployment.
        if settled and not settled.over:
            self._due_t = min(self._due_t, frame.t + (AGAIN_S if self._settler.travelling else 0))
        if not (settled and settled.over) and frame.t < self._due_t + self._settler.travelling * AGAIN_S:
            return None
        doubts = self._look(frame.t)
        figures = self._tracker.figures()
        if self.trouble or not ((settled and settled.over) or self._bumped or _differ(figures, self._reported)):
            return None
        sighting = Sighting(source_t, figures, tuple(doubts), self._bumped)
        self._reported, self._bumped = figures, False
        return sighting

    def set_figures(self, figures: Sequence[Tracked]) -> None:
        """Know these figures, by these ids and at these places. From now on no figure is born."""
        known, tracks = [track for track in self._tracker.tracks if track.state is not TrackState.GONE], []
        for figure in figures:
            same = [track for track in known if math.dist(track.spot.centre_mm, figure.centre_mm) < STAY_MM]
            if same:
                known.remove(same[0])
                spot = replace(same[0].spot, centre_mm=figure.centre_mm)
                tracks.append(replace(same[0], id=figure.id, army=figure.army, kind=figure.kind, spot=spot))
            else:
                tracks.append(Track(figure.id, figure.army, figure.kind, told_spot(figure)))
                self._read_afresh()
        self._tracker.restart(tracks)
        self._tracker.closed, self._deploying = True, False
        self.set_eliminated(self._buried)
        self._mark_reported()

    def set_eliminated(self, ids: Iterable[str]) -> None:
        """These, and no others, are slain or have retreated. They are still listed while they lie on the field."""
        self._buried = frozenset(ids)
        for track in self._tracker.tracks:
            track.buried = track.id in self._buried

    def swap(self, id_a: str, id_b: str) -> None:
        """Each of these two figures is really the other."""
        one, other = self._tracker.track(id_a), self._tracker.track(id_b)
        for name in ("id", "army", "kind", "buried"):
            mine, theirs = getattr(one, name), getattr(other, name)
            setattr(one, name, theirs)
            setattr(other, name, mine)
        if (one.army, one.kind) != (other.army, other.kind):
            for track in (one, other):
                self.correct(track.id, track.kind, track.army if one.army != other.army else None)
        self._mark_reported()

    def correct(self, figure_id: str, kind: str | None = None, army: str | None = None) -> None:
        """This figure is really of this kind, or of this army. It keeps its id, and the finder learns."""
        track = self._tracker.track(figure_id)
        self._finder.correct(track.spot.detection, kind=kind, army=army)
        track.kind, track.army = kind or track.kind, army or track.army
        seen = replace(track.spot.detection, kind=track.kind, army=track.army, scores={track.kind: 1.0})
        track.spot, self._due_t = replace(track.spot, detection=seen), 0.0

    def set_field(self, polygon_mm: ArrayLike) -> None:
        """Ignore whatever lies outside this outline."""
        field_mm = np.array(polygon_mm, np.float64)
        before_mm = self.table.field_mm if self._field_mm is None else self._field_mm
        if Polygon(field_mm).hausdorff_distance(Polygon(before_mm)) > STAY_MM:
            self._field_mm, self._sight = field_mm, None
            self._read_afresh()

    def _mark_reported(self) -> None:
        """What the game has just said is no news to it."""
        if self._reported is not None:
            self._reported = self._tracker.figures()

    def _read_afresh(self) -> None:
        if self._memory:
            self._memory, self._due_t = Memory.blank(self._memory.picture), 0.0

    def _aim(self, shape: tuple[int, ...]) -> LowResTable:
        table = self.table if self._field_mm is None else replace(self.table, field_mm=self._field_mm)
        self._sight = LowResTable(table, shape)
        self._finder.set_table(table)
        self._settler.watch(self._sight.watched_px)
        return self._sight

    def _look(self, t: float) -> list[tuple[str, str]]:
        """Bring the figures up to date, and give the doubts."""
        assert self._sight is not None
        recent = [frame.image for frame in self._recent if t - frame.t < QUIET_S]
        frame = Frame(_mean(recent), t)
        now, before = small(frame.image), self.table
        self.trouble = self._mount.check(frame.image, now)
        if self.trouble:
            self._due_t = t + AGAIN_S
            return []
        if self.table is not before:
            self._bumped = self._bumped or self._memory is not None
            self._sight = self._aim(now.shape)
            self._memory = self._memory and self._sight.carried(self._memory, before)
        if self.dice:
            self.dice.update(recent, self.table, self._settler.busy)
            frame = Frame(self.dice.painted_out(frame.image), t)
            now = small(frame.image)

        change = Change(self._memory or Memory.blank(now), now)
        patient = t - self._resting_t < PATIENCE_S
        look = FrameEvidence(frame, self._sight, self._finder, change, self._settler, patient)
        doubts = self._tracker.update(look)
        if self._deploying:
            self._tracker.redeploy(look)
        self._memory = change.remembered(look.unread)
        self.resting_px = look.resting_px(self.resting_px)
        self._resting_t = min(self._resting_t, t) if look.resting and patient else math.inf
        self._due_t = min(t + (AGAIN_S if self._tracker.waiting else AUDIT_S), self._resting_t + PATIENCE_S)
        return doubts


def _differ(figures: tuple[Tracked, ...], reported: tuple[Tracked, ...] | None) -> bool:
    """Whether there is news. That a hand has come between the camera and a figure is none."""
    if reported is None or len(figures) != len(reported):
        return True
    return any(now not in (then, replace(then, hidden=True)) for now, then in zip(figures, reported, strict=True))


def _mean(images: Sequence[Picture]) -> Picture:
    mean = images[0]
    for count, image in enumerate(images[1:], 2):
        mean = cv2.addWeighted(mean, 1 - 1 / count, image, 1 / count, 0)
    return mean
