"""What each army did in one game."""

from collections.abc import Iterable

from msgspec import Struct

from companion.journal.stats.deeds import Deeds, deeds_of
from companion.rules import Action, Game
from companion.rules import events as ev
from companion.rules.options import uses_fingers


class ArmyStats(Struct, array_like=True, gc=False):
    """The totals for one player's figures of one kind. Only Indignity has indignities and fingers."""

    seat: int
    kind: str
    dealt: int = 0
    suffered: int = 0
    fingers: float = 0.0
    computer: bool = False  # Whether the computer played this seat.
    named: dict[str, Deeds] = {}  # What each of them that has a name did, by its id.


def army_stats_of(actions: Iterable[Action]) -> list[ArmyStats]:
    """A game's totals. An undone action is not counted, and an adjusted move counts once.

    They are read straight from the events, since replaying thousands of games would take minutes.
    """
    events = [event for action in Game.in_force(actions) for event in action.events]
    setup = next(event.setup for event in events if isinstance(event, ev.Started))
    figures = {figure.id: figure for figure in setup.figures}
    figures |= {event.record.id: event.record for event in events if isinstance(event, ev.Corrected)}
    seats = {player.name: seat for seat, player in enumerate(setup.players)}
    computers = {player.name for player in setup.players if player.computer}
    by_kind: dict[tuple[int, str], ArmyStats] = {}
    by_figure: dict[str | None, ArmyStats] = {}
    for figure in figures.values():
        if figure.player is not None:
            group = (seats[figure.player], figure.kind)
            by_figure[figure.id] = by_kind.setdefault(group, ArmyStats(*group, computer=figure.player in computers))
    if named := [figure.id for figure in setup.figures if figure.name and figure.id in by_figure]:
        deeds = deeds_of(events)
        for figure_id in named:
            by_figure[figure_id].named[figure_id] = deeds[figure_id]
    last_move: dict[str, float] = {}
    for event in events if uses_fingers(setup) else ():
        if isinstance(event, ev.Moved):
            by_figure[event.figure].fingers += event.fingers - (last_move.get(event.figure, 0) if event.amends else 0)
            last_move[event.figure] = event.fingers
        elif isinstance(event, ev.Hurt):
            by_figure[event.figure].suffered += event.amount
            if event.by in by_figure:
                by_figure[event.by].dealt += event.amount
        elif isinstance(event, ev.TurnEnded):
            last_move.clear()
    return list(by_kind.values())
