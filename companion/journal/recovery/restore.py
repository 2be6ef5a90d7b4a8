"""Restoring a backup into the current log."""

import re
import sqlite3
from collections import Counter
from collections.abc import Mapping
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.records import Summary, Veteran, later_than
from companion.journal.recovery.salvage import Salvage
from companion.journal.storage.database import refuse_newer
from companion.journal.storage.errors import FAILURES
from companion.journal.storage.merging import merge_game, merge_player, with_result_of
from companion.journal.storage.sql import Tables
from companion.journal.storage.veterans import merge_veterans, with_name


def restore_backup(journal: Journal, salvage: Salvage) -> Counter[str]:
    """Put back the backup's games, notes, names, pictures and results, and count the games by what changed.

    Games and moves since are kept. The log is backed up first, so that the restore can itself be undone.
    """
    if journal.games(limit=1):
        journal.writer.back_up()

    def merge_into(tables: Tables) -> Counter[str]:
        changes: Counter[str] = Counter()
        for profile in salvage.players.values():
            merge_player(tables, profile)
        _restore_veterans(tables, salvage.veterans)
        for record in salvage.records():
            game_id, change = merge_game(tables, record)
            summary = tables.summary(game_id)
            restored = summary and _as_backed_up(summary, record.summary)
            if restored and restored != summary:
                tables.put_summary(restored)
            changes[change if restored == summary else "restored"] += 1
        salvage.merge_pictures_into(tables)
        return changes

    return journal.writer.write(merge_into)


def _restore_veterans(tables: Tables, backed_up: Mapping[str, Veteran]) -> None:
    """Add the figures that are missing, and give the rest their old names, unless another figure has taken one."""
    stored = tables.veterans()
    for veteran in stored:
        old = backed_up.get(veteran.id)
        if old and not with_name(stored, old.player, old.name):
            tables.put_veteran(replace(veteran, player=old.player, name=old.name, updated=later_than(veteran.updated)))
    merge_veterans(tables, backed_up.values())


def _as_backed_up(stored: Summary, backed_up: Summary) -> Summary:
    """A summary with its renamings and edits undone."""
    if stored.by_hand and backed_up.by_hand:
        return with_result_of(stored, backed_up)
    return replace(stored, players=backed_up.players)


def read_backup(journal: Journal, backup: Path) -> Salvage:
    """The intact rows of a backup, or of a copy of any log."""
    if not backup.is_file():
        raise CompanionError(f"There is no backup {backup}. `companion games backups` lists them.")
    if journal.writer.database.path.exists() and backup.samefile(journal.writer.database.path):
        raise CompanionError(f"{backup} is the log itself. `companion games backups` lists its backups.")
    # SQLite takes no host in a URI, but opens a Windows share that is written as a path.
    address = re.sub(r"^file://(?=[^/])", "file:////", backup.absolute().as_uri()) + "?immutable=1"
    with suppress(*FAILURES), closing(sqlite3.connect(address, uri=True)) as connection:
        refuse_newer(backup, connection.execute("PRAGMA user_version").fetchone()[0])
    salvage = Salvage()
    try:
        salvage.read(backup)
    except OSError as error:
        raise CompanionError(f"Cannot read {backup}: {error.strerror}. Choose another backup.") from error
    if not (salvage.summaries or salvage.players or salvage.veterans):
        raise CompanionError(f"{backup} holds no games from this app. `companion games backups` lists the backups.")
    return salvage
