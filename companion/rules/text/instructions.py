"""What the players' hands must do, for the table to match an action."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.games.indignity.fingers import creature_of
from companion.rules.model.reducer import steps
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action
from companion.rules.spelling import listed
from companion.rules.text.naming import by_sight, name_of

_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four"}


def orders(before: State, action: Action) -> list[str]:
    """Such as "Crumple one of the blue crane's wings."."""
    lines = [line for state, event in steps(before, action) if (line := _ordered(state, event))]
    leaving = (e.figure for e in action.events if isinstance(e, ev.Fell) and e.surrendered and e.state == "retreated")
    out = dict.fromkeys(before.figures[figure_id].player for figure_id in leaving)
    return [*lines, *(f"Take all of {player}'s figures off the table." for player in out)]


def _ordered(state: State, event: ev.Event) -> str | None:
    paper, gentle = options.uses_fingers(state.setup), options.is_gentle(state.setup)
    match event:
        case ev.Hurt() if gentle:
            return _clipping(state, state.figures[event.figure], event.amount)
        case ev.Fell(state="slain") if gentle:
            return f"Lift {by_sight(state, event.figure)} off the table."
        case ev.Fell(state="retreated", surrendered=True):
            return None
        case ev.Hurt() if paper:
            return _crumpling(state, state.figures[event.figure], event.amount)
        case ev.Fell(state="slain") if paper and not creature_of(state, state.figures[event.figure]).crumples:
            return f"Toss {by_sight(state, event.figure)}!"
        case ev.Fell(state="slain" | "retreated"):
            return f"Take {by_sight(state, event.figure)} off the table."
        case ev.Fell(state="fainted") if paper:
            return f"Lay {by_sight(state, event.figure)} on its side: it has fainted."
        case ev.Dizzied() if event.square and event.square != state.figures[event.figure].square:
            return f"Put {name_of(state, event.figure)} on {event.square}, without turning it."
        case ev.Dizzied() if event.at and event.at != state.figures[event.figure].at:
            return f"Set {by_sight(state, event.figure)} down on its marked spot."
        case ev.Activated():
            return f"Move the die in front of {by_sight(state, event.figure)}."
        case ev.RoundBegan() if event.round > 1:
            return "Take all the dice back."
        case ev.Flipped():
            return "Turn all the tiles face up."
    return None


def _clipping(state: State, figure: Figure, amount: int) -> str | None:
    """A figure that is slain by this is lifted off, and needs no more clips."""
    if not amount or figure.damage + amount >= (figure.falls_at or 1):
        return None
    clips = "a paper clip" if amount == 1 else f"{_NUMBERS.get(amount, amount)} paper clips"
    return f"Put {clips} on {by_sight(state, figure.id)}."


def _crumpling(state: State, figure: Figure, amount: int) -> str | None:
    """The parts go round in turn, as a crab's lower and upper half-legs do."""
    parts, name = creature_of(state, figure).crumples, by_sight(state, figure.id)
    due = range(figure.damage, min(figure.damage + amount, figure.falls_at or 0))
    if not parts or not due:
        return None
    if len(parts) == 1 and parts[0].startswith("a "):
        return f"Crumple {_NUMBERS.get(len(due), len(due))} of {name}'s {parts[0][2:]}s."
    return f"Crumple {name}: {listed([parts[n % len(parts)] for n in due], 'and then')}."
