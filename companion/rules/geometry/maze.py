"""Shortest thin lines that bend round obstacles.

The obstacles are merged into walls. A shortest line bends only at a wall's outward corners, and only where it
grazes them, so just those few pairs of corners are tested for sight of each other.
"""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from companion.rules.geometry.bodies import ROUGH_SEGMENTS, Body, Geometry, as_points
from companion.rules.model.setup import Point

Floats = NDArray[np.float64]
Obstacle = tuple[Body, float]  # A body, and how many millimetres a line must keep from it.

CLEARANCE_MM = 0.02  # Corners stand this far off their wall, so that a line along the wall does not meet it.
CORNER_SPACING_MM = 16.0  # A line may end at any corner. At this spacing the best is within a millimetre of ideal.
SMOOTHING_MM = 0.4  # Far less than a camera can see.
SOURCE = -1  # The parent of a corner that is reached straight from the source.


def cross(a: Floats, b: Floats) -> Floats:
    """The 2D cross product: positive where b points to the left of a."""
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _norm(vectors: Floats) -> Floats:
    return np.sqrt(vectors[..., 0] ** 2 + vectors[..., 1] ** 2)


class Maze:
    """The walls within a radius of a centre, and their corners."""

    def __init__(self, obstacles: Sequence[Obstacle], centre: Point, radius_mm: float) -> None:
        self.centre, self.radius_mm = centre, radius_mm
        middle = Body(centre)
        near = [_wall(body, depth_mm) for body, depth_mm in obstacles if body.is_within(middle, radius_mm + depth_mm)]
        self.walls: Geometry = shapely.union_all([shape for shape in near if shape.area > 0])
        shapely.prepare(self.walls)
        before, here, after = _corners(self.walls)
        kept = _norm(here - centre) <= radius_mm + CORNER_SPACING_MM
        before, here, after = before[kept], here[kept], after[kept]
        self.edges = np.stack([here, after], axis=1)
        self.back, self.ahead = _unit(before - here), _unit(after - here)
        along = _unit(self.ahead - self.back)
        self.corners = here + CLEARANCE_MM * np.stack([along[:, 1], -along[:, 0]], axis=1)  # Walls lie to the left.
        self.bends = np.flatnonzero(cross(self.ahead, self.back) > 1e-6)

    @cached_property
    def links(self) -> dict[int, list[tuple[int, float]]]:
        """For each bend, the others that a line can go straight on to, and how far off they are."""
        bends, points = self.bends, self.corners[self.bends]

        def sides(walls: Floats) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
            """For all i and j, whether point j lies clearly to the right of wall i, and whether to its left."""
            across, level = np.stack([walls[:, 1], -walls[:, 0]], 1) @ points.T, cross(points, walls)[:, None]
            return across > level + CLEARANCE_MM, across < level - CLEARANCE_MM

        (back_right, back_left), (ahead_right, ahead_left) = sides(self.back[bends]), sides(self.ahead[bends])
        cutting = (back_right & ahead_left) | (back_left & ahead_right)
        one, other = np.divmod(np.flatnonzero(~(cutting | cutting.T)), len(bends))
        one, other = one[one < other], other[one < other]
        step_mm, out_mm = _norm(points[other] - points[one]), _norm(points - self.centre)
        useful = np.minimum(out_mm[one], out_mm[other]) + step_mm <= self.radius_mm
        useful[useful] = self.is_clear(points[one[useful]], points[other[useful]])
        links = defaultdict(list)
        for a, b, length_mm in zip(*(x[useful].tolist() for x in (bends[one], bends[other], step_mm)), strict=True):
            links[a].append((b, length_mm))
            links[b].append((a, length_mm))
        return links

    def is_clear(self, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
        """For each straight line, whether it meets no wall."""
        if not len(starts):
            return np.zeros(0, dtype=bool)
        blocked: NDArray[np.bool_] = shapely.intersects(self.walls, shapely.linestrings(np.stack([starts, ends], 1)))
        return ~blocked

    def grazes(self, corners: NDArray[Any], directions: Floats) -> NDArray[np.bool_]:
        """Whether a line through each corner, in each direction, keeps the wall on one side."""
        sides = cross(directions, self.back[corners]) * cross(directions, self.ahead[corners])
        # Standing off the wall tilts a line by a hair, which must not count as crossing it.
        return sides >= -CLEARANCE_MM * _norm(directions)


class Spread:
    """How far it is from a source, or from any point of its outline, to everywhere within a limit."""

    def __init__(self, maze: Maze, source: Body, limit_mm: float) -> None:
        self.maze, self.source, self.limit_mm = maze, source, limit_mm
        self.distance_mm: dict[int, float] = {}
        self.parent: dict[int, int] = {}
        self.start: dict[int, Floats] = {}
        self._search()

    @cached_property
    def _jutting(self) -> Floats:
        """A line round a wall may be shortest from a wing tip that is not the outline's nearest point."""
        if not self.source.outline_mm:
            return np.zeros((0, 2))
        tips: Floats = shapely.get_coordinates(self.source.core.convex_hull.simplify(1.0))
        return tips

    def _nearest_starts(self, points: Floats) -> Floats:
        if self.source.outline_mm:
            lines = shapely.shortest_line(self.source.core, shapely.points(points))
            starts: Floats = shapely.get_coordinates(lines)[::2]
            return starts
        offsets = points - self.source.at
        return np.asarray(self.source.at + _unit(offsets) * np.minimum(self.source.radius_mm, _norm(offsets))[:, None])

    def _search(self) -> None:
        maze, bends = self.maze, self.maze.bends
        if not len(bends):
            return
        points = maze.corners[bends]
        nearest = self._nearest_starts(points)

        starts = np.concatenate([nearest[None], np.repeat(self._jutting[:, None], len(bends), axis=1)])
        which, first = np.nonzero(maze.grazes(bends[None], points - starts))
        starts = starts[which, first]
        clear = maze.is_clear(starts, points[first])
        starts, first = starts[clear], first[clear]
        lengths = _norm(points[first] - starts).tolist()
        heap = [(lengths[n], corner, SOURCE, n) for n, corner in enumerate(bends[first].tolist())]
        heapq.heapify(heap)

        links = maze.links if heap else {}
        while heap:
            distance_mm, corner, parent, start = heapq.heappop(heap)
            if distance_mm > self.limit_mm:
                break
            if corner in self.parent:
                continue
            self.distance_mm[corner], self.parent[corner] = distance_mm, parent
            if parent == SOURCE:
                self.start[corner] = starts[start]
            for other, step_mm in links.get(corner, ()):
                if other not in self.parent:
                    heapq.heappush(heap, (distance_mm + step_mm, other, corner, 0))

    @cached_property
    def _reached(self) -> tuple[NDArray[Any], Floats]:
        return np.array(list(self.distance_mm), dtype=int), np.array(list(self.distance_mm.values()))

    def shortest_to(self, goals: Floats) -> tuple[Point, ...] | None:
        """The shortest line to any of the goals, or None if none lies within the limit."""
        if not len(goals):
            return None
        corners, so_far_mm = self._reached
        steps = goals[None] - self.maze.corners[corners][:, None]
        via, goal = np.nonzero(self.maze.grazes(corners[:, None], steps))
        starts = np.concatenate([self._nearest_starts(goals), self.maze.corners[corners[via]]])
        ends = np.concatenate([goals, goals[goal]])
        total_mm = np.concatenate([np.zeros(len(goals)), so_far_mm[via]]) + _norm(ends - starts)
        order = np.argsort(total_mm)
        order = order[total_mm[order] <= self.limit_mm]
        open_lines = order[self.maze.is_clear(starts[order], ends[order])]
        if not len(open_lines):
            return None
        best = int(open_lines[0])
        if best < len(goals):
            return as_points(np.stack([starts[best], ends[best]]))
        corner = int(corners[via[best - len(goals)]])
        backwards = [ends[best], self.maze.corners[corner]]
        while self.parent[corner] != SOURCE:
            corner = self.parent[corner]
            backwards.append(self.maze.corners[corner])
        return as_points(np.stack([self.start[corner], *reversed(backwards)]))


def _wall(body: Body, depth_mm: float) -> Geometry:
    """A ragged outline's zone has many corners that matter little. Smoothing them never adds to the zone."""
    if body.outline_mm and depth_mm > SMOOTHING_MM:
        return shapely.simplify(
            body.grown(depth_mm - SMOOTHING_MM, ROUGH_SEGMENTS), SMOOTHING_MM, preserve_topology=False
        )
    return body.grown(depth_mm)


def _unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(_norm(vectors), 1e-12)[..., None]
    return units


def _corners(walls: Geometry) -> tuple[Floats, Floats, Floats]:
    """Every corner of the walls, between the one before it and the one after it."""
    if walls.is_empty:
        return np.zeros((0, 2)), np.zeros((0, 2)), np.zeros((0, 2))
    tidy = shapely.segmentize(shapely.remove_repeated_points(walls, 1e-6), CORNER_SPACING_MM)
    rings = shapely.get_rings(shapely.get_parts(shapely.orient_polygons(tidy)))
    points, ring = shapely.get_coordinates(rings, return_index=True)
    here = np.flatnonzero(ring[1:] == ring[:-1])  # Each ring ends by repeating its first point.
    before, ends = here - 1, np.flatnonzero(np.diff(ring, append=-1))
    before[np.diff(ring[here], prepend=-1) != 0] = ends - 1
    return points[before], points[here], points[here + 1]
