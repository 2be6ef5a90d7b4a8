"""Logging a game that was played without the app, and correcting it."""

import math
from collections.abc import Sequence
from datetime import date, datetime
from typing import Any

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import tidy_name
from companion.journal.records import (
    AFTERWARDS,
    EARLIEST_YEAR,
    MAX_NUMBER,
    OWN_PHOTO,
    TICK,
    TYPED_TIME,
    GameRecord,
    Summary,
    later_than,
    new_id,
    now,
    tidy_notes,
)
from companion.journal.storage.merging import add_players_of, with_result_of
from companion.journal.storage.photos import jpeg_of
from companion.journal.storage.sql import Tables
from companion.rules import GameName
from companion.rules.options import PLAYERS, TITLES
from companion.rules.spelling import key, listed


def log_game(
    journal: Journal,
    game: GameName,
    players: Sequence[str],
    winner: str | None,
    scores: Sequence[float] = (),
    day: date | None = None,
    notes: str = "",
) -> str:
    """Store a result, and give its id. Without a winner it was a draw, and without a day it was today."""
    started = _start_of(day or date.today())
    # `updated` must differ from `started`, even on a coarse clock: see Summary.local_start.
    blank = Summary(new_id(), game, (), started, now() + TICK, AFTERWARDS, finished=True, notes=tidy_notes(notes))
    return journal.add(GameRecord(_with_result(journal, blank, players, winner, scores)))


def edit_game(
    journal: Journal,
    game_id: str,
    game: GameName,
    players: Sequence[str],
    winner: str | None,
    scores: Sequence[float],
    day: date,
) -> None:
    """Replace the result of a game that was logged afterwards. Its id, notes and photo stay."""
    old = editable(journal.summary(game_id))
    # On the same day it keeps its time, and so its place among that day's games.
    started = _in_its_own_zone(old) if day == old.local_start.date() else _start_of(day)
    moved = replace(old, game=game, started=started, updated=later_than(old.updated), source=AFTERWARDS)
    new = _with_result(journal, moved, players, winner, scores)

    def store(tables: Tables) -> None:
        stored = tables.summary(game_id)
        if stored is None:
            raise CompanionError(f"Game {game_id} has just been deleted. Log it again.")
        tables.put_summary(with_result_of(stored, new))
        add_players_of(tables, new)

    journal.writer.write(store)
    journal.writer.back_up_soon()


def editable(summary: Summary) -> Summary:
    """The summary, if its game was logged afterwards. Otherwise raises CompanionError."""
    if not summary.by_hand:
        raise CompanionError(
            f"Game {summary.id} was refereed move by move, so its result cannot be edited. "
            "Change a name with `companion games rename`, or add a note with `companion games notes`."
        )
    return summary


def carried_over(old: Summary, players: Sequence[str]) -> tuple[str | None, list[float]]:
    """The winner and the points, once a game's players are changed to these.

    A player who stays keeps their own. Each new name takes the place of one that went, in order, as when a name was
    mistyped. The winner is None after a draw, or if they went and nobody took their place.
    """
    old_seats = {key(name): seat for seat, name in enumerate(old.players)}
    vacated = iter(seat for name, seat in old_seats.items() if name not in map(key, players))
    seats = [old_seats[key(name)] if key(name) in old_seats else next(vacated, None) for name in players]
    scores = [0.0 if seat is None else old.scores[seat] for seat in seats] if old.scores else []
    return None if old.winner_seat is None else dict(zip(seats, players, strict=True)).get(old.winner_seat), scores


def set_photo(journal: Journal, game_id: str, picture: Any | None) -> None:
    """Give a game that was logged afterwards a photo, from a BGR array; or with None, remove it."""
    editable(journal.summary(game_id))
    jpeg = b"" if picture is None else jpeg_of(picture)
    journal.writer.write(lambda tables: tables.put_picture(game_id, OWN_PHOTO, jpeg))
    journal.writer.back_up_soon()


def read_day(text: str) -> date:
    """A typed date on which a game can have been played. Only year-month-day is never ambiguous."""
    try:
        day = datetime.strptime(text.strip().replace("/", "-").replace(".", "-"), "%Y-%m-%d").date()
    except ValueError:
        raise CompanionError(f"'{text}' is not a date. Write year-month-day, like 2025-03-31.") from None
    if not date(EARLIEST_YEAR + 1, 1, 1) <= day <= date.today():
        raise CompanionError(f"No game can have been played on {day}. Give a day from {EARLIEST_YEAR + 1} to today.")
    return day


def _with_result(
    journal: Journal, summary: Summary, players: Sequence[str], winner: str | None, scores: Sequence[float]
) -> Summary:
    """The summary with these players, winner and points, if they fit its game and each other."""
    game = summary.game
    names = tuple(profile.name if (profile := journal.player(name)) else tidy_name(name) for name in players)
    keys, seats = [key(name) for name in names], PLAYERS[game]
    if len(set(keys)) < len(keys):
        raise CompanionError("Two players have the same name. Give each their own.")
    if len(names) not in seats:
        raise CompanionError(f"{TITLES[game]} is for {seats[0]} to {seats[-1]} players. Name everyone who played.")
    if winner is not None and key(winner) not in keys:
        raise CompanionError(f"{winner} did not play. The winner must be {listed(names, 'or')}.")
    if len(scores) not in (0, len(names)) or not all(math.isfinite(n) and 0 <= n <= MAX_NUMBER for n in scores):
        raise CompanionError("Those points do not fit. Give each player a number from 0 up, or give none at all.")
    return replace(
        summary,
        players=names,
        winner_seat=None if winner is None else keys.index(key(winner)),
        scores=tuple(map(float, scores)) if any(scores) else (),
    )


def _start_of(day: date) -> datetime:
    """A moment on that day, with this time zone's offset, which is stored. Today's games keep their order."""
    return (now() if day == date.today() else datetime.combine(day, TYPED_TIME)).astimezone()


def _in_its_own_zone(summary: Summary) -> datetime:
    """`started`, with the offset in which it reads as `local_start`."""
    started = summary.started
    return started if started.replace(tzinfo=None) == summary.local_start else started.astimezone()
