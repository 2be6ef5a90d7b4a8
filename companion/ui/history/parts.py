"""Pieces that several of the history's screens show."""

from collections.abc import Callable

from kivy.uix.widget import Widget

from companion.journal import Journal, Summary
from companion.kit.art.creatures import creature
from companion.ui import theme
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Card, Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

ICON_DP = 30


def clipped(text: str, letters: int) -> str:
    """Text that is known to be short enough for its place."""
    return text if len(text) <= letters else f"{text[: letters - 1]}…"


def short(name: str) -> str:
    """A name that leaves room for others on its line."""
    return clipped(name, 24)


def result_sign(game: Summary) -> tuple[str, theme.Colour]:
    """The icon for a win, a draw or an unfinished game, and its colour."""
    if game.winner_seat is not None:
        return "star", theme.ACCENT
    return "flag" if game.finished else "pause", theme.SOFT_INK


def aside(text: str) -> Text:
    return Text(text, "small", theme.SOFT_INK)


def nothing_yet(text: str) -> Widget:
    frog = Art(creature("frog"), 110, pos_hint={"center_x": 0.5})
    return Column(frog, Text(text, colour=theme.SOFT_INK, align="center"), pad=24)


def trouble_card(journal: Journal, then: Callable[[], object]) -> Widget | None:
    """What the players should know about the log, if anything."""

    def dismiss() -> None:
        journal.dismiss_trouble()
        then()

    if not journal.trouble:
        return None
    answer = None if journal.failure else Button("OK", dismiss, hug=True)
    return Card(Row(Icon("warning"), Text(journal.trouble), answer), colour=theme.WARN_WASH)
