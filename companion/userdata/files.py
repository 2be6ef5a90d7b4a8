"""Writing a file so that a crash leaves the old one or the new one, never half of either."""

import os
import stat
import time
import uuid
from contextlib import suppress
from functools import partial
from pathlib import Path

from companion.errors import CompanionError

HELD_WAITS_S = (0.05, 0.1, 0.2, 0.4, 0.8)  # A virus scanner lets go of a new file well within these.
OWNER_ONLY = 0o600
ANYONE = 0o666  # Less the umask, as for any new file.


def replace_patiently(draft: Path, path: Path) -> Path:
    """Rename one file over another. Windows refuses while another program has either open."""
    for wait_s in HELD_WAITS_S:
        with suppress(PermissionError):
            return draft.replace(path)
        time.sleep(wait_s)
    return draft.replace(path)


def make_private(path: Path) -> None:
    """Close a file or folder to all but its owner, if it exists and its disk has such modes."""
    with suppress(OSError):
        mode = stat.S_IMODE(path.stat().st_mode)
        if mode & ~stat.S_IRWXU:
            path.chmod(mode & stat.S_IRWXU)


def write_atomically(path: Path, data: bytes, mode: int = ANYONE) -> None:
    """Replace the file's contents, making its folder if need be. It has this mode from its first byte."""
    draft = path.parent / f".{uuid.uuid4().hex}.part"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "wb", opener=partial(os.open, mode=mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        replace_patiently(draft, path)
    except OSError as error:
        with suppress(OSError):
            draft.unlink()
        cure = "Close any program that has it open" if isinstance(error, PermissionError) else "Free some space"
        raise CompanionError(
            f"Cannot write {path}: {error.strerror}. {cure}, or choose a file in a folder you can write to."
        ) from error
