"""A game refereed from footage alone, with nobody at a screen."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from calibration.table import Table
from companion.errors import CompanionError
from companion.journal import Journal
from companion.play.camera.feeds import FigureFeed
from companion.play.session import Session
from companion.play.setup.from_camera import Muster, field_of
from companion.play.updates import SessionUpdate
from companion.rules import Setup
from companion.vision import Army, Frame, Sighting, Watcher


@dataclass(frozen=True)
class Report:
    """A settled table, and what the referee made of it."""

    sighting: Sighting
    news: SessionUpdate | None = None  # None while the armies are being deployed.
    began: bool = False  # The game started with this table.


class Unattended:
    """Finds the armies, starts the game and follows it. Questions go unanswered, so their first answers hold."""

    def __init__(self, table: Table, setup: Setup, armies: Sequence[Army], journal: Journal, source: str) -> None:
        self.session: Session | None = None
        self.remarks: list[str] = []  # What was irregular about the deployment.
        self.photos = True
        self.watcher = Watcher(table, armies)
        self._muster = Muster(replace(setup, field=field_of(table)), armies)
        self._journal, self._source = journal, source
        self._lookout: FigureFeed | None = None
        self._news: SessionUpdate | None = None
        self._last: tuple[Sighting, Frame] | None = None

    def feed(self, frame: Frame) -> Report | None:
        """Take the next frame. Gives a report if the table settled in it."""
        if self._lookout:
            sighting = self._lookout.feed(frame)
            return Report(sighting, self._news) if sighting else None
        sighting = self.watcher.feed(frame)
        if sighting is None:
            return None
        if self._muster.is_done(sighting):
            moved = sighting.figures != self._muster.figures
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

    def _begin(self, sighting: Sighting, frame: Frame, deployed: Frame) -> Report:
        setup, self.remarks = self._muster.setup()
        self.session = Session.start(setup, self._journal, self._source)
        self.session.listen(self._hear)
        self._lookout = FigureFeed(self.session, self.watcher.table, self.watcher)
        self._lookout.photos = self.photos
        self._lookout.show_deployment(deployed)
        return Report(self._lookout.report(sighting, frame), self._news, began=True)

    def _hear(self, news: SessionUpdate) -> None:
        self._news = news
