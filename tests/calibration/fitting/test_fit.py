import itertools
import re
from dataclasses import replace

import cv2
import numpy as np
import pytest
from shapely import Point, Polygon

from calibration.errors import CalibrationError
from calibration.fitting.aim import check_aim, warnings_about
from calibration.fitting.fit import fit_table
from calibration.fitting.without_printer import fit_corners, fit_paper
from tests.calibration.helpers import BOX, CHAIR, KITCHEN, LAPTOP, Rig, Scene, error_on, picture, render

SMALL = Scene(size_mm=(800, 800))
PLAIN = Scene(sheet="plain", corners=())


@pytest.mark.parametrize(
    ("rig", "scene"),
    [
        pytest.param(Rig(), Scene(), id="usual"),
        pytest.param(Rig(0, 2000, 1500), Scene(), id="long lens overhead"),
        pytest.param(Rig(50, 1500), Scene(), id="low camera"),
        pytest.param(Rig(50, 1000), SMALL, id="low camera over a small table"),
        pytest.param(Rig(15, 800, 620, (-0.28, 0.08)), Scene(), id="wide lens"),
        pytest.param(Rig(25, distortion=(0.12, -0.25)), Scene(), id="lens that bulges and pinches"),
        pytest.param(Rig(20, 1400, 550, size_px=(640, 480)), Scene(), id="old webcam"),
    ],
)
def test_lengths_are_within_the_stated_error(rig, scene):
    image = picture(rig, scene)
    table = fit_table(image)
    assert error_on(table, rig, scene) < table.error_mm < 2
    assert table.tilt_deg == pytest.approx(rig.tilt_deg, abs=1)
    assert warnings_about(table) == []


@pytest.mark.parametrize("rig", [Rig(), Rig(0), Rig(50, 1500)], ids=["usual", "overhead", "low"])
def test_a_raised_point_is_placed_above_the_right_spot(rig):
    table, probes_mm = fit_table(picture(rig, Scene())), Scene().probes_mm()
    assert np.abs(table.to_mm(rig.project(probes_mm, 30), 30) - probes_mm).max() < 2
    assert np.abs(table.to_px(table.to_mm([(0, 0), (1279, 719)], 30), 30) - [(0, 0), (1279, 719)]).max() < 0.01


@pytest.mark.parametrize("rig", [BOX, CHAIR, LAPTOP], ids=["box", "chair", "laptop"])
def test_a_low_rig_is_fitted_and_not_warned_of(rig):
    image = picture(rig, KITCHEN)
    table = fit_table(image)
    assert max(error_on(table, rig, KITCHEN), table.error_mm) < 2
    assert (check_aim(image).ready, warnings_about(table)) == (True, [])


@pytest.mark.parametrize(
    ("rig", "scene"),
    [
        pytest.param(Rig(5, 520, 370, (-0.01, 0)), Scene(), id="120 degrees"),
        pytest.param(Rig(0, 700, 640, (0.05, 0), fisheye=True), Scene(), id="fisheye overhead"),
        pytest.param(Rig.low(640, 380, 130, fisheye=True), KITCHEN, id="fisheye on a box"),
    ],
)
def test_a_wide_lens_is_fitted_and_the_kit_is_not_blamed(rig, scene):
    table = fit_table(picture(rig, scene))
    assert error_on(table, rig, scene) < table.error_mm < 3
    assert warnings_about(table) == []
    corners_px = np.array([(200, 300), (1100, 650)])
    assert table.to_px(table.to_mm(corners_px, 30), 30) == pytest.approx(corners_px, abs=0.01)


@pytest.mark.parametrize(("aspect", "named"), [(1.03, "by 3%"), (0.75, "by 33%")])
def test_a_stretched_picture_is_allowed_for_and_named(aspect, named):
    rig = Rig(0, 1400, aspect=aspect)
    table = fit_table(picture(rig, Scene()))
    assert error_on(table, rig, Scene()) < table.error_mm < 2
    (warning,) = warnings_about(table)
    assert f"stretches its picture {named}" in warning


@pytest.mark.parametrize(("rig", "scene"), [(Rig(), Scene()), (BOX, KITCHEN)], ids=["overhead", "box"])
def test_four_corner_markers_alone_fit_a_table_about_their_middle(rig, scene):
    table = fit_table(picture(rig, scene.without_sheet()))
    assert max(error_on(table, rig, scene), table.error_mm) < 2.5
    middles_mm = np.array([corners.mean(axis=0) for corners in table.marker_corners_mm.values()])
    assert np.abs(middles_mm.mean(axis=0)).max() < 0.1
    wide_mm, deep_mm = np.ptp(table.field_mm, axis=0)
    assert (wide_mm > deep_mm, warnings_about(table)) == (True, [])


@pytest.mark.parametrize(
    ("rig", "advice", "wants_wider"),
    [
        (Rig.low(1020, 300, 70), "more books under it|on a cereal box", False),
        (replace(BOX, tilt_deg=BOX.tilt_deg + 14), "Tip the camera down", False),
        (replace(CHAIR, tilt_deg=CHAIR.tilt_deg - 14), "Tip the camera up", False),
        (replace(CHAIR, bump_deg=(0, 14, 0)), "Turn the camera a little to its right", False),
        (Rig.low(680, 400, 68, half_length_mm=200), "Bring the near markers in", True),
    ],
)
def test_the_coach_names_the_one_next_thing_to_do(rig, advice, wants_wider):
    aim = check_aim(picture(rig, KITCHEN))
    assert re.search(advice, aim.advice), aim.advice
    assert (aim.ready, aim.wants_wider) == (False, wants_wider)


def test_the_books_that_the_coach_asks_for_are_enough():
    low = picture(Rig.low(1020, 310, 70), KITCHEN)
    assert "Four more books" in check_aim(low).advice
    assert "too low" in warnings_about(fit_table(low))[0]
    assert check_aim(picture(Rig.low(1020, 310 + 4 * 30, 70), KITCHEN)).ready


@pytest.mark.parametrize("corners", [(0, 1, 3), (0, 1)])
def test_covered_corner_markers_cost_neither_accuracy_nor_field(corners):
    table = fit_table(picture(Rig(), Scene(corners=corners)))
    assert error_on(table, Rig(), Scene()) < 1
    assert Polygon(table.field_mm).contains(Point(540, -290))
    assert f"Only {len(corners)} of the 4" in warnings_about(table)[0]


def test_a_covered_sheet_marker_is_done_without():
    image = picture(Rig(), Scene()).copy()
    cv2.circle(image, Rig().project([(75, 105)])[0].astype(int).tolist(), 25, (90, 120, 190), -1)
    assert check_aim(image).ready
    assert error_on(fit_table(image), Rig(), Scene()) < 1


def test_the_empty_picture_supplies_a_marker_that_was_covered():
    table = fit_table(picture(Rig(), Scene(corners=(0, 1, 3))), picture(Rig(), Scene().without_sheet()))
    assert sorted(table.marker_corners_mm) == [0, 1, 2, 3]


def test_the_field_reaches_50_mm_past_the_markers():
    table = fit_table(picture(Rig(), Scene(inset_mm=160)))
    rim = Polygon(table.field_mm).exterior
    nearest_mm = [min(rim.distance(Point(p)) for p in corners) for corners in table.marker_corners_mm.values()]
    assert nearest_mm == pytest.approx([50] * 4, abs=0.1)


@pytest.mark.parametrize(
    "floor", [(0.03, 0.03, 0.03), (0.3, 0.3, 0.3), (0.06, 0.13, 0.24)], ids=["dark", "grey", "wood"]
)
@pytest.mark.parametrize("rig", [Rig(10, 1000), Rig.low(480, 330, 100, 220)], ids=["overhead", "low"])
def test_the_field_stays_on_a_small_table(rig, floor):
    scene = Scene(size_mm=(400, 600), inset_mm=85, floor=floor, sheet=None)
    table = fit_table(picture(rig, scene))
    field, top = Polygon(table.field_mm), Polygon(table.to_mm(rig.project(scene.corners_mm())))
    assert top.buffer(2).contains(field) and field.area > 0.85 * top.area


def test_a_shrunken_kit_is_noticed_and_put_right_by_its_ruler():
    image = picture(Rig(), Scene(print_scale=0.9))
    (warning,) = warnings_about(fit_table(image))
    assert any(f"about {mm} mm" in warning for mm in (179, 180, 181))
    table = fit_table(image, ruler_mm=180)
    assert error_on(table, Rig(), Scene()) < 1
    assert warnings_about(table) == []


def test_a_marker_of_the_wrong_size_is_refused():
    image = picture(Rig(), Scene()).copy()
    image[:330, :450] = picture(Rig(), Scene(print_scale=0.8))[:330, :450]
    with pytest.raises(CalibrationError, match="same size"):
        fit_table(image)


@pytest.mark.parametrize(
    ("scene", "complaint", "advice"),
    [
        (PLAIN, "No markers", "No markers"),
        (Scene().without_sheet(corners=(0, 1, 2)), "0 of the centre sheet", "3 of 4 corner"),
        (Scene(corners=(2,)), "1 of the 4 corner", "1 of 4 corner"),
    ],
)
def test_what_is_missing_is_named(scene, complaint, advice):
    image = picture(Rig(), scene)
    with pytest.raises(CalibrationError, match=complaint):
        fit_table(image)
    aim = check_aim(image)
    assert advice in aim.advice
    assert (aim.can_fit, aim.ready, aim.corners_seen) == (False, False, len(scene.corners))


def test_aiming_is_ready_with_all_eight_and_asks_for_light_in_the_dark():
    aim = check_aim(picture(Rig(), Scene()))
    assert (aim.ready, aim.corners_seen, aim.sheet_seen) == (True, 4, 4)
    assert "too dark" in check_aim(picture(Rig(), Scene()) // 40).advice


def test_a_plain_sheet_gives_a_fit_with_a_larger_error_stated():
    table = fit_paper(picture(Rig(), PLAIN), "A4")
    assert 2 < error_on(table, Rig(), PLAIN) < table.error_mm < 45
    assert np.abs(table.to_mm(Rig().project([(100, 100)])) - (100, 100)).max() < 1
    assert Polygon(table.field_mm).contains(Polygon(PLAIN.corners_mm() * 0.9))
    assert "printed markers do better" in warnings_about(table)[0]


@pytest.mark.parametrize("scene", ["1-oak-daylight", "2-cloth-mixed", "4-gingham-dim"])
def test_neither_a_marker_nor_the_table_is_taken_for_a_plain_sheet(scene):
    with pytest.raises(CalibrationError, match="No sheet"):
        fit_paper(render(scene, "empty.jpg"), "a4")


def test_tapped_corners_fit_in_any_order():
    taps_px = Rig().project(PLAIN.corners_mm()) + np.random.default_rng(0).normal(0, 2, (4, 2))
    for order, size_mm in zip(
        itertools.islice(itertools.permutations(range(4)), 0, 24, 7), [(1300, 800), (800, 1300)] * 2, strict=True
    ):
        table = fit_corners(picture(Rig(), PLAIN), taps_px[list(order)], size_mm)
        assert error_on(table, Rig(), PLAIN) < table.error_mm < 25
        assert np.abs(table.to_mm(taps_px) - PLAIN.corners_mm()).max() < 10


@pytest.mark.parametrize(
    ("change", "size_mm", "complaint"),
    [
        (lambda taps: taps[:3], (1300, 800), "not 3"),
        (lambda taps: taps[[0, 1, 2, 2]], (1300, 800), "do not go round"),
        (lambda taps: taps + 900, (1300, 800), "outside the picture"),
        (lambda taps: taps, (130, 80), "millimetres"),
        (lambda taps: taps, (3000, 600), "Check its size"),
    ],
)
def test_wrong_corners_are_refused(change, size_mm, complaint):
    with pytest.raises(CalibrationError, match=complaint):
        fit_corners(picture(Rig(), PLAIN), change(Rig().project(PLAIN.corners_mm())), size_mm)


def test_a_bump_before_the_empty_picture_is_followed():
    bumped = replace(Rig(), bump_deg=(1, -2, 3), slide_mm=(20, 10, -10))
    table = fit_table(picture(Rig(), Scene()), picture(bumped, Scene().without_sheet()))
    assert np.abs(table.to_mm(bumped.project(Scene().probes_mm())) - Scene().probes_mm()).max() < 1
