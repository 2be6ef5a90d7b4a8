"""Figures glide along their paths, and a throw is played out hit by hit. The game itself never waits for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from kivy.clock import Clock
from msgspec.structs import replace

from companion.play.computer.moves import computer_to_act
from companion.play.computer.seats import HOP_S
from companion.rules import Action, Figure, Point, State, queries
from companion.rules import events as ev
from companion.rules.commands import Throw
from companion.rules.queries import Rider, Train
from companion.ui import theme
from companion.ui.table.marks import Tag
from companion.ui.table.places import SQUARE_MM, is_board, square_centre

GLIDE_S = 0.3
SLOW_GLIDE_S = 0.8  # For the computer's moves, which nobody saw coming.


@dataclass(frozen=True)
class Beat:
    """One stretch of an animation. Without a state of its own, it shows the game as it is."""

    seconds: float
    paths: dict[str, tuple[Point, ...]]
    state: State | None = None
    tags: tuple[Tag, ...] = ()
    hits: bool = False
    still: dict[str, Point] = field(default_factory=dict)


def place_of(piece: Figure | Rider) -> Point | None:
    return square_centre(piece.square) if piece.square else piece.at


def wraps(state: State, start: Point, end: Point) -> bool:
    """Whether a hop leaves the board, to come back at the far edge."""
    return is_board(state) and max(abs(start[0] - end[0]), abs(start[1] - end[1])) > SQUARE_MM * 1.5


def trains_of(state: State, events: Sequence[ev.Event]) -> list[Train]:
    """The train after each square of the throw among these events, if there is one."""
    for index, event in enumerate(events):
        if isinstance(event, ev.Threw):
            stands = [each.path[-1] for each in events[:index] if isinstance(each, ev.Moved) and each.path]
            throw = Throw(event.figure, event.target, event.spin, event.squares, stands[-1] if stands else None)
            return queries.preview_throw(state, throw)
    return []


def beats_of(before: State, action: Action) -> list[Beat]:
    paths = {event.figure: event.path for event in action.events if isinstance(event, ev.Moved) and event.path}
    for event in action.events:
        if isinstance(event, ev.Stepped) and (start := place_of(before.figures[event.figure])):
            paths[event.figure] = (start, square_centre(event.square))
    trains = trains_of(before, action.events)
    glide_s = SLOW_GLIDE_S if computer_to_act(before) else GLIDE_S
    beats = [Beat(glide_s, paths, before if trains else None)] if paths else []
    places = {figure: path[-1] for figure, path in paths.items()}
    for train in trains:
        hops: dict[str, tuple[Point, ...]] = {}
        figures = dict(before.figures)
        for rider in train:
            start, end = places.get(rider.figure) or place_of(figures[rider.figure]), place_of(rider)
            if start and end:
                hops[rider.figure], places[rider.figure] = (end if wraps(before, start, end) else start, end), end
            if (endurance := figures[rider.figure].endurance) is not None:
                figures[rider.figure] = replace(figures[rider.figure], endurance=max(0, endurance - rider.damage))
        hurt = (rider for rider in train if figures[rider.figure].endurance is not None)
        tags = tuple(Tag(rider.figure, f"-{rider.damage}", theme.BAD_WASH) for rider in hurt)
        beats.append(Beat(HOP_S, hops, replace(before, figures=figures), tags, True, dict(places)))
    return beats


def along(path: tuple[Point, ...], share: float) -> Point:
    left = share * sum(math.dist(*leg) for leg in pairwise(path))
    for start, end in pairwise(path):
        length = math.dist(start, end)
        if left < length:
            return start[0] + (end[0] - start[0]) * left / length, start[1] + (end[1] - start[1]) * left / length
        left -= length
    return path[-1]


class Motion:
    def __init__(self, on_frame: Callable[[], object], on_hit: Callable[[], object]) -> None:
        self._on_frame, self._on_hit = on_frame, on_hit
        self._beats: list[Beat] = []
        self._elapsed_s = 0.0
        self._next_frame = Clock.create_trigger(self.advance)

    @property
    def beat(self) -> Beat | None:
        return self._beats[0] if self._beats else None

    @property
    def displaced(self) -> dict[str, Point]:
        if (beat := self.beat) is None:
            return {}
        share = min(1, self._elapsed_s / (GLIDE_S if beat.hits else beat.seconds))
        return beat.still | {figure: along(path, share * (2 - share)) for figure, path in beat.paths.items()}

    def play(self, beats: list[Beat]) -> None:
        """Start on these, dropping whatever was playing."""
        self._beats, self._elapsed_s = beats, 0.0
        if beats:
            self._next_frame()

    def advance(self, seconds: float) -> None:
        if beat := self.beat:
            before_s, self._elapsed_s = self._elapsed_s, self._elapsed_s + seconds
            if beat.hits and before_s < GLIDE_S <= self._elapsed_s:
                self._on_hit()
            if self._elapsed_s >= beat.seconds:
                self.play(self._beats[1:])
            self._next_frame()
            self._on_frame()
