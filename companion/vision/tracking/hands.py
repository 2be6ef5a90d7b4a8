"""Hands: whatever reaches in from outside the field, whatever its colour and however still."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from companion.vision.imaging.log_levels import SHIVER, Levels, strongest
from companion.vision.imaging.masks import (
    Array,
    Box,
    Mask,
    closed,
    filled,
    grown,
    joined_to,
    opened,
    pieces,
    shrunk,
    without_specks,
)
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.papers import FIRST_ARMY, TABLE, unlike_the_rest
from companion.vision.tracking.top_view import MM_PER_PX, TopView

GAP_MM = 4  # In radius. Changes this close together are one thing, and a finger is thicker than this.
HAND_MM2 = 2500  # Three fingers. Anything smaller may be a figure at the picture's edge.
ARM_MM2 = 12_000  # A hand and its wrist.
SHARP_STEP = 8  # In levels, across three pixels. The edge of a leaning head's shadow is far softer...
SHARP_MM2 = 400  # ...and this much of an arm's outline is as sharp.
SHADOW_MM = 50  # A figure's shadow falls within this of it.
SLEEVE_MM = 100  # One of the table's colour may reach so far beyond what shows of an arm.
STRIDE_MM = 200  # A quick hand goes this far from one look to the next.
SEE_THROUGH = 0.7  # Where the table's pattern still correlates this well, only the light has changed.
_GAP_PX, _SHADOW_PX, _HAND_PX = GAP_MM / MM_PER_PX, SHADOW_MM / MM_PER_PX, HAND_MM2 / MM_PER_PX**2
_SQUARE = np.ones((3, 3), np.uint8)


class Motion(NamedTuple):
    """Where things have moved, in the top view."""

    now: Mask
    unseen: Mask  # Since the picture before.
    last: Mask  # Lately, or later than anything else. A figure that has just gone went with this.


class Hands:
    """The hands over one table, as of the last picture."""

    def __init__(self, view: TopView, papers: Sequence[Array]) -> None:
        self._view, self._papers = view, papers
        self._field = view.mask(view.to_px(view.field.exterior.coords))
        self._well_within = shrunk(self._field, 2 * _GAP_PX)
        self.mask: Mask = np.zeros(view.shape, np.uint8)  # All that is not to be read.
        self.resting: Mask = self.mask  # The part of that which is at rest.
        self.resting_px: list[tuple[int, int, int, int]] = []  # A box round each of those, in the camera's picture.
        self.busy: Mask = self.mask  # The part that may be holding something.
        self.held: Mask = self.mask  # The paper that shows in that part.
        self.are_moving = False  # Over the field.
        self._trail = self._idle = self.mask

    def let_go(self) -> None:
        """Nothing is missing from the table, so the hands that rest on it are empty until they move."""
        self._idle = self._idle | self.resting

    def find(self, now: Levels, background: Background, new: Mask, found: Array, motion: Motion, holding: bool) -> None:
        """`new` is neither as it was nor the bare table. Hands that are `holding` own the paper that they touch."""
        view, moving = self._view, motion.now
        # A dark sleeve does not show against the floor, so it need only cross the field's edge.
        outside = view.edge | view.inside & ~self._well_within
        self.busy, self.resting_px = moving.copy(), []
        self.resting, self.held, idle = (np.zeros_like(new) for _ in range(3))
        for box, part in _reaching(new, found, view.edge, outside):
            here, armies = now[box.slices], found[box.slices]
            paper = unlike_the_rest(here, part, self._papers) & (armies >= FIRST_ARMY) & part
            paper &= ~_like_an_arm(paper, view.edge[box.slices], outside[box.slices])
            is_idle = _is_idle(part, paper, self._idle[box.slices], motion.last[box.slices])
            hand = _hand_in(part, armies * paper, outside[box.slices], holding and not is_idle)
            if is_idle:  # Paper that is set down between its fingers is no part of it.
                hand &= self._idle[box.slices] | grown(paper, 2 * _GAP_PX) ^ 1
            pictures = here, background.last[box.slices], background.bare[box.slices]
            if not _is_solid(hand, _plain_parts(hand, paper, armies), *pictures):
                continue
            (idle if is_idle else self.busy)[box.slices] |= hand
            self.held[box.slices] |= paper & self.busy[box.slices]
            if not (hand & moving[box.slices]).any():
                self.resting[box.slices] |= hand
                outline_px = view.to_camera(cv2.convexHull(cv2.findNonZero(hand))[:, 0] + box[:2])
                x, y, width, height = cv2.boundingRect(outline_px.clip(0, view.table.size_px).astype(np.int32))
                self.resting_px.append((x, y, width, height))
        self._trail, self._idle = self.mask | self.busy | motion.unseen, self._idle & (self.busy | idle)
        self.busy &= view.inside
        self.are_moving = bool((moving & self._field).any())
        self.mask = self.busy | idle & view.inside

    @property
    def is_over_field(self) -> bool:
        """Whether any of them comes in past the field's edge."""
        return bool((self.mask & self._field).any())

    def may_hold(self, paper: Blob, hidden: Sequence[Blob], news: float) -> bool:
        """Whether paper touches a busy hand, or may be what that hand or its sleeve leaves showing of a figure.

        `news` is the share of it that does not look as it did.
        """
        if not self.busy[paper.boxed(round(SLEEVE_MM / MM_PER_PX))[0].slices].any():
            return False
        is_touched = bool(self.busy[paper.ring(1).index].any())
        return is_touched or news < 1 / 2 or any(paper.gap_mm(each) <= 2 * GAP_MM for each in hidden)

    def lies_idle_on(self, index: tuple[Array, Array]) -> bool:
        return bool(self.mask[index].any() and not self.busy[index].any())

    def come_from(self, place: Mask) -> Mask:
        """Those that have been at a place since the picture before."""
        if not (over := joined_to(self.busy, self._field)).any():
            return over
        path = cv2.dilate(cv2.bitwise_or(self._trail, place), np.ones((round(STRIDE_MM / MM_PER_PX),) * 2, np.uint8))
        return joined_to(path, place) & over


def _is_idle(part: Mask, paper: Mask, idle: Mask, last: Mask) -> bool:
    """Whether a hand lies where it was known to be empty, or shows no paper and lay still while another worked on."""
    if np.count_nonzero(part & idle) > _HAND_PX / 2 > np.count_nonzero(part & ~idle & ~grown(paper, _SHADOW_PX)):
        return True
    return 2 * np.count_nonzero(part & last) < np.count_nonzero(part) and not opened(paper, _GAP_PX).any()


def _like_an_arm(paper: Mask, edge: Mask, outside: Mask) -> Mask:
    """Skin or a sleeve in an army's colour: it runs out of the picture, or off the field and is too big."""
    return joined_to(paper, edge | outside & without_specks(paper, ARM_MM2 / MM_PER_PX**2))


def _hand_in(part: Mask, armies: Array, edge: Mask, holding: bool) -> Mask:
    """A stretch of change that reaches the edge, less the figures that were only pushed up against each other."""
    paper = (armies > 0).view(np.uint8)
    skin = joined_to(opened(part & ~paper, _GAP_PX), grown(edge, _GAP_PX))
    for army in np.unique(armies[paper > 0]) if holding else ():
        paper &= ~joined_to(paper & (armies == army), grown(skin, _GAP_PX))
    hand = filled(joined_to(opened(part & ~paper, 1), grown(edge, 1)))
    return np.asarray(grown(hand, _GAP_PX) & ~paper | hand)


def _reaching(new: Mask, found: Array, edge: Mask, outside: Mask) -> Iterator[tuple[Box, Mask]]:
    """Each stretch of change that reaches the edge. Skin of the table's colour shows only in streaks, far apart."""
    if not (new & outside).any():
        return
    streaks = closed(new & ~grown(opened(new, 2 * _GAP_PX), 2 * _GAP_PX) & (found < FIRST_ARMY), 2 * _GAP_PX)
    for box, part in pieces(closed(new | opened(streaks, 2 * _GAP_PX), _GAP_PX), _HAND_PX, margin_px=4):
        # Fingers may show at the view's edge. What only crosses the field's, like a row of dice, must be a whole hand.
        is_whole = np.count_nonzero(part & (found[box.slices] < FIRST_ARMY)) * MM_PER_PX**2 > ARM_MM2 / 2
        if (part & (outside if is_whole else edge)[box.slices]).any():
            yield box, part


def _plain_parts(hand: Mask, paper: Mask, found: Array) -> Iterator[Mask]:
    """What to judge a hand by, clear of paper and its shadows, which are sharp in any light.

    That is the hand without its own shadow, which may lie on a bold pattern; and all of it, which may look like table.
    """
    yield grown(without_specks(hand & (found != TABLE), _HAND_PX), 1) & ~grown(paper, 4 * _GAP_PX)
    yield hand & ~grown(paper, _SHADOW_PX)


def _is_solid(hand: Mask, plain_parts: Iterator[Mask], now: Levels, last: Levels, bare: Levels) -> bool:
    """Whether a change is a thing that has come, and not a shadow or the place of a thing that has gone."""
    steps = [strongest(cv2.morphologyEx(each, cv2.MORPH_GRADIENT, _SQUARE)) for each in (now, last, bare)]
    sharper = cv2.addWeighted(steps[0], 1, cv2.dilate(cv2.max(*steps[1:]), _SQUARE), -1 - SHIVER, 0)
    # On a bold pattern it shows less by its own edges than by those that it covers. Shade only weakens them.
    sharper = cv2.max(sharper, cv2.addWeighted(cv2.min(*steps[1:]), 1 / 2, cv2.dilate(steps[0], _SQUARE), -1, 0))
    for plain in plain_parts:
        inner = (shrunk(hand, 2 * _GAP_PX) & plain) > 0
        is_sharp = np.count_nonzero(sharper[plain > 0] > SHARP_STEP) >= SHARP_MM2 / MM_PER_PX**2
        if is_sharp and inner.any() and _hides_the_pattern(inner, now, last, bare):
            return True
    return False


def _hides_the_pattern(inner: Mask, now: Levels, last: Levels, bare: Levels) -> bool:
    seen, was, table = (cv2.Laplacian(each[..., 1], cv2.CV_32F, ksize=5)[inner] for each in (now, last, bare))
    under = np.where(np.abs(seen - was) < np.abs(seen - table), was, table)  # A figure may have left from there.
    return bool(seen @ under <= SEE_THROUGH * np.linalg.norm(seen) * np.linalg.norm(under))
