"""The log's photo of each turn."""

import math
from collections.abc import Callable

import cv2

from companion.journal import turn_on_the_table
from companion.play.session import Session
from companion.rules import State
from companion.vision import Picture, Sighting, Tracked

PHOTO_PX = 960  # Fills a tablet's page, at about 100 kB.
PHOTO_QUALITY = 80  # Folds stay sharp.
IN_PLACE_MM = 20.0  # A winner that is further than this from where the game ended is being put away.


Photo = Callable[[], Picture]  # Most are never filed, so they are made only when needed.


class Photographer:
    """Files one photo for each turn: of the last table in it that had no hand over it, and agreed with the game."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._taken: State | None = None
        self._unfiled: tuple[int, Photo] | None = None
        self._lying: tuple[Tracked, ...] = ()
        self._pictured = 0  # How many pieces the last photo shows.

    @property
    def is_behind(self) -> bool:
        """Whether the game as it stands has not been photographed yet."""
        return self._taken is not self._session.state

    def keep_up(self, photo: Photo | None, sighting: Sighting | None) -> None:
        """Call it for every frame, since allowing a call makes the game agree with a table that has not changed."""
        shown = self._session.snapshot
        self._lying = sighting.figures if sighting else self._lying
        if photo is None or shown.ghosts or (shown.state is self._taken and not self._is_tidier(shown.state)):
            return
        self._taken, self._pictured, turn = shown.state, len(self._lying), turn_on_the_table(shown.game)
        if self._unfiled and self._unfiled[0] != turn:
            self.file()
        self._unfiled = turn, photo
        if shown.state.outcome:
            self.file()

    def _is_tidier(self, state: State) -> bool:
        """Whether the game is over, and its fallen have been taken off since the photo, and nothing else."""
        if not state.outcome or len(self._lying) >= self._pictured:
            return False
        lying = {piece.id: piece.centre_mm for piece in self._lying}
        left = [(figure.id, figure.at) for figure in state.figures.values() if figure.on_table and figure.at]
        return all(name in lying and math.dist(lying[name], at) <= IN_PLACE_MM for name, at in left)

    def file(self) -> None:
        """Store the photo of the turn in progress."""
        if self._unfiled:
            (turn, photo), self._unfiled = self._unfiled, None
            _, jpeg = cv2.imencode(".jpg", photo(), (cv2.IMWRITE_JPEG_QUALITY, PHOTO_QUALITY))
            self._session.journal.add_photo(self._session.game_id, turn, jpeg.tobytes())
