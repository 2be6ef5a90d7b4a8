"""What the players tap, roll and deal, as it bears on each hypothesis."""

from collections.abc import Mapping

from msgspec.structs import replace

from companion.play.recorder import unwrap
from companion.play.referee.hypothesis import Hypothesis, Step
from companion.play.referee.model import OFTEN, Prior
from companion.play.referee.search.throws import other_seats
from companion.rules import Refusal, decide
from companion.rules import events as ev
from companion.rules.commands import Attack, Command, End, MoveGroup, Overrule, Seen, Throw


def as_meant(command: Command, shown: Hypothesis, hypothesis: Hypothesis) -> Command:
    """A command that names figures as the screen does, for a hypothesis in which those pieces are other figures."""
    if hypothesis.labels == shown.labels:
        return command
    names = {label: name for name, label in hypothesis.labels.items()}
    return renamed(command, {name: names[label] for name, label in shown.labels.items()})


def allows(hypothesis: Hypothesis, command: Command) -> bool:
    """Whether a command may be played in a hypothesis, given any roll that it needs."""
    if hypothesis.unrolled and isinstance(command, End):
        return False
    verdict = decide(hypothesis.state, command)
    return not isinstance(verdict, Refusal) or verdict.cause == "needs_roll"


def after_tap(step: Step, shown: Hypothesis, hypothesis: Hypothesis) -> list[Hypothesis]:
    """The hypothesis with a step added that was played on the record, or nothing if its rules refuse that.

    After a throw come those in which hands will find a bystander just in the way, or just out of it.
    """
    ways = _with_step(step, shown, hypothesis)
    throw = unwrap(as_meant(step.action.command, shown, hypothesis))
    if ways and isinstance(throw, Throw) and (centre := ways[0].state.figures[throw.figure].at):
        for seat in other_seats(hypothesis.state, throw, centre):
            others = _with_step(step, shown, hypothesis.if_allowed(seat).costing(OFTEN))
            ways += [each for each in others if all(each.outcome() != way.outcome() for way in ways)]
    return ways


def _with_step(step: Step, shown: Hypothesis, hypothesis: Hypothesis) -> list[Hypothesis]:
    action = (
        step.action
        if hypothesis is shown
        else decide(hypothesis.state, as_meant(step.action.command, shown, hypothesis))
    )
    if isinstance(action, Refusal):
        return []
    # Where the players have said that a figure belongs, its place on the table is no move.
    told = (event.figure for event in action.events if isinstance(event, ev.Moved | ev.Placed | ev.Dizzied))
    later = hypothesis.after(Step(action, step.source, hypothesis.state, step.dice_from)).explained(*told)
    if hypothesis.unrolled and step.dice_from:  # Refund the same cost to all, to keep their order.
        later = later.arrived(hypothesis.state.active or "").costing(-shown.foreseen)
    elif shown.unrolled and step.dice_from:  # The players have rolled for an attack that this hypothesis lacks.
        later = later.costing(Prior.WRONG_TAP)
    return [later.but(unrolled=None, foreseen=0.0)]


def renamed(command: Command, names: Mapping[str, str]) -> Command:
    """A command for other figures."""
    if isinstance(command, Seen | Overrule):
        return replace(command, command=renamed(command.command, names))
    if isinstance(command, MoveGroup):
        return MoveGroup(tuple(replace(move, figure=names.get(move.figure, move.figure)) for move in command.moves))
    if isinstance(command, Attack):
        command = replace(command, figures=tuple(names.get(name, name) for name in command.figures))
    named = {key: getattr(command, key) for key in ("figure", "target") if hasattr(command, key)}
    return replace(command, **{key: names.get(name, name) for key, name in named.items()})
