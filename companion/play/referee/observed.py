"""The table as the camera last saw it, beside the game as it is recorded."""

import math

from msgspec.structs import replace

from companion.play.recorder import GameRecorder
from companion.rules import Figure, Point, State, options
from companion.rules.commands import Place
from companion.rules.queries import TOUCH_MM, enemies, finger_of, gap_mm, slack_mm
from companion.vision import Sighting, Tracked

STILL_MM = 3.0  # A second look at a figure that nobody touched differs by less than this.
NUDGE_MM = 15.0  # Less than any move worth making, even one Skirmish increment.
CLEAR_MM = 35.0  # A sleeve does not push a figure this far, so only a longer move passes the turn.
HANDLED_MM = 60.0  # A figure picked up to be crumpled goes back within about its own width.


def as_recorded(figure: Figure, tracked: Tracked) -> Figure:
    """A figure with the place and outline that the camera gives it."""
    x, y = (round(float(mm), 1) for mm in tracked.centre_mm)
    outline_mm = tuple((round(float(u) - x, 1), round(float(v) - y, 1)) for u, v in tracked.outline_mm)
    return replace(figure, at=(x, y), outline_mm=outline_mm if len(set(outline_mm)) > 2 else figure.outline_mm)


def touches(state: State, one: Figure, other: Figure) -> bool:
    """Whether two figures touch, as nearly as a camera can tell."""
    return gap_mm(one, other) <= TOUCH_MM + slack_mm(state, 0)


def engages(state: State, figure: Figure, enemy: Figure) -> bool:
    """Whether a figure touches an enemy, or lies clearly inside its zone."""
    if touches(state, figure, enemy):
        return True
    zoned = options.uses_fingers(state.setup) and options.is_on(state.setup, "shielding") and enemy.state == "standing"
    return zoned and gap_mm(figure, enemy) < finger_of(state, figure.player)[1] - slack_mm(state, 0)


def opponent(state: State, figure: Figure) -> Figure | None:
    """The closest of the enemies that a figure engages."""
    near = [enemy for enemy in enemies(state, figure) if enemy.at and figure.at and engages(state, figure, enemy)]
    return min(near, key=lambda enemy: (gap_mm(figure, enemy), apart_mm(figure.at, enemy.at)), default=None)


def apart_mm(one: Point | None, other: Point | None) -> float:
    """The distance between two places, which is endless if either is not known."""
    return math.dist(one, other) if one and other else math.inf


class ObservedTable:
    """Where each figure lies, and which changes are not in the game yet."""

    def __init__(self, recorder: GameRecorder) -> None:
        self._recorder = recorder
        self._seen: dict[str, Tracked] = {}
        self._swaps: list[tuple[str, str]] = []
        self.has_looked = False
        self.unread: dict[str, None] = {}  # Figures that hands have moved, in order.
        self.gone: set[str] = set()  # Figures that vanished in plain view, and have not been accounted for.
        self.astray: set[str] = set()  # Out of place when the camera first looked: bringing them home is no move.

    def update(self, sighting: Sighting) -> list[str]:
        """Take in a sighting. Gives the figures that have come back after vanishing."""
        figures, before = self._recorder.state.figures, self._seen
        self._seen = {tracked.id: tracked for tracked in sighting.figures if tracked.id in figures}
        for pair in self._swaps:
            self._exchange(*pair)
        if not self.has_looked:
            self.has_looked = True
            self.astray = {name for name in figures if self.off_mm(name) > STILL_MM}
            self.unread = dict.fromkeys(name for name in self._seen if name in self.astray)
            return []
        for name, tracked in self._seen.items():
            if name not in before or math.dist(tracked.centre_mm, before[name].centre_mm) > STILL_MM:
                self.unread[name] = None
        self.gone = (self.gone | before.keys() - self.astray) - self._seen.keys()
        return [name for name in self._seen if name not in before]

    def sees(self, name: str) -> bool:
        """Whether a figure lies on the field, covered or not."""
        return name in self._seen

    def as_observed(self, name: str) -> Figure:
        """A figure as it lies. One that is not seen is given as recorded."""
        figure = self._recorder.state.figures[name]
        return as_recorded(figure, self._seen[name]) if name in self._seen else figure

    def at(self, name: str) -> Point | None:
        """Where a figure lies, if it is seen."""
        return self.as_observed(name).at if name in self._seen else None

    def off_mm(self, name: str) -> float:
        """How far a figure lies from its recorded place."""
        return apart_mm(self.at(name), self._recorder.state.figures[name].at)

    def seat(self, name: str) -> Place:
        """The command that records a figure where it lies."""
        figure = self.as_observed(name)
        return Place(name, figure.at or (0.0, 0.0), figure.outline_mm)

    def swap(self, one: str, other: str) -> None:
        """Each of two figures is really the other."""
        self._swaps.append((one, other))
        self._exchange(one, other)

    def take_swaps(self) -> list[tuple[str, str]]:
        """The swaps that the camera has yet to make. Until it has, they are made here on each sighting."""
        swaps, self._swaps = self._swaps, []
        return swaps

    def _exchange(self, one: str, other: str) -> None:
        self._seen = {{one: other, other: one}.get(name, name): tracked for name, tracked in self._seen.items()}
