"""Matching the pieces that have left their places with the paper that has arrived, by look.

Costs are negative log likelihoods: a reading that costs one more is about a third as likely.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.special import logit

from companion.vision.detection.shapes.classifier import FOLDS
from companion.vision.tracking.arrivals import Arrivals
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.cutting import at_wads, heaps, necks, peelings
from companion.vision.tracking.piece import PUT_BACK_MM, Piece, stands_clear
from companion.vision.tracking.places import STIRRED
from companion.vision.tracking.sight import NO_DOT, Sight
from companion.vision.tracking.silhouettes import is_reshaped
from companion.vision.tracking.top_view import MM_PER_PX

LIFTED_REWARD = 10.0  # A piece whose place is bare has been taken off, if no match costs less than this.
COVERED_REWARD = 7.0  # One whose place is covered may well be there still.
RETURN_REWARD = 4.5  # One that was gone needs a far better match to come back.
WAD_SPREAD = 0.24  # In the logarithm of a wad's area, from one view to the next.
FOLD_SPREAD = 0.3  # And of a fold's from above, which grows with the slant.
COLOUR_SPREAD = 12.0  # In levels, of a piece's mean tint.
LEAST_KIND_CHANCE = 0.1  # A crumpled figure may look like any kind.
STEP_MM = 40  # Beyond this, a move twice as long is half as likely.
PEEL_COST = 4.5  # Of cutting a blob at all, since one figure would explain that it is there...
SUREST_SHAPE = 4.0  # ...give or take this much, for whether it has one figure's shape.
HEAPED = 1.3  # A knot of wads may hold this many times as many as its area shows.
CUT_COST = 1.5  # Of two moved friends' touching...
SEAM_COST = 8.0  # ...and of a piece's having no outline of its own, in proportion.
JOIN_MM = 25  # Two scraps of one figure, parted by a neighbour or a thin limb, lie nearer than this.
HIDING_COST = 6.0  # From straight above, where one figure seldom hides another, for each factor of e that is hidden.
SCRAP_COST = 8.0  # Small scraps of an army's colour are common, and whole figures' worth are not.
WAD_MM2 = 700  # A large wad. No fold is crumpled smaller.
CRUMPLED_COST = 5.0  # Of a fold's being put back in any smaller shape.
LEAST_SHARE = 0.2  # Of a piece, that must show for it to be matched.


class _Cut(NamedTuple):
    cost: float
    parts: list[Blob]
    is_dotted: bool = False  # The pixel network has marked every part as a wad.


Cuts = Callable[[Blob, tuple[float, ...]], list[_Cut]]


class _Reading(NamedTuple):
    cost: float  # Of its matches...
    matched: dict[Piece, Blob]
    cutting: float  # ...and of the cuts and joins that made its blobs.
    blobs: list[Blob]

    @property
    def total(self) -> float:
        return self.cost + self.cutting


class Matcher:
    """For one picture."""

    def __init__(self, arrivals: Arrivals) -> None:
        self._arrivals, self._sight = arrivals, arrivals.sight
        self._stays = arrivals.stays | arrivals.view.cards
        # Caching the bound methods would make a cycle, which holds these pictures until a garbage collection.
        self._unlikenesses: dict[tuple[Piece, Blob], float] = {}
        self._costs: dict[tuple[Piece, Blob], float] = {}
        self._cuts = cache(lambda blob, radii_mm: list(_cuts(arrivals.sight, blob, radii_mm)))

    def unlikeness(self, piece: Piece, blob: Blob) -> float:
        """How unlike a piece a blob looks."""
        if (piece, blob) not in self._unlikenesses:
            self._unlikenesses[piece, blob] = self._unlikeness(piece, blob)
        return self._unlikenesses[piece, blob]

    def match(self, rewards: Mapping[Piece, float], blobs: list[Blob]) -> tuple[dict[Piece, Blob], list[Blob]]:
        """The likeliest blob for each piece, and those left over. Blobs are cut and joined to fit."""
        pieces = [piece for piece in rewards if piece.awaited or not piece.gone]
        first = _Reading(*self._assigned(rewards, blobs), 0.0, blobs)
        # The best reading with each number of blobs is carried on, so a bold cut cannot crowd out two modest ones.
        best, waiting = {len(blobs): first}, {len(blobs)} if pieces else set()
        while waiting:
            waiting.remove(count := min(waiting))
            reading = best[count]
            good = ((p, b) for p, b in reading.matched.items() if self._cost(p, b) < COVERED_REWARD)
            fits = {blob: piece for piece, blob in good if self.unlikeness(piece, blob) < RETURN_REWARD}
            for extra, other in _revisions(pieces, reading.blobs, fits, self._cuts):
                revised = _Reading(*self._assigned(rewards, other), reading.cutting + extra, other)
                if revised.total < min(reading.total, best.get(len(other), reading).total):
                    best[len(other)] = revised
                    waiting.add(len(other))
        _, matched, _, blobs = min(best.values(), key=lambda reading: reading.total)
        return matched, [blob for blob in blobs if blob not in matched.values()]

    def miscut(self, standing: Sequence[Piece], stranger: Blob) -> tuple[Piece, Piece] | None:
        """The piece that paper of nobody's must be, and the friend from whose paper it was cut in error."""
        gains = {
            (piece, friend): sum(self.unlikeness(each, each.blob) for each in (piece, friend))
            - self.unlikeness(friend, friend.blob | piece.blob)
            - self.unlikeness(piece, stranger)
            for piece, friend in permutations([each for each in standing if not each.figure.hidden], 2)
            if math.dist(piece.blob.middle, friend.blob.middle) * MM_PER_PX < PUT_BACK_MM
            and piece.blob.gap_mm(friend.blob) < JOIN_MM / 4
            and self.unlikeness(piece, stranger) < RETURN_REWARD
        }
        best = max(gains, key=gains.__getitem__, default=None)
        return best if best and gains[best] > 0 else None

    def rest_of(self, piece: Piece, blobs: Sequence[Blob]) -> Blob | None:
        """The blob that is more of a piece that has not moved, and shows now that a neighbour has."""
        lacking_mm2 = HEAPED * piece.whole.area_mm2 - piece.blob.area_mm2
        near = [blob for blob in blobs if blob.area_mm2 < lacking_mm2 and piece.blob.gap_mm(blob) < JOIN_MM / 2]
        best = min(near, key=lambda blob: self.unlikeness(piece, piece.blob | blob), default=None)
        return (
            best
            if best and self.unlikeness(piece, piece.blob | best) < self.unlikeness(piece, piece.blob) + 1
            else None
        )

    def _assigned(self, rewards: Mapping[Piece, float], blobs: Sequence[Blob]) -> tuple[float, dict[Piece, Blob]]:
        pieces = list(rewards)
        if not pieces or not blobs:
            return 0.0, {}
        costs = np.array([[self._cost(piece, blob) - rewards[piece] for blob in blobs] for piece in pieces])
        gains = np.minimum(costs, 0)
        pairs = [pair for pair in zip(*linear_sum_assignment(gains), strict=True) if gains[pair] < 0]
        return float(sum(gains[pair] for pair in pairs)), {pieces[n]: blobs[k] for n, k in pairs}

    def _cost(self, piece: Piece, blob: Blob) -> float:
        if (piece, blob) not in self._costs:
            self._costs[piece, blob] = self._match_cost(piece, blob)
        return self._costs[piece, blob]

    def _match_cost(self, piece: Piece, blob: Blob) -> float:
        if blob.area_mm2 < LEAST_SHARE * min(piece.whole.area_mm2, 2 * WAD_MM2):
            return math.inf
        if blob.area_mm2 * LEAST_SHARE > piece.whole.area_mm2:
            return math.inf
        within_thing = self._arrivals.things[blob.ring(2).index].mean()  # A mug's pattern, say, or a marker's margin.
        if piece.gone:  # It may be the rim or the shadow of what has not moved, or a marker that was pushed.
            place = SEAM_COST * float(self._stays[blob.index].mean() + self._stays[blob.ring(2).index].mean())
        elif self._arrivals.news_in(blob) < STIRRED and piece.blob.gap_mm(blob) > JOIN_MM:
            return math.inf  # That paper lay there already.
        else:
            place = math.log1p(math.dist(piece.blob.middle, blob.middle) * MM_PER_PX / STEP_MM)
        is_offcut = blob.cut_from is not None and blob.ball is None
        if piece.is_wad and (is_offcut or self._arrivals.is_left_over(blob)):  # It may be a friend's limb.
            place -= min(self._sight.odds_of_a_wad(blob), 0)
        short = SCRAP_COST * max(1 - blob.area_mm2 / min(piece.whole.area_mm2, WAD_MM2), 0) ** 2
        look = self.unlikeness(piece, blob)
        if not (piece.gone or piece.is_wad) and place < 1 and blob.area_mm2 < piece.whole.area_mm2:
            look = min(look, CRUMPLED_COST) if stands_clear(blob, self._sight.solid) else look
        return look + place + short + SEAM_COST * float(within_thing)

    def _unlikeness(self, piece: Piece, blob: Blob) -> float:
        was, whole = piece.whole, piece.seen_as(blob, self._sight.solid)
        spread = WAD_SPREAD if piece.is_wad else FOLD_SPREAD * (1 + math.sin(was.shape.slant) ** 2 / 2)
        growth = math.log(whole.area_mm2 / was.area_mm2)
        sprawl = 2 * math.log(whole.size_mm / was.size_mm) - growth
        recoloured = self._sight.colour(blob) - piece.colour
        tint = math.hypot(recoloured.std(), recoloured.mean() / 3)  # Turning to the lamp changes its brightness most.
        cost = _softened(growth / spread) + _softened(sprawl / spread) + _softened(tint / COLOUR_SPREAD)
        if piece.figure.kind in FOLDS:
            kinds, known = whole.reading.folds, was.reading.folds
            cost -= math.log(max(kinds[piece.figure.kind], sum(kinds[k] * known[k] for k in FOLDS), LEAST_KIND_CHANCE))
        return cost + (1 + HIDING_COST * math.cos(was.shape.slant) ** 2) * abs(math.log(whole.area_mm2 / blob.area_mm2))


def _softened(deviations: float) -> float:
    """Half the square, but growing only as a straight line far out."""
    deviations = abs(deviations)
    return float(deviations**2 / 2 if deviations < 2 else 2 * deviations - 2)


def _revisions(
    pieces: Sequence[Piece], blobs: list[Blob], fits: Mapping[Blob, Piece], cuts: Cuts
) -> Iterator[tuple[float, list[Blob]]]:
    """Each way to cut one blob or join two, and what that costs. `fits` has the blobs that are well matched."""
    lost = len(pieces) - len(fits)
    radii_mm = tuple(sorted(math.sqrt(piece.whole.area_mm2 / math.pi) for piece in pieces if piece.is_wad))
    smallest_mm2 = min(piece.whole.area_mm2 for piece in pieces)
    grown = [blob for blob, piece in fits.items() if blob.area_mm2 > piece.whole.area_mm2 + smallest_mm2 / 2]
    # A wad that has grown may be two, even with no piece lost, since a scrap may have been taken for the other.
    doubtful = blobs if lost > 0 else [blob for blob in grown if fits[blob].is_wad]
    for blob in (each for each in doubtful if each.area_mm2 > smallest_mm2):
        # A fold that fits hides no wad, unless it has grown and was not crumpled.
        # Otherwise the network is believed as far as it knew the match for one figure.
        single = _single_odds(blob)
        if match := fits.get(blob):
            is_whole = not match.is_wad and all(piece.is_wad or piece in fits.values() for piece in pieces)
            if is_whole and blob in grown:
                is_near = math.dist(match.blob.middle, blob.middle) * MM_PER_PX < PUT_BACK_MM
                is_whole = is_near and is_reshaped(match.whole.shape, blob.shape)
            single = SUREST_SHAPE if is_whole else single - min(_single_odds(match.whole), 0)
        for cost, parts, is_dotted in cuts(blob, radii_mm):
            if is_dotted or len(parts) <= max(lost + (blob in fits), 2):
                cost += min(single, 0) if is_dotted else single  # Wads in line have one wad's outline.
                yield PEEL_COST + cost, [*(b for b in blobs if b is not blob), *parts]
    for one, other in combinations(blobs, 2):
        spare = one not in fits or other not in fits
        if spare and (gap := one.gap_mm(other) / JOIN_MM) * math.cos(one.shape.slant) < 1:
            yield gap, [*(b for b in blobs if b not in (one, other)), one | other]


def _cuts(sight: Sight, blob: Blob, radii_mm: tuple[float, ...]) -> Iterator[_Cut]:
    """The ways to part a blob, if wads of these sizes may be in it, each with its cost."""
    guesses, counted = list(necks(blob)), math.inf
    if radii_mm:
        usual_mm, wads = radii_mm[len(radii_mm) // 2], sight.wads(blob)
        for odds, parts in at_wads(blob, wads, radii_mm):
            cost = CUT_COST * (len(parts) - 1) - odds
            yield _Cut(cost, parts, cost < 0 and all(part.ball for part in parts))
        room = blob.area_mm2 / (math.pi * usual_mm**2)
        most = min(round(HEAPED * room), len(radii_mm))
        guesses += heaps(blob, range(max(most - 2, 2), most + 1), radii_mm)
        guesses += peelings(blob, usual_mm)
        counted = len(wads) if wads and room < HEAPED * (len(wads) + 1) else counted
    for parts in guesses:
        seams = sorted(_seam(part, blob) for part in parts)[1:]
        unseen = max(len(parts) - counted, 0)
        yield _Cut(NO_DOT * unseen + sum(CUT_COST + SEAM_COST / 2 * seam for seam in seams), parts)


def _single_odds(blob: Blob) -> float:
    several = blob.reading.chances["frogs"] + blob.reading.chances["huddle"]
    return float(np.clip(logit(1 - min(several, 1)), -SUREST_SHAPE, SUREST_SHAPE))


def _seam(part: Blob, blob: Blob) -> float:
    """The share of a part's outline that lies within the blob that it was cut from."""
    ring = part.ring(1).pixels
    return float(np.isin(ring @ (1, 1 << 16), blob.pixels @ (1, 1 << 16)).mean())
