"""The army, roster or team that the computer brings."""

import math
from collections.abc import Collection
from random import Random

from companion.computer.levels import LEVELS
from companion.rules import Character, ComputerLevel, Content, Creature, Figure, Setup, options, ruleset
from companion.rules.setups import MOST_FIGURES, TILES_A_PLAYER, as_tile

PICKINESS: dict[ComputerLevel, float] = {
    "easy": -1.0,
    "fair": 1.0,
    "hard": 6.0,
}  # The power that a rating is raised to.
CHEAP_SHARE = 0.2  # At most this share of the points goes on frogs, so that its turns are not a chore to watch.


def choose_army(
    level: ComputerLevel, setup: Setup, content: Content, seed: int, taken: Collection[str] = ()
) -> tuple[Figure, ...]:
    """Figures with no owner or place, drawn at random. A higher level weights the draw towards strong ones.

    `taken` names the characters whose one printed tile somebody else has.
    """
    rng, power = Random(repr((LEVELS[level].name, seed))), PICKINESS[level]
    if ruleset(setup).uses_fingers:
        kinds = _creatures(list(content.creatures.values()), int(options.number(setup, "points")), power, rng)
        return tuple(Figure("", None, kind.kind) for kind in sorted(kinds, key=lambda kind: kind.cost))
    if ruleset(setup).on_board:
        cast = [character for character in content.characters.values() if character.name not in taken]
        cast.sort(key=lambda character: rng.expovariate(_dancer_rating(character) ** power))
        return tuple(as_tile(character, "", None) for character in cast[:TILES_A_PLAYER])
    rosters = [roster for roster in content.rosters.values() if roster]
    skills = [sum(1 + figure.melee + figure.ranged for figure in roster) / len(roster) for roster in rosters]
    return rng.choices(rosters, [skill**power for skill in skills])[0]


def _creatures(kinds: list[Creature], points: int, power: float, rng: Random) -> list[Creature]:
    army: list[Creature] = []
    cheap_points = CHEAP_SHARE * points
    while len(army) < MOST_FIGURES // 4 and (affordable := [kind for kind in kinds if 0 < kind.cost <= points]):
        sturdy = [kind for kind in affordable if kind.falls_at > 1]  # Only these can hurt what retaliates.
        offered = sturdy if sturdy and (not army or cheap_points < 1) else affordable
        kind = rng.choices(offered, [_creature_rating(kind) ** power for kind in offered])[0]
        army.append(kind)
        points -= kind.cost
        cheap_points -= kind.cost * (kind.falls_at == 1)
    return army


def _creature_rating(kind: Creature) -> float:
    """Fighting strength for the cost, a little more for speed. What falls at one blow seldom gets to strike."""
    strength = (kind.falls_at - 0.75) * (kind.inflicts + kind.retaliates + 0.01)
    return float(strength**0.5 * (1 + kind.move_fingers) ** 0.5 / kind.cost**0.75)


def _dancer_rating(character: Character) -> float:
    offence = (0.1 + len(character.catches)) ** 0.5 * min(character.throw_range, 5)
    return math.sqrt(0.1 + offence * (character.endurance or 0) / math.sqrt(1 + len(character.caughts)))
