"""The `referee` command, on the worked cases."""

import json

import pytest

from benchmarks.reach import heavy_imports
from companion.rules.notation.reading import read_game
from companion.rules.notation.writing import write_game
from tests.rules.helpers import FINGERS, typed

GAME = typed(f"game indignity; {FINGERS}; figure r red frog at -500 0; figure b blue frog at 600 0; start; attack r b")


def test_every_worked_case_comes_out_as_it_states(companion, fixtures):
    files = sorted((fixtures / "cases").rglob("*.game"))
    done = companion("referee", *files, "--json")
    assert (done.returncode, done.stderr, len(files) >= 35) == (0, "", True)
    for file, result in zip(files, map(json.loads, done.stdout.splitlines()), strict=True):
        lines = file.read_text(encoding="utf-8").splitlines()
        marked = [number for number, line in enumerate(lines, 1) if line.endswith("#= refused")]
        assert [refusal["line"] for refusal in result["refused"]] == marked, file.name
        for subject, *rest in (line.split()[1:] for line in lines if line.startswith("#=")):
            if subject in ("winner", "to_act"):
                assert [result[subject]] == rest, file.name
                continue
            got = (result["score"] if subject == "score" else result["figures"][subject])[rest[0]]
            if isinstance(got, str):
                assert [got] == rest[1:], file.name
            else:
                wanted = [float(word) for word in rest[1:]]
                assert (got if isinstance(got, list) else [got]) == pytest.approx(wanted, abs=0.01), file.name


def test_every_worked_case_survives_export(fixtures):
    for file in (fixtures / "cases").rglob("*.game"):
        game = read_game(file.read_bytes(), file.name).game
        assert read_game(write_game(game).encode(), file.name).game.actions == game.actions


def test_standard_input_is_refereed_for_people_and_can_be_saved(companion):
    done = companion("referee", "-", "--save", stdin=GAME.decode())
    assert (
        "Line 7 refused: Red's frog is 10 and a half fingers too far from blue's frog. It is 836 mm out." in done.stdout
    )
    assert json.loads(companion("games", "list", "--json").stdout)["game"] == "indignity"


def test_a_file_that_is_no_game_gets_one_line_and_the_others_are_still_played(companion, tmp_path):
    (tmp_path / "good.game").write_bytes(GAME)
    done = companion("referee", tmp_path / "missing.game", tmp_path / "good.game", "--json")
    assert (done.returncode, len(done.stdout.splitlines()), len(done.stderr.splitlines())) == (1, 1, 1)
    assert "missing.game" in done.stderr


def test_a_refused_start_is_a_refusal_not_an_error(companion):
    done = companion("referee", "-", "--json", stdin=GAME.decode().replace("-500", "-100"))
    result = json.loads(done.stdout)
    assert (done.returncode, [refusal["line"] for refusal in result["refused"]]) == (0, [6, 7])
    assert result["figures"]["r"]["at"] == [-100, 0]


def test_it_loads_no_camera_or_screen_library():
    assert heavy_imports() == []
