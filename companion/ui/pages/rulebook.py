"""The rules of each game, as the printed kit has them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kivy.clock import Clock
from kivy.graphics import PopMatrix, PushMatrix, Translate
from kivy.uix.widget import Widget

from companion.kit.art.picture import Picture
from companion.kit.content.rules_text import ABOUT_RULINGS, FAMILY, RULING, Section, pages
from companion.rules import RULESETS, GameName
from companion.rules.options import OPTIONS, TITLES
from companion.ui import stage, theme
from companion.ui.screen import Screen
from companion.ui.table import pen
from companion.ui.widgets.buttons import Choice
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell

DIAGRAM_DP = 620  # The widest that one is drawn.


class RulesScreen(Screen):
    def __init__(self, app: Shell, game: GameName = "indignity") -> None:
        super().__init__(app)
        self._game = game

    def build(self) -> Widget:
        self._text = Scroll(gap=12)
        self._turn_to(self._game)
        return self.page("Rules", Choice(TITLES, self._game, self._turn_to), self._text)

    def _turn_to(self, game: GameName) -> None:
        self._game, page = game, pages()[game]
        choices = (
            Column(Text(option.title, "label"), Text(f"{option.help} Usually {option.default}."), gap=0)
            for option in OPTIONS[game]
        )
        self._text.offset = 0
        self._text.show(
            Text(page.tagline, "heading", theme.ACCENT),
            *map(self._section, page.sections),
            *(() if RULESETS[game].on_board else self._family()),
            Card(Text("Options at set-up", "heading"), *choices),
            Text(ABOUT_RULINGS, "small", theme.SOFT_INK),
        )

    def _family(self) -> list[Widget]:
        return [Text(FAMILY.title, "heading", theme.ACCENT), Text(FAMILY.tagline), *map(self._section, FAMILY.sections)]

    def _section(self, section: Section) -> Widget:
        picture = section.picture
        return Card(
            Text(section.heading, "heading"),
            picture and Diagram(picture),
            Text(picture.caption, "small", theme.SOFT_INK, "center") if picture and picture.caption else None,
            *self._table(section.table),
            *(
                Text(f"{RULING}: {rule.text}", colour=theme.SKY) if rule.ruling else Text(rule.text)
                for rule in section.rules
            ),
        )

    def _table(self, rows: tuple[tuple[str, ...], ...]) -> list[Widget]:
        """A line to each row, since columns would not fit beside one another in large text."""
        lines = []
        for name, *cells in rows[1:]:
            facts = "; ".join(
                f"{title}: {cell}" if title else cell for title, cell in zip(rows[0][1:], cells, strict=True) if cell
            )
            lines.append(Row(Text(name, "label", size_hint_x=0.3), Text(facts, "small")))
        return lines


class Diagram(Widget):
    def __init__(self, picture: Picture) -> None:
        super().__init__(size_hint_y=None)
        self._picture = picture
        self._scale = 0.0
        self._shift = Translate()
        self._paint_soon = Clock.create_trigger(self._paint_if_showing)
        self.bind(pos=self._place, width=self._place)

    def _place(self, *_: object) -> None:
        width = min(self.width, theme.sp(DIAGRAM_DP))
        self.height = width * self._picture.height / self._picture.width
        self._shift.xy = round(self.center_x - width / 2), round(self.y)
        self._paint_soon()

    def _paint_if_showing(self, *_: object) -> None:
        scale = self.height / self._picture.height
        if scale != self._scale and self.top > -stage.size_px()[1]:
            self._scale = scale
            self.canvas.clear()
            with self.canvas:
                PushMatrix()
                self._shift = Translate(*self._shift.xy)
                self._paint(scale)
                PopMatrix()

    def _paint(self, scale: float) -> None:
        for shape in self._picture.shapes:
            points = [(x * scale, y * scale) for x, y in shape.points]
            if shape.fill:
                pen.fill([points], theme.rgb(*shape.fill))
            if shape.stroke:
                pen.stroke(points, theme.rgb(*shape.stroke), shape.width * scale / theme.dp(1), closed=bool(shape.fill))
        for label in self._picture.labels:
            middle = label.x * scale, (label.y + label.size * 0.35) * scale
            pen.write(label.text, middle, label.size * scale * 0.92, theme.rgb(*label.colour))
