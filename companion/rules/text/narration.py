"""A game in plain words: what happened, what hands must do about it, and what is awaited."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.common.missions import ROUNDS_TO_HOLD
from companion.rules.games.dizzy.board import caught_by
from companion.rules.games.dizzy.throws import SPIN_WORDS, throws_straight
from companion.rules.games.skirmish import rounds
from companion.rules.model.reducer import fold, steps
from companion.rules.model.setup import Figure
from companion.rules.model.state import Outcome, State
from companion.rules.model.verdicts import Action
from companion.rules.rulesets import ruleset
from companion.rules.spelling import counted, listed, sentence, spoken_fingers
from companion.rules.text.instructions import orders
from companion.rules.text.naming import kind_name, name_of

__all__ = ["kind_name", "name_of", "orders", "prompt", "result", "tell"]

_VERBS = {"attack": "attacks", "melee": "attacks", "shoot": "shoots at", "throw": "grabs"}
_FALLS = {"slain": "is slain", "fainted": "faints", "retreated": "runs away", "standing": "stands up"}


def tell(before: State, action: Action) -> list[str]:
    """The story of an action. Secret dice and face-down tiles stay secret."""
    teleports = any(isinstance(event, ev.Used) for event in action.events)
    told = [step for step in steps(before, action) if not (teleports and isinstance(step[1], ev.Placed))]
    return [sentence(line) for state, event in told if (line := _told(state, event))]


def result(outcome: Outcome) -> str:
    """Who won, and why."""
    return sentence(f"{outcome.winner} wins: {outcome.reason}." if outcome.winner else f"A draw: {outcome.reason}.")


def prompt(state: State) -> str:
    """What the game is waiting for."""
    return result(state.outcome) if state.outcome else sentence(_awaited(state))


def _awaited(state: State) -> str:
    player = state.to_act or ""
    if state.phase == "place":
        return f"{player}, put down " + (
            "a tile, face down." if ruleset(state.setup).on_board else "a fighter, a wall or rough ground."
        )
    if state.phase == "roll":
        return f"{player}, roll {counted(rounds.dice_due(state).get(player, 0), 'die', 'dice')}."
    if state.phase == "assign":
        return f"{player}, give " + (
            "each figure a die, in secret." if rounds.dice_secret(state) else "one figure a die."
        )
    if ruleset(state.setup).on_board:
        if state.thrown or (state.active and not caught_by(state, state.figures[state.active])):
            return f"{player}, end your turn."
        return f"{player}, throw or end your turn." if state.active else f"{player}'s turn: move a dancer, or throw."
    if not options.uses_dice(state.setup):
        return f"{player}'s turn."
    if state.active is None:
        return f"{player}, pick a figure with a {rounds.waiting(state, player)[0].die}."
    if state.actions_left and state.figures[state.active].state == "standing":
        return f"{name_of(state, state.active)} has {counted(state.actions_left, 'action')} left."
    return f"{name_of(state, state.active)} is done. End its turn."


def _told(state: State, event: ev.Event) -> str | None:
    match event:
        case ev.Started():
            return f"{options.TITLES[event.setup.game]} begins. {sentence(event.first)} goes first."
        case ev.RoundBegan():
            return f"Round {event.round}: {event.first} goes first."
        case ev.TurnBegan() if not options.uses_dice(state.setup):
            return f"{event.player}'s turn."
        case ev.TurnEnded(passed=True):
            return f"{event.player} passes."
        case ev.Rolled():
            return f"{event.player} rolls {listed([str(value) for value in event.values])}."
        case ev.Built():
            return f"{state.to_act} puts down {'rough ground' if event.terrain.kind == 'rough' else 'a wall'}."
        case ev.Flipped():
            return "The tiles are turned face up."
        case ev.Corrected():
            return f"The record is put right: {_condition(fold(state, event), event.record)}."
        case ev.Redrawn():
            return "The field has new edges."
        case ev.Overruled():
            return f"{event.why} The players allow it anyway."
        case ev.Conceded():
            return f"{event.player} gives up."
        case ev.Dethroned():
            return f"{event.player} has lost their king, and is out."
        case ev.Held(player=str(player)):
            return f"{player} holds the pond: {state.held.get(player, 0) + 1} of {ROUNDS_TO_HOLD}."
        case ev.Held():
            return "Nobody holds the pond this round."
        case ev.Ended():
            return result(event.outcome)
        case ev.Undone():
            return "That is taken back."
        case ev.Redone():
            return "What was taken back is done again."
        case ev.Awaited() | ev.TurnBegan() | ev.TurnEnded() | ev.Fell(surrendered=True):
            return None
    deed = _deed(state, event)
    return f"{name_of(state, event.figure)} {deed}." if deed else None


def _deed(state: State, event: ev.Event) -> str | None:
    """What one figure does, to follow its name."""
    match event:
        case ev.Assigned():
            return "gets a die" if rounds.dice_secret(state) else f"gets a {event.die}"
        case ev.Activated():
            return f"steps up with {counted(event.actions, 'action')}"
        case ev.Moved():
            return _journey(state, event)
        case ev.Placed():
            return "is put down" if state.figures[event.figure].at is None else "is set down again"
        case ev.Attacked():
            deed = f"{_VERBS[event.how]} {name_of(state, event.target)}"
            if event.roll is None or event.needed is None:
                return deed
            need = "cannot miss" if event.needed <= 1 else f"needs {event.needed}"
            return f"{deed}, {need} and rolls {event.roll}: {'a hit' if event.hit else 'a miss'}"
        case ev.Hurt() if event.amount and (event.retaliation or state.figures[event.figure].falls_at != 1):
            harm = counted(event.amount, *ruleset(state.setup).harm)
            where = f" to the {event.location}" if event.location else ""
            return f"is hit back: {harm}" if event.retaliation else f"takes {harm}{where}"
        case ev.Healed():
            return f"heals {counted(event.amount, 'hit')}"
        case ev.Used():
            return f"uses {event.ability}"
        case ev.Laid():
            return f"goes on {event.square}" + (", face down" if event.face_down else f", facing {event.facing}")
        case ev.Turned():
            return f"turns {event.side}, to face {event.facing}"
        case ev.Stepped():
            return f"steps to {event.square}"
        case ev.Threw():
            way = "in a straight line" if throws_straight(state.figures[event.figure]) else SPIN_WORDS[event.spin]
            unit = "square" if ruleset(state.setup).on_board else "spot"
            return f"throws {name_of(state, event.target)} {counted(event.squares, unit)} {way}"
        case ev.Dizzied():
            loss = f"loses {event.amount} energy" if event.amount else ""
            return " and ".join(filter(None, [f"lands on {event.square}" if event.square else "", loss])) or None
        case ev.Fell():
            return _FALLS[event.state]
    return None


def _journey(state: State, event: ev.Moved) -> str | None:
    if not event.path:
        return None if options.uses_positions(state.setup) else "moves"
    if not event.length_mm:
        return None
    if options.uses_fingers(state.setup):
        far = spoken_fingers(event.fingers)
    else:
        far = counted(max(1, round(event.length_mm / options.number(state.setup, "increment"))), "step")
    cost = f", for {counted(event.actions, 'action')}" if event.actions else ""
    return f"{'changes its move to' if event.amends else 'backs away' if event.withdrew else 'moves'} {far}{cost}"


def _condition(state: State, figure: Figure) -> str:
    details = [counted(figure.damage, *ruleset(state.setup).harm)] if figure.falls_at else []
    details += [] if figure.endurance is None else [f"{figure.endurance} energy"]
    status = {"retreated": "has run away", "fainted": "has fainted"}.get(figure.state, f"is {figure.state}")
    return f"{name_of(state, figure.id)} {status}" + (f", with {listed(details)}" if details else "")
