"""What the shell asks of each screen in its stack. It knows nothing of the shell, so that the shell can import it."""

from kivy.uix.boxlayout import BoxLayout
from kivy.uix.widget import Widget


class Layer(BoxLayout):
    """Keeps what it knows in attributes, and makes its widgets in `build`.

    `build` runs again on every return to the screen, and when the window turns or the text size changes.
    """

    def build(self) -> Widget:
        raise NotImplementedError

    def refresh(self) -> None:
        """Build the screen again."""
        self.clear_widgets()
        self.add_widget(self.build())
        self.on_parent(self, self.parent)

    def on_parent(self, _: object, shell: Widget | None) -> None:
        """Hand the widths down at once. Kivy would take a pass for each level, and set all the words again in each."""
        if shell:
            self.size = shell.size
            for widget in self.walk(restrict=True):
                if hasattr(widget, "do_layout"):
                    widget.do_layout()

    def enter(self) -> None:
        """The screen has been built and is showing: start timers and listeners here."""

    def leave(self) -> None:
        """The screen is covered or closed: stop them here."""

    def back(self) -> None:
        """Escape or the back button was pressed."""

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
