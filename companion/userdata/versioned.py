"""Reading a JSON file that a newer release may have written."""

from pathlib import Path

import msgspec

from companion.errors import CompanionError


class _Versioned(msgspec.Struct):
    version: int = 1


def read_unless_newer(path: Path, version: int) -> bytes:
    """The file's contents, damaged or not, or an empty object if there is no file. Call it before a write, too."""
    try:
        data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        found = msgspec.json.decode(data, type=_Versioned).version
    except (FileNotFoundError, NotADirectoryError):
        return b"{}"
    except OSError as error:
        raise CompanionError(f"Cannot read {path}: {error.strerror}. Check who may read it.") from error
    except (msgspec.DecodeError, UnicodeError):
        return data
    if found > version:
        raise CompanionError(f"{path} was written by a newer release. Update the app to use or change it.")
    return data
