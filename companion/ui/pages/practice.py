"""The two games that the home screen offers to newcomers. Neither is kept in the players' log."""

from __future__ import annotations

from typing import TYPE_CHECKING

from companion.play.computer import lessons
from companion.ui.screen import Screen
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.layout import Column
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from kivy.uix.widget import Widget

    from companion.play.camera.service import CameraService
    from companion.play.session import Session


class LearnScreen(Screen):
    """Starts the guided game."""

    def build(self) -> Widget:
        return Column()

    def enter(self) -> None:
        self.app.later(self._start)

    def _start(self) -> None:
        self.app.set_camera(None)
        self.app.play(lessons.GuidedGame.start(lessons.SETUP, self.app.scratch_journal))


class DemoScreen(Screen):
    """Shown while the recording's table is calibrated."""

    def build(self) -> Widget:
        words = Text("Setting the table for a recorded game…", "heading", align="center")
        return self.page("Watch a demo", Column(words, fill=True))

    def enter(self) -> None:
        from companion.play.demo import demo

        journal = self.app.scratch_journal
        self.app.in_background(lambda: demo.for_a_screen(journal), self._start, self._failed)

    def _start(self, ready: tuple[Session, CameraService]) -> None:
        session, camera = ready
        if self.parent:
            self.app.set_camera(camera)
            self.app.play(session)
        else:
            self.app.in_background(camera.stop, lambda _: None)

    def _failed(self, why: str) -> None:
        if self.parent:
            self.app.back()
        toast(why, bad=True)
