"""What set-up asks of live pictures: where the kit lies, how long a finger is, and when the table is bare.

All of it is off the UI thread.
"""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Protocol, TypeVar

import numpy as np

from calibration.arrays import Floats, size_of
from calibration.errors import CalibrationError
from calibration.fitting.aim import Aim, check_aim, warnings_about
from calibration.fitting.bump import refit
from calibration.fitting.fit import FEWEST_ON_SHEET, fit_table, with_empty
from calibration.hands.live_measure import FingerGatherer, Progress
from calibration.hands.posture import Advice
from calibration.markers.detect import find_markers
from calibration.markers.layout import SHEET_IDS
from calibration.picture_faults import picture_warnings
from calibration.table import Table
from companion.setup.camera.saved_table import laid_out_again, load_table, recognise
from companion.vision import Frame, Picture, Settler, truly_bare

T = TypeVar("T")

REST_S = 0.05  # Between looks, so that the screen gets its share of a slow computer.
STEADY_S = 0.8  # A camera that is still being aimed does not stay put this long.
STEADY_PX = 2.0
CLEARED_S = 1.5  # Hands that are still clearing the table do not rest this long.


class Camera(Protocol):
    frame: Frame | None  # The newest.


class FrameWorker(Generic[T]):
    """Shows a camera's newest frame to `look`, over and over, on a thread of its own. Read `result` at any time."""

    def __init__(self, camera: Camera, look: Callable[[Frame], T], explain: Callable[[Exception], str]) -> None:
        self.result: T | None = None
        self.failure: str | None = None
        self._camera, self._look, self._explain = camera, look, explain
        self._stopping = threading.Event()
        threading.Thread(target=self._run, name="frame worker").start()

    def stop(self) -> None:
        self._stopping.set()

    def _run(self) -> None:
        last = None
        while not self._stopping.wait(REST_S) and threading.main_thread().is_alive():
            if (frame := self._camera.frame) is not None and frame is not last:
                last = frame
                try:
                    self.result, self.failure = self._look(frame), None
                except Exception as error:
                    self.failure = self._explain(error)


@dataclass(frozen=True)
class Fit:
    """A table, and the reasons to doubt it."""

    table: Table
    warnings: tuple[str, ...]
    picture: Picture | None = None  # The one that it was fitted to. None for a table that was known already.
    is_familiar: bool = False  # It went by the remembered table, so the players have heard any warning before.

    @classmethod
    def of(cls, table: Table, picture: Picture | None = None, is_familiar: bool = False) -> "Fit":
        warnings = (*warnings_about(table), *(() if picture is None else picture_warnings(picture)))
        return cls(table, warnings, picture, is_familiar)


@dataclass(frozen=True)
class FitProgress:
    aim: Aim
    fit: Fit | None
    trouble: str | None  # Why there is no fit, though there ought to be.
    needs_sheet: bool


class TableFitter:
    """Finds the remembered table in the picture, or else fits a new one once the kit is in view and still."""

    def __init__(
        self, fit: Fit | None, known: Table | None, recall: bool, ruler_mm: float | None, mid_game: bool = False
    ) -> None:
        """It keeps any `fit` in step with the camera. `known` is the table last in use, if the app has had one.

        With `recall`, the four corner markers of a remembered table will do, wherever they now lie. But in mid-game
        the centre must stay where it was, and only the centre sheet can show where that is.
        """
        self.good_enough = False  # Set it to fit without waiting for every marker.
        self._fit, self._known, self._recall, self._ruler_mm = fit, known, recall, ruler_mm
        self._mid_game = mid_game
        self._trouble: str | None = None
        self._still: tuple[Aim, float] | None = None
        self._loaded = known is not None

    def look(self, frame: Frame) -> FitProgress:
        if not self._loaded:
            self._loaded = True
            try:
                self._known = load_table()
            except CalibrationError as error:
                self._trouble = str(error)
        has_kit = self._known is not None and self._known.method == "markers"
        needs_sheet = self._mid_game or not (self._recall and has_kit)
        aim = check_aim(frame.image, needs_sheet)
        if self._mid_game and aim.sheet_seen < FEWEST_ON_SHEET:
            aim = replace(aim, can_fit=False)
        try:
            self._fit = self._follow(self._fit, frame.image) if self._fit else self._find(aim, frame)
        except CalibrationError as error:
            self._trouble = str(error)
        return FitProgress(aim, self._fit, None if self._fit else self._trouble, needs_sheet)

    def _follow(self, fit: Fit, image: Picture) -> Fit:
        table = refit(fit.table, image)
        return fit if table is fit.table else replace(fit, table=table)

    def _find(self, aim: Aim, frame: Frame) -> Fit | None:
        known, has_sheet = self._known, aim.sheet_seen >= FEWEST_ON_SHEET
        if known and self._recall and not has_sheet and (table := recognise(known, frame.image)):
            return Fit.of(truly_bare(table)[0], is_familiar=True)
        if self._still_s(aim, frame.t) < STEADY_S or not (aim.ready or (aim.can_fit and self.good_enough)):
            return None
        if known and known.marker_corners_mm and not aim.sheet_seen and self._ruler_mm is None:
            return Fit.of(laid_out_again(known, frame.image), frame.image, is_familiar=True)
        table = fit_table(frame.image, ruler_mm=self._ruler_mm, usual=known.print_scale if known else 1)
        return Fit.of(table, frame.image)

    def _still_s(self, aim: Aim, t: float) -> float:
        before, since = self._still or (aim, t)
        shared = aim.markers_px.keys() & before.markers_px.keys()
        moves_px = [np.abs(aim.markers_px[each] - before.markers_px[each]).mean() for each in shared]
        is_same = before.corners_seen >= aim.corners_seen and max(moves_px, default=np.inf) < STEADY_PX
        self._still = (before, since) if is_same and t >= since else (aim, t)
        return t - self._still[1]


class HandReader:
    """Measures one hand. With `lift_first`, the hand that was measured before it must leave the picture.

    With no table the camera may be in someone's hand, and the centre sheet gives the scale.
    """

    def __init__(self, table: Table | None, lift_first: bool) -> None:
        self._table, self._waiting = table, lift_first
        self._gatherer = FingerGatherer(table)
        self._progress: Progress | None = None

    def look(self, frame: Frame) -> Progress | None:
        """None while the last hand is still there. Once there is a reading, it stays."""
        if self._progress and self._progress.reading:
            return self._progress
        progress = self._gatherer.feed(frame.image, frame.t)
        if self._waiting and progress.advice in (Advice.NO_HAND, Advice.TWO_HANDS):
            self._waiting, self._gatherer = False, FingerGatherer(self._table)
        self._progress = None if self._waiting else progress
        return self._progress


@dataclass(frozen=True)
class Clearing:
    """How the clearing of the table is going."""

    sheet_px: Floats | None  # The middle of the centre sheet, while it is there.
    table: Table | None = None  # Once a picture has been taken: with it, unless figures stood in it.
    figures: int = 0


class BareWatcher:
    """Takes the picture of the bare table, once the centre sheet has gone and all is still.

    Something must have been seen to move first, since the last hand that was measured may still be lying there.
    """

    def __init__(self, table: Table) -> None:
        self.snap = False  # Set it to take the picture at once. A plain sheet cannot be seen to go, so it needs this.
        self._table, self._settler = table, Settler()
        self._still_since: float | None = None
        self._taken: Clearing | None = None
        self._has_rested = self._has_stirred = False

    def look(self, frame: Frame) -> Clearing:
        sized = self._table.for_size(size_of(frame.image))
        self._settler.watch(sized.to_px(sized.field_mm))
        self._settler.feed(frame)
        sheet = find_markers(frame.image, SHEET_IDS)
        is_busy = bool(self._settler.busy.any())  # As it is at first, too.
        self._has_stirred |= bool(sheet) or (is_busy and self._has_rested)
        self._has_rested |= not is_busy
        if sheet or is_busy or self._still_since is None or frame.t < self._still_since:
            self._still_since, self._taken = frame.t, None
        if sheet:
            return Clearing(np.concatenate([*sheet.values()]).mean(axis=0))
        is_due = self._table.method != "paper" and frame.t - self._still_since >= CLEARED_S
        if self.snap or (is_due and self._taken is None):
            table, figures = truly_bare(with_empty(self._table, frame.image))
            self._taken = Clearing(None, table if self.snap or figures or self._has_stirred else None, figures)
            self.snap = False
        return self._taken or Clearing(None)
