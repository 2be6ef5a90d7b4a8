"""Three household ways to stand a camera at the end of a table, seen from the side."""

from functools import cache

from companion.kit.art.creatures import creature
from companion.kit.art.picture import Label, Picture, box
from companion.kit.art.shapes import (
    BLUE,
    BROWN,
    GREEN,
    GREY,
    INK,
    ORANGE,
    RED,
    TEAL,
    WHITE,
    YELLOW,
    Drawing,
    Point,
    Shape,
    finished,
    line,
    mirrored,
    oval,
    placed,
    polygon,
    shade,
)

WOOD, SIGHT = shade(BROWN, 0.45), shade(YELLOW, 0.62)
TOP = 30  # The table top's height on the grid.
PEN = 1.2
LABEL_ROOM = 16  # Under each of the three, on the same grid.


def _table(left: float, lens: Point, near: float) -> list[Shape]:
    """The table from `left` onward, and what a lens sees of it."""
    legs = (box(x, 4, 3.5, TOP - 7, WOOD, INK, PEN) for x in (left + 3, 92))
    return [
        Shape((lens, (near, TOP), (99, TOP), (99, TOP + 14)), SIGHT, None),
        *legs,
        box(left, TOP - 4, 99 - left, 4, WOOD, INK, PEN),
        *placed(mirrored(creature("tiger", 0, RED), 0.5), 55, TOP - 1, 18),
        *placed(creature("crane", 0, BLUE), 77, TOP - 1, 18),
    ]


def _phone(x: float, y: float) -> Drawing:
    """On its long edge, leaning forward, from the foot of its back."""
    return placed((box(-4, 0, 4, 17, INK, INK, PEN), oval(0.6, 13, 1.7, 2.2, TEAL, WHITE, 0.7)), x, y, 1, -28)


def _books(x: float, y: float, width: float, count: int) -> list[Shape]:
    colours = (GREEN, BLUE, RED, TEAL)
    return [box(x + n % 2 * 1.5, y + n * 6, width, 6, colours[n], INK, PEN) for n in range(count)]


@cache
def on_a_box() -> Drawing:
    cereal = (
        box(6, TOP + 6, 22, 36, ORANGE, INK, PEN),
        polygon("9,52 25,52 22,44 12,44", WHITE, INK, 0.8),
        *(oval(x, y, 2, 2, YELLOW, INK, 0.6) for x, y in ((13, 54), (17, 55), (21, 54))),
        line("10,65 24,65", 2.6, WHITE),
    )
    cradle = polygon("8,72 28,72 28,84 23.5,75 19,75 19,80 8,80", shade(BROWN, 0.25), INK, PEN)
    return finished([*_table(2, (29, 86), 42), *_books(4, TOP, 25, 1), *cereal, cradle, *_phone(23, 74)])


@cache
def on_a_chair() -> Drawing:
    chair = (
        box(3, 4, 3.5, 16, WOOD, INK, PEN),
        box(3, 19, 22, 3.5, WOOD, INK, PEN),
        box(21.5, 4, 3.5, 66, WOOD, INK, PEN),
    )
    band = line("19.5,72 28,68", 1.6, RED)
    return finished([*_table(40, (30, 79), 46), *chair, *_phone(24.5, 67), band])


@cache
def on_a_laptop() -> Drawing:
    crates = (box(3, 4, 28, 22, shade(BROWN, 0.25), INK, PEN), box(5, 26, 25, 18, shade(BROWN, 0.35), INK, PEN))
    laptop = (box(5, 56, 26, 3, GREY, INK, PEN), polygon("5,59 8,59 17,85 14,86", GREY, INK, PEN))
    return finished([*_table(40, (17, 82), 52), *crates, *_books(4, 44, 25, 2), *laptop, oval(17, 82, 1.8, 1.8, TEAL)])


RIGS = {"On a cereal box": on_a_box, "On a chair": on_a_chair, "A laptop, up high": on_a_laptop}


def three_rigs() -> Picture:
    """Side by side, each with its name."""
    shapes = [shape for n, draw in enumerate(RIGS.values()) for shape in placed(draw(), 108 * n, LABEL_ROOM, 100)]
    labels = tuple(Label(name, 108 * n + 50, 5, 10) for n, name in enumerate(RIGS))
    caption = "A phone on a cereal box, a phone on a chair's back, and a laptop on a pile, each at the table's end"
    return Picture(316, 94 + LABEL_ROOM, tuple(shapes), labels, caption)
