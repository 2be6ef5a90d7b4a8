"""Fitting the table with no printer: two side roads from the aiming step."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

from kivy.uix.widget import Widget

from calibration.fitting.without_printer import SIDE_RANGE_MM, fit_corners, fit_paper
from calibration.table import Table
from companion.rules import Point
from companion.setup.camera.live_calibration import Fit
from companion.ui import theme
from companion.ui.setup.camera.live import LiveStep, LiveView
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.wizard import Step, aside, note
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.layout import Flow
from companion.ui.widgets.text import Text
from companion.vision import Picture

CORNERS = 4
MM_PER_CM = 10
_PAPERS: dict[Literal["a4", "letter"], str] = {"a4": "A4", "letter": "Letter"}


class _PlainStep(LiveStep[CameraWizard, None]):
    def __init__(self, wizard: CameraWizard, parent: Step[Any], fitted: Callable[[Fit], object]) -> None:
        super().__init__(wizard)
        self._parent, self._fitted = parent, fitted
        self._failure: str | None = None
        self._busy = False

    def fit(self, image: Picture) -> Table:
        """This runs on another thread."""
        raise NotImplementedError

    def is_ready(self) -> bool:
        return True

    def enter(self) -> None:
        self._busy = False

    def facts(self) -> object:
        return self._busy

    def back(self) -> bool:
        self.wizard.go(self._parent, forward=False)
        return True

    def trouble_note(self) -> Widget | None:
        return super().trouble_note() or (note(self._failure) if self._failure else None)

    def foot(self) -> Widget:
        return self.onward("Measure", self._measure, self.frame is not None and self.is_ready() and not self._busy)

    def _measure(self) -> None:
        def failed(line: str) -> None:
            self._failure, self._busy = line, False
            self.update()

        if frame := self.frame:
            self._failure, self._busy = None, True
            self.update()
            self.work(lambda: Fit.of(self.fit(frame.image), frame.image), self._fitted, failed)


class PaperStep(_PlainStep):
    def title(self) -> str:
        return "Any white sheet"

    def panel(self) -> list[Widget | None]:
        return [
            Text("Lay one flat in the middle of the table, with all four corners showing.", "label"),
            Text("What size is it?"),
            Choice(_PAPERS, self.app.settings.paper, lambda paper: self.app.change_settings(paper=paper)),
            aside("It works best on a table that is darker than the paper."),
        ]

    def fit(self, image: Picture) -> Table:
        return fit_paper(image, self.app.settings.paper)


class CornersStep(_PlainStep):
    def __init__(self, wizard: CameraWizard, parent: Step[Any], fitted: Callable[[Fit], object]) -> None:
        super().__init__(wizard, parent, fitted)
        self._corners_px: list[Point] = []
        self._sides_cm = {"Length": 0.0, "Width": 0.0}

    def title(self) -> str:
        return "Tap the corners"

    def is_ready(self) -> bool:
        return len(self._corners_px) == CORNERS and all(self._sides_cm.values())

    def panel(self) -> list[Widget | None]:
        sides = (
            Button(f"{side}: {f'{cm:g}' if cm else '?'} cm", partial(self._ask, side), icon="ruler")
            for side, cm in self._sides_cm.items()
        )
        return [
            Text(f"Tap each corner of the table top: {len(self._corners_px)} of {CORNERS}.", "label"),
            aside("After the fourth, a tap moves the nearest one."),
            Text("Then measure the real table."),
            Flow(*sides),
        ]

    def tap(self, point_px: Point) -> None:
        corners = self._corners_px
        if len(corners) < CORNERS:
            corners.append(point_px)
        else:
            corners[corners.index(min(corners, key=partial(math.dist, point_px)))] = point_px
        self.update()

    def overlay(self, view: LiveView) -> None:
        for x, y in view.on_screen(self._corners_px):
            for colour, width_dp in ((theme.WHITE, 5), (theme.ACCENT, 2)):
                pen.stroke(pen.circle((x, y), dp(14)), colour, width_dp, closed=True)
                pen.stroke(((x - dp(7), y), (x + dp(7), y)), colour, width_dp)
                pen.stroke(((x, y - dp(7)), (x, y + dp(7))), colour, width_dp)

    def fit(self, image: Picture) -> Table:
        length_cm, width_cm = self._sides_cm.values()
        return fit_corners(image, list(self._corners_px), (length_cm * MM_PER_CM, width_cm * MM_PER_CM))

    def _ask(self, side: str) -> None:
        def typed(cm: float) -> None:
            self._sides_cm[side] = cm
            self.update()

        low, high = (side_mm / MM_PER_CM for side_mm in SIDE_RANGE_MM)
        NumberPad(f"The table's {side.lower()}", typed, low, high, "cm", whole=False).open()
