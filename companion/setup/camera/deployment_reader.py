"""Reading a deployment while the players set it out and put the camera right."""

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import size_of
from calibration.table import Table
from companion.setup.groups import PAPERS
from companion.setup.known_armies import recalled
from companion.setup.lineup import Correction, Seen, corrected
from companion.vision import (
    MODEL,
    Army,
    BumpTracker,
    Detection,
    DiceFollower,
    Finder,
    Frame,
    Mark,
    Picture,
    Point,
    Settler,
    small,
)

SAME_SPOT_MM = 15.0  # The camera's next look at a figure that has not moved is nearer than this to its last.
SAME_SIZE = 1.3  # A figure that has been moved shows an area within this factor of what it did.
WORTH_SHOWING = 0.2  # Less likely things than this are not even offered.
LIKELY = 0.5  # With no roster to go by, a thing counts if it is likelier to be a figure than not.
CROP_PX = 192  # The crop is also the figure's portrait.
TALL_MM = 30.0  # A usual figure. Seen at a slant, it reaches this far above its outline.
CROP_MARGIN = 1.15  # A little table shows all round.
LEAST_CROP_MM = 45.0  # So that a frog looks smaller than a crab.


@dataclass(frozen=True)
class Request:
    """What is known of the armies before the camera looks."""

    armies: tuple[Army, ...]
    field_mm: tuple[Point, ...] = ()
    fixed: frozenset[str] = frozenset()  # The players who have chosen their paper, which is then not guessed.
    dice: bool = False
    corrections: tuple[Correction, ...] = ()  # In the order in which they were made.
    any_number: frozenset[str] = frozenset()  # The players whose roster says what their figures are, but not how many.
    recall: bool = True  # Start from what was last learnt of these players' paper.


@dataclass(frozen=True, eq=False)
class Deployment:
    """What lies on the table, read as a request asked."""

    request: Request
    armies: tuple[Army, ...]  # With any colours that were guessed.
    seen: tuple[Seen, ...]
    warnings: tuple[str, ...]
    dice: int = 0  # How many lie in view, if they were looked for.


class DeploymentReader:
    """Set `request` from any thread, and give `look` the camera's frames on one."""

    def __init__(self, table: Table, request: Request) -> None:
        self.request = request
        self.trouble: str | None = None
        self._bumps, self._settler, self._dice = BumpTracker(table), Settler(), DiceFollower()
        self._picture: Picture | None = None
        self._deployment: Deployment | None = None
        self._finder = Finder((), table)
        self._things: dict[int, Detection] = {}  # The latest reading of everything that has been on the table.
        self._present: dict[int, bool] = {}  # Those in the picture now, and whether the finder counts each.
        self._sighted: set[int] = set()
        self._numbers = itertools.count(1)

    @property
    def table(self) -> Table:
        """As the camera sees it now, refitted after any bump."""
        return self._bumps.table

    @property
    def next_look(self) -> int:
        """The source's frames before this one are of no use."""
        return self._settler.next_look

    def look(self, frame: Frame) -> Deployment | None:
        """The table as it last settled."""
        request, deployment = self.request, self._deployment
        settled = self._settler.feed(frame)
        is_new = bool(self.trouble or (settled and (settled.over or not self._settler.busy.any())))
        if is_new:
            self._bumps.resize(size_of(frame.image))
            self.trouble = self._bumps.check(frame.image, small(frame.image))
            self._picture = None if self.trouble else frame.image
            if request.dice and not self.trouble:
                self._dice.update([frame.image], self._bumps.table, self._settler.busy)
            self._settler.watch(self._bumps.table.to_px(self._bumps.table.field_mm))
        if self._picture is None or (deployment and deployment.request == request and not is_new):
            return deployment
        if is_new or deployment is None or replace(deployment.request, corrections=request.corrections) != request:
            self._read(self._picture, request)
        seen = self._corrected(self._picture, request)
        warnings = tuple(self._finder.warnings(self._picture))
        self._deployment = Deployment(request, self._finder.armies, seen, warnings, len(self._dice.dice))
        return self._deployment

    def _read(self, picture: Picture, request: Request) -> None:
        table = self._bumps.table
        table = replace(table, field_mm=np.array(request.field_mm)) if request.field_mm else table
        self._finder = finder = Finder(recalled(request.armies) if request.recall else request.armies, table)
        strays = finder.guess_papers(picture, PAPERS, request.fixed)
        found = [each for each in finder.candidates(picture) if each.confidence >= WORTH_SHOWING]
        strays = [stray for stray in strays if not any(_holds(stray, each.centre_px) for each in found)]
        self._present = {}
        unplaced = self._renumber(found + strays, _stays)
        for thing in self._renumber(unplaced, _is_alike):
            self._keep(next(self._numbers), thing)

    def _renumber(self, things: Sequence[Detection], same: Callable[[Detection, Detection], bool]) -> list[Detection]:
        """Give things the numbers of earlier ones, and give back the rest."""
        rest = []
        for thing in things:
            earlier = (
                number for number, old in self._things.items() if number not in self._present and same(old, thing)
            )
            if (number := next(earlier, None)) is None:
                rest.append(thing)
            else:
                self._keep(number, thing)
        return rest

    def _keep(self, number: int, thing: Detection) -> None:
        is_extra = thing.army in self.request.any_number and thing.confidence >= LIKELY
        self._things[number], self._present[number] = thing, is_extra or self._finder.counts(thing)

    def _corrected(self, picture: Picture, request: Request) -> tuple[Seen, ...]:
        table, names = self._bumps.table, [army.name for army in request.armies]
        seen, places_px = dict[int, Seen](), dict[int, Point]()
        for number, counted in self._present.items():
            thing = self._things[number]
            seen[number] = _as(
                thing, Seen(number, names.index(thing.army), thing.kind, counted, 0, (0, 0)), picture, table
            )
            places_px[number] = thing.centre_px
        for said in request.corrections:
            if said.at:
                u, v = table.to_px(said.at)[0].tolist()
                seen[said.number] = Seen(said.number, 0, "", True, 0, said.at, crop=_crop(picture, [(u, v)], table))
                places_px[said.number] = u, v
        seen = {each.number: each for each in corrected(list(seen.values()), request.corrections)}
        if request.corrections:  # What the players say may part or join blobs, so the figures are measured afresh.
            figures = [each for each in seen.values() if each.counted]
            models = [MODEL in army.roster for army in request.armies]
            marks = [Mark(names[f.seat], MODEL if models[f.seat] else f.kind, places_px[f.number]) for f in figures]
            for figure, found in zip(figures, self._finder.figures_at(picture, marks), strict=True):
                seen[figure.number] = _as(found, figure, picture, table) if found else figure
                if figure.number < 0 and found:
                    self._sighted.add(figure.number)
                elif figure.number in self._sighted:  # It was added by hand, and has been moved since.
                    del seen[figure.number]
        return tuple(seen.values())


def _as(thing: Detection, seen: Seen, picture: Picture, table: Table) -> Seen:
    """With a detection's place, look and picture."""
    tops_px = table.to_px(thing.outline_mm, TALL_MM).tolist() if thing.outline_mm else []
    crop = _crop(picture, [*thing.outline_px, *tops_px], table)
    return replace(seen, centre_mm=thing.centre_mm or (0, 0), outline_mm=thing.outline_mm, look=thing.look, crop=crop)


def _holds(thing: Detection, point_px: Point) -> bool:
    return cv2.pointPolygonTest(np.array(thing.outline_px, np.float32), point_px, False) >= 0


def _stays(old: Detection, new: Detection) -> bool:
    return math.dist(old.centre_mm or (), new.centre_mm or ()) < SAME_SPOT_MM


def _is_alike(old: Detection, new: Detection) -> bool:
    return old.army == new.army and 1 / SAME_SIZE < new.area_mm2 / old.area_mm2 < SAME_SIZE


def _crop(picture: Picture, outline_px: Sequence[Point], table: Table) -> Picture:
    """A square of the picture round an outline."""
    low, high = np.min(outline_px, axis=0), np.max(outline_px, axis=0)
    middle = (low + high) / 2
    least_px = math.dist(middle, table.to_px(table.to_mm([middle])[0] + (LEAST_CROP_MM, 0))[0])
    side = round(max(CROP_MARGIN * (high - low).max(), least_px))
    return cv2.resize(cv2.getRectSubPix(picture, (side, side), middle.tolist()), (CROP_PX, CROP_PX))
