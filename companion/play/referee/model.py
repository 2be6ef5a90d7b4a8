"""All that the referee believes about hands: a prior over plays, and the likelihood of what the camera then sees.

A cost is a negative log probability, in nats, and a hypothesis costs the sum of its plays and its observations.
docs/dev/refereeing.md says how to change one.
"""

import math
from itertools import pairwise
from typing import NamedTuple

# Every cost is one of these tiers. Nobody knows the odds at a kitchen table more exactly.
USUAL = 0.0
OFTEN = 1.0  # One time in three.
SOMETIMES = 2.0  # One in seven.
SELDOM = 3.5  # One in thirty.
RARE = 5.0  # One in 150.
FREAK = 8.0  # One in 3,000.
NEVER = 20.0  # Finite, so that any table has some reading.

# The distances at which likelihoods are given.
STILL_MM = 3.0  # A second look at a figure that nobody touched differs by less.
NUDGE_MM = 15.0  # A sleeve's push. Less than any move worth making, even one Skirmish step.
SHIFT_MM = 35.0  # A figure that is picked up goes back within this, so only a longer move passes the turn.
BUMP_MM = 60.0  # Knocked paper rolls about so far.
CARRY_MM = 120.0  # Nothing goes further by accident. No limb is longer, either.


class Prior:
    """The cost of a play or an accident, before anything is seen."""

    PLAY = OFTEN  # A move, an attack or a throw.
    AMEND = SOMETIMES  # A figure that has been set down once in this turn plays on.
    POOR = SOMETIMES  # Extra, for a weak play: backing away, going round a target, or piling on a figure just hit.
    RASH = SOMETIMES  # Extra, if retaliation is the end of the attacker.
    UNSEEN = SELDOM  # Extra, for anything that happened with no settled table to show it.
    EMPTY_TURN = FREAK  # A player does nothing at all, and does not say so.
    FOUL = RARE  # A play that the rules refuse.
    CALL = OFTEN  # Extra, for calling it: a wrong call is worse than a missed one.
    WRONG_TAP = RARE  # The players tap what the rules refuse, or roll or move a die for nothing.
    AIMLESS = SOMETIMES  # Extra, for an accident by a hand that came for nothing else.
    CHANCE_CONTACT = SELDOM  # Extra, for paper that lands against an enemy without attacking it.
    KNOCK = RARE  # A knock or a draught shifts many figures.


class Likelihood(NamedTuple):
    """The cost of each observation, given one expected handling. Between two distances it is interpolated."""

    still: float
    nudged: float
    shifted: float
    bumped: float
    carried: float
    gone: float = NEVER
    reshaped: float = USUAL  # Extra, if a folded figure lies turned or crumpled...
    alike: float = USUAL  # ...and if it does not.

    def at(self, distance_mm: float, error_mm: float = 0.0) -> float:
        """The cost of a distance, which is infinite for a piece that has gone. The camera's error is forgiven."""
        if distance_mm == math.inf:
            return self.gone
        if error_mm:
            return min(self.at(distance_mm + off_mm) for off_mm in (-error_mm, 0.0, error_mm))
        columns = zip((STILL_MM, NUDGE_MM, SHIFT_MM, BUMP_MM, CARRY_MM), self, strict=False)
        for (near_mm, near), (far_mm, far) in pairwise(columns):
            if distance_mm < far_mm:
                return near + (far - near) * max(0.0, distance_mm - near_mm) / (far_mm - near_mm)
        return self.carried


# fmt: off
#                      still      nudged     shifted    bumped     carried    gone       reshaped   alike
# By how far the piece has gone:
UNTOUCHED = Likelihood(USUAL,     OFTEN,     RARE,      RARE,      NEVER,     RARE,      SOMETIMES, USUAL)
MOVED     = Likelihood(FREAK,     SELDOM,    OFTEN,     USUAL,     USUAL,     NEVER,     SOMETIMES, USUAL)
CRUMPLED  = Likelihood(SOMETIMES, USUAL,     USUAL,     SELDOM,    NEVER,     RARE,      USUAL,     SOMETIMES)
CLIPPED   = Likelihood(OFTEN,     USUAL,     OFTEN,     SELDOM,    NEVER,     RARE,      OFTEN,     USUAL)
REMOVED   = Likelihood(SELDOM,    RARE,      RARE,      SELDOM,    SOMETIMES, USUAL)  # It has just fallen.
LEFT_DEAD = Likelihood(USUAL,     OFTEN,     SELDOM,    SELDOM,    SELDOM,    SOMETIMES)
# By how far it lies from where it should:
ON_MARK   = Likelihood(USUAL,     OFTEN,     SELDOM,    NEVER,     NEVER)  # From a ghost, or a throw's spot.
ON_TARGET = Likelihood(USUAL,     SOMETIMES, RARE,      FREAK,     NEVER)  # From the enemy that it attacks.
OVERSHOT  = Likelihood(USUAL,     USUAL,     USUAL,     OFTEN,     SOMETIMES)  # From the end of its allowance.
# fmt: on


def idle_cost(idle: int) -> float:
    """The cost of a turn that ends with so many figures unused. Whoever leaves one idle may well leave more."""
    return OFTEN * math.log2(1 + idle)


def lapse_cost(marked: int) -> float:
    """The extra cost of a wound that leaves no mark, from players who have marked so many. It is Laplace's rule."""
    return math.log1p(max(marked, 0))
