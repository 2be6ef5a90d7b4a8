"""A medal, and the burst of a blow."""

import math

from companion.kit.art.shapes import INK, WHITE, YELLOW, Drawing, Point, Shape, finished, oval, polygon, shade
from companion.primitives import Rgb

SILVER: Rgb = (206, 210, 218)


def medal(ribbon: Rgb, gold: bool) -> Drawing:
    metal = YELLOW if gold else SILVER
    return finished(
        (
            polygon("22,98 44,98 60,56 42,52", shade(ribbon, -0.2), width=1.6),
            polygon("78,98 56,98 40,56 58,52", ribbon, width=1.6),
            oval(50, 34, 32, 32, metal, width=1.6),
            oval(50, 34, 25, 25, shade(metal, -0.12), None),
            Shape(_star(50, 34, 22, 9.5, 5), WHITE, INK, 1.2),
        )
    )


def burst() -> Drawing:
    return finished((Shape(_star(50, 50, 48, 26, 9), YELLOW, INK, 3),))


def _star(x: float, y: float, outer: float, inner: float, tips: int) -> tuple[Point, ...]:
    corners = ((inner if n % 2 else outer, math.pi * n / tips) for n in range(2 * tips))
    return tuple((x + radius * math.sin(angle), y + radius * math.cos(angle)) for radius, angle in corners)
