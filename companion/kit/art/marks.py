"""The signs on a Dizzy Dancing tile, for a tile of side 1 about its own middle, facing up."""

from collections.abc import Collection

from companion.kit.art.shapes import BLUE, INK, RED, Drawing, Shape, arc, line, placed, polygon

EDGE_TURNS_DEG = {"front": 0, "left": 90, "back": 180, "right": 270}


def catch(x: float, y: float, radius: float) -> Drawing:
    return placed((line("-.7,-.7 .7,.7", 0.48, RED), line("-.7,.7 .7,-.7", 0.48, RED)), x, y, radius)


def caught(x: float, y: float, radius: float) -> Drawing:
    return (Shape(arc(x, y, radius * 0.82, radius * 0.82, 0, 360), None, BLUE, radius * 0.42),)


def edge_marks(catches: Collection[str], caughts: Collection[str], radius: float) -> Drawing:
    """An X for each catch and an O for each caught. An edge that has both shows the X inside the O."""
    shapes: list[Shape] = []
    y = 0.485 - radius
    for edge, turn_deg in EDGE_TURNS_DEG.items():
        if edge in caughts:
            shapes += placed(caught(0, y, radius), turn_deg=turn_deg)
        if edge in catches:
            shapes += placed(catch(0, y, radius * (0.6 if edge in caughts else 1)), turn_deg=turn_deg)
    return tuple(shapes)


def front_arrows() -> Drawing:
    """Two arrows that show the tile's front, one each side of that edge's mark."""
    tip = polygon("-.04,0 .04,0 0,.05", INK, None)
    return (*placed([tip], -0.2, 0.425), *placed([tip], 0.2, 0.425))
