"""`companion dice`."""

import json

import pytest

from calibration.fitting.fit import fit_table
from companion.vision import Frame, Recorder, read_picture


@pytest.mark.slow
def test_a_picture_and_a_video_give_a_line_each(companion, fixtures, tmp_path):
    scene, truth = fixtures / "dice/scene.jpg", json.loads((fixtures / "dice/truth.json").read_text())
    with Recorder(video := tmp_path / "dice.mkv") as recorder:
        for count in range(6):
            recorder.write(Frame(read_picture(scene), count / 10))
    lines = [json.loads(line) for line in companion("dice", scene, video, "--json").stdout.splitlines()]
    assert len(lines) == 2
    for line in lines:
        values = [die["value"] for die in line["dice"] if die["value"]]
        assert len(truth["dice"]) - 2 <= len(values) <= len(truth["dice"])
        assert all(die["centre_mm"] is None and len(die["centre_px"]) == 2 for die in line["dice"])


def test_a_file_that_is_no_picture_gets_one_line(companion, tmp_path):
    (notes := tmp_path / "notes.jpg").write_text("six")
    done = companion("dice", notes)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


@pytest.mark.slow
def test_scan_takes_no_die_for_a_frog(companion, fixtures, tmp_path):
    folder, table = fixtures / "dice", tmp_path / "dice.table"
    fit_table(read_picture(folder / "sheet.jpg"), read_picture(folder / "empty.jpg")).save(table)
    done = companion("scan", folder / "scene.jpg", "--table", table, "--armies", "red,blue", "--json")
    assert len(json.loads(done.stdout)["figures"]) == len(json.loads((folder / "truth.json").read_text())["figures"])
