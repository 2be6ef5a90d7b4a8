"""Each player lays down a hand, and watches it being measured."""

import time
from functools import partial

import numpy as np
from kivy.uix.widget import Widget

from calibration.hands.finger import Reading
from calibration.hands.live_measure import Progress
from calibration.hands.posture import Advice
from calibration.table import Table
from companion.play.camera.live_calibration import FrameWorker, HandReader
from companion.ui import theme
from companion.ui.error_handler import explain
from companion.ui.setup import sketches
from companion.ui.setup.camera.live import Crop, LiveView
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.fingers import FingersStep
from companion.ui.setup.wizard import pane, short
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.pictures import Meter
from companion.ui.widgets.text import Text

LINGER_S = 3.0  # A finished measurement stays drawn on the hand, to be admired.
CLOSE_UP_MM = 230.0  # Each way from the centre: the sheet, and the wrist beside it.


def _close_up(table: Table) -> Crop:
    corners_px = table.to_px(CLOSE_UP_MM * np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]))
    left, top = np.maximum(corners_px.min(axis=0), 0).astype(int).tolist()
    right, bottom = np.maximum(corners_px.max(axis=0), 0).astype(int).tolist()
    return left, top, right, bottom


class MeasureStep(FingersStep):
    def __init__(self, wizard: GameWizard) -> None:
        super().__init__(wizard)
        self._turn: int | None = None  # Whose hand is wanted.
        self._lift_first = False
        self._worker: FrameWorker[Progress | None] | None = None
        self._last: tuple[Reading, float] | None = None  # And when it was finished.

    def title(self) -> str:
        return "Hands on the table"

    def is_current(self, seat: int) -> bool:
        return seat == self._turn

    def arrive(self, forward: bool) -> None:
        self._turn, self._lift_first = self._next_unknown(), False

    def enter(self) -> None:
        self.leave()
        camera, table = self.app.camera, self.wizard.table
        if camera and table and self._turn is not None:
            self._worker = FrameWorker(camera, HandReader(table, self._lift_first).look, explain)

    def leave(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = None

    def guide(self) -> Widget:
        self._view = LiveView(self._overlay)
        self._view.crop = _close_up(self.wizard.table) if self.wizard.table else None
        self._advice, self._meter = Text("", "label", align="center"), Meter()
        self._show(None)
        return pane(self._view, self._meter, self._advice)

    def shortcuts(self, seat: int) -> list[Widget]:
        return [Button("Measure", partial(self._measure, seat, False), icon="camera")]

    def tick(self) -> None:
        progress = self._worker.result if self._worker else None
        if progress and (reading := progress.reading) and self._turn is not None:
            self._last = reading, time.monotonic()
            self.record(self._turn, reading.finger_mm, reading.half_finger_mm, reading.plus_minus_mm)
            if reading.is_rough:
                toast(Advice.ROUGH, bad=True)
        else:
            self._show(progress)

    def record(self, seat: int, finger_mm: float, half_mm: float | None, plus_minus_mm: float | None = None) -> None:
        super().record(seat, finger_mm, half_mm, plus_minus_mm)
        if seat == self._turn:
            self._measure(self._next_unknown(), lift_first=plus_minus_mm is not None or self._lift_first)

    def _next_unknown(self) -> int | None:
        draft = self.wizard.draft
        return next((seat for seat, player in enumerate(draft.players) if not draft.has_finger(player)), None)

    def _measure(self, seat: int | None, lift_first: bool) -> None:
        self._turn, self._lift_first = seat, lift_first
        self.enter()
        self.refresh()

    def _show(self, progress: Progress | None) -> None:
        camera = self.app.camera
        self._view.show_frame(camera.frame if camera else None)
        self._meter.value = 1 if self._turn is None else progress.share if progress else 0
        trouble = (camera.trouble if camera else None) or (self._worker.failure if self._worker else None)
        self._advice.text = trouble or self._words(progress)

    def _words(self, progress: Progress | None) -> str:
        if self._turn is None:
            return "Every finger is accounted for."
        name = short(self.wizard.draft.players[self._turn].name)
        if progress is None and self._lift_first:
            return f"Got it! Hand away. {name} is next."
        if progress is None or progress.advice in (None, Advice.NO_HAND):
            return f"{name}: lay one hand flat in the middle, palm down."
        return f"{name}: {progress.advice}"

    def _overlay(self, view: LiveView) -> None:
        progress = self._worker.result if self._worker else None
        done = self._last[0] if self._last and not progress and time.monotonic() - self._last[1] < LINGER_S else None
        if hand := progress.latest if progress else done:
            for joint in view.on_screen(hand.joints_px):
                pen.fill([pen.circle(joint, dp(2.5))], theme.WHITE)
            finger = view.on_screen([hand.knuckle_px, hand.middle_knuckle_px, hand.tip_px])
            pen.stroke(finger, theme.WHITE, 7)
            pen.stroke(finger, theme.ACCENT, 3)
            for point in finger:
                pen.fill([pen.circle(point, dp(5))], theme.ACCENT)
            if done:
                pen.tag(f"{done.finger_mm:.0f} mm", (finger[1][0] + dp(64), finger[1][1]), theme.GOLD, "tick")
        elif progress and progress.advice is Advice.NO_HAND:
            pen.stamp(sketches.finger(), view.center, min(view.size) * 0.5, theme.faded(theme.WHITE, 0.45))
