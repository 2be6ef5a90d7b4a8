"""Throws, read from where their victims have been set down."""

import math
from collections.abc import Iterator
from functools import partial
from itertools import product

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    CLOSING_MM,
    HANDLED_MM,
    apart_mm,
    centre_of,
    engaging_mm,
    is_within,
)
from companion.play.referee.search.act import Act, lead_up
from companion.play.referee.search.change import Change
from companion.play.referee.story import Story
from companion.rules import Figure, Point, Refusal
from companion.rules.commands import Seen, Spin, Throw
from companion.rules.queries import creature_of, enemies

SPINS: tuple[Spin, ...] = ("cw", "ccw")


def throws_of(change: Change, story: Story, victim: Figure) -> Iterator[Act]:
    """The throws that would land a figure about where it lies."""
    state = story.state
    if victim.id not in change.lying or victim.id not in change.fresh or change.is_coming_home(victim.id):
        return
    if change.off_mm[victim.id] <= CLOSING_MM or (victim.id in story.due and not change.is_far(victim.id)):
        return  # It was nudged, or crumpled for a blow.
    for foe in enemies(state, victim):
        thrower = change.lying[foe.id] if foe.id in story.unread and foe.id in change.lying else foe
        if foe.player != state.to_act or foe.state != "standing" or state.active not in (None, foe.id):
            continue
        # A thrown figure stays as far from the thrower as it was, which is quicker to check than the rules.
        drift_mm = apart_mm(thrower.at, change.lying[victim.id].at) - apart_mm(thrower.at, victim.at)
        stands: dict[Point | None, float] = {}  # Where it threw from. None is where the rules would put it.
        if abs(drift_mm) <= CLEAR_MM and is_within(thrower, victim, engaging_mm(state, foe.player)):
            stands[thrower.at] = 0.0
        if thrower is not foe and change.is_struck_back(foe, victim) and is_within(thrower, victim, HANDLED_MM):
            stands[None] = costs.THROW_AND_PUT_BACK
        for at, spin, squares in product(stands, SPINS, range(1, creature_of(state, foe).throw_range + 1)):
            throw = Throw(foe.id, victim.id, spin, squares, at)
            yield Act(stands[at] + costs.THROW_SQUARE * squares, throw, partial(_throw, change, story, throw))


def _throw(change: Change, before: Story, throw: Throw) -> Story | Refusal:
    story = before.play([*lead_up(before.state, throw.figure), Seen(throw)])
    if isinstance(story, Refusal):
        return story
    was = before.state.figures
    train = [f for f in story.state.figures.values() if f.id != throw.figure and f.at != was[f.id].at]
    miss_mm = max((apart_mm(centre_of(story.piece(f.id)), f.at) for f in train), default=math.inf)
    off_mm = apart_mm(change.lying[throw.target].at, was[throw.target].at)
    if miss_mm > min(CLEAR_MM, off_mm):  # Nearer to where it was than to any spot, so only handled.
        return Refusal("The train does not lie where this throw would leave it.")
    for figure in train:
        story = story.handled(figure.id)
    seated = story.play(story.seat(f.id) for f in train if f.on_table and story.state.phase != "over")
    assert isinstance(seated, Story)
    stayed = throw.at is not None and seated.state.figures[throw.figure].on_table  # Else it was crumpled, or tossed.
    explained = [figure.id for figure in train] + [throw.figure] * stayed
    return seated.settled(*explained).costing(miss_mm / costs.THROW_MISS_MM)
