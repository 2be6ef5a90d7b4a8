"""`companion print`."""

import json

import pytest

from companion.journal.journal import Journal
from tests.kit.helpers import page_texts


def test_it_prints_known_fingers_and_the_players_own_dancers(companion, data_home, tmp_path):
    with Journal(data_home) as journal:
        journal.remember_finger("Łukasz", 84, 47)
    (data_home / "content").mkdir()
    (data_home / "content" / "ours.txt").write_text('character "Zoë" range 3 endurance 8 catch front', encoding="utf-8")
    (data_home / "content" / "slip.txt").write_text("charcter Bob")
    out = tmp_path / "new folder" / "kit.pdf"
    done = companion("print", "--out", out, "--paper", "Letter", "--json")
    texts = page_texts(out.read_bytes())
    assert json.loads(done.stdout) == {"file": str(out), "pages": len(texts)}
    assert "Łukasz 1 finger: 84 mm" in texts[4]
    assert "Zoë" in "".join(texts[14:])
    assert "slip.txt, line 1" in done.stderr


def test_it_prints_just_the_parts_asked_for(companion, tmp_path):
    done = companion("print", "--out", tmp_path / "kit.pdf", "--only", "Board, markers", "--board", "6 X 4")
    assert "5 pages" in done.stdout
    assert "f4" in page_texts((tmp_path / "kit.pdf").read_bytes())[-1]


@pytest.mark.parametrize("options", [("--paper", "a5"), ("--board", "big"), ("--board", "2x2"), ()])
def test_bad_input_gets_one_line(companion, tmp_path, options):
    folder = tmp_path / "kit.pdf"
    folder.mkdir()
    done = companion("print", "--only", "rulers", "--out", tmp_path / "fine.pdf" if options else folder, *options)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert not (tmp_path / "fine.pdf").exists()
