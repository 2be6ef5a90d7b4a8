"""The footage that is kept in memory."""

from types import SimpleNamespace

import numpy as np

from companion.play.camera.evidence import KEPT_S, RecentFootage
from companion.vision import Frame


def test_only_the_last_minute_is_kept_and_a_still_table_once(start):
    session, footage = start("figure r red frog at 0 0\nfigure b blue frog at 600 0").session, RecentFootage()
    loop = SimpleNamespace(session=session, table=None, is_clear=True)
    for look in range(1906):
        image = np.full((64, 64, 3), 255 * (look // 100 % 2), np.uint8)
        footage.feed(Frame(image, look / 10), look % 100 == 5, loop)
    frames = footage.frames()
    pictures = {id(each.jpeg) for each in frames}
    assert (frames[-1].t - frames[0].t, frames[0].settled, len(pictures)) == (
        KEPT_S,
        True,
        13,
    )

    footage.feed(Frame(image, 0.0), False, loop)  # The camera was plugged in again.
    assert footage.frames()[-1].t > frames[-1].t
