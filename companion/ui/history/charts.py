"""Bars and lines. Every mark has its name or number beside it, so colour is never the only sign."""

import math
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from kivy.clock import Clock
from kivy.graphics import Color, Ellipse, Line, Rectangle
from kivy.uix.widget import Widget

from companion.errors import CompanionError
from companion.journal import PlayerProfile
from companion.rules.spelling import key
from companion.ui import theme
from companion.ui.history.parts import clipped
from companion.ui.paint import lettering
from companion.ui.theme import Colour, dp, sp
from companion.vision import colour_rgb

COLOURS = (theme.ACCENT, theme.SKY, theme.GOOD, theme.WARN, theme.rgb(122, 78, 160), theme.INK)
LIGHTEST = 0.45  # A paler colour is darkened to this, to be read on a card and under white numbers.
ALIKE = 0.25  # Two colours closer than this cannot be told apart on a thin line.
MOST_DOTS = 40  # On a longer line they would run together.


class Part(NamedTuple):
    """A stretch of a bar."""

    value: float
    label: str
    colour: Colour


class Curve(NamedTuple):
    """A line, with the name written at its end."""

    name: str
    points: Sequence[tuple[float, float]]
    colour: Colour


def colours_for(names: Sequence[str], players: Sequence[PlayerProfile]) -> list[Colour]:
    """The colour that each player is named after, or else that of their army, or else one that nobody has."""
    armies = {key(profile.name): profile.colour for profile in players}
    chosen: dict[str, Colour] = {}

    def claim(name: str, colour: Colour | None) -> None:
        if colour and name not in chosen and all(math.dist(colour, other) > ALIKE for other in chosen.values()):
            chosen[name] = colour

    for name in names:
        claim(name, _readable(name))
    for name in names:
        claim(name, _readable(armies.get(key(name), "")))
    for name, spare in product(names, COLOURS):
        claim(name, spare)
    return [chosen.get(name, theme.SOFT_INK) for name in names]


def _readable(word: str) -> Colour | None:
    try:
        colour = theme.rgb(*colour_rgb(word))
    except CompanionError:
        return None
    lightness = 0.3 * colour[0] + 0.6 * colour[1] + 0.1 * colour[2]
    return theme.mixed(colour, theme.rgb(0, 0, 0), 1 - LIGHTEST / max(lightness, LIGHTEST))


class _Chart(Widget):
    def __init__(self, height: float) -> None:
        super().__init__(size_hint_y=None, height=height)
        redraw = Clock.create_trigger(self._redraw, -1)
        self.bind(pos=redraw, size=redraw)
        redraw()

    def _redraw(self, *_: object) -> None:
        self.canvas.clear()
        with self.canvas:
            self._draw()

    def _draw(self) -> None:
        raise NotImplementedError

    def _width_of(self, text: str) -> float:
        return float(lettering(text, theme.font_px("small")).width)

    def _write(self, text: str, x: float, y: float, colour: Colour, anchor: float = 0.5) -> None:
        """`anchor` is how far along the text `x` lies."""
        texture = lettering(text, theme.font_px("small"))
        Color(*colour)
        Rectangle(
            texture=texture, size=texture.size, pos=(round(x - texture.width * anchor), round(y - texture.height / 2))
        )


class Bar(_Chart):
    """Parts end to end, as shares of `whole`. Each is widened if its label needs it."""

    def __init__(self, parts: Sequence[Part], whole: float) -> None:
        self.parts, self._whole = [part for part in parts if part.value], whole or 1
        super().__init__(sp(28))

    def _draw(self) -> None:
        Color(*theme.faded(theme.KRAFT, 0.4))
        Rectangle(pos=self.pos, size=self.size)
        widths = [
            max(self.width * part.value / self._whole, self._width_of(part.label) + dp(12)) for part in self.parts
        ]
        x = self.x
        for part, width in zip(self.parts, widths, strict=True):
            if sum(widths) > self.width:
                widest = width == max(widths)
                width -= (sum(widths) - self.width) / widths.count(max(widths)) if widest else 0
            Color(*part.colour)
            Rectangle(pos=(x, self.y), size=(max(0, width - dp(2)), self.height))
            self._write(part.label, x + width / 2 - dp(1), self.center_y, theme.WHITE)
            x += width


class LineChart(_Chart):
    """Curves over a shared scale. `ends` name the left and right ends of the horizontal axis."""

    def __init__(self, curves: Sequence[Curve], ends: tuple[str, str], unit: str = "", tall: float = 220) -> None:
        self.curves, self._ends, self._unit = curves, ends, unit
        super().__init__(dp(tall))

    def _draw(self) -> None:
        xs, ys = zip(*(point for curve in self.curves for point in curve.points), strict=True)
        ticks = _ticks(min(ys), max(ys))
        labels = [f"{tick:g}{self._unit}" for tick in ticks]
        names = [clipped(curve.name, 12) for curve in self.curves]
        left = self.x + max(map(self._width_of, labels)) + dp(10)
        right = max(left + 1, self.right - max(map(self._width_of, names)) - dp(12))
        bottom, top = self.y + sp(30), self.top - sp(12)
        first, span = min(xs), max(xs) - min(xs)

        def across(x: float) -> float:
            return float(left + (right - left) * ((x - first) / span if span else 1))

        def up(y: float) -> float:
            return float(bottom + (top - bottom) * (y - ticks[0]) / (ticks[-1] - ticks[0]))

        for tick, label in zip(ticks, labels, strict=True):
            Color(*theme.KRAFT)
            Rectangle(pos=(left, round(up(tick))), size=(right - left, dp(1)))
            self._write(label, left - dp(8), up(tick), theme.SOFT_INK, 1)
        self._write(self._ends[0], left, self.y + sp(10), theme.SOFT_INK, 0)
        self._write(self._ends[1], right, self.y + sp(10), theme.SOFT_INK, 1)
        heights = _spread([up(curve.points[-1][1]) for curve in self.curves], sp(20), top)
        for number, curve in enumerate(self.curves):
            colour, places = curve.colour, [(across(x), up(y)) for x, y in curve.points]
            Color(*colour)
            Line(points=places[:: 1 + len(places) // 400] + places[-1:], width=dp(1.5), joint="bevel")
            for x, y in places if len(places) <= MOST_DOTS else places[-1:]:
                Ellipse(pos=(x - dp(5), y - dp(5)), size=(dp(10), dp(10)))
            Color(*theme.faded(colour, 0.5))
            Line(points=[places[-1], (right + dp(6), heights[number])], dash_length=dp(3), dash_offset=dp(4))
            self._write(names[number], right + dp(10), heights[number], colour, 0)


def _ticks(least: float, most: float) -> list[float]:
    """Up to five or six round numbers that span the values."""
    rough = max(most - least, 4) / 4
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first = math.floor(least / step)
    return [step * count for count in range(first, max(first + 1, math.ceil(most / step)) + 1)]


def _spread(heights: list[float], apart: float, top: float) -> list[float]:
    """The heights, lowered or raised until no two labels overlap."""
    order = sorted(range(len(heights)), key=heights.__getitem__)
    spread = list(heights)
    for lower, higher in pairwise(order):
        spread[higher] = max(spread[higher], spread[lower] + apart)
    for index in reversed(order):
        spread[index] = min(spread[index], top)
        top = spread[index] - apart
    return spread
