"""Fitting a kit that may be flawed: pages printed at different sizes, paper that curls, or an unusual lens or picture.

A fit that assumes a perfect kit can absorb a flaw into the lens's distortion, and be far out while its edges agree.
So each likely combination of flaws is weighed by its evidence (Bayesian model averaging, on the linearised fit).
The likeliest gives the camera, and all of them together give the error to state.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from calibration.arrays import Floats
from calibration.camera_model import Camera
from calibration.fitting.solve import (
    DISTORTION_DOUBT,
    NUDGE,
    Adjustment,
    Observation,
    Place,
    Priors,
    Solution,
    placed,
    softened,
    usual_focal_px,
)
from calibration.markers.layout import CORNER_IDS, SHEET_CENTRES_MM, SHEET_IDS

# The flaws, in the order of the fit's terms. A raised corner marker looks just like a larger one, so it has no height.
CORNER_SIZE, SHEET_HEIGHT = 0, 1  # Shared by all the corner markers, and by all the sheet's.
OWN_FLAWS = 7  # Then, for each marker of the kit, those that `_bends` lists.
FIRST_OWN = {marker: 2 + OWN_FLAWS * n for n, marker in enumerate((*CORNER_IDS, *SHEET_IDS))}
FLAWS = 2 + OWN_FLAWS * len(FIRST_OWN)

# Standard deviations of each flaw, when it is there.
MISPRINT = 0.05  # "Fit to page" gives 90 to 97 %.
CURLED_CORNER = (0.015, 0.1, 0.1, 2.0, 2.0, 2.0, 0.01)  # Size, two slopes, three bows in mm, and stretch.
CURLED_SHEET = (8.0, 0.15, 0.15, 1.5, 1.5, 0.02, 0.02)  # Height in mm, two slopes, two shifts in mm, two stretches.
RAISED_MM = 12.0
SLIGHT = 0.15  # Of a curl: what paper that has been handled keeps.
USUAL_LENS = Priors()
ODD_LENS = Priors(distortion=3 * DISTORTION_DOUBT)  # It bulges or pinches.
WIDE_LENS = Priors(focal=0.6)  # A phone's, whose picture has been straightened.
FISHEYE = Priors(focal=0.6, fisheye=0.8)
STRETCH = 0.15  # From a few per cent, to a picture of 4:3 that is drawn out to 16:9.

ROUGH_PX = 2.0  # The first fit trusts the edges only this far, so that a flaw cannot drag the lens to an extreme.
LOOSE = 1e3  # Stands for a term about which nothing is assumed.
STEP = 1e-6  # For derivatives.
DRAWS = 200
WEIGHINGS = 8  # A large flaw moves the fit far enough for the weighing to be done again. Two or three usually do.
REFUTED, REFUTED_PX = 1.2, 0.03  # A kind of lens is ruled out if its misses are so many times another's, and this more.


@dataclass(frozen=True)
class KitFit:
    """The best fit of a kit, and the flaws that it found."""

    solution: Solution
    corner_sizes: dict[int, float]  # Each corner marker's size, over what the centre sheet's size implies.
    sheet_lift_mm: float  # The height of the centre sheet's highest marker.
    corner_bows_mm: dict[int, float]  # How far from flat each corner marker is.
    corners_px: dict[int, Floats]  # Where the fit puts each corner marker's corners.


def fit_kit(
    rough: Camera,
    observations: Sequence[tuple[int, Observation]],
    places: Mapping[int, Place],
    own_mm: Floats,
    scale: float,
) -> KitFit:
    """Fit the markers' edges. `own_mm` is a corner marker's square, and `scale` the kit's printed size."""
    bent = [
        replace(observation, bends=_bends(marker, observation.edges.at_mm, scale))
        for marker, observation in observations
    ]
    adjustment = Adjustment(_with_usual_lens(rough), bent, places, is_placed=False)
    has_sheet = any(marker in SHEET_IDS for marker, _ in observations)
    hypotheses = _hypotheses(list(places), has_sheet)
    any_lens = replace(FISHEYE, aspect=STRETCH, edge_px=ROUGH_PX)
    first = _priors(any_lens, misprint=(MISPRINT * has_sheet, 0))
    solution, tried_before = adjustment.solve(first, adjustment.terms_for(rough, FLAWS)), set[Priors]()
    while True:  # It ends on a weighing, so that the draws lie about the solution.
        weights, means, factors = _weigh(adjustment, solution.terms, hypotheses)
        likeliest = hypotheses[int(weights.argmax())][1]
        if likeliest in tried_before or len(tried_before) == WEIGHINGS:
            break
        tried_before.add(likeliest)
        tried = adjustment.solve(likeliest, means[int(weights.argmax())])
        if likeliest.fisheye or _mean_miss_px(tried) < REFUTED * _mean_miss_px(solution) + REFUTED_PX:
            solution = tried
        else:  # From overhead, a plain lens can promise to fit a fisheye's picture, in the linearised fit alone.
            hypotheses = [each for each in hypotheses if replace(each[1], flaws=()) != replace(likeliest, flaws=())]
    terms = solution.terms
    random = np.random.default_rng(0)
    draws = []
    for hypothesis in np.searchsorted(weights.cumsum(), (np.arange(DRAWS) + 0.5) / DRAWS):
        spreads, factor = factors[hypothesis]
        draws.append(means[hypothesis] + spreads * np.linalg.solve(factor, random.standard_normal(len(terms))))
    solution = replace(solution, nudged=[adjustment.camera(terms + NUDGE * (draw - terms)) for draw in draws])

    flaws, rise = adjustment.flaws(terms), adjustment.rise(terms)
    moves = {marker: _bends(marker, own_mm, scale) @ flaws * (1, 1, rise) for marker in places}
    return KitFit(
        solution,
        {marker: 1 + flaws[CORNER_SIZE] + flaws[FIRST_OWN[marker]] for marker in places},
        rise * max(flaws[SHEET_HEIGHT] + flaws[FIRST_OWN[marker]] for marker in SHEET_IDS),
        {marker: float(np.ptp(np.r_[move[:, 2], 0])) for marker, move in moves.items()},
        {
            marker: solution.camera.to_px(placed(own_mm + move[:, :2], solution.places[marker]), move[:, 2])
            for marker, move in moves.items()
        },
    )


def _mean_miss_px(solution: Solution) -> float:
    return float(np.sqrt(np.mean(np.square(solution.misses_px))))


def _with_usual_lens(camera: Camera) -> Camera:
    """The camera about which the priors lie. A longer lens is further off."""
    focal_px, (x, y, z) = usual_focal_px(camera.size_px), camera.position_mm
    return replace(camera, focal_px=focal_px, fisheye=0, aspect=1, position_mm=(x, y, z * focal_px / camera.focal_px))


def _bends(marker: int, at_mm: Floats, scale: float) -> Floats:
    """How each flaw moves these points of one marker: points x (east, north, up) x flaws."""
    bends = np.zeros((len(at_mm), 3, FLAWS))
    x, y = (at_mm - np.multiply(SHEET_CENTRES_MM.get(marker, (0, 0)), scale)).T
    none, one = np.zeros_like(x), np.ones_like(x)
    if marker in CORNER_IDS:
        bends[:, :2, CORNER_SIZE] = at_mm
        bows = [(none, none, bow / 50**2) for bow in (x * x, y * y, x * y)]  # In mm at the marker's rim.
        own = [(x, y, none), (none, none, x), (none, none, y), *bows, (x, -y, none)]
    else:
        bends[:, 2, SHEET_HEIGHT] = 1
        lifts = [(none, none, one), (none, none, x), (none, none, y)]
        own = [*lifts, (one, none, none), (none, one, none), (x, none, none), (none, y, none)]
    bends[:, :, FIRST_OWN[marker] : FIRST_OWN[marker] + OWN_FLAWS] = np.transpose(own)
    return bends


def _priors(
    lens: Priors, misprint: tuple[float, float], curls: Mapping[int, float] = {}, raised: float = 0, sheet: float = 0
) -> Priors:
    """`misprint` is of all the corner markers alike, and of each. The rest are multiples of the usual flaw."""
    corners = np.outer([curls.get(marker, 0) for marker in CORNER_IDS], CURLED_CORNER)
    corners[:, 0] = np.hypot(corners[:, 0], misprint[1])
    flaws = np.r_[misprint[0], RAISED_MM * raised, corners.ravel(), np.tile(CURLED_SHEET, len(SHEET_IDS)) * sheet]
    return replace(lens, flaws=tuple(flaws))


def _hypotheses(corners: list[int], has_sheet: bool) -> list[tuple[float, Priors]]:
    """Each combination of flaws, and its prior odds against a perfect kit."""
    misprints = [(1, (0.0, 0.0)), (0.05, (MISPRINT, 0.0)), (0.02, (0.0, MISPRINT))]
    curls = [(1, {}), (0.3, dict.fromkeys(corners, SLIGHT)), (0.05, dict.fromkeys(corners, 1.0))]
    curls += [(0.01, {marker: 2.0}) for marker in corners]
    sheets = [(1, (0, 0)), (0.3, (SLIGHT, SLIGHT)), (0.05, (1, 1)), (0.02, (1, 0))]  # The last lies on a mat or book.
    if not has_sheet:  # Then nothing shows whether the corner markers are all too small alike.
        misprints, sheets = misprints[::2], sheets[:1]
    lenses = [(1, USUAL_LENS), (0.1, ODD_LENS), (0.3, WIDE_LENS), (0.05, FISHEYE)]
    lenses += [(0.01, replace(USUAL_LENS, aspect=STRETCH)), (0.002, replace(FISHEYE, aspect=STRETCH))]
    return [
        (a * b * c * d, _priors(lens, misprint, curl, *sheet))
        for (a, misprint), (b, curl), (c, sheet), (d, lens) in product(misprints, curls, sheets, lenses)
    ]


def _weigh(
    adjustment: Adjustment, terms: Floats, hypotheses: list[tuple[float, Priors]]
) -> tuple[Floats, list[Floats], list[tuple[Floats, Floats]]]:
    """Each hypothesis's posterior probability, its best terms, and how sure they are.

    The last is the priors' spreads, and the upper Cholesky factor of the precision in units of those.
    """
    from scipy.linalg import cho_solve, cholesky

    misses = np.concatenate(adjustment.misses_px(terms))
    slopes = np.transpose([np.concatenate(adjustment.misses_px(terms + step)) for step in STEP * np.eye(len(terms))])
    slopes = (slopes - misses[:, None]) / STEP
    # What no flaw explains is the picture's own noise, and shows which edges are smudged.
    left = misses - slopes @ np.linalg.lstsq(slopes, misses, rcond=1e-6)[0]
    noise_px = max(Priors().edge_px, float(np.sqrt(np.mean(left**2))))
    trust = softened(np.abs(left) / noise_px + STEP) / (np.abs(left) + STEP * noise_px)
    slopes = slopes * trust[:, None]
    wanted = slopes @ terms - misses * trust
    scores, means, factors = [], [], []
    normal, pull = slopes.T @ slopes, slopes.T @ wanted
    for odds, priors in hypotheses:
        spreads = np.minimum(adjustment.spreads(priors), LOOSE)
        factor = cholesky(normal * np.outer(spreads, spreads) + np.eye(len(terms)), check_finite=False)
        deviations = cho_solve((factor, False), spreads * pull, check_finite=False)
        misfit = np.sum((slopes @ (spreads * deviations) - wanted) ** 2) + deviations @ deviations
        scores.append(math.log(odds) - misfit / 2 - np.log(np.diag(factor)).sum())
        means.append(spreads * deviations)
        factors.append((spreads, factor))
    weights = np.exp(np.array(scores) - max(scores))
    return weights / weights.sum(), means, factors
