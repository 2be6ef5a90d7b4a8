"""Writing a file so that a crash leaves the old one or the new one, never half of either."""

import os
import uuid
from contextlib import suppress
from pathlib import Path

from companion.errors import CompanionError


def write_atomically(path: Path, data: bytes) -> None:
    """Replace the file's contents, making its folder if need be."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        raise CompanionError(
            f"Cannot write {path}: {error.strerror}. Free some space, or choose a file in a folder you can write to."
        ) from error
