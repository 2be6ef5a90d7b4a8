"""Fitting the camera to the table from the printed markers."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image, likeness, signed_area, size_of
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.bump import CLEAR_EDGES, lying_at, refit
from calibration.fitting.field import LONGEST_MM, all_four, field_around, length_error_mm
from calibration.fitting.flaws import KitFit, fit_kit
from calibration.fitting.print_scale import MISPRINT, OUTLINE_DOUBT, sheet_scale
from calibration.fitting.rough import rough_camera
from calibration.fitting.solve import Observation, place_of
from calibration.fitting.table_edge import on_the_table
from calibration.markers.detect import UNIT_SQUARE, cell_widths_px, find_copies, find_markers, has_border, marker_edges
from calibration.markers.edges import Edges
from calibration.markers.layout import (
    CORNER_IDS,
    CORNER_MARKER_MM,
    RULER_MM,
    SHEET_CENTRES_MM,
    SHEET_IDS,
    SHEET_MARKER_MM,
)
from calibration.table import Table, is_on_its_side

__all__ = ["FEWEST_CORNERS", "FEWEST_ON_SHEET", "fit_table", "print_scale", "refit", "sheet_observations"]

FEWEST_ON_SHEET = 2
FEWEST_CORNERS = 2  # It takes two to follow a bumped camera.
RULER_RANGE_MM = (140.0, 230.0)  # Outside this it is a slip of units, or two pages printed on one.
WORST_MISS = 0.012  # Of a marker's side. A flat marker of the right size misses by a quarter of this or less.
NOISY_MISS_PX = 0.6  # What grain alone can do to a small marker.
SAME_PLACE_PX = 2.0  # The search finds a marker's corners to about a pixel.
CLEAR_CELL_PX = 4.5  # Across a thinner cell, blur runs one edge into the next and shifts both.
ODD_SIZE = 0.008  # Markers are compared with each other more exactly than with the paper's outline.
UNLIKE_SIZES = 1.12  # Corner markers that differ by more are not from one kit.
TWIN_AREA = 0.2  # A second marker of the same id and this much of the area is a copy, and no chance pattern.
QUARTERS = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE)
STRETCHED = 0.005  # A picture whose shape is out by less is within what the fit can tell.
CURLED_MM = 6.0  # Paper that has been handled lifts less than this.

ALLOWED_FOR = "That is allowed for. For the best lengths, print it again at 100 %."
BORDERS = "each with its white border left on"
TRIMMED = "A corner marker has lost its white border, and may not be seen in play. Stick it on white paper."


def fit_table(image: Image, empty: Image | None = None, ruler_mm: float | None = None, usual: float = 1.0) -> Table:
    """Fit a picture of the corner markers and the centre sheet. `empty` shows the table once the sheet is gone.

    The kit's size comes from `ruler_mm` if that was measured, else from the sheet's edges, else it is `usual`.
    With no sheet it takes all four corner markers, and the centre is midway between them.
    """
    scale = usual if ruler_mm is None else print_scale(ruler_mm)
    copies = find_copies(image)
    if twice := printed_twice(copies):
        raise CalibrationError(twice)
    found = {marker: each[0] for marker, each in copies.items()}
    _check_seen(found)
    corners = {marker: found[marker] for marker in CORNER_IDS if marker in found}
    on_sheet = {marker: found[marker] for marker in SHEET_IDS if marker in found}
    observations = sheet_observations(image, on_sheet, scale) if on_sheet else {}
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
            f"Lay one near each corner of the play area, uncovered and in view, {BORDERS}."
        )
    side_mm = CORNER_MARKER_MM * scale
    marker_observations, trimmed = list(observations.items()), False
    for picture, markers in views:
        for marker, corners_px in markers.items():
            edges = marker_edges(picture, marker, corners_px, side_mm)
            if not has_border(picture, marker, corners_px):  # Its outline is where the scissors went.
                edges, trimmed = edges.only(np.abs(edges.at_mm).max(axis=1) < 0.49 * side_mm), True
            marker_observations.append((marker, Observation(edges, loose=marker, trust=_trust(edges, corners_px))))
    own_mm, guess = UNIT_SQUARE * side_mm, rough_camera(size_of(image), corners | on_sheet, scale)
    places = {marker: place_of(own_mm, guess.to_mm(corners_px)) for marker, corners_px in corners.items()}
    kit = fit_kit(guess, marker_observations, places, own_mm, scale)
    _check_fit(kit, [observation for _, observation in marker_observations])
    size = _true_size(kit, image, scale, measured=ruler_mm is not None) if on_sheet else _Size(scale)
    table = _table_of(kit, image, scale, size, has_sheet=bool(on_sheet))
    if trimmed and not _is_bowed(kit):
        table = replace(table, flaws=(*table.flaws, TRIMMED))
    return table if empty is None else with_empty(table, empty)


def printed_twice(copies: dict[int, list[Floats]]) -> str | None:
    """What to say if two markers in view are the same."""
    twins = [
        marker
        for marker, (first, *others) in copies.items()
        if others and signed_area(others[0]) / signed_area(first) > TWIN_AREA
    ]
    if not twins:
        return None
    if twins[0] in SHEET_IDS:
        return "The centre sheet is in view twice. Take one copy away."
    return "Two corner markers are the same, so a page was printed twice. Swap the copies for the other page's markers."


@dataclass(frozen=True)
class _Size:
    """How large the kit was really printed, by what share that may be out, and what to say of it."""

    scale: float
    doubt: float = 0.0
    flaw: str | None = None


def _true_size(kit: KitFit, image: Image, scale: float, measured: bool) -> _Size:
    """Going by the centre sheet's outline, for a fit that took the sheet to be printed at `scale`."""
    corner_size = scale * float(np.median([*kit.corner_sizes.values()]))
    by_outline = None if kit.sheet_lift_mm > CURLED_MM else sheet_scale(kit.solution.camera, image)
    by_outline = by_outline and by_outline * scale
    if by_outline and abs(by_outline / scale - 1) > MISPRINT:
        ruler = f"The kit looks printed at the wrong size, with a ruler of about {RULER_MM * by_outline:.0f} mm."
        if measured or by_outline > 1 + MISPRINT:  # A sheet with its edges trimmed looks like an enlarged print.
            flaw = f"{ruler} Measure its ruler and give that length, or print it again at 100 %."
            return _Size(scale, abs(by_outline / scale - 1) + OUTLINE_DOUBT, flaw)
        if by_outline > 1 - MISPRINT:
            return _Size(1.0)
        return _Size(round(by_outline, 3), OUTLINE_DOUBT, f"{ruler} {ALLOWED_FOR}")
    if not (by_outline or measured) and corner_size > 1 + MISPRINT:  # Printers only ever shrink pages.
        true_scale = round(scale / corner_size, 3)
        flaw = f"The centre sheet looks printed at {true_scale:.0%} of its size. {ALLOWED_FOR}"
        return _Size(true_scale, OUTLINE_DOUBT, flaw)
    return _Size(scale)


def _table_of(kit: KitFit, image: Image, scale: float, size: _Size, has_sheet: bool) -> Table:
    """The fit at its true size, with a line for each flaw. It was made for a kit printed at `scale`."""
    flaws, factor = [size.flaw] if size.flaw else [], size.scale / scale
    if kit.sheet_lift_mm > CURLED_MM:
        flaws.append(
            f"The centre sheet is curled or raised, by {kit.sheet_lift_mm:.0f} mm or more. Lay it flat, and fit again."
        )
    # The corner marker whose size agrees least with both the centre sheet and the design.
    odd = max(kit.corner_sizes.values(), key=lambda each: min(abs(each - 1), abs(each * size.scale - 1)))
    if _is_bowed(kit):
        flaws.append("A corner marker is curled. Tape it flat, and fit again.")
    elif min(abs(odd - 1), abs(odd * size.scale - 1)) > ODD_SIZE:
        flaws.append(
            f"A corner marker looks {odd * size.scale:.0%} of its proper size, unlike the rest of the kit. That is "
            "allowed for. For the best lengths, print every page at 100 %, and lay them all on the table itself."
        )
    camera = kit.solution.camera.scaled(factor)
    if not has_sheet:
        camera = camera.recentred(camera.to_mm(np.concatenate([*kit.corners_px.values()])).mean(axis=0), 0)
    if (stretch := max(camera.aspect, 1 / camera.aspect) - 1) > STRETCHED:
        flaws.append(
            f"The camera stretches its picture by {stretch:.0%}. That is allowed for. "
            "For true photos, set the camera to its own shape of picture."
        )
    markers_mm = {marker: camera.to_mm(corners) for marker, corners in sorted(kit.corners_px.items())}
    field_mm = _field(markers_mm, camera, image)
    error_mm = round(math.hypot(length_error_mm(kit.solution, field_mm / factor), size.doubt * LONGEST_MM), 1)
    return Table(camera, error_mm, field_mm, markers_mm, print_scale=size.scale, flaws=tuple(flaws))


def with_empty(table: Table, empty: Image) -> Table:
    """The table with its picture of the bare table. If the camera or a marker moved first, that picture rules."""
    table = refit(replace(table, empty=None), empty).for_size(size_of(empty))
    markers_mm = dict(table.marker_corners_mm)
    for marker, corners_px in find_markers(empty, CORNER_IDS).items() if table.method == "markers" else ():
        if marker not in markers_mm or np.abs(table.to_px(markers_mm[marker]) - corners_px).mean() > SAME_PLACE_PX:
            markers_mm[marker] = lying_at(table, marker, corners_px)
    field_mm = _field(markers_mm, table.camera, empty) if markers_mm else table.field_mm
    return replace(table, empty=empty, marker_corners_mm=markers_mm, field_mm=field_mm)


def same_size(empty: Image, image: Image) -> Image:
    """The picture of the empty table at the other picture's size, and the same way up."""
    (width, height), (empty_width, empty_height) = size_of(image), size_of(empty)
    if is_on_its_side(size_of(image), size_of(empty)):  # A phone that lies flat cannot tell which way up it is.
        ways = [same_size(cv2.rotate(empty, way), image) for way in QUARTERS]
        return max(ways, key=lambda way: likeness(way, image))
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


def sheet_observations(image: Image, found: dict[int, Floats], scale: float) -> dict[int, Observation]:
    """The edges of the centre sheet's markers."""
    side_mm = SHEET_MARKER_MM * scale
    centres = {marker: np.array(SHEET_CENTRES_MM[marker]) * scale for marker in SHEET_IDS if marker in found}
    observations = {}
    for marker, centre_mm in centres.items():
        edges = marker_edges(image, marker, found[marker], side_mm)
        if len(edges) >= CLEAR_EDGES:
            trust = _trust(edges, found[marker])
            observations[marker] = Observation(replace(edges, at_mm=edges.at_mm + centre_mm), trust=trust)
    if len(observations) < min(len(centres), FEWEST_ON_SHEET):
        raise CalibrationError("The centre sheet's markers are too blurred to measure. Add light, or move closer.")
    return observations


def _trust(edges: Edges, corners_px: Floats) -> Floats:
    return np.asarray(np.minimum(cell_widths_px(edges, corners_px) / CLEAR_CELL_PX, 1) ** 3)


def _is_bowed(kit: KitFit) -> bool:
    return max(kit.corner_bows_mm.values()) > CURLED_MM


def _field(markers_mm: dict[int, Floats], camera: Camera, image: Image) -> Floats:
    """What the markers span, and as much of a margin as the table has room for."""
    four = all_four(list(markers_mm.values()))
    return on_the_table(field_around(four), four, camera, image)


def _check_seen(found: dict[int, Floats]) -> None:
    if not found:
        raise CalibrationError(
            "No markers are in the picture. Print them with `companion print` and lay them in view, "
            "or fit a plain sheet with --paper."
        )
    on_sheet = len(found.keys() & SHEET_IDS)
    if on_sheet < FEWEST_ON_SHEET and not found.keys() >= set(CORNER_IDS):
        raise CalibrationError(
            f"The camera sees {on_sheet} of the centre sheet's 4 markers. "
            "Lay the sheet in the middle of the table, uncovered and well lit."
        )


def _check_fit(kit: KitFit, observations: list[Observation]) -> None:
    solution, sizes = kit.solution, kit.corner_sizes.values()
    possible = solution.camera.position_mm[2] > 0 and max(sizes) < UNLIKE_SIZES * min(sizes)
    for observation, miss_px in zip(observations, solution.misses_px, strict=True):
        side_px = float(np.ptp(observation.edges.seen_px, axis=0).max())
        if not miss_px <= max(NOISY_MISS_PX, WORST_MISS * side_px) or not possible:
            raise CalibrationError(
                "The markers do not fit one flat table. Flatten any that curl, take them off mats and books, "
                "and print every page at the same size."
            )
