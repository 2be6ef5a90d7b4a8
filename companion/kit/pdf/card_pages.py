"""The four cards that players show to the camera in place of a tap."""

from calibration.markers import layout
from companion.kit.art.picture import arrow
from companion.kit.art.shapes import BLUE, GREEN, ORANGE, RED, WHITE, Shape, arc, line, oval, placed, polygon
from companion.kit.pdf.sheet import FAINT, TOP, Page, Sheet

CARD_WIDTH_MM, CARD_HEIGHT_MM = 94.0, 118.0
MARKER_BELOW_TOP_MM = 66.0  # To its middle. This leaves white all round it, and room for a thumb underneath.
SIGN_PEN_MM = 2.4
# Each card's word, its small print, its colour, and its sign, drawn about the origin.
FACES = {
    "yes": ("YES", "or: allow it", GREEN, (line("-5.5,0 -1.5,-4.5 5.5,4.5", SIGN_PEN_MM, WHITE),)),
    "no": (
        "NO",
        "",
        RED,
        (line("-4.5,-4.5 4.5,4.5", SIGN_PEN_MM, WHITE), line("-4.5,4.5 4.5,-4.5", SIGN_PEN_MM, WHITE)),
    ),
    "end": ("END TURN", "your turn!", BLUE, arrow((-6, 0), (7.5, 0), 0, 2.2, WHITE)),
    "undo": (
        "UNDO",
        "take it back",
        ORANGE,
        (
            Shape(((-3, -5), *arc(1.5, -1, 4, 4, -90, 90), (-2, 3)), None, WHITE, SIGN_PEN_MM),
            polygon("-7.5,3 -1.5,7 -1.5,-1", WHITE, None),
        ),
    ),
}


def card_pages() -> list[Page]:
    return [_cards]


def _cards(sheet: Sheet) -> None:
    advice = "Cut on the lines. Show a card to the camera, then take it away. Keep them face down between answers."
    sheet.text(advice, 0, TOP - 5, 3.7, "centre")
    for place, (meaning, marker_id) in enumerate(layout.CARD_IDS.items()):
        row, column = divmod(place, 2)
        with sheet.at((column - 0.5) * CARD_WIDTH_MM, TOP - 10 - row * CARD_HEIGHT_MM):
            _card(sheet, meaning, marker_id)


def _card(sheet: Sheet, meaning: str, marker_id: int) -> None:
    """Drawn down from the middle of its top edge."""
    word, small_print, colour, sign = FACES[meaning]
    sheet.cut_out(-CARD_WIDTH_MM / 2, -CARD_HEIGHT_MM, CARD_WIDTH_MM, CARD_HEIGHT_MM)
    sheet.draw(placed((oval(0, 0, 10, 10, colour, None), *sign), -32, -15))
    sheet.text(word, 11, -18, 15, "centre", bold=True, within=60)
    sheet.text(small_print, 11, -24, 4.5, "centre")
    sheet.marker(layout.DICTIONARY, marker_id, (0, -MARKER_BELOW_TOP_MM), layout.CARD_MM)
    sheet.text("thumb here", 0, 4 - CARD_HEIGHT_MM, 3.6, "centre", colour=FAINT)
