"""A live source: always the newest frame, and a pause instead of an end when the camera goes away."""

import threading
import time
from collections.abc import Callable, Generator
from typing import Protocol

from companion.errors import CompanionError
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import Frame, Source, look_at

STALL_S = 2.0  # A webcam in dim light still sends five frames a second.
RETRY_S = 0.5
FIRST_FRAME_S = 30.0  # A feed gives up sooner, and says why. This is for a driver that hangs.
CLOSE_S = 1.0  # How long to wait for the device to be let go, so that it can be opened again at once.


class Feed(Protocol):
    """One connection to a camera. Opening it, `grab` and `decode` raise CompanionError when it is no use."""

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
        self._started = False  # Whether a frame has ever come.
        self._failure: str | None = None  # What went wrong since the last frame.
        feed = connect()
        self._began = time.monotonic()
        self._thread = threading.Thread(target=self._drain, args=(feed,), name="camera", daemon=True)
        self._thread.start()
        with self._arrival:
            self._arrival.wait_for(lambda: self._started or self._closed.is_set(), FIRST_FRAME_S)
        if not self._started:
            self.close()
            silent = f"{name} sends no pictures. Close other apps that use it, and connect it again."
            raise CompanionError(self._failure or silent)

    def _read(self) -> Generator[Frame, None, None]:
        while not self._closed.is_set():
            frame = self._next(STALL_S)
            if self._closed.is_set():
                return
            lost = self._failure or f"No picture from {self.name}. Check its cable or Wi-Fi."
            self._tell(None if frame else self.trouble or f"{lost} Watching goes on when it is back.")
            if frame:
                yield frame

    def close(self) -> None:
        super().close()
        with self._arrival:
            self._arrival.notify_all()
        self._thread.join(CLOSE_S)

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
                if self._wanted and look_at(t) >= self.next_look and (image := feed.decode()) is not None:
                    with self._arrival:
                        self._frame, self._wanted = Frame(image, t), False
                        self._started, self._failure = True, None
                        self._arrival.notify_all()
            except CompanionError as error:
                if feed:
                    feed.release()
                feed, self._failure = None, str(error)
                if not self._started:
                    self._closed.set()
                    with self._arrival:
                        self._arrival.notify_all()
                self._closed.wait(RETRY_S)
        if feed:
            feed.release()
