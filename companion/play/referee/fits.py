"""Some things leave no trace. These are the readings that fit a table, and the question when they differ."""

from dataclasses import dataclass
from functools import partial

from companion.play.disputes import Answer, Disputes
from companion.play.recorder import Entry, GameRecorder
from companion.rules import State
from companion.rules.commands import Command, Throw
from companion.rules.spelling import counted

SPINS = {"cw": "clockwise", "ccw": "anticlockwise"}


@dataclass(frozen=True)
class Fit:
    """Commands that would leave the table as it is, and the state after them."""

    commands: tuple[Command, ...]
    state: State
    label: str
    undoes: int = 0  # How many of the latest actions the commands replace.


def label_of(throw: Throw) -> str:
    """A throw's length and direction, as an answer to a question."""
    return f"{counted(throw.squares, 'square', 'squares')} {SPINS[throw.spin]}"


def distinct(fits: list[Fit]) -> list[Fit]:
    """The first of each set of readings that do the same damage."""
    by_result: dict[object, Fit] = {}
    for fit in fits:
        by_result.setdefault(tuple((f.endurance, f.damage, f.state) for f in fit.state.figures.values()), fit)
    return list(by_result.values())


def play_likeliest(recorder: GameRecorder, disputes: Disputes, fits: list[Fit], text: str) -> None:
    """Play the first reading, and offer the others until the next turn is over."""
    first, most = fits[0], max(fit.undoes for fit in fits)
    base = recorder.mark(most)
    recent = recorder.since(base)
    recorder.revise(recorder.mark(first.undoes), map(Entry, first.commands), lenient=True)
    if len(fits) == 1:
        return
    played, turn = recorder.mark(), recorder.state.turn

    def choose(fit: Fit) -> None:
        chosen = (Entry(command, "tap") for command in fit.commands)
        recorder.revise(base, [*recent[: most - fit.undoes], *chosen, *recorder.since(played)], lenient=True)

    answers: dict[str, Answer] = {first.label: None}
    for fit in fits[1:]:
        answers.setdefault(fit.label, partial(choose, fit))
    disputes.ask("fit", text, answers, lambda: recorder.holds(played) and recorder.state.turn <= turn + 1)
