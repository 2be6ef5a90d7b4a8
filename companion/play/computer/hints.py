"""One good move for a person, with its reason."""

from dataclasses import dataclass

from companion.computer import advice, plan
from companion.play.computer.lessons import lesson
from companion.play.computer.moves import computer_to_act
from companion.play.updates import Snapshot
from companion.rules import State
from companion.rules import commands as do


@dataclass(frozen=True)
class Hint:
    """Commands that make one move, such as an activation and an attack, or a step and its throw."""

    commands: tuple[do.Command, ...]
    text: str
    reason: str


def may_hint(state: State) -> bool:
    """Whether a person has a choice to make."""
    return state.phase in ("place", "assign", "act") and computer_to_act(state) is None


def hint_for(shown: Snapshot) -> Hint:
    """What the hard level would do next, in the seat of whoever is to act. A lesson comes first."""
    state, player = shown.state, shown.state.to_act or ""
    if taught := lesson(state):
        return Hint((taught.command,), taught.task, taught.why)
    commands: list[do.Command] = []
    words, reason = list[str](), ""
    for step in plan(shown.game.states, player, "hard", by_hand=shown.by_hand):
        if isinstance(step.command, do.End) and words:
            break
        commands.append(step.command)
        if not isinstance(step.command, do.Activate):
            words.append(advice(state, player, step.command))
            reason = step.reason
            if not isinstance(step.command, do.Turn | do.Step):
                break
    return Hint(tuple(commands), " ".join(words), reason)
