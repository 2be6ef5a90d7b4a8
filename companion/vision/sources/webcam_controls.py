"""Holding a webcam's focus, exposure and white balance, so that a passing hand does not make them hunt."""

from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.imaging.masks import Picture

SETTLE_S = 2.0  # The view must be steady this long before a hold, and changed this long before a release.
CHECK_S = 0.7  # A camera obeys a control within a few frames.
CHANGED = 0.2  # Half of the picture is brighter or darker by this share: the light changed, or the camera was aimed.
STEADY = 0.05
BLURRED = 0.7  # Of the fine detail that there was before the hold.
THUMBNAIL_PX = (32, 18)


@dataclass(frozen=True)
class Control:
    """One of OpenCV's capture properties, and its two values."""

    setting: int
    automatic: int
    held: int


_FOCUS = Control(cv2.CAP_PROP_AUTOFOCUS, 1, 0)
# Through OpenCV, Windows cannot report the exposure that it chose, and "manual" alone sets one second.
# Its focus goes to far, which suits a camera a metre up. macOS offers no controls.
CONTROLS = {
    cv2.CAP_V4L2: (_FOCUS, Control(cv2.CAP_PROP_AUTO_EXPOSURE, 3, 1), Control(cv2.CAP_PROP_AUTO_WB, 1, 0)),
    cv2.CAP_MSMF: (_FOCUS,),
    cv2.CAP_DSHOW: (_FOCUS,),
}


@dataclass(frozen=True)
class _View:
    t: float
    thumbnail: Picture
    detail: float

    @staticmethod
    def of(image: Picture, t: float) -> "_View":
        thumbnail = cv2.resize(image[::8, ::8], THUMBNAIL_PX, interpolation=cv2.INTER_AREA).astype(np.float32) + 16
        steps = np.abs(np.diff(image[::16, ::2, 1].astype(np.int16), axis=1))
        return _View(t, thumbnail, float(np.quantile(steps, 0.998)))

    def change(self, other: "_View") -> float:
        return float(np.median(np.abs(self.thumbnail / other.thumbnail - 1).max(axis=2)))


class ControlHolder:
    """Holds each control once the view is steady, and frees them all when the light or the aim changes.

    Some cameras jump to another value when a control is held. Such a control is left automatic from then on.
    """

    def __init__(self, capture: cv2.VideoCapture, backend: int) -> None:
        self._capture = capture
        # Linux keeps a hold even after the app is killed. Setting also shows which controls this camera has.
        self._free = [each for each in CONTROLS.get(backend, ()) if capture.set(each.setting, each.automatic)]
        self._held: list[Control] = []
        self._on_trial = False  # The last control held has not yet been checked.
        self._steady: _View | None = None  # The view that later ones are compared with.
        self._same_t = self._next_t = 0.0  # When it was last seen, and when to look again.

    def see(self, image: Picture, t: float) -> None:
        """Take a frame from time `t`."""
        if t < self._next_t or not (self._free or self._held):
            return
        view, self._next_t = _View.of(image, t), t + CHECK_S
        steady = self._steady or view
        change = view.change(steady)
        if self._on_trial and (change > CHANGED or view.detail < BLURRED * steady.detail):
            spoiler = self._held.pop()
            self._capture.set(spoiler.setting, spoiler.automatic)
            self._next_t = self._same_t = t + SETTLE_S
        elif self._held and change < CHANGED:
            self._same_t = t
        elif self._held and t - self._same_t >= SETTLE_S:
            self.release()
        self._on_trial = False
        if not self._held and (self._steady is None or change > STEADY):
            self._steady = view
        elif self._free and t >= self._same_t and change <= STEADY and t - steady.t >= SETTLE_S:
            self._held.append(self._free.pop(0))
            self._capture.set(self._held[-1].setting, self._held[-1].held)
            self._on_trial, self._same_t = True, t

    def release(self) -> None:
        """Make everything automatic again."""
        for control in self._held:
            self._capture.set(control.setting, control.automatic)
        self._free, self._held, self._steady = self._held + self._free, [], None
