"""What the rules answer to a command."""

from typing import Literal

from companion.rules.commands import Command
from companion.rules.events import Event
from companion.rules.model.setup import Point, Record

Cause = Literal["too_far", "shielded", "in_zone", "measurement", "needs_roll", "rule"]


class Refusal(Record, frozen=True):
    """A command that changed nothing, and the reason in words that a child could read."""

    why: str
    cause: Cause = "rule"
    figure: str | None = None
    over_mm: float = 0.0  # By how much a length is too long, which `why` does not say in millimetres.

    @property
    def can_overrule(self) -> bool:
        """Whether only a measurement forbids the command."""
        return self.cause not in ("rule", "needs_roll")


class Action(Record, frozen=True):
    """A command that was carried out. The events say what happened; the command is kept for people to read."""

    command: Command
    events: tuple[Event, ...]
    calls: tuple[Refusal, ...] = ()  # What the camera called since the last action. They only serve the story.


class Target(Record, frozen=True):
    """Whether one enemy can be attacked. A line that is in reach runs from outline to outline."""

    verdict: Literal["in_reach", "short", "shielded"]
    short_mm: float = 0.0
    shielded_by: str | None = None
    path: tuple[Point, ...] = ()
    fingers: float = 0.0  # The line's length. For a target that is short, the gap.
    at: Point | None = None  # Where the attacker's centre would end.


class Problem(Record, frozen=True):
    """Why a game cannot start, and the figure at fault if there is one."""

    why: str
    figure: str | None = None
