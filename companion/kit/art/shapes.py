"""What a drawing is made of. A finished drawing fills the unit square, y upward, and is painted first shape first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from companion.primitives import Rgb
from companion.rules import Point as Point

INK: Rgb = (43, 38, 48)
WHITE: Rgb = (255, 255, 255)
CREAM: Rgb = (250, 243, 227)
GREY: Rgb = (150, 146, 152)
RED: Rgb = (214, 72, 58)
ORANGE: Rgb = (240, 148, 56)
YELLOW: Rgb = (247, 205, 84)
GREEN: Rgb = (104, 166, 94)
TEAL: Rgb = (70, 166, 164)
BLUE: Rgb = (72, 122, 196)
PURPLE: Rgb = (146, 104, 180)
PINK: Rgb = (240, 156, 170)
BROWN: Rgb = (156, 108, 72)

GRID = 100  # Drawings are written on a square of this side, since whole numbers are easier to read.


@dataclass(frozen=True)
class Shape:
    """A polygon, which may be concave; or, with no fill, an open line."""

    points: tuple[Point, ...]
    fill: Rgb | None = None
    stroke: Rgb | None = INK
    width: float = 1.0  # Of the stroke, in the points' own units.


Drawing = tuple[Shape, ...]


def shade(colour: Rgb, light: float) -> Rgb:
    """The colour as a facet shows it: -1 is black, 0 is the colour itself, 1 is white."""
    goal = 255 if light > 0 else 0
    red, green, blue = (round(value + (goal - value) * abs(light)) for value in colour)
    return red, green, blue


def points(text: str) -> tuple[Point, ...]:
    """Points written as "x,y x,y"."""
    return tuple((float(x), float(y)) for x, y in (pair.split(",") for pair in text.split()))


def polygon(text: str, fill: Rgb, stroke: Rgb | None = INK, width: float = 1.0) -> Shape:
    return Shape(points(text), fill, stroke, width)


def line(text: str, width: float = 1.0, stroke: Rgb = INK) -> Shape:
    return Shape(points(text), None, stroke, width)


def arc(x: float, y: float, rx: float, ry: float, start_deg: float, end_deg: float) -> tuple[Point, ...]:
    """Points along part of an ellipse, anticlockwise if the end is the greater angle."""
    steps = max(4, round(abs(end_deg - start_deg) / 12))
    angles = (math.radians(start_deg + (end_deg - start_deg) * step / steps) for step in range(steps + 1))
    return tuple((x + rx * math.cos(angle), y + ry * math.sin(angle)) for angle in angles)


def oval(x: float, y: float, rx: float, ry: float, fill: Rgb, stroke: Rgb | None = INK, width: float = 1.0) -> Shape:
    return Shape(arc(x, y, rx, ry, 0, 360)[:-1], fill, stroke, width)


def between(start: Point, end: Point, part: float, aside: float = 0.0) -> Point:
    """The point `part` of the way from start to end, and `aside` of that whole distance to the left."""
    dx, dy = end[0] - start[0], end[1] - start[1]
    return start[0] + dx * part - dy * aside, start[1] + dy * part + dx * aside


def placed(shapes: Iterable[Shape], x: float = 0, y: float = 0, size: float = 1, turn_deg: float = 0) -> Drawing:
    """The shapes scaled and turned anticlockwise about the origin, then moved."""
    cos, sin = size * math.cos(math.radians(turn_deg)), size * math.sin(math.radians(turn_deg))
    return tuple(
        replace(
            shape,
            points=tuple((x + px * cos - py * sin, y + px * sin + py * cos) for px, py in shape.points),
            width=shape.width * size,
        )
        for shape in shapes
    )


def mirrored(shapes: Iterable[Shape], about_x: float = GRID / 2) -> Drawing:
    return tuple(replace(shape, points=tuple((2 * about_x - x, y) for x, y in shape.points)) for shape in shapes)


def pair(*shapes: Shape) -> Drawing:
    """The shapes, and their mirror images about the grid's middle."""
    return shapes + mirrored(shapes)


def finished(shapes: Iterable[Shape]) -> Drawing:
    """The shapes scaled from the grid to the unit square."""
    return placed(shapes, size=1 / GRID)
