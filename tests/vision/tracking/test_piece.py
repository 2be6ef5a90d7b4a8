"""What a piece of paper is taken for."""

import numpy as np
import pytest

from companion.vision.detection.shapes.classifier import MODEL
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.piece import footprint, is_wad
from companion.vision.tracking.top_view import MM_PER_PX, TopView
from tests.vision.test_pipeline import Play


@pytest.mark.parametrize("across_mm", [24, 28, 32])
def test_a_smooth_round_model_keeps_its_own_width(fixtures, across_mm):
    table = Play(fixtures / "scenes/1-oak-daylight").watcher.table
    view = TopView(table, table.field_mm)
    middle, pixels = view.to_px((0, 0)), np.argwhere(view.inside)[:, ::-1]
    blob = Blob(view, pixels[np.linalg.norm((pixels - middle) @ view.facing(middle)[0].T, axis=1) < across_mm / 2])
    assert np.ptp(footprint(blob, is_wad(MODEL, blob)), axis=0).max() < across_mm + 2 * MM_PER_PX
