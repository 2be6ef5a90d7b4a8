"""The tracker alone, on evidence with no pictures."""

import numpy as np

from companion.vision.tracking.matching import Spot
from companion.vision.tracking.tracker import Evidence, Place, Tracker
from companion.vision.types import Army, Detection

BARE, COVERED = Place(1.0, bare=True), Place(1.0)
BY_A_HAND = Place(1.0, bare=True, hand_near=True)


def piece(x, t, confidence=1.0, kind="frog", half_mm=10):
    outline = tuple((x + u * half_mm, v * half_mm) for u, v in ((-1, -1), (1, -1), (1, 1), (-1, 1)))
    detection = Detection("red", kind, (0, 0), (), (x, 0), outline, scores={kind: 1.0}, confidence=confidence)
    return Spot(detection, (x, 0), np.array(outline, float), t)


def after(*looks, deployed=None):
    """Each look is what all the places show, and the spots. Gives where each piece is, and whether it is hidden."""
    tracker = Tracker([Army("red", "red")])
    tracker.update(Evidence(0, {}, deployed or [piece(0, 0)]))
    tracker.closed = True
    for t, (place, *spots) in enumerate(looks, 1):
        tracker.update(Evidence(t, dict.fromkeys(tracker.tracks, place), spots))
    return [(figure.centre_mm[0], figure.hidden) for figure in tracker.figures()]


def test_a_doubtful_spot_is_not_taken_for_a_frog_that_may_be_under_the_hand():
    assert after((BY_A_HAND, piece(-200, 1, 0.3)), (Place(), piece(200, 2))) == [(200, False)]


def test_a_doubtful_spot_will_do_once_the_hand_has_gone():
    assert after((BY_A_HAND, piece(-200, 1, 0.3)), (Place(),)) == [(-200, False)]


def test_a_figure_is_gone_only_when_its_place_is_bare():
    assert after(*[(COVERED,)] * 20) == [(0, True)]
    assert after((COVERED,), (BARE,)) == []


def test_a_figure_that_was_lost_is_found_again():
    assert after((BARE,), (Place(),), (Place(), piece(150, 3))) == [(150, False)]


def test_one_move_and_a_nudge_is_likelier_than_two_moves():
    assert after((BARE, piece(88, 1), piece(170, 1)), deployed=[piece(0, 0), piece(80, 0)]) == [
        (170, False),
        (88, False),
    ]


def test_the_head_of_a_hidden_tiger_is_not_a_hidden_frog():
    deployed = [piece(0, 0), piece(150, 0, kind="tiger", half_mm=40)]
    assert after((COVERED, piece(115, 1)), deployed=deployed) == [(0, True), (150, True)]
