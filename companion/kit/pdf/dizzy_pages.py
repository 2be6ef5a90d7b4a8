"""Dizzy Dancing's board and tiles."""

from collections.abc import Sequence
from functools import partial

from calibration.markers import dizzy_layout
from companion.errors import CompanionError
from companion.kit.art.marks import catch, caught, edge_marks, front_arrows
from companion.kit.art.picture import box
from companion.kit.art.portraits import portrait
from companion.kit.art.shapes import INK, PURPLE, WHITE, YELLOW, Point, Shape, arc, oval, placed, polygon, shade
from companion.kit.pdf.sheet import FAINT, LEFT, TOP, WIDTH, Page, Sheet
from companion.primitives import Rgb
from companion.rules import Character
from companion.rules.setups import SKILLS

SHEET_COLUMNS, SHEET_ROWS = 3, 4  # Squares of the board on one page.
TILES_ACROSS, TILES_DOWN = 3, 2
FLOORS = (shade(YELLOW, 0.72), shade(PURPLE, 0.84))  # Pale, for they are the margins of the floor's markers.
MARK_RADIUS = 0.041  # Of a tile's side: any larger, and the marks crowd the marker.


def board_pages(columns: int, rows: int) -> list[Page]:
    """The board's sheets, from the north-west one, row by row."""
    if max(columns, rows) > dizzy_layout.LONGEST_SIDE:
        most = dizzy_layout.LONGEST_SIDE
        raise CompanionError(f"Cannot print a {columns}x{rows} board. Choose one no larger than {most}x{most}.")
    parts = [
        (range(west, min(columns, west + SHEET_COLUMNS)), range(south, min(rows, south + SHEET_ROWS)))
        for south in reversed(range(0, rows, SHEET_ROWS))
        for west in range(0, columns, SHEET_COLUMNS)
    ]
    return [partial(_board, *part, len(parts) > 1) for part in parts]


def tile_pages(cast: Sequence[Character]) -> list[Page]:
    count = TILES_ACROSS * TILES_DOWN
    return [partial(_tiles, cast[start : start + count]) for start in range(0, len(cast), count)]


def fold_middle(number: int) -> Point:
    """Where a page's nth tile is folded. Its face is below the fold, and its back above."""
    row, column = divmod(number, TILES_ACROSS)
    return (column - 1) * (WIDTH - dizzy_layout.TILE_MM - 1) / 2, TOP - 15 - dizzy_layout.TILE_MM - row * (
        2 * dizzy_layout.TILE_MM + 4
    )


def _board(columns: range, rows: range, joined: bool, sheet: Sheet) -> None:
    side = dizzy_layout.SQUARE_MM
    west, north = -SHEET_COLUMNS * side / 2, SHEET_ROWS * side / 2
    for column in columns:
        for row in rows:
            x, y = west + (column - columns[0] + 0.5) * side, north - (rows[-1] - row + 0.5) * side
            sheet.draw([box(x - side / 2, y - side / 2, side, side, FLOORS[(column + row) % 2], FAINT, 0.3)])
            sheet.marker(
                dizzy_layout.DICTIONARY, dizzy_layout.floor_id((column, row)), (x, y), dizzy_layout.FLOOR_MARKER_MM
            )
            sheet.text(dizzy_layout.square_name((column, row)), x - 27, y - 27, 5.5, bold=True, colour=FAINT)
            for turn_deg in (20, 200):
                sheet.draw(placed(_footprint(shade(FLOORS[(column + row) % 2], -0.14)), x, y, 1, turn_deg + 90 * row))
    advice = (
        "Cut round the squares, and tape the sheets edge to edge underneath" if joined else "No need to cut this out"
    )
    sheet.text("Dizzy Dancing", west, north + 2.2, 4.5, bold=True)
    sheet.text(advice, -west, north + 2.2, 3, "right", colour=FAINT, within=72)
    sheet.text("▲ north", 0, north + 2.2, 4.5, "centre", bold=True)


def _footprint(colour: Rgb) -> list[Shape]:
    return [oval(25, -4, 2.1, 3.6, colour, None), oval(25.2, -10, 1.6, 1.7, colour, None)]


def _tiles(cast: Sequence[Character], sheet: Sheet) -> None:
    sheet.text("Dizzy Dancing tiles", LEFT, TOP - 6, 6.5, bold=True)
    text = "Cut on the solid lines. Fold on the dashes, print outward, and glue shut. The fold is the tile's front."
    sheet.text(text, LEFT, TOP - 11.5, 3.4)
    side = dizzy_layout.TILE_MM
    for number, dancer in enumerate(cast):
        x, fold_y = fold_middle(number)
        sheet.cut_out(x - side / 2, fold_y - side, side, 2 * side)
        sheet.fold_line((x - side / 2, fold_y), (x + side / 2, fold_y))
        with sheet.at(x, fold_y - side / 2):
            _face(sheet, dancer)
        with sheet.at(x, fold_y + side / 2, 180):
            _back(sheet)


def _face(sheet: Sheet, dancer: Character) -> None:
    prop = dancer.endurance is None
    sheet.draw([oval(-10, 8.5, 12.5, 12.5, FLOORS[prop], None)])
    sheet.draw(placed(portrait(dancer.name, prop), -23.5, -4.5, 27))
    sheet.draw(
        placed((*front_arrows(), *edge_marks(dancer.catches, dancer.caughts, MARK_RADIUS)), size=dizzy_layout.TILE_MM)
    )
    sheet.fitted(dancer.name, 15.3, 12.5, 4.3, (23, 19), bold=True)
    sheet.marker(
        dizzy_layout.DICTIONARY,
        dizzy_layout.FIRST_FACE_ID + dancer.marker,
        dizzy_layout.FACE_MARKER_AT_MM,
        dizzy_layout.TILE_MARKER_MM,
    )
    motto = f"“{dancer.motto}”" if dancer.motto else ""
    sheet.fitted(SKILLS.get(dancer.skill, motto), -12.7, -18.4, 2.7, (28, 8.5), bold=bool(dancer.skill))
    if prop:
        sheet.text("prop", -12.7, -11, 4.5, "centre", bold=True, colour=FAINT)
        return
    for x, value, word in ((-20, dancer.throw_range, "range"), (-6.5, dancer.endurance, "energy")):
        sheet.text(str(value), x, -10.4, 6, "centre", bold=True, within=12)
        sheet.text(word, x, -13, 2.4, "centre")


def _back(sheet: Sheet) -> None:
    """A tile's back. It is the same for every tile, and shows only which way the tile faces."""
    for ring, radius in enumerate((19.5, 22, 24.5)):
        for start_deg in range(ring * 25, 360 + ring * 25, 90):
            sheet.draw([Shape(arc(0, 0, radius, radius, start_deg, start_deg + 62), None, shade(PURPLE, 0.35), 1.3)])
    for x, y, mark in ((-23, 23, catch), (23, 23, caught), (23, -23, catch), (-23, -23, caught)):
        sheet.draw(mark(x, y, 2.3))
    sheet.draw([polygon("-7.5,17.5 7.5,17.5 0,26.5", INK, WHITE, 1.2)])
    sheet.marker(dizzy_layout.DICTIONARY, dizzy_layout.BACK_ID, (0, 0), dizzy_layout.TILE_MARKER_MM)
