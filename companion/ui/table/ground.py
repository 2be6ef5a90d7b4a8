"""What lies under the figures: the field and its terrain, or the board."""

from kivy.graphics import Color, Quad
from kivy.graphics.texture import Texture

from companion.kit.art.missions import pond
from companion.rules import Point, State, Terrain, options
from companion.rules.queries import pond_holder, square_of
from companion.ui import armies, theme
from companion.ui.table import pen
from companion.ui.table.places import SQUARE_MM, Bounds, Projection
from companion.ui.theme import dp

LARGEST_POND_DP = 300  # Zoomed in beyond this radius, its drawing would be too slow to paint.
_TERRAIN = {"rough": (theme.rgb(150, 176, 96), "rough"), "blocking": (theme.rgb(128, 120, 124), "wall")}


def corners(bounds: Bounds) -> tuple[Point, ...]:
    west, south, east, north = bounds
    return (west, south), (east, south), (east, north), (west, north)


def draw_photo(texture: Texture, bounds: Bounds, view: Projection) -> None:
    quad = [view.to_px(corner) for corner in corners(bounds)]
    Color(*theme.WHITE)
    Quad(texture=texture, points=[axis for corner in quad for axis in corner])


def draw_field(state: State, view: Projection, filled: bool) -> None:
    outline = [view.to_px(corner) for corner in state.field]
    if filled:
        pen.fill([outline], theme.CARD)
    else:  # Ink alone would be lost on a dark table.
        pen.stroke(outline, theme.faded(theme.WHITE, 0.6), closed=True)
    pen.dashes(outline, theme.SOFT_INK, closed=True)
    if options.uses_fingers(state.setup):
        x, y = view.to_px((0, 0))
        for arm in (((x - dp(8), y), (x + dp(8), y)), ((x, y - dp(8)), (x, y + dp(8)))):
            pen.stroke(arm, theme.KRAFT)
        pen.dashes(pen.circle((x, y), options.number(state.setup, "bounds") * view.px_per_mm), theme.KRAFT, closed=True)
    if radius_mm := options.pond_mm(state.setup):
        _draw_pond(state, view.to_px((0, 0)), radius_mm * view.px_per_mm, filled)
    for patch in state.setup.terrain:
        _draw_terrain(patch, view, filled)


def _draw_pond(state: State, centre: Point, radius: float, filled: bool) -> None:
    """Its bank has the colour of whoever would hold it if the round ended now."""
    outline, holder = pen.circle(centre, radius), pond_holder(state)
    if filled and radius < dp(LARGEST_POND_DP):
        pen.stamp(pond(), centre, radius * 2, theme.faded(theme.WHITE, 0.6))
    else:
        pen.fill([outline], theme.faded(theme.SKY, 0.35))
    bank = theme.rgb(*armies.colour_of(state.setup, holder)) if holder else theme.SKY_WASH
    pen.stroke(outline, theme.INK, 8, closed=True)
    pen.stroke(outline, bank, 5, closed=True)


def _draw_terrain(patch: Terrain, view: Projection, filled: bool) -> None:
    colour, word = _TERRAIN[patch.kind]
    centre, radius = view.to_px(patch.at), patch.radius_mm * view.px_per_mm
    outline = [view.to_px((patch.at[0] + x, patch.at[1] + y)) for x, y in patch.outline_mm] or pen.circle(
        centre, radius
    )
    pen.fill([outline], theme.faded(colour, 0.55 if filled else 0.2))
    (pen.dashes if patch.kind == "rough" else pen.stroke)(outline, theme.INK, closed=True)
    pen.write(word, centre, theme.sp(14), widest=max(dp(30), radius * 1.8))


def draw_board(state: State, view: Projection) -> None:
    columns, rows = options.board_size(state.setup)
    for column in range(columns):
        for row in range(rows):
            west, south = column * SQUARE_MM, row * SQUARE_MM
            x, y = view.to_px((west + SQUARE_MM / 2, south + SQUARE_MM / 2))
            side = SQUARE_MM * view.px_per_mm
            pen.box(x - side / 2, y - side / 2, side, side, theme.PAPER if (column + row) % 2 else theme.CARD)
    pen.stroke([view.to_px(at) for at in corners((0, 0, columns * SQUARE_MM, rows * SQUARE_MM))], theme.INK, 3, True)
    size = min(theme.sp(17), 17 * view.px_per_mm)
    for column in range(columns):
        pen.write(square_of((column, 0))[0], view.to_px(((column + 0.5) * SQUARE_MM, -11)), size, theme.SOFT_INK)
    for row in range(rows):
        pen.write(str(row + 1), view.to_px((-11, (row + 0.5) * SQUARE_MM)), size, theme.SOFT_INK)
    pen.write("N", view.to_px((columns * SQUARE_MM / 2, rows * SQUARE_MM + 11)), size, theme.ACCENT)
