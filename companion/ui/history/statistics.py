"""Series and statistics, as charts."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from kivy.uix.widget import Widget

from companion.journal import (
    PlayerProfile,
    Rivalry,
    Series,
    Statistics,
    Tally,
    day,
    every_series,
    start_afresh,
    statistics,
)
from companion.kit.art.creatures import creature
from companion.rules import GameName
from companion.rules.options import TITLES
from companion.rules.spelling import counted, keyword, sentence
from companion.ui import theme
from companion.ui.history.charts import COLOURS, Bar, Curve, LineChart, Part, colours_for
from companion.ui.history.parts import aside, nothing_yet, short
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.widgets.buttons import Button, Choice
from companion.ui.widgets.dialogs import Dialog, ask
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.pictures import Art
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

PAGE = 12  # Cards at a time, the most played first.
FILTERS: dict[GameName | None, str] = dict([(None, "All games"), *TITLES.items()])


class _Figures(NamedTuple):
    series: list[Series]
    totals: Statistics
    players: list[PlayerProfile]


class StatisticsScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._tab, self._count = "Wins", PAGE
        self._game: GameName | None = None
        self._figures: _Figures | None = None
        self._tabs: dict[str, tuple[Callable[[_Figures], Sequence[Callable[[], Widget]]], str]] = {
            "Wins": (self._wins, "Nobody has finished a game yet."),
            "Series": (self._series, "No series yet. A finished game of Indignity begins one."),
            "Head to head": (_rivalries, "Nobody has finished a game against a friend yet."),
            "Creatures": (_creatures, "No creature has finished a game yet."),
            "Computer": (_against_computer, "Nobody has finished a game against the computer yet."),
            "Fingers": (_fingers, "No finger has been measured yet."),
        }

    def build(self) -> Widget:
        self._body = Scroll()
        self._filter = Row(width=theme.sp(210))
        self._fill()
        tabs = Choice({tab: tab for tab in self._tabs}, self._tab, self._show, cell=0 if self.app.landscape else 170)
        return self.page("Scores", tabs, self._body, tools=(self._filter,))

    def enter(self) -> None:
        self._count_up()

    def _count_up(self) -> None:
        journal, game = self.app.journal, self._game

        def done(figures: _Figures) -> None:
            if game == self._game:
                self._figures = figures
                self._fill()

        self.app.in_background(
            lambda: _Figures(every_series(journal), statistics(journal, game), journal.players()), done
        )

    def _show(self, tab: str, count: int = PAGE) -> None:
        if tab != self._tab:
            self._body.offset = 0
        self._tab, self._count = tab, count
        self._fill()

    def _fill(self) -> None:
        by_game = self._tab not in ("Series", "Fingers")
        self._filter.show(Button(FILTERS[self._game], self._ask_for_game, name="Which game") if by_game else None)
        if self._figures is None:
            self._body.show(nothing_yet("Counting the crumples…"))
            return
        cards_of, empty = self._tabs[self._tab]
        cards = cards_of(self._figures)
        self._body.show(
            Flow(*(card() for card in cards[: self._count]), cell=440) if cards else nothing_yet(empty),
            Button("Show more", partial(self._show, self._tab, self._count + PAGE)) if cards[self._count :] else None,
        )

    def _ask_for_game(self) -> None:
        def choose(game: GameName | None) -> None:
            dialog.close()
            self._game, self._figures = game, None
            self._fill()
            self._count_up()

        dialog = Dialog("Which game?", Choice(FILTERS, self._game, choose, cell=400)).open()

    def _series(self, figures: _Figures) -> list[Callable[[], Widget]]:
        return [partial(self._series_card, each, figures.players) for each in figures.series]

    def _series_card(self, series: Series, players: list[PlayerProfile]) -> Widget:
        def afresh() -> None:
            start_afresh(self.app.journal, series.players)
            self._count_up()

        def ask_first() -> None:
            question = "The points go back to nothing. The games stay in the history."
            ask("Start a new series?", question, {"Not yet": None, "Start again": afresh})

        colours = colours_for(series.players, players)
        curves = [
            Curve(name, list(enumerate(accumulate(series.scored(name), initial=0.0))), colour)
            for name, colour in zip(series.players, colours, strict=True)
        ]
        standings = [
            Text(f"{short(name)}: {counted(points, 'point')}, {counted(series.wins[name], 'win')}", "label", colour)
            for (name, points), colour in zip(series.points.items(), colours, strict=True)
        ]
        ends = (day(series.games[0].local_start), counted(len(series.games), "game"))
        return Card(*standings, LineChart(curves, ends), Button("New series", ask_first))

    def _wins(self, figures: _Figures) -> list[Callable[[], Widget]]:
        return [partial(_tally_card, tally, figures.totals.players, None) for tally in figures.totals.players]


def _against_computer(figures: _Figures) -> list[Callable[[], Widget]]:
    apart = figures.totals.against_computer
    return _rivalries(figures._replace(totals=apart)) if apart else []


def _creatures(figures: _Figures) -> list[Callable[[], Widget]]:
    tallies = figures.totals.creatures
    return [partial(_tally_card, tally, tallies, keyword(tally.name)) for tally in tallies]


def _tally_card(tally: Tally, everyone: list[Tally], kind: str | None) -> Widget:
    results = [
        Part(tally.won, f"{tally.won} won", theme.GOOD),
        Part(tally.drawn, f"{tally.drawn} drawn", theme.SOFT_INK),
        Part(tally.lost, f"{tally.lost} lost", theme.BAD),
    ]
    played = counted(tally.played, "army", "armies") if kind else counted(tally.played, "game")
    name = Text(sentence(tally.name) if kind else tally.name, "heading", one_line=True)
    card = Card(
        Row(Art(creature(kind), 44) if kind else None, name, Text(played, colour=theme.SOFT_INK, hug=True)),
        Bar(results, tally.played),
        gap=6,
    )
    dealt, suffered = tally.indignities_dealt, tally.indignities_suffered
    if dealt or suffered:
        most = max(each.indignities_dealt + each.indignities_suffered for each in everyone)
        bar = Bar([Part(dealt, f"{dealt} dealt", theme.SKY), Part(suffered, f"{suffered} taken", theme.WARN)], most)
        card.add(aside("Indignities"), bar)
    if tally.fingers_travelled:
        card.add(aside(f"Fingers travelled: {tally.fingers_travelled:,.0f}"))
    return card


def _rivalries(figures: _Figures) -> list[Callable[[], Widget]]:
    return [partial(_rivalry_card, rivalry, figures.players) for rivalry in figures.totals.head_to_head]


def _rivalry_card(rivalry: Rivalry, players: list[PlayerProfile]) -> Widget:
    (one, other), (ones, others) = rivalry.players, rivalry.wins
    neither = rivalry.played - ones - others
    left, right = colours_for(rivalry.players, players)
    parts = [
        Part(ones, str(ones), left),
        Part(neither, f"{neither} to neither", theme.SOFT_INK),
        Part(others, str(others), right),
    ]
    names = Row(
        Text(one, "heading", left, one_line=True),
        Text(f"{ones} – {others}", "heading", hug=True),
        Text(other, "heading", right, "right", one_line=True),
    )
    return Card(names, Bar(parts, rivalry.played))


def _fingers(figures: _Figures) -> list[Callable[[], Widget]]:
    measured = [known for known in figures.players if known.measurements]
    groups = [measured[at : at + len(COLOURS)] for at in range(0, len(measured), len(COLOURS))]
    return [partial(_fingers_card, group) for group in groups]


def _fingers_card(players: list[PlayerProfile]) -> Widget:
    moments = [each.at for known in players for each in known.measurements]
    curves = [
        Curve(who.name, [(each.at.timestamp(), each.finger_mm) for each in who.measurements], colour)
        for who, colour in zip(players, colours_for([who.name for who in players], players), strict=True)
    ]
    ends = (day(min(moments)), day(max(moments)))
    return Card(Text("For grown-ups: how fingers grow", "heading"), LineChart(curves, ends, " mm", tall=340))
