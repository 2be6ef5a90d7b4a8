"""Where things go on the report's maps. Every map is WIDTH units wide, with y downward as in SVG."""

import math
from dataclasses import dataclass, field

from companion.journal.report.turns import Chapter
from companion.rules import Figure, Point, State, ruleset
from companion.rules import events as ev
from companion.rules.options import board_size, uses_positions

WIDTH = 1000
SMALLEST_RADIUS = 28  # A frog at true scale would be three pixels on a phone.
SMALLEST_SPAN_MM = 500
MARGIN = 0.05  # Of the longer side of the ground that was fought over.
FLATTEST, TALLEST = 0.45, 1.1  # A map's height over its width.
ROW_PITCH = 125  # Of a line-up.
FACINGS = ("north", "east", "south", "west")


@dataclass
class Piece:
    """A figure or a tile as it stands when the turn ends."""

    figure: Figure
    at: Point
    radius: float
    turn_deg: int = 0


@dataclass
class Map:
    """One turn's picture."""

    height: float
    pieces: list[Piece] = field(default_factory=list)
    ground: list[Point] = field(default_factory=list)  # The field's outline.
    terrain: list[tuple[str, list[Point]]] = field(default_factory=list)
    squares: list[tuple[str, Point, float]] = field(default_factory=list)  # Each with its name, centre and side.
    trails: list[tuple[str | None, list[Point], bool]] = field(default_factory=list)  # Whose, where, and if thrown.
    shots: list[tuple[Point, Point]] = field(default_factory=list)
    blows: list[Point] = field(default_factory=list)


def maps_of(chapters: list[Chapter]) -> list[Map]:
    """A map for each chapter, all of the same ground."""
    opening = chapters[0].scenes[0].after
    if ruleset(opening.setup).on_board:
        return [_marked(chapter, _Board(*board_size(opening.setup))) for chapter in chapters]
    if not uses_positions(opening.setup):
        return [_line_up(chapter) for chapter in chapters]
    states = [scene.after for chapter in chapters for scene in chapter.scenes]
    figures = (figure for state in states for figure in state.figures.values() if figure.state != "retreated")
    discs = {(figure.at, figure.radius_mm or 0) for figure in figures if figure.at}
    discs |= {(terrain.at, terrain.radius_mm) for terrain in states[-1].setup.terrain}
    table = _Table([(x + side * radius, y + side * radius) for (x, y), radius in discs for side in (-1, 1)])
    return [_marked(chapter, table) for chapter in chapters]


class _Table:
    """The part of the table where anything happened."""

    def __init__(self, places: list[Point]) -> None:
        xs, ys = zip(*(places or [(0.0, 0.0)]), strict=True)
        wide_mm, deep_mm = max(xs) - min(xs), max(ys) - min(ys)
        margin_mm = 2 * MARGIN * max(wide_mm, deep_mm, SMALLEST_SPAN_MM)
        wide_mm = max(wide_mm + margin_mm, (deep_mm + margin_mm) / TALLEST, SMALLEST_SPAN_MM)
        self._scale = WIDTH / wide_mm
        self._middle = ((max(xs) + min(xs)) / 2, (max(ys) + min(ys)) / 2)
        self._height = max((deep_mm + margin_mm) * self._scale, WIDTH * FLATTEST)

    def point(self, at: Point) -> Point:
        x, y = at[0] - self._middle[0], at[1] - self._middle[1]
        return WIDTH / 2 + x * self._scale, self._height / 2 - y * self._scale

    def piece(self, figure: Figure) -> Piece | None:
        radius = max(SMALLEST_RADIUS, (figure.radius_mm or 0) * self._scale)
        return Piece(figure, self.point(figure.at), radius) if figure.at else None

    def blank(self, state: State) -> Map:
        blank = Map(self._height, ground=[self.point(corner) for corner in state.field])
        for terrain in state.setup.terrain:
            (x, y), radius_mm = terrain.at, terrain.radius_mm
            circle = [
                (radius_mm * math.cos(n * math.pi / 16), radius_mm * math.sin(n * math.pi / 16)) for n in range(32)
            ]
            outline = [self.point((x + dx, y + dy)) for dx, dy in terrain.outline_mm or circle]
            blank.terrain.append((terrain.kind, outline))
        return blank


class _Board:
    """A Dizzy Dancing board."""

    def __init__(self, columns: int, rows: int) -> None:
        self._side = WIDTH * 0.96 / max(columns, rows)
        self._height = (rows * self._side) + WIDTH * 0.04
        self._centres = {
            f"{chr(ord('a') + column)}{row + 1}": (
                WIDTH / 2 + (column - (columns - 1) / 2) * self._side,
                self._height / 2 - (row - (rows - 1) / 2) * self._side,
            )
            for column in range(columns)
            for row in range(rows)
        }

    def piece(self, figure: Figure) -> Piece | None:
        if figure.square not in self._centres:
            return None
        turn_deg = 90 * FACINGS.index(figure.facing or "north")
        return Piece(figure, self._centres[figure.square], self._side * 0.4, turn_deg)

    def blank(self, _: State) -> Map:
        return Map(self._height, squares=[(name, at, self._side) for name, at in self._centres.items()])


def _shown(chapter: Chapter) -> list[Figure]:
    """Those in play, over those that fell in this very turn."""
    before, after = chapter.scenes[0].before, chapter.scenes[-1].after
    shown = [each for each in after.figures.values() if each.on_table or before.figures[each.id].on_table]
    return sorted(shown, key=lambda figure: figure.on_table)


def _marked(chapter: Chapter, ground: _Table | _Board) -> Map:
    drawn = ground.blank(chapter.scenes[-1].after)
    drawn.pieces = [piece for figure in _shown(chapter) if (piece := ground.piece(figure))]
    last_trail: dict[str, int] = {}
    for scene in chapter.scenes:
        for event in scene.action.events:
            if not isinstance(event, ev.Moved | ev.Stepped | ev.Dizzied | ev.Attacked):
                continue
            figure = scene.after.figures[event.figure]
            start, end = ground.piece(scene.before.figures[event.figure]), ground.piece(figure)
            if not (start and end):
                continue
            if isinstance(event, ev.Attacked):
                _mark_attack(drawn, event, end, ground.piece(scene.before.figures.get(event.target, figure)))
                continue
            path = [start.at, end.at]
            if isinstance(event, ev.Moved) and isinstance(ground, _Table):
                path = [ground.point(point) for point in event.path]
                if event.amends and figure.id in last_trail:
                    drawn.trails[last_trail[figure.id]] = (None, [], False)
            last_trail[figure.id] = len(drawn.trails)
            drawn.trails.append((figure.player, _short_of(path, end.radius), isinstance(event, ev.Dizzied)))
    drawn.trails = [trail for trail in drawn.trails if trail[1]]
    return drawn


def _mark_attack(drawn: Map, event: ev.Attacked, attacker: Piece, target: Piece | None) -> None:
    if target and event.how == "shoot":
        drawn.shots.append((attacker.at, target.at))
    if target and event.hit:
        path = _short_of([attacker.at, target.at], target.radius)
        drawn.blows.append(
            path[-1] if path else ((attacker.at[0] + target.at[0]) / 2, (attacker.at[1] + target.at[1]) / 2)
        )


def _short_of(path: list[Point], length: float) -> list[Point]:
    """The path without its last stretch, so that its arrow is not hidden under the piece."""
    while len(path) > 1:
        (x0, y0), (x1, y1) = path[-2:]
        leg = math.dist(path[-2], path[-1])
        if leg > length:
            return [*path[:-1], (x1 + (x0 - x1) * length / leg, y1 + (y0 - y1) * length / leg)]
        path, length = path[:-1], length - leg
    return []


def _line_up(chapter: Chapter) -> Map:
    """A game without positions shows each army in rows."""
    drawn, across = Map(ROW_PITCH * 0.2), WIDTH // ROW_PITCH
    shown = {figure.id for figure in _shown(chapter)}
    state = chapter.scenes[-1].after
    for player in state.setup.players:
        army = [figure for figure in state.figures.values() if figure.player == player.name]
        for number, figure in enumerate(army):
            at = ((number % across + 0.5) * ROW_PITCH, drawn.height + (number // across + 0.5) * ROW_PITCH)
            if figure.id in shown:
                drawn.pieces.append(Piece(figure, at, ROW_PITCH * 0.36))
        drawn.height += (math.ceil(len(army) / across) + 0.2) * ROW_PITCH
    return drawn
