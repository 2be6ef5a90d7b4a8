"""Making the printed kit."""

from __future__ import annotations

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from kivy.uix.widget import Widget

from companion.kit.pdf.printing import FIRST_GAME, PARTS, page_count, write_kit
from companion.rules.spelling import counted
from companion.ui import theme
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Button, Choice, Toggle
from companion.ui.widgets.dialogs import Dialog, ask, tell, toast
from companion.ui.widgets.files import FileChooser, open_outside, sent_to_tablet
from companion.ui.widgets.layout import Column, Flow
from companion.ui.widgets.pictures import Meter
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text
from companion.userdata.content_files import load_content

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class PrintScreen(Screen):
    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self._wanted = {name: name in FIRST_GAME for name in PARTS}
        self._content = load_content()

    @property
    def _only(self) -> tuple[str, ...]:
        """The parts to print. None are named for the whole kit, which has a cover."""
        return () if all(self._wanted.values()) else tuple(name for name, wanted in self._wanted.items() if wanted)

    def build(self) -> Widget:
        app = self.app
        paper = Choice(
            {"a4": "A4", "letter": "US Letter"}, app.settings.paper, lambda to: app.change_settings(paper=to)
        )
        parts = (
            Column(
                Toggle(title, self._wanted[name], partial(self._want, name)),
                Text(about, "small", theme.SOFT_INK),
                gap=2,
            )
            for name, (title, about) in PARTS.items()
        )
        advice = Text("Print at actual size: “fit to page” shrinks the markers, and every finger with them.")
        self._bundles, self._foot = Flow(), Column()
        self._show_count()
        page = Scroll(self._bundles, advice, paper, Flow(*parts, cell=400, gap=12), gap=12)
        return self.page("Print the kit", page, self._foot)

    def _show_count(self) -> None:
        wanted = {name for name, is_wanted in self._wanted.items() if is_wanted}
        self._bundles.show(
            *(
                Button(title, partial(self._want_only, names), "chosen" if wanted == set(names) else "plain")
                for title, names in (("First game", FIRST_GAME), ("Everything", PARTS))
            )
        )
        pages = page_count(self._only, self.app.journal.players(), self._content) if wanted else 0
        self._foot.show(
            Button(f"Make the PDF: {counted(pages, 'page')}", self._choose_file, "primary", "print", tall=60)
        )

    def _want(self, name: str, is_wanted: bool) -> None:
        self._wanted[name] = is_wanted
        self._show_count()

    def _want_only(self, names: Collection[str]) -> None:
        self._wanted = {name: name in names for name in PARTS}
        self.refresh()

    def _choose_file(self) -> None:
        if any(self._wanted.values()):
            FileChooser("Where shall it go?", self._write, (".pdf",), "indignity-kit.pdf").open()
        else:
            toast("Switch on at least one part to print.", bad=True)

    def _write(self, path: Path) -> None:
        paper, players = self.app.settings.paper, self.app.journal.players()
        only = self._only

        def done(pages: int) -> None:
            waiting.close()
            if sent_to_tablet(path):
                return
            text = f"{counted(pages, 'page')}, saved as {path}"
            ask("Ready to print", text, {"Open it": partial(open_outside, path), "Later": None})

        def failed(why: str) -> None:
            waiting.close()
            tell("The kit was not made", why)

        def show_progress(drawn: int, pages: int) -> None:
            meter.value, count.text = drawn / pages, f"Page {drawn} of {pages}"

        meter, count = Meter(), Text("Sharpening the pencils", colour=theme.SOFT_INK)
        waiting = Dialog("Making the kit", meter, count).open()
        progress = partial(self.app.later, show_progress)
        self.app.in_background(
            lambda: write_kit(path, paper, players, self._content, only=only, progress=progress), done, failed
        )
