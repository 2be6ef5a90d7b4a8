from .common.choices import choices
from .common.measures import TOUCH_MM, enemies, gap_mm, shape, slack_mm, standing
from .content import Character, Content, as_tile, built_in, read_content, roster_figures, write_army
from .game import Game, after, decide
from .games.dizzy.board import cell_of, occupants, square_of, squares
from .games.dizzy.dancing import unplaced
from .games.dizzy.skills import SKILLS
from .games.dizzy.throws import spins, throws_straight
from .games.indignity.attacking import survives
from .games.indignity.fingers import creature_of, finger_in_use, finger_of, full_move_mm
from .games.skirmish.fighting import ABILITY_COSTS, HITS_A_LOCATION, LOCATIONS, open_locations
from .games.skirmish.placing import HOME_DEPTH_MM
from .games.skirmish.reach import actions_of, contact
from .games.skirmish.rounds import FACES, dice_due, dice_secret, without_die
from .geometry.bodies import Body, body
from .model.limits import MOST_BYTES, MOST_FIGURES, MOST_TERRAIN
from .model.setup import Ability, Creature, Edge, Facing, Figure, GameName, Player, Point, Setup, Status, Terrain
from .model.state import State
from .model.verdicts import Action, Refusal
from .notation.pieces import USUAL_ABILITY_COST
from .notation.text import check
from .start.defaults import completed
from .start.deployment import TILES_A_PLAYER, Problem, lay_out, problems, suggest_shared_finger
from .start.layout import SKIRMISH_FIELD, fitting_deploy
from .start.validation import bad_name, bad_player
from .text.naming import kind_name, name_of
from .text.narration import orders, prompt, result, tell

__all__ = [
    "ABILITY_COSTS",
    "FACES",
    "HITS_A_LOCATION",
    "HOME_DEPTH_MM",
    "LOCATIONS",
    "MOST_BYTES",
    "MOST_FIGURES",
    "MOST_TERRAIN",
    "SKILLS",
    "SKIRMISH_FIELD",
    "TILES_A_PLAYER",
    "TOUCH_MM",
    "USUAL_ABILITY_COST",
    "Ability",
    "Action",
    "Body",
    "Character",
    "Content",
    "Creature",
    "Edge",
    "Facing",
    "Figure",
    "Game",
    "GameName",
    "Player",
    "Point",
    "Problem",
    "Refusal",
    "Setup",
    "State",
    "Status",
    "Terrain",
    "actions_of",
    "after",
    "as_tile",
    "bad_name",
    "bad_player",
    "body",
    "built_in",
    "cell_of",
    "check",
    "choices",
    "completed",
    "contact",
    "creature_of",
    "decide",
    "dice_due",
    "dice_secret",
    "enemies",
    "finger_in_use",
    "finger_of",
    "fitting_deploy",
    "full_move_mm",
    "gap_mm",
    "kind_name",
    "lay_out",
    "name_of",
    "occupants",
    "open_locations",
    "orders",
    "problems",
    "prompt",
    "read_content",
    "result",
    "roster_figures",
    "shape",
    "slack_mm",
    "spins",
    "square_of",
    "squares",
    "standing",
    "suggest_shared_finger",
    "survives",
    "tell",
    "throws_straight",
    "unplaced",
    "without_die",
    "write_army",
]
