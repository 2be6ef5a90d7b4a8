"""The shell, and the screens round the game."""

import json
import os
import subprocess
import sys

import pytest

from companion.errors import CompanionError
from companion.rules import queries
from companion.rules.options import TITLES
from companion.ui import sounds, theme
from companion.ui.error_handler import explain
from companion.userdata.log import start_log
from companion.userdata.settings import SETTINGS_FILE, Settings, load_settings, save_settings
from tests.ui.games import MELEE, ODD_NAMES, begin, fresh, written
from tests.ui.helpers import Driver, Window


def test_the_home_screen_fits(ui):
    assert "Carry on" not in ui.buttons()
    ui.check("home")


def test_a_game_is_resumed_at_the_next_launch():
    with Driver(no_camera=True) as ui:
        session = begin(ui, written(MELEE))
        ui.drag_table((-120, 40), (-200, 40))
    with Driver(no_camera=True) as ui:
        ui.check("home-resume")
        ui.tap("Carry on")
        assert ui.table.state == session.state
        ui.check("resume")
        ui.tap("Play on")
        ui.tap("Undo")
        assert ui.app.session.state.figures["tiger"].at == (-120, 40)


@pytest.mark.parametrize("game", TITLES)
def test_the_rules_of_each_game_are_at_hand(ui, game):
    ui.tap("Rules")
    ui.tap(TITLES[game])
    assert ui.sees("Ruling: ") and ui.sees("Options at set-up")
    ui.check(f"rules-{game}")


@pytest.mark.parametrize("game", TITLES)
def test_odd_names_stay_text_and_fit(ui, game):
    session = begin(ui, fresh(game, ODD_NAMES))
    while session.state.phase == "assign":
        ui.check()
        ui.tap("Suggest the rest")
    assert ui.sees("[b]Zoë[/b]")
    ui.tap("End turn")
    ui.pick_from_scoreboard(queries.queue(session.state)[0])
    ui.check(f"names-{game}")
    assert not any(getattr(widget, "markup", False) for widget in ui.widgets())
    ui.tap("Menu")
    ui.tap("End the game")
    ui.check()
    ui.tap("[b]Zoë[/b] gives up")
    ui.check(f"names-result-{game}")


def test_every_letter_is_in_the_font_chosen_for_it():
    from PIL import ImageFont

    for letter in "ëñßØŁőğđșΩЖễ“…×−李龙さカ민":
        for style in ("body", "heading"):
            font = ImageFont.truetype(theme.font_for(letter, style), 30)
            assert bytes(font.getmask(letter)) != bytes(font.getmask("\uffff")), letter


def test_settings_take_effect_and_are_kept(ui):
    ui.tap("Settings")
    ui.check("settings")
    normal = theme.font_px("body")
    for label in ("Huge", "We do", "Sound", "A photo each turn"):
        ui.tap(label)
    assert theme.font_px("body") > normal
    assert load_settings() == Settings(text_size="huge", app_rolls=False, sound=False, photos=False)


def test_newer_settings_are_left_alone(data_home):
    data_home.mkdir()
    SETTINGS_FILE.path.write_text(newer := json.dumps({"version": 2, "text_size": 7}))
    with pytest.raises(CompanionError, match="newer"):
        save_settings(Settings())
    with Driver() as ui:
        assert ui.sees("newer release")
    assert SETTINGS_FILE.path.read_text() == newer


@pytest.mark.parametrize("data", [b"", b"\xff\xfe{", b"[]", b'{"text_size": "tiny"}', b'{"quarter_turns": 9}'])
def test_damaged_settings_are_reported_and_can_be_written_afresh(data_home, data):
    data_home.mkdir()
    SETTINGS_FILE.path.write_bytes(data)
    with Driver() as ui:
        assert ui.sees("is damaged")
        ui.app.change_settings(sound=False)
    assert load_settings() == Settings(sound=False)


def test_the_kit_is_saved_where_the_players_choose(ui, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.ui.widgets.files.documents", lambda: tmp_path)
    (tmp_path / "Paper things").mkdir()
    ui.tap("Print the kit")
    ui.check("print")
    assert ui.sees("5 pages")
    ui.tap("Answer cards")
    assert ui.sees("6 pages")
    ui.check("save-as", lambda: ui.tap("Make the PDF"))
    ui.tap("Paper things")
    ui.type("markers", into="File name")
    ui.tap("Save here")
    assert ui.sees("Ready to print")
    assert (tmp_path / "Paper things" / "markers.pdf").read_bytes().startswith(b"%PDF")


def test_closing_with_unsaved_play_asks_first_and_offers_a_copy(data_home, tmp_path, monkeypatch):
    monkeypatch.setattr("companion.ui.widgets.files.documents", lambda: tmp_path)
    with Driver(no_camera=True) as ui:
        begin(ui, written(MELEE))
        assert not Window.dispatch("on_request_close")
    (blocked := tmp_path / "blocked").write_text("A file where the data folder should be.")
    monkeypatch.setenv("COMPANION_HOME", str(blocked / "home"))
    with Driver(no_camera=True) as ui:
        session = begin(ui, written(MELEE))
        assert ui.sees("not being saved")
        assert Window.dispatch("on_request_close")
        ui.settle()
        ui.tap("Save a copy")
        ui.tap("Save here")
        (copy,) = tmp_path.glob("*.json")
        assert session.game_id in copy.read_text()


def test_a_fault_becomes_a_line_and_leaves_its_details(data_home):
    start_log()
    assert "the game is safe" in explain(ZeroDivisionError("oops"))
    assert "oops" in (data_home / "companion.log").read_text()
    assert explain(CompanionError("Plug it in.")) == "Plug it in."


@pytest.mark.parametrize("cue", ["good", "bad", "turn", "hit", "win"])
def test_each_sound_loads_and_neither_clips_nor_clicks(cue):
    values = sounds.samples(cue)
    assert 0.2 < max(map(abs, values)) < 1
    assert abs(values[0]) + abs(values[-1]) < 0.01
    assert sounds._sound(cue).length == pytest.approx(len(values) / sounds.RATE_HZ, abs=0.02)


def test_the_app_runs_quietly_survives_a_fault_and_leaves_no_files(tmp_path):
    script = """
from companion.ui import app, environment
environment.prepare()
from kivy.base import stopTouchApp
from kivy.clock import Clock
def fault(_):
    Clock.schedule_once(lambda _: (print("still here"), stopTouchApp()), 0.1)
    raise ZeroDivisionError
Clock.schedule_once(fault)
app.run(no_camera=True)
"""
    (user := tmp_path / "user").mkdir()
    environment = {**os.environ, "HOME": str(user), "MESA_SHADER_CACHE_DISABLE": "true"}
    ran = subprocess.run([sys.executable, "-c", script, "--size"], env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "still here\n", "")
    assert not list(user.iterdir())
