"""A live source: always the newest frame, and a pause instead of an end when the camera goes away."""

import threading
import time
from collections.abc import Callable, Generator
from typing import Protocol

from companion.errors import CompanionError
from companion.vision.sources.frames import Frame, Source
from companion.vision.sources.pictures import Picture

STALL_S = 2.0  # A webcam in dim light still sends five frames a second.
RETRY_S = 0.5
FIRST_FRAME_S = 15.0  # Some Windows drivers take twelve seconds.
CLOSE_S = 1.0  # How long to wait for the device to be let go, so that it can be opened again at once.


class Feed(Protocol):
    """One connection to a camera. Opening it and `grab` raise CompanionError when the camera is not there."""

    def grab(self) -> None:
        """Wait for the next frame."""

    def decode(self) -> Picture | None:
        """The frame last grabbed, or None if it is garbled."""

    def release(self) -> None:
        """Let the camera go."""


class LiveSource(Source):
    """Drains a camera on its own thread, and decodes a frame only when somebody is waiting for one."""

    live = True

    def __init__(self, name: str, connect: Callable[[], Feed]) -> None:
        super().__init__(name)
        self._connect = connect
        self._arrival = threading.Condition()
        self._wanted = True
        self._frame: Frame | None = None
        feed = connect()  # On the caller's thread, because macOS asks for permission only on the main one.
        self._began = time.monotonic()
        self._thread = threading.Thread(target=self._drain, args=(feed,), name="camera", daemon=True)
        self._thread.start()
        if self._next(FIRST_FRAME_S) is None:
            self.close()
            raise CompanionError(f"{name} sends no pictures. Close other apps that use it, and connect it again.")

    def _read(self) -> Generator[Frame, None, None]:
        while not self._closed.is_set():
            frame = self._next(STALL_S)
            if self._closed.is_set():
                return
            lost = f"No picture from {self.name}. Check its cable or Wi-Fi: watching goes on when it is back."
            self._tell(None if frame else lost)
            if frame:
                yield frame

    def close(self) -> None:
        super().close()
        with self._arrival:
            self._arrival.notify_all()
        self._thread.join(CLOSE_S)

    def _tell(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            if self.on_trouble:
                self.on_trouble(trouble)

    def _next(self, patience_s: float) -> Frame | None:
        with self._arrival:
            self._frame, self._wanted = None, True
            self._arrival.wait_for(lambda: self._frame or self._closed.is_set(), patience_s)
            return self._frame

    def _drain(self, feed: Feed | None) -> None:
        while not self._closed.is_set():
            try:
                feed = feed or self._connect()
                feed.grab()
                self.grabbed += 1
                t = round(time.monotonic() - self._began, 4)
                if self._wanted and (image := feed.decode()) is not None:
                    with self._arrival:
                        self._frame, self._wanted = Frame(image, t), False
                        self._arrival.notify_all()
            except CompanionError:
                if feed:
                    feed.release()
                feed = None
                self._closed.wait(RETRY_S)
        if feed:
            feed.release()
