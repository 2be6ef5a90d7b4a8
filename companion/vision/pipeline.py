"""From frames to sightings: waits for the table to settle, and has the tracker read what changed."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from calibration.errors import CalibrationError
from calibration.table import Table
from companion.vision.dice.follower import DiceFollower
from companion.vision.imaging.masks import Mask
from companion.vision.motion.bump_tracker import BumpTracker
from companion.vision.motion.focus import Focus
from companion.vision.motion.settling import QUIET_S, Settler
from companion.vision.motion.thumbnail import small
from companion.vision.sources.frames import Frame, look_at
from companion.vision.tracking.hands import Motion
from companion.vision.tracking.top_view import TopView
from companion.vision.tracking.tracker import Tracker
from companion.vision.types import Region, Sighting, Tracked

AGAIN_S = 0.5  # How often to look again while the table cannot be seen, or only flickers.
AUDIT_S = 10.0  # How often to look at a table where nothing seems to move, in case it crept.
PATIENCE_S = 4.0  # How long to wait for the whole first picture to be still.
GAP_S = 3.0  # With the table unseen for this long, whole turns may have gone by.
RECENT = 3  # The last frames of a settled table are all alike, and dice are read from them together.


class Watcher:
    """Follows figures from where they stand in the first still picture. Feed it every frame, from one thread.

    >>> from calibration.fitting.fit import fit_table
    >>> from companion.vision import read_picture
    >>> names = "sheet.jpg", "empty.jpg", "scene-1.jpg"
    >>> sheet, empty, scene = (read_picture(f"fixtures/scenes/1-oak-daylight/{name}") for name in names)
    >>> watcher = Watcher(fit_table(sheet, empty), [Tracked("Hoppy", "Ann", "frog", (-520.0, 40.0), ())])
    >>> [sighting] = filter(None, (watcher.feed(Frame(scene, tenth / 10)) for tenth in range(10)))
    >>> sighting.t, [(figure.id, figure.centre_mm) for figure in sighting.figures]
    (0.3, [('Hoppy', (-520.0, 40.0))])
    """

    def __init__(
        self,
        table: Table,
        figures: Sequence[Tracked],
        field_mm: ArrayLike | None = None,
        absent: Sequence[Tracked] = (),
        resumed: bool = False,
    ) -> None:
        """The `absent` figures are not on the field, but may turn up. Those of a `resumed` game may have been moved."""
        self.trouble: str | None = None  # While the table cannot be read: a line that says why.
        self.dice: DiceFollower | None = None  # Set it to have dice read, and kept from being taken for figures.
        self._bumps = BumpTracker(table)
        self._view = TopView(table, np.asarray(table.field_mm if field_mm is None else field_mm, np.float64))
        self._figures, self._absent, self._resumed = list(figures), list(absent), resumed
        self._tracker: Tracker | None = None
        self._settler, self._focus = Settler(), Focus()
        self._settler.watch(self._view.watched_px)
        self._recent: deque[Frame] = deque(maxlen=RECENT)
        self._reported: tuple[Tracked, ...] | None = None
        self._bumped = self._after_gap = False
        self._owed = False  # A hand has finished, which gets a sighting even if it changed nothing.
        self._unseen_t: float | None = None  # Since when the table has not been readable.
        self._offset_s = 0
        self._began_t = self._due_t = self._looked_t = 0.0

    @property
    def table(self) -> Table:
        """The table as the camera sees it now, refitted after any bump."""
        return self._bumps.table

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use, so it need not make pictures of them."""
        return 0 if self._offset_s else min(self._settler.next_look, look_at(self._due_t))

    @property
    def is_clear(self) -> bool:
        """Whether the table has been read as it now lies, with no hand over the field."""
        settled = self._tracker and not (self.trouble or self._owed or self._settler.busy.any())
        return bool(settled and self._tracker and not self._tracker.hands.is_over_field)

    @property
    def resting_px(self) -> list[Region]:
        """Where hands have come to rest: x, y, width, height."""
        return self._tracker.hands.resting_px if self._tracker else []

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
            self._recent.clear()
            self._aim()
            self._began_t, self._due_t = frame.t, frame.t + PATIENCE_S
        elif frame.look == self._recent[-1].look:
            return None
        self._recent.append(frame)
        if settled := self._settler.feed(frame):
            self._owed |= settled.over
            is_urgent = settled.over or (self._owed and not self._settler.busy.any())
            self._due_t = min(self._due_t, frame.t + (0 if is_urgent else AGAIN_S))
        if frame.t < self._due_t or (
            not self._tracker and self._settler.busy.any() and frame.t < self._began_t + PATIENCE_S
        ):
            return None
        tracker = self._look(frame)
        if tracker is None:
            return None
        figures, finished = tracker.figures(), self._owed and not self._settler.busy.any()
        self._owed &= not finished
        if not (finished or self._bumped or _differ(figures, self._reported)):
            return None
        costs, tracker.match_costs = tracker.match_costs, {}
        sighting = Sighting(source_t, figures, costs, self._bumped, self._after_gap, tracker.strangers())
        self._reported, self._bumped, self._after_gap = figures, False, False
        return sighting

    def correct(self, figure_id: str, kind: str) -> None:
        """The players say that this figure is really of this kind."""
        self._figures = [replace(each, kind=kind) if each.id == figure_id else each for each in self._figures]
        if self._tracker:
            self._tracker.correct(figure_id, kind)
            self._reported = self._tracker.figures()

    def _aim(self) -> None:
        if self._view.table is not self.table:
            self._view.aim(self.table)
            self._settler.watch(self._view.watched_px)

    def _look(self, frame: Frame) -> Tracker | None:
        """Bring the figures up to date, unless the picture cannot be read."""
        t, thumbnail, before = frame.t, small(frame.image), self.table
        if self._focus.is_blurred(thumbnail, t):
            return None
        self.trouble = self._bumps.check(frame.image, thumbnail)
        if self.trouble:
            self._due_t, self._unseen_t = t + AGAIN_S, t if self._unseen_t is None else self._unseen_t
            return None
        self._focus.accept()
        self._after_gap, self._unseen_t = self._after_gap or t - (self._unseen_t or t) > GAP_S, None
        self._bumped |= self.table is not before and self._tracker is not None
        self._aim()
        view, picture = self._view, self._view.picture(frame.image)
        if self._tracker is None:
            self._tracker, self._looked_t = Tracker(view, picture, self._figures, self._absent, self._resumed), t
        cells = self._settler.busy, self._settler.moved_since(self._looked_t), self._settler.moved_last()
        self._tracker.update(picture, t, Motion(*map(view.from_cells, cells)), self._dice_under if self.dice else None)
        self._looked_t, self._due_t = t, t + (2 * AGAIN_S if self._tracker.waiting else AUDIT_S)
        if (
            self.dice
            and any(die.value is None for die in self.dice.dice)
            and self._settler.moved_since(t - GAP_S).any()
        ):
            self._due_t = t + QUIET_S  # A die that has just been laid may be made out in the next frames.
        return self._tracker

    def _dice_under(self, hands: Mask) -> Mask:
        """Read the dice that no hand is over, and give their pixels in the top view."""
        assert self.dice is not None
        view, t = self._view, self._recent[-1].t
        recent = [frame.image for frame in self._recent if t - frame.t < QUIET_S]
        self.dice.update(recent, self.table, self._settler.busy | view.to_cells(hands, self._settler.busy.shape))
        dice = np.zeros(view.shape, np.uint8)
        for outline_px in self.dice.outlines_px():
            dice |= view.mask(view.to_px(self.table.to_mm(outline_px)))
        return dice


def _differ(figures: tuple[Tracked, ...], reported: tuple[Tracked, ...] | None) -> bool:
    """Whether the figures have changed. That one has become hidden by a hand does not count."""
    if reported is None or len(figures) != len(reported):
        return True
    return any(now not in (then, replace(then, hidden=True)) for now, then in zip(figures, reported, strict=True))
