"""What every game's player thinks with: its seat's view, its seeded luck, its patience, and the rules' verdicts."""

import cmath
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random

from msgspec.structs import replace

from companion.computer.levels import Level
from companion.rules import FACES, Action, Figure, Point, State, after, decide
from companion.rules import commands as do
from companion.rules.queries import count_leader, dice_secret, rounds_left

MARGIN_MM = 15.0  # A hand may set a figure down this far from its ring.
MARGIN_HEADINGS = 8
MARCH_ROUNDS = 2
PATIENT_ROUNDS = 2  # After so many quiet rounds, each one more makes the computer bolder.
BOLD_ROUNDS = 5  # By now it ignores every threat.
RECKLESS_ROUNDS = 8  # By now it attacks even at a loss, because the game must end.
LONGEST_MEMORY_ROUNDS = 20
COUNT_IN_SIGHT_ROUNDS = 10  # A count further off than this is too dull to wait for.
LAST_CHANCE_ROUNDS = 2  # One to close in, and one to strike.
CLEAR_LEAD = 1.25  # With so many times the enemy's strength, even trades win.
BLOWS = (do.Attack, do.Melee, do.Shoot)


class InterruptedThinkingError(Exception):
    """The position that was being thought about is no longer wanted."""


@dataclass(frozen=True)
class Decision:
    """A command and the reason for it, in one line. An attack that needs a die comes without its roll."""

    command: do.Command
    reason: str = ""


@dataclass
class Mind:
    """One seat, thinking about one turn."""

    player: str
    level: Level
    seed: int
    quiet_rounds: int  # Since anybody was last hurt.
    by_hand: bool  # Hands will carry the moves out, so the rules confirm each one's margin too.
    interrupted: Callable[[], bool]
    lead: float = 1.0  # Its strength over its enemies'.
    resting: set[str] = field(default_factory=set)  # The figures that have chosen to stay put this turn.

    @property
    def caution(self) -> float:
        """The level's caution, which runs out while nothing happens, and is less when it is far ahead."""
        left = (BOLD_ROUNDS - self.quiet_rounds) / (BOLD_ROUNDS - PATIENT_ROUNDS)
        return self.level.caution * min(1.0, max(0.0, left)) / max(1.0, self.lead / CLEAR_LEAD) ** 2

    @property
    def restlessness(self) -> float:
        """From 0, up to 1 in a long deadlock. It shakes the choice of moves, which frees figures that are stuck."""
        return min(1.0, max(0.0, self.quiet_rounds / BOLD_ROUNDS - 1))

    @property
    def reckless(self) -> bool:
        """Whether to attack even at a loss."""
        return self.quiet_rounds >= RECKLESS_ROUNDS

    def luck(self, state: State, *about: object) -> Random:
        """Random numbers that are the same whenever this question is asked in this turn."""
        return Random(repr((self.seed, state.round, state.turn, *about)))

    def notices(self, state: State, figure: Figure) -> bool:
        """Whether the level's attention holds for this figure's next blow."""
        return self.luck(state, "notices", figure.id, state.actions_left).random() < self.level.attention

    def outcome(self, state: State, command: do.Command, roll: int = FACES[-1]) -> State | None:
        """The state after a command, given this roll if it takes one. None if the rules refuse it."""
        if self.interrupted():
            raise InterruptedThinkingError
        verdict = decide(state, replace(command, roll=roll) if isinstance(command, BLOWS) else command)
        return after(state, verdict) if isinstance(verdict, Action) else None

    def may_move(self, state: State, move: do.Move) -> bool:
        """Whether a move is legal. By hand, it must also be legal at no more cost when it misses by the margin."""
        exact = self.outcome(state, move)
        if exact is None or move.to is None or not self.by_hand:
            return exact is not None
        for heading in range(MARGIN_HEADINGS):
            off = complex(*move.to) + cmath.rect(MARGIN_MM, math.tau * heading / MARGIN_HEADINGS)
            later = self.outcome(state, do.Move(move.figure, point(off)))
            if not later or not later.figures[move.figure].on_table or later.actions_left < exact.actions_left:
                return False
        return True


def point(spot: complex) -> Point:
    """A complex number as a place on the table, to a tenth of a millimetre."""
    return round(float(spot.real), 1) + 0.0, round(float(spot.imag), 1) + 0.0


def seen_by(state: State, player: str) -> State:
    """The state without what this seat may not know: others' secret dice, and the faces of their face-down tiles."""
    secret = dice_secret(state)

    def seen(figure: Figure) -> Figure:
        if figure.player == player:
            return figure
        if figure.face_down or (figure.facing is None and figure.catches):
            return Figure(figure.id, figure.player, square=figure.square, face_down=figure.face_down)
        return replace(figure, die=None) if secret else figure

    if not secret and state.phase != "place":
        return state
    dice = {name: values for name, values in state.dice.items() if name == player}
    figures = {name: seen(figure) for name, figure in state.figures.items()}
    return replace(state, figures=figures, dice=dice, setup=replace(state.setup, figures=tuple(figures.values())))


def patience_spent(state: State, player: str, quiet: int) -> int:
    """The quiet rounds, as they weigh with a count in sight: the leader can wait, and anybody else cannot."""
    left = rounds_left(state)
    if left is None or left > COUNT_IN_SIGHT_ROUNDS:
        return quiet
    if count_leader(state) == player:
        return 0
    return max(quiet, BOLD_ROUNDS) if left <= LAST_CHANCE_ROUNDS else quiet


def quiet_rounds(history: Sequence[State], head_start: int = 0) -> int:
    """The rounds begun since anybody was hurt or held the pond. Those that armies need to meet do not count."""

    def hurts(state: State) -> object:
        return state.held, [(figure.damage, figure.endurance, figure.state) for figure in state.figures.values()]

    now = history[-1]
    current, since = hurts(now), now.round
    for state in reversed(history):
        if state.round < since:  # The last state of an earlier round.
            if hurts(state) != current or now.round - since > LONGEST_MEMORY_ROUNDS:
                return now.round - since
            since = state.round
    return max(0, now.round - since - (MARCH_ROUNDS - head_start if hurts(history[0]) == current else 0))
