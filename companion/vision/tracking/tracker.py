"""Following the confirmed figures from one settled picture to the next, by what has changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import FROG
from companion.vision.detection.shapes.piece import points
from companion.vision.imaging.log_levels import Levels
from companion.vision.imaging.masks import Mask, grown, without_specks
from companion.vision.tracking.arrivals import LEAST_PX, Arrivals
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob, union
from companion.vision.tracking.deployment import awaited, deployed, is_misplaced, reach_of
from companion.vision.tracking.following import Following
from companion.vision.tracking.hands import Hands, Motion
from companion.vision.tracking.papers import FIRST_ARMY, TABLE, THING, classes, is_like
from companion.vision.tracking.piece import Piece, footprint
from companion.vision.tracking.places import STIRRED, Places, has_changed
from companion.vision.tracking.top_view import TopView
from companion.vision.types import Detection, Tracked

CARRY_S = 6.0  # A figure that has left its place is taken to be in the hand that was there, for up to this long.
OVERLAP_MM = 6.0  # A figure's centre cannot lie this near the outline of another that stands on the table.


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
        self.pieces += [replace(awaited(view, figure, self.pieces), awaited=not resumed) for figure in absent]
        self._like_cards = [is_like(self.background.bare[view.cards > 0], paper) for paper in self._papers]
        self.hands = Hands(view, self._papers)
        self.match_costs: dict[tuple[str, str], float] = {}  # Since they were last taken.
        self._strangers: list[tuple[str, Blob]] = []  # Paper in an army's colours that is none of its pieces.
        if self._sought:  # All that is not accounted for is then news.
            seen = [piece.blob for piece in self.pieces if not piece.gone and piece not in self._sought]
            self.background.forget(grown(union(view, seen), 2) ^ 1)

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

    def update(self, picture: Levels, t: float, motion: Motion, dice: Callable[[Mask], Mask] | None = None) -> None:
        """Read a top view, but for what is moving in it."""
        view, background, hands = self.view, self.background, self.hands
        lying = [piece for piece in self.pieces if not piece.gone]
        now = background.relit(picture, grown(union(view, [piece.blob for piece in lying]), 3) | hands.resting)
        changed, new = background.changes(now)
        changed = without_specks(changed & ~motion.now, LEAST_PX / 2)
        stirred = [p for p in lying if p in self._sought or has_changed(p, changed, now, background)]
        found = classes(now, changed | union(view, [piece.blob for piece in stirred]), background, self._papers)
        holding = all(t - piece.lifted_t < CARRY_S for piece in lying)
        hands.find(now, background, new, found, motion, holding)
        changed &= ~hands.mask
        if dice:
            found[(dice(hands.mask) > 0) & (found != TABLE)] = THING

        papers = {p: FIRST_ARMY + self._armies.index(p.figure.army) for p in lying if p not in self._sought}
        unseen = hands.mask | view.inside ^ 1
        places = Places.read(papers, stirred, changed, found, unseen)
        places.lifted += self._sought
        self._sought, moved, unread = [], dict[Piece, Blob](), list[Blob]()
        if changed.any() or places.lifted:
            moved, unread = self._follow(places, Arrivals(background, now, places, changed, found, unseen), holding)
        self._hold([piece for piece in places.lifted if piece not in moved], t)
        self._hold([piece for piece in places.covered if piece not in moved and self._is_displaced(piece)], t)

        if not self.waiting:
            hands.let_go()
        hidden, shown = ([p.blob for p in self.pieces if not p.gone and p.figure.hidden == h] for h in (True, False))
        pending = grown(union(view, unread), 2) | union(view, hidden)
        background.remember(now, hands.mask | pending & ~union(view, shown))
        background.forget(union(view, unread) & ~union(view, hidden + shown))

    def _follow(self, places: Places, arrivals: Arrivals, holding: bool) -> tuple[dict[Piece, Blob], list[Blob]]:
        """Set down each piece that has arrived somewhere. Gives those, and the paper that may yet be matched."""
        following = Following(places, arrivals, self.hands, holding)
        for number, army in enumerate(self._armies):
            own = [piece for piece in self.pieces if piece.figure.army == army]
            following.follow(own, FIRST_ARMY + number, self._like_cards[number])
        for piece, blob in following.moved.items():
            if piece.gone or arrivals.news_in(blob) > STIRRED:
                piece.set_down(blob, arrivals.sight)
            else:  # What left its place was a shadow, or a neighbour's paper.
                piece.uncover(blob, arrivals.sight)
        self.pieces.sort(key=lambda piece: piece in following.moved)
        self._strangers = [each for each in self._strangers if arrivals.news_in(each[1]) < STIRRED]
        self._strangers += following.strangers
        self.match_costs |= following.match_costs
        return following.moved, following.unread

    def _hold(self, pieces: Sequence[Piece], t: float) -> None:
        """A piece that is nowhere is in the hand that passed over its place, until that hand has left."""
        for piece in pieces:
            piece.lifted_t = min(piece.lifted_t, t)
            hand = self.hands.come_from(piece.last_seen())
            held = hand.any() and t - piece.lifted_t < CARRY_S
            piece.figure, piece.hand, piece.gone = replace(piece.figure, hidden=True), hand if held else None, not held

    def _is_displaced(self, piece: Piece) -> bool:
        """Whether an enemy has since been set down where a piece stood, and not merely in front of it."""
        after = self.pieces[self.pieces.index(piece) + 1 :]
        later = [each.figure for each in after if not each.gone and each.hand is None]
        later = [each for each in later if each.army != piece.figure.army]
        return any(
            cv2.pointPolygonTest(np.array(each.outline_mm, np.float32), piece.figure.centre_mm, True)
            > each.error_mm - OVERLAP_MM
            for each in later
            if len(each.outline_mm) > 2
        )
