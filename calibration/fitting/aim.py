"""Coaching the rig: which markers the camera sees, the one thing to do next, and what is doubtful about a fit."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.arrays import Floats, Image, grey, size_of
from calibration.camera_model import Camera
from calibration.fitting.field import all_four
from calibration.fitting.fit import BORDERS, FEWEST_CORNERS, FEWEST_ON_SHEET, printed_twice
from calibration.fitting.rough import rough_camera
from calibration.markers.detect import find_copies
from calibration.markers.layout import CORNER_IDS, SHEET_IDS
from calibration.table import Table

# How steeply the camera must look down at the farthest corner marker. Games are followed from 15 degrees. Under
# about 12, a 720p picture loses the far markers, and a crane hides more than 20 cm of table.
LOWEST_DEG = 12.0
GOOD_DEG = 15.0  # What the advice aims for.
BOOK_MM = 30.0  # A thick one.
BOOKS = ("One more book", "Two more books", "Three more books", "Four more books")
LOW_RIG_DEG = 30.0  # A camera that is tilted more than this from straight down has a near side and a far one.
COARSEST_MM_PER_PX = 3.0  # A frog 25 mm long is then 8 pixels, and its outline is a guess.
WORST_ERROR_MM = 5.0  # A child's half-finger is only six times this.
DARKEST = 45  # The picture's palest parts should be far above this grey level.
RIM = 0.01  # Of the picture's width. A marker this near the rim is lost at the first bump.
SNUG = 0.92  # Markers that span more of the picture than this cannot all be brought into it by aiming alone.

LAY_THE_SHEET = "Lay the centre sheet in the middle of the table."
ALL_IN_VIEW = "All four corners are in view. Leave the camera just there."


@dataclass(frozen=True)
class Aim:
    """What one frame shows of the kit."""

    markers_px: dict[int, Floats]  # Each marker seen, with its corners, to light up on the picture.
    advice: str  # The one thing to do next.
    can_fit: bool  # There are enough markers to fit, if the players would rather go on.
    ready: bool  # Nothing is left to mend.
    wants_wider: bool = False  # The markers do not fit in the picture, as they might through a wide lens.

    @property
    def corners_seen(self) -> int:
        """How many of the four corner markers show."""
        return len(self.markers_px.keys() & CORNER_IDS)

    @property
    def sheet_seen(self) -> int:
        """How many of the centre sheet's four markers show. None do once it is taken away."""
        return len(self.markers_px.keys() & SHEET_IDS)


def check_aim(image: Image, needs_sheet: bool = True) -> Aim:
    """Look for the kit in one frame, and say what to do next. Without `needs_sheet`, four corner markers will do."""
    copies = find_copies(image)
    found = {marker: each[0] for marker, each in copies.items()}
    if twice := printed_twice(copies):
        return Aim(found, twice, False, False)
    corners, sheet = len(found.keys() & CORNER_IDS), len(found.keys() & SHEET_IDS)
    can_fit = corners == len(CORNER_IDS) or (sheet >= FEWEST_ON_SHEET and corners >= FEWEST_CORNERS)
    if len(found) < len(CORNER_IDS) + len(SHEET_IDS) and np.quantile(grey(image)[::8, ::8], 0.99) < DARKEST:
        return Aim(found, "It is too dark. Turn on a lamp, and check that the lens is uncovered.", can_fit, False)
    if not found:
        return Aim(found, "No markers are in view. Drop one near each corner of the table.", False, False)
    advice, wants_wider = _coach(rough_camera(size_of(image), found), found)
    if advice is None and needs_sheet and sheet < FEWEST_ON_SHEET:
        hidden = "Most of the centre sheet is hidden. Uncover it, and move any lamp that glares on it."
        advice = hidden if sheet else LAY_THE_SHEET
    return Aim(found, advice or ALL_IN_VIEW, can_fit, not advice, wants_wider)


def mm_per_px(table: Table) -> float:
    """What one pixel covers of a figure at the centre. Figures stand up, so a slant does not foreshorten them."""
    steps_mm = table.to_mm(table.to_px((0, 0)) + np.eye(2))
    return float(np.linalg.svd(steps_mm, compute_uv=False).min())


def warnings_about(table: Table) -> list[str]:
    """A line for each reason not to trust this fit, with its cure."""
    lines = list(table.flaws)
    places_mm = [corners.mean(axis=0) for corners in table.marker_corners_mm.values()] or list(table.field_mm)
    if table.method != "paper" and (too_low := _too_low(table.camera, np.array(places_mm))):
        lines.append(too_low)
    if (pixel_mm := mm_per_px(table)) > COARSEST_MM_PER_PX:
        lines.append(
            f"One pixel covers {pixel_mm:.1f} mm, so frogs may be missed. "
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


def _coach(camera: Camera, found: dict[int, Floats]) -> tuple[str | None, bool]:
    """What to do about the camera and the corner markers, if anything, and whether a wider lens would do instead."""
    seen_mm = [camera.to_mm(found[marker]) for marker in CORNER_IDS if marker in found]
    unseen_mm = _unseen(seen_mm, has_sheet=len(seen_mm) < len(found))
    count = f"{len(seen_mm)} of 4 corner markers are in view."
    if not seen_mm:
        return "No corner marker is in view. Drop one near each corner, and slide it in until it lights up.", True
    if len(seen_mm) + len(unseen_mm) < len(CORNER_IDS):
        return f"{count} Slide the rest in until they light up, {BORDERS}.", True
    markers_mm = np.array([*seen_mm, *unseen_mm])
    points_px, size_px = camera.to_px(markers_mm), np.array(camera.size_px)
    rim_px = RIM * size_px[0]
    beyond_px = np.array([rim_px - points_px, points_px - size_px + rim_px])  # Left and top, then right and bottom.
    if beyond_px.max() < 0:
        hidden = f"{count} Uncover the rest, {BORDERS}." if unseen_mm else None
        return _too_low(camera, markers_mm.mean(axis=1)) or hidden, False
    too_large = np.ptp(points_px, axis=0) > SNUG * size_px
    if not too_large.any():
        end, axis = np.unravel_index(beyond_px.max(axis=1).argmax(), (2, 2))
        sideways = ("right", "left") if camera.mirrored else ("left", "right")
        tip = f"Tip the camera {('up', 'down')[end]} a little."
        return tip if axis else f"Turn the camera a little to its {sideways[end]}.", False
    if too_large[0] and size_px[0] < size_px[1]:
        return "Turn the phone on its side, to see the table's whole width.", False
    if camera.tilt_deg > LOW_RIG_DEG:
        return "Bring the near markers in, or move the camera back.", True
    return "Bring the markers in, or raise the camera.", True


def _unseen(seen_mm: list[Floats], has_sheet: bool) -> list[Floats]:
    """Where the corner markers that do not show must lie, if that can be told."""
    if len(seen_mm) == len(CORNER_IDS) - 1 or (has_sheet and len(seen_mm) == FEWEST_CORNERS):
        return all_four(seen_mm)[len(seen_mm) :]
    return []


def _too_low(camera: Camera, places_mm: Floats) -> str | None:
    height_mm = camera.position_mm[2]
    farthest_mm = float(np.linalg.norm(places_mm - camera.position_mm[:2], axis=1).max())
    if math.degrees(math.atan2(height_mm, farthest_mm)) >= LOWEST_DEG:
        return None
    books = math.ceil((farthest_mm * math.tan(math.radians(GOOD_DEG)) - height_mm) / BOOK_MM)
    cure = f"{BOOKS[books - 1]} under it" if books <= len(BOOKS) else "Stand it on a cereal box"
    return f"The camera is too low to see the far end. {cure}, please."
