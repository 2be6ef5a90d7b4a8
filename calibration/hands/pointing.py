"""Reading a hand that rests on the table during play: where its index finger is, and what it is doing."""

from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Image, size_of
from calibration.hands.detect import View, average, find_hands, look_closely
from calibration.hands.fingertip import BEYOND_NAIL
from calibration.hands.posture import IndexFinger, is_level, is_pointing, is_straight
from calibration.table import Table

SEARCH_MM = 520.0  # The palm search does best on a square about this wide.
STRIDE_MM = 330.0  # Squares overlap by a hand's length, so one of them holds all of it.
MOST_SQUARES = 6
TRIES = 3
LOOKS = 4
BESIDE_MM = 60.0  # A fingertip further than this outside the region is another hand's.


@dataclass(frozen=True)
class Gesture:
    """An index finger on the table. One that is held out alone and laid down is both pointing and flat."""

    tip_mm: tuple[float, float]
    knuckle_mm: tuple[float, float]
    pointing: bool  # It is out, and the fingers beside it are tucked in.
    flat: bool  # It is straight and lies along the table, as when measuring.

    def laid_mm(self, finger_mm: float) -> tuple[tuple[float, float], tuple[float, float]]:
        """The two ends of a line of the player's measured length, along this finger and ending at its tip."""
        back = np.subtract(self.knuckle_mm, self.tip_mm)
        return _pair(self.tip_mm + back * finger_mm / np.linalg.norm(back)), self.tip_mm


def find_gesture(image: Image, table: Table, region_px: tuple[int, int, int, int]) -> Gesture | None:
    """The index finger of the hand in a region (x, y, width, height), which may hold a whole arm. None if no hand."""
    camera = table.for_size(size_of(image)).camera
    x, y, width, height = region_px
    corners_mm = camera.to_mm([(x, y), (x + width, y), (x + width, y + height), (x, y + height)])
    low, high = corners_mm.min(axis=0), corners_mm.max(axis=0)
    for centre_mm in _squares(low, high):
        for hand in find_hands(image, camera, View(centre_mm, SEARCH_MM), TRIES):
            hand = average(look_closely(image, camera, hand, LOOKS) or [hand])
            finger = IndexFinger.of(hand, camera)
            tip_mm = finger.marks_mm[-1] + BEYOND_NAIL * finger.rough_mm * finger.along
            if (low - BESIDE_MM < tip_mm).all() and (tip_mm < high + BESIDE_MM).all():
                flat = is_straight(hand, finger, camera) and is_level(hand, finger)
                return Gesture(_pair(tip_mm), _pair(finger.marks_mm[0]), is_pointing(hand), flat)
    return None


def _squares(low: Floats, high: Floats) -> list[Floats]:
    """Where to look. An arm comes in from the table's edge, so the end nearest the centre comes first."""
    counts = np.clip(np.ceil((high - low) / STRIDE_MM), 1, MOST_SQUARES).astype(int)
    centres = [low + (np.array(cell) + 0.5) * (high - low) / counts for cell in np.ndindex(*counts)]
    return sorted(centres, key=lambda centre: float(np.linalg.norm(centre)))[:MOST_SQUARES]


def _pair(point: Floats) -> tuple[float, float]:
    return float(point[0]), float(point[1])
