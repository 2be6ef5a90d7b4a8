"""The footage that is kept in memory."""

import numpy as np

from companion.play.camera.evidence import KEPT_S, RecentFootage
from companion.vision import Frame


def test_only_the_last_minute_is_kept_and_a_still_table_once(start, oak_table):
    shown, footage = start("figure r red frog at 0 0\nfigure b blue frog at 600 0").session.snapshot, RecentFootage()
    for look in range(2000):
        image = np.full((64, 64, 3), 255 * (look // 100 % 2), np.uint8)
        footage.feed(Frame(image, look / 10), look % 100 == 5, shown, oak_table)
    frames = footage.frames()
    assert (frames[-1].t - frames[0].t, frames[0].settled, len(frames)) == (KEPT_S, True, 13)
