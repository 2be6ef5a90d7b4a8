"""The history, by touch."""

import json
from datetime import date, timedelta
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image

from companion.journal.exchange import bgstats
from companion.journal.manual_entry import log_game
from companion.journal.stats.series import series_between
from companion.rules.notation.reading import read_game
from companion.ui import stage
from companion.ui.history.charts import Bar, LineChart
from companion.ui.history.row import GameRow, thumbnail_px
from companion.ui.paint import image_texture
from companion.ui.widgets import files
from companion.ui.widgets.entry import Field
from companion.ui.widgets.pictures import Picture
from tests.journal.helpers import TO_THE_END, jpeg, logged
from tests.qr import read_qr

MARKUP = "[b]Zoë[/b]"
LONG = "Bartholomew Featherstonehaugh-Cholmondeley the Third, Keeper of the Crumpled Cranes"


@pytest.fixture
def journal(ui):
    return ui.app.journal


@pytest.fixture
def documents(tmp_path, monkeypatch):
    (tmp_path / "documents").mkdir()
    monkeypatch.setattr(files, "documents", lambda: tmp_path / "documents")
    return tmp_path / "documents"


def visit(ui, *taps):
    ui.app.go_home()
    ui.app.show("history")
    ui.settle()
    for target in taps:
        ui.tap(target)


def listed(ui):
    return [name.removeprefix("Game ") for name in ui.buttons() if name.startswith("Game ")]


def test_the_list_pages_and_searches(ui, journal):
    visit(ui)
    assert ui.sees("No games yet")
    ids = [log_game(journal, "dizzy", ["Ann", "Bob"], "Ann", day=date(2020, 1, day)) for day in range(1, 14)]
    odd, _ = logged(journal, MARKUP, LONG, commands=TO_THE_END[:1])
    visit(ui)
    assert listed(ui) == [odd, *ids[:1:-1]]
    ui.check("history")
    ui.tap("Older")
    assert listed(ui) == ids[1::-1]
    ui.type("zoe", into="Search")
    ui.wait_for(lambda: listed(ui) == [odd])
    assert ui.widgets(GameRow)[0].lines[0] == f"{MARKUP} v {LONG}"


def test_notes_are_added_changed_and_removed(ui, journal):
    game_id, _ = logged(journal, MARKUP, LONG)
    visit(ui, game_id)
    for target, text in (("Add a note", "[i]one[/i]"), ("Add a note", "two"), ("Add a note", "x"), ("Note 3", "")):
        ui.tap(target)
        ui.type(text, into="Note")
        ui.tap("Done")
    assert journal.summary(game_id).notes == "[i]one[/i]\ntwo"
    assert ui.sees("[i]one[/i]")
    ui.check("game")


def test_a_game_shows_its_table_as_it_was_left(ui, journal):
    game_id, _ = logged(journal, "Ann", "Bob")
    visit(ui, game_id)
    assert ui.table.state == journal.replay(game_id).state


def test_deleting_asks_and_a_backup_brings_the_game_back(ui, journal):
    game_id, _ = logged(journal)
    visit(ui, "For grown-ups", "Back up now")
    ui.check("files")
    visit(ui, game_id, "Delete", "Keep it")
    assert len(journal.games()) == 1
    ui.tap("Delete")
    ui.tap("Delete it")
    assert journal.games() == listed(ui) == []
    visit(ui, "For grown-ups", "Restore", "Restore it")
    assert ui.sees("Added: 1")
    assert journal.summary(game_id).winner == "Ann"


def test_a_replay_steps_through_the_game_and_its_photos(ui, journal):
    game_id, game = logged(journal, MARKUP, LONG)
    journal.add_photo(game_id, 1, jpeg())
    visit(ui, game_id, "Replay", "Next step")
    assert ui.table.state == game.states[1]
    ui.tap("Photo")
    assert ui.widgets(Picture)
    ui.check("replay-photo")
    ui.tap("Next turn")
    assert ui.sees("no photo")
    ui.tap("Map")
    ui.press("end")
    assert ui.table.state == game.state
    assert ui.sees("is hit back")
    ui.check("replay")
    ui.tap("Turn back")
    ui.tap("Step back")
    assert ui.table.state == game.states[1]
    ui.tap("Play")
    ui.wait_for(lambda: ui.table.state == game.state)
    assert "Play" in ui.buttons()


@pytest.mark.parametrize("case", ["dizzy-train", "dizzy-indignity", "generated/skirmish-00"])
def test_each_game_replays_to_its_end(ui, journal, fixtures, case):
    game = read_game((fixtures / "cases" / f"{case}.game").read_bytes(), case).game
    visit(ui, journal.begin(game), "Replay")
    while "Next turn" in ui.buttons():
        ui.tap("Next turn")
    assert [each.damage for each in ui.table.state.figures.values()] == [e.damage for e in game.state.figures.values()]


def test_a_rematch_without_the_app_is_logged_in_three_taps(ui, journal):
    logged(journal)
    visit(ui, "Add a game", "Bob won", "Save")
    newest = journal.games()[0]
    assert (newest.by_hand, newest.game, newest.players, newest.winner) == (True, "indignity", ("Ann", "Bob"), "Bob")


def test_a_first_game_is_logged_with_new_players_points_and_a_day(ui, journal):
    visit(ui, "Add a game")
    for name in (MARKUP, LONG):
        assert "Save" not in ui.buttons()
        ui.tap("Someone new")
        ui.type(name, into="Name")
        ui.tap("Done")
    for target in ("A draw", f"Points for {MARKUP}", "4", ".", "5", "Done", "A day earlier"):
        ui.tap(target)
    ui.check("afterwards")
    ui.tap("Save")
    (game,) = journal.games()
    assert (game.players, game.winner, game.scores) == ((MARKUP, LONG), "draw", (4.5, 0))
    assert game.started.astimezone().date() == date.today() - timedelta(1)


def test_renaming_asks_before_joining_two_players(ui, journal):
    logged(journal, "Anne", LONG)
    logged(journal, "Ann", LONG)
    visit(ui, "Players")
    ui.check("players")
    for answer, winners in (("No, leave it", ["Ann", "Anne"]), ("Yes, join them", ["Ann", "Ann"])):
        ui.tap("Rename Anne")
        ui.type("Ann", into="New name")
        ui.tap("Done")
        ui.tap(answer)
        assert [each.winner for each in journal.games()] == winners


def test_statistics_are_charted(ui, journal):
    tabs = ("Wins", "Head to head", "Creatures", "Fingers", "Series")
    visit(ui, "Scores", *tabs)
    assert ui.sees("No series yet")
    logged(journal, MARKUP, LONG)
    logged(journal, LONG, MARKUP)
    logged(journal, MARKUP, LONG, finger_mm=82)
    log_game(journal, "dizzy", [MARKUP, "Cy"], None)
    visit(ui, "Scores")
    assert ui.widgets(Bar)
    ui.tap("Series")
    assert [curve.points[-1] for curve in ui.widgets(LineChart)[0].curves] == [(3, 12), (3, 6)]
    for tab in tabs:
        ui.tap(tab)
        ui.check(f"statistics-{tab}")
    ui.tap("New series")
    ui.tap("Start again")
    assert series_between(journal, [MARKUP, LONG]).games == ()
    ui.tap("Wins")
    assert [part.label for part in ui.widgets(Bar)[0].parts] == ["2 won", "1 drawn", "1 lost"]
    ui.tap("Which game")
    ui.tap("Dizzy Dancing")
    assert [part.label for part in ui.widgets(Bar)[0].parts] == ["1 drawn"]


def test_files_go_out_and_come_back_in(ui, journal, documents):
    game_id, _ = logged(journal, "../x")
    for way in (["Poster"], ["Battle report"], ["Export", "notation"], ["Export", "CSV"]):
        visit(ui, game_id, *way, "Save here")
    visit(ui, "For grown-ups", "Export everything", "Save here")
    assert sorted(path.suffix for path in documents.iterdir()) == [".csv", ".game", ".html", ".json", ".pdf"]
    (everything,) = documents.glob("*.json")
    assert json.loads(everything.read_bytes())["games"][0]["summary"]["id"] == game_id
    journal.delete(game_id)
    (documents / "cut.json").write_bytes(everything.read_bytes()[:500])
    visit(ui, "For grown-ups", "Import games", "cut.json")
    assert ui.sees("cut off")
    visit(ui, "For grown-ups", "Import games", everything.name)
    assert ui.sees("Added: 1")


def test_the_qr_code_can_be_read_off_the_smallest_screen(ui, journal, tmp_path):
    game_id, _ = logged(journal)
    visit(ui, game_id, "Send to BG Stats")
    ui.screenshot(tmp_path / "qr.png")
    screen = cv2.imdecode(np.fromfile(tmp_path / "qr.png", np.uint8), cv2.IMREAD_COLOR)
    assert read_qr(screen) == bgstats.link(journal, game_id)
    ui.check("qr", lambda: visit(ui, game_id, "Send to BG Stats"))


def test_an_unfinished_game_is_offered_for_resuming(ui, journal):
    game_id, game = logged(journal, commands=TO_THE_END[:2])
    visit(ui, game_id, "Play on")
    assert ui.table.state.figures == game.state.figures


def test_a_logged_game_is_corrected_and_the_mistyped_player_forgotten(ui, journal, documents):
    log_game(journal, "dizzy", ["Ann", "Cy"], None, day=date(2020, 1, 1))
    game_id = log_game(journal, "indignity", ["Anne", "Bob"], "Anne", [9, 4], date(2020, 1, 5))
    (documents / "us.jpg").write_bytes(jpeg())
    visit(ui, game_id, "Add a photo", "us.jpg")
    assert ui.widgets(Picture)
    ui.check("logged-game")
    for target in ("Correct it", "Anne", "Ann", "Bob won", "A day later"):
        ui.tap(target)
    ui.check("correcting")
    ui.tap("Save")
    game = journal.summary(game_id)
    assert (game.players, game.scores, game.local_start.date()) == (("Bob", "Ann"), (4, 0), date(2020, 1, 6))
    assert ui.sees("Bob won")
    ui.tap("Remove the photo")
    assert not ui.widgets(Picture)
    visit(ui, "Players")
    assert [name for name in ui.buttons() if name.startswith("Forget")] == ["Forget Anne"]
    ui.check("forgetting")
    ui.tap("Forget Anne")
    ui.tap("Yes, forget them")
    assert journal.player("Anne") is None


def test_a_photo_in_the_list_is_the_right_way_up(ui):
    sky_over_grass = Image.new("RGB", thumbnail_px(), "lime")
    sky_over_grass.paste("blue", (0, 0, sky_over_grass.width, sky_over_grass.height // 2))
    logged(ui.app.journal)
    visit(ui)
    [row] = ui.widgets(GameRow)
    row.photo = image_texture(sky_over_grass)
    row.y += 1
    pixels = np.asarray(ui.screenshot())
    sky, grass = (np.argwhere((pixels == colour).all(axis=2))[:, 0].mean() for colour in ((0, 0, 255), (0, 255, 0)))
    assert sky < grass


def test_a_tap_outside_a_note_loses_nothing_that_was_typed(ui, journal):
    game_id, _ = logged(journal)
    visit(ui, game_id, "Add a note")
    ui.tap_at(2, 2)
    assert not ui.widgets(Field)
    ui.tap("Add a note")
    ui.type("We won 🐸 😀", into="Note")
    ui.tap_at(2, 2)
    ui.check("note")
    ui.tap("Done")
    assert journal.summary(game_id).notes == "We won 🐸 😀"
    assert ui.sees("We won (frog) 😀")  # The font has the one, and would draw an empty box for the other.


def test_charts_draw_a_player_in_the_colour_of_their_name(ui, journal):
    for winner in ("blue", "red"):
        log_game(journal, "indignity", ["blue", "red"], winner, [3, 4])
    visit(ui, "Scores", "Series")
    curves = [curve.colour for curve in ui.widgets(LineChart)[0].curves]
    ui.tap("Head to head")
    for colours in (curves, [part.colour for part in ui.widgets(Bar)[0].parts]):
        assert ["rgb"[np.argmax(colour[:3])] for colour in colours] == ["b", "r"]


def test_a_tablet_is_offered_nothing_that_needs_the_computers_files(ui, journal, monkeypatch):
    game_id = log_game(journal, "indignity", ["Ann", "Bob"], "Ann")
    monkeypatch.setattr(stage, "size_px", lambda: (1024, 600))
    for place, buttons in ((game_id, {"Add a photo"}), ("For grown-ups", {"Import games", "Restore from a file"})):
        visit(ui, place)
        assert buttons <= set(ui.buttons())
        with monkeypatch.context() as patch:
            patch.setattr(stage, "tablet", SimpleNamespace())
            ui.app.screen.refresh()
            assert not buttons & set(ui.buttons())
