"""The pictures of what the camera found, on the page where the armies are confirmed."""

from kivy.uix.widget import Widget

from companion.play.setup.lineup import Seen
from companion.ui import theme
from companion.ui.setup.wizard import aside
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Tappable, ToolButton
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Icon, Picture
from companion.ui.widgets.text import Text

TILE_DP = 200  # The least width: a picture, two lines of text and a button.
CROP_DP = 52


def crop_of(seen: Seen, side_dp: float = CROP_DP) -> Widget:
    return Picture(seen.crop, size_hint=(None, None), size=(dp(side_dp), dp(side_dp)))


def _tile(seen: Seen, *words: Widget | None, on_tap: Act, name: str, colour: theme.Colour) -> Tappable:
    padding = dp(5), dp(4), dp(4), dp(7)
    return Tappable(crop_of(seen), *words, on_tap=on_tap, name=name, colour=colour, padding=padding, gap=6)


def figure_tile(seen: Seen, kind: str, cost: str, change: Act, remove: Act) -> Widget:
    """A figure of an army. A tap on it changes its kind, and one on Drop leaves it out."""
    words = Column(Text(kind, "small", max_lines=2), aside(cost) if cost else None, gap=0)
    tile = _tile(seen, words, on_tap=change, name=f"Figure {seen.number}", colour=theme.CARD)
    return Row(tile, ToolButton("close", "Drop", remove, wide=48, name=f"Leave out {seen.number}"), gap=2)


def spare_tile(seen: Seen, add: Act) -> Widget:
    """Something that is not counted. A tap makes it a figure."""
    return _tile(seen, Text("Add it", "small"), Icon("plus"), on_tap=add, name=f"Add {seen.number}", colour=theme.PAPER)
