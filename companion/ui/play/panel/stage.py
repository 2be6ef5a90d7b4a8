"""The one thing to say now, in letters that read across the table."""

import re
from functools import partial
from typing import NamedTuple

from companion.kit.art.shapes import Drawing
from companion.play import intents
from companion.play.updates import Snapshot
from companion.rules import State, options, prompt
from companion.rules.spelling import sentence
from companion.ui import armies, theme
from companion.ui.icons import icon
from companion.ui.play.modes.mode import Host
from companion.ui.play.panel import alerts
from companion.ui.theme import Colour, dp
from companion.ui.widgets.buttons import ToolButton
from companion.ui.widgets.layout import Column, Row, Slip
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Fitted

# The height is fixed, so that the map never shifts as the words change.
LANDSCAPE_DP, PORTRAIT_DP = 92, 128
LARGEST_DP = 58
LONG_NAME = 16  # Characters, beyond which a name is cut short to leave room for the rest.


class Headline(NamedTuple):
    text: str
    sign: Drawing
    colour: Colour
    ink: Colour = theme.INK
    tint: Colour | None = None  # For a sign that has colours of its own. An icon takes the ink's.
    order: str | None = None  # Its text, if it is one.
    aside: str = ""  # In smaller letters.


def headline(screen: Host) -> Headline:
    """What most needs the players' attention."""
    shown: Snapshot = screen.snapshot
    if alerts.wants_a_roll(shown):
        return Headline(shown.awaited or "", icon("die"), theme.GOLD)
    if shown.calls:
        return Headline(shown.calls[0].why, icon("warning"), theme.BAD, theme.WHITE)
    if shown.question:
        return Headline(shown.question.text, icon("question"), theme.SKY, theme.WHITE)
    if order := screen.order:
        whose_go = "" if order.player else prompt(shown.state)
        return Headline(
            order.text, icon("robot" if order.player else "hand"), theme.GOLD, order=order.text, aside=whose_go
        )
    if alerts.strays(shown):
        return Headline(alerts.MISMATCH, icon("hand"), theme.WARN_WASH)
    text, player = screen.mode.headline()
    setup = shown.state.setup
    if player is None:
        return Headline(text, icon("flag"), theme.CARD)
    return Headline(text, armies.emblem_of(setup, player), armies.wash_of(setup, player), tint=theme.WHITE)


def with_short_names(state: State, text: str) -> str:
    for player in state.setup.players:
        if len(player.name) > LONG_NAME:
            text = re.sub(re.escape(player.name), lambda name: name[0][: LONG_NAME - 1] + "…", text, flags=re.I)
    return sentence(text)


class Stage(Row, Slip):
    def __init__(self, screen: Host) -> None:
        height = dp(LANDSCAPE_DP if screen.app.landscape else PORTRAIT_DP)
        super().__init__(fill=True, size_hint_y=None, height=height, gap=12, padding=(dp(14), dp(6)))
        self._screen = screen
        self._shown: object = None

    def follow(self) -> None:
        screen, state, line = self._screen, self._screen.state, headline(self._screen)
        if self._shown == (line, state.round):
            return
        self._shown, self.fill = (line, state.round), line.colour
        aside = Fitted(with_short_names(state, line.aside), 22, size_hint_max_y=dp(26)) if line.aside else None
        words = Column(Fitted(with_short_names(state, line.text), LARGEST_DP, line.ink), aside, fill=True, gap=0)
        limit = options.round_limit(state.setup)
        round_number = Column(
            Fitted("Round", 16, line.ink, "center", size_hint_max_y=dp(22)),
            Fitted(f"{state.round} of {limit}" if limit else str(state.round), 26 if limit else 36, line.ink, "center"),
            fill=True, gap=0, width=dp(88 if limit else 56), size_hint_y=None, height=dp(66),
        )  # fmt: skip
        last = (
            ToolButton("tick", "Done", partial(screen.ask, intents.OrderDone(line.order)))
            if line.order
            else round_number
        )
        self.show(Art(line.sign, 52, tint=line.tint or line.ink), words, last)
