"""Drives the real window with touches and keys, and looks at what it shows. Import it before anything that draws."""

import gc
import itertools
import math
import os
import time
from pathlib import Path

from companion.ui.environment import prepare

os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
os.environ.setdefault("SDL_AUDIODRIVER", "dummy")
os.environ.setdefault("KCFG_GRAPHICS_MAXFPS", "0")
os.environ.setdefault("LP_NUM_THREADS", "1")
os.environ.setdefault("SDL_NO_SIGNAL_HANDLERS", "1")  # SDL would swallow the signal that stops a test run.
prepare(size_px=(2048, 2048))  # An off-screen window can shrink, but never grow past its first size.

# ruff: noqa: E402
from kivy.base import EventLoop
from kivy.clock import Clock
from kivy.core.window import Keyboard, Window
from kivy.graphics.opengl import GL_RGBA, GL_UNSIGNED_BYTE, glReadPixels
from kivy.input import MotionEvent
from kivy.lang import Builder
from kivy.metrics import Metrics
from PIL import Image

from companion.ui.app import launch
from companion.ui.keys import ancestors
from companion.ui.play.panel.scoreboard import Scoreboard
from companion.ui.table.view import TableView
from companion.ui.theme import TARGET_DP, dp
from companion.ui.widgets.buttons import Tappable
from companion.ui.widgets.dialogs import Toast, dialogs
from companion.ui.widgets.entry import Field
from companion.ui.widgets.pictures import Art, Meter, Picture
from companion.ui.widgets.scroll import Scroll
from companion.ui.widgets.text import Text

LANDSCAPE, PORTRAIT, HIDPI = (1024, 600, 1), (600, 1024, 1), (2048, 1200, 2)
SHAPES = [(*LANDSCAPE, "normal"), (*PORTRAIT, "normal"), (*LANDSCAPE, "huge"), (*PORTRAIT, "huge"), (*HIDPI, "large")]
PATIENCE_S = 300  # Only a hang takes this long.
_ids = itertools.count()


class Finger(MotionEvent):
    """One touch, from down to up."""

    def __init__(self, x, y, button=None):
        super().__init__("test", next(_ids), (x, y), is_touch=True, type_id="touch")
        self.profile = ["pos", "button"] if button else ["pos"]
        self.button = button
        EventLoop.post_dispatch_input("begin", self)

    def depack(self, args):
        self.sx, self.sy = args[0] / (Window.width - 1), args[1] / (Window.height - 1)
        super().depack(args)

    def slide(self, x, y):
        self.dispatch_done()
        self.move((x, y))
        EventLoop.post_dispatch_input("update", self)

    def lift(self):
        self.update_time_end()
        EventLoop.post_dispatch_input("end", self)


class Driver:
    """`app` is the shell. The arguments are those of companion.ui.app.launch."""

    def __init__(self, **arguments):
        EventLoop.ensure_window()
        self._size(*LANDSCAPE)
        self.app = launch(**arguments)
        self.app.taps.within_s = 0  # However fast the test runs, its taps are single but for `double_tap_at`.
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.app.close()
        for child in list(Window.children):
            Window.remove_widget(child)
        gc.collect()

    def frame(self):
        """One turn of Kivy's loop, but for the painting, which is slow without a graphics card."""
        Clock.tick()
        Builder.sync()
        Clock.tick_draw()
        Builder.sync()

    def settle(self):
        """Let layout, and any work in the background, finish."""
        for _ in range(3):
            if self.app.session:
                self.app.session.wait()
            self.frame()
        if self.app.working:
            self.wait_for(lambda: not self.app.working)

    def wait_for(self, condition):
        """Run until a function gives something true, or until some text is showing."""
        check = condition if callable(condition) else lambda: self.sees(condition)
        deadline = time.monotonic() + PATIENCE_S
        while not check():
            assert time.monotonic() < deadline, f"gave up waiting for {condition}; showing {self.texts()}"
            time.sleep(0.02)
            self.frame()
        self.settle()

    def _size(self, width, height, density):
        Metrics.density = density
        Window.size = width, height
        Window._size = width, height
        Window.dispatch("on_resize", width, height)
        Window.property("size").dispatch(Window)

    def resize(self, width, height, density=1, text_size=None):
        self._size(width, height, density)
        if text_size:
            self.app.change_settings(text_size=text_size)
        self.settle()

    def widgets(self, kind=object):
        """Those of the top dialog, or else of the screen, in reading order."""
        layer = next(iter(dialogs()), self.app.screen)
        return [widget for widget in layer.walk(restrict=True) if isinstance(widget, kind)]

    def texts(self):
        toasts = [child.text for child in Window.children if isinstance(child, Toast)]
        return [label.text for label in self.widgets(Text)] + toasts

    def sees(self, text):
        return any(text in shown for shown in self.texts())

    def buttons(self):
        """The names of those that can be tapped."""
        return [_names(button)[0] for button in self.widgets(Tappable) if not button.disabled]

    def find(self, text, index=0):
        """The button or line to type on that has this name or text, or failing that, one that contains it."""
        targets = self.widgets((Tappable, Field))
        found = [each for each in targets if text in _names(each)]
        found = found or [each for each in targets if any(text in name for name in _names(each))]
        assert found, f"nothing to tap called {text!r} among {[_names(each) for each in targets]}"
        return found[index]

    def tap(self, target, index=0):
        """Tap a widget, or one found by its text, after scrolling it into view."""
        widget = self.find(target, index) if isinstance(target, str) else target
        assert not widget.disabled, f"{target} is disabled"
        for holder in ancestors(widget):
            if isinstance(holder, Scroll):
                holder.reveal(widget)
                self.frame()
        self.tap_at(*widget.center)

    def tap_at(self, x, y):
        Finger(x, y).lift()
        self.settle()

    def double_tap_at(self, x, y):
        """The second tap comes as soon as the screen has answered the first."""
        self.tap_at(x, y)
        self.app.taps.within_s = math.inf
        self.tap_at(x + 3, y - 2)
        self.app.taps.within_s = 0

    def drag(self, *points_px):
        finger = Finger(*points_px[0])
        for (x, y), (to_x, to_y) in itertools.pairwise(points_px):
            for step in range(1, 5):
                finger.slide(x + (to_x - x) * step / 4, y + (to_y - y) * step / 4)
                self.frame()
        finger.lift()
        self.settle()

    @property
    def table(self):
        return self.widgets(TableView)[0]

    def tap_figure(self, figure_id):
        self.tap_at(*self.table.where(figure_id))

    def pick_from_scoreboard(self, figure_id):
        left, bottom, right, top = self.widgets(Scoreboard)[0].cells[figure_id]
        self.tap_at((left + right) / 2, (bottom + top) / 2)

    def tap_table(self, point_mm):
        self.tap_at(*self.table.to_px(point_mm))

    def drag_table(self, *points_mm):
        self.drag(*map(self.table.to_px, points_mm))

    def press(self, key, *modifiers):
        code = Keyboard.keycodes[key]
        Window.dispatch("on_key_down", code, 0, key if len(key) == 1 else None, list(modifiers))
        Window.dispatch("on_key_up", code, 0)
        self.settle()

    def type(self, text, into=None):
        """Replace what is on the line with this hint, or else on the one that has the keyboard."""
        if into:
            self.tap(into)
        next(field for field in self.widgets(Field) if field.focus).select_all()
        self.press("backspace")
        Window.dispatch("on_textinput", text)
        self.settle()

    def paint(self):
        Window.dispatch("on_draw")

    def screenshot(self, path=None):
        self.settle()
        self.paint()
        pixels = glReadPixels(0, 0, *Window.size, GL_RGBA, GL_UNSIGNED_BYTE)
        image = Image.frombytes("RGBA", tuple(Window.size), pixels).convert("RGB")
        image = image.transpose(Image.Transpose.FLIP_TOP_BOTTOM)
        if path:
            Path(path).parent.mkdir(parents=True, exist_ok=True)
            image.save(path)
        return image

    def flaws(self):
        """Whatever is clipped, overlapping or too small to tap."""
        found = []
        for widget in self.widgets((Tappable, Field)):
            if min(widget.size) < dp(TARGET_DP) - 0.6:
                found.append(f"{_called(widget)} is only {widget.width:.0f} by {widget.height:.0f}")
        for widget in self.widgets((Scroll, TableView, Picture)):
            if min(widget.size) < min(dp(TARGET_DP), widget.column.height if isinstance(widget, Scroll) else 1e9) - 1:
                found.append(f"{_called(widget)} is squeezed to {widget.width:.0f} by {widget.height:.0f}")
        for label in self.widgets(Text):
            if label.text.strip() and label.width < min(label.natural_width - 2, label.font_size * 2):
                found.append(f"{_called(label)} has no room")
        leaves = self.widgets((Tappable, Field, Text, Art, Meter, Picture, TableView))
        boxes = [(leaf, _showing(leaf, found)) for leaf in leaves if not isinstance(leaf, Text) or leaf.text]
        for (one, a), (other, b) in itertools.combinations(boxes, 2):
            overlap = min(min(a[2], b[2]) - max(a[0], b[0]), min(a[3], b[3]) - max(a[1], b[1]))
            if overlap > 1.5 and one not in ancestors(other):
                found.append(f"{_called(one)} overlaps {_called(other)}")
        return found

    def check(self, name=None, opener=None):
        """Assert that this screen is sound in every shape. With SCREENSHOTS set to a folder, save each there.

        A dialog keeps the text size that it opened with. Give the function that opens it, to see it in all of them.
        """
        for width, height, density, text_size in SHAPES[:2] if dialogs() and not opener else SHAPES:
            for dialog in dialogs() if opener else ():
                dialog.close()
            self.resize(width, height, density, text_size)
            if opener:
                opener()
                self.settle()
            if name and os.environ.get("SCREENSHOTS"):
                self.screenshot(Path(os.environ["SCREENSHOTS"]) / f"{name}-{width}x{height}-{text_size}.png")
            assert self.texts(), "the screen is blank"
            assert not self.flaws(), f"at {width}x{height} with {text_size} text: {self.flaws()}"
        self.resize(*LANDSCAPE, "normal")


def _names(widget):
    labels = [each.text for each in widget.walk(restrict=True) if isinstance(each, Text)]
    return [name for name in (widget.name, *labels) if name] or [""]


def _called(widget):
    return f"{type(widget).__name__} {getattr(widget, 'name', None) or getattr(widget, 'text', '')!r}"


def _showing(widget, found):
    """The part of a widget that is in view. One that sticks out of what holds it is noted."""
    left, bottom, right, top = widget.x, widget.y, widget.right, widget.top
    scrolled = False
    for holder in ancestors(widget):
        scrolled = scrolled or isinstance(holder, Scroll)
        beyond = [holder.x - left, right - holder.right] + ([] if scrolled else [holder.y - bottom, top - holder.top])
        if max(beyond) > 1.5:
            found.append(f"{_called(widget)} sticks out of its {type(holder).__name__}")
            break
        bottom, top = max(bottom, holder.y), min(top, holder.top)
    return left, bottom, right, top
