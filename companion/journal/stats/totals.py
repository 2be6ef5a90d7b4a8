"""Totals over the finished games."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from itertools import combinations

import msgspec
from msgspec import Struct

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.records import Summary
from companion.journal.stats.army_stats import ArmyStats, army_stats_of
from companion.journal.storage.sql import Tables
from companion.rules import GameName, spelling
from companion.rules.errors import RulesError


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

    def add(self, game: Summary, seat: int, deeds: Iterable[ArmyStats]) -> None:
        """Count one more game, played from this seat."""
        self.played += 1
        self.won += game.winner_seat == seat
        self.drawn += game.winner_seat is None
        self.lost += game.winner_seat not in (seat, None)
        for each in deeds:
            self.indignities_dealt += each.dealt
            self.indignities_suffered += each.suffered
            self.fingers_travelled += each.fingers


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


def statistics(journal: Journal, game: GameName | None = None) -> Statistics:
    """The totals for one of the four games, or for all."""
    games = [summary for summary in journal.games() if summary.finished and game in (None, summary.game)]
    deeds = _deeds(journal, games)
    key = cache(spelling.key)
    players: dict[str, Tally] = {}
    creatures: dict[str, Tally] = {}
    rivalries: dict[tuple[str, str], Rivalry] = {}
    for summary in games:
        done = deeds.get(summary.id, [])
        for seat, name in enumerate(summary.players):
            players.setdefault(key(name), Tally(name)).add(summary, seat, (each for each in done if each.seat == seat))
        for each in done:
            if each.kind:
                name = each.kind.replace("_", " ")
                creatures.setdefault(key(name), Tally(name)).add(summary, each.seat, [each])
        seated = sorted((key(name), seat) for seat, name in enumerate(summary.players))
        for (one, one_seat), (other, other_seat) in combinations(seated, 2):
            rivalry = rivalries.setdefault((one, other), Rivalry((players[one].name, players[other].name), [0, 0]))
            rivalry.played += 1
            rivalry.wins[0] += summary.winner_seat == one_seat
            rivalry.wins[1] += summary.winner_seat == other_seat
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


def _deeds(journal: Journal, games: list[Summary]) -> dict[str, list[ArmyStats]]:
    """Each game is replayed once, and its deeds are kept beside it."""
    kept, decode = journal.keeper.read(Tables.deeds), msgspec.json.Decoder(list[ArmyStats]).decode
    deeds, fresh = {}, []
    for summary in games:
        try:
            deeds[summary.id] = decode(kept[summary.id])
        except (KeyError, ValueError, msgspec.DecodeError):
            with suppress(CompanionError, RulesError):  # It was logged afterwards, or has just been deleted.
                deeds[summary.id] = army_stats_of(journal.replay(summary.id))
                fresh.append(summary)

    def keep(tables: Tables) -> None:
        for summary in fresh:
            tables.put_deeds(summary, msgspec.json.encode(deeds[summary.id]))

    if fresh:
        with suppress(CompanionError):
            journal.keeper.write(keep)
    return deeds
