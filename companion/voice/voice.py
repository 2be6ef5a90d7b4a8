"""When to speak: one utterance at a time, calls first, and nothing that is stale."""

from __future__ import annotations

import logging
import threading
import time
from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from companion.play.updates import Snapshot
from companion.userdata.settings import VoiceLevel
from companion.voice.script import Line, Rank, Script, within_limit
from companion.voice.speaker import Speaker, SystemSpeaker, voice_command

if TYPE_CHECKING:
    from companion.play.session import Session

STALE_S = 12.0  # About one utterance of the greatest length. What has waited longer is dropped.
POLL_S = 0.05


class Voice:
    """Any thread may use it, and no method but `close` waits. `speaker` and `level` may be replaced at any time."""

    def __init__(
        self, level: VoiceLevel = "all", speaker: Speaker | None = None, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.level = level
        self.speaker: Speaker = speaker or SystemSpeaker(voice_command())
        self._clock = clock
        self._lock = threading.Lock()
        self._waiting: deque[tuple[float, list[Line]]] = deque()
        self._snapshot: Snapshot | None = None
        self._saying: list[Line] = []
        self._interrupt = False
        self._unlisten: Callable[[], object] = lambda: None
        self._thread: threading.Thread | None = None

    @property
    def is_missing(self) -> bool:
        """Whether there is nothing to speak through."""
        return isinstance(self.speaker, SystemSpeaker) and not self.speaker.command

    def follow(self, session: Session) -> None:
        """Speak for this game, in place of any other."""
        self._unlisten()
        script = Script(session.game_id)
        self.hush()
        self.queue(script.opening(session.snapshot), session.snapshot)
        self._unlisten = session.listen(lambda update: self.queue(script.lines(update), update.snapshot))

    def say(self, text: str) -> None:
        """Say a sentence when its turn comes."""
        self.queue(within_limit([Line(text)]))

    def queue(self, lines: list[Line], snapshot: Snapshot | None = None) -> None:
        """Add one utterance. Staleness is judged by the latest snapshot given."""
        wanted = {"off": -1, "calls": Rank.QUESTION, "all": Rank.FLOURISH}[self.level]
        lines = [line for line in lines if line.rank <= wanted]
        with self._lock:
            self._snapshot = snapshot or self._snapshot
            if _has_call(lines):
                self._waiting.appendleft((self._clock(), lines))
                self._interrupt = self._interrupt or not _has_call(self._standing(self._saying))
            elif lines:
                self._waiting.append((self._clock(), lines))
            self._start()

    def hush(self) -> None:
        """Stop speaking, and drop what is waiting."""
        with self._lock:
            self._waiting.clear()
            self._interrupt = bool(self._saying)
            self._start()

    def close(self, finish: bool = False) -> None:
        """Fall silent, at once or after saying what is waiting."""
        self._unlisten()
        if not finish:
            self.hush()
        if thread := self._thread:
            thread.join(2 * STALE_S)
        self.speaker.stop()

    def _start(self) -> None:
        if self._thread is None and (self._waiting or self._interrupt):
            self._thread = threading.Thread(target=self._run, name="voice", daemon=True)
            self._thread.start()

    def _standing(self, lines: list[Line]) -> list[Line]:
        return [line for line in lines if self._snapshot is None or line.stands(self._snapshot)]

    def _run(self) -> None:
        """Lives for as long as there is something to say."""
        while True:
            speaker = self.speaker
            with self._lock:
                interrupt, self._interrupt = self._interrupt, False
                lines = None
                if interrupt or not speaker.busy:
                    lines = self._saying = self._next()
                if lines == [] and not interrupt:
                    self._thread = None
                    return
            try:
                if interrupt:
                    speaker.stop()
                if lines:
                    speaker.start(" ".join(line.text for line in lines))
            except OSError:
                logging.getLogger(__name__).exception("The voice could not be started")
            if lines is None:
                time.sleep(POLL_S)

    def _next(self) -> list[Line]:
        while self._waiting:
            since_s, lines = self._waiting.popleft()
            is_old = self._clock() - since_s > STALE_S
            lines = [line for line in self._standing(lines) if not is_old or line.rank <= Rank.QUESTION]
            if any(line.rank < Rank.FLOURISH for line in lines) or (lines and not self._waiting):
                return lines
        return []


def _has_call(lines: list[Line]) -> bool:
    return any(line.rank is Rank.CALL for line in lines)
