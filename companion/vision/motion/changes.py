"""What differs between the table now and the table as it was last read, other than the light."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from companion.vision.imaging.log_levels import NO_CHANGE, Levels, Mask, beyond_noise, difference, levels, strongest
from companion.vision.imaging.masks import Picture

SMALL_PX = 640  # The longer side of the pictures compared. A frog is six or more of their pixels across.
LIGHT_STEP_PX = 8
LIGHT_SPAN = 13  # Samples each way: a stretch so much wider than an arm that most of it is table.
CHANGE_STEP = 8  # Per cent of brightness, in any colour.
# A shadow is lit by other lights than the table beside it, so its tint differs a little, and by a share of its depth.
SHADOW_TINT, SHADOW_TINT_SHARE = 14, 0.4
DEEPEST_SHADOW = 110


def small(image: Picture) -> Levels:
    """The picture as it is compared."""
    scale = SMALL_PX / max(image.shape[:2])
    size = (round(image.shape[1] * scale), round(image.shape[0] * scale))
    # Halving is several times faster than any other averaging.
    halved = cv2.resize(cv2.resize(image, (2 * size[0], 2 * size[1])), size, interpolation=cv2.INTER_AREA)
    return levels(cv2.GaussianBlur(halved, (3, 3), 0.7))


@dataclass(frozen=True, eq=False)
class Memory:
    """The table as it was last read."""

    picture: Levels
    unknown: Mask  # Never read, or to be read afresh.

    @classmethod
    def whole(cls, picture: Levels) -> "Memory":
        return cls(picture, np.zeros(picture.shape[:2], np.bool_))

    @classmethod
    def blank(cls, picture: Levels) -> "Memory":
        return cls(picture, np.ones(picture.shape[:2], np.bool_))


class Change:
    """How a small picture differs from the one remembered."""

    def __init__(self, memory: Memory, now: Levels) -> None:
        self.now, self.unknown = now, memory.unknown
        start = LIGHT_STEP_PX // 2
        samples = np.ascontiguousarray(difference(now, memory.picture)[start::LIGHT_STEP_PX, start::LIGHT_STEP_PX])
        light = cv2.resize(cv2.medianBlur(samples, LIGHT_SPAN), now.shape[1::-1])
        self.before = cv2.addWeighted(memory.picture, 1, light, 1, -NO_CHANGE)  # In the light that falls now.
        over = beyond_noise(strongest(cv2.absdiff(now, self.before)), now, self.before, CHANGE_STEP)
        self.changed: Mask = cv2.medianBlur(over.view(np.uint8), 3).view(np.bool_) & ~self.unknown

    @cached_property
    def solid(self) -> Mask:
        """The changes that are no shadow: lighter, of another tint, or darker than any shadow is."""
        blue, green, red = cv2.split(difference(self.now, self.before))
        tint = cv2.subtract(cv2.max(cv2.max(blue, green), red), cv2.min(cv2.min(blue, green), red))
        allowed = cv2.addWeighted(green, -SHADOW_TINT_SHARE, green, 0, SHADOW_TINT + SHADOW_TINT_SHARE * NO_CHANGE)
        return np.asarray(
            self.changed & ((tint > allowed) | (green > NO_CHANGE + CHANGE_STEP) | (green < NO_CHANGE - DEEPEST_SHADOW))
        )

    def remembered(self, unread: Mask) -> Memory:
        """What to compare the next picture with: this one, but for the places that could not be read."""
        return Memory(cv2.copyTo(self.before, unread.view(np.uint8), self.now.copy()), self.unknown & unread)
