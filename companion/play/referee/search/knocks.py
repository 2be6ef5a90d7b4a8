"""Many figures that shift together were knocked or blown."""

import math
from statistics import median

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, NUDGE_MM, OFTEN, STILL_MM, Prior
from companion.play.referee.search.change import Change

MANY = 3  # One blow has two figures handled: the victim, and an attacker that it strikes back.


def knocked(change: Change) -> Hypothesis | None:
    """The start of the change with those figures re-seated, if there are enough. Any others were played."""
    start, figures = change.start, change.before.state.figures
    shifts = {
        name: (now.centre_mm[0] - was.centre_mm[0], now.centre_mm[1] - was.centre_mm[1])
        for name in sorted(change.fresh)
        if (was := change.before.piece(name)) and (now := start.piece(name)) and name not in start.astray
    }
    least = min(MANY, len(start.table))
    if len(shifts) < max(least, 2):
        return None
    common = median(x for x, _ in shifts.values()), median(y for _, y in shifts.values())
    within_mm = STILL_MM + math.hypot(*common) / 4  # Paper slides and rolls unevenly.
    together = {name for name, shift in shifts.items() if math.dist(shift, common) <= within_mm + change.error_mm[name]}
    if len(together) < least or len({figures[name].player for name in together}) < 2:
        together = set()  # One army that goes as a block is being played.
    hit = [name for name, shift in shifts.items() if math.hypot(*shift) <= BUMP_MM]
    if 2 * len(together) > len(start.table) + 1:  # The cloth was pulled, however far.
        hit = sorted(together.union(hit))
    if len(hit) < least or all(math.hypot(*shifts[name]) <= NUDGE_MM for name in hit):
        return None
    later = start.costing(Prior.KNOCK + OFTEN * len(set(hit) - together))
    hit = [name for name in hit if name not in change.before.unexplained]  # A call still stands.
    for name in hit:
        later = later.if_allowed(start.seat(name)) if figures[name].on_table else later
    return later.explained(*hit)
