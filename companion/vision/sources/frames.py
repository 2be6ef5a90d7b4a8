"""What every source of pictures has in common."""

import math
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Self

from companion.vision.imaging.masks import Picture

LOOKS_PER_S = 10  # Enough to follow a hand; a faster camera's other frames are neither read nor recorded.
RESIZE_S = 3.0  # A change of picture size that is over sooner is waited out: a phone tipped, or a stream restarting.


def look_at(t: float) -> int:
    """Which tenth of a second this time falls in."""
    return math.floor(t * LOOKS_PER_S + 0.01)  # Video times are rounded, and may fall just short.


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture, and its time in seconds from the start of the source."""

    image: Picture
    t: float

    @property
    def look(self) -> int:
        return look_at(self.t)


class Source(ABC):
    """Frames from a camera, a stream or a file. Use it in a `with`, and iterate over it."""

    live = False

    def __init__(self, name: str) -> None:
        self.name = name
        self.grabbed = 0  # Frames that the camera has sent or the file has held so far, read or not.
        self.next_look = 0  # A file that is read at speed may pass over the frames before this one.
        self.playing = False  # Set it while a game is refereed: a phone then dims, and holds its white balance.
        self.advice: str | None = None  # Set it to show a line on a phone's page, in place of its advice on aiming.
        self.handheld = False  # The camera itself is being moved. Only a phone's page can tell.
        self.trouble: str | None = None  # While no frames come: a line that says why.
        self.notice: str | None = None  # What is wrong with a source that gives frames all the same.
        self.on_trouble: Callable[[str | None], None] | None = None  # Told each change of `trouble`.
        self._closed = threading.Event()
        self._frames = _of_steady_size(self._read())

    @abstractmethod
    def _read(self) -> Generator[Frame, None, None]: ...

    def __iter__(self) -> Iterator[Frame]:
        """The frames. A second loop goes on from where the first broke off."""
        return self._frames

    def _tell(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            if self.on_trouble:
                self.on_trouble(trouble)

    def close(self) -> None:
        """End the iteration. Any thread may call this."""
        self._closed.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
        with suppress(ValueError):  # Another thread is in it, and is about to leave.
            self._frames.close()


def _of_steady_size(frames: Generator[Frame, None, None]) -> Generator[Frame, None, None]:
    """Leave out frames of a new size, until it has lasted RESIZE_S, or as long as the size before it did."""
    usual: Frame | None = None  # The first frame of the present size.
    odd: Frame | None = None  # The first of an unbroken run of other sizes.
    with closing(frames):
        for frame in frames:
            if usual and frame.image.shape != usual.image.shape:
                odd = odd or frame
                if frame.t - odd.t < min(RESIZE_S, odd.t - usual.t):
                    continue
                usual = frame
            usual, odd = usual or frame, None
            yield frame
