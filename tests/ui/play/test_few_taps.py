"""Whole rounds of Dice Skirmish with real dice, counting every tap."""

import math

import pytest

from companion.play import intents
from companion.play.camera.feeds import FigureFeed
from companion.play.camera.service import CameraService
from companion.play.dice.places import LyingDie
from companion.play.session import Session
from companion.rules import queries
from companion.rules.events import Attacked
from companion.ui.armies import drawing_of
from companion.ui.play.attack_cards import roll_needed
from companion.ui.table.marks import Halo, Tag
from companion.vision import Sighting, Tracked
from hardware.driver import Health, Kind
from hardware.ports import Port
from tests.hardware.emulator import EmulatedBoard
from tests.ui.games import BRAWL, MELEE, begin, fresh, written
from tests.ui.play.dice_stage import DiceStage
from tests.ui.setup.helpers import to_last_page

# Ten pairs face each other an inch apart. It takes two hits to kill, so all twenty have a go.
RANKS = "\n".join(
    ["game skirmish", "option damage two", "player Ada", "player Bo"]
    + [f"figure a{n} Ada at -24 {80 * n - 360} radius 12" for n in range(10)]
    + [f"figure b{n} Bo at 24 {80 * n - 360} radius 12" for n in range(10)]
    + ["field -300 -420 300 -420 300 420 -300 420", "start anywhere"]
)
# Each pair has one figure that charges and rolls twice, with actions left over but for two, and one that does nothing.
FIGHTERS = [f"{'ab'[n % 2]}{n}" for n in range(10)]
FACES = {
    f"{side}{n}": (3, 3, 4, 4, 5, 5, 6, 6, 4, 5)[n] if f"{side}{n}" in FIGHTERS else (2, 3, 4, 5, 3)[n // 2]
    for side in "ab"
    for n in range(10)
}


def facing(name):
    return {"a": "b", "b": "a"}[name[0]] + name[1:]


@pytest.fixture
def taps(ui, monkeypatch):
    """Every touch of the window, whatever it lands on."""
    made, tap_at = [], ui.tap_at
    monkeypatch.setattr(ui, "tap_at", lambda *at: (made.append(at), tap_at(*at)))
    ui.app.change_settings(app_rolls=False)
    return made


def blows(session):
    events = (event for action in session.game.standing for event in action.events)
    return [(event.figure, event.roll) for event in events if isinstance(event, Attacked)]


def assert_the_round_was_fought(session):
    assert (session.state.round, session.state.phase) == (2, "roll")
    assert sorted(blows(session)) == sorted((name, roll) for name in FIGHTERS for roll in (1, 6))
    assert all(session.state.figures[name].state == "standing" for name in FACES)


@pytest.mark.slow
def test_a_round_of_ten_a_side_takes_at_most_65_taps_by_hand(ui, taps):
    session = begin(ui, written(RANKS))
    for name in FACES:
        assert ui.sees(f"{name}?")
        ui.tap(f"Die {FACES[name]}")
    for name in queries.queue(session.state):
        assert ui.app.screen.mode.selected == (name,) and Halo(name) in ui.table.marks
        if name in FIGHTERS:
            assert ui.sees(f"{facing(name)}: {roll_needed(7 - FACES[facing(name)])}")
            ui.tap("Die 1")
            ui.tap("Die 6")
        if session.state.phase == "act" and ui.app.screen.mode.selected == (name,):
            ui.tap("End turn")
    assert_the_round_was_fought(session)
    print(len(taps), "taps by hand")
    assert len(taps) <= 65


@pytest.mark.slow
def test_the_same_round_takes_at_most_25_taps_by_camera(ui, taps):
    def settle():
        figures = [
            Tracked(name, session.state.figures[name].player, "figure", (x, y), tuple((x + u, y + v) for u, v in ring))
            for name, (x, y) in places.items()
        ]
        session.do(intents.SeeFigures(Sighting(0.0, tuple(figures)), source=intents.CAMERA))
        session.do(intents.SeeDice(tuple(dice.values()), source=intents.CAMERA))
        ui.settle()

    session, ring = begin(ui, written(RANKS)), [(12 * math.cos(n / 2), 12 * math.sin(n / 2)) for n in range(13)]
    places, ahead = {name: figure.at for name, figure in session.state.figures.items()}, {"a": 1, "b": -1}
    dice = {name: LyingDie((x - 32 * ahead[name[0]], y), FACES[name]) for name, (x, y) in places.items()}
    dice["b7"] = LyingDie(dice["b7"].at, None)
    settle()
    assert ui.sees("Which die for Bo's b7?")
    ui.tap(f"Die {FACES['b7']}")
    ui.check("order-of-twenty")
    ui.tap("That's right")
    for name in queries.queue(session.state):
        x, y = places[name]
        if name in FIGHTERS:
            places[name] = x, y = x + 23 * ahead[name[0]], y
            settle()
            for face in (1, 6):
                dice["rolled"] = LyingDie((200, y + 20 * face), face)
                settle()
        dice[name] = LyingDie((x + 16 * ahead[name[0]], y + 27 * ahead[name[0]]), FACES[name])
        settle()
        assert not session.snapshot.calls and not session.question
    assert_the_round_was_fought(session)
    print(len(taps), "taps by camera")
    assert len(taps) <= 25


def spelt(leds):
    """A letter for each LED: r or b for whichever is stronger, w for neither, and a space if it is dark."""
    return "".join("r" if r > 2 * b else "b" if b > 2 * r else "w" if r else " " for r, _, b in leds).rstrip()


SQUADS = """
game skirmish
player red
player blue
figure r1 red at -70 -60 radius 12
figure r2 red at -150 70 radius 12
figure b1 blue at 0 -60 radius 12
figure b2 blue at 150 70 radius 12
field -280 -200 280 -200 280 200 -280 200
start anywhere
"""


@pytest.mark.slow
def test_a_round_by_camera_from_the_roll_to_clean_up_with_the_real_firmware(ui, taps, fixtures, tmp_path):
    def show(frames):
        for frame in frames:
            camera._see(frame)
        ui.settle()
        assert camera.trouble is None and not session.snapshot.calls and not session.question

    def strip_says(letters):
        ui.wait_for(lambda: spelt(board.leds) == letters)

    stage = DiceStage(fixtures / "dice")
    with EmulatedBoard(tmp_path) as board:
        devices = ui.app.devices
        devices.length = 16
        devices.connect(Port(str(board.path)), Kind.BOARD)
        ui.wait_for(lambda: devices.connected[-1].status.health is Health.READY)
        ui.app.set_camera(camera := CameraService("staged", stage.table))
        session = begin(ui, written(SQUADS))
        stage.things = {name: (figure.player, figure.at) for name, figure in session.state.figures.items()}
        show(stage.hold())

        show(stage.reach(dr1=(("red", 5), (-105, -60)), dr2=(("red", 6), (-185, 75)), db2=(("blue", 1), (185, 70))))
        assert ui.sees("3 of 4 dice are down") and not any(isinstance(mark, Tag) for mark in ui.table.marks)
        show(stage.reach(db1=(("blue", 3), (35, -62))))
        assert [name for name in ui.buttons() if " has a " in name] == [
            "Red's r1 has a 5",
            "Blue's b2 has a 1",
            "Red's r2 has a 6",
            "Blue's b1 has a 3",
        ]
        ui.check("dice-order")
        ui.tap("That's right")
        strip_says("rwwwww brb")

        show(stage.reach(r1=("red", (-26, -60))))
        assert session.state.active == "r1" and queries.engaged(session.state, "r1") == ("b1",)
        show(stage.reach(rolled=(("red", 2), (-60, -150))))
        ui.check("dice-rolled")
        show(stage.reach(rolled=(("red", 4), (40, -160))))
        assert blows(session) == [("r1", 2), ("r1", 4)] and session.state.figures["b1"].state == "slain"
        show(stage.reach(b1=None, db1=None, dr1=(("red", 5), (8, -58))))
        strip_says("bw r")
        show(stage.reach(db2=(("blue", 1), (115, 70))))
        strip_says("rwwwwww")
        show(stage.reach(dr2=(("red", 6), (-115, 70))))
        assert (session.state.round, session.state.phase) == (2, "roll")
        show(stage.reach(dr1=None, dr2=None, db2=None, rolled=None))
        assert ui.sees("0 of 3 dice are down") and not session.snapshot.ghosts and len(taps) == 1
    steps = ui.app.journal.record(session.game_id).steps
    assert [step.dice_from for step in steps if step.dice_from] == ["camera"] * 4


@pytest.fixture
def brawl(ui):
    """Knight is up, an inch and a half from Ogre, and Imp is next."""
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, written(BRAWL, "damage two"))
    for face in (5, 6, 4, 2):
        ui.tap(f"Die {face}")
    return session


def test_an_attack_is_the_target_and_the_number_and_a_wrong_number_is_changed(ui, brawl):
    ui.tap_figure("Ogre")
    assert ui.sees("Charge Bo's Ogre: any roll hits")
    ui.check("charge-and-roll")
    ui.tap("Die 2")
    assert (blows(brawl), brawl.state.actions_left) == ([("Knight", 2)], 2) and ui.sees(
        "Attack Bo's Ogre: any roll hits"
    )
    ui.tap("Change the roll")
    ui.tap("Die 5")
    assert (blows(brawl), brawl.state.actions_left) == ([("Knight", 5)], 2)
    ui.tap_figure("Knight")
    ui.tap("Put it right")
    ui.tap("Die 4")
    assert (brawl.state.figures["Knight"].die, brawl.state.actions_left) == (4, 1)


def test_tapping_the_next_figure_ends_a_go_unless_it_is_being_aimed_at(ui, brawl):
    ui.tap_figure("Imp")
    assert brawl.state.to_act == "Ada"
    ui.tap("Pick it")
    assert (brawl.state.to_act, ui.app.screen.mode.selected) == ("Bo", ("Imp",))
    ui.drag_table((-60, 120), (-50, 120), (-40, 120))
    ui.tap_figure("Wizard")
    assert brawl.state.active == "Imp" and ui.sees("Shoot Ada's Wizard")
    ui.tap("Next: Ada's Wizard")
    assert (brawl.state.to_act, ui.app.screen.mode.selected) == ("Ada", ("Wizard",))
    ui.drag_table((-160, 90), (-170, 90), (-180, 90))
    brawl.do(intents.CorrectDie("Ogre", 2))  # Too hard to hit from here.
    ui.settle()
    ui.tap_figure("Ogre")
    assert brawl.state.figures["Wizard"].acted and brawl.state.to_act == "Bo"


def test_all_that_may_go_next_stand_out(ui):
    ui.app.change_settings(app_rolls=False)
    begin(ui, written(BRAWL))
    for face in (3, 3, 4, 2):
        ui.tap(f"Die {face}")
    assert {mark.figure for mark in ui.table.marks if isinstance(mark, Halo)} == {"Knight", "Wizard"}


def test_no_two_fighters_look_alike():
    setup = fresh("skirmish")
    assert len({drawing_of(setup, figure) for figure in setup.figures}) == len(setup.figures) == 20


def test_set_up_asks_who_rolls(ui):
    to_last_page(ui, "Dice Skirmish")
    ui.check("who-rolls")
    ui.tap("We do")
    ui.tap("Start!")
    assert ui.sees("Which die for") and not ui.app.session.snapshot.app_rolls


def test_in_dizzy_indignity_too_an_attack_is_the_target_and_the_number(ui):
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, written(MELEE, "dice on"))
    session.do(intents.Deal(dict.fromkeys(session.state.figures, 5)))
    ui.settle()
    ui.tap_figure("tiger")
    ui.tap_figure("crane")
    assert ui.sees("Attack Bo's crane: roll 2 or more")
    ui.tap("Die 2")
    assert blows(session) == [("tiger", 2)] and session.state.figures["crane"].damage


@pytest.mark.parametrize(
    ("text", "app_rolls", "reads"), [(MELEE, False, False), (BRAWL, True, False), (BRAWL, False, True)]
)
def test_only_a_game_with_real_dice_looks_for_them(ui, oak_table, text, app_rolls, reads):
    session = Session.start(written(text), ui.app.journal, app_rolls=app_rolls)
    assert (FigureFeed(session, oak_table).watcher.dice is not None) == reads
