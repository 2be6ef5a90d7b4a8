"""Cards and the board's buttons do what taps would."""

import math

import pytest

from companion.devices.devices import Devices
from companion.play.updates import Question
from hardware.driver import EndTurn, Kind, Roll
from tests.play.helpers import show_card

FIGURES = "figure r red tiger at 0 0 radius 30\nfigure b blue frog at 600 0 radius 12\nfigure c blue crane at 600 400"


@pytest.fixture
def table(start):
    return start(FIGURES).hands()


def test_yes_allows_a_call_and_no_leaves_it(table):
    table.hands(r=(-200, 0))
    show_card(table.session, "no")
    assert (table.calls, table.news[-1].acknowledged) == ([("too_far", "r")], True)
    show_card(table.session, "yes")
    assert (table.calls, table["r"].at) == ([], (-200, 0))


def test_a_call_gives_the_millimetres_and_the_furthest_legal_spot(table):
    [call] = table.hands(r=(-120, 160)).session.snapshot.calls
    assert (call.detail, call.ghost.at, call.ghost.furthest) == ("40 mm too far", (0, 0), (-96, 128))
    assert table.session.snapshot.ghosts == (call.ghost,)


def test_the_furthest_spot_keeps_out_of_zones(start):
    table = start(FIGURES + "\nfigure guard blue frog at 170 30 radius 12").hands()
    [call] = table.hands(r=(330, 0)).session.snapshot.calls
    assert 30 + 12 + 42 - 3 <= math.dist(call.ghost.furthest, (170, 30)) < 30 + 12 + 42 + 8


def test_end_and_undo(table):
    show_card(table.session, "end")
    assert table.to_act == "blue"
    assert table.journal.record(table.session.game_id).steps[-1].source == "card"
    show_card(table.session, "undo")
    assert table.to_act == "red"
    show_card(table.session, "undo")
    assert table.news[-1].notice == "There is nothing to undo."


def test_a_yes_that_answers_nothing_says_so(table):
    version = table.session.snapshot.version
    show_card(table.session, "yes")
    assert (table.session.snapshot.version, table.news[-1].notice) == (version, "Nothing was asked.")


@pytest.mark.parametrize(
    ("answers", "yes", "no"),
    [
        (("No", "Yes, it did"), 1, 0),
        (("Lifted", "Slain", "Fled"), 0, 1),
        (("No attack", "Bit"), 1, 0),
        (("OK",), 0, None),
    ],
)
def test_which_answers_the_cards_give(answers, yes, no):
    question = Question("Well?", answers)
    assert (question.yes, question.no) == (yes, no)


def test_the_boards_buttons_answer_and_a_plain_die_does_not(table):
    now_s = [0.0]
    with Devices(lambda: now_s[0]) as devices:
        devices.attach(table.session)
        table.hands(r=(-200, 0))
        devices._on_input(Roll(4), "a die", Kind.DIE)
        devices._on_input(EndTurn(), "the board", Kind.BOARD)
        assert (table.calls, table.to_act) == ([("too_far", "r")], "red")
        now_s[0] += 5
        devices._on_input(Roll(4), "the board", Kind.BOARD)
        assert (table.calls, table["r"].at) == ([], (-200, 0))
