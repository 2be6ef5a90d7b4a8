"""Where things lie in the view. Lengths are table millimetres; a board, or a game without positions, borrows them."""

import math
from dataclasses import dataclass

from companion.rules import Point, Setup, State, options, ruleset
from companion.rules.queries import cell_of, square_of

Bounds = tuple[float, float, float, float]  # West, south, east and north.

SQUARE_MM = 100.0
USUAL_RADIUS_MM = 20.0  # For a figure whose game has not started, and so has no size yet.
ROOM_MM = 70.0  # Shown beyond the outermost figures of an endless table.
SIGNS_MM = 32.0  # Shown beyond a figure at the edge of a field, for its die and its hearts.
LEAST_HALF_TABLE_MM = 250.0


@dataclass(frozen=True)
class Spot:
    at: Point
    radius_mm: float


def unstarted(setup: Setup) -> State:
    """A set-up as a state that can be drawn, whether or not it is legal."""
    figures = {figure.id: figure for figure in setup.figures}
    return State(setup, figures, setup.field, "place", None, turn=0, round=0, score={}, dice={})


def is_board(state: State) -> bool:
    return ruleset(state.setup).on_board


def is_tracker(state: State) -> bool:
    """Whether figures have no places, and are simply lined up."""
    return not is_board(state) and not options.uses_positions(state.setup)


def square_centre(square: str) -> Point:
    column, row = cell_of(square)
    return (column + 0.5) * SQUARE_MM, (row + 0.5) * SQUARE_MM


def square_outline(square: str) -> tuple[Point, ...]:
    (x, y), half = square_centre(square), SQUARE_MM / 2
    return (x - half, y - half), (x + half, y - half), (x + half, y + half), (x - half, y + half)


def square_at(state: State, point: Point) -> str | None:
    columns, rows = options.board_size(state.setup)
    column, row = math.floor(point[0] / SQUARE_MM), math.floor(point[1] / SQUARE_MM)
    return square_of((column, row)) if 0 <= column < columns and 0 <= row < rows else None


def spots(state: State, aspect: float = 1.3) -> dict[str, Spot]:
    """Each figure that is to be drawn. `aspect` is the width over the height of the room for a line-up."""
    figures = state.figures.values()
    if is_board(state):
        return {tile.id: Spot(square_centre(tile.square), SQUARE_MM / 2) for tile in figures if tile.square}
    if is_tracker(state):
        return _lined_up(state, aspect)
    return {
        figure.id: Spot(figure.at, figure.radius_mm or USUAL_RADIUS_MM)
        for figure in figures
        if figure.at and figure.on_table
    }


def _lined_up(state: State, aspect: float) -> dict[str, Spot]:
    """An army to a block. The fallen leave gaps, so that nobody shifts from under a finger."""
    armies = [[each for each in state.figures.values() if each.player == seat.name] for seat in state.setup.players]

    def extent(across: int) -> float:
        return max(across / aspect, sum(math.ceil(len(army) / across) + 0.4 for army in armies))

    across = min(range(1, max(1, *map(len, armies)) + 1), key=extent)
    lined, y = {}, 0.0
    for army in armies:
        for index, figure in enumerate(army):
            row, column = divmod(index, across)
            lined[figure.id] = Spot((column * SQUARE_MM, (y - row) * SQUARE_MM), SQUARE_MM * 0.38)
        y -= math.ceil(len(army) / across) + 0.4
    return lined


def bounds(state: State, shown: dict[str, Spot]) -> Bounds:
    """What the view takes in before any zoom."""
    if is_board(state):
        columns, rows = options.board_size(state.setup)
        return -22, -22, columns * SQUARE_MM + 22, rows * SQUARE_MM + 22
    reaches = [
        (spot.at, spot.radius_mm + (SIGNS_MM if state.field or is_tracker(state) else ROOM_MM))
        for spot in shown.values()
    ]
    if not is_tracker(state):
        reaches += [(corner, 15.0) for corner in state.field] or [((0.0, 0.0), LEAST_HALF_TABLE_MM)]
        reaches += [(figure.at, ROOM_MM) for figure in state.setup.figures if figure.at and not state.field]
        reaches += [(patch.at, patch.radius_mm) for patch in state.setup.terrain]
    reaches = reaches or [((0.0, 0.0), LEAST_HALF_TABLE_MM)]
    return (
        min(x - room for (x, _), room in reaches),
        min(y - room for (_, y), room in reaches),
        max(x + room for (x, _), room in reaches),
        max(y + room for (_, y), room in reaches),
    )


@dataclass(frozen=True)
class Projection:
    """Between the table and the screen. `factor` both scales and turns."""

    centre_mm: complex = 0j
    centre_px: complex = 0j
    factor: complex = 1 + 0j

    @property
    def px_per_mm(self) -> float:
        return abs(self.factor)

    @property
    def turn_deg(self) -> float:
        return math.degrees(math.atan2(self.factor.imag, self.factor.real))

    def to_px(self, point: Point) -> Point:
        place = (complex(*point) - self.centre_mm) * self.factor + self.centre_px
        return place.real, place.imag

    def to_mm(self, x: float, y: float) -> Point:
        place = (complex(x, y) - self.centre_px) / self.factor + self.centre_mm
        return place.real, place.imag
