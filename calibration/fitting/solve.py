"""The least-squares fit of one camera to things of known shape that lie on the table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import cv2
import numpy as np

from calibration.arrays import Floats
from calibration.camera_model import Camera
from calibration.markers.edges import Edges

Place = tuple[float, float, float]  # x and y in millimetres, and the turn in radians.

# What is believed of a lens before the picture speaks. From straight above, a picture cannot tell a long lens far off
# from a wide one close by, and these decide. Lengths on the table do not depend on the choice.
USUAL_FOCAL = 0.66  # Of the picture's diagonal: 74 degrees, between a phone's main camera and a webcam.
FOCAL_DOUBT = 0.2  # As a share of it. Two of these take in 53 to 97 degrees.
CENTRE_DOUBT = 0.005  # Of the diagonal.
DISTORTION_DOUBT = 0.1
SECOND_TERM = 0.5  # Of that. Small lenses often bulge near the middle and pinch at the rim.

EDGE_DOUBT_PX = 0.15  # How well one edge is measured in a fair picture.
LENS_TERMS, POSE_TERMS = 5, 6
DRAWS = 60  # Cameras drawn from the fit's uncertainty, enough to state an error to one figure.
NUDGE = 0.01  # The cameras that fit lie along a curve, which only a short straight step stays on.


@dataclass(frozen=True)
class Sight:
    """One thing's edges in one picture."""

    edges: Edges
    loose: int | None = None  # The marker's id, if its place is to be found. Otherwise `edges` are in table axes.
    printed: bool = True  # Whether its edges face both ways, so that the swelling of white can be taken out.


@dataclass(frozen=True)
class Doubts:
    """How far the camera may lie from the first guess, as standard deviations. No doubt holds a term fixed."""

    focal: float = FOCAL_DOUBT
    centre: float = CENTRE_DOUBT
    distortion: float = DISTORTION_DOUBT
    position_mm: float = math.inf
    edge_px: float = EDGE_DOUBT_PX


@dataclass(frozen=True)
class Solution:
    """The best camera, and how well it fits."""

    camera: Camera
    places: dict[int, Place]
    misses_px: list[float]  # The root-mean-square miss of each sight.
    misfit: float  # The sum of all misses and departures from the first guess, in squared standard deviations.
    nudged: list[Camera] = field(repr=False)  # Each lies NUDGE of the way to another camera that fits about as well.


def placed(points_mm: Floats, place: Place) -> Floats:
    """A thing's own points, in table axes."""
    x, y, turn = place
    cos, sin = math.cos(turn), math.sin(turn)
    return np.asarray(points_mm @ np.array([[cos, sin], [-sin, cos]]) + (x, y))


def place_of(own_mm: Floats, table_mm: Floats) -> Place:
    """The place that best carries points about a thing's own middle to where they lie."""
    middle = table_mm.mean(axis=0)
    turn = np.angle(np.vdot(own_mm @ (1, 1j), (table_mm - middle) @ (1, 1j)))
    return float(middle[0]), float(middle[1]), float(turn)


def first_guess(size_px: tuple[int, int], at_mm: Floats, seen_px: Floats, focal_px: float | None = None) -> Camera:
    """A camera with a usual lens, posed so that four or more points appear about where they were seen."""
    focal_px = focal_px or USUAL_FOCAL * math.hypot(*size_px)
    centre_px = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    lens = np.array([[focal_px, 0, centre_px[0]], [0, focal_px, centre_px[1]], [0, 0, 1]])
    world = np.column_stack([at_mm, np.zeros(len(at_mm))])
    _, rotation, shift = cv2.solvePnP(world, np.ascontiguousarray(seen_px), lens, np.zeros(4))
    position = -np.asarray(cv2.Rodrigues(rotation)[0]).T @ shift
    return Camera(size_px, focal_px, centre_px, (0.0, 0.0), _triple(rotation), _triple(position))


def solve(guess: Camera, sights: Sequence[Sight], doubts: Doubts, places: Mapping[int, Place] = {}) -> Solution:
    """Adjust the camera, and the loose markers' places, until the edges appear where they were seen."""
    from scipy.optimize import least_squares  # Slow to import, and most games never need it.

    spreads = np.array(
        [doubts.focal, doubts.centre, doubts.centre, doubts.distortion, doubts.distortion * SECOND_TERM]
        + [math.inf] * 3
        + [doubts.position_mm] * 3
        + [math.inf] * 3 * len(places)
    )
    free = spreads > 0
    diagonal_px = math.hypot(*guess.size_px)
    start = np.array([0, 0, 0, *guess.distortion, *guess.rotation, *guess.position_mm, *np.ravel([*places.values()])])

    def unpack(steps: Floats) -> tuple[Camera, dict[int, Place]]:
        terms = start.copy()
        terms[free] += steps
        x, y = (guess.centre_px + terms[1:3] * diagonal_px).tolist()
        camera = replace(
            guess,
            focal_px=guess.focal_px * math.exp(np.clip(terms[0], -3, 3)),
            centre_px=(x, y),
            distortion=(float(terms[3]), float(terms[4])),
            rotation=_triple(terms[5:8]),
            position_mm=_triple(terms[8:11]),
        )
        return camera, dict(zip(places, map(_triple, terms[LENS_TERMS + POSE_TERMS :].reshape(-1, 3)), strict=True))

    ends = np.cumsum([len(sight.edges) for sight in sights])[:-1]

    def misses_px(steps: Floats) -> list[Floats]:
        camera, now = unpack(steps)
        at_mm = [s.edges.at_mm if s.loose is None else placed(s.edges.at_mm, now[s.loose]) for s in sights]
        expected = np.split(camera.to_px(np.concatenate(at_mm)), ends)
        misses = [sight.edges.misses_px(px) for sight, px in zip(sights, expected, strict=True)]
        return [miss - miss.mean() if sight.printed else miss for sight, miss in zip(sights, misses, strict=True)]

    def costs(steps: Floats) -> Floats:
        scaled = np.concatenate(misses_px(steps)) / doubts.edge_px
        softened = scaled / (1 + (scaled / 3) ** 2) ** 0.25  # A smudged edge must not drag the fit.
        return np.concatenate([softened, steps / spreads[free]])

    best = least_squares(costs, np.zeros(free.sum()), method="lm", x_scale="jac", ftol=1e-6, max_nfev=3000)
    misses = misses_px(best.x)
    roughness = max(1.0, _rms(np.concatenate(misses)) / doubts.edge_px)
    _, strengths, directions = np.linalg.svd(best.jac, full_matrices=False)
    draws = np.random.default_rng(0).standard_normal((DRAWS, len(best.x))) / np.maximum(strengths, 1e-9) @ directions
    nudged = [unpack(best.x + NUDGE * roughness * draw)[0] for draw in draws]
    return Solution(*unpack(best.x), [_rms(miss) for miss in misses], 2 * float(best.cost), nudged)


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _triple(values: cv2.typing.MatLike) -> tuple[float, float, float]:
    x, y, z = np.ravel(values).tolist()
    return x, y, z
