"""The pond and the kings' crowns, to cut out."""

import shapely

from companion.kit.art.missions import crown
from companion.kit.art.shapes import BLUE, Shape, placed, shade
from companion.kit.pdf.sheet import BOTTOM, FAINT, LEFT, RIGHT, TOP, Page, Sheet
from companion.rules.options import OPTIONS

WATER = shade(BLUE, 0.86)  # Pale and plain, so that a blue army shows on it, and no lily pad passes for a frog.
CROWN_MM = 20.0
CROWNS = 4  # One for each player.


def mission_pages() -> list[Page]:
    return [_page]


def _page(sheet: Sheet) -> None:
    radius_mm = float(next(option.default for option in OPTIONS["indignity"] if option.name == "pond"))
    top = sheet.heading(
        "The pond, and crowns for the kings",
        "Cut out the pond, and carry its curve on where the print stops. Lay it in the middle of the table.",
    )
    y = top - radius_mm
    water = shapely.Point(0, y).buffer(radius_mm, 32) & shapely.box(LEFT + 0.3, BOTTOM, RIGHT - 0.3, TOP)
    sheet.draw([Shape(tuple(water.exterior.coords), WATER, shade(BLUE, 0.4), 0.6)])
    sheet.text("The pond", 0, y + 2, 9, "centre", bold=True, colour=FAINT)
    sheet.text("A figure is in it when its middle is.", 0, y - 6, 4, "centre", colour=FAINT)
    for number in range(CROWNS):
        sheet.draw(placed(crown(), LEFT + 1 + number * (CROWN_MM + 5), BOTTOM + 4, CROWN_MM))
    text = "For Guard the king, cut out a crown each, and tape it to your king."
    sheet.paragraph(text, 12, BOTTOM + 19, 3.6, RIGHT - 12)
