"""One game: its result, the table as it was left, its notes, and what can be done with it."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.errors import CompanionError
from companion.journal import Summary, day, details, photo_of, result, set_photo, who
from companion.rules import State
from companion.rules.errors import RulesError
from companion.rules.options import TITLES
from companion.ui import stage, theme
from companion.ui.history import sharing
from companion.ui.history.manual_entry import AfterwardsScreen
from companion.ui.history.parts import ICON_DP, aside, clipped, result_sign, trouble_card
from companion.ui.history.photos import pixels_of
from companion.ui.history.replay import ReplayScreen
from companion.ui.screen import Screen
from companion.ui.shell import Shell
from companion.ui.table.view import TableView
from companion.ui.widgets.buttons import Button, Tappable
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.entry import ask_text
from companion.ui.widgets.files import FileChooser
from companion.ui.widgets.layout import Card, Column, Flow, Row
from companion.ui.widgets.pictures import Icon, Picture
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

LONGEST_NOTE = 500  # Characters that are shown or typed at a time.
MOST_NOTES = 40
PHOTO_ENDINGS = (".jpg", ".jpeg", ".png", ".heic", ".webp")


class GameScreen(Screen):
    def __init__(self, app: Shell, game_id: str) -> None:
        super().__init__(app)
        self._game = app.journal.summary(game_id)
        self._ending: State | None = None
        if not self._game.by_hand:
            with suppress(CompanionError, RulesError):  # A game that cannot be replayed can still be deleted.
                self._ending = app.journal.replay(game_id).state

    def enter(self) -> None:
        if (game := self.app.journal.summary(self._game.id)) != self._game:  # It has been corrected.
            self._game = game
            self.refresh()

    def build(self) -> Widget:
        game = self._game
        photo = photo_of(self.app.journal, game.id) if game.by_hand else None
        about = Card(
            Text(clipped(who(game), 200), "heading"),
            Row(Icon(*result_sign(game), ICON_DP), Text(clipped(result(game), 100), "title", theme.ACCENT)),
            aside(clipped(details(game), 400)),
            folded=True,
        )
        title = f"{TITLES[game.game]}, {day(game.local_start)}"
        trouble = trouble_card(self.app.journal, self.refresh)
        panel = Scroll(
            trouble, about, self._actions(game, bool(photo)), self._notes(), self._for_grown_ups(game), gap=14
        )
        view = TableView(self._ending) if self._ending else Picture(pixels_of(photo)) if photo else None
        return self.page(title, self.split(view, panel, 0.42) if view else panel)

    def _actions(self, game: Summary, has_photo: bool) -> Widget:
        app = self.app
        return Flow(
            None if game.finished else Button("Play on", self._play_on, "good", "play"),
            *(self._corrections(has_photo) if game.by_hand else [Button("Replay", self._replay, "primary", "clock")]),
            Button("Poster", partial(sharing.save_game, app, game, "poster"), icon="print"),
            Button("Battle report", partial(sharing.save_game, app, game, "html"), icon="book"),
            cell=240,
        )

    def _for_grown_ups(self, game: Summary) -> Widget:
        app = self.app
        buttons = Flow(
            Button("Export", partial(sharing.choose_format, app, game), icon="save"),
            Button("Send to BG Stats", partial(sharing.show_qr, app, game), icon="camera") if game.finished else None,
            Button("Delete", self._ask_to_delete, "danger", "bin"),
            cell=240,
        )
        return Column(Text("For grown-ups", "label", theme.SOFT_INK), buttons, gap=4)

    def _corrections(self, has_photo: bool) -> list[Button | None]:
        def choose_photo() -> None:
            FileChooser("Choose a photo", self._set_photo, PHOTO_ENDINGS).open()

        add = None if stage.tablet else Button("Add a photo", choose_photo, icon="plus")  # It sees no files.
        remove = Button("Remove the photo", partial(self._set_photo, None), icon="bin")
        return [Button("Correct it", self._correct, "primary", "pencil"), remove if has_photo else add]

    def _correct(self) -> None:
        self.app.open(AfterwardsScreen(self.app, lambda _: self.app.back(), self._game))

    def _set_photo(self, path: Path | None) -> None:
        def store() -> None:
            from companion.vision import read_picture

            set_photo(self.app.journal, self._game.id, read_picture(path) if path else None)

        self.app.in_background(store, lambda _: self.refresh())

    def _notes(self) -> Widget:
        lines = self._game.notes.splitlines()
        notes = [
            Tappable(
                Text(clipped(line, LONGEST_NOTE)),
                Icon("pencil", theme.SOFT_INK),
                on_tap=partial(self._edit_note, number),
                name=f"Note {number + 1}",
                colour=theme.WARN_WASH,
            )
            for number, line in enumerate(lines[:MOST_NOTES])
            if line.strip()
        ]
        more = aside("The battle report has the rest of the notes.") if len(lines) > MOST_NOTES else None
        return Column(*notes, more, Button("Add a note", partial(self._edit_note, len(lines)), icon="plus"))

    def _edit_note(self, number: int) -> None:
        lines = self._game.notes.splitlines()

        def keep(text: str) -> None:
            lines[number : number + 1] = [text] if text else []
            self.app.journal.set_notes(self._game.id, "\n".join(lines))
            self._game = self.app.journal.summary(self._game.id)
            self.refresh()

        ask_text("Note", "".join(lines[number : number + 1]), keep, LONGEST_NOTE)

    def _replay(self) -> None:
        self.app.open(ReplayScreen(self.app, self._game.id, self.app.journal))

    def _is_in_play(self) -> bool:
        session = self.app.session
        return session is not None and self.app.journal.stored_id(session.game_id) == self._game.id

    def _play_on(self) -> None:
        if self.app.session and self._is_in_play():
            self.app.play(self.app.session)
        else:
            self.app.show("resume", game_id=self._game.id)

    def _ask_to_delete(self) -> None:
        game = self._game
        warning = f"{clipped(who(game), 100)}, {day(game.local_start)}, will go, with its photos."
        dialog = Dialog("Delete this game?", Text(warning))
        dialog.footer.show(dialog.button("Keep it", tone="primary"), dialog.button("Delete it", self._delete, "danger"))
        dialog.open()

    def _delete(self) -> None:
        self.app.journal.delete(self._game.id)
        if self._is_in_play():
            self.app.session = None
        self.app.back()
        toast("The game is deleted.")
