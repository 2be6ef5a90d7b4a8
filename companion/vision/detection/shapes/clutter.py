"""Telling figures from the other things that lie on a table: arms, sleeves, mugs, pencils and dice."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from companion.vision.detection.paper import Paper
from companion.vision.detection.segmentation.pixels import Patch, Sorted
from companion.vision.detection.shapes.rectify import Rectifier
from companion.vision.imaging.masks import (
    Array,
    Box,
    Mask,
    Picture,
    closed,
    depth,
    filled,
    grown,
    pieces,
    shrunk,
    without_specks,
)
from companion.vision.imaging.tones import logarithms

# A forearm, even a child's, holds a disc of this radius all along, and a finger or a tiger does not.
ARM_MM = 16
WRIST_MM2 = 2500
# No fold has a solid body of this area, even a crab from a large square. A hand with its wrist does.
BULKY_MM2 = 6500
# A hole smaller than this in something large is print on it, such as a marker on the centre sheet.
PRINT_MM2 = 2000
# A mug, a phone or a coaster holds a disc of this radius.
MUG_MM = 27
# A pencil holds none of this radius, and even a short one has this area.
PENCIL_MM = 8
PENCIL_MM2 = 650
# Brightness varies by more than this from one frog of a heap to the next, and by less over skin or china.
LUMPY = 0.037
# A piece of paper colour with this much of its edge against something else is a part of that thing.
PART_OF_OTHER = 0.35
# So is one within this distance of a hand or a mug, and this near it in tone: a finger, or a handle.
FINGER_MM = 15
SAME_SKIN = 0.07
# Every point this far from the middle of a die's pip is on the face around it.
PIP_MM = 3
# Dice brighter than this, beside white, have dark pips.
PALE = -0.55
_AROUND_PIP = cv2.circle(np.zeros((2 * PIP_MM + 1,) * 2, np.uint8), (PIP_MM, PIP_MM), PIP_MM, (1,))


def _is_heap(body: Mask, box: Box, pixels: Sorted) -> bool:
    scale = pixels.patch.mm_per_px
    if sum(np.count_nonzero(body & mask[box.slices]) for mask in pixels.papers) < 0.8 * cv2.countNonZero(body):
        return False
    brightness = pixels.patch.seen[box.slices][..., 0]
    fine, broad = (cv2.GaussianBlur(brightness, (0, 0), mm / scale) for mm in (2, 7))
    return float(np.median(np.abs(fine - broad)[depth(body) * scale > ARM_MM / 2])) > LUMPY


def _bulk(pixels: Sorted, is_clutter: Callable[[Box, Mask], bool]) -> Mask:
    """Arms, which come in from beyond the field; things too large to be folded; and things shaped like a mug."""
    scale = pixels.patch.mm_per_px
    bulk = np.zeros_like(pixels.things)
    for box, thing in pieces(pixels.things, PENCIL_MM2 / scale**2, margin_px=2):
        solid = filled(thing)
        thickness_mm = depth(solid).max() * scale
        is_long = math.hypot(box.w, box.h) * scale > PENCIL_MM2 / PENCIL_MM
        if (thickness_mm > MUG_MM or (thickness_mm < PENCIL_MM and is_long)) and is_clutter(box, solid):
            bulk[box.slices] |= solid
            continue
        if thickness_mm < ARM_MM or cv2.countNonZero(thing) * scale**2 < WRIST_MM2:
            continue
        middle = (depth(closed(thing, 1)) > ARM_MM / scale).view(np.uint8)
        if not middle.any():
            continue
        for part, body in pieces((depth(1 - middle) <= ARM_MM / scale + 1).view(np.uint8), margin_px=1):
            place = Box(box.x + part.x, box.y + part.y, part.w, part.h)
            from_beyond = (body > pixels.patch.inside[place.slices]).any()
            if from_beyond or (cv2.countNonZero(body) * scale**2 > BULKY_MM2 and not _is_heap(body, place, pixels)):
                bulk[place.slices] |= body
    return bulk


def _goes_with(piece: Mask, bulk: Mask, seen: Array, scale: float) -> bool:
    if not bulk.any():
        return False
    if np.count_nonzero(piece & bulk) > 0.3 * cv2.countNonZero(piece):
        return True
    distance_mm = depth(1 - piece) * scale
    if distance_mm[bulk > 0].min() > FINGER_MM:
        return False
    apart = np.median(seen[piece > 0], axis=0) - np.median(seen[(bulk > 0) & (distance_mm < 2 * FINGER_MM)], axis=0)
    return float(np.linalg.norm(apart * [0.25, 1, 1])) < SAME_SKIN


def cover_of(pixels: Sorted, is_clutter: Callable[[Box, Mask], bool]) -> Mask:
    """Whatever is neither table nor figure, with those parts of it that happen to be an army's colour."""
    bulk = _bulk(pixels, is_clutter)
    cover = pixels.other | bulk
    if not cover.any():
        return cover
    scale = pixels.patch.mm_per_px
    near_other = grown(cover, 3)
    for mask in pixels.papers:
        for box, piece in pieces(mask, margin_px=round(2 * FINGER_MM / scale)):
            edge = grown(piece, 1) - piece
            against = np.count_nonzero(edge & near_other[box.slices]) / max(cv2.countNonZero(edge), 1)
            if against > PART_OF_OTHER or _goes_with(piece, bulk[box.slices], pixels.patch.seen[box.slices], scale):
                cover[box.slices] |= piece
    if bulk.any():
        holes: Mask = filled(cover) - cover
        cover |= holes - without_specks(holes, PRINT_MM2 / scale**2)
    return cover


def pip_contrast(picture: Picture, view: Rectifier, silhouette: Mask, paper: Paper) -> float:
    """How far the plainest dot stands out from all round it: dark on a pale die, and white on a coloured one."""
    inner = shrunk(filled(closed(silhouette, 2)), 2) > 0
    if not inner.any():
        return 0.0
    channels = logarithms(view.faced(picture))
    ways = [-channels.mean(axis=2)] if paper.foil or paper.tone[0] > PALE else []
    ways += [channels.min(axis=2)] if not ways or np.hypot(*paper.tone[1:]) > 0.25 else []
    dots = [cv2.GaussianBlur(way, (0, 0), 0.7) for way in ways]
    return max(float((dot - cv2.dilate(dot, _AROUND_PIP))[inner].max()) for dot in dots)


def edge_step(patch: Patch, box: Box, mask: Mask) -> float:
    """How sharply the change from the bare table falls off at a piece's edge. A pool of light has no such step."""
    change = cv2.subtract(patch.seen[box.slices], patch.bare[box.slices])
    slope = cv2.morphologyEx(change, cv2.MORPH_GRADIENT, np.ones((5, 5), np.uint8))
    return math.hypot(*cv2.mean(slope, mask - shrunk(mask, 1)))
