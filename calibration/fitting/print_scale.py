"""Telling from the centre sheet's own edges at what size the kit was printed."""

import numpy as np

from calibration.arrays import Floats, Image, across, sample
from calibration.camera_model import Camera
from calibration.markers.layout import PAPER_MM

SIZE_RANGE = (0.9, 1.3)  # How large the sheet can look against its true size, when its markers give the scale.
SAME_SHAPE = 0.015  # A4 and Letter differ in shape by 9 %. Anything else is not the sheet's outline.
MISPRINT = 0.012  # A smaller difference in size is within what the outline can tell.
OUTLINE_DOUBT = 0.005  # Paper is cut to about a millimetre, and blur swells it.
STEP_MM = 0.5
EDGE_STEPS = 8  # The width of a blurred edge.
LEAST_STEP = 10.0  # In grey levels.
LINES = 25  # Across each edge.
IN_LINE_MM = 2.5
LEAST_AGREED = 0.4  # Of the lines. A hand or an arm may lie across the rest.


def sheet_scale(camera: Camera, image: Image) -> float | None:
    """The factor by which this camera's lengths must be multiplied, for the sheet to be A4 or Letter.

    None if its outline does not show, or is neither paper's shape. The sheet is at the origin.
    """
    widths, heights = zip(*PAPER_MM.values(), strict=True)
    width_mm = _span_mm(camera, image, np.array([1.0, 0.0]), widths, min(heights))
    height_mm = _span_mm(camera, image, np.array([0.0, 1.0]), heights, min(widths))
    if width_mm is None or height_mm is None:
        return None
    for true_width_mm, true_height_mm in PAPER_MM.values():
        wide, high = true_width_mm / width_mm, true_height_mm / height_mm
        if abs(wide - high) < SAME_SHAPE:
            return (wide + high) / 2
    return None


def _span_mm(camera: Camera, image: Image, way: Floats, true_mm: tuple[float, ...], edge_mm: float) -> float | None:
    """The distance between the sheet's two edges in one direction: on each side, the steepest fall from white."""
    outward_mm = np.arange(SIZE_RANGE[0] * min(true_mm) / 2, SIZE_RANGE[1] * max(true_mm) / 2, STEP_MM)
    between_mm = (outward_mm[:-EDGE_STEPS] + outward_mm[EDGE_STEPS:]) / 2
    aside_mm = np.linspace(-0.44, 0.44, 3 * LINES) * edge_mm
    span_mm = 0.0
    for side in (way, -way):
        grid_mm = outward_mm[:, None, None] * side + aside_mm[None, :, None] * across(side)
        whiteness = sample(image, camera.to_px(grid_mm).reshape(grid_mm.shape)).reshape(*grid_mm.shape[:2], -1)
        profiles = whiteness.min(axis=2).reshape(-1, LINES, 3).mean(axis=2)
        falls = np.maximum(profiles[:-EDGE_STEPS] - profiles[EDGE_STEPS:], 0)
        near = np.abs(np.arange(len(falls))[:, None] - falls.argmax(axis=0)) <= EDGE_STEPS
        edges_mm = (between_mm @ (falls * near) / ((falls * near).sum(axis=0) + 1e-9))[falls.max(axis=0) > LEAST_STEP]
        agreed = np.abs(edges_mm[:, None] - edges_mm) < IN_LINE_MM
        if agreed.sum(axis=0).max(initial=0) < LEAST_AGREED * LINES:
            return None
        span_mm += float(np.median(edges_mm[agreed[agreed.sum(axis=0).argmax()]]))
    return span_mm
