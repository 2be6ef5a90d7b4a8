"""What a game in progress tells its listeners, and what it asks of the players."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from companion.rules import Action, Facing, Game, Point, State
from companion.rules.commands import Command


@dataclass(frozen=True)
class Ghost:
    """Where a figure belongs, when the table has it somewhere else."""

    figure: str
    at: Point | None = None
    square: str | None = None
    facing: Facing | None = None
    seen_at: Point | None = None  # Where the camera has it.
    furthest: Point | None = None  # After a move too far: the furthest legal spot on its line.


@dataclass(frozen=True)
class Call:
    """Something done on the table that the rules forbid. It stands until it is put right or overruled."""

    call: str  # too_far, shielded, in_zone, measurement, out_of_turn, misplaced or rule.
    figure: str
    why: str
    ghost: Ghost
    remedy: tuple[Command, ...]  # What overruling it carries out.
    detail: str = ""  # The measurement in millimetres, for those who ask.


@dataclass(frozen=True)
class Question:
    """Something the camera cannot tell. Play goes on meanwhile, as if the first answer had been given."""

    text: str
    answers: tuple[str, ...]
    figure: str | None = None
    at: Point | None = None  # Where to look, if what is asked about is not the figure itself.

    @property
    def yes(self) -> int:
        """The answer that a yes gives: the one that begins so, or else the first that is not the no."""
        others = [n for n in range(len(self.answers)) if n not in self._beginning("no")]
        return [*self._beginning("yes"), *others, 0][0]

    @property
    def no(self) -> int | None:
        """The answer that a no gives: the one that begins so, or else the first that is not the yes."""
        return next((n for n in (*self._beginning("no"), *range(len(self.answers))) if n != self.yes), None)

    def _beginning(self, word: str) -> list[int]:
        return [n for n, answer in enumerate(self.answers) if re.match(rf"{word}\b", answer, re.IGNORECASE)]


@dataclass(frozen=True)
class Snapshot:
    """All that an output may show of a game in progress, at one moment."""

    game: Game  # A copy, for its history. Nothing plays on it.
    calls: tuple[Call, ...] = ()
    questions: tuple[Question, ...] = ()  # Oldest first.
    ghosts: tuple[Ghost, ...] = ()  # Every figure that the table has in the wrong place, called or not.
    awaited: str | None = None  # The die that is wanted now, in words.
    pending_dice: tuple[int, ...] = ()  # The dice offered so far towards a player's roll for the round.
    can_undo: bool = False
    # While a round's dice are due: each figure with a die behind it, and its value or None. They may be secret until
    # all are down. None if no camera is reading dice.
    laid_dice: Mapping[str, int | None] | None = None
    app_rolls: bool = True  # If not, dice come through `Session.offer_roll` or in commands.

    @property
    def version(self) -> int:
        """Rises with every action, undo and redo."""
        return len(self.game.actions)

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def can_redo(self) -> bool:
        return self.game.can_redo

    @property
    def question(self) -> Question | None:
        """The newest question. Answering it first leaves the earlier ones answerable."""
        return self.questions[-1] if self.questions else None


@dataclass(frozen=True)
class SessionUpdate:
    """One change, and the snapshot that it led to."""

    before: State
    snapshot: Snapshot
    actions: tuple[Action, ...] = ()  # Already in the journal.
    states: tuple[State, ...] = ()  # The state before each of the actions.
    new_calls: tuple[Call, ...] = ()
    notice: str | None = None
    acknowledged: bool = False  # A card or a button was heard, which a sound should confirm.

    @property
    def state(self) -> State:
        return self.snapshot.state
