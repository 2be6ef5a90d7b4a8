"""Whether a picture still shows the view that a table was fitted to, and what to say if it does not."""

import cv2
import numpy as np

from calibration.arrays import Image, grey, size_of
from calibration.fitting.bump import ZOOMED, refit, zoom_between
from calibration.markers.detect import find_marker_near, find_markers, is_mirrored
from calibration.picture_faults import picture_warnings
from calibration.table import Table

IN_PLACE_PX = 3.0  # The search finds a marker's corners to about a pixel, and a refit leaves about another.
NEARBY = 0.4  # Of a marker's size.
MATCH_PX = 640  # Pictures are compared at this size.
MATCH_SLACK_PX = 3.0
FEWEST_MATCHES = 12  # Chance gives about half as many that agree.
PLENTY_MATCHES = 80  # More than the like details of a mirror image give.
DISTINCT = 0.8  # A match counts only if the next best is this much worse, as it is not on a checked cloth.
MOVED_PX = 2.0  # At MATCH_PX: about 5 mm of a kitchen table.

REFIT = "Put it back as it was, or fit the table again."
MIRRORED = "The picture is mirrored, compared with the table's fit"
ZOOM_CURE = "Turn off any automatic framing, such as Center Stage, and fit the table again."


def check_view(table: Table, image: Image) -> tuple[Table, list[str]]:
    """The table as this picture shows it, and a line for each reason to doubt what is measured in it."""
    now = refit(table, image)
    sized, lines = now.for_size(size_of(image)), []
    zoom = zoom_between(table.camera, now.camera)
    if now.camera.mirrored != table.camera.mirrored:
        lines.append(f"{MIRRORED}. That is allowed for. Fit the table again if it will stay so.")
    if abs(zoom - 1) > ZOOMED:
        lines.append(f"The camera has zoomed or moved since the fit, to {zoom:.0%}. That is allowed for. {ZOOM_CURE}")
    if not _markers_hold(sized, image):
        verdict = _compare(sized, image)
        if verdict is None and table.marker_corners_mm:
            verdict = "The corner markers cannot be seen, so the camera may have moved or zoomed since the fit. "
            verdict += "Uncover them, or fit the table again."
        lines += filter(None, [verdict])
    return now, lines + picture_warnings(image, sized.empty)


def why_misfit(table: Table, image: Image) -> str | None:
    """How the view differs from the table's, if it surely does. Try `refit` first, which follows most changes."""
    sized = table.for_size(size_of(image))
    return None if _markers_hold(sized, image) else _compare(sized, image) or None


def _markers_hold(table: Table, image: Image) -> bool:
    """Whether any corner marker is where it should be, at its own size and angle."""
    for marker, corners_mm in table.marker_corners_mm.items():
        expected_px = table.to_px(corners_mm)
        found_px = find_marker_near(image, marker, expected_px, NEARBY)
        if found_px is not None and np.abs(found_px - expected_px).max() < IN_PLACE_PX:
            return True
    return False


def _compare(table: Table, image: Image) -> str | None:
    """A line on how the view has changed. It is empty if the view has not, and None if that cannot be told."""
    found = find_markers(image, table.marker_corners_mm) if table.marker_corners_mm else {}
    if any(is_mirrored(corners) != table.camera.mirrored for corners in found.values()):
        return f"{MIRRORED}, so lengths are wrong. {REFIT}"
    now = _details(image)
    moves = []
    if table.empty is not None and len(now[0]) >= FEWEST_MATCHES:
        moves.append(_match(_details(table.empty), now))
        if moves[0][0] < PLENTY_MATCHES:
            moves.append(_match(_details(cv2.flip(table.empty, 1)), now))
    matches = [count for count, _ in moves]
    if max(matches, default=0) < FEWEST_MATCHES:
        return f"The camera has moved or zoomed since the fit, so lengths are wrong. {REFIT}" if found else None
    if matches[-1] > matches[0]:
        return f"{MIRRORED}, so lengths are wrong. {REFIT}"
    turn, shift = moves[0][1][:, :2], moves[0][1][:, 2]
    if abs((zoom := float(np.hypot(*turn[0]))) - 1) > ZOOMED:
        return f"The camera has zoomed to {zoom:.0%} since the fit, so lengths are wrong. {ZOOM_CURE}"
    corners = np.array([(0.25, 0.2), (0.75, 0.4)]) * MATCH_PX
    if np.abs(corners @ turn.T + shift - corners).max() > MOVED_PX:
        return f"The camera has moved since the fit, so lengths may be wrong. {REFIT}"
    return ""


def _details(image: Image) -> tuple[Image, Image]:
    """The places of a picture's SIFT features, down to faint wood grain, and their descriptors."""
    scale = MATCH_PX / max(image.shape)
    small = cv2.resize(grey(image), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    found, descriptors = cv2.SIFT.create(1000, contrastThreshold=0.01).detectAndCompute(small, np.ones_like(small))
    return np.array([each.pt for each in found], np.float32), descriptors


def _match(before: tuple[Image, Image], after: tuple[Image, Image]) -> tuple[int, Image]:
    """How many details agree on one turn, zoom and shift from one picture to the other, and its 2 x 3 matrix."""
    nearest = cv2.BFMatcher().knnMatch(before[1], after[1], k=2) if len(before[0]) else ()
    pairs = [(best.queryIdx, best.trainIdx) for best, other in nearest if best.distance < DISTINCT * other.distance]
    if len(pairs) < FEWEST_MATCHES:
        return 0, np.eye(2, 3)
    was, now = np.transpose(pairs)
    move, agreed = cv2.estimateAffinePartial2D(before[0][was], after[0][now], ransacReprojThreshold=MATCH_SLACK_PX)
    # Many details matched to one place agree on a zoom to nothing.
    return (0, np.eye(2, 3)) if move is None else (len(set(now[agreed.ravel() > 0])), move)
