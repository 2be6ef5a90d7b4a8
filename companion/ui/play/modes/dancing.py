"""A turn of Dizzy Dancing."""

from functools import partial

from kivy.uix.widget import Widget

from companion.rules import Point, name_of, queries
from companion.rules import commands as do
from companion.rules import events as ev
from companion.rules.queries import state_after
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.modes.mode import Host, Mode
from companion.ui.play.modes.throwing import Aim, throw_marks
from companion.ui.play.preview import CommandPreview, preview
from companion.ui.table import places
from companion.ui.table.marks import Halo, Mark, Region, Tag
from companion.ui.widgets.buttons import Button, ToolButton
from companion.ui.widgets.layout import Flow


class Dancing(Mode):
    def __init__(self, screen: Host) -> None:
        super().__init__(screen)
        self.target: str | None = None
        self.square: str | None = None  # Tapped, when there are several ways of stepping on to it.
        self._aim = Aim(screen)

    @property
    def busy(self) -> bool:
        return bool(self.selected)

    def changed(self) -> None:
        active = None if self.state.thrown else self.state.active
        self.selected, self.target, self.square = (active,) if active else (), None, None

    def select(self, figure_id: str) -> None:
        self.selected, self.target, self.square = (figure_id,), None, None

    def cancel(self) -> bool:
        if self.target or self.square:
            self.target = self.square = None
            return True
        was, self.selected = self.selected, ()
        return bool(was)

    def is_next(self, figure_id: str) -> bool:
        later = state_after(self.state, [do.End()]) if self.state.thrown else None
        return bool(later and later.figures[figure_id].player == later.to_act and queries.choices(later, figure_id))

    def _legal(self) -> list[do.Command]:
        return queries.choices(self.state, self.selected[0]) if self.selected else []

    def _caught(self) -> list[str]:
        return list(dict.fromkeys(each.target for each in self._legal() if isinstance(each, do.Throw)))

    def _moves(self) -> dict[do.Turn | do.Step, str | None]:
        """Each legal move, with the square that it steps on to."""
        return {
            move: next(
                (e.square for e in preview(self.state, move.figure, move).events if isinstance(e, ev.Stepped)), None
            )
            for move in self._legal()
            if isinstance(move, do.Turn | do.Step)
        }

    def tap(self, point: Point, figure_id: str | None) -> None:
        square = places.square_at(self.state, point)
        steps = [move for move, to in self._moves().items() if square and to == square]
        if figure_id and figure_id == self.target:
            self._throw()
        elif figure_id in self._caught():
            self.target, self.square = figure_id, None
        elif figure_id and ((figure_id,) != self.selected or self.is_next(figure_id)):
            self.pick(figure_id)
        elif len(steps) == 1 or (steps and square == self.square):
            self.screen.send(steps[0])
        elif steps:
            self.target, self.square = None, square
        else:
            self.cancel()

    def number(self, face: int) -> None:
        self._aim.squares = face

    def _preview(self) -> CommandPreview | None:
        thrower = self.selected[0] if self.selected else ""
        return preview(self.state, thrower, self._aim.throw(thrower, self.target)) if self.target else None

    def _throw(self) -> None:
        if aimed := self._preview():
            self.screen.send(*aimed.commands)

    def marks(self) -> list[Mark]:
        marks: list[Mark] = [Halo(each) for each in self.selected]
        if aimed := self._preview():
            return [*marks, *throw_marks(aimed)]
        for square in dict.fromkeys(filter(None, self._moves().values())):
            marks.append(Region((places.square_outline(square),), theme.GOOD, 0.5 if square == self.square else 0.2))
            marks.append(Tag(places.square_centre(square), "step", theme.GOOD_WASH))
        return [*marks, *(Tag(each, "caught!", theme.WARN_WASH) for each in self._caught())]

    def cards(self) -> list[Widget | None]:
        state = self.state
        if not self.selected:
            return [None if state.thrown else cards.hint("Tap a dancer. Its X catches whoever's O lies against it.")]
        tile = state.figures[self.selected[0]]
        if (aimed := self._preview()) and self.target:
            friend = state.figures[self.target].player == tile.player and state.active is None
            return [
                self._aim.controls(tile.id),
                cards.forecast(aimed, self._aim.words()),
                Button("Dance with this one instead", partial(self.screen.pick, self.target)) if friend else None,
            ]
        throws = (
            Button(
                f"Throw {name_of(state, each)}",
                partial(self.set, "target", each),
                "chosen",
                art=armies.drawing_of(state.setup, state.figures[each]),
            )
            for each in self._caught()
        )
        moves = [move for move, to in self._moves().items() if self.square in (None, to)]
        moves.sort(key=lambda move: getattr(move, "when", None) is not None)
        return [
            cards.figure_card(state, tile, partial(self.screen.put_right, tile.id), brief=bool(moves)),
            *throws,
            Flow(*(Button(called(move), partial(self.screen.send, move)) for move in moves), gap=6),
        ]

    def buttons(self) -> list[Widget]:
        if aimed := self._preview():
            throw = cards.go_button(aimed, "Throw!", self._throw, self._aim.spin)
            return [*throw, ToolButton("close", "Never mind", self.screen.back, wide=88)]
        return []


def called(move: do.Turn | do.Step) -> str:
    if isinstance(move, do.Turn):
        return f"Turn {move.side}"
    if move.side is None:
        return "Step"
    return f"{move.side.title()}, then step" if move.when == "before" else f"Step, then {move.side}"
