"""A first game of Indignity, in six pictures."""

from dataclasses import replace

from companion.kit.art.creatures import creature
from companion.kit.art.picture import Label, Picture, arrow, box
from companion.kit.art.rigs import on_a_box
from companion.kit.art.shapes import (
    BLUE,
    INK,
    RED,
    Drawing,
    mirrored,
    placed,
    shade,
)
from companion.kit.content import diagrams
from companion.primitives import Rgb
from companion.rules import built_in
from companion.rules.spelling import counted

TITLE = "Quick start"
TAGLINE = "Your first game of Indignity, for two players. The companion tells you the rest as you go."
WIDTH, HEIGHT = 100, 50


def steps() -> list[tuple[str, Picture]]:
    """Each step's heading, and its picture with a caption."""
    frog, tiger = built_in().creatures["frog"], built_in().creatures["tiger"]
    captioned = {
        "Make two armies": (
            _armies(),
            "One colour of paper each. Scrunch three frogs as big as grapes, and cut out a tiger. Frogs alone will do.",
        ),
        "Let the camera see the table": (
            _table(),
            "Drop a marker near each corner, and the centre sheet in the middle. Stand a phone on a cereal box at "
            "the table's end. Tap New game.",
        ),
        "Measure your fingers": (
            diagrams.fingers(),
            "Lay your hand flat on the centre sheet when you are asked. Then take the sheet away, and set out your "
            "army outside the starting ring that the screen shows.",
        ),
        "Take turns to move": (
            _moving(round(tiger.move_fingers)),
            f"Move any of your figures, once each. A frog goes {counted(frog.move_fingers, 'finger')}, and a tiger "
            f"{tiger.move_fingers:g}. Take your hand away so that the camera can look, and end your turn.",
        ),
        "Attack": (
            _attacking(),
            f"Touch an enemy with your figure. A frog's bite is {counted(frog.inflicts, 'indignity', 'indignities')}, "
            f"and a tiger's {tiger.inflicts}. Crumple a tiger's leg for each. Stay half a finger from other enemies.",
        ),
        "Win": (
            _winning(),
            f"A frog's toughness is {frog.falls_at} and a tiger's {tiger.falls_at}: so many indignities slay it. "
            "The last army on the table wins. You can always undo.",
        ),
    }
    return [(heading, replace(picture, caption=caption)) for heading, (picture, caption) in captioned.items()]


def _figure(kind: str, colour: Rgb, x: float, y: float, size: float, damage: int = 0, leftward: bool = True) -> Drawing:
    shapes = creature(kind, damage, colour)
    return placed(shapes if leftward else mirrored(shapes, 0.5), x, y, size)


def _armies() -> Picture:
    frogs = [shape for x in (2, 16, 30) for shape in _figure("frog", RED, x, 2, 13)]
    army = (*_figure("tiger", RED, 6, 16, 33, leftward=False), *frogs)
    rivals = [shape for x in (57, 71, 85) for shape in _figure("frog", BLUE, x, 2, 13)]
    return Picture(WIDTH, HEIGHT, (*army, *rivals, *_figure("tiger", BLUE, 61, 16, 33)))


def _table() -> Picture:
    return Picture(WIDTH, HEIGHT, placed(on_a_box(), 22, -2, 56))


def _moving(fingers: int) -> Picture:
    length = 64 / fingers
    strips = [box(18 + n * length, 4, length, 8, shade(RED, 0.8), INK, 0.4) for n in range(fingers)]
    labels = tuple(Label(counted(n + 1, "finger"), 18 + (n + 0.5) * length, 6.5, 4.2) for n in range(fingers))
    tigers = (
        *_figure("tiger", shade(RED, 0.7), 3, 14, 30, leftward=False),
        *_figure("tiger", RED, 67, 14, 30, leftward=False),
    )
    return Picture(WIDTH, HEIGHT, (*strips, *tigers, *arrow((36, 30), (64, 30), 0.15)), labels)


def _attacking() -> Picture:
    shapes = (
        *arrow((4, 12), (28, 16), 0.4),
        *_figure("frog", RED, 29, 4, 20),
        *_figure("tiger", BLUE, 46, 3, 45, damage=1),
    )
    return Picture(WIDTH, HEIGHT, shapes)


def _winning() -> Picture:
    winners = (*_figure("frog", RED, 4, 4, 16), *_figure("tiger", RED, 20, 3, 42, leftward=False))
    return Picture(
        WIDTH, HEIGHT, (*winners, *arrow((66, 8), (80, 30), 0.3), *_figure("frog", BLUE, 81, 28, 17, damage=1))
    )
