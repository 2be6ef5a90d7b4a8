"""The printed kit, put together as one PDF."""

import io
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path

from reportlab.lib.units import mm
from reportlab.pdfgen.canvas import Canvas

from calibration.fitting.paper import paper_size_mm
from calibration.markers.layout import RULER_MM
from companion.errors import CompanionError
from companion.kit.art.creatures import creature
from companion.kit.art.picture import box
from companion.kit.art.shapes import BLUE, CREAM, RED, mirrored, placed
from companion.kit.pdf.card_pages import card_pages
from companion.kit.pdf.cradle_page import cradle_pages
from companion.kit.pdf.dizzy_pages import board_pages, tile_pages
from companion.kit.pdf.fold_pages import fold_pages
from companion.kit.pdf.mission_page import mission_pages
from companion.kit.pdf.quick_start_page import quick_start_pages
from companion.kit.pdf.rules_pages import rules_pages
from companion.kit.pdf.sheet import BOTTOM, FAINT, LEFT, WIDTH, Page, Sheet
from companion.kit.pdf.table_pages import Measured, ruler_pages, table_pages
from companion.kit.pdf.template_pages import template_pages
from companion.rules import Content, built_in
from companion.userdata.files import write_atomically

Progress = Callable[[int, int], object]  # Takes the pages drawn so far, and how many there will be.

USUAL_BOARD = (3, 4)
# Each part's name, then its title and what it is for.
PARTS = {
    "markers": ("Corner markers and centre sheet", "They show the camera the table."),
    "rulers": ("Finger rulers", "Your own finger, in paper."),
    "cards": ("Answer cards", "Yes, no, end turn and undo. Show one to the camera in place of a tap."),
    "quickstart": ("Quick start", "Your first game, on one page."),
    "folding": ("How to make the creatures", "Frog, crane, flapping crane, tiger and giant crab."),
    "templates": ("Tiger and crab templates", "Full size, to cut out or draw round."),
    "cradle": ("Phone cradle", "Cut from a cereal box, to hold a phone at the right tilt."),
    "missions": ("Pond and crowns", "For Hold the pond, and Guard the king."),
    "rules": ("The rules", "Four games and the family rules, a page each."),
    "board": ("Dizzy Dancing board", "The dance floor."),
    "tiles": ("Dizzy Dancing tiles", "Dancers and props. Thick paper is best, if you have it."),
}
FIRST_GAME = ("markers", "quickstart", "templates")  # The part called `first` stands for these.


def write_kit(
    path: Path,
    paper: str = "a4",
    players: Sequence[Measured] = (),
    content: Content | None = None,
    board: tuple[int, int] = USUAL_BOARD,
    only: Collection[str] = (),
    progress: Progress = lambda done, pages: None,
) -> int:
    """Write the PDF and give its number of pages.

    `content` supplies the tiles, and is the built-in cast if left out. `only` names some of PARTS; without it, all
    of them follow a cover. `progress` is called after each page.
    """
    size_mm, parts = paper_size_mm(paper), _parts(only, players, content, board)
    write_atomically(path, _render(parts, size_mm, progress))
    return sum(map(len, parts.values()))


def page_count(only: Collection[str], players: Sequence[Measured] = (), content: Content | None = None) -> int:
    """How many pages `write_kit` would make, with the usual board."""
    return sum(map(len, _parts(only, players, content, USUAL_BOARD).values()))


def _parts(
    only: Collection[str], players: Sequence[Measured], content: Content | None, board: tuple[int, int]
) -> dict[tuple[str, str], list[Page]]:
    only = [part for name in only for part in (FIRST_GAME if name == "first" else (name,))]
    if unknown := [name for name in only if name not in PARTS]:
        raise CompanionError(f"The kit has no part called {unknown[0]!r}. Choose from first, {', '.join(PARTS)}.")
    content = content or built_in()
    makers: dict[str, Callable[[], list[Page]]] = {
        "markers": table_pages,
        "rulers": partial(ruler_pages, players),
        "cards": card_pages,
        "quickstart": quick_start_pages,
        "folding": fold_pages,
        "templates": template_pages,
        "cradle": cradle_pages,
        "missions": mission_pages,
        "rules": rules_pages,
        "board": partial(board_pages, *board),
        "tiles": partial(tile_pages, [*content.characters.values(), *content.props.values()]),
    }
    parts = {PARTS[name]: make() for name, make in makers.items() if name in only or not only}
    return parts if only else {("Start here", ""): [partial(_cover, parts)], **parts}


def _render(parts: dict[tuple[str, str], list[Page]], size_mm: tuple[float, float], progress: Progress) -> bytes:
    file = io.BytesIO()
    canvas = Canvas(file, pagesize=(size_mm[0] * mm, size_mm[1] * mm), invariant=True, lang="en")
    canvas.setTitle("Indignity Companion: the printed kit")
    canvas.setAuthor("Indignity Companion")
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    for (title, _), pages in parts.items():
        for page in pages:
            if page is pages[0]:
                canvas.bookmarkPage(title)
                canvas.addOutlineEntry(title, title)
            canvas.translate(size_mm[0] / 2 * mm, size_mm[1] / 2 * mm)
            canvas.scale(mm, mm)
            sheet = Sheet(canvas)
            page(sheet)
            sheet.text(f"page {canvas.getPageNumber()}", 0, BOTTOM + 0.7, 2.4, "centre", colour=FAINT)
            progress(canvas.getPageNumber(), sum(map(len, parts.values())))
            canvas.showPage()
    canvas.save()
    return file.getvalue()


def _cover(parts: dict[tuple[str, str], list[Page]], sheet: Sheet) -> None:
    sheet.text("Indignity", 0, 102, 27, "centre", bold=True)
    sheet.text("and three other ways to be unkind to paper", 0, 88, 6, "centre", colour=RED)
    for kind, damage, x, y, size in (
        ("flapping_crane", 0, -70, 48, 34),
        ("giant_crab", 0, -94, 8, 46),
        ("tiger", 1, -47, 6, 38),
    ):
        shapes = creature(kind, damage, RED)
        sheet.draw(placed(shapes if kind == "giant_crab" else mirrored(shapes, 0.5), x, y, size))
    for kind, damage, x, y, size in (
        ("frog", 0, -3, 8, 17),
        ("crane", 1, 16, 6, 40),
        ("tiger", 0, 56, 6, 38),
        ("frog", 1, 44, 58, 17),
    ):
        sheet.draw(placed(creature(kind, damage, BLUE), x, y, size))
    sheet.rule((LEFT + 1, 7.5), (-LEFT - 1, 7.5), 0.6)

    sheet.draw([box(LEFT, -27, WIDTH, 26, CREAM, None)])
    sheet.text("Print at 100 % (actual size), on one side of the paper.", 0, -10, 5.6, "centre", bold=True)
    text = (
        "“Fit to page” shrinks the markers, and then every measurement is wrong. To check, hold a real ruler against "
        f"the {RULER_MM:g} mm line on the centre sheet. Black and white is fine. Shiny paper is not."
    )
    sheet.paragraph(text, 0, -13.5, 3.7, WIDTH - 16, "centre")
    _contents(parts, sheet)


def _contents(parts: dict[tuple[str, str], list[Page]], sheet: Sheet) -> None:
    first, y = 2, -34.0
    for (title, purpose), pages in parts.items():
        last = first + len(pages) - 1
        sheet.text(f"{first}–{last}" if last > first else str(first), -62, y, 4, "right", bold=True, colour=RED)
        sheet.text(title, -56, y, 4, bold=True)
        sheet.text(purpose, -56, y - 3.6, 3)
        first, y = last + 1, y - 8.3
