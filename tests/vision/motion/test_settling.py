import cv2
import numpy as np
import pytest

from companion.vision.motion.settling import Settler
from companion.vision.sources.frames import Frame


def settles(frames, settler=None):
    settler = settler or Settler()
    return [settled.t for frame in frames if (settled := settler.feed(frame)) and settled.over]


def film(fps, hand_until_s, seconds=3, gain=lambda t: 1):
    random = np.random.default_rng(0)
    table = cv2.resize(random.integers(90, 170, (36, 64, 3), np.uint8), (640, 360))
    for t in np.arange(0, seconds, 1 / fps).tolist():
        image = table.copy()
        if 1 <= t < hand_until_s:
            cv2.circle(image, (round(100 * t), 200), 30, (40, 60, 90), -1)
        yield Frame(cv2.addWeighted(image, gain(t), random.integers(0, 12, image.shape, np.uint8), 1, -6), t)


@pytest.mark.parametrize("fps", [5, 10, 15, 30, 60])
def test_it_settles_in_half_a_second_at_any_frame_rate(fps):
    first, second = settles(film(fps, hand_until_s=2))
    assert first <= 0.5
    assert 2 <= second <= 2.5


def test_an_exposure_swing_is_no_disturbance():
    assert len(settles(film(10, 0, gain=lambda t: 0.6 if 1 < t < 2 else 1.2))) == 1


def test_motion_beside_the_table_is_ignored():
    settler = Settler()
    settler.watch([(400, 0), (640, 0), (640, 360), (400, 360)])
    assert len(settles(film(10, hand_until_s=2), settler)) == 1
