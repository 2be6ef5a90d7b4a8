"""Measuring a finger live: frames go in until the reading is steady."""

import math
from collections import deque
from dataclasses import dataclass, replace

import numpy as np

from calibration.arrays import Image
from calibration.hands.detect import Hand, average, look_closely
from calibration.hands.finger import FEWEST_LOOKS, AdviceError, Reading, only_hand, read_finger, require_scale
from calibration.hands.landmarks import KNUCKLE, NAIL
from calibration.hands.posture import Advice
from calibration.hands.scale import Scale
from calibration.table import Table

FRAMES_NEEDED = 8  # Two rounds of the framings.
HOLD_S = 1.0  # A hand that is still being lowered does not stay put this long.
MOVED_MM = 5.0  # The finger's marks wander about 2 mm on a still hand.
STEADY_MM = 1.0  # The standard error at which more frames are no longer worth waiting for.
MOST_FRAMES = 24
FORGIVEN_FRAMES = 2  # So many bad frames in a row are a flicker, and lose nothing that was gathered.
QUICK_SEARCH, SLOW_SEARCH = 2, 16
SLOW_EVERY = 4  # Every fourth frame without a hand is searched harder.


@dataclass(frozen=True)
class Progress:
    """How the measuring is going."""

    advice: Advice | None  # None once the reading is steady.
    share: float  # From 0 to 1, for a progress ring.
    latest: Reading | None = None  # This frame's points, to draw. Its numbers are not yet for showing.
    reading: Reading | None = None  # The steady reading.


class FingerGatherer:
    """Feed it frames until its Progress holds a reading. The first frame loads the model: feed it off the UI thread."""

    def __init__(self, table: Table | None = None, paper: str | None = None, ruler_mm: float | None = None) -> None:
        self._table, self._paper, self._ruler_mm = table, paper, ruler_mm
        self._readings: deque[Reading] = deque(maxlen=MOST_FRAMES)
        self._scale: Scale | None = None
        self._hand: Hand | None = None
        self._since_s = 0.0
        self._frames = 0
        self._bad_frames = 0

    def feed(self, image: Image, t: float) -> Progress:
        """Take one frame, from `t` seconds into the source."""
        self._frames += 1
        try:
            latest = self._read(image)
            if not self._readings:
                self._since_s = t
            self._readings.append(latest)
            share = self._share(t)
            if share >= 1 and self._scale:  # A second hand may have come since the first was found.
                only_hand(image, self._scale, SLOW_SEARCH)
        except AdviceError as error:
            return self._set_back(error.advice, t)
        self._bad_frames = 0
        return Progress(Advice.HOLD_STILL, share, latest) if share < 1 else Progress(None, 1.0, latest, self._steady())

    def _read(self, image: Image) -> Reading:
        # Without a table the camera may be in someone's hand, so the sheet is found afresh in every frame.
        if self._scale is None or self._hand is None or self._table is None:
            self._scale = require_scale(image, self._table, self._paper, None, self._ruler_mm)
        if self._hand is None:
            self._hand = only_hand(image, self._scale, QUICK_SEARCH if self._frames % SLOW_EVERY else SLOW_SEARCH)
        looks = look_closely(image, self._scale.camera, self._hand, FEWEST_LOOKS, first=FEWEST_LOOKS * self._frames)
        if not looks:
            self._hand = None
            raise AdviceError(Advice.NO_HAND)
        before, self._hand = self._hand, average(looks)
        moved_mm = (self._hand.joints_mm - before.joints_mm)[KNUCKLE : NAIL + 1].mean(axis=0)
        if np.linalg.norm(moved_mm) > MOVED_MM:
            self._readings.clear()
        return read_finger(image, self._scale, looks)

    def _set_back(self, advice: Advice, t: float) -> Progress:
        self._bad_frames += 1
        if self._readings and self._bad_frames <= FORGIVEN_FRAMES and advice is not Advice.TWO_HANDS:
            return Progress(Advice.HOLD_STILL, min(self._share(t), 0.95))
        self._readings.clear()
        self._hand = None
        return Progress(advice, 0.0)

    def _share(self, t: float) -> float:
        share = min(len(self._readings) / FRAMES_NEEDED, (t - self._since_s) / HOLD_S, 1.0)
        return share if self._error_mm() < STEADY_MM else min(share, 0.9)

    def _error_mm(self) -> float:
        return float(np.std([reading.finger_mm for reading in self._readings])) / math.sqrt(len(self._readings))

    def _steady(self) -> Reading:
        measures = [(each.finger_mm, each.half_finger_mm, each.plus_minus_mm) for each in self._readings]
        finger_mm, half_mm, plus_minus_mm = np.median(measures, axis=0).tolist()
        return replace(
            self._readings[-1],
            finger_mm=round(finger_mm, 1),
            half_finger_mm=round(half_mm, 1),
            plus_minus_mm=round(math.hypot(plus_minus_mm, 2 * self._error_mm()), 1),
        )
