"""What is known of the armies: their colours, how large they are folded, and each confirmed figure's looks."""

import math
import statistics
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from companion.vision.detection.palette import Palette, unpacked
from companion.vision.detection.shapes.classifier import FOLDS, classify
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array
from companion.vision.types import Army, KnownFigure, Look

Example = tuple[str, Look]  # An army's name, and something that seems to be its figure.

# Silhouettes are compared on rings at these radii, in sizes of the figure.
_RADII = np.linspace(0.2, 2.4, 12)


@dataclass(frozen=True, eq=False)
class View:
    """A fold's silhouette, ready to be compared."""

    area_mm2: float
    spectrum: Array  # Of each ring, scaled so that a silhouette's overlap with itself is 1.
    kinds: Array  # The shape network's chance for each of FOLDS.

    def overlap(self, other: "View") -> float:
        """How well it matches another, up to 1, at the best turn and either way up."""
        return float(
            np.fft.irfft((self.spectrum * np.array([other.spectrum, other.spectrum.conj()])).sum(axis=1)).max()
        )


def view_of(shape: Shape, kinds: dict[str, float]) -> View:
    rings = shape.rings(_RADII) * np.sqrt(_RADII)[:, None]
    spectrum = np.fft.rfft(rings / (np.linalg.norm(rings) or 1))
    return View(shape.area_mm2, spectrum, np.array([kinds[kind] for kind in FOLDS]))


@lru_cache(maxsize=512)
def shape_in(look: Look) -> Shape:
    return Shape(
        (cv2.imdecode(np.frombuffer(look.silhouette, np.uint8), cv2.IMREAD_GRAYSCALE) > 0).view(np.uint8), look.slant
    )


def check_look(look: Look) -> None:
    """Raise ValueError unless a look that was read from a file can be used."""
    silhouette = look.silhouette and cv2.imdecode(np.frombuffer(look.silhouette, np.uint8), cv2.IMREAD_GRAYSCALE)
    if not np.any(silhouette) or not len(unpacked(look.tones)) or not 0 <= look.slant < math.pi / 2:
        raise ValueError("a figure's look cannot be read")


@dataclass(frozen=True, eq=False)
class Member:
    """A figure that is expected on the table. One that was only declared has no look."""

    army: str
    kind: str
    wad_mm: float | None = None  # Its radius, if it was confirmed as a wad.
    view: View | None = None  # If it was confirmed as a fold.

    @classmethod
    def seen_as(cls, army: str, kind: str, look: Look | None) -> "Member":
        if look is None:
            return cls(army, kind)
        shape = shape_in(look)
        return (
            cls(army, kind, shape.radius_mm)
            if look.wad
            else cls(army, kind, None, view_of(shape, classify(shape).folds))
        )

    @property
    def is_known(self) -> bool:
        return bool(self.wad_mm or self.view)


@dataclass(frozen=True)
class Sizes:
    """How large one army is folded. None is not yet known."""

    wad_mm: float | None = None  # The radius.
    fold_mm2: float | None = None


def _median(values: Iterable[float]) -> float | None:
    listed = list(values)
    return statistics.median(listed) if listed else None


class Memory:
    """Colours and sizes come from an army's confirmed figures, and from those that seem to be in the picture."""

    def __init__(self, armies: Sequence[Army], examples: Sequence[Example] = ()) -> None:
        self.members = [Member.seen_as(army.name, each.kind, each.look) for army in armies for each in _expected(army)]
        known = [(army.name, each.look) for army in armies for each in army.known if each.look]

        def palette(army: Army, foil: bool) -> Palette:
            confirmed, seen = (
                [look.tones for name, look in looks if name == army.name and (look.foil and army.foil_frogs) == foil]
                for looks in (known, examples)
            )
            return Palette(army.name, army.colour, foil, confirmed, seen)

        self.palettes = [palette(army, False) for army in armies]
        self.palettes += [palette(army, True) for army in armies if army.foil_frogs]
        self.sizes: dict[str, Sizes] = {}
        all_wads = [look for _, look in known or examples if look.wad]
        for army in armies:
            own = [look for name, look in (known if army.known else examples) if name == army.name]
            self.sizes[army.name] = Sizes(
                _median(shape_in(look).radius_mm for look in [look for look in own if look.wad] or all_wads),
                _median(shape_in(look).area_mm2 for look in own if not look.wad),
            )


def _expected(army: Army) -> list[KnownFigure]:
    """The known figures, and any that are declared beyond those."""
    undeclared = Counter(army.roster) - Counter(each.kind for each in army.known)
    return [*army.known, *map(KnownFigure, undeclared.elements())]
