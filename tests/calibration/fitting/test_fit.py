import itertools
from dataclasses import replace

import cv2
import numpy as np
import pytest
from shapely import Point, Polygon

from calibration.errors import CalibrationError
from calibration.fitting.aim import check_aim, warnings_about
from calibration.fitting.fit import fit_table
from calibration.fitting.without_printer import fit_corners, fit_paper
from tests.calibration.helpers import Rig, Scene, error_on, picture, render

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


def test_too_low_a_camera_is_warned_of_while_aiming_and_after():
    image = picture(Rig(62, 1100), SMALL)
    assert "too low" in check_aim(image).advice
    assert any("62° from overhead" in line for line in warnings_about(fit_table(image)))


@pytest.mark.parametrize("corners", [(0, 1, 3), (0, 1)])
def test_covered_corner_markers_cost_neither_accuracy_nor_field(corners):
    table = fit_table(picture(Rig(), Scene(corners=corners)))
    assert error_on(table, Rig(), Scene()) < 1
    assert Polygon(table.field_mm).contains(Point(540, -290))
    assert f"Only {len(corners)} of the 4" in warnings_about(table)[0]


def test_a_covered_sheet_marker_is_done_without():
    image = picture(Rig(), Scene()).copy()
    cv2.circle(image, Rig().project([(75, 105)])[0].astype(int).tolist(), 25, (90, 120, 190), -1)
    assert "hidden" in check_aim(image).advice
    assert error_on(fit_table(image), Rig(), Scene()) < 1


def test_the_empty_picture_supplies_a_marker_that_was_covered():
    table = fit_table(picture(Rig(), Scene(corners=(0, 1, 3))), picture(Rig(), Scene().without_sheet()))
    assert sorted(table.marker_corners_mm) == [0, 1, 2, 3]


def test_the_field_reaches_50_mm_past_the_markers():
    table = fit_table(picture(Rig(), Scene()))
    rim = Polygon(table.field_mm).exterior
    nearest_mm = [min(rim.distance(Point(p)) for p in corners) for corners in table.marker_corners_mm.values()]
    assert nearest_mm == pytest.approx([50] * 4, abs=0.1)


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
        (Scene().without_sheet(), "0 of the centre sheet", "Lay the centre sheet"),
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
