"""A mode decides what a touch on the table means just now, and what is shown about it."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Protocol

from kivy.uix.widget import Widget

from companion.play.computer.lessons import lesson
from companion.play.intents import EndGo, Request
from companion.play.session import Session
from companion.play.updates import Order, Snapshot
from companion.rules import Point, State, options, prompt
from companion.rules.commands import Command
from companion.rules.spelling import sentence
from companion.ui.shell import Shell
from companion.ui.table.marks import Mark
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Act, Button


class Host(Protocol):
    """What the modes, the panel, the menus and the keyboard may ask of the play screen."""

    app: Shell
    session: Session
    snapshot: Snapshot
    table: TableView

    @property
    def state(self) -> State: ...
    @property
    def mode(self) -> Mode: ...
    @property
    def order(self) -> Order | None: ...
    def ask(self, intent: Request, then: Act | None = None) -> None: ...
    def send(self, *commands: Command, then: Act | None = None) -> None: ...
    def attempt(self, *commands: Command) -> None: ...
    def refuse(self, why: str) -> None: ...
    def update(self) -> None: ...
    def back(self) -> None: ...
    def use(self, tool: Mode | None) -> None: ...
    def pick(self, figure_id: str) -> None: ...
    def toggle(self, tool: type[Tool]) -> None: ...
    def tap(self, point: Point, figure_id: str | None) -> None: ...
    def confirm(self) -> None: ...
    def turn_view(self) -> None: ...
    def toggle_sound(self) -> None: ...
    def put_right(self, figure_id: str) -> None: ...


class Mode:
    """The screen shows the mode afresh after every touch that it passes on, and after every change to the game."""

    draws = False  # Whether a drag is a stroke of the pen, rather than a pull on a figure or the table.

    def __init__(self, screen: Host) -> None:
        self.screen = screen
        self.selected: tuple[str, ...] = ()

    @property
    def state(self) -> State:
        return self.screen.state

    @property
    def busy(self) -> bool:
        """Whether the players are in the middle of something, so that the story should keep out of the way."""
        return True

    @property
    def secret(self) -> bool:
        """Whether it shows something that only the player to act may see."""
        return False

    @property
    def holds_view(self) -> bool:
        """Whether the whole table must stay in view."""
        return False

    def conceal(self) -> None:
        """Put the secret away."""

    def changed(self) -> None:
        """The game has moved on, or this phase has just begun."""

    def select(self, figure_id: str) -> None:
        """A figure was pointed at, or is to be shown."""

    def pick(self, figure_id: str) -> None:
        """A figure was chosen. If it waits only for the go in hand, that ends."""
        if self.is_next(figure_id):
            self.end_go(partial(self.select, figure_id))
        else:
            self.select(figure_id)

    def is_next(self, figure_id: str) -> bool:
        """Whether a figure's go would come if the one in hand were ended."""
        return False

    def end_go(self, then: Act | None = None) -> None:
        self.screen.ask(EndGo(next(iter(self.selected), None)), then)

    def cancel(self) -> bool:
        """Take one step back, and say whether there was one to take."""
        return False

    def tap(self, point: Point, figure_id: str | None) -> None:
        if figure_id:
            self.select(figure_id)

    def can_drag(self, figure_id: str) -> bool:
        return False

    def drag(self, figure_id: str, point: Point, done: bool) -> None:
        pass

    def stroke(self, points: Sequence[Point], done: bool) -> None:
        pass

    def number(self, face: int) -> None:
        """A number from 1 to 6 was typed."""

    def headline(self) -> tuple[str, str | None]:
        """What is awaited, and from whom."""
        if outcome := self.state.outcome:  # The last blow is playing out, and the victory page follows.
            return sentence(f"{outcome.winner} wins!") if outcome.winner else "A draw!", outcome.winner
        return prompt(self.state), self.state.to_act

    def marks(self) -> list[Mark]:
        return []

    def cards(self) -> list[Widget | None]:
        """What the panel shows."""
        return []

    def buttons(self) -> list[Widget]:
        """What is pinned below the panel. Enter presses the first."""
        return []

    def set(self, name: str, value: object) -> None:
        """For buttons: change one thing, and show it."""
        setattr(self, name, value)
        self.screen.update()


class Tool(Mode):
    """A mode that borrows the table for a moment."""

    @classmethod
    def is_offered(cls, state: State) -> bool:
        """Whether it has a button. One stays in its place while the computer plays, so that the rest do not shift."""
        return options.uses_positions(state.setup)

    @classmethod
    def is_usable(cls, state: State) -> bool:
        return cls.is_offered(state) and lesson(state) is None

    def cancel(self) -> bool:
        self.screen.use(None)
        return True

    def buttons(self) -> list[Widget]:
        return [Button("Done", self.cancel, icon="close")]
