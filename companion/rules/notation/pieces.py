"""The words that describe creatures, Skirmish figures and tiles, which game files and content files share."""

from typing import Any

from companion.rules.errors import RulesError
from companion.rules.games.dizzy.board import EDGES
from companion.rules.games.dizzy.skills import SKILLS
from companion.rules.games.skirmish.fighting import ABILITY_COSTS
from companion.rules.model.setup import Ability, Creature, Figure
from companion.rules.notation.text import Fields, Words, check, flag, quoted, required, written
from companion.rules.spelling import key
from companion.rules.start import validation

USUAL_RADIUS_MM = 40.0  # For a creature that does not say: a model folded from a 15 cm square.
USUAL_ABILITY_COST = 1
FIGURE_WORDS = (
    "at", "radius", "outline", "name", "melee", "ranged", "range", "ability", "cost", "count",
    "damage", "endurance", "state",
)  # fmt: skip


def _crumples(words: Words) -> tuple[str, ...]:
    parts = [words.name_before("what is crumpled", CREATURE_FIELDS)]
    while words and words.rest[0].quoted:
        parts.append(words.name("what is crumpled"))
    return tuple(parts)


def _ability(words: Words) -> Ability:
    name = words.name("the ability's name", lambda: words.peek() in FIGURE_WORDS or words.at_number())
    said = words.take("cost") or words.at_number()
    return Ability(name, words.whole() if said else ABILITY_COSTS.get(key(name), USUAL_ABILITY_COST))


CREATURE_FIELDS: Fields = {
    **dict.fromkeys(("cost", "falls_at", "inflicts", "endurance", "throw"), Words.whole),
    "move": Words.fingers,
    "radius": Words.length,
    **dict.fromkeys(("retaliates", "flies"), flag),
    "crumples": _crumples,
}
_SCREEN_WORDS = {"toughness": "falls_at", "bite": "inflicts", "energy": "endurance", "hits_back": "retaliates"}
FIGHTER_FIELDS: Fields = {
    **dict.fromkeys(("melee", "ranged", "range"), Words.whole),
    "radius": Words.length,
    "ability": _ability,
}
PROP_FIELDS: Fields = {"caught": lambda words: words.several_of(EDGES), "marker": Words.whole}
TILE_FIELDS: Fields = {
    **PROP_FIELDS,
    **dict.fromkeys(("range", "endurance"), Words.whole),
    "catch": lambda words: words.several_of(EDGES),
    "skill": lambda words: words.one_of(SKILLS),
}
_FIGURE_FIELD_OF = {
    "radius": "radius_mm", "outline": "outline_mm", "name": "kind", "ability": "abilities",
    "catch": "catches", "caught": "caughts", "hidden": "face_down",
}  # fmt: skip


def figure_changes(found: dict[str, Any], is_tile: bool) -> dict[str, Any]:
    """The fields that were read, keyed by Figure's attribute names in place of the notation's words."""
    names = {**_FIGURE_FIELD_OF, **({"range": "throw_range", "at": "square"} if is_tile else {"range": "max_range"})}
    return {names.get(word, word): tuple(value) if isinstance(value, list) else value for word, value in found.items()}


def usual_endurance(falls_at: int) -> int:
    """For a creature that does not say."""
    return 2 * falls_at + 1


def read_creature(words: Words) -> Creature:
    """The rest of a `creature` line."""
    kind = words.name(
        "the creature's name",
        lambda: words.peek() in (*CREATURE_FIELDS, "falls") or (words.peek() in _SCREEN_WORDS and words.at_number(1)),
    )
    typed = words.fields({**CREATURE_FIELDS, **{said: CREATURE_FIELDS[word] for said, word in _SCREEN_WORDS.items()}})
    if twice := next((said for said, word in _SCREEN_WORDS.items() if said in typed and word in typed), None):
        raise RulesError(f"'{twice}' and '{_SCREEN_WORDS[twice]}' are the same thing. Take one off.")
    found = {_SCREEN_WORDS.get(word, word): value for word, value in typed.items()}
    required(found, "cost", "move", "falls_at", "inflicts")
    creature = Creature(
        kind=kind,
        cost=found["cost"],
        move_fingers=found["move"],
        falls_at=found["falls_at"],
        inflicts=found["inflicts"],
        radius_mm=found.get("radius", USUAL_RADIUS_MM),
        endurance=found.get("endurance", usual_endurance(found["falls_at"])),
        throw_range=found.get("throw", 1),
        retaliates="retaliates" in found,
        flies="flies" in found,
        crumples=found.get("crumples", ()),
    )
    check(validation.bad_creature(creature))
    return creature


def creature_line(creature: Creature) -> str:
    """A creature as a line."""
    parts = [
        f"creature {quoted(creature.kind)} cost {creature.cost} move {written(creature.move_fingers)}",
        f"falls_at {creature.falls_at} inflicts {creature.inflicts} radius {written(creature.radius_mm)}",
        f"endurance {creature.endurance} throw {creature.throw_range}",
        "retaliates" * creature.retaliates,
        "flies" * creature.flies,
        "crumples" * bool(creature.crumples),
        *(quoted(part, always=True) for part in creature.crumples),
    ]
    return " ".join(filter(None, parts))


def fighter_words(figure: Figure) -> list[str]:
    """A Skirmish figure's scores and abilities."""
    parts = [f"{name} {score}" for name, score in (("melee", figure.melee), ("ranged", figure.ranged)) if score]
    parts += [] if figure.max_range is None else [f"range {figure.max_range}"]
    for ability in figure.abilities:
        usual = ability.cost == ABILITY_COSTS.get(key(ability.name))
        parts.append(f"ability {quoted(ability.name)}" + ("" if usual else f" cost {ability.cost}"))
    return parts


def tile_words(tile: Figure) -> list[str]:
    """A tile's numbers and marks."""
    parts = [f"range {tile.throw_range} endurance {tile.endurance}"] if tile.player else []
    parts += [
        f"{word} {' '.join(edges)}" for word, edges in (("catch", tile.catches), ("caught", tile.caughts)) if edges
    ]
    parts += [f"skill {tile.skill}"] if tile.skill else []
    return parts + ([] if tile.marker is None else [f"marker {tile.marker}"])
