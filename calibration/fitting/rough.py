"""A rough camera from the corners of whatever markers show. It is quick, and takes any lens at any slant."""

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from calibration.arrays import Floats, unit
from calibration.camera_model import Camera, composed
from calibration.fitting.solve import first_guess, place_of, placed, usual_focal_px
from calibration.markers.detect import UNIT_SQUARE
from calibration.markers.layout import CORNER_IDS, CORNER_MARKER_MM, SHEET_CENTRES_MM, SHEET_IDS, SHEET_MARKER_MM

WIDE_START = 0.5  # Of the usual focal length: the search also starts from a lens of about 110 degrees.
# What a departure from the usual lens costs, in pixels of miss for each unit: of the focal length's logarithm, of
# `fisheye`, and of the aspect's logarithm. They decide only what the markers leave open.
LENS_COSTS_PX = np.array([8.0, 5.0, 15.0])
MOST_STEPS = 40  # A sound kit takes about ten.

Page = tuple[Floats, Floats]  # The corners of one page's markers about its own middle, and in the picture.


def rough_camera(size_px: tuple[int, int], found: Mapping[int, Floats], scale: float = 1.0) -> Camera:
    """The camera that sees these markers of a kit printed at `scale`, to within a few per cent.

    The axes are the centre sheet's if it shows. Otherwise they lie in the middle of the corner markers.
    """
    from scipy.optimize import least_squares

    pages = [(UNIT_SQUARE * CORNER_MARKER_MM * scale, found[marker]) for marker in CORNER_IDS if marker in found]
    if sheet := [marker for marker in SHEET_IDS if marker in found]:
        own_mm = np.concatenate([UNIT_SQUARE * SHEET_MARKER_MM + SHEET_CENTRES_MM[marker] for marker in sheet])
        pages.append((own_mm * scale, np.concatenate([found[marker] for marker in sheet])))
    usual_px = usual_focal_px(size_px)
    starts = [first_guess(size_px, *page, usual_px * share) for page in pages for share in (1, WIDE_START)]
    start = min(starts, key=lambda camera: float(np.abs(_misses_px(camera, pages)).sum()))

    def camera_at(terms: Floats) -> Camera:
        pitch, roll, rise, zoom, fisheye, stretch = np.clip(terms, -3, 3).tolist()
        return replace(
            start,
            rotation=composed(np.array([pitch, roll, 0]), np.array(start.rotation)),
            position_mm=(0, 0, abs(start.position_mm[2]) * math.exp(rise + zoom)),
            focal_px=start.focal_px * math.exp(zoom),
            fisheye=fisheye,
            aspect=math.exp(stretch),
        )

    def costs(terms: Floats) -> Floats:
        lens = np.add(terms[3:], (math.log(start.focal_px / usual_px), 0, 0))
        return np.concatenate([_misses_px(camera_at(terms), pages), lens * LENS_COSTS_PX])

    camera = camera_at(least_squares(costs, np.zeros(6), x_scale="jac", ftol=1e-3, max_nfev=MOST_STEPS).x)
    if sheet:
        own_mm, seen_px = pages[-1]
        middle_mm = own_mm.mean(axis=0)
        x, y, turn = place_of(own_mm - middle_mm, camera.to_mm(seen_px))
        return camera.recentred(placed(-middle_mm, (x, y, turn)), turn)
    return _between(camera, np.array([camera.to_mm(seen_px).mean(axis=0) for _, seen_px in pages]))


def _misses_px(camera: Camera, pages: list[Page]) -> Floats:
    """How far the markers' corners are from where they would be, with each page laid where it fits best."""
    seen_px = np.concatenate([seen for _, seen in pages])
    on_table = np.split(camera.to_mm(seen_px), np.cumsum([len(own) for own, _ in pages])[:-1])
    owns = [own - own.mean(axis=0) for own, _ in pages]
    laid_mm = [placed(own, place_of(own, at)) for own, at in zip(owns, on_table, strict=True)]
    return np.ravel(camera.to_px(np.concatenate(laid_mm)) - seen_px)


def _between(camera: Camera, middles_mm: Floats) -> Camera:
    """With the origin between the corner markers, and east along their long side: right or up in the picture."""
    centre_mm = middles_mm.mean(axis=0)
    east = np.linalg.svd(middles_mm - centre_mm)[2][0]
    if len(middles_mm) == len(CORNER_IDS):  # On a square table every direction is as long, so go by its sides.
        ring = middles_mm[np.argsort(np.angle((middles_mm - centre_mm) @ (1, 1j)))]
        sides = ring[:2] - ring[1:3] + ring[[3, 0]] - ring[2:]
        east = unit(sides[np.linalg.norm(sides, axis=1).argmax()])
    right, down = np.diff(camera.to_px([centre_mm, centre_mm + east]), axis=0)[0]
    east = east if right > down else -east
    return camera.recentred(centre_mm, math.atan2(east[1], east[0]))
