"""Indignity's points, tallied from game to game between the same players."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import takewhile
from typing import NamedTuple

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import party_of
from companion.journal.records import Summary
from companion.rules import RULESETS, GameName
from companion.rules.spelling import key, listed

SCORED_GAMES = tuple(name for name, each in RULESETS.items() if each.scores_series)
LOSING_STREAK = 3  # After this many losses in a row, a player could do with a head start.


class Series(NamedTuple):
    """The finished games since these players last started afresh, oldest first."""

    players: tuple[str, ...]
    games: tuple[Summary, ...]

    def scored(self, player: str) -> list[float]:
        """A player's points in each game."""
        return [dict(zip(map(key, game.players), game.scores, strict=False)).get(key(player), 0) for game in self.games]

    @property
    def points(self) -> dict[str, float]:
        """Each player's total."""
        return {player: sum(self.scored(player)) for player in self.players}

    @property
    def wins(self) -> dict[str, int]:
        """How many of the games each player won."""
        winners = [key(game.players[game.winner_seat]) for game in self.games if game.winner_seat is not None]
        return {player: winners.count(key(player)) for player in self.players}


class Streak(NamedTuple):
    """A player's run of losses."""

    player: str
    lost: int


def series_between(journal: Journal, players: Iterable[str], game: GameName | None = None) -> Series:
    """The series that these players are in, which may have no games yet. With `game`, all theirs of that game."""
    names = tuple(players)
    if game:
        played = (each for each in journal.games_between(names) if each.finished and each.game == game)
        return Series(names, tuple(played)[::-1])
    return _current(names, journal.games_between(names))


def every_series(journal: Journal) -> list[Series]:
    """Each series under way, the most recently played first."""
    parties: defaultdict[str, list[Summary]] = defaultdict(list)
    for game in journal.games():
        parties[party_of(game.players)].append(game)
    return [found for games in parties.values() if (found := _current(games[0].players, games)).games]


def start_afresh(journal: Journal, players: Sequence[str]) -> None:
    """End these players' series, so that their next game begins a new one."""
    games = series_between(journal, players).games
    if not games:
        raise CompanionError(f"{listed(players)} have no series under way. Their next game of Indignity begins one.")
    journal.close_series(games[-1].id)


def losing_streak(journal: Journal, players: Iterable[str]) -> Streak | None:
    """The player who lost the last three or more games between exactly these players. A draw is no loss.

    Of several, it is the one who has gone longest without a win or a draw.
    """
    names = tuple(players)
    played = [game for game in journal.games_between(names) if game.finished]
    winners = [None if game.winner_seat is None else key(game.players[game.winner_seat]) for game in played]
    losses = {name: next((n for n, w in enumerate(winners) if w in (None, key(name))), len(winners)) for name in names}
    streaks = (Streak(name, lost) for name, lost in losses.items() if lost >= LOSING_STREAK)
    return max(streaks, key=lambda streak: streak.lost, default=None)


def _current(players: tuple[str, ...], newest_first: Iterable[Summary]) -> Series:
    scored = (game for game in newest_first if game.finished and game.game in SCORED_GAMES)
    return Series(players, tuple(takewhile(lambda game: not game.closes_series, scored))[::-1])
