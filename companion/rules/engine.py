"""The one way in: a state and a command become events, or a refusal."""

from collections.abc import Callable
from typing import Any

from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules import options
from companion.rules.common import corrections, turns
from companion.rules.errors import RulesError
from companion.rules.games.dizzy import dancing
from companion.rules.games.dizzy import throws as tile_throws
from companion.rules.games.dizzy_indignity import throws as figure_throws
from companion.rules.games.indignity import attacking
from companion.rules.games.indignity import moving as walking
from companion.rules.games.skirmish import fighting, placing, rounds
from companion.rules.games.skirmish import moving as sliding
from companion.rules.model import limits
from companion.rules.model.draft import Draft, RefusedError, refuse
from companion.rules.model.reducer import opening_state
from companion.rules.model.setup import GameName, Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action, Refusal
from companion.rules.start.defaults import completed
from companion.rules.start.deployment import problems

Rules = dict[type, Callable[[Draft, Any], None]]


def _place(draft: Draft, command: do.Place) -> None:
    unplaced = draft.state.phase == "place" and draft.figure(command.figure).at is None
    (placing.place if unplaced else corrections.reseat)(draft, command)


def _end(draft: Draft, _: do.End) -> None:
    draft.during("act")
    (rounds.end_activation if options.uses_dice(draft.state.setup) else turns.end_turn)(draft)


_EVERY_GAME: Rules = {
    do.End: _end,
    do.Correct: corrections.correct,
    do.Concede: lambda draft, command: turns.concede(draft, command.player),
    do.Draw: lambda draft, _: turns.finish(draft, None, "the players agreed a draw"),
}
_ON_A_TABLE: Rules = {**_EVERY_GAME, do.Place: _place, do.Redraw: corrections.redraw}
_ROUND: Rules = {do.Dice: rounds.roll, do.Assign: rounds.assign, do.Activate: rounds.activate}
_INDIGNITY: Rules = {
    **_ON_A_TABLE,
    **_ROUND,
    do.Move: walking.move,
    do.Adjust: walking.move,
    do.MoveGroup: walking.move_group,
    do.Retreat: walking.retreat,
    do.Attack: attacking.attack,
    do.Throw: figure_throws.throw,
}
_RULES: dict[GameName, Rules] = {
    "indignity": _INDIGNITY,
    "dizzy-indignity": _INDIGNITY,
    "skirmish": {
        **_ON_A_TABLE,
        **_ROUND,
        do.Build: placing.build,
        do.Move: sliding.move,
        do.Adjust: sliding.move,
        do.Melee: fighting.attack,
        do.Shoot: fighting.attack,
        do.Use: fighting.use,
    },
    "dizzy": {
        **_EVERY_GAME,
        do.Lay: dancing.lay,
        do.Turn: dancing.turn,
        do.Step: dancing.step,
        do.Throw: tile_throws.throw,
        do.Stop: lambda draft, _: dancing.stop(draft),
    },
}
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
    started = ev.Started(setup, next(player for player in turns.turn_order(setup) if player in playing))
    draft = Draft(opening_state(started))
    if setup.game == "dizzy":
        dancing.carry_on(draft, started.first)
        dancing.stop_if_stuck(draft)
    elif options.uses_dice(setup):
        placing.carry_on(draft, None)
    else:
        draft.emit(ev.TurnBegan(started.first, 1, 1))
    if any(figure.state != "standing" for figure in setup.figures):
        turns.finish_if_alone(draft)
    return Action(do.Start(), (started, *draft.events))


def decide(state: State, command: do.Command) -> Action | Refusal:
    """What a command would do, or why it may not."""
    inner, seen, overruled = command, False, False
    while isinstance(inner, do.Seen | do.Overrule):
        seen, overruled = seen or isinstance(inner, do.Seen), overruled or isinstance(inner, do.Overrule)
        inner = inner.command
    draft = Draft(state, seen, overruled)
    try:
        _carry_out(draft, inner)
    except RefusedError as error:
        return error.refusal
    return Action(command, tuple(draft.events))


def _carry_out(draft: Draft, command: do.Command) -> None:
    setup, kind = draft.state.setup, type(command)
    if kind in _NEVER_HERE:
        refuse(_NEVER_HERE[kind])
    if draft.state.phase == "over":
        if kind is do.End:
            return
        refuse("The game is over.")
    if kind not in _RULES[setup.game]:
        refuse(f"There is no '{kind.__name__.lower()}' in {options.TITLES[setup.game]}.")
    if kind in _ROUND and not options.uses_dice(setup):
        refuse("Dice are switched off in this game.")
    if why := _bad_numbers(command):
        refuse(why)
    _RULES[setup.game][kind](draft, command)
    upset = any(isinstance(event, ev.Corrected | ev.Conceded) for event in draft.events)
    if upset or any(isinstance(event, ev.Fell) for event in draft.events):
        turns.finish_if_alone(draft)
        if upset and not draft.state.outcome:
            _resume(draft)
    if setup.game == "dizzy":
        dancing.stop_if_stuck(draft)


def _resume(draft: Draft) -> None:
    """Pass the go on, if a concession or a correction has left the awaited player with nothing to do."""
    state = draft.state
    if state.phase == "place":
        if state.to_act not in turns.still_playing(state):
            (dancing if state.setup.game == "dizzy" else placing).carry_on(draft, state.to_act)
    elif options.uses_dice(state.setup):
        rounds.resume(draft)
    elif state.to_act not in turns.still_playing(state):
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
