"""The battle report: one HTML file that needs nothing else."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

import jinja2

from companion.journal.journal import Journal
from companion.journal.records import RESULT_PHOTO, Summary
from companion.journal.report import summary_text
from companion.journal.report.keepsake import Side, keepsake_of
from companion.journal.report.maps import WIDTH, maps_of
from companion.journal.report.turns import CALLED
from companion.journal.stats.army_stats import army_stats_of
from companion.journal.stats.heroes import hero_of
from companion.primitives import Rgb
from companion.rules import RULESETS, Figure, Game, Point, Setup, name_of
from companion.rules.options import TITLES, uses_fingers
from companion.rules.spelling import counted, sentence

NOBODY = Side("Nobody", 0, (150, 146, 152))


class Shape(Protocol):
    """A polygon, or with no fill a line, in the unit square with y upward."""

    @property
    def points(self) -> Sequence[Point]: ...
    @property
    def fill(self) -> Rgb | None: ...
    @property
    def stroke(self) -> Rgb | None: ...
    @property
    def width(self) -> float: ...


Artist = Callable[[Setup, Figure, Rgb], tuple[Shape, ...]]  # Draws a figure of a game, in its army's colour.


class _Gallery:
    """Each drawing once, however many maps show it."""

    def __init__(self, artist: Artist, armies: dict[str | None, Side]) -> None:
        self._artist, self._armies = artist, armies
        self._numbers: dict[tuple[Shape, ...], int] = {}

    def number(self, setup: Setup, figure: Figure) -> int:
        drawing = self._artist(setup, figure, self._armies[figure.player].colour)
        return self._numbers.setdefault(drawing, len(self._numbers))

    def drawings(self) -> list[Sequence[Shape]]:
        return list(self._numbers)


def write_report(journal: Journal, game_id: str, artist: Artist) -> bytes:
    """A game's report: its folds and its story, with every plain move folded away beneath."""
    kept = keepsake_of(journal, game_id)
    summary, game, told = kept.summary, kept.game, kept.chapters
    hero = hero_of(game) if game and game.state.outcome else None
    armies: dict[str | None, Side] = {None: NOBODY, **{side.name: side for side in kept.sides}}
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("companion.journal.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(points=_points, css=_css, n=lambda number: f"{number:.4g}", sentence=sentence, jpeg=_address)
    pages.globals.update(width=WIDTH, armies=armies, gallery=_Gallery(artist, armies), setup=game and game.setup)
    page = pages.get_template("report.html").render(
        summary=summary,
        cells=[_cells(summary, game, side.seat) for side in kept.sides],
        portraits=kept.portraits,
        hero_id=hero and hero.figure.id,
        hero=hero and (sentence(name_of(game.state, hero.figure.id)), hero.deeds) if game else None,
        on_board=RULESETS[summary.game].on_board,
        called=CALLED,
        result_photo=RESULT_PHOTO,
        title=TITLES[summary.game],
        headlines=summary_text,
        reason=game.state.outcome.reason if game and game.state.outcome else "",
        turns=list(zip(told, maps_of(told) if told else [], strict=True)),
        photos=kept.photos,
    )
    return page.encode()


def _cells(summary: Summary, game: Game | None, seat: int) -> dict[str, str]:
    points = {"Points": f"{summary.scores[seat]:g}"} if summary.scores else {}
    if game is None:
        return points
    name = game.setup.players[seat].name
    army = [figure for figure in game.state.figures.values() if figure.player == name]
    cells = {"Standing": f"{sum(figure.state == 'standing' for figure in army)} of {len(army)}"}
    if uses_fingers(game.setup):
        army_stats = [each for each in army_stats_of(game.actions) if each.seat == seat]
        cells["Dealt"] = counted(sum(each.dealt for each in army_stats), "indignity", "indignities")
        cells["Taken"] = counted(sum(each.suffered for each in army_stats), "indignity", "indignities")
        if fingers := round(sum(each.fingers for each in army_stats), 1):
            cells["Travelled"] = counted(fingers, "finger")
    return cells | points


def _address(jpeg: bytes) -> str:
    return f"data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 3):.4g},{round(y, 3):.4g}" for x, y in points)


def _css(colour: Rgb | None) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour) if colour else "none"
