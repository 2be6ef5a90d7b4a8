"""What the screen page sends, and the queue that hands each input to the app once and in order."""

import threading
from collections import deque
from typing import Annotated, Literal

import msgspec

MOST_WAITING = 512
MOST_IN_A_BATCH = 128
REMEMBERED_PAGES = 16

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=64)]
_Side = Annotated[float, msgspec.Meta(ge=1, le=20_000)]
_Pixel = Annotated[float, msgspec.Meta(ge=-20_000, le=20_000)]


class Size(msgspec.Struct, frozen=True, tag="size"):
    """The page's size in CSS pixels, and the device's pixels to each of those."""

    width: _Side
    height: _Side
    density: Annotated[float, msgspec.Meta(ge=0.1, le=10)]


class Aimed(msgspec.Struct, frozen=True):
    """An input whose meaning depends on what the page was showing, and when."""

    version: int  # Of the picture.
    beat: float  # The last heartbeat that the page had heard.


class Touch(Aimed, frozen=True, tag="touch"):
    """A finger or a mouse, in pixels from the top left of the picture that was showing."""

    phase: Literal["down", "move", "up", "cancel", "wheel-up", "wheel-down"]
    finger: int
    x: _Pixel
    y: _Pixel
    picture: tuple[int, int]  # Its width and height.


class Typed(msgspec.Struct, frozen=True, tag="typed"):
    """All that a text box now holds. Phone keyboards correct and compose, so single letters would not do."""

    box: int
    text: Annotated[str, msgspec.Meta(max_length=1000)]
    stamp: Name  # Sent back with the boxes, so that the page can tell when the app has caught up.


class Key(Aimed, frozen=True, tag="key"):
    name: Name
    modifiers: tuple[Literal["ctrl", "shift"], ...] = ()


class Spoken(msgspec.Struct, frozen=True, tag="spoken"):
    """The page has finished with the sentence of this number."""

    number: int


class Seated(msgspec.Struct, frozen=True):
    """From the server, never from a page: the inputs that follow are this browser's."""

    client: str


class LetGo(msgspec.Struct, frozen=True, tag="let-go"):
    """The page was cut off or loaded again, so any finger that is down will not be seen to lift."""


Input = Size | Touch | Typed | Key | Spoken | Seated | LetGo


class Batch(msgspec.Struct, frozen=True):
    """A page numbers its inputs from 0, and sends them again until it hears that they arrived."""

    page: Name
    first: Annotated[int, msgspec.Meta(ge=0)]
    inputs: Annotated[list[Size | Touch | Typed | Key | Spoken | LetGo], msgspec.Meta(max_length=MOST_IN_A_BATCH)]


class InputQueue:
    """Any thread may use it."""

    def __init__(self) -> None:
        self._waiting: deque[Input] = deque()
        self._expected: dict[str, int] = {}  # For each page, the number of its next new input.
        self._lock = threading.Lock()

    def offer(self, batch: Batch, oldest_beat: float) -> bool:
        """Queue the inputs that have not come before, nor come late. If there is no room, queue none and give False."""
        with self._lock:
            expected = self._expected.get(batch.page, 0)
            new: list[Input] = [
                LetGo() if isinstance(each, Aimed) and each.beat < oldest_beat else each
                for each in batch.inputs[max(0, expected - batch.first) :]
            ]
            if len(self._waiting) + len(new) > MOST_WAITING:
                return False
            self._waiting.extend(new if expected or not new else [LetGo(), *new])
            self._expected.pop(batch.page, None)
            self._expected[batch.page] = max(expected, batch.first + len(batch.inputs))
            if len(self._expected) > REMEMBERED_PAGES:
                del self._expected[next(iter(self._expected))]
            return True

    def restart(self, first: Seated | None) -> None:
        """Drop what is waiting, since its sender has lost the seat."""
        with self._lock:
            self._waiting = deque([first] if first else [])

    def take(self) -> Input | None:
        with self._lock:
            return self._waiting.popleft() if self._waiting else None
