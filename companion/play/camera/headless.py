"""A game refereed from footage alone, with nobody at a screen."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from calibration.table import Table
from companion.errors import CompanionError
from companion.journal import Journal
from companion.play.camera.loop import HELD_LOOKS, FrameLoop
from companion.play.dice.dealing import needing_dice
from companion.play.intents import CAMERA, Deal
from companion.play.session import Session
from companion.play.updates import SessionUpdate
from companion.rules import Setup
from companion.setup.camera.marked_deployment import MarkedDeployment
from companion.setup.camera.unattended import Confirmed, Proposal, UnattendedDeployment
from companion.setup.camera.unattended_board import UnattendedBoard
from companion.userdata.content_files import load_content
from companion.vision import LOOKS_PER_S, Army, Frame, Picture, Sighting, Tracked

_Deployment = UnattendedDeployment | UnattendedBoard


@dataclass(frozen=True)
class Report:
    """The table as it last settled, and what the referee has made of it, or of a die or a card."""

    sighting: Sighting
    updates: tuple[SessionUpdate, ...] = ()  # Since the last report.
    began: bool = False  # The game started with this table.


class Follower:
    """Runs the frame loop for a game, and reports what comes of each frame."""

    def __init__(self) -> None:
        self.session: Session | None = None  # None until there is a game.
        self.loop: FrameLoop | None = None
        self.photos = True  # Keep a photo of each turn in the log.
        self.remarks: tuple[str, ...] = ()  # What was irregular about the deployment.
        self.warnings: tuple[str, ...] = ()
        self._eyes: FrameLoop | _Deployment | None = None  # Whichever has the frames.
        self._updates: list[SessionUpdate] = []
        self._sighting = Sighting(0.0, ())

    @property
    def table(self) -> Table | None:
        return self._eyes.table if self._eyes else None

    @property
    def troubles(self) -> tuple[str | None, ...]:
        """Whatever keeps the table from being read well just now."""
        return self._eyes.trouble if self._eyes else None, *self.warnings

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use."""
        return self._eyes.next_look if self._eyes else 0

    def follow(self, loop: FrameLoop) -> None:
        self.session, self.loop, self._eyes, loop.photos = loop.session, loop, loop, self.photos
        loop.session.listen(self._updates.append)

    def feed(self, frame: Frame) -> Report | None:
        """Take the next frame. Gives a report if the table settled in it, or the game heard anything."""
        return self._report(frame.t) if self._see(frame) or self._updates else None

    def finish(self) -> Report | None:
        """The footage is over. Gives a report if that starts the game."""
        return None

    def close(self) -> None:
        """No more frames are coming, however that came about."""
        if self.loop:
            self.loop.close()

    def _see(self, frame: Frame) -> bool:
        assert self.loop
        sighting = self.loop.feed(frame)
        self._sighting = sighting or self._sighting
        return sighting is not None

    def _report(self, t: float, began: bool = False) -> Report:
        sighting, updates = self._sighting, tuple(self._updates)
        self._updates.clear()
        return Report(sighting if sighting.t == t else Sighting(t, sighting.figures), updates, began)


class HeadlessReferee(Follower):
    """Finds the armies, starts the game and follows it.

    A round's dice are taken as read, and a question keeps its first answer unless a card is shown.
    """

    def __init__(
        self,
        table: Table | None,
        setup: Setup,
        armies: Sequence[Army],
        journal: Journal,
        source: str,
        marked: MarkedDeployment | None = None,
    ) -> None:
        super().__init__()
        self._eyes = (
            UnattendedDeployment(table, setup, armies, marked) if table else UnattendedBoard(setup, load_content())
        )
        self._journal, self._source = journal, source
        self._t = 0.0

    def feed(self, frame: Frame) -> Report | None:
        deployment, self._t = self._eyes, frame.t
        if not isinstance(deployment, _Deployment):
            return super().feed(frame)
        before, confirmed = deployment.proposal, deployment.look(frame)
        self.warnings = deployment.warnings
        if confirmed:
            return self._begin(confirmed, frame)
        if deployment.proposal and deployment.proposal is not before:
            return Report(Sighting(frame.t, _proposed(deployment.proposal, deployment.armies)))
        return None

    def finish(self) -> Report | None:
        """If nobody ever moved, the last table seen is logged as a game about to start."""
        if not isinstance(self._eyes, _Deployment):
            return None
        if confirmed := self._eyes.confirm():
            return self._begin(confirmed, Frame(confirmed.proposal.picture, self._t))
        why = self._eyes.trouble or "Film a few seconds of it with no hands in view."
        raise CompanionError(f"The table never came to rest in {self._source}. {why}")

    def _see(self, frame: Frame) -> bool:
        settled = super()._see(frame)
        if self._updates and (session := self.session):
            laid, due = session.snapshot.laid_dice or {}, needing_dice(session.state)
            if due and len(faces := {name: face for name in due if (face := laid.get(name))}) == len(due):
                session.do(Deal(faces, source=CAMERA))
        return settled

    def _begin(self, confirmed: Confirmed, frame: Frame) -> Report | None:
        """Start the game. The loop is shown the table as deployed, and then the first move if that has been made."""
        session = Session.start(confirmed.setup, self._journal, self._source, app_rolls=False)
        self.remarks = confirmed.remarks
        self.follow(FrameLoop(session, confirmed.proposal.table))
        lying = (
            Tracked(f.id, f.player or "", f.kind, f.at, ()) for f in confirmed.setup.figures if f.at and f.on_table
        )
        self._sighting = Sighting(frame.t, tuple(lying))
        deployed = confirmed.proposal.picture
        for held in _held([deployed] if deployed is frame.image else [deployed, frame.image], frame.t):
            self._see(held)
        return self._report(frame.t, began=True)


def _held(pictures: Sequence[Picture], until_t: float) -> Iterator[Frame]:
    """Footage that ends at this time, in which each picture stands still in turn, for as long as there is room."""
    looks = min(HELD_LOOKS * len(pictures), int(until_t * LOOKS_PER_S) + 1)
    for look in range(looks):
        yield Frame(pictures[look * len(pictures) // looks], until_t - (looks - 1 - look) / LOOKS_PER_S)


def _proposed(proposal: Proposal, armies: Sequence[Army]) -> tuple[Tracked, ...]:
    """The figures of a table that is not confirmed yet, under ids that hold until it is."""
    named = ((armies[each.seat].name, each) for each in proposal.seen)
    return tuple(Tracked(f"{army}-{f.number}", army, f.kind, f.centre_mm, f.outline_mm) for army, f in named)
