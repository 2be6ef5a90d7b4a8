"""Indignity by touch."""

import math

import pytest

from companion.rules.events import Overruled
from companion.ui.play.panel.scoreboard import Scoreboard
from companion.ui.table.marks import Phantom, Region, Tag
from tests.ui.games import MELEE, begin, fresh, written


@pytest.fixture
def session(ui):
    return begin(ui, written(MELEE))


def tags(ui):
    return {mark.at: mark.text for mark in ui.table.marks if isinstance(mark, Tag)}


def test_a_tap_shows_reach_and_a_verdict_on_each_enemy_that_is_near(ui, session):
    ui.tap_figure("tiger")
    region = next(mark for mark in ui.table.marks if isinstance(mark, Region))
    assert max(math.dist(point, (-120, 40)) for point in region.rings[0]) == pytest.approx(140, abs=4)
    assert set(tags(ui)) == {"crane", "guard", "hider"}
    assert tags(ui)["crane"] == "in reach"
    assert tags(ui)["hider"] == "a finger too far"
    ui.check("reach")


def test_a_shielded_enemy_names_its_shield(ui):
    begin(ui, written(MELEE.replace("tiger at 140 150", "frog at 60 90").replace("at -120 40", "at -70 0")))
    ui.tap_figure("tiger")
    assert tags(ui)["hider"] == "shielded"
    assert ui.sees("shielded by Bo's crane")


def test_an_attack_is_foretold_with_its_retaliation(ui, session):
    ui.tap_figure("tiger")
    ui.tap_figure("crane")
    assert ui.sees("is hit back") and ui.sees("crane is slain")
    assert session.state.figures["tiger"].damage == 0
    ui.check("attack")
    ui.tap("Attack!")
    assert (session.state.figures["tiger"].damage, session.state.figures["crane"].state) == (1, "slain")
    assert not ui.sees("rumple"), "there is no paper in a game by touch"


def test_a_tapped_move_is_shown_first_and_a_dragged_one_is_made_at_once(ui, session):
    ui.tap_figure("frog1")
    ui.tap_table((-300, 20))
    assert any(isinstance(mark, Phantom) for mark in ui.table.marks)
    assert not session.state.figures["frog1"].acted
    ui.tap("Go here")
    assert session.state.figures["frog1"].at == pytest.approx((-300, 20), abs=3)
    ui.drag_table((-300, 20), (-400, -40))
    assert session.state.figures["frog1"].at == pytest.approx((-400, -40), abs=3)
    assert [each.id for each in ui.widgets(Scoreboard)[0].standings[0].figures if each.acted] == ["frog1"]


def test_a_move_too_far_can_stop_short_or_be_allowed(ui, session):
    ui.drag_table((-120, 40), (-450, 40))
    assert ui.sees("too far") and not session.snapshot.can_undo
    ui.check("too-far")
    ui.tap("Stop short")
    assert session.state.figures["tiger"].at[0] == pytest.approx(-262, abs=3)
    ui.tap("Undo")
    ui.drag_table((-120, 40), (-450, 40))
    ui.tap("Allow it anyway")
    assert any(isinstance(event, Overruled) for event in session.game.standing[-1].events)


def test_a_figure_that_has_moved_may_still_attack(ui, session):
    ui.drag_table((-120, 40), (-120, -20))
    ui.tap_figure("guard")
    ui.tap("Attack!")
    assert session.state.figures["guard"].state == "slain"


def test_attacking_again_is_one_tap(ui):
    session = begin(ui, written(MELEE.replace("giant_crab at 330 -130", "giant_crab at -120 -67")))
    ui.tap("Ada's tiger attacks where it stands")
    assert session.state.figures["crab"].damage == 2


def test_without_positions_the_last_fight_is_offered_again(ui):
    session = begin(ui, fresh("indignity", army=["tiger", "frog"], positions="off"))
    ours, theirs = (each.id for each in session.state.figures.values() if each.kind == "tiger")
    for figure in (ours, theirs, theirs):
        ui.tap_figure(figure)
    ui.tap("End turn")
    ui.tap("Bo's tiger attacks where it stands")
    assert [session.state.figures[each].damage for each in (ours, theirs)] == [2, 2]


def test_a_lassoed_gang_moves_as_one(ui, session):
    ui.tap("Gang")
    ui.drag_table((-360, -70), (-160, -70), (-160, -260), (-360, -260), (-360, -80))
    assert ui.sees("A gang of 3")
    ui.tap_table((-360, -170))
    ui.tap("Go here")
    assert [session.state.figures[f"frog{n}"].at[0] for n in (1, 2, 3)] == pytest.approx([-360, -400, -320], abs=3)


def test_a_gangs_blows_are_told_as_one(ui):
    session = begin(ui, written(MELEE.replace("giant_crab at 330 -130", "giant_crab at -400 -290")))
    ui.tap("Gang")
    for frog in ("frog1", "frog2", "frog3"):
        ui.tap_figure(frog)
    ui.tap("That is the gang")
    ui.tap_figure("crab")
    assert ui.sees("takes 3 indignities")
    ui.tap("Attack!")
    assert session.state.figures["crab"].damage == 3


def test_the_ruler_reads_in_the_acting_players_fingers(ui, session):
    ui.tap("Menu")
    ui.tap("Ruler")
    ui.drag_table((-400, -300), (20, -300))
    assert ui.sees("6 fingers")
    ui.check("ruler")
    ui.tap("End turn")
    assert ui.sees("5 fingers")


def test_undo_and_redo_cross_turns(ui, session):
    start = session.state
    for _ in range(5):
        ui.tap("End turn")
    end = session.state
    for _ in range(5):
        ui.tap("Undo")
    assert session.state == start and "Undo" not in ui.buttons()
    for _ in range(5):
        ui.tap("Redo")
    assert session.state == end


def test_kind_damage_and_place_can_be_put_right(ui, session):
    ui.tap_figure("crane")
    ui.check("correction", lambda: ui.tap("Put it right"))
    ui.tap("Tiger")
    ui.tap("More indignities")
    ui.tap("It is somewhere else")
    ui.tap_table((300, 100))
    crane = session.state.figures["crane"]
    assert (crane.kind, crane.damage) == ("tiger", 1)
    assert crane.at == pytest.approx((300, 100), abs=3)


def test_the_slain_can_be_brought_back(ui, session):
    ui.tap_figure("tiger")
    ui.tap_figure("guard")
    ui.tap_figure("guard")
    ui.check("roll-call", lambda: (ui.tap("Menu"), ui.tap("Put a figure right")))
    ui.tap("(slain)")
    ui.tap("Standing")
    assert session.state.figures["guard"].state == "standing"


def test_a_figure_near_the_edge_may_retreat(ui, session):
    ui.tap_figure("frog2")
    ui.tap("Run away")
    assert session.state.figures["frog2"].state == "retreated"


def test_the_field_can_be_redrawn(ui, session):
    ui.tap("Menu")
    ui.tap("For grown-ups")
    ui.tap("Redraw the field")
    for corner in ((-480, -300), (480, -300), (480, 300), (-480, 300)):
        ui.tap_table(corner)
    ui.tap("That is the field")
    assert sorted(abs(y) for _, y in session.state.field) == pytest.approx([300] * 4, abs=3)


def test_conceding_shows_the_result_and_the_series(ui):
    for wins in ("1 win", "2 wins"):
        begin(ui, written(MELEE))
        ui.tap("Menu")
        ui.tap("End the game")
        ui.tap("Bo gives up")
        assert ui.sees("Ada wins!") and ui.sees(wins)
    assert ui.sees("13 points this game, 26 in all")
    ui.check("result")


@pytest.mark.parametrize("path", ["", "For grown-ups", "For grown-ups/Options", "For grown-ups/story", "End the game"])
def test_the_menus_fit(ui, session, path):
    entries = ["Menu", *filter(None, path.split("/"))]
    ui.check(entries[-1], lambda: list(map(ui.tap, entries)))


def test_the_view_zooms_pans_and_turns(ui, session):
    west, east = ui.table.where("frog2"), ui.table.where("far")
    ui.press("=")
    assert math.dist(ui.table.where("frog2"), ui.table.where("far")) == pytest.approx(1.5 * math.dist(west, east))
    before = ui.table.where("crane")
    ui.drag_table((100, -200), (200, -200))
    assert ui.table.where("crane")[0] > before[0] + 30
    ui.tap("Whole table")
    for name in ("Menu", "Turn the map") * 2:
        ui.tap(name)
    assert ui.table.where("frog2")[0] > ui.table.where("far")[0]
    ui.tap_figure("tiger")
    assert ui.sees("Ada's tiger")


def test_the_keyboard_alone_can_move_attack_and_undo(ui, session):
    for key in ("n", "spacebar", *["left"] * 4, "spacebar", "enter"):
        ui.press(key)
    assert session.state.figures["tiger"].at[0] < -190
    ui.press("z", "ctrl")
    for key in (*["n"] * 6, "spacebar", "enter", "e"):
        ui.press(key)
    assert (session.state.figures["crane"].state, session.state.to_act) == ("slain", "Bo")


def test_each_thing_has_its_sound_until_muted(ui, session, monkeypatch):
    heard = []
    monkeypatch.setattr("companion.ui.sounds.sound", heard.append)
    ui.drag_table((-120, 40), (-200, 40))
    ui.drag_table((-260, -120), (400, -330))
    ui.tap("End turn")
    for name in ("Menu", "For grown-ups", "Mute"):
        ui.tap(name)
    ui.tap("End turn")
    assert heard == ["good", "bad", "turn"]
