"""Named figures' careers, and the titles that they earn. All is worked out from the finished games."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from companion.journal.journal import Journal
from companion.journal.records import Summary, Veteran
from companion.journal.stats.deeds import Deeds
from companion.journal.stats.totals import army_stats_by_game
from companion.journal.storage.sql import Tables
from companion.rules.spelling import counted


class Battle(NamedTuple):
    """One figure's part in one finished game."""

    game: Summary
    won: bool
    deeds: Deeds


@dataclass
class Career:
    """A named figure's battles, and its titles in the order in which it earned them."""

    veteran: Veteran
    fought: list[Battle] = field(default_factory=list)
    won: int = 0
    felled: int = 0
    titles: tuple[str, ...] = ()
    new_titles: tuple[str, ...] = ()  # Those earned in the last of `fought`.

    @property
    def battles(self) -> int:
        """How many finished games it was in."""
        return len(self.fought)

    @property
    def styled(self) -> str:
        """Its name with its latest title, such as "Stripes the Mighty"."""
        return " ".join((self.veteran.name, *self.titles[-1:]))

    @property
    def record(self) -> str:
        """The career in a few words."""
        if not self.fought:
            return "No battles yet"
        return f"{counted(self.battles, 'battle')}, {self.won} won, {counted(self.felled, 'enemy', 'enemies')} beaten"

    def add(self, battle: Battle) -> None:
        """Count one more battle, and award what it earned."""
        self.fought.append(battle)
        self.won += battle.won
        self.felled += battle.deeds.felled
        self.new_titles = tuple(
            name for name, title in TITLES.items() if name not in self.titles and title.is_earned(self, battle)
        )
        self.titles += self.new_titles


class Title(NamedTuple):
    """What a title is given for, in words and as a test made after each battle. A title is never lost."""

    reason: str
    is_earned: Callable[[Career, Battle], bool]


# From the commonest to the rarest, so that of two earned together the rarer goes after the name.
TITLES = {
    "the Bold": Title("Beat an enemy", lambda career, _: career.felled >= 1),
    "the Plucky": Title("Keep going through 3 battles without a win", lambda c, _: c.battles - c.won >= 3),
    "the Untouched": Title(
        "Beat an enemy and win, without a scratch", lambda _, b: b.won and b.deeds.felled > 0 and not b.deeds.suffered
    ),
    "the Survivor": Title("Win as the last of its army", lambda _, b: b.won and b.deeds.stood_alone),
    "the Giant Tamer": Title("Beat an enemy worth twice as much", lambda _, b: b.deeds.giants > 0),
    "the Whirlwind": Title("Beat 3 enemies in one battle", lambda _, b: b.deeds.felled >= 3),
    "the Champion": Title("Win 5 battles", lambda career, _: career.won >= 5),
    "the Mighty": Title("Beat 10 enemies", lambda career, _: career.felled >= 10),
    "the Legend": Title("Fight 20 battles", lambda career, _: career.battles >= 20),
}


def careers(journal: Journal) -> list[Career]:
    """Every named figure's career: the most famous first, and the retired last."""
    found = {career.veteran.id: career for career in _careers(journal, journal.games()).values()}
    return sorted(
        found.values(), key=lambda each: (each.veteran.retired, -each.won, -each.felled, -each.battles, each.styled)
    )


def careers_in(journal: Journal, game_id: str) -> dict[str, Career]:
    """The careers of a game's named figures, by figure id, as they stood when it ended, or stand while it goes on."""
    game = journal.summary(journal.stored_id(game_id))
    if not game.veterans:
        return {}
    so_far = _careers(journal, [each for each in journal.games() if _order(each) <= _order(game) or not game.finished])
    found = {figure_id: so_far[veteran_id] for figure_id, veteran_id in game.veterans if veteran_id in so_far}
    for career in () if game.finished else found.values():
        career.new_titles = ()
    return found


def _order(game: Summary) -> tuple[float, str]:
    """Battles count in the order in which they ended."""
    return game.updated.timestamp(), game.id


def _careers(journal: Journal, games: Sequence[Summary]) -> dict[str, Career]:
    """The careers over these games, under every id that a figure has."""
    found: dict[str, Career] = {}
    for veteran in journal.writer.try_read(Tables.veterans) or ():
        found |= dict.fromkeys(veteran.ids, Career(veteran))
    for veteran_id, battle in _battles(journal, games) if found else ():
        if veteran_id in found:
            found[veteran_id].add(battle)
    return found


def _battles(journal: Journal, games: Sequence[Summary]) -> Iterator[tuple[str, Battle]]:
    fought = sorted((game for game in games if game.finished and game.veterans), key=_order)
    armies = army_stats_by_game(journal, fought)
    for game in fought:
        links = dict(game.veterans)
        for army in armies.get(game.id, ()):
            for figure_id, deeds in army.named.items():
                if figure_id in links:
                    yield links[figure_id], Battle(game, army.seat == game.winner_seat, deeds)
