"""Showing why the camera called or asked something, and saving a bug report."""

from __future__ import annotations

from datetime import datetime
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from companion.ui import theme
from companion.ui.theme import dp
from companion.ui.widgets.buttons import ToolButton
from companion.ui.widgets.dialogs import Dialog, toast
from companion.ui.widgets.files import FileChooser, sent_to_tablet
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Picture
from companion.ui.widgets.text import Text
from companion.userdata.files import write_atomically

if TYPE_CHECKING:
    from companion.ui.shell import Shell

PICTURE_DP = 250


def can_report(app: Shell) -> bool:
    return bool(app.camera and app.camera.footage)


def look_button(app: Shell, figure_id: str | None, words: str) -> Widget | None:
    """For a call or a question about a figure, while a camera is watching."""
    if not (figure_id and can_report(app)):
        return None
    return ToolButton("camera", "Look", partial(show_evidence, app, figure_id, words))


def show_evidence(app: Shell, figure_id: str, words: str) -> None:
    footage = app.camera and app.camera.footage
    evidence = footage.evidence.get(figure_id) if footage else None
    pictures = zip(("Before", "After"), evidence.pictures(), strict=True) if evidence else ()
    sides = [
        Column(Text(title, "label", align="center"), Picture(image, size_hint_y=None, height=dp(PICTURE_DP)), gap=4)
        for title, image in pictures
    ]
    shown = Row(*sides) if sides else Text("The camera has no picture of this.", "small", theme.SOFT_INK)
    dialog = Dialog("What the camera saw", Text(words), shown, wide=620)
    dialog.footer.show(dialog.button("That was wrong", partial(save_report, app)), dialog.button("OK", tone="primary"))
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
            toast(f"Saved {path.name}, for a bug report. It was sent nowhere. Undo takes a wrong play back.")

    name = f"wrong-call-{datetime.now():%Y-%m-%d-%H%M}.zip"
    FileChooser(
        "Save the last minute", lambda path: app.in_background(partial(write, path), written), (".zip",), save_as=name
    ).open()
