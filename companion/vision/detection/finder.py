"""Finding the figures in one picture."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.table import Table
from companion.errors import CompanionError
from companion.vision.detection.explain import Candidate, Explained, Explainer
from companion.vision.detection.memory import Member, Memory, Sizes
from companion.vision.detection.segmentation.backdrop import Light
from companion.vision.detection.segmentation.patches import PatchCutter
from companion.vision.detection.segmentation.pixels import Patch, is_lost_on, sort_pixels
from companion.vision.detection.shapes.classifier import MODEL
from companion.vision.detection.shapes.piece import Area, points
from companion.vision.detection.sides import figure_like, nearest_side, share_out
from companion.vision.detection.teaching import Mark, every_thing, marked, with_known
from companion.vision.imaging.colours import colour_warnings
from companion.vision.imaging.masks import Array, Box, Mask, Picture, whole
from companion.vision.photo.approximate_table import approximate_table
from companion.vision.photo.finder import figures_in_photo
from companion.vision.types import Army, Detection, KnownFigure, Look

Region = tuple[int, int, int, int]  # x, y, width, height.

# Something is reported as a figure, and learnt from, if it is likelier to be one than not.
SURE = 0.5
# Less will do if it stands for an expected figure.
AWAITED = 0.25
# Below this it is not even offered as a candidate.
POSSIBLE = 0.05
# A picture is read again while this share of all that is known of the colours is new, up to so many times in all.
MUCH_NEW, MOST_LOOKS = 0.15, 3
# A new view of a figure is kept if its kind has this chance.
RECOGNISED = 0.9
# An outline keeps the corners that stand out by this much.
CORNER_MM = 0.6
# Every so many pixels are compared, to tell that a camera has filled the same array again.
_SAMPLE_PX = 8


@dataclass
class _Work:
    """What has been worked out of the newest picture, for the next question about it."""

    image: Picture
    sample: Array
    light: Light
    patches: dict[Box, list[Patch]] = field(default_factory=dict)


def _region(image: Picture, region_px: Region | None) -> Box:
    return whole(image) if region_px is None else Box(*map(int, region_px)).within(whole(image))


class Finder:
    """Finds the armies' figures, and learns their paper and their folds as it goes."""

    def __init__(self, armies: Sequence[Army], table: Table | None = None) -> None:
        self._table = table
        self._memory = Memory(armies)
        self._cutter: PatchCutter | None = None
        self._work: _Work | None = None

    @property
    def armies(self) -> tuple[Army, ...]:
        """With the figures that have been confirmed, so that another finder can start from them."""
        return self._memory.armies

    def set_table(self, table: Table) -> None:
        """Carry on with another fit of the table, as after a bump. What was learnt is kept."""
        if table is not self._table:
            self._table, self._cutter, self._work = table, None, None

    def guess_papers(self, image: Picture, words: Sequence[str], fixed: Collection[str] = ()) -> list[Detection]:
        """Take each army's paper from a deployment, and give the things like figures that are of no army's.

        An army whose colour is not on the table takes one that is, as one of `words` if it can, unless it is `fixed`.
        """
        things = figure_like(every_thing(*self._everywhere(image), self._memory.palettes))
        sides = share_out(things, self.armies, words, fixed)
        self._memory = memory = Memory([army for army, _ in sides])
        groups = [group for _, group in sides]
        for palette, group in zip(memory.palettes, groups, strict=False):  # Any palette of foil comes last.
            memory.note([(palette, each.piece.place_mm, each.piece.look(each.is_wad)) for each in group], [])
        strays = []
        for each in things:
            if not any(each in group for group in groups):
                army, kinds = self.armies[nearest_side(each.piece, groups)], each.kinds
                kind = MODEL if MODEL in army.roster else max(kinds, key=kinds.__getitem__)
                strays.append(_detection(Explained(each, None, army.name, kind, {}, 0.0), awaited=True))
        return strays

    def count_things(self, image: Picture) -> int:
        """How many things on the field could be figures, whatever their colours."""
        return len(figure_like(every_thing(*self._everywhere(image), self._memory.palettes)))

    def confirm(self, figures: Iterable[Detection]) -> None:
        """These, under the armies and kinds that they bear, are the figures of the game."""
        self._memory = Memory(with_known(self.armies, [(f.army, KnownFigure(f.kind, f.look)) for f in figures]))

    def figures_at(self, image: Picture, marks: Sequence[Mark]) -> list[Detection | None]:
        """The figure that the players point at with each mark, or None where nothing can be seen."""

        def figure(mark: Mark, candidate: Candidate, look: Look) -> Detection:
            told = Explained(candidate, None, mark.army, mark.kind, {mark.kind: 1.0}, 1.0)
            return replace(_detection(told, awaited=False), look=look)

        found = marked(marks, self.armies, *self._everywhere(image))
        return [figure(mark, *each) if each else None for mark, each in zip(marks, found, strict=True)]

    def learn(self, image: Picture, marks: Sequence[Mark]) -> list[Mark]:
        """Confirm the figures at these places in a picture. Gives the marks at which nothing could be seen."""
        found = list(zip(marks, self.figures_at(image, marks), strict=True))
        self.confirm(figure or Detection(mark.army, mark.kind, mark.centre_px, ()) for mark, figure in found)
        return [mark for mark, figure in found if figure is None]

    def correct(self, detection: Detection, kind: str | None = None, army: str | None = None) -> None:
        """Learn that a figure which was found is really of this kind, or of this army."""
        if detection.look:
            self._memory.teach(army or detection.army, kind or detection.kind, detection.look, detection.army)

    def find(self, image: Picture, region_px: Region | None = None) -> list[Detection]:
        """The figures centred in a region, or those of the whole picture held to the declared rosters."""
        candidates = self.candidates(image, region_px)
        return [each for each in candidates if (self.counts(each) if region_px is None else each.confidence >= SURE)]

    def counts(self, figure: Detection) -> bool:
        """Whether a candidate from the whole picture is taken for a figure."""
        army = next(army for army in self.armies if army.name == figure.army)
        if figure.unexplained:
            return not army.roster and figure.confidence >= SURE
        return figure.confidence >= (AWAITED if army.roster or army.known else SURE)

    def candidates(
        self, image: Picture, region_px: Region | None = None, expected: Iterable[tuple[str, str]] | None = None
    ) -> list[Detection]:
        """Everything centred in a region that may be a figure, however doubtful.

        `expected` gives the army and kind of each figure that may be there; by default, any known or declared one may.
        """
        region, memory = _region(image, region_px), self._memory
        if not self.armies:
            return []
        if self._table is None:
            return [figure for figure in self._without_table(image) if region.holds(figure.centre_px)]
        table, patches = self._patches(self._table, image, region)
        for _ in range(MOST_LOOKS):
            blobs = [blob for area in self._areas(table, patches) for blob in area.blobs()]
            fresh = [blob for blob in blobs if not memory.is_confirmed(blob.palette.army)]
            judged = [Candidate(blob, Sizes()) for blob in fresh]
            if self._note(judged, [each for each in judged if each.is_example]) <= MUCH_NEW * memory.examples:
                break
        members = memory.members if expected is None else self._members(expected)
        found = Explainer(memory, members).explain(blobs)
        self._follow([each for each in found if each.member and each.candidate.piece in blobs])
        awaited = {member.army for member in memory.members} if expected is None else set(memory.sizes)
        figures = [_detection(each, each.army in awaited) for each in found if each.confidence >= POSSIBLE]
        return [figure for figure in figures if region.holds(figure.centre_px) and len(figure.outline_mm) > 2]

    def cover(self, image: Picture, region_px: Region | None = None) -> Mask:
        """True for each pixel of the region that shows an arm, a mug or the like: no figure, and no shadow."""
        region = _region(image, region_px)
        covered = np.zeros((region.h, region.w), np.uint8)
        for area in self._areas(*self._patches(self._table, image, region)) if self._table else ():
            covered |= area.patch.box.placed(area.cover, region)
            for blob in area.blobs():
                if blob.clutter > SURE:
                    covered |= blob.box.outside(area.patch.box).placed(blob.mask, region)
        return covered.view(bool)

    def warnings(self, image: Picture) -> list[str]:
        """What to tell the players at set-up: armies that look like each other, or like the table in this picture."""
        lines = colour_warnings(self.armies)
        if self._table is not None:
            ground = self._prepared(self._table, image)[0].ground()
            for palette in self._memory.palettes:
                if is_lost_on(palette.usual(), ground):
                    what = "foil frogs" if palette.foil else "paper"
                    lines.append(
                        f"The table looks too like the {what} of {palette.army}. Lay a cloth of another colour."
                    )
        return lines

    def _everywhere(self, image: Picture) -> tuple[Table, list[Patch]]:
        table = self._table or approximate_table(image)
        if table is None:
            raise CompanionError("Figures are learnt on a table. Give --table, or a picture with three corner markers.")
        return (self if self._table else Finder((), table))._patches(table, image, whole(image))

    def _members(self, expected: Iterable[tuple[str, str]]) -> list[Member]:
        """A member for each expected figure. Of several of one kind, it may look like any."""
        members, known = [], self._memory.members + self._memory.lessons
        for (army, kind), count in Counter(expected).items():
            alike = [member for member in known if (member.army, member.kind) == (army, kind)]
            members += alike if len(alike) == count else [Member.any_of(army, kind, alike) for _ in range(count)]
        return members

    def _note(self, seen: Sequence[Candidate], examples: Sequence[Candidate]) -> int:
        if not seen:
            return 0
        sightings = [(each.piece.palette, each.piece.place_mm, each.piece.look(each.is_wad)) for each in examples]
        return self._memory.note(sightings, [each.piece.place_mm for each in seen])

    def _follow(self, found: Sequence[Explained]) -> None:
        """Keep learning from the confirmed figures that lie alone, as the light drifts and the paper is crumpled."""
        sure = [each for each in found if each.confidence >= SURE and self._memory.is_confirmed(each.army)]
        own = [each.candidate for each in sure if each.army == each.candidate.piece.palette.army]
        self._note(own, own)
        for each in sure:
            if each.member and each.member.views and each.scores[each.kind] >= RECOGNISED:
                each.member.later.append(each.candidate.view)

    def _without_table(self, image: Picture) -> list[Detection]:
        rough = approximate_table(image)
        if rough is None:
            return figures_in_photo(image, self.armies)
        return [
            replace(figure, centre_mm=None, outline_mm=()) for figure in Finder(self.armies, rough).candidates(image)
        ]

    def _prepared(self, table: Table, image: Picture) -> tuple[PatchCutter, _Work]:
        size = image.shape[1], image.shape[0]
        if self._cutter is None or self._cutter.table.size_px != size:
            self._cutter = PatchCutter(table.for_size(size), image)
        sample = image[::_SAMPLE_PX, ::_SAMPLE_PX, 1]
        if self._work is None or self._work.image is not image or not np.array_equal(self._work.sample, sample):
            self._work = _Work(image, sample.copy(), self._cutter.backdrop.light(image))
        return self._cutter, self._work

    def _patches(self, table: Table, image: Picture, region: Box) -> tuple[Table, list[Patch]]:
        """The table at the picture's size, and the changed patches that reach into a region."""
        cutter, work = self._prepared(table, image)
        if region not in work.patches:
            work.patches[region] = list(cutter.patches(image, work.light, region))
        return cutter.table, work.patches[region]

    def _areas(self, table: Table, patches: Sequence[Patch]) -> list[Area]:
        palettes = self._memory.palettes
        return [Area(table, sort_pixels(patch, palettes), palettes) for patch in patches]


def _detection(found: Explained, awaited: bool) -> Detection:
    """Place a figure on the table, allowing for its height."""
    piece, is_wad = found.candidate.piece, found.candidate.is_wad
    view, shape = piece.view, piece.shape
    if is_wad:  # A ball is as round from above as from anywhere. Its hull runs through its outermost pixels' middles.
        centre, height_mm = shape.centre, shape.radius_mm
        stretch = np.array([1, math.cos(view.slant)]) * (1 + 0.5 / shape.radius_mm)
        if piece.dots:  # The network allows for what is hidden.
            centre = view.from_px(tuple(np.add(piece.dots[0].px, piece.patch.box[:2])))
    else:
        centre, height_mm, stretch = piece.reading.centre, piece.reading.height_mm, piece.reading.stretch
    corners = cv2.approxPolyDP(shape.hull, CORNER_MM, True)[:, 0]
    outline = np.vstack([centre, centre + (corners - shape.centre) * stretch])
    on_table = points(piece.area.table.to_mm(view.to_px(outline), height_mm))
    in_picture = points(view.to_px(np.vstack([centre, corners])))
    return Detection(
        army=found.army,
        kind=found.kind,
        centre_px=in_picture[0],
        outline_px=in_picture[1:],
        centre_mm=on_table[0],
        outline_mm=on_table[1:],
        area_mm2=shape.area_mm2,
        scores=found.scores,
        confidence=found.confidence,
        look=piece.look(is_wad),
        unexplained=awaited and found.member is None,
    )
