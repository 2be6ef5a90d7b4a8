"""Telling a frame that is out of focus, as when the autofocus hunts."""

import cv2
import numpy as np

from companion.vision.imaging.log_levels import Levels

EDGES = 99.5  # The percentile of a picture that is its crispest edges: the markers' and the figures'.
BLURRED = 0.85  # Of the sharpness of the last picture that was read.
PATIENCE_S = 3.0  # A camera that stays soft for longer has settled so, and is read as it is.


class Focus:
    """Compares each settled picture with the last sharp one."""

    def __init__(self) -> None:
        self._usual = self._now = 0.0
        self._blurred_t: float | None = None

    def is_blurred(self, picture: Levels, t: float) -> bool:
        """Whether to wait for a sharper picture."""
        self._now = sharpness(picture)
        if self._now >= BLURRED * self._usual:
            return False
        self._blurred_t = t if self._blurred_t is None else self._blurred_t
        return t - self._blurred_t < PATIENCE_S

    def accept(self) -> None:
        """The last picture showed the table, so later ones are to be as sharp."""
        self._usual, self._blurred_t = self._now, None


def sharpness(picture: Levels) -> float:
    """How much of an edge's contrast lies between neighbouring pixels. Light and exposure do not change it."""
    grey = cv2.extractChannel(picture, 1)
    narrow, wide = (cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((side, side), np.uint8)) for side in (2, 7))
    counts = np.cumsum(cv2.calcHist([narrow], [0], None, [256], [0, 256]))
    edges = (narrow >= np.searchsorted(counts, counts[-1] * EDGES / 100)).view(np.uint8)
    return cv2.mean(narrow, edges)[0] / max(cv2.mean(wide, edges)[0], 1.0)
