"""Figures as the camera sees them, and how near two must be to count as fighting."""

import math
from collections.abc import Mapping

from msgspec.structs import replace

from companion.rules import Figure, Point, State, options
from companion.rules.queries import TOUCH_MM, body, enemies, finger_of, full_move_mm, slack_mm
from companion.vision import Tracked

STILL_MM = 3.0  # A second look at a figure that nobody touched differs by less than this.
NUDGE_MM = 15.0  # Less than any move worth making, even one Skirmish increment.
CLOSING_MM = 20.0  # A nudge, and the error in measuring it.
CLEAR_MM = 35.0  # A sleeve does not push a figure this far, so only a longer move passes the turn.
HANDLED_MM = 60.0  # A figure picked up to be crumpled goes back within about its own width.
LARGEST_MM = 120.0  # From a figure's centre to the tip of its longest limb.

Table = Mapping[str, Tracked]  # The pieces of paper on the field, by the camera's labels.


def as_recorded(figure: Figure, tracked: Tracked) -> Figure:
    """A figure with the place and outline that the camera gives it."""
    x, y = (round(float(mm), 1) for mm in tracked.centre_mm)
    outline_mm = tuple((round(float(u) - x, 1), round(float(v) - y, 1)) for u, v in tracked.outline_mm)
    return replace(figure, at=(x, y), outline_mm=outline_mm if len(set(outline_mm)) > 2 else figure.outline_mm)


def apart_mm(one: Point | None, other: Point | None) -> float:
    """The distance between two places, which is endless if either is not known."""
    return math.dist(one, other) if one and other else math.inf


def centre_of(piece: Tracked | None) -> Point | None:
    """Where a piece lies, if it is on the field."""
    return piece.centre_mm if piece else None


def differs(was: Tracked | None, now: Tracked | None) -> bool:
    """Whether a hand has been at a piece between two tables."""
    if was is None or now is None:
        return was is not now
    return was.pose != now.pose or math.dist(was.centre_mm, now.centre_mm) > STILL_MM


def is_within(one: Figure, other: Figure, gap_mm: float) -> bool:
    """Whether the gap between two outlines is at most so much."""
    if not (one.at and other.at) or math.dist(one.at, other.at) > gap_mm + 2 * LARGEST_MM:
        return False
    return body(one).is_within(body(other), gap_mm)


def touching_mm(state: State) -> float:
    """The gap at which two figures touch, as nearly as a camera can tell."""
    return TOUCH_MM + slack_mm(state, 0)


def engaging_mm(state: State, player: str | None) -> float:
    """The gap at which a player's figure touches an enemy, or lies clearly inside its zone."""
    zoned = options.uses_fingers(state.setup) and options.is_on(state.setup, "shielding")
    return max(touching_mm(state), finger_of(state, player)[1] - slack_mm(state, 0) if zoned else 0.0)


def engaged_by(state: State, figure: Figure) -> list[Figure]:
    """The enemies that a figure touches, or whose zones it is clearly in."""
    zone_mm, touch_mm = engaging_mm(state, figure.player), touching_mm(state)
    return [e for e in enemies(state, figure) if is_within(figure, e, zone_mm if e.state == "standing" else touch_mm)]


def attack_gap_mm(state: State, player: str | None) -> float:
    """The widest gap at which the rules let an attack that the camera saw end."""
    return finger_of(state, player)[1] + slack_mm(state, 0)


def infers_attacks(state: State) -> bool:
    """Whether an attack can be read from its victim alone. With dice it cannot, since it needs a roll."""
    return options.uses_fingers(state.setup) and not options.uses_dice(state.setup)


def furthest_mm(state: State, figure: Figure) -> float:
    """About the longest legal move of a figure. Without fingers it hangs on a die, and is taken as endless."""
    if not options.uses_fingers(state.setup):
        return float("inf")
    allowance_mm = full_move_mm(state, figure)
    return allowance_mm + slack_mm(state, allowance_mm)


def toward(start: Point | None, end: Point | None, length_mm: float) -> Point:
    """The point so far from one place toward another. A negative length goes the other way."""
    assert start is not None
    assert end is not None
    share = length_mm / max(math.dist(start, end), length_mm, 1.0)
    return round(start[0] + (end[0] - start[0]) * share, 1), round(start[1] + (end[1] - start[1]) * share, 1)
