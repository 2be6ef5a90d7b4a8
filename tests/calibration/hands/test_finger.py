from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from calibration.arrays import sample
from calibration.hands.detect import View, find_hands
from calibration.hands.finger import AdviceError, measure_finger
from calibration.hands.live_measure import FingerGatherer
from calibration.hands.pointing import find_gesture
from calibration.hands.posture import Advice, advise, is_pointing
from calibration.markers.detect import UNIT_SQUARE, find_markers
from tests.calibration.helpers import SHEET, fitted, render, truth

OAK = "1-oak-daylight"


@cache
def closeup():
    return measure_finger(render(OAK, "closeup.jpg"))


@cache
def on_table():
    return measure_finger(render(OAK, "hand-2.jpg"), fitted(OAK))


def advice_on(image, table=None, **options):
    with pytest.raises(AdviceError) as raised:
        measure_finger(image, table, **options)
    return raised.value.advice


def fold(image, reading, fingers, shown):
    """The picture with some fingers' ends drawn in towards the hand, as a curled finger looks from above."""
    grid = np.stack(np.meshgrid(np.arange(image.shape[1]), np.arange(image.shape[0])), -1).astype(np.float32)
    source = grid.copy()
    for base in fingers:
        start, end = reading.joints_px[base], reading.joints_px[base + 3]
        length = np.linalg.norm(end - start)
        way = (end - start) / length
        along, aside = (grid - start) @ way / length, np.abs((grid - start) @ (-way[1], way[0])) / length
        inside = (aside < 0.16) & (along > 0.3) & (along < 1.3)
        source[inside] += (np.minimum(0.3 + (along[inside] - 0.3) / shown, 1.3) - along[inside])[:, None] * length * way
    return cv2.remap(image, source[..., 0], source[..., 1], cv2.INTER_LINEAR)


def test_the_tip_is_found_on_the_skins_edge():
    hand = truth(OAK)["hands"]["closeup.jpg"]
    finger_px = np.linalg.norm(np.subtract(hand["tip_px"], hand["knuckle_px"]))
    assert np.linalg.norm(np.subtract(closeup().tip_px, hand["tip_px"])) < 0.025 * finger_px


def test_a_hard_shadow_beyond_the_tip_is_not_finger():
    reading = measure_finger(render("3-pine-lamp", "hand-2.jpg"), fitted("3-pine-lamp"))
    assert reading.tip_px == pytest.approx(truth("3-pine-lamp")["hands"]["hand-2.jpg"]["tip_px"], abs=2.5)


@pytest.mark.parametrize("quarters", [1, 2])
def test_the_photo_may_be_any_way_up(quarters):
    turned = np.ascontiguousarray(np.rot90(render(OAK, "closeup.jpg"), quarters))
    assert measure_finger(turned).finger_mm == pytest.approx(closeup().finger_mm, abs=1)


def test_a_plain_sheet_does_for_either_hand():
    image = render(OAK, "closeup.jpg")
    printed = np.zeros(image.shape[:2], np.uint8)
    for corners in find_markers(image).values():
        cv2.fillConvexPoly(printed, (1.2 * corners - 0.2 * corners.mean(axis=0)).astype(np.int32), 255)
    plain = cv2.inpaint(image, printed, 2, cv2.INPAINT_TELEA)
    assert advice_on(plain) is Advice.NO_SHEET
    for either in (plain, cv2.flip(plain, 1)):
        assert measure_finger(either, paper="a4").finger_mm == pytest.approx(closeup().finger_mm, abs=1.5)


def test_a_phone_photo_is_not_measured_with_the_webcams_table():
    assert measure_finger(render(OAK, "closeup.jpg"), fitted(OAK)) == closeup()


def test_a_mirrored_photo_reads_the_same():
    assert measure_finger(cv2.flip(render(OAK, "closeup.jpg"), 1)).finger_mm == pytest.approx(
        closeup().finger_mm, abs=1
    )


def overprinted(ids, zoom=1.0, spread=1.0):
    """The close-up with other markers on its sheet, at `zoom` times their size and `spread` times their distance."""
    image = render(OAK, "closeup.jpg").copy()
    found = find_markers(image)
    centres_mm = np.float32(list(SHEET.values()))
    to_picture = cv2.getPerspectiveTransform(centres_mm, np.float32([each.mean(axis=0) for each in found.values()]))
    for marker, centre_mm, old_px in zip(ids, centres_mm, found.values(), strict=True):
        rim_px = 1.15 * old_px - 0.15 * old_px.mean(axis=0)
        cv2.fillConvexPoly(image, rim_px.astype(np.int32), np.median(sample(image, rim_px), axis=0).tolist())
        cells = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).generateImageMarker(marker, 120)
        new_px = cv2.perspectiveTransform((UNIT_SQUARE * 40 * zoom + centre_mm * spread)[None], to_picture)[0]
        warp = cv2.getPerspectiveTransform(np.float32(UNIT_SQUARE * (120, -120) + 59.5), np.float32(new_px))
        ink = cv2.warpPerspective(255 - cells, warp, image.shape[1::-1])
        image = (image * (1 - 0.85 / 255 * ink[..., None])).astype(np.uint8)
    return image


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ids", "zoom", "spread", "paper"),
    [((0, 1, 2, 3), 1, 1, "a4"), ((12, 10, 11, 13), 0.7, 1, "a4"), (tuple(SHEET), 0.92, 0.92, None)],
    ids=["corner markers", "the sheet's markers, laid out otherwise", "a shrunken centre sheet"],
)
def test_used_or_misprinted_paper_gives_the_same_finger(ids, zoom, spread, paper):
    reading = measure_finger(overprinted(ids, zoom, spread), paper=paper)
    assert reading.finger_mm == pytest.approx(closeup().finger_mm, abs=2)


@pytest.mark.slow
def test_a_small_dark_hand_is_found_though_the_palm_search_misses_it(monkeypatch):
    monkeypatch.setattr("calibration.hands.detect.find_landmarks", lambda _: [])
    table = fitted("2-cloth-mixed")
    image = (255 * (render("2-cloth-mixed", "hand-2.jpg") / 255) ** 1.6).astype(np.uint8)
    small = replace(table, camera=table.camera.scaled(0.55), marker_corners_mm={}, empty=None, print_scale=0.55)
    assert measure_finger(image, small).finger_mm == pytest.approx(0.55 * 92, abs=4)


@pytest.mark.parametrize("scene", [OAK, "2-cloth-mixed"])
def test_a_dim_coarse_picture_widens_the_error_to_cover_its_reading(scene):
    clear = measure_finger(render(scene, "hand-2.jpg"), fitted(scene))
    dim = cv2.resize(render(scene, "hand-2.jpg"), (960, 540), interpolation=cv2.INTER_AREA) * 0.45
    dim = np.clip(dim + np.random.default_rng(0).normal(0, 4, dim.shape), 0, 255).astype(np.uint8)
    rough = measure_finger(dim, fitted(scene))
    assert (rough.is_rough, clear.is_rough) == (True, False)
    assert abs(rough.finger_mm - clear.finger_mm) < rough.plus_minus_mm


def test_a_shrunken_sheet_shrinks_the_reading():
    reading = measure_finger(render(OAK, "closeup.jpg"), ruler_mm=180)
    assert reading.finger_mm == pytest.approx(0.9 * closeup().finger_mm, abs=0.7)


def test_no_hand_gets_advice():
    assert advice_on(render(OAK, "sheet.jpg"), fitted(OAK)) is Advice.NO_HAND


def test_two_hands_get_advice():
    image = render(OAK, "hand-2.jpg").copy()
    image[:660, 1020:1180] = cv2.flip(image[:660, 865:1025], 1)
    assert advice_on(image, fitted(OAK)) is Advice.TWO_HANDS


def test_a_bent_finger_gets_advice():
    assert advice_on(fold(render(OAK, "closeup.jpg"), closeup(), [5], 0.45)) is Advice.BENT


def test_a_hand_held_towards_the_camera_gets_advice():
    image = render(OAK, "hand-2.jpg").copy()
    image[160:760, 790:1110] = cv2.resize(image[350:650, 865:1025], None, fx=2, fy=2)
    assert advice_on(image, fitted(OAK)) is Advice.RAISED


def test_a_turned_or_tilted_hand_gets_advice():
    camera = fitted(OAK).camera
    (hand,) = find_hands(render(OAK, "hand-2.jpg"), camera, View(np.zeros(2), 480), 4)
    assert advise(hand, camera) is None
    assert advise(replace(hand, joints_mm=hand.joints_mm * (-1, 1)), camera) is Advice.PALM_UP
    assert advise(replace(hand, depths_mm=0.7 * hand.joints_mm[:, 1]), camera) is Advice.RAISED
    assert advise(replace(hand, joints_mm=hand.joints_mm + np.array([0, -520])), camera) is Advice.CUT_OFF


def test_live_frames_are_gathered_once_the_hand_is_still():
    gatherer, hand = FingerGatherer(fitted(OAK)), render(OAK, "hand-2.jpg")
    assert gatherer.feed(render(OAK, "sheet.jpg"), 0).advice is Advice.NO_HAND
    for step in range(10):
        sliding = hand.copy()
        sliding[:660, 800:1100] = np.roll(hand[:660, 800:1100], 10 * (1 + step % 2), axis=1)
        assert gatherer.feed(sliding, 0.2 * step).reading is None
    steps = [gatherer.feed(hand, 2 + 0.2 * step) for step in range(10)]
    assert [step.share for step in steps] == sorted(step.share for step in steps)
    assert (steps[3].advice, steps[3].reading, steps[-1].advice) == (Advice.HOLD_STILL, None, None)
    assert steps[-1].reading.finger_mm == pytest.approx(on_table().finger_mm, abs=1.5)
    assert 2 < steps[-1].reading.plus_minus_mm <= 5


@pytest.mark.parametrize(
    ("scene", "arm_px", "tip_px"),
    [("2-cloth-mixed", (1041, 0, 185, 356), (1179, 339)), ("3-pine-lamp", (896, 553, 277, 525), (999, 564))],
)
def test_a_hand_laid_among_the_figures_is_found(scene, arm_px, tip_px):
    """The tips are model-labelled."""
    gesture = find_gesture(render(scene, "scene-3.jpg"), fitted(scene), arm_px)
    assert (gesture.flat, gesture.pointing) == (True, False)
    assert gesture.tip_mm == pytest.approx(fitted(scene).to_mm(tip_px, 6)[0], abs=5)
    start_mm, end_mm = gesture.laid_mm(90)
    assert (np.linalg.norm(np.subtract(start_mm, end_mm)), end_mm) == (pytest.approx(90), gesture.tip_mm)


def test_a_hand_with_its_other_fingers_tucked_in_is_pointing():
    image = fold(render(OAK, "hand-2.jpg"), on_table(), [9, 13, 17], 0.12)
    gesture = find_gesture(image, fitted(OAK), (860, 250, 180, 400))
    assert gesture.pointing
    assert gesture.tip_mm == pytest.approx(fitted(OAK).to_mm(on_table().tip_px, 6)[0], abs=8)


def test_a_fist_is_not_pointing():
    (hand,) = find_hands(render(OAK, "hand-2.jpg"), fitted(OAK).camera, View(np.zeros(2), 480), 4)
    joints_mm = hand.joints_mm.copy()
    joints_mm[[8, 12, 16, 20]] = joints_mm[[5, 9, 13, 17]]
    assert not is_pointing(replace(hand, joints_mm=joints_mm))


def test_a_mug_is_no_hand():
    assert find_gesture(render(OAK, "scene-3.jpg"), fitted(OAK), (600, 280, 150, 150)) is None


@pytest.mark.parametrize("colour", [(200, 100, 20), (60, 170, 40), (30, 30, 220)], ids=["blue", "green", "red"])
def test_a_plaster_on_the_fingertip_is_named_but_nail_varnish_is_not(colour):
    knuckle, tip = np.array(closeup().knuckle_px), np.array(closeup().tip_px)

    def painted(start, end, width):
        ends = [(knuckle + share * (tip - knuckle)).astype(int).tolist() for share in (start, end)]
        return cv2.line(render(OAK, "closeup.jpg").copy(), *ends, colour, int(width * np.linalg.norm(tip - knuckle)))

    assert advice_on(painted(0.78, 0.92, 0.18)) is Advice.PLASTER
    assert measure_finger(painted(0.89, 0.93, 0.1)).finger_mm == pytest.approx(closeup().finger_mm, abs=3)
