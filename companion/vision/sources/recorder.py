"""Keeping footage, so that a misread can be replayed."""

import shutil
from pathlib import Path
from typing import Self

import cv2

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import LOOKS_PER_S, Frame

ENDINGS = (".mkv", ".avi", ".mp4")  # The first two can be played even if the app is killed.
CODEC = "mp4v"  # The one compact codec that OpenCV can write on every system.
SPARE_BYTES = 200_000_000  # The game's log needs the disk more than the footage does.
CHECK_DISK_EVERY = 10 * LOOKS_PER_S
LONGEST_GAP = 60 * LOOKS_PER_S  # A longer stall is cut to a minute: nobody should wait while it is encoded.


class Recorder:
    """Writes the frames that the watcher looks at, each in the tenth of a second in which it came.

    If the disk fills, it stops and says so in `trouble`: the game goes on.
    """

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in ENDINGS:
            raise CompanionError(f"Cannot record to {path}. End its name in .mkv, .avi or .mp4.")
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            if path.is_file():
                raise CompanionError(f"{path} is there already. Record to a new name.")
            path.touch(exist_ok=False)
        except OSError as error:
            raise CompanionError(f"Cannot write {path}: {error.strerror}. Choose a folder you can write to.") from error
        self.path = path
        self.trouble: str | None = None
        self._writer: cv2.VideoWriter | None = None
        self._last: Picture | None = None
        self._looks = 0

    def write(self, frame: Frame) -> None:
        """Take the next frame. Give it every one."""
        if self.trouble or frame.look < self._looks:
            return
        height, width = (frame.image if self._last is None else self._last).shape[:2]
        image = frame.image if frame.image.shape[:2] == (height, width) else cv2.resize(frame.image, (width, height))
        if self._writer is None:
            codec = cv2.VideoWriter.fourcc(*CODEC)
            self._writer = cv2.VideoWriter(
                str(self.path.resolve()), cv2.CAP_FFMPEG, codec, LOOKS_PER_S, (width, height)
            )
        if not self._writer.isOpened() or (self._due_a_check(frame) and self._disk_is_full()):
            self.trouble = f"Recording to {self.path} has stopped. Free some space on the disk."
            self._writer.release()
            return
        for _ in range(min(frame.look - self._looks, LONGEST_GAP)):
            self._writer.write(image if self._last is None else self._last)
        self._writer.write(image)
        self._last, self._looks = image, frame.look + 1

    def _due_a_check(self, frame: Frame) -> bool:
        return frame.look // CHECK_DISK_EVERY != (self._looks - 1) // CHECK_DISK_EVERY

    def _disk_is_full(self) -> bool:
        try:
            return shutil.disk_usage(self.path.parent).free < SPARE_BYTES
        except OSError:  # A memory stick pulled out.
            return True

    def close(self) -> None:
        """Finish the file. One with no frames is removed."""
        if self._writer is not None:
            self._writer.release()
        if self._last is None:
            self.path.unlink(missing_ok=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
