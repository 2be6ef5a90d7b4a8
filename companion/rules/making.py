"""Making up a creature: its numbers, and a fair price for them."""

from functools import cache
from importlib.resources import files

from msgspec.structs import replace

from companion.rules.model.setup import Creature
from companion.rules.notation.pieces import USUAL_RADIUS_MM, usual_endurance
from companion.rules.start.validation import bad_name

MAKER_RANGES = {"move": range(1, 7), "toughness": range(1, 11), "bite": range(1, 6), "cost": range(1, 100)}
FAR_TOO_CHEAP = 0.6  # Of the fair price: a greater bargain than the rulebook's greatest, the flapping crane.
LONGEST_THROW = 6  # The giant crab's.
PRICES = files("companion.rules") / "data" / "prices.txt"


@cache
def _prices() -> list[list[list[int]]]:
    lines = [line for line in PRICES.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
    return [[list(map(int, group.split())) for group in line.split("|")] for line in lines]


def suggested_cost(creature: Creature) -> int:
    """The points at which a kind wins about as often as it loses. Its own `cost` is not read.

    A typed kind is priced as the nearest that the maker offers, and any toughness beyond that in proportion.
    """

    def nearest(name: str, value: float) -> int:
        return MAKER_RANGES[name].index(min(MAKER_RANGES[name], key=lambda level: abs(level - value)))

    toughnesses = MAKER_RANGES["toughness"]
    line = _prices()[len(toughnesses) * creature.retaliates + nearest("toughness", creature.falls_at)]
    price = line[nearest("move", creature.move_fingers)][nearest("bite", creature.inflicts)]
    return round(price * max(1, creature.falls_at / toughnesses[-1]))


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
