"""Plays that real dice show: a blow that one was rolled for, and a turn that ended as one was moved in front."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from companion.play.intents import CAMERA
from companion.play.recorder import with_roll
from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import OFTEN, ON_TARGET, SHIFT_MM, USUAL, Prior, idle_cost
from companion.play.referee.observed import enemies_within, striking_mm
from companion.play.referee.search.change import Change, Play, lead_up
from companion.play.referee.search.moves import Moves
from companion.play.referee.search.turns import let_stand, sit_out_until
from companion.rules import Figure, Refusal, options
from companion.rules.commands import Activate, Attack, Command, End, Melee, Seen, Shoot
from companion.rules.queries import enemies, gap_mm, standing


def dice_plays(moves: Moves) -> Iterator[Play]:
    """Those that would account for the dice, or let the figure that would have its turn."""
    change, now, state = moves.change, moves.hypothesis, moves.hypothesis.state
    if state.active:
        ready = [state.figures[state.active]]
    else:
        waiting = [figure for figure in standing(state, state.to_act) if figure.die and not figure.acted]
        ready = [figure for figure in waiting if figure.die == min(each.die or 0 for each in waiting)]
    # If others play on after a figure that was called out of turn, it was its turn, and the round must not stall.
    for name in (each.figure for each in now.calls.values() if each.call == "out_of_turn"):
        if any(other.id != name for other in change.movers if other.id in change.fresh):
            due = sit_out_until(now, name)
            if goes := due.state.turn - state.turn:
                yield Play(idle_cost(goes), (Activate, name), partial(due.costing, USUAL))
    for figure in ready:
        name = figure.id
        has_gone_on = (now.roll or name in now.finished) and name in now.unexplained and moves.may_move(name)
        if has_gone_on and (call := moves.call(name)) and call.remedy:  # The call must not stall the round.
            yield Play(Prior.FOUL * (name not in now.calls), call.remedy, partial(let_stand, now, call))
            continue
        if now.roll:
            cut_short = moves.opening and now.steps[-1].before.actions_left > 0  # With nothing but this roll to say so.
            yield from (play._replace(cost=play.cost + Prior.POOR * cut_short) for play in _blows(change, now, figure))
        if name in now.finished:
            yield Play(USUAL, (End, name), partial(now.play, [*lead_up(state, name), End()]))
        elif not state.active and (now.finished or now.roll or now.is_hidden(name)):  # Its turn went by unseen.
            cost = OFTEN if now.is_hidden(name) else Prior.UNSEEN
            yield Play(cost, (End, name), partial(now.play, [Activate(name), End()]))


def dice_cost(change: Change, now: Hypothesis) -> float:
    """The cost of the dice that a hypothesis leaves unexplained."""
    rolled = USUAL if not now.roll else OFTEN / 2 if now.roll.maybe_moved else Prior.WRONG_TAP
    stale = OFTEN * len(now.finished - change.finished) * change.seen.is_new
    return rolled + Prior.WRONG_TAP * len(now.finished & change.finished) + stale


def with_seen_roll(now: Hypothesis, commands: tuple[Command, ...]) -> Hypothesis | Refusal:
    """A hypothesis with these commands added, of which the last is the attack that its die was rolled for."""
    assert now.roll
    later = now.but(unrolled=None, roll=None).play([*commands[:-1], with_roll(commands[-1], now.roll.face)])
    if isinstance(later, Refusal):
        return later
    return later.but(steps=(*later.steps[:-1], replace(later.steps[-1], dice_from=CAMERA)))


def _blows(change: Change, now: Hypothesis, figure: Figure) -> Iterator[Play]:
    """Touching is forgiving: the further off an enemy lies, the less likely it was the target, and that is all."""
    state, name, first = now.state, figure.id, lead_up(now.state, figure.id)
    near = enemies_within(state, figure, SHIFT_MM)
    for enemy in near:
        gap, error_mm = gap_mm(figure, enemy), change.error_between(figure, enemy)
        wide_mm = max(error_mm, round(gap - striking_mm(state, figure.player) + 1, 1))
        attack = Attack((name,), enemy.id, figure.at) if options.uses_fingers(state.setup) else Melee(name, enemy.id)
        commands = (*first, Seen(attack, wide_mm))
        yield Play(Prior.PLAY + ON_TARGET.at(gap, error_mm), attack, partial(with_seen_roll, now, commands))
    if not options.uses_fingers(state.setup) and not near and (figure.ranged or figure.max_range):
        # A shot moves nothing, so the nearest targets are all as likely. Only the one that is then taken off tells.
        for rank, enemy in enumerate(sorted(enemies(state, figure), key=partial(gap_mm, figure))[:3]):
            shot = Seen(Shoot(name, enemy.id), change.error_between(figure, enemy))
            yield Play(Prior.PLAY + Prior.POOR + rank * OFTEN / 2, shot, partial(with_seen_roll, now, (*first, shot)))
