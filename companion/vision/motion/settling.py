"""Which parts of the picture have come to rest. It knows nothing of tables or figures."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.vision.imaging.log_levels import Levels, Mask, beyond_noise, difference, grown, joined_to, levels
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import Frame

CELLS_ACROSS = 60  # On the picture's longer side: a cell is about as wide as a frog.
CELL_PX = 4  # In the thumbnail.
MOTION_STEP = 8  # Per cent of brightness. Compression and flicker stay below it, and skin on pine is above it.
LIGHT_CELLS = 5  # What changes evenly over this many cells is light: exposure, or the soft shadow of a head.
MOVING_PIXELS = 9  # In a cell and its neighbours. Noise comes in specks, and a hand does not.
HAND_CELLS = 10  # A hand disturbs more than this, even a child's at the table's far edge.
QUIET_S = 0.25  # A hand seldom pauses for longer in mid-air, and a call is due within half a second.
TRAIL_S = 0.8  # Motion that reaches no new cell for this long is a fidget, and holds up only where it has just been.
ERRAND_S = 4.0  # A hand that is still travelling holds up all it has passed over, but for no longer than this...
FAR_CELLS = 30  # ...and no further than half the picture away.
BUSY_LOOKS = 2  # Only the end of a disturbance is urgent, so a hand on its way is looked at half as often...
IDLE_LOOKS = 3  # ...and a still table a third as often.
THINKING_S, THINKING_LOOKS = 12.0, 5  # After this long the players are thinking, and twice a second will do.
MARGIN_CELLS = 2  # Fingertips and shadows reach beyond the motion that shows.
SHAKEN = 0.55  # If this share of the picture is astir, the camera is, and its plain parts only seem to be still.
PART_EVERY_S = 0.5  # While a hand travels, the places behind it are offered no more often than this.


@dataclass(frozen=True, eq=False)
class Settled:
    """A part of the picture has come to rest."""

    t: float
    over: bool  # A hand has finished: this is no mere flicker, nor the trail behind a hand that is still moving.


def _apart(one: Levels, other: Levels) -> Levels:
    """How far each pixel differs. Blue counts for little, since a webcam's is mostly noise."""
    return cv2.cvtColor(cv2.absdiff(one, other), cv2.COLOR_BGR2GRAY)


class Settler:
    """Follows motion in a grid of cells, so that an elbow fidgeting in one holds up no others."""

    def __init__(self) -> None:
        self._size_px = (0, 0)
        self._watched_px: ArrayLike | None = None
        self._before: Levels | None = None
        self._look = -1
        self._t = self._offered_t = 0.0
        self._moved_t = np.zeros((1, 1))
        self._reached_t = np.zeros((1, 1))  # When motion last came to each cell from elsewhere.
        self._watched: Mask = np.ones((1, 1), np.bool_)
        self._waiting: Mask = np.ones((1, 1), np.bool_)  # Disturbed, and not yet reported as settled.
        self.travelling = False  # A hand is on its way somewhere.
        self.busy: Mask = np.ones((1, 1), np.bool_)  # The cells that are not safe to read.

    def watch(self, polygon_px: ArrayLike | None) -> None:
        """Ignore motion outside this polygon from now on: people move about beside a table."""
        self._watched_px = polygon_px
        self._watched = np.ones_like(self.busy) if polygon_px is None else grown(self._cells(polygon_px), 1)

    def is_still(self, polygon_px: ArrayLike) -> bool:
        """Whether all of this polygon is at rest."""
        return not (self.busy & self._cells(polygon_px)).any()

    def passed(self) -> Mask:
        """The cells that a hand which is still travelling has come by."""
        recent = self.busy | (self._t - self._reached_t < ERRAND_S)
        return joined_to(grown(recent, MARGIN_CELLS), self.busy & (self._t - self._reached_t < TRAIL_S))

    @property
    def next_look(self) -> int:
        """Frames before this one will be passed over."""
        if self._waiting.any():
            return self._look + (BUSY_LOOKS if self.travelling and self._moved_t.max() == self._t else 1)
        return self._look + (IDLE_LOOKS if self._t - self._moved_t.max() < THINKING_S else THINKING_LOOKS)

    def feed(self, frame: Frame) -> Settled | None:
        """Take the next frame, and say if anything has settled in it. The first still picture counts."""
        size_px = (frame.image.shape[1], frame.image.shape[0])
        if size_px != self._size_px or frame.t < self._t:
            self._begin(size_px, frame.t)
        elif frame.look < self.next_look:
            return None
        self._look, self._t = frame.look, frame.t
        moving = self._motion(frame.image) & self._watched
        self._reached_t[moving & ~grown(frame.t - self._moved_t < TRAIL_S, 1)] = frame.t
        self._moved_t[moving] = frame.t
        self._waiting |= moving
        if not self._waiting.any():
            return None

        self.busy = self._held(frame.t)
        rested = self._waiting & ~self.busy
        if not rested.any():
            return None
        ended = rested & ~joined_to(grown(self._waiting, 1), self._waiting & self.busy)
        over = np.count_nonzero(ended) >= HAND_CELLS
        if not over and self.busy.any() and frame.t - self._offered_t < PART_EVERY_S:
            return None
        self._waiting &= self.busy
        self._offered_t = frame.t
        return Settled(frame.t, over)

    def _begin(self, size_px: tuple[int, int], t: float) -> None:
        shape = tuple(max(1, round(CELLS_ACROSS * side / max(size_px))) for side in size_px[::-1])
        self._size_px, self._before, self._offered_t = size_px, None, t
        self._moved_t = np.full(shape, t, np.float64)
        self._reached_t = np.full(shape, -np.inf)
        self.busy = np.ones(shape, np.bool_)
        self._waiting = self.busy.copy()
        self.watch(self._watched_px)

    def _cells(self, polygon_px: ArrayLike) -> Mask:
        cells = np.zeros(self.busy.shape, np.uint8)
        corners = np.asarray(polygon_px, np.float64) * max(cells.shape) / max(*self._size_px, 1)
        cv2.fillPoly(cells, [np.floor(corners).astype(np.int32)], (1,))
        return cells.view(np.bool_)

    def _motion(self, image: Picture) -> Mask:
        rows, columns = self.busy.shape
        size = (columns * CELL_PX, rows * CELL_PX)
        # Averaging every pixel would cost a third as much as decoding the frame. This reads a quarter of the rows.
        now = levels(cv2.GaussianBlur(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR), (3, 3), 0.8))
        before, self._before = self._before, now
        if before is None or np.count_nonzero(_apart(now, before) > MOTION_STEP) < MOVING_PIXELS:
            return np.zeros_like(self.busy)
        change = difference(now, before)
        light = cv2.resize(cv2.medianBlur(np.ascontiguousarray(change[1::CELL_PX, 1::CELL_PX]), LIGHT_CELLS), size)
        change = _apart(change, light)
        moved = beyond_noise(change, now, before, MOTION_STEP)
        counts = cv2.resize(moved.view(np.uint8) * CELL_PX**2, (columns, rows), interpolation=cv2.INTER_AREA)
        return np.asarray((counts > 0) & (cv2.boxFilter(counts, -1, (3, 3), normalize=False) >= MOVING_PIXELS))

    def _held(self, t: float) -> Mask:
        age_s = t - self._moved_t
        moving = age_s < QUIET_S
        self.travelling = False
        if not moving.any():
            return moving
        trail = joined_to(grown(self._waiting & (age_s < TRAIL_S), MARGIN_CELLS), moving)
        travelling = trail & (t - self._reached_t < TRAIL_S)
        self.travelling = bool(travelling.any())
        trail |= joined_to(grown(self._waiting & (age_s < ERRAND_S), MARGIN_CELLS), travelling)
        if np.count_nonzero(trail & self._watched) > SHAKEN * np.count_nonzero(self._watched):
            return np.ones_like(moving)
        away = cv2.distanceTransform((~moving).view(np.uint8), cv2.DIST_L2, 3)
        return trail & (away < FAR_CELLS)
