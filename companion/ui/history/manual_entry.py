"""Logging a game that was played without the app, or correcting one."""

from collections.abc import Callable
from datetime import date, timedelta
from functools import partial

from kivy.uix.widget import Widget

from companion.errors import CompanionError
from companion.journal import SCORED_GAMES, Summary, edit_game, log_game, read_day
from companion.rules import GameName
from companion.rules.options import PLAYERS, TITLES
from companion.rules.spelling import key
from companion.ui.history.parts import aside, short
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.widgets.buttons import Button, Choice, IconButton
from companion.ui.widgets.dialogs import toast
from companion.ui.widgets.entry import NumberPad, ask_text
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

OFFERED_PLAYERS = 8
MOST_POINTS = 9999
DRAW = ""  # No player's name.


class AfterwardsScreen(Screen):
    """A new game starts with the last one's players, so that a rematch takes two taps."""

    def __init__(self, app: Shell, on_saved: Callable[[str], object], editing: Summary | None = None) -> None:
        """`on_saved` takes the game's id, and leaves this screen."""
        super().__init__(app)
        self._on_saved, self._editing = on_saved, editing
        last = editing or next(iter(app.journal.games(limit=1)), None)
        self._game: GameName = last.game if last else "indignity"
        self._players = list(last.players) if last else []
        self._offered = {key(name): name for name in self._players}
        for profile in app.journal.players()[:OFFERED_PLAYERS]:
            self._offered.setdefault(key(profile.name), profile.name)
        self._winner: str | None = None
        self._points: dict[str, float] = {}
        self._day = date.today()
        if editing:
            self._winner = DRAW if editing.winner_seat is None else editing.winner
            self._points = dict(zip(editing.players, editing.scores, strict=False))
            self._day = editing.local_start.date()

    def build(self) -> Widget:
        self._panes = (Scroll(gap=16), Scroll(gap=16)) if self.app.landscape else (Scroll(gap=16),) * 2
        self._foot = Column()
        self._fill()
        title = "Correct this game" if self._editing else "Add a game"
        return self.page(title, self.split(*self._panes) if self.app.landscape else self._panes[0], self._foot)

    def _fill(self) -> None:
        first = [self._ask("Which game?", Choice(TITLES, self._game, self._set_game, cell=200)), self._who()]
        second = [self._result(), self._scores(), self._when()]
        if self.app.landscape:
            self._panes[0].show(*first)
            self._panes[1].show(*second)
        else:
            self._panes[0].show(*first, *second)
        seats = PLAYERS[self._game]
        if len(self._players) not in seats:
            wanted = f"Choose {seats[0]} to {seats[-1]} players"
        else:
            wanted = "" if self._winner in (*self._players, DRAW) else "Choose who won"
        self._foot.show(Button(wanted, disabled=True) if wanted else Button("Save", self._save, "primary", "save"))

    def _ask(self, question: str, answer: Widget) -> Widget:
        return Column(Text(question, "heading"), answer, gap=6)

    def _who(self) -> Widget:
        def button(name: str) -> Button:
            chosen = name in self._players
            toggle = partial(self._toggle, name)
            return Button(short(name), toggle, "chosen" if chosen else "plain", "tick" if chosen else None, name=name)

        new = Button("Someone new", lambda: ask_text("Name", "", self._add_player), icon="plus")
        return self._ask("Who played?", Flow(*map(button, self._offered.values()), new))

    def _result(self) -> Widget:
        labels = {**{name: f"{short(name)} won" for name in self._players}, DRAW: "A draw"}
        answer = (
            Choice(labels, self._winner, self._set_winner) if len(self._players) > 1 else aside("Who played, first.")
        )
        return self._ask("Who won?", answer)

    def _scores(self) -> Widget | None:
        def button(name: str) -> Button:
            def ask() -> None:
                NumberPad(f"Points for {short(name)}", partial(self._score, name), 0, MOST_POINTS, whole=False).open()

            return Button(f"{short(name)}: {self._points.get(name, 0):g}", ask, name=f"Points for {name}")

        if self._game not in SCORED_GAMES or len(self._players) < 2:
            return None
        return self._ask("Points, if you counted", Flow(*map(button, self._players)))

    def _when(self) -> Widget:
        ago = (date.today() - self._day).days
        label = {0: "Today", 1: "Yesterday"}.get(ago, f"{self._day:%a} {self._day.day} {self._day:%b %Y}")
        row = Row(
            IconButton("back", "A day earlier", partial(self._set_day, self._day - timedelta(1))),
            Button(label, lambda: ask_text("Year-month-day", self._day.isoformat(), self._type_day), name="Date"),
            IconButton("next", "A day later", partial(self._set_day, self._day + timedelta(1)), disabled=ago <= 0),
        )
        return self._ask("When?", row)

    def _set_game(self, game: GameName) -> None:
        self._game = game
        self._fill()

    def _toggle(self, name: str) -> None:
        (self._players.remove if name in self._players else self._players.append)(name)
        self._fill()

    def _add_player(self, name: str) -> None:
        if key(name) and (name := self._offered.setdefault(key(name), name)) not in self._players:
            self._toggle(name)

    def _set_winner(self, name: str) -> None:
        self._winner = name
        self._fill()

    def _score(self, name: str, points: float) -> None:
        self._points[name] = points
        self._fill()

    def _set_day(self, day: date) -> None:
        self._day = day
        self._fill()

    def _type_day(self, text: str) -> None:
        try:
            self._set_day(read_day(text))
        except CompanionError as error:
            toast(str(error), bad=True)

    def _save(self) -> None:
        scores = [self._points.get(name, 0) for name in self._players] if self._game in SCORED_GAMES else []
        result = (self._game, self._players, self._winner or None, scores, self._day)
        if self._editing:
            edit_game(self.app.journal, self._editing.id, *result)
        self._on_saved(self._editing.id if self._editing else log_game(self.app.journal, *result))
