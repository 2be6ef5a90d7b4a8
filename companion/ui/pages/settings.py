"""The settings screen."""

from kivy.uix.widget import Widget

from companion import __version__
from companion.ui import theme
from companion.ui.screen import Screen
from companion.ui.widgets.buttons import Choice, Toggle
from companion.ui.widgets.layout import Card, Flow
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text
from companion.userdata.home import home
from companion.voice.speaker import GET_A_VOICE, NO_VOICE

_KEYS = (
    "Tab picks a button, Enter presses it, Escape goes back, and F11 fills the screen.\n"
    "In a game: N and P jump from figure to figure, the arrows move the cursor, and Space taps there. "
    "E ends the turn, Ctrl+Z undoes, Ctrl+Y redoes, 1 to 6 are dice, R is the ruler, L the lasso, "
    "V turns the view, +, - and 0 zoom, and M mutes."
)


class SettingsScreen(Screen):
    def build(self) -> Widget:
        settings, change = self.app.settings, self.app.change_settings

        def sound(on: bool) -> None:
            change(sound=on)
            self.app.chime("turn")

        def voice(level: str) -> None:
            change(voice=level)
            self.app.voice.say("Let the indignities begin!")

        def card(title: str, control: Widget, about: str) -> Widget:
            return Card(Text(title, "heading"), control, Text(about, "small", theme.SOFT_INK))

        sizes = Choice(
            {size: size.title() for size in theme.TEXT_SIZES}, settings.text_size, lambda to: change(text_size=to)
        )
        dice = Choice({True: "The app", False: "We do"}, settings.app_rolls, lambda rolls: change(app_rolls=rolls))
        voices = Choice({"off": "Off", "calls": "Calls only", "all": "Everything"}, settings.voice, voice)
        about_voice = f"{NO_VOICE} {GET_A_VOICE}" if self.app.voice.is_missing else "So that eyes stay on the paper."
        photos = Toggle("A photo each turn", settings.photos, lambda on: change(photos=on))
        cards = Flow(
            card("Text size", sizes, "Choose one that you can read from your chair."),
            card("Who rolls the dice?", dice, "An electric die that is plugged in always rolls for itself."),
            card("The voice", voices, about_voice),
            card("Noises", Toggle("Sound", settings.sound, sound), "Off silences the voice too."),
            cell=380,
            gap=12,
        )
        about = Text(f"Version {__version__}. Games and settings are kept in {home()}", "small", theme.SOFT_INK)
        grown_ups = (
            Text("For grown-ups", "title"),
            card("History", photos, "Photos of the table stay on this computer."),
            Card(Text("Keyboard", "heading"), Text(_KEYS, "small")),
            about,
        )
        return self.page("Settings", Scroll(cards, *grown_ups, gap=12))
