"""The legal lines of one figure: for a plain move, an attack or a retreat.

A line may be inside zones only where its target is the closest enemy. From any such point, going straight at the
target keeps it the closest. So a legal attack is a line that stays out of every zone until it meets the target's own,
and one search serves for all targets.
"""

import math
from functools import cached_property

import numpy as np
import shapely

from companion.rules import options
from companion.rules.common.measures import TOUCH_MM, Leeway, enemies
from companion.rules.games.indignity.fingers import creature_of, finger_of
from companion.rules.geometry.bodies import Body, Geometry, as_points, body, length_mm, polygon, toward
from companion.rules.geometry.maze import CLEARANCE_MM, CORNER_SPACING_MM, Maze, Obstacle, Spread
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State

Polyline = tuple[Point, ...]

RIM_MM = 0.5  # A corner this near to a zone's true edge lies on it.
WITHDRAWAL_SHARE = 0.999  # Keeps the start of a withdrawal just outside its own obstacle when tolerance is 0.


class Lines:
    """One figure's view of the table. No line longer than `limit_mm` is looked for."""

    def __init__(self, state: State, figure: Figure, doubt: Leeway, limit_mm: float) -> None:
        self.state, self.figure, self.limit_mm = state, figure, limit_mm
        self.body = body(figure)
        self.slack_mm = doubt.slack_mm()
        self.shielding = options.is_on(state.setup, "shielding")
        self.flies = creature_of(state, figure).flies and options.is_on(state.setup, "flyover")
        self.half_mm = finger_of(state, figure.player)[1]
        self.depth_mm = max(0.0, self.half_mm - self.slack_mm) if self.shielding else 0.0
        self.enemies = {enemy.id: body(enemy) for enemy in enemies(state, figure)}
        awake = {name: other for name, other in self.enemies.items() if state.figures[name].state == "standing"}
        self.guards = awake if self.shielding else {}

    def zones_over(self, lying: Body) -> dict[str, float]:
        """The gap to each enemy whose zone a body is in."""
        near = {name: other for name, other in self.guards.items() if lying.is_within(other, self.depth_mm - 1e-6)}
        return {name: max(0.0, lying.gap_mm(other)) for name, other in near.items()}

    @cached_property
    def engaged(self) -> dict[str, float]:
        """The gap to each enemy whose zone the figure starts in."""
        return self.zones_over(self.body)

    @cached_property
    def near(self) -> dict[str, Body]:
        """The enemies whose zones come within the figure's range."""
        range_mm = self.limit_mm + self.half_mm + self.body.extent_mm
        at = self.body.at
        return {name: one for name, one in self.enemies.items() if math.dist(at, one.at) - one.extent_mm <= range_mm}

    @cached_property
    def obstacles(self) -> dict[str, Obstacle]:
        """What a line must keep out of: zones, and the paper of enemies that have none."""
        if self.flies:
            return {}
        found: dict[str, Obstacle] = {}
        for name, other in self.near.items():
            if name in self.engaged:
                keep_mm = other.gap_mm(Body(self.body.at)) * WITHDRAWAL_SHARE - self.slack_mm
                if keep_mm > 0:
                    found[name] = (other, keep_mm)
            elif name in self.guards:
                # The centre of a hollow outline may lie in a zone that the paper is clear of.
                keep_mm = other.gap_mm(Body(self.body.at)) * WITHDRAWAL_SHARE if self.body.outline_mm else math.inf
                found[name] = (other, min(self.depth_mm, keep_mm))
            elif not other.is_within(self.body, 0):
                found[name] = (other, 0.0)
        return found

    @cached_property
    def maze(self) -> Maze:
        """The obstacles within the figure's range."""
        return Maze(list(self.obstacles.values()), self.body.at, self.limit_mm + self.body.extent_mm)

    @cached_property
    def _from_outline(self) -> Spread:
        return Spread(self.maze, self.body, self.limit_mm)

    def in_the_way(self, start: Point, end: Point, but: str | None = None) -> str | None:
        """The nearest enemy whose zone or paper a straight line crosses."""
        crossed = [
            name
            for name, (other, depth_mm) in self.obstacles.items()
            if name != but and other.is_crossed(start, end, depth_mm - CLEARANCE_MM if depth_mm else 0.0)
        ]
        return min(crossed, key=lambda name: self.enemies[name].gap_mm(Body(start)), default=None)

    def to_point(self, to: Point) -> Polyline | None:
        """The shortest line of a plain move, from centre to centre."""
        if self.in_the_way(self.body.at, to) is None:
            return self.body.at, to
        return Spread(self.maze, Body(self.body.at), self.limit_mm).shortest_to(np.array([to]))

    def held_by(self, target: str) -> str | None:
        """The closest enemy, if the figure starts in a zone and so may not attack this other one."""
        if self.flies or not self.engaged:
            return None
        closest = min(self.engaged, key=self.engaged.__getitem__)
        return None if self.body.is_within(self.enemies[target], self.engaged[closest] + self.slack_mm) else closest

    def shield_of(self, target: str) -> str | None:
        """Who stands in the way of going straight at a target."""
        if self.engaged and not self.flies:
            return self.held_by(target)
        start, end = self.body.nearest_line(self.enemies[target])
        if math.dist(start, end) <= self.depth_mm or self.body.is_within(self.enemies[target], TOUCH_MM):
            return None
        return self.in_the_way(start, toward(end, start, self.depth_mm), but=target)

    def to_target(self, target: str) -> tuple[Polyline | None, str | None]:
        """The shortest line of an attack, from outline to outline, and who keeps it from being straight."""
        other = self.enemies[target]
        if self.body.is_within(other, 0):
            return (self.body.at, self.body.at), None
        shield = self.shield_of(target)
        if shield is None:
            return self.body.nearest_line(other), None
        line = None if self.engaged else self._round_to(target)
        return (line if line and length_mm(line) <= self.limit_mm else None), shield

    def _round_to(self, target: str) -> Polyline | None:
        other = self.enemies[target]
        if target in self.guards or not self.depth_mm:
            spread = self._from_outline
        else:  # A fainted target has no zone, but is the closest enemy all the same where one would be.
            obstacles = {**self.obstacles, target: (other, self.depth_mm)}
            maze = Maze(list(obstacles.values()), self.body.at, self.limit_mm + self.body.extent_mm)
            spread = Spread(maze, self.body, self.limit_mm)
        corners = spread.maze.corners
        near = corners[np.hypot(*(corners - other.at).T) <= other.extent_mm + self.depth_mm + RIM_MM]
        off_mm = shapely.distance(other.core, shapely.points(near)) - other.radius_mm - self.depth_mm
        line = spread.shortest_to(near[off_mm <= 2 * CLEARANCE_MM])
        if line is None:
            return None
        # The line met the zone at one of its corners. Going straight from the last bend may be a little shorter.
        direct = Body(line[-2]).nearest_line(other)[1]
        if self.in_the_way(line[-2], toward(direct, line[-2], self.depth_mm), but=target) is None:
            return (*line[:-1], direct)
        return (*line, Body(line[-1]).nearest_line(other)[1])

    def to_edge(self) -> Polyline | None:
        """The shortest line from the outline to where the field ends."""
        ground = playing_ground(self.state)
        if not ground.covers(self.body.grown()):
            return self.body.at, self.body.at
        inner, outer = as_points(shapely.get_coordinates(shapely.shortest_line(self.body.core, ground.boundary)))
        if self.in_the_way(inner, outer) is None:
            return toward(inner, outer, self.body.radius_mm), outer
        rim = ground.boundary.intersection(self.body.grown(self.limit_mm))
        goals = shapely.get_coordinates(shapely.segmentize(rim, CORNER_SPACING_MM / 2))
        if not self.engaged:
            return self._from_outline.shortest_to(goals)
        line = Spread(self.maze, Body(self.body.at), self.limit_mm).shortest_to(goals)
        return line if line and length_mm(line) <= self.limit_mm else None


def playing_ground(state: State) -> Geometry:
    """Where a figure may stand without having retreated."""
    disc = shapely.buffer(shapely.points(0, 0), options.number(state.setup, "bounds"), quad_segs=64)
    return disc.intersection(polygon(state.field)) if state.field else disc


def landing(mover: Body, target: Body, line: Polyline) -> Point:
    """Where an attacker's centre ends: touching the target at the end of its line. One that touches stays put."""
    if mover.is_within(target, TOUCH_MM):
        return mover.at
    (from_x, from_y), (x, y) = next(point for point in reversed(line) if point != line[-1]), line[-1]
    if len(line) == 2 and math.dist(line[0], line[1]) <= mover.gap_mm(target) + RIM_MM:
        return mover.at[0] + x - from_x, mover.at[1] + y - from_y
    east, north = toward((0.0, 0.0), ((x - from_x) * 1e6, (y - from_y) * 1e6), 1.0)
    nose = max(
        mover.outline_mm or [(east * mover.radius_mm, north * mover.radius_mm)],
        key=lambda offset: offset[0] * east + offset[1] * north,
    )
    return x - nose[0], y - nose[1]
