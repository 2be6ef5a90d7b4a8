"""A scrolling column. Kivy's own holds every tap back until it is sure that no drag is meant; this one does not."""

from typing import Any

from kivy.clock import Clock
from kivy.input import MotionEvent
from kivy.properties import NumericProperty
from kivy.uix.stencilview import StencilView
from kivy.uix.widget import Widget

from companion.ui.theme import dp
from companion.ui.widgets.layout import Column

SLOP_DP = 12  # A finger that wanders less than this is still tapping.
WHEEL_DP = 60
BAR_DP = 10
GLIDE_KEPT = 0.04  # The share of its speed that a flicked list still has after a second.


class Scroll(StencilView):
    """Fills the room it is given. A child that wants a drag for itself sets `touch.ud["held"]`."""

    offset = NumericProperty(0)
    overflow = NumericProperty(0)

    def __init__(self, *children: Widget | None, gap: float = 8, centred: bool = False, **kw: Any) -> None:
        super().__init__(**kw)
        self.column = Column(*children, gap=gap)
        self.add_widget(self.column)
        self._centred = centred  # Contents that leave room to spare lie in the middle of it.
        self._speed = 0.0
        self._gliding = Clock.create_trigger(self._glide)
        place = Clock.create_trigger(self.do_layout, -1)
        self.bind(pos=place, size=place, offset=place)
        self.column.bind(height=place)
        place()

    def show(self, *children: Widget | None) -> None:
        """Replace the contents, staying scrolled as far as before."""
        self.column.show(*children)

    def reveal(self, widget: Widget) -> None:
        """Scroll just far enough to show a widget."""
        self.scroll_by(max(0, self.y - widget.y) if widget.top <= self.top else self.top - widget.top)

    def scroll_by(self, distance: float) -> None:
        self.offset = min(self.overflow, max(0, min(self.offset, self.overflow) + distance))

    def do_layout(self, *_: object) -> None:
        self.overflow = max(0, self.column.height - self.height)
        # The bar's lane is always kept: if the width hung on the overflow, wrapped text could flicker for ever.
        self.column.width = max(1, self.width - dp(BAR_DP))
        drop = max(0, self.height - self.column.height) / 2 if self._centred else 0
        self.column.pos = self.x, round(self.top - drop - self.column.height + min(self.offset, self.overflow))

    def _glide(self, elapsed_s: float) -> None:
        self.scroll_by(self._speed * elapsed_s)
        self._speed *= GLIDE_KEPT**elapsed_s
        if abs(self._speed) > dp(30) and 0 < self.offset < self.overflow:
            self._gliding()

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if not self.collide_point(*touch.pos):
            return False
        self._speed = 0.0
        if super().on_touch_down(touch) and touch.ud.get("held"):
            return True
        if touch.is_mouse_scrolling:
            self.scroll_by(dp(WHEEL_DP) * {"scrollup": 1, "scrolldown": -1}.get(touch.button, 0))
        else:
            touch.grab(self)
        return True

    def on_touch_move(self, touch: MotionEvent) -> bool:
        if touch.grab_current is not self:
            return bool(super().on_touch_move(touch))
        if self.overflow and (touch.ud.get("scrolled") or abs(touch.y - touch.oy) > dp(SLOP_DP)):
            touch.ud["scrolled"] = True
            self.scroll_by(touch.dy)
            self._speed = (self._speed + touch.dy / max(Clock.frametime, 1 / 60)) / 2
        return True

    def on_touch_up(self, touch: MotionEvent) -> bool:
        if touch.grab_current is not self:
            return bool(super().on_touch_up(touch))
        touch.ungrab(self)
        self._gliding()
        return True
