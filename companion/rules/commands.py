"""What players ask for. Camera, taps, dice and typed notation all become these."""

from __future__ import annotations

from typing import Literal

from companion.rules.model.setup import Facing, Point, Record, Status, Terrain

Side = Literal["left", "right"]
Spin = Literal["cw", "ccw"]


class _Command(Record, frozen=True, tag_field="do"):
    """An `outline_mm` is the figure's new outline, as offsets from its new centre; empty keeps the old one."""


class Start(_Command, frozen=True, tag="start"):
    """Begin the game. Only a game's first action holds this."""


class Build(_Command, frozen=True, tag="build"):
    """Put down a piece of terrain, as one's turn at placing."""

    terrain: Terrain


class Move(_Command, frozen=True, tag="move"):
    """Move a figure. In a game without positions there is nowhere to go to, and a Skirmish move says its cost."""

    figure: str
    to: Point | None = None
    outline_mm: tuple[Point, ...] = ()
    actions: int | None = None


class MoveGroup(_Command, frozen=True, tag="movegroup"):
    """Move figures as a mass, each within its own allowance: all of them, or none."""

    moves: tuple[Move, ...]


class Adjust(_Command, frozen=True, tag="adjust"):
    """Amend this turn's move, measured from where it began."""

    figure: str
    to: Point
    outline_mm: tuple[Point, ...] = ()


class Place(_Command, frozen=True, tag="place"):
    """Re-seat a figure, which is not a move. While placing, put down a figure that has no place yet."""

    figure: str
    at: Point
    outline_mm: tuple[Point, ...] = ()


class Attack(_Command, frozen=True, tag="attack"):
    """Approach and attack, alone or as a group. Without `at`, the rules choose where the attackers end."""

    figures: tuple[str, ...]
    target: str
    at: Point | None = None
    roll: int | None = None
    outline_mm: tuple[Point, ...] = ()


class Retreat(_Command, frozen=True, tag="retreat"):
    """Leave the field over its edge."""

    figure: str


class Dice(_Command, frozen=True, tag="dice"):
    """A player's dice for the round."""

    player: str
    values: tuple[int, ...]


class Assign(_Command, frozen=True, tag="assign"):
    """Give one of the round's dice to a figure."""

    figure: str
    die: int


class Activate(_Command, frozen=True, tag="activate"):
    """Begin spending a figure's actions."""

    figure: str


class Melee(_Command, frozen=True, tag="melee"):
    """Strike a touching enemy."""

    figure: str
    target: str
    roll: int | None = None
    location: str | None = None


class Shoot(_Command, frozen=True, tag="shoot"):
    """Shoot an enemy in range and sight. In a game without positions, the players say the range."""

    figure: str
    target: str
    roll: int | None = None
    location: str | None = None
    range: int | None = None


class Use(_Command, frozen=True, tag="use"):
    """Use an ability."""

    figure: str
    ability: str
    to: Point | None = None


class Lay(_Command, frozen=True, tag="lay"):
    """Put a tile on a square: face down while placing, and as a correction after that."""

    figure: str
    square: str
    facing: Facing


class Turn(_Command, frozen=True, tag="turn"):
    """Turn a tile a quarter."""

    figure: str
    side: Side


class Step(_Command, frozen=True, tag="step"):
    """Step a tile on to the square it faces, perhaps with a quarter turn."""

    figure: str
    side: Side | None = None
    when: Literal["before", "after"] | None = None


class Throw(_Command, frozen=True, tag="throw"):
    """Throw a tile or a figure. `at` is where an approaching thrower stands."""

    figure: str
    target: str
    spin: Spin
    squares: int
    at: Point | None = None


class End(_Command, frozen=True, tag="end"):
    """End the turn, or the activation."""


class Correct(_Command, frozen=True, tag="correct"):
    """Put the record of a figure right. What is None stays as it is."""

    figure: str
    kind: str | None = None
    damage: int | None = None
    endurance: int | None = None
    state: Status | None = None


class Redraw(_Command, frozen=True, tag="redraw"):
    """Give the field new corners."""

    field: tuple[Point, ...]


class Concede(_Command, frozen=True, tag="concede"):
    """Give up."""

    player: str


class Draw(_Command, frozen=True, tag="draw"):
    """Agree a draw."""


class Stop(_Command, frozen=True, tag="stop"):
    """Agree to stop now, and count who is ahead."""


class Undo(_Command, frozen=True, tag="undo"):
    """Take back the last command."""


class Redo(_Command, frozen=True, tag="redo"):
    """Do again what was last taken back."""


class Seen(_Command, frozen=True, tag="seen"):
    """A command whose lengths a camera measured, and which gets the benefit of the doubt."""

    command: Command
    error_mm: float = 0.0  # How far out this camera's lengths may be, which widens that doubt.


class Overrule(_Command, frozen=True, tag="overrule"):
    """A command carried out although a measurement forbids it."""

    command: Command


Command = (
    Start | Build | Move | MoveGroup | Adjust | Place | Attack | Retreat
    | Dice | Assign | Activate | Melee | Shoot | Use
    | Lay | Turn | Step | Throw
    | End | Correct | Redraw | Concede | Draw | Stop | Undo | Redo | Seen | Overrule
)  # fmt: skip
