"""Helping to aim the camera: which markers it sees, what to do next, and what is doubtful about a fit."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Image, grey, size_of
from calibration.fitting.fit import BORDERS, FEWEST_CORNERS, FEWEST_ON_SHEET, printed_twice
from calibration.fitting.solve import first_guess
from calibration.markers.detect import UNIT_SQUARE, find_copies
from calibration.markers.layout import CORNER_IDS, SHEET_CENTRES_MM, SHEET_IDS, SHEET_MARKER_MM
from calibration.table import Table

# The angle from vertical at which the camera sees the middle of the table. Past this, a figure's height shifts it by
# more than one and a half times as much, and near figures hide far ones.
STEEPEST_DEG = 55.0
COARSEST_MM_PER_PX = 3.0  # A frog 25 mm long is then 8 pixels, and its outline is a guess.
WORST_ERROR_MM = 5.0  # A child's half-finger is only six times this.
DARKEST = 45  # The picture's palest parts should be far above this grey level.
RIM = 0.01  # Of the picture's width. A marker this near the rim is lost at the first bump.


@dataclass(frozen=True)
class Aim:
    """What one frame shows of the kit."""

    markers_px: dict[int, Floats]  # Each marker seen, with its corners, to light up on the picture.
    advice: str  # The one thing to do next.
    can_fit: bool  # There are enough markers to fit, if the players would rather go on.
    ready: bool  # Nothing is left to mend.
    slant_deg: float | None = None  # Rough, and known once the centre sheet shows.

    @property
    def corners_seen(self) -> int:
        """How many of the four corner markers show."""
        return len(self.markers_px.keys() & CORNER_IDS)

    @property
    def sheet_seen(self) -> int:
        """How many of the centre sheet's four markers show. None do once it is taken away."""
        return len(self.markers_px.keys() & SHEET_IDS)


def check_aim(image: Image) -> Aim:
    """Look for the kit in one frame, and say what to do next."""
    copies = find_copies(image)
    found = {marker: each[0] for marker, each in copies.items()}
    corners, sheet = found.keys() & CORNER_IDS, sorted(found.keys() & SHEET_IDS)
    slant = None
    if len(sheet) >= FEWEST_ON_SHEET:
        at_mm = np.concatenate([UNIT_SQUARE * SHEET_MARKER_MM + SHEET_CENTRES_MM[marker] for marker in sheet])
        slant = _slant_deg(first_guess(size_of(image), at_mm, np.concatenate([found[m] for m in sheet])).position_mm)
    twice = printed_twice(copies)
    trouble = twice or _trouble(image, found, len(corners), len(sheet), slant)
    can_fit = not twice and len(sheet) >= FEWEST_ON_SHEET and len(corners) >= FEWEST_CORNERS
    return Aim(found, trouble or "All eight markers are in view. Keep the camera still.", can_fit, not trouble, slant)


def warnings_about(table: Table) -> list[str]:
    """A line for each reason not to trust this fit, with its cure."""
    lines = list(table.flaws)
    slant = _slant_deg(table.camera_mm)
    if slant > STEEPEST_DEG:
        lines.append(_too_steep(slant))
    middle_px = table.to_px((0, 0))
    mm_per_px = float(np.linalg.norm(table.to_mm(middle_px + np.eye(2)), axis=1).max())
    if mm_per_px > COARSEST_MM_PER_PX:
        lines.append(
            f"One pixel covers {mm_per_px:.1f} mm, so frogs may be missed. "
            "Bring the camera closer, or use a sharper one."
        )
    if table.method == "markers" and len(table.marker_corners_mm) < len(CORNER_IDS):
        lines.append(
            f"Only {len(table.marker_corners_mm)} of the 4 corner markers were seen, so part of the field's edge is "
            f"a guess. Uncover them all, {BORDERS}, and fit again."
        )
    elif table.error_mm > WORST_ERROR_MM:
        mend = "Mend the kit, and fit again" if table.flaws else "Add light, flatten the markers, and fit again"
        cure = mend if table.method == "markers" else "The printed markers do better"
        lines.append(f"Lengths may be out by {table.error_mm:.0f} mm, so check close calls by hand. {cure}.")
    return lines


def _trouble(image: Image, found: dict[int, Floats], corners: int, sheet: int, slant: float | None) -> str | None:
    if len(found) < len(CORNER_IDS) + len(SHEET_IDS) and np.quantile(grey(image)[::8, ::8], 0.99) < DARKEST:
        return "The picture is too dark. Turn on a lamp, and check that the lens is uncovered."
    if not found:
        return "No markers are in view. Lay them on the table, and point the camera at them."
    if slant is not None and slant > STEEPEST_DEG:
        return _too_steep(slant)
    if corners < len(CORNER_IDS):
        return f"{corners} of 4 corner markers are in view. Bring the rest into view, {BORDERS}."
    if not sheet:
        return "Lay the centre sheet in the middle of the table."
    if sheet < len(SHEET_IDS):
        return "Part of the centre sheet is hidden. Uncover it, and move any lamp that glares on it."
    points_px, size_px = np.concatenate(list(found.values())), np.array(size_of(image))
    if np.minimum(points_px, size_px - points_px).min() < RIM * size_px[0]:
        return "A marker is at the very edge of the picture. Slide it in a little, or raise the camera."
    return None


def _slant_deg(camera_mm: tuple[float, float, float]) -> float:
    x, y, z = camera_mm
    return math.degrees(math.atan2(math.hypot(x, y), z))


def _too_steep(slant_deg: float) -> str:
    return (
        f"The camera is {slant_deg:.0f}° from overhead, which is too low to trust. "
        "Raise it, or bring it nearer the middle of the table."
    )
