"""Throwing a paper figure round eight spots."""

import math

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Spin, Throw
from companion.rules.games.dizzy import train
from companion.rules.games.dizzy.throws import check_range
from companion.rules.games.indignity import attacking
from companion.rules.games.indignity.moving import mover
from companion.rules.games.skirmish import rounds
from companion.rules.geometry.bodies import Body, around, bearing_rad, body, rounded
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Point
from companion.rules.model.state import State

SPOTS = 8


def throw_spots(centre: Point, start: Point, spin: Spin) -> list[Point]:
    """The circle of a throw round its thrower, from the victim's own spot."""
    step_rad = math.tau / SPOTS * (-1 if spin == "cw" else 1)
    radius_mm, first_rad = math.dist(centre, start), bearing_rad(centre, start)
    return [rounded(around(centre, radius_mm, first_rad + n * step_rad)) for n in range(SPOTS)]


def preview(state: State, command: Throw) -> list[train.Train]:
    """The train after each spot of a throw by a figure that has reached its victim."""
    if not options.uses_positions(state.setup):
        return [(train.Rider(command.target, n + 1),) for n in range(command.squares)]
    circle = throw_spots(body(state.figures[command.figure]).at, body(state.figures[command.target]).at, command.spin)
    others = [figure for figure in state.figures.values() if figure.on_table and figure.id != command.figure]
    track = [[other.id for other in others if body(other).is_within(Body(spot), 0)] for spot in circle]
    return [
        tuple(train.Rider(member, damage, at=circle[place]) for member, (place, damage) in step.items())
        for step in train.run(command.target, track, command.squares)
    ]


def throw(draft: Draft, command: Throw) -> None:
    """Reach an enemy and throw it, at an attack's risk of retaliation."""
    if not options.is_on(draft.state.setup, "throws"):
        refuse("Throws are switched off in this game.", command.figure)
    thrower = mover(draft, command.figure, attacking=True)
    target = draft.enemy(thrower, command.target)
    check_range(draft, thrower, command.squares)
    draft.emit(*attacking.approach(draft, thrower, target, command.at))
    actions = rounds.afford(draft, thrower, 1) if options.uses_dice(draft.state.setup) else 0
    survives = attacking.survives(draft.state, thrower, target)
    draft.emit(ev.Attacked(thrower.id, target.id, "throw", hit=survives, actions=actions))
    attacking.retaliate(draft, thrower, target)
    if survives:
        draft.emit(ev.Threw(thrower.id, target.id, command.spin, command.squares))
        train.land(draft, thrower.id, preview(draft.state, command)[-1])
