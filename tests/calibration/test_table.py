import json

import numpy as np
import pytest

from calibration.errors import CalibrationError
from calibration.table import Table
from tests.calibration.helpers import fitted, truth


@pytest.fixture
def sample(fixtures):
    return fixtures / "formats" / "table-1.table"


def test_a_table_comes_back_from_its_file(tmp_path):
    table = fitted("4-gingham-dim")
    table.save(tmp_path / "new folder" / "küche.table")
    again = Table.load(tmp_path / "new folder" / "küche.table")
    assert (again.camera, again.error_mm) == (table.camera, table.error_mm)
    assert np.array_equal(again.marker_corners_mm[2], table.marker_corners_mm[2])
    assert np.abs(again.empty.astype(int) - table.empty).mean() < 1.5


def test_the_first_format_still_opens(sample):
    table = Table.load(sample)
    probe = truth("3-pine-lamp")["probes"][0]  # The sample is this table, at a twentieth of the size.
    assert table.to_mm((np.array(probe["px"]) + 0.5) / 20 - 0.5)[0] == pytest.approx(probe["mm"], abs=1)
    assert table.camera_mm == pytest.approx((68, -582, 1100), abs=5)
    assert table.empty.shape == (54, 96, 3)


def test_the_second_format_still_opens(fixtures, sample):
    table = Table.load(fixtures / "formats" / "table-2.table")  # The first sample, mirrored.
    assert table.to_mm((85, 20)) == pytest.approx(Table.load(sample).to_mm((10, 20)))
    assert (table.photo_scale, len(table.flaws)) == (4, 1)


def test_the_third_format_still_opens(fixtures):
    table = Table.load(fixtures / "formats" / "table-3.table")  # The first sample, through a stretched fisheye.
    assert (table.camera.fisheye, table.camera.aspect) == (1, 0.75)
    assert table.to_mm((10, 20))[0] == pytest.approx((-968.2, 94.3), abs=0.1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(sample, tmp_path, encoding):
    (tmp_path / "t").write_text(json.dumps(json.loads(sample.read_text()), indent=2), encoding, newline="\r\n")
    assert Table.load(tmp_path / "t").camera == Table.load(sample).camera


def test_a_newer_file_is_refused(tmp_path):
    (tmp_path / "t").write_text('{"format": "indignity-table", "version": 4, "camera": "other"}')
    with pytest.raises(CalibrationError, match="newer"):
        Table.load(tmp_path / "t")


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"",
        lambda data: data[:-40],
        lambda data: b"\xff\xd8\xff\xe0",
        lambda data: b"[]",
        lambda data: data.replace(b'"focal_px":', b'"focal_px":-'),
        lambda data: data.replace(b'"empty_jpeg":"/9j/', b'"empty_jpeg":"AAAA'),
    ],
)
def test_a_damaged_file_is_named(sample, tmp_path, spoil):
    (tmp_path / "t").write_bytes(spoil(sample.read_bytes()))
    with pytest.raises(CalibrationError, match="damaged"):
        Table.load(tmp_path / "t")


def test_a_failed_save_leaves_nothing_behind(sample, tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(CalibrationError, match="Cannot write"):
        Table.load(sample).save(tmp_path / "folder")
    assert [path.name for path in tmp_path.iterdir()] == ["folder"]


def test_another_resolution_sees_the_same_places_and_another_shape_is_refused(sample):
    table = Table.load(sample)
    assert table.for_size((192, 108)).to_mm((20.5, 40.5)) == pytest.approx(table.to_mm((10, 20)))
    with pytest.raises(CalibrationError, match="another shape"):
        table.for_size((640, 480))
