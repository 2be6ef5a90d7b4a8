"""Pictures of paper part of the way through the crane's three hard folds.

Each fold is worked out in three dimensions, as stiff panels hinged at the creases, so that the pictures show what
the paper really does. The table is the plane z = 0, and the folder sits toward -y. Lengths are in units of half
the diagonal of the paper as it lies before the fold.
"""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from companion.kit.art.shapes import INK, WHITE, Drawing, Point, Shape, shade
from companion.kit.content.step_parts import EDGE_PEN
from companion.primitives import Rgb

Vector = NDArray[np.float64]

ROOT_2 = math.sqrt(2)
KITE_X, KITE_Y = 2 - ROOT_2, ROOT_2 - 1  # Where a square's edge, folded to its diagonal, leaves a crease's end.
MIRROR_X, MIRROR_Z = np.array([-1, 1, 1]), np.array([1, 1, -1])
LAMP = np.array([-0.4, 0.4, 0.82])  # As seen by the viewer: up and to the left.
DEEPEST_SHADOW = 0.12  # Any darker, and white paper would look like the grey that means "cut away".


@dataclass(frozen=True)
class View:
    """Where the origin goes in the picture, the size of a unit, and how far the viewer leans back and to the right."""

    x: float
    y: float
    size: float
    tilt_deg: float = 0
    turn_deg: float = 0

    def at(self, point: ArrayLike) -> Point:
        """A point's place in the picture."""
        x, y, _ = self._seen(point)
        return self.x + self.size * float(x), self.y + self.size * float(y)

    def panel(self, corners: Sequence[ArrayLike], front: Rgb, back: Rgb | None = None) -> Shape:
        """A flat panel. Its front is the side from which the corners run anticlockwise."""
        first, second, third = (self._seen(corner) for corner in corners[:3])
        normal = _unit(np.cross(second - first, third - first))
        colour = front if normal[2] >= 0 else back or front
        light = float(LAMP @ normal * np.sign(normal[2]) / LAMP[2])
        shadow = DEEPEST_SHADOW * min(1, max(0, 1 - light))
        return Shape(tuple(map(self.at, corners)), shade(colour, -shadow), INK, EDGE_PEN)

    def _seen(self, point: ArrayLike) -> Vector:
        x, y, z = (*np.asarray(point, float), 0)[:3]
        tilt, turn = math.radians(self.tilt_deg), math.radians(self.turn_deg)
        x, z = x * math.cos(turn) - z * math.sin(turn), x * math.sin(turn) + z * math.cos(turn)
        return np.array([x, y * math.cos(tilt) + z * math.sin(tilt), z * math.cos(tilt) - y * math.sin(tilt)])


def collapse(view: View, angle_deg: float, colour: Rgb) -> tuple[Drawing, list[Point]]:
    """The creased square closing into a small one, white side in, once its top has swung up by this angle.

    Also gives the left, right and top corners.
    """
    angle = math.radians(angle_deg)
    middle, bottom, lower = np.zeros(3), np.array([0.0, -1, 0]), np.array([0.5, -0.5, 0])
    top = np.array([0, math.cos(angle), math.sin(angle)])
    upper = (top + np.array([1, 0, 0])) / 2
    normal = _unit(np.cross(lower, upper))
    side = np.array([1, 0, 0]) - 2 * normal[0] * normal  # The flat corner, mirrored in the plane of its two hinges.
    floor = [(middle, lower * MIRROR_X, bottom, lower)]
    lid = [(middle, upper, top, upper * MIRROR_X)]
    low, high = _both_sides((middle, lower, side)), _both_sides((middle, side, upper))
    is_lid_in_front = angle_deg - view.tilt_deg > 90
    panels = floor + low + high + lid if is_lid_in_front else floor + lid + high + low
    shapes = tuple(view.panel(corners, WHITE, colour) for corners in panels)
    return shapes, [view.at(corner) for corner in (side * MIRROR_X, side, top)]


def petal(view: View, angle_deg: float, colour: Rgb) -> tuple[Drawing, list[Point]]:
    """The small square with the top layer of its open corner swung up by this angle.

    Also gives the left and right corners of the opening, and its tip.
    """
    angle = math.radians(angle_deg)
    hinge, bottom = np.array([KITE_X, KITE_Y, 0]), np.array([0.0, -1, 0])
    tip = np.array([0, KITE_Y - ROOT_2 * math.cos(angle), ROOT_2 * math.sin(angle)])
    # The corner is KITE_X from the hinge's end, and as far from the tip as from the bottom, with a right angle to both.
    to_tip, to_bottom = tip - hinge, bottom - hinge
    between = _unit(to_tip + to_bottom)
    along = KITE_X**2 / float(between @ to_tip)
    outward = _unit(np.cross(to_bottom, to_tip))
    outward *= np.sign(outward[0])
    corner = hinge + along * between + math.sqrt(max(0, KITE_X**2 - along**2)) * outward
    under = view.panel(((0, 1), (-1, 0), (0, -1), (1, 0)), shade(colour, -0.12))
    panels = [
        *_both_sides(((0, KITE_Y, 0), bottom, hinge)),
        *([(hinge, tip, hinge * MIRROR_X)] if angle_deg > 90 else []),
        *_both_sides((hinge, bottom, corner)),
        *_both_sides((hinge, corner, tip)),
        *([(hinge, tip, hinge * MIRROR_X)] if angle_deg <= 90 else []),
    ]
    shapes = (under, *(view.panel(corners, WHITE, colour) for corners in panels))
    return shapes, [view.at(point) for point in (corner * MIRROR_X, corner, tip)]


@dataclass(frozen=True)
class Bird:
    """The right half of a bird base, from the point where its legs part. Its wing points up, and its leg down."""

    shoulder: Point  # Its widest point.
    hip: Point  # Where the reverse fold's crease, from the origin, meets the leg's outer edge.

    def body(self) -> list[Point]:
        return [(0, 0), self.hip, self.shoulder, (0, ROOT_2)]

    def whole(self) -> list[Point]:
        return [(0, -ROOT_2), self.shoulder, (0, ROOT_2)]

    def leg(self, raised: bool = False) -> list[Point]:
        return [(0, 0), self.raised_tip(0) if raised else (0, -ROOT_2), self.hip]

    def raised_tip(self, open_deg: float) -> Point:
        """Where the reversed leg's tip is, while the front and the back are each open by this angle."""
        swing = 2 * math.atan2(self.hip[0] * math.cos(math.radians(open_deg)), -self.hip[1])
        return ROOT_2 * math.sin(swing), -ROOT_2 * math.cos(swing)

    def opened(self, view: View, open_deg: float, reversed_: bool, colour: Rgb, leg_colour: Rgb) -> Drawing:
        """The right side opened like a book, with its leg still hanging down or on its way up inside."""
        angle = math.radians(open_deg)
        front = [np.array([x * math.cos(angle), y, x * math.sin(angle)]) for x, y in self.body()]
        back = [corner * MIRROR_Z for corner in front]
        tip = (*self.raised_tip(open_deg), 0) if reversed_ else (0, -ROOT_2, 0)
        return (
            view.panel([(-x, y) for x, y in self.whole()], colour),
            view.panel(back, shade(colour, -0.3)),
            *(view.panel((half[0], tip, half[1]), leg_colour) for half in (back, front)),
            view.panel(front, colour, shade(colour, -0.2)),
        )


def _both_sides(corners: Iterable[ArrayLike]) -> list[tuple[Vector, ...]]:
    """A panel on the right, and its twin on the left, with their fronts the same way."""
    right = tuple(np.asarray(corner, float) for corner in corners)
    return [right, tuple(corner * MIRROR_X for corner in reversed(right))]


def _unit(vector: Vector) -> Vector:
    return np.asarray(vector / np.linalg.norm(vector))
