"""What it costs for a figure to have moved or attacked its way to where it lies."""

import math

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    NUDGE_MM,
    STILL_MM,
    apart_mm,
    engaging_mm,
    is_within,
    touching_mm,
)
from companion.play.referee.search.change import Change
from companion.play.referee.story import Story
from companion.rules import Figure, Point, options
from companion.rules.queries import bearing_rad, creature_of, enemies, full_move_mm, gap_mm

PUT_BACK_MM = 70.0  # The gap that may open between two figures when both are crumpled and put back.


def amending_cost(change: Change, story: Story, figure: Figure) -> float:
    """What it adds to a play that the figure has moved in this turn already."""
    if not figure.began_at or options.uses_dice(story.state.setup):
        return 0.0
    return costs.PUSHED_ON + costs.SECOND_THOUGHT * (figure.id not in change.before.touched)


def targets(change: Change, story: Story, lying: Figure) -> list[tuple[float, Figure]]:
    """The enemies that a figure may have attacked, to end where it lies, the likeliest first."""
    state = story.state
    if not options.uses_fingers(state.setup):
        return []
    found = []
    for enemy in (enemy for enemy in enemies(state, lying) if is_within(lying, enemy, PUT_BACK_MM)):
        gap, handled = gap_mm(lying, enemy), enemy.id in story.unread
        if handled and change.off_mm[enemy.id] <= HANDLED_MM:
            gap = min(gap, gap_mm(lying, change.lying[enemy.id]))
        elif handled:
            handled = enemy.id not in change.lying or creature_of(state, enemy).retaliates
        if gap <= touching_mm(state):
            found.append((gap, costs.ATTACK, enemy))
        elif gap <= CLEAR_MM + touching_mm(state) and change.is_struck_back(lying, enemy):
            found.append((gap, costs.ATTACK_AND_PUT_BACK, enemy))
        elif gap <= engaging_mm(state, lying.player) and enemy.state == "standing":
            found.append((gap, costs.ATTACK_FROM_ZONE, enemy))
        elif handled and enemy.id in change.fresh:
            shifted = change.off_mm[enemy.id] <= HANDLED_MM or creature_of(state, enemy).retaliates
            found.append((gap, costs.ATTACK_FROM_AFAR if shifted else costs.ATTACK_MISMEASURED, enemy))
    closest = min((gap for gap, _, _ in found), default=0.0)
    priced = [(cost + min((gap - closest) / costs.FURTHER_TARGET_MM, 2), enemy) for gap, cost, enemy in found]
    return sorted(priced, key=lambda target: target[0])


def oddness(change: Change, story: Story, figure: Figure, to: Point) -> float:
    """What it adds to a plain move that it is unlike most."""
    state = story.state
    if not options.uses_fingers(state.setup):
        return 0.0
    places = [enemy.at for enemy in enemies(state, figure)]
    was_mm, now_mm = (min((apart_mm(at, place) for place in places), default=0.0) for at in (figure.at, to))
    length_mm = max(apart_mm(figure.at, to), 1.0)
    return (
        costs.SHORT_MOVE * (length_mm <= CLEAR_MM)
        + costs.FULL_STRETCH * (apart_mm(figure.began_at or figure.at, to) > full_move_mm(state, figure) + STILL_MM)
        + costs.SIDEWAYS * min(1.0, 1 - (was_mm - now_mm) / length_mm)
        + costs.BACKING_AWAY * (now_mm > was_mm + NUDGE_MM)
        + costs.RESHAPED_MOVE * (length_mm <= HANDLED_MM and change.is_reshaped(figure.id))
        + costs.COINCIDENCE * change.is_sought_out(figure)
    )


def roundabout(figure: Figure, to: Point, target: Figure) -> float:
    """How far round its target an attacker has gone: 0 if it came straight at it, and 1 from the side on."""
    assert figure.at is not None
    assert target.at is not None
    turn_rad = bearing_rad(target.at, figure.began_at or figure.at) - bearing_rad(target.at, to)
    return min(1.0, 1 - math.cos(turn_rad))
