"""What every test gets: a data folder of its own, seeded property tests, and the command line."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

pytest_plugins = ["tests.hardware.fixtures", "tests.journal.fixtures", "tests.vision.phone"]

ROOT = Path(__file__).resolve().parent.parent
# These open a window, start processes or work on whole pictures.
SLOW = (
    "calibration/", "cli/", "e2e/", "ui/", "hardware/test_firmware", "journal/storage/test_nothing_lost",
    "kit/pdf/test_printing", "doctor/", "vision/detection/", "vision/photo/", "vision/tiles/",
    "vision/tracking/test_baseline",
)  # fmt: skip

# OpenCV reads this when it opens its first video, which a test may do before the product has set it.
os.environ["OPENCV_FFMPEG_LOGLEVEL"] = "-8"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=40, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """Mark the slow folders. The longest test starts first, or one worker would be left to run it alone at the end."""
    if stale := [start for start in SLOW if not any((ROOT / "tests").glob(start + "*"))]:
        raise pytest.UsageError(f"SLOW in tests/conftest.py names what has moved: {stale}")
    for item in items:
        if item.path.relative_to(ROOT / "tests").as_posix().startswith(SLOW):
            item.add_marker(pytest.mark.slow)
    items.sort(key=lambda item: item.path.name != "test_random_taps.py")


@pytest.fixture(autouse=True)
def data_home(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COMPANION_LISTEN", "127.0.0.1")
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "yes")  # No test speaks to the desktop.
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def spoken(monkeypatch):
    """All that the voice says in this process. No sound is made."""
    said = []
    monkeypatch.setattr("companion.voice.voice.SystemSpeaker.start", lambda _, text: said.append(text))
    return said


@pytest.fixture(scope="session")
def fixtures():
    return ROOT / "fixtures"


@pytest.fixture(scope="session")
def oak_table(fixtures):
    from calibration.fitting.fit import fit_table
    from companion.vision import read_picture

    oak = fixtures / "scenes" / "1-oak-daylight"
    return fit_table(read_picture(oak / "sheet.jpg"), read_picture(oak / "empty.jpg"))


@pytest.fixture
def companion():
    """Runs the real command, and gives back the finished process."""

    def run(*args, stdin=None):
        command = [sys.executable, "-m", "companion", *map(str, args)]
        return subprocess.run(command, input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT, timeout=600)

    return run
