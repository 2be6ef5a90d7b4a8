"""Careless hands and a fallible camera, with no pictures: they turn a true game into sightings and taps."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

from scipy.optimize import linear_sum_assignment

from companion.rules import Figure, Game, Point, State, options
from companion.rules.commands import Place
from companion.rules.queries import body, full_move_mm, slack_mm
from companion.vision import Sighting, Tracked

JITTER_MM = 1.5  # Of each fresh reading of a place.
NUDGE_MM = (5, 15)
CRUMPLE_MM = (10, 30)
TOSS_MM = (150, 330)
TOO_FAR_MM = (25, 45)  # Beyond the rulebook's leniency.
SLEEVE_MM = 200  # How far from a play a bystander may be nudged.
ARM_MM = 110  # The radius of what a resting arm hides.
EDGE_MM = 40  # Bodies are piled this far inside the field's edge.


@dataclass(frozen=True)
class Habits:
    """The chance of each, at every play or table."""

    merged: float = 0.3  # The next play, whoever's it is, starts before the table settles.
    nudged: float = 0.12
    pushed_on: float = 0.08
    too_far: float = 0.02
    hidden: float = 0.05  # An arm comes to rest over some figures, for up to three tables.
    missed: float = 0.02  # A figure in plain view is reported gone, for up to two tables.
    pose_wrong: float = 0.01  # A crumpling is not noticed, or a nudge is taken for one.
    crumpled_alike: float = 0.0  # Besides that, a crumpling leaves the outline as it was.
    idle: float = 0.1  # A figure sits a turn out.
    # Beyond what the sloppy recordings hold, and often beyond telling: figures are piled on each other, hands go on
    # playing under a resting arm, and a figure is moved and then hit or cleared away with no settled table between.
    frantic: bool = False


ALIKE = Habits(crumpled_alike=0.5, idle=0.2)  # Nearer to the rendered games, where a crumpling often does not show.


class Camera:
    """It follows pieces by nearness alone, so it mixes up like ones that are moved together."""

    def __init__(self, state: State, rng: Random, habits: Habits) -> None:
        self._rng, self._habits = rng, habits
        fingers = options.uses_fingers(state.setup)
        self._looks = {f.id: (f.player or "", f.kind if fingers else "figure") for f in state.figures.values()}
        self.labels = {name: name for name in state.figures}  # By true name.
        self._read: dict[str, tuple[Point, int] | None] = {n: (f.at, 0) for n, f in state.figures.items() if f.at}
        self._last = {n: Tracked(n, *self._looks[n], f.at, ()) for n, f in state.figures.items() if f.at}
        self._arm: tuple[Point, int] | None = None
        self._true: dict[str, Point | None] = {}
        self._missed: Counter[str] = Counter()

    def look(self, places: dict[str, Point | None], poses: Counter[str], clear: bool) -> Sighting:
        """The table as reported. A `clear` look hides and misses nothing."""
        hidden = self._hidden(places, clear)
        true = {n: (at, poses[n]) if at and not self._missed[n] else None for n, at in places.items()}
        changed = [name for name in places if name not in hidden and true[name] != self._read[name]]
        for look in dict.fromkeys(self._looks[name] for name in changed):
            self._relabel([name for name in changed if self._looks[name] == look], true)
        for name in changed:
            if now := true[name]:
                was, label = self._read[name], self.labels[name]
                turned = (was is None or was[1] != now[1]) != (self._rng.random() < self._habits.pose_wrong)
                x, y = (self._rng.gauss(mm, JITTER_MM) for mm in now[0])
                self._last[label] = replace(self._last[label], centre_mm=(x, y), pose=self._last[label].pose + turned)
            self._read[name] = true[name]
        listed = [(self._last[self.labels[name]], name in hidden) for name in places if self._read[name]]
        return Sighting(0.0, tuple(replace(piece, hidden=True) if under else piece for piece, under in listed))

    def has_seen(self, name: str) -> bool:
        """Whether a piece has been reported where it lay at the last look."""
        read = self._read[name]
        return (read[0] if read else None) == self._true[name]

    def _hidden(self, places: dict[str, Point | None], clear: bool) -> set[str]:
        rng, lying = self._rng, [name for name, at in places.items() if at]
        self._missed = Counter() if clear else self._missed - Counter(places.keys())
        touched = [
            at for name in places if places[name] != self._true.get(name) for at in (places[name], self._true.get(name))
        ]
        self._true = dict(places)
        if self._arm and not self._habits.frantic:  # It is lifted for a play beneath it.
            clear |= any(math.dist(at, self._arm[0]) < ARM_MM for at in touched if at)
        self._arm = (self._arm[0], self._arm[1] - 1) if self._arm and self._arm[1] > 1 and not clear else None
        if not clear and rng.random() < self._habits.missed:
            self._missed[rng.choice(lying)] = rng.randint(1, 2)
        if not clear and not self._arm and rng.random() < self._habits.hidden:
            self._arm = step(places[rng.choice(lying)] or (0, 0), rng.uniform(0, ARM_MM), rng), rng.randint(1, 3)
        if not self._arm:
            return set()
        # A piece carried out from under the arm is seen where it lands, and one carried in is waited for.
        spots = {name: at or (was[0] if (was := self._read[name]) else None) for name, at in places.items()}
        return {name for name, at in spots.items() if at and math.dist(at, self._arm[0]) < ARM_MM}

    def _relabel(self, names: list[str], true: dict[str, tuple[Point, int] | None]) -> None:
        labels = [self.labels[name] for name in names]
        far = [
            [
                math.sqrt(math.dist(now[0], self._last[label].centre_mm)) if (now := true[name]) else 0
                for label in labels
            ]
            for name in names
        ]
        for row, column in zip(*linear_sum_assignment(far), strict=True):
            self.labels[names[row]] = labels[column]


class Hands:
    """Where the paper really lies. A figure that they nudge or crumple is re-seated in the true game too."""

    def __init__(self, game: Game, rng: Random, habits: Habits) -> None:
        self._game, self._rng, self._habits = game, rng, habits
        self.places: dict[str, Point | None] = {name: figure.at for name, figure in game.state.figures.items()}
        self.poses: Counter[str] = Counter()
        self.pausing = False  # A figure has been set down on its way.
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

    def handle(self, name: str, take_away: bool) -> None:
        """Crumple a figure that was hit, or clear it away if it fell. One slain from a standstill is taken away."""
        rng, figure = self._rng, self._game.state.figures[name]
        if figure.on_table:
            self._shift(figure, rng.uniform(*CRUMPLE_MM))
            self.poses[name] += not (self._habits.crumpled_alike and rng.random() < self._habits.crumpled_alike)
            return
        tosses = (step(figure.at or (0, 0), rng.uniform(*TOSS_MM), rng) for _ in range(20))
        edge = rng.choice((self._south + EDGE_MM, self._north - EDGE_MM))
        piles = ((rng.uniform(self._west, self._east), edge) for _ in range(20))
        spots: Iterable[Point] = rng.choice([(), tosses, piles]) if figure.state == "slain" and not take_away else ()
        self.places[name] = next((at for at in spots if self._is_clear(self._game.state, figure, at, 50)), None)
        self.poses[name] += 1

    def brush(self, near: str) -> None:
        """Perhaps a sleeve nudges a bystander or two."""
        at, rng = self.places[near], self._rng
        if at and rng.random() < self._habits.nudged:
            others = [f for f in self._game.state.figures.values() if f.on_table and f.id != near and f.at]
            others = [figure for figure in others if math.dist(figure.at or at, at) < SLEEVE_MM]
            for figure in rng.sample(others, min(len(others), rng.randint(1, 2))):
                self._shift(figure, rng.uniform(*NUDGE_MM))

    def _put(self, name: str, at: Point, foul: bool = False) -> Iterator[bool]:
        self.places[name], self.pausing = at, True
        yield foul
        self.pausing = False

    def _shift(self, figure: Figure, length_mm: float) -> None:
        spots = [step(self.places[figure.id] or (0, 0), length_mm, self._rng) for _ in range(8)]
        at = next((at for at in spots if self._is_clear(self._game.state, figure, at, 0)), spots[0])
        self.places[figure.id] = at
        self._game.play(Place(figure.id, at))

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
