"""Folding events into a state. Nothing here measures or judges."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from companion.rules import events as ev
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action

_NO_LEG: dict[str, Any] = {"began_at": None, "leg_mm": 0.0, "leg_actions": 0}
_RESTED: dict[str, Any] = {**_NO_LEG, "attacked": False, "travelled_mm": 0.0, "withdrew": False}


def opening_state(started: ev.Started) -> State:
    """The state before anybody is asked to do anything."""
    setup = started.setup
    return State(
        setup=setup,
        figures={figure.id: figure for figure in setup.figures},
        field=setup.field,
        phase="place",
        to_act=started.first,
        turn=0,
        round=1,
        score={player.name: 0 for player in setup.players},
        dice={},
        first=started.first,
    )


def after(state: State, action: Action) -> State:
    """The state once an action has happened. Undo and redo need the history, which only a Game has."""
    for event in action.events:
        state = fold(state, event)
    return state


def steps(state: State, action: Action) -> Iterator[tuple[State, ev.Event]]:
    """Each of an action's events, with the state just before it."""
    for event in action.events:
        yield state, event
        state = fold(state, event)


def fold(state: State, event: ev.Event) -> State:
    """The state after one event."""
    match event:
        case ev.Moved():
            return _moved(state, event)
        case ev.TurnEnded():
            return _turn_ended(state, event)
        case ev.TurnBegan():
            return replace(state, phase="act", to_act=event.player, turn=event.turn, round=event.round)
        case ev.Awaited():
            return replace(state, phase=event.phase, to_act=event.player)
        case ev.RoundBegan():
            figures = {key: replace(figure, die=None, acted=False) for key, figure in state.figures.items()}
            return replace(state, figures=figures, dice={}, round=event.round, first=event.first)
        case ev.Rolled():
            return replace(state, dice={**state.dice, event.player: event.values})
        case ev.Assigned():
            return _assigned(state, event)
        case ev.Activated():
            state = _change(state, event.figure, acted=True)
            return replace(state, active=event.figure, active_die=event.actions, actions_left=event.actions)
        case ev.Placed():
            outline = event.outline_mm or state.figures[event.figure].outline_mm
            return _change(state, event.figure, at=event.at, outline_mm=outline)
        case ev.Attacked():
            state = _change(state, event.figure, acted=True, attacked=True, rage=0, **_NO_LEG)
            return replace(state, actions_left=state.actions_left - event.actions)
        case ev.Hurt():
            figure = state.figures[event.figure]
            wounds = figure.wounds + ((event.location,) * event.amount if event.location else ())
            return _change(state, figure.id, damage=figure.damage + event.amount, wounds=wounds)
        case ev.Healed():
            figure = state.figures[event.figure]
            return _change(state, figure.id, damage=figure.damage - event.amount, wounds=figure.wounds[event.amount :])
        case ev.Used():
            state = _change(state, event.figure, rage=state.figures[event.figure].rage + event.rage, **_NO_LEG)
            return replace(state, actions_left=state.actions_left - event.actions)
        case ev.Laid():
            return _change(state, event.figure, square=event.square, facing=event.facing, face_down=event.face_down)
        case ev.Flipped():
            return replace(state, figures={key: replace(tile, face_down=False) for key, tile in state.figures.items()})
        case ev.Turned():
            state = _change(state, event.figure, facing=event.facing, acted=True)
            return replace(state, active=event.figure, spin=event.spin)
        case ev.Stepped():
            return replace(_change(state, event.figure, square=event.square, acted=True), active=event.figure)
        case ev.Threw():
            state = _change(state, event.figure, acted=True, attacked=True)
            return replace(state, thrown=True) if state.figures[event.figure].square else state
        case ev.Dizzied():
            figure = state.figures[event.figure]
            left = None if figure.endurance is None else max(0, figure.endurance - event.amount)
            return _change(state, figure.id, endurance=left, square=event.square, at=event.at, **_NO_LEG)
        case ev.Fell():
            die = state.figures[event.figure].die if event.state == "fainted" else None
            return _change(state, event.figure, state=event.state, die=die, surrendered=event.surrendered)
        case ev.Corrected():
            return replace(state, figures={**state.figures, event.record.id: event.record})
        case ev.Built():
            return replace(state, setup=replace(state.setup, terrain=(*state.setup.terrain, event.terrain)))
        case ev.Redrawn():
            return replace(state, field=event.field)
        case ev.Conceded() | ev.Dethroned():
            return replace(state, conceded=(*state.conceded, event.player))
        case ev.Held(player=str(player)):
            return replace(state, held={**state.held, player: state.held.get(player, 0) + 1})
        case ev.Ended():
            return replace(
                state, phase="over", to_act=None, active=None, actions_left=0, outcome=event.outcome, score=event.score
            )
        case ev.Started():
            return opening_state(event)
        case ev.Held() | ev.Overruled() | ev.Undone() | ev.Redone():
            return state


def without_last_move(state: State, figure_id: str) -> State:
    """The state with a figure put back where its last move began, and that move's cost given back."""
    figure = state.figures[figure_id]
    if figure.began_at is None:
        return state
    travelled_mm = max(0.0, figure.travelled_mm - figure.leg_mm)
    withdrew = figure.withdrew and travelled_mm > 0
    state = _change(state, figure_id, at=figure.began_at, travelled_mm=travelled_mm, withdrew=withdrew, **_NO_LEG)
    return replace(state, actions_left=state.actions_left + figure.leg_actions)


def _change(state: State, figure_id: str, /, **changes: Any) -> State:
    return replace(state, figures={**state.figures, figure_id: replace(state.figures[figure_id], **changes)})


def _moved(state: State, event: ev.Moved) -> State:
    if event.amends:
        state = without_last_move(state, event.figure)
    figure = state.figures[event.figure]
    state = _change(
        state,
        figure.id,
        at=event.path[-1] if event.path else figure.at,
        outline_mm=event.outline_mm or figure.outline_mm,
        acted=True,
        began_at=figure.at,
        leg_mm=event.length_mm,
        leg_actions=event.actions,
        travelled_mm=figure.travelled_mm + event.length_mm,
        withdrew=figure.withdrew or event.withdrew,
    )
    return replace(state, actions_left=state.actions_left - event.actions)


def _assigned(state: State, event: ev.Assigned) -> State:
    player = state.figures[event.figure].player or ""
    left = list(state.dice[player])
    left.remove(event.die)
    return replace(_change(state, event.figure, die=event.die), dice={**state.dice, player: tuple(left)})


def _turn_ended(state: State, event: ev.TurnEnded) -> State:
    def rested(figure: Figure) -> Figure:
        # With dice, a figure has acted until the round ends.
        return replace(figure, acted=bool(state.dice), **_RESTED) if figure.acted else figure

    return replace(
        state,
        figures={key: rested(figure) for key, figure in state.figures.items()},
        active=None,
        active_die=None,
        actions_left=0,
        spin=None,
        thrown=False,
        passes=state.passes + 1 if event.passed else 0,
    )
