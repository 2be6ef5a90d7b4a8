"""A game's players and field, in the camera's terms."""

from collections.abc import Iterable

from calibration.table import Table
from companion.rules import Player, Point
from companion.vision import Army

ANY_MODEL = "figure"  # What vision calls a Dice Skirmish figure, which may be any shape.


def army_of(player: Player, roster: Iterable[str] = ()) -> Army:
    """What the camera needs to know of a player. One named for a colour is taken to play in it."""
    return Army(player.name, player.colour or player.name, player.foil_frogs, tuple(roster))


def field_of(table: Table) -> tuple[Point, ...]:
    """The field for a set-up: what the corner markers span, and a margin."""
    return tuple((x, y) for x, y in table.field_mm.round(1).tolist())
