"""Fitting the camera to the table from the printed markers."""

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image, signed_area, size_of
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.bump import CLEAR_EDGES, lying_at, refit
from calibration.fitting.field import LONGEST_MM, field_around, length_error_mm
from calibration.fitting.flaws import KitFit, fit_kit
from calibration.fitting.print_scale import MISPRINT, OUTLINE_DOUBT, sheet_scale
from calibration.fitting.solve import Observation, first_guess, place_of
from calibration.markers.detect import UNIT_SQUARE, find_copies, find_markers, has_border, marker_edges
from calibration.markers.layout import (
    CORNER_IDS,
    CORNER_MARKER_MM,
    RULER_MM,
    SHEET_CENTRES_MM,
    SHEET_IDS,
    SHEET_MARKER_MM,
)
from calibration.table import Table

__all__ = ["FEWEST_CORNERS", "FEWEST_ON_SHEET", "fit_table", "print_scale", "refit", "sheet_observations"]

FEWEST_ON_SHEET = 2
FEWEST_CORNERS = 2  # It takes two to follow a bumped camera.
RULER_RANGE_MM = (140.0, 230.0)  # Outside this it is a slip of units, or two pages printed on one.
WORST_MISS = 0.012  # Of a marker's side. A flat marker of the right size misses by a quarter of this or less.
NOISY_MISS_PX = 0.6  # What grain alone can do to a small marker.
SAME_PLACE_PX = 2.0  # The search finds a marker's corners to about a pixel.
CLEAR_SIDE_PX = 24.0  # In a smaller marker, blur runs one edge into the next and shifts both.
ODD_SIZE = 0.008  # Markers are compared with each other more exactly than with the paper's outline.
UNLIKE_SIZES = 1.12  # Corner markers that differ by more are not from one kit.
TWIN_AREA = 0.2  # A second marker of the same id and this much of the area is a copy, and no chance pattern.
CURLED_MM = 6.0  # Paper that has been handled lifts less than this.

BORDERS = "each with its white border left on"
TRIMMED = "A corner marker has lost its white border, and may not be seen in play. Stick it on white paper."


def fit_table(image: Image, empty: Image | None = None, ruler_mm: float | None = None, usual: float = 1.0) -> Table:
    """Fit a picture of the centre sheet and the corner markers. `empty` shows the table once the sheet is gone.

    The kit's size comes from `ruler_mm` if that was measured, else from the sheet's edges, else it is `usual`.
    """
    scale = usual if ruler_mm is None else print_scale(ruler_mm)
    copies = find_copies(image)
    if twice := printed_twice(copies):
        raise CalibrationError(twice)
    found = {marker: each[0] for marker, each in copies.items()}
    _check_seen(found)
    observations, guess = sheet_observations(image, found, scale)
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
            f"Lay one near each corner of the play area, uncovered and in view, {BORDERS}."
        )
    side_mm = CORNER_MARKER_MM * scale
    marker_observations, trimmed = list(observations.items()), False
    for picture, markers in views:
        for marker, corners_px in markers.items():
            edges = marker_edges(picture, marker, corners_px, side_mm)
            if not has_border(picture, marker, corners_px):  # Its outline is where the scissors went.
                edges, trimmed = edges.only(np.abs(edges.at_mm).max(axis=1) < 0.49 * side_mm), True
            marker_observations.append((marker, Observation(edges, loose=marker)))
    own_mm = UNIT_SQUARE * side_mm
    places = {marker: place_of(own_mm, guess.to_mm(corners_px)) for marker, corners_px in corners.items()}
    kit = fit_kit(guess, marker_observations, places, own_mm, scale)
    _check_fit(kit, [observation for _, observation in marker_observations])
    table = _table_of(kit, image, scale, measured=ruler_mm is not None)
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


def _table_of(kit: KitFit, image: Image, scale: float, measured: bool) -> Table:
    """The fit at its true size, with a line for each flaw. It was made for a centre sheet printed at `scale`."""
    camera, sizes = kit.solution.camera, kit.corner_sizes.values()
    flaws, curled = [], kit.sheet_lift_mm > CURLED_MM
    corner_size = scale * float(np.median([*sizes]))
    by_outline = None if curled else sheet_scale(camera, image)
    by_outline = by_outline and by_outline * scale
    true_scale, doubt = scale, 0.0
    if by_outline and abs(by_outline / scale - 1) > MISPRINT:
        ruler = f"The kit looks printed at the wrong size, with a ruler of about {RULER_MM * by_outline:.0f} mm."
        if measured or by_outline > 1 + MISPRINT:  # A sheet with its edges trimmed looks like an enlarged print.
            doubt = abs(by_outline / scale - 1) + OUTLINE_DOUBT
            flaws.append(f"{ruler} Measure its ruler and give that length, or print it again at 100 %.")
        elif by_outline > 1 - MISPRINT:
            true_scale = 1.0
        else:
            true_scale, doubt = round(by_outline, 3), OUTLINE_DOUBT
            flaws.append(f"{ruler} That is allowed for. For the best lengths, print it again at 100 %.")
    elif not (by_outline or measured) and corner_size > 1 + MISPRINT:  # Printers only ever shrink pages.
        true_scale, doubt = round(scale / corner_size, 3), OUTLINE_DOUBT
        flaws.append(
            f"The centre sheet looks printed at {true_scale:.0%} of its size. That is allowed for. "
            "For the best lengths, print it again at 100 %."
        )
    factor = true_scale / scale
    if curled:
        flaws.append(
            f"The centre sheet is curled or raised, by {kit.sheet_lift_mm:.0f} mm or more. Lay it flat, and fit again."
        )
    # The corner marker whose size agrees least with both the centre sheet and the design.
    odd = max(sizes, key=lambda size: min(abs(size - 1), abs(size * true_scale - 1)))
    if _is_bowed(kit):
        flaws.append("A corner marker is curled. Tape it flat, and fit again.")
    elif min(abs(odd - 1), abs(odd * true_scale - 1)) > ODD_SIZE:
        flaws.append(
            f"A corner marker looks {odd * true_scale:.0%} of its proper size, unlike the centre sheet. That is "
            "allowed for. For the best lengths, print every page at 100 %, and lay them all on the table itself."
        )

    markers_mm = {marker: factor * camera.to_mm(corners) for marker, corners in sorted(kit.corners_px.items())}
    field_mm = _field(markers_mm)
    error_mm = round(math.hypot(length_error_mm(kit.solution, field_mm / factor), doubt * LONGEST_MM), 1)
    return Table(camera.scaled(factor), error_mm, field_mm, markers_mm, print_scale=true_scale, flaws=tuple(flaws))


def with_empty(table: Table, empty: Image) -> Table:
    """The table with its picture of the bare table. If the camera or a marker moved first, that picture rules."""
    table = refit(replace(table.for_size(size_of(empty)), empty=None), empty)
    markers_mm = dict(table.marker_corners_mm)
    for marker, corners_px in find_markers(empty, CORNER_IDS).items() if table.method == "markers" else ():
        if marker not in markers_mm or np.abs(table.to_px(markers_mm[marker]) - corners_px).mean() > SAME_PLACE_PX:
            markers_mm[marker] = lying_at(table, marker, corners_px)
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


def sheet_observations(
    image: Image, found: dict[int, Floats], scale: float, focal_px: float | None = None
) -> tuple[dict[int, Observation], Camera]:
    """The edges of the centre sheet's markers, and a first guess at the camera from them."""
    side_mm = SHEET_MARKER_MM * scale
    centres = {marker: np.array(SHEET_CENTRES_MM[marker]) * scale for marker in SHEET_IDS if marker in found}
    observations = {}
    for marker, centre_mm in centres.items():
        edges = marker_edges(image, marker, found[marker], side_mm)
        if len(edges) >= CLEAR_EDGES:
            trust = min(1.0, math.sqrt(abs(signed_area(found[marker]))) / CLEAR_SIDE_PX)
            observations[marker] = Observation(replace(edges, at_mm=edges.at_mm + centre_mm), trust=trust)
    if len(observations) < FEWEST_ON_SHEET:
        raise CalibrationError("The centre sheet's markers are too blurred to measure. Add light, or move closer.")
    at_mm = np.concatenate([UNIT_SQUARE * side_mm + centre_mm for centre_mm in centres.values()])
    return observations, first_guess(size_of(image), at_mm, np.concatenate([found[m] for m in centres]), focal_px)


def _is_bowed(kit: KitFit) -> bool:
    return max(kit.corner_bows_mm.values()) > CURLED_MM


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
