"""Noticing that the camera has been bumped or blinded, and following it."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.fitting.bump import follow, refit
from calibration.fitting.view import why_misfit
from calibration.markers.detect import find_marker_near
from calibration.table import Table
from companion.vision.imaging.log_levels import Levels
from companion.vision.imaging.masks import Picture
from companion.vision.motion.thumbnail import small

Points = NDArray[np.float32]

FEATURES = 120
PATCH_PX = 15
ALIKE = 0.75  # The correlation of two views of one patch.
STEADY_PX = 0.25  # In the small picture: under a millimetre and a half on most tables.
AGREE_PX = 0.8
MARKER_PX = 2.0  # In the camera's picture: how well a marker's corners are found.
FEWEST = 8  # It takes four points to fix a view, and as many again to check them.
IN_PLACE = 0.25  # With this share of the features where they were, the camera is too. Arms may cover the others.
WORN = 0.6  # With less than this, the scene has changed enough for new features to be chosen.
FOLLOWED = 0.5  # The share that must agree on a new view: a checked cloth offers many wrong ones.
TOO_DARK = 45  # In levels, for the brightest of the picture: 14 of 255.
LOST = "The camera cannot see the table. Uncover it, or turn it back until the corner markers show."
DARK = "It is too dark to see the figures. Turn on a light."


class Anchor:
    """Sharp details of one view, by which to know it again."""

    def __init__(self, picture: Levels) -> None:
        self._detail = _detail(picture)
        found = cv2.goodFeaturesToTrack(self._detail, FEATURES, 0.03, PATCH_PX)
        self.points: Points = np.asarray(() if found is None else found, np.float32).reshape(-1, 2)
        self._patches = _patches(self._detail, self.points)

    def find(self, picture: Levels, guess: Points | None = None) -> tuple[Points, Points]:
        """Where the details that still show were, and where they are."""
        if not len(self.points):
            return self.points, self.points
        detail = _detail(picture)
        start = (self.points if guess is None else guess).copy()
        options: dict[str, Any] = {
            "winSize": (PATCH_PX, PATCH_PX),
            "maxLevel": 1,
            "flags": cv2.OPTFLOW_USE_INITIAL_FLOW,
        }
        now = cv2.calcOpticalFlowPyrLK(self._detail, detail, self.points, start, **options)[0]
        alike = (self._patches * _patches(detail, now)).sum(axis=1) > ALIKE
        return self.points[alike], np.asarray(now[alike], np.float32)

    def search(self, picture: Levels) -> tuple[Points, Points] | None:
        """Likewise after a turn of any size, or None if too few details agree on one."""
        orb = cv2.ORB.create(1000, nlevels=2, edgeThreshold=PATCH_PX, fastThreshold=10)
        whole = np.ones(self._detail.shape, np.uint8)
        (was, old), (at, new) = (orb.detectAndCompute(detail, whole) for detail in (self._detail, _detail(picture)))
        if min(len(was), len(at), len(self.points)) < FEWEST:
            return None
        pairs = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old, new)
        turn, _ = _agreed(
            np.array([was[pair.queryIdx].pt for pair in pairs], np.float32),
            np.array([at[pair.trainIdx].pt for pair in pairs], np.float32),
            4 * AGREE_PX,
        )
        if turn is None:
            return None
        before, after = self.find(picture, np.asarray(cv2.perspectiveTransform(self.points[None], turn)[0], np.float32))
        _, agree = _agreed(before, after, 2 * AGREE_PX)  # A homography leaves out the lens's distortion.
        return (before[agree], after[agree]) if agree.sum() >= max(FEWEST, FOLLOWED * len(self.points)) else None


def _detail(picture: Levels) -> Levels:
    grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
    return cv2.addWeighted(grey, 2, cv2.blur(grey, (PATCH_PX, PATCH_PX)), -2, 128)


def _patches(detail: Levels, points: Levels) -> Points:
    """The pixels round each point, a row for each, scaled so that the product of two rows is their correlation."""
    if not len(points):
        return np.zeros((0, PATCH_PX**2), np.float32)
    offsets = (np.indices((PATCH_PX, PATCH_PX)).reshape(2, -1).T - PATCH_PX // 2).astype(np.float32)
    places = points[:, None] + offsets
    rows = cv2.remap(detail, places[..., 0], places[..., 1], cv2.INTER_LINEAR).astype(np.float32)
    rows -= rows.mean(axis=1, keepdims=True)
    return np.asarray(rows / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6), np.float32)


def _agreed(before: Points, after: Points, within_px: float) -> tuple[Levels | None, NDArray[np.bool_]]:
    if len(before) < FEWEST:
        return None, np.zeros(len(before), np.bool_)
    turn, agree = cv2.findHomography(before, after, cv2.RANSAC, within_px)
    return turn, agree.ravel() > 0


class BumpTracker:
    """Keeps a table fitted to a camera: by the corner markers, or by the table's own grain if they do not show."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self._anchor: Anchor | None = None
        self._lost: str | None = None  # Why the view was lost. Finding that out is slow, so it is done once.

    def resize(self, size_px: tuple[int, int]) -> None:
        """The frames are of this size from now on."""
        self.table = self.table.for_size(size_px)

    def check(self, image: Picture, picture: Levels) -> str | None:
        """Refit the table if need be, given a frame and its small picture. Says why, if it cannot be read."""
        if np.percentile(picture[::8, ::8], 95) < TOO_DARK:
            return DARK
        if self._anchor is None or len(self._anchor.points) < 2 * FEWEST:  # A plain view has nothing to be known by.
            return self._begin(image, picture)
        before, after = self._anchor.find(picture)
        share = np.sum(np.linalg.norm(after - before, axis=1) < STEADY_PX) / max(len(self._anchor.points), 1)
        steady = share >= IN_PLACE and np.median(np.linalg.norm(after - before, axis=1)) < STEADY_PX
        if steady:
            self._lost = None
        if steady and share >= WORN:
            return None
        table = refit(self.table, image)
        if table is self.table and not steady and not self._markers_in_place(image):
            followed = self._followed(self._anchor, picture)
            if followed is None:
                self._lost = self._lost or why_misfit(table, image) or LOST
                return self._lost
            table = followed
        self.table, self._anchor, self._lost = table, Anchor(picture), None
        return None

    def _begin(self, image: Picture, picture: Levels) -> str | None:
        """The camera may have been moved since the table was fitted. Says so, if it cannot be followed."""
        table = refit(self.table, image)
        if table is self.table and table.empty is not None and not self._markers_in_place(image):
            followed = self._followed(Anchor(small(table.empty)), picture)
            if followed is None and (misfit := why_misfit(table, image)):
                return misfit
            table = followed or table
        self.table, self._anchor = table, Anchor(picture)
        return None

    def _markers_in_place(self, image: Picture) -> bool:
        in_place = 0
        for marker, corners_mm in self.table.marker_corners_mm.items():
            expected_px = self.table.to_px(corners_mm)
            found_px = find_marker_near(image, marker, expected_px, margin=0.3)
            in_place += found_px is not None and np.abs(found_px - expected_px).max() < MARKER_PX
            if in_place == 2:
                return True
        return False

    def _followed(self, anchor: Anchor, picture: Levels) -> Table | None:
        found = anchor.search(picture)
        if found is None:
            return None
        if np.median(np.linalg.norm(found[1] - found[0], axis=1)) < STEADY_PX:
            return self.table
        before_px, after_px = ((points + 0.5) * self.table.size_px[0] / picture.shape[1] - 0.5 for points in found)
        return follow(self.table, before_px, after_px)
