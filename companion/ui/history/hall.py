"""The hall of fame: every named figure, with its career, and where one is renamed, retired or folded again."""

from collections.abc import Callable
from functools import partial

from kivy.uix.widget import Widget

from companion.journal import (
    TITLES,
    Career,
    careers,
    portrait_of,
    refold_figure,
    rename_figure,
    retire_figure,
)
from companion.kit.art.creatures import creature
from companion.rules import kind_name
from companion.ui import theme
from companion.ui.armies import seat_colour
from companion.ui.history.parts import aside, nothing_yet, short
from companion.ui.history.photos import pixels_of
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.dialogs import ask
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Art, Icon, Picture
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

PAGE = 12  # Figures at a time, the most famous first.


class HallScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._count = PAGE

    def build(self) -> Widget:
        self._list, self._careers = Scroll(), careers(self.app.journal)
        self._fill(self._count)
        return self.page("Hall of fame", self._list)

    def _fill(self, count: int) -> None:
        self._count = count
        empty = "No figure has a name yet. Give one a name as you set out your army, and it will be here."
        self._list.show(
            Flow(*map(self._row, self._careers[:count]), cell=440) if self._careers else nothing_yet(empty),
            Button("Show more", partial(self._fill, count + PAGE)) if self._careers[count:] else None,
        )

    def _row(self, career: Career) -> Widget:
        veteran = career.veteran
        words = Column(
            Text(career.styled, "heading", one_line=True),
            Text(_whose(career), "small", theme.SOFT_INK, one_line=True),
            Text(career.record, "small"),
            gap=0,
        )
        return Tappable(
            _face(self.app, career, 92),
            words,
            on_tap=lambda: self.app.open(CareerScreen(self.app, veteran.id)),
            name=f"{veteran.player}'s {veteran.name}",
            colour=theme.FOLD if veteran.retired else theme.CARD,
            padding=dp(10),
        )


class CareerScreen(Screen):
    def __init__(self, app: Shell, veteran_id: str) -> None:
        super().__init__(app)
        self._id = veteran_id

    def build(self) -> Widget:
        career = next(each for each in careers(self.app.journal) if self._id in each.veteran.ids)
        veteran = career.veteran
        words = Column(Text(career.styled, "title"), aside(_whose(career)), Text(career.record), gap=2)
        about = Card(Row(_face(self.app, career, 170), words, gap=14), colour=theme.GOLD, folded=True)
        rename = partial(ask_text, "New name", veteran.name, partial(self._rename, veteran.name))
        retire = partial(self._change, retire_figure, not veteran.retired)
        actions = Flow(
            Button("Rename", rename, icon="pencil"),
            Button("Folded again", partial(self._ask_about_heir, veteran.name), icon="cw"),
            Button("Bring back", retire, icon="undo") if veteran.retired else Button("Retire", retire, icon="sleep"),
        )
        to_earn = [title for title in TITLES if title not in career.titles]
        titles = Card(
            Text("Titles", "heading"), *(_title(each, each in career.titles) for each in (*career.titles, *to_earn))
        )
        if self.app.landscape:
            return self.page("Hall of fame", self.split(Scroll(about, actions), Scroll(titles), 0.54))
        return self.page("Hall of fame", Scroll(about, actions, titles))

    def _rename(self, old: str, new: str) -> None:
        if new and new != old:
            self._change(rename_figure, new)

    def _ask_about_heir(self, name: str) -> None:
        question = f"It gets the name and all the titles. Pick the name {short(name)} for it in your next game."
        answers = {"Yes, pass it on": partial(self._change, refold_figure), "Not yet": None}
        ask(f"Have you folded a new {short(name)}?", question, answers)

    def _change(self, change: Callable[..., object], *details: object) -> None:
        self.app.in_background(partial(change, self.app.journal, self._id, *details), lambda _: self.refresh())


def _whose(career: Career) -> str:
    veteran = career.veteran
    parts = [f"{short(veteran.player)}'s {kind_name(veteran.kind or 'figure')}"]
    parts += [f"fold number {veteran.folds}"] * (veteran.folds > 1) + ["retired"] * veteran.retired
    return " • ".join(parts)


def _face(app: Shell, career: Career, side_dp: float) -> Widget:
    """Its photo, or without one a drawing in its player's colour."""
    veteran = career.veteran
    if jpeg := portrait_of(app.journal, veteran.id):
        return Picture(pixels_of(jpeg), size_hint=(None, None), size=(dp(side_dp), dp(side_dp)))
    profile = app.journal.player(veteran.player)
    colour = seat_colour(0, profile.colour if profile else "", veteran.player)
    return Art(creature(veteran.kind or "figure", 0, colour), side_dp)


def _title(title: str, earned: bool) -> Widget:
    reason = TITLES[title].reason
    words = Column(Text(title, "label", theme.INK if earned else theme.SOFT_INK), aside(reason), gap=0)
    return Row(Icon("star" if earned else "question", theme.ACCENT if earned else theme.KRAFT, 28), words)
