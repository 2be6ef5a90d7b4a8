"""What each pixel shows: the table, one army's paper, or some other thing."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.imaging.log_levels import STEPS_PER_E, Levels
from companion.vision.imaging.masks import Array, Box, Mask, grown, pieces
from companion.vision.tracking.background import Background
from companion.vision.tracking.colour_density import THING_DENSITY, cells, seen_density

TABLE, THING, FIRST_ARMY = 0, 1, 2  # The classes. Armies are numbered on from the last.

LEAST_SPREAD = 2.5  # In levels, of the table's colour about its picture's.
SHADOW_DEPTH = 65  # In levels: the mean depth of a shadow.
SHADOW_TINT = 0.09  # A shadow is lit by other lights, so its tint differs by this share of its depth.
SUREST = 5.0  # In nats. No one pixel counts for more, since edges mix colours.
NEIGHBOURS_PX = 2.0  # A white back or a print belongs to the army whose paper lies this near round it.


def unlike_the_rest(now: Levels, part: Mask, papers: Sequence[Array]) -> Mask:
    """The pixels whose colour is commoner in an army's paper than in this part of the picture, such as an arm."""
    colours = cells(now)
    odds = np.maximum.reduce([paper[colours] for paper in papers]) - seen_density(colours[part > 0])[colours]
    return np.asarray(cv2.GaussianBlur(odds.clip(-SUREST, SUREST), (0, 0), NEIGHBOURS_PX) > 0, np.uint8)


def is_like(colours: Levels, paper: Array) -> bool:
    """Whether a tenth or more of these colours could be taken for a paper's."""
    return bool(len(colours) and np.percentile(paper[cells(colours)], 90) > np.log(THING_DENSITY) + SUREST)


def classes(now: Levels, where: Mask, background: Background, papers: Sequence[Array]) -> Array:
    """Each pixel's class, in and round a mask of a relit picture. All else is called table."""
    found = np.zeros(where.shape, np.uint8)
    for box, part in pieces(grown(where, 4)):
        colours = cells(now[box.slices])
        table = _table_density(now, box, background)
        table = np.where(background.unseen[box.slices], np.maximum(table, background.colours[colours]), table)
        scores = [np.full(table.shape, np.log(THING_DENSITY), np.float32), *(paper[colours] for paper in papers)]
        best = np.maximum.reduce(scores)
        solid = cv2.GaussianBlur(np.clip(best - table, -SUREST, SUREST), (3, 3), 0.6) > 0
        votes = [np.maximum(score - best, -SUREST) * np.clip(best - table, 0, SUREST) for score in scores]
        votes = [vote / 4 + cv2.GaussianBlur(vote, (0, 0), NEIGHBOURS_PX) for vote in votes]
        np.copyto(found[box.slices], (THING + np.argmax(votes, axis=0)) * solid, "unsafe", part > 0)
    return found * background.view.inside


def _table_density(now: Levels, box: Box, background: Background) -> Array:
    """The log density of each pixel's colour, if it shows the table: lit as usual, or in shadow."""
    seen, bare = (picture[box.slices].astype(np.float32) for picture in (now, background.bare))
    fading = 1 - np.exp(-bare / STEPS_PER_E) + 0.05  # Shade takes fewer levels from a channel that is dark already.
    fading /= np.sqrt(np.einsum("ijk,ijk->ij", fading, fading))[..., None]
    change = seen - bare
    lighter = np.einsum("ijk,ijk->ij", change, fading)
    tint = np.einsum("ijk,ijk->ij", change, change) - lighter**2
    grain = background.noise * np.exp(-seen[..., 1] / STEPS_PER_E)
    slack = background.slack[box.slices].astype(np.float32)
    across = LEAST_SPREAD**2 + grain**2 + (slack / 2) ** 2 + (SHADOW_TINT * np.minimum(lighter, 0)) ** 2
    along = 3 * (LEAST_SPREAD**2 + grain**2 + slack**2)
    depth = SHADOW_DEPTH * 3**0.5
    lit = np.exp(-(lighter**2) / (2 * along)) / np.sqrt(2 * np.pi * along)
    shaded = (lighter < 0) * np.exp(np.minimum(lighter, 0) / depth) / depth
    tails = (1 + tint / (6 * across)) ** -4  # Student's, since the table's own picture is seldom exact.
    return np.asarray(np.log((lit + shaded) / 2 * tails / (2 * np.pi * across) + 1e-12), np.float32)
