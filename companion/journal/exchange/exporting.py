"""Exporting games in each format."""

import re
import unicodedata
from datetime import date
from pathlib import Path
from typing import Literal, get_args

from companion.errors import CompanionError
from companion.journal.exchange.csv_format import actions_csv, results_csv
from companion.journal.exchange.json_format import write_archive
from companion.journal.journal import Journal
from companion.journal.records import Summary
from companion.journal.report import summary_text
from companion.journal.report.report import Artist, write_report
from companion.rules.notation.writing import write_game
from companion.rules.spelling import listed
from companion.userdata.files import write_atomically

LogFormat = Literal["json", "game", "csv", "html"]
Format = Literal[LogFormat, "poster"]  # A poster is drawn outside the journal, with the kit.

ENDINGS = {"poster": "pdf"}  # Any other format's file ends in its name.
MAX_NAME_PART = 20  # Characters of each player's name in a file's. Paths on Windows are short.


def export_game(journal: Journal, game_id: str, form: LogFormat, artist: Artist) -> bytes:
    """One game, as the bytes of a file."""
    summary = journal.summary(game_id)
    match form:
        case "json":
            return write_archive(journal, [summary])
        case "game":
            return notation_of(journal, summary).encode()
        case "csv":
            return results_csv([summary]) if summary.by_hand else actions_csv(journal.record(game_id))
        case "html":
            return write_report(journal, game_id, artist)


def export_games(journal: Journal, form: Format, search: str = "") -> bytes:
    """The whole log, or the games that a search finds."""
    games = journal.games(search)[::-1]
    if form == "json":
        return write_archive(journal, games, everyone=not search)
    if form == "csv":
        return results_csv(games)
    raise CompanionError(f"A {form} file holds one game. Give a game's id, or choose json or csv.")


def notation_of(journal: Journal, summary: Summary) -> str:
    """A game in the notation. Its heading lets an import see that the log has the game already."""
    notes = "".join(f"# {line}\n" for line in summary.notes.splitlines())
    heading = f"# Game {summary.id}, {summary_text.day(summary.local_start)}\n{notes}"
    return heading + write_game(journal.replay(summary.id))


def format_of(typed: str, path: Path | None) -> Format:
    """The format that was asked for; or the one that a file's ending suggests; or JSON."""
    formats: dict[str, Format] = {each: each for each in get_args(Format)}
    if typed and typed.lower() not in formats:
        raise CompanionError(f"There is no format called {typed}. Choose {listed(list(formats), 'or')}.")
    by_ending = {ENDINGS.get(each, each): each for each in formats.values()}
    return formats[typed.lower()] if typed else by_ending.get(path.suffix[1:].lower() if path else "", "json")


def file_name(summary: Summary | None, form: str) -> str:
    """A name for a game's file, or the whole log's, that is a valid file name on every system."""
    ending = ENDINGS.get(form, form)
    if summary is None:
        return f"{date.today()}-all-games.{ending}"
    players = "-v-".join(filter(None, map(_plain, summary.players[:4]))) or summary.game
    return f"{summary.local_start:%Y-%m-%d}-{players}-{summary.id[:6]}.{ending}"


def save_export(journal: Journal, path: Path, data: bytes) -> None:
    """Write a file, but never over the log or one of its backups."""
    place = path.resolve()
    if place.is_relative_to(journal.folder.resolve()) and ".sqlite" in place.name.lower():
        raise CompanionError(f"{path} belongs to the log itself. Choose another file.")
    write_atomically(path, data)


def _plain(name: str) -> str:
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", name))
    return "_".join(words)[:MAX_NAME_PART].encode()[: 2 * MAX_NAME_PART].decode(errors="ignore")
