"""Making a snapshot after each change to a game, and telling the listeners."""

import copy
import logging
from collections.abc import Callable, Iterable, Mapping

from companion.play.call_details import with_details
from companion.play.disputes import Disputes
from companion.play.recorder import GameRecorder
from companion.play.updates import Call, Ghost, SessionUpdate, Snapshot

Listener = Callable[[SessionUpdate], object]

_log = logging.getLogger(__name__)


class Publisher:
    """Any thread may read `snapshot` and call `listen`. The rest is for the game's thread."""

    def __init__(self, recorder: GameRecorder) -> None:
        self.snapshot = Snapshot(copy.copy(recorder.game))
        self.acknowledged = False  # For the next update.
        self._recorder = recorder
        self._listeners: dict[object, Listener] = {}
        self._detailed: dict[Call, Call] = {}  # Each open call with its details, which are slow to work out.

    def listen(self, listener: Listener) -> Callable[[], object]:
        """Add a listener, and give the function that removes it."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def publish(
        self, disputes: Disputes, ghosts: Iterable[Ghost], laid_dice: Mapping[str, int | None] | None
    ) -> SessionUpdate:
        """Replace `snapshot`, tell the listeners, and give what they were told."""
        recorder, before = self._recorder, self.snapshot
        fresh, (new_calls, notice) = recorder.take_fresh(), disputes.take_announcements()
        self._detailed = {
            call: self._detailed.get(call) or with_details(recorder.state, call) for call in disputes.calls.values()
        }
        called = {call.figure: call.ghost for call in self._detailed.values() if call.ghost.furthest}
        self.snapshot = Snapshot(
            game=copy.copy(recorder.game) if fresh else before.game,
            calls=tuple(self._detailed.values()),
            questions=disputes.questions,
            ghosts=tuple(called.get(ghost.figure, ghost) for ghost in ghosts),
            awaited=recorder.awaited,
            pending_dice=tuple(face for face, _ in recorder.pending_dice),
            can_undo=recorder.can_undo,
            laid_dice=laid_dice,
            app_rolls=recorder.app_rolls,
        )
        actions, states = tuple(action for _, action in fresh), tuple(state for state, _ in fresh)
        new_calls = tuple(self._detailed.get(call, call) for call in new_calls)
        for call in new_calls:
            recorder.note_call(call.why, call.figure)
        acknowledged, self.acknowledged = self.acknowledged, False
        update = SessionUpdate(before.state, self.snapshot, actions, states, new_calls, notice, acknowledged)
        for listener in list(self._listeners.values()):
            try:
                listener(update)
            except Exception:
                _log.exception("Fault in a listener")
        return update
