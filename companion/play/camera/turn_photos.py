"""The log's photo of each turn."""

from collections.abc import Callable

import cv2

from companion.journal import turn_on_the_table
from companion.play.session import Session
from companion.rules import State
from companion.vision import Picture

PHOTO_PX = 960  # Fills a tablet's page, at about 100 kB.
PHOTO_QUALITY = 80  # Folds stay sharp.


Photo = Callable[[], Picture]  # Most are never filed, so they are made only when needed.


class Photographer:
    """Files one photo for each turn: of the last table in it that had no hand over it, and agreed with the game."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._taken: State | None = None
        self._unfiled: tuple[int, Photo] | None = None

    @property
    def is_behind(self) -> bool:
        """Whether the game as it stands has not been photographed yet."""
        return self._taken is not self._session.state

    def keep_up(self, photo: Photo | None) -> None:
        """Call it for every frame, since allowing a call makes the game agree with a table that has not changed."""
        shown = self._session.snapshot
        if photo is None or shown.state is self._taken or shown.ghosts:
            return
        self._taken, turn = shown.state, turn_on_the_table(shown.game)
        if self._unfiled and self._unfiled[0] != turn:
            self.file()
        self._unfiled = turn, photo
        if shown.state.outcome:
            self.file()

    def file(self) -> None:
        """Store the photo of the turn in progress."""
        if self._unfiled:
            (turn, photo), self._unfiled = self._unfiled, None
            _, jpeg = cv2.imencode(".jpg", photo(), (cv2.IMWRITE_JPEG_QUALITY, PHOTO_QUALITY))
            self._session.journal.add_photo(self._session.game_id, turn, jpeg.tobytes())
