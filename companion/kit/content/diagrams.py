"""The pictures that explain the rules. All are 100 wide."""

import math
from itertools import pairwise

from companion.kit.art.creatures import creature
from companion.kit.art.marks import edge_marks
from companion.kit.art.picture import Label, Picture, arrow, box, dashes
from companion.kit.art.shapes import (
    BLUE,
    CREAM,
    GREY,
    INK,
    ORANGE,
    RED,
    WHITE,
    YELLOW,
    Drawing,
    Point,
    Shape,
    arc,
    line,
    oval,
    placed,
    shade,
)
from companion.primitives import Rgb

WIDTH = 100
WORDS = 3.6
PIPS = {
    1: ((0, 0),),
    2: ((-1, -1), (1, 1)),
    3: ((-1, -1), (0, 0), (1, 1)),
    4: ((-1, -1), (-1, 1), (1, -1), (1, 1)),
    5: ((-1, -1), (-1, 1), (0, 0), (1, -1), (1, 1)),
}


def _figure(kind: str, x: float, y: float, size: float, colour: Rgb, damage: int = 0) -> Drawing:
    return placed(creature(kind, damage, colour), x - size / 2, y - size / 2, size)


def _die(value: int, x: float, y: float, side: float) -> Drawing:
    pips = (oval(dx * 0.26, dy * 0.26, 0.09, 0.09, INK, None) for dx, dy in PIPS[value])
    return placed((box(-0.5, -0.5, 1, 1, WHITE, INK, 0.05), *pips), x, y, side)


def _span(start: float, end: float, y: float, colour: Rgb) -> Drawing:
    middle = ((start + end) / 2, y)
    return (*arrow(middle, (start, y), 0, 0.6, colour), *arrow(middle, (end, y), 0, 0.6, colour))


def armies(kinds: tuple[str, ...]) -> Picture:
    step = WIDTH / len(kinds)
    shapes = tuple(
        shape for n, kind in enumerate(kinds) for shape in _figure(kind, (n + 0.5) * step, 14, step - 2, RED)
    )
    labels = tuple(Label(kind.replace("_", " "), (n + 0.5) * step, 1.2, 3) for n, kind in enumerate(kinds))
    return Picture(WIDTH, 24, shapes, labels, "The creatures")


def fingers() -> Picture:
    skin = shade(ORANGE, 0.6)
    curled = (
        Shape(((8, y + 5), *arc(x, y + 2, 3.4, 3, 90, -90), (8, y - 1)), skin, INK, 0.4)
        for x, y in ((33, 2), (37, 7.5))
    )
    shapes = (
        *curled,
        Shape(((2, 2), (14, 1), (22, 1), (28, 13), *arc(88, 17, 4.5, 4, -90, 90), (26, 22.5), (2, 20)), skin, INK, 0.4),
        oval(88, 17, 3.2, 2.5, shade(skin, 0.6), INK, 0.25),
        *(Shape(arc(x, 17.3, 1, 2.4, -80, 80), None, INK, 0.25) for x in (55, 57, 74)),
        oval(26, 17.6, 1, 1, RED, None),
        oval(57, 17.3, 1, 1, BLUE, None),
        *dashes((26, 18), (26, 27), 1, 0.25),
        *dashes((57, 17), (57, 7), 1, 0.25),
        *dashes((92.7, 7), (92.7, 27), 1, 0.25),
        *_span(26, 92.7, 25.5, RED),
        *_span(57, 92.7, 9, BLUE),
    )
    labels = (Label("one finger", 59, 27.2, WORDS, RED, True), Label("half a finger", 75, 3.6, WORDS, BLUE, True))
    return Picture(WIDTH, 32, shapes, labels, "A finger and a half-finger, each measured from its knuckle to the tip")


def shielding() -> Picture:
    guards = (("crane", 52, 12), ("crane", 52, 28), ("tiger", 74, 22))
    shapes = (
        *(oval(x, y, 11.5, 11.5, shade(BLUE, 0.85), None) for _, x, y in guards),
        *(shape for kind, x, y in guards for shape in _figure(kind, x, y, 13, BLUE)),
        *_figure("frog", 12, 22, 12, RED),
        *arrow((20, 20), (40, 20), 0, 0.7, GREY),
        line("29,17.5 34,22.5", 1, RED),
        line("29,22.5 34,17.5", 1, RED),
        line("16,29 44,42 61,42", 0.7),
        *arrow((61, 42), (72, 29), 0.12, 0.7),
    )
    labels = (Label("shielded", 29, 12, WORDS), Label("the long way round", 82, 40.5, WORDS))
    return Picture(WIDTH, 45, shapes, labels, "Two cranes shield a tiger, unless the attacker can reach round them")


def attack_roll() -> Picture:
    shapes = (
        *_figure("figure", 12, 27, 20, RED),
        *_figure("figure", 74, 27, 20, BLUE),
        *_die(4, 90, 23, 8),
        *arrow((25, 28), (62, 28), 0.08, 0.7),
        *_die(2, 12, 10, 8),
        *_die(4, 38, 10, 8),
    )
    labels = (
        *(Label(sign, x, 8, 6, bold=True) for sign, x in (("+", 25), ("+", 51), ("1", 62), ("= 7, a hit", 84))),
        *(Label(word, x, 1, WORDS) for word, x in (("your roll", 12), ("target's die", 38), ("your score", 62))),
    )
    return Picture(WIDTH, 38, shapes, labels, "A roll of 2, the target's 4 and a veteran's 1 make 7")


def die_places() -> Picture:
    shapes = (
        *_die(3, 12, 12, 7),
        *_figure("figure", 27, 16, 20, RED),
        *arrow((43, 15), (55, 15), 0, 0.7),
        *_figure("figure", 70, 16, 20, RED),
        *_die(3, 86, 12, 7),
    )
    labels = (Label("die behind: waiting", 22, 1, WORDS), Label("die in front: done", 76, 1, WORDS))
    return Picture(WIDTH, 27, shapes, labels, "Where the die lies shows whether a figure has had its turn")


def _tile(x: float, y: float, side: float, colour: Rgb, marks: Drawing = ()) -> Drawing:
    return placed((box(-0.5, -0.5, 1, 1, shade(colour, 0.75), INK, 0.025), *marks), x, y, side)


def _floor(west: float, south: float, columns: int, rows: int, side: float) -> Drawing:
    return tuple(
        box(west + column * side, south + row * side, side, side, CREAM, GREY, 0.25)
        for column in range(columns)
        for row in range(rows)
    )


def _hops(stops: list[Point], width: float) -> Drawing:
    """An arrow from each stop most of the way to the next."""
    shapes: list[Shape] = []
    for (x, y), (next_x, next_y) in pairwise(stops):
        dx, dy = next_x - x, next_y - y
        shapes += arrow((x + 0.28 * dx, y + 0.28 * dy), (x + 0.76 * dx, y + 0.76 * dy), 0, width)
    return tuple(shapes)


def dizzy_circle() -> Picture:
    side = 13
    ring = [(1, 2), (2, 2), (2, 1), (2, 0), (1, 0), (0, 0), (0, 1), (0, 2)]
    stops = [(4 + (column + 0.5) * side, 1 + (row + 0.5) * side) for column, row in ring]
    shapes = (
        *_floor(4, 1, 3, 3, side),
        *_tile(23.5, 20.5, 12, YELLOW, edge_marks(["front"], [], 0.14)),
        *_tile(*stops[0], 12, BLUE, edge_marks([], ["back"], 0.14)),
        *_hops(stops, 0.55),
    )
    words = ("T's catch (X) touches", "A's caught (O), so T may", "swing A round the circle,", "as far as T's range.")
    labels = (
        Label("T", 23.5, 16.6, 5.5, bold=True),
        Label("A", stops[0][0], stops[0][1] - 0.6, 5.5, bold=True),
        *(Label(str(n), x, y - 1.5, 4.2) for n, (x, y) in enumerate(stops[1:], 1)),
        *(Label(text, 73, 27 - 5 * n, WORDS) for n, text in enumerate(words)),
    )
    return Picture(WIDTH, 41, shapes, labels, "A clockwise throw, square by square")


TRAIN_DAMAGE = {"A": 4, "B": 3, "C": 2}


def dizzy_train() -> Picture:
    side, colours = 11, (BLUE, RED, YELLOW)
    shapes = [*_floor(1, 6, 4, 1, side), *_floor(55, 6, 4, 1, side), *arrow((46.5, 11.5), (53.5, 11.5), 0, 0.7)]
    labels = [Label("A is thrown one square", 23, 1, WORDS), Label("damage", 60, 1, WORDS)]
    for n, (name, damage) in enumerate(TRAIN_DAMAGE.items()):
        for x in (6.5 + n * side, 71.5 + n * side):
            shapes += _tile(x, 11.5, side - 1, colours[n])
            labels.append(Label(name, x, 9.5, 5.5, bold=True))
        labels.append(Label(str(damage), 71.5 + n * side, 0.8, 4.6, RED, True))
    return Picture(WIDTH, 18, tuple(shapes), tuple(labels), "A train of three, with its circle drawn straight")


def throw_spots() -> Picture:
    spots = [(28 + 21 * math.sin(math.tau * n / 8), 27 + 21 * math.cos(math.tau * n / 8)) for n in range(8)]
    shapes = (
        Shape(arc(28, 27, 21, 21, 0, 360), None, shade(GREY, 0.5), 0.3),
        *(oval(x, y, 3.6, 3.6, CREAM, GREY, 0.3) for x, y in spots),
        *_figure("tiger", 28, 28, 22, RED),
        *_figure("crane", *spots[0], 14, BLUE),
        *_figure("frog", *spots[2], 9, BLUE),
        *_hops(spots[:3], 0.6),
    )
    words = (
        "The frog is in the way.",
        "Two spots cost the crane 3",
        "and the frog 2, and push",
        "the frog on to spot 3.",
    )
    labels = (
        *(Label(str(n), x, y - 1.4, 4) for n, (x, y) in enumerate(spots) if n not in (0, 2)),
        *(Label(text, 79, 33 - 5 * n, WORDS) for n, text in enumerate(words)),
    )
    return Picture(WIDTH, 56, shapes, labels, "A tiger throws a crane round its eight spots")
