"""Naming a silhouette, by numbers fitted to made-up folds (scripts/fit_kinds.py) and by the players' corrections."""

from collections import Counter, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

import msgspec
import numpy as np

from companion.vision.detection.shapes.shape import Shape, shape_of
from companion.vision.imaging.masks import Array, Mask

FROG = "frog"
MODEL = "figure"  # Any small model, in a game whose figures have no kinds.
KINDS = (FROG, "crane", "tiger", "flapping_crane", "giant_crab")
# A heap of frogs; a folded figure with others against it; a pencil, mug or card; a stray wing or leg.
CLASSES = (*KINDS, "frogs", "huddle", "clutter", "scrap")
WEIGHTS = Path(__file__).with_name("classifier.json")

# No shape rules a kind out: a real fold may be like none of the made-up ones.
LEAST_CHANCE = 0.002
UNDECLARED = 0.02
# Few people fold so small that a figure shows less paper than this, and many push two or three frogs together.
SMALL_FOLD_MM2 = 1200
# Two views of one fold differ by about this, in standard deviations for each feature; two kinds by twice as much.
SAME_FOLD = 0.55
LESSONS_KEPT = 60
# How often a surface misleads.
SURFACE_DOUBT = 0.002
_WADDED = np.isin(CLASSES, (FROG, "frogs"))


class Layer(msgspec.Struct):
    weights: list[list[float]]
    bias: list[float]


class Numbers(msgspec.Struct):
    version: Literal[1]
    mean: list[float]
    spread: list[float]
    layers: list[Layer]


@cache
def _network() -> tuple[Array, Array, list[tuple[Array, Array]]]:
    numbers = msgspec.json.decode(WEIGHTS.read_bytes(), type=Numbers)
    layers = [(np.array(layer.weights), np.array(layer.bias)) for layer in numbers.layers]
    return np.array(numbers.mean), np.array(numbers.spread), layers


@dataclass(frozen=True)
class Reading:
    """What a silhouette may be, and, if it is one folded figure, how that lies."""

    mask: Mask
    shape: Shape
    chances: dict[str, float]  # For each of CLASSES.
    centre: Array  # Above the middle of its outline.
    stretch: Array  # The outline's extent in x and y over the silhouette's.

    @property
    def single(self) -> float:
        """The chance that it is one figure."""
        return sum(self.chances[kind] for kind in KINDS)

    def as_frog(self) -> "Reading":
        """The same, known to be a frog whatever its shape."""
        return replace(self, chances=dict.fromkeys(CLASSES, 0.0) | {FROG: 1.0})

    @property
    def belief(self) -> float:
        """That it makes sense as it is, with what would need cutting up or explaining away counting for less."""
        chances = self.chances
        return self.single + 0.7 * chances["frogs"] + 0.12 * chances["huddle"] + 0.03 * chances["scrap"]


class ShapeClassifier:
    """Names one army's silhouettes."""

    def __init__(self, roster: Sequence[str] = ()) -> None:
        """What a roster leaves out is taken to be unlikely."""
        counts = Counter(roster) if roster and MODEL not in roster else Counter(2 * KINDS)
        possible = {"frogs": counts[FROG] > 1, "huddle": counts.total() > counts[FROG], "clutter": True, "scrap": True}
        self._prior = np.array([1 if possible.get(name, counts[name]) else UNDECLARED for name in CLASSES])
        self._lessons: deque[tuple[Array, str]] = deque(maxlen=LESSONS_KEPT)

    def teach(self, features: Sequence[float], kind: str) -> None:
        """From now on, shapes like this one are of this kind."""
        if kind in KINDS and len(features):
            mean, spread, _ = _network()
            self._lessons.append(((np.array(features) - mean) / spread, kind))

    def read(self, mask: Mask, slant: float, folded: float = 0.5) -> Reading:
        """`folded` is the chance, from its surface alone, that it is a fold and no frog."""
        shape = shape_of(mask, slant)
        mean, spread, layers = _network()
        features = values = (shape.features - mean) / spread
        for weights, bias in layers[:-1]:
            values = np.maximum(values @ weights + bias, 0)
        logits, offset, stretch = np.split(values @ layers[-1][0] + layers[-1][1], [len(CLASSES), len(CLASSES) + 2])
        chances = np.exp(logits - logits.max()) * self._prior
        chances[1 : len(KINDS)] *= min(shape.area_mm2 / SMALL_FOLD_MM2, 1) ** 5
        chances *= np.where(_WADDED, 1 - folded, folded) + SURFACE_DOUBT
        chances /= chances.sum()
        for lesson, kind in self._lessons:  # The later of two lessons counts for more.
            alike = np.exp(-((np.mean((features - lesson) ** 2) / SAME_FOLD**2 / 2) ** 2))
            chances *= 1 - alike
            chances[CLASSES.index(kind)] += alike
        centre = shape.centre + np.clip(offset, -1, 1) * shape.size_mm
        named = dict(zip(CLASSES, chances.tolist(), strict=True))
        return Reading(mask, shape, named, centre, np.exp(np.clip(stretch, -0.7, 0.3)))


def kind_scores(chances: Mapping[str, float]) -> dict[str, float]:
    """The chance of each kind, given that it is one figure."""
    total = sum(chances[kind] for kind in KINDS) + 1e-12
    return {kind: LEAST_CHANCE + (1 - LEAST_CHANCE * len(KINDS)) * chances[kind] / total for kind in KINDS}
