import cv2
import numpy as np
import pytest

from companion.vision.motion.settling import Settler
from companion.vision.sources.frames import Frame
from companion.vision.sources.source import open_source

BOARD = [(130, 20), (560, 20), (560, 410), (130, 410)]
# The frames in which a hand is over the board, and those by which moves are done. Both are model-labelled.
HANDS = [(34, 56), (74, 82), (98, 104), (162, 182), (198, 206), (222, 262)]
DONE = [128, 188, 214, 310]  # The three before these come with the next hand already in.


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


def test_a_real_board_is_still_after_each_move_and_never_under_a_hand(shared):
    settler, still = Settler(), set()
    settler.watch(BOARD)
    with open_source(str(shared / "photos/chess_scholars_mate.avi")) as source:
        for frame in source:
            settler.feed(frame)
            if settler.is_still(BOARD):
                still.add(round(frame.t * 20))
    assert not any(first <= number <= last for first, last in HANDS for number in still)
    assert all(any(done <= number <= done + 10 for number in still) for done in DONE)


def test_a_real_empty_board_settles_once(shared):
    with open_source(str(shared / "photos/chess_empty_board.avi")) as source:
        assert len(settles(source)) == 1
