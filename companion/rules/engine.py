"""Deciding commands: a state and a command become events, or a refusal."""

from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules import options
from companion.rules.common import turns
from companion.rules.common.measures import still_playing
from companion.rules.errors import RulesError
from companion.rules.games.skirmish import rounds
from companion.rules.mechanics import mechanics
from companion.rules.model import limits
from companion.rules.model.draft import Draft, RefusedError, refuse
from companion.rules.model.reducer import opening_state
from companion.rules.model.setup import Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action, Refusal
from companion.rules.rulesets import ruleset
from companion.rules.start.defaults import completed
from companion.rules.start.deployment import problems

_NEED_DICE = (do.Dice, do.Assign, do.Activate)
_NEVER_HERE = {
    do.Start: "The game has already started.",
    do.Undo: "There is nothing to undo.",
    do.Redo: "There is nothing to redo.",
}


def opening(setup: Setup) -> Action:
    """A game's first action. Raises RulesError if the set-up is illegal."""
    if found := problems(setup):
        raise RulesError(found[0].why)
    setup = completed(setup)
    playing = {figure.player for figure in setup.figures if figure.state == "standing"}
    kingless = {figure.player for figure in setup.figures if figure.king and figure.state != "standing"}
    order = [player for player in turns.turn_order(setup) if player in playing]
    started = ev.Started(setup, next((player for player in order if player not in kingless), order[0]))
    draft = Draft(opening_state(started))
    mechanics(setup).begin(draft)
    if any(figure.state != "standing" for figure in setup.figures):
        turns.dethrone(draft)
        turns.finish_if_alone(draft)
    return Action(do.Start(), (started, *draft.events))


def decide(state: State, command: do.Command) -> Action | Refusal:
    """What a command would do, or why it may not."""
    inner, seen, overruled, error_mm = command, False, False, 0.0
    while isinstance(inner, do.Seen | do.Overrule):
        if isinstance(inner, do.Overrule):
            overruled = True
        elif 0 <= inner.error_mm <= limits.LARGEST_ERROR_MM:
            seen, error_mm = True, max(error_mm, inner.error_mm)
        else:
            return Refusal(f"A camera's error must be from 0 to {limits.LARGEST_ERROR_MM:g} mm.")
        inner = inner.command
    draft = Draft(state, seen, overruled, error_mm)
    try:
        _carry_out(draft, inner)
    except RefusedError as error:
        if draft.state.outcome and not state.outcome:  # The command would have ended the last turn, in passing.
            return Refusal("That was the last turn of the game. End it, to see who has won.")
        return error.refusal
    return Action(command, tuple(draft.events))


def is_allowed(state: State, command: do.Command) -> bool:
    """Whether a command is legal, given any roll that it needs."""
    verdict = decide(state, command)
    return not isinstance(verdict, Refusal) or verdict.cause == "needs_roll"


def _carry_out(draft: Draft, command: do.Command) -> None:
    setup, kind = draft.state.setup, type(command)
    if kind in _NEVER_HERE:
        refuse(_NEVER_HERE[kind])
    if draft.state.phase == "over":
        if kind is do.End:
            return
        refuse("The game is over.")
    game = mechanics(setup)
    if kind not in game.handlers:
        refuse(f"There is no '{kind.__name__.lower()}' in {ruleset(setup).title}.")
    if kind in _NEED_DICE and not options.uses_dice(setup):
        refuse("Dice are switched off in this game.")
    if why := _bad_numbers(command):
        refuse(why)
    game.handlers[kind](draft, command)
    if any(isinstance(event, ev.Fell | ev.Corrected | ev.Conceded) for event in draft.events):
        turns.dethrone(draft)
        turns.finish_if_alone(draft)
        upset = any(isinstance(event, ev.Corrected | ev.Conceded | ev.Dethroned) for event in draft.events)
        if upset and not draft.state.outcome:
            _resume(draft)
    game.after_command(draft)


def _resume(draft: Draft) -> None:
    """Pass the go on, if a concession, a fallen king or a correction has left the awaited player with nothing to do."""
    state = draft.state
    if state.phase == "place":
        if state.to_act not in still_playing(state):
            mechanics(state.setup).await_placing(draft, state.to_act)
    elif options.uses_dice(state.setup):
        rounds.resume(draft)
    elif state.to_act not in still_playing(state):
        turns.end_turn(draft)


def _bad_numbers(command: do.Command) -> str | None:
    match command:
        case do.MoveGroup():
            return next(filter(None, map(_bad_numbers, command.moves)), None)
        case do.Redraw():
            return limits.bad_shape(command.field, "The field")
        case do.Build():
            return limits.bad_terrain(command.terrain)
        case do.Move(actions=int(count)) | do.Shoot(range=int(count)) if count < 0:
            return f"A count cannot be {count}."
    places = [getattr(command, "to", None), getattr(command, "at", None)]
    return limits.bad_points(places) or limits.bad_shape(getattr(command, "outline_mm", ()))
