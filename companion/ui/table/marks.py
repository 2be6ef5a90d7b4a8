"""What can be drawn on the table besides the game itself. Places are in table millimetres."""

from dataclasses import dataclass

from companion.rules import Figure, Point
from companion.ui import theme
from companion.ui.theme import Colour


@dataclass(frozen=True)
class Region:
    """A wash of colour under the figures. A ring inside another is a hole."""

    rings: tuple[tuple[Point, ...], ...]
    colour: Colour
    alpha: float = 0.25
    dashed: bool = False


@dataclass(frozen=True)
class Trail:
    """A line under the figures."""

    points: tuple[Point, ...]
    colour: Colour = theme.INK
    dashed: bool = False
    arrow: bool = False


@dataclass(frozen=True)
class Ring:
    """A circle of a true size."""

    at: Point
    radius_mm: float
    colour: Colour = theme.INK
    dashed: bool = True


@dataclass(frozen=True)
class Halo:
    """Picks a figure out."""

    figure: str
    colour: Colour = theme.GOLD


@dataclass(frozen=True)
class Phantom:
    """A figure, drawn faintly where it belongs or where it would go."""

    figure: Figure
    at: Point


@dataclass(frozen=True)
class Goal:
    """A green target of a figure's size, where it may be put."""

    at: Point
    figure: str


@dataclass(frozen=True)
class Tag:
    """A few words, at a point or beside a figure (give its id). It steps aside for the tags before it."""

    at: Point | str
    text: str
    colour: Colour = theme.CARD
    icon: str | None = None
    beside: str | None = None  # The figure whose phantom stands at the point, and must not be covered.


Mark = Region | Trail | Ring | Halo | Phantom | Goal | Tag
