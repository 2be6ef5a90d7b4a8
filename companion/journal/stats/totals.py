"""Totals over the finished games."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cache, partial
from itertools import combinations

from msgspec import Struct

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.records import Summary
from companion.journal.stats.army_stats import ArmyStats, army_stats_of
from companion.journal.storage.sql import Tables
from companion.rules import GameName, spelling

GAMES_AT_A_TIME = 200  # Counting holds the log, so a game in play gets to save between batches.


class Tally(Struct):
    """The record of a player, or of the armies that held a kind of creature."""

    name: str
    played: int = 0
    won: int = 0
    drawn: int = 0
    lost: int = 0
    indignities_dealt: int = 0
    indignities_suffered: int = 0
    fingers_travelled: float = 0.0

    def add_result(self, seat: int, winner_seat: int | None, times: int = 1) -> None:
        """Count more games, played from this seat."""
        self.played += times
        if winner_seat is None:
            self.drawn += times
        elif winner_seat == seat:
            self.won += times
        else:
            self.lost += times

    def add_army(self, army: ArmyStats) -> None:
        """Count what some figures did in one game."""
        self.indignities_dealt += army.dealt
        self.indignities_suffered += army.suffered
        self.fingers_travelled += army.fingers


class Rivalry(Struct):
    """Two players' games at the same table. Those that neither won were drawn, or won by somebody else."""

    players: tuple[str, str]
    wins: list[int]
    played: int = 0


class Statistics(Struct):
    """Each list has the most played first."""

    games: int
    players: list[Tally]
    head_to_head: list[Rivalry]
    creatures: list[Tally]
    against_computer: "Statistics | None" = None  # The games with a computer seat, which none of the above count.


def statistics(journal: Journal, game: GameName | None = None) -> Statistics:
    """The totals for one of the four games, or for all."""
    games = [summary for summary in journal.games() if summary.finished and game in (None, summary.game)]
    army_stats = army_stats_by_game(journal, games)
    apart = {game_id for game_id, armies in army_stats.items() if any(army.computer for army in armies)}
    totals = _totals([summary for summary in games if summary.id not in apart], army_stats)
    if practice := [summary for summary in games if summary.id in apart]:
        totals.against_computer = _totals(practice, army_stats)
    return totals


def _totals(games: list[Summary], army_stats: dict[str, list[ArmyStats]]) -> Statistics:
    key = cache(spelling.key)
    players: dict[str, Tally] = {}
    creatures: dict[str, Tally] = {}
    rivalries: dict[tuple[str, str], Rivalry] = {}

    @cache
    def player(name: str) -> Tally:
        return players.setdefault(key(name), Tally(name))

    @cache
    def creature(kind: str) -> Tally:
        name = kind.replace("_", " ")
        return creatures.setdefault(key(name), Tally(name))

    # A family's games have few different line-ups, so each result is counted once, with how often it came.
    for (names, winner_seat), times in Counter((summary.players, summary.winner_seat) for summary in games).items():
        for seat, name in enumerate(names):
            player(name).add_result(seat, winner_seat, times)
        seated = sorted((key(name), seat) for seat, name in enumerate(names))
        for (one, one_seat), (other, other_seat) in combinations(seated, 2):
            rivalry = rivalries.setdefault((one, other), Rivalry((players[one].name, players[other].name), [0, 0]))
            rivalry.played += times
            rivalry.wins[0] += times * (winner_seat == one_seat)
            rivalry.wins[1] += times * (winner_seat == other_seat)
    for summary in games:
        for army in army_stats.get(summary.id, ()):
            player(summary.players[army.seat]).add_army(army)
            if army.kind:
                tally = creature(army.kind)
                tally.add_result(army.seat, summary.winner_seat)
                tally.add_army(army)
    return Statistics(
        len(games),
        _ranked(players.values()),
        sorted(rivalries.values(), key=lambda rivalry: -rivalry.played),
        _ranked(creatures.values()),
    )


def _ranked(tallies: Iterable[Tally]) -> list[Tally]:
    ranked = sorted(tallies, key=lambda tally: (-tally.played, -tally.won, tally.name))
    for tally in ranked:
        tally.fingers_travelled = round(tally.fingers_travelled, 1)
    return ranked


def army_stats_by_game(journal: Journal, games: list[Summary]) -> dict[str, list[ArmyStats]]:
    """Each game's totals, by id. They are stored when a game ends; any that an older app left out are stored now."""
    found = journal.writer.read(Tables.army_stats)
    for game in games:
        if game.id in journal.writer.unsaved.games:
            found[game.id] = army_stats_of(step.action for step in journal.record(game.id).steps)
    missing = [game.id for game in games if game.id not in found and not game.by_hand]
    for start in range(0, len(missing), GAMES_AT_A_TIME):
        batch = missing[start : start + GAMES_AT_A_TIME]
        counted = journal.writer.read(partial(_count, batch))
        found |= {summary.id: totals for summary, totals in counted}
        with suppress(CompanionError):  # A read-only log still has statistics.
            journal.writer.write(partial(_store, counted))
    return found


def _count(game_ids: list[str], tables: Tables) -> list[tuple[Summary, list[ArmyStats]]]:
    counted = []
    for game_id in game_ids:
        with suppress(CompanionError):  # Its steps are from a newer app. Its result still counts.
            if record := tables.record(game_id):
                counted.append((record.summary, army_stats_of(step.action for step in record.steps)))
    return counted


def _store(counted: list[tuple[Summary, list[ArmyStats]]], tables: Tables) -> None:
    for summary, totals in counted:
        tables.put_army_stats(summary, totals)
