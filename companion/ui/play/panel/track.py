"""The initiative track of a game with dice."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import State, name_of, queries
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.play.likeness import Likeness
from companion.ui.shell import Shell
from companion.ui.table.pieces import die_face
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Tappable
from companion.ui.widgets.layout import Column, Row, Space
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text

TRACK_DP = 52


class Track(Row):
    """The figures still to act, in order, as many as there is room for."""

    def __init__(self, app: Shell, on_pick: Callable[[str], object], steady: bool) -> None:
        """Unless `steady`, it gives up its room when nobody is acting."""
        super().__init__(fill=True, size_hint_y=None, height=dp(TRACK_DP), gap=4)
        self._app, self._on_pick, self._steady = app, on_pick, steady
        self._state: State | None = None
        self.bind(width=self._fill)

    def follow(self, state: State) -> None:
        self._state = state
        self._fill()

    def _fill(self, *_: object) -> None:
        if (state := self._state) is None:
            return
        waiting = queries.queue(state)
        self.height = dp(TRACK_DP) if self._steady or state.phase == "act" else 0
        if not waiting:
            self.show(cards.hint("Everybody has had a turn.") if state.phase == "act" else None)
            return
        title = Text("Next", "label", theme.SOFT_INK, hug=True)
        chip_px = dp(84)
        room = max(0, int((self.width - title.width - theme.sp(44)) // (chip_px + self.spacing)))
        chips = [self._chip(state, each, chip_px) for each in waiting[:room]]
        more = Text(f"+{len(waiting) - room}", "small", theme.SOFT_INK, hug=True) if len(waiting) > room else None
        self.show(title, *chips, more, Space())

    def _chip(self, state: State, figure_id: str, width: float) -> Widget:
        figure = state.figures[figure_id]
        die = (
            Column(
                Art(armies.emblem_of(state.setup, figure.player), 14),
                Art(die_face(figure.die), 24),
                gap=1,
                width=dp(24),
            )
            if figure.die
            else None
        )
        return Tappable(
            Likeness(self._app, figure, 42),
            die,
            on_tap=partial(self._on_pick, figure_id),
            name=f"Next: {name_of(state, figure_id)}",
            colour=theme.GOLD if figure_id == state.active else theme.CARD,
            padding=(dp(5), dp(3), dp(5), dp(6)),
            gap=4,
            width=width,
        )
