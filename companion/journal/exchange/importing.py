"""Importing games. A file is read and checked whole before the log is touched."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.exchange.json_format import MAX_BYTES, Archive, read_archive
from companion.journal.journal import Journal, record_of
from companion.journal.names import renamed
from companion.journal.records import FACE, OWN_PHOTO, PORTRAIT, RESULT_PHOTO, GameRecord, id_from
from companion.journal.storage import rows
from companion.journal.storage.merging import Merged, merge_game, merge_picture, merge_player
from companion.journal.storage.photos import fitted
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import merge_veterans
from companion.rules import Content, Game, built_in
from companion.rules.notation.reading import read_game
from companion.rules.notation.writing import write_game
from companion.rules.spelling import key

SNIFF_BYTES = 4096
WRONG_WAY = {
    "SQLite format 3": "is a whole log or a backup. Bring it back with `companion games restore`",
    "<": "is a web page. Import a game's json or game file instead",
    "game id,": "is a spreadsheet, which holds too little to import. Import a json export instead",
}


class Imported(NamedTuple):
    """What became of each game in a file, and the lines of notation that the rules refused."""

    games: list[Merged]
    refused: list[tuple[int, str]]


def import_file(journal: Journal, path: Path, load_content: Callable[[], Content] = built_in) -> Imported:
    """Add a JSON export or a game in notation, whatever its file is called. Doing it twice adds nothing."""
    try:
        with path.open("rb") as file:
            start = file.read(SNIFF_BYTES)
            opening = start.decode(json.detect_encoding(start), errors="ignore").lstrip()
            for sign, advice in WRONG_WAY.items():
                if opening.startswith(sign):
                    raise CompanionError(f"{path.name} {advice}.")
            if path.stat().st_size > MAX_BYTES or len(data := start + file.read(MAX_BYTES)) > MAX_BYTES:
                raise CompanionError(f"{path.name} is over {MAX_BYTES >> 20} MB, which no export is. Choose another.")
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Give a json or game file.") from error
    if not opening:
        raise CompanionError(f"{path.name} is empty. Export it again.")
    if opening.startswith(("{", "[")):
        return Imported(_add_archive(journal, read_archive(data, path.name)), [])
    content = load_content()
    played = read_game(data, path.name, content)
    return Imported(
        [_already_here(journal, opening, played.game, content) or _add(journal, played.game)], list(played.refused)
    )


def _add_archive(journal: Journal, archive: Archive) -> list[Merged]:
    def add(tables: Tables) -> list[Merged]:
        merge_veterans(tables, [named.figure for named in archive.figures])
        for named in archive.figures:
            if named.portrait:
                merge_picture(tables, named.figure.id, FACE, fitted(named.portrait))
        merged = [_merge_with_pictures(tables, record) for record in archive.games]
        # An old export must not bring back a name that has been changed since.
        there = {key(name) for record in archive.games for name in record.summary.players}
        here = {key(name) for each in merged if (game := tables.summary(each.game_id)) for name in game.players}
        for profile in archive.players:
            if key(profile.name) not in there - here:
                merge_player(tables, profile)
        return merged

    merged = journal.writer.write(add)
    for record, (game_id, _) in zip(archive.games, merged, strict=True):
        for turn, jpeg in record.photos.items():
            if record.summary.by_hand and turn == RESULT_PHOTO:
                continue
            if journal.album.photo(game_id, turn) is None and not journal.album.add(game_id, turn, jpeg):
                raise CompanionError("The games are in, but not all their photos. Free some space and import again.")
    journal.writer.back_up_soon()
    return merged


def _merge_with_pictures(tables: Tables, record: GameRecord) -> Merged:
    merged = merge_game(tables, record)
    for figure_id, jpeg in record.portraits.items():
        merge_picture(tables, merged.game_id, PORTRAIT + figure_id, fitted(jpeg))
    if record.summary.by_hand and RESULT_PHOTO in record.photos:
        merge_picture(tables, merged.game_id, OWN_PHOTO, fitted(record.photos[RESULT_PHOTO]))
    return merged


def _add(journal: Journal, game: Game) -> Merged:
    """Notation has no id, so one is made from the actions. Importing the same game again then adds nothing."""
    record = record_of(game, "notation", id_from(rows.encode(game.actions)))
    record = replace(record, summary=replace(record.summary, put_away=not record.summary.finished))
    merged = journal.writer.write(lambda tables: merge_game(tables, record))
    journal.writer.back_up_soon()
    return merged


def _already_here(journal: Journal, opening: str, game: Game, content: Content) -> Merged | None:
    """The game that this notation was exported from, unless somebody has changed the moves."""
    heading = re.match(r"# Game (\w+),", opening)
    game_id = heading[1] if heading else None
    for summary in journal.games(game_id) if game_id else ():
        if summary.id == game_id and not summary.by_hand:
            ours = read_game(write_game(journal.replay(summary.id)).encode(), summary.id, content).game
            names = dict(zip((player.name for player in game.setup.players), summary.players, strict=False))
            if [renamed(action, names) for action in game.actions] == ours.actions[: len(game.actions)]:
                return Merged(summary.id, "unchanged")
    return None
