import json
import shutil

import cv2
import pytest

from companion.cli.armies import learnt_from, parse_armies
from companion.errors import CompanionError
from companion.vision.types import Army
from tests.vision.detection.helpers import OAK, PAPERS, SCENES, PaperTable, picture, table

DEPLOYED, CROWDED = SCENES / OAK / "scene-1.jpg", SCENES / OAK / "scene-3.jpg"


@pytest.fixture
def table_file(tmp_path):
    table(OAK).save(tmp_path / "oak.table")
    return tmp_path / "oak.table"


def test_each_picture_gets_a_line_and_a_drawing(companion, table_file, tmp_path):
    done = companion(
        "scan", DEPLOYED, CROWDED, "--armies", "red,blue", "--table", table_file, "--draw", tmp_path / "seen", "--json"
    )
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert [len(line["figures"]) for line in lines] == [16, 34]
    assert all(f["centre_px"] and f["centre_mm"] and len(f["outline_mm"]) > 2 for f in lines[0]["figures"])
    drawing = cv2.imread(str(tmp_path / "seen" / "scene-1-seen.jpg"))
    assert (cv2.absdiff(drawing, picture(OAK, DEPLOYED.name)) > 80).any(axis=2).sum() > 5000


def test_people_are_told_what_is_missing_and_what_looks_alike(companion, table_file):
    done = companion(
        "scan", DEPLOYED, "--armies", "Ann=red,lilac,#bea0d7", "--table", table_file, "--roster", "ann=tiger,tiger"
    )
    assert done.returncode == 0
    assert "none seen" in done.stdout
    assert "too alike" in done.stderr


@pytest.mark.parametrize("contents", [None, b"", b"not a picture"])
def test_a_bad_picture_gets_one_line(companion, tmp_path, contents):
    path = tmp_path / "photo.jpg"
    if contents is not None:
        path.write_bytes(contents)
    done = companion("scan", path, "--armies", "red,blue", "--json")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "photo.jpg" in done.stderr


def test_a_drawing_never_replaces_its_picture(companion, tmp_path):
    path = shutil.copy(DEPLOYED, tmp_path)
    done = companion("scan", path, "--armies", "red", "--draw", path)
    assert "overwrite" in done.stderr
    assert (tmp_path / DEPLOYED.name).read_bytes() == DEPLOYED.read_bytes()


def test_armies_are_read_freely():
    assert parse_armies(" red , Zoë=#102030,", ["RED"], ["zoë=Frog, flapping crane", "Zoë=giant-crab"]) == [
        Army("red", "red", foil_frogs=True),
        Army("Zoë", "#102030", roster=("frog", "flapping_crane", "giant_crab")),
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((",",), "no army"),
        (("red,Red",), "twice"),
        (("red,blu",), "blue"),
        (("red", ["blue"]), "--foil"),
        (("red", [], ["blue=frog"]), "--roster"),
        (("red", [], ["red"]), "no figures"),
        (("red", [], ["red=dragon"]), "dragon"),
    ],
)
def test_bad_armies_are_refused(options, cause):
    with pytest.raises(CompanionError, match=cause):
        parse_armies(*options)


def test_a_confirmed_deployment_teaches_the_kinds(companion, table_file, tmp_path):
    paper = PaperTable(PAPERS / "small")
    shutil.copy(paper.folder / "scene-1.jpg", tmp_path / "deployed.jpg")
    lost = {"army": "PINK", "kind": "Giant crab", "centre_px": [960, 150]}
    deployment = {"image": "deployed.jpg", "figures": [*paper.there("scene-1.jpg"), lost]}
    (tmp_path / "known.json").write_text(json.dumps(deployment), encoding="utf-16")  # As PowerShell redirects it.
    done = companion(
        *("scan", paper.folder / "scene-2.jpg", "--armies", "blue,pink", "--table", table_file),
        *("--learn", tmp_path / "known.json", "--json"),
    )
    assert "Nothing shows at 960, 150" in done.stderr
    assert sorted((f["army"], f["kind"], f["unexplained"]) for f in json.loads(done.stdout)["figures"]) == sorted(
        (f["army"], f["kind"], False) for f in paper.there("scene-2.jpg")
    )


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (None, "Cannot read"),
        ("", "not a deployment"),
        ('{"image": "a.jpg", "figures": [{"army": "red"}]}', "kind"),
        ('{"image": "a.jpg", "figures": []}', "no figures"),
        ('{"image": "a.jpg", "figures": [{"army": "green", "kind": "frog", "centre_px": [1, 2]}]}', "green"),
        ('{"image": "a.jpg", "figures": [{"army": "red", "kind": "newt", "centre_px": [1, 2]}]}', "newt"),
        ('{"image": "a.jpg", "figures": [{"army": "red", "kind": "frog", "centre_px": [1, 2]}]}', "a.jpg"),
    ],
)
def test_a_bad_deployment_is_refused(tmp_path, contents, cause):
    if contents is not None:
        (tmp_path / "known.json").write_text(contents)
    with pytest.raises(CompanionError, match=cause):
        learnt_from(tmp_path / "known.json", parse_armies("red"), None)
