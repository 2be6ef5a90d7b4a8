"""Parting one stretch of paper into figures."""

import cv2
import numpy as np

from companion.vision.imaging.masks import whole
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.cutting import necks
from companion.vision.tracking.top_view import TopView
from tests.vision.test_pipeline import Play


def test_three_folds_in_a_row_are_parted_where_they_touch(fixtures):
    table = Play(fixtures / "scenes/1-oak-daylight").watcher.table
    view = TopView(table, table.field_mm)
    middles = view.to_px([(-70, 0), (0, 0), (70, 0)]).round().astype(int)
    mask = cv2.polylines(np.zeros(view.shape, np.uint8), [middles], False, 1, 3)
    for middle in middles.tolist():
        cv2.circle(mask, middle, 14, 1, -1)
    threes = [parts for parts in necks(Blob.of(view, mask, whole(mask))) if len(parts) == 3]
    assert np.abs(np.array(sorted(tuple(part.middle) for part in threes[0])) - middles).max() < 2
