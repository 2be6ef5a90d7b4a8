"""Some things leave no trace. These are the readings that fit a table, and the question when they differ."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import Entry, GameRecorder
from companion.play.referee import policy
from companion.play.referee.model import Prior
from companion.rules import State
from companion.rules.commands import Command, Throw
from companion.rules.spelling import counted, sentence

SPINS = {"cw": "clockwise", "ccw": "anticlockwise"}

Corrections = dict[str, Callable[[], object]]


@dataclass(frozen=True)
class Fit:
    """Commands that would leave the table as it is, and the state after them."""

    commands: tuple[Command, ...]
    state: State
    label: str
    undoes: int = 0  # How many of the latest actions the commands replace.

    @property
    def cost(self) -> float:
        return Prior.PLAY * len(self.commands) + Prior.AMEND * bool(self.undoes)


def label_of(throw: Throw) -> str:
    """A throw's length and direction, as an answer to a question."""
    return f"{counted(throw.squares, 'square', 'squares')} {SPINS[throw.spin]}"


def distinct(fits: list[Fit]) -> list[Fit]:
    """The first of each set of readings that do the same damage."""
    by_result: dict[object, Fit] = {}
    for fit in fits:
        by_result.setdefault(tuple((f.endurance, f.damage, f.state) for f in fit.state.figures.values()), fit)
    return list(by_result.values())


def play_likeliest(recorder: GameRecorder, disputes: Disputes, fits: list[Fit]) -> Callable[[], Corrections]:
    """Play the first reading, and ask about any that is close. Gives what offers the others, while they are fresh."""
    first, most = fits[0], max(fit.undoes for fit in fits)
    base = recorder.mark(most)
    recent = recorder.since(base)
    recorder.revise(recorder.mark(first.undoes), map(Entry, first.commands), lenient=True)
    played, turn = recorder.mark(), recorder.state.turn

    def choose(fit: Fit) -> None:
        chosen = (Entry(command, "tap") for command in fit.commands)
        recorder.revise(base, [*recent[: most - fit.undoes], *chosen, *recorder.since(played)], lenient=True)

    def stands() -> bool:
        return recorder.holds(played) and recorder.state.turn <= turn + 1

    others = {fit.label: fit for fit in reversed(fits) if fit.label != first.label}
    others = dict(sorted(others.items(), key=lambda each: fits.index(each[1])))
    close = {label: fit for label, fit in others.items() if policy.is_close(first.cost, fit.cost, grave=True)}
    if close:
        answers: dict[str, Answer] = {label: partial(choose, fit) for label, fit in close.items()}
        disputes.ask("fit", "Which was that?", {first.label: None, **answers}, stands)
    return lambda: {sentence(label): partial(choose, fit) for label, fit in others.items() if stands()}
