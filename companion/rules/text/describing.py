"""What a game is for, and what its pieces can do, in a child's words."""

import math

from companion.rules import options
from companion.rules.common.missions import ROUNDS_TO_HOLD
from companion.rules.games.indignity.fingers import finger_of
from companion.rules.model.setup import Ability, Creature, Figure, Setup
from companion.rules.model.state import State
from companion.rules.rulesets import ruleset
from companion.rules.spelling import counted, key, spoken_fingers

_MISSION_GOALS = {
    "none": "Beat the whole of the other army.",
    "pond": f"Have the most figures in the pond when a round ends. Do that {ROUNDS_TO_HOLD} times to win.",
    "king": "Beat the other king, and keep yours safe.",
}
_ABILITIES = {
    "heal": "mends all its own hits",
    "rage": "adds 1 to its next attack roll",
    "teleport": "jumps to any free spot that it can see",
}


def goal(setup: Setup) -> str:
    """How to win this game."""
    if ruleset(setup).on_board:
        return "Make the other team so dizzy that they all faint."
    aim, limit = _MISSION_GOALS[options.mission(setup)], options.round_limit(setup)
    if limit is None:
        return aim
    ahead = "held it most often" if options.mission(setup) == "pond" else f"lost the fewest {count_unit(setup)}s"
    return f"{aim} After {counted(limit, 'round')}, whoever has {ahead} wins."


def count_unit(setup: Setup) -> str:
    """What losses are counted in."""
    return "point" if options.uses_fingers(setup) else "fighter"


def shortfall(state: State, short_mm: float, player: str | None) -> str:
    """Why an enemy is out of reach, such as "half a finger too far". One that is near enough only lacks an action."""
    if short_mm <= 0:
        return "no actions left"
    if options.uses_fingers(state.setup):
        return f"{spoken_fingers(short_mm / finger_of(state, player or state.setup.players[0].name)[0])} too far"
    return f"{counted(math.ceil(short_mm / options.number(state.setup, 'increment')), 'step')} too far"


def about_creature(creature: Creature, throws: bool = False) -> list[str]:
    """A kind's numbers and powers, but for its cost. With `throws`, those of Dizzy Indignity too.

    >>> about_creature(Creature("crane", 4, 2, 2, 1, 40, 9, 3, retaliates=True), throws=True)
    ['Moves 2 fingers', 'Toughness 2', 'Bite 1', 'Energy 9', 'Throws 3 spots', 'Hits back']
    """
    facts = [f"Moves {counted(creature.move_fingers, 'finger')}", f"Toughness {creature.falls_at}"]
    facts += [f"Bite {creature.inflicts}"]
    facts += [f"Energy {creature.endurance}", f"Throws {counted(creature.throw_range, 'spot')}"] if throws else []
    return facts + ["Hits back"] * creature.retaliates + ["Flies"] * creature.flies


def about_fighter(figure: Figure) -> list[str]:
    """What a Skirmish figure can do.

    >>> about_fighter(Figure("c", None, melee=2, max_range=0, abilities=(Ability("rage", 1),)))
    ['Attack +2', 'Shoots only up close', 'Rage']
    """
    shoots = f"Shoots +{figure.ranged}" if figure.ranged else "Shoots"
    if figure.max_range is not None:
        shoots += f" up to {counted(figure.max_range, 'step')}" if figure.max_range else " only up close"
    elif not figure.ranged:
        shoots += " any distance"
    attack = [f"Attack +{figure.melee}"] if figure.melee else []
    return [*attack, shoots, *(ability.name.capitalize() for ability in figure.abilities)]


def about_ability(ability: Ability) -> str:
    """What a power does and costs.

    >>> about_ability(Ability("rage", 1))
    'Rage adds 1 to its next attack roll. It costs 1 action.'
    """
    name, cost, does = ability.name.capitalize(), counted(ability.cost, "action"), _ABILITIES.get(key(ability.name))
    return f"{name} {does}. It costs {cost}." if does else f"{name} costs {cost}."
