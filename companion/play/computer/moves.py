"""Playing the computer's moves, and seeing that hands carry them out. All of it runs on the game's thread.

On a real table a move is recorded first and then asked for. The paper lags behind the record, as it does after a
throw, so the referee shows a ghost and takes no new move from the hand that mends it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from companion.computer import MARGIN_MM, announcement, march, redirection
from companion.play.intents import COMPUTER
from companion.play.recorder import GameRecorder
from companion.play.updates import Leg, Order
from companion.rules import Action, Figure, Player, Point, Refusal, State, after, decide, options, queries
from companion.rules import commands as do
from companion.rules import events as ev

RING_MM = MARGIN_MM + 10  # A figure this near its ring is on it. The rest is for the camera's own error.
NEAR_UNITS = {"finger": 1.0, "step": 2.0}  # A hand that goes by ear comes this near. Any legal spot so near will do.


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
        self._before = recorder.state  # Before the move that was last ordered.
        self._lay_at: dict[str, Point | None] = {}  # Where its paper lay then.
        self._snapped: str | None = None  # The figure that is recorded on its ring, a little off its paper.

    @property
    def awaited(self) -> Order | None:
        """The order that hands have yet to carry out."""
        return self.order if self.order and self.order.needs_hands else None

    def take(self, commands: Sequence[do.Command], by_hand: bool) -> Action | Refusal | None:
        """Play a move that the computer has chosen. Several are the moves of a group."""
        command = commands[0]
        if isinstance(command, do.End):
            self._seat_where_it_lies()
        state = self._before = self._recorder.state
        if (player := computer_to_act(state)) is None:
            return Refusal("It is not the computer's turn.")
        group = [each for each in commands if isinstance(each, do.Move)]
        text = march(state, player.name, group) if group[1:] else announcement(state, player.name, command, by_hand)
        order, self.order = Order(text, mover(command), player.name, command, needs_hands=by_hand), None
        if by_hand and isinstance(command, do.Lay):  # The camera records a face-down tile itself.
            self.order = order
            return None
        self._lay_at = {name: self._as_observed(name).at for name in map(mover, commands) if name}
        verdict, legs = None, list[Leg]()
        for each in commands:
            if isinstance(verdict := self._play(each, COMPUTER), Refusal):
                return verdict
            if (name := mover(each)) and (ring := _destination(verdict, name)):
                legs.append(Leg(name, state.figures[name].at, ring))
        if text:
            self.order, self.vouched = replace(order, legs=tuple(legs)), False
        return verdict

    def check(self, is_astray: Callable[[], bool]) -> None:
        """See whether hands have carried out the order. `is_astray` says that the table is not seen to match."""
        if (order := self.awaited) is None:
            return
        if isinstance(order.command, do.Lay):
            is_done = self._recorder.state.figures[order.command.figure].square is not None
        else:
            arrivals = [self._has_arrived(order, leg) for leg in order.legs]
            is_done = all(arrivals) and not is_astray()
        if is_done:
            self.release()

    def release(self) -> None:
        """Wait no longer for hands."""
        if order := self.awaited:
            self.order = replace(order, needs_hands=False)
            if isinstance(lay := order.command, do.Lay) and self._recorder.state.figures[lay.figure].square is None:
                self._play(lay, COMPUTER)
            self._snap_to_ring(order)

    def carry_on(self) -> None:
        """Go on after an undo, or take the players' word that the table is as it should be."""
        self.vouched, self.paused = not self.paused, False
        self.release()

    def pause(self) -> None:
        self.paused, self.order, self._snapped = True, None, None

    def _has_arrived(self, order: Order, leg: Leg) -> bool:
        """A figure that lies near its ring is recorded where it lies. One that has missed is told which way to go."""
        state, lies = self._recorder.state, self._as_observed(leg.figure).at
        figure = state.figures[leg.figure]
        if not figure.on_table or lies is None:
            return True
        if math.dist(lies, self._lay_at.get(leg.figure) or leg.ring) <= queries.TOUCH_MM:
            return leg.start is None or math.dist(leg.start, leg.ring) < MARGIN_MM
        if math.dist(lies, leg.ring) <= RING_MM:
            return True
        if self._will_do(order, leg, lies):
            if figure.at is None or math.dist(figure.at, lies) > queries.TOUCH_MM:
                self._play(do.Place(leg.figure, lies), COMPUTER)
            return True
        self.order = replace(order, text=redirection(state, order.player or "", leg.figure, lies, leg.ring))
        return False

    def _will_do(self, order: Order, leg: Leg, lies: Point) -> bool:
        """Whether a spot is near, and the rules allow the same move to it with the same result."""
        before, command, unit = self._before, order.command, queries.unit(self._before, order.player)
        if min(math.dist(lies, each.ring) for each in order.legs) > NEAR_UNITS[unit.name] * unit.mm:
            return False
        if isinstance(command, do.Move):
            command = do.Move(leg.figure, leg.ring)
        if isinstance(command, do.Attack) and options.uses_dice(before.setup):
            command = msgspec.structs.replace(command, roll=1)
        if command is None or not (field := next((each for each in ("to", "at") if hasattr(command, each)), None)):
            return False
        meant, made = decide(before, command), decide(before, msgspec.structs.replace(command, **{field: lies}))
        if isinstance(meant, Refusal) or isinstance(made, Refusal):
            return False
        return _result(after(before, meant), leg.figure) == _result(after(before, made), leg.figure)

    def _snap_to_ring(self, order: Order) -> None:
        """With dice a figure goes on acting, and a hand's miss must not cost it a touch or a step of range."""
        state = self._recorder.state
        for leg in order.legs:
            figure = state.figures[leg.figure]
            if (
                state.active == figure.id
                and figure.on_table
                and 0 < math.dist(figure.at or leg.ring, leg.ring) <= RING_MM
            ):
                self._snapped = figure.id
                self._play(do.Place(figure.id, leg.ring), COMPUTER)

    def _seat_where_it_lies(self) -> None:
        """When the go ends, the record follows the paper again."""
        name, self._snapped = self._snapped, None
        if name and (figure := self._recorder.state.figures[name]).on_table:
            lies = self._as_observed(name).at
            if lies and figure.at and 0 < math.dist(lies, figure.at) <= RING_MM:
                self._play(do.Place(name, lies), COMPUTER)


def mover(command: do.Command) -> str | None:
    """The figure that carries a command out, or that leads the gang."""
    return command.figures[0] if isinstance(command, do.Attack) else getattr(command, "figure", None)


def _result(state: State, name: str) -> object:
    """All that a move is for, besides the very spot."""
    figure = state.figures[name]
    fates = [(each.state, each.damage, each.endurance, each.id == name or each.at) for each in state.figures.values()]
    touches = queries.engaged(state, name) if options.uses_dice(state.setup) else ()
    return fates, state.actions_left, touches, figure in queries.in_pond(state, figure.player or "")


def _destination(action: Action, figure: str | None) -> Point | None:
    for event in reversed(action.events):
        if isinstance(event, ev.Moved) and event.figure == figure and event.path and event.path[0] != event.path[-1]:
            return event.path[-1]
        if isinstance(event, ev.Placed) and event.figure == figure:
            return event.at
    return None
