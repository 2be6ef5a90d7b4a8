"""What games have in common: the commands of all, and the mechanics of those played with figures on a table."""

import math
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules import options
from companion.rules.common import corrections, turns
from companion.rules.common.measures import closest_enemy, standing
from companion.rules.engine import is_allowed
from companion.rules.games.skirmish import placing, rounds
from companion.rules.geometry.bodies import around, bearing_rad, body, rounded
from companion.rules.mechanics import Handlers, Mechanics
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.start.layout import edge_spots

HEADINGS = 6  # Moves are sampled in this many directions, the first of them at the closest enemy.
PLACES_OFFERED = 6


def _place(draft: Draft, command: do.Place) -> None:
    unplaced = draft.state.phase == "place" and draft.figure(command.figure).at is None
    (placing.place if unplaced else corrections.reseat)(draft, command)


def _end(draft: Draft, _: do.End) -> None:
    draft.during("act")
    (rounds.end_activation if options.uses_dice(draft.state.setup) else turns.end_turn)(draft)


EVERY_GAME: Handlers = {
    do.End: _end,
    do.Correct: corrections.correct,
    do.Concede: lambda draft, command: turns.concede(draft, command.player),
    do.Draw: lambda draft, _: turns.finish(draft, None, "the players agreed a draw", "agreed"),
}
ON_A_TABLE: Handlers = {
    **EVERY_GAME,
    do.Stop: lambda draft, _: turns.finish_by_count(draft),
    do.Place: _place,
    do.Redraw: corrections.redraw,
    do.Dice: rounds.roll,
    do.Assign: rounds.assign,
    do.Activate: rounds.activate,
}


class TableMechanics(Mechanics):
    """Figures stand at measured points, and play runs in turns or in rounds with dice."""

    def await_placing(self, draft: Draft, last: str | None) -> None:
        placing.carry_on(draft, last)

    def begin(self, draft: Draft) -> None:
        if options.uses_dice(draft.state.setup):
            self.await_placing(draft, None)
        else:
            draft.emit(ev.TurnBegan(draft.state.first or "", 1, 1))

    def to_place(self, state: State) -> list[Figure]:
        return [figure for figure in standing(state, state.to_act) if figure.at is None]

    def placings(self, state: State, figure: Figure) -> Iterator[do.Command]:
        if figure.at is None and figure.player == state.to_act:
            placings = (do.Place(figure.id, spot) for spot in edge_spots(state.setup, state.field, figure))
            yield from islice((placing for placing in placings if is_allowed(state, placing)), PLACES_OFFERED)

    def queue(self, state: State) -> tuple[str, ...]:
        if options.uses_dice(state.setup):
            return _dice_queue(state)
        if options.word(state.setup, "turns") == "figure" and any(figure.acted for figure in state.figures.values()):
            return ()
        return tuple(figure.id for figure in _left_to_right(state, standing(state, state.to_act)) if not figure.acted)


def spots_around(state: State, figure: Figure, lengths_mm: list[float]) -> Iterator[Point]:
    """A sample of the points at these distances from a figure."""
    here, closest = body(figure).at, closest_enemy(state, figure.id)
    ahead = bearing_rad(here, body(state.figures[closest]).at) if closest else 0.0
    for length_mm in lengths_mm:
        # Stopping a hair short keeps the rounded point within the length.
        yield from (rounded(around(here, length_mm - 0.01, ahead + math.tau * n / HEADINGS)) for n in range(HEADINGS))


def _dice_queue(state: State) -> tuple[str, ...]:
    order = [state.active] if state.active and state.figures[state.active].state == "standing" else []
    player = rounds.next_to_activate(state, state.to_act, state.active_die) if state.active else state.to_act
    state = replace(state, figures=dict(state.figures))
    while player and (ready := rounds.waiting(state, player)):
        order.append(ready[0].id)
        state.figures[ready[0].id] = replace(ready[0], acted=True)
        player = rounds.next_to_activate(state, player, ready[0].die)
    return tuple(order)


def _left_to_right(state: State, army: list[Figure]) -> list[Figure]:
    """As their player sees them, sitting behind where the army began and looking at the centre."""
    began = [figure.at for figure in state.setup.figures if figure.player == state.to_act and figure.at]
    x, y = (sum(axis) for axis in zip(*began, strict=True)) if began else (0.0, 0.0)
    right = (-y, x) if x or y else (1.0, 0.0)
    return sorted(army, key=lambda figure: figure.at[0] * right[0] + figure.at[1] * right[1] if figure.at else 0.0)
