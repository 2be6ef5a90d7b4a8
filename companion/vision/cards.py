"""The four printed cards: noticing that one has been shown to the camera, once for each showing."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.markers.detect import split_codes, with_mirror_images
from calibration.markers.layout import CARD_IDS
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import Frame

EVERY_S = 0.29  # Three looks a second...
DECIDING_EVERY_S = 0.19  # ...and five while a card is in view that may yet count.
HOLD_S = 0.35  # A card is shown once it has kept its place this long. One that is carried past never does.
GONE_S = 1.5  # Unseen for longer, it has been taken away. Fingers hide a held card for less.
PUT_DOWN_S = 5.0  # A card that is back this soon, and further from the camera, is being put down.
LYING_S = 4.0  # Nobody holds a card in one place this long.
SAME_PLACE = 0.4  # Of the marker's side: a shaking hand, or a sleeve's nudge.
RAISED = 1.15  # A card looks this much larger when lifted an eighth of the way to the camera.
MOST_LYING = 32

SEARCH_WIDTH_PX = 900  # Pictures are reduced by a whole factor, to no less than this.
SMALLEST_SIDE_PX = 16
THUMBNAIL_WIDTH_PX = 120
CHANGED_LEVELS = 40  # Black on white changes a pixel by more than this even in dim light, and noise does not.
MARGIN = 0.05  # Of the picture's width, round what has changed.

NAMES = {marker: name for name, marker in CARD_IDS.items()}


@dataclass(frozen=True)
class SeenCard:
    """`name` is a key of CARD_IDS."""

    name: str
    centre_px: tuple[float, float]
    side_px: float

    def is_at(self, other: "SeenCard") -> bool:
        near = math.dist(self.centre_px, other.centre_px) <= SAME_PLACE * other.side_px
        return near and 1 / RAISED < self.side_px / other.side_px < RAISED


@dataclass(eq=False)
class _Track:
    card: SeenCard  # As it was when it came to its present place.
    since_s: float
    armed: bool  # It will count once it has been held.
    lying: bool = False
    lay_side_px: float | None = None  # Its size when it last lay on the table.
    missing_s: float | None = None  # Since when it has not been seen.


class CardFinder:
    """Finds the cards in each picture of a fixed camera, searching only where the picture has changed."""

    def __init__(self) -> None:
        settings = cv2.aruco.DetectorParameters()
        settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 23
        settings.minMarkerDistanceRate = 0.05
        settings.errorCorrectionRate = 0.0
        self._settings = settings
        self._thumbnail: NDArray[np.uint8] | None = None
        self._cards: list[SeenCard] = []

    def find(self, image: Picture) -> list[SeenCard]:
        height, width = image.shape[:2]
        cell = max(1, max(height, width) // THUMBNAIL_WIDTH_PX)
        thumbnail, before = np.ascontiguousarray(image[cell // 2 :: cell, cell // 2 :: cell, 1]), self._thumbnail
        if before is None or before.shape != thumbnail.shape:
            self._thumbnail, self._cards = thumbnail, self._search(image, 0, 0, width, height)
            return self._cards
        x, y, across, down = cv2.boundingRect((cv2.absdiff(thumbnail, before) > CHANGED_LEVELS).view(np.uint8))
        if not across:
            return self._cards
        before[y : y + down, x : x + across] = thumbnail[y : y + down, x : x + across]
        margin = MARGIN * max(height, width)
        low, high = np.array([x, y]) * cell - margin, np.array([x + across, y + down]) * cell + margin
        kept = []
        for card in self._cards:
            centre = np.array(card.centre_px)
            if (centre + card.side_px < low).any() or (centre - card.side_px > high).any():
                kept.append(card)
            else:
                low, high = np.minimum(low, centre - card.side_px), np.maximum(high, centre + card.side_px)
        found = self._search(image, *np.maximum(low, 0).astype(int), *high.astype(int))
        self._cards = found + [card for card in kept if not any(card.is_at(other) for other in found)]
        return self._cards

    def _search(self, image: Picture, left: int, top: int, right: int, bottom: int) -> list[SeenCard]:
        step = max(1, max(image.shape[:2]) // SEARCH_WIDTH_PX)
        window = np.ascontiguousarray(image[top:bottom:step, left:right:step, 1])
        self._settings.minMarkerPerimeterRate = 4 * SMALLEST_SIDE_PX / max(window.shape)
        quads, codes, _ = cv2.aruco.ArucoDetector(with_mirror_images(), self._settings).detectMarkers(window)
        _, markers = split_codes(() if codes is None else codes.ravel())
        return [
            SeenCard(
                NAMES[marker],
                tuple(quad[0].mean(axis=0) * step + (left, top)),
                cv2.arcLength(quad[0], closed=True) / 4 * step,
            )
            for marker, quad in zip(markers, quads, strict=True)
            if marker in NAMES
        ]


class CardReader:
    """A card counts once, when it has been held in view. To count again it must leave the view, or be lifted.

    Cards that are there in the first frame, or that are covered, uncovered or pushed about, never count.
    """

    def __init__(self) -> None:
        self._finder = CardFinder()
        self._tracks: list[_Track] = []
        self._looked_s: float | None = None

    @property
    def is_deciding(self) -> bool:
        """Whether a card is in view that may yet count."""
        return any(track.armed and track.missing_s is None for track in self._tracks)

    def feed(self, frame: Frame) -> str | None:
        """The card that has just been shown, if any."""
        every_s = DECIDING_EVERY_S if self.is_deciding else EVERY_S
        if self._looked_s is not None and abs(frame.t - self._looked_s) < every_s:
            return None
        return self.follow(self._finder.find(frame.image), frame.t)

    def follow(self, cards: list[SeenCard], t: float) -> str | None:
        """As `feed`, given the cards in view."""
        is_first, self._looked_s = self._looked_s is None, t
        free, shown = list(self._tracks), []
        for card in sorted(cards, key=lambda card: not any(card.is_at(track.card) for track in self._tracks)):
            if track := _track_of(card, free, t):
                free.remove(track)
            else:
                track = _Track(card, t - LYING_S if is_first else t, armed=not is_first)
                self._tracks.append(track)
            if _advance(track, card, t):
                shown.append(card.name)
        for track in free:
            track.missing_s = t if track.missing_s is None else track.missing_s
            if not track.lying and t - track.missing_s > PUT_DOWN_S:
                self._tracks.remove(track)
        del self._tracks[:-MOST_LYING]
        return shown[0] if len(shown) == 1 else None  # Several at once are being tidied.


def _track_of(card: SeenCard, tracks: list[_Track], t: float) -> _Track | None:
    """The known card that this one is, if it has not just come into view."""

    def fits(track: _Track) -> bool:
        if track.missing_s is None or t - track.missing_s <= GONE_S:
            return True
        return card.is_at(track.card) if track.lying else card.side_px * RAISED < track.card.side_px

    same = [track for track in tracks if track.card.name == card.name and fits(track)]
    return min(same, key=lambda track: math.dist(track.card.centre_px, card.centre_px), default=None)


def _advance(track: _Track, card: SeenCard, t: float) -> bool:
    """Bring a track up to date, and say whether its card counts now."""
    if not card.is_at(track.card):
        track.card, track.since_s, track.lying = card, t, False
    track.missing_s = None
    if track.lay_side_px and card.side_px >= RAISED * track.lay_side_px:
        track.armed, track.lay_side_px = True, None
    counts = track.armed and t - track.since_s >= HOLD_S
    track.armed = track.armed and not counts
    if t - track.since_s >= LYING_S:
        track.lying, track.lay_side_px = True, card.side_px
    return counts
