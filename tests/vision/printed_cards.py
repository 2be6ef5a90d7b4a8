"""The kit's cards, cut from its PDF and held over a picture."""

from functools import cache

import cv2
import numpy as np

from calibration.markers.layout import CARD_IDS
from companion.kit.pdf.card_pages import CARD_HEIGHT_MM, CARD_WIDTH_MM
from companion.kit.pdf.sheet import TOP
from tests.kit.helpers import PX_PER_MM, cut, printed, rasterise


@cache
def card(name):
    row, column = divmod(list(CARD_IDS).index(name), 2)
    page = rasterise(printed(only=["cards"]), 0)
    return cut(page, (column - 1) * CARD_WIDTH_MM, TOP - 10 - row * CARD_HEIGHT_MM, CARD_WIDTH_MM, CARD_HEIGHT_MM)


def with_card(image, name, at_px, px_per_mm=1.2, degrees=15, tilt=0.85, light=0.8):
    """The picture with a card over it, turned, foreshortened and a little out of focus."""
    face = cv2.GaussianBlur(card(name), (0, 0), 0.7 * PX_PER_MM / px_per_mm) * np.float32(light)
    middle = np.array(face.shape[1::-1]) / 2
    linear = np.diag([1, tilt]) @ cv2.getRotationMatrix2D((0, 0), degrees, px_per_mm / PX_PER_MM)[:, :2]
    warp = np.column_stack([linear, at_px - linear @ middle])
    return cv2.warpAffine(
        face.astype(np.uint8), warp, image.shape[1::-1], image.copy(), borderMode=cv2.BORDER_TRANSPARENT
    )
