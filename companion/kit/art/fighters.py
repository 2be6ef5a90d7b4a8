"""Dice Skirmish's paper soldiers. No two of an army wear the same hat, and each carries its number on its shield."""

from functools import lru_cache
from typing import Literal

from companion.kit.art import faces
from companion.kit.art.creatures import Paper, eye
from companion.kit.art.shapes import (
    BLUE,
    BROWN,
    GREEN,
    GREY,
    INK,
    ORANGE,
    PINK,
    PURPLE,
    RED,
    TEAL,
    WHITE,
    YELLOW,
    Drawing,
    Shape,
    arc,
    finished,
    line,
    pair,
    placed,
    points,
    polygon,
    shade,
)
from companion.primitives import Rgb

Weapon = Literal["sword", "bow", "wand", "spear"]

HAT_COLOURS = (YELLOW, GREY, GREEN, WHITE, PURPLE, ORANGE, TEAL, PINK, BROWN, BLUE, RED)
# The left half of each hat. There are ten, and eleven colours, so a pairing repeats only after 110 fighters.
_HATS = (
    "50,97 42,84 31,95 35,72 50,72",  # A crown.
    "50,91 39,87 34,76 34,63 40,63 41,73 50,73",  # A helmet.
    "50,99 39,78 22,72 50,70",  # A wizard's.
    "50,97 38,98 30,90 38,82 38,72 50,72",  # A cook's.
    "50,97 36,97 38,77 26,76 27,71 50,71",  # A top hat.
    "50,87 40,84 30,85 25,99 20,82 35,72 50,72",  # Horns.
    "50,93 40,88 33,80 18,88 26,72 50,70",  # A pirate's.
    "50,81 46,82 43,99 34,97 35,72 50,72",  # A rabbit's ears.
    "50,90 41,88 38,79 16,79 22,71 50,71",  # A sun hat.
    "50,99 45,84 35,93 36,81 23,82 36,70 50,73",  # Spikes.
)
_DIGITS = (  # Strokes in a box from -1 to 1 across and -2 to 2 up.
    "0,2 -.8,1.5 -1,0 -.8,-1.5 0,-2 .8,-1.5 1,0 .8,1.5 0,2",
    "-.7,1.2 .3,2 .3,-2",
    "-1,1.3 -.4,2 .5,2 1,1.3 .8,.4 -1,-2 1.1,-2",
    "-.9,1.7 0,2 .9,1.4 .7,.5 -.1,.1 .9,-.4 1,-1.3 .1,-2 -1,-1.6",
    ".6,-2 .6,2 -1.2,-.8 1.2,-.8",
    ".9,2 -.7,2 -.9,.2 .2,.5 1,-.2 1,-1.3 .1,-2 -1,-1.6",
    ".7,2 -.4,1.5 -1,0 -.9,-1.4 0,-2 .9,-1.4 .9,-.3 0,.3 -1,-.3",
    "-1,2 1,2 -.3,-2",
    "0,.2 -.8,.8 -.7,1.7 0,2 .7,1.7 .8,.8 -.9,-.6 -.9,-1.5 0,-2 .9,-1.5 .9,-.6 0,.2",
    "-.7,-2 .4,-1.5 1,0 .9,1.4 0,2 -.9,1.4 -.9,.3 0,-.3 1,.3",
)


@lru_cache(maxsize=256)
def fighter(number: int, seat: int, weapon: Weapon, colour: Rgb, damage: int = 0) -> Drawing:
    """Its body is in the army's colour. Hits crumple its shoulder, then its weapon."""
    paper, look = Paper(colour), number - 1
    hat = faces.folded(_HATS[(look + 3 * seat) % len(_HATS)], HAT_COLOURS[(look + 5 * seat) % len(HAT_COLOURS)])
    return finished(
        [
            *pair(paper.facet("38,22 33,3 46,3 50,22", -0.28)),
            *(paper.wad((82, 52), 10, number, 8, 0.55) if damage > 1 else _weapon(weapon)),
            paper.facet("58,54 76,36 70,44 86,40 79,30 58,42", -0.15),
            paper.facet("50,58 36,56 30,16 50,14", 0.16),
            paper.facet("50,58 64,56 70,16 50,14", -0.08),
            *(paper.wad((64, 50), 9, number, 8, 0.55) if damage else ()),
            polygon("37,75 38,59 50,51 62,59 63,75", faces.SKINS[(look + seat) % len(faces.SKINS)]),
            *eye(44.5, 65, 1.8, damage > 0),
            *eye(55.5, 65, 1.8, damage > 0),
            *hat,
            polygon("4,52 27,56 50,52 49,22 27,4 5,22", WHITE, shade(paper.colour, -0.3), 3.5),
            *_numeral(number),
        ]
    )


def _weapon(weapon: Weapon) -> Drawing:
    if weapon == "bow":
        return Shape(arc(76, 44, 17, 32, -80, 80), None, BROWN, 4.5), line("79,12.5 79,75.5", 1.2)
    if weapon == "wand":
        return line("79,30 86,70", 4, BROWN), polygon("87,88 90,79 98,76 90,72 87,63 83,72 75,76 84,79", YELLOW)
    if weapon == "spear":
        return line("80,6 84,72", 3.5, BROWN), polygon("78,70 85,92 90,69", GREY)
    return (polygon("76,42 81,78 88,90 91,76 83,40", (226, 226, 232)),)


def _numeral(number: int) -> Drawing:
    digits = str(number)
    size = 7.5 if len(digits) == 1 else 11.5 / len(digits)
    return tuple(
        shape
        for index, digit in enumerate(digits)
        for shape in placed(
            [Shape(points(_DIGITS[int(digit)]), None, INK, 0.8)],
            27 + (index - (len(digits) - 1) / 2) * 3 * size,
            33,
            size,
        )
    )
