"""The store's file: opening it, noticing that it is damaged or gone, and repairing it."""

import logging
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from companion.errors import CompanionError
from companion.journal.records import now
from companion.journal.recovery.backups import STAMP, list_backups
from companion.journal.recovery.salvage import Salvage
from companion.journal.storage.errors import (
    FAILURES,
    NetworkShareError,
    QueryError,
    UnwritableError,
    is_busy,
    is_damage,
    is_read_only,
    may_be_a_bug,
)
from companion.journal.storage.rows import DamageError
from companion.journal.storage.sql import APPLICATION_ID, PAGE_BYTES, VERSION, Tables
from companion.journal.storage.upgrading import upgrade

T = TypeVar("T")

FILE_NAME = "games.sqlite"
DAMAGED_FOLDER = "damaged"
RECOVERED_MARK = "recovered"
BUSY_SECONDS = 3.0  # Another copy's save takes milliseconds. Longer than this, and the players would wonder.
LAST_VERSION = 255  # A higher number is a damaged header, not a newer app.
WAL_WRITE_VERSION = 2  # Byte 18 of the file. SQLite takes any higher number to mean read-only.


def refuse_newer(path: Path, version: int) -> None:
    """Raise CompanionError if a newer version of the app wrote the store."""
    if VERSION < version <= LAST_VERSION:
        raise CompanionError(f"{path} was written by a newer version of this app, and is untouched. Update the app.")


class Database:
    """Runs transactions on the store, repairing it when it is found damaged. Not thread-safe."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.notice: str | None = None  # A message to show once, such as what a repair did.
        self.suspect = False  # Set from outside to have the store repaired before its next use.
        self._tables: Tables | None = None
        self._inode: int | None = None
        self._wait_s = BUSY_SECONDS

    def write(self, work: Callable[[Tables], T], wait_s: float | None = None) -> T:
        """Do the work and have it on disk, or do none of it and raise. `wait_s` limits the wait for a busy store."""
        was_open = self._tables is not None
        self._wait_s = BUSY_SECONDS if wait_s is None else wait_s
        try:
            return self._run(work, writing=True)
        except FAILURES as error:
            if not is_busy(error):
                self.close()
            if was_open and is_read_only(error):
                return self.write(work, wait_s)  # A connection stays read-only after its file has stopped being so.
            raise UnwritableError(self.folder, error) from error

    def read(self, work: Callable[[Tables], T]) -> T:
        """Do the work on the store, or on a read-only view of it. Raises UnwritableError if there is neither."""
        self._wait_s = BUSY_SECONDS
        try:
            return self._run(work, writing=False)
        except FAILURES as error:
            self.close()
            failure = UnwritableError(self.folder, error)
        for way in ("mode=ro", "immutable=1"):  # The first needs SQLite's side files, which may be impossible to make.
            with suppress(*FAILURES), closing(self._connect(way)) as connection:
                refuse_newer(self.path, _pragma(connection, "user_version"))
                return work(Tables(connection))
        raise failure

    def close(self) -> None:
        """Close the file. The next read or write opens it again."""
        if self._tables:
            self._tables.connection.close()
        self._tables = None

    def _run(self, work: Callable[[Tables], T], writing: bool) -> T:
        def attempt() -> T:
            tables = self._open()
            tables.connection.execute(f"PRAGMA busy_timeout = {round(self._wait_s * 1000)}")
            with tables.transaction(writing):
                return work(tables)

        if not self.suspect:
            try:
                return attempt()
            except FAILURES as error:
                if may_be_a_bug(error) and self._tables and self._tables.is_sound():
                    logging.getLogger(__name__).exception("Mistake in SQL")
                    raise QueryError from error
                if not (is_damage(error) or (is_read_only(error) and self._header_forbids_writing())):
                    raise
        self._set_aside()
        return attempt()

    def _header_forbids_writing(self) -> bool:
        self.close()  # Closing any other handle on the file would drop SQLite's locks.
        with self.path.open("rb") as file:
            return file.read(19)[18:] > bytes([WAL_WRITE_VERSION])

    def _open(self) -> Tables:
        if self._tables and self._inode == self._inode_now():
            return self._tables
        self.close()  # Another copy may have set the file aside, and what is written there would be lost.
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._alone():
            self._inode = self._inode_now()
            if self._inode is not None and self._side_file("-wal").exists():
                if self.path.stat().st_size == 0:
                    raise DamageError("the file is empty")  # SQLite would discard the write-ahead file.
                with closing(self._connect("mode=ro")) as peek:  # A writable one would checkpoint on closing.
                    refuse_newer(self.path, _pragma(peek, "user_version"))
            for ending in ("-wal", "-shm"):  # They took the store's permissions when made, and those may have changed.
                with suppress(OSError):
                    shutil.copymode(self.path, self._side_file(ending))
            tables = self._tables = Tables(self._connect("mode=rwc"))
            self._inode = self._inode_now()
            try:
                self._prepare(tables)
            except CompanionError:
                self.close()
                raise
        return tables

    def _prepare(self, tables: Tables) -> None:
        connection = tables.connection
        version = _pragma(connection, "user_version")
        refuse_newer(self.path, version)
        is_new = version == 0 and not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not is_new and not (1 <= version <= VERSION and _pragma(connection, "application_id") == APPLICATION_ID):
            raise DamageError("the header is not this app's")
        for setting in (
            f"page_size = {PAGE_BYTES}",
            "journal_mode = WAL",  # Readers, and so backups, never hold up a save.
            "synchronous = FULL",
            "fullfsync = ON",  # macOS otherwise leaves a commit in the drive's cache.
            "secure_delete = ON",  # A deleted game is gone from the file, and a repair finds no stale rows.
            "cell_size_check = ON",
        ):
            connection.execute(f"PRAGMA {setting}")
        if is_new:
            if list_backups(self.folder) and not self._quarantines():
                self._new_quarantine()  # The store has vanished. An empty folder triggers recovery from backups.
            tables.create()
        if quarantines := self._quarantines():
            self._recover(tables, quarantines)
        upgrade(tables, VERSION if is_new else version, self.folder)

    def _set_aside(self) -> None:
        with self._alone():
            if self._inode is not None and self._inode == self._inode_now():
                quarantine = self._new_quarantine()
                for path in (self._side_file("-wal"), self._side_file("-shm"), self.path):
                    try:
                        with suppress(FileNotFoundError):
                            path.replace(quarantine / path.name)
                    except PermissionError:  # Windows moves no open file.
                        self.close()
                        with suppress(FileNotFoundError):
                            path.replace(quarantine / path.name)
            self.close()  # Only now: SQLite writes nothing to a file that has moved.
        self.suspect = False

    def _recover(self, tables: Tables, quarantines: list[Path]) -> None:
        """Copy what is intact in set-aside stores and backups. A folder is marked last, so a crash causes a retry."""
        salvage = Salvage()
        for quarantine in quarantines:
            salvage.read(quarantine / FILE_NAME)
        for backup in list_backups(self.folder):
            with suppress(OSError, CompanionError):
                salvage.read(backup.path)
        with tables.transaction(writing=True):
            games = salvage.merge_into(tables)
        for quarantine in quarantines:
            (quarantine / RECOVERED_MARK).touch()
        partly = len(salvage.incomplete())
        was = (
            f"damaged, and is set aside in {quarantines[0]}"
            if (quarantines[0] / FILE_NAME).exists()
            else "missing or empty"
        )
        self.notice = (
            f"The game log was {was}. Games recovered: {games}{f', of which {partly} only in part' if partly else ''}."
        )

    def _quarantines(self) -> list[Path]:
        """The folders of stores that are set aside but not yet recovered, newest first."""
        folders = (self.folder / DAMAGED_FOLDER).glob("*")
        return sorted(
            (each for each in folders if each.is_dir() and not (each / RECOVERED_MARK).exists()), reverse=True
        )

    def _new_quarantine(self) -> Path:
        empty = (quarantine for quarantine in self._quarantines() if not any(quarantine.iterdir()))
        quarantine = next(empty, self.folder / DAMAGED_FOLDER / f"{now():{STAMP}}")
        quarantine.mkdir(parents=True, exist_ok=True)
        return quarantine

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Keep other copies from opening or moving the store. SQLite's locks work everywhere, and die with a crash."""
        with closing(sqlite3.connect(self.folder / "games.lock", self._wait_s, isolation_level=None)) as lock:
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.Error as error:
                if not is_damage(error):
                    raise
                (self.folder / "games.lock").write_bytes(b"")  # The lock file is damaged, and holds no data.
                lock.execute("BEGIN EXCLUSIVE")
            yield

    def _connect(self, way: str) -> sqlite3.Connection:
        address = f"{self.path.absolute().as_uri()}?{way}"
        if not address.startswith("file:///"):  # It names a host, as \\nas\share does.
            raise NetworkShareError
        return sqlite3.connect(address, self._wait_s, isolation_level=None, check_same_thread=False, uri=True)

    def _side_file(self, ending: str) -> Path:
        return self.path.with_name(FILE_NAME + ending)

    def _inode_now(self) -> int | None:
        try:
            return self.path.stat().st_ino
        except FileNotFoundError:
            return None


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])
