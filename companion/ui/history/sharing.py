"""Taking one game, or all of them, out of the app."""

from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.journal import Journal, Summary
from companion.ui.history.parts import aside
from companion.ui.history.photos import pixels_of
from companion.ui.shell import Shell
from companion.ui.theme import dp
from companion.ui.widgets.dialogs import Dialog, ask, toast
from companion.ui.widgets.files import FileChooser, open_outside, sent_to_tablet
from companion.ui.widgets.layout import Column
from companion.ui.widgets.pictures import Picture

QR_SIDE_DP = 440  # As large as fits on the smallest screen, since the code is a fine one.
TO_LOOK_AT = {"html": "report", "poster": "poster"}
FORMATS = {
    "json": ("Everything (JSON)", "Loses nothing, and can be imported on another tablet."),
    "game": ("The moves (notation)", "Plain text, for people to read and change."),
    "csv": ("A spreadsheet (CSV)", "A row for each move."),
}


def choose_format(app: Shell, game: Summary) -> None:
    dialog = Dialog("Export this game")

    def offer(form: str) -> Widget:
        title, hint = FORMATS[form]
        button = dialog.button(title, partial(save_game, app, game, form))
        return Column(button, aside("A row for each player." if game.by_hand and form == "csv" else hint), gap=2)

    dialog.body.show(*(offer(form) for form in FORMATS if not (game.by_hand and form == "game")))
    dialog.open()


def save_game(app: Shell, game: Summary | None, form: str, log: Journal | None = None) -> None:
    """Ask where, and write a game's file there; or without a game, the whole log's. `log` is the app's if not given."""
    from companion.exports.saving import exported
    from companion.journal import file_name, format_of, save_export

    def write(path: Path) -> Path:
        journal = log or app.journal
        save_export(journal, path, exported(journal, game, format_of(form, None), paper=app.settings.paper))
        return path

    def written(path: Path) -> None:
        if sent_to_tablet(path):
            return
        if form in TO_LOOK_AT:
            ask(
                f"The {TO_LOOK_AT[form]} is saved", str(path), {"Open it": partial(open_outside, path), "Not now": None}
            )
        else:
            toast(f"Saved {path.name} in {path.parent.name or path.parent}")

    def chosen(path: Path) -> None:
        toast("Saving…")
        app.in_background(partial(write, path), written)

    name = file_name(game, form)
    FileChooser("Save as", chosen, (Path(name).suffix,), save_as=name).open()


def show_qr(app: Shell, game: Summary) -> None:
    from companion.journal import link, qr_png

    code = Picture(pixels_of(qr_png(link(app.journal, game.id))), size_hint_y=None, height=dp(QR_SIDE_DP))
    Dialog("Send to BG Stats", code, aside("Point the camera of a phone that has BG Stats at this.")).open()
