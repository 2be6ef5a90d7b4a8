"""Finding the figures in one picture."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from calibration.table import Table
from companion.vision.detection.candidates import Find, Folds
from companion.vision.detection.learning import learn
from companion.vision.detection.paper import papers_of
from companion.vision.detection.roster import fit_roster
from companion.vision.detection.segmentation.backdrop import Light
from companion.vision.detection.segmentation.costs import is_lost_on
from companion.vision.detection.segmentation.patches import Survey
from companion.vision.detection.segmentation.pixels import Patch, sort_pixels
from companion.vision.detection.shapes.measure import Measurer
from companion.vision.imaging.colours import colour_warnings
from companion.vision.imaging.masks import Array, Box, Mask, Picture, whole
from companion.vision.photo.approximate_table import rough_table
from companion.vision.photo.finder import figures_in_photo
from companion.vision.types import Army, Detection

Region = tuple[int, int, int, int]  # x, y, width, height.

# Something is reported as a figure if it is likelier to be one than not.
SURE = 0.5
# Less will do if a roster has a place for it.
EXPECTED = 0.25
# Below this it is not even offered as a candidate.
POSSIBLE = 0.05
# A picture is read again while it still teaches much about the paper, up to this many times in all.
MOST_LOOKS = 3


@dataclass
class _Work:
    """What has been worked out of the newest picture, for the next question about it."""

    image: Picture
    sample: Array
    light: Light
    measured: dict[Box, list[Measurer]] = field(default_factory=dict)


def _region(image: Picture, region_px: Region | None) -> Box:
    return whole(image) if region_px is None else Box(*map(int, region_px)).within(whole(image))


class Finder:
    """Finds the armies' figures, and learns their paper and their folds as it goes."""

    def __init__(self, armies: Sequence[Army], table: Table | None = None) -> None:
        self.armies = tuple(armies)
        self._table = table
        self._papers = papers_of(armies)
        self._folds = {army.name: Folds(army.roster) for army in armies}
        self._survey: Survey | None = None
        self._work: _Work | None = None

    def set_table(self, table: Table) -> None:
        """Carry on with another fit of the table, as after a bump. What was learnt is kept."""
        if table is not self._table:
            self._table, self._survey, self._work = table, None, None

    def find(self, image: Picture, region_px: Region | None = None) -> list[Detection]:
        """The figures centred in a region, or those of the whole picture held to the declared rosters."""
        candidates = self.candidates(image, region_px)
        found = []
        for army in self.armies:
            own = [figure for figure in candidates if figure.army == army.name]
            if army.roster and region_px is None:
                found += fit_roster([figure for figure in own if figure.confidence >= EXPECTED], army.roster)
            else:
                found += [figure for figure in own if figure.confidence >= SURE]
        return found

    def candidates(self, image: Picture, region_px: Region | None = None) -> list[Detection]:
        """Everything centred in a region that may be a figure, however doubtful, with no regard to rosters."""
        region = _region(image, region_px)
        if not self.armies:
            return []
        if self._table is None:
            return [figure for figure in self._without_table(image) if region.holds(figure.centre_px)]
        survey, work = self._prepared(self._table, image)
        patches = list(survey.patches(image, work.light, region))
        measured, finds = self._read(survey, patches, region)
        for _ in range(MOST_LOOKS - 1):
            if not learn(self._papers, self._folds, finds, [stray for patch in measured for stray in patch.strays()]):
                break
            measured, finds = self._read(survey, patches, region)
        work.measured[region] = measured
        return [find.figure for find in finds if find.figure.confidence >= POSSIBLE]

    def cover(self, image: Picture, region_px: Region | None = None) -> Mask:
        """True for each pixel of the region that shows an arm, a mug or the like: no figure, and no shadow."""
        region = _region(image, region_px)
        covered = np.zeros((region.h, region.w), np.uint8)
        if self._table is not None:
            survey, work = self._prepared(self._table, image)
            if region not in work.measured:
                work.measured[region] = self._measurers(survey, list(survey.patches(image, work.light, region)))
            for patch in work.measured[region]:
                covered |= patch.box.placed(patch.cover, region)
        return covered.view(bool)

    def warnings(self, image: Picture) -> list[str]:
        """What to tell the players at set-up: armies that look like each other, or like the table in this picture."""
        lines = colour_warnings(self.armies)
        if self._table is not None:
            ground = self._prepared(self._table, image)[0].ground()
            for paper in self._papers:
                if is_lost_on(paper, ground):
                    what = "foil frogs" if paper.foil else "paper"
                    lines.append(
                        f"The table looks too like the {what} of {paper.army.name}. Lay a cloth of another colour."
                    )
        return lines

    def correct(self, detection: Detection, kind: str | None = None, army: str | None = None) -> None:
        """Learn that a figure which was found is really of this kind, or of this army."""
        if kind is not None:
            self._folds[army or detection.army].namer.teach(detection.shape, kind)
        if army not in (None, detection.army) and detection.tone:
            tone = np.array(detection.tone)
            for paper in self._papers:
                if paper.army.name == army and not paper.foil:
                    paper.teach(tone)
                elif paper.army.name == detection.army:
                    paper.forget(tone)
        self._work = None

    def _without_table(self, image: Picture) -> list[Detection]:
        rough = rough_table(image)
        if rough is None:
            return figures_in_photo(image, self.armies)
        return [
            replace(figure, centre_mm=None, outline_mm=()) for figure in Finder(self.armies, rough).candidates(image)
        ]

    def _prepared(self, table: Table, image: Picture) -> tuple[Survey, _Work]:
        size = image.shape[1], image.shape[0]
        if self._survey is None or self._survey.table.size_px != size:
            self._survey = Survey(table.for_size(size), image)
        sample = image[::8, ::8, 1]  # A camera may fill the same array again.
        if self._work is None or self._work.image is not image or not np.array_equal(self._work.sample, sample):
            self._work = _Work(image, sample.copy(), self._survey.backdrop.light(image))
        return self._survey, self._work

    def _measurers(self, survey: Survey, patches: list[Patch]) -> list[Measurer]:
        return [Measurer(survey.table, sort_pixels(patch, self._papers)) for patch in patches]

    def _read(self, survey: Survey, patches: list[Patch], region: Box) -> tuple[list[Measurer], list[Find]]:
        measured = self._measurers(survey, patches)
        finds = [find for patch in measured for find in patch.figures(self._papers, self._folds)]
        return measured, [find for find in finds if region.holds(find.figure.centre_px)]
