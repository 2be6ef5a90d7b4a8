"""Where a Skirmish figure can get to, and whom it can touch."""

import math

import shapely
from msgspec.structs import replace

from companion.rules import options
from companion.rules.common.measures import TOUCH_MM, Leeway, doubt, enemies
from companion.rules.games.skirmish import moving
from companion.rules.geometry.bodies import Geometry, around, body, rounded, toward
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.model.verdicts import Target

RAYS = 72
HALVINGS = 5  # Finds where a ray is stopped to within a millimetre of a 25 mm increment.


def actions_of(state: State, figure: Figure) -> int:
    """What a figure has to spend: what is left while it acts, and its die while it waits."""
    return state.actions_left if state.active == figure.id else 0 if figure.acted else figure.die or 0


def contact(figure: Figure, target: Figure) -> Point:
    """Where a figure's centre is when it has gone straight at a target, and just touches it."""
    here, other = body(figure), body(target)
    start, end = here.nearest_line(other)
    east, north = toward((0, 0), (end[0] - start[0], end[1] - start[1]), max(0.0, here.gap_mm(other) - TOUCH_MM + 0.5))
    return rounded((here.at[0] + east, here.at[1] + north))


def region(state: State, figure: Figure) -> Geometry:
    """Everywhere that one straight move can end."""
    actions, here = actions_of(state, figure), body(figure)
    range_mm = actions * options.number(state.setup, "increment")
    others = [other for other in state.figures.values() if other.on_table and other.at and other.id != figure.id]
    near = [other for other in others if here.is_within(body(other), range_mm + TOUCH_MM)]
    if not actions:
        return shapely.Polygon()
    # Friends are walked through, so only enemies can stop a ray.
    bare = replace(state, figures={one.id: one for one in near if one.player != figure.player} | {figure.id: figure})
    rim = [_farthest(bare, figure, math.tau * n / RAYS, actions) for n in range(RAYS)]
    ground = shapely.make_valid(shapely.polygons(rim), method="structure", keep_collapsed=False)
    return ground.difference(shapely.union_all([body(other).grown(here.extent_mm) for other in near]))


def targets(state: State, figure: Figure) -> dict[str, Target]:
    """For each enemy, whether the figure can go straight to it and still have an action to strike."""
    return {enemy.id: _target(state, figure, enemy) for enemy in enemies(state, figure) if enemy.at}


def _target(state: State, figure: Figure, enemy: Figure) -> Target:
    here, slack, increment_mm = body(figure), doubt(state), options.number(state.setup, "increment")
    at = here.at if here.is_within(body(enemy), TOUCH_MM + slack.slack_mm()) else contact(figure, enemy)
    lacking = moving.cost(state, figure, at, slack) + 1 - actions_of(state, figure)
    length_mm = math.dist(here.at, at)
    if lacking > 0:
        affordable_mm = (math.ceil(length_mm / increment_mm) - lacking) * increment_mm
        return Target("short", short_mm=length_mm - max(0.0, affordable_mm))
    if moving.hindrance(state, figure, at, slack):
        swept = here.swept_to(at)
        others = [o for o in state.figures.values() if o.on_table and o.at and o.id not in (figure.id, enemy.id)]
        return Target("shielded", shielded_by=next((o.id for o in others if swept.is_within(body(o), TOUCH_MM)), None))
    return Target("in_reach", path=(here.at, at), at=at)


def _farthest(state: State, figure: Figure, heading_rad: float, actions: int) -> Point:
    start, increment_mm, slack = body(figure).at, options.number(state.setup, "increment"), doubt(state)

    def allowed(length_mm: float, slack: Leeway) -> bool:
        to = around(start, length_mm, heading_rad)
        return moving.cost(state, figure, to, slack) <= actions and not moving.hindrance(state, figure, to, slack)

    good_mm = next((n * increment_mm for n in range(actions, 0, -1) if allowed(n * increment_mm, slack)), 0.0)
    if good_mm < actions * increment_mm:
        for halving in range(1, HALVINGS + 1):
            if allowed(further_mm := good_mm + increment_mm / 2**halving, slack):
                good_mm = further_mm
    return around(start, good_mm, heading_rad)
