"""The folding instructions, laid out on pages."""

import math
from collections.abc import Sequence
from functools import partial

from companion.kit.content import folding_steps
from companion.kit.content.step_parts import KEY, Model
from companion.kit.pdf.sheet import BOTTOM, FAINT, LEFT, TOP, WIDTH, Page, Sheet

TITLE_MM = 14.0
CAPTION_MM = 15.0
KEY_MM = 10.0


def fold_pages() -> list[Page]:
    return [partial(_page, models) for models in folding_steps.pages()]


def _page(models: Sequence[Model], sheet: Sheet) -> None:
    rows = [math.ceil(len(model.steps) / model.columns) for model in models]
    row_mm = (TOP - BOTTOM - KEY_MM - TITLE_MM * len(models)) / sum(rows)
    top = TOP
    for model, depth in zip(models, rows, strict=True):
        sheet.text(model.title, LEFT, top - 6, 6.5, bold=True)
        sheet.text(model.paper, LEFT, top - 11.5, 3.4)
        top -= TITLE_MM
        cell_mm = WIDTH / model.columns
        for number, step in enumerate(model.steps):
            row, column = divmod(number, model.columns)
            scale = min((cell_mm - 3) / step.width, (row_mm - CAPTION_MM) / step.height)
            x, y = LEFT + column * cell_mm, top - row * row_mm - step.height * scale
            sheet.picture(step, x + (cell_mm - step.width * scale) / 2, y, scale)
            sheet.step_number(model.first_number + number, x + 2.9, y - 3.2, 2.9)
            sheet.paragraph(step.caption, x + 7, y - 0.8, 3.2, cell_mm - 10)
        top -= depth * row_mm
    sheet.text(KEY, 0, BOTTOM + 6, 3.2, "centre", colour=FAINT)
