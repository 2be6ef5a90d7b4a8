"""Closing the window while the log holds play that is not on disk."""

from kivy.base import stopTouchApp

from companion.ui.shell import Shell
from companion.ui.widgets.dialogs import ask, dialogs


def offer_a_copy(app: Shell) -> None:
    from companion.ui.history.sharing import save_game

    for dialog in dialogs():
        dialog.close()
    answers = {"Save a copy": lambda: save_game(app, None, "json"), "Close anyway": stopTouchApp, "Stay": None}
    advice = "Save a copy on another drive, and import it later from History."
    ask("Some play is not saved", f"{app.journal.trouble} {advice}", answers)
