"""Making backups of the store while it is in use, and deleting old ones."""

import os
import shutil
import sqlite3
import uuid
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from companion.journal.records import now
from companion.journal.storage.sql import Tables
from companion.userdata.files import replace_patiently

FOLDER = "backups"
STAMP = "%Y%m%d-%H%M%S-%f"
KEEP_NEWEST = 3
KEEP_WEEKS = 4  # Besides those, the first of each recent week: a mistake may take a while to be noticed.
PAGES_AT_A_TIME = 256  # A save waits for the disk to take whatever is unwritten, so that is kept to a megabyte or so.
SPARE_BYTES = 50 * 2**20  # A backup must never be what fills the disk.
ABANDONED_AFTER = timedelta(hours=1)  # A draft this old was left by a crash, and is not another copy's work.


class Backup(NamedTuple):
    """One copy of the store."""

    path: Path
    made: datetime
    size_bytes: int


def list_backups(folder: Path) -> list[Backup]:
    """A log's backups, newest first."""
    found = []
    with suppress(OSError):
        for path in (folder / FOLDER).glob("games-*.sqlite"):
            with suppress(ValueError, OSError):
                made = datetime.strptime(path.stem.removeprefix("games-"), STAMP).replace(tzinfo=UTC)
                found.append(Backup(path, made, path.stat().st_size))
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def make_backup(store: Path) -> Backup:
    """Copy the store as it stands, through a connection that holds up no writer. A damaged copy is never kept."""
    folder = store.parent / FOLDER
    folder.mkdir(exist_ok=True)
    if shutil.disk_usage(folder).free < store.stat().st_size + SPARE_BYTES:
        raise OSError(0, "the disk is nearly full")
    draft = folder / f".{uuid.uuid4().hex}.part"
    try:
        _copy(store, draft)
        made = now()
        path = replace_patiently(draft, folder / f"games-{made:{STAMP}}.sqlite")
    finally:
        draft.unlink(missing_ok=True)
    return Backup(path, made, path.stat().st_size)


def _copy(store: Path, draft: Path) -> None:
    with (
        closing(sqlite3.connect(f"{store.absolute().as_uri()}?mode=rw", uri=True, isolation_level=None)) as source,
        draft.open("xb") as file,
        closing(sqlite3.connect(draft, isolation_level=None)) as copy,
    ):
        copy.execute("PRAGMA journal_mode = OFF")
        with Tables(source).transaction(writing=False):
            source.execute("SELECT 1 FROM games").fetchone()  # Starts a read, or each save would restart the copy.
            source.backup(copy, pages=PAGES_AT_A_TIME, progress=lambda *_: os.fsync(file.fileno()))
        copy.execute("PRAGMA journal_mode = DELETE")  # One file, that opens on a read-only drive too.
        Tables(copy).check()


def thin_out(folder: Path) -> None:
    """Delete all but the newest few backups and the first of each recent week."""
    backups = list_backups(folder)
    first_of_week = {backup.made.isocalendar()[:2]: backup for backup in backups}
    kept = {*backups[:KEEP_NEWEST], *list(first_of_week.values())[:KEEP_WEEKS]}
    with suppress(OSError):
        for backup in set(backups) - kept:
            backup.path.unlink()
        for draft in (folder / FOLDER).glob(".*.part*"):
            if draft.stat().st_mtime < (now() - ABANDONED_AFTER).timestamp():
                draft.unlink()
