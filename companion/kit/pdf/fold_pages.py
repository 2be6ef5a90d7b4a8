"""The folding instructions, laid out on pages."""

from collections.abc import Sequence
from functools import partial

from companion.kit.art.shapes import GRID, INK, RED, WHITE, oval
from companion.kit.content import folding_steps
from companion.kit.pdf.sheet import BOTTOM, FAINT, LEFT, TOP, WIDTH, Page, Sheet

TITLE_MM = 14.0
CAPTION_MM = 19.0
KEY_MM = 10.0


def fold_pages() -> list[Page]:
    return [partial(_page, models) for models in folding_steps.pages()]


def _page(models: Sequence[folding_steps.Model], sheet: Sheet) -> None:
    across = [3 if len(model.steps) % 3 == 0 else 4 for model in models]
    rows = [-(-len(model.steps) // columns) for model, columns in zip(models, across, strict=True)]
    row_mm = (TOP - BOTTOM - KEY_MM - TITLE_MM * len(models)) / sum(rows)
    top = TOP
    for model, columns, depth in zip(models, across, rows, strict=True):
        sheet.text(model.title, LEFT, top - 6, 6.5, bold=True)
        sheet.text(model.paper, LEFT, top - 11.5, 3.4)
        top -= TITLE_MM
        cell_mm = WIDTH / columns
        side_mm = min(cell_mm - 3, row_mm - CAPTION_MM)
        for number, step in enumerate(model.steps):
            x, y = LEFT + number % columns * cell_mm, top - number // columns * row_mm - side_mm
            sheet.picture(step, x + (cell_mm - side_mm) / 2, y, side_mm / GRID)
            sheet.draw([oval(x + 2.8, y - 3.2, 2.7, 2.7, RED, None)])
            sheet.text(str(number + 1), x + 2.8, y - 4.5, 3.7, "centre", bold=True, colour=WHITE)
            sheet.paragraph(step.caption, x + 7, y - 0.8, 3.2, cell_mm - 9, colour=INK)
        top -= depth * row_mm
    sheet.text(folding_steps.KEY, 0, BOTTOM + 6, 3.2, "centre", colour=FAINT)
