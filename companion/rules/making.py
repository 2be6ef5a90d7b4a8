"""Making up a creature: its numbers, and a fair price for them."""

import math

from msgspec.structs import replace

from companion.rules.model.setup import Creature
from companion.rules.notation.pieces import USUAL_RADIUS_MM, usual_endurance
from companion.rules.start.validation import bad_name

MAKER_RANGES = {"move": range(1, 7), "toughness": range(1, 11), "bite": range(1, 6), "cost": range(1, 100)}
FAR_TOO_CHEAP = 0.6  # Of the fair price: a greater bargain than the rulebook's greatest, the flapping crane.
LONGEST_THROW = 6  # The giant crab's.
MOST_USEFUL_MOVE = 4  # The fastest built-in kind's. In self-play, more wins no more games.
MOST_USEFUL_BITE = 4  # It fells a tiger in one blow and a giant crab in two, as a bite of 5 does.
# The logarithm of a fair price is the sum of these times `traits`. scripts/fit_prices.py fits them to self-play.
WEIGHTS = {
    "base": -0.169,
    "toughness": 0.81,
    "move": 1.107,
    "toughness_and_move": -0.306,
    "fells_a_crane": 0.278,
    "toughness_and_bite": 0.126,
    "hits_back": 0.688,
    "hits_back_and_move": -0.205,
    "falls_at_once": -0.877,
    "falls_at_once_and_hits_back": 0.759,
}


def traits(creature: Creature) -> dict[str, float]:
    """What a price depends on. Numbers count by their logarithms, since their effects multiply.

    Moving first matters most to a creature that cannot take a blow, and a great bite to one that lives to use it.
    """
    toughness = math.log(creature.falls_at)
    bite = math.log(min(max(creature.inflicts, 0.5), MOST_USEFUL_BITE))
    move = math.log(min(max(creature.move_fingers, 0.5), MOST_USEFUL_MOVE))
    return {
        "base": 1.0,
        "toughness": toughness,
        "move": move,
        "toughness_and_move": toughness * move,
        "fells_a_crane": creature.inflicts >= 2,
        "toughness_and_bite": toughness * bite,
        "hits_back": creature.retaliates,
        "hits_back_and_move": creature.retaliates * move,
        "falls_at_once": creature.falls_at == 1,
        "falls_at_once_and_hits_back": creature.falls_at == 1 and creature.retaliates,
    }


def fair_price(creature: Creature) -> float:
    """The points at which a kind wins as often as it loses. Its own `cost` is not read."""
    return math.exp(sum(WEIGHTS[name] * value for name, value in traits(creature).items()))


def suggested_cost(creature: Creature) -> int:
    """The whole number of points that is nearest to a fair price, by ratio."""
    price = fair_price(creature)
    below = max(1, math.floor(price))
    return below + (price**2 > below * (below + 1))


def is_far_too_cheap(creature: Creature) -> bool:
    """Whether a kind's own cost would spoil the game."""
    return creature.cost <= FAR_TOO_CHEAP * suggested_cost(creature)


def bad_kind_name(name: str) -> str | None:
    """Why a kind cannot have this name, if it cannot."""
    if not any(letter.isalpha() for letter in name):
        return "A creature's name needs a letter in it."
    return bad_name(name)


def made_up(
    name: str,
    move: float,
    toughness: int,
    bite: int,
    flies: bool = False,
    retaliates: bool = False,
    like: Creature | None = None,
    radius_mm: float | None = None,
) -> Creature:
    """A kind at its suggested cost. `like` is one that it changes, and whose size, energy and throw it keeps."""
    creature = Creature(
        kind=" ".join(name.split()),
        cost=0,
        move_fingers=move,
        falls_at=toughness,
        inflicts=bite,
        radius_mm=radius_mm or (like.radius_mm if like else USUAL_RADIUS_MM),
        endurance=like.endurance if like else usual_endurance(toughness),
        throw_range=like.throw_range if like else min(LONGEST_THROW, max(1, 2 * bite)),
        retaliates=retaliates,
        flies=flies,
        crumples=(like.crumples if like else ()) or ("a corner",) * (toughness > 1),
    )
    return replace(creature, cost=suggested_cost(creature))
