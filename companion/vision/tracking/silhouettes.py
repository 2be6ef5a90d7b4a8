"""Whether a figure has been put down looking different, or only pushed along."""

import cv2
import numpy as np

from companion.vision.detection.shapes.shape import Shape

SLACK_PX = 1  # Two readings of one edge lie this close. A silhouette has a pixel to the millimetre.
SEARCH_PX = 20  # A figure that is partly hidden has its silhouette's middle this far off.
TWIST_DEGREES, STEP_DEGREES = 15, 5  # A sleeve turns a figure by up to the first.
# Silhouettes have their top away from the camera. Within this angle of straight below it, a push swings that round.
BELOW_RAD, BELOW_TWIST_DEGREES = 0.2, 45
RESHAPED = 0.09  # With this share of the smaller silhouette outside the larger, it has been turned or crumpled.


def is_reshaped(before: Shape, now: Shape) -> bool:
    """Whether two silhouettes differ by more than a push."""
    return unlikeness(before, now) > RESHAPED


def unlikeness(one: Shape, other: Shape) -> float:
    """The share of the smaller silhouette that no push brings inside the larger. Hiding a part adds nothing."""
    small, large = sorted((one.mask, other.mask), key=np.count_nonzero)
    small = np.pad(small, max(small.shape) // 4)
    rows, columns = (
        max(0, mine - theirs) // 2 + SEARCH_PX for mine, theirs in zip(small.shape, large.shape, strict=True)
    )
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SLACK_PX + 1,) * 2)
    ground = cv2.dilate(np.pad(large, ((rows, rows), (columns, columns))), disc)
    most = BELOW_TWIST_DEGREES if min(one.slant, other.slant) < BELOW_RAD else TWIST_DEGREES
    size, inside = (small.shape[1], small.shape[0]), 0.0
    for degrees in range(-most, most + 1, STEP_DEGREES):
        turn = cv2.getRotationMatrix2D((size[0] / 2, size[1] / 2), degrees, 1)
        turned = cv2.warpAffine(small, turn, size, flags=cv2.INTER_NEAREST)
        inside = max(inside, cv2.matchTemplate(ground, turned, cv2.TM_CCORR).max() / max(cv2.countNonZero(turned), 1))
    return 1 - float(inside)
