"""Going on with a saved game: first, how the table should look."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from companion.play.session import Session
from companion.rules import prompt
from companion.rules.options import TITLES
from companion.ui import theme
from companion.ui.play import cards, story
from companion.ui.screen import Screen
from companion.ui.table import places
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.layout import Card, Column, Flow
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class ResumeScreen(Screen):
    def __init__(self, app: Shell, game_id: str) -> None:
        super().__init__(app)
        self._id, self._game = game_id, app.journal.replay(game_id)

    def build(self) -> Widget:
        app, state = self.app, self._game.state
        tracker = places.is_tracker(state)
        on_paper = not tracker and bool(app.camera or app.journal.summary(self._id).source)
        advice = Scroll(
            Text("Set the table out like this." if on_paper else "This is how things stood.", "heading"),
            Card(Text(prompt(state), "label"), story.latest(self._game), pad=cards.PAD_DP),
            Text("With a camera on, ghosts show whatever is out of place.", "small", theme.SOFT_INK)
            if on_paper
            else None,
        )
        camera = None if tracker or app.camera else Button("Camera", partial(app.show, "camera"), icon="camera")
        others = Flow(camera, Button("Put it away", self._put_away))
        side = Column(advice, others, Button("Play on", self._play_on, "primary", "play", tall=60), fill=True)
        table = TableView(state, quarter_turns=app.settings.quarter_turns)
        return self.page(TITLES[state.setup.game], self.split(table, side, 0.6))

    def _play_on(self) -> None:
        app = self.app
        live = app.session and app.journal.stored_id(app.session.game_id) == self._id
        app.play(app.session if app.session and live else Session.resume(self._id, app.journal))
        spec = app.source or (app.settings.camera if app.settings.use_camera else "")
        was_watched = app.journal.summary(self._id).source and not places.is_tracker(self._game.state)
        if spec and was_watched and not (app.camera or app.no_camera):
            self._watch_again(spec)

    def _watch_again(self, spec: str) -> None:
        from companion.play.camera.service import CameraService
        from companion.setup.camera.saved_table import load_table
        from companion.vision import is_browser

        camera = CameraService(spec, load_table())
        camera.start()
        self.app.set_camera(camera)
        self.app.watch()
        if is_browser(spec):
            self.app.pair_phone()

    def _put_away(self) -> None:
        self.app.journal.put_away(self._id)
        self.app.back()
        toast("Put away. You can find it in History, and carry on from there.")
