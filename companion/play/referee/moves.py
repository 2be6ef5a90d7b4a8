"""Trying commands out without playing them."""

from collections.abc import Iterable

from companion.rules import Action, Game, Refusal, State, after, decide
from companion.rules import events as ev
from companion.rules.commands import Command


def try_out(state: State, commands: Iterable[Command]) -> State | Refusal:
    """The state after some commands, or the first refusal."""
    for command in commands:
        verdict = decide(state, command)
        if isinstance(verdict, Refusal):
            return verdict
        state = after(state, verdict)
    return state


def this_turn(game: Game) -> list[Action]:
    """The actions of the turn or activation in progress, the latest first."""
    actions = []
    for action in reversed(game.standing):
        if any(isinstance(event, ev.TurnBegan) for event in action.events):
            break
        actions.append(action)
    return actions
