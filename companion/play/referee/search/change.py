"""What differs between two tables, under one guess at which piece of paper is which figure."""

from collections.abc import Callable, Hashable, Mapping
from typing import NamedTuple

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, MOVED, SHIFT_MM, Likelihood
from companion.play.referee.observed import (
    Observation,
    apart_mm,
    centre_of,
    differs,
    enemies_within,
    error_mm,
    is_within,
)
from companion.rules import Figure, Refusal, State, options
from companion.rules.commands import Activate, Command

Labels = Mapping[str, str]


class Play(NamedTuple):
    """A play that may or may not be legal. The rules are slow, so they are asked only if its cost is worth it."""

    cost: float
    key: Hashable  # Equal for the same play, whatever came before it.
    make: Callable[[], Hypothesis | Refusal]
    target: str | None = None


def lead_up(state: State, name: str) -> tuple[Command, ...]:
    """With dice, playing a figure activates it."""
    return (Activate(name),) if options.uses_dice(state.setup) and state.active != name else ()


class Change:
    """`start` is the hypothesis before the change, with the new table in it and every changed figure unexplained."""

    def __init__(self, before: Hypothesis, seen: Observation, labels: Labels, cost: float) -> None:
        self.before, self.seen, table = before, seen, seen.table
        self.fresh = {name for name, label in labels.items() if differs(before.piece(name), table.get(label))}
        self.was = {**{name: before.piece(name) for name in sorted(self.fresh)}, **before.unexplained}
        self.finished = {name for name, label in labels.items() if label in seen.finished}
        figures = before.state.figures
        self.finished = {n for n in self.finished if n == before.state.active or not figures[n].acted}
        self.start = start = before.costing(cost).but(
            table=table,
            labels=labels,
            unexplained=self.was,
            unrolled=None,
            roll=seen.roll,
            finished=before.finished | self.finished,
        )
        self.lying = {name: start.lying(name) for name in self.was if start.piece(name)}
        self.off_mm = {name: apart_mm(centre_of(start.piece(name)), figures[name].at) for name in self.was}
        self.error_mm = {name: error_mm(was, start.piece(name)) for name, was in self.was.items()}
        # Living figures that have been carried somewhere, and not merely handled.
        self.movers = [figure for name, figure in self.lying.items() if figure.on_table and self.is_far(name)]
        self._threatened: dict[str, bool] = {}
        self._near_enemy: dict[str, bool] = {}

    def is_far(self, name: str) -> bool:
        """Whether a figure has been taken off, or has gone further than handling would take it."""
        return self.off_mm[name] > SHIFT_MM

    def cost(self, name: str, expected: Likelihood, distance_mm: float | None = None) -> float:
        """The cost of what was seen of a figure, given a handling. Shape says nothing of a wad, or after a long way."""
        was, now = self.was[name], self.start.piece(name)
        distance_mm = self.off_mm[name] if distance_mm is None else distance_mm
        cost = expected.at(distance_mm, 0.0 if expected is MOVED else self.error_mm[name])
        if was and now and self.off_mm[name] <= BUMP_MM and self.before.state.figures[name].falls_at != 1:
            cost += expected.reshaped if was.pose != now.pose else expected.alike
        return cost

    def is_threatened(self, name: str) -> bool:
        """Whether a figure stood where an enemy could strike it, from that enemy's old place or its new one."""
        if name not in self._threatened:
            state, figure = self.before.state, self.before.state.figures[name]
            came = (foe for foe in self.movers if foe.player != figure.player and is_within(foe, figure, BUMP_MM))
            self._threatened[name] = bool(any(came) or enemies_within(state, figure, BUMP_MM))
        return self._threatened[name]

    def is_near_enemy(self, name: str) -> bool:
        """Whether a figure now lies where it could have struck an enemy, at that enemy's old place or its new one."""
        if name not in self._near_enemy:
            lying = self.lying[name]
            came = (foe for foe in self.movers if foe.player != lying.player and is_within(foe, lying, BUMP_MM))
            self._near_enemy[name] = bool(any(came) or enemies_within(self.before.state, lying, BUMP_MM))
        return self._near_enemy[name]

    def is_coming_home(self, name: str) -> bool:
        """Whether a figure that had a ghost has been put on it."""
        before, at = self.before, centre_of(self.start.piece(name))
        if name in before.ignored and apart_mm(at, before.ignored[name][0].ghost.at) <= SHIFT_MM:
            return True
        was_far = apart_mm(centre_of(before.piece(name)), before.state.figures[name].at) > SHIFT_MM
        had_ghost = name in before.calls or name in before.astray or (was_far and name not in before.unexplained)
        return had_ghost and name in self.fresh and not self.is_far(name)

    def error_between(self, one: Figure, other: Figure) -> float:
        """How far out the camera may have an attack's lengths."""
        return error_mm(*(self.start.piece(f.id) or self.was.get(f.id) for f in (one, other)))
