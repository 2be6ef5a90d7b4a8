"""What the steps of a game's set-up share: the choices so far, the content, and the table."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.journal import veterans
from companion.rules import Content, Point, Setup, Terrain
from companion.setup import placement
from companion.setup.draft import SetupDraft, load_draft, save_draft
from companion.setup.from_camera import field_of
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.widgets.dialogs import toast
from companion.userdata.content_files import load_content

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class GameWizard(CameraWizard):
    def __init__(self, app: Shell, rematch: Setup | None) -> None:
        super().__init__(app)
        self.is_rematch = rematch is not None
        self.in_secret = False  # With a camera: the armies are built on the screen first, and not just put down.
        self._borrowed = {each.kind: each for each in rematch.creatures} if rematch else {}
        self.take_content(load_content())
        self.mistakes = list(self.content.mistakes)
        try:
            self.draft = load_draft()
        except CompanionError as error:
            self.draft = SetupDraft()
            self.mistakes.append(str(error))
        self.known = app.journal.players()
        self.clear_table()

    def take_content(self, content: Content) -> None:
        """A rematch keeps any creature of the last game's that is in no file here."""
        self.content: Content = replace(content, creatures=self._borrowed | content.creatures)

    def reload_content(self, gone: str = "") -> None:
        """A content file was written, or the kind that is `gone` was removed."""
        self._borrowed.pop(gone, None)
        self.take_content(load_content())

    def ground(self) -> tuple[Point, ...]:
        """The field: as the players drew it, or else as the camera's markers span it."""
        if self.field or self.table is None or self.draft.way != "camera":
            return self.field
        # Markers that lie askew give the field many short sides, and a Dice Skirmish army needs a whole one.
        field = field_of(self.table)
        return placement.squared(field) if self.draft.ruleset.starts_on_edges else field

    def setup(self) -> Setup:
        """The game as chosen so far, fitted to the table, with nothing placed."""
        return self.draft.setup(self.content, self.ground())

    def clear_table(self) -> None:
        self.field: tuple[Point, ...] = ()
        self.terrain: tuple[Terrain, ...] = ()
        self.places: dict[str, Point] = {}

    @property
    def may_use_camera(self) -> bool:
        return not self.app.no_camera or self.app.camera is not None

    def begin(self, setup: Setup, portraits: Mapping[str, Any] | None = None) -> None:
        """Start the game, and remember how it was set up."""
        if self.draft.way != "camera":
            self.drop_camera()
        self.app.begin(setup, portraits)
        self.draft.keep()
        for player in setup.players:
            self.draft.veterans |= {each.id: each.name for each in veterans(self.app.journal, player.name)}
        try:
            save_draft(self.draft)
        except CompanionError as error:
            toast(str(error), bad=True)
