"""Outlines on the table, and the distances between them."""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import Any

import shapely

from companion.rules.model.setup import Figure, Point, Terrain

Geometry = Any  # A shapely geometry. Shapely carries no type information.

QUARTER_SEGMENTS = 8  # A circle drawn with 32 sides is off by 0.5 % of its radius, well inside any tolerance.
ROUGH_SEGMENTS = 4  # Round a camera's outline: a zone is then about 1 mm small, which no camera can see.


class Body:
    """All points within `radius_mm` of a core, which is a point or a polygon. So circles are measured exactly."""

    def __init__(self, at: Point, radius_mm: float = 0.0, outline_mm: Sequence[Point] = ()) -> None:
        self.at = at
        self.outline_mm = outline_mm
        self.radius_mm = 0.0 if outline_mm else radius_mm
        self.extent_mm = max(math.hypot(x, y) for x, y in outline_mm) if outline_mm else radius_mm

    @cached_property
    def core(self) -> Geometry:
        """The centre of a circle, or the polygon of an outline."""
        if not self.outline_mm:
            return shapely.points(self.at)
        polygon = shapely.polygons([(self.at[0] + x, self.at[1] + y) for x, y in self.outline_mm])
        return polygon if polygon.is_valid else polygon.convex_hull

    def grown(self, depth_mm: float = 0.0, quarter_segments: int = QUARTER_SEGMENTS) -> Geometry:
        """The body and everything within a depth of it."""
        depth_mm += self.radius_mm
        return shapely.buffer(self.core, depth_mm, quad_segs=quarter_segments) if depth_mm else self.core

    def gap_mm(self, other: "Body") -> float:
        """The shortest distance between two outlines. It is 0 or less where they overlap."""
        if self.outline_mm or other.outline_mm:
            return float(shapely.distance(self.core, other.core)) - self.radius_mm - other.radius_mm
        return math.dist(self.at, other.at) - self.radius_mm - other.radius_mm

    def is_within(self, other: "Body", gap_mm: float) -> bool:
        """Whether the gap is at most so much. Quick for bodies that are far apart."""
        far = math.dist(self.at, other.at) - self.extent_mm - other.extent_mm > gap_mm
        return not far and self.gap_mm(other) <= gap_mm

    def nearest_line(self, other: "Body") -> tuple[Point, Point]:
        """The ends of the shortest line from this outline to another."""
        start, end = self.at, other.at
        if self.outline_mm or other.outline_mm:
            start, end = as_points(shapely.get_coordinates(shapely.shortest_line(self.core, other.core)))
        return toward(start, end, self.radius_mm), toward(end, start, other.radius_mm)

    def is_crossed(self, start: Point, end: Point, depth_mm: float = 0.0) -> bool:
        """Whether a thin line comes nearer than a depth. A negative depth forgives a line that only grazes."""
        clear_mm = _segment_distance_mm(self.at, start, end)
        if clear_mm >= self.extent_mm + depth_mm:
            return False
        if not self.outline_mm:
            return True
        line = shapely.linestrings([start, end]) if start != end else shapely.points(start)
        if depth_mm > 0:
            return bool(shapely.distance(self.core, line) < depth_mm)
        return bool(shapely.intersects(self.grown(depth_mm), line))

    def swept_to(self, to: Point) -> "Body":
        """The ground covered by sliding in a straight line to a new centre."""
        swept = Body(self.at, outline_mm=(*self.outline_mm, (to[0] - self.at[0], to[1] - self.at[1])))
        corners = [(x + dx, y + dy) for x, y in (self.at, to) for dx, dy in self.outline_mm or ((0.0, 0.0),)]
        swept.core = shapely.multipoints(corners).convex_hull
        swept.radius_mm = self.radius_mm
        swept.extent_mm = self.extent_mm + math.dist(self.at, to)
        return swept

    def overlaps(self, other: "Body", by_mm: float) -> bool:
        """Whether two outlines lie over each other by more than a depth."""
        if not self.is_within(other, 0):
            return False
        if self.radius_mm + other.radius_mm > by_mm:
            return self.gap_mm(other) < -by_mm
        return bool(shapely.intersects(self.grown(-by_mm / 2), other.grown(-by_mm / 2)))


_body = lru_cache(maxsize=4096)(Body)


def body(thing: Figure | Terrain, at: Point | None = None, outline_mm: tuple[Point, ...] = ()) -> Body:
    """A figure's or terrain's body: where it lies, or as it would lie elsewhere."""
    return _body(at or thing.at or (0.0, 0.0), thing.radius_mm or 0.0, outline_mm or thing.outline_mm)


def toward(start: Point, end: Point, length_mm: float) -> Point:
    """The point so far along the line from start to end, and never past its end."""
    apart_mm = math.dist(start, end)
    share = min(1.0, length_mm / apart_mm) if apart_mm else 0.0
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def around(centre: Point, radius_mm: float, angle_rad: float) -> Point:
    """A point on a circle. The angle runs anticlockwise from east."""
    return centre[0] + radius_mm * math.cos(angle_rad), centre[1] + radius_mm * math.sin(angle_rad)


def bearing_rad(start: Point, end: Point) -> float:
    """The direction from one point to another, anticlockwise from east."""
    return math.atan2(end[1] - start[1], end[0] - start[0])


def length_mm(path: Sequence[Point]) -> float:
    """The length of a bent line."""
    return sum(math.dist(a, b) for a, b in pairwise(path))


def rounded(point: Point) -> Point:
    """A point to a hundredth of a millimetre, which keeps stored games short."""
    return round(point[0], 2) + 0.0, round(point[1], 2) + 0.0


def as_points(array: Any) -> tuple[Point, ...]:
    """The rows of a NumPy array, as plain points."""
    return tuple(zip(array[:, 0].tolist(), array[:, 1].tolist(), strict=True))


@lru_cache(maxsize=16)
def polygon(corners: tuple[Point, ...]) -> Geometry:
    """A field's shape. Corners given in a crossed order make the shape that they span."""
    shape = shapely.polygons(corners)
    return shape if shape.is_valid else shape.convex_hull


def is_inside(corners: tuple[Point, ...], point: Point, by_mm: float = 0.0) -> bool:
    """Whether a point is on a field, or no more than a little off it. Without corners the field is endless."""
    if not corners or (by_mm >= 0 and shapely.contains_xy(polygon(corners), *point)):
        return True
    return bool(shapely.distance(polygon(corners), shapely.points(point)) <= by_mm)


def _segment_distance_mm(point: Point, start: Point, end: Point) -> float:
    dx, dy = end[0] - start[0], end[1] - start[1]
    x, y = point[0] - start[0], point[1] - start[1]
    square = dx * dx + dy * dy
    along = min(1.0, max(0.0, (x * dx + y * dy) / square)) if square else 0.0
    return math.hypot(x - along * dx, y - along * dy)
