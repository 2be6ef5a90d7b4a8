"""The pages that measure: corner markers, the centre sheet and finger rulers."""

from collections.abc import Sequence
from functools import partial
from typing import Protocol

import shapely

from calibration.markers import layout
from companion.kit.art.creatures import creature
from companion.kit.art.picture import arrow, box
from companion.kit.art.shapes import BLUE, GREEN, INK, ORANGE, RED, TEAL, Shape, oval, placed, shade
from companion.kit.pdf.sheet import FAINT, LEFT, RIGHT, WIDTH, Page, Sheet
from companion.primitives import Rgb

CORNER_CARD_MM = 125.0  # Two fit on a page, and each leaves its marker a white margin.
CORNER_GUARDS = (("crane", RED), ("tiger", ORANGE), ("frog", GREEN), ("giant_crab", BLUE))
PALE = shade(INK, 0.72)  # For print near the hand: too pale to be taken for the edge of a fingertip.
RULER_AT_MM = 46.0  # The ruler is too long to lie between two markers, so it runs just inside them.
# Each finger as a stroke from its root to its tip, with its half-width; then the thumb, the palm and the wrist.
HAND = (
    ((-31, -12), (-44, 60), 8.5),
    ((-13, -8), (-16, 73), 8.8),
    ((5, -10), (8, 64), 8.2),
    ((20, -20), (28, 39), 7.2),
    ((-28, -62), (-73, -18), 9.5),
    ((-5, -32), (-6, -50), 35.0),
    ((-6, -60), (-6, -110), 25.0),
)
WRIST_MM = -100.0
STRIP_MM = 17.0
RULERS_A_PAGE = 5
RULER_COLOURS = (RED, BLUE, ORANGE, GREEN, TEAL)


class Measured(Protocol):
    """Anything with a name and a finger: a game's Player, or the log's PlayerProfile."""

    @property
    def name(self) -> str: ...
    @property
    def finger_mm(self) -> float | None: ...
    @property
    def half_finger_mm(self) -> float | None: ...


def table_pages() -> list[Page]:
    return [partial(_corners, layout.CORNER_IDS[:2]), partial(_corners, layout.CORNER_IDS[2:]), _centre]


def ruler_pages(players: Sequence[Measured]) -> list[Page]:
    """A ruler for each measured player. Blank ones fill up the last page."""
    measured = [player for player in players if player.finger_mm and player.finger_mm <= WIDTH]
    starts = range(0, max(1, len(measured)), RULERS_A_PAGE)
    return [partial(_rulers, measured[start : start + RULERS_A_PAGE]) for start in starts]


def _corners(ids: Sequence[int], sheet: Sheet) -> None:
    half = CORNER_CARD_MM / 2
    for marker_id, y in zip(ids, (half + 1.5, -half + 1.5), strict=True):
        sheet.cut_out(LEFT, y - half, CORNER_CARD_MM, CORNER_CARD_MM)
        sheet.marker(layout.DICTIONARY, marker_id, (LEFT + half, y), layout.CORNER_MARKER_MM)
        x = LEFT + CORNER_CARD_MM + 7
        number = layout.CORNER_IDS.index(marker_id)
        sheet.text(f"Corner {number + 1} of {len(layout.CORNER_IDS)}", x, y + 48, 6.5, bold=True)
        top = y + 43
        for text in (
            "Cut along the thin line. The camera needs the white border.",
            "Lay it flat near any corner of the play area, any way round. There is nothing to measure.",
            "Leave it there while you play. If it curls, tape it down, with no tape on the black.",
        ):
            top = sheet.paragraph(text, x, top, 3.6, RIGHT - x) - 2.5
        kind, colour = CORNER_GUARDS[number]
        sheet.draw(placed(creature(kind, 0, colour), x + 6, y - 50, 42))


def _centre(sheet: Sheet) -> None:
    for marker_id, centre in layout.SHEET_CENTRES_MM.items():
        sheet.marker(layout.DICTIONARY, marker_id, centre, layout.SHEET_MARKER_MM)
    sheet.text("The middle", 0, 119, 7.5, "centre", bold=True)
    text = "Lay this sheet, uncut, in the middle of the table. Take it away once every finger is measured."
    sheet.paragraph(text, 0, 116.5, 3.3, 84, "centre")
    sheet.draw(arrow((0, 90), (0, 103), 0, 0.8, FAINT))
    sheet.text("north", 3, 93, 3.3, colour=FAINT)

    hand = shapely.union_all([shapely.LineString(part[:2]).buffer(part[2]) for part in HAND]).buffer(2).buffer(-2)
    edge = hand.exterior.intersection(shapely.box(LEFT, WRIST_MM, RIGHT, -WRIST_MM))
    dots = [edge.interpolate(step * 2.5) for step in range(int(edge.length / 2.5))]
    sheet.draw(oval(dot.x, dot.y, 0.45, 0.45, PALE, None) for dot in dots)
    sheet.rule((-5, 0), (5, 0), 0.3, PALE)
    sheet.rule((0, -5), (0, 5), 0.3, PALE)
    text = "Either hand, any size. Palm down, flat as a pancake, fingers a little apart."
    sheet.paragraph(text, -6, -32, 4, 52, "centre", colour=FAINT)

    with sheet.at(RULER_AT_MM, -layout.RULER_MM / 2, 90):
        _scale(sheet, int(layout.RULER_MM))
        text = f"This line should be {layout.RULER_MM:g} mm long. If it is not, print again at 100 % (actual size),"
        sheet.text(text, layout.RULER_MM / 2, -14, 3.6, "centre", colour=FAINT)
        sheet.text("or tell the companion how long it is.", layout.RULER_MM / 2, -19, 3.6, "centre", colour=FAINT)


def _scale(sheet: Sheet, length_mm: int) -> None:
    """Draw a millimetre scale along +x from the origin."""
    sheet.rule((0, 0), (length_mm, 0), 0.15, FAINT)
    for mm in range(length_mm + 1):
        sheet.rule((mm, 0), (mm, 4 if mm % 10 == 0 else 2.8 if mm % 5 == 0 else 1.6), 0.15, FAINT)
        if mm % 20 == 0:
            sheet.text(str(mm), mm, 5, 2.6, "centre", colour=FAINT)


def _rulers(players: Sequence[Measured], sheet: Sheet) -> None:
    top = sheet.heading(
        "Finger rulers",
        "For when your finger is busy, or too big for the gap. Cut them out: paper can bend round things.",
    )
    for slot in range(RULERS_A_PAGE):
        with sheet.at(LEFT, top - 3 - slot * 45 - STRIP_MM):
            if slot < len(players):
                _ruler(sheet, players[slot], slot)
            else:
                _blank_ruler(sheet)


def _ruler(sheet: Sheet, player: Measured, slot: int) -> None:
    finger_mm = player.finger_mm or 0
    half_mm = player.half_finger_mm or finger_mm / 2
    colour = RULER_COLOURS[slot]
    for number in range(int(WIDTH // finger_mm)):
        with sheet.at(number * finger_mm, 0):
            what = f"{number + 1} fingers" if number else f"1 finger: {finger_mm:.0f} mm"
            _finger(sheet, finger_mm, player.name, what, shade(colour, 0.72))
    with sheet.at(0, -STRIP_MM - 3):
        _finger(sheet, half_mm, player.name, f"half: {half_mm:.0f} mm", shade(colour, 0.86))
    sheet.text("A shield is half a finger deep.", half_mm + 4, -13, 3.2, colour=FAINT, within=90)


def _finger(sheet: Sheet, length_mm: float, name: str, what: str, colour: Rgb) -> None:
    """A strip exactly this long, with a finger pointing along it."""
    radius = min(STRIP_MM / 2 - 1, length_mm / 4)
    finger = shapely.LineString([(0, STRIP_MM / 2), (length_mm - radius, STRIP_MM / 2)]).buffer(radius)
    outline = finger.intersection(shapely.box(0, 0, length_mm, STRIP_MM)).exterior.coords
    sheet.draw([Shape(tuple(outline), colour, None)])
    sheet.draw([oval(length_mm - radius, STRIP_MM / 2, radius * 0.72, radius * 0.58, shade(colour, 0.65), None)])
    sheet.draw([box(0, 0, length_mm, STRIP_MM, None, INK, 0.15)])
    room = length_mm - radius * 1.8 - 2
    sheet.fitted(name, 1 + room / 2, 11, 5, (room, 8), bold=True)
    sheet.text(what, 1 + room / 2, 3.2, 3, "centre", within=room)


def _blank_ruler(sheet: Sheet) -> None:
    with sheet.at(4, -8):
        sheet.cut_out(-4, 0, WIDTH, STRIP_MM + 8)
        _scale(sheet, 180)
    sheet.text("This finger belongs to", 4, 10, 3.6)
    sheet.rule((42, 9.5), (110, 9.5), colour=FAINT)
    text = (
        "Put 0 at the middle of your index finger's big knuckle, and mark the tip. Then do it from the middle knuckle."
    )
    sheet.text(text, 4, 3.5, 3, colour=FAINT, within=WIDTH - 8)
