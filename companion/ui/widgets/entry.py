"""Typing words and numbers, with a keyboard or without one."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from kivy.uix.textinput import TextInput

from companion.setup.lengths import length_mm
from companion.ui import theme
from companion.ui.theme import TARGET_DP, dp
from companion.ui.widgets.buttons import Button, Choice, IconButton
from companion.ui.widgets.dialogs import Dialog
from companion.ui.widgets.layout import Column, Row, Slip
from companion.ui.widgets.text import Text

LONGEST = 200  # Characters: more than any name or address needs, and far less than a texture can hold.
_LETTERS = ("qwertyuiop", "asdfghjkl'", "zxcvbnm-.")
_SIGNS = ("1234567890", ":/@_?=&#,!", "éèëáäöüñç")


class Field(TextInput):
    """The line that is typed on."""

    repeats = True  # A double tap selects a word.

    def __init__(self, text: str, hint: str, longest: int) -> None:
        self.name, self.longest = hint, longest
        size = theme.font_px("body")
        height = max(dp(TARGET_DP), size * 2)
        super().__init__(
            text=text,
            hint_text=hint,
            multiline=False,
            write_tab=False,
            use_bubble=False,
            use_handles=False,
            font_size=size,
            font_name=theme.font_for(text, "body"),
            background_normal="",
            background_active="",
            background_color=(0, 0, 0, 0),
            foreground_color=theme.INK,
            hint_text_color=theme.faded(theme.SOFT_INK, 0.8),
            cursor_color=theme.ACCENT,
            cursor_width=dp(2),
            selection_color=theme.faded(theme.GOLD, 0.5),
            padding=(dp(12), (height - size * 1.2) / 2, dp(12), 0),
            size_hint_y=None,
            height=height,
        )
        self.bind(text=lambda _, typed: setattr(self, "font_name", theme.font_for(typed, "body")))

    def insert_text(self, substring: str, from_undo: bool = False) -> None:
        super().insert_text(_printable(substring)[: max(0, self.longest - len(self.text))], from_undo)

    def _create_line_label(self, text: str, hint: bool = False) -> Any:
        """Kivy's own, which draws the line. What was typed is kept as it is."""
        return super()._create_line_label(theme.drawable(text, "\N{WHITE STAR}"), hint)

    def replace_text(self, text: str) -> None:
        """Take a whole line from a tablet's keyboard, cleaned as typed letters are."""
        self.text = _printable(text)[: self.longest]


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


class _Line(Row, Slip):
    """A field on white paper."""

    def __init__(self, field: Field) -> None:
        super().__init__(field)
        self.fill = theme.WHITE


class Entry(Row):
    """A line to type on, with a button that brings up keys on the screen. Tests find it by its hint."""

    def __init__(
        self, text: str, on_change: Callable[[str], object], hint: str = "", longest: int = LONGEST, **kw: Any
    ) -> None:
        self.field = Field(text, hint, longest)
        self.field.bind(text=lambda _, typed: on_change(typed))

        def keys() -> None:
            ask_text(hint, self.field.text, partial(setattr, self.field, "text"), longest)

        super().__init__(_Line(self.field), IconButton("keyboard", f"Keys for {hint}", keys), **kw)


class _Keys(Column):
    def __init__(self, field: Field) -> None:
        super().__init__(gap=4)
        self._field = field
        self._lay(_LETTERS, capitals=not field.text)

    def _lay(self, rows: tuple[str, ...], capitals: bool) -> None:
        def press(letter: str) -> None:
            self._field.insert_text(letter)
            if capitals:
                self._lay(rows, False)

        def key(letter: str) -> Button:
            return Button(letter, partial(press, letter), padding=(0, 0, 0, dp(3)))

        lines = [Row(*map(key, row.upper() if capitals else row), gap=3) for row in rows]
        lines[-1].add(IconButton("erase", "Erase", self._field.do_backspace))
        other, label = (_SIGNS, "123 é") if rows is _LETTERS else (_LETTERS, "abc")
        shift = IconButton("up", "Capitals", partial(self._lay, rows, not capitals), "chosen" if capitals else "plain")
        swap = Button(label, partial(self._lay, other, False), hug=True)
        self.show(*lines, Row(shift, swap, Button("Space", partial(press, " ")), gap=3))


def ask_text(title: str, text: str, on_done: Callable[[str], object], longest: int = LONGEST) -> Dialog:
    field = Field(text, title, longest)
    field.unfocus_on_touch = False
    dialog = Dialog(title, _Line(field), _Keys(field), wide=640)
    done = dialog.button("Done", lambda: on_done(field.text.strip()), "primary")
    dialog.footer.show(done)
    field.bind(text=lambda _, typed: setattr(dialog, "holds_typing", typed != text))
    field.bind(on_text_validate=lambda _: done.tap())
    dialog.open()
    field.focus = True
    return dialog


LENGTH_UNITS = ("mm", "cm", "in")


class NumberPad(Dialog):
    """Asks for a number from `low` to `high`. A length may be typed in any of LENGTH_UNITS, and is given in `unit`."""

    def __init__(
        self,
        title: str,
        on_done: Callable[[float], object],
        low: float,
        high: float,
        unit: str = "",
        whole: bool = True,
    ) -> None:
        self._on_done, self._low, self._high, self._unit, self._whole = on_done, low, high, unit, whole
        self._typed, self._typed_unit = "", unit
        self._display = Text("", "title", align="center")
        rows = [Row(*(Button(sign, partial(self.key, sign)) for sign in row), gap=4) for row in ("123", "456", "789")]
        point = Button(".", partial(self.key, "."), disabled=whole)
        last = Row(point, Button("0", partial(self.key, "0")), Button("Erase", partial(self.key, "backspace")), gap=4)
        self._limits = Text("", "small", theme.SOFT_INK, "center")
        units = (
            Choice({each: each for each in LENGTH_UNITS}, unit, self._set_unit, cell=80, gap=4)
            if unit in LENGTH_UNITS
            else None
        )
        super().__init__(title, self._display, self._limits, Column(units, *rows, last, gap=4), wide=340)
        self._done = Button("Done", partial(self.key, "enter"), "primary")
        self.footer.show(self._done)
        self.key("backspace")

    def key(self, name: str) -> bool:
        if name == "enter":
            if not self._done.disabled:
                self.close()
                self._on_done(int(self._typed) if self._whole else self._value())
            return True
        if name == "backspace":
            self._typed = self._typed[:-1]
        elif name in (".", ",") and not self._whole and "." not in self._typed:
            self._typed = (self._typed or "0") + "."
        elif name in set("0123456789"):
            self._typed = (self._typed + name)[:7]
        else:
            return False
        self._show()
        return True

    def _set_unit(self, unit: str) -> None:
        self._typed_unit = unit
        self._show()

    def _scale(self) -> float:
        """One of the unit being typed, in the unit that was asked for."""
        return length_mm(f"1 {self._typed_unit}") / length_mm(f"1 {self._unit}") if self._unit in LENGTH_UNITS else 1

    def _value(self) -> float:
        return round(float(self._typed) * self._scale(), 6)

    def _show(self) -> None:
        # Rounded inward, so that the limits shown are themselves allowed.
        low = math.ceil(round(self._low / self._scale() * 100, 6)) / 100
        high = math.floor(round(self._high / self._scale() * 100, 6)) / 100
        self._limits.text = f"From {low:g} to {high:g} {self._typed_unit}".strip()
        self._display.text = f"{self._typed or '?'} {self._typed_unit}".strip()
        self.holds_typing = bool(self._typed)
        self._done.disabled = not (self._typed and self._low <= self._value() <= self._high)
