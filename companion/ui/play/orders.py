"""What hands must do to the paper, one order at a time."""

from typing import NamedTuple

from companion.play.computer.seats import computer_to_act
from companion.play.updates import SessionUpdate, Snapshot
from companion.rules import Action, State, orders
from companion.rules import events as ev
from companion.ui.play.preview import summed

ORDER_S = 8.0  # Long enough to read an order and crumple a leg. One that the camera can check stays until it is done.
# After any of these, the last orders have been carried out or no longer apply.
_OVERTAKES = (
    ev.Moved, ev.Attacked, ev.Assigned, ev.Stepped, ev.Turned, ev.Threw, ev.Used,
    ev.Undone, ev.Redone, ev.Corrected, ev.Ended,
)  # fmt: skip


class Order(NamedTuple):
    text: str
    watched: str | None  # The figure that the camera must see in its new place, if it can check this order.


class Orders:
    """Those still to be carried out. Only the first is shown."""

    def __init__(self) -> None:
        self._waiting: list[Order] = []
        self._shown_s = 0.0

    @property
    def current(self) -> Order | None:
        return self._waiting[0] if self._waiting else None

    def hear(self, update: SessionUpdate, has_paper: bool, has_camera: bool) -> None:
        before = self.current
        for state, action in zip(update.states, update.actions, strict=True):
            if any(isinstance(event, _OVERTAKES) for event in action.events):
                self._waiting = []
            self._waiting += _orders_for(state, action, update.snapshot, has_camera)
        astray = {ghost.figure for ghost in update.snapshot.ghosts}
        self._waiting = [each for each in dict.fromkeys(self._waiting) if each.watched in {None, *astray}]
        if update.state.outcome or not has_paper:
            self._waiting = []
        if self.current is not before:
            self._shown_s = 0.0

    def wait(self, seconds: float) -> None:
        """Let time pass. An order that nothing can check is taken to be done after a while."""
        self._shown_s += seconds
        if self.current and self.current.watched is None and self._shown_s >= ORDER_S:
            self.done()

    def done(self) -> None:
        self._waiting, self._shown_s = self._waiting[1:], 0.0


def _orders_for(before: State, action: Action, shown: Snapshot, has_camera: bool) -> list[Order]:
    found = []
    for event in summed(action).events:
        if shown.app_rolls and isinstance(event, ev.Activated | ev.RoundBegan):  # There are no real dice to move.
            continue
        if isinstance(event, ev.Activated) and computer_to_act(before):
            continue
        watched = event.figure if has_camera and isinstance(event, ev.Dizzied) else None
        found += [Order(text, watched) for text in orders(before, Action(action.command, (event,)))]
    return found
