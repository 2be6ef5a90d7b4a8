"""A fallible camera, with no pictures: it turns where the paper lies into sightings."""

import math
from collections import Counter
from dataclasses import replace
from itertools import permutations
from random import Random

from scipy.optimize import linear_sum_assignment

from benchmarks.sloppy.hands import Habits, step
from companion.rules import Point, State, options
from companion.vision import Sighting, Tracked

JITTERS_MM = (1.2, 1.6, 3.2)  # Of each fresh reading of a place. One game in three has a low camera.
BOUND = 2.15  # Nine readings in ten are out by less than so many jitters.
ARM_MM = 110  # The radius of what a resting arm hides.
PHANTOM_MM = (40, 400)  # From where the piece was last seen.


class Camera:
    """It follows pieces by nearness alone, so it mixes up like ones that are moved together."""

    def __init__(self, state: State, rng: Random, habits: Habits) -> None:
        self._rng, self._habits, self._jitter_mm = rng, habits, rng.choice(JITTERS_MM)
        fingers = options.uses_fingers(state.setup)
        self._looks = {f.id: (f.player or "", f.kind if fingers else "figure") for f in state.figures.values()}
        self.labels = {name: name for name in state.figures}  # By true name.
        self._read: dict[str, tuple[Point, int] | None] = {n: (f.at, 0) for n, f in state.figures.items() if f.at}
        self._last = {n: Tracked(n, *self._looks[n], f.at, ()) for n, f in state.figures.items() if f.at}
        self._arm: tuple[Point, int] | None = None
        self._missed: Counter[str] = Counter()

    def look(self, places: dict[str, Point | None], poses: Counter[str], clear: bool) -> Sighting:
        """The table as reported. A `clear` look hides and misses nothing."""
        hidden = self._hidden(places, clear)
        true = {n: (at, poses[n]) if at and not self._missed[n] else None for n, at in places.items()}
        if not clear and self._rng.random() < self._habits.invented:
            name = self._rng.choice(sorted(places))
            at = step(self._last[self.labels[name]].centre_mm, self._rng.uniform(*PHANTOM_MM), self._rng)
            true[name] = at, poses[name]
        changed = [name for name in places if name not in hidden and true[name] != self._read[name]]
        for look in dict.fromkeys(self._looks[name] for name in changed):
            self._relabel([name for name in changed if self._looks[name] == look], true)
        for name in changed:
            if now := true[name]:
                was, label = self._read[name], self.labels[name]
                turned = (was is None or was[1] != now[1]) != (self._rng.random() < self._habits.pose_wrong)
                x, y = (self._rng.gauss(mm, self._jitter_mm) for mm in now[0])
                pose, error_mm = self._last[label].pose + turned, BOUND * self._jitter_mm
                self._last[label] = replace(self._last[label], centre_mm=(x, y), pose=pose, error_mm=error_mm)
            self._read[name] = true[name]
        listed = [(self._last[self.labels[name]], name in hidden) for name in places if self._read[name]]
        pieces = tuple(replace(piece, hidden=True) if under else piece for piece, under in listed)
        alike = (pair for pair in permutations(changed, 2) if self._looks[pair[0]] == self._looks[pair[1]])
        return Sighting(0.0, pieces, match_costs={(self.labels[a], self.labels[b]): 0.0 for a, b in alike})

    def _hidden(self, places: dict[str, Point | None], clear: bool) -> set[str]:
        rng, lying = self._rng, [name for name, at in places.items() if at]
        self._missed = Counter() if clear else self._missed - Counter(places.keys())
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
