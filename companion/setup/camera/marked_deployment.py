"""A deployment that the players confirmed beforehand, by marking each figure in a picture."""

import math
from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import size_of
from calibration.fitting.bump import refit
from calibration.table import Table
from companion.setup.lineup import Seen
from companion.vision import Army, Finder, KnownFigure, Mark, Picture, Point

TALLEST_MM = 80  # No figure's middle stands higher.
ON_SIGHT_LINE_MM = 3.0  # A place and a mark that were rounded, or measured under another fit, agree this well.
OWN_OUTLINE_MM = 15.0  # An outline that is centred further from the mark is of more than this figure.
PATCH_MM, PATCH_CELLS = 40.0, 8  # What is compared round a mark: a frog and some table, too coarsely for noise to tell.
DARK_LEVELS = 16  # Added before the logarithm, so that noise in the dark does not count.
CHANGED = 0.2  # In log brightness. The light drifts by less, and paper differs from any table it shows on by more.
CHANGED_SHARE = 0.15  # Of a patch. A frog covers twice this.


class MarkedDeployment:
    """`seen` is each figure exactly where it was marked, with its outline and look if they can be made out."""

    def __init__(
        self,
        picture: Picture,
        marks: Sequence[Mark],
        places_mm: Sequence[Point | None],
        armies: Sequence[Army],
        table: Table,
    ) -> None:
        """`places_mm` has, for each mark, where its figure stands if that was given too."""
        self.picture, self.table = picture, refit(table, picture).for_size(size_of(picture))
        self._marks_px = [mark.centre_px for mark in marks]
        finder, seats = Finder(armies, self.table), [army.name for army in armies]
        found = finder.figures_at(picture, marks)
        self.unseen = [mark for mark, figure in zip(marks, found, strict=True) if figure is None]
        self.seen: tuple[Seen, ...] = ()
        for number, (mark, given_mm, figure) in enumerate(zip(marks, places_mm, found, strict=True), 1):
            at = self._place(mark, given_mm)
            is_own = figure and figure.centre_mm and math.dist(figure.centre_mm, at) < OWN_OUTLINE_MM
            outline_mm, look = figure.outline_mm if figure and is_own else (), figure.look if figure else None
            self.seen += (Seen(number, seats.index(mark.army), mark.kind, True, 0, at, outline_mm, look),)

    def taught(self, armies: Sequence[Army]) -> list[Army]:
        """The armies, knowing these figures. They are also the roster of any that has declared none."""
        own = [[each for each in self.seen if each.seat == seat] for seat in range(len(armies))]
        return [
            replace(
                army,
                roster=army.roster or tuple(each.kind for each in figures),
                known=tuple(KnownFigure(each.kind, each.look) for each in figures),
            )
            for army, figures in zip(armies, own, strict=True)
        ]

    def is_shown_by(self, image: Picture) -> bool:
        """Whether this is the same table, with every figure still at its mark, whatever the exposure."""
        change = self._patches(image) - self._patches(self.picture)
        change -= np.median(change, axis=(0, 1))
        return bool((np.abs(change).max(axis=2) > CHANGED).mean(axis=1).max() < CHANGED_SHARE)

    def _place(self, mark: Mark, given_mm: Point | None) -> Point:
        """A place that was given allows for the figure's height, but holds only if the mark is in line with it."""
        sight_line = self.table.to_mm([mark.centre_px] * TALLEST_MM, np.arange(TALLEST_MM, dtype=np.float64))
        if given_mm and np.linalg.norm(sight_line - given_mm, axis=1).min() < ON_SIGHT_LINE_MM:
            return given_mm
        x, y = sight_line[0].tolist()
        return x, y

    def _patches(self, image: Picture) -> NDArray[np.float64]:
        """The log brightness round each mark, by mark, cell and colour."""
        image, patches = np.asarray(cv2.resize(image, size_of(self.picture), interpolation=cv2.INTER_AREA)), []
        for centre_px in self._marks_px:
            beside_px = self.table.to_px(self.table.to_mm([centre_px])[0] + (PATCH_MM, 0))[0]
            side_px = max(PATCH_CELLS, round(math.dist(centre_px, beside_px)))
            patch = cv2.getRectSubPix(image, (side_px, side_px), centre_px)
            patches.append(cv2.resize(patch, (PATCH_CELLS, PATCH_CELLS), interpolation=cv2.INTER_AREA).reshape(-1, 3))
        return np.asarray(np.log(np.array(patches, np.float64) + DARK_LEVELS))
