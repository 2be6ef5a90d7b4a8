"""A game in progress. It has one door: every input is an intent for the game's thread, and every output a snapshot."""

import copy
import logging
import math
import random
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Self, TypeVar

from companion.journal import Journal
from companion.play import intents
from companion.play.call_details import with_details
from companion.play.computer.moves import computer_to_act
from companion.play.computer.seats import ComputerSeats
from companion.play.desk import Desk, Verdict
from companion.play.intents import CAMERA, Intent
from companion.play.recorder import Change, GameRecorder
from companion.play.tape import Tape
from companion.play.updates import Call, Order, Question, SessionUpdate, Snapshot, has_paper
from companion.rules import FACES, Figure, Game, Refusal, Setup, State, options, prompt
from companion.rules.commands import Command
from companion.rules.spelling import sentence

T = TypeVar("T")
Listener = Callable[[SessionUpdate], object]

REACTION_S = 1.0  # An End that comes this soon after the camera passed the turn was meant for the turn before.
_SCREENLESS = ("card", "device")  # Their senders are told by a sound that they were heard, and aloud if refused.
_NAME_THEIR_SUBJECT = (intents.Answer, intents.OrderDone)  # So they mean the same in any state.

_log = logging.getLogger(__name__)


class Session:
    """Any thread may use it. Each intent is one transaction in the journal, and one update to the listeners.

    An intent that was meant for another state than the present one is dropped.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> from companion.rules import Player
    >>> players = (Player("Ann", finger_mm=80), Player("Bo", finger_mm=90))
    >>> figures = (Figure("a", "Ann", "frog", at=(0, 0)), Figure("b", "Bo", "frog", at=(500, 0)))
    >>> with TemporaryDirectory() as folder, Journal(Path(folder)) as journal:
    ...     session = Session.start(Setup("indignity", players, figures, anywhere=True), journal)
    ...     shown = session.snapshot
    ...     first, second = (session.do(intents.EndGo(version=shown.version)) for _ in range(2))
    >>> shown.state.to_act, session.snapshot.state.to_act, isinstance(second, Refusal)
    ('Ann', 'Bo', True)
    """

    def __init__(
        self,
        game: Game,
        journal: Journal,
        game_id: str,
        app_rolls: bool | None = None,
        dice: Callable[[], int] | None = None,
    ) -> None:
        """`app_rolls` is kept with the game; None goes on as was kept. `dice` gives the faces that the app rolls."""
        self.journal, self.game_id = journal, game_id
        self.clock: Callable[[], float] = time.monotonic
        self.snapshot = Snapshot(copy.copy(game))  # To read several facts that agree with each other, take it once.
        self.seats = ComputerSeats(self)
        if app_rolls is not None and options.uses_dice(game.setup):
            journal.set_who_rolls(game_id, app_rolls)
        recorder = GameRecorder(game, journal, game_id, dice or partial(random.SystemRandom().choice, FACES))
        self._desk = Desk(recorder, journal.app_rolls(game_id) if app_rolls is None else app_rolls)
        self._listeners: dict[object, Listener] = {}
        self.tape = Tape(game, recorder.app_rolls)
        self.listen(self.tape.hear)
        self._detailed: dict[Call, Call] = {}  # Each open call with its details, which are slow to work out.
        self._turn_began_version = 0
        self._camera_passed_turn_s = -math.inf
        self._thread = ThreadPoolExecutor(1, "game")
        self._thread_id = self._thread.submit(threading.get_ident).result()
        self.do(intents.Play((), source=intents.APP))  # The app may have dice to roll.

    @classmethod
    def start(
        cls,
        setup: Setup,
        journal: Journal,
        source: str = "",
        app_rolls: bool = True,
        dice: Callable[[], int] | None = None,
    ) -> Self:
        """Begin and log a game. Raises RulesError if the set-up is illegal."""
        game = Game(setup)
        return cls(game, journal, journal.begin(game, source), app_rolls, dice)

    @classmethod
    def resume(cls, game_id: str, journal: Journal) -> Self:
        """Go on with a logged game."""
        return cls(journal.load(game_id), journal, game_id)

    def send(self, intent: Intent) -> Future[Verdict]:
        """The way in. It never waits."""
        return self._thread.submit(self._apply, intent)

    def do(self, intent: Intent) -> Verdict:
        """Send an intent, and wait for its verdict. Neither the screen nor a listener may."""
        return self._wait(self.send(intent))

    def listen(self, listener: Listener) -> Callable[[], object]:
        """Hear of every intent in order, on the game's thread, until the function given back is called."""
        key = object()
        self._listeners[key] = listener
        return lambda: self._listeners.pop(key, None)

    def wait(self) -> None:
        """Return once all that has been sent is done."""
        self._wait(self._thread.submit(bool))

    def play(self, *commands: Command, source: str = "tap") -> Verdict:
        """Short for `do` with a `Play`."""
        return self.do(intents.Play(commands, source=source))

    @property
    def state(self) -> State:
        return self.snapshot.state

    @property
    def game(self) -> Game:
        return self.snapshot.game

    @property
    def question(self) -> Question | None:
        return self.snapshot.question

    def pieces(self) -> dict[str, Figure]:
        """The figure that each of the camera's labels stands for, as it was last seen, or else as recorded."""
        return self._wait(self._thread.submit(self._desk.pieces))

    def _wait(self, future: Future[T]) -> T:
        if threading.get_ident() == self._thread_id:
            future.cancel()
            raise RuntimeError("The game's thread cannot wait for itself. A listener must use Session.send.")
        return future.result()

    # All below runs on the game's thread.

    def _apply(self, intent: Intent) -> Verdict:
        now_s = self.clock()
        verdict: Verdict = self._stale(intent, now_s)
        dropped = verdict is not None
        try:
            verdict = verdict or self._desk.handle(intent)
            return verdict
        except Exception:
            _log.exception("Fault on the game's thread")
            raise
        finally:
            self._publish(intent, now_s, verdict, dropped)

    def _stale(self, intent: Intent, now_s: float) -> Refusal | None:
        """Why an intent no longer means what its sender meant."""
        if intent.version is None or isinstance(intent, _NAME_THEIR_SUBJECT):
            return None
        if not isinstance(intent, intents.EndGo):
            is_stale = intent.version != self.snapshot.version
            return Refusal("The game moved on just then. Look, and try again.") if is_stale else None
        # A hand is often quicker to End than the camera is to see its last move, so it counts all through its turn.
        if intent.version < self._turn_began_version or now_s - self._camera_passed_turn_s < REACTION_S:
            return Refusal(f"That turn is over already. {sentence(prompt(self.state))}")
        return None

    def _publish(self, intent: Intent, now_s: float, verdict: Verdict, dropped: bool) -> None:
        before, desk = self.snapshot, self._desk
        change, (new_calls, notice, order) = desk.recorder.save(), desk.disputes.take_announcements()
        self.snapshot = now = self._look(change, order, now_s)
        if (now.state.turn, now.state.to_act) != (before.state.turn, before.state.to_act):
            self._turn_began_version = now.version
            if intent.source == CAMERA:
                self._camera_passed_turn_s = self.clock()
        for call in new_calls:
            desk.recorder.note_call(call.why, call.figure)
        is_screenless = intent.source in _SCREENLESS
        update = SessionUpdate(
            intent, now_s, before.state, now,
            actions=tuple(action for _, action in change.steps),
            states=tuple(state for state, _ in change.steps),
            new_calls=tuple(self._detailed.get(call, call) for call in new_calls),
            notice=verdict.why if is_screenless and isinstance(verdict, Refusal) else order or notice,
            acknowledged=is_screenless and not isinstance(intent, intents.Roll),
            dropped=dropped, revised=change.revised, rolled=change.rolled,
        )  # fmt: skip
        for listener in (self.seats.announce, *self._listeners.values(), self.seats.hear):
            try:
                listener(update)
            except Exception:
                _log.exception("Fault in a listener")

    def _look(self, change: Change, order: str | None, now_s: float) -> Snapshot:
        before, desk, recorder = self.snapshot, self._desk, self._desk.recorder
        state, computer = recorder.state, desk.computer
        self._detailed = {
            call: self._detailed.get(call) or with_details(state, call) for call in desk.disputes.calls.values()
        }
        called = {call.figure: call.ghost for call in self._detailed.values() if call.ghost.furthest}
        ghosts = tuple(called.get(ghost.figure, ghost) for ghost in desk.reader.ghosts())
        if has_paper(state, desk.by_hand) and not state.outcome:
            desk.orders.hear(change, before.state, state, desk.by_hand, not recorder.app_rolls)
        else:
            desk.orders.waiting = ()
        desk.orders.waiting += (Order(order),) if order and not state.outcome else ()
        is_astray = desk.by_hand and state.phase == "act" and bool(self._detailed or ghosts)
        now = Snapshot(
            game=before.game if len(before.game.actions) == len(recorder.game.actions) else copy.copy(recorder.game),
            version=before.version,
            calls=tuple(self._detailed.values()),
            questions=desk.disputes.questions,
            ghosts=ghosts,
            corrections=tuple(desk.reader.corrections()),
            orders=desk.orders.settle(computer.awaited, {ghost.figure for ghost in ghosts}, now_s),
            awaited=recorder.awaited,
            pending_dice=tuple(face for face, _ in recorder.pending_dice),
            typed_dice=desk.typed.faces,
            laid_dice=desk.laid_dice,
            can_undo=bool(recorder.can_undo or recorder.pending_dice or desk.typed.faces),
            can_redo=recorder.can_redo,
            app_rolls=recorder.app_rolls,
            by_hand=desk.by_hand,
            computer_said=computer.order if computer.awaited or computer_to_act(state) else None,
            computer_paused=computer.paused,
            computer_held=is_astray and not computer.vouched,
        )
        return now if _asks(now) == _asks(before) else replace(now, version=before.version + 1)


def _asks(shown: Snapshot) -> object:
    """All that the meaning of an intent may hang on."""
    dice = shown.awaited, shown.pending_dice, shown.typed_dice, shown.laid_dice
    return len(shown.game.actions), [call.figure for call in shown.calls], shown.questions, dice, shown.computer_paused
