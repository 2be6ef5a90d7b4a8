"""Where a hand's index finger lies, and whether it is lying well enough to be measured."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from calibration.arrays import Floats, across, unit
from calibration.camera_model import Camera
from calibration.hands.detect import Hand, side_on
from calibration.hands.landmarks import KNUCKLE, LITTLE_KNUCKLE, NAIL, OTHER_FINGERS, WRIST

# The model marks each joint on the skin above it. On a flat hand the four marks of the index finger are about this
# high, as shares of its length. From a slanted camera, height looks like length.
MARK_HEIGHTS = np.array([0.24, 0.175, 0.13, 0.09])
MARKED_SHARE = 0.91  # Of the finger lies between its first mark and its last.

LONGEST_MM = 130.0  # Hardly any finger is longer: this one is nearer the camera than the table is.
PALM_UP = 0.8  # How sure the model must be that the palm shows. Seen side-on, it must be surer.
# A straight finger's last two bones are 0.9 to 1.25 times its first, and it is 1.1 to 1.45 times the knuckles' width.
LEAST_OUTER_BONES = 0.85
LEAST_WIDTHS = 0.95
USUAL_OF_MIDDLE = 0.9  # A straight index finger's share of the middle finger.
LEAST_OF_MIDDLE = 0.76  # With less it is bent.
MOST_BOW = 0.1  # Of its length: how far to the side of a straight line a joint may be.
MOST_SLOPE = 0.42  # The sine of 25 degrees. The model's depths are rough, and give a flat hand up to 0.2.
CURLED = 0.7  # Of the index finger: a finger that reaches less far from its knuckle is tucked in.


class Advice(StrEnum):
    """What to do so that the finger can be measured. Each value is a line to show."""

    NO_SHEET = "The centre sheet is not in view. Show at least two of its markers, or use a plain sheet's size."
    NO_PAPER = "No sheet of that size is in view. Lay it on something darker, with its corners in the picture."
    NO_HAND = "No hand is in view. Lay one flat on the sheet, palm down, with the fingers a little apart."
    TWO_HANDS = "Two hands are in view. Leave one on the sheet."
    PALM_UP = "The palm is up. Turn the hand over."
    BENT = "The index finger is bent. Lay it straight and flat."
    PLASTER = "Something covers the fingertip, such as a plaster. Use the other hand."
    RAISED = "The hand is raised. Rest it flat on the sheet."
    CUT_OFF = "Part of the hand is outside the picture. Move it to the middle."
    UNCLEAR = "The hand is hard to make out. Add light or come closer, and spread the fingers a little."
    ROUGH = "The picture is dim or coarse, so this is rough. Add light or come closer, and measure again."
    HOLD_STILL = "Hold still."


@dataclass(frozen=True)
class IndexFinger:
    """The places on the table beneath the index finger's four marks, from base knuckle to nail."""

    marks_mm: Floats

    @staticmethod
    def of(hand: Hand, camera: Camera) -> "IndexFinger":
        """The finger of a hand that is taken to be lying flat."""
        finger = IndexFinger(hand.joints_mm[KNUCKLE : NAIL + 1])
        marks_px = hand.joints_px(camera)[KNUCKLE : NAIL + 1]
        for _ in range(3):  # Its height follows from its length, and its length from its height.
            finger = IndexFinger(camera.to_mm(marks_px, MARK_HEIGHTS * finger.rough_mm))
        return finger

    @property
    def rough_mm(self) -> float:
        """Its length, going by the marks alone."""
        return float(np.linalg.norm(self.marks_mm[-1] - self.marks_mm[0])) / MARKED_SHARE

    @property
    def along(self) -> Floats:
        """The way that it points."""
        return unit(self.marks_mm[-1] - self.marks_mm[0])


def advise(hand: Hand, camera: Camera) -> Advice | None:
    """What is wrong with how the hand lies, if anything."""
    joints_px = hand.joints_px(camera)[[WRIST, KNUCKLE, NAIL]]
    if (joints_px < 0).any() or (joints_px > camera.size_px).any():
        return Advice.CUT_OFF
    if 1 - hand.palm_up < (1 - PALM_UP) / side_on(hand, camera) ** 2:
        return Advice.PALM_UP
    finger = IndexFinger.of(hand, camera)
    if not is_straight(hand, finger, camera):
        return Advice.BENT
    if finger.rough_mm > LONGEST_MM or not is_level(hand, finger):
        return Advice.RAISED
    return None


def likely_length_mm(hand: Hand, finger: IndexFinger) -> float:
    """The index finger's length, or what the middle finger implies if less of it shows."""
    return max(finger.rough_mm, USUAL_OF_MIDDLE * _reach_mm(hand, *OTHER_FINGERS[0]) / MARKED_SHARE)


def is_straight(hand: Hand, finger: IndexFinger, camera: Camera) -> bool:
    """Whether the index finger shows its whole length. A bent one looks short, and its last bones most of all."""
    bones_mm = np.diff(finger.marks_mm, axis=0) @ finger.along
    reach_mm = float(bones_mm.sum())
    vaguer = side_on(hand, camera)  # Lengths across the hand are then partly its height.
    return bool(
        bones_mm[1:].sum() > LEAST_OUTER_BONES * bones_mm[0] > 0
        and reach_mm * vaguer > LEAST_WIDTHS * np.linalg.norm(hand.joints_mm[KNUCKLE] - hand.joints_mm[LITTLE_KNUCKLE])
        and _reach_mm(hand, KNUCKLE, NAIL) > LEAST_OF_MIDDLE * _reach_mm(hand, *OTHER_FINGERS[0])
        and np.abs((finger.marks_mm - finger.marks_mm[0]) @ across(finger.along)).max() < MOST_BOW * reach_mm * vaguer
    )


def is_level(hand: Hand, finger: IndexFinger) -> bool:
    """Whether the finger lies along the table, as far as the model's guess at depth can tell."""
    drop_mm = float(hand.depths_mm[NAIL] - hand.depths_mm[KNUCKLE])
    return abs(drop_mm) < MOST_SLOPE * math.hypot(drop_mm, MARKED_SHARE * finger.rough_mm)


def is_pointing(hand: Hand) -> bool:
    """Whether the index finger is out and the two beside it are tucked in."""
    toward = unit(hand.joints_mm[KNUCKLE] - hand.joints_mm[WRIST])
    index_mm = _reach_mm(hand, KNUCKLE, NAIL)
    out = (hand.joints_mm[NAIL] - hand.joints_mm[KNUCKLE]) @ toward > 0.35 * hand.palm_mm
    tucked = [
        (hand.joints_mm[nail] - hand.joints_mm[base]) @ toward < CURLED * index_mm for base, nail in OTHER_FINGERS
    ]
    return bool(out and tucked[0] and tucked[1])


def _reach_mm(hand: Hand, knuckle: int, nail: int) -> float:
    return float(np.linalg.norm(hand.joints_mm[nail] - hand.joints_mm[knuckle]))
