"""The small picture in which a camera's aim and focus are checked."""

import cv2

from companion.vision.imaging.log_levels import Levels, levels
from companion.vision.imaging.masks import Picture

SMALL_PX = 640  # Its longer side.


def small(image: Picture) -> Levels:
    """The picture as it is compared."""
    scale = SMALL_PX / max(image.shape[:2])
    size = (round(image.shape[1] * scale), round(image.shape[0] * scale))
    # Halving is several times faster than any other averaging.
    halved = cv2.resize(cv2.resize(image, (2 * size[0], 2 * size[1])), size, interpolation=cv2.INTER_AREA)
    return levels(cv2.GaussianBlur(halved, (3, 3), 0.7))
