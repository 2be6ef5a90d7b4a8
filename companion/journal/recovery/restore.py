"""Bringing back what a backup holds."""

import sqlite3
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.journal import Journal
from companion.journal.recovery.salvage import Salvage
from companion.journal.storage.database import refuse_newer
from companion.journal.storage.errors import FAILURES
from companion.journal.storage.merging import merge_game, merge_player
from companion.journal.storage.sql import Tables


def restore_backup(journal: Journal, salvage: Salvage) -> Counter[str]:
    """Put back the backup's games, notes and names, and count the games by what changed.

    Games and moves since are kept. So is a backup of the log as it was, which undoes the change of names.
    """
    if journal.games(limit=1):
        journal.keeper.back_up()

    def merge_into(tables: Tables) -> Counter[str]:
        changes: Counter[str] = Counter()
        for known in salvage.players.values():
            merge_player(tables, known)
        for entry in salvage.entries():
            game_id, change = merge_game(tables, entry)
            summary = tables.summary(game_id)
            if summary and summary.players != entry.summary.players:
                tables.put_summary(replace(summary, players=entry.summary.players))
                change = "updated"
            changes[change] += 1
        return changes

    return journal.keeper.write(merge_into)


def read_backup(journal: Journal, backup: Path) -> Salvage:
    """All that is whole in a backup, or in a copy of any log."""
    if not backup.is_file():
        raise CompanionError(f"There is no backup {backup}. `companion games backups` lists them.")
    if journal.keeper.vault.path.exists() and backup.samefile(journal.keeper.vault.path):
        raise CompanionError(f"{backup} is the log itself. `companion games backups` lists its backups.")
    address = f"{backup.absolute().as_uri()}?immutable=1"
    with suppress(*FAILURES), closing(sqlite3.connect(address, uri=True)) as connection:
        refuse_newer(backup, connection.execute("PRAGMA user_version").fetchone()[0])
    salvage = Salvage()
    try:
        salvage.read(backup)
    except OSError as error:
        raise CompanionError(f"Cannot read {backup}: {error.strerror}. Choose another backup.") from error
    if not (salvage.summaries or salvage.players):
        raise CompanionError(f"{backup} holds no games from this app. `companion games backups` lists the backups.")
    return salvage
