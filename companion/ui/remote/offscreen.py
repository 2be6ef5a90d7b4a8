"""Drawing the app into a texture of any size. The computer's window then shows that texture."""

import re

from kivy.core.text import Label
from kivy.core.window import Window
from kivy.graphics import Canvas, ClearBuffers, ClearColor, Color, Fbo, Rectangle, Scale
from kivy.graphics.opengl import GL_RENDERER, GL_RGBA, GL_UNSIGNED_BYTE, glGetString, glReadPixels

from companion.ui import theme

SOFTWARE_RENDERERS = re.compile(rb"llvmpipe|softpipe|software|basic render", re.IGNORECASE)
CAPTION = "The tablet has the game. Click anywhere to play on this computer."
CAPTION_SHARE = 0.08  # Of the window's shorter side.


class Offscreen:
    """From when it is made until `close`, the window's widgets fill a texture of `size_px` and not the window."""

    def __init__(self) -> None:
        self.size_px: tuple[int, int] = tuple(Window.size)
        self._buffer, self._preview = Fbo(size=self.size_px, with_stencilbuffer=True), Canvas()
        with self._buffer:
            ClearColor(*theme.PAPER)
            ClearBuffers()
            self._scale = Scale(1, 1, 1)
        self.in_software = bool(SOFTWARE_RENDERERS.search(glGetString(GL_RENDERER)))
        self._drawn_px = self.size_px
        Window.render_context.remove(Window.canvas)
        self._buffer.add(Window.canvas)
        Window.render_context.add(self._preview)
        self._previewed: object = None
        Window.bind(children=self._fit_widgets)

    def close(self) -> None:
        Window.unbind(children=self._fit_widgets)
        Window.render_context.remove(self._preview)
        self._buffer.remove(Window.canvas)
        Window.render_context.add(Window.canvas)
        for widget in Window.children:
            widget.size_hint_min = widget.size_hint_max = None, None
        Window.update_viewport()

    def resize(self, size_px: tuple[int, int]) -> None:
        if size_px != self.size_px:
            self.size_px = self._buffer.size = size_px
        self._fit_widgets()
        Window.canvas.ask_update()

    def draw(self, shrink: int = 1) -> None:
        """With `shrink`, the picture is that many times smaller, in the texture's corner."""
        self._scale.xyz = 1 / shrink, 1 / shrink, 1
        self._drawn_px = -(-self.size_px[0] // shrink), -(-self.size_px[1] // shrink)
        self._buffer.draw()

    def pixels(self) -> bytes:
        """Red, green, blue and alpha, with the bottom row first."""
        self._buffer.bind()
        pixels: bytes = glReadPixels(0, 0, *self._drawn_px, GL_RGBA, GL_UNSIGNED_BYTE)
        self._buffer.release()
        return pixels

    def preview(self, captioned: bool, veiled: bool) -> None:
        """Choose what the window shows: the picture as large as fits, unless it is veiled."""
        wanted = captioned, veiled, self._buffer.texture, self._drawn_px, tuple(Window.size)
        if wanted == self._previewed:
            return
        self._previewed, foot = wanted, round(min(Window.size) * CAPTION_SHARE) if captioned else 0
        scale = min(Window.width / self.size_px[0], (Window.height - foot) / self.size_px[1])
        width, height = (side * scale for side in self.size_px)
        self._preview.clear()
        with self._preview:
            Color(*theme.INK)
            Rectangle(size=Window.size)
            Color(*theme.SOFT_INK if veiled else theme.WHITE)
            corner = (Window.width - width) / 2, (Window.height + foot - height) / 2
            drawn = self._buffer.texture.get_region(0, 0, *self._drawn_px)
            Rectangle(texture=None if veiled else drawn, pos=corner, size=(width, height))
            if captioned:
                label = Label(CAPTION, font_size=foot * 0.36, font_name=theme.font_for(CAPTION, "label"))
                label.refresh()
                Color(*theme.PAPER)
                corner = (Window.width - label.width) // 2, (foot - label.height) // 2
                Rectangle(texture=label.texture, pos=corner, size=label.size)

    def _fit_widgets(self, *_: object) -> None:
        """The window sizes its children by their hints, within these limits."""
        for widget in Window.children:
            widget.size_hint_min = widget.size_hint_max = self.size_px
        Window.update_childsize()
