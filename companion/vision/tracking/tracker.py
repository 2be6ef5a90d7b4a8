"""Following the confirmed figures from one settled picture to the next, by what has changed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations

import cv2
import numpy as np
from shapely import Point

from companion.vision.detection.shapes.classifier import FROG
from companion.vision.detection.shapes.piece import points
from companion.vision.imaging.log_levels import Levels
from companion.vision.imaging.masks import Array, Mask, closed, filled, grown, pieces, without_specks
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.deployment import awaited, deployed, is_misplaced, reach_of, union
from companion.vision.tracking.hands import Hands
from companion.vision.tracking.matching import COVERED_REWARD, LIFTED_REWARD, RETURN_REWARD, Matcher
from companion.vision.tracking.papers import FIRST_ARMY, TABLE, THING, classes
from companion.vision.tracking.piece import Piece, footprint
from companion.vision.tracking.top_view import MM_PER_PX, TopView
from companion.vision.types import Detection, Tracked

STIRRED = 0.12  # A figure of which less than this has changed, or has become table, has not moved.
ALIKE = 0.93  # The correlation between two pictures of one figure, however its light has changed.
COVERED = 0.6  # With more than this of it changed, a figure may have been taken and its place with it.
LEAST_MM2 = 50  # Less paper than this is a speck.
CARRY_S = 6.0  # A figure that has left its place is taken to be in the hand that was there, for up to this long.


@dataclass
class Places:
    """What one picture shows of the places where the pieces were."""

    standing: list[Piece] = field(default_factory=list)  # Seen there, or under a hand.
    covered: list[Piece] = field(default_factory=list)  # Something else shows there, and no table.
    lifted: list[Piece] = field(default_factory=list)  # The table shows there.


class Tracker:
    """The pieces of paper of one game. It is never told what the referee makes of them."""

    def __init__(
        self,
        view: TopView,
        picture: Levels,
        figures: Sequence[Tracked],
        absent: Sequence[Tracked],
        resumed: bool = False,
    ) -> None:
        """The figures were confirmed in this very picture, unless the game is `resumed`. The `absent` may turn up."""
        self.view, self._armies = view, list(dict.fromkeys(figure.army for figure in (*figures, *absent)))
        self.background = Background(view, picture, union(view, [reach_of(view, figure) for figure in figures]))
        self.pieces, self._papers = deployed(view, self.background, figures, self._armies)
        self._sought = [piece for piece in self.pieces if resumed and is_misplaced(piece)]
        self.pieces += [awaited(view, figure, self.pieces) for figure in absent]
        self.hands = Hands(view, self._papers)
        self.match_costs: dict[tuple[str, str], float] = {}  # Since they were last taken.
        self._strangers: list[
            tuple[str, Blob]
        ] = []  # Paper that has arrived, with its army, and is none of the pieces.
        if self._sought:
            seen = [piece.blob for piece in self.pieces if not piece.gone and piece not in self._sought]
            self.background.last = cv2.copyTo(
                self.background.last, grown(union(view, seen), 2), self.background.bare.copy()
            )

    def figures(self) -> tuple[Tracked, ...]:
        """Those lying on the field."""
        return tuple(sorted((piece.figure for piece in self.pieces if not piece.gone), key=lambda figure: figure.id))

    def strangers(self) -> tuple[Detection, ...]:
        """What has been set down in an army's colours and is none of its figures, unless a move is half made."""
        found = []
        for army, blob in () if self.waiting else self._strangers:
            centre_mm, *outline_mm = points(footprint(blob, wad=True))
            centre_px, *outline_px = points(self.view.table.to_px([centre_mm, *outline_mm]))
            found.append(
                Detection(army, FROG, centre_px, tuple(outline_px), centre_mm, tuple(outline_mm), blob.area_mm2)
            )
        return tuple(found)

    def correct(self, figure_id: str, kind: str) -> None:
        """The players say that a figure is really of this kind."""
        for piece in self.pieces:
            if piece.figure.id == figure_id:
                piece.figure = replace(piece.figure, kind=kind)

    @property
    def waiting(self) -> bool:
        """Whether a move is half made, so that time alone may settle it."""
        return any(piece.hand is not None for piece in self.pieces)

    def update(
        self, picture: Levels, t: float, moving: Mask, swept: Mask, dice: Callable[[Mask], Mask] | None = None
    ) -> None:
        """Read a top view. `moving` is not at rest in it, and `swept` has been passed over since the last."""
        view, background = self.view, self.background
        lying = [piece for piece in self.pieces if not piece.gone]
        now = background.relit(picture, grown(union(view, [piece.blob for piece in lying]), 3) | self.hands.resting)
        changed, new = background.changes(now)
        changed = without_specks(changed & ~moving, LEAST_MM2 / MM_PER_PX**2 / 2)
        stirred = [piece for piece in lying if piece in self._sought or self._has_changed(piece, changed, now)]
        found = classes(now, changed | union(view, [piece.blob for piece in stirred]), background, self._papers)
        holding = all(t - piece.lifted_t < CARRY_S for piece in lying)
        self.hands.find(now, background.last, new, found, (moving, swept), holding)
        changed &= ~self.hands.mask
        if dice:
            found[(dice(self.hands.mask) > 0) & (found != TABLE)] = THING
        places = self._places(lying, stirred, changed, found)
        unread = self._follow(places, now, changed, found, self.hands.mask * holding)
        self._hold(places, t)
        unresolved = [piece.blob for piece in lying if piece.figure.hidden and not piece.gone]
        resolved = union(view, [piece.blob for piece in self.pieces if not (piece.gone or piece.figure.hidden)])
        background.remember(now, self.hands.mask | (unread | union(view, unresolved)) & ~resolved)
        self._sought = []

    def _has_changed(self, piece: Piece, changed: Mask, now: Levels) -> bool:
        """Whether a piece's place looks different, other than by its light."""
        if changed[piece.blob.index].mean() < STIRRED:
            return False
        index = (piece.blob | piece.blob.ring(2)).index
        one, other = (each[index] - each[index].mean(axis=0) for each in (now, self.background.last))
        return bool((one * other).sum() < ALIKE * np.sqrt((one**2).sum() * (other**2).sum()))

    def _places(self, lying: list[Piece], stirred: list[Piece], changed: Mask, found: Array) -> Places:
        """Each pixel speaks for one piece: the last to have been set down that still stands."""
        places, claimed = Places(), np.zeros(self.view.shape, np.bool_)
        for piece in reversed(lying):
            index = piece.blob.index
            own = ~claimed[index]
            masked = (self.hands.mask[index] | ~self.view.inside[index] & 1).mean()
            under_hand = masked > STIRRED
            different = own & (changed[index] > 0) & (piece in stirred)
            bare = different & (found[index] == TABLE)
            if piece in self._sought or bare.mean() > STIRRED + masked:
                places.lifted.append(piece)
                continue
            is_covered = not under_hand and (different | ~own).mean() > COVERED
            (places.covered if is_covered else places.standing).append(piece)
            hidden = under_hand or (~own | different & (found[index] != self._class(piece))).mean() > COVERED
            if not (under_hand and piece.hand is not None):
                piece.stay(bool(hidden))
            claimed[index] = True
        return places

    def _class(self, piece: Piece) -> int:
        return FIRST_ARMY + self._armies.index(piece.figure.army)

    def _follow(self, places: Places, now: Levels, changed: Mask, found: Array, unsettled: Mask) -> Mask:
        """Match the paper that has arrived with the pieces that are missing. Gives that which is yet to be matched."""
        view, there = self.view, places.standing + places.covered
        vacated = union(view, [piece.blob for piece in places.lifted])
        stays = union(view, [piece.blob for piece in there])
        arrived = (grown(changed | vacated, 2) & ~stays | changed) & ~self.hands.mask
        pending, moved = np.zeros_like(changed), dict[Piece, Blob]()
        self._strangers = [each for each in self._strangers if changed[each[1].index].mean() < STIRRED]
        solid = (found != TABLE).view(np.uint8)
        matcher = Matcher(
            now,
            solid | stays,
            (found == THING) & (changed > 0) | (self.hands.mask | ~view.inside & 1) > 0,
            stays | self.background.clutter,
        )
        for number, army in enumerate(self._armies):
            paper = (found == FIRST_ARMY + number) & arrived
            if not paper.any():
                continue
            paper &= ~grown(union(view, [piece.blob for piece in places.standing if piece.figure.army == army]), 1)
            paper = closed(paper, 1)
            parts = pieces(paper | filled(paper) & ~stays & (found < FIRST_ARMY), LEAST_MM2 / MM_PER_PX**2)
            blobs = [Blob.of(view, part, box) for box, part in parts]
            blobs = [blob for blob in blobs if view.field.intersects(Point(view.beneath(blob.middle, 12)))]
            cut_off = [blob for blob in blobs if unsettled[blob.ring(1).index].any()]
            blobs = [blob for blob in blobs if blob not in cut_off]
            pending |= grown(union(view, cut_off), 2)
            own = [piece for piece in self.pieces if piece.figure.army == army]
            lifted = [piece for piece in own if piece in places.lifted]
            in_hand = any(self.hands.mask[piece.blob.index].mean() > COVERED for piece in own if not piece.gone)
            rewards = {piece: RETURN_REWARD for piece in own if piece.gone and not in_hand}
            rewards |= {piece: COVERED_REWARD for piece in own if piece in places.covered}
            for piece in lifted:
                rewards[piece] = COVERED_REWARD if self.hands.mask[piece.blob.index].any() else LIFTED_REWARD
            matched, spare = matcher.match(rewards, blobs)
            moved |= matched
            for piece in (each for each in own if each in there and each.partly_seen and each not in matched):
                if uncovered := matcher.rest_of(piece, spare):
                    piece.uncover(piece.blob | uncovered, solid | stays)
                    spare.remove(uncovered)
            self._note_costs(matcher, matched, [piece for piece in own if piece.gone or piece in lifted])
            apart = [
                blob
                for blob in spare
                if not (solid | stays | self.hands.mask | self.background.clutter)[blob.ring(3).index].mean() > STIRRED
            ]
            self._strangers += [(army, b) for b in apart if any(matcher.unlikeness(p, b) < RETURN_REWARD for p in own)]
            if any(piece.figure.hidden or piece in lifted for piece in own if piece not in matched and not piece.gone):
                pending |= grown(union(view, spare), 2)
        for piece, blob in moved.items():
            piece.set_down(blob, solid | stays, now[blob.index].mean(axis=0))
            self.pieces.remove(piece)
            self.pieces.append(piece)
        for piece in places.covered:
            if piece not in moved and any(
                _stands_on(other, piece)
                for other in self.pieces[self.pieces.index(piece) + 1 :]
                if (not other.gone and other not in places.lifted) or other in moved
            ):
                places.lifted.append(piece)
        places.lifted = [piece for piece in places.lifted if piece not in moved]
        return pending

    def _note_costs(self, matcher: Matcher, matched: dict[Piece, Blob], missing: list[Piece]) -> None:
        for one, other in permutations(dict.fromkeys([*matched, *missing]), 2):
            blob = matched.get(one)
            cost = matcher.unlikeness(other, blob) - matcher.unlikeness(one, blob) if blob else 0.0
            if cost < LIFTED_REWARD:
                self.match_costs[one.figure.id, other.figure.id] = round(max(cost, 0.0), 1)

    def _hold(self, places: Places, t: float) -> None:
        """A piece that is nowhere is in the hand that passed over its place, until that hand has left."""
        for piece in places.lifted:
            piece.lifted_t = min(piece.lifted_t, t)
            start = union(self.view, [piece.blob]) if piece.hand is None else piece.hand
            hand = self.hands.come_from(start)
            held = hand.any() and t - piece.lifted_t < CARRY_S
            piece.figure, piece.hand, piece.gone = replace(piece.figure, hidden=True), hand if held else None, not held


def _stands_on(piece: Piece, other: Piece) -> bool:
    """Whether a piece has been set down where the other stood, and not merely in front of it."""
    outline_mm = np.array(piece.figure.outline_mm, np.float32)
    return len(outline_mm) > 2 and cv2.pointPolygonTest(outline_mm, other.figure.centre_mm, True) > -MM_PER_PX
