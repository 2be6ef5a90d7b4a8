"""The voice, through the tablet's speech synthesis."""

import time

from companion.remote import ScreenLink
from companion.voice.speaker import Speaker, plain

# If the page never says that it has finished, it is taken to have after this long: half of a voice's usual pace.
START_S = 2.0
S_PER_LETTER = 0.14


class TabletSpeaker:
    """Speaks on the tablet while one is the screen, and otherwise through `computer`."""

    def __init__(self, link: ScreenLink, computer: Speaker) -> None:
        self._link, self.computer = link, computer
        self._said, self._until_s = 0, 0.0

    @property
    def busy(self) -> bool:
        return self.computer.busy or (self._link.seat_is_connected and time.monotonic() < self._until_s)

    def start(self, text: str) -> None:
        if self._link.seat_is_connected:
            self._said, self._until_s = self._said + 1, time.monotonic() + START_S + S_PER_LETTER * len(text)
            self._link.notify(say=plain(text), number=str(self._said))
        else:
            self.computer.start(text)

    def stop(self) -> None:
        self._until_s = 0.0
        self._link.notify(hush="")
        self.computer.stop()

    def finished(self, number: int) -> None:
        """The page has said this sentence, or cannot."""
        if number == self._said:
            self._until_s = 0.0
