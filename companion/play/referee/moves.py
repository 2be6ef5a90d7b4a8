"""What one figure's new place means: a nudge, a move, an attack, or something to call."""

from collections.abc import Iterable

from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    ObservedTable,
    apart_mm,
    engages,
    opponent,
    touches,
)
from companion.play.updates import Call, Ghost
from companion.rules import Action, Figure, Game, Refusal, State, after, decide, options
from companion.rules import events as ev
from companion.rules.commands import Activate, Adjust, Attack, Command, End, Move, Seen


def try_out(state: State, commands: Iterable[Command]) -> State | Refusal:
    """The state after some commands, or the first refusal. An attack that lacks only its roll counts as legal."""
    for command in commands:
        verdict = decide(state, command)
        if isinstance(verdict, Refusal):
            return state if verdict.cause == "needs_roll" else verdict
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


def is_handling(game: Game, view: ObservedTable, name: str, called: bool) -> bool:
    """Whether a figure has only been nudged, crumpled or put back, and so is re-seated."""
    state, off_mm = game.state, view.off_mm(name)
    figure, lying = state.figures[name], view.as_observed(name)
    if off_mm <= NUDGE_MM or figure.at is None or (called and off_mm <= CLEAR_MM):
        return True
    events = [event for action in this_turn(game) for event in action.events]
    for blow in events:  # The victim was tossed first, and the attacker then set down in its place.
        if isinstance(blow, ev.Attacked) and blow.figure == name and not options.uses_dice(state.setup):
            victim = state.figures[blow.target]
            if not victim.on_table and engages(state, lying, victim):
                return True
    may_move = state.phase == "act" and figure.player == state.to_act and figure.state == "standing"
    if state.setup.game == "skirmish":  # Nothing is crumpled, and a whole move may be one inch.
        next_up = state.phase == "act" and (state.actions_left == 0 if state.active else may_move)
        return off_mm <= CLEAR_MM and not (state.active == name or (next_up and not figure.acted))
    fighting = opponent(state, figure) is not None and opponent(state, lying) is not None
    if may_move and not figure.attacked and state.active in (None, name):
        return fighting and off_mm <= CLEAR_MM
    struck = any(isinstance(event, ev.Hurt | ev.Dizzied) and event.figure == name for event in events)
    return off_mm <= (HANDLED_MM if fighting or struck or figure.attacked else CLEAR_MM)


def lead_up(state: State, name: str) -> list[Command]:
    """What must be played before a figure can act, in a game with dice: moving one activates it."""
    if not options.uses_dice(state.setup) or state.active == name:
        return []
    return [End(), Activate(name)] if state.active else [Activate(name)]


def reading(state: State, lying: Figure) -> list[Command] | Call:
    """The commands that bring a figure to where it lies, or the call against that."""
    assert lying.at is not None
    figure, prelude = state.figures[lying.id], lead_up(state, lying.id)
    ghost = Ghost(figure.id, figure.at, seen_at=lying.at)
    ready = try_out(state, prelude)
    if isinstance(ready, Refusal):
        return Call("out_of_turn", figure.id, ready.why, ghost, ())

    ways: list[Command] = [Seen(Adjust(figure.id, lying.at, lying.outline_mm))] if figure.began_at else []
    if not ways or options.uses_dice(state.setup):  # With dice, a bend may be a second move.
        ways.append(Seen(Move(figure.id, lying.at, lying.outline_mm)))
    if options.uses_fingers(state.setup) and (enemy := opponent(state, lying)):
        attack = Seen(Attack((figure.id,), enemy.id, lying.at, outline_mm=lying.outline_mm))
        ways.insert(0 if touches(state, lying, enemy) else len(ways), attack)
    refusals = []
    for way in ways:
        verdict = try_out(ready, [way])
        if isinstance(verdict, State):
            return [*prelude, way]
        refusals.append((verdict, way))
    # The attack is what the player meant, if there is one. Otherwise the first way is.
    refusal, way = min(refusals, key=lambda each: (not each[0].can_overrule, not is_attack(each[1])))
    if not refusal.can_overrule:
        return Call("rule", figure.id, refusal.why, ghost, ())
    return Call(refusal.cause, figure.id, refusal.why, ghost, (*prelude, way))


def is_attack(command: Command) -> bool:
    """Whether a command read from the table is an attack."""
    return isinstance(command, Seen) and isinstance(command.command, Attack)


def left_to_right(view: ObservedTable, names: Iterable[str]) -> list[str]:
    """Figures that moved under one arm, in the order that the companion suggests for acting."""
    return sorted(names, key=lambda name: view.at(name) or (0.0, 0.0))


def is_home(view: ObservedTable, name: str, home: tuple[float, float] | None) -> bool:
    """Whether a figure lies about where it once did."""
    return apart_mm(view.at(name), home) <= CLEAR_MM
