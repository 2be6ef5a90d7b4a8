"""Playing the computer's moves, and seeing that hands carry them out. All of it runs on the game's thread.

On a real table a move is recorded first and then asked for. The paper lags behind the record, as it does after a
throw, so the referee shows a ghost and takes no new move from the hand that mends it.
"""

import math
from collections.abc import Callable
from dataclasses import replace

from companion.computer import MARGIN_MM, announcement
from companion.play.intents import COMPUTER
from companion.play.recorder import GameRecorder
from companion.play.updates import Order
from companion.rules import Action, Figure, Player, Point, Refusal, State, queries
from companion.rules import commands as do
from companion.rules import events as ev

RING_MM = MARGIN_MM + 10  # A figure this near its ring is on it. The rest is for the camera's own error.


def computer_to_act(state: State) -> Player | None:
    """The computer seat that the game is waiting for. Secret dice are given out at once, whoever is asked first."""
    seats = [player for player in state.setup.players if player.computer]
    if queries.dice_secret(state):
        return next((player for player in seats if queries.without_die(state, player.name)), None)
    return next((player for player in seats if player.name == state.to_act and state.phase != "roll"), None)


class ComputerMoves:
    """`play` carries out a command, and `as_observed` gives a figure as the camera has it."""

    def __init__(
        self,
        recorder: GameRecorder,
        play: Callable[[do.Command, str], Action | Refusal],
        as_observed: Callable[[str], Figure],
    ) -> None:
        self.order: Order | None = None  # What it last said.
        self.paused = False  # By an undo. Otherwise it would play again at once what was just taken back.
        self.vouched = False  # The players say that the table will do as it is, for the next move.
        self._recorder, self._play, self._as_observed = recorder, play, as_observed
        self._ring_stands_in: str | None = None  # The figure that is recorded on its ring, a little off its paper.

    @property
    def awaited(self) -> Order | None:
        """The order that hands have yet to carry out."""
        return self.order if self.order and self.order.needs_hands else None

    def take(self, command: do.Command, by_hand: bool) -> Action | Refusal | None:
        """Play a move that the computer has chosen."""
        if isinstance(command, do.End):
            self._seat_where_it_lies()
        state = self._recorder.state
        if (player := computer_to_act(state)) is None:
            return Refusal("It is not the computer's go.")
        text = announcement(state, player.name, command, by_hand)
        figure = command.figures[0] if isinstance(command, do.Attack) else getattr(command, "figure", None)
        order = Order(text or "", figure, player.name, command, needs_hands=by_hand)
        if by_hand and isinstance(command, do.Lay):  # The camera records a face-down tile itself.
            self.order = order
            return None
        verdict = self._play(command, COMPUTER)
        self.order = None
        if text and isinstance(verdict, Action):
            start = state.figures[figure].at if figure else None
            self.order, self.vouched = replace(order, start=start, ring=_destination(verdict, figure)), False
        return verdict

    def check(self, is_astray: bool) -> None:
        """See whether hands have carried out the order. `is_astray` says that the table has calls or ghosts."""
        if (order := self.awaited) and self._is_carried_out(order, is_astray):
            self.release()

    def release(self) -> None:
        """Wait no longer for hands."""
        if order := self.awaited:
            self.order = replace(order, needs_hands=False)
            if isinstance(lay := order.command, do.Lay) and self._recorder.state.figures[lay.figure].square is None:
                self._play(lay, COMPUTER)
            self._let_ring_stand_in(order)

    def carry_on(self) -> None:
        """Go on after an undo, or take the players' word that the table is as it should be."""
        self.vouched, self.paused = not self.paused, False
        self.release()

    def pause(self) -> None:
        self.paused, self.order, self._ring_stands_in = True, None, None

    def _is_carried_out(self, order: Order, is_astray: bool) -> bool:
        figures = self._recorder.state.figures
        if isinstance(order.command, do.Lay):
            return figures[order.command.figure].square is not None
        if is_astray:
            return False
        if order.figure is None or order.ring is None or not figures[order.figure].on_table:
            return True
        lies = self._as_observed(order.figure).at or order.ring
        has_moved = order.start is None or math.dist(order.start, order.ring) < MARGIN_MM
        is_on_ring = math.dist(lies, order.ring) <= RING_MM
        return is_on_ring and (has_moved or math.dist(lies, order.start or lies) > queries.TOUCH_MM)

    def _let_ring_stand_in(self, order: Order) -> None:
        """With dice a figure goes on acting, and a hand's miss must not cost it a touch or an increment of range."""
        state = self._recorder.state
        if order.figure and order.ring and state.active == order.figure:
            figure = state.figures[order.figure]
            if figure.on_table and figure.at and 0 < math.dist(figure.at, order.ring) <= RING_MM:
                self._ring_stands_in = figure.id
                self._play(do.Place(figure.id, order.ring), COMPUTER)

    def _seat_where_it_lies(self) -> None:
        """When the go ends, the record follows the paper again."""
        name, self._ring_stands_in = self._ring_stands_in, None
        if name and (figure := self._recorder.state.figures[name]).on_table:
            lies = self._as_observed(name).at
            if lies and figure.at and 0 < math.dist(lies, figure.at) <= RING_MM:
                self._play(do.Place(name, lies), COMPUTER)


def _destination(action: Action, figure: str | None) -> Point | None:
    for event in reversed(action.events):
        if isinstance(event, ev.Moved) and event.figure == figure and event.path and event.path[0] != event.path[-1]:
            return event.path[-1]
        if isinstance(event, ev.Placed) and event.figure == figure:
            return event.at
    return None
