"""The players, and giving one another name."""

from functools import partial

from kivy.uix.widget import Widget

from companion.journal import PlayerProfile, day, rename_player, would_join
from companion.rules.spelling import counted
from companion.ui.history.parts import aside, nothing_yet, short
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.dialogs import ask, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text


class PlayersScreen(Screen):
    def build(self) -> Widget:
        players = self.app.journal.players()
        body = Flow(*map(self._card, players), cell=440) if players else nothing_yet("Nobody has played yet.")
        return self.page("Players", Scroll(body))

    def _card(self, known: PlayerProfile) -> Widget:
        finger = f"Finger {known.finger_mm:.0f} mm" if known.finger_mm else "No finger yet"
        about = Column(Text(known.name, "heading", one_line=True), aside(f"{finger} • {day(known.seen)}"), gap=0)
        rename = partial(ask_text, "New name", known.name, partial(self._named, known.name))
        return Card(Row(about, Button("Rename", rename, icon="pencil", hug=True, name=f"Rename {known.name}")), pad=10)

    def _named(self, old: str, new: str) -> None:
        if not new or new == old:
            return
        if would_join(self.app.journal, old, new):
            question = f"{short(new)} is already a player. All of {short(old)}'s games would become theirs."
            ask("The same person?", question, {"No, leave it": None, "Yes, join them": partial(self._rename, old, new)})
        else:
            self._rename(old, new)

    def _rename(self, old: str, new: str) -> None:
        def done(games: int) -> None:
            self.refresh()
            toast(f"{short(old)} is now {short(new)}, in {counted(games, 'game')}.")

        self.app.in_background(partial(rename_player, self.app.journal, old, new), done)
