"""The creatures as folded paper, in any army's colour, crumpled once for each indignity."""

import math
import random
import zlib
from collections.abc import Callable
from functools import lru_cache

from companion.kit.art.shapes import (
    INK,
    RED,
    WHITE,
    Drawing,
    Point,
    Shape,
    between,
    finished,
    line,
    mirrored,
    oval,
    pair,
    points,
    shade,
)
from companion.primitives import Rgb

DARKEST_PAPER = 90  # Black paper is lifted to this, or its folds and outline would not show.
EDGE = -0.62  # The shade of a fold's line.


@lru_cache(maxsize=256)
def creature(kind: str, damage: int = 0, colour: Rgb = RED) -> Drawing:
    """The drawing of a kind: "figure" is a Dice Skirmish soldier, and a player's own kind is a paper beast."""
    paper = Paper(colour)
    draw = _KINDS.get(kind.lower())
    return finished(draw(paper, damage) if draw else _beast(paper, damage, zlib.crc32(kind.lower().encode())))


class Paper:
    """Makes facets of one colour."""

    def __init__(self, colour: Rgb) -> None:
        lift = max(0, DARKEST_PAPER - max(colour))
        self.colour = colour[0] + lift, colour[1] + lift, colour[2] + lift

    def facet(self, corners: str | tuple[Point, ...], light: float) -> Shape:
        outline = points(corners) if isinstance(corners, str) else corners
        return Shape(outline, shade(self.colour, light), shade(self.colour, EDGE), 0.8)

    def wad(self, centre: Point, radius: float, seed: int, corners: int, dent: float) -> list[Shape]:
        """A crushed ball, lit from the top left. The deeper the dents, the more ragged it is."""
        chance = random.Random(seed)

        def ring(size: float, offset: float) -> list[Point]:
            spokes = [
                (
                    math.tau * (n + offset + chance.uniform(-dent, dent) * 0.8) / corners,
                    size * chance.uniform(1 - dent, 1.1),
                )
                for n in range(corners)
            ]
            return [(centre[0] + far * math.cos(angle), centre[1] + far * math.sin(angle)) for angle, far in spokes]

        outer, inner = ring(radius, 0), ring(radius * 0.55, 0.5)
        triangles: list[tuple[Point, ...]] = []
        for n in range(corners):
            triangles += [(outer[n - 1], outer[n], inner[n - 1]), (inner[n - 1], outer[n], inner[n])]
        triangles += [(centre, inner[n - 2], inner[n - 1], inner[n]) for n in range(0, corners, 2)]
        return [
            self.facet(t, 0.18 * (t[1][1] - centre[1] - t[1][0] + centre[0]) / radius + chance.uniform(-0.22, 0.22))
            for t in triangles
        ]

    def limb(self, outline: str, light: float, crumpled: bool) -> list[Shape]:
        """A wing or leg whose outline starts and ends at its root, with its tip in the middle."""
        corners = points(outline)
        middle = len(corners) // 2
        root, tip = between(corners[0], corners[-1], 0.5), corners[middle]
        if not crumpled:
            return [
                self.facet((root, *corners[: middle + 1]), light + 0.14),
                self.facet((*corners[middle:], root), light - 0.1),
            ]
        knot = between(root, tip, 0.5, 0.08)
        stump = self.facet((corners[0], between(root, tip, 0.5, 0.12), knot, corners[-1]), light - 0.15)
        radius = 4 + 0.18 * math.dist(root, tip)
        return [stump, *self.wad(knot, radius, zlib.crc32(outline.encode()), 8, 0.55)]


def eye(x: float, y: float, size: float, hurt: bool) -> list[Shape]:
    """An eye, drawn wide open once the creature is hurt."""
    if hurt:
        return [oval(x, y, size * 1.7, size * 1.7, WHITE, INK, 0.6), oval(x, y, size * 0.6, size * 0.6, INK, None)]
    return [oval(x, y, size, size, INK, None), oval(x - size / 3, y + size / 3, size / 3, size / 3, WHITE, None)]


def _frog(paper: Paper, damage: int) -> list[Shape]:
    shapes = [
        *pair(paper.facet("34,26 12,14 22,14 21,8 30,13 36,8 42,22", -0.2)),
        *paper.wad((50, 46), 35, 4, 10, 0.24),
    ]
    for x in (36, 63):
        shapes.append(oval(x, 73, 9, 9, WHITE))
        if damage:
            shapes += [line(f"{x - 4},69 {x + 4},77", 2), line(f"{x - 4},77 {x + 4},69", 2)]
        else:
            shapes += eye(x + 1, 72, 4, False)
    return [*shapes, line("34,44 43,50 58,50 67,44" if damage else "30,53 41,45 59,45 70,54", 2.2)]


def _crane(paper: Paper, damage: int) -> list[Shape]:
    return [
        *paper.limb("40,34 33,56 36,93 54,58 56,38", -0.22, damage > 1),
        *paper.limb("56,32 97,70 62,14", -0.05, False),
        paper.facet("40,14 28,25 14,70 17,73", 0.18),
        paper.facet("40,14 17,73 20,71 44,32", -0.1),
        paper.facet("17,76 2,59 21,69", 0.05),
        paper.facet("40,14 36,30 50,46 51,18", -0.2),
        paper.facet("51,18 50,46 65,30 62,14", -0.32),
        *paper.limb("39,27 48,58 76,92 75,50 63,24", 0.12, damage > 0),
        *eye(15.5, 70.5, 1.4, damage > 0),
    ]


def _flapping_crane(paper: Paper, damage: int) -> list[Shape]:
    return [
        line("30,14 44,12", 1.2),
        line("48,8 70,8", 1.2),
        line("62,15 82,17", 1.2),
        *paper.limb("38,42 24,70 22,96 50,72 58,42", -0.24, damage > 1),
        *paper.limb("58,42 99,42 56,22", -0.08, False),
        paper.facet("44,22 30,28 12,55 15,57", 0.18),
        paper.facet("44,22 15,57 18,57 46,40", -0.1),
        paper.facet("15,61 0,49 19,54", 0.05),
        paper.facet("44,22 38,38 50,50 64,38 56,22", -0.25),
        *paper.limb("38,35 52,72 95,88 76,58 63,31", 0.14, damage > 0),
        *eye(13.5, 56, 1.4, damage > 0),
    ]


def _tiger(paper: Paper, damage: int) -> list[Shape]:
    stripes = ("46,61 51,45 53,60", "58,59 62,43 65,59", "70,59 73,46 77,59", "22,81 25,73 28,81")
    return [
        *paper.limb("38,42 41,13 50,13 47,26 52,42", -0.3, damage > 2),
        *paper.limb("60,42 62,13 71,13 70,26 76,42", -0.3, damage > 3),
        paper.facet("80,59 90,66 93,60 83,50", -0.15),
        paper.facet("90,66 86,84 96,74 93,60", 0.15),
        paper.facet("24,62 40,62 56,36 28,36", 0.08),
        paper.facet("40,62 82,59 56,36", 0.22),
        paper.facet("82,59 85,40 56,36", -0.08),
        *paper.limb("26,44 22,10 33,10 35,24 42,42", 0.04, damage > 0),
        *paper.limb("68,44 79,26 79,10 90,10 85,46", 0.04, damage > 1),
        paper.facet("7,72 7,89 20,80", -0.22),
        paper.facet("43,72 43,89 30,80", -0.22),
        paper.facet("25,81 12,80 4,62 25,44", 0.26),
        paper.facet("25,81 38,80 46,62 25,44", 0.02),
        paper.facet("25,63 15,52 25,44 35,52", 0.75),
        *(Shape(points(stripe), INK, None) for stripe in (*stripes, "21,58 29,58 25,53", "5,64 13,61 7,59")),
        Shape(points("45,64 37,61 43,59"), INK, None),
        line("20,50 25,53 30,50", 0.9),
        *eye(17, 68, 2.2, damage > 0),
        *eye(33, 68, 2.2, damage > 0),
    ]


def _crab_leg(paper: Paper, upper: str, lower: str, halves_crumpled: int) -> Drawing:
    if halves_crumpled > 1:
        return tuple(paper.limb(upper, -0.1, True))
    return (*paper.limb(lower, -0.12, halves_crumpled > 0), *paper.limb(upper, 0.0, False))


def _giant_crab(paper: Paper, damage: int) -> list[Shape]:
    legs = (("30,48 12,52 5,46 11,42 30,38", "5,46 3,16 13,44"), ("34,38 21,35 17,28 24,26 40,30", "17,29 24,5 26,28"))
    pupil = 1.2 if damage else 2.3
    shapes: list[Shape] = []
    for number in range(4):
        leg = _crab_leg(paper, *legs[number // 2], damage - 2 * number)
        shapes += mirrored(leg) if number % 2 else leg
    return [
        *shapes,
        *pair(
            paper.facet("32,50 16,62 22,67 38,55", -0.2),
            paper.facet("19,61 5,74 13,95 19,76", 0.2),
            paper.facet("19,61 19,76 29,88 32,71", -0.06),
            line("43,58 41,68", 2),
        ),
        paper.facet("50,60 34,59 21,44 50,42", 0.26),
        paper.facet("50,60 66,59 79,44 50,42", 0.08),
        paper.facet("21,44 37,26 50,26 50,42", -0.04),
        paper.facet("79,44 63,26 50,26 50,42", -0.22),
        *pair(oval(41, 70, 4.5, 4.5, WHITE), oval(42, 69.5, pupil, pupil, INK, None)),
        *pair(line("36,78 45,75", 1.6)),
        line("43,47 50,50 57,47", 1.5),
    ]


def _figure(paper: Paper, damage: int) -> list[Shape]:
    """A paper soldier in a paper hat. Hits crumple the hat, then the sword."""
    return [
        *pair(paper.facet("38,26 33,6 46,6 50,26", -0.28)),
        *paper.limb("75,42 80,74 87,84 88,72 81,40", 0.6, damage > 1),
        paper.facet("58,54 76,36 70,44 86,40 79,30 58,42", -0.15),
        paper.facet("50,58 38,56 32,22 50,20", 0.16),
        paper.facet("50,58 62,56 68,22 50,20", -0.08),
        paper.facet("38,72 39,59 50,52 61,59 62,72", 0.78),
        *paper.limb("33,72 50,97 67,72", 0.08, damage > 0),
        paper.facet("26,76 34,68 66,68 74,76", -0.16),
        paper.facet("28,52 14,48 16,30 28,20", 0.34),
        paper.facet("28,52 42,48 40,30 28,20", 0.1),
        *eye(45, 63, 1.6, damage > 0),
        *eye(55, 63, 1.6, damage > 0),
    ]


def _beast(paper: Paper, damage: int, seed: int) -> list[Shape]:
    """A made-up drawing for a player's own kind. Its name decides its ears and how many eyes it has."""
    ear = ("30,62 12,92 44,74", "26,54 2,66 36,72", "34,68 34,97 48,74")[seed % 3]
    leg = "30,32 22,8 38,8 40,18 46,28"
    eyes = ((50,), (41, 59), (37, 50, 63))[seed // 3 % 3]
    return [
        *paper.limb(ear, -0.1, damage > 0),
        *mirrored(paper.limb(ear, -0.1, damage > 1)),
        *paper.limb(leg, -0.2, damage > 2),
        *mirrored(paper.limb(leg, -0.2, damage > 3)),
        paper.facet("50,80 28,70 17,44 50,44", 0.28),
        paper.facet("50,80 72,70 83,44 50,44", 0.08),
        paper.facet("17,44 50,20 50,44", -0.05),
        paper.facet("83,44 50,20 50,44", -0.22),
        *pair(Shape(points("36,44 40,35 44,44"), WHITE, INK, 0.8)),
        *(shape for x in eyes for shape in (oval(x, 58, 5.5, 5.5, WHITE), *eye(x, 57.5, 2.4, False))),
    ]


_KINDS: dict[str, Callable[[Paper, int], list[Shape]]] = {
    "frog": _frog,
    "crane": _crane,
    "flapping_crane": _flapping_crane,
    "tiger": _tiger,
    "giant_crab": _giant_crab,
    "figure": _figure,
}
