"""Where the figures start: dragged about by touch, or matched with those that the camera sees."""

import cmath
import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

import shapely
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.rules import Figure, Point, Setup, Terrain, kind_name, options, ruleset
from companion.rules.errors import RulesError
from companion.rules.setups import HOME_DEPTH_MM, SKIRMISH_FIELD, lay_out, problems, roster_figures
from companion.rules.spelling import counted, listed
from companion.setup.from_camera import army_of
from companion.vision import MODEL, Army

LEAST_FIELD_MM = 200.0  # Each way. Anything smaller is a slip of the finger.
LOOP_SHARE = 0.4  # A stroke that encloses this much of the box round it is a loop, and not the box's diagonal.
SMOOTHING_MM = 15.0
LEAST_AREA_MM2 = 200.0  # Of a drawn outline.
WOBBLE_MM = 4.0  # A drawn outline is smoothed by this much.
PATCH_RADIUS_MM = 40.0  # Of terrain that is tapped down rather than drawn.
FIELD_HOLDS = 44  # Figures that the usual Dice Skirmish field has room for.
CROWD_FIELD_MM = 400.0  # From the middle to a corner, for five or six: each edge then holds ten figures in a row.


def places_in(setup: Setup) -> dict[str, Point]:
    """Where an earlier game's figures began, by the ids that they have in a rematch."""
    armies = {player.name: [each for each in setup.figures if each.player == player.name] for player in setup.players}
    return {each.id: each.at for name, army in armies.items() for each in roster_figures(name, army) if each.at}


def put(setup: Setup, places: dict[str, Point]) -> Setup:
    return replace(setup, figures=tuple(replace(each, at=places.get(each.id, each.at)) for each in setup.figures))


def suggested(setup: Setup, places: dict[str, Point]) -> Setup:
    """A legal deployment that keeps these places if it can. Raises RulesError if there is no room."""
    with suppress(RulesError):
        if (places or setup.field) and not problems(laid := lay_out(put(setup, places))):
            return laid
    if not ruleset(setup).starts_on_edges:
        return lay_out(replace(setup, field=()))
    # A screen has as much table as it likes, so the field grows with the crowd.
    growth = max(1.0, len(setup.figures) / FIELD_HOLDS)
    seats, field = len(setup.players), SKIRMISH_FIELD
    if seats > len(field):  # An edge each.
        corners = (cmath.rect(CROWD_FIELD_MM, math.tau * (seat - 0.5) / seats - math.pi / 2) for seat in range(seats))
        field = tuple((corner.real, corner.imag) for corner in corners)
    return lay_out(replace(setup, field=tuple((round(x * growth), round(y * growth)) for x, y in field), terrain=()))


def outline_of(points: Sequence[Point], wobble_mm: float = WOBBLE_MM) -> tuple[Point, ...]:
    """The largest loop in a line drawn by a finger, or nothing if it encloses nothing."""
    if len(points) < 4:
        return ()
    loops = shapely.get_parts(shapely.make_valid(shapely.Polygon(points), method="structure", keep_collapsed=False))
    loop = max(loops, key=shapely.area, default=None)
    if loop is None or loop.area < LEAST_AREA_MM2:
        return ()
    return tuple((round(x, 1), round(y, 1)) for x, y in loop.simplify(wobble_mm).exterior.coords[:-1])


def drawn_field(stroke_mm: Sequence[Point], four_sided: bool) -> tuple[Point, ...]:
    """The field that a finger drew, as a loop or from corner to corner."""
    hull = shapely.multipoints(stroke_mm).convex_hull
    west, south, east, north = hull.bounds
    if min(east - west, north - south) < LEAST_FIELD_MM:
        raise CompanionError("That field is too small to play on. Draw a loop round the whole play area.")
    if hull.area < LOOP_SHARE * hull.envelope.area:
        return _corners(hull.envelope)
    return squared(stroke_mm) if four_sided else _corners(hull.simplify(SMOOTHING_MM))


def squared(points_mm: Sequence[Point]) -> tuple[Point, ...]:
    """The smallest rectangle round some points, at any angle."""
    return _corners(shapely.multipoints(points_mm).minimum_rotated_rectangle)


def _corners(outline: shapely.Polygon) -> tuple[Point, ...]:
    return tuple((round(x, 1), round(y, 1)) for x, y in outline.exterior.coords[:-1])


def home_strip(field: tuple[Point, ...]) -> tuple[tuple[Point, ...], ...]:
    """The outline and the holes of the ground on which Dice Skirmish figures may start."""
    inner = shapely.get_parts(shapely.Polygon(field).buffer(-HOME_DEPTH_MM))
    return field, *(tuple(part.exterior.coords) for part in inner if not part.is_empty)


def drawn_terrain(kind: Literal["rough", "blocking"], outline_mm: Sequence[Point]) -> Terrain:
    """A patch of ground with this outline."""
    x, y = shapely.Polygon(outline_mm).representative_point().coords[0]
    offsets = tuple((round(px - x, 1), round(py - y, 1)) for px, py in outline_mm)
    return Terrain(kind, (round(x, 1), round(y, 1)), max(math.hypot(*offset) for offset in offsets), offsets)


def seen_as(setup: Setup, figure: Figure) -> str:
    """What vision calls a figure's kind."""
    return figure.kind if options.uses_fingers(setup) else MODEL


def armies_of(setup: Setup) -> list[Army]:
    return [
        army_of(player, (seen_as(setup, each) for each in setup.figures if each.player == player.name))
        for player in setup.players
    ]


def still_missing(setup: Setup, player: str) -> str:
    """A player's figures that have no place, such as "2 frogs and 1 crane"."""
    kinds = Counter(each.kind for each in setup.figures if each.player == player and each.at is None)
    return listed([counted(count, kind_name(kind)) for kind, count in kinds.items()]) if kinds else ""
