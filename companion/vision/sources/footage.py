"""Video files and single pictures as sources."""

import time
from collections.abc import Generator
from pathlib import Path

import cv2

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.clip_colours import as_filmed
from companion.vision.sources.clip_format import ClipFormat
from companion.vision.sources.frames import LOOKS_PER_S, Frame, Source, look_at

PICTURE_LASTS_S = 1  # Long enough for a table to count as settled.
ONE_THREAD_PX = 1920 * 1088  # One thread decodes frames up to this size fast enough, and for less CPU than several.
USUAL_FPS = 30.0  # For a file that states no rate.
TEXT_CODECS = (b"ansi", b"bint")  # FFmpeg will play a text file as if it were a film of a terminal.
END_SLACK_S = 1.0  # A whole file can state this much more than it plays: its sound runs on, or its start was trimmed.
END_SLACK_SHARE = 0.25  # But not more than this share of a short one.
MOST_BAD_FRAMES = 300  # So many failures in a row are the file's end. Fewer are damage, which is passed over.
AS_H264 = "Film or save it as H.264, which phones call “most compatible”."
WITHOUT_HDR = "For the truest colours, turn HDR video off in the camera's settings."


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
        if self._capture.get(cv2.CAP_PROP_FRAME_WIDTH) * self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT) <= ONE_THREAD_PX:
            self._capture.open(str(path.resolve()), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        codec = (int(self._capture.get(cv2.CAP_PROP_FOURCC)) & 0xFFFFFFFF).to_bytes(4, "little")
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 1)  # Phones film sideways, and note the turn in the file.
        self._is_cut = _is_cut_mp4(path)
        if codec in TEXT_CODECS or not self._capture.grab():
            if self._is_cut:
                raise CompanionError(f"{path} is cut short, and cannot be played. Copy or record it again.")
            if codec.isalnum() and codec not in TEXT_CODECS:
                kind = codec.decode().upper().replace("AV01", "AV1")
                raise CompanionError(f"{path} is {kind} video that cannot be played here. {AS_H264}")
            raise CompanionError(
                f"{path} is not a picture or a video that can be played. Give a JPEG, PNG or MP4 file."
            )
        self._form = form = ClipFormat.of(path)
        if form.transfer:
            self.notice = f"{self.name} is HDR video, so its colours are converted. {WITHOUT_HDR}"
        is_sideways = self._capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180 == 90
        self._stretch = (1.0, form.pixel_aspect) if is_sideways else (form.pixel_aspect, 1.0)
        if self._is_cut:
            self.notice = f"{self.name} is cut short. Copy it again."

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
                    yield Frame(self._as_meant(read[1]), t)
                failures = next((tries for tries in range(MOST_BAD_FRAMES) if capture.grab()), None)
                if failures is None:
                    self._check_end(t + step_s, capture.get(cv2.CAP_PROP_FRAME_COUNT) * step_s)
                    return
                if failures and not self.trouble:
                    self._tell(f"{self.name} is damaged at {t:.1f} s, so part of it is left out. Copy it again.")
        finally:
            capture.release()

    def _as_meant(self, image: Picture) -> Picture:
        """The picture as a video player shows it: in ordinary colours, with square pixels."""
        image = as_filmed(image, self._form.matrix, self._form.transfer)
        across, down = self._stretch
        return image if across == down else cv2.resize(image, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC)

    def _check_end(self, played_s: float, stated_s: float) -> None:
        frames_missing = self.grabbed < self._capture.get(cv2.CAP_PROP_FRAME_COUNT) - 1
        if self._is_cut or (frames_missing and stated_s - played_s > min(END_SLACK_S, END_SLACK_SHARE * stated_s)):
            whole = f" of its {stated_s:.1f}" if stated_s > played_s else ""
            self._tell(f"{self.name} is cut short: it ends after {played_s:.1f}{whole} seconds. Copy it again.")


def _is_cut_mp4(path: Path) -> bool:
    """Whether this is an MP4 or MOV file that ends inside one of its boxes, or that never had its index written."""
    size, at = path.stat().st_size, 0
    kinds: list[bytes] = []
    with path.open("rb") as file:
        while len(header := file.read(16)) >= 8 and (kinds or header[4:8] == b"ftyp") and header[4:8].isalpha():
            kinds.append(header[4:8])
            length = int.from_bytes(header[:4], "big")
            length = int.from_bytes(header[8:], "big") if length == 1 else length or size - at
            at += max(length, 8)
            file.seek(min(at, size))
    return bool(kinds) and (at > size or (at + 8 > size and b"moov" not in kinds))
