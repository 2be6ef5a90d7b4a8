"""Scraps of paper that flutter down over a widget, once."""

import math
import random

from kivy.clock import Clock
from kivy.uix.widget import Widget

from companion.ui import theme
from companion.ui.table import pen
from companion.ui.theme import Colour, dp

SCRAPS = 60
FALL_S = 4.0  # Until the slowest has left the bottom of the page.


def throw_confetti(page: Widget, colour: Colour) -> None:
    colours = (colour, colour, theme.GOLD, theme.WHITE)
    scraps = [(random.random(), random.random(), random.uniform(1.5, 2.4)) for _ in range(SCRAPS)]
    elapsed_s = 0.0

    def flutter(step_s: float) -> bool:
        nonlocal elapsed_s
        elapsed_s += step_s
        page.canvas.after.clear()
        if elapsed_s >= FALL_S or page.get_root_window() is None:
            return False
        with page.canvas.after:
            for number, (across, lateness, speed) in enumerate(scraps):
                sway = elapsed_s * 3 * speed + number
                x = page.x + across * page.width + dp(18) * math.sin(sway)
                y = page.top + page.height * (lateness * 0.45 - speed * elapsed_s / FALL_S)
                pen.box(x, y, dp(14), dp(3 + 11 * abs(math.cos(sway))), colours[number % len(colours)])
        return True

    Clock.schedule_interval(flutter, 1 / 30)
