"""Suggest the referee's costs, from sloppy games of Indignity whose truth is known.

The referee reads each game with the true story always kept beside its rivals. Each table then gives one example, and
the costs that make the true stories likeliest are printed. They suit the simulated players, so check each against
docs/dev/refereeing.md before taking it. Run from the project's root: python scripts/fit_costs.py [GAMES]
"""

import math
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks.sloppy.effects import SHOWS_MM
from benchmarks.sloppy.hands import ALIKE, Habits
from benchmarks.sloppy.match import Match
from companion.play.referee import costs, history
from companion.play.referee.search.change import Evidence
from companion.play.referee.search.readings import rank
from companion.play.referee.story import Story, fork
from companion.rules import events as ev
from companion.rules.commands import End, Place
from companion.vision import Sighting

Vector = NDArray[np.float64]

# These decide what is kept, asked and called. They are no likelihoods, or are set by what a mistake would do.
POLICIES = {"KEEP", "ASK", "ASK_GRAVE", "WRONG_TAP", "UNSEEN_ATTACK", "NUDGE_LIKE", "FOUL", "PAUSE", "THROW_SQUARE"}
NAMES = [name for name in vars(costs) if name.isupper() and name not in POLICIES and not name.endswith("_MM")]
STEADINESS = 2.0  # The pull of each cost toward its present value, so that a rare one stays where it is.
MOST_KEPT = 8  # Of the true stories, and of their rivals.
MOST_TABLES_WRONG = 14  # A rival that has been wrong for longer teaches nothing new.


class Cost(float):
    """A cost that knows how much of each named cost it holds. The last place counts tables spent being wrong."""

    parts: Vector

    @classmethod
    def of(cls, value: float, parts: Vector) -> "Cost":
        cost = cls(value)
        cost.parts = parts
        return cost

    def __add__(self, other: float) -> "Cost":
        return Cost.of(float(self) + float(other), self.parts + parts_of(other))

    def __mul__(self, other: float) -> "Cost":
        return Cost.of(float(self) * float(other), self.parts * float(other) + parts_of(other) * float(self))

    def __sub__(self, other: float) -> "Cost":
        return self + other * -1

    def __truediv__(self, other: float) -> "Cost":
        return self * (1 / other)

    __radd__, __rmul__ = __add__, __mul__


def parts_of(cost: float) -> Vector:
    return cost.parts if isinstance(cost, Cost) else np.zeros(len(NAMES) + 1)


def tables_wrong(story: Story) -> float:
    return float(parts_of(story.cost)[-1])


def wrong_for(story: Story, tables: float) -> Story:
    return story.but(cost=Cost.of(story.cost, np.append(parts_of(story.cost)[:-1], tables)))


@dataclass(frozen=True)
class Truth(Sequence[tuple[str, str]]):
    """The true game after its last play. It rides as a table's empty `doubts`, so a second reading has it too."""

    figures: dict[str, tuple[bool, int, bool]]  # By label: on the table, damage, acted.
    turns: range  # From that of the last play to the present one.

    def __len__(self) -> int:
        return 0

    def __getitem__(self, index: Any) -> Any:
        return [][index]

    def faults(self, story: Story) -> tuple[int, int]:
        """How wrong a story is about the figures, and about whose go it is."""
        figures, goes = len(story.calls) + len(story.ignored), 2 * (story.state.turn not in self.turns)
        for name, label in story.labels.items():
            figure, (on_table, damage, acted) = story.state.figures[name], self.figures[label]
            figures += 2 * (figure.on_table != on_table) + (on_table and figure.on_table and figure.damage != damage)
            goes += on_table and story.state.turn == self.turns.start and figure.acted != acted
        return figures, goes


class Example(NamedTuple):
    """The stories of one table, the true ones first."""

    parts: Vector
    costs: Vector
    true: int


def effects(story: Story, since: int) -> Counter[object]:
    """The wounds and plain moves of a story's later steps."""
    counted = Counter[object]()
    for step in story.steps[since:]:
        for event in step.action.events:
            if isinstance(event, ev.Hurt):
                hurt = step.before.figures[event.figure]
                counted[hurt.player, hurt.kind, "hurt"] += min(event.amount, (hurt.falls_at or 1) - hurt.damage)
            elif isinstance(event, ev.Moved) and event.path and not event.amends:
                moved = step.before.figures[event.figure]
                counted[moved.player, moved.kind] += math.dist(event.path[0], event.path[-1]) > SHOWS_MM
    return +counted


class Guided(Match):
    """A match whose referee is kept to the truth."""

    def __init__(self, seed: int, habits: Habits) -> None:
        super().__init__("indignity", seed, habits)
        self._examples: list[Example] = []
        self._example: Example | None = None
        self._truth: Truth | None = None

    def examples(self) -> list[Example]:
        """Play the game."""
        read = self.reader.read

        def read_with_truth(sighting: Sighting) -> None:
            self._example = None
            read(replace(sighting, doubts=self._shown()))  # type: ignore[arg-type]
            self._examples += [self._example] if self._example else []

        with ExitStack() as patches:
            for name, parts in zip(NAMES, np.eye(len(NAMES) + 1), strict=False):
                patches.enter_context(patch.object(costs, name, Cost.of(getattr(costs, name), parts)))
            patches.enter_context(patch.multiple(history, _advance=self._advance, _likeliest=self._kept))
            patches.enter_context(patch.object(self.reader, "read", read_with_truth))
            self.play()
        return self._examples

    def _shown(self) -> Sequence[tuple[str, str]]:
        """The truth, unless a figure is on its way or out of sight."""
        game = self.truth
        if self.hands.pausing or not all(map(self.camera.has_seen, self.hands.places)):
            return ()
        plays = [n for n, action in enumerate(game.standing) if not isinstance(action.command, End | Place)]
        state = game.states[plays[-1]]
        figures = {self.camera.labels[name]: (f.on_table, f.damage, f.acted) for name, f in state.figures.items()}
        return Truth(figures, range(state.turn, game.state.turn + 1))

    def _advance(self, stories: Sequence[Story], news: Evidence | history.Tap) -> list[Story]:
        if not isinstance(news, Evidence):
            self._truth = None
            return self._kept([later for story in stories for later in news(story)])
        self._truth = news.doubts if isinstance(news.doubts, Truth) else None
        sides = ([story for story in stories if bool(tables_wrong(story)) == wrong] for wrong in (False, True))
        return self._kept([later for side in sides if side for later in rank(side, news)])

    def _kept(self, stories: Sequence[Story], _: object = None) -> list[Story]:
        stories = sorted(stories, key=lambda story: story.cost)
        if self._truth is not None and stories:
            stories = list(self._judged(stories, self._truth))
        distinct: dict[object, Story] = {}
        for story in sorted(stories, key=lambda story: tables_wrong(story) > 0):
            distinct.setdefault(story.signature(), story)
        true, rivals = ([s for s in distinct.values() if bool(tables_wrong(s)) == wrong] for wrong in (False, True))
        return true[:MOST_KEPT] + rivals[:MOST_KEPT]

    def _judged(self, stories: Sequence[Story], truth: Truth) -> Iterator[Story]:
        faults = [truth.faults(story) for story in stories]
        ranks = [(2 * bad + goes, tables_wrong(s) > 0) for s, (bad, goes) in zip(stories, faults, strict=True)]
        best = ranks.index(min(ranks))
        right, wrong = list[Story](), list[Story]()
        for story, (bad, _), own in zip(stories, faults, ranks, strict=True):
            since = fork(story, stories[best])
            same = bad <= faults[best][0] and effects(story, since) == effects(stories[best], since)
            (right if same or own == ranks[best] else wrong).append(story)
            if own == ranks[best] or tables_wrong(story) < MOST_TABLES_WRONG:
                yield wrong_for(story, 0 if own == ranks[best] else tables_wrong(story) + 1)
        totals = [story.cost for story in (*right, *wrong)]
        example = Example(np.array([parts_of(total)[:-1] for total in totals]), np.array(totals, float), len(right))
        self._example = example if wrong and not faults[best][0] else None


def surprise(shift: Vector, examples: Sequence[Example]) -> tuple[float, Vector]:
    """How unlikely the true stories are, with each cost shifted by so much; and its gradient."""
    total, gradient = STEADINESS * shift @ shift, 2 * STEADINESS * shift
    for parts, before, true in examples:
        scores = -(before + parts @ shift)
        total += logsumexp(scores) - logsumexp(scores[:true])
        gradient += softmax(scores[:true]) @ parts[:true] - softmax(scores) @ parts
    return float(total), gradient


def fitted(examples: Sequence[Example]) -> dict[str, float]:
    """The search needs costs that are not negative."""
    now = np.array([getattr(costs, name) for name in NAMES])
    shift = minimize(surprise, 0 * now, (examples,), jac=True, bounds=[(-cost, None) for cost in now]).x
    return dict(zip(NAMES, (now + shift).tolist(), strict=True))


def main(games: int = 300) -> None:
    matches = (Guided(seed, ALIKE if seed % 3 == 2 else Habits()) for seed in range(games))
    for name, cost in fitted([example for match in matches for example in match.examples()]).items():
        if abs(cost - getattr(costs, name)) >= 0.2:
            print(f"{name}: {getattr(costs, name)} -> {cost:.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
