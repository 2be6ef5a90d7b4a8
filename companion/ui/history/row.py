"""A game in the list. It draws itself: a page of nested widgets takes twice as long to open."""

from kivy.clock import Clock
from kivy.core.text import Label as CoreLabel
from kivy.graphics import Color, Rectangle

from companion.journal import Summary, day, result, who
from companion.rules.options import TITLES
from companion.ui import theme
from companion.ui.history.parts import ICON_DP, clipped, result_sign
from companion.ui.icons import icon
from companion.ui.paint import drawing_texture
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Tappable

PAD_DP = 12
LINE_DP = 24
LONGEST = 200  # Characters: more than fit on any screen.


class GameRow(Tappable):
    def __init__(self, game: Summary, on_tap: Act) -> None:
        super().__init__(on_tap=on_tap, name=f"Game {game.id}", tall=(2 * theme.sp(LINE_DP) + dp(PAD_DP)) / dp(1))
        self._sign = result_sign(game)
        outcome = clipped(result(game), 30)
        self.lines = (who(game), f"{outcome} • {TITLES[game.game]} • {day(game.local_start)}")
        self._labels: list[CoreLabel] = []
        self._draw_soon = Clock.create_trigger(self._draw, -1)
        self.bind(pos=self._draw_soon, size=self._draw_soon)

    def _draw(self, *_: object) -> None:
        left, middle = self.x + dp(2 * PAD_DP + ICON_DP), self.center_y + dp(1)
        width = int(self.right - dp(PAD_DP) - left)
        if width < dp(100):  # Not laid out yet.
            return
        if not self._labels or self._labels[0].text_size[0] != width:
            self._labels = [_label(self.lines[0], "label", width), _label(self.lines[1], "small", width)]
        names, facts = (label.texture for label in self._labels)
        name, colour = self._sign
        self.canvas.after.clear()
        with self.canvas.after:
            Color(*colour)
            corner = (self.x + dp(PAD_DP), middle - dp(ICON_DP / 2))
            Rectangle(texture=drawing_texture(icon(name), dp(ICON_DP)), pos=corner, size=(dp(ICON_DP), dp(ICON_DP)))
            Color(*theme.INK)
            Rectangle(texture=names, pos=(round(left), round(middle - dp(1))), size=names.size)
            Color(*theme.SOFT_INK)
            Rectangle(texture=facts, pos=(round(left), round(middle - dp(1) - facts.height)), size=facts.size)


def _label(text: str, style: theme.Style, width: int) -> CoreLabel:
    text = clipped(" ".join(text.replace("\0", "").split()), LONGEST)
    font = {"font_name": theme.font_for(text, style), "font_size": theme.font_px(style)}
    label = CoreLabel(text=text, text_size=(width, None), shorten=True, shorten_from="right", **font)
    label.refresh()
    return label
