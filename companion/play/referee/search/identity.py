"""Which piece of paper is which figure, among those that have changed together."""

import heapq
from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.optimize import linear_sum_assignment

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import (
    BUMP_MM,
    CARRY_MM,
    MOVED,
    NEVER,
    NUDGE_MM,
    OFTEN,
    OVERSHOT,
    RARE,
    REMOVED,
    UNTOUCHED,
    USUAL,
    Prior,
)
from companion.play.referee.observed import Observation, apart_mm, centre_of, differs, furthest_mm
from companion.play.referee.search.change import Change
from companion.rules import Figure, Point, options
from companion.rules.queries import body, enemies

MOST_LABELLINGS = 5  # For one hypothesis and one table. The sixth likeliest has hardly ever been right.
CROWD = 12  # With more pieces changed than this there is time for only one labelling, and one hypothesis.


def changed(before: Hypothesis, seen: Observation) -> list[str]:
    """The figures whose pieces have changed."""
    return [name for name, label in before.labels.items() if differs(before.piece(name), seen.table.get(label))]


def changes(before: Hypothesis, seen: Observation) -> Iterator[Change]:
    """The change, under each likely labelling. Among pieces that look alike, the camera's own labels are a hint."""
    moved = changed(before, seen)
    looks = {look_of(before, name) for name in moved}
    # One that is about to be moved may seem not to have been, if another like it is set down in its place.
    due = [
        name for name in before.labels if look_of(before, name) in looks and name not in moved and _is_due(before, name)
    ]
    names = moved + due
    labels, indices = [before.labels[name] for name in names], range(len(names))
    swaps = np.array([[_swap_cost(before, seen, name, other) for other in names] for name in names])
    if np.count_nonzero(swaps < NEVER) <= len(names):
        yield Change(before, seen, before.labels, 0.0)
        return
    places = [centre_of(seen.table.get(label)) for label in labels]
    rough = swaps + np.array([_rough_costs(before, seen, name, places) for name in names])

    def total(order: tuple[int, ...]) -> float:
        return float(rough[indices, order].sum())

    orders = {tuple(indices), tuple(linear_sum_assignment(rough)[1].tolist())}
    queue, told = sorted((total(order), order) for order in orders), set[object]()
    limit = queue[0][0] + RARE
    while queue and len(told) < (MOST_LABELLINGS if len(moved) <= CROWD else 1) and queue[0][0] < limit:
        _, order = heapq.heappop(queue)
        if (pieces := tuple(places[k] and k for k in order)) in told:  # Which of two gone pieces is which is no matter.
            continue
        told.add(pieces)
        relabelled = {**before.labels, **{name: labels[k] for name, k in zip(names, order, strict=True)}}
        yield Change(before, seen, relabelled, float(swaps[indices, order].sum()))
        for one, other in combinations(indices, 2) if len(moved) <= CROWD else ():
            if swaps[one, order[other]] + swaps[other, order[one]] < NEVER:
                swapped = list(order)
                swapped[one], swapped[other] = order[other], order[one]
                if (new := tuple(swapped)) not in orders:
                    orders.add(new)
                    heapq.heappush(queue, (total(new), new))


def look_of(before: Hypothesis, name: str) -> tuple[str | None, str]:
    """What the camera can tell of a figure. Skirmish models are all one to it."""
    figure = before.state.figures[name]
    return figure.player, figure.kind if options.uses_fingers(before.state.setup) else ""


def _is_due(before: Hypothesis, name: str) -> bool:
    figure, at = before.state.figures[name], centre_of(before.piece(name))
    owed = at and (apart_mm(at, figure.at) > NUDGE_MM if figure.on_table else name in before.owed)
    return bool(owed) or name in before.unexplained


def _swap_cost(before: Hypothesis, seen: Observation, name: str, other: str) -> float:
    """The cost of a figure's being the piece that the camera took for another. A swap of two pays it twice."""
    if name == other:
        return USUAL
    cost = seen.match_costs.get((before.labels[other], before.labels[name]))
    if cost is None:  # The camera has not compared them, or finds them quite unlike.
        is_fold = before.state.figures[name].falls_at != 1
        cost = OFTEN * is_fold if look_of(before, name) == look_of(before, other) else NEVER
    return cost + OFTEN / 4  # The camera's own labels do little more than break a tie.


def _rough_costs(before: Hypothesis, seen: Observation, name: str, places: list[Point | None]) -> list[float]:
    """What it would cost for a figure to be at each place, by distance alone."""
    figure, was = before.state.figures[name], centre_of(before.piece(name))
    expected = before.expected(name)
    if not figure.on_table:
        return [expected.at(apart_mm(was, at)) if was else RARE * bool(at) for at in places]
    reach_mm, in_danger = furthest_mm(before.state, figure), _is_in_danger(before, seen, figure)

    def cost(at: Point | None) -> float:
        off_mm = apart_mm(at, figure.at)
        if at is None:
            return USUAL if in_danger or was is None else Prior.UNSEEN
        over_mm = apart_mm(at, figure.began_at or figure.at) - reach_mm
        if over_mm <= 0 or off_mm <= reach_mm:
            played = Prior.PLAY + MOVED.at(off_mm) + Prior.AMEND * figure.acted + off_mm / reach_mm
        else:
            played = Prior.FOUL + OVERSHOT.at(over_mm)
        return min(
            played, expected.at(off_mm), UNTOUCHED.at(apart_mm(at, was)), REMOVED.at(off_mm) if in_danger else NEVER
        )

    return [cost(at) for at in places]


def _is_in_danger(before: Hypothesis, seen: Observation, figure: Figure) -> bool:
    """Whether a living enemy now lies about where it could have struck a figure."""
    reach_mm = body(figure).extent_mm + BUMP_MM
    for foe in enemies(before.state, figure):
        off_mm = apart_mm(figure.at, centre_of(seen.table.get(before.labels[foe.id])))
        if off_mm < reach_mm + CARRY_MM and off_mm < reach_mm + body(foe).extent_mm:
            return True
    return False
