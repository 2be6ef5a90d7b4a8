"""What gives a picture of a hand its scale: the fitted table, the centre sheet, or a plain sheet."""

import math
from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import Floats, Image, signed_area, size_of
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.bump import refit
from calibration.fitting.field import LONGEST_MM
from calibration.fitting.fit import FEWEST_ON_SHEET, print_scale, sheet_observations
from calibration.fitting.paper import find_paper, lens_priors
from calibration.fitting.print_scale import MISPRINT, OUTLINE_DOUBT, sheet_scale
from calibration.fitting.solve import NUDGE, first_guess, solve
from calibration.fitting.view import why_misfit
from calibration.markers.detect import UNIT_SQUARE, find_markers
from calibration.markers.layout import SHEET_CENTRES_MM, SHEET_IDS, SHEET_MARKER_MM
from calibration.table import Table

SAME_SCALE = 0.03  # If the table's fit makes the sheet's size wrong by more, the picture is from another camera.
WAVY_PAPER = 0.01  # What a plain sheet's lifted edges can add to any length.
OTHER_LAYOUT = 0.05  # Of a marker's side. Markers that miss the sheet's layout by more belong to some other page.
CURL_PER_MISS = 2.0  # A curled sheet's scale is out by about this many times the share by which its markers miss.


@dataclass(frozen=True)
class Scale:
    """A camera over a plane, and where on that plane the hand should be."""

    camera: Camera
    sheet_mm: Floats | None  # The middle of the sheet, if one is in view.
    error_share: float = 0.0
    nudged: list[Camera] = field(default_factory=list, repr=False)

    def error_mm(self, ends_px: Floats, heights_mm: Floats) -> float:
        """How far out a length between two raised points may be, for want of a better camera."""
        lengths_mm = np.array(
            [np.linalg.norm(np.diff(each.to_mm(ends_px, heights_mm), axis=0)) for each in (self.camera, *self.nudged)]
        )
        fit_mm = np.quantile(np.abs(lengths_mm - lengths_mm[0]), 0.95) / NUDGE
        return float(np.hypot(fit_mm, self.error_share * lengths_mm[0]))


def find_scale(
    image: Image, table: Table | None, paper: str | None, focal_px: float | None, ruler_mm: float | None
) -> Scale | None:
    """The best scale that this picture offers. None if it offers none."""
    printed = 1.0 if ruler_mm is None else print_scale(ruler_mm)
    found = find_markers(image, SHEET_IDS)
    has_sheet = len(found) >= FEWEST_ON_SHEET
    if table is not None:
        printed = table.print_scale
        try:
            table = refit(table, image).for_size(size_of(image))
        except CalibrationError:
            if not has_sheet and not paper:
                raise
        else:
            sheet_mm = _sheet_on(table, found) if has_sheet else None
            if not (has_sheet or paper) and (misfit := why_misfit(table, image)):
                raise CalibrationError(misfit)
            if sheet_mm is not None or not (has_sheet or paper):
                return Scale(table.camera, sheet_mm, table.error_mm / LONGEST_MM)
    by_markers = _by_markers(image, found, printed, focal_px, ruler_mm is not None) if has_sheet else None
    # Used paper may carry markers of any size, so with `paper` they count only if the sheet's outline bears them out.
    if paper and not (by_markers and by_markers[1]) and (sheet := find_paper(image, paper, focal_px)):
        return Scale(sheet.solution.camera, np.zeros(2), WAVY_PAPER, sheet.solution.nudged)
    return by_markers[0] if by_markers else None


def _by_markers(
    image: Image, found: dict[int, Floats], printed: float, focal_px: float | None, measured: bool
) -> tuple[Scale, bool] | None:
    """The centre sheet's scale, and whether its outline confirms it. None if the markers are not laid out so."""
    observations = sheet_observations(image, found, printed)
    own_mm = np.concatenate([UNIT_SQUARE * SHEET_MARKER_MM + SHEET_CENTRES_MM[marker] for marker in found])
    guess = first_guess(size_of(image), own_mm * printed, np.concatenate([*found.values()]), focal_px)
    solution = solve(guess, [*observations.values()], lens_priors(focal_px))
    side_px = np.mean([math.sqrt(abs(signed_area(corners))) for corners in found.values()])
    miss = max(solution.misses_px) / float(side_px)
    if not miss < OTHER_LAYOUT:
        return None
    factor, doubt = sheet_scale(solution.camera, image), CURL_PER_MISS * miss
    cameras = [solution.camera, *solution.nudged]
    if factor and abs(factor - 1) > MISPRINT:
        if measured or factor * printed > 1 + MISPRINT:  # A trimmed sheet looks like an enlarged print.
            doubt = math.hypot(doubt, factor - 1)
        else:
            cameras, doubt = [each.scaled(factor) for each in cameras], math.hypot(doubt, OUTLINE_DOUBT)
    return Scale(cameras[0], np.zeros(2), doubt, cameras[1:]), factor is not None


def _sheet_on(table: Table, found: dict[int, Floats]) -> Floats | None:
    """Where on the table the centre sheet lies. None if it does not look its own size there."""
    seen = np.array([table.to_mm(corners).mean(axis=0) for corners in found.values()]) @ (1, 1j)
    own = np.array([SHEET_CENTRES_MM[marker] for marker in found]) @ (1, 1j) * table.print_scale
    turn = np.vdot(own - own.mean(), seen - seen.mean())
    turn /= abs(turn)
    middle = seen.mean() - turn * own.mean()
    fits = np.abs(turn * own + middle - seen).max() < SAME_SCALE * np.abs(own - own.mean()).max()
    return np.array([middle.real, middle.imag]) if fits else None
