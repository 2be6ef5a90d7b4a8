"""What is worth keeping of one game, for the report and the poster to lay out."""

from collections import Counter
from typing import NamedTuple

from PIL import ImageColor

from companion.journal.journal import Journal
from companion.journal.named_figures import replay_with_todays_names
from companion.journal.pictures import photos_of, portraits
from companion.journal.records import Summary
from companion.journal.report.turning_points import TurningPoint, turning_points
from companion.journal.report.turns import Chapter, chapters
from companion.journal.stats.careers import Career, careers_in
from companion.journal.stats.deeds import deeds_of, events_of
from companion.journal.stats.heroes import in_words
from companion.journal.stats.medals import CHAMPION, GOOD_SPORT, Medal, medals_of
from companion.primitives import Rgb
from companion.rules import Figure, Game, Player, kind_name, queries
from companion.rules.spelling import sentence

PAPERS: dict[str, Rgb] = {
    "red": (214, 72, 58),
    "blue": (72, 122, 196),
    "green": (104, 166, 94),
    "yellow": (226, 176, 44),
    "purple": (146, 104, 180),
    "orange": (240, 148, 56),
}
CROWD = 4  # So many of a kind would fill a page by themselves.
SOFTEN = 0.25  # Towards grey, so that even white paper shows on the page.


class Fold(NamedTuple):
    """A figure as it began the game."""

    figure: Figure
    name: str  # With its latest title. Without a name of its own, its kind.
    deeds: str  # Empty if it did no harm.


class Side(NamedTuple):
    """A player and their army."""

    name: str
    seat: int
    colour: Rgb
    medal: Medal | None = None  # None until the game is over.
    folds: tuple[Fold, ...] = ()  # The named first, and then by what they cost and what they did.


class Keepsake(NamedTuple):
    summary: Summary
    game: Game | None  # None if it was logged afterwards.
    chapters: list[Chapter]
    sides: list[Side]
    turning_points: list[TurningPoint]
    portraits: dict[str, bytes]  # JPEGs, by figure.
    photos: dict[int, bytes]  # JPEGs, by turn.


def keepsake_of(journal: Journal, game_id: str) -> Keepsake:
    """A game's sides, medals, turning points and pictures."""
    summary = journal.summary(game_id)
    photos = photos_of(journal, summary)
    if summary.by_hand:
        sides = [
            Side(name, seat, _colour(Player(name), seat), CHAMPION if seat == summary.winner_seat else GOOD_SPORT)
            for seat, name in enumerate(summary.players)
        ]
        return Keepsake(summary, None, [], sides, [], {}, photos)
    game = replay_with_todays_names(journal, game_id)
    told, medals = chapters(game), medals_of(game) if summary.finished else {}
    folds = _folds(game, careers_in(journal, game_id))
    sides = [
        Side(
            player.name,
            seat,
            _colour(player, seat),
            medals.get(player.name),
            _without_repeats([fold for fold in folds if fold.figure.player == player.name]),
        )
        for seat, player in enumerate(game.setup.players)
    ]
    return Keepsake(summary, game, told, sides, turning_points(told), portraits(journal, game_id), photos)


def _folds(game: Game, careers: dict[str, Career]) -> list[Fold]:
    opening, done = game.states[0], deeds_of(events_of(game))

    def fame(figure: Figure) -> tuple[object, ...]:
        return bool(figure.name), figure.king, queries.worth(opening, figure), done[figure.id].merit

    def name(figure: Figure) -> str:
        plain = sentence(kind_name(figure.kind or figure.id)) + " king" * figure.king
        return careers[figure.id].styled if figure.id in careers else figure.name or plain

    return [
        Fold(figure, name(figure), in_words(game.setup, done[figure.id]) if any(done[figure.id].merit) else "")
        for figure in sorted(opening.figures.values(), key=fame, reverse=True)
    ]


def _without_repeats(folds: list[Fold]) -> tuple[Fold, ...]:
    """A crowd of one kind, such as the frogs, is shown by its best, with how many there were."""
    alike = Counter(fold.name for fold in folds)
    best = {fold.name: fold for fold in reversed(folds)}
    return tuple(
        fold if alike[fold.name] < CROWD else fold._replace(name=f"{fold.name} × {alike[fold.name]}", deeds="")
        for fold in folds
        if alike[fold.name] < CROWD or best[fold.name] is fold
    )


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
