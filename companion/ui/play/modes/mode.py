"""A mode decides what a touch on the table means just now, and what is shown about it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Protocol

from kivy.uix.widget import Widget

from companion.play.intents import Request
from companion.play.session import Session
from companion.play.updates import Snapshot
from companion.rules import Point, State, prompt
from companion.rules.commands import Command
from companion.ui.shell import Shell
from companion.ui.table.marks import Mark
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Act


class Host(Protocol):
    """What a mode may ask of the play screen."""

    app: Shell
    session: Session
    snapshot: Snapshot
    table: TableView

    @property
    def state(self) -> State: ...
    @property
    def mode(self) -> Mode: ...
    def ask(self, intent: Request, then: Act | None = None) -> None: ...
    def send(self, *commands: Command, then: Act | None = None) -> None: ...
    def attempt(self, *commands: Command) -> None: ...
    def refuse(self, why: str) -> None: ...
    def update(self) -> None: ...
    def back(self) -> None: ...
    def use(self, tool: Mode | None) -> None: ...
    def pick(self, figure_id: str) -> None: ...
    def tap_figure(self, figure_id: str) -> None: ...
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
        """The game has moved on."""

    def select(self, figure_id: str) -> None:
        """A figure was pointed at, or is to be shown."""

    def pick(self, figure_id: str) -> None:
        """A figure was picked from a list."""
        self.select(figure_id)

    def cancel(self) -> bool:
        """Take one step back, and say whether there was one to take."""
        return False

    def tap(self, point: Point, figure_id: str | None) -> None:
        pass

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
