"""Figures as the camera sees them, and how near two must be to count as fighting."""

import math
from collections.abc import Mapping

from msgspec import Struct

from companion.play.referee.model import BUMP_MM, CARRY_MM, STILL_MM
from companion.rules import Figure, Point, State, options
from companion.rules.queries import TOUCH_MM, body, finger_of, full_move_mm, slack_mm
from companion.vision import Tracked

Table = Mapping[str, Tracked]  # The pieces of paper on the field, by the camera's labels.


class Roll(Struct, frozen=True):
    """A die that has come to rest in the open, when no attack was waiting for one."""

    face: int
    maybe_moved: bool = False  # A die with the same face has left its place, so it may not have been rolled at all.


class Observation(Struct, frozen=True):
    """A settled table, and what else the camera knows of how it came about."""

    table: Table
    match_costs: Mapping[tuple[str, str], float] = {}  # As in a `Sighting`.
    roll: Roll | None = None
    finished: frozenset[str] = frozenset()  # The pieces whose dice have just been moved in front of them.
    after_gap: bool = False  # The camera was away, so whole turns may have gone by.
    first_look: bool = False  # The table before is only the record's, and may never have been so.
    may_wait: bool = True  # False once the players have said that nothing more is coming.
    is_new: bool = True  # False if the last table is only being read again, after a tap.


def apart_mm(one: Point | None, other: Point | None) -> float:
    """The distance between two places, which is infinite if either is not known."""
    return math.dist(one, other) if one and other else math.inf


def centre_of(piece: Tracked | None) -> Point | None:
    """Where a piece lies, if it is on the field."""
    return piece.centre_mm if piece else None


def error_mm(*pieces: Tracked | None) -> float:
    """How far out a length between pieces may be, beyond the error that the rules' leniency allows any camera."""
    return round(math.hypot(*(min(max(0.0, p.error_mm - STILL_MM), CARRY_MM) for p in pieces if p)), 1)


def differs(was: Tracked | None, now: Tracked | None) -> bool:
    """Whether a hand has been at a piece between two tables."""
    if was is now or was is None or now is None:
        return was is not now
    return was.pose != now.pose or math.dist(was.centre_mm, now.centre_mm) > STILL_MM


def is_within(one: Figure, other: Figure, gap_mm: float) -> bool:
    """Whether the gap between two outlines is at most so much."""
    if not (one.at and other.at) or math.dist(one.at, other.at) > gap_mm + 2 * CARRY_MM:
        return False
    return body(one).is_within(body(other), gap_mm)


def enemies_within(state: State, figure: Figure, gap_mm: float) -> list[Figure]:
    """The enemies in play whose outlines are at most so far from a figure's."""
    at, player = figure.at, figure.player
    if at is None:
        return []
    here = body(figure)
    reach_mm = here.extent_mm + gap_mm + CARRY_MM
    near = [f for f in state.figures.values() if f.player != player and f.at and math.dist(f.at, at) <= reach_mm]
    return [other for other in near if other.on_table and here.is_within(body(other), gap_mm)]


def touching_mm(state: State) -> float:
    """The gap at which two figures touch, as nearly as a camera can tell."""
    return TOUCH_MM + slack_mm(state, 0)


def striking_mm(state: State, player: str | None) -> float:
    """The widest gap across which the rules allow an attack that the camera saw."""
    return slack_mm(state, 0) + (finger_of(state, player)[1] if options.uses_fingers(state.setup) else TOUCH_MM)


def engaged_by(state: State, figure: Figure) -> list[Figure]:
    """The enemies that a figure touches, or whose zones it is clearly in."""
    if not (near := enemies_within(state, figure, BUMP_MM)):  # Nobody's half-finger is so long.
        return []
    zone_mm = touch_mm = touching_mm(state)
    if options.uses_fingers(state.setup) and options.is_on(state.setup, "shielding"):
        zone_mm = max(touch_mm, finger_of(state, figure.player)[1] - slack_mm(state, 0))
    return [each for each in near if is_within(figure, each, zone_mm if each.state == "standing" else touch_mm)]


def infers_attacks(state: State) -> bool:
    """Whether an attack can be read from its victim alone. With dice it cannot, since it needs a roll."""
    return options.uses_fingers(state.setup) and not options.uses_dice(state.setup)


def furthest_mm(state: State, figure: Figure) -> float:
    """About the longest legal move of a figure. Without fingers it hangs on a die, and is taken as infinite."""
    if not options.uses_fingers(state.setup):
        return math.inf
    allowance_mm = full_move_mm(state, figure)
    return allowance_mm + slack_mm(state, allowance_mm)


def toward(start: Point | None, end: Point | None, length_mm: float) -> Point:
    """The point so far from one place toward another. A negative length goes the other way."""
    assert start is not None
    assert end is not None
    share = length_mm / max(math.dist(start, end), length_mm, 1.0)
    return round(start[0] + (end[0] - start[0]) * share, 1), round(start[1] + (end[1] - start[1]) * share, 1)
