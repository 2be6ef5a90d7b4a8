"""Aiming the camera at Dizzy Dancing's printed board, which needs no other fit."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import ruleset
from companion.ui import theme
from companion.ui.setup.camera.aiming import GLOW
from companion.ui.setup.camera.live import LiveStep, LiveView
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.wizard import aside, good_news
from companion.ui.table import pen
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.text import Text
from companion.vision import Frame, SeenBoard, read_board


class BoardStep(LiveStep[CameraWizard, SeenBoard | None]):
    def title(self) -> str:
        return "Show me the board"

    def is_settled(self) -> bool:
        """A camera that has watched the last game is still looking at the board."""
        session, wizard = self.app.session, self.wizard
        danced = session is not None and ruleset(session.state.setup).on_board
        return wizard.is_quick and danced and self.app.camera is not None and self.app.camera is wizard.camera_before

    def looker(self) -> Callable[[Frame], SeenBoard | None]:
        return lambda frame: read_board(frame.image, *self.wizard.board_size())

    def facts(self) -> object:
        return self.result and bool(self.result.hidden)

    def overlay(self, view: LiveView) -> None:
        if board := self.result:
            corners = view.on_screen(board.corners_px)
            pen.stroke(corners, GLOW, 4, closed=True)
            (x, y), (to_x, to_y) = corners[:2]
            pen.tag("North", ((x + to_x) / 2, (y + to_y) / 2), theme.GOLD)

    def panel(self) -> list[Widget | None]:
        board = self.result
        if board and not board.hidden:
            return [good_news("I can see every square."), Text("The edge marked North is north. No arguing.")]
        advice = (
            "Some squares are hidden, or out of the picture." if board else "Lay the printed board under the camera."
        )
        return [
            Text(advice, "label"),
            aside("This game needs no markers and no measuring."),
            Button("Print the kit", partial(self.app.show, "print"), icon="print"),
        ]

    def foot(self) -> Widget:
        return self.onward(ready=self.result is not None)
