"""Writing changes to the store, retrying after a failure, and making backups in the background."""

import threading
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal.records import now
from companion.journal.recovery.backups import Backup, list_backups, make_backup, thin_out
from companion.journal.storage.database import Database
from companion.journal.storage.errors import FAILURES, UnwritableError, is_damage
from companion.journal.storage.pending import Unsaved
from companion.journal.storage.sql import Tables

T = TypeVar("T")

RETRY_SECONDS = 1.0  # Whoever frees some space sees the warning go, without having to make a move.
PLAY_WAIT_SECONDS = 0.1  # The longest that a move waits for a busy store, before it waits in memory instead.
BACKUP_SPACING = timedelta(minutes=5)  # Shorter than a game, longer than a run of imports.


class RetryingWriter:
    """The database and the changes that are waiting for it, guarded by one lock."""

    def __init__(self, folder: Path) -> None:
        self.lock = threading.RLock()
        self.database = Database(folder)
        self.unsaved = Unsaved()
        self.failure: CompanionError | None = None  # Why `unsaved` is not empty.
        self.unreadable: UnwritableError | None = None  # Why the last `try_read` lacked what is stored.
        self._retry: threading.Timer | None = None
        self._backing_up: threading.Thread | None = None
        self._closed = False

    def read(self, work: Callable[[Tables], T]) -> T:
        """Read the store. The result does not include `unsaved`."""
        with self.lock:
            return self.database.read(work)

    def try_read(self, work: Callable[[Tables], T]) -> T | None:
        """For the reads that play needs: if the store cannot be opened, set `unreadable` and give None."""
        with self.lock:
            try:
                self.unreadable = None
                return self.database.read(work)
            except UnwritableError as error:
                self.unreadable = error
                return None

    def write(self, work: Callable[[Tables], T]) -> T:
        """Write a change now, in one transaction. Raises UnwritableError instead of retrying later."""
        with self.lock:
            self._save()
            return self.database.write(work)

    def save(self) -> None:
        """Write what is unsaved. If that fails, set `failure` and schedule a retry."""
        with self.lock:
            try:
                self._save(None if self._closed else 0 if self.failure else PLAY_WAIT_SECONDS)
            except CompanionError as error:
                self.failure = error
                self._try_later()

    def back_up(self) -> Backup:
        """Make a backup now."""
        self.write(lambda _: None)
        try:
            try:
                return make_backup(self.database.path)
            except FAILURES as error:
                if not is_damage(error):
                    raise
                self._repair()
                return make_backup(self.database.path)
        except FAILURES as error:
            raise UnwritableError(self.database.folder, error) from error

    def back_up_soon(self) -> None:
        """Make a backup on another thread, unless there is a fresh one."""
        with self.lock:
            if self._closed or self.unsaved or (self._backing_up and self._backing_up.is_alive()):
                return
            self._backing_up = threading.Thread(target=self._back_up_if_due, name="journal backup")
            self._backing_up.start()

    def close(self) -> None:
        """Try once more to save, wait for a backup under way, and close the store."""
        with self.lock:
            self._closed = True
            if self._retry:
                self._retry.cancel()
            self.save()
        if self._backing_up:
            self._backing_up.join()
        with self.lock:
            self.database.close()

    def _save(self, wait_s: float | None = None) -> None:
        if not self.unsaved:
            return
        for game_id, stored_id in self.database.write(self.unsaved.save, wait_s).items():
            game = self.unsaved.games[game_id]
            game.saved = len(game.steps)
            if stored_id != game_id:
                game.summary = replace(game.summary, id=stored_id, split_from=game_id)
                self.database.notice = "This game also went on in another copy of the app. The log keeps both."
        self.unsaved, self.failure = Unsaved(), None

    def _try_later(self) -> None:
        if self._retry:
            self._retry.cancel()
        if not self._closed:
            self._retry = threading.Timer(RETRY_SECONDS, self.save)
            self._retry.daemon = True
            self._retry.start()

    def _repair(self) -> None:
        with self.lock:
            self.database.suspect = True
            self.database.write(lambda _: None)

    def _back_up_if_due(self) -> None:
        folder = self.database.folder
        if any(timedelta(0) <= now() - backup.made < BACKUP_SPACING for backup in list_backups(folder)):
            return
        try:
            self.back_up()
        except CompanionError as error:
            self.database.notice = f"No backup was made. {error}"
        else:
            thin_out(folder)
