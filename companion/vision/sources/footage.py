"""Video files and single pictures as sources."""

import time
from collections.abc import Generator
from pathlib import Path

import cv2

from companion.errors import CompanionError
from companion.vision.sources.frames import LOOKS_PER_S, Frame, Source, look_at
from companion.vision.sources.pictures import Picture

PICTURE_LASTS_S = 1  # Long enough for a table to count as settled.
USUAL_FPS = 30.0  # For a file that states no rate.
TEXT_CODECS = (b"ansi", b"bint")  # FFmpeg will play a text file as if it were a film of a terminal.


class PictureFile(Source):
    """One picture, shown for a second."""

    def __init__(self, name: str, image: Picture) -> None:
        super().__init__(name)
        self.image = image

    def _read(self) -> Generator[Frame, None, None]:
        for look in range(PICTURE_LASTS_S * LOOKS_PER_S):
            if not self._closed.is_set():
                yield Frame(self.image, look / LOOKS_PER_S)


class VideoFile(Source):
    """A recording, read as fast as it can be, ten frames to each second of it. With `paced`, it plays as filmed."""

    def __init__(self, path: Path, paced: bool) -> None:
        super().__init__(path.name)
        self._paced = paced
        # An absolute path cannot be taken for a URL, and FFmpeg lets a file refer only to other files.
        self._capture = cv2.VideoCapture(str(path.resolve()), cv2.CAP_FFMPEG)
        codec = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        if codec in TEXT_CODECS or not self._capture.grab():
            raise CompanionError(
                f"{path} is not a picture or a video that can be played. Give a JPEG, PNG or MP4 file."
            )

    def _read(self) -> Generator[Frame, None, None]:
        capture, began = self._capture, time.monotonic()
        fps = capture.get(cv2.CAP_PROP_FPS)
        step_s = 1 / (fps if fps > 0 else USUAL_FPS)
        t, look = -step_s, -1
        try:
            while not self._closed.is_set():
                stated = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
                t = round(stated if stated > t else t + step_s, 4)
                self.grabbed += 1
                if self._paced and self._closed.wait(began + t - time.monotonic()):
                    return
                if (self._paced or look_at(t) >= max(look + 1, self.next_look)) and (read := capture.retrieve())[0]:
                    look = look_at(t)
                    yield Frame(read[1], t)
                if not capture.grab():
                    return
        finally:
            capture.release()
