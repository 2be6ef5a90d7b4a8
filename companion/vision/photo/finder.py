"""Finding origami in a photo of any place, with no table, no scale and no white to go by.

The colours along the picture's edge are the background. What stands out from them is cut where its hue changes,
and each part is given a colour word. Parts of an army's word are figures if they are crisp and not tiny.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import FROG, MODEL, classify, kind_scores
from companion.vision.detection.shapes.piece import points
from companion.vision.detection.shapes.shape import Shape
from companion.vision.detection.shapes.split import at_necks
from companion.vision.imaging.colour_words import NEUTRALS, hsv_of, nearest_army, word_fits
from companion.vision.imaging.colours import colour_rgb
from companion.vision.imaging.masks import Array, Mask, Picture, closed, depth, opened, pieces, shrunk, whole
from companion.vision.imaging.tones import channels_of, tones
from companion.vision.types import Army, Detection

WORKING_PX = 512
# This share of the picture, on every side, shows the background.
BORDER = 0.05
BORDER_COLOURS = 10
# A colour is background if it fills this share of so many of the edge's stretches. A cropped figure does not.
STRETCHES, STRETCH_SHARE, BORDER_STRETCHES = 24, 0.12, 4
BORDER_ROUNDS = 15
BRIGHTNESS_WEIGHT = 0.3  # Beside tint's, in grouping the background's colours.
# From a dark background to a pale one, by level, this share of its tint is the lamp's: but none if it is this red.
CAST_LEVELS, CAST_SHARES, CAST_REDS = (120, 185), (0.15, 0.85), (0.1, 0.2)
LAMP_YELLOWS = (-0.15, 0.55)  # From the sky to a candle.
DIM_LEVEL = 70  # Below it, a pixel's tint is mostly noise.
# A thing's colour is that of its better-lit part, and its contrast that of its plainest.
LIT_PERCENTILE, PLAIN_PERCENTILE = 70, 90
# Colour bounces off paper on to the table, so an edge is put this far up to this percentile of the paper's tint.
EDGE_SHARE, EDGE_PERCENTILE = 0.35, 75
# White, grey and black paper has less saturation than this, and an edge at this share of a clear brightness.
NEUTRAL_SATURATION, NEUTRAL_EDGE = 0.45, 0.7
SHADOW_WEIGHT = 0.4  # Shadows are dark too, so black must differ by more.
# No more than this share of a figure's edge is the picture's: a coloured one's, and a neutral one's.
COLOURED_RIM, NEUTRAL_RIM = 0.45, 0.045
LEAD_FIT = 0.62  # An army's word fits each figure at least this well beside its likeliest.
# A part with less than this share of a figure's area, within this share of its size, is its wing or its fin.
WING_AREA, WING_GAP = 0.4, 0.2
# A wad is this thick beside its size, and has less than this share of the largest figure's area.
WAD_THICKNESS, WAD_AREA = 1.1, 0.25
EDGE_PX = 5
LEAST_SIDE_PX = 8
# A thing's tint differs from the background's by the first at its edge, and by the second somewhere.
FAINT, CLEAR = 0.085, 0.15
# White, grey and black things differ by this in brightness.
CLEAR_BRIGHTNESS = 0.22
# Peaks of hue closer than this are one paper in light and shade.
HUE_SPREAD_DEG = 6.0
# Beside the largest thing that stands out, a figure has at least this area. Perspective allows for no less.
LEAST_SHARE = 0.07
LEAST_PX = 60
# A colour word must fit at least this well, and a figure stand out this much beside the plainest of its army.
LEAST_FIT = 0.2
LEAST_CONTRAST = 0.38
VIVID = 0.33  # Shade and reflections never stand out by this much.
# What runs out of the picture is less likely to be its subject.
CROPPED = 0.7
# And is a hand, if it has the hue of skin and no more than its saturation.
SKIN_HUES_DEG = (4, 32)
SKIN_SATURATION = 0.6
# Paper's edge goes from background to paper within about this many pixels, and a shadow's or a glow's does not.
CRISP_PX = 7.0
# With no scale, a silhouette is read as if it were of this usual size, seen from this slant.
USUAL_SIZE_MM = 26.0
USUAL_SLANT = math.radians(35)


@dataclass
class _Thing:
    mask: Mask
    contrast: float  # With the background.
    army: Army
    fit: float  # Of the army's colour word.

    @property
    def area(self) -> int:
        return cv2.countNonZero(self.mask)


def _background(seen: Array) -> Array:
    """The tones that are common along the edge."""
    band = max(round(BORDER * min(seen.shape[:2])), 1)
    edge = np.ones(seen.shape[:2], bool)
    edge[band:-band, band:-band] = False
    weight = np.array([BRIGHTNESS_WEIGHT, 1, 1], np.float32)
    rows, columns = (along[::3] for along in np.nonzero(edge))
    samples = seen[rows, columns] * weight
    stretch = (
        np.arctan2(rows / len(edge) - 0.5, columns / len(edge[0]) - 0.5) / math.tau * STRETCHES % STRETCHES
    ).astype(int) % STRETCHES
    start = (np.argsort(np.argsort(samples.sum(axis=1))) * BORDER_COLOURS // len(samples)).astype(np.int32)[:, None]
    stop = (cv2.TERM_CRITERIA_MAX_ITER, BORDER_ROUNDS, 0)
    _, nearest, colours = cv2.kmeans(samples, BORDER_COLOURS, start, stop, 1, cv2.KMEANS_USE_INITIAL_LABELS)
    counts = np.bincount(nearest[:, 0] * STRETCHES + stretch, minlength=BORDER_COLOURS * STRETCHES).reshape(
        -1, STRETCHES
    )
    spread = (counts > STRETCH_SHARE * counts.sum(axis=0)).sum(axis=1)
    return np.asarray(colours[spread >= min(BORDER_STRETCHES, spread.max())] / weight)


def _balanced(picture: Picture, background: Array) -> Array:
    """Without the lamp's cast. A pale background is taken for white in a coloured light, and a dark one for wood."""
    palest = background[background[:, 0].argmax()]
    share = np.interp(np.exp(palest[0]), CAST_LEVELS, CAST_SHARES) * np.interp(abs(palest[1]), CAST_REDS, (1, 0))
    cast = channels_of(np.array([0, palest[1], np.clip(palest[2], *LAMP_YELLOWS)]) * share)
    return np.asarray(picture / (cast / cast[1]), np.float32)


def _standing_out(seen: Array, background: Array, weight: tuple[float, float, float]) -> Array:
    dim = np.minimum(np.exp(seen[..., 0]) / DIM_LEVEL, 1)
    apart = np.min(
        [np.linalg.norm((seen - colour) * np.array(weight, np.float32), axis=2) for colour in background], axis=0
    )
    return np.asarray(apart if weight[0] else apart * dim)


def _by_hue(mask: Mask, hsv: Array) -> Iterator[Mask]:
    """A piece cut at the valleys between the peaks of its hue."""
    hues = hsv[..., 0].astype(int) % 360
    inner = shrunk(mask, 1) > 0
    counts = np.bincount(hues[inner], hsv[..., 1][inner], 360)
    smooth = cv2.GaussianBlur(np.tile(counts, 3)[None], (0, 0), HUE_SPREAD_DEG)[0, 360:720]
    valleys = np.flatnonzero((smooth <= np.roll(smooth, 1)) & (smooth < np.roll(smooth, -1)))
    group = np.searchsorted(valleys, hues, side="right") % max(len(valleys), 1)
    for number in range(max(len(valleys), 1)):
        yield opened(mask & (group == number), 1)


def _parts(mask: Mask) -> Iterator[Mask]:
    for box, piece in pieces(mask, LEAST_PX):
        yield box.placed(piece, whole(mask))


def _usual(hsv: Array) -> Array:
    """The colour that a person would give for these pixels: that of the better lit."""
    hue = np.degrees(np.angle((hsv[:, 1] * np.exp(1j * np.radians(hsv[:, 0]))).sum())) % 360
    return np.array([hue, np.median(hsv[:, 1]), np.percentile(hsv[:, 2], LIT_PERCENTILE)])


def _is_crisp(mask: Mask, contrast: Array) -> bool:
    slope = cv2.morphologyEx(contrast, cv2.MORPH_GRADIENT, np.ones((EDGE_PX, EDGE_PX), np.uint8)) / (EDGE_PX - 1)
    edge = (mask - shrunk(mask, 1)) > 0
    return float(np.median(slope[edge])) * CRISP_PX > float(np.median(contrast[(mask - shrunk(mask, EDGE_PX)) > 0]))


def _things(picture: Picture, armies: Sequence[Army]) -> list[_Thing]:
    seen = tones(picture)
    background = _background(seen)
    hsv = hsv_of(_balanced(picture, background))
    tint = _standing_out(seen, background, (0, 1, 1))
    ground = np.median(seen[::4, ::4].reshape(-1, 3), axis=0)
    tinted = opened((tint > FAINT).view(np.uint8), 1)
    found = []
    for piece in _parts(tinted):
        strong = piece & (tint > min(EDGE_SHARE * np.percentile(tint[piece > 0], EDGE_PERCENTILE), 2 * FAINT))
        found += [(part, tint, CLEAR) for hue in _by_hue(strong, hsv) for part in _parts(hue)]
    words = [word_fits(hsv_of(np.array(colour_rgb(army.colour)[::-1]))) for army in armies]
    if any(fits[word] > 0.5 for fits in words for word in NEUTRALS):
        for sign in (1, -SHADOW_WEIGHT):
            shade = (seen[..., 0] - ground[0]) * np.float32(sign)
            plain = opened(
                (shade > NEUTRAL_EDGE * CLEAR_BRIGHTNESS).view(np.uint8) & (hsv[..., 1] < NEUTRAL_SATURATION), 1
            )
            found += [(part, shade, CLEAR_BRIGHTNESS) for part in _parts(plain)]
    things = []
    for mask, contrast, clear in found:
        inside = mask > 0
        rim = np.concatenate([mask[0], mask[-1], mask[:, 0], mask[:, -1]]).sum()
        enclosed = (
            rim < cv2.countNonZero(mask - shrunk(mask, 1)) * (COLOURED_RIM if contrast is tint else NEUTRAL_RIM) + 1
        )
        if enclosed and np.percentile(contrast[inside], PLAIN_PERCENTILE) > clear and _is_crisp(mask, contrast):
            readings = _usual(hsv[inside]), _usual(hsv_of(picture[inside]))  # The cast is only a guess.
            hue, saturation, _ = readings[0]
            if rim and SKIN_HUES_DEG[0] < hue < SKIN_HUES_DEG[1] and saturation < SKIN_SATURATION:
                continue
            from_ground = math.dist(np.median(seen[inside], axis=0)[1:], ground[1:])
            stands_out = (
                (float(np.median(contrast[inside])) + from_ground) / 2
                if contrast is tint
                else float(np.median(contrast[inside]))
            )
            things.append(_Thing(mask, stands_out * (CROPPED if rim else 1), *nearest_army(readings, armies)))
    return things


def _figures(things: list[_Thing], army: Army) -> list[Mask]:
    own = [thing for thing in things if thing.army is army and thing.fit > LEAST_FIT]
    if not own:
        return []
    # The army is said to be here, so its likeliest thing shows what the others should be like.
    lead = max(own, key=lambda thing: thing.fit**2 * thing.contrast * math.sqrt(thing.area))
    own = [
        thing
        for thing in own
        if thing.fit > LEAD_FIT * lead.fit and thing.contrast > min(LEAST_CONTRAST * lead.contrast, VIVID)
    ]
    joined = closed(np.bitwise_or.reduce([thing.mask for thing in own]), 1)
    bodies = sorted((part for piece in _parts(joined) for part in at_necks(piece)), key=cv2.countNonZero, reverse=True)
    figures: list[Mask] = []
    for body in bodies:
        area, distance = cv2.countNonZero(body), depth(1 - body)
        for figure in figures:
            larger = cv2.countNonZero(figure)
            if area < WING_AREA * larger and distance[figure > 0].min() < WING_GAP * math.sqrt(larger):
                figure |= body
                break
        else:
            figures.append(body)
    return figures


def _detection(mask: Mask, army: Army, scale: float, largest_px: int) -> Detection:
    where = cv2.findNonZero(mask)[:, 0]
    zoom = USUAL_SIZE_MM / math.sqrt(where.var(axis=0).sum() + 1)
    x, y, w, h = cv2.boundingRect(mask)
    upright = np.pad(mask[y : y + h, x : x + w][::-1], 4) * np.uint8(255)
    silhouette = cv2.resize(upright, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    shape = Shape((silhouette >= silhouette.max() / 2).view(np.uint8), USUAL_SLANT)
    is_wad = shape.thickness_mm > WAD_THICKNESS * shape.size_mm and len(where) < WAD_AREA * largest_px
    scores = {MODEL: 1.0} if MODEL in army.roster else kind_scores({FROG: 1.0} if is_wad else classify(shape).folds)
    outline = points((np.vstack([where.mean(axis=0), cv2.convexHull(where)[:, 0]]) + 0.5) / scale - 0.5)
    return Detection(army.name, max(scores, key=scores.__getitem__), outline[0], outline[1:], scores=scores)


def figures_in_photo(image: Picture, armies: Sequence[Army]) -> list[Detection]:
    scale = WORKING_PX / max(image.shape[:2])
    size = max(round(image.shape[1] * scale), LEAST_SIDE_PX), max(round(image.shape[0] * scale), LEAST_SIDE_PX)
    things = _things(cv2.medianBlur(cv2.resize(image, size, interpolation=cv2.INTER_AREA), 3), armies)
    found = [(mask, army) for army in armies for mask in _figures(things, army)]
    largest = max((cv2.countNonZero(mask) for mask, _ in found), default=0)
    return [
        _detection(mask, army, scale, largest)
        for mask, army in found
        if cv2.countNonZero(mask) >= LEAST_SHARE * largest
    ]
