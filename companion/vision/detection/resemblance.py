"""How alike two sightings of a figure are, for knowing one again on another day."""

from functools import lru_cache

from companion.vision.detection.memory import View, shape_in, view_of
from companion.vision.detection.shapes.classifier import FOLDS
from companion.vision.types import Look


def resemblance(look: Look, other: Look) -> float:
    """Up to 1: the ratio of their sizes, times the overlap of their silhouettes at the best turn.

    Two wads are compared by size alone, and a wad is nothing like a fold.
    """
    if look.wad != other.wad:
        return 0.0
    smaller, larger = sorted(shape_in(each).radius_mm for each in (look, other))
    return smaller / larger * (1.0 if look.wad else _view(look).overlap(_view(other)))


@lru_cache(maxsize=256)
def _view(look: Look) -> View:
    return view_of(shape_in(look), dict.fromkeys(FOLDS, 0.0))
