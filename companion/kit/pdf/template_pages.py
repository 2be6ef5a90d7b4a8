"""Full-size templates for the tiger and the giant crab."""

from companion.kit.art.shapes import INK, WHITE, placed
from companion.kit.content.cut_outs import CRAB, TIGER, Template
from companion.kit.pdf.sheet import FAINT, LEFT, Page, Sheet

PEN_MM = 0.5
TIGER_AT_MM, CRAB_AT_MM = 52.0, -66.0  # The height of each row's middle.


def template_pages() -> list[Page]:
    return [_page]


def _page(sheet: Sheet) -> None:
    sheet.heading(
        "Tiger and giant crab, full size",
        "Cut round the outside, and bend on the dashes. Draw round a half on your own folded paper. "
        "Or print this page on paper of your army's colour, and cut out the whole ones.",
    )
    _row(sheet, TIGER, "tiger", TIGER_AT_MM)
    _row(sheet, CRAB, "crab", CRAB_AT_MM)


def _row(sheet: Sheet, template: Template, name: str, y: float) -> None:
    """The half, to draw round, and beside it the whole, to cut out."""
    top = max(point[1] for point in template.outline)
    half_x, whole_x = LEFT + 60, 35.0
    sheet.draw(placed(template.half(WHITE, PEN_MM), half_x, y))
    with sheet.at(half_x - 2, y - 4, 90):
        sheet.text("THIS EDGE ON THE FOLD", 0, 0, 3.6, "centre", bold=True, colour=INK)
        sheet.text(f"half a {name}: draw round me", 0, 5, 3.2, "centre", colour=FAINT)
    sheet.draw(placed(template.whole(WHITE, PEN_MM), whole_x, y))
    if template is TIGER:  # It is folded in half to stand, while the crab lies open.
        sheet.fold_line((whole_x, y + top), (whole_x, y - top))
