"""Drawing the field and the terrain over the camera's picture, on the page where the armies are confirmed."""

from collections.abc import Sequence
from typing import Literal

from companion.rules import Point, Terrain
from companion.rules.setups import MOST_TERRAIN
from companion.setup import placement
from companion.ui.setup.game_wizard import GameWizard

Tool = Literal["field", "rough", "blocking", "paper"]
PROMPTS: dict[Tool, str] = {
    "field": "Draw a loop round the place where you play. I will not look outside it.",
    "rough": "Draw round the rough ground.",
    "blocking": "Draw round the wall.",
    "paper": "Tap the middle of one of that army's figures.",
}


def draw(wizard: GameWizard, tool: Tool | None, points: Sequence[Point]) -> None:
    """Take a finished stroke. Raises CompanionError if it makes no field."""
    if tool == "field":
        wizard.field = placement.drawn_field(points, four_sided=wizard.draft.ruleset.starts_on_edges)
    elif tool in ("rough", "blocking") and (outline := placement.outline_of(points)):
        lay(wizard, placement.drawn_terrain(tool, outline))


def lay(wizard: GameWizard, ground: Terrain) -> None:
    wizard.terrain = (*wizard.terrain, ground)[:MOST_TERRAIN]


def rub_out(wizard: GameWizard) -> None:
    """Remove the last piece of terrain, or when there is none, the redrawn field."""
    if wizard.terrain:
        wizard.terrain = wizard.terrain[:-1]
    else:
        wizard.field = ()
