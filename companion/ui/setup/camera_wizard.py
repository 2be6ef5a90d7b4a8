"""A wizard whose steps may open a camera and fit it to the table."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from calibration.table import Table
from companion.play.camera.service import CameraService
from companion.setup.camera.saved_table import save_table
from companion.ui.setup.wizard import Wizard
from companion.vision import is_browser

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class CameraWizard(Wizard):
    is_quick = True  # A camera and a table that are known already are used without asking.
    mid_game = False

    def __init__(self, app: Shell) -> None:
        super().__init__(app)
        self.table: Table | None = None  # Once it has been fitted, or found again, on this visit.
        self.wants_bare = True  # Whether to ask for a picture of the bare table, if it has none.
        self.camera_before = app.camera

    @property
    def usual_camera(self) -> str:
        """The SOURCE to use unless the players choose another, or nothing."""
        app = self.app
        return app.source or (app.settings.camera if app.settings.use_camera else "")

    def open_camera(self, spec: str, table: Table | None = None) -> None:
        self.drop_camera()
        camera = CameraService(spec, table)
        camera.start()
        self.app.set_camera(camera)
        if is_browser(spec):
            self.app.later(self.app.pair_phone)  # Once the next screen is up, since that closes all dialogs.

    def drop_camera(self) -> None:
        self.table = None
        self.app.set_camera(None)

    def adopt(self, table: Table, is_new: bool) -> None:
        """Use this table, and remember it."""
        self.table = table
        if self.app.camera:
            self.app.camera.set_table(table)
        if is_new:
            self.app.in_background(partial(save_table, table), lambda _: None)

    def choose_camera(self) -> None:
        """Go back to the list of cameras."""
        self.go(next(step for step in self.route() if step.lists_cameras), forward=False)

    def board_size(self) -> tuple[int, int]:
        """The columns and rows of the Dizzy Dancing board to look for."""
        raise NotImplementedError

    def without_camera(self) -> None:
        """The players would rather play by touch."""
        raise NotImplementedError

    def abandon(self) -> None:
        """A camera that was only looked through makes way for the one that was on before."""
        before = self.camera_before
        if self.app.camera is not before and self.table is None:
            self.drop_camera()
            if before:
                self.open_camera(before.spec, before.table)
        self.finish()

    def finish(self) -> None:
        """Give the game back to a camera that was already on. The play screen does that only for a new one."""
        if self.app.camera and self.app.camera is self.camera_before and self.app.session:
            self.app.camera.follow(self.app.session)
        super().finish()
