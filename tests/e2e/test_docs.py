"""The manual's commands run, its Python works, and its links lead somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pillow_heif
import pytest
import typer
from PIL import Image

from calibration.fitting.fit import fit_table
from companion.cli.main import app
from companion.vision.sources.pictures import read_picture

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
OAK = ROOT / "fixtures/scenes/1-oak-daylight"
PICTURES = {"sheet.jpg": "sheet.jpg", "empty.jpg": "empty.jpg", "bare.jpg": "empty.jpg", "table.jpg": "scene-1.jpg"}
CAMERA = "0"  # There is none here, so a picture of what it would see stands in for it.


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", page.read_text(encoding="utf-8"))


def commands(page):
    lines = [line for block in blocks(page, r"\w*") for line in block.replace("\\\n", " ").splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("companion ")]


@pytest.fixture(scope="module")
def readers_files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("reader")
    for name, picture in PICTURES.items():
        shutil.copy(OAK / picture, folder / name)
    shutil.copy(OAK / "game.mp4", folder / "game.mp4")
    pillow_heif.from_pillow(Image.open(OAK / "closeup.jpg")).save(folder / "hand.heic", quality=90)
    fit_table(read_picture(OAK / "sheet.jpg"), read_picture(OAK / "empty.jpg")).save(folder / "kitchen.table")
    return folder


def stand_in(word, before, folder, devices):
    if word == CAMERA:
        return OAK / {"table": "sheet.jpg", "--empty": "empty.jpg", "finger": "hand-2.jpg"}.get(before, "scene-1.jpg")
    if before == "--port":
        from tests.hardware.emulator import EmulatedBoard

        return devices.enter_context(EmulatedBoard(folder)).path
    return ROOT / word if word.startswith("fixtures/") else word


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_the_commands_on_a_page_run_in_order(page, readers_files, tmp_path, monkeypatch):
    folder = shutil.copytree(readers_files, tmp_path / "reader")
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    for words in commands(page):
        with ExitStack() as devices:
            real = [stand_in(word, before, folder, devices) for before, word in zip(["", *words], words, strict=False)]
            command = [sys.executable, "-m", "companion", *map(str, real)]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=folder, timeout=600)
        assert (done.returncode, bool(done.stdout + done.stderr)) == (0, True), (words, done.stdout, done.stderr)


def test_the_python_example_works():
    [example] = blocks(ROOT / "docs/commands.md", "python")
    names = {}
    exec(example, names)
    assert names["played"].refused == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", linked.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"({page.relative_to(ROOT).as_posix()})" not in readme] == []


def every_command(command, words=()):
    yield words, command
    for name, each in getattr(command, "commands", {}).items():
        yield from every_command(each, (*words, name))


def test_the_commands_page_has_every_command_and_option():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    sections = dict(re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## )", page))
    for words, command in every_command(typer.main.get_command(app)):
        section = sections.get(" ".join(words) or "The app") or sections.get(words[0], page)
        options = [
            name
            for each in command.params
            for name in (*each.opts, *each.secondary_opts)
            if name.startswith("-") and name != "--json" and not each.hidden
        ]
        assert all(re.search(rf"[` ]{word}[` \n]", page) for word in words), words
        assert [name for name in options if not re.search(rf"{name}(?![\w-])", section)] == [], words


def test_the_formats_page_lists_every_sample():
    page = (ROOT / "docs/dev/formats.md").read_text(encoding="utf-8")
    assert [path.name for path in (ROOT / "fixtures/formats").iterdir() if f"`{path.name}`" not in page] == []
