"""Taking the picture of the bare table."""

from collections.abc import Callable

from kivy.uix.widget import Widget

from companion.rules.spelling import counted
from companion.setup.camera.live_calibration import BareWatcher, Clearing
from companion.ui import theme
from companion.ui.setup import sketches
from companion.ui.setup.camera.live import LiveStep, LiveView
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.wizard import note
from companion.ui.table import pen
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.layout import Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text
from companion.vision import Frame


class BareStep(LiveStep[CameraWizard, Clearing]):
    """It goes on by itself, unless the players came back to it. A game's set-up goes on without the picture, too."""

    _may_pass = True

    def title(self) -> str:
        return "Take the sheet away"

    def is_settled(self) -> bool:
        table = self.wizard.table
        return table is not None and (table.empty is not None or not self.wizard.wants_bare)

    def arrive(self, forward: bool) -> None:
        self._may_pass = forward

    def looker(self) -> Callable[[Frame], Clearing] | None:
        if self.wizard.table is None:
            return None
        self._watcher = BareWatcher(self.wizard.table)
        return self._watcher.look

    def tick(self) -> None:
        clearing = self.result
        if self._may_pass and clearing and clearing.table and (self.wizard.is_quick or not clearing.figures):
            self.wizard.adopt(clearing.table, is_new=True)
            self._next()
            if clearing.figures:
                toast("Figures are down already. They can stay.")
        else:
            super().tick()

    @property
    def _sheet_gone(self) -> bool:
        return self.result is not None and self.result.sheet_px is None

    def facts(self) -> object:
        return self._sheet_gone, self.result and self.result.figures

    def overlay(self, view: LiveView) -> None:
        if self.result and self.result.sheet_px is not None:
            pen.tag("Take this away", view.on_screen([self.result.sheet_px])[0], theme.GOLD, "up")

    def panel(self) -> list[Widget | None]:
        table, figures = self.wizard.table, self.result.figures if self.result else 0
        stays = "Leave the corner markers, and the" if table and table.marker_corners_mm else "Leave the"
        skip = "Keep the last picture" if table and table.empty is not None else "The figures must stay"
        return [
            Row(Art(sketches.bare_table(), 130), Text("Take away the sheet, and your elbows.", "label")),
            Text(f"{stays} camera. One picture of the bare table helps me to spot small figures."),
            note(f"I can see {counted(figures, 'figure')}. Clear the table, or do without.") if figures else None,
            Button(skip, self._next, disabled=not self._sheet_gone),
        ]

    def foot(self) -> Widget:
        return self.onward("It is bare: snap!", self._snap, self._sheet_gone)

    def _snap(self) -> None:
        self._may_pass = self._watcher.snap = True

    def _next(self) -> None:
        self.wizard.wants_bare = False
        self.wizard.next()
