"""The quick start, on one page."""

from companion.kit.content import quick_start
from companion.kit.pdf.sheet import BOTTOM, LEFT, WIDTH, Page, Sheet

GUTTER_MM = 8.0
COLUMN_MM = (WIDTH - GUTTER_MM) / 2
PICTURE_MM = 44.0


def quick_start_pages() -> list[Page]:
    return [_page]


def _page(sheet: Sheet) -> None:
    top = sheet.heading(quick_start.TITLE, quick_start.TAGLINE) - 2
    steps = quick_start.steps()
    row_mm = (top - BOTTOM - 4) / (len(steps) / 2)
    for number, (heading, picture) in enumerate(steps):
        row, column = divmod(number, 2)
        with sheet.at(LEFT + column * (COLUMN_MM + GUTTER_MM), top - row * row_mm):
            sheet.step_number(number + 1, 3.6, -3.6, 3.6)
            sheet.text(heading, 9.5, -5.5, 5.4, bold=True)
            scale = min(COLUMN_MM / picture.width, PICTURE_MM / picture.height)
            bottom = -9 - (PICTURE_MM + picture.height * scale) / 2
            sheet.picture(picture, (COLUMN_MM - picture.width * scale) / 2, bottom, scale)
            sheet.paragraph(picture.caption, 0, -10 - PICTURE_MM, 3.9, COLUMN_MM)
