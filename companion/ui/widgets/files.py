"""Choosing a file to open or a place to save one, and handing a file to the computer's own viewer."""

import webbrowser
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs

from companion.ui import stage, theme
from companion.ui.widgets.buttons import Button, ToolButton
from companion.ui.widgets.dialogs import Dialog, ask, clear_toast, tell, toast
from companion.ui.widgets.entry import Entry, ask_text
from companion.ui.widgets.layout import Row
from companion.ui.widgets.text import Text

PAGE = 40  # Entries listed at a time, so that a huge folder opens at once.


def documents() -> Path:
    """Where the chooser starts."""
    folder = platformdirs.user_documents_path()
    return folder if folder.is_dir() else Path.home()


class FileChooser(Dialog):
    """Opens a file with one of the `suffixes` (any, if none is given), or with `save_as` names a new one.

    It never shows on a tablet, which may not see the disk: a file to save is then for `sent_to_tablet`.
    """

    secret = True

    def __init__(
        self,
        title: str,
        on_choose: Callable[[Path], object],
        suffixes: tuple[str, ...] = (),
        save_as: str | None = None,
        folder: Path | None = None,
    ) -> None:
        super().__init__(title, wide=640)
        self._on_choose, self._suffixes, self._name = on_choose, suffixes, save_as
        self._folder = folder or documents()
        if save_as is not None:
            self.footer.show(Button("Save here", self._save, "primary", "save"))
        self._list(self._folder)

    def open(self) -> Dialog:
        if stage.tablet and self._name is not None:
            self._on_choose(stage.tablet.outbox / Path(self._name).name)
        elif not refused_on_tablet():
            super().open()
        return self

    def _list(self, folder: Path, count: int = PAGE) -> None:
        try:
            entries = sorted((not path.is_dir(), path.name.casefold(), path) for path in folder.iterdir())
        except OSError as error:
            toast(f"Cannot open {folder}: {error.strerror}. Choose another folder.", bad=True)
            if self.body.column.children:
                return
            entries = []
        self._folder = folder
        rows = [
            (path, is_file)
            for is_file, name, path in entries
            if not name.startswith(".") and (not is_file or not self._suffixes or name.endswith(self._suffixes))
        ]
        if count == PAGE:
            self.body.offset = 0
        self.body.show(
            None if self._name is None else Entry(self._name, partial(setattr, self, "_name"), "File name"),
            Row(
                ToolButton(
                    "up",
                    "Up",
                    partial(self._list, folder.parent),
                    name="Folder above",
                    disabled=folder.parent == folder,
                ),
                Text(str(folder), "small", theme.SOFT_INK),
                ToolButton(
                    "pencil",
                    "Type",
                    lambda: ask_text("Folder or file", str(folder), self._typed, 1000),
                    name="Type a path",
                ),
            ),
            *(
                Button(path.name, partial(self._go, path), icon="file" if is_file else "folder", align="left")
                for path, is_file in rows[:count]
            ),
            Button("Show more", partial(self._list, folder, count + PAGE)) if len(rows) > count else None,
            None if rows else Text("Nothing here.", colour=theme.SOFT_INK, align="center"),
        )

    def _typed(self, text: str) -> None:
        self._go(Path(text.strip('"').replace("~", str(Path.home()), text.startswith("~"))))

    def _go(self, path: Path) -> None:
        if not _is_file(path):
            self._list(path)
        elif self._name is None:
            self._finish(path)
        else:
            self._name = path.name
            self._list(path.parent)

    def _save(self) -> None:
        name = (self._name or "").strip()
        if not name:
            toast("Give the file a name first.", bad=True)
            return
        if self._suffixes and not name.casefold().endswith(self._suffixes):
            name += self._suffixes[0]
        path = self._folder / name
        if _is_file(path):
            ask("Replace it?", f"{name} is already there.", {"Replace": partial(self._finish, path), "Keep it": None})
        else:
            self._finish(path)

    def _finish(self, path: Path) -> None:
        self.close()
        self._on_choose(path)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # A name too long, or a folder that may not be read.
        return False


def refused_on_tablet() -> bool:
    """Whether a tablet is the screen, in which case it is told that the computer's files are closed to it."""
    if stage.tablet:
        tell("Use the computer for this", "A tablet cannot look through the computer's files.")
    return stage.tablet is not None


def sent_to_tablet(path: Path) -> bool:
    """Call it once a chosen file is written. If the file was for a tablet, the tablet downloads it."""
    if stage.tablet is None or path.parent != stage.tablet.outbox:
        return False
    clear_toast()
    stage.tablet.download(path)
    return True


def open_outside(path: Path) -> None:
    """Show a file or folder in whatever the computer opens it with."""
    if not refused_on_tablet() and not webbrowser.open(path.resolve().as_uri()):
        toast(f"Nothing here can open it. It is saved as {path}", bad=True)
