"""The built-in dancers and props, each drawn on the grid."""

from collections.abc import Callable

from companion.kit.art import faces
from companion.kit.art.faces import SKINS, folded
from companion.kit.art.shapes import (
    BLUE,
    BROWN,
    CREAM,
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
    line,
    oval,
    pair,
    placed,
    points,
    polygon,
    shade,
)
from companion.primitives import Rgb

STEEL = shade(GREY, 0.4)
SOOT = shade(INK, 0.12)


def _dots(places: str, radius: float, colour: Rgb) -> Drawing:
    return tuple(oval(x, y, radius, radius, colour, None) for x, y in points(places))


def _knight() -> Drawing:
    return (
        polygon("48,76 52,94 68,98 86,86 72,88 78,76 62,84 55,75", RED),
        *faces.shoulders(shade(GREY, 0.1)),
        *folded("50,82 33,75 25,60 26,28 50,18", STEEL),
        polygon("28,61 72,61 72,43 28,43", SOOT),
        *faces.whirling_eyes(52),
        *pair(line("36,37 36,30", 2), line("44,37 44,27", 2)),
        *pair(Shape(arc(50, 48, 36, 26, 155, 205), width=1.3), Shape(arc(50, 48, 43, 30, 165, 195), width=1.3)),
    )


def _granny() -> Drawing:
    gusts = (Shape(arc(50, y, rx, 7, 150, 400), None, TEAL, 2) for y, rx in ((20, 44), (10, 38)))
    return (
        *faces.person(SKINS[2], PURPLE),
        *gusts,
        line("28,95 72,76", 2),
        line("72,95 28,76", 2),
        *faces.bun(shade(GREY, 0.7)),
        *faces.spectacles(),
        *faces.smile(),
        *faces.pearls(),
    )


def _captain() -> Drawing:
    upright = (
        *faces.person(SKINS[0], BLUE),
        *folded("50,38 36,40 27,46 25,28 36,14 50,8", ORANGE),
        *faces.wobble(30),
        *faces.eyes(look=-2),
        line("28,60 73,48", 1.5),
        oval(60, 51, 6.5, 6.5, INK),
        *folded("50,94 28,72 50,72", WHITE),
        *folded("50,73 10,78 26,62 50,62", STEEL),
    )
    return placed(upright, 14, -1, 0.92, 9)


def _llama() -> Drawing:
    return (
        *pair(polygon("34,70 24,84 28,98 40,78", CREAM)),
        *folded("50,40 36,40 32,2 50,2", CREAM),
        *pair(polygon("50,2 34,22 14,12 24,2", PURPLE)),
        *folded("50,76 32,70 28,52 38,26 50,22", CREAM),
        *(oval(x, y, 7, 7, PINK) for x, y in points("39,73 61,73 50,78")),
        *pair(polygon("49,57 43,60 38,68 34,60 22,59 30,53 28,44 38,49 47,45", PURPLE)),
        line("46,40 50,37 54,40", 1.6),
        line("50,37 50,32", 1.4),
        *faces.smile(36),
        line("84,98 84,78"),
        oval(84, 68, 11, 11, STEEL),
        *(line(mirror, 0.7) for mirror in ("74,72 94,72", "74,64 94,64", "80,58 80,78", "88,58 88,78")),
    )


def _mango() -> Drawing:
    return (
        line("52,80 55,92", 2.6, BROWN),
        polygon("55,88 70,97 88,88 70,82", GREEN),
        polygon("52,84 30,76 18,54 22,26 42,6 48,44", shade(ORANGE, 0.25), None),
        polygon("52,84 48,44 80,46 74,72", shade(RED, 0.3), None),
        polygon("48,44 42,6 56,10 74,24 80,46", ORANGE, None),
        line("52,84 30,76 18,54 22,26 42,6 56,10 74,24 80,46 74,72 52,84"),
        *faces.shut_eyes(57),
        *pair(line("32,63 44,67", 1.8)),
        *faces.grin(38),
        line("22,31 82,37", 2.2, shade(GREEN, -0.3)),
        polygon("78,37 82,47 92,47 96,38 90,29 81,30", RED),
        line("83,39 88,43 91,37 86,34", 0.9),
    )


def _baron() -> Drawing:
    queasy = shade(GREEN, 0.45)
    return (
        *faces.person(queasy, SOOT),
        *faces.bow_tie(RED, 13),
        *pair(oval(29, 35, 9, 9, queasy)),
        *faces.eyes(look=0),
        oval(60, 51, 8, 8, WHITE, shade(YELLOW, -0.3), 2),
        oval(60, 51, 1.5, 1.5, INK),
        *faces.wobble(27),
        *faces.moustache(SOOT),
        *faces.top_hat(SOOT),
    )


def _hippo() -> Drawing:
    hide = shade(PURPLE, 0.4)
    return (
        *folded("50,30 26,24 4,12 16,10 14,2 50,2", RED),
        *_dots("22,14 30,6 44,7 58,6 70,7 78,14", 2.6, WHITE),
        *pair(oval(29, 78, 7, 8, hide)),
        *folded("50,80 34,76 26,60 28,44 50,44", hide),
        *folded("50,54 26,52 16,38 22,22 50,16", shade(hide, 0.2)),
        *pair(oval(38, 44, 3, 4, INK), polygon("35,29 42,27 41,19 35,20", WHITE), line("35,68 31,72", 1.4)),
        Shape(arc(50, 36, 25, 10, 195, 345), width=1.7),
        *faces.eyes(63),
        *faces.bow_tie(RED, 85),
        *_dots("41,86 59,86", 2, WHITE),
    )


def _ned() -> Drawing:
    legs = ("43,44 30,36 58,26 66,17 42,14 26,6 14,7", "57,44 70,37 40,27 32,19 62,12 74,5 86,8")
    half = (*faces.person(SKINS[3], TEAL), *faces.spikes(SOOT), *faces.eyes(look=2.5), *faces.gasp())
    return (
        *(stroke for leg in legs for stroke in (line(leg, 6), line(leg, 4, YELLOW))),
        oval(13, 8, 9, 5, RED),
        oval(87, 8, 9, 5, RED),
        *placed(half, 18, 38, 0.64),
    )


def _bertha() -> Drawing:
    return (
        *faces.person(SKINS[1], RED),
        *faces.curls(BROWN),
        *faces.eyes(),
        *faces.frown(),
        *faces.grin(),
        oval(78, 20, 18, 18, shade(BLUE, -0.3)),
        *_dots("74,28 83,28 79,18", 2.6, WHITE),
        polygon("9,2 5,14 11,30 8,38 13,44 18,38 15,30 21,14 17,2", WHITE),
        line("11,30 15,30", 2.4, RED),
    )


def _penguin() -> Drawing:
    return (
        *pair(polygon("44,8 28,2 48,2", ORANGE)),
        *folded("50,88 34,82 26,62 20,26 32,7 50,5", SOOT),
        *folded("50,68 40,76 32,64 30,26 38,10 50,8", WHITE),
        *faces.eyes(64, 8, 2.5),
        *folded("50,59 43,55 50,46", ORANGE),
        polygon("22,42 41,38 41,14 22,18", CREAM),
        polygon("41,38 59,42 59,18 41,14", shade(YELLOW, 0.4)),
        polygon("59,42 78,38 78,14 59,18", CREAM),
        line("27,24 36,33 46,22 54,34 46,32 64,25", 1.2, RED),
        *pair(polygon("25,52 12,32 27,27", SOOT)),
        Shape((*arc(84, 86, 7, 7, 170, -70), (84, 73)), width=2.8),
        oval(84, 66, 2, 2, INK),
    )


def _canary() -> Drawing:
    """Drawn hanging under its perch."""
    perched = (
        *pair(line("43,18 43,6", 2.2, ORANGE), polygon("28,54 8,34 26,26", shade(YELLOW, -0.12))),
        *folded("50,98 46,86 38,92 42,78 50,78", YELLOW),
        *folded("50,82 32,75 23,54 27,28 40,16 50,15", YELLOW),
        *faces.eyes(58),
        *faces.frown(66),
        *folded("50,52 42,47 50,36", ORANGE),
    )
    return (line("10,94 90,94", 4, BROWN), *placed(perched, 100, 100, 1, 180))


def _marshmallow() -> Drawing:
    soft = shade(PINK, 0.6)
    return (
        *pair(line("24,40 8,52", 2.4), line("40,16 38,4 30,4", 2.4)),
        Shape(((78, 76), (22, 76), *arc(50, 22, 28, 9, 180, 360)), soft),
        Shape(((78, 76), (68, 72), *arc(50, 22, 28, 9, 310, 360)), shade(soft, -0.08), None),
        oval(50, 76, 28, 10, WHITE),
        *faces.shut_eyes(),
        *faces.cheeks(),
        *faces.smile(40),
    )


def _cake() -> Drawing:
    tiers = ((50, 8, 34), (53, 30, 25), (58, 52, 16))
    shapes = [polygon("6,8 94,8 86,2 14,2", STEEL)]
    for x, y, half in tiers:
        shapes.append(Shape(((x - half, y), (x + half, y), (x + half, y + 22), (x - half, y + 22)), CREAM))
        for left in range(4):
            shapes.append(Shape(arc(x + half * (left - 1.5) / 2, y + 22, half / 4, 7, 180, 360), PINK))
    return (*shapes, *placed(folded("50,70 38,92 16,92 4,68 50,14", RED), 50, 73, 0.28, -15))


def _piano() -> Drawing:
    return (
        polygon("14,56 80,92 90,86 40,54", shade(INK, 0.3)),
        line("76,54 72,80", 1.6),
        *(polygon(f"{x - 4},36 {x + 4},36 {x + 2},12 {x - 2},12", SOOT) for x in (16, 56, 84)),
        *(oval(x, 9, 4, 4, YELLOW) for x in (16, 56, 84)),
        polygon("6,32 92,32 94,50 86,57 12,57 6,48", SOOT),
        polygon("9,35 65,35 65,48 9,48", WHITE),
        *(line(f"{x},35 {x},48", 0.6) for x in range(16, 65, 7)),
        *(line(f"{x},42 {x},47", 3.2) for x in (16, 23, 37, 44, 51)),
    )


def _cactus() -> Drawing:
    return (
        *pair(polygon("36,36 18,40 10,50 11,70 21,70 22,52 36,49", GREEN)),
        *folded("50,94 38,90 32,78 34,24 50,24", GREEN),
        *pair(*(line(spine) for spine in ("11,60 5,62", "14,70 12,76", "20,39 17,34", "34,83 28,87", "44,92 42,98"))),
        *folded("50,24 30,24 35,2 50,2", shade(RED, 0.2)),
        *folded("50,30 26,30 26,21 50,21", shade(RED, 0.2)),
        *(Shape(arc(x, 71, 6.5, 6.5, 180, 360), WHITE) for x in (42, 58)),
        *_dots("45,68.5 61,68.5", 2.3, INK),
        line("34,72 48,71", 2),
        line("52,76 65,80", 2),
        line("45,54 55,55", 1.7),
    )


def _cheese() -> Drawing:
    pong = (line(f"{x},74 {x - 4},80 {x + 3},87 {x - 2},95", 1.8, GREEN) for x in (34, 50, 66))
    return (
        *pong,
        polygon("4,42 70,70 88,62 96,48", shade(YELLOW, 0.4)),
        polygon("4,42 96,48 96,12 4,6", YELLOW),
        *(oval(x, y, r, r, shade(YELLOW, -0.22)) for x, y, r in ((20, 26, 7), (46, 33, 5), (60, 20, 7), (82, 33, 8))),
        oval(66, 57, 8, 3.5, shade(YELLOW, -0.1)),
    )


CAST: dict[str, Callable[[], Drawing]] = {
    "sir spinsalot": _knight,
    "granny whirlwind": _granny,
    "captain wobblebottom": _captain,
    "disco llama": _llama,
    "tango mango": _mango,
    "baron von barf": _baron,
    "polka dot the hippo": _hippo,
    "noodle legs ned": _ned,
    "bowling bertha": _bertha,
    "penguin who is lost": _penguin,
    "contrary canary": _canary,
    "marshmallow mo": _marshmallow,
    "wedding cake": _cake,
    "grand piano": _piano,
    "suspicious cactus": _cactus,
    "enormous cheese": _cheese,
}
