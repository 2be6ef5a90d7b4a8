"""Whose go it is, and who is next."""

import re
from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.rules import State, name_of, options, prompt, queries, ruleset
from companion.rules.spelling import sentence
from companion.ui import armies, theme
from companion.ui.play import cards
from companion.ui.table.pieces import die_face
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Tappable
from companion.ui.widgets.layout import Card, Column, Row, Space
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

TRACK_DP = 52
LONG_NAME = 16  # Characters, beyond which a name is cut short to leave room for the rest of the prompt.
LONG_PROMPT = 24  # Characters, beyond which the prompt is set smaller.


def banner(state: State) -> Widget:
    player = state.outcome.winner if state.outcome else state.to_act
    wash = theme.mixed(theme.rgb(*armies.colour_of(state.setup, player)), theme.CARD, 0.72)
    line = prompt(state)
    if state.outcome:
        line = sentence(f"{player} wins!") if player else "A draw!"
    if player and len(player) > LONG_NAME:
        line = re.sub(re.escape(player), lambda found: found[0][: LONG_NAME - 1] + "…", line, flags=re.IGNORECASE)
    about = f"Round {state.round}" if state.round else options.TITLES[state.setup.game]
    if state.phase == "act" and options.uses_fingers(state.setup) and options.uses_positions(state.setup):
        about += f", finger {queries.finger_of(state, player or '')[0]:.0f} mm"
    text = Text(line, "label" if len(line) > LONG_PROMPT else "heading")
    sign = Art(armies.emblem_of(state.setup, player), 34) if player else Icon("flag")
    return Card(Row(sign, Column(text, cards.hint(about), gap=0), gap=10), colour=wash, pad=cards.PAD_DP)


class Track(Row):
    """The figures still to act, in order, as many as there is room for. With dice it is the initiative track."""

    def __init__(self, on_pick: Callable[[str], object], steady: bool) -> None:
        """Unless `steady`, it gives up its room when nobody is acting."""
        super().__init__(fill=True, size_hint_y=None, height=dp(TRACK_DP), gap=4)
        self._on_pick, self._steady = on_pick, steady
        self._state: State | None = None
        self.bind(width=self._fill)

    def follow(self, state: State) -> None:
        if state is not self._state:
            self._state = state
            self._fill()

    def _fill(self, *_: object) -> None:
        if (state := self._state) is None:
            return
        waiting, dice = queries.queue(state), options.uses_dice(state.setup)
        self.height = dp(TRACK_DP) if self._steady or state.phase == "act" else 0
        if not waiting:
            self.show(cards.hint("Nobody is left to act.") if state.phase == "act" else None)
            return
        title = Text("Ready" if ruleset(state.setup).on_board else "Next", "label", theme.SOFT_INK, hug=True)
        chip_px = dp(84 if dice else 52)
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
            Art(armies.drawing_of(state.setup, figure), 42),
            die,
            on_tap=partial(self._on_pick, figure_id),
            name=f"Next: {name_of(state, figure_id)}",
            colour=theme.GOLD if figure_id == state.active else theme.CARD,
            padding=(dp(5), dp(3), dp(5), dp(6)),
            gap=4,
            width=width,
        )
