"""What every screen is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget

from companion.ui.theme import dp
from companion.ui.widgets.buttons import ToolButton
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.text import Text

if TYPE_CHECKING:
    from companion.ui.shell import Shell


class Screen(BoxLayout):
    """Keeps what it knows in attributes, and makes its widgets in `build`.

    `build` runs again on every return to the screen, and when the window turns or the text size changes.
    """

    def __init__(self, app: Shell) -> None:
        super().__init__()
        self.app = app

    def build(self) -> Widget:
        raise NotImplementedError

    def refresh(self) -> None:
        """Build the screen again."""
        self.clear_widgets()
        self.add_widget(self.build())

    def enter(self) -> None:
        """The screen has been built and is showing: start timers and listeners here."""

    def leave(self) -> None:
        """The screen is covered or closed: stop them here."""

    def back(self) -> None:
        """Escape or the back button was pressed."""
        self.app.back()

    @property
    def version(self) -> int | None:
        """The version of the game that is on show, if one is. A tablet's tap on a picture of another is dropped."""
        return None

    @property
    def secret(self) -> bool:
        """Whether it is showing something that only the player who holds the screen may see."""
        return False

    def conceal(self) -> None:
        """Another device has become the screen: put the secret away."""

    def key(self, name: str) -> bool:
        """Take a key press, such as "e", "left" or "ctrl+z", and say whether it meant anything."""
        return False

    def page(self, title: str, *body: Widget | None, tools: tuple[Widget, ...] = ()) -> Widget:
        """The usual layout: a back button, the title and any tools, above the body. One part of it should fill."""
        bar = Row(ToolButton("back", "Back", self.back, wide=54), Text(title, "title", one_line=True), *tools, gap=12)
        return Column(bar, *body, fill=True, gap=10, padding=(dp(14), dp(10)))

    def split(self, first: Widget, second: Widget, share: float = 0.5) -> Widget:
        """Two panes that fill the room: side by side in landscape, one above the other in portrait."""
        for pane, part in ((first, share), (second, 1 - share)):
            pane.size_hint = (part, 1) if self.app.landscape else (1, part)
        return (Row if self.app.landscape else Column)(first, second, fill=True, gap=12)
