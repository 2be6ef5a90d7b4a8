"""Finding hands on the table. The landmark model is shown them from straight above, upright and at one size.

From a slanted camera, height looks like length. So a close look is redrawn on a ramp that follows the back of the hand.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from calibration.arrays import Floats, Image, across, unit
from calibration.camera_model import Camera
from calibration.hands.landmarks import (
    KNUCKLE,
    LITTLE_KNUCKLE,
    OTHER_FINGERS,
    WRIST,
    Landmarks,
    find_landmarks,
    read_landmarks,
)

VIEW_PX = 384  # The model itself looks at 224.
HAND_HEIGHT_MM = 12.0  # The level at which a hand is searched for: about the middle of its fingers.
KNUCKLE_TOP, NAIL_TOP = 0.26, 0.09  # In palm lengths: how high a flat hand's skin is at its knuckles and its nails.
RAMP_PALMS = 0.92  # From the knuckles to the nails.
# Redrawing a slanted picture fattens round fingers, while the picture as it is flattens the palm. A close look at a
# hand that lies side-on keeps this much of the foreshortening, as a power.
SIDE_ON = 0.5
VIEW_PALMS = 2.9  # A close look is this many palm lengths wide, as in the pictures that the model learnt from.
VIEW_MIDDLE = 1.0  # Its middle is this many palm lengths from the wrist.
VIEW_RADII = 7.0  # The same width, in radii of the largest disc that fits in the back of the hand.
SHEET_REACH_MM = 320.0  # Holds a sheet whichever way it lies.
MID_GREY = (130.0, 130.0, 130.0)  # What lies outside the picture.
WHITE = 235.0  # Each view's palest tenth is brought to this, which undoes a dim or yellow lamp.
GAMMA_RANGE = (0.45, 0.8)  # Shadows are always lifted a little, and further until the skin is as pale as this:
DARKEST_SKIN = 0.4
SKIN_SHARE = 0.2  # At least this much of a close look's middle is hand.
GRAIN_PX = 3.0  # A dim picture's grain hides a hand from the model. This much blur brings it back.
LEAST_SCORE = 0.7  # The model gives a clear hand 0.95 or more, and bare table under 0.1.
SURE_SCORE = 0.9  # With this the search stops.
FAINT_SCORE = 0.15  # With this a badly framed hand is worth framing again.
PALM_RANGE_MM = (35.0, 220.0)  # From a toddler's to a large hand held well above the table.
SAME_HAND_PALMS = 0.6  # Two finds whose palms are closer than this are one hand.
MIDDLE_FINGER_KNUCKLE = OTHER_FINGERS[0][0]

# The model's answer wanders by millimetres with how the hand is framed, so several framings are averaged.
# Each is a turn in degrees, a zoom, and whether it is mirrored.
FRAMINGS = (
    (0, 1.0, False), (0, 1.0, True), (12, 1.15, False), (-12, 1.15, True), (-12, 0.88, False), (12, 0.88, True),
    (-6, 1.28, False), (6, 1.28, True), (6, 0.94, False), (-6, 0.94, True), (-18, 1.07, False), (18, 1.07, True),
)  # fmt: skip


@dataclass(frozen=True)
class View:
    """A square of the table, as seen from straight above."""

    centre_mm: Floats
    side_mm: float
    up: float = math.pi / 2  # The direction on the table, in radians, of the view's top.
    mirrored: bool = False
    over: "Hand | None" = None  # The hand whose back it is drawn on. Otherwise it is level.
    breadth: float = 1.0  # It takes in this many times more of the table across than along.

    def heights_mm(self, points_mm: Floats) -> Floats:
        """How high the view lies above these places on the table."""
        if self.over is None:
            return np.full(len(points_mm), HAND_HEIGHT_MM)
        size_mm = self.over.size_mm
        ahead = (points_mm - self.over.joints_mm[MIDDLE_FINGER_KNUCKLE]) @ self.over.toward / size_mm
        return size_mm * np.interp(ahead, (0, RAMP_PALMS), (KNUCKLE_TOP, NAIL_TOP))

    def to_mm(self, points_px: Floats) -> Floats:
        """The view's pixels, on the table."""
        up = np.array([math.cos(self.up), math.sin(self.up)])
        axes = np.array([across(up) * self.breadth * (1 if self.mirrored else -1), -up])
        return np.asarray(((points_px + 0.5) / VIEW_PX - 0.5) * self.side_mm @ axes + self.centre_mm)

    def picture(self, image: Image, camera: Camera) -> Image:
        """What the camera saw of this square."""
        step = 8
        ticks = (np.arange(-1, VIEW_PX // step + 1) + 0.5) * step - 0.5
        grid = np.stack(np.meshgrid(ticks, ticks), axis=-1)
        grid_mm = self.to_mm(grid).reshape(-1, 2)
        coarse = camera.to_px(grid_mm, self.heights_mm(grid_mm)).reshape(grid.shape).astype(np.float32)
        # A large photo is sampled finely and then reduced, or its grain would come through whole.
        middle = len(ticks) // 2
        fineness = int(np.clip(np.linalg.norm(coarse[middle, middle] - coarse[middle, middle + 1]) / step + 0.5, 1, 4))
        step *= fineness
        fine = cv2.resize(coarse, None, fx=step, fy=step)[step:-step, step:-step]
        picture = cv2.remap(image, fine[..., 0], fine[..., 1], cv2.INTER_CUBIC, borderValue=MID_GREY)
        return cv2.resize(picture, (VIEW_PX, VIEW_PX), interpolation=cv2.INTER_AREA)


@dataclass(frozen=True)
class Hand:
    """A hand's 21 joints, each where its line of sight meets the view in which it was found."""

    joints_mm: Floats
    heights_mm: Floats  # Of the view, at each joint.
    depths_mm: Floats  # The model's rough guess at how far below the wrist each joint is.
    right: float  # How likely it is to be a right hand.
    score: float  # How likely it is to be a hand at all.

    @property
    def palm_mm(self) -> float:
        """From the wrist to the middle finger's base knuckle."""
        return float(np.linalg.norm(self.joints_mm[MIDDLE_FINGER_KNUCKLE] - self.joints_mm[WRIST]))

    @property
    def size_mm(self) -> float:
        """The palm's length, or more if the whole hand implies so: a slanted camera can shorten the palm alone."""
        return max(self.palm_mm, 0.53 * float(np.linalg.norm(self.joints_mm - self.joints_mm[WRIST], axis=1).max()))

    @property
    def toward(self) -> Floats:
        """The way that the hand points."""
        return unit(self.joints_mm[MIDDLE_FINGER_KNUCKLE] - self.joints_mm[WRIST])

    def joints_px(self, camera: Camera) -> Floats:
        """Where the joints are in the picture."""
        return camera.to_px(self.joints_mm, self.heights_mm)

    @property
    def palm_up(self) -> float:
        """How likely it is that the palm shows: a right hand's back has its index finger on the left."""
        index, little = self.joints_mm[[KNUCKLE, LITTLE_KNUCKLE]] - self.joints_mm[WRIST]
        return 1 - self.right if across(little) @ index > 0 else self.right

    def is_near(self, other: "Hand") -> bool:
        """Whether these are two finds of one hand."""
        apart_mm = np.linalg.norm(self.joints_mm.mean(axis=0) - other.joints_mm.mean(axis=0))
        return bool(apart_mm < SAME_HAND_PALMS * max(self.palm_mm, other.palm_mm))


def find_hands(image: Image, camera: Camera, area: View, tries: int, least_tries: int = 1) -> list[Hand]:
    """The hands in a square of the table, surest first. One is often missed at first, so `tries` views are tried."""
    hands: list[Hand] = []
    for tried, guesses in enumerate(islice(_guesses(image, camera, area), tries), 1):
        for guess in guesses:
            if any(known.score > SURE_SCORE and known.is_near(guess) for known in hands):
                continue
            hand = settle(image, camera, guess)
            if hand and all(known.score < hand.score for known in hands if known.is_near(hand)):
                hands = [hand, *(known for known in hands if not known.is_near(hand))]
        if tried >= least_tries and any(hand.score > SURE_SCORE for hand in hands):
            break
    return sorted(hands, key=lambda hand: -hand.score)


def settle(image: Image, camera: Camera, guess: Hand) -> Hand | None:
    """Frame a guess afresh until the model sees the hand well. None if there is no hand there."""
    hand = guess
    for _ in range(4):
        seen = _read(image, camera, _framed(hand, camera, *FRAMINGS[0]))
        if seen is None:
            return None
        before, hand = hand, seen
        if np.abs(hand.joints_mm - before.joints_mm).mean() < 0.02 * hand.palm_mm:
            break
    return hand if hand.score > LEAST_SCORE else None


def look_closely(image: Image, camera: Camera, hand: Hand, looks: int, first: int = 0) -> list[Hand]:
    """The same hand in each of several framings. Framings in which the model loses it are left out."""
    views = (_framed(hand, camera, *FRAMINGS[look % len(FRAMINGS)]) for look in range(first, first + looks))
    found = (_read(image, camera, view) for view in views)
    return [seen for seen in found if seen and seen.score > LEAST_SCORE and seen.is_near(hand)]


def average(looks: list[Hand]) -> Hand:
    """One hand from several looks at it, unmoved by a few wild ones."""
    joints_mm = np.array([look.joints_mm for look in looks])
    strays_mm = np.linalg.norm(joints_mm - np.median(joints_mm, axis=0), axis=2).mean(axis=1)
    kept = strays_mm <= 2 * np.median(strays_mm)
    depths_mm = np.median([look.depths_mm for look in looks], axis=0)
    right, score = np.mean([(look.right, look.score) for look in looks], axis=0).tolist()
    heights_mm = np.array([look.heights_mm for look in looks])[kept].mean(axis=0)
    return Hand(joints_mm[kept].mean(axis=0), heights_mm, depths_mm, right, score)


def side_on(hand: Hand, camera: Camera) -> float:
    """How many times the camera foreshortens the hand's breadth: 1 from above it, and about 2 from a low rig."""
    return math.hypot(1, float(camera.slopes(hand.joints_mm[MIDDLE_FINGER_KNUCKLE])[0] @ across(hand.toward)))


def _guesses(image: Image, camera: Camera, area: View) -> Iterator[list[Hand]]:
    """What the palm search finds in one view after another, then what a hand at the likeliest places would be."""
    for zoom, quarters in ((1, 0), (0.75, 2), (0.75, 1), (1, 3), (1.4, 0), (0.6, 0), (1.4, 2), (0.6, 2)):
        view = replace(area, side_mm=area.side_mm / zoom, up=area.up + quarters * math.pi / 2)
        picture = cv2.GaussianBlur(view.picture(image, camera), (0, 0), 1.5 if quarters % 2 else 0.5)
        yield [_on_table(found, view) for found in find_landmarks(_evenly_lit(picture))]
    palm_mm, radius_mm = _thickest_dark_patch(image, camera, area)
    for eighths in (0, 4, 2, 6, 1, 3, 5, 7):
        up = eighths * math.pi / 4
        middle_mm = palm_mm + radius_mm * np.array([math.cos(up), math.sin(up)])
        guess = _read(image, camera, View(middle_mm, VIEW_RADII * radius_mm, up))
        yield [guess] if guess else []
    for side_mm in (300.0, 220.0):
        for eighths in (0, 4, 2, 6, 1, 3, 5, 7):
            guess = _read(image, camera, View(area.centre_mm, side_mm, eighths * math.pi / 4))
            yield [guess] if guess else []


def _thickest_dark_patch(image: Image, camera: Camera, area: View) -> tuple[Floats, float]:
    """The centre and radius of the largest disc near the middle that is darker than paper: the back of a hand."""
    view = replace(area, side_mm=min(area.side_mm, SHEET_REACH_MM))
    whiteness = cv2.medianBlur(view.picture(image, camera).min(axis=2), 9)  # Print and ruled lines vanish.
    level, paper = cv2.threshold(whiteness, 0, 1, cv2.THRESH_BINARY | cv2.THRESH_OTSU)
    sheet = np.zeros_like(paper)
    if paper.any():
        cv2.fillConvexPoly(sheet, cv2.convexHull(cv2.findNonZero(paper)), (1,))
    depth_px = cv2.distanceTransform(np.pad(sheet * (whiteness <= level), 1), cv2.DIST_L2, 5)[1:-1, 1:-1]
    _, radius_px, _, centre_px = cv2.minMaxLoc(depth_px)
    radius_mm = float(np.clip(radius_px * view.side_mm / VIEW_PX, *np.divide(PALM_RANGE_MM, 2.5)))
    return view.to_mm(np.array(centre_px, np.float64)), radius_mm


def _framed(hand: Hand, camera: Camera, turn_deg: float, zoom: float, mirrored: bool) -> View:
    centre_mm = hand.joints_mm[WRIST] + VIEW_MIDDLE * hand.size_mm * hand.toward
    up = math.atan2(hand.toward[1], hand.toward[0]) + math.radians(turn_deg)
    breadth = side_on(hand, camera) ** SIDE_ON
    return View(centre_mm, VIEW_PALMS * hand.size_mm / zoom, up, mirrored, hand, breadth)


def _read(image: Image, camera: Camera, view: View) -> Hand | None:
    picture = view.picture(image, camera)
    found = read_landmarks(_evenly_lit(picture))
    if found is None or found.score < SURE_SCORE:
        blurred = read_landmarks(_evenly_lit(cv2.GaussianBlur(picture, (0, 0), GRAIN_PX)))
        found = blurred if found is None or (blurred and blurred.score > found.score) else found
    if found is None or found.score < FAINT_SCORE:
        return None
    hand = _on_table(found, view)
    return hand if PALM_RANGE_MM[0] < hand.palm_mm < PALM_RANGE_MM[1] else None


def _on_table(found: Landmarks, view: View) -> Hand:
    right = 1 - found.right if view.mirrored else found.right
    joints_mm = view.to_mm(found.points_px)
    return Hand(joints_mm, view.heights_mm(joints_mm), found.depths_px * view.side_mm / VIEW_PX, right, found.score)


def _evenly_lit(picture: Image) -> Image:
    """The view without its grain, its lamp's colour or its deepest shade."""
    picture = cv2.GaussianBlur(picture, (0, 0), 1.0)
    middle = picture[VIEW_PX // 4 : -VIEW_PX // 4 : 3, VIEW_PX // 4 : -VIEW_PX // 4 : 3].reshape(-1, 3)
    palest = np.maximum(np.quantile(middle, 0.9, axis=0), 20)
    palest = np.maximum(palest, 0.55 * palest.max())  # More colour than this is the table's own, not the lamp's.
    # The darker part of the middle is the hand. Dark skin on white paper is otherwise a silhouette, with no knuckles.
    skin = float(np.quantile((middle * WHITE / palest).mean(axis=1), SKIN_SHARE)) / 255
    gamma = np.clip(math.log(DARKEST_SKIN) / math.log(min(max(skin, 0.01), 0.99)), *GAMMA_RANGE)
    levels = 255 * np.minimum(np.arange(256)[:, None] * WHITE / palest / 255, 1) ** gamma
    return cv2.LUT(picture, levels.round().astype(np.uint8)[None])
