"""The small signs round a figure, and where they go so that they hide nobody."""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import product
from typing import NamedTuple

from companion.kit.art.missions import crown
from companion.rules import Figure, Point, State, number_of, options, queries
from companion.ui import theme
from companion.ui.table import pen, pieces
from companion.ui.table.places import Bounds
from companion.ui.theme import dp, sp

SIDE_DP, PHOTO_SIDE_DP = 22, 18  # The least at which a die's pips can be counted from a chair.
NUMBERED_BELOW_DP = 20  # A fighter's drawing has its number on its shield, but only a large one can be read.
BODY_SHARE = 0.75  # Of a figure's radius: the square that its drawing fills.
FURTHEST_SHARE = 1.3  # A sign that is further out than this might be another figure's.
TURNS_DEG = (0, 30, -30, 60, -60, 90, -90, 120, -120, 150, -150, 180)  # From a sign's usual place, nearest first.


class Sign(NamedTuple):
    draw: Callable[[Point], object]
    bearing_deg: float  # Its usual place.
    width: float
    height: float


def _signs_of(
    state: State, figure: Figure, radius: float, side: float, ahead_deg: float, on_photo: bool
) -> Iterator[Sign]:
    if figure.king:
        yield Sign(partial(pen.stamp, crown(), side=side * 1.3), 90, side * 1.2, side * 0.9)
    if figure.die is not None:  # As on the table: behind the figure until it has had its turn, and then in front.
        face = pieces.die_face(0 if queries.dice_secret(state) else figure.die, figure.acted)
        yield Sign(partial(pen.stamp, face, side=side), ahead_deg + 180 * (not figure.acted), side, side)
    elif figure.acted and not state.outcome:
        yield Sign(partial(pieces.badge, "tick", side=side, colour=theme.GOOD_WASH), -35, side, side)
    if figure.damage:
        heart, width = side * 0.65, min(side * 0.65 * (figure.falls_at or figure.damage), side * 3)
        yield Sign(partial(pieces.draw_life, figure, size=heart, widest=width), 90, width, heart)
    if figure.state == "fainted":
        yield Sign(partial(pieces.badge, "sleep", side=side), 145, side, side)
    elif figure.endurance != figure.full_endurance:
        yield Sign(partial(pieces.draw_energy, figure, size=side * 0.8), -90, side * 1.6, side * 0.8)
    if not options.uses_fingers(state.setup) and (on_photo or radius < sp(NUMBERED_BELOW_DP)):
        yield Sign(partial(pieces.number_badge, number_of(state.setup, figure), side=side), 227, side, side)


def lay_out(
    state: State, circles: Mapping[str, tuple[Point, float]], ahead: Mapping[str | None, complex], on_photo: bool
) -> dict[str, list[tuple[Sign, complex]]]:
    """Each figure's signs, with their offsets from its middle in pixels. `ahead` is the way that each army faces."""
    taken = [box_at(complex(*at), radius * 2 * BODY_SHARE, radius * 2 * BODY_SHARE) for at, radius in circles.values()]
    laid: dict[str, list[tuple[Sign, complex]]] = {}
    for name, (at, radius) in circles.items():
        figure, here = state.figures[name], complex(*at)
        side = dp(PHOTO_SIDE_DP) if on_photo else min(sp(SIDE_DP) * max(1, radius / sp(40)), max(radius, dp(14)))
        ahead_deg = math.degrees(cmath.phase(ahead.get(figure.player, 1j)))
        for sign in _signs_of(state, figure, radius, side, ahead_deg, on_photo) if figure.on_table else ():
            around = box_at(here, radius * 2 + side * 10, radius * 2 + side * 10)
            offset = _free_place(sign, here, radius, on_photo, [box for box in taken if overlap(box, around)])
            taken.append(box_at(here + offset, sign.width, sign.height))
            laid.setdefault(name, []).append((sign, offset))
    return laid


def _free_place(sign: Sign, here: complex, radius: float, on_photo: bool, taken: list[Bounds]) -> complex:
    """The nearest to its usual place that covers nothing, or else the one that covers least."""
    tried: dict[complex, float] = {}
    for out, turn_deg in product((1 if on_photo else BODY_SHARE, FURTHEST_SHARE), TURNS_DEG):
        way, body = cmath.rect(1, math.radians(sign.bearing_deg + turn_deg)), radius * out
        offset = way / max(abs(way.real) / (body + sign.width / 2), abs(way.imag) / (body + sign.height / 2))
        tried[offset] = sum(overlap(box_at(here + offset, sign.width, sign.height), box) for box in taken)
        if tried[offset] < 1:
            break
    return min(tried, key=tried.__getitem__)


def box_at(middle: complex, width: float, height: float) -> Bounds:
    return middle.real - width / 2, middle.imag - height / 2, middle.real + width / 2, middle.imag + height / 2


def overlap(one: Bounds, other: Bounds) -> float:
    """The area that two boxes share."""
    across, up = min(one[2], other[2]) - max(one[0], other[0]), min(one[3], other[3]) - max(one[1], other[1])
    return max(0, across) * max(0, up)
