"""What the commands say when the picture or its source is at fault."""

import json

import cv2
import pytest

from companion.vision.motion.bump_tracker import BumpTracker
from companion.vision.motion.thumbnail import small
from tests.calibration.helpers import fitted, render, truth

PINE = "3-pine-lamp"


@pytest.mark.slow
def test_scan_names_a_mirror_and_still_places_the_figures(companion, tmp_path):
    fitted(PINE).save(tmp_path / "t")
    cv2.imwrite(str(tmp_path / "a.png"), cv2.flip(render(PINE, "scene-3.jpg"), 1))
    armies = ",".join(truth(PINE)["armies"])
    done = companion("scan", tmp_path / "a.png", "--table", tmp_path / "t", "--armies", armies, "--json")
    assert "mirrored" in done.stderr
    crab = next(each for each in truth(PINE)["scenes"]["scene-3.jpg"] if each["kind"] == "giant_crab")
    seen_mm = [figure["centre_mm"] for figure in json.loads(done.stdout)["figures"]]
    assert pytest.approx(crab["centre_mm"], abs=10) in seen_mm


@pytest.mark.slow
def test_pixels_of_a_huge_photo_are_counted_in_its_file(companion, tmp_path):
    cv2.imwrite(str(tmp_path / "huge.jpg"), cv2.resize(render(PINE, "sheet.jpg"), None, fx=4, fy=4))
    companion("calibrate", "table", tmp_path / "huge.jpg", "--out", tmp_path / "t")
    probe = truth(PINE)["probes"][10]
    done = companion("locate", "--table", tmp_path / "t", ",".join(str(4 * px + 1.5) for px in probe["px"]), "--json")
    assert json.loads(done.stdout)["mm"] == pytest.approx(probe["mm"], abs=1)
    assert json.loads((tmp_path / "t").read_text())["camera"]["size_px"] == [3840, 2160]


def test_a_game_waits_at_a_zoom_that_it_cannot_follow():
    image, tracker = render(PINE, "scene-3.jpg"), BumpTracker(fitted(PINE))
    zoomed = cv2.warpAffine(image, cv2.getRotationMatrix2D((960, 540), 0, 1.45), (1920, 1080))
    assert "zoomed" in tracker.check(zoomed, small(zoomed))
    assert tracker.check(image, small(image)) is None


def test_a_mistyped_command_does_not_repeat_a_password(companion):
    done = companion("doctor", "0", "http://ann:hunter2@127.0.0.1:9/video")
    assert "extra argument" in done.stderr
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    "words",
    [
        ("doctor", "--table", "http://ann:hunter2@127.0.0.1:9/video"),
        ("doctor", "--table=ann:/my hunter2@127.0.0.1:9"),
        ("referee", "http://127.0.0.1:9/video?pwd=hunter2"),
    ],
)
def test_an_address_given_for_a_file_is_quoted_without_its_password(companion, words):
    done = companion(*words)
    assert done.returncode == 1 and "127.0.0.1:9" in done.stderr
    assert "hunter2" not in done.stdout + done.stderr
