"""Finding legal starting places, for players who have no table to put figures on."""

import math
from collections.abc import Callable, Iterator
from itertools import count

import shapely
from msgspec.structs import replace

from companion.rules import options
from companion.rules.errors import RulesError
from companion.rules.games.indignity.fingers import finger_in_use
from companion.rules.games.skirmish.placing import HOME_DEPTH_MM, field_edges
from companion.rules.geometry.bodies import Body, around, bearing_rad, body, is_inside, polygon, rounded, toward
from companion.rules.mechanics import mechanics
from companion.rules.model.setup import Figure, Point, Setup
from companion.rules.spelling import counted
from companion.rules.start.defaults import completed

ELBOW_ROOM_MM = (35.0, 12.0, 0.0)  # Between figures that are laid out: the most that fits, so each is easy to tap.
SPOT_SPACING_MM = 15.0
ARMY_DEPTH_MM = 90.0  # The ground that an army needs behind the ring: about one folded figure.
ARMY_WIDTH_SHARE = 0.3  # An army's ground reaches this share of the way round to its neighbour's middle.
SKIRMISH_FIELD: tuple[Point, ...] = ((-300, -225), (300, -225), (300, 225), (-300, 225))

Spots = Callable[[Setup, int, Figure], Iterator[Point]]  # Where a figure of the player in a seat may start, best first.


def fitting_deploy(setup: Setup) -> float:
    """The most fingers, up to the set-up's own, at which every army has room to deploy on the field."""
    wanted = options.number(setup, "deploy")
    finger_mm = max(finger_in_use(setup, player.name)[0] for player in setup.players)
    if not setup.field or not finger_mm:
        return wanted
    room_mm = min(_room_mm(setup, heading) for heading in _headings(setup)) - ARMY_DEPTH_MM
    return max(0.0, min(wanted, math.floor(2 * room_mm / finger_mm) / 2))


def lay_out(setup: Setup) -> Setup:
    """The set-up with a legal place for every figure or tile that has none. Raises RulesError if there is no room."""
    return mechanics(setup).lay_out(setup)


def on_table(setup: Setup, starting_spots: Spots) -> Setup:
    """Give each figure that has no place the first free one of its starting spots."""
    if not options.uses_positions(setup):
        return setup
    for room_mm in ELBOW_ROOM_MM:
        if (places := _places(setup, room_mm, starting_spots)) is not None:
            return replace(setup, figures=tuple(replace(f, at=places.get(f.id, f.at)) for f in setup.figures))
    fingers = counted(options.number(setup, "deploy"), "finger")
    cure = "Use fewer" + (f", or start nearer than {fingers}." if options.uses_fingers(setup) else ".")
    raise RulesError(f"There is no room on the field for all the figures. {cure}")


def _places(setup: Setup, room_mm: float, starting_spots: Spots) -> dict[str, Point] | None:
    sized = completed(setup).figures
    taken = [body(figure) for figure in sized if figure.at] + [body(ground) for ground in setup.terrain]
    places: dict[str, Point] = {}
    for seat, player in enumerate(setup.players):
        army = [figure for figure in sized if figure.player == player.name and figure.at is None]
        untried: dict[float, Iterator[Point]] = {}  # By size: a spot with no room for one has none for its like.
        for figure in sorted(army, key=lambda figure: -body(figure).extent_mm):
            extent_mm = body(figure).extent_mm
            centres = untried.setdefault(extent_mm, map(rounded, starting_spots(setup, seat, figure)))
            spots = (Body(spot, extent_mm) for spot in centres if is_inside(setup.field, spot))
            free = next((one for one in spots if not any(one.is_within(o, room_mm) for o in reversed(taken))), None)
            if free is None:
                return None
            places[figure.id] = free.at
            taken.append(free)
    return places


def edge_spots(setup: Setup, field: tuple[Point, ...], figure: Figure) -> Iterator[Point]:
    """Places along every edge of a Skirmish field, beginning with the edge by the seat of the figure's player."""
    setup, seat = (
        replace(setup, field=field or SKIRMISH_FIELD),
        [p.name for p in setup.players].index(figure.player or ""),
    )
    for shift in range(len(setup.field)):
        yield from map(rounded, along_edge(setup, seat, figure, shift))


def _room_mm(setup: Setup, heading_rad: float) -> float:
    """How far the field reaches from the centre, one way."""
    bounds_mm = options.number(setup, "bounds")
    ray = shapely.linestrings([(0, 0), around((0, 0), bounds_mm, heading_rad)])
    return float(ray.intersection(polygon(setup.field)).length) if setup.field else bounds_mm


def _headings(setup: Setup) -> list[float]:
    """Where each army stands: evenly round the centre, turned to where there is most room."""
    seats = len(setup.players)
    rings = [[math.pi + turn - math.tau * n / seats for n in range(seats)] for turn in (0, math.pi / 2, math.pi / 4)]
    return max(rings[:2] if seats == 2 else rings, key=lambda ring: min(round(_room_mm(setup, h)) for h in ring))


def _fanned(most: float, step: float) -> Iterator[float]:
    """0, then steps to either side in turn."""
    yield 0.0
    for n in range(1, int(most / step) + 1):
        yield from (n * step, -n * step)


def round_ring(setup: Setup, seat: int, _: Figure) -> Iterator[Point]:
    """Starting spots just outside a player's ring."""
    finger_mm = finger_in_use(setup, setup.players[seat].name)[0]
    ring_mm = max(options.number(setup, "deploy") * finger_mm, ARMY_DEPTH_MM) + 1
    heading, sector = _headings(setup)[seat], math.tau / len(setup.players)
    farthest_mm = min(options.number(setup, "bounds"), max((math.hypot(*c) for c in setup.field), default=math.inf))
    for rank in count():
        if (radius_mm := ring_mm + rank * SPOT_SPACING_MM) >= farthest_mm:
            return
        for turn in _fanned(min(ARMY_WIDTH_SHARE * sector, math.pi / 5), SPOT_SPACING_MM / radius_mm):
            yield around((0, 0), radius_mm, heading + turn)


def along_edge(setup: Setup, seat: int, figure: Figure, shift: int = 0) -> Iterator[Point]:
    """Starting spots along a player's own edge of the field, or along one `shift` further round."""
    edges, seats = field_edges(setup.field), len(setup.players)
    own = seat * len(edges) // seats if seats <= len(edges) else seat
    start, end = edges[(own + shift) % len(edges)].coords
    width_mm, along = math.dist(start, end), bearing_rad(start, end)
    inward = along + (math.pi / 2 if polygon(setup.field).exterior.is_ccw else -math.pi / 2)
    middle, extent_mm = toward(start, end, width_mm / 2), body(figure).extent_mm
    for rank in range(int(max(0, HOME_DEPTH_MM - extent_mm) / SPOT_SPACING_MM) + 1):
        front = around(middle, HOME_DEPTH_MM - rank * SPOT_SPACING_MM, inward)
        for offset_mm in _fanned(max(0, width_mm / 2 - HOME_DEPTH_MM - 2 * extent_mm), SPOT_SPACING_MM):
            yield around(front, offset_mm, along)
