"""Rounds with dice, in Dice Skirmish and Dizzy Indignity."""

import pytest

from companion.rules.events import Attacked
from companion.ui.table.marks import Phantom, Tag
from tests.ui.games import BRAWL, MELEE, begin, fresh, written


def with_real_dice(ui, setup, **dice):
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, setup)
    for figure, die in dice.items():
        ui.tap_figure(figure)
        ui.tap(f"Die {die}")
    return session


@pytest.mark.parametrize("assignment", ["secret", "alternate"])
def test_with_real_dice_a_figure_and_a_number_is_all(ui, assignment):
    session = with_real_dice(ui, written(BRAWL, f"assignment {assignment}"), Imp=2, Knight=4, Ogre=5)
    ui.check("real-dice")
    ui.tap("Die 6")
    assert {each.id: each.die for each in session.state.figures.values()} == {
        "Knight": 4,
        "Wizard": 6,
        "Ogre": 5,
        "Imp": 2,
    }
    track = [name for name in ui.buttons() if name.startswith("Next")]
    assert [name.split()[-1] for name in track] == ["Knight", "Imp", "Wizard", "Ogre"]


def test_secret_dice_show_only_to_whoever_has_the_tablet(ui):
    session = begin(ui, written(BRAWL))
    assert ui.sees("Pass the tablet to Ada") and not any(name.startswith("Die") for name in ui.buttons())
    ui.check("pass-the-tablet")
    ui.tap("Show my dice")
    ui.tap_figure("Wizard")
    ui.tap(f"Die {(die := max(session.state.dice['Ada']))}")
    assert [(mark.at, mark.text) for mark in ui.table.marks if isinstance(mark, Tag)] == [("Wizard", str(die))]
    ui.check("assign")
    ui.tap("Suggest the rest")
    assert ui.sees("Pass the tablet to Bo") and not ui.table.marks
    ui.tap("Suggest the rest")
    assert session.state.phase == "act"


def test_a_charge_then_a_blow_with_odds_a_location_and_a_real_roll(ui):
    session = with_real_dice(ui, written(BRAWL, "damage locations"), Knight=5, Wizard=6, Ogre=2, Imp=3)
    ui.tap_figure("Knight")
    ui.tap_figure("Ogre")
    ui.tap("Charge!")
    assert ui.sees("3 actions left") and ui.sees("roll 3 or more")
    ui.tap("Legs")
    ui.check("melee")
    ui.tap("Strike!")
    ui.check("roll")
    ui.tap("Die 3")
    assert session.state.figures["Ogre"].wounds == ("legs",)
    assert ui.sees("rolls 3: a hit")
    ui.tap("Strike!")
    ui.tap("Die 2")
    assert ui.sees("rolls 2: a miss")


def test_abilities_are_charged_and_a_teleport_asks_where(ui):
    session = with_real_dice(ui, written(BRAWL), Knight=6, Wizard=4, Ogre=2, Imp=3)
    ui.tap_figure("Wizard")
    ui.tap("Teleport: 3 actions")
    ui.tap_table((-180, -120))
    ui.tap("Go here")
    assert session.state.figures["Wizard"].at == pytest.approx((-180, -120), abs=2)
    ui.tap_figure("Imp")
    ui.tap("Shoot!")
    ui.tap("Die 1")
    assert any(isinstance(event, Attacked) and event.how == "shoot" for event in session.game.standing[-2].events)
    assert session.state.to_act == "Bo" and ui.sees("rolls 1: a miss")


def test_a_figure_with_nothing_to_do_is_passed_over_in_one_tap(ui):
    session = with_real_dice(ui, written(BRAWL), Knight=1, Wizard=4, Ogre=2, Imp=3)
    ui.tap("End turn")
    assert session.state.figures["Knight"].acted and session.state.to_act == "Bo"


def test_figures_and_drawn_terrain_are_put_down_in_turns(ui):
    session = begin(ui, fresh("skirmish", placed=False))
    ui.check("placing")
    ui.tap("Archer")
    ui.tap_table((0, -200))
    assert [each.kind for each in session.state.figures.values() if each.at] == ["Archer"]
    ui.tap("Rough")
    ui.drag_table((-60, -40), (60, -40), (60, 40), (-60, 40), (-60, -35))
    (patch,) = session.state.setup.terrain
    assert patch.kind == "rough" and patch.radius_mm == pytest.approx(72, abs=8)
    ui.tap_table((0, 100))
    assert ui.sees("three inches")
    ui.tap("Fair enough")
    ui.tap("Place the rest for us")
    assert session.state.phase == "assign"


def test_a_figure_is_thrown_to_the_spot_that_was_shown(ui):
    session = begin(ui, written(MELEE, "throws on"))
    ui.tap_figure("tiger")
    ui.tap_figure("crane")
    ui.tap("Throw")
    ui.tap("Anticlockwise")
    ui.tap("More squares")
    shown = {mark.figure.id: mark.at for mark in ui.table.marks if isinstance(mark, Phantom)}
    ui.check("fling")
    ui.tap("Throw!")
    crane = session.state.figures["crane"]
    assert (crane.at, crane.endurance) == (shown["crane"], 7)


def test_a_figure_with_no_actions_left_hands_over_by_itself(ui):
    session = with_real_dice(ui, written(BRAWL), Knight=1, Wizard=6, Ogre=2, Imp=3)
    ui.tap_figure("Knight")
    assert ui.sees("Tap a place")
    x, y = session.state.figures["Knight"].at
    ui.drag_table((x, y), (x + 10, y), (x + 20, y))
    assert (session.state.to_act, session.state.active, ui.app.screen.mode.selected) == ("Bo", None, ("Ogre",))
    ui.tap("Undo")
    assert (session.state.active, session.state.figures["Knight"].at) == ("Knight", (x, y))
