"""The computer's seats at a game. They think on a thread of their own, and play through the session like anybody.

On a real table a move is recorded first and then asked for. The paper lags behind the record, as it does after a
throw, so the referee shows a ghost and takes no new move from the hand that mends it.
"""

import logging
import math
import threading
import zlib
from collections.abc import Callable
from dataclasses import dataclass

from companion.computer import LEVELS, MARGIN_MM, InterruptedThinkingError, announcement, plan
from companion.play.session import Session
from companion.play.updates import SessionUpdate, Snapshot
from companion.rules import Action, Player, Point, Refusal, State, after, decide, options, queries
from companion.rules import commands as do
from companion.rules import events as ev

SOURCE = "computer"  # What the log says asked for its commands.
RING_MM = MARGIN_MM + 10  # A figure this near its ring is on it. The rest is for the camera's own error.

# How long things are left to be seen, in seconds.
OPENING_S = 0.8
MOVE_S = 1.2
BLOW_S = 2.2
HOP_S = 0.5  # For each square of a throw.
CRUMPLE_S = 6.0  # Hands have to crumple or toss the victim.
HAND_OVER_S = 5.0  # A person's spent turn on a real table ends by itself, once nothing has changed for so long.
UNDONE_S = 20.0  # After an undo on a real table, where nobody may be near the screen.
RETRY_S = 0.5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """What the computer last said. While `needs_hands`, it waits for somebody to carry that out."""

    player: str
    text: str
    figure: str | None = None
    start: Point | None = None
    ring: Point | None = None  # Where the figure is to go.
    target: str | None = None
    command: do.Command | None = None
    needs_hands: bool = False


def computer_to_act(state: State) -> Player | None:
    """The computer seat that the game is waiting for. Secret dice are given out at once, whoever is asked first."""
    seats = [player for player in state.setup.players if player.computer]
    if queries.dice_secret(state):
        return next((player for player in seats if queries.without_die(state, player.name)), None)
    return next((player for player in seats if player.name == state.to_act and state.phase != "roll"), None)


class ComputerSeats:
    """Plays every seat that has a level. Call `start` for a thread that keeps time, or `advance` for one step.

    `by_hand` says whether a camera is watching real figures just now, and `say` speaks a sentence.
    """

    pace = 1.0  # Every wait is multiplied by this.

    def __init__(
        self, session: Session, by_hand: Callable[[], bool] = lambda: False, say: Callable[[str], object] = str
    ) -> None:
        self.order: Order | None = None
        self.paused = False  # By an undo. Otherwise it would play again at once what was just taken back.
        self._session, self._by_hand, self._say = session, by_hand, say
        self._seed = zlib.crc32(session.game_id.encode())
        self._updated, self._stopped, self._nudged = threading.Event(), threading.Event(), threading.Event()
        self._trusting = False
        self._ring_stands_in: str | None = None  # The figure that is recorded on its ring, a little off its paper.
        self._thread: threading.Thread | None = None
        if any(player.computer for player in session.state.setup.players):
            session.listen(self._hear)

    @property
    def awaited(self) -> Order | None:
        """The order that hands have yet to carry out."""
        order = self.order
        return order if order and order.needs_hands else None

    def greet(self) -> None:
        """Say hello."""
        for player in self._session.state.setup.players:
            if player.computer:
                self._say(LEVELS[player.computer].greeting)

    def start(self) -> None:
        """Play from now on."""
        self._stopped.clear()
        self._nudged.clear()
        self._thread = threading.Thread(target=self._run, name="computer", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Stop thinking and playing, until `start`."""
        self._stopped.set()
        self._wake()
        if self._thread:
            self._thread.join()

    def carry_on(self) -> None:
        """Go on after an undo, or take the players' word that the table is as it should be."""
        self._trusting, self.paused = not self.paused, False
        self._wake()

    def advance(self) -> float | None:
        """Take the next step, if one is due. Gives the seconds to leave before another, or None if it must wait."""
        shown, by_hand = self._session.snapshot, self._by_hand()
        if self.paused or shown.awaited or shown.state.outcome:
            return None
        trusting, self._trusting = self._trusting, False
        if order := self.awaited:
            if trusting and isinstance(order.command, do.Lay):
                self._play(shown, order.command)
            elif by_hand and not trusting and not self._is_carried_out(order, shown):
                return None
            self.order, self._trusting = None, trusting
            self._let_ring_stand_in(order)
            return self._seconds_after(order, by_hand) if order.target else 0.0
        player = computer_to_act(shown.state)
        if player is None or player.computer is None:
            self.order = None
            return None
        if by_hand and not trusting and shown.state.phase == "act" and (shown.calls or shown.ghosts):
            self.order = Order(player.name, "Put the table right, and I will go on.")
            return None

        def is_stale() -> bool:
            return self._stopped.is_set() or self._session.snapshot.version != shown.version

        try:
            step = next(plan(shown.game.states, player.name, player.computer, self._seed, by_hand, is_stale))
        except InterruptedThinkingError:
            return 0.0
        return self._take(shown, player.name, step.command, by_hand)

    def hand_over(self) -> None:
        """End a person's turn on a real table if nothing is left in it, since no hand will begin the computer's."""
        shown = self._session.snapshot
        if self._may_hand_over(shown):
            self._session.play_all([do.End()], "app", shown.version, exact=True)

    def _may_hand_over(self, shown: Snapshot) -> bool:
        state = shown.state
        if self.paused or not self._by_hand() or shown.calls or shown.questions or shown.ghosts or shown.awaited:
            return False
        is_spent = state.phase == "act" and (queries.is_spent(state) or not queries.queue(state))
        ended = decide(state, do.End()) if is_spent and not computer_to_act(state) else None
        return isinstance(ended, Action) and computer_to_act(after(state, ended)) is not None

    def _take(self, shown: Snapshot, player: str, command: do.Command, by_hand: bool) -> float | None:
        if isinstance(command, do.End) and self._seat_where_it_lies(shown):
            return 0.0
        state, text = shown.state, announcement(shown.state, player, command, by_hand)
        figure = command.figures[0] if isinstance(command, do.Attack) else getattr(command, "figure", None)
        target = getattr(command, "target", None)
        if by_hand and isinstance(command, do.Lay):  # The camera records a face-down tile itself.
            self.order = Order(player, text, figure, command=command, needs_hands=True)
            self._say(text)
            return None
        if text and (by_hand or target):
            self._say(text)  # First, so that it is heard before what comes of it.
        verdict = self._play(shown, command)
        if isinstance(verdict, Refusal):
            return RETRY_S
        if not text:
            return MOVE_S if isinstance(command, do.Lay | do.Place) else 0.0
        ring = _destination(verdict, figure)
        needs_hands = by_hand and (ring is not None or bool(self._session.ghosts))
        start = state.figures[figure].at if figure else None
        self.order = Order(player, text, figure, start, ring, target, command, needs_hands)
        return None if needs_hands else self._seconds_after(self.order, by_hand)

    def _play(self, shown: Snapshot, command: do.Command) -> Action | Refusal:
        return self._session.play_all([command], SOURCE, shown.version, exact=True)

    def _is_carried_out(self, order: Order, shown: Snapshot) -> bool:
        if isinstance(order.command, do.Lay):
            return shown.state.figures[order.command.figure].square is not None
        if shown.calls or shown.ghosts:
            return False
        if order.figure is None or order.ring is None or not shown.state.figures[order.figure].on_table:
            return True
        lies = self._session.as_observed(order.figure).at or order.ring
        off_mm = math.dist(lies, order.ring)
        has_moved = order.start is None or math.dist(order.start, order.ring) < MARGIN_MM
        return off_mm <= RING_MM and (has_moved or math.dist(lies, order.start or lies) > queries.TOUCH_MM)

    def _let_ring_stand_in(self, order: Order) -> None:
        """With dice a figure goes on acting, and a hand's miss must not cost it a touch or an increment of range."""
        shown = self._session.snapshot
        if order.figure and order.ring and shown.state.active == order.figure:
            figure = shown.state.figures[order.figure]
            if figure.on_table and figure.at and 0 < math.dist(figure.at, order.ring) <= RING_MM:
                self._ring_stands_in = figure.id
                self._play(shown, do.Place(figure.id, order.ring))

    def _seat_where_it_lies(self, shown: Snapshot) -> bool:
        """When the go ends, the record follows the paper again."""
        stood_in, self._ring_stands_in = self._ring_stands_in, None
        if stood_in is None or not shown.state.figures[stood_in].on_table:
            return False
        lies, recorded = self._session.as_observed(stood_in).at, shown.state.figures[stood_in].at
        if not (lies and recorded and 0 < math.dist(lies, recorded) <= RING_MM):
            return False
        self._play(shown, do.Place(stood_in, lies))
        return True

    def _seconds_after(self, order: Order, by_hand: bool) -> float:
        if order.target is None:
            return MOVE_S
        if isinstance(order.command, do.Throw) and not by_hand:
            return BLOW_S + HOP_S * order.command.squares
        crumples = by_hand and isinstance(order.command, do.Attack) and options.uses_fingers(self._session.state.setup)
        return CRUMPLE_S if crumples else BLOW_S

    def _hear(self, update: SessionUpdate) -> None:
        """On the game's thread."""
        commands = [action.command for action in update.actions]
        if commands and isinstance(commands[-1], do.Undo | do.Redo):
            self.paused, self.order, self._ring_stands_in = True, None, None
        elif any(not isinstance(command, do.Place) for command in commands):
            self.paused = False
        if (outcome := update.state.outcome) and not update.before.outcome:
            for player in update.state.setup.players:
                if player.computer and outcome.winner:
                    level = LEVELS[player.computer]
                    self._say(level.on_winning if outcome.winner == player.name else level.on_losing)
        self._updated.set()

    def _wake(self) -> None:
        self._updated.set()
        self._nudged.set()

    def _run(self) -> None:
        seconds: float | None = OPENING_S
        while not self._stopped.is_set():
            try:
                if seconds is None:
                    was_idle = self.order is None
                    self._await_update()
                    seconds = OPENING_S if was_idle else 0.0
                self._nudged.wait(seconds * self.pace)
                self._nudged.clear()
                self._updated.clear()
                seconds = None if self._stopped.is_set() else self.advance()
            except Exception:
                _log.exception("Fault in the computer player")
                self.paused, seconds = True, None  # Carry on tries again, and End turn passes it by.

    def _await_update(self) -> None:
        if self.paused and self._by_hand():
            if not self._updated.wait(UNDONE_S * self.pace) and computer_to_act(self._session.state):
                self.paused = False
        elif self._may_hand_over(self._session.snapshot):
            if not self._updated.wait(HAND_OVER_S * self.pace):
                self.hand_over()
        else:
            self._updated.wait()


def _destination(action: Action, figure: str | None) -> Point | None:
    for event in reversed(action.events):
        if isinstance(event, ev.Moved) and event.figure == figure and event.path and event.path[0] != event.path[-1]:
            return event.path[-1]
        if isinstance(event, ev.Placed) and event.figure == figure:
            return event.at
    return None
