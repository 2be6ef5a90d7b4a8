"""What the table would look like now with nothing on it, and where the picture differs from that."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.imaging.masks import Array, Box, Mask, Picture, grown, outlines, pieces, whole
from companion.vision.imaging.tones import ToneMap, tones

# The light is sampled on a grid this fine, and its median taken over this many samples each way: a stretch
# so much wider than an arm or a melee that most of it is bare table.
LIGHT_STEP_MM = 24
LIGHT_SPAN = 13
# Changes are first looked for in blocks this wide, of which the smallest frog fills several.
BLOCK_MM = 4
# A frog from the smallest paper changes a square of two blocks by two, which is four by four with its margin.
LEAST_SOLID_BLOCKS = 4
LEAST_BLOCKS = 16
# A block has changed if its tone has moved this far, beyond what noise and a pixel's misalignment explain.
CHANGED_TONE = 0.07
# A shadow's faint rim is not worth a closer look, and no paper differs from the table only by so little shade.
FAINT_SHADE = 0.12
# Bare cloth comes in at most this many colours, each to be found in most parts of the table.
CLOTH_COLOURS = 8
CLOTH_SPREAD = 0.45
CLOTH_PART_MM = 130
BROAD_CELL_BLOCKS = 3
# A channel at this level may really be brighter, so the tint is not to be trusted.
BURNT_OUT = 252
# The two pictures may lie apart by this share of a pixel's step to its neighbours, and of a block's.
PIXEL_SLIP, BLOCK_SLIP = 0.15, 0.105
SOFTENING_PX = 0.7
# A block's tint has changed only beyond this many times the noise.
NOISES = 1.5
# What comes this near the edge of the field or the picture may go on beyond it.
EDGE_PX = 9
# The lamp's pool is the mean of what is within these times the usual distance from the last mean, plus this tone.
BROAD_LIMITS, SAME_CLOTH = (3.0, 2.5), 0.02
# Cloth colours are counted in cells of this size. One is found in a part of the table if it has this share of that.
CLOTH_CELL, CLOTH_SHARE = (0.15, 0.06, 0.06), 0.003
CLOTH_SAMPLES, CLOTH_ROUNDS = 3000, 8
# A cloth's weave spreads its colours by at least this, and its edge is smoothed over this many blocks.
WEAVE, CLOTH_EDGE_BLOCKS = 0.012, 7
# An arm may lie right across the cloth, so a part with this share of the largest's area belongs to it.
CLOTH_PART = 0.2
# Shade changes brightness, so tint counts for more in choosing the nearest cloth colour.
CLOTH_WEIGHTS = np.array([0.4, 1, 1], np.float32)
_BYTE_MIDDLE = 128
_TINY = 1e-3
_MAD_TO_SIGMA = 1.48
_SQUARE = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Light:
    """How one picture's light differs from that of the backdrop."""

    gain: ToneMap
    noise: Array  # For each part of a tone, in pixel levels.


def softened(picture: Picture) -> Picture:
    """Less noise, for about a pixel of sharpness."""
    return cv2.GaussianBlur(picture, (3, 3), SOFTENING_PX)


def _blocks(picture: Picture, block_px: int) -> Picture:
    rows, columns = picture.shape[0] // block_px, picture.shape[1] // block_px
    return cv2.resize(picture[: rows * block_px, : columns * block_px], (columns, rows), interpolation=cv2.INTER_AREA)


def _slope(bare: Array, slip: float) -> Array:
    """How far a tone would be out if the two pictures lay part of a pixel apart."""
    return cv2.morphologyEx(bare, cv2.MORPH_GRADIENT, _SQUARE) * np.float32(slip)


class Backdrop:
    """The table as a picture of it, empty, shows it."""

    def __init__(self, picture: Picture, field: Mask, mm_per_px: float) -> None:
        self.picture, self.field = picture, field
        self.inside = cv2.erode(field, np.ones((EDGE_PX, EDGE_PX), np.uint8), borderValue=(0,))
        self._step_px = max(round(LIGHT_STEP_MM / mm_per_px), 2)
        self._block_px = max(round(BLOCK_MM / mm_per_px), 2)
        self._grid = (slice(self._step_px // 2, None, self._step_px),) * 2
        self._samples = tones(np.ascontiguousarray(picture[self._grid]))
        self._sampled = field[self._grid] > 0
        self._bare_blocks = tones(_blocks(picture, self._block_px))
        self._field_blocks = _blocks(field, self._block_px)
        self.broad = self._broad()

    def _broad(self) -> ToneMap:
        """The table's tone without its pattern or its clutter, which shows how the lamp's light falls off."""
        cells = _blocks(self._bare_blocks, BROAD_CELL_BLOCKS)
        inside = _blocks(self._field_blocks, BROAD_CELL_BLOCKS) > 0
        usual = broad = np.median(cells[inside], axis=0)
        size = (round(CLOTH_PART_MM / (BLOCK_MM * BROAD_CELL_BLOCKS)) | 1,) * 2
        for limit in BROAD_LIMITS:
            off = np.linalg.norm((cells - broad) * [0.5, 1, 1], axis=2)
            weight = (
                (inside & (off <= limit * np.median(off[inside]) + SAME_CLOTH))
                .astype(np.float32)[..., None]
                .repeat(3, 2)
            )
            total, share = (cv2.blur(cv2.blur(a, size), size) for a in (cells * weight, weight))
            broad = ((total + _TINY * usual) / (share + _TINY)).astype(np.float32)
        return ToneMap(broad, self._block_px * BROAD_CELL_BLOCKS)

    def light(self, picture: Picture) -> Light:
        """Follow exposure, white balance and broad shadows."""
        now = tones(np.ascontiguousarray(picture[self._grid]))
        change = now - self._samples
        overall = np.median(change[self._sampled], axis=0)
        change -= overall
        change[~self._sampled | (picture[self._grid].max(axis=2) >= BURNT_OUT)] = 0
        coded = np.clip((change + 1) * _BYTE_MIDDLE + 0.5, 0, 255).astype(np.uint8)  # The wide median takes only bytes.
        local = cv2.blur(cv2.medianBlur(coded, LIGHT_SPAN).astype(np.float32), (3, 3)) / _BYTE_MIDDLE - 1
        left = np.abs(change - local)[self._sampled] * np.exp(now[self._sampled][:, :1])
        return Light(ToneMap(local + overall, self._step_px), _MAD_TO_SIGMA * np.median(left, axis=0))

    def bare(self, seen: Array, box: Box) -> tuple[Array, Array]:
        """The table's tones behind those seen in a box, in the backdrop's light, and how far out each may be."""
        bare = tones(softened(self.picture[box.slices]))
        return bare, _slope(bare, PIXEL_SLIP)

    def _bare_in_blocks(self, seen: Array) -> tuple[Array, Array]:
        return self._bare_blocks, _slope(self._bare_blocks, BLOCK_SLIP)

    def changes(self, picture: Picture, light: Light) -> Iterator[tuple[Box, Mask]]:
        """Each patch that is not bare table."""
        size = self._block_px
        now = tones(_blocks(picture, size))
        seen = now - light.gain.over(whole(picture), size)
        bare, slack = self._bare_in_blocks(seen)
        shade, red, yellow = cv2.split(cv2.absdiff(seen, bare) - slack)
        noise = float(light.noise[1:].max()) * NOISES * np.exp(-now[..., 0])
        faint = np.float32(FAINT_SHADE - CHANGED_TONE) * (seen[..., 0] < bare[..., 0])
        changed = (cv2.max(cv2.max(red, yellow), shade - faint) > noise + CHANGED_TONE).view(np.uint8)
        changed &= self._field_blocks
        solid = cv2.morphologyEx(changed, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
        near = grown(changed, 1)
        for part, mask in pieces(near, least_px=LEAST_BLOCKS, margin_px=1):
            if np.count_nonzero(mask & solid[part.slices]) >= LEAST_SOLID_BLOCKS:
                patch = Box(*(side * size for side in part))
                fine = cv2.resize(mask, patch[2:], interpolation=cv2.INTER_NEAREST) & self.field[patch.slices]
                yield patch, fine


class Cloth(Backdrop):
    """The table as worked out from a picture with figures on it: the colours that are found all over it."""

    def __init__(self, picture: Picture, field: Mask, mm_per_px: float) -> None:
        super().__init__(picture, field, mm_per_px)
        broad = self.broad.over(whole(picture), self._block_px)
        span = CLOTH_PART_MM / (self._block_px * mm_per_px)
        self._colours, self._spread = self._widespread(self._bare_blocks - broad, self._field_blocks, span)

    def extent(self) -> Array:
        """The outline of the cloth itself, in pixels, without the floor beyond its edge."""
        bare, slack = self._bare_in_blocks(self._bare_blocks)
        off = np.linalg.norm(np.maximum(np.abs(self._bare_blocks - bare) - 2 * slack, 0) * [0.5, 1, 1], axis=2)
        cloth = cv2.medianBlur((off < CHANGED_TONE).view(np.uint8) & self._field_blocks, CLOTH_EDGE_BLOCKS)
        edges = outlines(cloth) or outlines(self._field_blocks)
        largest = max(map(cv2.contourArea, edges))
        parts = [edge for edge in edges if cv2.contourArea(edge) >= CLOTH_PART * largest]
        return np.asarray((cv2.convexHull(np.vstack(parts))[:, 0] + 0.5) * self._block_px)

    @staticmethod
    def _widespread(flat: Array, inside: Mask, span: float) -> tuple[Array, Array]:
        rows, columns = np.nonzero(inside)
        seen = flat[rows, columns]
        _, part = np.unique(rows // span * inside.shape[1] + columns // span, return_inverse=True)
        _, colour = np.unique(np.round(seen / CLOTH_CELL) @ (2 * _BYTE_MIDDLE) ** np.arange(3), return_inverse=True)
        counts = np.zeros((colour.max() + 1, part.max() + 1))
        np.add.at(counts, (colour, part), 1)
        spread = (counts > CLOTH_SHARE * span**2).mean(axis=1)
        cloth = seen[(spread >= min(CLOTH_SPREAD, spread.max()))[colour]]
        cloth = np.resize(cloth[:: len(cloth) // CLOTH_SAMPLES + 1], (CLOTH_SAMPLES, 3))
        start = (np.argsort(np.argsort(cloth[:, 0])) * CLOTH_COLOURS // len(cloth)).astype(np.int32)
        stop = (cv2.TERM_CRITERIA_MAX_ITER, CLOTH_ROUNDS, 0)
        _, nearest, colours = cv2.kmeans(cloth, CLOTH_COLOURS, start[:, None], stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
        return colours, (cloth - colours[nearest[:, 0]]).std(axis=0) + np.float32(WEAVE)

    def _nearest(self, seen: Array, broad: Array) -> tuple[Array, Array]:
        colours = self._colours * CLOTH_WEIGHTS
        nearest = ((seen - broad).reshape(-1, 3) @ (colours * CLOTH_WEIGHTS).T - (colours**2).sum(axis=1) / 2).argmax(
            axis=1
        )
        return broad + self._colours[nearest].reshape(seen.shape), np.full_like(seen, self._spread)

    def bare(self, seen: Array, box: Box) -> tuple[Array, Array]:
        return self._nearest(seen, self.broad.over(box))

    def _bare_in_blocks(self, seen: Array) -> tuple[Array, Array]:
        return self._nearest(seen, self.broad.over(whole(self.picture), self._block_px))
