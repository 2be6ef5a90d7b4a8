"""The largest things that the rules take on, and checks that numbers are sane."""

import math
from collections.abc import Iterable

from companion.rules.geometry.bodies import polygon
from companion.rules.model.setup import Point, Terrain

MOST_FIGURES = 500
MOST_TERRAIN = 200
MOST_CORNERS = 500
MOST_BYTES = 5_000_000
FARTHEST_MM = 1_000_000  # A kilometre: far past any table, and well short of where rounding would matter.
FINGERS_MM = (35.0, 150.0)  # From a toddler's to well past the longest.
LEAST_HALF_FINGER = 0.2  # Of the finger. A real one is a little over half; a tenth was typed in centimetres.
LARGEST_RADIUS_MM = 5000.0
LARGEST_ERROR_MM = 1000.0  # Of a camera's lengths. Anything near it is a mistake.


def bad_points(points: Iterable[Point | None]) -> str | None:
    """Why some points cannot be used, if they cannot."""
    if all(math.isfinite(x + y) and max(abs(x), abs(y)) <= FARTHEST_MM for x, y in filter(None, points)):
        return None
    return "A place must be two ordinary numbers of millimetres."


def bad_shape(corners: tuple[Point, ...], what: str = "An outline") -> str | None:
    """Why some corners make no shape, if they do not. No corners at all is fine."""
    if not corners:
        return None
    if not 3 <= len(corners) <= MOST_CORNERS:
        return f"{what} needs from 3 to {MOST_CORNERS} corners."
    return bad_points(corners) or (
        None if polygon(corners).area > 0 else f"{what} cannot have all its corners in a row."
    )


def bad_radius(radius_mm: float | None) -> str | None:
    """Why a radius cannot be used, if it cannot."""
    if radius_mm is None or 0 < radius_mm <= LARGEST_RADIUS_MM:
        return None
    return f"A radius must be more than 0 and at most {LARGEST_RADIUS_MM:g} mm, not {radius_mm:g}."


def bad_terrain(ground: Terrain) -> str | None:
    """Why a piece of terrain cannot be used, if it cannot."""
    return bad_points([ground.at]) or (
        bad_shape(ground.outline_mm) if ground.outline_mm else bad_radius(ground.radius_mm)
    )
