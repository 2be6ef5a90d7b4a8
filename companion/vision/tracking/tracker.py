"""Following figures from one settled table to the next. It sees detections, never pictures."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from typing import Protocol

from companion.errors import CompanionError
from companion.vision.tracking.deployment import choose
from companion.vision.tracking.matching import LONG_MOVE_MM, SIZE_RATIO, Spot, Track, TrackState, doubts, match
from companion.vision.types import Army, Tracked

STIRRED = 0.12  # A figure with less of itself changed than this has not moved: a neighbour's shadow fell on it.
REPLACED = 0.5  # With more changed than this, it has been picked up.
CARRY_S = 6.0  # While a hand is near, a missing figure is taken to be in it for this long.
SURE = 0.5  # The confidence that it takes to be deployed without a roster to vouch for it.
ROOM_FOR_TWO = 0.9  # A spot with this share of two figures' area may be both.
WHOLE = 0.8  # A spot with this much of a figure's area is no mere scrap.
APART_MM = 15  # No two figures' centres lie closer.


class Evidence(Protocol):
    """What one look at the table can tell about a place."""

    t: float

    def stirred(self, spot: Spot) -> float:
        """The share of it that has changed since it was last read."""

    def blocked(self, spot: Spot) -> bool:
        """Whether a hand, or anything moving, is at it."""

    def covered(self, spot: Spot) -> bool:
        """Whether something that is no figure lies over it."""

    def hand_near(self, spot: Spot) -> bool:
        """Whether a hand that could have taken it is still over the table."""

    def spots(self, standing: Sequence[Track], sought: Sequence[Track]) -> list[Spot]:
        """Whatever may be a figure in the places that have changed, apart from those known to be standing."""

    def traces(self, like: Spot, army: str, known: Sequence[Spot]) -> list[Spot]:
        """Patches of one spot's colour in the places that have changed, apart from those known."""


class Tracker:
    """The figures of one game."""

    def __init__(self, armies: Sequence[Army]) -> None:
        self.armies = tuple(armies)
        self.tracks: list[Track] = []
        self.closed = False  # No figure is born any more.
        self._loose: list[Spot] = []  # Seen on the table, and not yet known to be anybody.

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
        self.tracks, self._loose = list(tracks), []

    def update(self, view: Evidence) -> list[tuple[str, str]]:
        """Take one look at the table. Gives the pairs of figures that may be the other way round."""
        for track in self.tracks:
            _review(track, view)
        standing = [track for track in self.tracks if track.state is TrackState.THERE]
        unseen = [track for track in self.tracks if track.state is not TrackState.THERE]
        self._loose = [spot for spot in self._loose if view.stirred(spot) < STIRRED or view.blocked(spot)]
        self._loose += _distinct(view.spots(standing, [track for track in unseen if track.state is TrackState.SOUGHT]))

        matched = self._search(unseen, view)
        unfinished = {track.army for track in unseen if _in_hand(track, matched.get(track), view)}
        taken = {track: spot for track, spot in matched.items() if track.army not in unfinished or track.stays_at(spot)}
        unsure = doubts(taken)
        for track in unseen:
            if track in taken:
                track.see(taken[track])
            elif track.state is TrackState.SOUGHT and track.army not in unfinished:
                track.state = TrackState.GONE
        self._loose = [spot for spot in self._loose if spot not in taken.values()]
        if not self.closed:
            for army in self.armies:
                if army.name not in unfinished:
                    self._deploy(army, view)
        return unsure

    def _search(self, unseen: Sequence[Track], view: Evidence) -> dict[Track, Spot]:
        """Match the figures to spots, and try harder for each that is left over."""
        matched = match(unseen, self._loose)
        sought = [track for track in unseen if track.state is TrackState.SOUGHT]
        for track in sought:
            if track not in matched or matched[track].area_mm2 * SIZE_RATIO < track.spot.area_mm2:
                if not self._trace(track, matched, view) and track not in matched:
                    self._halve(track, matched)
                matched = match(unseen, self._loose)
        for track in sought:
            screened = track not in matched and any(spot.screens(track.spot) for spot in matched.values())
            if screened or (not (track in matched and track.stays_at(matched[track])) and view.covered(track.spot)):
                track.state = TrackState.COVERED
        matched = match(unseen, self._loose)
        scraps = [spot for track, spot in matched.items() if _is_scrap(track, spot, matched.values(), self._standing())]
        self._loose = [spot for spot in self._loose if spot not in scraps]
        return match(unseen, self._loose) if scraps else matched

    def _trace(self, missing: Track, matched: dict[Track, Spot], view: Evidence) -> bool:
        """Add any patch of the missing figure's colour that may be it, and say whether there was one."""
        others = [spot for track, spot in matched.items() if track is not missing]
        found = view.traces(missing.spot, missing.army, self._standing() + others)
        found = [spot for spot in found if spot.of_a_size(missing.spot) or missing.may_be_crumpled_to(spot)]
        self._loose = [spot for spot in self._loose if spot in others or not any(map(spot.overlaps, found))] + found
        return bool(found)

    def _halve(self, missing: Track, matched: dict[Track, Spot]) -> None:
        """Cut in two a spot that is large enough to be the missing figure as well."""
        for track, spot in matched.items():
            room = spot.area_mm2 / (track.spot.area_mm2 + missing.spot.area_mm2)
            alike = track.army == missing.army and track.spot.of_a_size(missing.spot)
            if track.looks and alike and room > ROOM_FOR_TWO:
                self._loose = [other for other in self._loose if other is not spot] + spot.halves()
                return

    def _standing(self) -> list[Spot]:
        return [track.spot for track in self.tracks if track.state is TrackState.THERE]

    def redeploy(self, view: Evidence) -> None:
        """Name everything on the table afresh."""
        self._loose += [track.spot for track in self.tracks if track.state is not TrackState.GONE]
        before, self.tracks = {track.spot: track for track in self.tracks}, []
        for army in self.armies:
            self._deploy(army, view)
        self.tracks = [replace(before.get(new.spot, new), id=new.id, kind=new.kind) for new in self.tracks]

    def _deploy(self, army: Army, view: Evidence) -> None:
        """Give the army's loose spots the places that are left on its roster."""
        spots = [spot for spot in self._loose if spot.detection.army == army.name]
        sure = [spot for spot in self._loose if spot.detection.confidence >= SURE]
        if army.roster:
            standing = self._standing()
            born = choose(
                self._vacancies(army),
                spots,
                [(track.kind, track.spot) for track in self.tracks if track.army == army.name],
                standing + sure,
                lambda like, taken: view.traces(like, army.name, [*standing, *taken]),
            )
        else:
            born = [(spot.detection.kind, spot) for spot in spots if spot in sure]
        self._enlist(army, born)

    def _vacancies(self, army: Army) -> list[str]:
        enlisted = Counter(track.kind for track in self.tracks if track.army == army.name)
        return list((Counter(army.roster) - enlisted).elements())

    def _enlist(self, army: Army, born: Sequence[tuple[str, Spot]]) -> None:
        for kind, spot in sorted(born, key=lambda pair: (pair[0], -pair[1].centre_mm[1])):  # Numbered from the north.
            used = {track.id for track in self.tracks}
            name = next(name for number in count(1) if (name := f"{army.name}-{kind}-{number}") not in used)
            self.tracks.append(Track(name, army.name, kind, spot))
            self.tracks[-1].see(spot)
            self._loose = [other for other in self._loose if not other.overlaps(spot)]


def _review(track: Track, view: Evidence) -> None:
    """Decide whether the figure can still be taken to stand where it did."""
    if track.state is TrackState.GONE:
        return
    stirred, blocked = view.stirred(track.spot), view.blocked(track.spot)
    track.screened = blocked
    if stirred >= STIRRED:
        if track.state is TrackState.THERE:
            track.unseen_t = view.t
        if track.state is not TrackState.SOUGHT and not (blocked and track.state is TrackState.COVERED):
            track.replaced = stirred > REPLACED and track.state is not TrackState.COVERED
            track.state, track.sought_t = TrackState.BLOCKED if blocked else TrackState.SOUGHT, view.t
    elif track.state is TrackState.BLOCKED:
        track.state = TrackState.THERE


def _in_hand(track: Track, spot: Spot | None, view: Evidence) -> bool:
    """Whether the figure may be in the middle of a move, so that no reading of its army is safe yet."""
    if spot is not None and track.state is TrackState.BLOCKED:
        return view.t - spot.t < CARRY_S
    # A doubtful spot elsewhere may be only a shadow, with the figure itself still under the hand.
    if spot is not None and (spot.detection.confidence >= SURE or track.stays_at(spot)):
        return False
    lately = track.state is TrackState.SOUGHT and view.t - track.sought_t < CARRY_S
    return lately and not track.buried and view.hand_near(track.spot)


def _distinct(spots: Sequence[Spot]) -> list[Spot]:
    """Of two pieces of one figure, only the better."""
    kept: list[Spot] = []
    for spot in sorted(spots, key=lambda spot: -spot.area_mm2 * spot.detection.confidence):
        rivals = [other for other in kept if other.detection.army == spot.detection.army]
        if all(math.dist(spot.centre_mm, other.centre_mm) > APART_MM for other in rivals):
            kept.append(spot)
    return kept


def _is_scrap(track: Track, spot: Spot, arrived: Iterable[Spot], standing: Iterable[Spot]) -> bool:
    """Whether a spot beside a larger figure is likelier to be its claw than a figure come back, or from afar."""
    whole = spot.detection.confidence >= SURE and spot.area_mm2 > WHOLE * track.spot.area_mm2
    near = math.dist(track.spot.centre_mm, spot.centre_mm) < LONG_MOVE_MM
    if track.state is not TrackState.GONE and (whole or near):
        return False
    neighbours = [*arrived, *(standing if spot.detection.confidence < SURE else ())]
    return any(map(spot.may_be_part_of, neighbours))
