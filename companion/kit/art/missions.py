"""The pond and the crown."""

from companion.kit.art.shapes import (
    BLUE,
    GREEN,
    PINK,
    RED,
    TEAL,
    WHITE,
    YELLOW,
    Drawing,
    Shape,
    arc,
    finished,
    oval,
    polygon,
    shade,
)


def pond() -> Drawing:
    """Seen from above, and round, with two lily pads."""
    ripples = (Shape(arc(x, y, 12, 5, 200, 340), None, WHITE, 2) for x, y in ((36, 72), (66, 30), (50, 54)))
    pads = (Shape(((x, y), *arc(x, y, r, r, 30, 350)), GREEN) for x, y, r in ((28, 38, 13), (72, 64, 11)))
    return finished((oval(50, 50, 48, 48, shade(BLUE, 0.5), width=2), *ripples, *pads, oval(70, 66, 4, 4, PINK)))


def crown() -> Drawing:
    """Seen from the front."""
    return finished(
        (
            polygon("16,20 84,20 92,72 68,50 50,82 32,50 8,72", YELLOW, width=3),
            polygon("16,20 84,20 86,33 14,33", shade(YELLOW, -0.18), width=3),
            *(oval(x, y, 6, 6, jewel, width=2) for x, y, jewel in ((8, 74, TEAL), (50, 84, RED), (92, 74, TEAL))),
        )
    )
