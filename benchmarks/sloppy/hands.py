"""Careless hands, with no pictures: they carry out a true game on a table.

Every length is drawn from a smooth range, so plays fall on both sides of whatever thresholds a referee has.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from random import Random

from companion.rules import Figure, Game, Point, State, options
from companion.rules.commands import Place
from companion.rules.queries import body, full_move_mm, slack_mm

NUDGE_MM = (2, 22, 8)  # Least, most and likeliest.
CRUMPLE_MM = (2, 44, 18)
BUMP_MM = (20, 85, 40)
KNOCK_MM = (10, 50, 25)
TOSS_MM = (150, 330)
TOO_FAR_MM = (2, 70)  # Beyond the rulebook's leniency.
SLEEVE_MM = 200  # How far from a play a bystander may be nudged or bumped.
EDGE_MM = 40  # Bodies are piled this far inside the field's edge.


@dataclass(frozen=True)
class Habits:
    """The chance of each, at every play or table."""

    merged: float = 0.3  # The next play, whoever's it is, starts before the table settles.
    nudged: float = 0.12
    bumped: float = 0.015  # Half of those that are bumped are then put back.
    knocked: float = 0.003  # The table is, or a draught blows over part of it.
    pushed_on: float = 0.08
    too_far: float = 0.02
    crumpled_alike: float = 0.5  # A crumpling leaves the outline as it was.
    idle: float = 0.2  # A figure sits a turn out.
    hidden: float = 0.05  # An arm comes to rest over some figures, for up to three tables, and play goes on under it.
    missed: float = 0.02  # A figure in plain view is reported gone, for up to two tables.
    invented: float = 0.01  # For one table, a piece is reported where there is none. It may be one that was taken off.
    pose_wrong: float = 0.01  # A crumpling is not noticed, or a nudge is taken for one.


class Hands:
    """Where the paper really lies. A figure that they nudge or crumple is re-seated in the true game too."""

    def __init__(self, game: Game, rng: Random, habits: Habits) -> None:
        self._game, self._rng, self._habits = game, rng, habits
        self.places: dict[str, Point | None] = {name: figure.at for name, figure in game.state.figures.items()}
        self.poses: Counter[str] = Counter()
        (self._west, *_, self._east), (self._south, *_, self._north) = map(sorted, zip(*game.state.field, strict=True))

    def carry(self, before: State, name: str, to: Point) -> Iterator[bool]:
        """Move a figure, yielding at each pause. True marks a foul, at which the hands wait to be called."""
        rng, figure = self._rng, before.figures[name]
        assert figure.at is not None
        length_mm, plain = math.dist(figure.at, to), not options.uses_dice(before.setup)
        if plain and rng.random() < self._habits.too_far:
            allowance_mm = full_move_mm(before, figure)
            over_mm = allowance_mm + slack_mm(before, allowance_mm) + rng.uniform(*TOO_FAR_MM)
            foul = between(figure.at, to, over_mm / length_mm)
            if self._is_clear(before, figure, foul, 80):
                yield from self._put(name, foul, foul=True)
                yield from self._put(name, step(figure.at, rng.uniform(0, 4), rng))
        if plain and length_mm > 100 and rng.random() < self._habits.pushed_on:
            pause = between(figure.at, to, rng.uniform(0.4, 0.7))
            if self._is_clear(before, figure, pause, 50):
                yield from self._put(name, pause)
        self.places[name] = to

    def handle(self, name: str) -> None:
        """Crumple a figure that was hit, or clear it away if it fell."""
        rng, figure = self._rng, self._game.state.figures[name]
        if figure.on_table:
            self._shift(figure, rng.triangular(*CRUMPLE_MM))
            self.poses[name] += rng.random() >= self._habits.crumpled_alike
            return
        tosses = (step(figure.at or (0, 0), rng.uniform(*TOSS_MM), rng) for _ in range(20))
        edge = rng.choice((self._south + EDGE_MM, self._north - EDGE_MM))
        piles = ((rng.uniform(self._west, self._east), edge) for _ in range(20))
        spots: Iterable[Point] = rng.choice([(), tosses, piles]) if figure.state == "slain" else ()
        self.places[name] = next((at for at in spots if self._is_clear(self._game.state, figure, at, 50)), None)
        self.poses[name] += 1

    def brush(self, near: str) -> Iterator[None]:
        """Perhaps a sleeve nudges a bystander or two, or bumps one, or the table is knocked. Yields at each pause."""
        at, rng, habits = self.places[near] or (0, 0), self._rng, self._habits
        living = [f for f in self._game.state.figures.values() if f.on_table and f.at]
        others = [figure for figure in living if figure.id != near and math.dist(figure.at or at, at) < SLEEVE_MM]
        if rng.random() < habits.nudged:
            for figure in rng.sample(others, min(len(others), rng.randint(1, 2))):
                self._shift(figure, rng.triangular(*NUDGE_MM))
        if others and rng.random() < habits.bumped:
            figure = rng.choice(others)
            home = self.places[figure.id] or at
            self._shift(figure, rng.triangular(*BUMP_MM))
            if rng.random() < 1 / 2:
                yield
                self._seat(figure.id, step(home, rng.uniform(0, 9), rng))
        if rng.random() < habits.knocked:
            yield
            shift, radius_mm = step((0, 0), rng.triangular(*KNOCK_MM), rng), rng.choice((math.inf, 2 * SLEEVE_MM))
            for name, place in self.places.items():
                if place and math.dist(place, at) < radius_mm:
                    self._seat(name, step((place[0] + shift[0], place[1] + shift[1]), rng.uniform(0, 6), rng))
            yield

    def _put(self, name: str, at: Point, foul: bool = False) -> Iterator[bool]:
        self.places[name] = at
        yield foul

    def _shift(self, figure: Figure, length_mm: float) -> None:
        spots = [step(self.places[figure.id] or (0, 0), length_mm, self._rng) for _ in range(8)]
        self._seat(figure.id, next((at for at in spots if self._is_clear(self._game.state, figure, at, 0)), spots[0]))

    def _seat(self, name: str, at: Point) -> None:
        self.places[name] = at
        if self._game.state.figures[name].on_table and not self._game.state.outcome:
            self._game.play(Place(name, at))

    def _is_clear(self, state: State, figure: Figure, at: Point, enemy_gap_mm: float) -> bool:
        if not (self._west < at[0] < self._east and self._south < at[1] < self._north):
            return False
        for name, place in self.places.items():
            other = state.figures[name]
            gap_mm = enemy_gap_mm if other.player != figure.player and other.on_table else 0
            if place and name != figure.id and body(figure, at).is_within(body(other, place), gap_mm):
                return False
        return True


def step(at: Point, length_mm: float, rng: Random) -> Point:
    """A point so far off in any direction."""
    angle = rng.uniform(0, math.tau)
    return round(at[0] + length_mm * math.cos(angle), 1), round(at[1] + length_mm * math.sin(angle), 1)


def between(start: Point, end: Point, share: float) -> Point:
    """The point at a share of the way from one to another, or beyond."""
    return round(start[0] + (end[0] - start[0]) * share, 1), round(start[1] + (end[1] - start[1]) * share, 1)
