"""One figure or tile, with all that the players need to know about it at a glance."""

import math
from collections.abc import Mapping
from functools import cache, lru_cache

import shapely

from companion.kit.art.marks import edge_marks, front_arrows
from companion.kit.art.shapes import (
    INK,
    RED,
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
from companion.rules import Edge, Figure, Point, State, number_of, ruleset
from companion.ui import armies, theme
from companion.ui.icons import icon
from companion.ui.table import pen
from companion.ui.table.places import Projection
from companion.ui.theme import dp

FACING_DEG = {"north": 0, "west": 90, "south": 180, "east": 270, None: 0}
ROOMY_RADIUS_DP = 15  # A figure drawn smaller than this wears only the signs that it cannot do without.
BADGE_DP = 11
MOST_PIPS = 8  # More hits than this are shown as a number.
_PIPS = ("", "50,50", "30,30 70,70", "28,28 50,50 72,72", "30,30 30,70 70,30 70,70",
         "28,28 28,72 50,50 72,28 72,72", "30,26 30,50 30,74 70,26 70,50 70,74")  # fmt: skip
_DISC = finished([oval(50, 50, 44, 44, WHITE, INK, 11)])
_HEART = finished([polygon("50,6 8,50 4,70 12,87 30,93 50,78 70,93 88,87 96,70 92,50", WHITE, INK, 9)])
CROWN = finished(
    [
        polygon("16,14 84,14 94,72 68,48 50,84 32,48 6,72", YELLOW, INK, 5),
        polygon("50,14 84,14 94,72 68,48 50,84", shade(YELLOW, -0.14), None),
        polygon("16,14 84,14 86,27 14,27", RED, INK, 5),
        Shape(points("16,14 84,14 94,72 68,48 50,84 32,48 6,72 16,14"), None, INK, 5),
    ]
)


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
    return placed([paper, *edge_marks(catches, caughts, 0.085), *front_arrows()], 0.5, 0.5)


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
    pen.stamp(armies.drawing_of(setup, tile), (x, y + side * 0.05), side * 0.56, _dimmed(alpha, fainted), 90 * fainted)
    if tile.player is not None and alpha == 1:
        pen.stamp(armies.emblem_of(setup, tile.player), (x - side * 0.37, y + side * 0.37), side * 0.15)
        _draw_endurance(tile, (x, y - side * 0.26), side * 0.54)
        if tile.endurance is not None:
            pen.write(str(tile.endurance), (x + side * 0.34, y - side * 0.36), side * 0.19, widest=side * 0.26)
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


def _on_rim(at: Point, radius: float, bearing_deg: float) -> Point:
    return at[0] + radius * math.cos(math.radians(bearing_deg)), at[1] + radius * math.sin(math.radians(bearing_deg))


def draw_signs(
    state: State, figure: Figure, at: Point, radius: float, forward: complex, secret: bool, on_photo: bool = False
) -> None:
    """Damage, endurance, the die and whether it has acted. On a photo they are small, and keep outside the ring."""
    x, y = at
    small = dp(15) if on_photo else min(max(radius * 0.85, dp(14)), theme.sp(28))
    rim = radius + small * 0.4 * on_photo
    if not figure.on_table:
        badge("close" if figure.state == "slain" else "flag", at, radius)
        return
    if not ruleset(state.setup).uses_fingers and (on_photo or radius < theme.sp(ROOMY_RADIUS_DP)):
        # A fighter's drawing has its number on its shield, but only a large one can be read.
        number_badge(str(number_of(state.setup, figure)), _on_rim(at, rim, 227), small * (1.3 if on_photo else 1))
    if (radius >= dp(ROOMY_RADIUS_DP) and not on_photo) or figure.endurance != figure.full_endurance:
        _draw_endurance(figure, (x, y - rim), radius * 1.7)
    if figure.damage:
        draw_life(figure, (x, y + rim), small * 0.7, max(radius * 2.6, small * 2.6))
    if figure.state == "fainted":
        badge("sleep", _on_rim(at, rim, 145), small)
    if figure.die is not None:
        # As on the table: behind the figure until it has activated, and then in front.
        offset = forward * (1 if figure.acted else -1) * (rim * (1 if on_photo else 0.8) + small * 0.45)
        pen.stamp(die_face(0 if secret else figure.die, figure.acted), (x + offset.real, y + offset.imag), small * 1.1)
    elif figure.acted and not state.outcome:
        badge("tick", _on_rim(at, rim, -35), small * (1 if on_photo else 1.3), theme.GOOD_WASH)


def _dimmed(alpha: float, dim: bool) -> theme.Colour:
    return theme.faded(theme.WHITE, alpha * (0.55 if dim else 1))


def badge(sign: str, at: Point, side: float, colour: theme.Colour = theme.WHITE) -> None:
    pen.stamp(_DISC, at, side, colour)
    pen.stamp(icon(sign), at, side * 0.58, theme.INK)


def number_badge(number: int | str, at: Point, side: float, colour: theme.Colour = theme.WHITE) -> None:
    pen.stamp(_DISC, at, side, colour)
    pen.write(str(number), at, side * 0.56, widest=side * 0.78)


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


def _draw_endurance(figure: Figure, at: Point, width: float) -> None:
    if figure.endurance is not None:
        share, height = figure.endurance / max(1, figure.full_endurance or figure.endurance), max(dp(8), width * 0.15)
        bounds = at[0] - width / 2, at[1] - height / 2, at[0] + width / 2, at[1] + height / 2
        pen.meter(bounds, share, theme.GOOD if share > 1 / 3 else theme.BAD)
