"""What each game must supply to the engine. Its `Ruleset` names the subclass that does."""

import pkgutil
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, ClassVar, NamedTuple

from companion.rules.commands import Command, Spin, Throw
from companion.rules.content import Content
from companion.rules.games.dizzy.train import Train
from companion.rules.geometry.bodies import Geometry
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Problem, Target
from companion.rules.rulesets import ruleset

Handlers = dict[type, Callable[[Draft, Any], None]]
Survey = tuple[Geometry, Geometry, dict[str, Target]]  # Where a move can end, the zones nearby, and each enemy.


class Unit(NamedTuple):
    """What a player counts lengths in."""

    name: str
    mm: float


class Strength(NamedTuple):
    """What an army has left, out of what it began with."""

    left: int
    full: int
    unit: str  # A plural, such as "points".


class Mechanics(ABC):
    """How one game is set up and played. It holds no state."""

    handlers: ClassVar[Handlers]  # Each command that the game has, and the rule that carries it out.

    @abstractmethod
    def ready_made(self, content: Content) -> dict[str, tuple[Figure, ...]]:
        """The armies that the content offers, by name, with no ids or player."""

    @abstractmethod
    def completer(self, setup: Setup) -> Callable[[Figure], Figure]:
        """A function that fills in a figure's size and strength."""

    @abstractmethod
    def problems(self, setup: Setup) -> Iterator[Problem]:
        """How a completed set-up breaks this game's rules of deployment."""

    @abstractmethod
    def lay_out(self, setup: Setup) -> Setup:
        """The set-up with a legal place for every piece that has none."""

    @abstractmethod
    def await_placing(self, draft: Draft, last: str | None) -> None:
        """Ask the next player after `last` who has a piece to put down, or else begin to play."""

    @abstractmethod
    def begin(self, draft: Draft) -> None:
        """Emit the events that follow `Started`."""

    def after_command(self, draft: Draft) -> None:  # noqa: B027 (Most games have nothing to add.)
        """Emit whatever follows from the position, such as a stalemate."""

    @abstractmethod
    def to_place(self, state: State) -> list[Figure]:
        """The pieces that the awaited player may put down."""

    @abstractmethod
    def placings(self, state: State, figure: Figure) -> Iterator[Command]:
        """Ways to put a piece down, some of which may be refused."""

    @abstractmethod
    def doings(self, state: State, figure: Figure) -> Iterator[Command]:
        """Commands for a figure whose go it is, some of which may be refused."""

    @abstractmethod
    def queue(self, state: State) -> tuple[str, ...]:
        """The figures still to act, in the order of play."""

    def survey(self, state: State, figure: Figure) -> Survey | None:
        """A standing figure's reach, in a game that measures."""
        return None

    def allowance_mm(self, state: State, figure: Figure) -> float:
        """How far a figure may move now, in a game that measures."""
        return 0.0

    @abstractmethod
    def unit(self, state: State, player: str) -> Unit:
        """What a player counts lengths in."""

    @abstractmethod
    def strength(self, state: State, army: list[Figure]) -> Strength:
        """What an army has left, in the measure that best shows who is ahead."""

    def spins(self, state: State, thrower: Figure) -> tuple[Spin, ...]:
        """The different ways that a figure may throw now."""
        return "cw", "ccw"

    def preview_throw(self, state: State, throw: Throw) -> list[Train]:
        """The train after each step of a legal throw, in a game that has throws."""
        return []


def mechanics(setup: Setup) -> Mechanics:
    """The mechanics of the game that a set-up is for."""
    return _load(ruleset(setup).mechanics)


@cache
def _load(name: str) -> Mechanics:
    loaded: Mechanics = pkgutil.resolve_name(f"companion.rules.games.{name}")()
    return loaded
