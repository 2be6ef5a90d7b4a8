"""The pieces that a paper face is put together from. The head's middle is at (50, 46) on the grid."""

import math

from companion.kit.art.shapes import (
    INK,
    PINK,
    RED,
    WHITE,
    YELLOW,
    Drawing,
    Shape,
    arc,
    line,
    oval,
    pair,
    points,
    polygon,
    shade,
)
from companion.primitives import Rgb

SKINS: tuple[Rgb, ...] = ((250, 214, 184), (232, 180, 138), (196, 138, 96), (150, 100, 70))


def folded(half: str, colour: Rgb) -> Drawing:
    """A shape creased down the grid's middle, given by its left half, which catches the light."""
    left, right = pair(polygon(half, shade(colour, 0.14)))
    return left, Shape(right.points, shade(colour, -0.1))


def shoulders(colour: Rgb) -> Drawing:
    return folded("50,28 36,25 21,16 17,2 50,2", colour)


def head(skin: Rgb) -> Drawing:
    """A head shape, with no line down its crease, which would cut through the face."""
    sides = folded("50,72 35,69 27,56 27,38 37,24 50,20", skin)
    outline = (*sides[0].points, *reversed(sides[1].points))
    ears = pair(polygon("28,52 21,53 22,43 28,39", shade(skin, -0.08)))
    return (*ears, *(Shape(side.points, side.fill, None) for side in sides), Shape(outline))


def person(skin: Rgb, clothes: Rgb) -> Drawing:
    return (*shoulders(clothes), *head(skin), polygon("50,50 45,40 54,40", shade(skin, -0.2), None))


def eyes(y: float = 51, apart: float = 10, look: float = 0) -> Drawing:
    return tuple(
        shape
        for x in (50 - apart, 50 + apart)
        for shape in (oval(x, y, 5.4, 5.4, WHITE), oval(x + look, y - 0.4, 2.4, 2.4, INK, None))
    )


def whirling_eyes(y: float = 51) -> Drawing:
    spiral = tuple((39.5 + n * 0.17 * math.cos(n / 2.4), y + n * 0.17 * math.sin(n / 2.4)) for n in range(32))
    return pair(oval(39.5, y, 6.8, 6.8, WHITE), Shape(spiral, width=1.1))


def shut_eyes(y: float = 52) -> Drawing:
    return pair(Shape(arc(40, y, 5, 3.5, 190, 350), width=1.7))


def spectacles(y: float = 51) -> Drawing:
    return (*pair(oval(39.5, y, 8, 8, WHITE, INK, 1.8), oval(41, y, 2.2, 2.2, INK, None)), line(f"47,{y} 53,{y}", 1.8))


def frown(y: float = 59) -> Drawing:
    return pair(line(f"33,{y + 2} 46,{y - 3}", 2.6))


def cheeks() -> Drawing:
    return pair(oval(34, 39, 4, 3, PINK, None))


def smile(y: float = 36) -> Drawing:
    return (Shape(arc(50, y, 9, 6, 200, 340), width=1.7),)


def grin(y: float = 35) -> Drawing:
    return (Shape(arc(50, y, 10, 9, 180, 360), WHITE, INK, 1.4),)


def gasp(y: float = 31) -> Drawing:
    return (oval(50, y, 4, 5, shade(RED, -0.5)),)


def wobble(y: float = 32) -> Drawing:
    return (Shape(tuple((40 + 4 * n, y + (-1.6, 1.6)[n % 2]) for n in range(6)), width=1.6),)


def moustache(colour: Rgb) -> Drawing:
    return pair(polygon("50,41 42,42 32,37 22,44 26,33 38,30 50,35", colour))


def bow_tie(colour: Rgb, y: float = 15) -> Drawing:
    return pair(polygon(f"50,{y} 37,{y + 6} 37,{y - 6}", colour))


def pearls() -> Drawing:
    return tuple(oval(x, y, 2.6, 2.6, WHITE, INK, 0.7) for x, y in arc(50, 24, 19, 13, 205, 335)[::2])


def curls(colour: Rgb) -> Drawing:
    return tuple(oval(x, y, 8, 8, colour) for x, y in arc(50, 56, 23, 17, 10, 170)[::2])


def bun(colour: Rgb) -> Drawing:
    return (oval(50, 83, 11, 10, colour), *folded("50,78 33,74 24,60 26,52 38,61 50,69", colour))


def spikes(colour: Rgb) -> Drawing:
    return folded("50,96 43,78 30,90 31,73 14,76 26,56 36,65 50,63", colour)


def party_hat(colour: Rgb) -> Drawing:
    return (*folded("50,93 33,67 50,65", colour), oval(50, 94, 4, 4, YELLOW))


def top_hat(colour: Rgb) -> Drawing:
    hat = folded("50,97 32,96 35,70 50,70", colour)
    return (*hat, *folded("50,77 34,77 35,69 50,69", RED), *folded("50,70 19,72 24,65 50,63", colour))


def crown(colour: Rgb = YELLOW) -> Drawing:
    jewels = (oval(x, y, 2.6, 2.6, RED) for x, y in points("50,94 27,88 73,88"))
    return (*folded("50,93 41,77 27,87 33,66 50,65", colour), *jewels)
