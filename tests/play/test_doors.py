"""Whatever can be said by a card, a button of the board or a tap has the same result by each."""

import random
from dataclasses import replace

import pytest
from msgspec import structs

from companion.devices.devices import Devices
from companion.play import intents
from companion.rules import commands as do
from companion.rules import queries
from hardware.driver import EndTurn, Kind, Roll
from tests.play.computer.test_seats import DANCERS, indignity
from tests.play.dice.test_real_dice import ARMIES, FACES, Dicing
from tests.play.helpers import PLAYERS, Table, show_card
from tests.play.referee.test_indignity_by_camera import NEAR

DUEL = f"game indignity\n{PLAYERS}{NEAR}"
BRAWL = f"game skirmish\nplayer red\nplayer blue\n{ARMIES}"
GAMES = {
    "indignity": DUEL,
    "skirmish": BRAWL,
    "dizzy": DANCERS.replace(" autoplay fair", ""),
    "dizzy-indignity": DUEL.replace("indignity", "dizzy-indignity"),
}
STEPS = 50


def card(name):
    return lambda session: show_card(session, name)


def button(press):
    def push(session):
        with Devices() as devices:
            devices.attach(session)
            devices._on_input(press, "the board", Kind.BOARD)

    return push


def tap(intent_for):
    """`intent_for` gives what the screen's button sends, for the snapshot on show."""
    return lambda session: session.do(structs.replace(intent_for(session.snapshot), version=session.snapshot.version))


def result(session):
    """All that any output could show."""
    shown = session.snapshot
    return [action.command for action in shown.game.standing], shown.state, replace(shown, game=None)


def table_for(folder, text, app_rolls=True):
    table = Table(folder, text, app_rolls)
    table.session.clock = lambda: 0.0
    return table


def a_call(folder):
    return table_for(folder, DUEL).hands().hands(tiger=(-400, 0))


def a_question(folder):
    return table_for(folder, DUEL).hands().hands(rear=None)


def a_table_that_does_not_match(folder):
    table = table_for(folder, DUEL).hands().hands(tiger=(-250, 0))
    table.session.do(intents.TakeBack())
    return table


def dice_laid(folder):
    return Dicing(table_for(folder, BRAWL, app_rolls=False)).behind(**FACES).table


def dice_due(folder):
    return table_for(folder, BRAWL, app_rolls=False)


def a_number_typed(folder):
    table = dice_due(folder)
    table.session.do(intents.TypeDie("r1", 4))
    return table


def an_attack_without_its_die(folder):
    table = dice_due(folder)
    table.session.do(intents.Deal(FACES))
    table.session.play(do.Activate("r1"), do.Melee("r1", "b1"))
    return table


def the_computers_order(folder):
    table = table_for(folder, indignity()).hands()
    table.session.play(do.End())
    table.session.seats.advance()
    return table


def the_computer_paused(folder):
    table = table_for(folder, indignity())
    table.session.play(do.End())
    table.session.seats.advance()
    table.session.do(intents.TakeBack())
    return table


YES, NO = (card("yes"), button(Roll(3))), (card("no"), button(EndTurn()))
END = card("end"), button(EndTurn()), tap(lambda _: intents.EndGo())
UNDO = card("undo"), tap(lambda _: intents.TakeBack())
ROLL = button(Roll(5)), tap(lambda _: intents.Roll(5))
# Each meaning changes the game. The board's buttons mean yes and no only while a call or a question is open.
MEANINGS = {
    "allow": (a_call, (*YES, tap(lambda shown: intents.Allow(shown.calls[0].figure)))),
    "answer yes": (a_question, (*YES, tap(lambda shown: intents.Answer(shown.question.text, shown.question.yes)))),
    "answer no": (a_question, (*NO, tap(lambda shown: intents.Answer(shown.question.text, shown.question.no)))),
    "accept the table": (a_table_that_does_not_match, (card("yes"), tap(lambda _: intents.AcceptTable()))),
    "confirm the dice": (dice_laid, (card("yes"), tap(lambda _: intents.Deal()))),
    "it is done": (the_computers_order, (card("yes"), tap(lambda shown: intents.OrderDone(shown.orders[0].text)))),
    "carry on": (the_computer_paused, (card("yes"), tap(lambda _: intents.CarryOn()))),
    "roll for the round": (dice_due, ROLL),
    "roll to hit": (an_attack_without_its_die, ROLL),
    "end with the table astray": (a_table_that_does_not_match, END),
    "undo a number": (a_number_typed, UNDO),
    "undo an attack": (an_attack_without_its_die, UNDO),
    "undo the computer's move": (the_computers_order, UNDO),
}


@pytest.mark.parametrize("meaning", MEANINGS)
def test_a_meaning_has_one_result(tmp_path, meaning):
    (reach, doors), results = MEANINGS[meaning], []
    for number, door in enumerate(doors):
        session = reach(tmp_path / str(number)).session
        before = result(session)
        door(session)
        results.append(result(session))
        assert results[-1] != before
    assert all(each == results[0] for each in results)


@pytest.mark.parametrize("game", GAMES)
def test_end_undo_and_a_roll_have_one_result_all_through_a_game(tmp_path, game):
    rng = random.Random(0)
    sessions = [table_for(tmp_path / str(n), GAMES[game], app_rolls=False).session for n in range(len(END))]
    for _ in range(STEPS):
        shown = sessions[0].snapshot
        choices = [each for each in queries.candidates(shown.state) if queries.is_allowed(shown.state, each)]
        if choices and not shown.awaited and rng.random() < 0.6:
            play = intents.Play((rng.choice(choices),))
            doors = (tap(lambda _, play=play: play),)
        else:
            doors = rng.choice((END, END, UNDO, *[ROLL] * (20 if shown.awaited else 1)))
        for number, session in enumerate(sessions):
            doors[number % len(doors)](session)
        assert all(result(each) == result(sessions[0]) for each in sessions)
    assert any(isinstance(action.command, do.End) for action in sessions[0].game.actions)
