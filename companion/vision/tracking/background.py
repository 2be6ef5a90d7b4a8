"""The bare table, the table as it was last read, and the light that falls on it."""

from functools import cached_property

import cv2
import numpy as np

from companion.vision.imaging.log_levels import (
    GRAIN,
    NO_CHANGE,
    NOISE_TIMES,
    SHIVER,
    Levels,
    difference,
    picture_of,
    strongest,
)
from companion.vision.imaging.masks import Array, Mask, grown, opened
from companion.vision.imaging.tones import White, tones
from companion.vision.tracking.colour_density import cells, seen_density
from companion.vision.tracking.top_view import GRID_PX, TopView

LIGHT_SPAN = 15  # Samples each way, or 24 cm: a stretch so much wider than an arm that most of it is table.
LAMP_TINT = 14  # In levels. One part of a table is never lit in a colour further than this from the rest...
LAMP_SHADE = 60  # ...or broadly so much darker. That is a sleeve.
LEAST_CHANGE = 7  # In levels, which are about per cent of brightness.
_SAMPLES = np.s_[GRID_PX // 2 :: GRID_PX, GRID_PX // 2 :: GRID_PX]


class Background:
    """Every picture in it is in the light of `bare`."""

    def __init__(self, view: TopView, first: Levels, figures: Mask) -> None:
        """`figures` holds all that may be a figure in `first`. With no picture of it bare, the table is guessed."""
        self.view = view
        empty = view.table.empty
        self.bare = first if empty is None else view.picture(empty)
        # Under a figure, a marker or a mug, the table may have any of the colours that it has elsewhere.
        self.unseen, pattern = _lying_on(self.bare, figures * (empty is None), view.inside)
        self.colours = seen_density(cells(self.bare[view.inside > self.unseen]))
        if empty is None:
            self.bare = cv2.inpaint(first, self.unseen, 3, cv2.INPAINT_TELEA)
        self.slack = cv2.max(_edges(self.bare), self.unseen * np.uint8(pattern))  # How many levels `bare` may be out.
        self.last = self.relit(first, figures)
        self.noise = self._noise(cv2.absdiff(self.last, self.bare))

    @cached_property
    def white(self) -> Array:
        """The tone of white paper."""
        view = self.view
        shown, middle = picture_of(self.bare), (view.shape[1] / 2, view.shape[0] / 2)
        white = White.from_markers(shown, map(view.to_px, view.table.marker_corners_mm.values()))
        return (white or White.guessed(tones(shown[_SAMPLES].copy()), middle)).at(middle)

    def relit(self, picture: Levels, figures: Mask) -> Levels:
        """A picture without what exposure, lamps and broad shadows have done to it."""
        samples = np.ascontiguousarray(difference(picture[_SAMPLES], self.bare[_SAMPLES]))
        table = (self.view.inside[_SAMPLES] > figures[_SAMPLES]) | figures[_SAMPLES].all()
        usual = np.median(samples[table], axis=0)
        off = samples - usual
        table &= (np.ptp(off, axis=2) < 2 * LAMP_TINT) & (off[..., 1] > -LAMP_SHADE)
        weights = np.dstack([table.astype(np.float32)] * 3)
        near, share = (cv2.blur(each, (LIGHT_SPAN, LIGHT_SPAN)) for each in (samples * weights, weights))
        filled = np.where(table[..., None], samples, (near + 0.2 * usual) / (share + 0.2)).round().astype(np.uint8)
        light = cv2.blur(cv2.medianBlur(filled, LIGHT_SPAN), (3, 3))
        return cv2.addWeighted(picture, 1, cv2.resize(light, picture.shape[1::-1]), -1, NO_CHANGE)

    def changes(self, now: Levels) -> tuple[Mask, Mask]:
        """The pixels of a relit picture that have changed, and those of them that are not the bare table either."""
        apart = cv2.absdiff(now, self.last)
        self.noise = self._noise(apart)
        steps = np.clip(NOISE_TIMES * self.noise * GRAIN, LEAST_CHANGE, 255).astype(np.uint8)
        least = cv2.LUT(cv2.min(*(cv2.cvtColor(each, cv2.COLOR_BGR2GRAY) for each in (now, self.last))), steps)
        changed = strongest(apart) > cv2.add(least, cv2.min(_edges(now), _edges(self.last)))
        changed = cv2.medianBlur(changed.view(np.uint8), 3) & self.view.inside
        return changed, changed & (strongest(cv2.absdiff(now, self.bare)) > cv2.add(least, self.slack))

    def remember(self, now: Levels, unread: Mask) -> None:
        """Compare the next picture with this one, but for the places that could not be read."""
        self.last = cv2.copyTo(self.last, unread, now.copy())

    def forget(self, where: Mask) -> None:
        """Whatever lies there in the next picture is news."""
        self.last = cv2.copyTo(self.bare, where, self.last)

    def _noise(self, apart: Levels) -> float:
        """The typical pixel's difference, as it would be in black."""
        grain = GRAIN[self.last[_SAMPLES].mean(axis=2).astype(np.uint8)]
        return float(np.median((apart[_SAMPLES].max(axis=2) / grain)[self.view.inside[_SAMPLES] > 0]))


def _edges(picture: Levels) -> Levels:
    contrast = cv2.morphologyEx(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    return cv2.convertScaleAbs(contrast, alpha=SHIVER)


def _lying_on(picture: Levels, figures: Mask, inside: Mask) -> tuple[Mask, int]:
    """The figures, hands and clutter on a table, and the strength of its own pattern in levels."""
    table = (inside > figures) | figures.all()
    plain = np.where(table[..., None], picture, np.median(picture[table], axis=0)).astype(np.uint8)
    broad = cv2.resize(cv2.medianBlur(np.ascontiguousarray(plain[_SAMPLES]), LIGHT_SPAN), picture.shape[1::-1])
    off = strongest(cv2.absdiff(picture, broad))
    pattern = int(np.percentile(off[table], 75))
    return (figures | grown(opened((off > 2 * pattern + LEAST_CHANGE).view(np.uint8), 2), 3)) & inside, pattern
