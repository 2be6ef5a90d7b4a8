"""The tracker alone, on views that are told what they hold."""

from dataclasses import dataclass

import numpy as np

from companion.vision.tracking.matching import Spot
from companion.vision.tracking.tracker import Tracker
from companion.vision.types import Army, Detection


def frog(x, t, confidence=1.0):
    outline = ((x - 10, -10), (x + 10, -10), (x + 10, 10), (x - 10, 10))
    detection = Detection("red", "frog", (0, 0), (), (x, 0), outline, confidence=confidence)
    return Spot(detection, (x, 0), np.array(outline, float), t)


@dataclass
class View:
    t: float
    fresh: list
    hand: bool = False

    def stirred(self, spot):
        return float(spot.centre_mm == (0, 0) and self.t == 1)

    def blocked(self, spot):
        return False

    covered = blocked

    def hand_near(self, spot):
        return self.hand

    def spots(self, standing, sought):
        return self.fresh

    def traces(self, like, army, known):
        return []


def after(*views):
    tracker = Tracker([Army("red", "red")])
    tracker.update(View(0, [frog(0, 0)]))
    tracker.closed = True
    for view in views:
        tracker.update(view)
    return [figure.centre_mm for figure in tracker.figures()]


def test_a_doubtful_spot_is_not_taken_for_a_frog_that_may_be_under_the_hand():
    assert after(View(1, [frog(-200, 1, 0.3)], hand=True), View(2, [frog(200, 2)])) == [(200, 0)]


def test_a_doubtful_spot_will_do_once_the_hand_has_gone():
    assert after(View(1, [frog(-200, 1, 0.3)], hand=True), View(2, [])) == [(-200, 0)]
