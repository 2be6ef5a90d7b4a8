"""A clip's colours as a video player shows them.

OpenCV decodes every clip with BT.601's matrix, which turns a phone's hues by up to 7 degrees, and as if it were not
HDR, which leaves HDR grey and flat.

The curves and matrices are those of ITU-R BT.2100 and BT.2087, and the level of white is BT.2408's.
"""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from companion.vision.imaging.masks import Picture

WHITE_NITS = 203.0  # White paper, in HDR.
HLG_PEAK_NITS = 1000.0  # HLG is relative, and this is the screen for which its white is stated.
KNEE = 0.8  # Light above this share of white is squeezed, so that bright paper keeps its creases.
GAMMA = 2.2  # Of an ordinary picture.
# Linear light in BGR, from BT.2020's primaries to BT.709's.
_TO_709 = np.array([(1.1187, -0.1006, -0.0182), (-0.0083, 1.1329, -0.1246), (-0.0728, -0.5876, 1.6605)])


def _to_ycbcr(red: float, blue: float) -> NDArray[np.float64]:
    """The matrix from BGR, given the shares of red and blue in luma."""
    luma = np.array([blue, 1 - red - blue, red])
    return np.array([luma, ((1, 0, 0) - luma) / (2 - 2 * blue), ((0, 0, 1) - luma) / (2 - 2 * red)])


# From BGR as OpenCV decodes it to BGR as it was encoded, by the standard that the clip names.
MATRICES = {
    name: np.linalg.inv(_to_ycbcr(*shares)) @ _to_ycbcr(0.299, 0.114)
    for name, shares in (("BT.709", (0.2126, 0.0722)), ("BT.2020", (0.2627, 0.0593)))
}


@cache
def _light(transfer: str) -> NDArray[np.float32]:
    """Each level's light, from 0 to 1."""
    signal = np.linspace(0, 1, 256)
    if transfer == "PQ":
        power = signal ** (1 / 78.84375)
        nits = 10000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
    else:
        scene = np.where(signal <= 0.5, signal**2 / 3, (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12)
        nits = HLG_PEAK_NITS * scene**1.2
    light = nits / WHITE_NITS
    over = np.maximum(light - KNEE, 0)
    return np.asarray(light - over + (1 - KNEE) * over / (over + 1 - KNEE), np.float32)


def as_filmed(image: Picture, matrix: str, transfer: str) -> Picture:
    """`matrix` is one of MATRICES, if any. `transfer` is "PQ", which HDR10 uses, or "HLG", which iPhones do."""
    image = cv2.transform(image, MATRICES[matrix]) if matrix else image
    if not transfer:
        return image
    light = cv2.transform(cv2.LUT(image, _light(transfer)), _TO_709)
    return cv2.convertScaleAbs(cv2.pow(np.maximum(light, 0), 1 / GAMMA), alpha=255)
