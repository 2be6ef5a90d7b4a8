"""Finding the printed markers in a picture, and measuring their edges to a fraction of a pixel."""

from collections.abc import Collection
from functools import cache

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from calibration.arrays import Floats, Image, grey, sample, signed_area
from calibration.markers.edges import Edges, measure_edges
from calibration.markers.layout import CORNER_IDS, DICTIONARY, MARKER_CELLS, SHEET_IDS

KIT_IDS = (*CORNER_IDS, *SHEET_IDS)
SEARCH_PX = 2000  # A phone's photo is reduced to this for the search, which gains nothing from more.
SMALLEST_SIDE_PX = 10  # Below this a marker's six cells cannot be told apart.
LARGE_SIDE_PX = 60  # From this size, one pixel in the middle of each cell tells its colour.
ENLARGED = np.array([1.6, 1.6])  # Small, dim or grainy markers often read once enlarged and smoothed.
DRAWN_UP = np.array([1.0, 3.0])  # From a low camera, far markers are slivers, which read once made taller.
BLUR_PX = 1.2  # About a webcam's. It runs a sliver's rows together, unless it is first undone.
SHARPEN = 1.5  # How many times over that blur is taken away.
FLAT = 0.6  # A marker whose height in the picture is this share of its width is seen by a low camera.
EDGE_REACH = 0.5  # Of a cell: any further, and the next edge is in the way.
BORDER_AT = 0.3  # Of a cell, outside the black. The printed border is three quarters of a cell wide.
DIMMEST_BORDER = 0.8  # Against the white cells. Blur dims a narrow border a little.
MIRRORED_ORDER = [1, 0, 3, 2]

# A marker of side 1 about its own middle, +y to its top, in ArUco's order: clockwise from top left.
UNIT_SQUARE = np.array([(-0.5, 0.5), (0.5, 0.5), (0.5, -0.5), (-0.5, -0.5)])


def find_markers(image: Image, wanted: Collection[int] = KIT_IDS) -> dict[int, Floats]:
    """The corners of each wanted marker, in pixels, clockwise from its own top left as it is printed.

    Of two with one id the larger is given. In a mirrored picture the same corners run anticlockwise.
    """
    return {marker: copies[0] for marker, copies in find_copies(image, wanted).items()}


def find_copies(image: Image, wanted: Collection[int] = KIT_IDS) -> dict[int, list[Floats]]:
    """Likewise, but every marker of each id, the largest first."""
    picture = grey(image)
    scale = min(1.0, SEARCH_PX / max(picture.shape))
    found = _detect(picture, np.array([scale, scale]), wanted)
    if len(found) < len(wanted):
        found = _detect(cv2.GaussianBlur(picture, (0, 0), 0.6 / scale), scale * ENLARGED, wanted) | found
    missing, sizes_px = set(wanted) - found.keys(), [np.ptp(copies[0], axis=0) for copies in found.values()]
    if missing.intersection(CORNER_IDS) or (missing and any(tall < FLAT * wide for wide, tall in sizes_px)):
        blurred = cv2.GaussianBlur(picture, (1, 0), 0.1, sigmaY=BLUR_PX / scale)
        sharpened = cv2.addWeighted(picture, 1 + SHARPEN, blurred, -SHARPEN, 0)
        found = _detect(sharpened, scale * DRAWN_UP, wanted) | found
    return dict(sorted(found.items()))


def is_mirrored(corners_px: Floats) -> bool:
    """Whether a marker that was found is seen in a mirror."""
    return signed_area(corners_px) < 0


def has_border(image: Image, marker: int, corners_px: Floats) -> bool:
    """Whether the paper just outside the black square is as white as the cells inside it."""
    middles, normals = _cell_edges(marker)
    to_picture = cv2.getPerspectiveTransform(UNIT_SQUARE.astype(np.float32), corners_px.astype(np.float32))
    points = middles + normals * BORDER_AT / MARKER_CELLS
    whiteness = sample(image, np.asarray(cv2.perspectiveTransform(points[None], to_picture)[0], np.float64))
    whiteness = whiteness.reshape(len(points), -1).min(axis=1)
    outer = np.abs(points).max(axis=1) > 0.5
    return bool(np.median(whiteness[outer]) > DIMMEST_BORDER * np.quantile(whiteness[~outer], 0.25))


def find_marker_near(image: Image, marker: int, expected_px: Floats, margin: float) -> Floats | None:
    """One marker's corners, looked for only within `margin` times its own size of where it should be."""
    side_px = float(np.ptp(expected_px, axis=0).max())
    low = np.maximum(expected_px.min(axis=0) - margin * side_px, 0).astype(int)
    high = np.maximum(expected_px.max(axis=0) + margin * side_px, 0).astype(int)
    window = image[low[1] : high[1], low[0] : high[0]]
    if min(window.shape[:2]) < 2 * SMALLEST_SIDE_PX:
        return None
    corners_px = find_markers(window, (marker,)).get(marker)
    return None if corners_px is None else corners_px + low


def marker_edges(image: Image, marker: int, corners_px: Floats, side_mm: float) -> Edges:
    """Every edge between a black cell and a white one, placed about the marker's own middle.

    Blur and glare make black areas look smaller. The inner edges face both ways, so with them the fit can tell
    that from the marker's true size.
    """
    middles, normals = _cell_edges(marker)
    to_picture = cv2.getPerspectiveTransform(UNIT_SQUARE.astype(np.float32) * side_mm, corners_px.astype(np.float32))
    cell_mm = side_mm / MARKER_CELLS
    return measure_edges(image, to_picture, middles * side_mm, normals, EDGE_REACH * cell_mm, 0.6 * cell_mm)


def cell_widths_px(edges: Edges, corners_px: Floats) -> Floats:
    """How many pixels one of the marker's cells spans across each of its edges. A low camera makes some very thin."""
    steps_px = np.linalg.lstsq(UNIT_SQUARE, corners_px - corners_px.mean(axis=0), rcond=None)[0] / MARKER_CELLS
    return np.asarray(np.abs(edges.normal_px @ steps_px.T).max(axis=1))


def _detect(picture: Image, scale: Floats, wanted: Collection[int]) -> dict[int, list[Floats]]:
    """The markers that read once the picture is this many times as wide and as tall."""
    if min(picture.shape) * scale[0] < SMALLEST_SIDE_PX:
        return {}
    if (scale != 1).any():
        method = cv2.INTER_AREA if scale[1] < 1 else cv2.INTER_CUBIC
        picture = cv2.resize(picture, None, fx=scale[0], fy=scale[1], interpolation=method)
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = 11
    settings.adaptiveThreshWinSizeMax = 35
    settings.adaptiveThreshWinSizeStep = 24
    settings.minMarkerPerimeterRate = 4 * SMALLEST_SIDE_PX * max(scale[0], 1) / max(picture.shape)
    settings.minMarkerDistanceRate = 0.05  # Or the rim of the white margin can hide the marker inside it.
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    corners, ids, rejected = cv2.aruco.ArucoDetector(with_mirror_images(), settings).detectMarkers(picture)
    read = [(int(code), quad[0]) for code, quad in zip(() if ids is None else ids.ravel(), corners, strict=True)]
    # OpenCV can reject a large, clear marker that has smaller squares inside it.
    codes = {code for code, _ in read}
    read += [each for quad in rejected if (each := _read_large(picture, quad[0])) and each[0] not in codes]
    if not read:
        return {}
    mirrors, markers = split_codes([code for code, _ in read])
    quads = (np.array([quad for _, quad in read], np.float64) + 0.5) / scale - 0.5
    areas = np.array([signed_area(quad) for quad in quads])
    # A picture is mirrored or it is not, so the markers vote, by size. The rest are chance patterns, or tiles.
    ours = np.isin(markers, [*KIT_IDS, *wanted])
    mirrored = areas[ours & (mirrors == 1)].sum() > areas[ours & (mirrors == 0)].sum()
    found: dict[int, list[Floats]] = {}
    for each in np.argsort(-areas):
        if mirrors[each] == mirrored and markers[each] in wanted:
            found.setdefault(int(markers[each]), []).append(quads[each][MIRRORED_ORDER] if mirrored else quads[each])
    return found


def _read_large(picture: Image, quad: Floats) -> tuple[int, Floats] | None:
    """The code in a large quadrilateral, if it holds one exactly, and its corners from that code's top left."""
    if signed_area(quad) < LARGE_SIDE_PX**2:
        return None
    square = (UNIT_SQUARE * (1, -1) + 0.5) * MARKER_CELLS - 0.5
    to_cells = cv2.getPerspectiveTransform(quad.astype(np.float32), square.astype(np.float32))
    bits = cv2.threshold(cv2.warpPerspective(picture, to_cells, (MARKER_CELLS,) * 2), 0, 1, cv2.THRESH_OTSU)[1]
    inner = np.ascontiguousarray(bits[1:-1, 1:-1])
    is_known, code, turns = with_mirror_images().identify(inner, 0.0)
    return (code, np.roll(quad, turns, axis=0)) if is_known and bits.sum() == inner.sum() else None


def split_codes(codes: ArrayLike) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """For each code of `with_mirror_images`: 1 if it is a mirror image, and its marker's id."""
    return np.divmod(np.asarray(codes, np.int64), len(_dictionary().bytesList))


@cache
def with_mirror_images() -> cv2.aruco.Dictionary:
    """The dictionary's codes, and after them their mirror images."""
    plain = _dictionary()
    cells = [plain.generateImageMarker(marker, MARKER_CELLS) for marker in range(len(plain.bytesList))]
    mirrored = [cv2.aruco.Dictionary.getByteListFromBits(np.fliplr(each[1:-1, 1:-1]) // 255) for each in cells]
    return cv2.aruco.Dictionary(np.concatenate([plain.bytesList, *mirrored]), plain.markerSize, 0)


@cache
def _dictionary() -> cv2.aruco.Dictionary:
    return cv2.aruco.getPredefinedDictionary(getattr(cv2.aruco, DICTIONARY))


@cache
def _cell_edges(marker: int) -> tuple[Floats, Floats]:
    """The middle of each cell side that parts black from white, and the direction from black to white."""
    white = np.pad(_dictionary().generateImageMarker(marker, MARKER_CELLS) > 0, 1, constant_values=True)
    middles, normals = [], []
    for row, column in np.argwhere(~white):
        for down, right in ((0, 1), (0, -1), (1, 0), (-1, 0)):
            if white[row + down, column + right]:
                x, y = column - 0.5 + right / 2, row - 0.5 + down / 2
                middles.append((x / MARKER_CELLS - 0.5, 0.5 - y / MARKER_CELLS))
                normals.append((right, -down))
    return np.array(middles), np.array(normals, dtype=np.float64)
