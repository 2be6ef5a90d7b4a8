"""A game at one moment: its events, folded up."""

from typing import Literal

import msgspec

from companion.rules.model.setup import Figure, Point, Record, Setup

Phase = Literal["place", "roll", "assign", "act", "over"]
Ending = Literal["", "last_standing", "conceded", "agreed", "count", "pond", "king"]  # Older games have "".


class Outcome(Record, frozen=True):
    """How a game ended."""

    winner: str | None  # None for a draw.
    reason: str
    how: Ending = ""


class State(Record, frozen=True):
    """All that the screen, the lights and the journal need to show a game, whichever it is."""

    setup: Setup  # With every option's value filled in.
    figures: dict[str, Figure]
    field: tuple[Point, ...]
    phase: Phase
    to_act: str | None
    turn: int  # Counts turns, or activations, from 1.
    round: int
    score: dict[str, float]  # Indignity's series score.
    dice: dict[str, tuple[int, ...]]  # By player, rolled this round and not yet assigned. Absent until rolled.
    active: str | None = None  # The figure being activated, or the tile that moved this turn.
    actions_left: int = 0
    outcome: Outcome | None = None
    first: str | None = None  # The first player: of this round, where there are rounds.
    active_die: int | None = None  # The die of the figure being activated, which outlives the figure.
    conceded: tuple[str, ...] = ()  # Who is out: by giving up, or by losing their king.
    spin: Literal["cw", "ccw"] | None = None  # The way that this turn's throw must go, after a tile has turned.
    thrown: bool = False  # A tile has been thrown this turn.
    passes: int = 0  # Turns running in which no tile moved or was thrown.
    held: dict[str, int] = msgspec.field(default_factory=dict)  # Rounds of holding the pond, by player.
