"""Aiming the camera until the table can be fitted."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from calibration.arrays import size_of
from calibration.fitting.aim import LAY_THE_SHEET, Aim
from calibration.fitting.bump import refit
from calibration.fitting.fit import FEWEST_ON_SHEET, RULER_RANGE_MM, fit_table
from calibration.markers.layout import CORNER_IDS, RULER_MM
from calibration.table import Table
from companion.kit.art.rigs import RIGS
from companion.setup.camera.live_calibration import Fit, FitProgress, TableFitter
from companion.ui import theme
from companion.ui.icons import icon
from companion.ui.setup.camera.live import LiveStep, LiveView
from companion.ui.setup.camera.measuring import CloseUpStep
from companion.ui.setup.camera.without_printer import CornersStep, PaperStep
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import aside, good_news, note
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.entry import NumberPad
from companion.ui.widgets.files import FileChooser
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text
from companion.vision import Frame, is_browser

GLOW = theme.rgb(60, 230, 120)  # Brighter than any tablecloth.
RIG_DP = 96  # Three fit across the panel.


def light_up(view: LiveView, aim: Aim) -> None:
    for marker, corners_px in aim.markers_px.items():
        corners = view.on_screen(corners_px)
        pen.fill([corners], theme.faded(GLOW, 0.6))
        pen.stroke(corners, GLOW, 3, closed=True)
        if marker in CORNER_IDS:
            pen.stamp(icon("tick"), view.on_screen([corners_px.mean(axis=0)])[0], dp(20), theme.WHITE)


def _count(words: str, done: bool) -> Widget:
    sign = Icon("tick" if done else "search", theme.GOOD if done else theme.SOFT_INK)
    return Row(sign, Text(words, "label", theme.GOOD if done else theme.INK))


def _rigs() -> Widget:
    middle = {"center_x": 0.5}
    pictures = (
        Column(Art(draw(), RIG_DP, pos_hint=middle), aside(name, "center"), gap=0) for name, draw in RIGS.items()
    )
    return Flow(*pictures, cell=RIG_DP, gap=4)


class AimStep(LiveStep[CameraWizard, FitProgress]):
    def __init__(self, wizard: CameraWizard) -> None:
        super().__init__(wizard)
        self._fit: Fit | None = None
        self._is_new = False
        self._ruler_mm: float | None = None
        self._recall = self._may_pass = True

    def title(self) -> str:
        return "Show me the table"

    def is_settled(self) -> bool:
        return self.wizard.is_quick and self.wizard.table is not None

    def arrive(self, forward: bool) -> None:
        table = self.wizard.table
        self._fit, self._is_new = Fit.of(table) if table else None, False
        self._recall, self._may_pass = True, forward and self.wizard.is_quick
        if self.app.camera:
            self.app.camera.follow(None)  # Sheets and hands are about to come and go, and none of that is a move.

    def looker(self) -> Callable[[Frame], FitProgress]:
        known = self.app.camera.table if self.app.camera else None
        self._fitter = TableFitter(self._fit, known, self._recall, self._ruler_mm, self.wizard.mid_game)
        return self._fitter.look

    def tick(self) -> None:
        progress = self.result
        if progress and progress.fit:
            self._is_new = self._is_new or progress.fit.picture is not None
            self._fit = progress.fit
            if self._may_pass and (self._fit.is_familiar or not self._fit.warnings):
                self._next()
                return
        super().tick()

    def facts(self) -> object:
        progress = self.result
        if self._fit or not progress:
            return self._fit is None
        return progress.aim.advice, progress.aim.corners_seen, progress.aim.can_fit, progress.trouble, self._has_sheet

    @property
    def _has_sheet(self) -> bool:
        return self.result is not None and self.result.aim.sheet_seen >= FEWEST_ON_SHEET

    def overlay(self, view: LiveView) -> None:
        if self.result:
            light_up(view, self.result.aim)
        if self._fit:
            table = self._fit.table
            pen.dashes(view.on_screen(table.to_px(table.field_mm)), theme.WHITE, 3, closed=True)

    def panel(self) -> list[Widget | None]:
        return self._verdict(self._fit) if self._fit else self._guide(self.result)

    def foot(self) -> Widget:
        aim = self.result.aim if self.result else None
        if not self._fit and aim and aim.can_fit and not aim.ready:
            words = "Good enough" if self._has_sheet or aim.advice != LAY_THE_SHEET else "Go on without the sheet"
            return Button(words, partial(setattr, self._fitter, "good_enough", True), tall=58)
        return self.onward("Next", self._next, self._fit is not None)

    def _guide(self, progress: FitProgress | None) -> list[Widget | None]:
        corners, camera, wizard = progress.aim.corners_seen if progress else 0, self.app.camera, self.wizard
        needs_sheet = progress is not None and progress.needs_sheet
        has_phone = camera is not None and is_browser(camera.spec)
        close_up = CloseUpStep(wizard, self) if has_phone and isinstance(wizard, GameWizard) else None
        return [
            note(progress.aim.advice if progress else "Waking the camera…", icon="camera"),
            note(progress.trouble) if progress and progress.trouble else None,
            _count(f"Corners: {corners} of {len(CORNER_IDS)}", corners == len(CORNER_IDS)),
            _count("Centre sheet", self._has_sheet) if needs_sheet else None,
            aside("Mid-game, the centre sheet must lie where it lay before.") if wizard.mid_game else None,
            _rigs(),
            Flow(
                Button("Measure hands from close above", partial(wizard.go, close_up), icon="hand")
                if close_up and close_up.is_wanted
                else None,
                Button("Print the kit", partial(self.app.show, "print"), icon="print"),
                Button("No printer?", self._offer_others),
            ),
        ]

    def _verdict(self, fit: Fit) -> list[Widget | None]:
        found = "Got it! I can see the whole table." if self._is_new else "I know this table."
        retake = not self._is_new and fit.table.empty is not None
        return [
            good_news(found),
            *map(note, fit.warnings),
            Button("New picture of the bare table", partial(self._next, True), icon="camera") if retake else None,
            Flow(
                Button("Measure again", self._again, icon="undo"), Button("For grown-ups", partial(self._details, fit))
            ),
        ]

    def _details(self, fit: Fit) -> None:
        table, dialog = fit.table, Dialog("For grown-ups")
        dialog.body.show(Text(f"Lengths are good to about {max(1, round(table.error_mm))} mm."))
        if fit.picture is not None and table.method == "markers":
            dialog.body.column.add(
                Text(f"Printers shrink things. The ruler on the centre sheet should be {RULER_MM:g} mm long."),
                dialog.button(f"Ruler: {table.print_scale * RULER_MM:g} mm", self._ask_ruler, icon="ruler"),
            )
        dialog.footer.show(dialog.button("OK", lambda: None))
        dialog.open()

    def _show(self, fit: Fit | None) -> None:
        """Come back to this step with a new fit, or to look for one."""
        if self.wizard.showing and self.wizard.step is not self:
            self.wizard.go(self, forward=False)
        self._fit, self._is_new, self._recall, self._may_pass = fit, fit is not None, False, False
        self.enter()
        self.update()

    def _again(self) -> None:
        self._show(None)

    def _ask_ruler(self) -> None:
        def measured(ruler_mm: float) -> None:
            self._ruler_mm = ruler_mm
            if self._fit and (picture := self._fit.picture) is not None:
                self.work(lambda: Fit.of(fit_table(picture, ruler_mm=ruler_mm), picture), self._show)

        NumberPad("The printed ruler", measured, *RULER_RANGE_MM, "mm", whole=False).open()

    def _offer_others(self) -> None:
        wizard = self.wizard
        dialog = Dialog("No printer? No problem.")
        dialog.body.show(
            Text("These work too, but lengths come out less exactly. I will say by how much."),
            dialog.button("Use a plain sheet of paper", lambda: wizard.go(PaperStep(wizard, self, self._show))),
            dialog.button("Tap the table's four corners", lambda: wizard.go(CornersStep(wizard, self, self._show))),
            dialog.button("Open a table file", lambda: FileChooser("A table file", self._open).open(), icon="folder"),
            None if wizard.is_quick else dialog.button("Skip: it is for Dizzy Dancing", wizard.finish),
        )
        dialog.open()

    def _open(self, path: Path) -> None:
        def load() -> Fit:
            table, frame = Table.load(path), self.frame
            return Fit.of(refit(table.for_size(size_of(frame.image)), frame.image) if frame else table)

        self.work(load, self._show)

    def _next(self, retake: bool = False) -> None:
        if self._fit:
            self.wizard.adopt(replace(self._fit.table, empty=None) if retake else self._fit.table, self._is_new)
            self.wizard.wants_bare = not (self._may_pass and self._fit.is_familiar)
            if self._fit.is_familiar and self._fit.warnings and self._may_pass:
                toast(self._fit.warnings[0], bad=True)
            self.wizard.next()
