"""A rewrite of the past is one transaction and one update, and is no player's undo."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from companion.journal import Journal
from companion.play import intents
from companion.play.session import Session
from companion.rules import Refusal, queries
from companion.rules.commands import Activate, End, Melee
from tests.play.dice.test_real_dice import ARMIES, FACES
from tests.play.helpers import PLAYERS, Table
from tests.play.killing import REWRITES
from tests.play.referee.test_indignity_by_camera import NEAR


def record(session):
    return [action.command for action in session.game.standing[1:]]


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="The kills are made in forked processes.")
def test_after_a_kill_at_any_statement_the_game_resumes_with_the_old_record_or_the_new(tmp_path):
    subprocess.run([sys.executable, "-m", "tests.play.killing", tmp_path], cwd=Path(__file__).parents[2], check=True)
    for name, rewrite in REWRITES.items():
        table, act = rewrite(tmp_path / f"whole.{name}")
        old, _, new = record(table.session), act(), record(table.session)
        resumed = []
        for folder in sorted(tmp_path.glob(f"{name}-*")):
            with Journal(folder) as journal:
                resumed.append(record(Session.resume(journal.games()[0].id, journal)))
        assert len(resumed) > 3 and (resumed[0], resumed[-1]) == (old, new)
        assert all(each in (old, new) for each in resumed)


@pytest.mark.parametrize("name", REWRITES)
def test_a_rewrite_is_one_update_and_leaves_nothing_to_redo(tmp_path, name):
    table, act = REWRITES[name](tmp_path)
    old, heard = record(table.session), len(table.news)
    act()
    assert [update.revised for update in table.news[heard:]] == [True]
    assert record(table.session)[: len(old)] != old
    assert isinstance(table.session.do(intents.PlayAgain()), Refusal)


@pytest.mark.parametrize("correction", [intents.CorrectDie("r1", 4), intents.CorrectRoll(2)])
def test_the_move_after_a_correction_is_refereed(start, correction):
    table = start(ARMIES, "skirmish", app_rolls=False).hands()
    table.session.do(intents.Deal(FACES))
    table.session.play(Activate("r1"), Melee("r1", "b1", 1), End(), Activate("b1"), End())
    assert table.session.do(correction) is None
    table.hands(r2=(70, 200))
    assert (table.played[-1], table["r2"].at) == ("move", (70, 200))


def test_harm_that_hands_have_done_is_not_ordered_again(start):
    table = start(f"option positions off\n{ARMIES}", "skirmish", app_rolls=False)
    table.session.do(intents.Deal(FACES))
    table.session.play(Activate("r1"), Melee("r1", "b1", 6), Melee("r1", "b1", 5))
    for order in (given := table.session.snapshot.orders):
        table.session.do(intents.OrderDone(order.text))
    assert any("b1" in order.text for order in given)
    table.session.do(intents.CorrectRoll(6))
    assert (table["b1"].state, table.session.snapshot.orders) == ("slain", ())


def test_an_order_outlasts_a_heal_that_leaves_its_figure_alone(start):
    table = start(NEAR)
    table.session.clock = lambda: 0.0
    given = table.hands().hands(frog=None).hands(tiger=(-52, 0)).session.snapshot.orders
    table.hands(frog=(-150, -300))
    assert table.news[-1].revised and "crab" in given[-1].text
    assert table.session.snapshot.orders == given


def test_an_order_goes_with_the_blow_that_a_correction_takes_back(start):
    session = start(f"option positions off\n{ARMIES}", "skirmish", app_rolls=False).session
    session.clock = lambda: 0.0
    session.do(intents.Deal(FACES))
    session.play(Activate("r1"), Melee("r1", "b1", 6), Melee("r1", "b1", 5))
    assert any("b1" in order.text for order in session.snapshot.orders)
    session.do(intents.CorrectRoll(1))
    assert (session.state.figures["b1"].state, session.snapshot.orders) == ("standing", ())


def test_a_heal_does_not_pause_the_computer(tmp_path):
    players = PLAYERS.replace("half 46", "half 46 autoplay easy")
    table = Table(tmp_path, f"game indignity\n{players}{NEAR.replace('-150 -300', '-150 -150')}")
    table.hands().hands(frog=None).session.do(intents.EndGo())
    table.hands(frog=(-5, -55))
    assert (table.news[-1].revised, table.session.snapshot.computer_paused) == (True, False)
    table.session.do(intents.TakeBack())
    assert table.session.snapshot.computer_paused


def test_who_rolls_is_kept_with_the_game(start):
    ours = start(ARMIES, "skirmish", app_rolls=False)
    start(ARMIES, "skirmish", app_rolls=True)
    resumed = Session.resume(ours.session.game_id, ours.journal)
    assert (resumed.snapshot.app_rolls, resumed.state.phase) == (False, "roll")


@pytest.mark.parametrize("round_number", [1, 2])
def test_undo_while_typing_dice_takes_back_the_last_number(start, round_number):
    session = start(ARMIES, "skirmish", app_rolls=False).session
    while session.state.round < round_number:
        session.do(intents.EndGo() if queries.queue(session.state) else intents.Deal(FACES))
    for name in ("r1", "r2", "b1"):
        session.do(intents.TypeDie(name, 4))
    assert session.snapshot.can_undo
    session.do(intents.TakeBack())
    assert (session.snapshot.typed_dice, session.state.round) == ({"r1": 4, "r2": 4}, round_number)


def test_only_the_orders_of_the_latest_go_are_shown(start):
    session = start(f"option positions off\n{ARMIES}", "skirmish", app_rolls=False).session
    session.clock = lambda: 0.0
    session.do(intents.Deal(FACES))
    for _ in range(3):
        name = queries.queue(session.state)[0]
        session.do(intents.EndGo())
        assert [name in order.text for order in session.snapshot.orders] == [True]
    session.do(intents.EndGo())
    session.do(intents.Deal(FACES))
    assert (session.state.round, session.snapshot.orders) == (2, ())
