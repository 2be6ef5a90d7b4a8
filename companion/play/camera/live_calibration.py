"""What set-up asks of live pictures: where the kit lies, and how long a finger is. All of it is off the UI thread."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

import numpy as np

from calibration.errors import CalibrationError
from calibration.fitting.aim import Aim, check_aim, warnings_about
from calibration.fitting.bump import refit
from calibration.fitting.fit import FEWEST_ON_SHEET, fit_table
from calibration.hands.live_measure import FingerGatherer, Progress
from calibration.hands.posture import Advice
from calibration.picture_faults import picture_warnings
from calibration.table import Table
from companion.play.camera.saved_table import load_table, recognise
from companion.play.camera.service import CameraService
from companion.vision import Frame, Picture

T = TypeVar("T")

REST_S = 0.05  # Between looks, so that the screen gets its share of a slow computer.
STEADY_S = 0.8  # A camera that is still being aimed does not stay put this long.
STEADY_PX = 2.0


class FrameWorker(Generic[T]):
    """Shows a camera's newest frame to `look`, over and over, on a thread of its own. Read `result` at any time."""

    def __init__(self, camera: CameraService, look: Callable[[Frame], T], explain: Callable[[Exception], str]) -> None:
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

    @classmethod
    def of(cls, table: Table, picture: Picture | None = None) -> "Fit":
        return cls(table, (*warnings_about(table), *(() if picture is None else picture_warnings(picture))), picture)


@dataclass(frozen=True)
class FitProgress:
    aim: Aim
    fit: Fit | None
    trouble: str | None  # Why there is no fit, though there ought to be.


class TableFitter:
    """Finds the remembered table in the picture, or else fits a new one once the whole kit is in view and still."""

    def __init__(self, fit: Fit | None, known: Table | None, recall: bool, ruler_mm: float | None) -> None:
        """It keeps any `fit` in step with the camera. `known` is the table last in use, if the app has had one."""
        self.good_enough = False  # Set it to fit without waiting for every marker.
        self._fit, self._known, self._recall, self._ruler_mm = fit, known, recall, ruler_mm
        self._trouble: str | None = None
        self._still: tuple[Aim, float] | None = None
        self._loaded = known is not None

    def look(self, frame: Frame) -> FitProgress:
        aim = check_aim(frame.image)
        try:
            self._fit = self._follow(self._fit, frame.image) if self._fit else self._find(aim, frame)
        except CalibrationError as error:
            self._trouble = str(error)
        return FitProgress(aim, self._fit, None if self._fit else self._trouble)

    def _follow(self, fit: Fit, image: Picture) -> Fit:
        table = refit(fit.table, image)
        return fit if table is fit.table else replace(fit, table=table)

    def _find(self, aim: Aim, frame: Frame) -> Fit | None:
        if not self._loaded:
            self._loaded = True
            self._known = load_table()
        known = self._known
        if known and self._recall and aim.sheet_seen < FEWEST_ON_SHEET and (table := recognise(known, frame.image)):
            return Fit.of(table)
        if self._still_s(aim, frame.t) < STEADY_S or not (aim.ready or (aim.can_fit and self.good_enough)):
            return None
        table = fit_table(frame.image, ruler_mm=self._ruler_mm, usual=known.print_scale if known else 1)
        return Fit.of(table, frame.image)

    def _still_s(self, aim: Aim, t: float) -> float:
        before, since = self._still or (aim, t)
        shared = aim.markers_px.keys() & before.markers_px.keys()
        moves_px = [np.abs(aim.markers_px[each] - before.markers_px[each]).mean() for each in shared]
        self._still = (before, since) if moves_px and np.median(moves_px) < STEADY_PX and t >= since else (aim, t)
        return t - self._still[1]


class HandReader:
    """Measures one hand. With `lift_first`, the hand that was measured before it must leave the picture."""

    def __init__(self, table: Table, lift_first: bool) -> None:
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
