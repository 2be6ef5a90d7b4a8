"""What every command shares."""

import subprocess
import sys

import pytest

from companion import __version__

HEAVY = ("cv2", "kivy", "mediapipe", "numpy", "scipy", "shapely", "reportlab")


def test_the_version_is_printed(companion):
    assert companion("--version").stdout == f"Indignity Companion {__version__}\n"


def test_help_loads_nothing_heavy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "companion", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert ("typer" in loaded, "watch" in done.stdout, loaded & set(HEAVY)) == (True, True, set())


@pytest.mark.parametrize(
    ("words", "cause"), [(["refree"], "referee"), (["watch"], "SOURCE"), (["games", "list", "--jsno"], "--json")]
)
def test_a_mistyped_command_line_gets_one_line(companion, words, cause):
    done = companion(*words)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout, cause in line, "--help" in line) == (2, "", True, True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_app_without_a_display_says_what_to_do(companion, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    done = companion()
    assert (done.returncode, done.stderr.count("\n"), "companion watch" in done.stderr) == (1, 1, True)


def test_an_unsupported_python_is_told_what_to_do():
    code = "import sys; sys.version_info = (3, 13, 0); import companion"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, "Install Python 3.12" in done.stderr) == (1, True)
