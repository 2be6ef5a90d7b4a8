"""Explaining the blobs in a picture by the figures that are expected there.

Each piece of paper has odds of being one figure, and better odds if it looks like an expected figure that nothing else
accounts for. Blobs are cut, and pieces joined, for as long as that makes the whole likelier. Scores are log odds.
"""

import itertools
import math
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from companion.vision.detection.memory import Member, Memory, Sizes, View, view_of
from companion.vision.detection.palette import Palette
from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.detection.shapes import split
from companion.vision.detection.shapes.classifier import FOLDS, FROG, MODEL, is_low, kind_scores
from companion.vision.detection.shapes.piece import Piece, ramp
from companion.vision.imaging.masks import Array

# The odds of a piece that makes no sense as a figure.
SCRAP = 0.003
# A wad fills this much of the circle round it: at least, and usually.
ROUNDNESS = (0.25, 0.6)
# A wad's radius, from a pea's to a walnut's, until the army's own are known.
WAD_MM = (7.0, 17.0)
# The spread of the logarithm of a wad's radius: above the usual, and below, where a neighbour may hide some.
WAD_LARGER, WAD_SMALLER = 0.17, 0.3
# The odds of a fold that the shape network does not know, beside 1 for one that it does.
UNFAMILIAR = 0.2
# A fold shows at least this much paper, this many times a wad's, and this share of that of the army's usual fold.
LEAST_FOLD_MM2, LEAST_FOLD_WADS, LEAST_FOLD_SHARE = 300, 1.5, 0.3
# The spread of the logarithm of a fold's area from one view to the next: up, and down, since it may be crumpled.
FOLD_LARGER, FOLD_SMALLER = 0.3, 0.45
# The odds that an expected figure adds: a wad of its size, or a fold that the shape network names as it names that one.
EXPECTED = 30.0
# Two different folds overlap by about the first of these, and two views of one by the second, which has these odds.
OVERLAPS, SAME_FOLD = (0.84, 0.96), 400.0
# The odds that a declared figure is folded the players' own way, a frog too, so that any fold may be it.
OWN_WAY = 0.4
# The odds of a figure beyond those declared.
UNDECLARED = 0.135
# The chance that a confirmed figure is named as another kind than it was before.
MISNAMED = 0.05
# A piece counts as this many independent samples of its paper's colours.
COLOUR_SAMPLES = 3
# A cut or a join costs this much, and 1 more for each so many millimetres of seam or of gap.
CHANGE, SEAM_MM, GAP_MM = 0.8, 12.0, 6.0
LOW_SEAM_MM = 40.0  # Under a low camera figures overlap, so a long seam says little.
# Once the pieces are settled, one is taken for an expected figure even at a score this much below a stranger's.
LENIENCY = 3.5
# A paper wad in an army of foil frogs counts only if a frog is expected.
NOT_FOIL = 0.45


def _within(ratio: float, larger: float, smaller: float) -> float:
    """The odds of a size that is this many times the usual one."""
    return math.exp(-((math.log(ratio) / (larger if ratio > 1 else smaller)) ** 2) / 2)


class Candidate:
    """A piece, judged as one figure of its army."""

    def __init__(self, piece: Piece, sizes: Sizes) -> None:
        self.piece, self._sizes = piece, sizes
        first, second = [*(dot.strength for dot in piece.dots), 0.0, 0.0][:2]
        dotted = math.exp(piece.patch.guess.wad_odds(first - second))
        self._wad_of_any_size = dotted * ramp(piece.shape.roundness, ROUNDNESS) ** 2
        self.wad = self.as_wad(sizes.wad_mm)
        least_wads = LEAST_FOLD_WADS * math.pi * (sizes.wad_mm or 0) ** 2
        least_mm2 = max(
            LEAST_FOLD_MM2, min(least_wads, sizes.fold_mm2 or math.inf), LEAST_FOLD_SHARE * (sizes.fold_mm2 or 0)
        )
        self._large = 0.0 if piece.palette.foil else _within(min(piece.shape.area_mm2 / least_mm2, 1), 1, WAD_SMALLER)
        self.fold = 0.0
        if self.wad < 1 and self._large > SCRAP:
            self.fold = self._large * (1 - piece.clutter) * (UNFAMILIAR + (1 - UNFAMILIAR) * piece.reading.single)
        self.is_wad = self.wad > self.fold or piece.palette.foil
        self.score = math.log(max(self.wad, self.fold) + SCRAP)

    def as_wad(self, usual_mm: float | None) -> float:
        """The odds that it is a wad of about this radius."""
        radius_mm = self.piece.shape.radius_mm
        usual_mm = usual_mm or min(max(radius_mm, WAD_MM[0]), WAD_MM[1])
        return self._wad_of_any_size * _within(radius_mm / usual_mm, WAD_LARGER, WAD_SMALLER)

    @cached_property
    def view(self) -> View:
        return view_of(self.piece.shape, self.piece.reading.folds)

    @property
    def confidence(self) -> float:
        """That it is a figure, with nothing expected."""
        piece, foreign = self.piece, self.piece.share(PixelClass.OTHER)
        if self.is_wad:
            return piece.belief * (1 - foreign**2) * self.wad / (self.wad + UNFAMILIAR)
        return piece.belief * self._large * (1 - piece.clutter) * (1 - foreign / 2)

    @property
    def is_shapely(self) -> bool:
        """Whether it has the size and shape of a figure, or of a few that touch."""
        return self.wad > 1 or self.fold > UNFAMILIAR / 2

    @property
    def is_example(self) -> bool:
        """Whether to learn its army's colours and sizes from it, with nothing confirmed."""
        is_mixed = self.is_wad and self.piece.share(PixelClass.FOLD) > 1 / 2  # The dot is on a wad beside a fold.
        return self.piece.belief > 1 / 2 and self.is_shapely and not is_mixed

    @property
    def kinds(self) -> dict[str, float]:
        """The odds of each kind, with nothing expected."""
        folds = self.piece.reading.folds if self.fold else dict.fromkeys(FOLDS, 0.0)
        crumpled = 1 + self.piece.share(PixelClass.WAD)  # Where size leaves a doubt, the surface settles it.
        return {FROG: self.wad * crumpled + SCRAP * self.is_wad} | {
            kind: self.fold * chance for kind, chance in folds.items()
        }

    def as_member(self, member: Member) -> float:
        """The odds that it is this figure, by its size and shape."""
        if member.wad_mm:
            return EXPECTED * max(self.wad, self.as_wad(member.wad_mm))
        if member.view is None:
            own = self.wad + self.fold if member.kind == MODEL else self.kinds.get(member.kind, 0)
            return EXPECTED * (own + OWN_WAY * self.fold)
        if self.piece.palette.foil:
            return 0.0
        sized = _within(self.piece.shape.area_mm2 / member.view.area_mm2, FOLD_LARGER, FOLD_SMALLER)
        if sized < SCRAP:
            return sized
        alike: float = SAME_FOLD ** min((self.view.overlap(member.view) - OVERLAPS[0]) / (OVERLAPS[1] - OVERLAPS[0]), 1)
        return sized * (alike + EXPECTED * self.fold * float(self.view.kinds @ member.view.kinds + MISNAMED))


@dataclass(frozen=True)
class Explained:
    """One figure in the picture."""

    candidate: Candidate
    member: Member | None  # Which expected figure it is, if any.
    army: str
    kind: str
    scores: dict[str, float]
    confidence: float


class Explainer:
    """One search."""

    def __init__(self, memory: Memory) -> None:
        self._memory, self._members = memory, memory.members
        # No cache refers to `self`: such a cycle would hold every picture until a full garbage collection.
        self._judged = judged = cache(lambda piece: Candidate(piece, memory.sizes[piece.palette.army]))
        declared = {member.army for member in memory.members if not member.is_known}
        self._alone = cache(lambda piece: _stranger_score(judged(piece), declared))
        self._scores = cache(lambda piece: _member_scores(judged(piece), memory.members, memory.palettes))
        self._wad_cuts = cache(lambda piece: list(_without_wads(piece, judged)))
        self._halvings = cache(lambda piece: [_priced(parts, judged) for parts in split.halvings(piece)])
        self._joined = cache(split.joined)

    def explain(self, blobs: Sequence[Piece]) -> list[Explained]:
        pieces, tried = list(blobs), set()
        while True:
            total, matched = self._total(pieces)
            options = []
            for old, new, cost in self._changes(pieces, matched):
                if (old, new) not in tried:
                    changed = [piece for piece in pieces if piece not in old] + list(new)
                    options.append((self._total(changed)[0] - cost - total, changed, (old, new)))
            gain, changed, change = max(options, key=lambda option: option[0], default=(0, pieces, None))
            if gain <= 0:
                break
            pieces = changed
            tried.add(change)
        matched = self._assigned(pieces, self._claims)[1]
        return [self._explained(piece, matched.get(piece)) for piece in pieces]

    def _total(self, pieces: Sequence[Piece]) -> tuple[float, dict[Piece, Member]]:
        """The score of a reading, and the expected figure that each piece stands for in it."""
        gain, matched = self._assigned(pieces, lambda piece: self._scores(piece) - self._alone(piece))
        return gain + sum(map(self._alone, pieces)), matched

    def _claims(self, piece: Piece) -> Array:
        """Of the pieces that may be an expected figure, the likeliest is, however good a stranger it would make."""
        score = self._judged(piece).score
        gains = self._scores(piece) - score
        # With no look to go by, a round piece has no better claim than a fold.
        own = [score if member.is_known else min(score, 0) for member in self._members]
        return np.where(gains > -LENIENCY, gains + own + LENIENCY - math.log(SCRAP), 0)

    def _assigned(self, pieces: Sequence[Piece], worth: Callable[[Piece], Array]) -> tuple[float, dict[Piece, Member]]:
        """The pairing of pieces with expected figures that is worth most. A pair worth nothing is left out."""
        if not (pieces and self._members):
            return 0.0, {}
        from scipy.optimize import linear_sum_assignment

        worths = np.maximum([worth(piece) for piece in pieces], 0)
        pairs = [pair for pair in zip(*linear_sum_assignment(worths, maximize=True), strict=True) if worths[pair]]
        return sum(worths[pair] for pair in pairs), {pieces[row]: self._members[column] for row, column in pairs}

    def _changes(
        self, pieces: Sequence[Piece], matched: dict[Piece, Member]
    ) -> Iterator[tuple[tuple[Piece, ...], tuple[Piece, ...], float]]:
        """Each change worth trying: the pieces that go, those that come, and its cost."""
        lacking = [each for each in self._members if each not in matched.values()]
        missing, missing_folds = {each.army for each in lacking}, {each.army for each in lacking if each.kind != FROG}
        for piece in pieces:
            candidate, army = self._judged(piece), piece.palette.army
            if candidate.wad > 1 and army not in missing:
                continue
            cuts = self._wad_cuts(piece)
            is_huddle = candidate.fold and piece.reading.chances["huddle"] > 1 / 2
            if army in missing_folds or (is_huddle and (army in missing or piece not in matched)):
                cuts = cuts + self._halvings(piece)
            elif army in missing:  # A fold's limb is no frog.
                cuts = cuts + [cut for cut in self._halvings(piece) if any(self._judged(p).is_wad for p in cut[0])]
            yield from (((piece,), parts, cost) for parts, cost in cuts)
        doubtful = {piece for piece in pieces if self._judged(piece).score < 0 and piece not in matched}
        for pair in itertools.combinations(pieces, 2):
            if doubtful.intersection(pair) and (both := self._joined(*pair)):
                yield pair, (both[0],), CHANGE + both[1] / GAP_MM

    def _explained(self, piece: Piece, member: Member | None) -> Explained:
        candidate = self._judged(piece)
        army = member.army if member else piece.palette.army
        weights, confidence = candidate.kinds, candidate.confidence
        for each, score in zip(self._members, self._scores(piece) if self._members else (), strict=True):
            if each.army == army and each.is_known:
                weights[each.kind] = max(weights.get(each.kind, 0), math.exp(score))
        if member:
            odds = candidate.as_member(member)
            confidence = max(confidence, piece.belief * odds / (odds + 1))
        elif (
            candidate.is_wad
            and not piece.palette.foil
            and any(p.foil and p.army == army for p in self._memory.palettes)
        ):
            confidence *= NOT_FOIL
        if any(each.kind == MODEL for each in self._memory.members if each.army == army):
            return Explained(candidate, member, army, MODEL, {MODEL: 1.0}, confidence)
        scores = kind_scores({kind: weight + SCRAP**3 for kind, weight in weights.items()})
        return Explained(
            candidate, member, army, member.kind if member else max(scores, key=scores.__getitem__), scores, confidence
        )


def _stranger_score(candidate: Candidate, declared: Collection[str]) -> float:
    """One figure more than its army has declared is a loss, however well shaped."""
    return min(candidate.score, math.log(UNDECLARED)) if candidate.piece.palette.army in declared else candidate.score


def _member_scores(candidate: Candidate, members: Sequence[Member], palettes: Sequence[Palette]) -> Array:
    """How well a piece scores as each expected figure."""
    piece, fits = candidate.piece, dict[str, float]()
    for palette in palettes:
        if candidate.is_wad or not palette.foil:
            fit = math.exp(COLOUR_SAMPLES * np.log(palette.lenient_odds(piece.cells)).mean())
            fits[palette.army] = max(fit, fits.get(palette.army, 0))
    whose = {army: min(fit / fits[piece.palette.army], 1) for army, fit in fits.items()}
    odds = [candidate.as_member(each) * whose[each.army] if whose[each.army] > SCRAP else 0 for each in members]
    return np.asarray(np.log(np.array(odds) * piece.belief + SCRAP**3))


def _without_wads(blob: Piece, judged: Callable[[Piece], Candidate]) -> Iterator[tuple[tuple[Piece, ...], float]]:
    """The blob with each of its wads taken out, and with all of them."""
    wads = split.wads_in(blob)
    likely = [wad for wad in wads if judged(wad).wad > 1]
    for taken in [[wad] for wad in wads] + [each for each in (likely, wads) if len(each) > 1]:
        if len(parts := taken + split.without(blob, taken)) > 1:
            yield _priced(parts, judged)


def _priced(parts: list[Piece], judged: Callable[[Piece], Candidate]) -> tuple[tuple[Piece, ...], float]:
    """Figures touch at points, so a long seam runs through the middle of one. Wads pack closer."""
    pairs = [pair for pair in itertools.combinations(parts, 2) if not all(judged(p).is_wad for p in pair)]
    seam_mm = sum(split.seam_mm(*pair) for pair in pairs)
    return tuple(parts), CHANGE * (len(parts) - 1) + seam_mm / (
        LOW_SEAM_MM if is_low(parts[0].shape.slant) else SEAM_MM
    )
