"""The list of games, and the way to everything else in the history."""

from functools import partial
from pkgutil import resolve_name

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.journal import Summary, thumbnail
from companion.ui.history.parts import nothing_yet, trouble_card
from companion.ui.history.row import GameRow, thumbnail_px
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.entry import Entry
from companion.ui.widgets.layout import Flow, Row
from companion.ui.widgets.scroll import Scroll

PAGE = 12  # Games at a time: a portrait screenful, and quick to build however long the log is.
TYPING_PAUSE_S = 0.15


class HistoryScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._search, self._first, self._offset = "", 0, 0.0
        self._list_soon = Clock.create_trigger(lambda _: self._turn_to(0), TYPING_PAUSE_S)

    def build(self) -> Widget:
        self._list = Scroll(offset=self._offset)
        self._fill()
        ways = Flow(
            Button("Hall of fame", partial(self._open, "hall:HallScreen"), "primary", "star"),
            Button("Scores", partial(self._open, "statistics:StatisticsScreen"), icon="flag"),
            Button("Players", partial(self._open, "players:PlayersScreen"), icon="person"),
            Button("Add a game", partial(self._open, "manual_entry:AfterwardsScreen", self._added), icon="pencil"),
            Button("For grown-ups", partial(self._open, "files:FilesScreen"), icon="folder"),
        )
        search = Entry(self._search, self._typed, "Search names, months or notes")
        return self.page("History", ways, search, self._list)

    def leave(self) -> None:
        self._offset = self._list.offset
        self._list_soon.cancel()

    def _open(self, place: str, *arguments: object) -> None:
        self.app.open(self._screen(place, *arguments))

    def _added(self, game_id: str) -> None:
        self.app.swap(self._screen("game:GameScreen", game_id))

    def _screen(self, place: str, *arguments: object) -> Screen:
        """Each screen is imported when it is first wanted, so that the list waits for none of them."""
        screen: Screen = resolve_name(f"companion.ui.history.{place}")(self.app, *arguments)
        return screen

    def _typed(self, text: str) -> None:
        self._search = text
        self._list_soon()

    def _turn_to(self, first: int) -> None:
        self._first, self._list.offset = first, 0
        self._fill()

    def _fill(self) -> None:
        games = self.app.journal.games(self._search, PAGE + 1, self._first)
        if self._first and not games:
            self._turn_to(self._first - PAGE)
            return
        pages = Row(
            Button("Newer", partial(self._turn_to, self._first - PAGE), icon="back", disabled=not self._first),
            Button("Older", partial(self._turn_to, self._first + PAGE), icon="next", disabled=len(games) <= PAGE),
        )
        empty = "No game matches that." if self._search.strip() else "No games yet. The frogs are getting restless."
        self._list.show(
            trouble_card(self.app.journal, self._fill),
            Flow(*map(self._row, games[:PAGE]), cell=440) if games else nothing_yet(empty),
            pages if self._first or len(games) > PAGE else None,
        )

    def _row(self, game: Summary) -> Widget:
        photo = thumbnail(self.app.journal, game, thumbnail_px())
        return GameRow(game, photo, partial(self._open, "game:GameScreen", game.id))
