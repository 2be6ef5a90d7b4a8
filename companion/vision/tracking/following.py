"""Following each army from one picture to the next: which of its missing pieces is which paper that has arrived."""

from itertools import permutations

from companion.vision.tracking.arrivals import Arrivals
from companion.vision.tracking.blobs import Blob
from companion.vision.tracking.hands import Hands
from companion.vision.tracking.matching import COVERED_REWARD, LIFTED_REWARD, RETURN_REWARD, Matcher
from companion.vision.tracking.piece import Piece
from companion.vision.tracking.places import COVERED, STIRRED, Places

BEHIND_MM = 6.0  # Paper that shows this near to a friend, where a figure has left, is more of that friend.


class Following:
    """For one picture. Hands are `holding` unless a figure has been missing for too long to be in one."""

    def __init__(self, places: Places, arrivals: Arrivals, hands: Hands, holding: bool) -> None:
        self.places, self.arrivals, self.hands, self.holding = places, arrivals, hands, holding
        self.matcher = Matcher(arrivals)
        self.moved: dict[Piece, Blob] = {}
        self.unread: list[Blob] = []  # It may yet be matched.
        self.strangers: list[tuple[str, Blob]] = []  # Like one of an army's figures, and none of them.
        self.match_costs: dict[tuple[str, str], float] = {}

    def follow(self, own: list[Piece], paper: int, is_like_cards: bool) -> None:
        """Read one army, whose pixels are of the class `paper`."""
        lifted = [piece for piece in own if piece in self.places.lifted]
        standing = [piece for piece in own if piece in self.places.standing]
        blobs = self._arrived(paper, standing, lifted, is_like_cards)
        matched, spare = self.matcher.match(self._rewards(own, paper), blobs)
        self.unread += [matched.pop(p) for p in list(matched) if self._may_be_held(p, matched[p], standing, paper)]
        claimed, spare = self._claim([piece for piece in own if piece not in matched], standing, spare)
        for piece, blob in claimed.items():  # A friend that was cut in error is likelier than one that was gone.
            if not (piece.gone and self._uncut(standing, matched, blob)):
                matched[piece] = blob
        strange = self._strange(own, standing, matched, spare)
        self._note_costs(matched, [piece for piece in own if piece.gone or piece in lifted])
        self.moved |= matched
        if any((p.figure.hidden or p in lifted) and not p.gone for p in own if p not in matched):
            self.unread += [blob for blob in spare if blob not in matched.values()]
        elif self.hands.mask.any():  # It may only be a glimpse of something, or an arm's doing.
            self.unread += strange
        else:
            self.strangers += [(own[0].figure.army, blob) for blob in strange]

    def _arrived(self, paper: int, standing: list[Piece], lifted: list[Piece], is_like_cards: bool) -> list[Blob]:
        """The new paper that no hand may be holding, and that is not just more of a friend."""
        arrivals, matcher = self.arrivals, self.matcher
        blobs = arrivals.of(paper, standing, lifted, is_like_cards)
        hidden = [piece.blob for piece in standing if piece.figure.hidden]
        if self.holding:
            self.unread += [blob for blob in blobs if self.hands.may_hold(blob, hidden, arrivals.news_in(blob))]
        blobs = [blob for blob in blobs if blob not in self.unread]
        lacks_wad = any(piece.is_wad for piece in lifted)
        for piece in standing:
            uncovered = matcher.rest_of(piece, blobs) if piece.partly_seen else None
            if uncovered and not (lacks_wad and arrivals.sight.odds_of_a_wad(uncovered) > 0):
                piece.uncover(piece.blob | uncovered, self.arrivals.sight)
                blobs.remove(uncovered)
        return blobs

    def _rewards(self, own: list[Piece], paper: int) -> dict[Piece, float]:
        """What it is worth to find each piece that may have moved."""
        hands, places, rewards = self.hands, self.places, dict[Piece, float]()
        in_sight = hands.are_moving or self.arrivals.is_in(paper, hands.held)  # What is missing may be in them.
        # One that was seen to leave is still away, though a hand now covers its place.
        for piece in (each for each in own if not each.gone and (each not in places.standing or each.hand is not None)):
            is_away = piece in places.lifted and not (hands.mask[piece.blob.index].any() or in_sight)
            rewards[piece] = LIFTED_REWARD if is_away else COVERED_REWARD
        if any(piece.is_wad for piece in rewards):  # A heap that is moved may turn out to hold one more.
            rewards |= {piece: COVERED_REWARD for piece in own if piece.awaited and piece.is_wad}
        return rewards

    def _may_be_held(self, piece: Piece, landed: Blob, standing: list[Piece], paper: int) -> bool:
        """Whether a piece may be the paper in a hand, and what has landed be a friend from under a hand."""
        hands, hidden = self.hands, (each for each in standing if each.figure.hidden and each is not piece)
        if not (self.holding and any(self.matcher.unlikeness(each, landed) < RETURN_REWARD for each in hidden)):
            return False
        return self.arrivals.is_in(paper, hands.held & hands.come_from(piece.last_seen()))

    def _claim(
        self, own: list[Piece], standing: list[Piece], blobs: list[Blob]
    ) -> tuple[dict[Piece, Blob], list[Blob]]:
        """Owners for paper that no missing piece explains, and the blobs that find none."""
        hands, spare = self.hands, []
        for blob in blobs:
            friends = standing if self.arrivals.is_left_over(blob) else []
            friend = min(friends, key=lambda piece: piece.blob.gap_mm(blob), default=None)
            if friend and friend.blob.gap_mm(blob) < BEHIND_MM:
                friend.uncover(friend.blob | blob, self.arrivals.sight)
            else:
                spare.append(blob)
        # An arm that lies idle hides a place for long, so what was there may show elsewhere first.
        away = [piece for piece in standing if piece.figure.hidden and hands.lies_idle_on(piece.blob.index)]
        away += [piece for piece in standing if piece in self.places.half_bare]
        if not any(hands.mask[piece.blob.index].mean() > COVERED for piece in own if not piece.gone):
            away += [piece for piece in own if piece.gone]
        return self.matcher.match(dict.fromkeys(away, RETURN_REWARD), spare)

    def _strange(
        self, own: list[Piece], standing: list[Piece], matched: dict[Piece, Blob], spare: list[Blob]
    ) -> list[Blob]:
        """The spare paper that stands clear, like a figure. If one was cut from a friend in error, it is `matched`."""
        if not spare:
            return []
        matcher, strange = self.matcher, []
        near = self.arrivals.sight.solid | self.hands.mask | self.arrivals.view.cards
        for blob in (each for each in spare if near[each.ring(3).index].mean() < STIRRED):
            if not self.hands.busy.any() and self._uncut(standing, matched, blob):
                continue
            if any(matcher.unlikeness(piece, blob) < RETURN_REWARD for piece in own if piece not in matched):
                strange.append(blob)
        return strange

    def _uncut(self, standing: list[Piece], matched: dict[Piece, Blob], blob: Blob) -> bool:
        """If a blob must be a piece that was cut from a friend in error, match it, and give the friend its paper."""
        if miscut := self.matcher.miscut([piece for piece in standing if piece not in matched], blob):
            piece, friend = miscut
            friend.uncover(friend.blob | piece.blob, self.arrivals.sight)
            matched[piece] = blob
        return bool(miscut)

    def _note_costs(self, matched: dict[Piece, Blob], missing: list[Piece]) -> None:
        for one, other in permutations(dict.fromkeys([*matched, *missing]), 2) if matched else ():
            blob = matched.get(one)
            cost = self.matcher.unlikeness(other, blob) - self.matcher.unlikeness(one, blob) if blob else 0.0
            if cost < LIFTED_REWARD:
                self.match_costs[one.figure.id, other.figure.id] = round(max(cost, 0.0), 1)
