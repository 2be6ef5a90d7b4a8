"""Many figures that shift together were knocked or blown."""

import math
from dataclasses import replace
from statistics import median

import numpy as np
from scipy.optimize import linear_sum_assignment

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, NUDGE_MM, OFTEN, STILL_MM, Prior
from companion.play.referee.observed import Observation, apart_mm, centre_of, error_mm
from companion.play.referee.search.identity import changed, look_of
from companion.rules import Point
from companion.vision import Tracked

MANY = 3  # One blow has two figures handled: the victim, and an attacker that it strikes back.


def knocked(before: Hypothesis, seen: Observation) -> Hypothesis | None:
    """A hypothesis as it stood after a knock, if enough figures have shifted. What still differs was played."""
    was = {name: piece for name in changed(before, seen) if (piece := before.piece(name)) and name not in before.astray}
    shifts = [_shift(piece, seen.table[piece.id]) for piece in was.values() if piece.id in seen.table]
    least = min(MANY, len(seen.table))
    if len(shifts) < max(least, 2):
        return None
    common = median(x for x, _ in shifts), median(y for _, y in shifts)
    labels, together = _together(before, seen, was, common)
    if len(together) < least or len({before.state.figures[name].player for name in together}) < 2:
        labels, together = {name: piece.id for name, piece in was.items()}, set()  # One army's block is being played.
    off_mm = {name: apart_mm(piece.centre_mm, centre_of(seen.table.get(labels[name]))) for name, piece in was.items()}
    hit = {name for name in was if off_mm[name] <= BUMP_MM}
    if 2 * len(together) > len(seen.table) + 1:  # The cloth was pulled, however far.
        hit |= together
    if len(hit) < least or all(off_mm[name] <= NUDGE_MM for name in hit):
        return None

    table = dict(before.table)
    still = [piece for piece in table.values() if piece == seen.table.get(piece.id) and not piece.hidden]
    witnesses = [*((piece, (0.0, 0.0)) for piece in still), *((was[name], common) for name in sorted(together))]
    for name, piece in was.items():
        if name in before.unexplained:  # A call still stands.
            table[labels[name]] = replace(piece, id=labels[name])
        elif name in hit:
            table[labels[name]] = seen.table[labels[name]]
        else:  # One that was played as well had been shaken as far as its nearest neighbour.
            near = min(witnesses, key=lambda each: math.dist(each[0].centre_mm, piece.centre_mm), default=None)
            table[labels[name]] = replace(_shifted(piece, near[1]) if near else piece, id=labels[name])
    later = before.but(table=table, labels={**before.labels, **labels}, unrolled=None)
    for name in was:
        if before.state.figures[name].on_table and table[labels[name]].centre_mm != was[name].centre_mm:
            later = later.if_allowed(later.seat(name))
    return later.costing(Prior.KNOCK + OFTEN * len(hit - together))


def _together(
    before: Hypothesis, seen: Observation, was: dict[str, Tracked], common: Point
) -> tuple[dict[str, str], set[str]]:
    """Each figure's piece, and the figures that have shifted by about so much. A camera mixes up a row that slides."""
    names, pieces = list(was), [seen.table.get(piece.id) for piece in was.values()]
    due = np.add([piece.centre_mm for piece in was.values()], common)
    off_mm = np.linalg.norm(due[:, None] - [centre_of(piece) or (math.inf, math.inf) for piece in pieces], axis=2)
    within_mm = STILL_MM + math.hypot(*common) / 4  # Paper slides and rolls unevenly.
    fits = off_mm <= [within_mm + error_mm(*pair) for pair in zip(was.values(), pieces, strict=True)]
    looks = [look_of(before, name) for name in names]
    costs = np.where([[one == other for other in looks] for one in looks], ~fits - np.eye(len(names)) / 4, np.inf)
    pairs = list(zip(*linear_sum_assignment(costs), strict=True))
    return {names[n]: was[names[k]].id for n, k in pairs}, {names[n] for n, k in pairs if fits[n, k]}


def _shift(was: Tracked, now: Tracked) -> Point:
    return now.centre_mm[0] - was.centre_mm[0], now.centre_mm[1] - was.centre_mm[1]


def _shifted(piece: Tracked, by: Point) -> Tracked:
    centre_mm, *outline_mm = ((x + by[0], y + by[1]) for x, y in (piece.centre_mm, *piece.outline_mm))
    return replace(piece, centre_mm=centre_mm, outline_mm=tuple(outline_mm))
