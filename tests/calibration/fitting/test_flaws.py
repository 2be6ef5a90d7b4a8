"""Kits and cameras as they really come: misprinted, curled, trimmed, mirrored, zoomed, grey or flickering."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.fitting.aim import check_aim, warnings_about
from calibration.fitting.fit import fit_table
from calibration.fitting.view import check_view, why_misfit
from calibration.picture_faults import flickers, lacks_colour, picture_warnings
from calibration.table import Table
from tests.calibration.helpers import Rig, Scene, error_on, fitted, length_error_mm, picture, render

OVERHEAD = Rig(0)
PROBES_MM = Scene().probes_mm()


def sheet_lifted(height_mm):
    """Lifts the centre sheet, and nothing else, by a function of the way up it, from -1 to 1."""
    return lambda x, y: np.where((abs(x) < 140) & (abs(y) < 185), height_mm(np.clip(y / 149, -1, 1)), 0)


def corner_curled(x, y):
    return np.where(np.hypot(x - 543, y - 293) < 130, 15 * np.minimum(((y - 293) / 62) ** 2, 1.5), 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rig", "scene", "named", "most_mm"),
    [
        pytest.param(OVERHEAD, Scene(corner_scales=(0.94,) * 4), "looks 94%", 2, id="corner pages shrunk"),
        pytest.param(Rig(), Scene(corner_scales=(0.92, 0.92, 1, 1)), "looks 92%", 2, id="one page shrunk"),
        pytest.param(Rig(), Scene(print_scale=0.94, corner_scales=(1 / 0.94,) * 4), "wrong size", 3, id="sheet shrunk"),
        pytest.param(Rig(), Scene(print_scale=0.97), "wrong size", 3, id="all shrunk"),
        pytest.param(
            Rig(),
            Scene(print_scale=0.94, corner_scales=(1 / 0.94,) * 4, wood=(0.83,) * 3),
            "printed at 94%",
            3,
            id="sheet shrunk, on a white table",
        ),
        pytest.param(OVERHEAD, Scene(lift=sheet_lifted(lambda v: 25 * v**2)), "curled", 2, id="sheet curled"),
        pytest.param(Rig(), Scene(lift=sheet_lifted(lambda v: 15 + 0 * v)), "raised|table itself", 10, id="on a book"),
        pytest.param(Rig(), Scene(lift=corner_curled), "corner marker is curled", 2, id="corner curled"),
        pytest.param(OVERHEAD, Scene(border=False), "white border", 2, id="borders trimmed"),
    ],
)
def test_a_flaw_is_named_and_the_stated_error_covers_the_true_one(rig, scene, named, most_mm):
    image = picture(rig, scene)
    table = fit_table(image)
    assert error_on(table, rig, scene) < table.error_mm < most_mm
    assert any(words in warnings_about(table)[0] for words in named.split("|"))
    assert check_view(table, image)[0] is table


def test_a_misprinted_kit_still_follows_a_bump():
    scene, knocked = Scene(corner_scales=(0.94,) * 4), Rig(0, bump_deg=(1, -2, 3))
    table, lines = check_view(fit_table(picture(OVERHEAD, scene)), picture(knocked, scene.without_sheet()))
    assert (error_on(table, knocked, scene) < 1, lines) == (True, [])


def test_a_wrong_ruler_is_believed_but_the_error_says_so():
    table = fit_table(picture(Rig(), Scene(print_scale=0.97)), ruler_mm=200)
    assert 10 < error_on(table, Rig(), Scene()) < table.error_mm


def test_a_page_printed_twice_is_named():
    image = picture(Rig(), Scene(corner_ids=(0, 1, 0, 1)))
    assert "printed twice" in check_aim(image).advice
    with pytest.raises(CalibrationError, match="printed twice"):
        fit_table(image)


@pytest.mark.parametrize("axis", [0, 1], ids=["left to right", "top to bottom"])
def test_a_mirrored_camera_gives_the_same_table(axis, tmp_path):
    image, seen_px = picture(Rig(), Scene()), Rig().project(PROBES_MM, 30)
    seen_px[:, axis] = Rig().size_px[axis] - 1 - seen_px[:, axis]
    mirrored = cv2.flip(image, 1 - axis)
    assert check_aim(mirrored).ready
    fit_table(mirrored).save(tmp_path / "t")
    table = Table.load(tmp_path / "t")
    assert np.abs(table.to_mm(seen_px, 30) - PROBES_MM).max() < 2
    assert warnings_about(table) + check_view(table, mirrored)[1] == []
    back, (line,) = check_view(table, image)
    assert "mirrored" in line
    assert error_on(back, Rig(), Scene()) < 1


@pytest.mark.parametrize("zoom", [0.8, 1.06])
def test_a_zoom_is_followed_and_named(zoom):
    zoomed = Rig(focal_px=900 * zoom)
    table, (line,) = check_view(fit_table(picture(Rig(), Scene())), picture(zoomed, Scene().without_sheet()))
    assert f"zoomed or moved since the fit, to {zoom:.0%}" in line
    assert length_error_mm(table, zoomed.project(PROBES_MM), PROBES_MM) < 1


def test_a_zoom_that_loses_the_markers_is_named():
    image = render("3-pine-lamp", "scene-3.jpg")
    zoomed = cv2.warpAffine(image, cv2.getRotationMatrix2D((960, 540), 0, 1.7), (1920, 1080))
    assert "zoomed" in check_view(fitted("3-pine-lamp"), zoomed)[1][0]


def test_a_table_without_markers_knows_its_view_by_its_empty_picture():
    table, image = replace(fitted("3-pine-lamp"), marker_corners_mm={}), render("3-pine-lamp", "scene-3.jpg")
    assert why_misfit(table, image) is None
    assert "mirrored" in why_misfit(table, cv2.flip(image, 1))
    assert "to 115%" in why_misfit(table, cv2.warpAffine(image, np.eye(2, 3) * 1.15, (1920, 1080)))
    assert "has moved" in why_misfit(table, np.roll(image, 40, axis=1))


@pytest.mark.parametrize("scene", ["1-oak-daylight", "4-gingham-dim", "5-dark-paper-dim"])
def test_a_grey_or_tinted_picture_is_named(scene):
    image = render(scene, "empty.jpg")
    grey = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)[..., None]
    assert not lacks_colour(image)
    assert all(lacks_colour((grey * tint).astype(np.uint8)) for tint in ((1, 1, 1), (0.6, 0.8, 1)))


@pytest.mark.parametrize(("depth", "cycles", "roll"), [(0.05, 3.3, 1.0), (0.2, 6, 0), (0.05, 0, 2.5)])
@pytest.mark.parametrize("scene", ["1-oak-daylight", "4-gingham-dim"])
def test_flicker_is_named_whether_it_rolls_stands_or_pulses(scene, depth, cycles, roll):
    image = cv2.resize(render(scene, "scene-3.jpg"), (480, 270), interpolation=cv2.INTER_AREA)
    rows = np.linspace(0, 2 * np.pi * cycles, len(image))[:, None, None]
    frames = [(image * (1 - depth - depth * np.sin(rows + roll * n))).astype(np.uint8) for n in range(8)]
    assert flickers(frames)
    assert not flickers([image] * 4 + [image // 2] * 4)
    assert len(picture_warnings(frames[0], image)) == bool(cycles)


@pytest.mark.parametrize("way", [cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_90_COUNTERCLOCKWISE])
def test_a_picture_that_has_turned_on_its_side_is_followed(way):
    empty = picture(Rig(), Scene().without_sheet())
    table = fit_table(picture(Rig(), Scene()), cv2.rotate(empty, way))
    assert np.array_equal(table.empty, empty)
    (u, v), (width, height) = Rig().project(PROBES_MM).T, Rig().size_px
    turned_px = (height - 1 - v, u) if way == cv2.ROTATE_90_CLOCKWISE else (v, width - 1 - u)
    for before in (table, table.turned().turned()):
        turned = check_view(before, cv2.rotate(empty, way))[0]
        assert np.abs(turned.to_mm(np.transpose(turned_px)) - PROBES_MM).max() < 1
    with pytest.raises(CalibrationError, match="on its side"):
        table.for_size((height, width))
