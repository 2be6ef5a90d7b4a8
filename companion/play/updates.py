"""What a game in progress tells its listeners, and what it asks of the players."""

from dataclasses import dataclass

from companion.rules import Action, Facing, Point, State
from companion.rules.commands import Command


@dataclass(frozen=True)
class Ghost:
    """Where a figure belongs, when the table has it somewhere else."""

    figure: str
    at: Point | None = None
    square: str | None = None
    facing: Facing | None = None
    seen_at: Point | None = None  # Where the camera has it.


@dataclass(frozen=True)
class Call:
    """Something done on the table that the rules forbid. It stands until it is put right or overruled."""

    call: str  # too_far, shielded, in_zone, measurement, out_of_turn, misplaced or rule.
    figure: str
    why: str
    ghost: Ghost
    remedy: tuple[Command, ...]  # What overruling it carries out.


@dataclass(frozen=True)
class Question:
    """Something the camera cannot tell. Play goes on meanwhile, as if the first answer had been given."""

    text: str
    answers: tuple[str, ...]
    figure: str | None = None


@dataclass(frozen=True)
class SessionUpdate:
    """One change. The session's calls, question, ghosts and awaited die may have changed too."""

    before: State
    state: State
    actions: tuple[Action, ...] = ()  # Already in the journal.
    states: tuple[State, ...] = ()  # The state before each of the actions.
    new_calls: tuple[Call, ...] = ()
    notice: str | None = None
