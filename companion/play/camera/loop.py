"""The one frame loop: what is done with each frame of a game, in the app, `watch`, the demo and a replay alike."""

from calibration.table import Table
from companion.errors import CompanionError
from companion.play.camera.feeds import FigureFeed, TileFeed
from companion.play.camera.turn_photos import Photographer
from companion.play.intents import CARDS
from companion.play.session import Session
from companion.rules import options, ruleset
from companion.vision import CardReader, Frame, Sighting

HELD_LOOKS = 8  # A picture that is shown for this many looks has settled.


class FrameLoop:
    """Follows the table of one game, and the cards that are shown over it. Use it from one thread."""

    def __init__(self, session: Session, table: Table | None) -> None:
        self.session = session
        self.photos = True  # Keep a photo of each turn in the log.
        self.figures: FigureFeed | None = None
        self._feed: FigureFeed | TileFeed | None = None  # None for a game that is played without positions.
        self._cards = CardReader()
        self._photographer = Photographer(session)
        setup = session.state.setup
        if ruleset(setup).on_board:
            self._feed = TileFeed(session)
        elif options.uses_positions(setup):
            if table is None:
                raise CompanionError("The camera has not been shown the table. Set it up from the camera page.")
            self._feed = self.figures = FigureFeed(session, table)

    @property
    def trouble(self) -> str | None:
        """Why the table cannot be read just now, and the cure."""
        return self._feed.trouble if self._feed else None

    @property
    def table(self) -> Table | None:
        """As the camera sees it now, refitted after any bump. A printed board needs none."""
        return self.figures.watcher.table if self.figures else None

    @property
    def sees_table(self) -> bool:
        """False in a game without positions, where only the cards are looked for."""
        return self._feed is not None

    @property
    def is_clear(self) -> bool:
        """Whether the table was last seen with no hand over it."""
        return bool(self._feed and self._feed.photo)

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use."""
        return self._feed.next_look if self._feed and not self._cards.is_deciding else 0

    @property
    def owes_photo(self) -> bool:
        """Whether the log still lacks a photo of the table as the game now stands."""
        return bool(self._feed and self.photos and self._photographer.is_behind)

    def feed(self, frame: Frame) -> Sighting | None:
        """Take the next frame. Gives a sighting if the table settled in it."""
        sighting = self._feed.feed(frame) if self._feed else None
        if card := self._cards.feed(frame):
            self.session.do(CARDS[card](source="card", version=self.session.snapshot.version))
        if self._feed and self.photos:
            self._photographer.keep_up(self._feed.photo, sighting)
        return sighting

    def close(self) -> None:
        """No more frames are coming."""
        self._photographer.file()
