"""Everywhere that a bent line from a point can end: a fan of rays from the point, and one from each bend."""

import math
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import shapely

from companion.rules.geometry.bodies import Geometry, as_points, bearing_rad
from companion.rules.geometry.maze import SOURCE, Floats, Spread, cross
from companion.rules.model.setup import Point

SAG_MM = 0.4  # Rays are spaced so that the chord between two falls no more than this short of their arc.
LEAST_RAY_MM = 20.0  # Shorter rays are spaced as if they were this long, so that a tiny circle is still round.
PEEK_RAD = 0.004  # Rays pass just each side of a bend, to find the edge of its shadow.
OVERLAP_RAD = 0.02  # Neighbouring fans overlap by this much, so that no sliver is left between them.


class _Fan(NamedTuple):
    """Rays from one bend, in the order in which a line swings as it wraps round the wall."""

    apex: Point
    length_mm: float
    angles_rad: list[float]


def covered(spread: Spread) -> Geometry:
    """The ground within the spread's limit of its source, which is a point."""
    chains = _chains(spread)
    fans = [fan for chain in chains for fan in chain]
    sizes = [len(fan.angles_rad) for fan in fans]
    origins = np.repeat([fan.apex for fan in fans], sizes, axis=0)
    angles = np.array([angle for fan in fans for angle in fan.angles_rad])
    rays = np.stack([np.cos(angles), np.sin(angles)], 1) * np.repeat([fan.length_mm for fan in fans], sizes)[:, None]
    tips = origins + rays * _free_share(spread, origins, rays)[:, None]
    rims = np.split(tips, np.cumsum([sum(len(fan.angles_rad) for fan in chain) for chain in chains])[:-1])
    outlines = [rims[0][:-1]]
    for rim, chain in zip(rims[1:], chains[1:], strict=True):
        outlines.append(np.concatenate([rim, [fan.apex for fan in reversed(chain)]]))
    index = np.repeat(np.arange(len(outlines)), [len(outline) for outline in outlines])
    shapes = shapely.polygons(shapely.linearrings(np.concatenate(outlines), indices=index))
    tangled = ~shapely.is_valid(shapes)
    shapes[tangled] = shapely.make_valid(shapes[tangled], method="structure", keep_collapsed=False)
    return shapely.union_all(shapes)


def _chains(spread: Spread) -> list[list[_Fan]]:
    """The source's own fan, and then the fans along each wall, which together make one polygon."""
    maze, bends = spread.maze, list(spread.parent)
    spots = {SOURCE: spread.source.at, **dict(zip(bends, as_points(maze.corners[bends]), strict=True))}
    walls_rad = np.stack([np.arctan2(wall[bends, 1], wall[bends, 0]) for wall in (maze.ahead, maze.back)], 1).tolist()
    arrival = {corner: bearing_rad(spots[parent], spots[corner]) for corner, parent in spread.parent.items()}
    onward = defaultdict(list)
    for corner, parent in spread.parent.items():
        onward[parent].append(arrival[corner])

    chains = [[_fan(spots[SOURCE], spread.limit_mm, 0.0, math.tau, onward[SOURCE])]]
    open_ends: dict[int, tuple[list[_Fan], float, float]] = {}
    for corner, (ahead_rad, back_rad) in zip(bends, walls_rad, strict=True):  # A parent comes before its children.
        # The fan opens from straight on, round to the wall that runs away from the line that came in.
        heading, parent = arrival[corner], spread.parent[corner]
        turn = min(_turn(heading, ahead_rad), _turn(heading, back_rad), key=abs)
        chain, last_rad, last_turn = open_ends.get(parent, ([], 0.0, 0.0))
        if chain and turn * last_turn > 0 and abs(_turn(last_rad, heading)) < OVERLAP_RAD:
            del open_ends[parent]
            overlap = 0.0
        else:
            chains.append(chain := [])
            overlap = math.copysign(OVERLAP_RAD, turn)
        left_mm = spread.limit_mm - spread.distance_mm[corner]
        chain.append(_fan(spots[corner], left_mm, heading - overlap, turn + overlap, onward[corner]))
        open_ends[corner] = (chain, heading + turn, turn)
    return chains


def _turn(from_rad: float, to_rad: float) -> float:
    return (to_rad - from_rad + math.pi) % math.tau - math.pi


def _fan(apex: Point, length_mm: float, first_rad: float, sweep_rad: float, bends_rad: list[float]) -> _Fan:
    """Rays across a sweep, which is negative when clockwise."""
    way, width = math.copysign(1, sweep_rad), abs(sweep_rad)
    count = max(1, math.ceil(width * math.sqrt(max(length_mm, LEAST_RAY_MM) / (8 * SAG_MM))))
    offsets = [width * n / count for n in range(count + 1)]
    for bend_rad in bends_rad:
        offset = way * (bend_rad - first_rad) % math.tau
        if abs(offset - width) > PEEK_RAD:  # The next bend along the same wall casts no shadow on this fan.
            offsets += [peek for peek in (offset - PEEK_RAD, offset + PEEK_RAD) if 0 < peek < width]
    return _Fan(apex, length_mm, [first_rad + way * offset for offset in sorted(offsets)])


def _free_share(spread: Spread, origins: Floats, rays: Floats) -> Floats:
    """How much of each ray comes before the first wall."""
    shares, edges = np.ones(len(rays)), spread.maze.edges
    if not len(edges):
        return shares
    # An edge that a ray enters has its first end on the ray's left, since walls lie to the left of their edges.
    normals, level = np.stack([-rays[:, 1], rays[:, 0]], 1), cross(rays, origins)[:, None]
    entering = (normals @ edges[:, 0].T > level) & (normals @ edges[:, 1].T <= level)
    ray, edge = np.divmod(np.flatnonzero(entering), len(edges))
    along = edges[edge, 1] - edges[edge, 0]
    hits = cross(edges[edge, 0] - origins[ray], along) / cross(rays[ray], along)
    np.minimum.at(shares, ray[hits >= 0], hits[hits >= 0])
    return shares
