"""What the camera adds to the play screen: its picture under the figures, and where a finger points."""

from __future__ import annotations

from typing import TYPE_CHECKING

from companion.rules import options
from companion.ui import theme
from companion.ui.play.modes.mode import Host
from companion.ui.table.marks import Mark, Tag, Trail

if TYPE_CHECKING:
    from companion.play.camera.pointer import Pointing


class LiveCamera:
    """Both change with no update from the game, so the screen polls."""

    def __init__(self, screen: Host) -> None:
        self.photo: object = None  # The one that the table shows. Clear it when the table is made afresh.
        self._screen = screen
        self._pointing: Pointing | None = None

    def poll(self, table_shows: bool) -> None:
        """Show the newest picture, and select a figure that is newly pointed at."""
        screen, camera = self._screen, self._screen.app.camera
        photo = camera.overhead() if camera and table_shows and options.uses_positions(screen.state.setup) else None
        if photo is not self.photo:
            self.photo = photo
            screen.table.show_photo(*(photo or (None,)))
        before, self._pointing = self._pointing, camera.pointing if camera else None
        if before != self._pointing:
            pointed = self._pointing and self._pointing.figure
            if pointed and pointed != (before and before.figure) and pointed in screen.state.figures:
                screen.mode.select(pointed)
            screen.update()

    def marks(self) -> list[Mark]:
        """The length of a finger that is laid on the table."""
        laid = self._pointing.laid_mm if self._pointing else None
        return [Trail(laid, theme.SKY, arrow=True), Tag(laid[0], "1 finger", theme.GOLD)] if laid else []
