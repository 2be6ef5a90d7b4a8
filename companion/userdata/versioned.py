"""Small JSON files in the data folder, which carry a version and may have been written by a newer release."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from companion.errors import CompanionError
from companion.userdata.files import OWNER_ONLY, make_private, write_atomically
from companion.userdata.home import home

Stored = TypeVar("Stored", bound=msgspec.Struct)


class _Versioned(msgspec.Struct):
    version: int = 1


def decode(data: bytes, kind: type[Stored]) -> Stored:
    """JSON as any editor saves it. Raises msgspec.DecodeError or UnicodeError."""
    return msgspec.json.decode(data.decode(json.detect_encoding(data)), type=kind)


def read_unless_newer(path: Path, version: int) -> bytes:
    """The file's contents, damaged or not, or an empty object if there is no file. Call it before a write, too."""
    make_private(path)  # It may hold a password, and an editor or an earlier release may have left it open.
    try:
        data = path.read_bytes()
        found = decode(data, _Versioned).version
    except (FileNotFoundError, NotADirectoryError):
        return b"{}"
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check who may read it.") from error
    except (msgspec.DecodeError, UnicodeError):
        return data
    if found > version:
        raise CompanionError(f"{path} was written by a newer release. Update the app to use or change it.")
    return data


@dataclass(frozen=True)
class VersionedFile(Generic[Stored]):
    """One such file, read as a struct whose every field has a default. A missing file reads as the defaults."""

    name: str
    kind: type[Stored]
    version: int
    cure: str  # What to tell the players to do about a damaged file.
    check: Callable[[Stored], object] = lambda _: None  # Raises ValueError if what was read makes no sense.

    @property
    def path(self) -> Path:
        return home() / self.name

    def load(self) -> Stored:
        try:
            stored = decode(read_unless_newer(self.path, self.version), self.kind)
            self.check(stored)
        except (msgspec.DecodeError, ValueError) as error:
            raise CompanionError(f"{self.path} is damaged ({error}). {self.cure}") from error
        return stored

    def save(self, stored: Stored) -> None:
        """Replace the file, unless a newer release wrote it."""
        read_unless_newer(self.path, self.version)
        write_atomically(self.path, msgspec.json.format(msgspec.json.encode(stored, order="deterministic")), OWNER_ONLY)
