"""Telling figures from the other things that lie on a table: arms, sleeves, mugs and cards."""

import cv2
import numpy as np

from calibration.markers.detect import find_markers
from calibration.markers.layout import CARD_IDS, CARD_MM
from companion.vision.detection.segmentation.pixels import SortedPixels
from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.imaging.masks import (
    Array,
    Mask,
    closed,
    depth,
    filled,
    grown,
    pieces,
    without_specks,
)
from companion.vision.imaging.tones import SHADE_WEIGHTS

# A forearm, even a child's, holds a disc of this radius all along, and a finger or a tiger does not.
ARM_MM = 16
# No fold has a solid body of this area, even a flat one from a large square. A book or the centre sheet does.
BULKY_MM2 = 14_000
CARD_REACH = 2.5  # A card lies within a square this many times as wide as its marker.
# A hole smaller than this in something large is print on it, such as a marker on the centre sheet.
PRINT_MM2 = 2000
# A piece of paper colour with this much of its edge against something else is a part of that thing.
PART_OF_OTHER = 0.35
# So is one within this distance of an arm, and this near it in tone: a finger.
FINGER_MM = 15
SAME_SKIN = 0.07


def _bulk(pixels: SortedPixels) -> Mask:
    """Arms, which come in from beyond the field, and things too large to be folded that are no heap of wads."""
    patch, bulk = pixels.patch, np.zeros_like(pixels.things)
    radius_px = ARM_MM / patch.mm_per_px
    middle = (depth(closed(pixels.things, 1)) > radius_px).view(np.uint8)
    for box, body in pieces((depth(1 - middle) <= radius_px + 1).view(np.uint8)) if middle.any() else ():
        from_beyond = (body > patch.inside[box.slices]).any()
        wads = cv2.mean(patch.guess.shares[PixelClass.WAD][box.slices], body)[0] > 0.5
        if from_beyond or (cv2.countNonZero(body) * patch.mm_per_px**2 > BULKY_MM2 and not wads):
            bulk[box.slices] |= body
    return bulk


def _cards(pixels: SortedPixels) -> Mask:
    """The kit's cards, known by their markers: one is no larger than a big fold, and may be of an army's white."""
    cards, solid = np.zeros_like(pixels.things), filled(pixels.things)
    if depth(solid).max() * pixels.patch.mm_per_px > CARD_MM / 2:
        for corners in find_markers(pixels.patch.picture, tuple(CARD_IDS.values())).values():
            around = corners.mean(axis=0) + (corners - corners.mean(axis=0)) * CARD_REACH
            cv2.fillConvexPoly(cards, around.astype(np.int32), (1,))
    return cards & solid


def _goes_with(piece: Mask, bulk: Mask, seen: Array, scale: float) -> bool:
    if not bulk.any():
        return False
    if cv2.mean(bulk, piece)[0] > PART_OF_OTHER:
        return True
    distance_mm = depth(1 - piece) * scale
    if distance_mm[bulk > 0].min() > FINGER_MM:
        return False
    apart = np.median(seen[piece > 0], axis=0) - np.median(seen[(bulk > 0) & (distance_mm < 2 * FINGER_MM)], axis=0)
    return float(np.linalg.norm(apart * SHADE_WEIGHTS)) < SAME_SKIN


def cover_of(pixels: SortedPixels) -> Mask:
    """Whatever is neither table nor figure, with those parts of it that happen to be an army's colour."""
    bulk = _bulk(pixels) | _cards(pixels)
    cover: Mask = pixels.other | bulk
    if not cover.any():
        return cover
    scale = pixels.patch.mm_per_px
    near_other = grown(cover, 2)
    for mask in pixels.papers:
        for box, piece in pieces(mask, margin_px=round(2 * FINGER_MM / scale)):
            against = cv2.mean(near_other[box.slices], grown(piece, 1) - piece)[0]
            if against > PART_OF_OTHER or _goes_with(piece, bulk[box.slices], pixels.patch.seen[box.slices], scale):
                cover[box.slices] |= piece
    if bulk.any():
        holes: Mask = filled(cover) - cover
        cover |= holes - without_specks(holes, PRINT_MM2 / scale**2)
    return cover
