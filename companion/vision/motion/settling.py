"""Which parts of the picture have come to rest. It knows nothing of tables or figures."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import ArrayLike

from companion.vision.imaging.log_levels import Levels, beyond_noise, difference, levels
from companion.vision.imaging.masks import Mask, Picture, grown
from companion.vision.sources.frames import Frame

CELLS_ACROSS = 60  # On the picture's longer side: a cell is about as wide as a frog.
CELL_PX = 4  # In the thumbnail.
MOTION_STEP = 8  # Per cent of brightness. Compression and flicker stay below it, and skin on pine is above it.
LIGHT_CELLS = 5  # What changes evenly over this many cells is light: exposure, or the soft shadow of a head.
MOVING_PIXELS = 9  # In a cell and its neighbours. Noise comes in specks, and a hand does not.
HAND_CELLS = 25  # A hand disturbs more than this, even a child's at the table's far edge.
QUIET_S = 0.25  # A hand seldom pauses for longer in mid-air, and a call is due within half a second.
LINGER_S = 1.3  # Fingers seldom stay longer on a figure that they have set down.
FIDGET_S = 1.3  # Motion that reaches no new cell for this long is a fidget, and lets go of the cells behind it.
ERRAND_S = 8.0  # A hand that is still travelling holds up all that it has passed over, for at most this long.
BUSY_LOOKS = 2  # Only the end of a disturbance is urgent, so a hand on its way is looked at half as often...
IDLE_LOOKS = 3  # ...and a still table a third as often.
THINKING_S, THINKING_LOOKS = 12.0, 5  # After this long the players are thinking, and twice a second will do.


@dataclass(frozen=True, eq=False)
class Settled:
    """A part of the picture has come to rest."""

    t: float
    over: bool  # A hand has finished or paused: this is no mere flicker.


@dataclass(frozen=True, eq=False)
class _Disturbance:
    """One connected stretch of motion, from when it began."""

    moving: Mask
    trail: Mask  # All the cells that it has passed over.
    began_t: float
    reached_t: float  # When it last came to a new cell.


def _apart(one: Levels, other: Levels) -> Levels:
    """How far each pixel differs. Blue counts for little, since a webcam's is mostly noise."""
    return cv2.cvtColor(cv2.absdiff(one, other), cv2.COLOR_BGR2GRAY)


class Settler:
    """Follows each disturbance in a grid of cells, so that one hand holds up only what it has passed over."""

    def __init__(self) -> None:
        self._size_px = (0, 0)
        self._watched_px: ArrayLike | None = None
        self._before: Levels | None = None
        self._look, self._t = -1, 0.0
        self._moved_t = np.zeros((1, 1))
        self._watched: Mask = np.ones((1, 1), np.uint8)
        self._disturbances: list[_Disturbance] = []
        self.busy: Mask = np.ones((1, 1), np.bool_)  # The cells that are not safe to read.

    def watch(self, polygon_px: ArrayLike | None) -> None:
        """Ignore motion outside this polygon from now on: people move about beside a table."""
        self._watched_px = polygon_px
        self._watched = np.ones(self.busy.shape, np.uint8) if polygon_px is None else grown(self._cells(polygon_px), 1)

    def is_still(self, polygon_px: ArrayLike) -> bool:
        """Whether all of this polygon is at rest."""
        return not (self.busy & self._cells(polygon_px)).any()

    def moved_since(self, t: float) -> Mask:
        """The cells in which anything has moved after this time."""
        return np.asarray(self._moved_t > t)

    def moved_last(self) -> Mask:
        """The cells that have only just come to rest, or that were among the last to."""
        return self.moved_since(min(self._t - LINGER_S, self._moved_t.max() - 2 * QUIET_S))

    @property
    def next_look(self) -> int:
        """Frames before this one will be passed over."""
        if self._disturbances:
            travelling = any(each.began_t < each.reached_t == self._t for each in self._disturbances)
            return self._look + (BUSY_LOOKS if travelling else 1)
        return self._look + (IDLE_LOOKS if self._t - self._moved_t.max() < THINKING_S else THINKING_LOOKS)

    def feed(self, frame: Frame) -> Settled | None:
        """Take the next frame, and say if anything has settled in it. The first still picture counts."""
        size_px, t = (frame.image.shape[1], frame.image.shape[0]), frame.t
        if size_px != self._size_px or t < self._t:
            self._begin(size_px, t)
        elif frame.look < self.next_look:
            return None
        self._look, self._t = frame.look, t
        moved = self._motion(frame.image) & self._watched
        if not (self._disturbances or moved.any()):
            return None
        self._moved_t[moved > 0] = t
        moving = (t - self._moved_t < QUIET_S).view(np.uint8)
        count, labels = cv2.connectedComponents(grown(moving, 1))
        before, self._disturbances = self._disturbances, []
        for part in ((labels == label).view(np.uint8) for label in range(1, count)):
            self._disturbances.append(_carried_on(part, [old for old in before if (old.moving & part).any()], moved, t))
        was_busy, self.busy = self.busy, np.zeros_like(self.busy)
        for each in self._disturbances:
            self.busy |= each.trail > 0
        rested = np.count_nonzero(was_busy & ~self.busy)
        return Settled(t, rested > HAND_CELLS) if rested else None

    def _begin(self, size_px: tuple[int, int], t: float) -> None:
        shape = tuple(max(1, round(CELLS_ACROSS * side / max(size_px))) for side in size_px[::-1])
        everywhere = np.ones(shape, np.uint8)
        self._size_px, self._before = size_px, None
        self._moved_t = np.full(shape, t, np.float64)
        self._disturbances = [_Disturbance(everywhere, everywhere, t - ERRAND_S, t)]
        self.busy = everywhere > 0
        self.watch(self._watched_px)

    def _cells(self, polygon_px: ArrayLike) -> Mask:
        cells = np.zeros(self.busy.shape, np.uint8)
        corners = np.asarray(polygon_px, np.float64) * max(cells.shape) / max(*self._size_px, 1)
        return cv2.fillPoly(cells, [np.floor(corners).astype(np.int32)], (1,))

    def _motion(self, image: Picture) -> Mask:
        rows, columns = self.busy.shape
        size = (columns * CELL_PX, rows * CELL_PX)
        # Averaging every pixel would cost a third as much as decoding the frame. This reads a quarter of the rows.
        now = levels(cv2.GaussianBlur(cv2.resize(image, size, interpolation=cv2.INTER_LINEAR), (3, 3), 0.8))
        before, self._before = self._before, now
        if before is None or np.count_nonzero(_apart(now, before) > MOTION_STEP) < MOVING_PIXELS:
            return np.zeros_like(self._watched)
        change = difference(now, before)
        light = cv2.resize(cv2.medianBlur(np.ascontiguousarray(change[1::CELL_PX, 1::CELL_PX]), LIGHT_CELLS), size)
        moved = beyond_noise(_apart(change, light), now, before, MOTION_STEP)
        counts = cv2.resize(moved.view(np.uint8) * CELL_PX**2, (columns, rows), interpolation=cv2.INTER_AREA)
        return ((counts > 0) & (cv2.boxFilter(counts, -1, (3, 3), normalize=False) >= MOVING_PIXELS)).view(np.uint8)


def _carried_on(moving: Mask, earlier: list[_Disturbance], moved: Mask, t: float) -> _Disturbance:
    """The disturbance that is now in these cells, and was in those of the earlier ones."""
    if not earlier:
        return _Disturbance(moving, moving, t, t)
    trail = np.bitwise_or.reduce([each.trail for each in earlier])
    began_t, reached_t = min(each.began_t for each in earlier), max(each.reached_t for each in earlier)
    reached_t = t if (moving & moved & ~trail).any() else reached_t
    if t - reached_t > FIDGET_S or t - began_t > ERRAND_S:
        return _Disturbance(moving, moving, t, t)
    return _Disturbance(moving, trail | moving, began_t, reached_t)
