"""Finding the printed markers."""

import cv2
import numpy as np

from calibration.markers.detect import KIT_IDS, find_marker_near, find_markers


def test_a_large_near_marker_that_opencv_rejects_is_read(fixtures):
    picture = cv2.imread(str(fixtures / "markers/box-rig.jpg"))
    found = find_markers(picture)
    assert sorted(found) == sorted(KIT_IDS)
    assert np.abs(found[0] - find_marker_near(picture, 0, found[0], margin=0.5)).max() < 2
