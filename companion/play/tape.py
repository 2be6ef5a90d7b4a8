"""Every intent that a session has taken, with its time and the app's dice: all that is needed to play it again."""

import msgspec

from companion.play.updates import SessionUpdate
from companion.rules import Game

_ENCODER = msgspec.msgpack.Encoder(enc_hook=lambda number: number.tolist())  # Vision's numbers may be NumPy's.


class Tape:
    """Written on the game's thread, and read on any. It is only in memory, at a few kilobytes for a settled table."""

    def __init__(self, game: Game, app_rolls: bool) -> None:
        self.actions_before = len(game.actions)  # A resumed game has a past that is not on the tape.
        self.app_rolls = app_rolls
        self._entries: list[bytes] = []
        self._latest = 0, game

    def __len__(self) -> int:
        return self._latest[0]

    def hear(self, update: SessionUpdate) -> None:
        if not update.dropped:
            self._entries.append(_ENCODER.encode((update.at_s, update.rolled, update.intent)))
            self._latest = len(self._entries), update.snapshot.game

    def so_far(self) -> tuple[list[bytes], Game]:
        """The entries, each in MessagePack, and the game that they have led to."""
        length, game = self._latest
        return self._entries[:length], game
