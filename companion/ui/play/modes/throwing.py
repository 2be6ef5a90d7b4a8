"""Aiming a throw, of a tile or of a figure."""

from collections.abc import Iterator
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import events as ev
from companion.rules import queries
from companion.rules.commands import Spin, Throw
from companion.ui import theme
from companion.ui.play.modes.mode import Host
from companion.ui.play.motion import place_of, trains_of, wraps
from companion.ui.play.preview import CommandPreview
from companion.ui.table.marks import Mark, Phantom, Tag, Trail
from companion.ui.widgets.buttons import Stepper, ToolButton
from companion.ui.widgets.layout import Row

_SPIN_NAMES: dict[Spin, str] = {"cw": "Clockwise", "ccw": "Anticlockwise"}


class Aim:
    """Which way and how far. It keeps to what the thrower may do."""

    def __init__(self, screen: Host) -> None:
        self._screen = screen
        self.spin: Spin = "cw"
        self.squares = 1

    def _spins(self, thrower: str) -> tuple[Spin, ...]:
        return queries.spins(self._screen.state, thrower)

    def throw(self, thrower: str, target: str) -> Throw:
        ways = self._spins(thrower)
        self.spin = self.spin if self.spin in ways else ways[0]
        self.squares = max(1, min(self.squares, self._screen.state.figures[thrower].throw_range))
        return Throw(thrower, target, self.spin, self.squares)

    def controls(self, thrower: str) -> Widget:
        ways = [
            ToolButton(way, word, partial(self._set, way, None), "chosen" if way == self.spin else "plain", None)
            for way, word in _SPIN_NAMES.items()
            if way in self._spins(thrower)
        ]
        most = self._screen.state.figures[thrower].throw_range
        return Row(*ways, Stepper("squares", self.squares, partial(self._set, None), 1, most))

    def _set(self, spin: Spin | None, squares: int | None) -> None:
        self.spin, self.squares = spin or self.spin, squares or self.squares
        self._screen.update()

    def words(self) -> str:
        return f"Throw it {self.squares}, {_SPIN_NAMES[self.spin].lower()}"


def throw_marks(preview: CommandPreview) -> Iterator[Mark]:
    """The thrown one's path hop by hop, where everybody lands, and what each loses."""
    state, trains = preview.before, trains_of(preview.before, preview.events)
    fainting = {event.figure for event in preview.events if isinstance(event, ev.Fell)}
    here = place_of(state.figures[trains[0][0].figure]) if trains else None
    for train in trains:
        there = place_of(train[0])
        if here and there:
            yield Trail((here, there), theme.ACCENT, dashed=wraps(state, here, there), arrow=True)
        here = there
    for rider in trains[-1] if trains else ():
        landing = place_of(rider)
        if landing:
            yield Phantom(state.figures[rider.figure], landing)
        if rider.damage and state.figures[rider.figure].endurance is not None:
            faints = ", faints" * (rider.figure in fainting)
            yield Tag(landing or rider.figure, f"-{rider.damage}{faints}", theme.BAD_WASH, beside=rider.figure)
