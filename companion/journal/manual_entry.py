"""Logging a game that was played without the app."""

import math
from collections.abc import Sequence
from datetime import date, datetime, time

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.names import tidy_name
from companion.journal.records import EARLIEST_YEAR, MAX_NUMBER, GameRecord, Summary, new_id, now, tidy_notes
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
    names = tuple(known.name if (known := journal.player(name)) else tidy_name(name) for name in players)
    keys, seats = [key(name) for name in names], PLAYERS[game]
    if len(set(keys)) < len(keys):
        raise CompanionError("Two players have the same name. Give each their own.")
    if len(names) not in seats:
        raise CompanionError(f"{TITLES[game]} is for {seats[0]} to {seats[-1]} players. Name everyone who played.")
    if winner is not None and key(winner) not in keys:
        raise CompanionError(f"{winner} did not play. The winner must be {listed(names, 'or')}.")
    if len(scores) not in (0, len(names)) or not all(math.isfinite(n) and 0 <= n <= MAX_NUMBER for n in scores):
        raise CompanionError("Those points do not fit. Give each player a number from 0 up, or give none at all.")
    moment = _moment(day)
    summary = Summary(
        new_id(),
        game,
        names,
        started=moment,
        updated=moment,
        source="afterwards",
        finished=True,
        winner_seat=None if winner is None else keys.index(key(winner)),
        scores=tuple(map(float, scores)) if any(scores) else (),
        notes=tidy_notes(notes),
    )
    return journal.add(GameRecord(summary))


def read_day(text: str) -> date:
    """A typed date on which a game can have been played. Only year-month-day is never ambiguous."""
    try:
        day = datetime.strptime(text.strip().replace("/", "-").replace(".", "-"), "%Y-%m-%d").date()
    except ValueError:
        raise CompanionError(f"'{text}' is not a date. Write year-month-day, like 2025-03-31.") from None
    if not date(EARLIEST_YEAR + 1, 1, 1) <= day <= date.today():
        raise CompanionError(f"No game can have been played on {day}. Give a day from {EARLIEST_YEAR + 1} to today.")
    return day


def _moment(day: date | None) -> datetime:
    if day is None or day == date.today():
        return now()
    return datetime.combine(day, time(12)).astimezone()  # Noon is the same day in most other time zones.
