"""A browser's touches, keys and text, given to Kivy as if they were the computer's own."""

import itertools
from collections.abc import Iterator

from kivy.base import EventLoop
from kivy.core.window import Keyboard, Window
from kivy.input import MotionEvent
from kivy.uix.widget import Widget

from companion.remote import TextBox, inputs
from companion.ui import keys, stage
from companion.ui.widgets.entry import Field
from companion.ui.widgets.scroll import Scroll

MOST_FINGERS = 10
_WHEEL = {"wheel-up": "scrolldown", "wheel-down": "scrollup"}  # Kivy names them for the way that the page moves.
_WHILE_TYPING = ("enter", "escape", "tab")  # Any other key could paste the computer's clipboard.
_ids = itertools.count()


class RemoteTouch(MotionEvent):
    """Its arguments are a point on the stage."""

    def __init__(self, point_px: tuple[float, float], button: str | None = None) -> None:
        super().__init__("browser", next(_ids), point_px, is_touch=True, type_id="touch")
        self.profile = ["pos", "button"] if button else ["pos"]
        self.button = button

    def depack(self, point_px: tuple[float, float]) -> None:
        # Kivy multiplies these by the window's size, which may be smaller than the stage.
        self.sx, self.sy = point_px[0] / (Window.width - 1), point_px[1] / (Window.height - 1)
        super().depack(point_px)

    def end(self) -> None:
        self.update_time_end()
        EventLoop.post_dispatch_input("end", self)


class Controls:
    def __init__(self) -> None:
        self.pressing = False  # A key that is being dispatched is the browser's.
        self._fingers: dict[int, RemoteTouch] = {}

    def touch(self, touch: inputs.Touch, seen_s: float | None) -> None:
        """`seen_s` is when the picture under the finger was drawn. None: it was of another state, so no tap begins."""
        width, height = stage.size_px()
        point_px, finger = (touch.x, height - touch.y), self._fingers.get(touch.finger)
        if touch.phase == "cancel" or touch.picture != (width, height):  # Or it was aimed before the tablet turned.
            self._cancel(touch.finger)
        elif touch.phase in _WHEEL:
            wheel = RemoteTouch(point_px, _WHEEL[touch.phase])
            EventLoop.post_dispatch_input("begin", wheel)
            wheel.end()
        elif touch.phase == "down":
            self._cancel(touch.finger)
            if seen_s is not None and len(self._fingers) < MOST_FINGERS:
                self._fingers[touch.finger] = finger = RemoteTouch(point_px)
                finger.ud["seen_s"] = seen_s
                EventLoop.post_dispatch_input("begin", finger)
        elif finger and touch.phase == "move":
            finger.dispatch_done()
            finger.move(point_px)
            EventLoop.post_dispatch_input("update", finger)
        elif finger:
            self._fingers.pop(touch.finger).end()

    def let_go(self) -> None:
        """Lift every finger, with no tap and no drop."""
        for number in list(self._fingers):
            self._cancel(number)

    def _cancel(self, number: int) -> None:
        if finger := self._fingers.pop(number, None):
            finger.ud.update(scrolled=True, pinched=True)  # Buttons ignore the first, and the table the second.
            finger.end()

    def key(self, key: inputs.Key, layer: Widget) -> None:
        code, modifiers = Keyboard.keycodes.get(key.name), list(key.modifiers)
        if code is None or key.name == "f11" or (keys.typing_in(layer) and key.name not in _WHILE_TYPING):
            return
        self.pressing = True
        try:
            Window.dispatch("on_key_down", code, 0, None, modifiers)
            Window.dispatch("on_key_up", code, 0)
        finally:
            self.pressing = False


def type_into(layer: Widget, typed: inputs.Typed) -> None:
    for field in _fields(layer):
        if field.uid == typed.box:
            field.replace_text(typed.text)


def text_boxes(layer: Widget) -> list[TextBox]:
    """The lines to type on that are in view."""
    boxes, height = [], stage.size_px()[1]
    for field in _fields(layer):
        field.cursor_blink = False  # Or a screen with a cursor would never be idle.
        clips: list[Widget] = [field, *(holder for holder in keys.ancestors(field) if isinstance(holder, Scroll))]
        top, bottom = min(each.top for each in clips), max(each.y for each in clips)
        if top > bottom:
            place = float(field.x), float(height - top), float(field.width), float(top - bottom)
            boxes.append(TextBox(field.uid, field.name, field.text, field.longest, field.focus, field.font_size, place))
    return boxes


def _fields(layer: Widget) -> Iterator[Field]:
    return (widget for widget in list(layer.walk(restrict=True)) if isinstance(widget, Field) and not widget.disabled)
