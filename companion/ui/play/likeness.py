"""A figure's picture in the panel: a photo of the paper itself where there is one, and otherwise its drawing."""

from functools import lru_cache
from typing import Any

from kivy.graphics import Color, RoundedRectangle
from kivy.uix.widget import Widget

from companion.journal import portraits
from companion.play.session import Session
from companion.rules import Figure, Point, number_of, options
from companion.ui import armies, theme
from companion.ui.history.photos import pixels_of
from companion.ui.paint import picture_texture
from companion.ui.shell import Shell
from companion.ui.table import pen
from companion.ui.theme import dp

BADGE_SHARE = 0.46  # Of the photo's side.


@lru_cache(maxsize=1)
def _portraits(session: Session) -> dict[str, Any]:
    jpegs = portraits(session.journal, session.game_id)
    return {figure_id: picture_texture(pixels_of(jpeg)) for figure_id, jpeg in jpegs.items()}


def draw_likeness(app: Shell, figure: Figure, at: Point, side: float, is_down: bool = False) -> None:
    """A fighter's photo has its number on its army's shape, in a corner."""
    assert app.session
    setup, tint = app.session.state.setup, theme.faded(theme.WHITE, 0.35 if is_down else 1)
    if (photo := _portraits(app.session).get(figure.id)) is None:
        pen.stamp(armies.drawing_of(setup, figure), at, side, tint, 90 * is_down)
        return
    left, bottom, badge = at[0] - side / 2, at[1] - side / 2, side * BADGE_SHARE
    Color(*tint)
    RoundedRectangle(texture=photo, pos=(left, bottom), size=(side, side), radius=[side / 8])
    if not options.uses_fingers(setup):
        corner = left + badge * 0.4, bottom + badge * 0.4
        pen.stamp(armies.emblem_of(setup, figure.player, hollow=True), corner, badge, tint)
        pen.write(str(number_of(setup, figure)), corner, badge * 0.7, widest=badge * 0.8)


class Likeness(Widget):
    def __init__(self, app: Shell, figure: Figure, side_dp: float) -> None:
        super().__init__(size_hint=(None, None), size=(dp(side_dp), dp(side_dp)))
        self._app, self.figure = app, figure
        self.bind(pos=self._draw)
        self._draw()

    def _draw(self, *_: object) -> None:
        self.canvas.clear()
        with self.canvas:
            if self._app.session:
                draw_likeness(self._app, self.figure, (self.x + self.width / 2, self.y + self.height / 2), self.width)
