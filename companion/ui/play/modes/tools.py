"""The ruler, the lasso, and the tools that put a place or the field right."""

import math
from collections.abc import Sequence
from functools import partial

import shapely
from kivy.uix.widget import Widget

from companion.play.computer.hints import may_hint
from companion.rules import Point, State, name_of, queries
from companion.rules import commands as do
from companion.rules.spelling import sentence
from companion.setup.placement import WOBBLE_MM, outline_of
from companion.ui import theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Host, Tool
from companion.ui.play.motion import along
from companion.ui.table import places
from companion.ui.table.marks import Halo, Mark, Region, Ring, Tag, Trail
from companion.ui.widgets.buttons import Button

MOST_NOTCHES = 60


class Ruler(Tool):
    draws = True
    _ends: tuple[Point, ...] = ()
    _between: tuple[str | None, ...] = ()

    def tap(self, point: Point, figure_id: str | None) -> None:
        kept = len(self._ends) % 2
        self._ends, self._between = (*self._ends[:kept], point), (*self._between[:kept], figure_id)
        shapes = [queries.shape(self.state.figures[each]) for each in dict.fromkeys(self._between) if each]
        if len(shapes) == 2:
            self._ends = tuple(shapely.shortest_line(*shapes).coords)

    def stroke(self, points: Sequence[Point], done: bool) -> None:
        self._ends, self._between = (points[0], points[-1]), ()

    def _reading(self) -> str:
        return cards.distance(self.state, math.dist(*self._ends), self.state.to_act)

    def marks(self) -> list[Mark]:
        if len(self._ends) < 2:
            return [Tag(end, "from here") for end in self._ends]
        length_mm, unit_mm = math.dist(*self._ends), queries.unit(self.state, self.state.to_act).mm
        notches = [n * unit_mm / max(length_mm, 1) for n in range(min(MOST_NOTCHES, int(length_mm / unit_mm)) + 1)]
        return [
            Trail(self._ends, theme.SKY),
            *(Ring(along(self._ends, share), unit_mm / 16, theme.SKY, dashed=False) for share in notches),
            Tag(along(self._ends, 0.5), self._reading(), theme.GOLD),
        ]

    def cards(self) -> list[Widget | None]:
        advice = cards.hint("Drag across the table, or tap two places. Two figures are measured edge to edge.")
        if len(self._ends) < 2:
            return [cards.note("ruler", "Ruler", advice)]
        return [cards.note("ruler", sentence(self._reading()), advice)]


class _Loop(Tool):
    draws = True
    _line: Sequence[Point] = ()

    def stroke(self, points: Sequence[Point], done: bool) -> None:
        self._line = () if done else points
        if done:
            self.enclosed(points)

    def enclosed(self, points: Sequence[Point]) -> None:
        raise NotImplementedError

    def marks(self) -> list[Mark]:
        return [*map(Halo, self.selected), Region((tuple(self._line),), theme.SKY, 0.15, True)]


class Lasso(_Loop):
    """Gathers a group from the figures still to act."""

    @classmethod
    def is_offered(cls, state: State) -> bool:
        return queries.acts_in_groups(state.setup) and state.phase == "act"

    @classmethod
    def is_usable(cls, state: State) -> bool:
        return super().is_usable(state) and may_hint(state)

    def changed(self) -> None:
        self.selected = tuple(each for each in self.selected if each in queries.queue(self.state))

    def tap(self, point: Point, figure_id: str | None) -> None:
        chosen = set(self.selected) ^ {figure_id}
        self.selected = tuple(each for each in queries.queue(self.state) if each in chosen)

    def enclosed(self, points: Sequence[Point]) -> None:
        scene, loop = self.screen.table.scene, shapely.Polygon(outline_of(points, 0))
        spots = scene.spots if scene else {}
        ready = (each for each in queries.queue(self.state) if each in spots)
        self.selected = tuple(each for each in ready if shapely.contains_xy(loop, *spots[each].at))
        if self.selected:
            self._finish()
        else:
            self.screen.refuse("Draw round some of your figures that have not had their turn.")

    def _finish(self) -> None:
        self.screen.use(None)
        self.screen.mode.select(self.selected[0])
        self.screen.mode.selected = self.selected

    def cards(self) -> list[Widget | None]:
        return [cards.note("lasso", "Round up a gang", cards.hint("Draw round them, or tap them one by one."))]

    def buttons(self) -> list[Widget]:
        done = [Button("That is the gang", self._finish, "primary")] if self.selected else []
        return [*done, *super().buttons()]


class Fence(_Loop):
    """Redraws the field."""

    def tap(self, point: Point, figure_id: str | None) -> None:
        self._line = (*self._line, point)

    def enclosed(self, points: Sequence[Point]) -> None:
        outline = outline_of([*points, points[0]], WOBBLE_MM * 3)
        if not outline:
            self.screen.refuse("There is nothing inside that. Draw right round the field.")
        else:
            self.screen.send(do.Redraw(outline), then=self.cancel)

    def cards(self) -> list[Widget | None]:
        return [cards.note("pencil", "Redraw the field", cards.hint("Draw round it, or tap its corners in turn."))]

    def buttons(self) -> list[Widget]:
        done = (
            [Button("That is the field", partial(self.enclosed, self._line), "primary")] if len(self._line) > 2 else []
        )
        return [*done, *super().buttons()]


class Reseat(Tool):
    """Says where a figure really is."""

    def __init__(self, screen: Host, figure_id: str) -> None:
        super().__init__(screen)
        self.selected = (figure_id,)

    def tap(self, point: Point, figure_id: str | None) -> None:
        figure = self.state.figures[self.selected[0]]
        command: do.Command = do.Place(figure.id, point)
        if places.is_board(self.state):
            command = do.Lay(figure.id, places.square_at(self.state, point) or "", figure.facing or "north")
        self.screen.send(command, then=self.cancel)

    def marks(self) -> list[Mark]:
        return [Halo(self.selected[0])]

    def cards(self) -> list[Widget | None]:
        name = name_of(self.state, self.selected[0])
        return [cards.note("pencil", f"Tap where {name} really is.", cards.hint("This does not count as a move."))]
