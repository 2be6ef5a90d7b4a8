"""A double tap counts once, anywhere in the app. Its second half would land on whatever the first brought up."""

import math
from time import monotonic

from kivy.clock import Clock
from kivy.input import MotionEvent

from companion.ui.theme import dp
from companion.ui.widgets.buttons import control_at
from companion.ui.widgets.scroll import SLOP_DP

DOUBLE_TAP_S = 0.4  # A child's two taps are up to 0.3 s apart. Nobody reads a new button and taps it so soon.
SAME_PLACE_DP = 32  # About as far as a finger strays between them.
CONFIRMING_KEYS = ("e", "enter", "space")


class DoubleTaps:
    """Hears the window's touches before any widget does. Only a control that `repeats` takes both taps."""

    def __init__(self) -> None:
        self.within_s = DOUBLE_TAP_S
        self._tap: MotionEvent | None = None
        self._lifted_s = self._answered_s = self._key_s = -math.inf
        self._key = ""

    def on_down(self, _window: object, touch: MotionEvent) -> bool:
        """True swallows the touch."""
        control, first = control_at(*touch.pos), self._tap
        touch.ud["repeats"] = control.name if control and control.repeats else None
        if first is None or touch.is_mouse_scrolling or math.dist(first.opos, touch.pos) > dp(SAME_PLACE_DP):
            return False
        is_soon = monotonic() - self._answered_s < self.within_s
        is_blind = self.within_s > 0 and touch.ud.get("seen_s", math.inf) < self._lifted_s  # A tablet's picture lags.
        is_repeat = touch.ud["repeats"] is not None and touch.ud["repeats"] == first.ud.get("repeats")
        touch.ud["swallowed"] = swallowed = (is_soon or is_blind) and not is_repeat
        return swallowed

    def on_up(self, _window: object, touch: MotionEvent) -> None:
        if not (touch.ud.get("swallowed") or touch.is_mouse_scrolling):
            self._tap = touch if math.dist(touch.opos, touch.pos) <= dp(SLOP_DP) else None
            self._lifted_s = self._answered_s = monotonic()
            Clock.schedule_once(self._answered)

    def _answered(self, _: float) -> None:
        """A slow computer reads the second tap only once it has drawn what came of the first."""
        self._answered_s = monotonic()

    def is_second_key(self, name: str) -> bool:
        """Whether a key that confirms something has been struck twice, or is held down."""
        now_s = monotonic()
        is_second = name == self._key and name in CONFIRMING_KEYS and now_s - self._key_s < self.within_s
        self._key, self._key_s = name, now_s
        return is_second
