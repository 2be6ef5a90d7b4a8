"""One picture of a table: where figures may be, what it looks like bare, and what has changed."""

import math
from functools import cached_property

import cv2
import numpy as np

from calibration.arrays import size_of
from calibration.table import Table
from companion.vision.detection.segmentation.backdrop import BURNT_OUT, Backdrop, Cloth, softened
from companion.vision.detection.segmentation.pixels import Patch
from companion.vision.detection.segmentation.unet import segment
from companion.vision.detection.shapes.rectify import facing
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.dice.follower import dice_in
from companion.vision.imaging.masks import Array, Box, Mask, Picture
from companion.vision.imaging.tones import White, tones
from companion.vision.types import Point

# A figure reaches this far beyond the field's edge.
OVERHANG_MM = 80
# A marker's paper is at most this much wider than its black square.
MARKER_PAPER = 1.4
# Less of the picture than this is too little to measure the light on.
LEAST_FIELD = 0.01
# The cloth has been changed if it differs from the empty picture by more levels than any camera's noise, or by this
# much more in tint than the markers' white does.
STALE_LEVELS = 20
STALE_TINT = 0.15
# With no marker, white is guessed from every so many pixels.
WHITE_STEP_PX = 8
# How far out a tint may be where a channel has burnt out.
BURNT_TINT = 0.04
# Softening leaves this share of a pixel's noise.
SOFTENED_NOISE = 0.75
# The field's sides, and the overhang round them, are followed in this many steps.
_STEPS = 8
_FAR_PX = 1e5


class Scene:
    """A picture, cut into the patches that are not bare table."""

    def __init__(self, table: Table, picture: Picture) -> None:
        """The picture stands in for one of the empty table, if there is none or the cloth has been changed since."""
        self.picture = picture
        self.table = table = table.for_size(size_of(picture))
        x, y = np.clip(table.to_px(table.field_mm.mean(axis=0)[None])[0], 0, np.subtract(table.size_px, 1)).tolist()
        self._middle_px = x, y
        mm_per_px, slant = self._facing(self._middle_px)
        mm_per_px /= math.sqrt(math.cos(slant))  # Of the table's top.
        field = self._field()
        markers_px = [table.to_px(corners) for corners in table.marker_corners_mm.values()]
        backdrop = None if table.empty is None else Backdrop(table.empty, field, mm_per_px)
        if backdrop is None or self._is_stale(backdrop, picture, markers_px):
            field &= self._on_cloth(Cloth(picture, field, mm_per_px), markers_px)
            backdrop = Cloth(picture, field, mm_per_px)
        self.backdrop: Backdrop = backdrop
        self._light, known = backdrop.light(picture), backdrop.picture
        self.white = White.from_markers(known, markers_px) or White.guessed(
            tones(known[::WHITE_STEP_PX, ::WHITE_STEP_PX].copy()), (x, y)
        )

    def _is_stale(self, backdrop: Backdrop, picture: Picture, markers_px: list[Array]) -> bool:
        whites = [White.from_markers(image, markers_px, least=3) for image in (backdrop.picture, picture)]
        if whites[0] is None or whites[1] is None:  # It may only be that someone is leaning over the table.
            return False
        light = backdrop.light(picture)
        lamp = whites[1].at(self._middle_px) - whites[0].at(self._middle_px)
        cloth = np.median(light.gain.cells.reshape(-1, 3), axis=0)
        return bool(light.noise[0] > STALE_LEVELS or math.dist(cloth[1:], lamp[1:]) > STALE_TINT)

    def _facing(self, px: Point) -> tuple[float, float]:
        """The millimetres to a pixel of something that stands there, and the slant at which it is seen."""
        ((a, b), (c, d)), slant = facing(self.table, px)
        return 1 / math.sqrt(abs(a * d - b * c)), slant

    def _field(self) -> Mask:
        """The pixels in which a figure may show."""
        table = self.table
        edge = np.vstack(list(np.linspace(table.field_mm, np.roll(table.field_mm, 1, axis=0), _STEPS)))
        turns = np.exp(2j * np.pi * np.arange(_STEPS) / _STEPS) * OVERHANG_MM
        around = np.vstack([edge + np.array([turn.real, turn.imag]) for turn in turns])
        outline = np.vstack([table.to_px(around), table.to_px(edge, 3 * MIDDLE_HEIGHT_MM)])
        field = np.zeros(table.size_px[::-1], np.uint8)
        cv2.fillConvexPoly(field, cv2.convexHull(np.clip(outline, -_FAR_PX, _FAR_PX).astype(np.int32)), (1,))
        return field if cv2.countNonZero(field) > LEAST_FIELD * field.size else np.ones_like(field)

    @staticmethod
    def _on_cloth(cloth: Cloth, markers_px: list[Array]) -> Mask:
        """With no empty picture, nothing else says that the floor and the markers belong where they are."""
        outline = cv2.convexHull(np.vstack([cloth.extent(), *markers_px]).astype(np.int32))
        mask = cv2.fillConvexPoly(np.zeros_like(cloth.field), outline, (1,))
        for marker in markers_px:
            paper = marker.mean(axis=0) + (marker - marker.mean(axis=0)) * MARKER_PAPER
            cv2.fillConvexPoly(mask, paper.astype(np.int32), (0,))
        return mask

    def ground(self) -> Array:
        """The bare table's usual tone, less that of white."""
        return np.asarray(self.backdrop.broad.at(self._middle_px) - self.white.at(self._middle_px, self.backdrop.broad))

    @cached_property
    def patches(self) -> list[Patch]:
        dice, changes = dice_in(self.picture, self.table), self.backdrop.changes(self.picture, self._light)
        return [self._patch(box, changed & ~dice[box.slices]) for box, changed in changes]

    def _patch(self, box: Box, changed: Mask) -> Patch:
        picture, light = self.picture, self._light
        now = tones(softened(picture[box.slices]))
        seen = cv2.subtract(now, light.gain.over(box))
        bare, slack = self.backdrop.bare(seen, box)
        white = np.tile(self.white.at(box.middle, self.backdrop.broad), (box.w, 1))  # A whole row subtracts faster.
        # Noise is about even in pixel levels, so it is larger in a dark pixel's tone.
        per_level = cv2.exp(now[..., 0] * np.float32(-2))
        noises = [per_level * np.float32((SOFTENED_NOISE * noise + 0.5) ** 2) for noise in light.noise]
        brightest = cv2.split(cv2.max(picture[box.slices], self.backdrop.picture[box.slices]))
        burnt = np.maximum.reduce(brightest) >= BURNT_OUT
        if burnt.any():
            noises[1][burnt] += BURNT_TINT**2
            noises[2][burnt] += BURNT_TINT**2
        seen, bare, (mm_per_px, slant) = seen - white, bare - white, self._facing(box.middle)
        up = facing(self.table, box.middle)[0][:, 1]
        return Patch(
            box=box,
            picture=picture[box.slices],
            changed=changed,
            inside=self.backdrop.inside[box.slices],
            seen=seen,
            bare=bare,
            guess=segment(seen, bare, mm_per_px, slant, tuple(-up / math.hypot(*up))),
            variance=cv2.merge(noises) + slack * slack,
            mm_per_px=mm_per_px,
        )
