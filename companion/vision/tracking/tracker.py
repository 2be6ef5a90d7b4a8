"""Following pieces of paper from one settled table to the next. It is given plain evidence, and never a picture."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from scipy.optimize import linear_sum_assignment

from companion.errors import CompanionError
from companion.vision.tracking.matching import LONG_MOVE_MM, NUDGE_MM, SURE, Spot, Track, TrackState, doubts, match
from companion.vision.types import Army, Tracked

STIRRED = 0.12  # A figure with less of itself changed than this has not moved: a neighbour's shadow fell on it.
REPLACED = 0.5  # With more changed than this, it has been picked up.
CARRY_S = 6.0  # While a hand that came with the change is near, a missing figure is taken to be in it for this long.
AWAITED = 0.25  # The confidence that it takes to be deployed, with a roster to vouch for it.
BEYOND_DOUBT = 0.9  # And that it takes beside an arm, where a fold of the sleeve may pass for a figure.
LEAST_CHANCE = 0.01  # Shape alone rules no kind out.


@dataclass(frozen=True)
class Place:
    """What one look shows of where a figure was last seen."""

    stirred: float = 0.0  # The share of it that has changed since it was last read.
    blocked: bool = False  # Something is moving at it.
    bare: bool = False  # It looks like the empty table, but for any figures found there.
    hand_near: bool = False  # A hand that could have taken the figure is still over the table.


@dataclass(frozen=True)
class Evidence:
    """One look at the table."""

    t: float
    places: Mapping[Track, Place]
    spots: Sequence[Spot] = ()  # Whatever may be a figure, apart from those known to be standing.
    spent: Sequence[Spot] = ()  # Loose spots of earlier looks whose places have changed or been read again.


class Tracker:
    """The pieces of one game. One is gone only when its place is seen bare: anything else there hides it."""

    def __init__(self, armies: Sequence[Army]) -> None:
        self.armies = tuple(armies)
        self.tracks: list[Track] = []
        self.loose: list[Spot] = []  # Seen on the table, and not yet known to be anybody.
        self.closed = False  # No figure is born any more.

    def figures(self) -> tuple[Tracked, ...]:
        """Those lying on the field."""
        return tuple(track.tracked() for track in self.tracks if track.state is not TrackState.GONE)

    @property
    def waiting(self) -> bool:
        """Whether a move seems to be half made, so that time alone may settle it."""
        return any(track.state is TrackState.SOUGHT for track in self.tracks)

    def track(self, figure_id: str) -> Track:
        for track in self.tracks:
            if track.id == figure_id:
                return track
        raise CompanionError(f"The camera knows no figure {figure_id}. Choose one that is marked on the table.")

    def restart(self, tracks: Iterable[Track]) -> None:
        """Know these figures and no others."""
        self.tracks, self.loose = list(tracks), []

    def update(self, evidence: Evidence) -> list[tuple[str, str]]:
        """Take one look at the table. Gives the pairs of figures that may be the other way round."""
        for track in self.tracks:
            _review(track, evidence.places[track], evidence.t)
        self.loose = [*(spot for spot in self.loose if spot not in evidence.spent), *evidence.spots]
        unseen = [track for track in self.tracks if track.state is not TrackState.THERE]
        matched = match(unseen, self.loose)
        lying = [track for track in self.tracks if track.state not in (TrackState.SOUGHT, TrackState.GONE)]
        neighbours = [*matched.values(), *(track.spot for track in lying if track not in matched)]
        if scraps := [spot for track, spot in matched.items() if _is_scrap(track, spot, neighbours)]:
            self.loose = [spot for spot in self.loose if spot not in scraps]
            matched = match(unseen, self.loose)

        carried = [track for track in unseen if _in_hand(track, matched.get(track), evidence)]
        taken = {track: spot for track, spot in matched.items() if track not in carried}
        unsure = doubts(taken)
        for track in unseen:
            if track in taken:
                track.see(taken[track])
            elif track.state is TrackState.SOUGHT and track not in carried:
                screened = any(spot.screens(track.spot) for spot in taken.values())
                track.state = TrackState.COVERED if screened else TrackState.GONE
        self.loose = [spot for spot in self.loose if spot not in taken.values()]
        if not self.closed:
            for army in self.armies:
                if not any(track.army == army.name for track in carried):
                    self._deploy(army)
        return unsure

    def _deploy(self, army: Army) -> None:
        """Give the army's loose spots the places that are left on its roster."""
        spots = [spot for spot in self.loose if spot.detection.army == army.name]
        spots = [spot for spot in spots if not spot.by_arm or spot.detection.confidence >= BEYOND_DOUBT]
        if army.roster:
            enlisted = Counter(track.kind for track in self.tracks if track.army == army.name)
            spots = [
                spot for spot in spots if spot.detection.confidence >= (SURE if spot.detection.unexplained else AWAITED)
            ]
            born = _filled(list((Counter(army.roster) - enlisted).elements()), spots)
        else:
            born = [(spot.detection.kind, spot) for spot in spots if spot.detection.confidence >= SURE]
        for kind, spot in sorted(born, key=lambda pair: (pair[0], -pair[1].centre_mm[1])):  # Numbered from the north.
            used = {track.id for track in self.tracks}
            name = next(name for number in count(1) if (name := f"{army.name}-{kind}-{number}") not in used)
            self.tracks.append(Track(name, army.name, kind, spot))
            self.tracks[-1].see(spot)
            self.loose = [other for other in self.loose if not other.overlaps(spot)]


def _filled(kinds: Sequence[str], spots: Sequence[Spot]) -> list[tuple[str, Spot]]:
    """The likeliest spot for each kind, leaving out any kind that no spot fits."""
    if not kinds or not spots:
        return []
    seen = [spot.detection for spot in spots]
    chances = [
        [each.confidence * (1.0 if each.kind == kind else each.scores.get(kind, 0)) for each in seen] for kind in kinds
    ]
    pairs = zip(*linear_sum_assignment(chances, maximize=True), strict=True)
    return [(kinds[row], spots[column]) for row, column in pairs if chances[row][column] > LEAST_CHANCE]


def is_in_question(track: Track, stirred: float) -> bool:
    """Whether a figure has to be looked for, given how much of its place has changed."""
    return track.state in (TrackState.SOUGHT, TrackState.COVERED) or (
        track.state is not TrackState.GONE and stirred >= STIRRED
    )


def _review(track: Track, place: Place, t: float) -> None:
    """Decide whether the figure can still be taken to stand where it did."""
    track.screened = place.blocked
    if not is_in_question(track, place.stirred):
        track.state = TrackState.THERE if track.state is TrackState.BLOCKED else track.state
        return
    if track.state is TrackState.THERE:
        track.unseen_t = t
    if track.state is TrackState.SOUGHT or (
        track.state is TrackState.COVERED and (place.blocked or place.stirred < STIRRED)
    ):
        return
    track.replaced = place.stirred > REPLACED and track.state is not TrackState.COVERED
    track.state = TrackState.BLOCKED if place.blocked else TrackState.SOUGHT if place.bare else TrackState.COVERED
    track.sought_t, track.carried = t, True


def _in_hand(track: Track, spot: Spot | None, evidence: Evidence) -> bool:
    """Whether the figure may be in the middle of a move, so that no reading of it is safe yet."""
    if spot is not None and track.state is TrackState.BLOCKED:
        return evidence.t - spot.t < CARRY_S
    # A doubtful spot elsewhere may be only a shadow, with the figure itself still under the hand.
    if spot is not None and (spot.detection.confidence >= SURE or track.stays_at(spot)):
        return False
    track.carried &= evidence.places[track].hand_near and evidence.t - track.sought_t < CARRY_S
    return track.state is TrackState.SOUGHT and track.carried and not track.eliminated


def _is_scrap(track: Track, spot: Spot, neighbours: Iterable[Spot]) -> bool:
    """Whether a spot beside a larger figure is likelier to be its claw than a figure come back, or from afar."""
    moved_mm = math.dist(track.spot.centre_mm, spot.centre_mm)
    lifted = track.state is TrackState.SOUGHT or (track.state is TrackState.GONE and not track.eliminated)
    if moved_mm < NUDGE_MM or (lifted and not track.eliminated and moved_mm < LONG_MOVE_MM):
        return False
    if lifted and track.is_whole(spot):
        return False
    return any(spot.may_be_part_of(other) and other.detection.army == spot.detection.army for other in neighbours)
