"""Telling from the centre sheet's own edges that the printer shrank the kit."""

import numpy as np

from calibration.arrays import Floats, Image, across, sample
from calibration.markers.layout import PAPER_MM, RULER_MM
from calibration.table import Table

SIZE_RANGE = (0.9, 1.25)  # How large the sheet can look against its true size, when its markers give the scale.
SAME_SHAPE = 0.015  # A4 and Letter differ in shape by 9 %. Anything else is not the sheet's outline.
SHRUNK = 0.02  # Less than this is within what the outline can tell.
STEP_MM = 0.5
LEAST_STEP = 10.0  # In grey levels.


def misprinted_ruler_mm(table: Table, image: Image) -> float | None:
    """How long the printed ruler seems to be, if that is not what the fit assumed. `image` shows the centre sheet."""
    widths, heights = zip(*PAPER_MM.values(), strict=True)
    width_mm = _span_mm(table, image, np.array([1.0, 0.0]), widths)
    height_mm = _span_mm(table, image, np.array([0.0, 1.0]), heights)
    if width_mm is None or height_mm is None:
        return None
    for true_width_mm, true_height_mm in PAPER_MM.values():
        wide, high = true_width_mm / width_mm, true_height_mm / height_mm
        if abs(wide - high) < SAME_SHAPE and abs((wide + high) / 2 - 1) > SHRUNK:
            return RULER_MM * table.print_scale * (wide + high) / 2
    return None


def _span_mm(table: Table, image: Image, way: Floats, true_mm: tuple[float, ...]) -> float | None:
    """The distance between the sheet's two edges in one direction: on each side, the steepest fall from white."""
    outward_mm = np.arange(SIZE_RANGE[0] * min(true_mm) / 2, SIZE_RANGE[1] * max(true_mm) / 2, STEP_MM)
    aside_mm = np.linspace(-45, 45, 19)  # Between the markers.
    gap, span_mm = 8, 0.0
    for side in (way, -way):
        grid_mm = outward_mm[:, None, None] * side + aside_mm[None, :, None] * across(side)
        profile = sample(image, table.to_px(grid_mm).reshape(grid_mm.shape)).min(axis=2).mean(axis=1)
        falls = profile[:-gap] - profile[gap:]
        if falls.max() < LEAST_STEP:
            return None
        steepest = int(falls.argmax())
        near = slice(max(steepest - gap, 0), steepest + gap + 1)
        span_mm += float(np.average(outward_mm[:-gap][near], weights=np.maximum(falls[near], 0))) + gap * STEP_MM / 2
    return span_mm
