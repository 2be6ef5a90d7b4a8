"""What every screen is."""

from kivy.uix.widget import Widget

from companion.ui.layer import Layer
from companion.ui.shell import Shell
from companion.ui.theme import dp
from companion.ui.widgets.buttons import ToolButton
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.text import Text


class Screen(Layer):
    """A layer that knows the app, and the usual layouts."""

    def __init__(self, app: Shell) -> None:
        super().__init__()
        self.app = app

    def back(self) -> None:
        self.app.back()

    def page(self, title: str, *body: Widget | None, tools: tuple[Widget, ...] = ()) -> Widget:
        """The usual layout: a back button, the title and any tools, above the body. One part of it should fill."""
        bar = Row(ToolButton("back", "Back", self.back, wide=54), Text(title, "title", one_line=True), *tools, gap=12)
        return Column(bar, *body, fill=True, gap=10, padding=(dp(14), dp(10)))

    def split(self, first: Widget, second: Widget, share: float = 0.5) -> Widget:
        """Two panes that fill the room: side by side in landscape, one above the other in portrait."""
        for pane, part in ((first, share), (second, 1 - share)):
            pane.size_hint = (part, 1) if self.app.landscape else (1, part)
        return (Row if self.app.landscape else Column)(first, second, fill=True, gap=12)
