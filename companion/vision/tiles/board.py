"""Reading Dizzy Dancing's printed board: which tile lies on which square, and which way it faces."""

import math
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from calibration.markers import dizzy_layout
from calibration.markers.detect import UNIT_SQUARE
from calibration.markers.dizzy_layout import Square
from companion.errors import CompanionError
from companion.vision.imaging.masks import Array
from companion.vision.tiles.template_match import match_tile
from companion.vision.types import SeenBoard, SeenTile

Marker = tuple[int, Array]  # Its id, and its corners in the picture, clockwise from its own top left.

FACINGS = ("north", "east", "south", "west")

CROOKED_MM = 20.0  # A tile this far from a square's middle has a third of itself on the next square.
CROOKED_DEG = 32.0  # Turned this far, a tile is near enough to diagonal that players could disagree on its facing.
STRAY_MM = 10.0  # A floor marker further than this from where the others put it was misread. Taped sheets are nearer.
SIZE_TOLERANCE = 0.3  # A marker that looks this much too large is in someone's hand; too small, and it is not ours.
TILE_WEIGHT = 0.1  # Tiles are set down to about 4 mm, and printed markers are found to about a tenth of that.
CLOSE_UP_PX_PER_MM = 2.0  # Seven pixels to a cell of a tile's marker.
CLOSE_UP_MM = 1.9 * dizzy_layout.SQUARE_MM  # Holds the marker of any tile whose middle is on the square.
SHARPENINGS = ((1.5, 1.0), (2.5, 2.0), (3.5, 3.0))  # Unsharp masks (radius in pixels, amount), for ever softer focus.


@dataclass(frozen=True)
class _Pose:
    """How a tile lies."""

    square: Square
    off_mm: float
    facing: str
    askew_deg: float


def read_board(image: Array, columns: int, rows: int) -> SeenBoard | None:
    """Read a BGR picture, from any side or mirrored. None if no empty square shows, for those locate the board."""
    if max(columns, rows) > dizzy_layout.LONGEST_SIDE:
        side = dizzy_layout.LONGEST_SIDE
        raise CompanionError(f"The camera reads boards up to {side}x{side}. Choose a smaller one, or play by taps.")
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
    markers = _first_look(grey)
    # In a mirror a few markers read as other ones, so if few are found the flipped picture is tried too.
    if len(markers) < columns * rows / 2 and len(others := _first_look(flipped := cv2.flip(grey, 1))) > len(markers):
        board = _read(flipped, others, columns, rows)
        return board and replace(board, corners_px=tuple((grey.shape[1] - 1 - x, y) for x, y in board.corners_px))
    return _read(grey, markers, columns, rows)


def _first_look(grey: Array) -> list[Marker]:
    markers = _detect(grey)
    if any(dizzy_layout.floor_square(marker_id) for marker_id, _ in markers):
        return markers
    return _detect(_sharpened(grey, *SHARPENINGS[0]))


def _read(grey: Array, markers: list[Marker], columns: int, rows: int) -> SeenBoard | None:
    squares = [(column, row) for row in range(rows) for column in range(columns)]
    while (to_mm := _locate(markers)) is not None:
        empty, lying = _survey(markers, to_mm)
        unread = [square for square in squares if square not in empty and square not in lying]
        found = [marker for square in unread for marker in _look_closer(grey, to_mm, square)]
        # What a closer look finds sharpens the fit, which may bring further squares within reach.
        fresh = [marker for marker in found if not any(_same(marker, known) for known in markers)]
        if not fresh:
            return _report(lying, unread, squares, to_mm)
        markers += fresh
    return None


def _report(
    lying: dict[Square, list[tuple[int, _Pose]]], unread: list[Square], squares: list[Square], to_mm: Array
) -> SeenBoard:
    tiles, crooked = [], set()
    for square in filter(lying.__contains__, squares):
        marker_id, pose = min(lying[square], key=lambda tile: tile[1].off_mm)
        face = None if marker_id == dizzy_layout.BACK_ID else marker_id - dizzy_layout.FIRST_FACE_ID
        tiles.append(SeenTile(face, dizzy_layout.square_name(square), pose.facing))
        if len(lying[square]) > 1 or pose.off_mm > CROOKED_MM or pose.askew_deg > CROOKED_DEG:
            crooked.add(dizzy_layout.square_name(square))
    size_mm = (np.array(squares[-1]) + 1) * dizzy_layout.SQUARE_MM
    corners_px = _map(np.linalg.inv(to_mm), (UNIT_SQUARE + 0.5) * size_mm)
    hidden = frozenset(map(dizzy_layout.square_name, unread))
    return SeenBoard(tuple(tiles), hidden, frozenset(crooked), tuple((x, y) for x, y in corners_px.tolist()))


@cache
def _detector() -> cv2.aruco.ArucoDetector:
    settings = cv2.aruco.DetectorParameters()
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_SUBPIX
    settings.errorCorrectionRate = 0  # An unread tile is only hidden, but a misread one is a wrong call.
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.3  # Blur spoils a cell's rim first.
    settings.minMarkerDistanceRate = 0.05  # Or a marker is dropped in favour of the tile's edge around it.
    return cv2.aruco.ArucoDetector(
        cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, dizzy_layout.DICTIONARY)), settings
    )


def _detect(grey: Array) -> list[Marker]:
    corners, ids, _ = _detector().detectMarkers(grey)
    return [(int(ids[n][0]), np.asarray(quad, float).reshape(4, 2)) for n, quad in enumerate(corners)]


def _sharpened(grey: Array, radius_px: float, amount: float) -> Array:
    return cv2.addWeighted(grey, 1 + amount, cv2.GaussianBlur(grey, (0, 0), radius_px), -amount, 0)


def _same(one: Marker, other: Marker) -> bool:
    side_px = math.dist(one[1][0], one[1][1])
    return math.dist(one[1].mean(axis=0), other[1].mean(axis=0)) < side_px / 2


def _map(homography: Array, points: Array) -> Array:
    return np.asarray(cv2.perspectiveTransform(points.reshape(-1, 1, 2), homography)).reshape(-1, 2)


def _locate(markers: list[Marker]) -> Array | None:
    """The map from pixels to board millimetres.

    One or two floor markers say little about the far side of a crowded board. So tiles join the fit too, nearest
    first, each pinned loosely to the square that the fit so far puts it on.
    """
    floors = [(square, quad) for marker_id, quad in markers if (square := dizzy_layout.floor_square(marker_id))]
    if not floors:
        return None
    px = np.concatenate([quad for _, quad in floors])
    mm = np.concatenate(
        [dizzy_layout.square_centre_mm(square) + UNIT_SQUARE * dizzy_layout.FLOOR_MARKER_MM for square, _ in floors]
    )
    rough, agreed = cv2.findHomography(px, mm, cv2.RANSAC, STRAY_MM)
    if rough is None:
        return None
    px, mm = px[agreed.ravel() > 0], mm[agreed.ravel() > 0]
    weights = np.ones(len(px))
    to_mm = _fit(px, mm, weights)
    waiting = [marker for marker in markers if _is_tile(marker[0])]
    while waiting:
        gaps_px = [np.linalg.norm(px - quad.mean(axis=0), axis=1).min() for _, quad in waiting]
        marker = waiting.pop(int(np.argmin(gaps_px)))
        pose = _pose(marker, to_mm)
        if pose and pose.off_mm < CROOKED_MM and min(pose.square) >= 0:
            px = np.vstack([px, _map(np.linalg.inv(to_mm), _tile_centre_mm(marker[0], _map(to_mm, marker[1])))])
            mm = np.vstack([mm, dizzy_layout.square_centre_mm(pose.square)])
            weights = np.append(weights, TILE_WEIGHT)
            to_mm = _fit(px, mm, weights)
    return to_mm


def _fit(px: Array, mm: Array, weights: Array) -> Array:
    """A weighted least-squares homography, which OpenCV lacks."""
    middle = px.mean(axis=0)
    source = np.column_stack([px - middle, np.ones(len(px))])
    blank = np.zeros_like(source)
    terms = np.block([[source, blank, -mm[:, :1] * source[:, :2]], [blank, source, -mm[:, 1:] * source[:, :2]]])
    both = np.tile(weights, 2)
    solution = np.linalg.lstsq(terms * both[:, None], mm.T.ravel() * both, rcond=None)[0]
    centring = np.array([[1, 0, -middle[0]], [0, 1, -middle[1]], [0, 0, 1]])
    return np.asarray(np.append(solution, 1).reshape(3, 3) @ centring)


def _is_tile(marker_id: int) -> bool:
    return dizzy_layout.FIRST_FACE_ID <= marker_id <= dizzy_layout.BACK_ID


def _front(corners_mm: Array) -> Array:
    """The unit vector from a marker's middle to its top edge."""
    up = corners_mm[0] + corners_mm[1] - corners_mm[2] - corners_mm[3]
    return np.asarray(up / np.linalg.norm(up))


def _tile_centre_mm(marker_id: int, corners_mm: Array) -> Array:
    right_mm, ahead_mm = (0, 0) if marker_id == dizzy_layout.BACK_ID else dizzy_layout.FACE_MARKER_AT_MM
    front = _front(corners_mm)
    return np.asarray(corners_mm.mean(axis=0) - ahead_mm * front - right_mm * np.array([front[1], -front[0]]))


def _pose(marker: Marker, to_mm: Array) -> _Pose | None:
    """None if the marker is the wrong size for a tile lying on the table."""
    corners_mm = _map(to_mm, marker[1])
    side_mm = math.sqrt(cv2.contourArea(corners_mm.astype(np.float32)))
    if abs(side_mm / dizzy_layout.TILE_MARKER_MM - 1) > SIZE_TOLERANCE:
        return None
    centre_mm = _tile_centre_mm(marker[0], corners_mm)
    square = (int(centre_mm[0] // dizzy_layout.SQUARE_MM), int(centre_mm[1] // dizzy_layout.SQUARE_MM))
    quarters = math.degrees(math.atan2(*_front(corners_mm))) / 90
    off_mm = float(np.abs(centre_mm - dizzy_layout.square_centre_mm(square)).max())
    return _Pose(square, off_mm, FACINGS[round(quarters) % 4], abs(quarters - round(quarters)) * 90)


def _survey(markers: list[Marker], to_mm: Array) -> tuple[set[Square], dict[Square, list[tuple[int, _Pose]]]]:
    """The squares whose floor shows, and the tiles on each of the others."""
    empty: set[Square] = set()
    lying: dict[Square, list[tuple[int, _Pose]]] = {}
    for marker in markers:
        if square := dizzy_layout.floor_square(marker[0]):
            if math.dist(_map(to_mm, marker[1]).mean(axis=0), dizzy_layout.square_centre_mm(square)) < STRAY_MM:
                empty.add(square)
        elif _is_tile(marker[0]) and (pose := _pose(marker, to_mm)):
            lying.setdefault(pose.square, []).append((marker[0], pose))
    return empty, lying


def _look_closer(grey: Array, to_mm: Array, square: Square) -> list[Marker]:
    """The marker on one square, sought in a view from straight above, enlarged and sharpened."""
    x_mm, y_mm = dizzy_layout.square_centre_mm(square)
    scale, side_px = CLOSE_UP_PX_PER_MM, round(CLOSE_UP_MM * CLOSE_UP_PX_PER_MM)
    zoom = np.array([[scale, 0, side_px / 2 - scale * x_mm], [0, -scale, side_px / 2 + scale * y_mm], [0, 0, 1]])
    to_view = zoom @ to_mm
    view = cv2.warpPerspective(grey, to_view, (side_px, side_px), flags=cv2.INTER_CUBIC)
    for radius_px, amount in SHARPENINGS:
        for marker_id, quad in _detect(_sharpened(view, radius_px, amount)):
            marker = (marker_id, _map(np.linalg.inv(to_view), quad))
            empty, lying = _survey([marker], to_mm)
            if square in empty or square in lying:
                return [marker]
    matched = match_tile(_sharpened(view, *SHARPENINGS[1]), scale)
    return [(matched[0], _map(np.linalg.inv(to_view), matched[1]))] if matched else []
