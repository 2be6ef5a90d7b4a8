"""One figure or tile, with all that the players need to know about it at a glance."""

from functools import cache, lru_cache

from companion.kit.art.marks import edge_marks, front_arrows
from companion.kit.art.shapes import INK, WHITE, Drawing, Rgb, Shape, finished, oval, placed, points, polygon, shade
from companion.rules import Edge, Figure, Point, State, ruleset
from companion.ui import armies, theme
from companion.ui.icons import icon
from companion.ui.table import pen
from companion.ui.table.places import Projection
from companion.ui.theme import dp

FACING_DEG = {"north": 0, "west": 90, "south": 180, "east": 270, None: 0}
ROOMY_RADIUS_DP = 15  # A figure drawn smaller than this wears only the signs that it cannot do without.
MOST_PIPS = 8  # More hits than this are shown as a number.
_PIPS = ("", "50,50", "30,30 70,70", "28,28 50,50 72,72", "30,30 30,70 70,30 70,70",
         "28,28 28,72 50,50 72,28 72,72", "30,26 30,50 30,74 70,26 70,50 70,74")  # fmt: skip
_DISC = finished([oval(50, 50, 44, 44, WHITE, INK, 11)])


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


def draw_signs(state: State, figure: Figure, at: Point, radius: float, forward: complex, secret: bool) -> None:
    """Damage, endurance, the die and whether it has acted. These go over every figure, so that none is hidden."""
    x, y = at
    small = min(max(radius * 0.85, dp(14)), theme.sp(28))
    if not figure.on_table:
        badge("close" if figure.state == "slain" else "flag", at, radius)
        return
    if not ruleset(state.setup).uses_fingers and radius >= theme.sp(ROOMY_RADIUS_DP):
        corner = x - radius * 0.7, y - radius * 0.75  # The soldiers look alike, so each wears its initials.
        pen.stamp(_DISC, corner, small * 1.3)
        pen.write((figure.kind or figure.id)[:2], corner, small * 0.7, widest=small * 1.05)
    if radius >= dp(ROOMY_RADIUS_DP) or figure.endurance != figure.full_endurance:
        _draw_endurance(figure, (x, y - radius), radius * 1.7)
    if figure.damage:
        _draw_damage(figure, (x, y + radius), small)
    if figure.state == "fainted":
        badge("sleep", (x - radius * 0.85, y + radius * 0.5), small)
    if figure.die is not None:
        # As on the table: behind the figure until it has activated, and then in front.
        offset = forward * (1 if figure.acted else -1) * (radius * 0.8 + small * 0.45)
        pen.stamp(die_face(0 if secret else figure.die, figure.acted), (x + offset.real, y + offset.imag), small * 1.1)
    elif figure.acted and not state.outcome:
        badge("tick", (x + radius * 0.8, y - radius * 0.55), small * 1.3)


def _dimmed(alpha: float, dim: bool) -> theme.Colour:
    return theme.faded(theme.WHITE, alpha * (0.55 if dim else 1))


def badge(sign: str, at: Point, side: float, colour: theme.Colour = theme.WHITE) -> None:
    pen.stamp(_DISC, at, side, colour)
    pen.stamp(icon(sign), at, side * 0.58, theme.INK)


def _draw_damage(figure: Figure, at: Point, size: float) -> None:
    """A pip for each indignity or hit that it can take, filled in for those that it has."""
    total = figure.falls_at or figure.damage
    if total > MOST_PIPS:
        pen.tag(f"{figure.damage}/{total}", (at[0], at[1] + dp(6)), theme.BAD_WASH)
        return
    step = size * (0.62 if total <= 4 else 0.42)
    for index in range(total):
        place = at[0] + (index - (total - 1) / 2) * step, at[1]
        pen.stamp(_DISC, place, step * 1.05, theme.BAD if index < figure.damage else theme.WHITE)


def _draw_endurance(figure: Figure, at: Point, width: float) -> None:
    if figure.endurance is None:
        return
    share = min(1, figure.endurance / max(1, figure.full_endurance or figure.endurance))
    height, edge = max(dp(6), width * 0.12), dp(1)
    left, bottom = at[0] - width / 2, at[1] - height / 2
    pen.box(left - edge, bottom - edge, width + 2 * edge, height + 2 * edge, theme.INK)
    pen.box(left, bottom, width, height, theme.CARD)
    pen.box(left, bottom, width * share, height, theme.GOOD if share > 1 / 3 else theme.BAD)
