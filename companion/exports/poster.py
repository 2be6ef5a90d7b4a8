"""The poster: one sheet with a game's folds, its turning points and a medal for each player. Lengths are in mm."""

import math
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from calibration.fitting.paper import paper_size_mm
from companion.journal import RESULT_PHOTO, Fold, Keepsake, Side, TurningPoint, day, family_rules, length, result, who
from companion.kit.art.figures import draw_figure
from companion.kit.art.medals import burst, medal
from companion.kit.art.missions import crown, pond
from companion.kit.art.picture import box
from companion.kit.art.portraits import portrait
from companion.kit.art.shapes import CREAM, GREY, INK, RED, WHITE, Drawing, mirrored, placed, shade
from companion.kit.pdf.sheet import BOTTOM, FAINT, LEFT, TOP, WIDTH, Sheet, one_page
from companion.rules import Figure, options, ruleset
from companion.rules.spelling import sentence

GAP = 4.0
HEADING = 38.0  # The height of the result and the lines round it.
STORY = 76.0  # The height of the turning points.
BAND = 24.0  # The height of a player's name and medal.
CAPTION = 10.0  # The height of the words under a fold.
SMALLEST_FOLD = 25.0  # A close-up narrower than this shows nothing, so a large army loses its least famous instead.
LARGEST_FOLD = 58.0  # A portrait's pixels would show beyond this.
MOST_LETTERS = 260  # Of a story or the notes: more would be too small to read.


def write_poster(kept: Keepsake, paper: str) -> bytes:
    """The PDF."""
    return one_page(f"{who(kept.summary)}, {day(kept.summary.local_start)}", paper_size_mm(paper), partial(_page, kept))


def _page(kept: Keepsake, sheet: Sheet) -> None:
    _heading(kept, sheet)
    top, across = TOP - HEADING, 3 if len(kept.sides) in (3, 5, 6) else 2
    down = math.ceil(len(kept.sides) / across)
    room = top - BOTTOM - STORY - 2 * GAP if kept.game else down * (BAND + GAP) - GAP
    width, height = (WIDTH + GAP) / across - GAP, (room + GAP) / down - GAP
    for side in kept.sides:
        row, column = divmod(side.seat, across)
        with sheet.at(LEFT + column * (width + GAP), top - row * (height + GAP)):
            _side(kept, side, sheet, width, height)
    if kept.game:
        _story(kept, sheet, BOTTOM + STORY + GAP)
    else:
        _photo_and_notes(kept, sheet, top - room - GAP)
    sheet.text("Indignity Companion", 0, BOTTOM + 0.7, 2.4, "centre", colour=FAINT)


def _heading(kept: Keepsake, sheet: Sheet) -> None:
    summary, outcome = kept.summary, kept.game.state.outcome if kept.game else None
    about = [options.TITLES[summary.game], *family_rules(summary.family, summary.players), day(summary.local_start)]
    sheet.text("  •  ".join(about), 0, TOP - 4, 4.2, "centre", bold=True, colour=RED)
    won = summary.winner_seat is not None
    headline = sentence(result(summary)) + "!" if summary.finished else "The story so far"
    sheet.text(headline, 0, TOP - 22, 18, "centre", bold=True, within=WIDTH - 48)
    for x in (LEFT, -LEFT - 20) if won else ():
        sheet.draw(placed(crown(), x, TOP - 26, 20))
    why = [sentence(outcome.reason) if outcome else "", "" if summary.by_hand else length(summary)]
    sheet.text(". ".join(filter(None, [sentence(who(summary)), *why])) + ".", 0, TOP - 32, 4.2, "centre")


def _side(kept: Keepsake, side: Side, sheet: Sheet, width: float, height: float) -> None:
    """A player's panel, hanging from the origin."""
    sheet.draw([box(0, -height, width, height, CREAM, None), box(0, -BAND, width, BAND, shade(side.colour, 0.7), None)])
    sheet.draw([box(0, -height, width, height, None, side.colour, 0.7)])
    left = BAND - 1 if side.medal else GAP
    sheet.text(sentence(side.name), left, -8.5, 7, bold=True, within=width - left - 2)
    if side.medal:
        sheet.draw(placed(medal(side.colour, side.seat == kept.summary.winner_seat), 1, 1 - BAND, BAND - 2))
        sheet.text(side.medal.title, left, -15, 5, bold=True, colour=shade(side.colour, -0.45), within=width - left - 2)
        sheet.text(side.medal.reason, left, -20.3, 3.6, within=width - left - 2)
    _folds(kept, side.folds, sheet, width - 2, height - BAND - 2)


def _folds(kept: Keepsake, folds: Sequence[Fold], sheet: Sheet, width: float, height: float) -> None:
    def grid(count: int) -> tuple[float, int]:
        """The largest close-up that so many can have, and how many then go across."""
        return max((min(width / n - 2, height / math.ceil(count / n) - CAPTION - 2), n) for n in range(1, count + 1))

    if not folds:
        return
    least = min(SMALLEST_FOLD, grid(1)[0])
    count = max(n for n in range(1, len(folds) + 1) if grid(n)[0] >= least)
    size, across = grid(count)
    size, down = min(size, LARGEST_FOLD), math.ceil(count / across)
    for number, fold in enumerate(folds[:count]):
        row, column = divmod(number, across)
        in_row = min(across, count - row * across)
        x = 1 + width / 2 + (column - (in_row - 1) / 2) * width / across
        y = -BAND - 2 - (row + 0.5) * height / down - (size - CAPTION) / 2
        _face(kept, fold.figure, sheet, x - size / 2, y, size)
        sheet.fitted(fold.name, x, y - 2.6, 3.8, (width / across - 1, 4.6), bold=True)
        sheet.fitted(fold.deeds, x, y - 7.4, 2.7, (width / across - 1, 5.4))


def _face(kept: Keepsake, figure: Figure, sheet: Sheet, x: float, y: float, size: float, flip: bool = False) -> None:
    """A figure's photo, or without one its drawing."""
    if jpeg := kept.portraits.get(figure.id):
        sheet.photo(jpeg, x, y, size, size)
    else:
        drawing = _drawing(kept, figure)
        sheet.draw(placed(mirrored(drawing, 0.5) if flip else drawing, x, y, size))


def _drawing(kept: Keepsake, figure: Figure) -> Drawing:
    assert kept.game
    if ruleset(kept.game.setup).on_board:
        return portrait(figure.kind or figure.id, figure.player is None)
    colour = next((side.colour for side in kept.sides if side.name == figure.player), GREY)
    return draw_figure(kept.game.setup, figure, colour)


def _story(kept: Keepsake, sheet: Sheet, top: float) -> None:
    width, height = (WIDTH + GAP) / 3 - GAP, 38.0
    for number, point in enumerate(kept.turning_points):
        with sheet.at((number - (len(kept.turning_points) - 1) / 2) * (width + GAP) - width / 2, top):
            sheet.step_number(number + 1, 3.2, -4.2, 3.2)
            sheet.text(point.title, 8, -4.2, 4.4, bold=True, within=width - 8)
            sheet.text(f"Turn {point.turn}" if point.turn else "The start", 8, -7.8, 2.9, colour=FAINT)
            with sheet.at(0, -10 - height):
                _scene(kept, point, sheet, width, height)
            room = STORY - height - 13
            sheet.fitted(_clipped(point.story), width / 2, -11.5 - height - room / 2, 3.6, (width, room))


def _scene(kept: Keepsake, point: TurningPoint, sheet: Sheet, width: float, height: float) -> None:
    """Who struck whom. Without a blow, it is the table's photo, or a figure of each side."""
    pair = [figure for figure in (point.striker, point.victim) if figure]
    if not pair and point.turn in kept.photos:
        sheet.photo(kept.photos[point.turn], 0, 0, width, height)
        return
    sheet.draw([box(0, 0, width, height, WHITE, INK, 0.4)])
    assert kept.game
    if not pair and point.turn and options.mission(kept.game.setup) == "pond":
        sheet.draw(placed(pond(), (width - height) / 2 + 2, 2, height - 4))
        return
    size, shown = width / 2 - 3, pair or [side.folds[0].figure for side in kept.sides if side.folds][:2]
    for x, figure in zip((2, width - 2 - size), shown, strict=False):
        _face(kept, replace(figure, damage=figure.damage if x > 2 else 0), sheet, x, (height - size) / 2, size, x == 2)
    if pair:
        sheet.draw(placed(burst(), width / 2 - 7, height / 2 - 7, 14))


def _photo_and_notes(kept: Keepsake, sheet: Sheet, top: float) -> None:
    """A game that was logged afterwards has no folds to show. Without a photo either, there is room for a drawing."""
    height = min(top - BOTTOM - 36, WIDTH * 0.75)
    if jpeg := kept.photos.get(RESULT_PHOTO):
        sheet.photo(jpeg, LEFT, top - height, WIDTH, height)
    else:
        sheet.draw([box(LEFT, top - height, WIDTH, height, None, FAINT, 0.4)])
        sheet.text("Draw the battle here", 0, top - height + 4, 4, "centre", colour=FAINT)
    sheet.fitted(_clipped(kept.summary.notes), 0, top - height - 16, 5, (WIDTH, 26))


def _clipped(text: str) -> str:
    return text if len(text) <= MOST_LETTERS else f"{text[: MOST_LETTERS - 1]}…"
