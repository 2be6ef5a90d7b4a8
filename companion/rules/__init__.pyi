from .content import Character, Content, built_in, read_content, write_army
from .game import Game, after, decide
from .games.skirmish.rounds import FACES
from .model.limits import MOST_BYTES
from .model.setup import (
    Ability,
    ComputerLevel,
    Creature,
    Edge,
    Facing,
    Figure,
    GameName,
    Player,
    Point,
    Setup,
    Status,
    Terrain,
)
from .model.state import State
from .model.verdicts import Action, Refusal
from .rulesets import RULESETS, Option, Ruleset, ruleset
from .start.validation import bad_name
from .text.describing import about_ability, about_creature, about_fighter, goal, shortfall
from .text.naming import by_sight, kind_name, name_of, number_of
from .text.narration import orders, prompt, result, tell

__all__ = [
    "FACES",
    "MOST_BYTES",
    "RULESETS",
    "Ability",
    "Action",
    "Character",
    "ComputerLevel",
    "Content",
    "Creature",
    "Edge",
    "Facing",
    "Figure",
    "Game",
    "GameName",
    "Option",
    "Player",
    "Point",
    "Refusal",
    "Ruleset",
    "Setup",
    "State",
    "Status",
    "Terrain",
    "about_ability",
    "about_creature",
    "about_fighter",
    "after",
    "bad_name",
    "built_in",
    "by_sight",
    "decide",
    "goal",
    "kind_name",
    "name_of",
    "number_of",
    "orders",
    "prompt",
    "read_content",
    "result",
    "ruleset",
    "shortfall",
    "tell",
    "write_army",
]
