"""A game's summary in words, the same in the terminal, on the screen and in the report."""

from collections.abc import Sequence
from datetime import datetime

from companion.journal.records import Family, Summary
from companion.rules import RULESETS
from companion.rules.spelling import counted, sentence

MISSIONS = {"pond": "Hold the pond", "king": "Guard the king"}
GUESSED = "The result is a guess: a question was never answered"
CHANGES = {
    "added": "Added",
    "updated": "Brought up to date",
    "restored": "Put back as in the backup",
    "unchanged": "Already in the log",
}


def who(summary: Summary) -> str:
    """The players, as in "Ann v Bo"."""
    return " v ".join(summary.players)


def result(summary: Summary) -> str:
    """Who won."""
    if summary.winner_seat is not None:
        return f"{summary.winner} {'probably won' if summary.guessed else 'won'}"
    return ("Probably a draw" if summary.guessed else "A draw") if summary.finished else "Unfinished"


def day(moment: datetime) -> str:
    """The local date."""
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y}"


def length(summary: Summary) -> str:
    """How long the game was."""
    if summary.by_hand:
        return "logged afterwards"
    return counted(summary.turn, "turn") + (f" in {counted(summary.minutes, 'minute')}" if summary.minutes else "")


def family_rules(family: Family | None, players: Sequence[str]) -> list[str]:
    """Each family rule in a few words.

    >>> family_rules(Family("pond", 6, (0, 5), gentle=True), ["Ann", "Bo"])
    ['Hold the pond', '6 rounds', '5 extra points for Bo', 'Gentle wounds']
    """
    if family is None:
        return []
    extras = [(name, extra) for name, extra in zip(players, family.extra_points, strict=False) if extra]
    return [
        *([MISSIONS[family.mission]] if family.mission in MISSIONS else []),
        *([counted(family.rounds, "round")] if family.rounds else []),
        *(f"{counted(extra, 'extra point')} for {name}" for name, extra in extras),
        *(["Gentle wounds"] if family.gentle else []),
    ]


def count(summary: Summary) -> list[str]:
    """The count that decided a game, if one did."""
    held, lost = zip(*summary.counts, strict=True) if summary.counts else ((), ())
    parts = [f"Held the pond: {_each(summary, held)}"] if any(held) else []
    unit = "Points" if RULESETS[summary.game].uses_fingers else "Fighters"
    return parts + ([f"{unit} lost: {_each(summary, lost)}"] if lost else [])


def _each(summary: Summary, numbers: Sequence[float]) -> str:
    return ", ".join(map("{} {:g}".format, summary.players, numbers))


def details(summary: Summary) -> str:
    """The game's length, its family rules, the points, and anything odd about its record."""
    parts = [sentence(length(summary)), *family_rules(summary.family, summary.players), *count(summary)]
    if summary.scores:
        parts.append(f"Points{' won' * bool(summary.counts)}: {_each(summary, summary.scores)}")
    if summary.guessed:
        parts.append(GUESSED)
    if summary.split_from:
        parts.append(f"It branches off from game {summary.split_from}")
    return ". ".join(parts) + "."
