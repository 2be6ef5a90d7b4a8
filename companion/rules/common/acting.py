"""Who may act now, and what must be played first."""

from companion.rules import options
from companion.rules.commands import Activate, Command
from companion.rules.engine import decide
from companion.rules.model.reducer import after
from companion.rules.model.setup import Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action


def readied(state: State, figure_id: str) -> tuple[tuple[Command, ...], State]:
    """The activation that a figure needs and may have, if any, and the state after it."""
    if options.uses_dice(state.setup) and state.active is None:
        verdict = decide(state, Activate(figure_id))
        if isinstance(verdict, Action):
            return (verdict.command,), after(state, verdict)
    return (), state


def may_act(state: State, figure_id: str) -> bool:
    """Whether a figure may move, amend its move or attack in this go, once activated if it must be."""
    figure = state.figures[figure_id]
    if state.phase != "act" or figure.state != "standing":
        return False
    if options.uses_dice(state.setup):
        return readied(state, figure_id)[1].active == figure_id
    return figure.player == state.to_act and not figure.attacked


def would_amend(state: State, figure_id: str) -> bool:
    """Whether a new order to a figure replaces the move that it has made this turn."""
    return state.figures[figure_id].acted and not options.uses_dice(state.setup)


def is_spent(state: State) -> bool:
    """Whether nothing is left to do in this go but end it."""
    if state.phase != "act":
        return False
    if options.uses_dice(state.setup):
        return state.active is not None and not (state.actions_left and state.figures[state.active].state == "standing")
    return state.thrown


def acts_in_groups(setup: Setup) -> bool:
    """Whether several figures may move or attack together."""
    return options.word(setup, "turns") == "army" and not options.uses_dice(setup)
