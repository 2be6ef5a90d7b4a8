"""Missions played to their ends, named figures, and a screen that a child can read."""

import itertools

import numpy as np
import pytest

from companion.journal import keep_portraits
from companion.play.camera.service import CameraService
from companion.play.referee.figures import FigureReader
from companion.play.session import Session
from companion.rules import commands as do
from companion.ui.play.panel.scoreboard import Scoreboard
from companion.ui.table import signs
from companion.ui.widgets.buttons import Tappable
from companion.ui.widgets.dialogs import dialogs
from tests.ui.games import BRAWL, MELEE, begin, written
from tests.ui.play.test_camera_play import see

KINGS = MELEE.replace("tiger at -120 40", "tiger at -120 40 king name Stripes").replace("40 70", "40 70 king")
TRAIN = """
game dizzy
player Ada
player Bo
tile Spinner Ada at b2 facing north range 8 endurance 30 catch front caught back
tile Alf Bo at b3 facing north range 2 endurance 30 catch left caught back
tile Bea Bo at c3 facing north range 2 endurance 30 catch left caught back
tile Cy Bo at c2 facing north range 2 endurance 30 catch left caught back
tile Di Bo at c1 facing north range 2 endurance 30 catch left caught back
start anywhere
"""


def leaders(ui):
    return [each.player for each in ui.widgets(Scoreboard)[0].standings if each.leads]


@pytest.fixture
def watched(ui):
    session = begin(ui, written(MELEE.replace("crane at 40 70", "crane at 300 70"), "mission pond"))
    ui.app.set_camera(CameraService("unused"))
    see(ui, session)
    return session


def test_the_pond_is_held_three_times_by_camera(ui, watched):
    see(ui, watched, tiger=(-60, 50))
    for number in range(6):
        ui.tap("End turn")
        if number == 3:
            assert leaders(ui) == ["Ada"]
            ui.check("pond")
    assert watched.state.outcome
    ui.wait_for("Rematch")
    assert ui.sees("Ada wins!") and ui.sees("pond")


def test_the_king_falls_and_the_last_page_has_the_heros_own_face(ui):
    session = Session.start(written(KINGS, "mission king"), ui.app.journal, source="a camera")
    keep_portraits(ui.app.journal, session.game_id, {"tiger": np.full((64, 64, 3), (200, 40, 160), np.uint8)})
    ui.app.play(session)
    ui.settle()
    left, bottom, right, top = ui.widgets(Scoreboard)[0].cells["tiger"]
    shot = ui.screenshot()
    face = shot.getpixel(((left + right) / 2, shot.height - bottom - (top - bottom) * 0.65))
    assert face == pytest.approx((160, 40, 200), abs=8)
    for figure in ("tiger", "crane", "crane"):
        ui.tap_figure(figure)
    ui.wait_for("Rematch")
    assert ui.sees("Ada wins!") and ui.sees("Stripes") and ui.sees("To fold again") and ui.sees("Bo: 1 crane.")
    ui.check("king-won")
    ui.tap("Poster")
    assert dialogs()


def test_the_last_round_ends_in_a_count(ui):
    begin(ui, written(MELEE, "rounds 2"))
    for figure in ("tiger", "guard", "guard"):
        ui.tap_figure(figure)
    for shown in ("1 of 2", "1 of 2", "2 of 2", "2 of 2"):
        assert ui.sees(shown)
        ui.tap("End turn")
    ui.wait_for("Ada wins!")


def test_stop_and_count_says_who_would_win_and_nobody_gives_up_for_the_computer(ui):
    session = begin(ui, written(MELEE.replace("half 46", "half 46 autoplay easy")))
    session.play(do.Attack(("tiger",), "guard"))
    ui.settle()
    assert leaders(ui) == ["Ada"], "she has fewer points, but has lost fewer"
    ui.tap("Menu")
    assert len(ui.buttons()) <= 8
    ui.tap("End the game")
    assert ui.sees("now, Ada wins") and "Ada gives up" in ui.buttons() and "Bo gives up" not in ui.buttons()
    ui.tap("Stop and count")
    assert session.state.outcome.winner == "Ada"


def test_a_game_by_camera_has_five_buttons_and_that_was_wrong_corrects(ui, watched, monkeypatch):
    made = []
    monkeypatch.setattr(FigureReader, "corrections", lambda _: {"It was only a bump": lambda: made.append(True)})
    see(ui, watched, tiger=(-220, 40))
    assert [each.name for each in ui.widgets(Tappable)] == ["Menu", "Hint", "That was wrong", "Undo", "End turn"]
    ui.tap("That was wrong")
    assert ui.buttons()[1:4] == ["It was only a bump", "Take it back", "Put a figure right"]
    ui.check("that-was-wrong")
    ui.tap("It was only a bump")
    assert made


def test_in_a_fight_figures_stay_large_and_no_sign_hides_anything(ui):
    ui.app.change_settings(app_rolls=False)
    fight = BRAWL.replace("-60 0", "-24 0").replace("-60 120", "-24 24").replace("-160 90", "0 24")
    session = begin(ui, written(fight, "damage two"))
    for face in (5, 6, 4, 2):
        ui.tap(f"Die {face}")
    session.play(*(do.Correct(name, damage=1) for name in session.state.figures))
    ui.settle()
    scene, places = ui.table.scene, {name: complex(*ui.table.where(name)) for name in session.state.figures}
    boxes = [signs.box_at(at, scene.radius_px(name) * 1.4, scene.radius_px(name) * 1.4) for name, at in places.items()]
    boxes += [signs.box_at(places[n] + by, sign.width, sign.height) for n in places for sign, by in scene.signs[n]]
    assert min(map(scene.radius_px, places)) >= 22 and len(boxes) == 12
    assert max(signs.overlap(*pair) for pair in itertools.combinations(boxes, 2)) < 4 * 4, "more than corners touch"


def test_a_throw_of_four_tiles_tells_of_them_all(ui):
    session = begin(ui, written(TRAIN))
    session.play(do.Throw("Spinner", "Alf", "cw", 4))
    ui.settle()
    (told,) = (text for text in ui.texts() if "lands" in text)
    assert all(f"{name} lands" in told for name in ("Alf", "Bea", "Cy", "Di"))


def test_an_enemy_is_as_far_in_its_row_as_in_the_forecast(ui):
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, written(MELEE.replace("game indignity", "game dizzy-indignity")))
    for _ in session.state.figures:
        ui.tap("Die 2")
    ui.tap_figure("frog2")
    row = ui.find("too far")
    how_far = next(text for text in ui.texts() if "too far" in text).partition(": ")[2]
    ui.tap(row)
    assert ui.sees(how_far), ui.texts()
