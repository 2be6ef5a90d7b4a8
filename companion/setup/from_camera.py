"""A game's players, field and figures, between the rules' terms and the camera's."""

from collections.abc import Iterable

from msgspec.structs import replace

from calibration.table import Table
from companion.rules import Figure, Player, Point
from companion.vision import Army, Tracked


def army_of(player: Player, roster: Iterable[str] = ()) -> Army:
    """What the camera needs to know of a player. One named for a colour is taken to play in it."""
    return Army(player.name, player.colour or player.name, player.foil_frogs, tuple(roster))


def field_of(table: Table) -> tuple[Point, ...]:
    """The field for a set-up: what the corner markers span, and a margin."""
    return tuple((x, y) for x, y in table.field_mm.round(1).tolist())


def as_recorded(figure: Figure, tracked: Tracked) -> Figure:
    """A figure with the place and outline that the camera gives it."""
    x, y = (round(float(mm), 1) for mm in tracked.centre_mm)
    outline_mm = tuple((round(float(u) - x, 1), round(float(v) - y, 1)) for u, v in tracked.outline_mm)
    return replace(figure, at=(x, y), outline_mm=outline_mm if len(set(outline_mm)) > 2 else figure.outline_mm)
