"""Finding a plain sheet of paper in a picture, and the camera that sees it so."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from calibration.arrays import Floats, Image, across, signed_area, size_of, unit
from calibration.errors import CalibrationError
from calibration.fitting.outlines import pale_shapes
from calibration.fitting.solve import Observation, Priors, Solution, first_guess, solve
from calibration.markers.detect import UNIT_SQUARE, find_markers
from calibration.markers.edges import Edges, measure_edges
from calibration.markers.layout import CORNER_IDS, PAPER_MM

POINTS_A_SIDE = 14
WAVE = 0.003  # Of its size: how far a real sheet's edge strays from a straight line.
WORST_MISFIT = 16.0  # Four standard deviations, squared: such a shape is not this paper through any likely lens.
STEEPEST_DEG = 65.0
CARD_SHARE = 0.3  # A corner marker covers 64 % of its card, and 16 % of a whole page.
EXIF_DOUBT = 0.04  # The lens is stated in whole millimetres, and focusing changes it.


@dataclass(frozen=True)
class Paper:
    """A sheet in a picture. The axes are about its middle, with north the way that is most nearly up."""

    solution: Solution
    corners_mm: Floats
    misfit: float  # How badly the shape suits this paper, in squared standard deviations.


def paper_size_mm(paper: str) -> tuple[float, float]:
    """The width and height of a paper with this name."""
    try:
        return PAPER_MM[paper.strip().lower()]
    except KeyError:
        raise CalibrationError(f"There is no paper size {paper!r}. Use {' or '.join(PAPER_MM)}.") from None


def lens_priors(focal_px: float | None) -> Priors:
    """What may be assumed of a lens. A phone that states its focal length has also straightened its photo."""
    return Priors(focal=EXIF_DOUBT, distortion=0.02) if focal_px else Priors()


def find_paper(image: Image, paper: str, focal_px: float | None = None) -> Paper | None:
    """The thing in the picture that looks most like a sheet of this size, if anything does."""
    size_mm = paper_size_mm(paper)
    whiteness = np.minimum.reduce(cv2.split(image))  # Wood, skin and cloth are all dark in at least one colour.
    # A corner marker's card is pale and four-sided too.
    markers_px = find_markers(image, CORNER_IDS).values()
    best, best_odds = None, 0.0
    for look, corners_px in pale_shapes(whiteness):
        if look < best_odds:
            break
        if any(_is_card_of(corners_px, marker_px) for marker_px in markers_px):
            continue
        for lying_mm in (size_mm, size_mm[::-1]):
            found = _fit(whiteness, UNIT_SQUARE * lying_mm, corners_px, focal_px)
            if found and (odds := look * math.exp(-found.misfit / 6)) > best_odds:
                best, best_odds = found, odds
    return best


def _is_card_of(shape_px: Floats, marker_px: Floats) -> bool:
    within = cv2.pointPolygonTest(shape_px.astype(np.float32), marker_px.mean(axis=0).tolist(), False) > 0
    return within and abs(signed_area(marker_px) / signed_area(shape_px)) > CARD_SHARE


def _fit(whiteness: Image, corners_mm: Floats, corners_px: Floats, focal_px: float | None) -> Paper | None:
    guess = first_guess(size_of(whiteness), corners_mm, corners_px, focal_px)
    edges = _edges(whiteness, corners_mm, corners_px)
    if not guess.tilt_deg < STEEPEST_DEG or len(edges) < 2 * POINTS_A_SIDE:
        return None
    wave_px = max(0.2, WAVE * math.sqrt(cv2.contourArea(corners_px.astype(np.float32))))
    # Neighbouring points of one wavy edge are not independent: a whole side counts as about two.
    priors = replace(lens_priors(focal_px), edge_px=wave_px * math.sqrt(POINTS_A_SIDE / 2))
    for _ in range(2):  # The second time without the points that met an arm, or the cloth's pattern.
        solution = solve(guess, [Observation(edges, printed=False)], priors)
        misses_px = np.abs(edges.misses_px(solution.camera.to_px(edges.at_mm)))
        edges = edges.only(misses_px <= max(3 * float(np.median(misses_px)), wave_px))
    camera = solution.camera
    if np.abs(camera.to_px(corners_mm) - corners_px).max() > 0.05 * np.ptp(corners_px, axis=0).max():
        return None
    misfit = solution.misfit + 4 * (float(np.median(misses_px)) / wave_px) ** 2
    return Paper(solution, corners_mm, misfit) if misfit < WORST_MISFIT and camera.tilt_deg < STEEPEST_DEG else None


def _edges(whiteness: Image, corners_mm: Floats, corners_px: Floats) -> Edges:
    along = np.linspace(0.06, 0.94, POINTS_A_SIDE)[None, :, None]
    sides_mm = np.roll(corners_mm, -1, axis=0) - corners_mm
    at_mm = (corners_mm[:, None] + along * sides_mm[:, None]).reshape(-1, 2)
    inward = np.repeat(-across(unit(sides_mm)), POINTS_A_SIDE, axis=0)
    to_picture = cv2.getPerspectiveTransform(corners_mm.astype(np.float32), corners_px.astype(np.float32))
    return measure_edges(whiteness, to_picture, at_mm, inward, reach_mm=5.0, length_mm=14.0)
