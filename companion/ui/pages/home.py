"""The first screen."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from companion.kit.art import shapes
from companion.kit.art.creatures import creature
from companion.rules.options import TITLES
from companion.rules.spelling import listed
from companion.ui import theme
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Act, Button, Tappable, Tone
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.journal import Summary
    from companion.ui.shell import Shell

_PARADE = (
    (("flapping_crane", 0, shapes.YELLOW), ("crane", 1, shapes.RED)),
    (("tiger", 0, shapes.ORANGE), ("frog", 0, shapes.GREEN), ("giant_crab", 0, shapes.BLUE)),
)
_ELSEWHERE = (
    ("Learn to play", "star", "learn"),
    ("Watch a demo", "play", "demo"),
    ("Rules", "book", "rules"),
    ("History", "clock", "history"),
    ("Print the kit", "print", "print"),
    ("Camera", "camera", "camera"),
    ("Devices", "bulb", "devices"),
    ("Settings", "sliders", "settings"),
)


class HomeScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._unfinished: Summary | None = None
        self._last: Summary | None = None
        self._trouble: str | None = None

    def enter(self) -> None:
        self.app.later(self.app.later, self._read_journal)  # Once a first frame is on the screen.

    def _read_journal(self) -> None:
        if self.parent:
            journal = self.app.journal
            self._unfinished = journal.unfinished()
            self._last = next((game for game in journal.games(limit=20) if game.finished and not game.by_hand), None)
            self._trouble = journal.trouble
            self._offers.show(*self._offered())

    def build(self) -> Widget:
        poster = Column(
            Text("Indignity", "banner", theme.ACCENT, "center"),
            Text("A fair referee for unfair paper animals", "label", theme.SOFT_INK, "center"),
            *(Row(*(Art(creature(*each)) for each in rank), fill=True) for rank in _PARADE),
            fill=True,
            gap=2,
        )
        self._offers = Column(*self._offered(), gap=10)
        doors = (Button(text, partial(self.app.show, name), icon=icon, tall=64) for text, icon, name in _ELSEWHERE)
        tablet = Button("Use a tablet", self.app.pair_tablet, icon="tablet", tall=64)
        menu = Scroll(self._offers, Column(Flow(*doors, cell=200, gap=10), tablet, gap=10), gap=18, centred=True)
        return Column(self.split(poster, menu, 0.48 if self.app.landscape else 0.42), fill=True, pad=18)

    def _offered(self) -> list[Widget | None]:
        tone: Tone = "plain" if self._unfinished else "primary"
        offers: list[Widget | None] = [
            Button("New game", partial(self.app.show, "setup"), tone, "plus", style="title", tall=84)
        ]
        if game := self._unfinished:
            offers.insert(0, _offer("Carry on", game, "play", partial(self.app.show, "resume", game_id=game.id), True))
        if last := self._last:
            offers.append(_offer("Rematch", last, "cw", partial(self._rematch, last.id), False))
        if self._trouble:
            offers.append(Card(Row(Icon("warning"), Text(self._trouble, "small")), colour=theme.WARN_WASH))
        return offers

    def _rematch(self, game_id: str) -> None:
        self.app.show("setup", rematch=self.app.journal.replay(game_id).setup)


def _offer(title: str, game: Summary, icon: str, act: Act, urgent: bool) -> Widget:
    about = Text(f"{TITLES[game.game]}: {listed(game.players)}", "small", theme.SOFT_INK, one_line=True)
    words = Column(Text(title, "heading"), about, gap=0)
    return Tappable(
        Icon(icon, side=30), words, on_tap=act, name=title, colour=theme.GOLD if urgent else theme.CARD, gap=14
    )
