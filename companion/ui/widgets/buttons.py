"""Things to tap."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, TypeVar

from kivy.core.window import Window
from kivy.input import MotionEvent
from kivy.properties import BooleanProperty
from kivy.uix.widget import Widget

from companion.kit.art.shapes import Drawing
from companion.ui import theme
from companion.ui.theme import TARGET_DP, Colour, dp
from companion.ui.widgets.layout import Column, Flow, Row, Slip
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Fitted, Text

T = TypeVar("T")
Act = Callable[[], object]
Tone = Literal["plain", "primary", "good", "danger", "chosen"]

_TONES: dict[Tone, tuple[Colour, Colour]] = {
    "plain": (theme.CARD, theme.INK),
    "primary": (theme.ACCENT, theme.WHITE),
    "good": (theme.GOOD, theme.WHITE),
    "danger": (theme.BAD_WASH, theme.BAD),
    "chosen": (theme.GOLD, theme.INK),
}


class Tappable(Row, Slip):
    """A raised slip that holds a row of anything. `name` says what it is, where no text on it does."""

    pressed = BooleanProperty(False)
    focused = BooleanProperty(False)  # By the keyboard.
    repeats = False  # Whether it takes both halves of a double tap.

    def __init__(
        self, *children: Widget | None, on_tap: Act | None, name: str = "", colour: Colour = theme.CARD, **kw: Any
    ) -> None:
        self.action, self.name, self._colour = on_tap, name, colour
        self._least_height = dp(kw.pop("tall", TARGET_DP + 2))
        kw.setdefault("padding", (dp(12), dp(5), dp(12), dp(8)))
        super().__init__(*children, fill=True, size_hint_y=None, height=self._least_height, **kw)
        self.bind(pressed=self._restyle, focused=self._restyle, disabled=self._restyle)
        self._restyle()

    def on_minimum_height(self, _: object, height: float) -> None:
        self.height = max(height, self._least_height)

    def _restyle(self, *_: object) -> None:
        self.raised = not (self.pressed or self.disabled)
        colour = theme.mixed(self._colour, theme.SKY, 0.4) if self.focused else self._colour
        self.fill = theme.faded(theme.PAPER, 0.35) if self.disabled else colour

    def tap(self) -> None:
        if self.action and not self.disabled:
            self.action()

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if not self.collide_point(*touch.pos) or touch.is_mouse_scrolling:
            return False
        if not self.disabled and not super().on_touch_down(touch):
            touch.grab(self)
            self.pressed, touch.ud["pressed"] = True, self  # A grab alone would not keep it alive.
        return True

    def on_touch_move(self, touch: MotionEvent) -> bool:
        if touch.grab_current is self:
            self.pressed = self.collide_point(*touch.pos) and not touch.ud.get("scrolled")
        return False

    def on_touch_up(self, touch: MotionEvent) -> bool:
        if touch.grab_current is not self:
            return False
        touch.ungrab(self)
        self.pressed = False
        if self.collide_point(*touch.pos) and not touch.ud.get("scrolled"):
            heir = self if self.get_root_window() else control_at(*touch.pos)  # A redraw may have replaced it.
            if isinstance(heir, Tappable) and heir.name == self.name:
                heir.tap()
        return True


def control_at(x: float, y: float) -> Any:
    """The button or the line to type on at a point of the window, if there is one."""
    for layer in Window.children:
        found = [each for each in layer.walk(restrict=True) if hasattr(each, "repeats") and each.collide_point(x, y)]
        if found or hasattr(layer, "opaque"):  # Nothing under a dialog can be reached.
            return found[-1] if found else None
    return None


class Button(Tappable):
    """Text, with an icon or a drawing before it if wanted. `hug` makes it no wider than it needs."""

    def __init__(
        self,
        text: str,
        on_tap: Act | None = None,
        tone: Tone = "plain",
        icon: str | None = None,
        art: Drawing | None = None,
        hug: bool = False,
        align: str = "center",
        style: theme.Style = "label",
        **kw: Any,
    ) -> None:
        colour, self._ink = _TONES[tone]
        self.label = Text(text, style, self._ink, align) if text else None
        self._icon = Icon(icon, self._ink) if icon else None
        self._picture = Art(art, 36) if art else self._icon
        kw.setdefault("name", text)
        super().__init__(self._picture, self.label, on_tap=on_tap, colour=colour, folded=tone == "primary", **kw)
        if hug:
            self.size_hint_x, self.width = None, self.natural_width

    @property
    def natural_width(self) -> float:
        parts = [self._picture.width] if self._picture else []
        parts += [self.label.natural_width] if self.label else []
        inside = sum(parts) + self.spacing * (len(parts) - 1)
        return float(max(dp(TARGET_DP), inside + self.padding[0] + self.padding[2]))

    def _restyle(self, *_: object) -> None:
        super()._restyle()
        if self._icon:
            self._icon.tint = theme.faded(theme.SOFT_INK, 0.5) if self.disabled else self._ink


class IconButton(Button):
    """A square button that shows only a sign, such as a stepper's plus. One that needs a word is a ToolButton."""

    def __init__(self, icon: str, name: str, on_tap: Act | None = None, tone: Tone = "plain", **kw: Any) -> None:
        super().__init__("", on_tap, tone, icon, hug=True, name=name, **kw)


class ToolButton(Tappable):
    """An icon with a word under it. It is `wide` dp across, or with None shares its row with the others."""

    def __init__(
        self, icon: str, word: str, on_tap: Act | None, tone: Tone = "plain", wide: float | None = 68, **kw: Any
    ) -> None:
        colour, self._ink = _TONES[tone]
        self._icon = Icon(icon, self._ink, 22, pos_hint={"center_x": 0.5})
        face = Column(self._icon, Fitted(word, 14, self._ink, "center"), gap=0, fill=True)
        kw.setdefault("name", word)
        kw |= {"width": dp(wide)} if wide else {}
        super().__init__(face, on_tap=on_tap, colour=colour, tall=54, padding=(dp(2), dp(6), dp(2), dp(6)), **kw)

    def _restyle(self, *_: object) -> None:
        super()._restyle()
        self._icon.tint = theme.faded(theme.SOFT_INK, 0.5) if self.disabled else self._ink


class Choice(Flow, Generic[T]):
    """One of several values, each shown by its label. The chosen one is ticked."""

    def __init__(self, labels: Mapping[T, str], value: T | None, on_choose: Callable[[T], object], **kw: Any) -> None:
        super().__init__(**kw)
        self._labels, self.value, self._on_choose = labels, value, on_choose
        self._fill()

    def _fill(self) -> None:
        self.show(*(self._button(value, label) for value, label in self._labels.items()))

    def _button(self, value: T, label: str) -> Button:
        def choose() -> None:
            self.value = value
            self._fill()
            self._on_choose(value)

        return Button(label, choose, "chosen", "tick") if value == self.value else Button(label, choose)


class Toggle(Row):
    """A box to tick, and what ticking it means."""

    def __init__(self, text: str, value: bool, on_change: Callable[[bool], object], **kw: Any) -> None:
        super().__init__(**kw)
        self._text, self.value, self._on_change = text, value, on_change
        self._fill()

    def _fill(self) -> None:
        self.show(
            Tappable(
                Icon("tick" if self.value else "close"),
                Text(self._text, "label"),
                Text("On" if self.value else "Off", "label", theme.SOFT_INK, hug=True),
                on_tap=self._flip,
                name=self._text,
                colour=theme.GOLD if self.value else theme.CARD,
            )
        )

    def _flip(self) -> None:
        self.value = not self.value
        self._fill()
        self._on_change(self.value)


class Stepper(Row):
    """A whole number between a minus and a plus, which are named "Less NAME" and "More NAME"."""

    def __init__(
        self, name: str, value: int, on_change: Callable[[int], object], low: int = 0, high: int = 99, step: int = 1
    ) -> None:
        self.value, self._on_change, self._low, self._high = value, on_change, low, high
        self._less = IconButton("minus", f"Less {name}", lambda: self._change(-step))
        self._more = IconButton("plus", f"More {name}", lambda: self._change(step))
        self._less.repeats = self._more.repeats = True
        width = theme.font_px("heading") * 0.7 * max(2, len(str(high)), len(str(value)))
        self._number = Text("", "heading", align="center", size_hint_x=None, width=width)
        super().__init__(self._less, self._number, self._more, gap=4, width=width + 2 * self._less.width + dp(8))
        self._fill()

    def _fill(self) -> None:
        self._number.text = str(self.value)
        self._less.disabled, self._more.disabled = self.value <= self._low, self.value >= self._high

    def _change(self, by: int) -> None:
        self.value = min(self._high, max(self._low, self.value + by))
        self._fill()
        self._on_change(self.value)
