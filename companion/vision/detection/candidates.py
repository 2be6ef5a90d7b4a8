"""Figures as first found, and how far to believe them beside the army's others."""

import math
import statistics
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.vision.detection.paper import Paper
from companion.vision.detection.shapes.classifier import FROG, MODEL, ShapeClassifier
from companion.vision.detection.shapes.confidence import ramp
from companion.vision.detection.shapes.split import USUAL_FROG_MM
from companion.vision.types import Detection

# Two frogs' centres cannot be closer than this.
SAME_PLACE_MM = 13


@dataclass(frozen=True)
class Find:
    """A figure, and what there is to learn from it."""

    figure: Detection
    paper: Paper
    lone_frog: tuple[float, float] | None  # Its radius and its flecks' contrast.

    def weighed(self, trust: float) -> "Find":
        if trust == 1:
            return self
        return replace(self, figure=replace(self.figure, confidence=self.figure.confidence * trust), lone_frog=None)


class Folds:
    """What has been learnt of one army's shapes."""

    def __init__(self, roster: Sequence[str]) -> None:
        self.models = MODEL in roster
        self.namer = ShapeClassifier(roster)
        self.frog_mm, self.fleck = USUAL_FROG_MM, 0.1
        self._frogs = deque([(self.frog_mm, self.fleck)] * 2, maxlen=31)

    def note_frog(self, frog: tuple[float, float]) -> None:
        self._frogs.append(frog)
        self.frog_mm, self.fleck = map(statistics.median, zip(*self._frogs, strict=True))


def together(finds: list[Find]) -> list[Find]:
    """If most parts of something are no figures, nor are the rest."""
    trust = ramp(statistics.mean(find.figure.confidence for find in finds), 0.3, 0.65) if len(finds) > 2 else 1
    return [find.weighed(trust) for find in finds]


def one_to_a_place(finds: list[Find]) -> list[Find]:
    """Two frogs in one place are one thing of two colours: a frog half in shade, or just as likely a die."""
    frogs = [find.figure for find in finds if find.figure.kind == FROG and find.figure.confidence > 0.3]

    def trust(figure: Detection) -> float:
        place = figure.centre_mm or ()
        twins = [f for f in frogs if f.army != figure.army and math.dist(f.centre_mm or (), place) < SAME_PLACE_MM]
        if figure.kind != FROG or not twins:
            return 1.0
        return 0.6 if all(twin.area_mm2 < figure.area_mm2 for twin in twins) else 0.2

    return [find.weighed(trust(find.figure)) for find in finds]
