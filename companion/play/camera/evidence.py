"""The last minute of a game's footage, kept in memory: the pictures behind each call, and a bug report's frames."""

import math
from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.table import Table
from companion.play.updates import Snapshot
from companion.rules import Point, State
from companion.vision import Frame, Overhead, Picture

KEPT_S = 60.0
MOST_BYTES = 120 * 2**20  # A minute of 1080p in which hands never rest.
QUALITY = 85
SAMPLE_PX = 8  # Every eighth pixel is enough to notice a frog or a finger.
CHANGED_LEVELS = 24  # More than a camera's noise.
CHANGED_SAMPLES = 4
AROUND_MM = 110.0  # The largest figure, and a finger's length of table round it.
CROP_PX = 640


@dataclass(frozen=True)
class KeptFrame:
    """It stands for all frames until the next. `version` is the game's after this frame was read."""

    t: float
    jpeg: bytes
    version: int
    settled: bool


@dataclass(frozen=True)
class Evidence:
    """The settled tables on either side of what was called or asked."""

    before: KeptFrame
    after: KeptFrame
    table: Table
    places_mm: tuple[Point, ...]

    def pictures(self) -> tuple[Picture, Picture]:
        """Before and after, from above and cropped alike."""
        places = np.array(self.places_mm)
        middle, half_mm = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0).max() / 2 + AROUND_MM
        (west, south), (east, north) = middle - half_mm, middle + half_mm
        view = Overhead(self.table, (west, south, east, north), CROP_PX)
        return view.warp(decoded(self.before.jpeg)), view.warp(decoded(self.after.jpeg))


def decoded(jpeg: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


class RecentFootage:
    """Fed by one thread, and read by any. A still table costs one picture. Nothing is written to disk."""

    def __init__(self) -> None:
        self.evidence: dict[str, Evidence] = {}  # By the figure that is called or asked about.
        self._frames: deque[KeptFrame] = deque()
        self._bytes = 0
        self._samples: NDArray[np.uint8] | None = None
        self._settled: tuple[KeptFrame, State] | None = None

    def frames(self) -> tuple[KeptFrame, ...]:
        return tuple(self._frames.copy())

    def feed(self, frame: Frame, settled: bool, shown: Snapshot, table: Table) -> None:
        """Take a frame that the referee has just read. `settled` says whether it made a sighting of it."""
        samples = np.ascontiguousarray(frame.image[::SAMPLE_PX, ::SAMPLE_PX, 1])
        last = self._frames[-1] if self._frames else None
        if last is None or settled or self._has_changed(samples):
            self._samples = samples
            jpeg = cv2.imencode(".jpg", frame.image, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()
        elif len(shown.game.actions) != last.version:
            jpeg = last.jpeg
        else:
            return
        kept = KeptFrame(frame.t, jpeg, len(shown.game.actions), settled)
        self._frames.append(kept)
        self._bytes += len(jpeg)
        if settled:
            self._note_evidence(kept, shown, table)
            self._forget_before(max((f.t for f in self._frames if f.settled and f.t <= kept.t - KEPT_S), default=None))
        while self._bytes > MOST_BYTES:
            self._bytes -= len(self._frames.popleft().jpeg)

    def _has_changed(self, samples: NDArray[np.uint8]) -> bool:
        if self._samples is None or self._samples.shape != samples.shape:
            return True
        return np.count_nonzero(cv2.absdiff(samples, self._samples) > CHANGED_LEVELS) >= CHANGED_SAMPLES

    def _forget_before(self, t: float | None) -> None:
        while self._frames[0].t < (-math.inf if t is None else t):
            self._bytes -= len(self._frames.popleft().jpeg)

    def _note_evidence(self, after: KeptFrame, shown: Snapshot, table: Table) -> None:
        (before, was), self._settled = self._settled or (after, shown.state), (after, shown.state)
        seen_at = {question.figure: question.at for question in shown.questions if question.figure}
        seen_at |= {call.figure: call.ghost.seen_at for call in shown.calls}
        evidence = {}
        for figure_id, seen in seen_at.items():
            records = (state.figures[figure_id].at for state in (was, shown.state) if figure_id in state.figures)
            if places := tuple(filter(None, (*records, seen))):
                evidence[figure_id] = self.evidence.get(figure_id) or Evidence(before, after, table, places)
        self.evidence = evidence
