"""The camera, for a screen: all of vision runs on one thread of its own, and the screen reads the results."""

import logging
import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing

from calibration.errors import CalibrationError
from calibration.table import Table
from companion.errors import CompanionError
from companion.play.camera.evidence import RecentFootage
from companion.play.camera.loop import HELD_LOOKS, FrameLoop
from companion.play.camera.pointer import Pointer, Pointing
from companion.play.intents import CAMERA, CameraLeft
from companion.play.session import Session
from companion.rules import ruleset
from companion.userdata.log import log_path
from companion.vision import (
    LOOKS_PER_S,
    Bounds,
    Frame,
    Overhead,
    Picture,
    Sighting,
    Source,
    open_source,
)

RETRY_S = 2.0  # Between tries at a camera that would not open.
OVERHEAD_EVERY_S = 0.15  # The picture under the figures' marks is a backdrop, and needs no more.
STOP_WAIT_S = 5.0


class CameraService:
    """Every method but `stop` returns at once, and every attribute may be read from any thread.

    A recording stands still on its first frame until a game is followed, so that it can be set up from.
    """

    def __init__(self, spec: str, table: Table | None = None, paced: bool = True) -> None:
        self.spec, self.table = spec, table
        self.name = ""  # Fit to show and to store, once the source has opened.
        self.frame: Frame | None = None
        self.sighting: Sighting | None = None
        self.footage: RecentFootage | None = None  # Of the game that is being followed.
        self.photos = True  # Keep a photo of each turn in the log.
        self.ended = False  # A recording has been played to its end.
        self._paced = paced
        self._failure: str | None = None
        self._source: Source | None = None
        self._session: Session | None = None
        self._loop: FrameLoop | None = None
        self._pointer = Pointer()
        self._warp: Overhead | None = None
        self._overhead: tuple[Picture, Bounds] | None = None
        self._overhead_t = -OVERHEAD_EVERY_S
        self._orders: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Let go of the camera. The game goes on without it."""
        self._stopping.set()
        if self._source:
            self._source.close()
        if self._thread.is_alive():
            self._thread.join(STOP_WAIT_S)
        self._leave()

    @property
    def is_replaying(self) -> bool:
        """Whether the pictures are a recording's, which still has more."""
        return self._source is not None and not self._source.live and not self.ended

    @property
    def trouble(self) -> str | None:
        """Why the table is not being watched just now, and the cure."""
        parts = (self._source, self._loop)
        return self._failure or next((part.trouble for part in parts if part and part.trouble), None)

    @property
    def pointing(self) -> Pointing | None:
        return self._pointer.pointing

    def overhead(self) -> tuple[Picture, Bounds] | None:
        """The newest picture as seen from above, and its bounds in table millimetres. A new picture is a new object."""
        return self._overhead

    def advise(self, line: str | None) -> None:
        """Show this on a phone that is the camera. With None, it goes back to its advice on aiming."""
        if self._source:
            self._source.advice = line

    def set_table(self, table: Table) -> None:
        """Use a new calibration. A game that is being followed goes on under it."""
        self.table = table

        def order() -> None:
            self.table = table
            self._follow(self._session)

        self._orders.put(order)

    def follow(self, session: Session | None) -> None:
        """Referee this game from now on, or none."""
        self._orders.put(lambda: self._follow(session))

    def _follow(self, session: Session | None) -> None:
        self._leave()
        self._session = session
        self._loop = FrameLoop(session, self.table) if session else None
        self.footage = RecentFootage() if self._loop and self._loop.sees_table else None

    def _leave(self) -> None:
        session, loop, self._session, self._loop = self._session, self._loop, None, None
        if loop:
            loop.close()
        if session:
            session.do(CameraLeft(source=CAMERA))

    def _run(self) -> None:
        with closing(self._pointer):
            while not self._stopping.is_set():
                try:
                    with open_source(self.spec) as self._source:
                        if self._stopping.is_set():  # While it opened. A phone may never send a frame.
                            return
                        self.name, self._failure = self._source.name, None
                        for frame in self._source if self._source.live else self._replay(self._source):
                            if self._stopping.is_set():
                                return
                            self._see(frame)
                            self._source.playing = self._session is not None
                            self._source.next_look = self._next_look(frame) if self._source.live else 0
                except Exception as error:
                    self._fail(error)
                self._stopping.wait(RETRY_S)

    def _next_look(self, frame: Frame) -> int:
        """In a game, frames that nothing will read are not even decoded. Set-up's preview gets them all."""
        return max(frame.look + 1, self._loop.next_look) if self._loop else 0

    def _replay(self, source: Source) -> Iterator[Frame]:
        """A recording at its own speed, held at its start until there is a game, and at its end for good."""
        t, frame = 0.0, None
        for frame in source:
            while self._session is None and not self._stopping.wait(1 / LOOKS_PER_S):
                yield Frame(frame.image, t := t + 1 / LOOKS_PER_S)
            for _ in range(HELD_LOOKS):  # The game must see the table as it was confirmed, however soon a hand comes.
                yield Frame(frame.image, t := t + 1 / LOOKS_PER_S)
            break
        began_s, offset_s = time.monotonic(), t
        for frame in source:
            if self._paced:
                self._stopping.wait(began_s + frame.t - time.monotonic())
            yield Frame(frame.image, t := offset_s + frame.t)
        self.ended = True
        while frame and not self._stopping.wait(1 / LOOKS_PER_S):
            yield Frame(frame.image, t := t + 1 / LOOKS_PER_S)

    def _see(self, frame: Frame) -> None:
        self.frame = frame
        try:
            while not self._orders.empty():
                self._failure = None
                self._orders.get()()
            self._watch(frame)
            self._draw(frame)
        except Exception as error:
            self._fail(error)
            if self._loop:  # Start afresh, since what went wrong may have left the watcher half changed.
                self.follow(self._session)
            self._stopping.wait(RETRY_S)

    def _watch(self, frame: Frame) -> None:
        """Run the frame loop, and keep what only a screen has use for."""
        if self._loop is None:
            return
        self._loop.photos = self.photos
        session, sighting = self._loop.session, self._loop.feed(frame)
        if self.footage:
            self.footage.feed(frame, sighting is not None, self._loop)
        if self._loop.figures is None:
            return
        self.sighting, watcher = sighting or self.sighting, self._loop.figures.watcher
        self._pointer.feed(frame, watcher.table, watcher.resting_px, session.state)
        if self._orders.empty():
            self.table = watcher.table

    def _draw(self, frame: Frame) -> None:
        table = self.table
        if table is None or (self._session and ruleset(self._session.state.setup).on_board):
            self._overhead = None
        elif abs(frame.t - self._overhead_t) >= OVERHEAD_EVERY_S:
            if self._warp is None or self._warp.table is not table:
                self._warp = Overhead(table)
            self._overhead, self._overhead_t = (self._warp.warp(frame.image), self._warp.bounds_mm), frame.t

    def _fail(self, error: Exception) -> None:
        if isinstance(error, CalibrationError | CompanionError):
            self._failure = str(error)
        else:
            logging.getLogger(__name__).error("Fault on the camera's thread", exc_info=error)
            self._failure = f"The camera lost track, and will look again. Taps still work. Details: {log_path()}"
