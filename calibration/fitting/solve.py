"""The least-squares fit of one camera to things of known shape that lie on the table."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from calibration.arrays import Floats
from calibration.camera_model import Camera
from calibration.markers.edges import Edges

Place = tuple[float, float, float]  # x and y in millimetres, and the turn in radians.

# Priors on the lens. From straight above, a picture cannot tell a long lens far off
# from a wide one close by, and these decide. Lengths on the table do not depend on the choice.
USUAL_FOCAL = 0.66  # Of the picture's diagonal: 74 degrees, between a phone's main camera and a webcam.
FOCAL_DOUBT = 0.2  # As a share of it. Two of these take in 53 to 97 degrees.
CENTRE_DOUBT = 0.005  # Of the diagonal.
DISTORTION_DOUBT = 0.1
SECOND_TERM = 0.5  # Of that. Small lenses often bulge near the middle and pinch at the rim.

EDGE_DOUBT_PX = 0.15  # How well one edge is measured in a fair picture.
CAMERA_TERMS = 13  # Five for a usual lens, six for the pose, and then `fisheye` and the aspect.
DRAWS = 60  # Cameras drawn from the fit's uncertainty, enough to state an error to one figure.
NUDGE = 0.01  # The cameras that fit lie along a curve, which only a short straight step stays on.


@dataclass(frozen=True)
class Observation:
    """One marker's or sheet's edges, as measured in one picture."""

    edges: Edges
    loose: int | None = None  # The marker's id, if its place is to be found. Otherwise `edges` are in table axes.
    printed: bool = True  # Whether its edges face both ways, so that the swelling of white can be taken out.
    trust: Floats | None = None  # Each edge's miss counts for this share of its size. Otherwise each counts whole.
    bends: Floats | None = None  # Edges x 3 x flaws: how each flaw that the fit allows for moves each edge, in mm.

    def misses_px(self, expected_px: Floats) -> Floats:
        """How far each edge is from where a camera puts it, as the fit counts that."""
        misses = self.edges.misses_px(expected_px)
        trust = np.ones(len(misses)) if self.trust is None else self.trust
        return np.asarray(trust * (misses - self.printed * (misses @ trust**2) / (trust @ trust)))


@dataclass(frozen=True)
class Priors:
    """How far the camera may lie from the first guess, as standard deviations. Zero holds a term fixed."""

    focal: float = FOCAL_DOUBT
    centre: float = CENTRE_DOUBT
    distortion: float = DISTORTION_DOUBT
    fisheye: float = 0.0
    aspect: float = 0.0  # As a share of it.
    position_mm: float = math.inf
    edge_px: float = EDGE_DOUBT_PX
    flaws: tuple[float, ...] = ()  # How large each of the observations' `bends` may be.


@dataclass(frozen=True)
class Solution:
    """The best camera, and how well it fits."""

    camera: Camera
    places: dict[int, Place]
    misses_px: list[float]  # The root-mean-square residual of each observation.
    misfit: float  # The sum of all misses and departures from the first guess, in squared standard deviations.
    terms: Floats = field(repr=False)  # As `Adjustment` counts them.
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


def usual_focal_px(size_px: tuple[int, int]) -> float:
    """The focal length to assume of a camera, until its picture shows otherwise."""
    return USUAL_FOCAL * math.hypot(*size_px)


def first_guess(size_px: tuple[int, int], at_mm: Floats, seen_px: Floats, focal_px: float | None = None) -> Camera:
    """A camera with a usual lens, posed so that four or more points appear about where they were seen."""
    focal_px = focal_px or usual_focal_px(size_px)
    centre_px = ((size_px[0] - 1) / 2, (size_px[1] - 1) / 2)
    lens = np.array([[focal_px, 0, centre_px[0]], [0, focal_px, centre_px[1]], [0, 0, 1]])
    world = np.column_stack([at_mm, np.zeros(len(at_mm))])
    # A picture's y runs down and the table's up, so a camera reverses every turn, unless it is mirrored.
    mirrored = bool(np.linalg.det((at_mm - at_mm.mean(axis=0)).T @ seen_px) > 0)
    if mirrored:
        seen_px = seen_px * (-1, 1) + (size_px[0] - 1, 0)
    _, rotation, shift = cv2.solvePnP(world, np.ascontiguousarray(seen_px), lens, np.zeros(4))
    position = -np.asarray(cv2.Rodrigues(rotation)[0]).T @ shift
    return Camera(size_px, focal_px, centre_px, (0.0, 0.0), _triple(rotation), _triple(position), mirrored)


class Adjustment:
    """One fit's unknowns, as a vector of departures from the first guess: camera, loose markers' places, flaws."""

    def __init__(
        self, guess: Camera, observations: Sequence[Observation], places: Mapping[int, Place], is_placed: bool
    ):
        """`is_placed` says that the camera's position is known. If not, heights grow with the focal length.

        From overhead, a longer lens higher up sees the same. Counted so, those cameras lie on a straight line,
        along which the search is quick.
        """
        self._is_placed = is_placed
        self._guess, self._observations, self._loose = guess, observations, list(places)
        camera = np.r_[0, 0, 0, guess.distortion, guess.rotation, guess.position_mm, guess.fisheye, 0]
        self._start = np.r_[camera, np.ravel([*places.values()])]
        self._ends = np.cumsum([len(observation.edges) for observation in observations])[:-1]

    def spreads(self, priors: Priors) -> Floats:
        """Each term's prior standard deviation."""
        lens = [priors.focal, priors.centre, priors.centre, priors.distortion, priors.distortion * SECOND_TERM]
        pose = [math.inf] * 3 + [priors.position_mm] * 3
        places = [math.inf] * 3 * len(self._loose)
        if all(observation.loose is not None for observation in self._observations):
            places[:3] = 0, 0, 0  # Something must say where the axes are.
        return np.array([*lens, *pose, priors.fisheye, priors.aspect, *places, *priors.flaws])

    def terms_for(self, camera: Camera, flaws: int) -> Floats:
        """The terms of a camera that differs from the first guess only by its lens, and by the height to match."""
        terms = np.zeros(len(self._start) + flaws)
        terms[0] = math.log(camera.focal_px / self._guess.focal_px)
        terms[11:13] = camera.fisheye - self._guess.fisheye, math.log(camera.aspect / self._guess.aspect)
        return terms

    def camera(self, terms: Floats) -> Camera:
        """The camera that these terms describe."""
        guess, values = self._guess, self._start[:CAMERA_TERMS] + terms[:CAMERA_TERMS]
        x, y = (guess.centre_px + values[1:3] * math.hypot(*guess.size_px)).tolist()
        values[10] *= self.rise(terms)
        distortion = (float(values[3]), float(values[4]))
        pose = _triple(values[5:8]), _triple(values[8:11])
        lens = float(values[11]), guess.aspect * _factor(terms[12])
        focal_px = guess.focal_px * _factor(terms[0])
        return Camera(guess.size_px, focal_px, (x, y), distortion, *pose, guess.mirrored, *lens)

    def rise(self, terms: Floats) -> float:
        """The factor on every height."""
        return 1.0 if self._is_placed else _factor(terms[0])

    def places(self, terms: Floats) -> dict[int, Place]:
        """Where they put the loose markers."""
        values = (self._start + terms[: len(self._start)])[CAMERA_TERMS:]
        return dict(zip(self._loose, map(_triple, values.reshape(-1, 3)), strict=True))

    def flaws(self, terms: Floats) -> Floats:
        """How much of each flaw they hold."""
        return terms[len(self._start) :]

    def misses_px(self, terms: Floats) -> list[Floats]:
        """For each observation, each edge's reprojection error under these terms."""
        places, flaws = self.places(terms), self.flaws(terms)
        at_mm, heights_mm = [], []
        for observation in self._observations:
            moves_mm = np.zeros((len(observation.edges), 3)) if observation.bends is None else observation.bends @ flaws
            own_mm = observation.edges.at_mm + moves_mm[:, :2]
            at_mm.append(own_mm if observation.loose is None else placed(own_mm, places[observation.loose]))
            heights_mm.append(moves_mm[:, 2])
        expected_px = self.camera(terms).to_px(np.concatenate(at_mm), np.concatenate(heights_mm) * self.rise(terms))
        expected = np.split(expected_px, self._ends)
        return [observation.misses_px(px) for observation, px in zip(self._observations, expected, strict=True)]

    def solve(self, priors: Priors, near: Floats | None = None) -> Solution:
        """The best terms, searched for from `near`, or else from the first guess."""
        from scipy.optimize import least_squares  # Slow to import, and most games never need it.

        spreads = self.spreads(priors)
        free = spreads > 0
        start = np.zeros(len(spreads)) if near is None else near * free

        def terms_at(steps: Floats) -> Floats:
            terms = start.copy()
            terms[free] += steps
            return terms

        def costs(steps: Floats) -> Floats:
            terms = terms_at(steps)
            scaled = np.concatenate(self.misses_px(terms)) / priors.edge_px
            return np.concatenate([softened(scaled), terms[free] / spreads[free]])

        best = least_squares(costs, np.zeros(free.sum()), method="lm", x_scale="jac", ftol=1e-6, max_nfev=3000)
        terms = terms_at(best.x)
        misses = self.misses_px(terms)
        roughness = max(1.0, _rms(np.concatenate(misses)) / priors.edge_px)
        _, strengths, directions = np.linalg.svd(best.jac, full_matrices=False)
        draws = np.random.default_rng(0).standard_normal((DRAWS, len(best.x))) / np.maximum(strengths, 1e-9)
        nudged = [self.camera(terms_at(best.x + NUDGE * roughness * draw)) for draw in draws @ directions]
        return Solution(self.camera(terms), self.places(terms), [*map(_rms, misses)], 2 * best.cost, terms, nudged)


def solve(
    guess: Camera, observations: Sequence[Observation], priors: Priors, places: Mapping[int, Place] = {}
) -> Solution:
    """Adjust the camera, and the loose markers' places, until the edges appear where they were seen."""
    return Adjustment(guess, observations, places, priors.position_mm < math.inf).solve(priors)


def softened(misses: Floats) -> Floats:
    """Misses in standard deviations, with the large ones shrunk: a smudged edge must not drag the fit."""
    return np.asarray(misses / (1 + (misses / 3) ** 2) ** 0.25)


def _factor(logarithm: float) -> float:
    return math.exp(min(max(logarithm, -3), 3))


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))


def _triple(values: cv2.typing.MatLike) -> tuple[float, float, float]:
    x, y, z = np.ravel(values).tolist()
    return x, y, z
