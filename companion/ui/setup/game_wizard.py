"""What the steps of a game's set-up share: the choices so far, the content, and the table."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec.structs import replace

from companion.errors import CompanionError
from companion.play.setup.draft import SetupDraft, load_draft, save_draft
from companion.rules import Content, Point, Setup, Terrain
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

    def clear_table(self) -> None:
        self.field: tuple[Point, ...] = ()
        self.terrain: tuple[Terrain, ...] = ()
        self.places: dict[str, Point] = {}

    @property
    def may_use_camera(self) -> bool:
        return not self.app.no_camera or self.app.camera is not None

    def begin(self, setup: Setup) -> None:
        """Start the game, and remember how it was set up."""
        if self.draft.way != "camera":
            self.drop_camera()
        self.app.begin(setup)
        try:
            save_draft(self.draft)
        except CompanionError as error:
            toast(str(error), bad=True)
