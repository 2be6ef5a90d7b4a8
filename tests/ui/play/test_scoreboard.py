"""The scoreboard, the stage, the orders and the victory page."""

import html
import time

import numpy as np
import pytest

from companion.journal import export_game
from companion.kit.art.figures import draw_figure
from companion.play.camera.service import CameraService
from companion.play.orders import ORDER_S
from companion.play.recorder import unwrap
from companion.play.session import Session
from companion.rules import commands as do
from companion.rules.spelling import spoken_fingers
from companion.ui.play import story
from companion.ui.play.panel.scoreboard import Scoreboard
from companion.ui.play.panel.stage import Stage
from companion.ui.play.panel.victory import QUIPS, quip
from companion.ui.play.screen import PlayScreen
from companion.ui.table.marks import Goal, Tag
from companion.ui.widgets.dialogs import dialogs
from companion.ui.widgets.text import Fitted
from tests.ui.games import BRAWL, MELEE, begin, fresh, written
from tests.ui.play.test_camera_play import see


def staged(ui):
    """The stage's line, as a widget."""
    return next(each for each in ui.widgets(Stage)[0].walk(restrict=True) if isinstance(each, Fitted))


def scores(ui):
    return [(each.player, each.strength.left, each.to_act, each.leads) for each in ui.widgets(Scoreboard)[0].standings]


@pytest.fixture
def watched(ui):
    """A game under a camera that sees only what the test shows it."""
    session = begin(ui, written(MELEE))
    ui.app.set_camera(CameraService("unused"))
    see(ui, session)
    return session


def test_the_scoreboard_shows_the_points_left_the_leader_and_whose_turn_it_is(ui):
    session = begin(ui, written(MELEE))
    assert scores(ui) == [("Ada", 13, True, False), ("Bo", 21, False, False)]
    assert staged(ui).text == "Ada's turn." and staged(ui).font_size >= 50
    ui.pick_from_scoreboard("tiger")
    ui.tap_figure("crane")
    ui.tap("Attack!")
    ui.tap("End turn")
    assert scores(ui) == [("Ada", 13, False, True), ("Bo", 17, True, False)]
    assert set(ui.widgets(Scoreboard)[0].cells) == set(session.state.figures), "the fallen are shown too"


def test_a_horde_is_drawn_once_with_its_number(ui):
    begin(ui, fresh("indignity", army=["tiger", *["frog"] * 40], points="60", deploy="3"))
    assert len(ui.widgets(Scoreboard)[0].cells) == 4


def test_a_call_takes_the_stage_with_its_furthest_spot_and_its_millimetres_on_request(ui, watched):
    see(ui, watched, tiger=(-330, 40))
    assert f"{spoken_fingers(1)} too far" in staged(ui).text and staged(ui).font_size >= 30
    (goal,) = (mark for mark in ui.table.marks if isinstance(mark, Goal))
    assert goal.at == pytest.approx((-260, 40), abs=5)
    assert not ui.sees(" mm")
    ui.tap("Look")
    assert ui.sees("70 mm")


def test_an_order_that_the_camera_can_check_stays_until_it_is_done(ui):
    session = begin(
        ui, written(MELEE.replace("at -120 40", "at -50 -60").replace("crane at 40 70", "tiger at 0 -60"), "throws on")
    )
    ui.app.set_camera(CameraService("unused"))
    see(ui, session)
    ui.app.screen.send(do.Throw("tiger", "crane", "ccw", 2))
    session.wait()
    session.clock = lambda: time.monotonic() + 10 * ORDER_S
    ui.settle()
    assert staged(ui).text == "Set Bo's tiger down on its marked spot."
    see(ui, session, **{each.id: each.at for each in session.state.figures.values()})
    assert staged(ui).text == "Ada's turn."


def test_orders_come_one_at_a_time_and_lapse(ui):
    session = begin(ui, fresh("indignity", army=["tiger", "crane"], positions="off"))
    ui.app.screen.send(do.Attack(("ada-tiger-1",), "bo-crane-1"))
    ui.settle()
    assert "Crumple one of Ada's tiger's legs." in staged(ui).text and not ui.sees("wings")
    ui.tap("Done")
    assert "wings" in staged(ui).text
    session.clock = lambda: time.monotonic() + ORDER_S
    ui.wait_for("off the table")
    ui.tap("Undo")
    assert staged(ui).text == "Ada's turn." and not session.snapshot.can_undo


def test_the_paper_shows_through_the_map_in_its_own_colour(ui):
    begin(ui, written(MELEE))
    ui.table.show_photo(np.full((40, 40, 3), (30, 200, 90), np.uint8), (-600, -400, 600, 400))
    shot = ui.screenshot()
    for figure in ("tiger", "frog1", "crab"):
        x, y = ui.table.where(figure)
        assert shot.getpixel((x, shot.height - y)) == (90, 200, 30)


def test_the_header_names_the_player_whose_dice_are_asked_for(ui):
    ui.app.change_settings(app_rolls=False)
    begin(ui, written(BRAWL))
    assert staged(ui).text.startswith("Ada")
    ui.tap("Die 5")
    ui.tap("Die 4")
    assert ui.sees("Bo's Ogre") and staged(ui).text.startswith("Bo")


def test_retaliation_is_certain_and_a_miss_is_not_called_slain(ui):
    ui.app.change_settings(app_rolls=False)
    close = MELEE.replace("game indignity", "game dizzy-indignity").replace("-120 40", "-40 60")
    session = begin(ui, written(close))
    for player, faces in (("Ada", (4, 6, 6, 6, 6)), ("Bo", (1, 6, 6, 6, 6))):
        session.play(do.Dice(player, faces))
    for figure in session.state.figures:
        session.play(do.Assign(figure, {"tiger": 4, "crane": 1}.get(figure, 6)))
    ui.settle()
    ui.tap_figure("tiger")
    ui.tap_figure("crane")
    (chancy,) = (text for text in ui.texts() if text.startswith("On a hit"))
    assert "slain" in chancy and " back" not in chancy and ui.sees(" back")
    assert [mark.text for mark in ui.table.marks if isinstance(mark, Tag) and mark.at == "crane"] == ["slain if hit"]
    ui.tap("Attack!")
    ui.tap("Die 1")
    ui.wait_for(lambda: ui.app.screen.motion.beat is None)
    assert [mark.text for mark in ui.table.marks if isinstance(mark, Tag) and mark.at == "crane"] == ["missed!"]


def test_the_victory_page_has_a_hero_a_replay_and_a_way_back(ui):
    session = begin(ui, written(MELEE))
    ui.app.screen.send(do.Attack(("tiger",), "crane"), do.Concede("Bo"))
    ui.wait_for("Hero of the battle")
    assert ui.sees("Ada's tiger") and ui.sees("Beat 1 enemy and dealt 2 indignities.")
    ui.tap("Replay")
    assert "Pause" in ui.buttons()
    ui.tap("Back")
    ui.tap("Undo")
    assert session.state.outcome is None and staged(ui).text == "Ada's turn."


def test_the_story_keeps_to_the_last_deed_when_a_figure_is_only_nudged(ui, watched):
    see(ui, watched, tiger=(-220, 40))
    told = story.latest(watched.game).text
    see(ui, watched, tiger=(-220, 40), crane=(40, 88))
    assert isinstance(unwrap(watched.game.standing[-1].command), do.Place)
    assert "tiger" in told and told in ui.texts()
    ui.check("story-after-a-nudge")


def test_the_winner_is_named_while_the_last_blow_plays_out(ui, monkeypatch):
    begin(ui, written(MELEE))
    monkeypatch.setattr(PlayScreen, "_is_over", False)
    ui.app.screen.send(do.Attack(("tiger",), "crane"), do.Concede("Bo"))
    ui.wait_for(lambda: staged(ui).text == "Ada wins!")
    ui.check("winner-headline")


def test_no_closing_joke_comes_twice_until_all_have_been_told():
    assert {quip(games) for games in range(5, 5 + len(QUIPS))} == set(QUIPS)


def test_a_call_that_was_put_right_is_in_the_report_even_after_an_undo(ui, watched):
    see(ui, watched, tiger=(-330, 40))
    (call,) = watched.snapshot.calls
    see(ui, watched, tiger=(-220, 40))
    for command in (do.Undo(), do.Redo(), do.Undo(), do.Concede("Bo")):
        watched.play(command)
    report = export_game(ui.app.journal, watched.game_id, "html", draw_figure).decode().split("<details>")[0]
    assert html.unescape(report).count(f"The referee calls: {call.why}") == 1


def test_a_game_that_is_kept_out_of_the_history_has_its_replay_and_report_too(ui):
    ui.app.play(Session.start(written(MELEE), ui.app.scratch_journal))
    ui.app.screen.send(do.Concede("Bo"))
    ui.wait_for("New game")
    ui.tap("Replay")
    ui.tap("Back")
    ui.tap("Report")
    assert dialogs() and not ui.app.journal.games()
