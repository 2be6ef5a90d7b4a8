"""Proposing a kind for a silhouette, by a network fitted to made-up folds (scripts/fit_kinds.py)."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from companion.vision.detection.network import Network
from companion.vision.detection.shapes.shape import Shape, features_of
from companion.vision.imaging.masks import Array

FROG = "frog"
MODEL = "figure"  # Any small model, in a game whose figures have no kinds.
KINDS = (FROG, "crane", "tiger", "flapping_crane", "giant_crab")
FOLDS = KINDS[1:]
# A heap of frogs; a folded figure with others against it; a pencil, mug or card; a stray wing or leg.
CLASSES = (*KINDS, "frogs", "huddle", "clutter", "scrap")
# One network for high cameras and one for low, by the steepest slant in degrees that each was fitted to.
WEIGHTS = {64: Path(__file__).with_name("classifier.onnx"), 76: Path(__file__).with_name("classifier_low.onnx")}
LOW_DEG = 56  # From this slant on, the second has seen more folds.

# No shape rules a kind out: a real fold may be like none of the made-up ones.
LEAST_CHANCE = 0.002
LEANING = 0.6  # In radians. From this slant on, tall parts lean well out.
_HIGH, _LOW = map(Network, WEIGHTS.values())


@dataclass(frozen=True)
class Reading:
    """What a silhouette may be."""

    chances: dict[str, float]  # For each of CLASSES.
    shift_mm: Array  # From the middle of its hull to its centre, if it is one folded figure.

    @property
    def single(self) -> float:
        """The chance that it is one folded figure."""
        return sum(self.chances[kind] for kind in FOLDS)

    @property
    def folds(self) -> dict[str, float]:
        """The chance of each kind, given that it is one folded figure."""
        return {kind: self.chances[kind] / self.single for kind in FOLDS}


def is_low(slant: float) -> bool:
    """Whether this is a low camera's view, which has networks of its own."""
    return bool(np.degrees(slant) >= LOW_DEG)


def classify(shape: Shape) -> Reading:
    enlarged = cv2.resize(shape.mask * np.uint8(255), None, fx=shape.zoom, fy=shape.zoom)
    network = _LOW if is_low(shape.slant) else _HIGH
    out = network(features_of(Shape((enlarged >= enlarged.max() / 2).view(np.uint8), shape.slant))).astype(float)
    logits, offset = np.split(out, [len(CLASSES)])
    chances = np.exp(logits - logits.max())
    named = dict(zip(CLASSES, (chances / chances.sum()).tolist(), strict=True))
    # Seen from straight above, a hull's middle is the centre, and a guess for a strange fold only adds error.
    trust = max(min(shape.slant / LEANING, 1), sum(named[kind] for kind in FOLDS))
    return Reading(named, np.clip(offset, -1, 1) * shape.size_mm * trust)


def kind_scores(weights: Mapping[str, float]) -> dict[str, float]:
    """Each kind's chance, from weights that are given for some of them."""
    total, weights = sum(weights.values()), dict.fromkeys(KINDS, 0.0) | dict(weights)
    return {kind: LEAST_CHANCE + (1 - LEAST_CHANCE * len(weights)) * each / total for kind, each in weights.items()}
