"""Drawings, icons, meters and camera pictures."""

from typing import Any

from kivy.clock import Clock
from kivy.graphics import Color, Rectangle
from kivy.properties import ColorProperty, NumericProperty, ObjectProperty
from kivy.uix.widget import Widget

from companion.kit.art.shapes import Drawing
from companion.ui import theme
from companion.ui.icons import icon
from companion.ui.paint import drawing_texture, picture_texture
from companion.ui.theme import Colour, dp


class Art(Widget):
    """A drawing, square and centred. `side` is in dp; without it, the drawing fills the room it is given."""

    drawing = ObjectProperty(())
    tint = ColorProperty(theme.WHITE)

    def __init__(self, drawing: Drawing, side: float | None = None, **kw: Any) -> None:
        if side is not None:
            kw.update(size_hint=(None, None), size=(dp(side), dp(side)))
        super().__init__(drawing=drawing, **kw)
        with self.canvas:
            self._colour, self._square = Color(), Rectangle(size=(0, 0))
        draw = Clock.create_trigger(self._draw, -1)
        self.bind(pos=draw, size=draw, drawing=draw, tint=draw)
        draw()

    def _draw(self, *_: object) -> None:
        side = max(0, min(self.size))
        self._colour.rgba = self.tint
        self._square.texture = drawing_texture(self.drawing, side)
        self._square.size = side, side
        self._square.pos = round(self.center_x - side / 2), round(self.center_y - side / 2)


class Icon(Art):
    """One of companion.ui.icons."""

    def __init__(self, name: str, colour: Colour = theme.INK, side: float = 24, **kw: Any) -> None:
        super().__init__(icon(name), side, tint=colour, **kw)


class Meter(Widget):
    """A bar, filled from 0 to 1."""

    value = NumericProperty(0)
    colour = ColorProperty(theme.GOOD)

    def __init__(self, value: float = 0, colour: Colour = theme.GOOD, **kw: Any) -> None:
        super().__init__(value=value, colour=colour, size_hint_y=None, height=dp(16), **kw)


class Picture(Widget):
    """A BGR picture, as large as fits. Draw over it in `canvas.after`, placing things with `to_screen`."""

    def __init__(self, image: Any = None, **kw: Any) -> None:
        super().__init__(**kw)
        self._texture: Any = None
        with self.canvas:
            Color(*theme.WHITE)
            self._frame = Rectangle(size=(0, 0))
        self.bind(pos=self._place, size=self._place)
        if image is not None:
            self.show(image)

    def show(self, image: Any) -> None:
        self._texture = self._frame.texture = picture_texture(image, self._texture)
        self._place()
        self.canvas.ask_update()

    def _geometry(self) -> tuple[float, float, float]:
        """The picture's left, its top, and screen pixels to one of its own."""
        width, height = self._texture.size if self._texture else (1, 1)
        scale = max(1e-6, min(self.width / width, self.height / height))
        return self.x + (self.width - width * scale) / 2, self.y + (self.height + height * scale) / 2, scale

    def _place(self, *_: object) -> None:
        if self._texture:
            left, top, scale = self._geometry()
            self._frame.size = self._texture.width * scale, self._texture.height * scale
            self._frame.pos = left, top - self._texture.height * scale

    def to_screen(self, u: float, v: float) -> tuple[float, float]:
        left, top, scale = self._geometry()
        return left + u * scale, top - v * scale

    def to_picture(self, x: float, y: float) -> tuple[float, float]:
        left, top, scale = self._geometry()
        return (x - left) / scale, (top - y) / scale
