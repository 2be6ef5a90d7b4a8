"""The computer's seats at a game. They think and keep time on a thread of their own, and send intents like anybody."""

import logging
import threading
import zlib
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING

from companion.computer import LEVELS, InterruptedThinkingError, plan
from companion.play.computer.moves import computer_to_act
from companion.play.intents import APP, COMPUTER, CarryOn, Play
from companion.play.updates import Order, SessionUpdate, Snapshot
from companion.rules import Refusal, name_of, options, queries
from companion.rules import commands as do
from companion.rules.queries import state_after

if TYPE_CHECKING:
    from companion.play.session import Session

# How long things are left to be seen, in seconds.
OPENING_S = 0.8
MOVE_S = 1.2
BLOW_S = 2.2
HOP_S = 0.5  # For each square of a throw.
CRUMPLE_S = 6.0  # Hands have to crumple or toss the victim.
HAND_OVER_S = 5.0  # A person's spent turn on a real table ends by itself, once nothing has changed for so long.
UNDONE_S = 20.0  # After an undo on a real table, where nobody may be near the screen.
RETRY_S = 0.5

GROUP_SPREAD = 0.8  # Moves that differ by less than this share of their length, about 45 degrees, go the same way.

_log = logging.getLogger(__name__)


class ComputerSeats:
    """Plays every seat that has a level. Call `start` for a thread that keeps time, or `advance` for one step."""

    pace = 1.0  # Every wait is multiplied by this.

    def __init__(self, session: "Session") -> None:
        self.say: Callable[[str], object] = str  # Speaks a sentence, without waiting.
        self._session = session
        self._levels = {
            each.name: LEVELS[each.computer] for each in session.snapshot.state.setup.players if each.computer
        }
        self._seed = zlib.crc32(session.game_id.encode())
        self._updated, self._stopped, self._nudged = threading.Event(), threading.Event(), threading.Event()
        self._said = ""
        self._owed_s = 0.0  # To be left once hands have carried out the last move.

    def start(self) -> None:
        """Play from now on, if there is a seat to play."""
        if self._levels:
            self._stopped.set()
            self._stopped = threading.Event()  # A new one, since the last thread may still be winding up.
            self._nudged.clear()
            threading.Thread(target=self._run, args=(self._stopped,), name="computer", daemon=True).start()
        for level in () if self._session.snapshot.can_undo else self._levels.values():
            self.say(level.greeting)

    def stop(self) -> None:
        """Stop thinking and playing, until `start`."""
        for event in (self._stopped, self._updated, self._nudged):
            event.set()

    def advance(self) -> float | None:
        """Take the next step, if one is due. Gives the seconds to leave before another, or None if it must wait."""
        shown, stopped = self._session.snapshot, self._stopped
        player = computer_to_act(shown.state)
        if shown.computer_paused or shown.awaited or shown.state.outcome or shown.awaits_hands:
            return None
        if owed_s := self._owed_s:
            self._owed_s = 0.0
            return owed_s
        if player is None or player.computer is None or shown.computer_held:
            return None

        def is_stale() -> bool:
            return stopped.is_set() or self._session.snapshot.version != shown.version

        try:
            steps = plan(shown.game.states, player.name, player.computer, self._seed, shown.by_hand, is_stale)
            commands = _next_order((step.command for step in steps), shown)
        except InterruptedThinkingError:
            return 0.0
        if stopped.is_set():
            return None
        if isinstance(self._session.do(Play(commands, source=COMPUTER, version=shown.version)), Refusal):
            return RETRY_S
        order = self._session.snapshot.computer_said
        if order is None:
            return MOVE_S if isinstance(commands[0], do.Lay | do.Place) else 0.0
        if order.needs_hands:
            self._owed_s = _seconds_after(order, shown) if order.target else 0.0
            return None
        return _seconds_after(order, shown)

    def hand_over(self) -> None:
        """End a person's turn on a real table if nothing is left in it, since no hand will begin the computer's."""
        if _may_hand_over(shown := self._session.snapshot):
            self._session.do(Play((do.End(),), source=APP, version=shown.version))

    def announce(self, update: SessionUpdate) -> None:
        """On the game's thread, before the listeners, so that a move is heard before what comes of it."""
        order = update.snapshot.computer_said
        is_fresh = update.intent.source == COMPUTER and not update.dropped
        is_reworded = update.snapshot.awaits_hands and order and order.text != self._said
        if order and (is_fresh or is_reworded) and (update.snapshot.by_hand or order.target):
            self._said = order.text
            self.say(order.text)

    def hear(self, update: SessionUpdate) -> None:
        """On the game's thread, after the listeners."""
        if (outcome := update.state.outcome) and outcome.winner and not update.before.outcome:
            for name, level in self._levels.items():
                self.say(level.on_winning if outcome.winner == name else level.on_losing)
        if isinstance(update.intent, CarryOn):
            self._nudged.set()
        self._updated.set()

    def _run(self, stopped: threading.Event) -> None:
        seconds: float | None = OPENING_S
        while not stopped.is_set():
            try:
                if seconds is None:
                    was_idle = not self._session.snapshot.awaits_hands
                    self._await_update()
                    seconds = OPENING_S if was_idle else 0.0
                if not stopped.is_set():
                    self._nudged.wait(seconds * self.pace)
                if not stopped.is_set():
                    self._nudged.clear()
                    self._updated.clear()
                    seconds = self.advance()
            except Exception:
                _log.exception("Fault in the computer player")
                seconds = None  # It tries again after the next change.

    def _await_update(self) -> None:
        shown = self._session.snapshot
        if shown.computer_paused and shown.by_hand and computer_to_act(shown.state):
            if not self._updated.wait(UNDONE_S * self.pace):
                self._session.do(CarryOn(source=APP, version=shown.version))
        elif _may_hand_over(shown):
            if not self._updated.wait(HAND_OVER_S * self.pace):
                self.hand_over()
        else:
            self._updated.wait()


def _next_order(commands: Iterator[do.Command], shown: Snapshot) -> tuple[do.Command, ...]:
    """The first command. On a real table, the like figures that go the same way after it go with it, as frogs do."""
    first, state = next(commands), shown.state
    if not (shown.by_hand and isinstance(first, do.Move) and queries.acts_in_groups(state.setup)):
        return (first,)

    def stride(move: do.Move) -> complex:
        return complex(*move.to or (0, 0)) - complex(*state.figures[move.figure].at or (0, 0))

    def is_alike(command: do.Command) -> bool:
        return isinstance(command, do.Move) and name_of(state, command.figure) == name_of(state, first.figure)

    group = [first]
    for move in takewhile(is_alike, commands):
        if isinstance(move, do.Move) and abs(stride(move) - stride(first)) < GROUP_SPREAD * abs(stride(first)):
            group += [move] if state_after(state, (*group, move)) else []
    return tuple(group)


def _may_hand_over(shown: Snapshot) -> bool:
    state = shown.state
    if shown.computer_paused or not shown.by_hand or shown.calls or shown.questions or shown.ghosts or shown.awaited:
        return False
    is_spent = state.phase == "act" and (queries.is_spent(state) or not queries.queue(state))
    ended = state_after(state, [do.End()]) if is_spent and not computer_to_act(state) else None
    return bool(ended and computer_to_act(ended))


def _seconds_after(order: Order, shown: Snapshot) -> float:
    if order.target is None:
        return MOVE_S
    if isinstance(order.command, do.Throw) and not shown.by_hand:
        return BLOW_S + HOP_S * order.command.squares
    crumples = shown.by_hand and isinstance(order.command, do.Attack) and options.uses_fingers(shown.state.setup)
    return CRUMPLE_S if crumples else BLOW_S
