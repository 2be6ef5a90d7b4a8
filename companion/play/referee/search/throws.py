"""Throws, read from where their victims have been set down."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, NUDGE_MM, OFTEN, ON_MARK, SHIFT_MM, USUAL
from companion.play.referee.observed import apart_mm, centre_of, is_within, striking_mm, toward
from companion.play.referee.search.change import Change, Play, lead_up
from companion.rules import Figure, Point, Refusal, State
from companion.rules.commands import Place, Seen, Spin, Throw
from companion.rules.queries import Body, body, creature_of, enemies, slack_mm, throw_spots

SPINS: tuple[Spin, ...] = ("cw", "ccw")


def throws_of(change: Change, now: Hypothesis, victim: Figure) -> Iterator[Play]:
    """The throws that would land a figure about where it lies. Nothing lands on a spot by chance, so they are free."""
    state = now.state
    if victim.id not in change.lying or victim.id not in change.fresh or change.is_coming_home(victim.id):
        return
    if change.off_mm[victim.id] <= (SHIFT_MM if victim.id in now.owed else NUDGE_MM):
        return  # It was nudged, or crumpled for a blow.
    for foe in enemies(state, victim):
        thrower = change.lying[foe.id] if foe.id in now.unexplained and foe.id in change.lying else foe
        if foe.player != state.to_act or foe.state != "standing" or state.active not in (None, foe.id):
            continue
        # A thrown figure stays as far from the thrower as it was, which is quicker to check than the rules.
        drift_mm = apart_mm(thrower.at, change.lying[victim.id].at) - apart_mm(thrower.at, victim.at)
        stands: dict[Point | None, float] = {}  # Where it threw from. None is where the rules would put it.
        if abs(drift_mm) <= SHIFT_MM and is_within(thrower, victim, striking_mm(state, foe.player)):
            stands[thrower.at] = USUAL
        if thrower is not foe and creature_of(state, victim).retaliates and is_within(thrower, victim, BUMP_MM):
            stands[None] = OFTEN / 2  # It has been crumpled since, and no longer marks the centre.
        reach = creature_of(state, foe).throw_range
        for at, spin, squares in product(stands, SPINS, range(1, reach + 1)):
            throw = Throw(foe.id, victim.id, spin, squares, at)
            cost = stands[at] + OFTEN / 2 * squares / reach  # Of two that fit, the shorter is taken.
            yield Play(cost, throw, partial(_throw, change, now, throw))
            if at and _lands_near(throw, at, victim, change.lying[victim.id]):
                for seat in other_seats(state, throw, at):
                    yield Play(cost + OFTEN, (throw, seat), partial(_throw, change, now, throw, seat))


def _lands_near(throw: Throw, centre: Point, victim: Figure, lying: Figure) -> bool:
    """Whether a victim lies about where a throw's last spot is."""
    circle = throw_spots(centre, body(victim).at, throw.spin)
    return apart_mm(lying.at, circle[throw.squares % len(circle)]) <= SHIFT_MM


def other_seats(state: State, throw: Throw, centre: Point) -> Iterator[Place]:
    """Hands may judge it either way whether a bystander lies on a spot. Each such one, shifted just on or just off."""
    doubt_mm, circle = slack_mm(state, 0), throw_spots(centre, body(state.figures[throw.target]).at, throw.spin)
    others = [f for f in state.figures.values() if f.on_table and f.id not in (throw.figure, throw.target)]
    for figure, spot in product(others, circle[1:]):
        if body(figure).is_within(Body(spot), doubt_mm):
            is_on = body(figure).is_within(Body(spot), 0)
            at = toward(figure.at, spot, -doubt_mm if is_on else doubt_mm)
            if body(figure, at).is_within(Body(spot), 0) != is_on:
                yield Place(figure.id, at, figure.outline_mm)


def _throw(change: Change, before: Hypothesis, throw: Throw, *seats: Place) -> Hypothesis | Refusal:
    before = before.if_allowed(*seats)
    was = before.state.figures
    error_mm = change.error_between(was[throw.figure], was[throw.target])
    later = before.play([*lead_up(before.state, throw.figure), Seen(throw, error_mm)])
    if isinstance(later, Refusal):
        return later
    train = [f for f in later.state.figures.values() if f.id != throw.figure and f.at != was[f.id].at]
    miss_mm = max((apart_mm(centre_of(later.piece(f.id)), f.at) for f in train), default=BUMP_MM)
    if miss_mm > min(SHIFT_MM, change.off_mm[throw.target]):  # Nearer to where it was than to any spot.
        return Refusal("The train does not lie where this throw would leave it.")
    for figure in train:
        later = later.handled(figure.id).if_allowed(later.seat(figure.id))
    stayed = throw.at is not None and later.state.figures[throw.figure].on_table  # Else it was crumpled, or tossed.
    explained = [figure.id for figure in train] + [throw.figure] * stayed
    return later.explained(*explained).costing(ON_MARK.at(miss_mm, error_mm))
