"""Finding the figures in one picture."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from shapely import Point, Polygon

from calibration.table import Table
from companion.errors import CompanionError
from companion.vision.detection.explain import Candidate, Explained, Explainer
from companion.vision.detection.memory import Example, Memory, Sizes
from companion.vision.detection.segmentation.patches import Scene
from companion.vision.detection.segmentation.pixels import is_lost_on
from companion.vision.detection.shapes import footprint, split
from companion.vision.detection.shapes.classifier import MODEL
from companion.vision.detection.shapes.piece import Piece, areas, points
from companion.vision.detection.sides import figure_like, is_printed, nearest_side, share_out
from companion.vision.detection.teaching import Mark, every_thing, marked, with_known
from companion.vision.imaging.colours import colour_warnings
from companion.vision.imaging.masks import Mask, Picture, whole
from companion.vision.photo.approximate_table import approximate_table
from companion.vision.photo.finder import figures_in_photo
from companion.vision.types import Army, Detection, KnownFigure, Look

# Something is reported as a figure, and learnt from, if it is likelier to be one than not.
SURE = 0.5
# Less will do if it stands for an expected figure.
AWAITED = 0.25
# A picture is read this many times, each with the colours of the figures that were found before.
LOOKS = 2


class Finder:
    """Finds the armies' figures in pictures. What it sees in one has no bearing on another."""

    def __init__(self, armies: Sequence[Army], table: Table | None = None) -> None:
        self.armies = tuple(armies)  # With any colours that were guessed, and any figures that were confirmed.
        self._table = table
        self._newest: tuple[Picture, Scene] | None = None  # Kept for the next question about the same picture.

    def guess_papers(self, image: Picture, words: Sequence[str], fixed: Collection[str] = ()) -> list[Detection]:
        """Take each army's paper from a deployment, and give the things like figures that are of no army's.

        An army whose colour is not on the table takes one that is, as one of `words` if it can, unless it is `fixed`.
        """
        things = self._things(self._seen(image))
        sides = share_out(things, self.armies, words, fixed)
        self.armies, groups = tuple(army for army, _ in sides), [group for _, group in sides]
        strays = []
        for each in things:
            if not any(each in group for group in groups):
                army, kinds = self.armies[nearest_side(each.piece, groups)], each.kinds
                kind = MODEL if MODEL in army.roster else max(kinds, key=kinds.__getitem__)
                strays.append(_detection(Explained(each, None, army.name, kind, {}, 0.0), awaited=True))
        return strays

    def count_things(self, image: Picture) -> int:
        """How many things on the field could be figures, whatever their colours. A chair may show just off it."""
        scene = self._seen(image)
        field = Polygon(scene.table.field_mm)
        return sum(field.contains(Point(each.piece.place_mm)) for each in self._things(scene))

    def figures_at(self, image: Picture, marks: Sequence[Mark]) -> list[Detection | None]:
        """The figure that the players point at with each mark, or None where nothing can be seen."""

        def figure(mark: Mark, candidate: Candidate, look: Look) -> Detection:
            told = Explained(candidate, None, mark.army, mark.kind, {mark.kind: 1.0}, 1.0)
            return replace(_detection(told, awaited=False), look=look)

        found = marked(marks, self.armies, self._seen(image))
        return [figure(mark, *each) if each else None for mark, each in zip(marks, found, strict=True)]

    def learn(self, image: Picture, marks: Sequence[Mark]) -> list[Mark]:
        """Confirm the figures at these places in a picture. Gives the marks at which nothing could be seen."""
        found = list(zip(marks, self.figures_at(image, marks), strict=True))
        known = [(mark.army, KnownFigure(mark.kind, figure.look if figure else None)) for mark, figure in found]
        self.armies = tuple(with_known(self.armies, known))
        return [mark for mark, figure in found if figure is None]

    def find(self, image: Picture) -> list[Detection]:
        """The figures, held to the declared rosters."""
        return list(filter(self.counts, self.candidates(image)))

    def counts(self, figure: Detection) -> bool:
        """Whether a candidate is taken for a figure."""
        army = next(army for army in self.armies if army.name == figure.army)
        if figure.unexplained:
            return not army.roster and figure.confidence >= SURE
        return figure.confidence >= (AWAITED if army.roster or army.known else SURE)

    def candidates(self, image: Picture) -> list[Detection]:
        """Everything that may be a figure, however doubtful."""
        if not self.armies:
            return []
        if self._table is None:
            return self._without_table(image)
        scene = self._seen(image)
        sides = share_out(self._things(scene), self.armies, (), [army.name for army in self.armies])
        if not all(group for _, group in sides):  # Two like papers have fallen into one group.
            sides = []
        memory = Memory(
            self.armies,
            [_example(army.name, each) for army, group in sides if is_printed(army, group) for each in group],
        )
        for _ in range(LOOKS):
            blobs = [blob for area in areas(scene, memory.palettes) for blob in area.blobs()]
            judged = [Candidate(part, Sizes()) for blob in blobs for part in _unheaped(blob)]
            memory = Memory(
                self.armies, [_example(each.piece.palette.army, each) for each in judged if each.is_example]
            )
        awaited = {member.army for member in memory.members}
        figures = [_detection(each, each.army in awaited) for each in Explainer(memory).explain(blobs)]
        return [figure for figure in figures if figure.confidence and len(figure.outline_mm) > 2]

    def cover(self, image: Picture) -> Mask:
        """True for each pixel that shows an arm, a mug or the like: no figure, and no shadow."""
        covered = np.zeros(image.shape[:2], np.uint8)
        for area in areas(self._seen(image), Memory(self.armies).palettes) if self._table else ():
            covered |= area.patch.box.placed(area.cover, whole(image))
            for blob in area.blobs():
                if blob.clutter > SURE:
                    covered |= blob.box.outside(area.patch.box).placed(blob.mask, whole(image))
        return covered.view(bool)

    def warnings(self, image: Picture) -> list[str]:
        """What to tell the players at set-up: armies that look like each other, or like the table in this picture."""
        lines = colour_warnings(self.armies)
        for palette in Memory(self.armies).palettes if self._table else ():
            if is_lost_on(palette.usual(), self._seen(image).ground()):
                what = "foil frogs" if palette.foil else "paper"
                lines.append(f"The table looks too like the {what} of {palette.army}. Lay a cloth of another colour.")
        return lines

    def _seen(self, image: Picture) -> Scene:
        if self._newest is None or not np.array_equal(self._newest[0], image):
            table = self._table or approximate_table(image)
            if table is None:
                raise CompanionError(
                    "Figures are learnt on a table. Give --table, or a picture with three corner markers."
                )
            image = image.copy()
            self._newest = image, Scene(table, image)
        return self._newest[1]

    def _things(self, scene: Scene) -> list[Candidate]:
        return figure_like(every_thing(scene, Memory(self.armies).palettes))

    def _without_table(self, image: Picture) -> list[Detection]:
        rough = approximate_table(image)
        if rough is None:
            return figures_in_photo(image, self.armies)
        return [
            replace(figure, centre_mm=None, outline_mm=()) for figure in Finder(self.armies, rough).candidates(image)
        ]


def _unheaped(blob: Piece) -> list[Piece]:
    """The wads of a heap, or else the blob. The few wads that lie alone are a poor sample of an army's."""
    return split.wads_in(blob) if len(blob.dots) > 1 and blob.reading.single < 1 / 2 else [blob]


def _example(army: str, found: Candidate) -> Example:
    return army, found.piece.look(found.is_wad)


def _detection(found: Explained, awaited: bool) -> Detection:
    """Place a figure on the table, allowing for its height."""
    piece, is_wad = found.candidate.piece, found.candidate.is_wad
    table, view, shape = piece.area.table, piece.view, piece.shape
    # The pixel network's dot on a wad allows for what is hidden.
    centre = view.from_px(tuple(np.add(piece.dots[0].px, piece.patch.box[:2]))) if piece.dots else shape.centre
    stands = footprint.of_wad(shape, centre) if is_wad else footprint.of_fold(shape, piece.reading)
    if foot := piece.patch.guess.foot(np.argwhere(piece.mask)[:, ::-1] + piece.box[:2], is_wad):
        above_px = table.to_px(table.to_mm([foot.at + piece.patch.box[:2]]), stands.height_mm)[0]
        stands = stands.toward(view.from_px(above_px), foot.trust)
    on_table = points(table.to_mm(view.to_px(stands.points), stands.height_mm))
    in_picture = points(view.to_px(np.vstack([stands.points[0], shape.corners])))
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
