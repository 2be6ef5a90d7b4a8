"""What every command shares."""

import subprocess
import sys

import pytest
import typer
from typer.core import TyperGroup, TyperOption

from companion import __version__
from companion.cli.main import app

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


def every_option(command, path=()):
    yield from ((path, each) for each in command.params if isinstance(each, TyperOption))
    for name, inner in command.commands.items() if isinstance(command, TyperGroup) else ():
        yield from every_option(inner, (*path, name))


def test_no_command_drops_an_option_that_is_given_twice():
    top, tried = typer.main.get_command(app), set()
    for path, option in every_option(top):
        name = option.opts[0]
        if option.multiple or (option.is_flag and not option.secondary_opts):
            top.make_context("companion", [*path, *[name, "1"][: 1 if option.is_flag else 2] * 2])
            continue
        twice = [name, option.secondary_opts[0]] if option.is_flag else [name, "1", f"{name}=2"]
        with pytest.raises(typer.TyperException, match=f"{name} .*more than once"):
            top.make_context("companion", [*path, *twice])
        tried.add((*path, name))
    assert {("--source",), ("watch", "--photos"), ("calibrate", "table", "--out")} <= tried


def test_an_option_of_the_apps_before_a_command_is_refused(companion):
    done = companion("--source", "browser", "unpair")
    assert (done.returncode, done.stdout, "--source before" in done.stderr) == (2, "", True)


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
