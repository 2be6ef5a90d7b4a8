"""What an error from SQLite or the disk means for the players."""

import sqlite3
from pathlib import Path

from companion.errors import CompanionError
from companion.journal.storage.rows import DamageError
from companion.userdata.log import log_path

FAILURES = (sqlite3.Error, OSError, DamageError, UnicodeDecodeError)  # The last is SQLite quoting a garbled schema.


class UnwritableError(CompanionError):
    """The store cannot be written just now."""

    def __init__(self, folder: Path, error: Exception) -> None:
        self.cause, self.cure = _explain(error)
        super().__init__(f"Cannot write the game log in {folder}: {self.cause}. {self.cure}.")


class NetworkShareError(OSError):
    """The store's folder is on a network share, where SQLite's write-ahead log is unsafe."""


class QueryError(CompanionError):
    """SQLite rejected a statement although the file is sound, so the mistake is the app's."""

    def __init__(self) -> None:
        super().__init__(
            f"The app made a mistake in using the game log, which is unharmed. Update the app, or report {log_path()}."
        )


def may_be_a_bug(error: Exception) -> bool:
    """Whether a mistake in the app's SQL would give this error, as damage to the file might."""
    return isinstance(error, sqlite3.Error) and _code(error) in (0, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CONSTRAINT)


def is_busy(error: Exception) -> bool:
    """Whether another connection holds the store."""
    return _code(error) == sqlite3.SQLITE_BUSY


def is_damage(error: Exception) -> bool:
    """Whether an error may be the file's fault, and not the disk's or the folder's."""
    if isinstance(error, sqlite3.OperationalError) and not _code(error):
        return True  # Python's own complaint about text that is not UTF-8.
    if isinstance(error, sqlite3.Error):
        return _code(error) in (
            sqlite3.SQLITE_CORRUPT,
            sqlite3.SQLITE_NOTADB,
            sqlite3.SQLITE_CONSTRAINT,  # An index disagrees with its table.
            sqlite3.SQLITE_ERROR,  # A table or column is missing.
        )
    return not isinstance(error, OSError)


def is_read_only(error: Exception) -> bool:
    """Whether SQLite has the file open, but may not write it."""
    return _code(error) == sqlite3.SQLITE_READONLY


def _code(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


def _explain(error: Exception) -> tuple[str, str]:
    """The cause of a failure, and its cure."""
    if isinstance(error, NetworkShareError):
        return "it is on a network share, which could damage the log", "Set COMPANION_HOME to a folder on this computer"
    if is_busy(error):
        return "another copy of the app is holding it", "Close the other copy, or wait for it"
    if _code(error) in (sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN) or isinstance(error, PermissionError):
        return "the folder is read-only", "Make it writable"
    if _code(error) == sqlite3.SQLITE_FULL:
        return "the disk is full", "Free some space"
    if _code(error) == sqlite3.SQLITE_IOERR:
        return "the disk is full or failing", "Free some space"
    cause = error.strerror if isinstance(error, OSError) and error.strerror else str(error)
    return cause[:1].lower() + cause[1:], "Free some space, or set COMPANION_HOME to a folder you can write to"
