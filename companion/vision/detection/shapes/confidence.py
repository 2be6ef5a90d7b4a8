"""How far to believe that a piece of paper is a figure. Each function gives a factor from 0 to 1."""

import math
from collections.abc import Sequence

import cv2

from companion.vision.detection.paper import Paper
from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.detection.shapes.classifier import Reading
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array

# The squared distance from its paper's colour, in deviations, at which a figure is as likely something else.
OFF_COLOUR = 8.0
# Tone changes by more than this across the edge of paper that can be seen at all.
EDGE_STEP = 0.17
# A pip stands out from its die by more than this beyond what a crease or a fleck does from the army's frogs.
PIP_CONTRAST = 0.33
# A model of no known shape holds a disc of this radius.
LEAST_MODEL_MM = 4.0
# The network's dot on a frog in plain view is stronger than this.
CLEAR_DOT = 0.45
# A lump that the network does not mark, or a paper one in an army of foil frogs, counts only if a roster wants it.
UNEXPECTED = 0.45


def ramp(value: float, none: float, full: float) -> float:
    return min(max((value - none) / (full - none), 0.0), 1.0)


def as_paper(paper: Paper, tone: Array, dot: float, shares: Sequence[float], edge_step: float) -> float:
    """Foil's colour varies most, and a lump that is plainly a frog may stray a little further too."""
    colour = 1 / (1 + (float(paper.unlike(tone)) / OFF_COLOUR / (1 + max(paper.foil, dot / 2))) ** 3)
    return colour * ramp(shares[PixelClass.TABLE], 0.6, 0.2) * ramp(edge_step, 0.5 * EDGE_STEP, 1.5 * EDGE_STEP)


def as_no_die(fleck: float) -> float:
    return max(ramp(fleck, PIP_CONTRAST + 0.1, PIP_CONTRAST - 0.1), 0.1)


def as_model(shape: Shape) -> float:
    return ramp(shape.thickness_mm, LEAST_MODEL_MM - 1, LEAST_MODEL_MM + 1)


def as_fold(reading: Reading, shares: Sequence[float]) -> float:
    """The network takes some broad, flat folds for cards, so its word alone never rules one out."""
    return (1 - 0.8 * reading.chances["scrap"]) * (1 - 0.4 * shares[PixelClass.OTHER])


def as_frog(paper: Paper, shape: Shape, size: float, dot: float, shares: Sequence[float]) -> float:
    """`size` is given beside that of the army's frogs, and `dot` is 0 where the network marks none."""
    trust = (1 - 0.9 * shares[PixelClass.OTHER]) * (UNEXPECTED if paper.army.foil_frogs and not paper.foil else 1)
    if dot:
        return trust * ramp(dot, 0, CLEAR_DOT) * ramp(size, 0.2, 0.55)
    roundness = shape.area_mm2 / (math.pi * (cv2.minEnclosingCircle(shape.hull)[1] + 0.5) ** 2)
    # What is not round may yet be a tiny or crumpled fold, which the tracker can use if it has lost one.
    return trust * UNEXPECTED * ramp(size, 0.4, 0.65) * ramp(size, 2.6, 2.0) * max(ramp(roundness, 0.3, 0.5), 0.15)
