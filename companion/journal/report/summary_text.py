"""A game's summary in words, the same in the terminal, on the screen and in the report."""

from datetime import datetime

from companion.journal.records import Summary
from companion.rules.spelling import counted, sentence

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
        return f"{summary.winner} won"
    return "A draw" if summary.finished else "Unfinished"


def day(moment: datetime) -> str:
    """The local date."""
    local = moment.astimezone()
    return f"{local.day} {local:%b %Y}"


def length(summary: Summary) -> str:
    """How long the game was."""
    if summary.by_hand:
        return "logged afterwards"
    return counted(summary.turn, "turn") + (f" in {counted(summary.minutes, 'minute')}" if summary.minutes else "")


def details(summary: Summary) -> str:
    """The game's length, the points, and anything odd about its record."""
    parts = [sentence(length(summary))]
    if summary.scores:
        parts.append("Points: " + ", ".join(map("{} {:g}".format, summary.players, summary.scores)))
    if summary.split_from:
        parts.append(f"It branches off from game {summary.split_from}")
    return ". ".join(parts) + "."
