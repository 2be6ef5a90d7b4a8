"""A game refereed from footage alone, with nobody at a screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from calibration.table import Table
from companion.errors import CompanionError
from companion.journal import Journal
from companion.play.answers import show_card
from companion.play.camera.feeds import FigureFeed
from companion.play.referee.reserves import with_reserves
from companion.play.session import Session
from companion.play.setup.from_camera import AutoDeployment, field_of
from companion.play.updates import SessionUpdate
from companion.rules import Setup
from companion.vision import Army, CardReader, Frame, Sighting, Watcher


@dataclass(frozen=True)
class Report:
    """A settled table or a card that was shown, and what the referee made of it."""

    sighting: Sighting
    updates: tuple[SessionUpdate, ...] = ()  # Since the last report.
    began: bool = False  # The game started with this table.


class HeadlessReferee:
    """Finds the armies, starts the game and follows it. A question keeps its first answer unless a card is shown."""

    def __init__(self, table: Table, setup: Setup, armies: Sequence[Army], journal: Journal, source: str) -> None:
        self.session: Session | None = None
        self.remarks: list[str] = []  # What was irregular about the deployment.
        self.photos = True
        self.watcher = Watcher(table, armies)
        self._deployment = AutoDeployment(replace(setup, field=field_of(table)), armies)
        self._armies, self._journal, self._source = armies, journal, source
        self._feed: FigureFeed | None = None
        self._updates: list[SessionUpdate] = []
        self._cards = CardReader()
        self._sighting = Sighting(0.0, ())
        self._last: tuple[Sighting, Frame] | None = None

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use."""
        return 0 if self._cards.is_deciding else self.watcher.next_look

    def follow(self, session: Session, watcher: Watcher | None = None, armies: Sequence[Army] = ()) -> FigureFeed:
        """Referee a game that has begun. A `watcher` is one that saw its deployment."""
        self.session = session
        session.listen(self._updates.append)
        self._feed = FigureFeed(session, self.watcher.table, watcher, armies)
        self._feed.photos, self.watcher = self.photos, self._feed.watcher
        return self._feed

    def feed(self, frame: Frame) -> Report | None:
        """Take the next frame. Gives a report if the table settled in it, or a card was shown."""
        if self._feed and self.session:
            sighting = self._feed.feed(frame)
            if card := self._cards.feed(frame):
                show_card(self.session, card)
                sighting = sighting or Sighting(frame.t, self._sighting.figures)
            return self._report(sighting) if sighting else None
        sighting = self.watcher.feed(frame)
        if sighting is None:
            return None
        if self._deployment.is_done(sighting):
            moved = sighting.figures != self._deployment.figures
            return self._begin(sighting, frame, self._last[1] if self._last and moved else frame)
        self._last = sighting, frame
        return Report(sighting)

    def finish(self) -> Report | None:
        """The footage is over. If nobody ever moved, the last table seen is logged as a game about to start."""
        if self.session:
            return None
        if self._last is None:
            why = self.watcher.trouble or "Film a few seconds of it with no hands in view."
            raise CompanionError(f"The table never came to rest in {self._source}. {why}")
        return self._begin(*self._last, self._last[1])

    def close(self) -> None:
        """No more frames are coming, however that came about."""
        if self._feed:
            self._feed.close()

    def _begin(self, sighting: Sighting, frame: Frame, deployed: Frame) -> Report:
        setup, self.remarks = self._deployment.setup()
        setup = with_reserves(setup, {army.name: army.roster for army in self._armies})
        feed = self.follow(Session.start(setup, self._journal, self._source), self.watcher)
        feed.show_deployment(deployed)
        return self._report(feed.report(sighting, frame), began=True)

    def _report(self, sighting: Sighting, began: bool = False) -> Report:
        self._sighting, updates = sighting, tuple(self._updates)
        self._updates.clear()
        return Report(sighting, updates, began)
