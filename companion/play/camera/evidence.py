"""The last minute of a game's footage, kept in memory: the pictures behind each call, and a bug report's frames."""

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.table import Table
from companion.play.camera.loop import FrameLoop
from companion.play.updates import Snapshot
from companion.rules import Point, State
from companion.vision import Frame, Overhead, Picture

KEPT_S = 60.0
REOPENED_S = 5.0  # A source's clock starts again when it is reopened, which is kept as a gap this long.
MOST_BYTES = 120 * 2**20  # A minute of 1080p in which hands never rest.
QUALITY = 85
SAMPLE_PX = 8  # Every eighth pixel is enough to notice a frog or a finger.
CHANGED_LEVELS = 24  # More than a camera's noise.
CHANGED_SAMPLES = 4
AROUND_MM = 110.0  # The largest figure, and a finger's length of table round it.
CROP_PX = 640


@dataclass(frozen=True)
class KeptFrame:
    """A frame that the loop was fed. It shares the picture of the one before, unless that has changed."""

    t: float
    jpeg: bytes
    taken: int  # How long the session's tape was once it had been read.
    table: Table | None
    settled: bool
    clear: bool  # Of hands.


@dataclass(frozen=True)
class Evidence:
    """The settled tables on either side of what was called or asked."""

    before: KeptFrame
    after: KeptFrame
    places_mm: tuple[Point, ...]

    def pictures(self) -> tuple[Picture, Picture]:
        """Before and after, from above and cropped alike. A printed board is shown as the camera has it."""
        before, after = decoded(self.before.jpeg), decoded(self.after.jpeg)
        if self.after.table is None or not self.places_mm:
            return before, after
        places = np.array(self.places_mm)
        middle, half_mm = (places.min(axis=0) + places.max(axis=0)) / 2, np.ptp(places, axis=0).max() / 2 + AROUND_MM
        (west, south), (east, north) = middle - half_mm, middle + half_mm
        view = Overhead(self.after.table, (west, south, east, north), CROP_PX)
        return view.warp(before), view.warp(after)


def decoded(jpeg: bytes) -> Picture:
    return np.asarray(cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_COLOR), np.uint8)


class RecentFootage:
    """Fed by one thread, and read by any. A still table costs one picture. Nothing is written to disk."""

    def __init__(self) -> None:
        self.evidence: dict[str, Evidence] = {}  # By the figure that is called or asked about.
        self._frames: deque[KeptFrame] = deque()
        self._bytes = 0
        self._offset_s = 0.0
        self._samples: NDArray[np.uint8] | None = None
        self._settled: tuple[KeptFrame, State] | None = None

    def frames(self) -> tuple[KeptFrame, ...]:
        return tuple(self._frames.copy())

    def feed(self, frame: Frame, settled: bool, loop: FrameLoop) -> None:
        """Take a frame that the loop has just read. `settled` says whether it made a sighting of it."""
        samples = np.ascontiguousarray(frame.image[::SAMPLE_PX, ::SAMPLE_PX, 1])
        last = self._frames[-1] if self._frames else None
        if last and frame.t + self._offset_s < last.t:
            self._offset_s = round(last.t + REOPENED_S - frame.t)
        if last is None or settled or self._has_changed(samples):
            self._samples = samples
            jpeg = cv2.imencode(".jpg", frame.image, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))[1].tobytes()
            self._bytes += len(jpeg)
        else:
            jpeg = last.jpeg
        kept = KeptFrame(frame.t + self._offset_s, jpeg, len(loop.session.tape), loop.table, settled, loop.is_clear)
        self._frames.append(kept)
        if settled:
            self._note_evidence(kept, loop.session.snapshot)
        start = max((f.t for f in self._frames if f.settled and f.t <= kept.t - KEPT_S), default=0.0) if settled else 0
        while self._frames[0].t < start or self._bytes > MOST_BYTES:
            oldest = self._frames.popleft()
            self._bytes -= 0 if oldest.jpeg is self._frames[0].jpeg else len(oldest.jpeg)

    def _has_changed(self, samples: NDArray[np.uint8]) -> bool:
        if self._samples is None or self._samples.shape != samples.shape:
            return True
        return np.count_nonzero(cv2.absdiff(samples, self._samples) > CHANGED_LEVELS) >= CHANGED_SAMPLES

    def _note_evidence(self, after: KeptFrame, shown: Snapshot) -> None:
        (before, was), self._settled = self._settled or (after, shown.state), (after, shown.state)
        seen_at = {question.figure: question.at for question in shown.questions if question.figure}
        seen_at |= {call.figure: call.ghost.seen_at for call in shown.calls}
        evidence = {}
        for figure_id, seen in seen_at.items():
            records = (state.figures[figure_id].at for state in (was, shown.state) if figure_id in state.figures)
            places = tuple(filter(None, (*records, seen)))
            evidence[figure_id] = self.evidence.get(figure_id) or Evidence(before, after, places)
        self.evidence = evidence
