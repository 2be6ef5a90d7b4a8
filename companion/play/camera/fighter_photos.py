"""A photo of each fighter, for games whose figures are any old models and have no drawing that is like them."""

from collections.abc import Iterable

import cv2
import numpy as np

from calibration.table import Table
from companion.vision import Picture, Tracked

SIDE_PX = 96
TALL_MM = 30.0  # A usual miniature. Seen at a slant, it reaches this far above its outline.
MARGIN = 1.15


def fighter_photos(picture: Picture, table: Table, figures: Iterable[Tracked]) -> dict[str, Picture]:
    """A square picture of each figure that is in plain view, by its id."""
    table, photos = table.for_size((picture.shape[1], picture.shape[0])), {}
    for figure in figures:
        if figure.hidden or not figure.outline_mm:
            continue
        corners = np.vstack([table.to_px(figure.outline_mm, height_mm) for height_mm in (0.0, TALL_MM)])
        low, high = corners.min(axis=0), corners.max(axis=0)
        side_px = max(2, round(float((high - low).max()) * MARGIN))
        patch = cv2.getRectSubPix(picture, (side_px, side_px), ((low + high) / 2).tolist())
        how = cv2.INTER_AREA if side_px > SIDE_PX else cv2.INTER_CUBIC
        photos[figure.id] = np.asarray(cv2.resize(patch, (SIDE_PX, SIDE_PX), interpolation=how), np.uint8)
    return photos
