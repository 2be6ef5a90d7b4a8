"""The JSON export: the format that loses nothing."""

import json
import re
from collections.abc import Iterable
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.exchange.validation import UnsoundError, check_player, check_record, check_veteran
from companion.journal.journal import Journal
from companion.journal.names import without_folders
from companion.journal.pictures import photos_of, portrait_of
from companion.journal.records import PORTRAIT, GameRecord, PlayerProfile, Stored, Summary, Veteran
from companion.journal.storage import rows
from companion.journal.storage.sql import Tables
from companion.rules.spelling import key

FORMAT: Literal["indignity-companion-games"] = "indignity-companion-games"
VERSION: Literal[2] = 2  # Version 1 lacks named figures, portraits and family rules.
MAX_BYTES = 512 * 2**20  # All the photos and thousands of games, and still within a tablet's memory.
MAX_DETAIL = 160  # Characters of a decoder's complaint, which may quote the file at any length.
# Scripts may refer to the schema's definitions, so these keep their released names whatever the classes are called.
SCHEMA_NAMES = {
    "PlayerProfile": "Known",
    "GameRecord": "Entry",
    "LoggedAction": "companion.journal.records.Step",
    "Step": "companion.rules.commands.Step",
}


class NamedFigure(Stored, frozen=True):
    """A figure with a name, and its latest portrait as a JPEG."""

    figure: Veteran
    portrait: bytes | None = None


class Archive(Stored, frozen=True):
    """Games from Indignity Companion's log, and those who played them."""

    format: Literal["indignity-companion-games"]
    version: Literal[1, 2]
    players: tuple[PlayerProfile, ...]
    games: tuple[GameRecord, ...]
    figures: tuple[NamedFigure, ...] = ()


class _Label(msgspec.Struct):
    format: Any = None
    version: Any = None


def export_schema() -> dict[str, Any]:
    """The JSON Schema of an export."""
    text = json.dumps(msgspec.json.schema(Archive))
    for name, released in SCHEMA_NAMES.items():
        text = re.sub(rf'(?<=\$defs/){name}(?=")|(?<="){name}(?=": {{"title")', released, text)
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **json.loads(text)}


def write_archive(journal: Journal, games: Iterable[Summary], everyone: bool = False) -> bytes:
    """An export of these games, with their pictures, players and named figures. `everyone` adds all the others."""
    records = tuple(_exported(journal, game.id) for game in games)
    names = {key(name) for record in records for name in record.summary.players}
    players = tuple(profile for profile in journal.players() if everyone or key(profile.name) in names)
    fought = {veteran_id for record in records for _, veteran_id in record.summary.veterans}
    veterans = [each for each in journal.writer.try_read(Tables.veterans) or () if everyone or fought & {*each.ids}]
    figures = tuple(NamedFigure(veteran, portrait_of(journal, veteran.id)) for veteran in veterans)
    data = rows.encode(Archive(FORMAT, VERSION, players, records, figures))
    if len(data) > MAX_BYTES:
        raise CompanionError("That is too much for one file. Export fewer games, such as a year's, or copy a backup.")
    return data


def read_archive(data: bytes, file_name: str) -> Archive:
    """Decode an export, and check every game in it by replaying it."""
    again = "Nothing was imported. Export it again."
    try:
        text = data.decode(json.detect_encoding(data))
        label = msgspec.json.decode(text, type=_Label | list[msgspec.Raw])
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CompanionError(f"{file_name} is cut off or garbled ({_brief(error)}). {again}") from error
    if not isinstance(label, _Label) or label.format != FORMAT:
        raise CompanionError(f"{file_name} is not from this app. Choose a file that its export wrote.")
    if isinstance(label.version, int) and label.version > VERSION:
        raise CompanionError(f"{file_name} is from a newer version of this app. Update the app to import it.")
    try:
        archive = msgspec.json.decode(text, type=Archive)
        for profile in archive.players:
            check_player(profile)
        for named in archive.figures:
            check_veteran(named.figure, named.portrait)
        for record in archive.games:
            check_record(record)
    except (msgspec.DecodeError, UnicodeError, RecursionError, UnsoundError) as error:
        raise CompanionError(f"{file_name} has been changed or damaged ({_brief(error)}). {again}") from error
    return archive


def _exported(journal: Journal, game_id: str) -> GameRecord:
    record = journal.record(game_id)
    summary = replace(record.summary, source=without_folders(record.summary.source))  # Older apps stored whole paths.
    portraits = journal.writer.try_read(lambda tables: tables.pictures(game_id, PORTRAIT)) or {}
    portraits |= journal.writer.unsaved.portraits.get(game_id, {})
    return GameRecord(summary, record.steps, photos_of(journal, summary), portraits)


def _brief(error: Exception) -> str:
    return str(error)[:MAX_DETAIL]
