"""What is taken for paper that is none of an army's figures."""

from dataclasses import replace

import pytest

from companion.vision.tracking.strangers import strangers
from companion.vision.tracking.tracker import Evidence, Place, Tracker
from companion.vision.types import Army
from tests.vision.tracking.test_tracker import piece


@pytest.mark.parametrize(("screened_mm", "found"), [(40, 1), (80, 0)])
def test_a_blob_that_touches_a_figure_in_the_picture_is_a_part_of_it(screened_mm, found):
    tiger = piece(0, 0, kind="tiger", half_mm=30)
    tracker = Tracker([Army("red", "red")])
    tracker.update(Evidence(0, {}, [replace(tiger, screen_mm=tiger.screen_mm * (screened_mm / 30, 1))]))
    tracker.closed = True
    tracker.update(Evidence(1, dict.fromkeys(tracker.tracks, Place()), [piece(90, 1)]))
    assert len(strangers(tracker)) == found
