"""Everything for building a set-up: ready-made armies, starting places, limits, and what stands in a game's way."""

from companion.rules.common.turns import may_go_first
from companion.rules.content import Content, army_figures, as_tile, roster_figures, tile_figures, write_creature
from companion.rules.games.dizzy.skills import SKILLS
from companion.rules.games.indignity.fingers import finger_in_use, suggest_shared_finger
from companion.rules.games.skirmish.fighting import ABILITY_COSTS
from companion.rules.games.skirmish.placing import HOME_DEPTH_MM
from companion.rules.making import MAKER_RANGES, bad_kind_name, is_far_too_cheap, made_up, suggested_cost
from companion.rules.mechanics import mechanics
from companion.rules.model.limits import MOST_FIGURES, MOST_TERRAIN
from companion.rules.model.setup import Figure, GameName, Setup
from companion.rules.model.verdicts import Problem
from companion.rules.notation.pieces import USUAL_ABILITY_COST
from companion.rules.notation.text import check
from companion.rules.rulesets import MOST_POINTS
from companion.rules.start.defaults import completed, crowned
from companion.rules.start.deployment import TILES_A_PLAYER, army_cost, problems
from companion.rules.start.layout import SKIRMISH_FIELD, fitting_deploy, lay_out
from companion.rules.start.validation import bad_player

__all__ = [
    "ABILITY_COSTS",
    "HOME_DEPTH_MM",
    "MAKER_RANGES",
    "MOST_FIGURES",
    "MOST_POINTS",
    "MOST_TERRAIN",
    "SKILLS",
    "SKIRMISH_FIELD",
    "TILES_A_PLAYER",
    "USUAL_ABILITY_COST",
    "Problem",
    "army_cost",
    "army_figures",
    "as_tile",
    "bad_kind_name",
    "bad_player",
    "check",
    "completed",
    "crowned",
    "finger_in_use",
    "fitting_deploy",
    "is_far_too_cheap",
    "lay_out",
    "made_up",
    "may_go_first",
    "problems",
    "ready_made",
    "roster_figures",
    "suggest_shared_finger",
    "suggested_cost",
    "tile_figures",
    "write_creature",
]  # fmt: skip


def ready_made(game: GameName, content: Content) -> dict[str, tuple[Figure, ...]]:
    """The armies, rosters or teams that the content offers for a game, by name."""
    return mechanics(Setup(game, (), ())).ready_made(content)
