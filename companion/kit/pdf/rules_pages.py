"""Each game's rules on one page, in two columns, in the largest type that fits."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import accumulate

from companion.kit.art.picture import box
from companion.kit.art.shapes import CREAM, INK, RED, TEAL, shade
from companion.kit.content import rules_text
from companion.kit.content.rules_text import Rule, RulesPage, Section
from companion.kit.pdf.fonts import text_width, wrap
from companion.kit.pdf.sheet import BOTTOM, LEADING, LEFT, WIDTH, Page, Sheet

GUTTER_MM = 7.0
COLUMN_MM = (WIDTH - GUTTER_MM) / 2
LARGEST_TYPE_MM = 4.0
RULING_INK = shade(TEAL, -0.5)
RULING_INDENT_MM = 2.4


@dataclass(frozen=True)
class _Block:
    """Something of known height, which draws itself downward from the origin."""

    height: float
    draw: Callable[[Sheet], object]
    may_end_column: bool = False


def rules_pages() -> list[Page]:
    return [partial(_page, page) for page in (*rules_text.pages().values(), rules_text.FAMILY)]


def _page(page: RulesPage, sheet: Sheet) -> None:
    top = sheet.heading(page.title, page.tagline)
    if page.has_rulings:
        sheet.text(rules_text.ABOUT_RULINGS, LEFT, BOTTOM + 6, 3, colour=RULING_INK)
    size = LARGEST_TYPE_MM
    while True:
        blocks = [block for section in page.sections for block in _blocks(section, size)]
        ends = list(accumulate(block.height for block in blocks))
        breaks = [n for n, block in enumerate(blocks) if block.may_end_column]
        height, split = min((max(ends[n], ends[-1] - ends[n]), n + 1) for n in breaks)
        if height <= top - BOTTOM - 10:
            break
        size -= 0.05
    for x, column in ((LEFT, blocks[:split]), (LEFT + COLUMN_MM + GUTTER_MM, blocks[split:])):
        y = top
        for block in column:
            with sheet.at(x, y):
                block.draw(sheet)
            y -= block.height


def _blocks(section: Section, size: float) -> list[_Block]:
    blocks = [
        _Block(size * 2.1, lambda sheet: sheet.text(section.heading, 0, -size * 1.6, size * 1.3, bold=True, colour=RED))
    ]
    if picture := section.picture:
        scale = min(1, size / 3.6) * COLUMN_MM / picture.width
        left, height = (COLUMN_MM - picture.width * scale) / 2, picture.height * scale
        blocks.append(_Block(height + 1.5, lambda sheet: sheet.picture(picture, left, -height, scale)))
    if section.table:
        blocks.append(_Block(len(section.table) * size * 1.4 + 1.5, partial(_table, section.table, size)))
    return blocks + [_rule(rule, size) for rule in section.rules]


def _rule(rule: Rule, size: float) -> _Block:
    text = f"{rules_text.RULING}: {rule.text}" if rule.ruling else rule.text
    indent = RULING_INDENT_MM * rule.ruling
    height = len(wrap(text, size, COLUMN_MM - indent)) * size * LEADING

    def draw(sheet: Sheet) -> None:
        sheet.paragraph(text, indent, 0, size, COLUMN_MM - indent, colour=RULING_INK if rule.ruling else INK)
        if rule.ruling:
            sheet.rule((0.5, -0.8), (0.5, 0.2 - height), 0.7, TEAL)

    return _Block(height + size * 0.3, draw, may_end_column=True)


def _table(rows: tuple[tuple[str, ...], ...], size: float, sheet: Sheet) -> None:
    widths = [max(text_width(cell, size, bold=True) for cell in column) + size for column in zip(*rows, strict=True)]
    stretch = COLUMN_MM / sum(widths)
    lefts = [1 + left * stretch for left in accumulate(widths[:-1], initial=0.0)]
    for number, row in enumerate(rows):
        y = -(number + 1) * size * 1.4
        if number % 2:
            sheet.draw([box(0, y, COLUMN_MM, size * 1.4, CREAM, None)])
        for x, cell in zip(lefts, row, strict=True):
            sheet.text(cell, x, y + size * 0.38, size * min(1, stretch), bold=number == 0)
