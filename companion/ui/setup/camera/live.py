"""What the steps that use the camera share: the camera itself, its table, and its picture."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

import cv2
from kivy.clock import Clock
from kivy.graphics import Canvas
from kivy.input import MotionEvent
from kivy.uix.stencilview import StencilView
from kivy.uix.widget import Widget

from companion.rules import Point
from companion.setup.camera.live_calibration import FrameWorker
from companion.ui import theme
from companion.ui.error_handler import explain
from companion.ui.icons import icon
from companion.ui.setup.camera_wizard import CameraWizard
from companion.ui.setup.wizard import Step, note, pane
from companion.ui.table import pen
from companion.ui.theme import dp
from companion.ui.widgets.buttons import Button
from companion.ui.widgets.layout import Column, Flow
from companion.ui.widgets.pictures import Picture
from companion.vision import Frame, is_browser

T = TypeVar("T")
C = TypeVar("C", bound=CameraWizard)
Crop = tuple[int, int, int, int]  # Left, top, right and bottom, in the camera's pixels.


class LiveView(Picture, StencilView):
    """A camera's picture. `overlay` draws over it with the pen, and `on_tap` is given the camera's own pixel."""

    def __init__(self, overlay: Callable[[LiveView], object], on_tap: Callable[[Point], object] | None = None) -> None:
        super().__init__()
        self.crop: Crop | None = None
        self.frame: Frame | None = None
        self._overlay, self._on_tap = overlay, on_tap
        self._corner_px, self._shrink = (0, 0), 1.0
        self._ink = Canvas()
        self.canvas.add(self._ink)
        self.redraw = Clock.create_trigger(self._draw, -1)
        self.bind(pos=self.redraw, size=self.redraw)

    def show_frame(self, frame: Frame | None) -> None:
        if frame is None or frame is self.frame:
            return
        self.frame, image = frame, frame.image
        left, top, right, bottom = self.crop or (0, 0, image.shape[1], image.shape[0])
        part = image[top:bottom, left:right]
        if not part.size:
            left, top, part = 0, 0, image
        self._corner_px, self._shrink = (left, top), min(1.0, max(self.width, dp(480)) / part.shape[1])
        self.show(cv2.resize(part, None, fx=self._shrink, fy=self._shrink))
        self.redraw()

    def on_screen(self, points_px: Iterable[Any]) -> list[Point]:
        (left, top), shrink = self._corner_px, self._shrink
        return [self.to_screen((u - left) * shrink, (v - top) * shrink) for u, v in points_px]

    def on_touch_down(self, touch: MotionEvent) -> bool:
        if not (self._on_tap and self.frame and self.collide_point(*touch.pos)) or touch.is_mouse_scrolling:
            return False
        u, v = self.to_picture(*touch.pos)
        height, width = self.frame.image.shape[:2]
        u, v = u / self._shrink + self._corner_px[0], v / self._shrink + self._corner_px[1]
        self._on_tap((min(max(u, 0), width - 1), min(max(v, 0), height - 1)))
        return True

    def _draw(self, *_: object) -> None:
        self._ink.clear()
        with self._ink:
            if self.frame:
                self._overlay(self)
            else:
                pen.box(self.x, self.y, self.width, self.height, theme.KRAFT)
                pen.stamp(icon("camera"), self.center, dp(96), theme.PAPER)


class LiveStep(Step[C], Generic[C, T]):
    """The camera's picture beside a panel, which is made afresh only when `facts` change, so that no tap is lost."""

    def __init__(self, wizard: C) -> None:
        super().__init__(wizard)
        self.worker: FrameWorker[T] | None = None

    def looker(self) -> Callable[[Frame], T] | None:
        """What to work out from each frame, on another thread."""
        return None

    def facts(self) -> object:
        return None

    def panel(self) -> list[Widget | None]:
        raise NotImplementedError

    def foot(self) -> Widget | None:
        raise NotImplementedError

    def overlay(self, view: LiveView) -> None:
        """Draw over the picture."""

    def tap(self, point_px: Point) -> None:
        """The picture was tapped."""

    @property
    def result(self) -> T | None:
        return self.worker.result if self.worker else None

    @property
    def frame(self) -> Frame | None:
        return self.app.camera.frame if self.app.camera else None

    @property
    def trouble(self) -> str | None:
        camera = self.app.camera
        return (camera.trouble if camera else None) or (self.worker.failure if self.worker else None)

    def enter(self) -> None:
        self.leave()
        if self.app.camera and (look := self.looker()):
            self.worker = FrameWorker(self.app.camera, look, explain)

    def leave(self) -> None:
        if self.worker:
            self.worker.stop()
        self.worker = None

    def build(self) -> Widget:
        self.view = LiveView(self.overlay, self.tap)
        self.view.show_frame(self.frame)
        self._panel, self._foot = self.scroll(), Column()
        self.update()
        return self.wizard.split(self.view, pane(self._panel, self._foot), 0.58 if self.app.landscape else 0.38)

    def tick(self) -> None:
        self.view.show_frame(self.frame)
        if self._facts != self._all_facts():
            self.update()

    def update(self) -> None:
        self._facts = self._all_facts()
        self._panel.show(self.trouble_note(), *self.panel())
        self._foot.show(self.foot())
        self.view.redraw()

    def trouble_note(self) -> Widget | None:
        return trouble_note(self.wizard, self.trouble)

    def _all_facts(self) -> object:
        return self.trouble, self.frame is None, self.facts()


def trouble_note(wizard: CameraWizard, trouble: str | None) -> Widget | None:
    """What is wrong with the camera, and two ways round it."""
    if not trouble:
        return None
    camera = wizard.app.camera
    code = Button("Show the code", wizard.app.pair_phone) if camera and is_browser(camera.spec) else None
    cures = Flow(code, Button("Other camera", wizard.choose_camera), Button("Play by touch", wizard.without_camera))
    return note(trouble, cures, colour=theme.BAD_WASH)
