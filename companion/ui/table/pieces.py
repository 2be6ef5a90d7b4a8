"""One figure or tile, with all that the players need to know about it at a glance."""

from collections.abc import Mapping
from functools import cache, lru_cache

import shapely

from companion.kit.art.marks import edge_marks
from companion.kit.art.shapes import (
    INK,
    WHITE,
    YELLOW,
    Drawing,
    Shape,
    finished,
    oval,
    placed,
    points,
    polygon,
    shade,
)
from companion.primitives import Rgb
from companion.rules import Edge, Figure, Point, State
from companion.ui import armies, theme
from companion.ui.icons import icon
from companion.ui.table import pen
from companion.ui.table.places import Projection
from companion.ui.theme import dp

FACING_DEG = {"north": 0, "west": 90, "south": 180, "east": 270, None: 0}
BADGE_DP = 11
MOST_PIPS = 8  # More hits than this are shown as a number.
_PIPS = ("", "50,50", "30,30 70,70", "28,28 50,50 72,72", "30,30 30,70 70,30 70,70",
         "28,28 28,72 50,50 72,28 72,72", "30,26 30,50 30,74 70,26 70,50 70,74")  # fmt: skip
_DISC = finished([oval(50, 50, 44, 44, WHITE, INK, 11)])
_HEART = finished([polygon("50,6 8,50 4,70 12,87 30,93 50,78 70,93 88,87 96,70 92,50", WHITE, INK, 9)])
_BOLT = finished([polygon("66,97 14,42 44,42 34,3 86,60 56,60", YELLOW, INK, 8)])


@cache
def die_face(value: int, spent: bool = False) -> Drawing:
    """A die. 0 is one whose number is secret; a spent one is dark."""
    face, pip = (INK, WHITE) if spent else (WHITE, INK)
    body = polygon("16,5 84,5 95,16 95,84 84,95 16,95 5,84 5,16", face if value else (200, 190, 180), INK, 7)
    return finished([body, *(oval(x, y, 10, 10, pip, None) for x, y in points(_PIPS[value]))])


@lru_cache(maxsize=128)
def _tile_face(colour: Rgb, catches: tuple[Edge, ...], caughts: tuple[Edge, ...], face_down: bool) -> Drawing:
    square = points("-.485,-.485 .485,-.485 .485,.485 -.485,.485")
    if face_down:
        return placed([Shape(square, shade(colour, 0.35), INK, 0.025)], 0.5, 0.5)
    paper = Shape(square, shade(colour, 0.8), shade(colour, -0.4), 0.025)
    arrow = polygon("0,.47 .46,.06 .27,.06 .27,-.3 -.27,-.3 -.27,.06 -.46,.06", shade(colour, 0.4), None)
    front = polygon("-.485,.485 .485,.485 .485,.42 -.485,.42", INK, None)
    marks = edge_marks(catches, caughts, 0.085)
    backings = (oval(*place, 0.11, 0.11, WHITE, None) for place in [(0, 0.39)] * ("front" in catches + caughts))
    return placed([paper, arrow, front, *backings, *marks], 0.5, 0.5)


def draw_tile(state: State, tile: Figure, at: Point, radius: float, view: Projection, alpha: float = 1) -> None:
    """The marks turn with the tile; the portrait and the numbers stay upright, to be read."""
    setup, (x, y), side = state.setup, at, radius * 1.9
    tint = theme.faded(theme.WHITE, alpha)
    face = _tile_face(armies.colour_of(setup, tile.player), tile.catches, tile.caughts, tile.face_down)
    pen.stamp(face, at, side, tint, FACING_DEG[tile.facing] + view.turn_deg)
    if tile.face_down:
        pen.stamp(armies.emblem_of(setup, tile.player), at, side * 0.4, tint)
        return
    fainted = tile.state == "fainted"
    pen.stamp(armies.drawing_of(setup, tile), at, side * 0.5, _dimmed(alpha, fainted), 90 * fainted)
    if tile.player is not None and alpha == 1:
        pen.stamp(armies.emblem_of(setup, tile.player), (x - side * 0.33, y - side * 0.33), side * 0.15)
        draw_energy(tile, (x + side * 0.29, y - side * 0.3), side * 0.21)
    if fainted:
        badge("sleep", (x + side * 0.35, y + side * 0.35), side * 0.22)


def draw_figure(state: State, figure: Figure, at: Point, radius: float, alpha: float = 1) -> None:
    down = not figure.on_table or figure.state == "fainted"
    dim = down or (figure.acted and figure.id != state.active and not state.outcome)
    pen.stamp(armies.emblem_of(state.setup, figure.player, hollow=True), at, radius * 2.1, _dimmed(alpha, dim))
    pen.stamp(armies.drawing_of(state.setup, figure), at, radius * 1.75, _dimmed(alpha, dim), 90 * down)


def draw_rings(state: State, circles: Mapping[str, tuple[Point, float]]) -> None:
    """Marks figures in the camera's picture. A huddle shares one ring, and no ring crosses another army's paper."""
    discs: dict[str | None, list[shapely.Polygon]] = {}
    for figure_id, (at, radius) in circles.items():
        discs.setdefault(state.figures[figure_id].player, []).append(shapely.Point(at).buffer(radius, quad_segs=8))
    ground = {player: shapely.union_all(each) for player, each in discs.items()}
    for player, own in ground.items():
        others = shapely.union_all([each for other, each in ground.items() if other != player]).buffer(-dp(3))
        for huddle in shapely.get_parts(own):
            for line in shapely.get_parts(huddle.exterior.difference(others)):
                pen.stroke(list(line.coords), theme.WHITE, 4.5)
                pen.stroke(list(line.coords), theme.rgb(*armies.colour_of(state.setup, player)), 2.5)
            x, y = min(huddle.exterior.coords)
            if not shapely.contains_xy(others, x, y):
                pen.stamp(armies.emblem_of(state.setup, player), (x - dp(BADGE_DP) * 0.2, y), dp(BADGE_DP))


def _dimmed(alpha: float, dim: bool) -> theme.Colour:
    return theme.faded(theme.WHITE, alpha * (0.55 if dim else 1))


def badge(sign: str, at: Point, side: float, colour: theme.Colour = theme.WHITE) -> None:
    pen.stamp(_DISC, at, side, colour)
    pen.stamp(icon(sign), at, side * 0.58, theme.INK)


def number_badge(number: int | str, at: Point, side: float, colour: theme.Colour = theme.WHITE) -> None:
    pen.stamp(_DISC, at, side, colour)
    pen.write(str(number), at, side * 0.66, widest=side * 0.8)


def draw_life(figure: Figure, at: Point, size: float, widest: float) -> None:
    """A heart for each indignity or hit that would slay it. Those that it has lost are empty."""
    total = figure.falls_at or figure.damage
    left = max(0, total - figure.damage)
    if total > MOST_PIPS:
        pen.stamp(_HEART, (at[0] - size * 0.7, at[1]), size * 1.2, theme.HEART)
        number_badge(left, (at[0] + size * 0.6, at[1]), size * 1.6)
        return
    step = min(size, widest / total)
    for index in range(total):
        place = at[0] + (index - (total - 1) / 2) * step, at[1]
        pen.stamp(_HEART, place, max(step, size * 0.8), theme.HEART if index < left else theme.WHITE)


def draw_energy(figure: Figure, at: Point, size: float) -> None:
    """A bolt and a number, which nobody can take for a die. The number is red when a third or less is left."""
    if figure.endurance is not None:
        is_low = figure.endurance * 3 <= (figure.full_endurance or 0)
        pen.box(at[0] - size * 0.4, at[1] - size / 2, size * 1.35, size, theme.faded(theme.CARD, 0.85))
        pen.stamp(_BOLT, (at[0] - size * 0.6, at[1]), size)
        pen.write(
            str(figure.endurance),
            (at[0] + size * 0.35, at[1]),
            size * 0.95,
            theme.BAD if is_low else theme.INK,
            size * 1.15,
        )
