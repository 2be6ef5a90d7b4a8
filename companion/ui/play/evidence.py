"""Showing why the camera called or asked something, putting it right, and saving a bug report."""

from datetime import datetime
from functools import partial
from pathlib import Path

from kivy.uix.widget import Widget

from companion.play import intents
from companion.ui.play import cards, menus
from companion.ui.play.modes.mode import Host
from companion.ui.shell import Shell
from companion.ui.theme import dp
from companion.ui.widgets.buttons import ToolButton
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.files import FileChooser, sent_to_tablet
from companion.ui.widgets.layout import Column, Flow, Row
from companion.ui.widgets.pictures import Picture
from companion.ui.widgets.text import Text
from companion.userdata.files import write_atomically

PICTURE_DP = 250


def look_button(screen: Host, figure_id: str | None, words: str, detail: str = "") -> Widget | None:
    """For a call or a question about a figure, while a camera is watching."""
    is_filmed = screen.app.camera and screen.app.camera.footage
    look = partial(_show_evidence, screen, figure_id or "", words, detail)
    return ToolButton("camera", "Look", look) if figure_id and (is_filmed or detail) else None


def _show_evidence(screen: Host, figure_id: str, words: str, detail: str) -> None:
    footage = screen.app.camera and screen.app.camera.footage
    evidence = footage.evidence.get(figure_id) if footage else None
    pictures = zip(("Before", "After"), evidence.pictures(), strict=True) if evidence else ()
    sides = [
        Column(Text(title, "label", align="center"), Picture(image, size_hint_y=None, height=dp(PICTURE_DP)), gap=4)
        for title, image in pictures
    ]
    shown = Row(*sides) if sides else cards.hint("The camera has no picture of this.")
    exactly = cards.hint(f"For grown-ups: {detail}.") if detail else None
    dialog = Dialog("What the camera saw", Text(words), shown, exactly, wide=620)
    wrong = dialog.button("That was wrong", partial(that_was_wrong, screen))
    dialog.footer.show(wrong, dialog.button("OK", tone="primary"))
    dialog.open()


def that_was_wrong(screen: Host) -> None:
    """Offer the referee's likely corrections, then the general ones, and then the bug report."""
    app, shown, dialog = screen.app, screen.snapshot, Dialog("What really happened?", wide=560)
    likely = (
        dialog.button(text, partial(screen.ask, intents.Correct(text)), "chosen", align="left")
        for text in shown.corrections
    )
    undo = partial(screen.ask, intents.TakeBack())
    others = Flow(
        dialog.button("Take it back", undo, icon="undo", disabled=not shown.can_undo),
        dialog.button("Put a figure right", partial(menus.choose_figure, screen), icon="pencil"),
    )
    report = dialog.button("For grown-ups: save a bug report", partial(save_report, app), icon="save")
    dialog.body.show(*likely, others, report if app.camera and app.camera.footage else None)
    dialog.open()


def save_report(app: Shell) -> None:
    """Ask where, and write there the last minute of frames, as it was when this was called."""
    from companion.play.camera.bug_report import Draft

    camera, session = app.camera, app.session
    if not (session and camera and camera.footage):
        return
    draft = Draft(session, camera.footage.frames())

    def write(path: Path) -> Path:
        write_atomically(path, draft.to_bytes())
        return path

    def written(path: Path) -> None:
        if not sent_to_tablet(path):
            toast(f"Saved {path.name}, for a bug report. It was sent nowhere.")

    name = f"wrong-call-{datetime.now():%Y-%m-%d-%H%M}.zip"
    FileChooser(
        "Save the last minute", lambda path: app.in_background(partial(write, path), written), (".zip",), save_as=name
    ).open()
