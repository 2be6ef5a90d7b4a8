"""What Windows does differently, against stand-ins: no test here runs on it."""

from pathlib import Path, PureWindowsPath

import pytest

from calibration.errors import CalibrationError
from calibration.hands import landmarks
from calibration.table import Table
from companion.errors import CompanionError
from companion.journal.storage.database import Database
from companion.ui.environment import USUAL_PX, window_settings
from companion.userdata import files


def test_a_file_that_a_virus_scanner_holds_is_waited_for(tmp_path, monkeypatch, fixtures):
    real, refusals = Path.replace, []

    def held(draft, path):
        if refusals:
            raise refusals.pop()
        return real(draft, path)

    monkeypatch.setattr(Path, "replace", held)
    monkeypatch.setattr("time.sleep", lambda _: None)
    table = Table.load(fixtures / "formats/table-1.table")
    for save in (table.save, lambda path: files.write_atomically(path, table.to_bytes())):
        refusals[:] = [PermissionError(13, "Access is denied")] * 3
        save(tmp_path / "t")
        refusals[:] = [PermissionError(13, "Access is denied")] * 9
        with pytest.raises((CalibrationError, CompanionError), match="Close any program"):
            save(tmp_path / "t")
        assert [path.read_bytes() for path in tmp_path.iterdir()] == [table.to_bytes()]
        (tmp_path / "t").unlink()


def test_a_log_on_a_network_share_is_refused_and_not_taken_for_damaged(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "as_uri", lambda path: PureWindowsPath(r"\\nas\share", path.name).as_uri())
    with pytest.raises(CompanionError, match=r"network share.*COMPANION_HOME"):
        Database(tmp_path).write(lambda tables: None)
    assert [path.name for path in tmp_path.iterdir()] == ["games.lock"]  # No store, and nothing set aside.


def test_a_missing_visual_cpp_runtime_is_named(monkeypatch):
    def fail():
        raise ImportError("DLL load failed while importing _framework_bindings: The specified module is missing.")

    monkeypatch.setattr(landmarks, "_Models", fail)
    with pytest.raises(CalibrationError, match=r"Visual C\+\+ Redistributable"):
        landmarks._models.__wrapped__()


def test_the_window_fits_a_screen_scaled_to_200_percent():
    settings = window_settings("win32", USUAL_PX, fullscreen=False)
    assert settings["window_state"] == "maximized"
    assert 2 * settings["minimum_height"] < 1080 - 2 * (32 + 40)  # The title bar and the task bar.
