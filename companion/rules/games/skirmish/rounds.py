"""The round of dice: roll, assign, act and clean up."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Activate, Assign, Dice
from companion.rules.common.measures import standing, still_playing
from companion.rules.common.turns import after_player, end_round, seating
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.spelling import counted, listed

FACES = range(1, 7)


def dice_due(state: State) -> dict[str, int]:
    """How many dice each player has yet to roll, from the first player round the table."""
    if state.phase != "roll":
        return {}
    return {name: len(standing(state, name)) for name in _order(state) if name not in state.dice}


def dice_secret(state: State) -> bool:
    """Whether the dice given to figures must be kept from the other players for now."""
    return state.phase == "assign" and options.word(state.setup, "assignment") == "secret"


def waiting(state: State, player: str | None) -> list[Figure]:
    """A player's figures that have a die and have not been activated, the lowest die first."""
    ready = [figure for figure in standing(state, player) if figure.die and not figure.acted]
    return sorted(ready, key=lambda figure: figure.die or 0)


def without_die(state: State, player: str) -> list[Figure]:
    """The figures to which a player may still give a die. One that has fainted gets only a die that is spare."""
    dice = state.dice.get(player, ())
    bare = [f for f in state.figures.values() if f.player == player and f.on_table and f.die is None]
    awake = [figure for figure in bare if figure.state == "standing"]
    return [] if not dice else bare if len(dice) > len(awake) else awake


def next_to_activate(state: State, last: str | None, last_die: int | None) -> str | None:
    """Whose activation follows one by `last`. None when the round is over."""
    order = _order(state)
    lowest = {name: ready[0].die or 0 for name in order if (ready := waiting(state, name))}
    if lowest and options.word(state.setup, "initiative") == "global":
        number = min(lowest.values())
        lowest = {name: die for name, die in lowest.items() if die == number}
        last = last if number == last_die else None
    return next((name for name in after_player(seating(state.setup, state.first), last) if name in lowest), None)


def begin_round(draft: Draft, number: int, first: str) -> None:
    """Take all dice back, and ask for new ones."""
    draft.emit(ev.RoundBegan(number, first))
    carry_on(draft)


def roll(draft: Draft, command: Dice) -> None:
    """Take a player's dice for the round."""
    player = draft.player(command.player)
    if player in draft.state.dice:
        refuse(f"{player} has already rolled this round.")
    draft.during("roll")
    for value in command.values:
        check_face(value)
    due = len(standing(draft.state, player))
    with_fainted = sum(figure.player == player and figure.on_table for figure in draft.state.figures.values())
    if not due <= len(command.values) <= with_fainted:
        refuse(f"{player} rolls {counted(due, 'die', 'dice')}, one for each figure, not {len(command.values)}.")
    draft.emit(ev.Rolled(player, command.values))
    carry_on(draft)


def assign(draft: Draft, command: Assign) -> None:
    """Give a die to a figure."""
    draft.during("assign")
    state, figure = draft.state, draft.present(command.figure)
    player = figure.player or ""
    if figure.die is not None:
        refuse(f"{draft.name(figure)} already has a die.", figure.id)
    if not dice_secret(state) and player != state.to_act:
        refuse(f"It is {state.to_act}'s turn to give out a die.", figure.id)
    if figure not in without_die(state, player):
        refuse(f"{player} has no die to spare for {draft.name(figure)}.", figure.id)
    if command.die not in state.dice[player]:
        left = listed([str(value) for value in sorted(state.dice[player])])
        refuse(f"{player} has no {command.die} to give, only {left}.", figure.id)
    draft.emit(ev.Assigned(figure.id, command.die))
    carry_on(draft, player)


def activate(draft: Draft, command: Activate) -> None:
    """Begin a figure's activation."""
    if draft.state.active and draft.figure(draft.state.active).state != "standing":
        end_activation(draft)  # It fell during its own go, so nobody need say that the go is over.
    figure = draft.actor(command.figure)
    if active := draft.state.active:
        refuse(f"{draft.name(draft.figure(active))} is still acting. End its turn first.", figure.id)
    if figure.acted or figure.die is None:
        refuse(f"{draft.name(figure)} has had its turn this round.", figure.id)
    lowest = waiting(draft.state, figure.player)[0]
    if figure.die != lowest.die:
        refuse(f"The lowest die goes first: {draft.name(lowest)} has a {lowest.die}, not a {figure.die}.", figure.id)
    draft.emit(ev.Activated(figure.id, figure.die))


def end_activation(draft: Draft) -> None:
    """End the activation, and the round if it was the last."""
    draft.during("act")
    state = draft.state
    if state.active is None:
        refuse(f"{state.to_act} must pick a figure first, even if it then does nothing.")
    draft.emit(ev.TurnEnded(state.to_act or ""))
    _next_activation(draft, state.to_act, state.active_die)


def active_figure(draft: Draft, figure_id: str) -> Figure:
    """The figure that is being activated."""
    figure = draft.actor(figure_id)
    if draft.state.active != figure.id:
        done = "has had its turn this round" if figure.acted else "must be picked first"
        refuse(f"{draft.name(figure)} {done}.", figure.id)
    return figure


def afford(draft: Draft, figure: Figure, actions: int) -> int:
    """Refuse unless the active figure has the actions for something."""
    if actions > (left := draft.state.actions_left):
        has = f"only {left}" if left else "none"
        refuse(f"That takes {counted(actions, 'action')}, and {draft.name(figure)} has {has} left.", figure.id)
    return actions


def afford_measured(draft: Draft, figure: Figure, actions: int) -> int:
    """The same for a cost that was measured. If the players overrule it, it takes every action that is left."""
    afford(draft, figure, min(actions, 1))
    if actions > (left := draft.state.actions_left):
        draft.call("too_far", f"That takes {actions} actions, and {draft.name(figure)} has only {left} left.", figure)
    return min(actions, left)


def roll_needed(state: State, target: Figure, bonus: int = 0) -> int:
    """The least roll that hits. A fainted figure without a die defends as badly as any can."""
    return int(options.number(state.setup, "target")) - (target.die or FACES[-1]) - bonus


def checked_roll(draft: Draft, figure: Figure, value: int | None) -> int:
    """An attack's roll. Check everything else first, so that nobody is asked to roll for nothing."""
    if value is None:
        refuse(f"Roll a die for {draft.name(figure)}.", figure.id, "needs_roll")
    check_face(value)
    return value


def check_face(value: int) -> None:
    """Refuse a number that no die shows."""
    if value not in FACES:
        refuse(f"A die shows 1 to 6, not {value}.")


def carry_on(draft: Draft, last: str | None = None) -> None:
    """Ask for the next roll or assignment, or begin the acting. `last` has just assigned a die."""
    state, order = draft.state, _order(draft.state)
    if state.phase != "assign" and (rolling := [name for name in order if name not in state.dice]):
        draft.emit(ev.Awaited("roll", rolling[0]))
        return
    if not dice_secret(state):
        order = after_player(order, last)
    if assigning := next((name for name in order if without_die(state, name)), None):
        draft.emit(ev.Awaited("assign", assigning))
    else:
        _next_activation(draft, None, None)


def resume(draft: Draft) -> None:
    """Go on after a concession or a correction, which may have left the awaited player with nothing to do."""
    state, player = draft.state, draft.state.to_act or ""
    if state.phase == "roll" or (state.phase == "assign" and not without_die(state, player)):
        carry_on(draft, player if state.phase == "assign" else None)
    elif state.phase == "act" and state.active and player in state.conceded:
        end_activation(draft)
    elif state.phase == "act" and not state.active and not waiting(state, player):
        _next_activation(draft, player, None)


def _order(state: State) -> list[str]:
    playing = still_playing(state)
    return [name for name in seating(state.setup, state.first) if name in playing]


def _next_activation(draft: Draft, last: str | None, last_die: int | None) -> None:
    state = draft.state
    if player := next_to_activate(state, last, last_die):
        draft.emit(ev.TurnBegan(player, state.turn + 1, state.round))
        return
    if options.word(state.setup, "damage") == "two":
        draft.emit(*(ev.Healed(f.id, 1) for f in state.figures.values() if f.state == "standing" and f.damage))
    end_round(draft)
    if draft.state.phase == "over":
        return
    playing = still_playing(state)
    first = next(name for name in after_player(seating(state.setup, None), state.first) if name in playing)
    begin_round(draft, state.round + 1, first)
