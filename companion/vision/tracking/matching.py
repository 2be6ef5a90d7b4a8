"""Which figure is which, by kind, size and the fewest moves.

Costs are negative log likelihoods: a reading that costs one more is about a third as likely.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from itertools import combinations

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from companion.vision.detection.shapes.classifier import FROG
from companion.vision.tracking.silhouettes import is_reshaped
from companion.vision.types import Detection, Point, Tracked

SURE = 0.5  # The confidence of a detection that is likelier to be a figure than not.
NUDGE_MM = (
    18  # A sleeve's push, as measured. Costs go by the square of a distance up to here, and then by its logarithm...
)
NUDGE_COST = 1.0  # ...so that one move and a nudge is likelier than two moves.
PUT_BACK_MM = 60  # A figure carried further than this is bound to look different.
LONG_MOVE_MM = 330  # Four fingers.
WHOLE = 0.8  # A spot with this much of a figure's area is no mere part of it.
FROG_MM = 10  # The radius of the smallest figure.
STAY_MM = 3.5  # Two readings of a figure that has not moved lie this close.
SCREENED_MM = 9  # Or this close, if only a part of it shows.
STAY_BONUS = 4.0  # Another figure is seldom set down in exactly the same place.
GROWTH = 0.25  # The spread of the logarithm of an outline's area, as a figure turns and the light falls otherwise.
SHRINKAGE = 0.35  # Crumpling makes it smaller, and nothing makes it larger.
SIZE_RATIO = 2.5  # Two views of one figure differ in area by less than this.
SAME_THING = 0.15  # Of the larger outline.
SCREENED_SHARE = 0.6
LIMB_MM = 12  # A leg too thin to show may be this long.
TOLD_SIZE_COST = 2.0  # The outline of a figure that the camera has never seen may be only a usual size.
LEAST_KIND_CHANCE = 0.03  # A crumpled figure may look like any kind.
OTHER_ARMY_COST = 9.0  # In a hard shadow, one paper can pass for another.
WEAK_COST = 2.5  # For each factor of e by which a detection's confidence falls short.
ELIMINATED_COST = 1.5  # The living move more often than the dead.
FOUND_REWARD = 15.0  # A match that costs more than this is less likely than that the figure has left the table.
DOUBT_COST = 1.0  # Two readings closer than this both fit.


class TrackState(Enum):
    """What is known of a figure's last place."""

    THERE = auto()
    SOUGHT = auto()  # Its place is bare.
    BLOCKED = auto()  # A hand is at work over its place.
    COVERED = auto()  # Something lies at rest over its place, perhaps the figure itself, unrecognised.
    GONE = auto()


ELSEWHERE_COST = {TrackState.SOUGHT: 0.0, TrackState.BLOCKED: 3.0, TrackState.COVERED: 3.0, TrackState.GONE: 4.0}


@dataclass(frozen=True, eq=False)
class Spot:
    """A detection in millimetres alone, which stays true when the camera is bumped."""

    detection: Detection
    centre_mm: Point
    screen_mm: NDArray[np.float64]  # The part of the table that it screens from the camera.
    t: float
    by_arm: bool = False

    @cached_property
    def shape(self) -> shapely.Polygon:
        return shapely.MultiPoint(self.detection.outline_mm).convex_hull

    @cached_property
    def area_mm2(self) -> float:
        return max(float(self.shape.area), 1.0)

    def of_a_size(self, other: "Spot") -> bool:
        return 1 / SIZE_RATIO < self.area_mm2 / other.area_mm2 < SIZE_RATIO

    def overlaps(self, other: "Spot") -> bool:
        """Whether the two are readings of one thing. A frog between a crab's legs is not the crab."""
        return bool((self.shape & other.shape).area > SAME_THING * max(self.area_mm2, other.area_mm2))

    def may_be_part_of(self, other: "Spot") -> bool:
        """Whether it could be the other's claw or wing tip."""
        return other.area_mm2 > SIZE_RATIO * self.area_mm2 and other.shape.distance(self.shape) < LIMB_MM

    def adjoins(self, other: "Spot") -> bool:
        """Whether the two touch, if only in the picture: a low camera puts a raised head far behind its body."""
        one, two = (shapely.MultiPoint(spot.screen_mm).convex_hull for spot in (self, other))
        return bool(min(self.shape.distance(other.shape), one.distance(two)) <= LIMB_MM)

    def screens(self, other: "Spot") -> bool:
        """Whether it hides the other's place from the camera, without standing square on it."""
        front, behind = (shapely.MultiPoint(spot.screen_mm).convex_hull for spot in (self, other))
        hidden = (front & behind).area > SCREENED_SHARE * behind.area
        return hidden and other.may_be_part_of(self) and not self.shape.buffer(-LIMB_MM).contains(other.shape.centroid)

    def beside_an_arm(self) -> "Spot":
        """The same spot, known to lie against something that may hide a part of it."""
        return replace(self, by_arm=True)


@dataclass(eq=False)
class Track:
    """One figure, and how it looked when it was last seen."""

    id: str
    army: str
    kind: str
    spot: Spot
    state: TrackState = TrackState.THERE
    unseen_t: float = 0.0  # When it stopped being THERE.
    sought_t: float = 0.0  # When its place was first seen without it.
    carried: bool = False  # A hand has been near ever since.
    eliminated: bool = False
    pose: int = 0
    replaced: bool = False  # Little of its place looks as it did, so whatever stands there now was put there.
    screened: bool = False  # Still there, but in a part of the picture that is moving.
    looks: dict[str, float] = field(default_factory=dict)  # The kinds that the finder has been taking it for.

    def see(self, spot: Spot) -> None:
        """It stands here."""
        scores, kept = spot.detection.scores, 0.6 if self.looks else 0.0
        self.looks |= {kind: kept * self.looks.get(kind, 0) + (1 - kept) * score for kind, score in scores.items()}
        if not self.stays_at(spot):
            near = math.dist(spot.centre_mm, self.spot.centre_mm) < PUT_BACK_MM
            self.pose += near and is_reshaped(self.spot.detection.look, spot.detection.look)
            self.spot = spot
        self.state = TrackState.THERE

    def stays_at(self, spot: Spot) -> bool:
        """Whether the spot is just another reading of the figure as it was."""
        moved_mm = math.dist(spot.centre_mm, self.spot.centre_mm)
        if self.replaced or moved_mm > SCREENED_MM:
            return False
        if abs(math.log(spot.area_mm2 / self.spot.area_mm2)) < GROWTH:
            return moved_mm < STAY_MM
        return self.kind == FROG  # Frogs are not crumpled: a neighbour screens it, or is taken for a part of it.

    def is_whole(self, spot: Spot) -> bool:
        """Whether the spot is surely a figure, and large enough to be all of this one."""
        large = not self.looks or spot.area_mm2 > WHOLE * self.spot.area_mm2
        return large and spot.detection.confidence >= SURE

    def tracked(self) -> Tracked:
        hidden = self.screened or self.state is not TrackState.THERE
        return Tracked(
            self.id, self.army, self.kind, self.spot.centre_mm, self.spot.detection.outline_mm, hidden, self.pose
        )


def told_spot(figure: Tracked) -> Spot:
    """The spot of a figure that the game knows of and the camera has not seen."""
    shape = shapely.MultiPoint(figure.outline_mm).convex_hull | shapely.Point(figure.centre_mm).buffer(FROG_MM, 2)
    shape = shape.convex_hull
    outline_mm = figure.outline_mm or tuple(shape.exterior.coords)
    detection = Detection(figure.army, figure.kind, (0, 0), (), figure.centre_mm, outline_mm)
    return Spot(detection, figure.centre_mm, np.array(shape.exterior.coords), 0.0)


def _softened(deviations: float, beyond: float) -> float:
    """Half the square, but growing only as a straight line far out."""
    return deviations**2 / 2 if deviations < beyond else beyond * (deviations - beyond / 2)


def cost(track: Track, spot: Spot) -> float:
    """How unlikely it is that this spot is this figure."""
    if spot.t < track.unseen_t:  # Both were in view at once.
        return math.inf
    seen, moved_mm = spot.detection, math.dist(track.spot.centre_mm, spot.centre_mm)
    total = NUDGE_COST * min(moved_mm / NUDGE_MM, 1) ** 2 + math.log(max(moved_mm / NUDGE_MM, 1))
    growth = math.log(spot.area_mm2 / track.spot.area_mm2)
    if track.kind == FROG and spot.of_a_size(track.spot):  # So few pixels say too little to tell frogs apart by.
        growth /= 2
    unlike = _softened(growth / GROWTH, 2) if growth > 0 else _softened(-growth / SHRINKAGE, 1.5)
    total += unlike if track.looks else min(unlike, TOLD_SIZE_COST)
    if seen.scores:
        like_itself = sum(score * track.looks.get(kind, 0) for kind, score in seen.scores.items())
        total -= math.log(max(seen.scores.get(track.kind, 0), like_itself, LEAST_KIND_CHANCE))
    total -= WEAK_COST * math.log(max(seen.confidence, 1e-3))
    if seen.army not in (track.army, track.spot.detection.army):
        total += OTHER_ARMY_COST
    if track.stays_at(spot):
        return total - STAY_BONUS
    hidden = track.state in (TrackState.BLOCKED, TrackState.COVERED) or (
        track.eliminated and track.state is TrackState.GONE
    )
    if spot.by_arm and (not track.is_whole(spot) or (hidden and moved_mm > PUT_BACK_MM)):
        return math.inf  # It may be only a part of something that sticks out, or a fold of the sleeve.
    if hidden and seen.confidence < SURE:
        return math.inf  # It takes more than a doubtful spot to move a figure that has a good reason to be unseen.
    return total + ELSEWHERE_COST[track.state] + ELIMINATED_COST * track.eliminated


def match(tracks: Sequence[Track], spots: Sequence[Spot]) -> dict[Track, Spot]:
    """The likeliest reading of the whole. Figures and spots may both be left over."""
    if not tracks or not spots:
        return {}
    gains = np.minimum(np.array([[cost(track, spot) for spot in spots] for track in tracks]) - FOUND_REWARD, 0)
    pairs = zip(*linear_sum_assignment(gains), strict=True)
    return {tracks[row]: spots[column] for row, column in pairs if gains[row, column] < 0}


def doubts(matched: dict[Track, Spot]) -> list[tuple[str, str]]:
    """The pairs of moved figures that fit about as well the other way round."""
    moved = [(track, spot) for track, spot in matched.items() if not track.stays_at(spot)]
    return [
        (one.id, other.id)
        for (one, here), (other, there) in combinations(moved, 2)
        if one.army == other.army
        and not (one.eliminated and other.eliminated)
        and cost(one, there) + cost(other, here) - cost(one, here) - cost(other, there) < DOUBT_COST
    ]
