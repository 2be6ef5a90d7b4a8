"""Drawing on the canvas that is open, in screen pixels."""

import math
from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise

from kivy.graphics import Color, Mesh, PopMatrix, PushMatrix, Rectangle, Rotate, SmoothLine
from kivy.graphics.tesselator import Tesselator
from kivy.graphics.texture import Texture
from kivy.graphics.vertex_instructions import BorderImage

from companion.kit.art.shapes import Drawing, arc
from companion.rules import Point
from companion.ui import theme
from companion.ui.icons import icon
from companion.ui.paint import SLIP_CORNER_DP, drawing_texture, lettering, slip_texture
from companion.ui.theme import Colour, dp, sp

MOST_VERTICES = 65_532  # One mesh can number no more.
MOST_DASHES = 400  # On one line. Zoomed far in, the dashes grow rather than multiply.


def circle(at: Point, radius: float) -> tuple[Point, ...]:
    return arc(*at, radius, radius, 0, 360)[:-1] if radius < dp(40) else _fine_circle(at, radius)


def _fine_circle(at: Point, radius: float) -> tuple[Point, ...]:
    angles = (math.tau * step / 90 for step in range(90))
    return tuple((at[0] + radius * math.cos(angle), at[1] + radius * math.sin(angle)) for angle in angles)


def thinned(points: Iterable[Point]) -> list[Point]:
    """Without the points that lie too close together to show."""
    kept: list[Point] = []
    for point in points:
        if not kept or math.dist(point, kept[-1]) > 3:
            kept.append(point)
    return kept


def fill(rings: Iterable[Sequence[Point]], colour: Colour) -> None:
    """Polygons, which may be concave. One inside another is a hole."""
    tesselator = Tesselator()
    for ring in rings:
        if len(ring) > 2:
            tesselator.add_contour([axis for point in ring for axis in point])
    if not tesselator.tesselate(polysize=3):
        return
    Color(*colour)
    vertices = array("f", b"".join(triangle for triangle, _ in tesselator.meshes))[: MOST_VERTICES * 4]
    Mesh(vertices=vertices, indices=list(range(len(vertices) // 4)), mode="triangles")


def stroke(points: Sequence[Point], colour: Colour, width_dp: float = 2, closed: bool = False) -> None:
    """The line is broken at sharp corners, where Kivy would draw a spike."""
    Color(*colour)
    runs: list[list[complex]] = []
    for start, end in pairwise(complex(*point) for point in (*points, *points[:closed])):
        if abs(end - start) < 0.01:
            continue
        if not runs or ((end - start) * (runs[-1][-1] - runs[-1][-2]).conjugate()).real < 0:
            runs.append([start])
        runs[-1].append(end)
    for run in runs:
        flat = [axis for point in run for axis in (point.real, point.imag)]
        SmoothLine(points=flat, width=max(0.6, dp(width_dp) / 2), overdraw_width=1.2)


def dashes(points: Sequence[Point], colour: Colour, width_dp: float = 2, closed: bool = False) -> None:
    legs = [(complex(*a), complex(*b)) for a, b in pairwise([*points, *points[:closed]]) if a != b]
    period = max(dp(11), sum(abs(end - start) for start, end in legs) / MOST_DASHES)
    vertices: list[float] = []
    begun = 0.0  # How far before this leg's start the present dash began.
    for start, end in legs:
        length = abs(end - start)
        along = (end - start) / length
        aside, at = along * 1j * dp(width_dp) / 2, -begun
        while at < length:
            first, last = start + along * max(0, at), start + along * min(length, at + period * 0.6)
            if at + period * 0.6 > 0:
                for corner in (first + aside, first - aside, last - aside, last + aside):
                    vertices += (corner.real, corner.imag, 0, 0)
            at += period
        begun = (length + begun) % period
    Color(*colour)
    indices = [quad + corner for quad in range(0, len(vertices) // 4, 4) for corner in (0, 1, 2, 0, 2, 3)]
    Mesh(vertices=vertices, indices=indices[:MOST_VERTICES], mode="triangles")


def arrowhead(start: Point, end: Point, colour: Colour) -> None:
    tip, back = complex(*end), complex(*start) - complex(*end)
    if abs(back) > 1:
        back *= dp(13) / abs(back)
        corners = (tip - back * 0.2, tip + back * (1 + 0.55j), tip + back * (1 - 0.55j))
        fill([[(corner.real, corner.imag) for corner in corners]], colour)


def box(x: float, y: float, width: float, height: float, colour: Colour) -> None:
    Color(*colour)
    Rectangle(pos=(x, y), size=(width, height))


def stamp(drawing: Drawing, at: Point, side: float, tint: Colour = theme.WHITE, turn_deg: float = 0) -> None:
    """A drawing, centred on a point."""
    Color(*tint)
    if turn_deg:
        PushMatrix()
        Rotate(angle=turn_deg, origin=at)
    Rectangle(texture=drawing_texture(drawing, side), pos=(at[0] - side / 2, at[1] - side / 2), size=(side, side))
    if turn_deg:
        PopMatrix()


def _fitted(text: str, size_px: float, widest: float) -> Texture:
    texture = lettering(text, max(6, round(size_px)))
    return lettering(text, max(6, int(size_px * widest / texture.width))) if texture.width > widest else texture


def write(text: str, at: Point, size_px: float, colour: Colour = theme.INK, widest: float = math.inf) -> None:
    """Letters centred on a point, and made smaller if they would be wider than `widest`."""
    write_from(text, at, size_px, colour, 0, widest)


def write_from(text: str, at: Point, size_px: float, colour: Colour, way: int = 1, widest: float = math.inf) -> float:
    """Letters that run right from a point, or with `way` -1 end at it. Gives their width."""
    texture = _fitted(text, size_px, widest)
    Color(*colour)
    corner = round(at[0] + (way - 1) * texture.width / 2), round(at[1] - texture.height / 2)
    Rectangle(texture=texture, pos=corner, size=texture.size)
    return float(texture.width)


def slip(bounds: tuple[float, float, float, float], colour: Colour, raised: bool = False) -> None:
    """A slip of paper, as a card is. The bounds are its left, bottom, right and top."""
    left, bottom, right, top = map(round, bounds)
    Color(*colour)
    BorderImage(
        texture=slip_texture(dp(1), raised, False),
        border=[round(dp(SLIP_CORNER_DP))] * 4,
        auto_scale="both_lower",
        pos=(left, bottom),
        size=(right - left, top - bottom),
    )


def meter(bounds: tuple[float, float, float, float], share: float, colour: Colour) -> None:
    """A bar with an inked edge, filled from the left."""
    left, bottom, right, top = bounds
    edge = dp(1)
    box(left, bottom, right - left, top - bottom, theme.INK)
    for part, tint in ((1, theme.CARD), (min(1, share), colour)):
        box(left + edge, bottom + edge, (right - left - 2 * edge) * part, top - bottom - 2 * edge, tint)


def tag_size(text: str, sign: str | None) -> Point:
    width, height = lettering(text, round(sp(15))).size if text else (0, sp(18))
    return width + dp(12) + (sp(16) + dp(3) * bool(text) if sign else 0), height + dp(8)


def tag(text: str, at: Point, colour: Colour = theme.CARD, sign: str | None = None) -> None:
    """A small slip with a few words on it, and perhaps an icon before them."""
    width, height = tag_size(text, sign)
    left = round(at[0] - width / 2)
    Color(*colour)
    BorderImage(
        texture=slip_texture(dp(1), False, False),
        border=[round(dp(SLIP_CORNER_DP / 2))] * 4,
        pos=(left, round(at[1] - height / 2)),
        size=(round(width), round(height)),
    )
    if sign:
        stamp(icon(sign), (left + dp(6) + sp(8), at[1]), sp(16), theme.INK)
    if text:
        write(text, (at[0] + (sp(8) + dp(1.5) if sign else 0), at[1]), sp(15))
