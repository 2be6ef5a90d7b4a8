"""Where an Indignity figure can get to, and whom it can attack."""

import numpy as np
import shapely

from companion.rules.common.measures import TOUCH_MM, doubt
from companion.rules.games.dizzy_indignity.costs import affordable_mm
from companion.rules.games.indignity.lines import Lines, landing, playing_ground
from companion.rules.games.indignity.moving import in_fingers
from companion.rules.geometry.bodies import ROUGH_SEGMENTS, Body, Geometry, length_mm, rounded
from companion.rules.geometry.maze import Spread
from companion.rules.geometry.region import covered
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.model.verdicts import Target


def survey(state: State, figure: Figure) -> tuple[Geometry, Geometry, dict[str, Target]]:
    """Where the figure's centre can end a plain move, the zones within its range, and a verdict on each enemy."""
    move_mm, attack_mm = affordable_mm(state, figure), affordable_mm(state, figure, kept_back=1)
    slack = doubt(state)
    lines = Lines(state, figure, slack, move_mm + slack.slack_mm(move_mm) + 1e-9)
    guards = [guard for name, guard in lines.near.items() if name in lines.guards]
    zones = shapely.union_all([guard.grown(lines.half_mm) for guard in guards])
    targets = {name: _target(lines, name, attack_mm) for name in lines.enemies}
    if move_mm <= 0:
        return shapely.Polygon(), zones, targets
    ground = covered(Spread(lines.maze, Body(lines.body.at), move_mm))
    barred = shapely.union_all([_barred(lines.body, guard, lines.half_mm) for guard in guards])
    return ground.difference(barred).intersection(playing_ground(state)), zones, targets


def _target(lines: Lines, name: str, allowance_mm: float) -> Target:
    other, limit_mm = lines.enemies[name], allowance_mm + lines.slack_mm + 1e-9
    gap_mm = lines.body.gap_mm(other)
    if gap_mm > max(limit_mm, TOUCH_MM + lines.slack_mm):
        return Target("short", short_mm=gap_mm - allowance_mm, fingers=in_fingers(lines.state, lines.figure, gap_mm))
    line, shield = lines.to_target(name)
    if line is None or (shield and length_mm(line) > limit_mm):
        return Target("shielded", shielded_by=shield)
    fingers = in_fingers(lines.state, lines.figure, length_mm(line))
    return Target("in_reach", path=line, fingers=fingers, at=rounded(landing(lines.body, other, line)))


def _barred(mover: Body, guard: Body, depth_mm: float) -> Geometry:
    """The centres at which the mover's outline would be in a zone. Hollows in either outline count as filled."""
    if not mover.outline_mm:
        return guard.grown(depth_mm + mover.radius_mm)
    corners = shapely.get_coordinates(guard.core.convex_hull)[:, None] - np.array(mover.outline_mm)[None]
    touching = shapely.convex_hull(shapely.linestrings(corners.reshape(-1, 2)))
    return shapely.buffer(touching.simplify(0.5), depth_mm + guard.radius_mm, quad_segs=ROUGH_SEGMENTS)
