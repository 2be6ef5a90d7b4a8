"""From frames to sightings: waits for the table to settle, reads what changed, and follows the figures."""

import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import ArrayLike
from shapely import Polygon

from calibration.errors import CalibrationError
from calibration.table import Table
from companion.vision.detection.finder import Finder, Region
from companion.vision.dice.follower import DiceFollower
from companion.vision.imaging.log_levels import Mask
from companion.vision.imaging.masks import Picture
from companion.vision.motion.bump_tracker import BumpTracker
from companion.vision.motion.changes import Change, Memory, small
from companion.vision.motion.focus import Focus
from companion.vision.motion.low_res_table import LowResTable
from companion.vision.motion.settling import QUIET_S, Settler
from companion.vision.sources.frames import Frame, look_at
from companion.vision.tracking.frame_evidence import FrameEvidence
from companion.vision.tracking.matching import STAY_MM, Track, TrackState, told_spot
from companion.vision.tracking.strangers import strangers
from companion.vision.tracking.tracker import Tracker
from companion.vision.types import Army, Sighting, Tracked

AGAIN_S = 0.5  # How often to look again while a move is half made or the table cannot be seen.
AUDIT_S = 10.0  # How often to look at a table where nothing seems to move, in case it crept.
PATIENCE_S = 4.0  # How long to wait for the whole first picture to be still.
GAP_S = 3.0  # With the table unseen for this long, whole turns may have gone by.
SECOND_LOOKS = 3  # How many more times the places are read that changed when a figure was lost.
AVERAGED = 3  # The last frames of a settled table are all alike, and their mean has less noise.


class Watcher:
    """Feed it every frame, and call all its methods from one thread.

    The first settled table, cut to the rosters, is the deployment; a figure that is missing from it may still turn
    up, until `set_figures` is called.

    >>> from calibration.fitting.fit import fit_table
    >>> from companion.vision import read_picture
    >>> names = "sheet.jpg", "empty.jpg", "scene-1.jpg"
    >>> sheet, empty, scene = (read_picture(f"fixtures/scenes/1-oak-daylight/{name}") for name in names)
    >>> watcher = Watcher(fit_table(sheet, empty), [Army("Ann", "red"), Army("Bo", "blue")])
    >>> [sighting] = filter(None, (watcher.feed(Frame(scene, tenth / 10)) for tenth in range(10)))
    >>> sighting.t, sorted({figure.army for figure in sighting.figures}), sighting.figures[0].id
    (0.3, ['Ann', 'Bo'], 'Ann-crane-1')
    """

    def __init__(self, table: Table, armies: Sequence[Army], field_mm: ArrayLike | None = None) -> None:
        self.trouble: str | None = None  # While the table cannot be read: a line that says why.
        self.resting_px: list[Region] = []  # Where a hand has come to rest: x, y, width, height.
        self.dice: DiceFollower | None = None  # Set it to have dice read, and kept from being taken for figures.
        self._bumps = BumpTracker(table)
        self._field_mm = None if field_mm is None else np.array(field_mm, np.float64)
        self._finder = Finder(armies, table)
        self._tracker = Tracker(armies)
        self._settler = Settler()
        self._recent: deque[Frame] = deque(maxlen=AVERAGED)
        self._low_res: LowResTable | None = None
        self._memory: Memory | None = None
        self._buried: frozenset[str] = frozenset()
        self._reported: tuple[Tracked, ...] | None = None
        self._focus = Focus()
        self._lost: list[Mask] = []  # The changes of the last few looks, while a figure is unaccounted for.
        self._bumped = self._after_gap = False
        self._owed = False  # A hand has finished, which gets a sighting even if it changed nothing.
        self._unseen_t: float | None = None  # Since when the table has not been readable.
        self._offset_s = 0
        self._began_t = self._due_t = 0.0

    @property
    def table(self) -> Table:
        """The table as the camera sees it now, refitted after any bump."""
        return self._bumps.table

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use, so it need not make pictures of them."""
        return 0 if self._offset_s else min(self._settler.next_look, look_at(self._due_t) - AVERAGED)

    def feed(self, frame: Frame) -> Sighting | None:
        """A sighting each time a part of the table settles after a disturbance, and whenever the figures change."""
        source_t = frame.t
        reopened = bool(self._recent) and source_t + self._offset_s < self._recent[-1].t
        if reopened:
            self._offset_s = math.ceil(self._recent[-1].t + 1 - source_t)
        frame = Frame(frame.image, source_t + self._offset_s)
        self._after_gap |= bool(self._recent) and (frame.t - self._recent[-1].t > GAP_S or reopened)
        if not self._recent or frame.image.shape != self._recent[-1].image.shape:
            try:
                self._bumps.resize((frame.image.shape[1], frame.image.shape[0]))
            except CalibrationError as error:  # A phone that was turned round may be turned back.
                self.trouble, self._due_t = str(error), 0.0
                return None
            self._lost = []
            self._recent.clear()
            self._low_res, self._memory, self._began_t, self._due_t = None, None, frame.t, frame.t + PATIENCE_S
        elif frame.look == self._recent[-1].look:
            return None
        self._recent.append(frame)
        if self._low_res is None:
            self._aim(small(frame.image).shape)
        settled = self._settler.feed(frame)
        if self._memory is None and self._settler.busy.any() and frame.t < self._began_t + PATIENCE_S:
            return None  # Wait until the whole first frame is still.
        self._owed |= bool(settled and settled.over)
        if settled and not settled.over:
            self._due_t = min(self._due_t, frame.t + (AGAIN_S if self._settler.travelling else 0))
        if not (settled and settled.over) and frame.t < self._due_t + self._settler.travelling * AGAIN_S:
            return None
        doubts = self._look(frame.t)
        figures = self._tracker.figures()
        if doubts is None or not (self._owed or self._bumped or _differ(figures, self._reported)):
            return None
        tracks = self._tracker.tracks
        costs = {
            (one.id, other.id): 0.0 if one.kind in ("frog", "figure") else 2.0
            for one in tracks
            for other in tracks
            if one is not other and (one.army, one.kind) == (other.army, other.kind)
        } | {pair: 0.0 for one, other in doubts for pair in ((one, other), (other, one))}
        loose = strangers(self._tracker)
        sighting = Sighting(source_t, figures, tuple(doubts), costs, self._bumped, self._after_gap, loose)
        self._reported, self._bumped, self._after_gap, self._owed = figures, False, False, False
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
                state = TrackState.GONE if figure.id in self._buried else TrackState.THERE
                tracks.append(Track(figure.id, figure.army, figure.kind, told_spot(figure), state))
                self._read_afresh()
        if any(track.spot.detection.look for track in tracks):
            self._finder.confirm(replace(t.spot.detection, army=t.army, kind=t.kind) for t in tracks)
        self._tracker.restart(tracks)
        self._tracker.closed = True
        self.set_eliminated(self._buried)
        self._mark_reported()

    def set_eliminated(self, ids: Iterable[str]) -> None:
        """These, and no others, are slain or have retreated. They are still listed while they lie on the field."""
        self._buried = frozenset(ids)
        for track in self._tracker.tracks:
            track.eliminated = track.id in self._buried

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
            self._field_mm, self._low_res = field_mm, None
            self._read_afresh()

    def _mark_reported(self) -> None:
        """Do not report a correction back as a change."""
        if self._reported is not None:
            self._reported = self._tracker.figures()

    def _read_afresh(self) -> None:
        if self._memory:
            self._memory, self._due_t = Memory.blank(self._memory.picture), 0.0

    def _aim(self, shape: tuple[int, ...]) -> LowResTable:
        table = self.table if self._field_mm is None else replace(self.table, field_mm=self._field_mm)
        self._low_res = LowResTable(table, shape)
        self._finder.set_table(table)
        self._settler.watch(self._low_res.watched_px)
        return self._low_res

    def _look(self, t: float) -> list[tuple[str, str]] | None:
        """Bring the figures up to date, and give the doubts. None if the picture cannot be read."""
        assert self._low_res is not None
        recent = [frame.image for frame in self._recent if t - frame.t < QUIET_S]
        frame = Frame(_mean(recent), t)
        now, before = small(frame.image), self.table
        if self._focus.is_blurred(now, t):
            self._due_t = t
            return None
        self.trouble = self._bumps.check(frame.image, now)
        if self.trouble:
            self._due_t, self._unseen_t = t + AGAIN_S, t if self._unseen_t is None else self._unseen_t
            return None
        self._focus.accept()
        self._after_gap, self._unseen_t = self._after_gap or t - (self._unseen_t or t) > GAP_S, None
        if self.table is not before:
            self._bumped = self._bumped or self._memory is not None
            self._low_res = self._aim(now.shape)
            self._memory = self._memory and self._low_res.carried(self._memory, before)
        if self.dice:
            self.dice.update(recent, self.table, self._settler.busy)
            frame = Frame(self.dice.painted_out(frame.image), t)
            now = small(frame.image)

        change = Change(self._memory or Memory.blank(now), now)
        again = np.logical_or.reduce([np.zeros(now.shape[:2], np.bool_), *self._lost])
        look = FrameEvidence(frame, self._low_res, self._finder, change, self._settler, again)
        missing = self._missing()
        doubts = self._tracker.update(look.gather(self._tracker, self.resting_px))
        self._memory = change.remembered(look.unread)
        self.resting_px = look.resting_px(self.resting_px)
        if self._missing() - missing:  # It was set down in one of the places that changed, if anywhere.
            self._lost = [look.new_changes] * SECOND_LOOKS
        else:
            self._lost = self._lost[1:] if self._missing() else []
        self._due_t = t + (AGAIN_S if self._tracker.waiting else AUDIT_S)
        return doubts

    def _missing(self) -> set[Track]:
        """The figures that are still in the game, and whose places are bare."""
        unfound = (TrackState.GONE, TrackState.SOUGHT)
        return {track for track in self._tracker.tracks if track.state in unfound and not track.eliminated}


def _differ(figures: tuple[Tracked, ...], reported: tuple[Tracked, ...] | None) -> bool:
    """Whether the figures have changed. That one has become hidden by a hand does not count."""
    if reported is None or len(figures) != len(reported):
        return True
    return any(now not in (then, replace(then, hidden=True)) for now, then in zip(figures, reported, strict=True))


def _mean(images: Sequence[Picture]) -> Picture:
    mean = images[0]
    for count, image in enumerate(images[1:], 2):
        mean = cv2.addWeighted(mean, 1 - 1 / count, image, 1 / count, 0)
    return mean
