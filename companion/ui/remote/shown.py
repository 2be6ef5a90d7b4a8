"""What each picture that went to the tablet was of, so that a touch meant for another state can be dropped."""

import time
from dataclasses import dataclass

MOST_PICTURES = 512  # More than are drawn in the few seconds for which a touch is accepted at all.


@dataclass(frozen=True)
class Subject:
    layer: int  # The uid of the dialog or screen on top.
    version: int | None  # Of the game on show.


class Shown:
    def __init__(self) -> None:
        self.newest: Subject | None = None
        self._pictures: dict[int, tuple[Subject, float]] = {}

    def note(self, picture: int, subject: Subject) -> None:
        """The picture of this version has just been drawn, for the first time or again."""
        self.newest, self._pictures[picture] = subject, (subject, time.monotonic())
        self._pictures.pop(picture - MOST_PICTURES, None)

    def drawn_s(self, picture: int, subject: Subject) -> float | None:
        """When the picture was last drawn, by time.monotonic. None if it was of something else."""
        was_of, drawn_s = self._pictures.get(picture, (None, None))
        return drawn_s if was_of == subject else None
