"""The pictures of what the camera found, on the page where the armies are confirmed."""

from kivy.uix.widget import Widget

from companion.kit.art.missions import crown
from companion.rules import Figure, kind_name
from companion.setup.lineup import Seen
from companion.ui import theme
from companion.ui.setup.figures.faces import called, photo
from companion.ui.setup.wizard import short
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Tappable, ToolButton
from companion.ui.widgets.layout import Column, Row
from companion.ui.widgets.pictures import Art, Icon
from companion.ui.widgets.text import Text

TILE_DP = 250  # The least width: a picture, two lines of text and a button.
NAME_DP = 76  # The width of the button that offers a name.


def _tile(seen: Seen, *words: Widget | None, on_tap: Act, name: str, colour: theme.Colour) -> Tappable:
    padding = dp(5), dp(4), dp(4), dp(7)
    return Tappable(photo(seen.crop), *words, on_tap=on_tap, name=name, colour=colour, padding=padding, gap=6)


def figure_tile(seen: Seen, figure: Figure, cost: str, pick: Act, offer: str, name: Act | None) -> Widget:
    """A figure of an army. A tap on it picks its kind. Its button gives it the name on `offer`, or changes its own."""
    about = short(kind_name(figure.kind)) if figure.name else cost
    title = Text(called(figure), "label" if figure.name else "small", one_line=True)
    words = Column(title, Text(about, "small", theme.SOFT_INK, one_line=True) if about else None, gap=0)
    colour = theme.WARN_WASH if figure.name else theme.CARD
    sign = Art(crown(), 26) if figure.king else None
    tile = _tile(seen, words, sign, on_tap=pick, name=f"Figure {seen.number}", colour=colour)
    icon, word = ("pencil", "Name") if figure.name else ("star", f"{offer}?")
    return Row(tile, ToolButton(icon, word, name, wide=NAME_DP, name=f"Name {seen.number}") if name else None, gap=2)


def spare_tile(seen: Seen, add: Act) -> Widget:
    """Something that is not counted. A tap makes it a figure."""
    return _tile(seen, Text("Add it", "small"), Icon("plus"), on_tap=add, name=f"Add {seen.number}", colour=theme.PAPER)
