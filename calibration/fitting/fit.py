"""Fitting the camera to the table from the printed markers."""

from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image, size_of
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.bump import CLEAR_EDGES, lying_at, refit
from calibration.fitting.field import field_around, length_error_mm
from calibration.fitting.solve import Doubts, Sight, Solution, first_guess, place_of, placed, solve
from calibration.markers.detect import UNIT_SQUARE, find_markers, marker_edges
from calibration.markers.layout import (
    CORNER_IDS,
    CORNER_MARKER_MM,
    RULER_MM,
    SHEET_CENTRES_MM,
    SHEET_IDS,
    SHEET_MARKER_MM,
)
from calibration.table import Table

__all__ = ["FEWEST_CORNERS", "FEWEST_ON_SHEET", "fit_table", "print_scale", "refit", "sheet_sights"]

FEWEST_ON_SHEET = 2
FEWEST_CORNERS = 2  # It takes two to follow a bumped camera.
RULER_RANGE_MM = (140.0, 230.0)  # Outside this it is a slip of units, or two pages printed on one.
WORST_MISS = 0.012  # Of a marker's side. A flat marker of the right size misses by a quarter of this or less.
NOISY_MISS_PX = 0.6  # What grain alone can do to a small marker.
SAME_PLACE_PX = 2.0  # The search finds a marker's corners to about a pixel.


def fit_table(image: Image, empty: Image | None = None, ruler_mm: float = RULER_MM) -> Table:
    """Fit a picture of the centre sheet and the corner markers. `empty` shows the table once the sheet is gone."""
    scale = print_scale(ruler_mm)
    found = find_markers(image)
    _check_seen(found)
    sights, guess = sheet_sights(image, found, scale)
    corners = {marker: found[marker] for marker in CORNER_IDS if marker in found}
    views = [(image, corners)]
    if empty is not None:
        empty = same_size(empty, image)
        again = find_markers(empty, CORNER_IDS)
        moves_px = [np.abs(again[marker] - corners[marker]).mean() for marker in again.keys() & corners.keys()]
        if moves_px and max(moves_px) < SAME_PLACE_PX:  # A second look, and at any marker that an arm was covering.
            views.append((empty, again))
            corners = again | corners
    if len(corners) < FEWEST_CORNERS:
        raise CalibrationError(
            f"The camera sees {len(corners)} of the 4 corner markers. "
            "Lay one near each corner of the play area, uncovered and in view."
        )
    own_mm = UNIT_SQUARE * CORNER_MARKER_MM * scale
    for picture, markers in views:
        for marker, corners_px in markers.items():
            sights.append(Sight(marker_edges(picture, marker, corners_px, CORNER_MARKER_MM * scale), loose=marker))
    places = {marker: place_of(own_mm, guess.to_mm(corners_px)) for marker, corners_px in corners.items()}
    solution = solve(guess, sights, Doubts(), places)
    _check_fit(solution, sights)
    markers_mm = {marker: placed(own_mm, place) for marker, place in sorted(solution.places.items())}
    field_mm = _field(markers_mm)
    table = Table(solution.camera, length_error_mm(solution, field_mm), field_mm, markers_mm, print_scale=scale)
    return table if empty is None else with_empty(table, empty)


def with_empty(table: Table, empty: Image) -> Table:
    """The table with its picture of the bare table. If the camera or a marker moved first, that picture rules."""
    table = refit(replace(table.for_size(size_of(empty)), empty=None), empty)
    markers_mm = dict(table.marker_corners_mm)
    for marker, corners_px in find_markers(empty, CORNER_IDS).items() if table.method == "markers" else ():
        if marker not in markers_mm or np.abs(table.to_px(markers_mm[marker]) - corners_px).mean() > SAME_PLACE_PX:
            markers_mm[marker] = lying_at(table.camera, corners_px, table.print_scale)
    field_mm = _field(markers_mm) if markers_mm else table.field_mm
    return replace(table, empty=empty, marker_corners_mm=markers_mm, field_mm=field_mm)


def same_size(empty: Image, image: Image) -> Image:
    """The picture of the empty table at the other picture's size."""
    (width, height), (empty_width, empty_height) = size_of(image), size_of(empty)
    if abs(empty_width * height / empty_height - width) > 2:
        raise CalibrationError(
            f"The empty table's picture is {empty_width} x {empty_height} and the other is {width} x {height}. "
            "Take both with the same camera, without moving it."
        )
    return cv2.resize(empty, (width, height), interpolation=cv2.INTER_AREA)


def print_scale(ruler_mm: float) -> float:
    """How large the kit was printed, from the measured length of its ruler."""
    if not RULER_RANGE_MM[0] <= ruler_mm <= RULER_RANGE_MM[1]:
        raise CalibrationError(
            f"The printed ruler cannot be {ruler_mm:g} mm long. Measure it in millimetres: it should be near "
            f"{RULER_MM:g}. If it is not, print the kit again at 100 %."
        )
    return ruler_mm / RULER_MM


def sheet_sights(
    image: Image, found: dict[int, Floats], scale: float, focal_px: float | None = None
) -> tuple[list[Sight], Camera]:
    """The edges of the centre sheet's markers, and a first guess at the camera from them."""
    side_mm = SHEET_MARKER_MM * scale
    centres = {marker: np.array(SHEET_CENTRES_MM[marker]) * scale for marker in SHEET_IDS if marker in found}
    sights = []
    for marker, centre_mm in centres.items():
        edges = marker_edges(image, marker, found[marker], side_mm)
        if len(edges) >= CLEAR_EDGES:
            sights.append(Sight(replace(edges, at_mm=edges.at_mm + centre_mm)))
    if len(sights) < FEWEST_ON_SHEET:
        raise CalibrationError("The centre sheet's markers are too blurred to measure. Add light, or move closer.")
    at_mm = np.concatenate([UNIT_SQUARE * side_mm + centre_mm for centre_mm in centres.values()])
    return sights, first_guess(size_of(image), at_mm, np.concatenate([found[m] for m in centres]), focal_px)


def _field(markers_mm: dict[int, Floats]) -> Floats:
    """What the markers span. A hidden one is taken to lie where it would complete a rectangle."""
    known = list(markers_mm.values())
    if len(known) == len(CORNER_IDS):
        return field_around(known)
    if len(known) == 2:
        mirrors = ((1, 1), (-1, 1), (1, -1), (-1, -1))
        return field_around(corners * mirror for corners in known for mirror in mirrors)
    middles = [corners.mean(axis=0) for corners in known]
    opposite = max(range(3), key=lambda i: float(np.linalg.norm(middles[i - 1] - middles[i - 2])))
    shift = middles[opposite - 1] + middles[opposite - 2] - 2 * middles[opposite]
    return field_around([*known, known[opposite] + shift])


def _check_seen(found: dict[int, Floats]) -> None:
    if not found:
        raise CalibrationError(
            "No markers are in the picture. Print them with `companion print` and lay them in view, "
            "or fit a plain sheet with --paper."
        )
    on_sheet = len(found.keys() & SHEET_IDS)
    if on_sheet < FEWEST_ON_SHEET:
        raise CalibrationError(
            f"The camera sees {on_sheet} of the centre sheet's 4 markers. "
            "Lay the sheet in the middle of the table, uncovered and well lit."
        )


def _check_fit(solution: Solution, sights: list[Sight]) -> None:
    for sight, miss_px in zip(sights, solution.misses_px, strict=True):
        side_px = float(np.ptp(sight.edges.seen_px, axis=0).max())
        if not miss_px <= max(NOISY_MISS_PX, WORST_MISS * side_px) or solution.camera.position_mm[2] <= 0:
            raise CalibrationError(
                "The markers do not fit one flat table. Flatten any that curl, take them off mats and books, "
                "and print every page at the same size."
            )
