"""A figure's picture in the panel: the camera's photo of it where there is one, and otherwise its drawing."""

from typing import Any

from kivy.graphics import Color, Rectangle
from kivy.uix.widget import Widget

from companion.rules import Figure, Setup, number_of
from companion.ui import armies, theme
from companion.ui.paint import picture_texture
from companion.ui.shell import Shell
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.pictures import Art

BADGE_SHARE = 0.46  # Of the photo's side.


def likeness(app: Shell, setup: Setup, figure: Figure, side_dp: float) -> Widget:
    photo = app.camera.fighter_photos.get(figure.id) if app.camera else None
    return Art(armies.drawing_of(setup, figure), side_dp) if photo is None else Photo(photo, setup, figure, side_dp)


class Photo(Widget):
    """With the fighter's number on its army's shape, in a corner."""

    def __init__(self, image: Any, setup: Setup, figure: Figure, side_dp: float) -> None:
        super().__init__(size_hint=(None, None), size=(dp(side_dp), dp(side_dp)))
        self._texture = picture_texture(image)
        self._emblem, self._number = armies.emblem_of(setup, figure.player, hollow=True), number_of(setup, figure)
        self.bind(pos=self._draw)
        self._draw()

    def _draw(self, *_: object) -> None:
        side = self.width * BADGE_SHARE
        corner = self.x + side * 0.4, self.y + side * 0.4
        self.canvas.clear()
        with self.canvas:
            Color(*theme.WHITE)
            Rectangle(texture=self._texture, pos=self.pos, size=self.size)
            pen.stamp(self._emblem, corner, side, theme.WHITE)
            pen.write(str(self._number), corner, side * 0.7, widest=side * 0.8)
