"""The first questions: which game, and whether the camera is to watch it."""

from functools import partial

from kivy.uix.widget import Widget

from companion.kit.art.shapes import Drawing
from companion.rules import GameName
from companion.rules.options import PLAYERS, TITLES
from companion.setup.draft import Way
from companion.ui import theme
from companion.ui.games import GAME_SCREENS, sketch
from companion.ui.setup import sketches
from companion.ui.setup.game_wizard import GameWizard
from companion.ui.setup.wizard import Step, aside, note
from companion.ui.widgets.buttons import Act, Tappable
from companion.ui.widgets.layout import Column, Flow
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.text import Text

_WAYS: dict[Way, tuple[str, str]] = {
    "camera": ("With a camera", "Play on the real table. I watch, and keep score."),
    "touch": ("On the screen", "Move the figures by touch. Nothing to fold or print."),
    "tracker": ("Just keep score", "You do the measuring. I keep track of turns and wounds."),
}


def _offer(drawing: Drawing, title: str, *lines: Widget, act: Act, last_time: bool, tall: float) -> Tappable:
    words = Column(Text(title, "title"), *lines, gap=2)
    colour = theme.WARN_WASH if last_time else theme.CARD
    return Tappable(Art(drawing, 124), words, on_tap=act, name=title, colour=colour, gap=16, tall=tall)


class GameStep(Step[GameWizard]):
    def title(self) -> str:
        return "What shall we play?"

    def is_settled(self) -> bool:
        return self.wizard.is_rematch

    def build(self) -> Widget:
        offers = [
            _offer(
                sketch(game, *screens.mascot),
                TITLES[game],
                Text(screens.pitch),
                aside(f"{PLAYERS[game][0]} to {PLAYERS[game][-1]} players"),
                act=partial(self._choose, game),
                last_time=game == self.wizard.draft.game,
                tall=216,
            )
            for game, screens in GAME_SCREENS.items()
        ]
        pairs = (Flow(*offers[at : at + 2], cell=350, gap=14) for at in range(0, len(offers), 2))
        return self.scroll(*map(note, self.wizard.mistakes), Column(*pairs, gap=14), centred=True)

    def _choose(self, game: GameName) -> None:
        self.wizard.draft.choose_game(game)
        self.wizard.clear_table()
        self.wizard.next()


class WayStep(Step[GameWizard]):
    def title(self) -> str:
        return "How will you play?"

    def _ways(self) -> list[Way]:
        routes = GAME_SCREENS[self.wizard.draft.game].routes
        # The computer cannot play on a table that nobody measures.
        barred = {"camera": not self.wizard.may_use_camera, "tracker": self.wizard.draft.has_computer}
        return [way for way in _WAYS if way in routes and not barred.get(way)]

    def is_settled(self) -> bool:
        return self.wizard.is_rematch or self._ways() == [self.wizard.draft.way]

    def build(self) -> Widget:
        offers = (
            _offer(
                sketches.WAYS[way](),
                _WAYS[way][0],
                Text(_WAYS[way][1]),
                act=partial(self._choose, way),
                last_time=way == self.wizard.draft.way,
                tall=150,
            )
            for way in self._ways()
        )
        return self.scroll(*offers, centred=True)

    def _choose(self, way: Way) -> None:
        self.wizard.draft.way = way
        self.wizard.clear_table()
        self.wizard.next()
