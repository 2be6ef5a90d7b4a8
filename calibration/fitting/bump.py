"""Noticing from the corner markers that the camera was bumped, zoomed, mirrored or turned, and following it."""

import math
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np

from calibration.arrays import Floats, Image, as_points, likeness, signed_area, size_of
from calibration.camera_model import Camera
from calibration.fitting.solve import Observation, Priors, Solution, place_of, placed, solve
from calibration.markers.detect import UNIT_SQUARE, find_marker_near, find_markers, is_mirrored, marker_edges
from calibration.markers.edges import Edges
from calibration.markers.layout import CORNER_MARKER_MM
from calibration.table import Table, is_on_its_side

STILL_PX = 0.6  # A marker's edges wander less than this with noise and compression.
NEARBY = 0.7  # Of a marker's size: how far round it to look before searching the whole picture.
AGREE_PX = 0.8  # Curling paper misses the new pose by less. A marker that misses by more was itself pushed.
CLEAR_EDGES = 20  # A marker has 34 or more. With fewer than this it is mostly covered.
# A bump turns the camera and barely carries it, which steadies a fit from only two markers. The lens does not change.
AFTER_BUMP = Priors(focal=0, centre=0, distortion=0, position_mm=30.0)
AFTER_ZOOM = replace(AFTER_BUMP, focal=0.5)
ZOOMED = 0.03  # Refocusing, or a knock, changes the picture's size by less.
WARP_STEP_PX = 8  # The change of view is smooth, so it is worked out on a coarse grid.


def refit(table: Table, image: Image) -> Table:
    """The table as the camera now sees it. The same object if the camera has not moved, or too few markers show."""
    if is_on_its_side(table.size_px, size_of(image)):
        table = _on_its_side(table, image)
    sized = table.for_size(size_of(image))
    expected_px = {marker: sized.to_px(corners) for marker, corners in sized.marker_corners_mm.items()}
    still = 0
    for marker, corners_px in expected_px.items():
        still += _is_at(sized, image, marker, corners_px)
        if still == 2:  # Two markers hold the whole view in place.
            return table
    near = {marker: find_marker_near(image, marker, corners, NEARBY) for marker, corners in expected_px.items()}
    found = {marker: corners for marker, corners in near.items() if corners is not None}
    if not still and len(found) < 2 <= len(expected_px):
        found = find_markers(image, expected_px)
    if not still and len(found) >= 2 and all(is_mirrored(each) != sized.camera.mirrored for each in found.values()):
        return refit(sized.flipped(), image)
    seen = {marker: _edges_on_table(sized, image, marker, corners) for marker, corners in found.items()}
    seen = {marker: edges for marker, edges in seen.items() if len(edges) >= CLEAR_EDGES}
    # A camera can swing about one marker, but then it takes two others to show that they were not pushed.
    agreed = _agreed_pose(sized, seen, found, fewest=3 if still else 2)
    if agreed is None:
        return table
    camera, steady = agreed[0].camera, agreed[1]
    if max(np.abs(camera.to_px(sized.marker_corners_mm[m]) - expected_px[m]).max() for m in steady) < STILL_PX:
        return table
    moved = _seen_by(sized, camera)
    pushed = {marker: lying_at(moved, marker, found[marker]) for marker in seen.keys() - steady}
    return replace(moved, marker_corners_mm=sized.marker_corners_mm | pushed)


def _on_its_side(table: Table, image: Image) -> Table:
    """The table turned a quarter, whichever way the picture has. As it was, if that cannot be told."""
    ways = [each.for_size(size_of(image)) for each in (table.turned(), table.turned().turned().turned())]
    if found := find_markers(image, table.marker_corners_mm):
        at_mm = np.concatenate([table.marker_corners_mm[marker] for marker in found])
        return min(ways, key=lambda way: float(np.abs(way.to_px(at_mm) - np.concatenate([*found.values()])).sum()))
    scored = [(likeness(way.empty, image), way) for way in ways if way.empty is not None]
    return max(scored, key=lambda pair: pair[0])[1] if scored else table


def zoom_between(before: Camera, after: Camera) -> float:
    """How many times larger the middle of the table looks, by a zoom or by the camera coming nearer."""
    focals = [each.focal_px * math.sqrt(each.aspect / math.prod(each.size_px)) for each in (before, after)]
    sizes = [focal / math.hypot(*each.position_mm) for focal, each in zip(focals, (before, after), strict=True)]
    return sizes[1] / sizes[0]


def _new_pose(guess: Camera, observations: list[Observation]) -> Solution:
    """The camera after a bump, or after a zoom if the table has changed size and that fits better."""
    bumped = solve(guess, observations, AFTER_BUMP)
    if abs(zoom_between(guess, bumped.camera) - 1) < ZOOMED / 2:
        return bumped
    return min(bumped, solve(guess, observations, AFTER_ZOOM), key=lambda solution: solution.misfit)


def follow(table: Table, before_px: Floats, after_px: Floats) -> Table:
    """The table after a bump that carried these points of its surface from one set of pixels to the other.

    This serves when no markers show. It takes four points or more, and a few wrong matches do no harm.
    """
    at_mm, after_px = table.to_mm(before_px), as_points(after_px)
    observation = Observation(Edges.of_corners(at_mm, after_px), printed=False)
    return _seen_by(table, _new_pose(_turned(table, at_mm, after_px), [observation]).camera)


def _seen_by(table: Table, camera: Camera) -> Table:
    return replace(table, camera=camera, empty=None if table.empty is None else warp(table.empty, table.camera, camera))


def lying_at(table: Table, marker: int, corners_px: Floats) -> Floats:
    """The corners on the table of the corner marker that is seen here."""
    known = table.marker_corners_mm
    own_mm = UNIT_SQUARE * _side_mm(known[marker] if marker in known else next(iter(known.values())))
    return placed(own_mm, place_of(own_mm, table.to_mm(corners_px)))


def _side_mm(corners_mm: Floats) -> float:
    return math.sqrt(abs(signed_area(corners_mm)))


def _edges_on_table(table: Table, image: Image, marker: int, corners_px: Floats) -> Edges:
    """The marker's edges, each with its place by the fit. A curled marker's corners there are not quite a square's."""
    corners_mm = table.marker_corners_mm[marker]
    edges = marker_edges(image, marker, corners_px, CORNER_MARKER_MM)
    if not len(edges):
        return edges
    to_table = cv2.getPerspectiveTransform(*np.array([UNIT_SQUARE * CORNER_MARKER_MM, corners_mm], np.float32))
    return replace(edges, at_mm=as_points(cv2.perspectiveTransform(edges.at_mm[None], to_table)))


def _is_at(table: Table, image: Image, marker: int, corners_px: Floats) -> bool:
    """Whether the marker's pattern shows just where it should. This reads a few thousand pixels and no more."""
    edges = _edges_on_table(table, image, marker, corners_px)
    if len(edges) < CLEAR_EDGES:
        return False
    misses = edges.misses_px(table.to_px(edges.at_mm))
    return bool(np.quantile(np.abs(misses - np.median(misses)), 0.8) < STILL_PX)


def _agreed_pose(
    table: Table, seen: dict[int, Edges], corners_px: dict[int, Floats], fewest: int
) -> tuple[Solution, set[int]] | None:
    """The pose that the most markers agree on, and which they are."""
    for count in range(len(seen), fewest - 1, -1):
        fits = []
        for markers in combinations(seen, count):
            at_mm = np.concatenate([table.marker_corners_mm[marker] for marker in markers])
            guess = _turned(table, at_mm, np.concatenate([corners_px[marker] for marker in markers]))
            fit = _new_pose(guess, [Observation(seen[marker]) for marker in markers])
            if max(fit.misses_px) < AGREE_PX:
                fits.append((fit, set(markers)))
        if fits:
            return min(fits, key=lambda pair: pair[0].misfit)
    return None


def _turned(table: Table, at_mm: Floats, seen_px: Floats) -> Camera:
    """The camera turned where it stands to face these points, as the fit's starting point."""
    toward = np.column_stack([at_mm, np.zeros(len(at_mm))]) - table.camera_mm
    rays = replace(table.camera, rotation=(0.0, 0.0, 0.0)).rays(seen_px)  # Unmirrored, if the camera mirrors.
    left, _, right = np.linalg.svd(rays.T @ toward)
    axes = left @ np.diag([1, 1, np.linalg.det(left @ right)]) @ right
    x, y, z = cv2.Rodrigues(axes)[0].ravel().tolist()
    return replace(table.camera, rotation=(x, y, z))


def warp(picture: Image, old: Camera, new: Camera) -> Image:
    """The picture of the table's plane as the new camera would take it."""
    width, height = new.size_px
    # The grid runs one step past each side, where enlarging it would otherwise repeat its last value.
    columns, rows = ((np.arange(-1, side // WARP_STEP_PX + 2) + 0.5) * WARP_STEP_PX - 0.5 for side in new.size_px)
    grid = np.stack(np.meshgrid(columns, rows), axis=-1)
    coarse = old.to_px(new.to_mm(grid)).reshape(grid.shape).astype(np.float32)
    fine = cv2.resize(coarse, None, fx=WARP_STEP_PX, fy=WARP_STEP_PX)[WARP_STEP_PX:, WARP_STEP_PX:][:height, :width]
    return cv2.remap(picture, fine[..., 0], fine[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
