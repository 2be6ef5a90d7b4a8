"""The `hint` command."""

import json
import subprocess
import sys

from companion.rules.notation.reading import read_game
from companion.rules.notation.writing import write_game
from tests.rules.helpers import FINGERS, typed

GAME = typed(f"game indignity; {FINGERS}; figure r red tiger at -500 0; figure b blue frog at 600 0; start")
FIGHT = "game skirmish; player red; player blue; figure a red at 0 0; figure x blue at 26 0; start anywhere"


def hint(companion, tmp_path, text, *options):
    (tmp_path / "a.game").write_bytes(text)
    done = companion("hint", tmp_path / "a.game", *options)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_plain_hint_can_be_added_to_the_file(companion, tmp_path):
    played = read_game(GAME + b"\n" + hint(companion, tmp_path, GAME, "--level", "Easy").encode(), "a.game")
    assert (played.refused, played.game.state.to_act) == ([], "blue")
    assert played.game.state.figures["r"].at[0] > -500


def test_it_stops_at_the_first_die(companion, tmp_path):
    facts = json.loads(hint(companion, tmp_path, typed(FIGHT), "--json"))
    assert (facts["commands"], facts["dice_due"]) == ([], {"red": 1, "blue": 1})
    facts = json.loads(
        hint(companion, tmp_path, typed(f"{FIGHT}; dice red 2; dice blue 4; assign a 2; assign x 4"), "--json")
    )
    assert (facts["commands"], facts["needs_roll"]) == (["activate a", "melee a x"], True)


def test_a_game_that_never_starts_gets_one_line(companion, tmp_path):
    (tmp_path / "a.game").write_text("game indignity")
    done = companion("hint", tmp_path / "a.game")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)


def test_it_loads_no_opencv_or_kivy():
    command = [sys.executable, "-X", "importtime", "-m", "companion", "hint", "-"]
    done = subprocess.run(command, input=GAME.decode(), capture_output=True, text=True, check=True)
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "shapely" in loaded
    assert not {"cv2", "kivy", "mediapipe"} & loaded


def test_a_computer_seat_is_kept_in_the_notation(fixtures):
    played = read_game((fixtures / "formats" / "notation-2.game").read_bytes(), "notation-2.game")
    assert [player.computer for player in played.game.setup.players] == [None, "easy"]
    assert "format 2" in write_game(played.game)
    assert read_game(write_game(played.game).encode(), "again.game").game.state == played.game.state
