"""The tags and field orders that stored games rely on. A class may be renamed; these may only be added to."""

from typing import get_args

import pytest

from companion.journal.exchange.json_format import export_schema
from companion.journal.stats.army_stats import ArmyStats
from companion.journal.storage.rows import Row
from companion.rules.commands import Command
from companion.rules.events import Event

COMMANDS = [
    "activate",
    "adjust",
    "assign",
    "attack",
    "build",
    "concede",
    "correct",
    "dice",
    "draw",
    "end",
    "lay",
    "melee",
    "move",
    "movegroup",
    "overrule",
    "place",
    "redo",
    "redraw",
    "retreat",
    "seen",
    "shoot",
    "start",
    "step",
    "stop",
    "throw",
    "turn",
    "undo",
    "use",
]
EVENTS = [
    "activated",
    "assigned",
    "attacked",
    "awaited",
    "built",
    "conceded",
    "corrected",
    "dizzied",
    "ended",
    "fell",
    "flipped",
    "healed",
    "hurt",
    "laid",
    "moved",
    "overruled",
    "placed",
    "redone",
    "redrawn",
    "rolled",
    "roundbegan",
    "started",
    "stepped",
    "threw",
    "turnbegan",
    "turned",
    "turnended",
    "undone",
    "used",
]
ROWS = {
    "GameRow": ("summary",),
    "StepRow": ("game_id", "number", "step"),
    "PlayerRow": ("profile",),
    "VeteranRow": ("veteran",),
    "PictureRow": ("owner", "slot", "jpeg"),
    "DeletedRow": ("kind", "key"),
}


@pytest.mark.parametrize(("union", "released"), [(Command, COMMANDS), (Event, EVENTS)])
def test_released_tags_are_kept(union, released):
    assert set(released) <= {kind.__struct_config__.tag for kind in get_args(union)}


def test_rows_keep_their_tags_and_field_order():
    fields = {kind.__struct_config__.tag: kind.__struct_fields__ for kind in get_args(Row)}
    assert {tag: fields[tag][: len(released)] for tag, released in ROWS.items()} == ROWS
    assert ArmyStats.__struct_fields__[:5] == ("seat", "kind", "dealt", "suffered", "fingers")


def test_the_export_schema_keeps_its_definition_names():
    definitions = export_schema()["$defs"]
    assert "measurements" in definitions["Known"]["properties"]
    assert "steps" in definitions["Entry"]["properties"]
    assert "action" in definitions["companion.journal.records.Step"]["properties"]
    assert "figure" in definitions["companion.rules.commands.Step"]["properties"]
