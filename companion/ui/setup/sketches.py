"""The small pictures that say what to do, on a square of side 100 with y upward."""

from functools import cache

from companion.kit.art import shapes
from companion.kit.art.creatures import creature
from companion.kit.art.rigs import on_a_box
from companion.kit.art.shapes import (
    CREAM,
    INK,
    WHITE,
    Drawing,
    Shape,
    arc,
    finished,
    line,
    oval,
    placed,
    points,
    polygon,
)

_WOOD, _SKIN = (214, 170, 116), (232, 184, 146)
_FINGERS = ((39, 50, 36, 88), (51, 50, 52, 93), (62, 48, 66, 87), (71, 44, 79, 74), (36, 26, 17, 48))
_DIGIT = 10.5


def _marker(x: float, y: float, side: float) -> Drawing:
    square = polygon("-5,-4 5,-4 5,4 -5,4", INK, WHITE, 1.6)
    return placed([square, polygon("-2.5,-1.5 0,-1.5 0,0 2.5,0 2.5,2 -2.5,2", WHITE, None)], x, y, side / 10)


@cache
def bare_table() -> Drawing:
    """With its corner markers, and no camera, since that may stand anywhere."""
    edges = ("8,32 14,32 14,10 8,10", "86,32 92,32 92,10 86,10", "4,37 96,37 96,31 4,31")
    return finished(
        [
            *(polygon(edge, shapes.shade(_WOOD, -0.3), INK, 1.4) for edge in edges),
            polygon("4,37 96,37 84,80 16,80", _WOOD, INK, 1.4),
            *(shape for x, y in ((16, 45), (84, 45), (24, 73), (76, 73)) for shape in _marker(x, y, 10)),
        ]
    )


def _duel(y: float, size: float) -> Drawing:
    return (
        *placed(creature("crane", 0, shapes.RED), 50, y, size),
        *placed(creature("frog", 0, shapes.BLUE), 52 - size, y + size * 0.1, size * 0.7),
    )


def _hand() -> list[Shape]:
    palm = "36,4 66,4 76,28 76,46 56,53 34,52 30,26"
    digits = [f"{x},{y} {to_x},{to_y}" for x, y, to_x, to_y in _FINGERS]
    tips = [finger[2:] for finger in _FINGERS]
    layers = []
    for colour, width in ((INK, _DIGIT + 2.6), (_SKIN, _DIGIT)):
        layers += [line(digit, width, colour) for digit in digits]
        layers += [oval(x, y, width / 2, width / 2, colour, None) for x, y in tips]
        layers.append(polygon(palm, colour, colour, width - _DIGIT + 0.1))
    return [*layers, *(oval(x, y, 2.6, 3.2, CREAM, None) for x, y in tips)]


@cache
def finger() -> Drawing:
    """A hand, with a line along the index finger from its base knuckle to its tip."""
    marks = (oval(x, y, 2.4, 2.4, shapes.RED, WHITE, 0.8) for x, y in ((39.4, 45), (35.6, 93)))
    return finished([*_hand(), line("39.4,45 35.6,93", 2, shapes.RED), *marks])


@cache
def tablet() -> Drawing:
    slate = (polygon("4,22 96,22 96,86 4,86", INK, INK, 3), polygon("9,27 91,27 91,81 9,81", CREAM, None))
    return finished([*slate, *_duel(38, 38), *placed(_hand(), 14, 0, 0.48)])


@cache
def score_pad() -> Drawing:
    tallies = [line(f"{x},{y} {x + 1},{y + 18}", 2.6) for x, y in points("28,58 37,58 46,58 55,58 28,26 37,26")]
    pencil = (polygon("56,18 60,31 86,66 95,59 68,24", shapes.YELLOW, INK, 1.6), polygon("56,18 58,24 62,21", INK))
    sheet = polygon("16,8 78,8 78,92 16,92", WHITE, INK, 1.6)
    return finished([sheet, *tallies, line("23,61 62,73", 2.6, shapes.RED), *pencil])


@cache
def coin() -> Drawing:
    rim = Shape(arc(50, 50, 36, 36, 0, 360), None, shapes.shade(shapes.YELLOW, -0.35), 2.5)
    face = placed(creature("crane", 0, shapes.YELLOW), 22, 22, 56)
    return finished([oval(50, 50, 45, 45, shapes.YELLOW, INK, 3), rim, *face])


@cache
def last_standing() -> Drawing:
    return finished(
        [*placed(creature("tiger", 0, shapes.RED), 22, 20, 78), *placed(creature("frog", 0, shapes.BLUE), 0, 2, 42)]
    )


@cache
def crumpled() -> Drawing:
    return creature("crane", 1, shapes.RED)


@cache
def clipped() -> Drawing:
    """A whole crane, with a paper clip on its wing."""
    wire = (*arc(0, -9, 3, 3, 180, 360), *arc(-1.5, 12, 4.5, 4.5, 0, 180), *arc(0.5, -13, 6.5, 6.5, 180, 360), (7, 8))
    clip = [Shape(((-3, 7), *wire), None, colour, width) for colour, width in ((WHITE, 4.2), (INK, 1.9))]
    return finished([*placed(creature("crane", 0, shapes.RED), 0, 0, 100), *placed(clip, 56, 66, 1.3, -25)])


WAYS = {"camera": on_a_box, "touch": tablet, "tracker": score_pad}
