"""Whether each part of a set-up makes sense by itself. Each check gives the reason why not, or None."""

from collections.abc import Collection

from companion.rules import options
from companion.rules.games.dizzy import board
from companion.rules.games.dizzy.skills import SKILLS
from companion.rules.model import limits
from companion.rules.model.setup import Creature, Figure, Player, Setup
from companion.rules.rulesets import MOST_POINTS, ruleset
from companion.rules.spelling import key, keyword, suggestion

THROW_RANGES = range(1, 10)
SCORES = range(3)  # Grunt, veteran, hero.
LONGEST_NAME = 100


def bad_name(name: str) -> str | None:
    """A name must be there to read, and fit on a line."""
    if not name.strip() or len(name) > LONGEST_NAME:
        return f"A name needs from 1 to {LONGEST_NAME} letters."
    return None


def bad_player(player: Player) -> str | None:
    """Fingers must be of a possible length, and a handicap of a possible size."""
    least_mm, most_mm = limits.FINGERS_MM
    if player.finger_mm is not None and not least_mm <= player.finger_mm <= most_mm:
        return (
            f"{player.name}'s finger cannot be {player.finger_mm:g} mm long. "
            f"Give from {least_mm:g} to {most_mm:g} mm, or add the unit, such as 8 cm or 3.2 in."
        )
    shortest_mm, longest_mm = limits.LEAST_HALF_FINGER * (player.finger_mm or least_mm), player.finger_mm or most_mm
    if player.half_finger_mm is not None and not shortest_mm <= player.half_finger_mm <= longest_mm:
        return (
            f"{player.name}'s half-finger cannot be {player.half_finger_mm:g} mm long. "
            "It is about half of the finger: measure it again, or add the unit, such as 4 cm."
        )
    if player.points is not None and not 1 <= player.points <= MOST_POINTS:
        return f"{player.name} cannot have {player.points} points. Give from 1 to {MOST_POINTS}."
    return bad_name(player.name)


def bad_creature(creature: Creature) -> str | None:
    """A kind must be able to stand, and have a size."""
    if creature.cost < 0 or creature.inflicts < 0 or not 0 <= creature.move_fingers <= 100:
        return f"The {creature.kind}'s cost, move and inflicts cannot be negative, and it moves at most 100 fingers."
    if creature.falls_at < 1 or creature.endurance < 1:
        return f"The {creature.kind}'s falls_at and endurance must be 1 or more."
    if not 0 <= creature.throw_range <= THROW_RANGES[-1]:
        return f"The {creature.kind}'s throw must be from 0 to 9."
    return bad_name(creature.kind) or limits.bad_radius(creature.radius_mm)


def bad_fighter(figure: Figure) -> str | None:
    """A Skirmish figure's scores, range and abilities."""
    if figure.melee not in SCORES or figure.ranged not in SCORES:
        return f"{figure.id}'s melee and ranged scores must be 0 (grunt), 1 (veteran) or 2 (hero)."
    if (figure.max_range or 0) < 0 or any(ability.cost < 0 for ability in figure.abilities):
        return f"{figure.id}'s range and the costs of its abilities cannot be negative."
    return limits.bad_radius(figure.radius_mm)


def bad_tile(tile: Figure) -> str | None:
    """A character's or a prop's numbers and skill."""
    if tile.player is None:
        return f"{tile.id} is a prop, so it has no catch and no endurance." if tile.catches or tile.endurance else None
    if tile.throw_range not in THROW_RANGES:
        return f"{tile.id} needs a range from 1 to 9."
    if tile.endurance is None or tile.endurance < 0:
        return f"{tile.id} needs an endurance, such as 'endurance 9'."
    if tile.skill and tile.skill not in SKILLS:
        return f"There is no skill called '{tile.skill}'. {suggestion(tile.skill, SKILLS)}"
    return None


def _bad_own_name(setup: Setup, figure: Figure) -> str | None:
    friends = (other for other in setup.figures if other.player == figure.player and other.id != figure.id)
    if any(key(other.name) == key(figure.name) for other in friends if other.name):
        return f"{figure.player} has two figures called {figure.name}. Give each a name of its own."
    return bad_name(figure.name)


def bad_figure(setup: Setup, figure: Figure, kinds: Collection[str]) -> str | None:
    """A figure of any game, given the set-up's players and the known kinds."""
    names = [player.name for player in setup.players]
    if figure.player not in names and (figure.player is not None or not ruleset(setup).on_board):
        return f"{figure.id} belongs to '{figure.player}', who is not playing. {suggestion(figure.player or '', names)}"
    if why := bad_name(figure.id) or (_bad_own_name(setup, figure) if figure.name else None):
        return why
    if ruleset(setup).on_board:
        if figure.square is not None and figure.square not in (squares := board.squares(setup)):
            return f"There is no square {figure.square}. The board runs from a1 to {squares[-1]}."
        return bad_tile(figure)
    if options.uses_fingers(setup) and keyword(figure.kind) not in kinds:
        return f"There is no kind called '{figure.kind}'. {suggestion(figure.kind, kinds)}"
    if figure.damage < 0 or (figure.endurance or 0) < 0:
        return f"{figure.id}'s damage and endurance cannot be negative."
    return limits.bad_points([figure.at]) or limits.bad_shape(figure.outline_mm) or bad_fighter(figure)
