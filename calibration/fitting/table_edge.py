"""Finding the table's own edge near the corner markers, so that the field does not overhang it."""

import cv2
import numpy as np

from calibration.arrays import Floats, Image, across, sample, unit
from calibration.camera_model import Camera

PAPER = 1.3  # A corner marker with its white border is this many times as wide as the black square.
STEP_MM = 3.0
# Counted outward from a line along two markers' outermost corners, which are on the table.
OFFSETS_MM = np.arange(-90, 220, STEP_MM)
NEAREST_MM = 6.0  # The border lies between the black square and the table's edge.
FARTHEST_MM = 150.0  # At either end. Markers are dropped by eye, so the edge need not be parallel to them.
STATIONS = 48  # Along each side.
NARROW_MM = 9.0  # Bands of this width on the two sides of a line say exactly where a change of colour lies.
BROAD_MM = 60.0  # Bands of this width tell the table's end from a seam or a stripe, beyond which the table goes on.
LEAST_CHANGE = 0.12  # In log levels. Neighbouring planks of one table mostly differ by less.
DARK_LEVEL = 12.0  # Added before the logarithm, so that the grain in black is no colour.
LEAST_SEEN = 0.3  # Of a side must be in the picture.
SPARE_MM = 4.0  # The field stops this far short of the edge that was found, which is about as sure as that is.


def on_the_table(field_mm: Floats, markers_mm: list[Floats], camera: Camera, image: Image) -> Floats:
    """The field, less whatever of it lies beyond an edge of the table that shows in the picture."""
    middles_mm = np.array([corners.mean(axis=0) for corners in markers_mm])
    order = np.argsort(np.angle((middles_mm - middles_mm.mean(axis=0)) @ (1, 1j)))
    ring = [markers_mm[each] for each in order]
    for first, second in zip(ring, ring[1:] + ring[:1], strict=True):
        if (edge := _edge_beyond(first, second, camera, image)) is not None:
            field_mm = _left_of(field_mm, edge)
    return field_mm


def _edge_beyond(first: Floats, second: Floats, camera: Camera, image: Image) -> Floats | None:
    """Two points of the table's edge outside two markers that follow each other anticlockwise, if it shows."""
    outward = -across(unit(second.mean(axis=0) - first.mean(axis=0)))
    ends_mm = np.array([corners[(corners @ outward).argmax()] for corners in (first, second)])
    shares = np.linspace(0, 1, STATIONS)
    grid_mm = (ends_mm[0] + shares[:, None] * (ends_mm[1] - ends_mm[0]))[:, None] + OFFSETS_MM[:, None] * outward
    grid_px = camera.to_px(grid_mm).reshape(grid_mm.shape)
    usable = ((grid_px >= 0) & (grid_px < camera.size_px)).all(axis=2)
    for corners in (first, second):
        sides = corners[[1, 3]] - corners[0]
        own = (grid_mm - corners.mean(axis=0)) @ np.linalg.pinv(sides)
        usable &= np.abs(own).max(axis=2) > PAPER / 2 + 0.03
    levels = np.log(sample(image, grid_px).reshape(*usable.shape, -1) + DARK_LEVEL)

    # Every line from an offset at one end to an offset at the other, as the step that it takes at each station.
    steps = np.flatnonzero((OFFSETS_MM >= NEAREST_MM) & (OFFSETS_MM <= FARTHEST_MM))
    pairs = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    lines = np.rint(pairs[:, :1] + shares * np.diff(pairs)).astype(int)
    sharp, broad = (_change(levels, usable, lines, round(width / STEP_MM)) for width in (NARROW_MM, BROAD_MM))
    best = int(np.argmax(sharp * (broad > LEAST_CHANGE)))
    if min(sharp[best], broad[best]) <= LEAST_CHANGE:
        return None
    return np.asarray(ends_mm + (OFFSETS_MM[pairs[best]] - STEP_MM / 2 - SPARE_MM)[:, None] * outward)


def _change(levels: Floats, usable: Image, lines: Image, width: int) -> Floats:
    """For each line, the change of colour across it that holds at most stations, between bands of this many steps."""
    weights = np.dstack([levels, np.ones(usable.shape)]) * usable[..., None]
    sums = np.pad(weights.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
    inner, outer = sums - np.roll(sums, width, axis=1), np.roll(sums, -width, axis=1) - sums
    seen = np.minimum(inner[..., -1], outer[..., -1]) > 0.5
    means = [band[..., :-1] / np.maximum(band[..., -1:], 1) for band in (inner, outer)]
    stations = np.arange(STATIONS)
    changes, counted = (means[1] - means[0])[stations, lines], seen[stations, lines]
    # A median over the stations that show: the rest are put alternately above and below all others.
    unseen = np.where(np.cumsum(~counted, axis=1) % 2, 1e3, -1e3)[..., None]
    usual = np.median(np.where(counted[..., None], changes, unseen), axis=1)
    return np.where(counted.mean(axis=1) >= LEAST_SEEN, np.abs(usual).max(axis=1), 0)


def _left_of(outline_mm: Floats, line_mm: Floats) -> Floats:
    """The part of a convex outline that lies to the left of a line, anticlockwise."""
    reach = unit(line_mm[1] - line_mm[0]) * 2 * np.ptp(outline_mm, axis=0).sum()
    half_plane = line_mm[0] + np.array([-reach, reach, reach + across(reach), across(reach) - reach])
    _, shared = cv2.intersectConvexConvex(outline_mm.astype(np.float32), half_plane.astype(np.float32))
    return cv2.convexHull(shared)[:, 0].astype(np.float64)
