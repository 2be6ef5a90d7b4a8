"""Plays that no table shows being made: they show only in what became of a figure afterwards."""

import math
from collections.abc import Iterator
from functools import partial

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, ON_TARGET, SHIFT_MM, Prior
from companion.play.referee.observed import (
    apart_mm,
    enemies_within,
    engaged_by,
    furthest_mm,
    is_within,
    striking_mm,
    toward,
)
from companion.play.referee.search.change import Change, Play
from companion.rules import Figure, Refusal, State
from companion.rules.commands import Attack, Move, Seen
from companion.rules.queries import body, creature_of, gap_mm, survives


def inferred_plays(change: Change, now: Hypothesis, figure: Figure) -> Iterator[Play]:
    """Those, by a figure or on it, that would help to account for its being handled."""
    if change.is_coming_home(figure.id):
        return
    if figure.player != now.state.to_act:
        yield from _blows_at(change, now, figure)
    elif figure.state == "standing" and not figure.attacked:
        yield from _costly_attacks(change, now, figure)
        if change.off_mm[figure.id] > BUMP_MM:
            yield from _last_plays(change, now, figure)
            yield from _half_way(change, now, figure)


def standing_cost(change: Change, state: State, attacker: Figure, target: Figure) -> float:
    """The prior of an attack made standing still. Handling opens the gap between fighters, so that is forgiven."""
    gap = gap_mm(attacker, target) - SHIFT_MM / 2
    cost = Prior.PLAY + ON_TARGET.at(gap, change.error_between(attacker, target))
    return cost + Prior.RASH * (not survives(state, attacker, target)) + Prior.AMEND * bool(attacker.began_at)


def _blows_at(change: Change, now: Hypothesis, victim: Figure) -> Iterator[Play]:
    """An engaged figure that is put back changed, or taken off, was hit by whoever could have done it."""
    state = now.state
    for foe in enemies_within(state, victim, striking_mm(state, state.to_act)):
        if foe.player != state.to_act or foe.state != "standing" or foe.attacked:
            continue
        left = foe.id in now.unexplained and foe.id in change.lying and change.off_mm[foe.id] > BUMP_MM
        if left and survives(state, foe, victim) and not any(each.player != foe.player for each in change.movers):
            continue  # It has gone somewhere else, which is its whole turn.
        again = victim.id in now.owed and now.owed[victim.id].turn == state.turn
        cost = standing_cost(change, state, foe, victim) + Prior.POOR * again
        yield Play(cost, (foe.id, victim.id), partial(_strike, change, now, foe, victim))


def _strike(change: Change, now: Hypothesis, foe: Figure, victim: Figure) -> Hypothesis | Refusal:
    attack = Seen(Attack((foe.id,), victim.id, foe.at), change.error_between(foe, victim))
    # With the victim re-seated first, the attack is the last action, and one undo takes it back.
    struck = now.play([now.seat(victim.id), attack], inferred=True) if not change.is_far(victim.id) else None
    struck = struck if isinstance(struck, Hypothesis) else now.play([attack], inferred=True)
    if isinstance(struck, Refusal):
        return struck
    # A victim that has gone on its way was never seen crumpled.
    struck = struck.costing(
        Prior.UNSEEN * (change.off_mm[victim.id] > BUMP_MM and struck.state.figures[victim.id].on_table)
    )
    return struck.touched(foe.id) if foe.id in change.fresh else struck


def _costly_attacks(change: Change, now: Hypothesis, figure: Figure) -> Iterator[Play]:
    """A figure that is crumpled where it stands, or taken off, may have attacked one that retaliates."""
    state, name = now.state, figure.id
    engaged, far = engaged_by(state, figure), change.off_mm[name] > BUMP_MM
    near = enemies_within(state, figure, furthest_mm(state, figure)) if far else engaged
    near = [foe for foe in near if creature_of(state, foe).retaliates and survives(state, figure, foe) != far]
    for foe in sorted(near, key=partial(gap_mm, figure))[:1]:
        if far:  # One that lies where it could have walked was hardly tossed there.
            walked = change.off_mm[name] <= furthest_mm(state, figure) + BUMP_MM
            cost = Prior.PLAY + (Prior.POOR if foe in engaged else Prior.UNSEEN) + Prior.UNSEEN * walked
            cost += Prior.AMEND * bool(figure.began_at)
        elif foe.id not in now.unexplained and name not in now.owed:  # Hands mostly crumple the victim first.
            cost = standing_cost(change, state, figure, foe) + Prior.POOR
        else:
            continue
        attack = Seen(Attack((name,), foe.id, None if far else figure.at), change.error_between(figure, foe))
        yield Play(cost, (name, foe.id), partial(now.play, [attack], inferred=True))


def _last_plays(change: Change, now: Hypothesis, figure: Figure) -> Iterator[Play]:
    """A figure that has been taken off or tossed may have moved or attacked first, and been slain where it ended."""
    state, name, extent_mm = now.state, figure.id, body(figure).extent_mm
    if name not in change.fresh or figure.acted:
        return
    reach_mm, cost = furthest_mm(state, figure), Prior.PLAY + Prior.UNSEEN
    for foe in (mover for mover in change.movers if mover.player != figure.player and mover.id in now.unexplained):
        beside = toward(foe.at, state.figures[foe.id].at, -body(foe).extent_mm - extent_mm)  # It came straight.
        if apart_mm(figure.at, beside) <= reach_mm and not is_within(foe, figure, SHIFT_MM):
            move = Seen(Move(name, beside))
            yield Play(cost, move, partial(now.play, [move]))
    for target in enemies_within(state, figure, reach_mm):
        if target.id in change.fresh and not is_within(figure, target, striking_mm(state, figure.player)):
            attack = Seen(Attack((name,), target.id))
            yield Play(cost, attack, partial(now.play, [attack], inferred=True))


def _half_way(change: Change, now: Hypothesis, figure: Figure) -> Iterator[Play]:
    """If a turn may have gone by unseen, a figure may have gone part of the way in each of two."""
    others_played = any(mover.player != figure.player for mover in change.movers)
    if figure.id in change.lying and not figure.acted and (change.seen.after_gap or others_played):
        to = change.lying[figure.id].at
        if math.ceil(apart_mm(figure.at, to) / furthest_mm(now.state, figure)) == 2:
            move = Seen(Move(figure.id, toward(figure.at, to, apart_mm(figure.at, to) / 2)))
            cost = Prior.PLAY + (0.0 if change.seen.after_gap else Prior.UNSEEN)
            yield Play(cost, move, partial(now.play, [move]))
