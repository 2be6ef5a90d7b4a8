import json
import subprocess
import sys

import cv2
import numpy as np
import pillow_heif
import pytest
from PIL import Image

from calibration.table import Table
from companion.journal.journal import Journal
from tests.calibration.helpers import SCENES, Rig, Scene, fitted, picture, render, truth

OAK = SCENES / "1-oak-daylight"


def lines(done):
    assert (done.returncode, done.stderr) == (0, "")
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_a_table_is_fitted_and_pixels_are_located(companion, tmp_path):
    out = tmp_path / "my.table"
    (fit,) = lines(
        companion("calibrate", "table", OAK / "sheet.jpg", "--empty", OAK / "empty.jpg", "--out", out, "--json")
    )
    assert fit["error_mm"] < 1
    probe = truth(OAK.name)["probes"][3]
    inside, outside = lines(companion("locate", "--table", out, "{},{}".format(*probe["px"]), "-12.5,-3", "--json"))
    assert inside["mm"] == pytest.approx(probe["mm"], abs=0.5)
    assert outside["px"] == [-12.5, -3]


def test_corners_are_fitted_with_a_warning(companion, tmp_path):
    cv2.imwrite(str(tmp_path / "t.jpg"), picture(Rig(), Scene(sheet="plain", corners=())))
    corners = [f"--corner={u:.0f},{v:.0f}" for u, v in Rig().project(Scene().corners_mm())]
    done = companion("calibrate", "table", tmp_path / "t.jpg", *corners, "--size", "130x80cm", "--out", tmp_path / "t")
    assert "the table's corners" in done.stdout
    assert "Lengths may be out by" in done.stderr


def test_a_sideways_heic_photo_is_measured_and_remembered(companion, tmp_path, data_home):
    pillow_heif.register_heif_opener()
    exif = Image.Exif()
    exif[0x0112] = 6
    sideways = np.rot90(cv2.resize(render(OAK.name, "closeup.jpg"), (1000, 750))[..., ::-1])
    Image.fromarray(sideways).save(tmp_path / "IMG.HEIC", exif=exif.tobytes(), enc_params={"preset": "ultrafast"})
    (got,) = lines(companion("calibrate", "finger", tmp_path / "IMG.HEIC", "--player", "Zoë", "--json"))
    assert got["finger_mm"] == pytest.approx(truth(OAK.name)["hands"]["closeup.jpg"]["finger_mm"], rel=0.1)
    with Journal(data_home) as journal:
        assert journal.player("zoë").measurements[-1].finger_mm == got["finger_mm"]


def test_a_video_is_measured_once_the_hand_lies_still(companion, tmp_path):
    fitted(OAK.name).save(tmp_path / "t")
    video = cv2.VideoWriter(str(tmp_path / "hand.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 5, (1920, 1080))
    for name in ["sheet.jpg"] * 2 + ["hand-2.jpg"] * 14:
        video.write(render(OAK.name, name))
    video.release()
    (got,) = lines(companion("calibrate", "finger", tmp_path / "hand.avi", "--table", tmp_path / "t", "--json"))
    assert got["finger_mm"] == pytest.approx(78, abs=got["plus_minus_mm"])


def test_a_ruler_reading_is_typed(companion):
    (got,) = lines(companion("calibrate", "finger", "--length", "8,5cm", "--json"))
    assert (got["finger_mm"], got["half_finger_mm"]) == (85, 42.5)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["calibrate", "table", "no-such.jpg", "--out", "OUT"], "no file"),
        (["calibrate", "table", OAK / "closeup.jpg", "--out", "OUT"], "corner markers"),
        (["calibrate", "table", OAK / "sheet.jpg", "--ruler", "20", "--out", "OUT"], "ruler"),
        (["calibrate", "table", OAK / "sheet.jpg", "--empty", OAK / "closeup.jpg", "--out", "OUT"], "same camera"),
        (["calibrate", "table", OAK / "sheet.jpg", "--size", "1200x800", "--out", "OUT"], "--corner"),
        (["calibrate", "finger", OAK / "closeup.jpg", "--paper", "a3"], "a4 or letter"),
        (["calibrate", "finger"], "--length"),
        (["locate", "--table", "no-such.table", "1,2"], "calibrate table"),
        (["locate", "--table", "fixtures/formats/table-1.table", "1,2", "1;2"], "not a pixel"),
        (["locate", "--table", "fixtures/formats/table-1.table", "1,2", "-9000,2"], "far outside"),
    ],
)
def test_bad_input_gets_one_line(companion, tmp_path, words, cause):
    done = companion(*(tmp_path / "out" if word == "OUT" else word for word in words))
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_corners_alone_fit_a_table_and_figures_are_never_kept_as_the_empty_one(companion, tmp_path):
    done = companion("calibrate", "table", OAK / "empty.jpg", "--empty", OAK / "scene-1.jpg", "--out", tmp_path / "t")
    assert "Figures stand in the picture" in done.stderr and "no centre sheet" in done.stderr
    assert Table.load(tmp_path / "t").empty is None


def test_the_picture_is_never_overwritten_by_its_table(companion, tmp_path):
    photo = tmp_path / "sheet.jpg"
    photo.write_bytes((OAK / "sheet.jpg").read_bytes())
    assert "another name" in companion("calibrate", "table", photo, "--out", photo).stderr
    assert photo.read_bytes() == (OAK / "sheet.jpg").read_bytes()


def test_nothing_heavy_is_loaded_until_it_is_needed():
    modules = "calibration.fitting.fit, calibration.hands.pointing"
    code = f"import sys, {modules}; print({{'mediapipe', 'scipy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
