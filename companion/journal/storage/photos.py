"""The camera's photos of each turn, kept as JPEG files beside the store, up to a limit on their total size."""

import io
import shutil
from contextlib import suppress
from pathlib import Path
from typing import Any

from companion.errors import CompanionError
from companion.journal.recovery.backups import SPARE_BYTES
from companion.userdata.files import write_atomically

ALLOWANCE_BYTES = 200 * 2**20  # The last hundred or so games.
PRUNE_TO = 0.9  # Of the allowance, so that the folder is not listed again for each new photo.
MAX_PHOTO_BYTES = 150_000
MAX_SIDE_PX = 1024  # As wide as the smallest screen.
PORTRAIT_SIDE_PX = 320  # Sharp at 4 cm on a poster, and about 10 kB.
QUALITY = 75
MAX_PIXELS = 50_000_000  # More than any webcam or phone gives.


def fitted(jpeg: bytes) -> bytes:
    """The photo, made smaller if need be. ValueError if it is not a whole JPEG."""
    from PIL import Image

    try:
        with Image.open(io.BytesIO(jpeg), formats=["JPEG"]) as image:
            if image.width * image.height > MAX_PIXELS:
                raise ValueError("the photo is too large")
            image.load()
            side_px = MAX_SIDE_PX
            while len(jpeg) > MAX_PHOTO_BYTES or max(image.size) > MAX_SIDE_PX:
                image.thumbnail((side_px, side_px))
                smaller = io.BytesIO()
                image.convert("RGB").save(smaller, "JPEG", quality=QUALITY, comment=b"")
                jpeg, side_px = smaller.getvalue(), side_px * 3 // 4
    except (OSError, Image.DecompressionBombError) as error:
        raise ValueError("the photo is not a whole JPEG") from error
    return jpeg


def jpeg_of(picture: Any, side_px: int = MAX_SIDE_PX) -> bytes:
    """A BGR array as a JPEG of a size to keep. It carries none of a photo's EXIF data, such as where it was taken."""
    from PIL import Image

    image, jpeg = Image.fromarray(picture[:, :, ::-1]), io.BytesIO()
    image.thumbnail((side_px, side_px))
    image.save(jpeg, "JPEG", quality=QUALITY)
    return fitted(jpeg.getvalue())


class Album:
    """The photos of every game. Past `allowance_bytes`, the oldest are deleted."""

    def __init__(self, folder: Path, allowance_bytes: int = ALLOWANCE_BYTES) -> None:
        self._folder = folder
        self.allowance_bytes = allowance_bytes
        self._used_bytes: int | None = None

    def add(self, game_id: str, turn: int, jpeg: bytes) -> bool:
        """Store a turn's photo, replacing any earlier one. False if it is unreadable or the disk is nearly full."""
        try:
            jpeg = fitted(jpeg)
            if shutil.disk_usage(self._folder.parent).free < SPARE_BYTES:
                return False
            write_atomically(self._path(game_id, turn), jpeg)
        except (CompanionError, OSError, ValueError):
            return False
        self._used_bytes = self.used_bytes() if self._used_bytes is None else self._used_bytes + len(jpeg)
        if self._used_bytes > self.allowance_bytes:
            self._prune()
        return True

    def photo(self, game_id: str, turn: int) -> bytes | None:
        """A turn's photo, if there is one and it is whole."""
        try:
            return fitted(self._path(game_id, turn).read_bytes())
        except (OSError, ValueError):
            return None

    def last_file(self, game_id: str) -> Path | None:
        """The file of a game's last photo."""
        return next((self._path(game_id, turn) for turn in self.turns(game_id)[-1:]), None)

    def photos(self, game_id: str) -> dict[int, bytes]:
        """A game's photos, by turn."""
        return {turn: jpeg for turn in self.turns(game_id) if (jpeg := self.photo(game_id, turn))}

    def turns(self, game_id: str) -> list[int]:
        """The turns of a game that have a photo."""
        return sorted(int(path.stem) for path in (self._folder / game_id).glob("*.jpg") if path.stem.isdecimal())

    def delete(self, game_id: str) -> None:
        """Remove a game's photos."""
        shutil.rmtree(self._folder / game_id, ignore_errors=True)

    def used_bytes(self) -> int:
        """How much disk the photos take."""
        return sum(size for _, size, _ in self._files())

    def _path(self, game_id: str, turn: int) -> Path:
        return self._folder / game_id / f"{turn}.jpg"

    def _files(self) -> list[tuple[int, int, Path]]:
        files = []
        for path in self._folder.glob("*/*"):
            with suppress(OSError):
                status = path.stat()
                files.append((status.st_mtime_ns, status.st_size, path))
        return files

    def _prune(self) -> None:
        files = sorted(self._files())
        self._used_bytes = sum(size for _, size, _ in files)
        for _, size, path in files:
            if self._used_bytes <= self.allowance_bytes * PRUNE_TO:
                break
            with suppress(OSError):
                path.unlink()
                self._used_bytes -= size
                path.parent.rmdir()
