"""A game in the list. It draws itself: a page of nested widgets takes twice as long to open."""

from kivy.clock import Clock
from kivy.core.text import Label as CoreLabel
from kivy.graphics import Color, Rectangle
from PIL.Image import Image

from companion.journal import Summary, day, family_rules, result, who
from companion.rules.options import TITLES
from companion.ui import theme
from companion.ui.games import GAME_SCREENS, sketch
from companion.ui.history.parts import ICON_DP, clipped, result_sign
from companion.ui.icons import icon
from companion.ui.paint import drawing_texture, image_texture
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Act, Tappable

PAD_DP = 12
LINE_DP = 22
THUMBNAIL_DP = (100, 68)
LONGEST = 200  # Characters: more than fit on any screen.


def thumbnail_px() -> tuple[int, int]:
    return round(dp(THUMBNAIL_DP[0])), round(dp(THUMBNAIL_DP[1]))


class GameRow(Tappable):
    def __init__(self, game: Summary, photo: Image | None, on_tap: Act) -> None:
        """Without a photo, it shows the game's mascot."""
        tall = max(THUMBNAIL_DP[1], 3 * theme.sp(LINE_DP) / dp(1)) + PAD_DP + 4
        super().__init__(on_tap=on_tap, name=f"Game {game.id}", tall=tall)
        self._sign, self._game = result_sign(game), game.game
        self.photo = image_texture(photo) if photo else None
        when = day(game.local_start) + ("" if game.by_hand else f", {game.local_start:%H:%M}")
        rules = family_rules(game.family, game.players)[:1]
        self.lines = (who(game), f"{clipped(result(game), 30)} • {' • '.join([TITLES[game.game], *rules])}", when)
        self._labels: list[CoreLabel] = []
        self._draw_soon = Clock.create_trigger(self._draw, -1)
        self.bind(pos=self._draw_soon, size=self._draw_soon)

    def _draw(self, *_: object) -> None:
        (wide, side), sign = thumbnail_px(), dp(ICON_DP)
        left, middle = self.x + dp(2 * PAD_DP) + wide, self.center_y + dp(1)
        width = int(self.right - dp(2 * PAD_DP) - sign - left)
        if width < dp(100):  # Not laid out yet.
            return
        if not self._labels or self._labels[0].text_size[0] != width:
            self._labels = [_label(line, "small" if n else "label", width) for n, line in enumerate(self.lines)]
        name, colour = self._sign
        self.canvas.after.clear()
        with self.canvas.after:
            Color(*theme.WHITE)
            picture = self.photo or drawing_texture(sketch(self._game, *GAME_SCREENS[self._game].mascot), side)
            across = wide if self.photo else side
            corner = round(self.x + dp(PAD_DP) + (wide - across) / 2), round(middle - side / 2)
            Rectangle(texture=picture, pos=corner, size=(across, side))  # A RoundedRectangle would turn it over.
            Color(*colour)
            corner = round(self.right - dp(PAD_DP) - sign), round(middle - sign / 2)
            Rectangle(texture=drawing_texture(icon(name), sign), pos=corner, size=(sign, sign))
            for n, label in enumerate(self._labels):
                Color(*(theme.SOFT_INK if n == 2 else theme.INK))
                y = middle + (1 - n) * theme.sp(LINE_DP) - label.texture.height / 2
                Rectangle(texture=label.texture, pos=(round(left), round(y)), size=label.texture.size)


def _label(text: str, style: theme.Style, width: int) -> CoreLabel:
    text = clipped(" ".join(theme.drawable(text).replace("\0", "").split()), LONGEST)
    font = {"font_name": theme.font_for(text, style), "font_size": theme.font_px(style)}
    label = CoreLabel(text=text, text_size=(width, None), shorten=True, shorten_from="right", **font)
    label.refresh()
    return label
