"""Squares, facings and the marks on a tile's edges."""

import re
from functools import lru_cache

from companion.rules import options
from companion.rules.commands import Side
from companion.rules.model.setup import Edge, Facing, Figure, Setup
from companion.rules.model.state import State

ColumnRow = tuple[int, int]  # Column and row, from 0 at the south-west.

FACINGS: tuple[Facing, ...] = ("north", "east", "south", "west")
EDGES: tuple[Edge, ...] = ("front", "right", "back", "left")
HEADINGS: dict[Facing, ColumnRow] = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}


@lru_cache(maxsize=1024)
def cell_of(square: str) -> ColumnRow:
    """A square's column and row. Anything that is not a square's name lies off every board."""
    named = re.fullmatch(r"([a-z])([1-9][0-9]?)", square)
    return (ord(named[1]) - ord("a"), int(named[2]) - 1) if named else (-1, -1)


def square_of(cell: ColumnRow) -> str:
    """A square's name."""
    return f"{chr(ord('a') + cell[0])}{cell[1] + 1}"


def squares(setup: Setup) -> list[str]:
    """Every square of the board, row by row from the south."""
    columns, rows = options.board_size(setup)
    return [square_of((column, row)) for row in range(rows) for column in range(columns)]


def neighbour(setup: Setup, square: str, direction: Facing) -> str | None:
    """The next square in a direction, or None at the board's edge."""
    (column, row), (east, north) = cell_of(square), HEADINGS[direction]
    columns, rows = options.board_size(setup)
    inside = 0 <= column + east < columns and 0 <= row + north < rows
    return square_of((column + east, row + north)) if inside else None


def occupants(state: State) -> dict[str, Figure]:
    """The tile on each square that has one."""
    return {tile.square: tile for tile in state.figures.values() if tile.square}


def turned(facing: Facing, side: Side) -> Facing:
    """A facing after a quarter turn. Right is clockwise, seen from above."""
    return FACINGS[(FACINGS.index(facing) + (1 if side == "right" else -1)) % 4]


def edge_direction(facing: Facing, edge: Edge) -> Facing:
    """The way that one of a tile's edges points."""
    return FACINGS[(FACINGS.index(facing) + EDGES.index(edge)) % 4]


def edge_toward(facing: Facing, direction: Facing) -> Edge:
    """The edge of a tile that points one way."""
    return EDGES[(FACINGS.index(direction) - FACINGS.index(facing)) % 4]


def caught_by(state: State, tile: Figure) -> list[Figure]:
    """The tiles that have a caught edge to edge with one of this tile's catches."""
    lying, caught = occupants(state), []
    for edge in tile.catches:
        direction = edge_direction(tile.facing or "north", edge)
        other = lying.get(neighbour(state.setup, tile.square or "", direction) or "")
        if other and edge_toward(other.facing or "north", edge_direction(direction, "back")) in other.caughts:
            caught.append(other)
    return caught
