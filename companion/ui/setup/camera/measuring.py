"""Each player lays down a hand, and watches it being measured."""

import time
from functools import partial
from typing import Any

import numpy as np
from kivy.uix.widget import Widget

from calibration.hands.finger import Reading
from calibration.hands.live_measure import Progress
from calibration.hands.posture import Advice
from calibration.table import Table
from companion.setup.camera.live_calibration import FrameWorker, HandReader
from companion.ui import theme
from companion.ui.error_handler import explain
from companion.ui.setup import sketches
from companion.ui.setup.camera.live import Crop, LiveView
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.players.fingers import FingersStep
from companion.ui.setup.wizard import Step, pane, short
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Button
from companion.ui.widgets.dialogs import dialogs, toast
from companion.ui.widgets.pictures import Meter
from companion.ui.widgets.text import Text

LINGER_S = 3.0  # A finished measurement stays drawn on the hand, to be admired.
PASS_S = 1.5  # After the last, the next page waits this long.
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
        self._pass_at: float | None = None  # When to go on unasked.

    def title(self) -> str:
        return "Hands on the table"

    @property
    def table(self) -> Table | None:
        return self.wizard.table

    def move_on(self) -> None:
        self.wizard.next()

    def is_current(self, seat: int) -> bool:
        return seat == self._turn

    def arrive(self, forward: bool) -> None:
        self._turn, self._lift_first, self._pass_at = self._next_unknown(), False, None

    def enter(self) -> None:
        self.leave()
        if (camera := self.app.camera) and self._turn is not None:
            self._worker = FrameWorker(camera, HandReader(self.table, self._lift_first).look, explain)

    def leave(self) -> None:
        if self._worker:
            self._worker.stop()
        self._worker = None
        if self.app.camera:
            self.app.camera.advise(None)

    def guide(self) -> Widget:
        self._view = LiveView(self._overlay)
        self._view.crop = _close_up(self.table) if self.table else None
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
            elif self._turn is None:
                self._pass_at = time.monotonic() + PASS_S
        elif self._pass_at is not None and time.monotonic() > self._pass_at and not dialogs():
            self._pass_at = None
            self.move_on()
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
        self._turn, self._lift_first, self._pass_at = seat, lift_first, None
        self.enter()
        self.refresh()

    def _show(self, progress: Progress | None) -> None:
        camera = self.app.camera
        self._view.show_frame(camera.frame if camera else None)
        self._meter.value = 1 if self._turn is None else progress.share if progress else 0
        trouble = (camera.trouble if camera else None) or (self._worker.failure if self._worker else None)
        self._advice.text = trouble or self._words(progress)
        if camera:
            camera.advise(self._advice.text)

    def _words(self, progress: Progress | None) -> str:
        if self._turn is None:
            return "Every finger is accounted for."
        name = short(self.wizard.draft.players[self._turn].name)
        if progress is None and self._lift_first:
            return f"Got it! Hand away. {name} is next."
        if progress is None or progress.advice in (None, Advice.NO_HAND):
            return f"{name}: lay one hand flat {'in the middle' if self.table else 'on the centre sheet'}, palm down."
        if progress.advice is Advice.NO_SHEET:
            return "Hold the phone flat over the centre sheet, so that the whole sheet shows."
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
                pen.tag(f"{done.finger_mm / 10:.1f} cm", (finger[1][0] + dp(64), finger[1][1]), theme.GOLD, "tick")
        elif progress and progress.advice is Advice.NO_HAND:
            pen.stamp(sketches.finger(), view.center, min(view.size) * 0.5, theme.faded(theme.WHITE, 0.45))


class CloseUpStep(MeasureStep):
    """A side road from aiming: the phone is held over each hand before it is propped up, which measures best."""

    def __init__(self, wizard: GameWizard, parent: Step[Any]) -> None:
        super().__init__(wizard)
        self._parent = parent

    @property
    def is_wanted(self) -> bool:
        return self.wizard.draft.ruleset.uses_fingers and not self.all_known

    @property
    def table(self) -> None:
        return None

    def title(self) -> str:
        return "Hold the phone over a hand"

    def move_on(self) -> None:
        self.wizard.go(self._parent)

    def onward(self, text: str = "Now stand the phone up", act: Act | None = None, ready: bool = True) -> Button:
        return super().onward(text, self.move_on, ready)

    def back(self) -> bool:
        self.move_on()
        return True
