"""Hands: whatever reaches in from outside the field, whatever its colour and however still."""

from collections.abc import Sequence

import cv2
import numpy as np

from companion.vision.imaging.log_levels import Levels, strongest
from companion.vision.imaging.masks import Array, Box, Mask, closed, filled, grown, joined_to, opened, pieces, shrunk
from companion.vision.tracking.papers import FIRST_ARMY, unlike_the_rest
from companion.vision.tracking.top_view import MM_PER_PX, TopView

GAP_MM = 4  # In radius. Changes this close together are one thing, and a finger is thicker than this.
HAND_MM2 = 2500  # Three fingers. Anything smaller may be a figure at the picture's edge.
SHARP_STEP = 8  # In levels, across three pixels. The edge of a leaning head's shadow is far softer...
SHARP_SHARE = 0.2  # ...and at least this much of a hand's outline is as sharp.
STRIDE_MM = 200  # A quick hand goes this far from one look to the next.
SEE_THROUGH = 0.7  # Where the table's pattern still correlates this well, only the light has changed.
_GAP_PX = GAP_MM / MM_PER_PX


class Hands:
    """The hands over one table, as of the last picture."""

    def __init__(self, view: TopView, papers: Sequence[Array]) -> None:
        self._view, self._papers = view, papers
        self._field = view.mask(view.to_px(view.field.exterior.coords))
        self.mask: Mask = np.zeros(view.shape, np.uint8)  # All that is not to be read.
        self.resting: Mask = self.mask  # The part of that which is at rest.
        self.resting_px: list[tuple[int, int, int, int]] = []  # A box round each of those, in the camera's picture.
        self._trail = self._rested = self.mask

    def find(
        self, now: Levels, last: Levels, new: Mask, found: Array, motion: tuple[Mask, Mask], holding: bool
    ) -> None:
        """`new` is neither as it was nor the bare table. `motion` is what moves now, and has since the last picture.

        While hands may be `holding` something, the paper that touches them is part of them.
        """
        view, (moving, swept) = self._view, motion
        self._rested = self.resting
        mask, self.resting, self.resting_px = moving.copy(), np.zeros_like(new), []
        reaching = pieces(closed(new, _GAP_PX), HAND_MM2 / MM_PER_PX**2, margin_px=4) if (new & view.edge).any() else []
        for box, part in reaching:
            hand = self._hand_in(box, part, now, found, holding) if (part & view.edge[box.slices]).any() else None
            if hand is None or not _is_solid(hand, view.edge[box.slices], now[box.slices], last[box.slices]):
                continue
            mask[box.slices] |= hand
            if not (hand & moving[box.slices]).any():
                self.resting[box.slices] |= hand
                outline_px = view.to_camera(cv2.convexHull(cv2.findNonZero(hand))[:, 0] + box[:2])
                x, y, width, height = cv2.boundingRect(outline_px.clip(0, view.table.size_px).astype(np.int32))
                self.resting_px.append((x, y, width, height))
        self._trail, self.mask = self.mask | mask | swept, mask & view.inside

    @property
    def is_over_field(self) -> bool:
        """Whether any of them comes in past the field's edge."""
        return bool((self.mask & self._field).any())

    def come_from(self, place: Mask) -> Mask:
        """Those that have been at a place since the picture before."""
        if not self.mask.any():
            return self.mask
        stirred = joined_to(self.mask, opened(self.mask & ~self._rested, _GAP_PX) | place)
        path = cv2.dilate(cv2.bitwise_or(self._trail, place), np.ones((round(STRIDE_MM / MM_PER_PX),) * 2, np.uint8))
        return joined_to(path, place) & stirred

    def _hand_in(self, box: Box, part: Mask, now: Levels, found: Array, holding: bool) -> Mask:
        """A stretch of change that reaches the edge, less the figures that were only pushed up against each other."""
        edge, armies = self._view.edge[box.slices], found[box.slices]
        paper = unlike_the_rest(now[box.slices], part, self._papers) & (armies >= FIRST_ARMY) & part
        skin = joined_to(opened(part & ~paper, _GAP_PX), grown(edge, _GAP_PX))
        for army in np.unique(armies[paper > 0]) if holding else ():
            paper &= ~joined_to(paper & (armies == army), grown(skin, _GAP_PX) | edge)
        hand = filled(joined_to(opened(part & ~paper, 1), grown(edge, 1)))
        return grown(hand, _GAP_PX) & ~paper | hand


def _is_solid(hand: Mask, edge: Mask, now: Levels, last: Levels) -> bool:
    """Whether a change is a thing that has come, and not a shadow or the place of a thing that has gone."""
    inner = shrunk(hand, 2 * _GAP_PX)
    outline = shrunk(hand, _GAP_PX) - shrunk(hand, _GAP_PX + 1) & ~grown(edge, _GAP_PX)
    steps = [
        cv2.dilate(strongest(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, np.ones((3, 3)))), np.ones((3, 3)))[outline > 0]
        for each in (now, last)
    ]
    if not inner.any() or not outline.any() or (steps[0] - 1.0 * steps[1] > SHARP_STEP).mean() < SHARP_SHARE:
        return False
    one, other = (cv2.Laplacian(each[..., 1], cv2.CV_32F, ksize=5)[inner > 0] for each in (now, last))
    return bool(one @ other <= SEE_THROUGH * np.linalg.norm(one) * np.linalg.norm(other))
