"""What the pictures of folding steps are made of. Each is drawn on a square of side GRID."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.kit.art.creatures import creature
from companion.kit.art.picture import Picture, arrow, dashes
from companion.kit.art.shapes import GRID, INK, Drawing, Point, Shape, arc, placed, points, shade
from companion.primitives import Rgb

KEY = "Dashes: fold here.  Thin line: an old crease.  Grey: cut away.  Press every fold flat with a fingernail."
WASTE: Rgb = (205, 203, 206)
EDGE_PEN = 0.8

Points = str | Sequence[Point]  # As text, they are written "x,y x,y".


@dataclass(frozen=True)
class Model:
    """One thing to make. Each step shows the paper as it is, and what to do to it next."""

    title: str
    paper: str  # The line under the title.
    steps: tuple[Picture, ...]
    first_number: int = 1
    columns: int = 3


def step(caption: str, *parts: Shape | Drawing) -> Picture:
    shapes = tuple(shape for part in parts for shape in (part if isinstance(part, tuple) else (part,)))
    return Picture(GRID, GRID, shapes, caption=caption)


def cropped(picture: Picture, left: float, width: float) -> Picture:
    """A step without the empty sides of its square, so that a tall thin one can be printed larger."""
    return replace(picture, width=width, shapes=placed(picture.shapes, -left))


def paper(corners: Points, colour: Rgb, light: float = 0.5) -> Shape:
    return Shape(_points(corners), shade(colour, light), INK, EDGE_PEN)


def fold(ends: Points) -> Drawing:
    """Dashes, where a fold is to be made."""
    start, end = _points(ends)
    return dashes(start, end, 2.6, 1.1)


def crease(ends: Points) -> Shape:
    """A thin line, where a fold was made and opened again."""
    return Shape(_points(ends), None, INK, 0.3)


def move(ends: Points, bend: float = 0.22) -> Drawing:
    """An arrow, bowed to its left."""
    start, end = _points(ends)
    return arrow(start, end, bend, 1.3)


def turn_over(x: float, y: float) -> Drawing:
    """The looped arrow that means "turn the paper over"."""
    loop = Shape(((-12, -2), *arc(0, 2.5, 4.5, 4.5, -90, 270), (5, -2)), None, INK, 1.3)
    return placed((loop, *arrow((5, -2), (15, -2), 0, 1.3)), x, y)


def waste(corners: Points) -> Shape:
    """Paper that is to be cut away."""
    return Shape(_points(corners), WASTE, INK, 1.2)


def finished_creature(kind: str, colour: Rgb, damage: int = 0) -> Drawing:
    return placed(creature(kind, damage, colour), size=GRID)


def _points(corners: Points) -> tuple[Point, ...]:
    return points(corners) if isinstance(corners, str) else tuple(corners)
