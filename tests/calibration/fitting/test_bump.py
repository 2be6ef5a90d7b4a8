from functools import cache

import cv2
import numpy as np
import pytest

from calibration.fitting.bump import follow
from calibration.fitting.fit import fit_table, refit
from tests.calibration.helpers import SCENES, Rig, Scene, fitted, picture, render, truth

BARE = Scene().without_sheet()
PROBES_MM = BARE.probes_mm()
KNOCKED = Rig(bump_deg=(1, -2, 3), slide_mm=(20, 10, -10))


@cache
def table():
    return fit_table(picture(Rig(), Scene()), picture(Rig(), BARE))


def worst_mm(refitted, rig):
    return np.abs(refitted.to_mm(rig.project(PROBES_MM)) - PROBES_MM).max()


@pytest.mark.parametrize(
    ("rig", "scene"),
    [
        pytest.param(Rig(bump_deg=(0.1, 0, 0)), BARE, id="nudged"),
        pytest.param(KNOCKED, BARE, id="knocked"),
        pytest.param(Rig(bump_deg=(2, 6, -8), slide_mm=(60, 40, 90)), BARE, id="swung far"),
        pytest.param(KNOCKED, BARE.without_sheet(corners=(1, 2)), id="two markers covered"),
        pytest.param(KNOCKED, BARE.without_sheet(pushed_mm=(20, -9)), id="a marker pushed too"),
    ],
)
def test_a_bump_is_followed_once(rig, scene):
    image = picture(rig, scene)
    refitted = refit(table(), image)
    assert worst_mm(refitted, rig) < 1 < worst_mm(table(), rig)
    assert refit(refitted, image) is refitted


@pytest.mark.parametrize(
    ("rig", "scene"),
    [
        pytest.param(Rig(), BARE.without_sheet(pushed_mm=(20, -9)), id="a marker pushed"),
        pytest.param(Rig(), BARE.without_sheet(pushed_mm=(20, -9), corners=(0, 2)), id="one pushed, two covered"),
        pytest.param(KNOCKED, BARE.without_sheet(corners=(2,)), id="too few markers"),
    ],
)
def test_the_table_is_kept_without_proof_of_a_bump(rig, scene):
    assert refit(table(), picture(rig, scene)) is table()


@pytest.mark.parametrize("scene", ["1-oak-daylight", "4-gingham-dim"])
def test_figures_arms_and_lamps_are_no_bump(scene):
    for image in (render(scene, "scene-3.jpg"), render(scene, "hand-2.jpg") // 2):
        assert refit(fitted(scene), image) is fitted(scene)


def test_the_empty_picture_follows_the_camera():
    now = picture(KNOCKED, BARE)
    middle = np.s_[100:-100, 150:-150]
    assert (
        cv2.absdiff(refit(table(), now).empty, now)[middle].mean() < 3 < cv2.absdiff(table().empty, now)[middle].mean()
    )


def test_matched_points_stand_in_for_markers_though_some_are_wrong():
    after_px = KNOCKED.project(PROBES_MM)
    after_px[::15] += 25
    assert worst_mm(follow(table(), Rig().project(PROBES_MM), after_px), KNOCKED) < 1


def test_the_bump_in_a_recorded_game_is_followed_with_the_figures_in_place():
    state = next(state for state in truth("3-pine-lamp")["game"]["states"] if state["camera_bumped"])
    video = cv2.VideoCapture(str(SCENES / "3-pine-lamp" / "game.mp4"))
    video.set(cv2.CAP_PROP_POS_MSEC, 1000 * (state["from_s"] + 1))
    refitted = refit(fitted("3-pine-lamp"), video.read()[1])
    for figure in state["figures"]:
        assert refitted.to_mm(figure["centre_px"], figure["height_mm"] / 2)[0] == pytest.approx(
            figure["centre_mm"], abs=1
        )
