"""No tap counts twice or late, and a card, the board's button and a tap all mean the same."""

import random
import threading

import pytest

from companion.play import intents
from companion.play.computer.seats import ComputerSeats
from companion.play.desk import Desk
from companion.rules import commands as do
from companion.ui.play.screen import PlayScreen
from companion.ui.widgets.buttons import Stepper, Tappable
from companion.ui.widgets.dialogs import dialogs
from companion.ui.widgets.double_taps import DOUBLE_TAP_S
from hardware.driver import EndTurn, Kind, Roll
from tests.play.helpers import show_card
from tests.ui.games import BRAWL, DANCE, MELEE, begin, written
from tests.ui.helpers import Finger, Window
from tests.ui.play.test_camera_play import see
from tests.ui.setup.helpers import choose

GAMES = {
    "indignity": (MELEE,),
    "skirmish": (BRAWL,),
    "dizzy": (DANCE,),
    "dizzy-indignity": (MELEE.replace("game indignity", "game dizzy-indignity"),),
}
MONKEY_TAPS = 45
WAYS_OUT = (
    "Menu",
    "Hint",
    "Whole table",
    "Home",
    "Rematch",
    "Replay",
    "Report",
    "Poster",
)  # Or they think on another thread.


def record(session):
    return [action.command for action in session.game.standing[1:]]


@pytest.mark.parametrize(("gap_s", "turns"), [(0.15, 1), (0.3, 1), (DOUBLE_TAP_S + 0.1, 2)])
def test_a_double_tap_on_end_turn_ends_one_turn(ui, monkeypatch, gap_s, turns):
    session, now_s = begin(ui, written(MELEE)), [0.0]
    monkeypatch.setattr("companion.ui.widgets.double_taps.monotonic", lambda: now_s[0])
    ui.app.taps.within_s = DOUBLE_TAP_S
    ui.tap("End turn")
    now_s[0] += gap_s
    ui.tap("End turn")
    assert record(session) == [do.End()] * turns


def test_a_double_tap_on_an_enemy_out_of_reach_overrules_nothing(ui):
    session = begin(ui, written(MELEE))
    ui.tap_figure("frog2")
    ui.double_tap_at(*ui.find("too far").center)
    assert "Allow it anyway" in ui.buttons() and not record(session)


def test_a_double_tap_does_not_show_the_second_secret_army(ui):
    choose(ui, "Indignity", "Just keep score")
    ui.tap("Nobody is peeking")
    ui.double_tap_at(*ui.find("Done").center)
    assert ui.sees("Pass the tablet") and not ui.app.screen.secret


def test_a_stepper_takes_both_taps(ui):
    session = begin(ui, written(MELEE))
    ui.app.screen.put_right("crab")
    ui.settle()
    ui.double_tap_at(*ui.widgets(Stepper)[0].children[0].center)
    assert session.state.figures["crab"].damage == 2


def test_a_redraw_under_a_finger_does_not_lose_the_press(ui):
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, written(BRAWL))
    pressed = ui.find("Die 4")
    finger = Finger(*pressed.center)
    ui.app.screen.update()
    ui.settle()
    assert pressed is not ui.find("Die 4")
    finger.lift()
    ui.settle()
    assert session.snapshot.typed_dice == {"Knight": 4}


def test_a_press_that_began_in_another_turn_is_dropped(ui):
    session = begin(ui, written(MELEE))
    finger = Finger(*ui.find("End turn").center)
    show_card(session, "end")
    ui.settle()
    finger.lift()
    ui.settle()
    assert record(session) == [do.End()] and ui.sees("over already")


def test_the_screen_does_not_wait_for_a_busy_referee(ui, monkeypatch):
    session, searching = begin(ui, written(MELEE)), threading.Event()
    monkeypatch.setattr(Desk, "_see", lambda *_: searching.wait())
    session.send(intents.SeeDice(()))
    try:
        for _ in range(3):
            Finger(*ui.find("End turn").center).lift()
            ui.frame()
        assert not record(session)
    finally:
        searching.set()
    ui.settle()
    assert record(session) == [do.End()]


def monkey(ui, setup, seed, tap):
    """Taps buttons, figures and the table. Gives the record, the secrecy and the dialogs after each tap."""
    rng, session, trail = random.Random(seed), begin(ui, setup, seed), []
    for _ in range(MONKEY_TAPS):
        screen, table = ui.app.screen, ui.app.screen.table
        buttons = [each for each in ui.widgets(Tappable) if not (each.disabled or each.repeats)]
        buttons = [each for each in buttons if each.name not in WAYS_OUT and 0 < each.center_y < Window.height]
        if dialogs() or session.state.outcome or rng.random() < 0.55:
            tap(*rng.choice(buttons).center)
        else:
            x, y = table.where(rng.choice(list(table.scene.spots)))
            tap(x + rng.choice((0, 0, 45)), y)
        screen.motion.play([])
        screen.update()
        ui.settle()
        assert isinstance(ui.app.screen, PlayScreen)
        trail.append((record(session), screen.secret, len(dialogs())))
    return trail


@pytest.mark.parametrize("game", GAMES)
def test_a_monkey_that_double_taps_everything_does_only_what_single_taps_would(ui, game):
    single, double = (monkey(ui, written(*GAMES[game]), 5, tap) for tap in (ui.tap_at, ui.double_tap_at))
    assert single == double
    assert len({len(played) for played, _, _ in single}) > 2, "the monkey played nothing"


def _computers_turn(ui):
    begin(ui, written(MELEE.replace("half 46", "half 46 autoplay easy"))).play(do.End())


def _dealt(ui):
    ui.app.change_settings(app_rolls=False)
    session = begin(ui, written(BRAWL))
    session.do(intents.Deal({"Knight": 5, "Wizard": 6, "Ogre": 4, "Imp": 2}))
    return session


def _called(ui):
    session = begin(ui, written(MELEE))
    see(ui, session)
    see(ui, session, tiger=(-330, 40))
    assert session.snapshot.calls


SITUATIONS = {
    "a fresh turn": (lambda ui: begin(ui, written(MELEE)), "end"),
    "a turn half played": (lambda ui: begin(ui, written(MELEE)).play(do.Move("tiger", (-150, 40))), "end"),
    "a dance": (lambda ui: begin(ui, written(DANCE)), "end"),
    "the computer's turn": (_computers_turn, "end"),
    "dice to give out": (lambda ui: begin(ui, written(BRAWL)), "end"),
    "a go not begun": (_dealt, "end"),
    "a go begun": (lambda ui: _dealt(ui).play(do.Activate("Knight")), "end"),
    "a roll awaited": (
        lambda ui: _dealt(ui).play(do.Activate("Knight"), do.Move("Knight", (-24, 0)), do.Melee("Knight", "Ogre")),
        "end",
    ),
    "a call": (_called, "yes"),
}


@pytest.mark.parametrize("situation", SITUATIONS)
def test_a_card_the_boards_button_and_a_tap_have_the_same_result(ui, monkeypatch, situation):
    monkeypatch.setattr(ComputerSeats, "start", lambda _: None)
    reach, card = SITUATIONS[situation]
    press, words = {"end": (EndTurn(), "End turn"), "yes": (Roll(3), "Allow it")}[card]
    results = []
    for act in (
        lambda: show_card(ui.app.session, card),
        lambda: ui.app.devices._on_input(press, "the board", Kind.BOARD),
        lambda: ui.tap_at(*ui.find(words).center),
    ):
        reach(ui)
        ui.settle()
        act()
        ui.settle()
        results.append((record(ui.app.session), ui.app.session.snapshot.awaited, ui.app.session.snapshot.calls))
    assert results[0] == results[1] == results[2]
