"""The SQLite tables, and every statement that reads or writes them.

A row's `data` holds the record itself. The other columns are derived from it, for sorting and searching: `party` is
the set of players, `words` the text that a search looks in, and `deeds` a finished game's ArmyStats.
"""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import msgspec

from companion.journal.names import party_of, searchable
from companion.journal.records import GameRecord, LoggedAction, PlayerProfile, Summary, Veteran
from companion.journal.report.summary_text import family_rules
from companion.journal.stats.army_stats import ArmyStats, army_stats_of
from companion.journal.storage import rows
from companion.journal.storage.rows import DamageError, DeletedRow, GameRow, PictureRow, PlayerRow, StepRow, VeteranRow
from companion.rules import spelling
from companion.rules.options import TITLES

R = TypeVar("R", bound=rows.Row)

VERSION = 2  # Version 1 has the same tables, without named figures, pictures or family rules in them.
APPLICATION_ID = 0x494E4447  # "INDG"
PAGE_BYTES = 4096

SCHEMA = (
    """CREATE TABLE games (id TEXT PRIMARY KEY, started REAL NOT NULL, updated REAL NOT NULL,
        resumable INTEGER NOT NULL, party TEXT NOT NULL, words TEXT NOT NULL, deeds BLOB, data BLOB NOT NULL)""",
    "CREATE INDEX games_by_start ON games (started, id)",
    "CREATE INDEX games_by_party ON games (party, started)",
    "CREATE INDEX games_to_resume ON games (updated) WHERE resumable",
    "CREATE TABLE steps (game_id TEXT NOT NULL, number INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (game_id, number))",
    "CREATE TABLE facts (kind TEXT NOT NULL, key TEXT NOT NULL, data BLOB NOT NULL, UNIQUE (kind, key))",
    f"PRAGMA application_id = {APPLICATION_ID}",
    f"PRAGMA user_version = {VERSION}",
)

_step_decoder = msgspec.json.Decoder(LoggedAction)
_army_stats_decoder = msgspec.json.Decoder(list[ArmyStats])


def decode_step(data: msgspec.Raw) -> LoggedAction:
    """The step in a row."""
    try:
        return _step_decoder.decode(data)
    except msgspec.DecodeError as error:
        raise rows.unknown_data(error) from error


def words_of(summary: Summary) -> str:
    """The text in which a search for this game looks."""
    started = summary.local_start
    status = summary.winner if summary.winner_seat is None else ""
    parts = (summary.id, TITLES[summary.game], summary.game, f"{started:%Y-%m-%d %B %A}", *summary.players)
    rules = family_rules(summary.family, summary.players)
    return searchable("\n".join((*parts, *rules, "unfinished" if status is None else status, summary.notes)))


def is_resumable(summary: Summary) -> bool:
    """Whether to offer to go on with a game."""
    return not (summary.finished or summary.put_away)


class Tables:
    """One connection to a store."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self.connection = connection

    @contextmanager
    def transaction(self, writing: bool) -> Iterator[None]:
        """A transaction. Reads inside it do not see what other copies of the app write meanwhile."""
        self._run("BEGIN IMMEDIATE" if writing else "BEGIN")
        try:
            yield
            self._run("COMMIT")
        finally:
            self.connection.rollback()

    def create(self) -> None:
        """Create the tables in an empty store, unless another copy of the app just did."""
        with self.transaction(writing=True):
            if not self._run("SELECT 1 FROM sqlite_master").fetchone():
                for statement in SCHEMA:
                    self._run(statement)

    def summary(self, game_id: str) -> Summary | None:
        """One game's summary."""
        return next(iter(self._summaries("WHERE id = ?", game_id)), None)

    def summary_checking_index(self, game_id: str) -> list[Summary]:
        """A game's summary, in a list of one or none. Raises DamageError if only the index lacks it."""
        found = self._summaries("WHERE id = ?", game_id)
        if not found and self._summaries("NOT INDEXED WHERE id = ?", game_id):
            raise DamageError("the index has lost a game")
        return found

    def search(self, terms: Sequence[str], limit: int | None) -> list[Summary]:
        """The games that match every term, newest first."""
        where = " AND ".join(["1", *["instr(words, ?)"] * len(terms)])
        return self._summaries(
            f"WHERE {where} ORDER BY started DESC, id DESC LIMIT ?", *terms, -1 if limit is None else limit
        )

    def between(self, players: Iterable[str]) -> list[Summary]:
        """The games between exactly these players."""
        return self._summaries("WHERE party = ?", party_of(players))

    def resumable(self) -> list[Summary]:
        """The unfinished game that was played last, if any."""
        return self._summaries("WHERE resumable ORDER BY updated DESC LIMIT 1")

    def steps(self, summary: Summary, start: int = 0) -> tuple[LoggedAction, ...]:
        """A game's steps from `start` on."""
        query = "SELECT data FROM steps WHERE game_id = ? AND number >= ? ORDER BY number"
        found = self._rows(StepRow, query, summary.id, start)
        if [(row.game_id, row.number) for row in found] != [(summary.id, n) for n in range(start, summary.actions)]:
            raise DamageError("a game lacks some of its steps")
        return tuple(decode_step(row.step) for row in found)

    def record(self, game_id: str) -> GameRecord | None:
        """A game's summary and steps, without its photos."""
        summary = self.summary(game_id)
        return GameRecord(summary, self.steps(summary)) if summary else None

    def put_summary(self, summary: Summary) -> None:
        """Add or replace a game's summary."""
        self._run(
            "INSERT OR REPLACE INTO games VALUES (?, ?, ?, ?, ?, ?, (SELECT deeds FROM games WHERE id = ?), ?)",
            (
                summary.id,
                summary.started.timestamp(),
                summary.updated.timestamp(),
                is_resumable(summary),
                party_of(summary.players),
                words_of(summary),
                summary.id,
                rows.encode_with_crc(GameRow(summary)),
            ),
        )

    def put_game(self, summary: Summary, steps: Sequence[LoggedAction], already_stored: int = 0) -> None:
        """Add or extend a game. `steps` are all of its steps, of which the first few may be stored already."""
        self.put_summary(summary)
        for number, step in enumerate(steps[already_stored:], already_stored):
            data = rows.encode_with_crc(StepRow(summary.id, number, msgspec.Raw(rows.encode(step))))
            self._run("INSERT INTO steps VALUES (?, ?, ?)", (summary.id, number, data))
        self.put_army_stats(
            summary, army_stats_of(step.action for step in steps) if summary.finished and steps else None
        )

    def delete(self, game_id: str) -> None:
        """Remove a game."""
        self._run("DELETE FROM games WHERE id = ?", (game_id,))
        self._run("DELETE FROM steps WHERE game_id = ?", (game_id,))
        self.drop_pictures(game_id)
        self.note_deletion(DeletedRow("game", game_id))

    def note_deletion(self, row: DeletedRow) -> None:
        """Remember that something was removed on purpose."""
        self._put_fact(f"deleted {row.kind}", row.key, row)

    def forget_deletion(self, row: DeletedRow) -> None:
        """Undo `note_deletion`, for something that has been added again."""
        self._run("DELETE FROM facts WHERE kind = ? AND key = ?", (f"deleted {row.kind}", row.key))

    def army_stats(self) -> dict[str, list[ArmyStats]]:
        """The stored totals of finished games, by id. Garbled ones are left out, to be counted again."""
        found = {}
        for game_id, data in self._run("SELECT id, CAST(deeds AS BLOB) FROM games WHERE deeds IS NOT NULL"):
            with suppress(ValueError, msgspec.DecodeError):
                found[game_id] = _army_stats_decoder.decode(data)
        return found

    def put_army_stats(self, summary: Summary, totals: list[ArmyStats] | None) -> None:
        """Store or drop a game's totals, unless the stored game is no longer this one."""
        self._run(
            "UPDATE games SET deeds = ? WHERE id = ? AND data = ?",
            (None if totals is None else rows.encode(totals), summary.id, rows.encode_with_crc(GameRow(summary))),
        )

    def players(self) -> list[PlayerProfile]:
        """Every returning player."""
        return [row.profile for row in self._rows(PlayerRow, "SELECT data FROM facts WHERE kind = 'player'")]

    def player(self, name: str) -> PlayerProfile | None:
        """The player of this name."""
        found = self._rows(PlayerRow, "SELECT data FROM facts WHERE kind = 'player' AND key = ?", spelling.key(name))
        return found[0].profile if found else None

    def put_player(self, profile: PlayerProfile) -> None:
        """Add or replace a player."""
        self.forget_deletion(DeletedRow("player", spelling.key(profile.name)))
        self._put_fact("player", spelling.key(profile.name), PlayerRow(profile))

    def drop_player(self, name: str) -> None:
        """Remove a name that is no longer used."""
        self._run("DELETE FROM facts WHERE kind = 'player' AND key = ?", (spelling.key(name),))
        self.note_deletion(DeletedRow("player", spelling.key(name)))

    def veterans(self) -> list[Veteran]:
        """Every named figure."""
        return [row.veteran for row in self._rows(VeteranRow, "SELECT data FROM facts WHERE kind = 'veteran'")]

    def put_veteran(self, veteran: Veteran) -> None:
        """Add or replace a named figure."""
        self.forget_deletion(DeletedRow("veteran", veteran.id))
        self._put_fact("veteran", veteran.id, VeteranRow(veteran))

    def drop_veteran(self, veteran_id: str) -> None:
        """Remove a named figure's record."""
        self._run("DELETE FROM facts WHERE kind = 'veteran' AND key = ?", (veteran_id,))
        self.note_deletion(DeletedRow("veteran", veteran_id))

    def picture(self, owner: str, slot: str) -> bytes | None:
        """One picture of a game or a named figure. It is empty if it was removed, and None if there never was one."""
        found = self._rows(PictureRow, "SELECT data FROM facts WHERE kind = ? AND key = ?", f"picture {owner}", slot)
        return found[0].jpeg if found else None

    def pictures(self, owner: str, prefix: str) -> dict[str, bytes]:
        """The pictures whose slots begin with `prefix`, by the rest of the slot."""
        found = self._rows(PictureRow, "SELECT data FROM facts WHERE kind = ?", f"picture {owner}")
        return {row.slot.removeprefix(prefix): row.jpeg for row in found if row.slot.startswith(prefix) and row.jpeg}

    def put_picture(self, owner: str, slot: str, jpeg: bytes) -> None:
        """Add or replace a picture."""
        self._put_fact(f"picture {owner}", slot, PictureRow(owner, slot, jpeg))

    def drop_pictures(self, owner: str) -> None:
        """Remove all the pictures of a game or a named figure."""
        self._run("DELETE FROM facts WHERE kind = ?", (f"picture {owner}",))

    def has_stale_keys(self) -> bool:
        """Whether a player is filed under another key than `spelling.key` gives, as older apps filed O’Neil."""
        keys = self._run("SELECT key FROM facts WHERE kind = 'player'").fetchall()
        return any(isinstance(key, str) and key != spelling.key(key) for (key,) in keys)

    def renew_keys(self) -> None:
        """File every player and game under today's keys. Players who now share a key become one."""
        profiles = self.players()
        self._run("DELETE FROM facts WHERE kind = 'player'")
        for profile in sorted(profiles, key=lambda profile: profile.seen):
            twin = self.player(profile.name)
            self.put_player(twin.joined(profile) if twin else profile)
        for summary in self._summaries(""):
            self._run("UPDATE games SET party = ? WHERE id = ?", (party_of(summary.players), summary.id))

    def check(self) -> None:
        """Read every row, and raise DamageError if one has changed."""
        if self._run("PRAGMA integrity_check(1)").fetchone() != ("ok",):
            raise DamageError("its pages do not fit together")
        for table in ("games", "steps", "facts"):
            if not all(rows.is_intact(data) for (data,) in self._run(f"SELECT data FROM {table}")):
                raise DamageError("a row fails its checksum")

    def is_sound(self) -> bool:
        """Whether the tables are laid out as they were made, and every row is intact."""
        try:
            self.check()
            made = {sql for (sql,) in self._run("SELECT sql FROM sqlite_master")}
        except (sqlite3.Error, DamageError, UnicodeDecodeError):
            return False
        return all(statement in made for statement in SCHEMA if statement.startswith("CREATE"))

    def _put_fact(self, kind: str, key: str, row: rows.Row) -> None:
        self._run("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", (kind, key, rows.encode_with_crc(row)))

    def _summaries(self, clauses: str, *values: object) -> list[Summary]:
        return [row.summary for row in self._rows(GameRow, f"SELECT data FROM games {clauses}", *values)]

    def _rows(self, kind: type[R], query: str, *values: object) -> list[R]:
        found: list[R] = []
        for (data,) in self._run(query, values).fetchall():
            row = rows.decode_with_crc(data)
            if not isinstance(row, kind):
                raise DamageError("a row lies in the wrong table")
            found.append(row)
        return found
