"""What is known of the armies: their colours, how large they are folded, and each confirmed figure's looks."""

import math
import statistics
from collections import Counter, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import cv2
import numpy as np

from companion.vision.detection.palette import Palette, unpacked
from companion.vision.detection.shapes.classifier import FOLDS, classify
from companion.vision.detection.shapes.shape import Shape
from companion.vision.imaging.masks import Array
from companion.vision.types import Army, KnownFigure, Look, Point

# So many of a paper's latest sightings are kept, so that its colours follow the light.
SIGHTINGS = 24
# And so many later views of each figure, as it is turned and crumpled.
VIEWS = 5
# A sighting this near an earlier one is of the same thing, and takes its place.
SAME_PLACE_MM = 12
# The creases of a plain wad look this much like a die's pips.
PLAIN_FLECK = 0.1
# Silhouettes are compared on rings at these radii, in sizes of the figure.
_RADII = np.linspace(0.2, 2.4, 12)


@dataclass(frozen=True, eq=False)
class View:
    """A fold's silhouette, ready to be compared."""

    area_mm2: float
    spectrum: Array  # Of each ring, scaled so that a silhouette's overlap with itself is 1.
    kinds: Array  # The shape network's chance for each of FOLDS.

    def overlaps(self, others: Sequence["View"]) -> Array:
        """How well it matches each of these, up to 1, at the best turn and either way up."""
        spectra = np.array([other.spectrum for other in others])
        both = (self.spectrum * np.array([spectra, spectra.conj()])).sum(axis=2)
        return np.asarray(np.fft.irfft(both).max(axis=(0, 2)))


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


@dataclass(eq=False)
class Member:
    """A figure that is expected on the table. One that was only declared has no look."""

    army: str
    kind: str
    wads_mm: list[float] = field(default_factory=list)  # Its radius, if it was confirmed as a wad.
    views: list[View] = field(default_factory=list)  # As it was confirmed, if it is a fold...
    later: deque[View] = field(default_factory=lambda: deque(maxlen=VIEWS))  # ...and as it has been seen since.

    @classmethod
    def seen_as(cls, army: str, kind: str, look: Look | None) -> "Member":
        if look is None:
            return cls(army, kind)
        shape = shape_in(look)
        return (
            cls(army, kind, [shape.radius_mm])
            if look.wad
            else cls(army, kind, [], [view_of(shape, classify(shape).folds)])
        )

    @classmethod
    def any_of(cls, army: str, kind: str, members: Sequence["Member"]) -> "Member":
        """A figure that is one of these."""
        wads_mm = [radius for member in members for radius in member.wads_mm]
        views = [view for member in members for view in (*member.views, *member.later)]
        return cls(army, kind, wads_mm, views, *[member.later for member in members[:1]])

    @property
    def is_known(self) -> bool:
        return bool(self.wads_mm or self.views)


@dataclass(frozen=True)
class Sizes:
    """How large one army is folded. None is not yet known."""

    wad_mm: float | None = None  # The radius.
    fold_mm2: float | None = None
    fleck: float = 0.0  # How much the spots on its wads look like a die's pips.


def _median(values: Iterable[float]) -> float | None:
    listed = list(values)
    return statistics.median(listed) if listed else None


class Memory:
    """Colours and sizes are learnt from the confirmed figures, and from the latest sightings."""

    def __init__(self, armies: Sequence[Army]) -> None:
        self.armies = tuple(armies)
        self.palettes = [Palette(army.name, army.colour) for army in armies]
        self.palettes += [Palette(army.name, army.colour, foil=True) for army in armies if army.foil_frogs]
        self.members = [Member.seen_as(army.name, each.kind, each.look) for army in armies for each in _expected(army)]
        self._lessons: dict[Look, Member] = {}
        self.sizes: dict[str, Sizes] = {}
        self._known = [(army.name, each.look) for army in armies for each in army.known if each.look]
        self._sightings: dict[Palette, deque[tuple[Point, Look]]] = {
            palette: deque(maxlen=SIGHTINGS) for palette in self.palettes
        }
        self._recount()

    def is_confirmed(self, army: str) -> bool:
        return any(each.known for each in self.armies if each.name == army)

    def teach(self, army: str, kind: str, look: Look, taken_for: str) -> None:
        """The players say what one figure is. If it was taken for another army's, that one's sightings are suspect."""
        self._lessons[look] = Member.seen_as(army, kind, look)
        for palette, seen in self._sightings.items():
            if palette.army == taken_for != army:
                seen.clear()
        self._recount()

    @property
    def lessons(self) -> list[Member]:
        """The figures that the players have corrected. They show what a kind looks like, and are not expected."""
        return list(self._lessons.values())

    def note(self, sightings: Sequence[tuple[Palette, Point, Look]], looked_at: Sequence[Point]) -> int:
        """Forget what was seen at some places, and learn from what is there now. Gives how many sightings are new."""
        before = {palette: [place for place, _ in seen] for palette, seen in self._sightings.items()}
        for seen in self._sightings.values():
            for stale in [each for each in seen if _is_near(each[0], looked_at)]:
                seen.remove(stale)
        for palette, place, look in sightings:
            self._sightings[palette].append((place, look))
        self._recount()
        return sum(not _is_near(place, before[palette]) for palette, place, _ in sightings)

    @property
    def examples(self) -> int:
        """How many figures the colours rest on."""
        return len(self._known) + sum(map(len, self._sightings.values()))

    def _recount(self) -> None:
        looks: dict[str, list[Look]] = {army.name: [] for army in self.armies}
        foiled = {palette.army for palette in self.palettes if palette.foil}
        for palette, sightings in self._sightings.items():
            own = [look for army, look in self._known if army == palette.army]
            own += [look for look, lesson in self._lessons.items() if lesson.army == palette.army]
            taught = [look for look in own if (look.foil and palette.army in foiled) == palette.foil]
            seen = [look for _, look in sightings]
            palette.learn([look.tones for look in taught], [look.tones for look in seen])
            looks[palette.army] += taught + seen
        everybody = [look for own in looks.values() for look in own]
        for army, own in looks.items():
            wads, folds = ([look for look in own if look.wad is wad] for wad in (True, False))
            self.sizes[army] = Sizes(
                _median(shape_in(look).radius_mm for look in wads or everybody if look.wad),
                _median(shape_in(look).area_mm2 for look in folds),
                statistics.median_low([PLAIN_FLECK, *(look.fleck for look in wads)]),
            )


def _is_near(place: Point, others: Iterable[Point]) -> bool:
    return any(math.dist(place, other) < SAME_PLACE_MM for other in others)


def _expected(army: Army) -> list[KnownFigure]:
    """The known figures, and any that are declared beyond those."""
    undeclared = Counter(army.roster) - Counter(each.kind for each in army.known)
    return [*army.known, *map(KnownFigure, undeclared.elements())]
