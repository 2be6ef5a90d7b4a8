"""`companion games`, as a script would use it."""

import json

import pytest
from typer.testing import CliRunner

from companion.cli.main import app
from companion.errors import CompanionError
from companion.journal import photo_of
from tests.journal.helpers import TO_THE_END, jpeg, logged


def games(*arguments, answer=None):
    result = CliRunner().invoke(app, ["games", *map(str, arguments), "--json"], input=answer, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_list_prints_a_line_a_game(journal, companion):
    won, _ = logged(journal)
    going, _ = logged(journal, "\x1b[2JCy", commands=TO_THE_END[:1])
    lines = [json.loads(line) for line in companion("games", "list", "--json").stdout.splitlines()]
    assert [(each["id"], each["game"], each["players"][1], each["winner"]) for each in lines] == [
        (going, "indignity", "Bob", None),
        (won, "indignity", "Bob", "Ann"),
    ]
    text = companion("games", "list").stdout
    assert "Ann won" in text
    assert "\x1b" not in text


def test_bad_input_gets_one_line(companion, tmp_path):
    for arguments in (("show", "nope"), ("import", tmp_path / "missing.json")):
        result = companion("games", *arguments, "--json")
        assert (result.returncode, result.stdout, len(result.stderr.splitlines())) == (1, "", 1)


def test_a_game_is_shown_noted_exported_deleted_and_imported(journal, tmp_path):
    game_id, _ = logged(journal)
    assert [turn["player"] for turn in games("show", game_id[:4].upper())[0]["story"]] == [None, "Ann", "Bob", "Ann"]
    games("notes", "last", "a rout")
    assert games("notes", "last", "said Ann", "--add")[0]["notes"] == "a rout\nsaid Ann"
    assert games("search", "ROUT")[0]["id"] == game_id
    assert games("export", game_id, "--out", tmp_path / "a.HTML")[0]["format"] == "html"
    assert games("qr", game_id, "--out", tmp_path / "a.png")[0]["url"].startswith("https://")
    (written,) = games("export", game_id, "--format", "json", "--out", tmp_path)
    for answer in ("", "n\n"):
        with pytest.raises(CompanionError, match="Nothing was changed"):
            games("delete", game_id, answer=answer)
    games("delete", game_id, answer="y\n")
    assert games("list") == []
    assert games("import", written["out"]) == [{"id": game_id, "change": "added"}]


def test_results_players_and_backups():
    games("log", "Ann", "Bob", "--winner", "bob", "--points", "2.5,12", "--date", "2021-05-01")
    assert games("log", "Ann", "Bob", "--winner", "draw", "--game", "Dizzy Dancing")[0]["winner"] == "draw"
    games("backup")
    games("rename", "Bob", "Rob")
    assert games("series")[0]["points"] == {"Ann": 2.5, "Rob": 12}
    assert games("stats")[0]["head_to_head"] == [{"players": ["Ann", "Rob"], "wins": [0, 1], "played": 2}]
    assert sorted(each["name"] for each in games("players")) == ["Ann", "Rob"]
    assert games("series", "Ann", "Rob", "--new")[0]["games"] == []
    assert games("restore", games("backups")[0]["number"], "--yes")[0]["updated"] == 2
    assert games("list")[1]["winner"] == "Bob"
    assert "Archive" in games("schema")[0]["$defs"]


def test_a_result_that_cannot_be_saved_is_an_error(data_home):
    data_home.touch()
    with pytest.raises(CompanionError, match="Cannot write the game log"):
        games("log", "Ann", "Bob", "--winner", "Ann")


def test_a_logged_game_is_edited_and_the_mistyped_player_forgotten(journal, tmp_path):
    games("log", "Anne", "Bob", "--winner", "Anne", "--points", "9,4", "--date", "2024-03-31")

    def edited(*options):
        (game,) = games("edit", "last", *options)
        return game["players"], game["winner"], list(game["score"].values()), game["started"][:10]

    assert edited("--players", "bob, Ann") == (["Bob", "Ann"], "Ann", [4, 9], "2024-03-31")
    assert edited("--winner", "Draw", "--date", "2024-01-02") == (["Bob", "Ann"], "draw", [4, 9], "2024-01-02")
    assert edited("--points", "none", "--winner", "ann") == (["Bob", "Ann"], "Ann", [0, 0], "2024-01-02")
    assert games("forget", "anne") == [{"forgotten": "Anne"}]
    assert {each["name"] for each in games("players")} == {"Ann", "Bob"}
    (tmp_path / "us.jpg").write_bytes(jpeg())
    game_id = games("edit", "last", "--photo", tmp_path / "us.jpg")[0]["id"]
    assert photo_of(journal, game_id)
    games("edit", "last", "--no-photo")
    assert not photo_of(journal, game_id)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((), "Nothing was changed"),
        (("--players", "Bob,Cy"), "Ann won, but is no longer a player"),
        (("--players", "Ann"), "2 to 4 players"),
        (("--winner", "Di"), "Di did not play"),
        (("--points", "1,2"), "do not fit"),
        (("--date", "31/03/2024"), "not a date"),
        (("--winner", "Bob", "--photo", "missing.jpg"), "no file"),
    ],
)
def test_a_bad_edit_changes_nothing(journal, options, cause):
    before = games("log", "Ann", "Bob", "Cy", "--winner", "Ann")
    with pytest.raises(CompanionError, match=cause):
        games("edit", "last", *options)
    assert games("list") == before
