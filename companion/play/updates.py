"""What a game in progress tells its listeners, and what it asks of the players."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.play.intents import Intent
from companion.rules import Action, Facing, Game, Point, State, options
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
class Leg:
    """One figure's part in the computer's move."""

    figure: str
    start: Point | None
    ring: Point  # Where it is to go.


@dataclass(frozen=True)
class Order:
    """Something for hands to do to the paper. The computer's own have a `player`."""

    text: str
    figure: str | None = None  # The one that it is about, if it is about one.
    player: str | None = None
    command: Command | None = None
    needs_hands: bool = True  # If not, it is only what the computer said.
    legs: tuple[Leg, ...] = ()  # Of the figures that are to be carried.
    is_watched: bool = False  # It stands until the camera sees its figure in the right place.
    until_s: float = math.inf  # When it lapses, by the session's clock.

    @property
    def target(self) -> str | None:
        return getattr(self.command, "target", None)


def has_paper(state: State, by_hand: bool) -> bool:
    """Whether hands have real figures to see to: under a camera, or where the app only keeps the score."""
    return by_hand or not options.has_places(state.setup)


@dataclass(frozen=True)
class Snapshot:
    """All that an output may show of a game in progress, at one moment."""

    game: Game  # A copy, for its history. Nothing plays on it.
    version: int = 0  # Rises whenever the record changes, or what is asked of the players.
    calls: tuple[Call, ...] = ()
    questions: tuple[Question, ...] = ()  # Oldest first.
    ghosts: tuple[Ghost, ...] = ()  # Every figure that the table has in the wrong place, called or not.
    corrections: tuple[str, ...] = ()  # What else the camera's last play may have been.
    orders: tuple[Order, ...] = ()
    awaited: str | None = None  # The die that is wanted now, in words.
    pending_dice: tuple[int, ...] = ()  # The dice offered so far towards a player's roll for the round.
    typed_dice: Mapping[str, int] = field(default_factory=dict)  # By figure, until the round's are all known.
    can_undo: bool = False
    can_redo: bool = False
    # While a round's dice are due: each figure with a die behind it, and its value or None. They may be secret until
    # all are down. None if no camera is reading dice.
    laid_dice: Mapping[str, int | None] | None = None
    app_rolls: bool = True  # If not, dice come as intents or in commands.
    by_hand: bool = False  # There are real figures under a camera.
    computer_said: Order | None = None
    computer_paused: bool = False  # By an undo, until it is told to carry on.
    computer_held: bool = False  # By a table that does not match the game.

    @property
    def state(self) -> State:
        return self.game.state

    @property
    def awaits_hands(self) -> bool:
        """Whether the computer's move has yet to be made on the table."""
        return bool(self.computer_said and self.computer_said.needs_hands)

    def order_at(self, now_s: float) -> Order | None:
        """The order to show."""
        return next((order for order in self.orders if order.until_s > now_s), None)

    @property
    def question(self) -> Question | None:
        """The newest question. Answering it first leaves the earlier ones answerable."""
        return self.questions[-1] if self.questions else None


@dataclass(frozen=True)
class SessionUpdate:
    """One intent, and the snapshot that it led to."""

    intent: Intent
    at_s: float  # By the session's clock.
    before: State
    snapshot: Snapshot
    actions: tuple[Action, ...] = ()  # Already in the journal. After a revision, only what is news.
    states: tuple[State, ...] = ()  # The state before each of the actions.
    new_calls: tuple[Call, ...] = ()
    notice: str | None = None
    acknowledged: bool = False  # A card or a button was heard, which a sound should confirm.
    dropped: bool = False  # The intent was meant for another state.
    revised: bool = False  # The past was rewritten, which is no player's undo.
    rolled: tuple[int, ...] = ()  # The faces that the app rolled.

    @property
    def state(self) -> State:
        return self.snapshot.state
