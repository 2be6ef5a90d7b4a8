"""A figure's reach, in plain points for drawing."""

import shapely

from companion.rules.geometry.bodies import Geometry, as_points
from companion.rules.mechanics import mechanics
from companion.rules.model.setup import Point, Record
from companion.rules.model.state import State
from companion.rules.model.verdicts import Target

SPECK_MM2 = 4.0  # An island or a hole smaller than this is left over from rounding.


class Area(Record, frozen=True):
    """A polygon with holes."""

    outline: tuple[Point, ...]
    holes: tuple[tuple[Point, ...], ...] = ()


class Reach(Record, frozen=True):
    """Where a figure's centre can end a plain move, the zones within its range, and each enemy's verdict."""

    region: tuple[Area, ...]
    zones: tuple[Area, ...]
    targets: dict[str, Target]


def reach(state: State, figure_id: str) -> Reach:
    """A figure's reach, whoever's turn it is. Without dice, one that has moved is measured from where it began."""
    figure = state.figures[figure_id]
    survey = mechanics(state.setup).survey(state, figure) if figure.at and figure.state == "standing" else None
    if survey is None:
        return Reach((), (), {})
    region, zones, targets = survey
    return Reach(_areas(region), _areas(zones), targets)


def allowance_mm(state: State, figure_id: str) -> float:
    """How far a figure may move: in a turn, or with dice on the actions that it has."""
    return mechanics(state.setup).allowance_mm(state, state.figures[figure_id])


def _areas(shape: Geometry) -> tuple[Area, ...]:
    def corners(ring: Geometry) -> tuple[Point, ...]:
        return as_points(shapely.get_coordinates(ring)[:-1])

    return tuple(
        Area(corners(part.exterior), tuple(corners(r) for r in part.interiors if shapely.polygons(r).area > SPECK_MM2))
        for part in shapely.get_parts(shape)
        if part.area > SPECK_MM2
    )
