"""Whether a figure has been put down looking different, or only pushed along."""

import cv2
import numpy as np

from companion.vision.imaging.log_levels import Levels
from companion.vision.types import Look

SLACK_PX = 2  # Two readings of one edge lie this close. A silhouette has a pixel to the millimetre.
SEARCH_PX = 20  # A figure that is partly hidden has its silhouette's middle this far off.
RESHAPED = 0.06  # With this share of the smaller silhouette outside the larger, it has been turned or crumpled.


def is_reshaped(before: Look | None, now: Look | None) -> bool:
    """A ball looks the same however it lies, and a figure that was never seen has no shape to differ from."""
    return bool(before and now and not (before.wad and now.wad) and unlikeness(before, now) > RESHAPED)


def unlikeness(one: Look, other: Look) -> float:
    """The share of the smaller silhouette that no sliding brings inside the larger. Hiding a part adds nothing."""
    small, large = sorted((_decoded(look) for look in (one, other)), key=np.count_nonzero)
    rows, columns = (max(0, mine - theirs) // 2 + SEARCH_PX for mine, theirs in zip(small.shape, large.shape, strict=True))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * SLACK_PX + 1,) * 2)
    ground = cv2.dilate(np.pad(large, ((rows, rows), (columns, columns))), disc)
    return 1 - float(cv2.matchTemplate(ground, small, cv2.TM_CCORR).max()) / max(np.count_nonzero(small), 1)


def _decoded(look: Look) -> Levels:
    picture = cv2.imdecode(np.frombuffer(look.silhouette, np.uint8), cv2.IMREAD_GRAYSCALE)
    return (picture > picture.max() / 2).view(np.uint8)
