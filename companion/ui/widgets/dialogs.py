"""Slips laid over the screen: dialogs, which wait for an answer, and toasts, which do not."""

from collections.abc import Mapping
from typing import Any

from kivy.clock import Clock
from kivy.core.window import Window
from kivy.input import MotionEvent
from kivy.properties import BooleanProperty
from kivy.uix.widget import Widget

from companion.ui import stage, theme
from companion.ui.theme import MARGIN_DP, dp, sp
from companion.ui.widgets.buttons import Act, Button, Tone, ToolButton
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.pictures import Icon
from companion.ui.widgets.scroll import BAR_DP, Scroll
from companion.ui.widgets.text import Text

LONGEST_TITLE = 70  # Characters. A title stays in view while the body scrolls, so it must leave the body room.
TOAST_S = 2.5
READING_S_PER_LETTER = 0.06  # An eight-year-old's pace.


class Dialog(Widget):
    """A title, a body that scrolls if it must, and buttons that stay in view. `opaque` hides the screen behind."""

    opaque = BooleanProperty(False)
    holds_typing = False  # Then a stray tap outside does not close it.
    secret = False  # Kept from browsers that only watch.

    def __init__(self, title: str, *body: Widget | None, wide: float = 520, on_close: Act | None = None, **kw: Any):
        super().__init__(**kw)
        self._wide, self._on_close = wide, on_close
        self.body = Scroll(*body, size_hint_y=None)
        self.footer = Flow()
        heading = Text(title, "heading", one_line=len(title) > LONGEST_TITLE)
        close = ToolButton("close", "Close", self.close, wide=54)
        self._card = Card(Row(heading, close), self.body, self.footer, raised=True)
        self._card.padding = dp(MARGIN_DP), dp(MARGIN_DP - 4), dp(MARGIN_DP), dp(MARGIN_DP)
        self.add_widget(self._card)
        place = Clock.create_trigger(self._place, -1)
        self.bind(size=place)
        self._card.bind(height=place)
        self.body.column.bind(height=place)

    def button(self, text: str, act: Act | None = None, tone: Tone = "plain", **kw: Any) -> Button:
        """A button, for the body or the footer, that closes the dialog and then acts."""

        def answer() -> None:
            self.close()
            if act:
                act()

        return Button(text, answer, tone, **kw)

    def open(self) -> "Dialog":
        Window.add_widget(self)
        return self

    def close(self) -> None:
        if self.parent:
            for widget in self.walk(restrict=True):
                if getattr(widget, "focus", False):
                    widget.focus = False
            Window.remove_widget(self)
            if self._on_close:
                self._on_close()

    def conceal(self) -> None:
        """Another device has become the screen: put the secret away."""
        self.close()

    def key(self, name: str) -> bool:
        """Take a key press, and say whether it meant anything."""
        return False

    def _place(self, *_: object) -> None:
        card = self._card
        card.width = min(sp(self._wide) + dp(BAR_DP), self.width - dp(12))
        card.do_layout()
        room = self.height - dp(12) - (card.height - self.body.height)
        self.body.height = max(0, min(self.body.column.height, room))
        card.pos = round(self.center_x - card.width / 2), round(self.center_y - card.height / 2)

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if self._card.collide_point(*touch.pos):
            super().on_touch_down(touch)
        elif not touch.is_mouse_scrolling and not (self.opaque or self.holds_typing):
            self.close()
        return True


def dialogs() -> list[Dialog]:
    """Those that are open, topmost first."""
    return [child for child in Window.children if isinstance(child, Dialog)]


def ask(title: str, text: str, answers: Mapping[str, Act | None]) -> Dialog:
    """Put a question. The first answer is the one to stand out."""
    dialog = Dialog(title, Text(text) if text else None)
    tones: list[Tone] = ["plain" if index else "primary" for index in range(len(answers))]
    dialog.footer.show(*map(dialog.button, answers, answers.values(), tones))
    return dialog.open()


def tell(title: str, text: str) -> Dialog:
    return ask(title, text, {"OK": None})


class Toast(Card):
    """A line that goes away by itself. Taps pass through it."""

    def __init__(self, text: str, bad: bool) -> None:
        self.text = text
        label, room = Text(text, max_lines=4), stage.size_px()[0]
        width = min(label.natural_width + dp(60), room - dp(40), sp(640))
        colour = theme.BAD_WASH if bad else theme.WARN_WASH
        super().__init__(
            Row(Icon("warning" if bad else "tick"), label), colour=colour, pad=12, width=width, raised=True
        )
        self.pos = round((room - width) / 2), dp(76)

    def close(self, *_: object) -> None:
        Window.remove_widget(self)


def clear_toast() -> None:
    for old in [child for child in Window.children if isinstance(child, Toast)]:
        old.close()


def toast(text: str, bad: bool = False) -> None:
    clear_toast()
    slip = Toast(text, bad)
    Window.add_widget(slip)
    Clock.schedule_once(slip.close, TOAST_S + READING_S_PER_LETTER * len(text))
