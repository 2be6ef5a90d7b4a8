"""What the players' hands must do, for the table to match an action."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.games.indignity.fingers import creature_of
from companion.rules.model.reducer import steps
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action
from companion.rules.spelling import listed
from companion.rules.text.naming import kind_name, name_of

_NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four"}


def orders(before: State, action: Action) -> list[str]:
    """Such as "Crumple one of the blue crane's wings."."""
    return [line for state, event in steps(before, action) if (line := _ordered(state, event))]


def _ordered(state: State, event: ev.Event) -> str | None:
    paper = options.uses_fingers(state.setup)
    match event:
        case ev.Hurt() if paper:
            return _crumpling(state, state.figures[event.figure], event.amount)
        case ev.Fell(state="slain") if paper and not creature_of(state, state.figures[event.figure]).crumples:
            return f"Toss {_by_sight(state, event.figure)}!"
        case ev.Fell(state="slain" | "retreated"):
            return f"Take {_by_sight(state, event.figure)} off the table."
        case ev.Fell(state="fainted") if paper:
            return f"Lay {_by_sight(state, event.figure)} on its side: it has fainted."
        case ev.Dizzied() if event.square and event.square != state.figures[event.figure].square:
            return f"Put {name_of(state, event.figure)} on {event.square}, without turning it."
        case ev.Dizzied() if event.at and event.at != state.figures[event.figure].at:
            return f"Set {_by_sight(state, event.figure)} down on its marked spot."
        case ev.Activated():
            return f"Move the die in front of {_by_sight(state, event.figure)}."
        case ev.RoundBegan() if event.round > 1:
            return "Take all the dice back."
        case ev.Flipped():
            return "Turn all the tiles face up."
    return None


def _by_sight(state: State, figure_id: str) -> str:
    """A paper figure is found fastest by its colour, if that is a word and is nobody else's."""
    figure, colours = state.figures[figure_id], {player.name: player.colour for player in state.setup.players}
    colour = colours.get(figure.player or "", "")
    if options.uses_fingers(state.setup) and colour.isalpha() and list(colours.values()).count(colour) == 1:
        return f"the {colour} {kind_name(figure.kind)}"
    return name_of(state, figure_id)


def _crumpling(state: State, figure: Figure, amount: int) -> str | None:
    """The parts go round in turn, as a crab's lower and upper half-legs do."""
    parts, name = creature_of(state, figure).crumples, _by_sight(state, figure.id)
    due = range(figure.damage, min(figure.damage + amount, figure.falls_at or 0))
    if not parts or not due:
        return None
    if len(parts) == 1 and parts[0].startswith("a "):
        return f"Crumple {_NUMBERS.get(len(due), len(due))} of {name}'s {parts[0][2:]}s."
    return f"Crumple {name}: {listed([parts[n % len(parts)] for n in due], 'and then')}."
