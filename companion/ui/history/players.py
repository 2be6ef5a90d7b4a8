"""The list of players, where one can be renamed or forgotten."""

from functools import partial

from kivy.uix.widget import Widget

from companion.journal import PlayerProfile, day, forget_player, rename_player, would_join
from companion.rules.spelling import counted, key
from companion.ui.history.parts import aside, nothing_yet, short
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Button, ToolButton
from companion.ui.widgets.dialogs import ask, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text


class PlayersScreen(Screen):
    def build(self) -> Widget:
        players = self.app.journal.players()
        playing = {key(name) for game in self.app.journal.games() for name in game.players}
        cards = [self._card(profile, key(profile.name) in playing) for profile in players]
        body = Flow(*cards, cell=440) if players else nothing_yet("Nobody has played yet.")
        return self.page("Players", Scroll(body))

    def _card(self, profile: PlayerProfile, has_games: bool) -> Widget:
        finger = "Finger measured" if profile.finger_mm else "No finger yet"
        seen = day(profile.seen) if has_games else "No games"
        about = Column(Text(profile.name, "heading", one_line=True), aside(f"{finger} • {seen}"), gap=0)
        rename = partial(ask_text, "New name", profile.name, partial(self._named, profile.name))
        forget = ToolButton("bin", "Forget", partial(self._ask_to_forget, profile.name), name=f"Forget {profile.name}")
        button = Button("Rename", rename, icon="pencil", hug=True, name=f"Rename {profile.name}")
        return Card(Row(about, None if has_games else forget, button), pad=10)

    def _ask_to_forget(self, name: str) -> None:
        def forget() -> None:
            self.app.in_background(partial(forget_player, self.app.journal, name), lambda _: self.refresh())

        question = f"{short(name)} has no games. The name will go, with any finger that was measured."
        ask("Forget this player?", question, {"No, keep them": None, "Yes, forget them": forget})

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
