"""A diagram: shapes with a few words on them."""

from dataclasses import dataclass

from companion.kit.art.shapes import INK, Drawing, Point, Shape, between
from companion.primitives import Rgb

HEAD = 3.6  # An arrowhead's length, in widths of its line.


@dataclass(frozen=True)
class Label:
    """One line of text, centred on x, with its baseline at y."""

    text: str
    x: float
    y: float
    size: float  # The type size, in the picture's units.
    colour: Rgb = INK
    bold: bool = False


@dataclass(frozen=True)
class Picture:
    """Shapes with labels over them, from (0, 0) at the bottom left to (width, height)."""

    width: float
    height: float
    shapes: Drawing
    labels: tuple[Label, ...] = ()
    caption: str = ""


def arrow(start: Point, end: Point, bend: float = 0.0, width: float = 1.2, colour: Rgb = INK) -> Drawing:
    """An arrow, which bows to its left by `bend` of its length."""
    path = [between(start, end, step / 16, bend * step * (16 - step) / 64) for step in range(17)]
    reach = HEAD * width / abs(complex(*path[-1]) - complex(*path[-3]))
    head = (end, between(end, path[-3], reach, reach / 2), between(end, path[-3], reach, -reach / 2))
    shaft = [point for point in path if abs(complex(*point) - complex(*end)) > HEAD * width * 0.8]
    return Shape((*shaft, between(end, path[-3], reach * 0.8)), None, colour, width), Shape(head, colour, None)


def dashes(start: Point, end: Point, dash: float = 3.0, width: float = 1.0, colour: Rgb = INK) -> Drawing:
    pieces = 2 * max(1, round(abs(complex(*end) - complex(*start)) / dash / 2)) + 1
    return tuple(
        Shape((between(start, end, n / pieces), between(start, end, (n + 0.85) / pieces)), None, colour, width)
        for n in range(0, pieces, 2)
    )


def box(x: float, y: float, width: float, height: float, fill: Rgb | None, stroke: Rgb | None, pen: float = 1) -> Shape:
    corners = ((x, y), (x + width, y), (x + width, y + height), (x, y + height))
    return Shape(corners if fill else (*corners, corners[0]), fill, stroke, pen)
