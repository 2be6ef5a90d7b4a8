"""The battle report: one HTML file that needs nothing else."""

import base64
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Protocol

import jinja2
from PIL import ImageColor

from companion.journal.journal import Journal
from companion.journal.pictures import photos_of
from companion.journal.records import RESULT_PHOTO
from companion.journal.report import summary_text
from companion.journal.report.maps import WIDTH, maps_of
from companion.journal.report.turns import CALLED, chapters
from companion.journal.stats.army_stats import army_stats_of
from companion.journal.stats.heroes import hero_of
from companion.primitives import Rgb
from companion.rules import RULESETS, Figure, Game, Player, Point, Setup, name_of
from companion.rules.options import TITLES, uses_fingers
from companion.rules.spelling import counted, sentence

PAPERS: dict[str, Rgb] = {
    "red": (214, 72, 58),
    "blue": (72, 122, 196),
    "green": (104, 166, 94),
    "yellow": (226, 176, 44),
    "purple": (146, 104, 180),
    "orange": (240, 148, 56),
}
NOBODY: Rgb = (150, 146, 152)
SOFTEN = 0.25  # Towards grey, so that even white paper shows on the page.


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


class Army(NamedTuple):
    """A player's line in the report's table."""

    name: str
    seat: int
    colour: Rgb
    cells: dict[str, str]


class _Gallery:
    """Each drawing once, however many maps show it."""

    def __init__(self, artist: Artist, armies: dict[str | None, Army]) -> None:
        self._artist, self._armies = artist, armies
        self._numbers: dict[tuple[Shape, ...], int] = {}

    def number(self, setup: Setup, figure: Figure) -> int:
        drawing = self._artist(setup, figure, self._armies[figure.player].colour)
        return self._numbers.setdefault(drawing, len(self._numbers))

    def drawings(self) -> list[Sequence[Shape]]:
        return list(self._numbers)


def write_report(journal: Journal, game_id: str, artist: Artist) -> bytes:
    """A game's report, with a map, its story and its photo for each turn."""
    summary = journal.summary(game_id)
    game = None if summary.by_hand else journal.replay(game_id)
    told = chapters(game) if game else []
    hero = hero_of(game) if game and game.state.outcome else None
    armies: dict[str | None, Army] = {None: Army("Nobody", 0, NOBODY, {})}
    for seat, player in enumerate(game.setup.players if game else map(Player, summary.players)):
        cells = _cells(game, seat) if game else {}
        if summary.scores:
            cells["Points"] = f"{summary.scores[seat]:g}"
        armies[player.name] = Army(player.name, seat, _colour(player, seat), cells)
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("companion.journal.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    pages.filters.update(points=_points, css=_css, n=lambda number: f"{number:.4g}", sentence=sentence)
    pages.globals.update(width=WIDTH, armies=armies, gallery=_Gallery(artist, armies), setup=game and game.setup)
    page = pages.get_template("report.html").render(
        summary=summary,
        hero=hero and (sentence(name_of(game.state, hero.figure.id)), hero.deeds) if game else None,
        on_board=RULESETS[summary.game].on_board,
        called=CALLED,
        result_photo=RESULT_PHOTO,
        title=TITLES[summary.game],
        headlines=summary_text,
        reason=game.state.outcome.reason if game and game.state.outcome else "",
        turns=list(zip(told, maps_of(told) if told else [], strict=True)),
        photos={turn: base64.b64encode(jpeg).decode() for turn, jpeg in photos_of(journal, summary).items()},
    )
    return page.encode()


def _cells(game: Game, seat: int) -> dict[str, str]:
    name = game.setup.players[seat].name
    army = [figure for figure in game.state.figures.values() if figure.player == name]
    cells = {"Standing": f"{sum(figure.state == 'standing' for figure in army)} of {len(army)}"}
    if uses_fingers(game.setup):
        army_stats = [each for each in army_stats_of(game.actions) if each.seat == seat]
        cells["Dealt"] = counted(sum(each.dealt for each in army_stats), "indignity", "indignities")
        cells["Suffered"] = counted(sum(each.suffered for each in army_stats), "indignity", "indignities")
        if fingers := round(sum(each.fingers for each in army_stats), 1):
            cells["Travelled"] = counted(fingers, "finger")
    return cells


def _colour(player: Player, seat: int) -> Rgb:
    """The paper's colour; or the one that the player is named after; or the seat's."""
    for word in (player.colour, player.name):
        if word.lower() in PAPERS:
            return PAPERS[word.lower()]
        try:
            red, green, blue = (round(part + (128 - part) * SOFTEN) for part in ImageColor.getrgb(word)[:3])
        except ValueError:
            continue
        return min(red, 255), min(green, 255), min(blue, 255)
    return list(PAPERS.values())[seat % len(PAPERS)]


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{round(x, 3):.4g},{round(y, 3):.4g}" for x, y in points)


def _css(colour: Rgb | None) -> str:
    return "#{:02x}{:02x}{:02x}".format(*colour) if colour else "none"
