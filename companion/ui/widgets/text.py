"""Words on the screen. Markup is never on, so whatever a player types stays text."""

import unicodedata
from typing import Any

from kivy.clock import Clock
from kivy.core.text import Label as CoreLabel
from kivy.uix.label import Label

from companion.ui import theme
from companion.ui.paint import text_width
from companion.ui.theme import Colour, Style

SMALLEST_DP = 11
SHRINK = 0.9  # Between the sizes that `Fitted` tries.


class Text(Label):
    """Wraps, and grows as tall as it needs. `one_line` cuts it short with dots instead; `hug` fits its width."""

    text_size: tuple[int, int | None]

    def __init__(
        self,
        text: str = "",
        style: Style = "body",
        colour: Colour = theme.INK,
        align: str = "left",
        one_line: bool = False,
        hug: bool = False,
        **kw: Any,
    ) -> None:
        self._style = style
        super().__init__(
            font_size=theme.font_px(style),
            color=colour,
            disabled_color=theme.faded(theme.SOFT_INK, 0.6),
            halign=align,
            shorten=one_line,
            shorten_from="right",
            size_hint_y=None,
            height=0,
            **kw,
        )
        self._hug = hug
        self.text = text
        self.on_width(self, self.width)
        if hug:
            self.size_hint_x = None

    @property
    def natural_width(self) -> float:
        return text_width(self.text, self._style) + 2

    def on_text(self, _: object, text: str) -> None:
        self.text = theme.drawable(unicodedata.normalize("NFC", text).replace("\0", ""))
        self.font_name = theme.font_for(self.text, self._style)
        if self._hug:
            self.width = self.natural_width

    def on_width(self, _: object, width: float) -> None:
        self.text_size = max(int(width), self.font_size), None

    def on_texture_size(self, _: object, size: tuple[int, int]) -> None:
        self.height = size[1]


class Fitted(Text):
    """Display lettering that fills its room: as large as fits, up to `largest` dp, on as many lines as that takes."""

    def __init__(self, text: str, largest: float, colour: Colour = theme.INK, align: str = "left", **kw: Any) -> None:
        self._largest_px = theme.dp(largest)
        super().__init__(text, "banner", colour, align, valign="middle", **kw)
        self.size_hint_y = 1
        self._fit_soon = Clock.create_trigger(self._fit, -1)
        self.bind(size=self._fit_soon, text=self._fit_soon)

    def on_width(self, *_: object) -> None:
        """The room decides the size of the words, and not the other way round."""

    def on_texture_size(self, *_: object) -> None:
        """As `on_width`."""

    @property
    def natural_width(self) -> float:
        return text_width(self.text, "banner") * float(self.font_size) / theme.font_px("banner")

    def _fit(self, *_: object) -> None:
        font, size_px = self.font_name, round(self._largest_px)
        while size_px > theme.dp(SMALLEST_DP) and not _fits(self.text, font, size_px, self.width, self.height):
            size_px = min(size_px - 1, int(size_px * SHRINK))
        self.font_size, self.text_size = size_px, (max(1, int(self.width)), max(1, int(self.height)))


def _fits(text: str, font: str, size_px: int, width: float, height: float) -> bool:
    """Whether the text wraps into the room with no word broken."""
    measure = CoreLabel(font_name=font, font_size=size_px).get_extents
    lines = [""]
    for word in text.split():
        if measure(word)[0] > width - 2:
            return False
        longer = f"{lines[-1]} {word}".lstrip()
        lines[-1:] = [longer] if measure(longer)[0] <= width - 2 else [lines[-1], word]
    return bool(len(lines) * measure(text or " ")[1] <= height)
