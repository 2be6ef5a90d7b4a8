"""The whole log out and back in: export, import and backups."""

from collections import Counter
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.journal import CHANGES, Backup, day, list_backups, read_backup, restore_backup
from companion.ui import stage
from companion.ui.history import sharing
from companion.ui.history.parts import aside, trouble_card
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Button, Toggle
from companion.ui.widgets.dialogs import ask, tell, toast
from companion.ui.widgets.files import FileChooser
from companion.ui.widgets.layout import Card, Flow, Row
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

SHOWN_BACKUPS = 12
SHOWN_REFUSALS = 5


class FilesScreen(Screen):
    def build(self) -> Widget:
        app = self.app
        out_and_in = Card(
            Text("Out and back in", "heading"),
            Button("Export everything", partial(sharing.save_game, app, None, "json"), icon="save"),
            Button("Results as a spreadsheet", partial(sharing.save_game, app, None, "csv"), icon="file"),
            None if stage.tablet else Button("Import games", self._choose_import, icon="plus"),
            aside(
                "To import games, use the computer."
                if stage.tablet
                else "A game that is already here is never added twice."
            ),
        )
        photos = Card(
            Toggle("Keep a photo each turn", app.settings.photos, lambda keep: app.change_settings(photos=keep)),
            aside(
                f"Past {app.journal.album.allowance_bytes >> 20} MB, the oldest go. Portraits and your own photos stay."
            ),
        )
        backups = Card(
            Text("Backups", "heading"),
            aside("One is made when a game ends. Restoring brings games back, and keeps those played since."),
            *map(self._backup_row, list_backups(app.journal.folder)[:SHOWN_BACKUPS]),
            Flow(
                Button("Back up now", self._back_up),
                None if stage.tablet else Button("Restore from a file", self._choose_backup),
            ),
        )
        trouble = trouble_card(app.journal, self.refresh)
        if app.landscape:
            return self.page("For grown-ups", self.split(Scroll(trouble, out_and_in, photos), Scroll(backups)))
        return self.page("For grown-ups", Scroll(trouble, out_and_in, photos, backups))

    def _backup_row(self, backup: Backup) -> Widget:
        made = f"{day(backup.made)}, {backup.made.astimezone():%H:%M}"
        return Row(
            Text(made), Button("Restore", partial(self._ask_to_restore, backup.path, made), icon="undo", hug=True)
        )

    def _choose_import(self) -> None:
        FileChooser("Import games", self._import, (".json", ".game", ".txt")).open()

    def _import(self, path: Path) -> None:
        from companion.journal import Imported, import_file
        from companion.userdata.content_files import load_content

        def done(imported: Imported) -> None:
            refused = [f"Line {line} was left out: {why}" for line, why in imported.refused[:SHOWN_REFUSALS]]
            if len(imported.refused) > SHOWN_REFUSALS:
                refused.append(f"So were {len(imported.refused) - SHOWN_REFUSALS} more.")
            tell("Imported", "\n".join([_counts(Counter(change for _, change in imported.games)), *refused]))

        work = partial(import_file, self.app.journal, path, load_content)
        self.app.in_background(work, done, partial(tell, "Not imported"))

    def _back_up(self) -> None:
        def done(_: Backup) -> None:
            self.refresh()
            toast("The log is backed up.")

        self.app.in_background(self.app.journal.writer.back_up, done)

    def _choose_backup(self) -> None:
        FileChooser("Restore from a file", lambda path: self._ask_to_restore(path, path.name), (".sqlite",)).open()

    def _ask_to_restore(self, path: Path, name: str) -> None:
        question = f"Games and players' names go back as they were in {name}. Games played since are kept."
        ask("Restore this backup?", question, {"Restore it": partial(self._restore, path), "Not now": None})

    def _restore(self, path: Path) -> None:
        journal = self.app.journal

        def done(changes: Counter[str]) -> None:
            self.refresh()
            tell("Restored", _counts(changes))

        self.app.in_background(
            lambda: restore_backup(journal, read_backup(journal, path)),
            done,
            partial(tell, "Not restored"),
        )


def _counts(changes: Counter[str]) -> str:
    lines = [f"{words}: {changes[change]}" for change, words in CHANGES.items() if changes[change]]
    return "\n".join(lines) or "There were no games in it."
