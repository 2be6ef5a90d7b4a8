"""What hands must do to the paper: one queue, for the rules' orders and the computer's."""

import math
from dataclasses import replace

import msgspec

from companion.play.computer.moves import computer_to_act
from companion.play.recorder import Change
from companion.play.updates import Order
from companion.rules import Action, State, orders
from companion.rules import events as ev

ORDER_S = 8.0  # Long enough to read an order and crumple a leg. One that the camera can check stays until it is done.
# After any of these, the orders from before have been carried out or no longer apply.
_OVERTAKES = (
    ev.Moved, ev.Attacked, ev.Assigned, ev.Activated, ev.Stepped, ev.Turned, ev.Threw, ev.Used,
    ev.Undone, ev.Redone, ev.Corrected, ev.Ended,
)  # fmt: skip


class Orders:
    """Only the first is shown. One that nothing can check lapses when it has been first for `ORDER_S`."""

    def __init__(self) -> None:
        self.waiting: tuple[Order, ...] = ()

    def hear(self, change: Change, before: State, now: State, has_camera: bool, real_dice: bool) -> None:
        """Add a change's orders. Those from before outlast a rewrite of the past that leaves their figure as it was."""
        kept: tuple[Order, ...] = ()
        if change.revised:
            kept = tuple(each for each in self.waiting if _fares(before, each.figure) == _fares(now, each.figure))
            self.waiting = ()
        for state, action in change.steps:
            if any(isinstance(event, _OVERTAKES) for event in action.events):
                self.waiting = ()
            for event in summed(action).events:
                is_computers = isinstance(event, ev.Activated) and computer_to_act(state)
                if isinstance(event, ev.Activated | ev.RoundBegan) and (is_computers or not real_dice):
                    continue  # There are no real dice to move.
                figure, is_watched = getattr(event, "figure", None), has_camera and isinstance(event, ev.Dizzied)
                texts = orders(state, Action(action.command, (event,)))
                self.waiting += tuple(Order(text, figure, is_watched=is_watched) for text in texts)
        self.waiting = kept + self.waiting

    def done(self, text: str) -> None:
        """Drop an order. The next has its whole time from now."""
        self.waiting = tuple(replace(each, until_s=math.inf) for each in self.waiting if each.text != text)

    def settle(self, computers: Order | None, astray: set[str], now_s: float) -> tuple[Order, ...]:
        """Drop what has lapsed or been seen done, and give the queue. The computer's order holds up the rest."""
        undone = (each for each in self.waiting if each.figure in astray or not each.is_watched)
        timed, until_s = list[Order](), math.inf if computers else now_s
        for order in (each for each in undone if each.until_s > now_s):
            until_s = math.inf if order.is_watched else min(order.until_s, until_s + ORDER_S)
            timed.append(replace(order, until_s=until_s))
        self.waiting = tuple(timed)
        return (computers, *timed) if computers else self.waiting


def _fares(state: State, figure_id: str | None) -> object:
    """All that an order about a figure, or with None about any, can hang on."""
    figures = [state.figures[figure_id]] if figure_id else state.figures.values()
    return [(each.state, each.damage, each.endurance, each.die, each.id == state.active) for each in figures]


def summed(action: Action) -> Action:
    """For putting into words: a gang's blows on one figure become a single hurt."""
    events: dict[object, ev.Event] = {}
    for index, event in enumerate(action.events):
        key = (event.figure, event.retaliation) if isinstance(event, ev.Hurt) else index
        earlier = events.get(key)
        if isinstance(event, ev.Hurt) and isinstance(earlier, ev.Hurt):
            event = msgspec.structs.replace(event, amount=earlier.amount + event.amount)
        events[key] = event
    return Action(action.command, tuple(events.values()))
