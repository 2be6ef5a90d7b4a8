"""Measuring an index finger: from the middle of its base knuckle to the very tip, and from its middle knuckle."""

import math
from dataclasses import dataclass, field

import numpy as np

from calibration.arrays import Floats, Image, sample
from calibration.camera_model import Camera
from calibration.errors import CalibrationError
from calibration.fitting.paper import paper_size_mm
from calibration.hands.detect import FRAMINGS, SURE_SCORE, Hand, View, average, find_hands, look_closely
from calibration.hands.fingertip import TIP_RADIUS, find_tip, has_plaster
from calibration.hands.landmarks import KNUCKLE, LITTLE_KNUCKLE, NAIL, WRIST
from calibration.hands.posture import MARK_HEIGHTS, MARKED_SHARE, Advice, IndexFinger, advise, likely_length_mm
from calibration.hands.scale import Scale, find_scale
from calibration.table import Table

# Shares of the finger's length.
KNUCKLE_BEHIND_MARK = 0.02  # On real hands the mark lies from 0 to 4 % nearer the tip than the joint does.
KNUCKLE_HEIGHT, MIDDLE_KNUCKLE_HEIGHT = 0.18, 0.125  # Of the joints' centres.
KNUCKLE_DOUBT = 0.021  # How the mark's place varies from hand to hand. No number of frames averages this away.
SLANT_DOUBT = 0.045  # And from view to view, with the camera level with the table.
WRIST_HEIGHT = 0.2  # Its mark lies in the middle of the wrist, from whichever side that is seen.
# A finger's share of the length from the wrist's mark to its own tip, and how far out a guess from that may be.
OF_HAND, OF_HAND_DOUBT = 0.52, 0.03
# In a poor picture the knuckle's mark strays further, and alike in every look. Fitted to hands darkened and shrunk.
CLEAR_SKIN, DARK_DOUBT, MOST_DARK_DOUBT = 120.0, 1.8, 0.05  # The skin's grey level, under which the doubt grows.
CLEAR_PX, COARSE_DOUBT = 100.0, 1.7  # Likewise the finger's length in pixels.
POOR_PICTURE = 0.03  # With this much doubt, a fault of posture is likelier to be the model's mistake.
ROUGH_PLUS_MINUS = 0.07  # A reading vaguer than this share of the finger is worth taking again.

SEARCH_MM = 480.0  # The sheet, and the wrist beside it.
ON_SHEET_MM = 220.0  # A hand further than this from the sheet's middle is an onlooker's.
EVERY_SEARCH = 32
FEWEST_LOOKS = 3
WORST_PLUS_MINUS = 0.12  # A reading vaguer than this share of the finger is not worth having.


@dataclass(frozen=True)
class Reading:
    """One finger's measure, and the points to draw on the picture that it came from."""

    finger_mm: float
    half_finger_mm: float
    plus_minus_mm: float  # Two standard deviations.
    knuckle_px: tuple[float, float]
    middle_knuckle_px: tuple[float, float]
    tip_px: tuple[float, float]
    joints_px: Floats = field(repr=False, compare=False)  # All 21, in MediaPipe's order.

    @property
    def is_rough(self) -> bool:
        """Whether the picture was so poor that the players should be told to measure again."""
        return self.plus_minus_mm > ROUGH_PLUS_MINUS * self.finger_mm


class AdviceError(CalibrationError):
    """The finger cannot be measured as it lies."""

    def __init__(self, advice: Advice) -> None:
        super().__init__(advice.value)
        self.advice = advice


def measure_finger(
    image: Image,
    table: Table | None = None,
    paper: str | None = None,
    focal_px: float | None = None,
    ruler_mm: float | None = None,
) -> Reading:
    """Measure the hand in one picture, or raise AdviceError.

    The scale comes from the table, or else the centre sheet, or else a plain sheet of size `paper`. `focal_px` is the
    photo's own focal length, if it states one.
    """
    scale = require_scale(image, table, paper, focal_px, ruler_mm)
    hand = only_hand(image, scale, EVERY_SEARCH)
    hand = average(look_closely(image, scale.camera, hand, 2) or [hand])
    return read_finger(image, scale, look_closely(image, scale.camera, hand, len(FRAMINGS)))


def require_scale(
    image: Image, table: Table | None, paper: str | None, focal_px: float | None, ruler_mm: float | None
) -> Scale:
    """The picture's scale, or AdviceError."""
    if paper is not None:
        paper_size_mm(paper)
    scale = find_scale(image, table, paper, focal_px, ruler_mm)
    if scale is None:
        raise AdviceError(Advice.NO_PAPER if paper else Advice.NO_SHEET)
    return scale


def only_hand(image: Image, scale: Scale, tries: int) -> Hand:
    """The one hand on the sheet, or in the middle of a table that has no sheet. Otherwise AdviceError."""
    middle_mm = np.zeros(2) if scale.sheet_mm is None else scale.sheet_mm
    hands = find_hands(image, scale.camera, View(middle_mm, SEARCH_MM), tries, least_tries=min(tries, 3))
    near = [hand for hand in hands if np.linalg.norm(hand.joints_mm.mean(axis=0) - middle_mm) < ON_SHEET_MM]
    hands = near or (hands if scale.sheet_mm is None else [])
    if not hands:
        raise AdviceError(Advice.NO_HAND)
    if sum(hand.score > SURE_SCORE for hand in hands) > 1:
        raise AdviceError(Advice.TWO_HANDS)
    return hands[0]


def read_finger(image: Image, scale: Scale, looks: list[Hand]) -> Reading:
    """The finger's measure from several looks at one hand, or AdviceError."""
    if len(looks) < FEWEST_LOOKS:
        raise AdviceError(Advice.UNCLEAR)
    camera, hand = scale.camera, average(looks)
    joints_px = hand.joints_px(camera)
    poor = _picture_doubt(image, joints_px)
    finger = IndexFinger.of(hand, camera)
    if has_plaster(image, camera, finger.marks_mm[0], finger.along, likely_length_mm(hand, finger)):
        raise AdviceError(Advice.PLASTER)
    if advice := advise(hand, camera):
        raise AdviceError(Advice.UNCLEAR if poor > POOR_PICTURE and advice is not Advice.CUT_OFF else advice)
    rough_mm = finger.rough_mm
    tip_mm, tip_doubt_mm = find_tip(image, camera, finger.marks_mm[-1], finger.along, rough_mm)
    knuckle_mm = finger.marks_mm[0] - KNUCKLE_BEHIND_MARK * rough_mm * finger.along
    places_mm = np.array([knuckle_mm, finger.marks_mm[1], tip_mm])
    heights_mm = rough_mm * np.array([KNUCKLE_HEIGHT, MIDDLE_KNUCKLE_HEIGHT, TIP_RADIUS])
    points_mm = np.column_stack([places_mm, heights_mm])
    lengths_mm = np.linalg.norm(points_mm[:2] - points_mm[2], axis=1)
    finger_mm, half_mm = (lengths_mm * _steadied(lengths_mm[0], tip_mm, hand, camera) / lengths_mm[0]).tolist()

    drawn_mm = rough_mm * np.array([MARK_HEIGHTS[0], MARK_HEIGHTS[1], TIP_RADIUS])
    points_px = camera.to_px(places_mm, drawn_mm)
    wander_mm = float(np.std([IndexFinger.of(look, camera).marks_mm[0] @ finger.along for look in looks], ddof=1))
    doubt_mm = math.hypot(KNUCKLE_DOUBT * finger_mm, poor * finger_mm, wander_mm / math.sqrt(len(looks)), tip_doubt_mm)
    plus_minus_mm = math.hypot(2 * doubt_mm, scale.error_mm(points_px[::2], drawn_mm[::2]))
    if plus_minus_mm > WORST_PLUS_MINUS * finger_mm:
        raise AdviceError(Advice.UNCLEAR)
    knuckle_px, middle_px, tip_px = ((x, y) for x, y in points_px.tolist())
    return Reading(
        round(finger_mm, 1), round(half_mm, 1), round(plus_minus_mm, 1), knuckle_px, middle_px, tip_px, joints_px
    )


def _steadied(finger_mm: float, tip_mm: Floats, hand: Hand, camera: Camera) -> float:
    """From a slant the marks slide along the fingers, but not past the hand's ends, so its length has a say."""
    wrist_mm = camera.to_mm(hand.joints_px(camera)[[WRIST]], finger_mm * WRIST_HEIGHT)[0]
    slid = SLANT_DOUBT * math.sin(math.atan(np.linalg.norm(camera.slopes(hand.joints_mm[KNUCKLE]))))
    trust = slid**2 / (slid**2 + OF_HAND_DOUBT**2)
    return float(finger_mm + trust * (OF_HAND * np.linalg.norm(tip_mm - wrist_mm) - finger_mm))


def _picture_doubt(image: Image, joints_px: Floats) -> float:
    """What a dark or coarse picture of the hand adds to the standard error, as a share of the finger."""
    shares = np.random.default_rng(0).dirichlet((2, 2, 2), 50)
    skin = float(np.median(sample(image, shares @ joints_px[[WRIST, KNUCKLE, LITTLE_KNUCKLE]]) @ (0.11, 0.59, 0.3)))
    finger_px = float(np.linalg.norm(joints_px[NAIL] - joints_px[KNUCKLE])) / MARKED_SHARE
    dark = np.clip(DARK_DOUBT * (1 / max(skin, 1) - 1 / CLEAR_SKIN), 0, MOST_DARK_DOUBT)
    return math.hypot(dark, max(COARSE_DOUBT * (1 / max(finger_px, 1) - 1 / CLEAR_PX), 0))
