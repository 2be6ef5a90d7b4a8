import json
from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.errors import CalibrationError
from companion.devices.settings import DeviceSettings, Remembered, save_device_settings
from companion.doctor import checks
from companion.doctor.picture_checks import check_view
from companion.setup.camera.saved_table import save_table
from companion.vision.sources.pictures import read_picture
from hardware.driver import Kind
from hardware.ports import Port
from tests.vision.tracking.scoring import table_of


@pytest.fixture
def pine(fixtures):
    return fixtures / "scenes/3-pine-lamp"


def troubles(findings):
    found = {finding.check: finding for finding in findings if finding.status in ("warning", "problem")}
    assert all(finding.cure for finding in found.values())
    return found


def test_a_good_table_passes_every_check(companion, pine):
    done = companion("doctor", pine / "game.mp4", "--json")
    lines = {line["check"]: line for line in map(json.loads, done.stdout.splitlines())}
    assert (done.returncode, done.stderr) == (0, "")
    assert {line["status"] for line in lines.values()} == {"ok"}
    assert len(lines) == 12
    assert lines["frame rate"]["detail"].startswith("10 ")


def test_without_a_picture_the_rest_is_still_checked(companion, tmp_path):
    done = companion("doctor", tmp_path / "none.mp4")
    assert done.returncode == 1
    assert len(done.stderr.splitlines()) == 1
    assert "There is no file" in done.stderr
    assert "ok       data folder" in done.stdout


def test_the_corner_markers_alone_give_the_fields_size(pine):
    with_sheet, without = (list(check_view(read_picture(pine / name), None))[-1] for name in ("sheet.jpg", "empty.jpg"))
    sizes = [
        [int(word) for word in each.detail.replace(":", " ").split() if word.isdigit()]
        for each in (with_sheet, without)
    ]
    assert sizes[1] == pytest.approx(sizes[0], abs=3)


@pytest.mark.parametrize(
    ("spoil", "check", "status"),
    [
        (lambda image: image // 3, "light", "warning"),
        (lambda image: image // 12, "light", "problem"),
        (lambda image: cv2.circle(image, (1100, 550), 140, (235, 255, 255), -1), "glare", "warning"),
        (lambda image: cv2.circle(image, (215, 780), 90, (40, 60, 90), -1), "markers", "warning"),
        (lambda image: np.full_like(image, 150), "markers", "problem"),
    ],
)
def test_each_fault_in_the_picture_is_named(pine, spoil, check, status):
    assert troubles(check_view(spoil(read_picture(pine / "empty.jpg")), None))[check].status == status


def test_a_coarse_picture_and_a_small_field_are_named(pine):
    table = table_of(pine)
    coarse = cv2.resize(read_picture(pine / "empty.jpg"), (480, 270), interpolation=cv2.INTER_AREA)
    found = troubles(check_view(coarse, replace(table, field_mm=table.field_mm / 2)))
    assert "frogs may be missed" in found["detail"].detail
    assert "start 3 fingers out" in found["room"].cure


def test_the_table_that_the_app_remembers_is_the_one_checked(pine):
    table = table_of(pine)
    save_table(replace(table, field_mm=table.field_mm / 2))
    assert list(troubles(checks.check_camera(str(pine / "empty.jpg"), None))) == ["room"]


def test_a_streams_size_is_read_back(phones):
    assert "64 × 48" in troubles(checks.check_camera(phones().url + "/video", None))["resolution"].detail


def test_a_missing_hand_model_is_a_problem(monkeypatch):
    def fail():
        raise CalibrationError("The hand model is missing. Install the app again.")

    monkeypatch.setattr(checks, "load_hand_model", fail)
    assert troubles([checks.check_hand_model()])["hand model"].cure == "Install the app again."


def test_an_unplugged_device_is_named(monkeypatch):
    monkeypatch.setattr(checks, "list_ports", list)
    save_device_settings(DeviceSettings(devices=(Remembered(Port("COM9", "Uno", "2341:0043"), Kind("board")),)))
    assert "Uno (COM9) is unplugged" in troubles(checks.check_ports())["serial ports"].detail


def test_a_data_folder_that_cannot_be_made_is_a_problem(data_home):
    data_home.write_text("a file")
    assert "COMPANION_HOME" in troubles([checks.check_data_folder()])["data folder"].cure


def test_the_doctor_names_a_grey_picture_flicker_and_a_mirror(pine):
    image = read_picture(pine / "empty.jpg")
    rows = np.linspace(0, 20, len(image))[:, None, None]
    grey = cv2.cvtColor(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)
    found = troubles(check_view(cv2.flip(grey * (0.8 + 0.2 * np.sin(rows)), 1).astype(np.uint8), table_of(pine)))
    assert {"colour", "flicker", "table"} == found.keys()
    assert "mirrored" in found["table"].detail
