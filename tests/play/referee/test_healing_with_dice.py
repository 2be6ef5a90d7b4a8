"""Putting the record right in games with dice, where the past holds rolls and taps."""

import math

from companion.play import intents
from companion.play.recorder import unwrap
from companion.rules import Action, Refusal
from companion.rules.commands import Activate, Attack, End, Throw
from tests.play.referee.test_dice_by_camera import dealt, skirmish

RING = """
figure crab red giant_crab at -60 0 radius 70
figure own red frog at -600 0 radius 12
figure tiger blue tiger at 110 0 radius 40
figure rear blue frog at 600 0 radius 12
"""
DICE = {"crab": 4, "own": 6, "tiger": 1, "rear": 2}
WRESTLE = "option dice on\noption throws on\n"


def spot(eighths, radius_mm=110):
    return tuple(round(radius_mm * f(eighths * math.tau / 8), 1) for f in (math.cos, math.sin))


def throws(table):
    commands = (unwrap(action.command) for action in table.session.game.standing)
    return [(command.spin, command.squares) for command in commands if isinstance(command, Throw)]


def thrown_either_way(start):
    """Three spots anticlockwise leave the flapping crane standing, and five clockwise make it faint."""
    lines = WRESTLE + RING.replace("tiger blue tiger", "bird blue flapping_crane")
    table = dealt(start(lines, app_rolls=False), crab=4, own=6, bird=1, rear=2).hands()
    table.hands(crab=(0, 0), bird=spot(3)).hands(crab=(-8, -8), crumpled=["crab"])
    assert (throws(table), table["bird"].state) == ([("ccw", 3)], "standing")
    return table


def test_a_tap_that_only_the_other_throw_allows_puts_the_record_right(start):
    table = thrown_either_way(start)
    table.session.play(End())
    assert isinstance(table.session.play(Activate("rear")), Action)
    assert (throws(table), table["bird"].state, table.session.state.active) == ([("cw", 5)], "fainted", "rear")


def test_a_tap_that_no_story_allows_is_refused_and_changes_nothing(start):
    table = thrown_either_way(start)
    assert isinstance(table.session.play(Activate("own")), Refusal)
    assert throws(table) == [("ccw", 3)]


def test_a_roll_keeps_its_face_and_its_origin_when_the_past_is_rewritten(start):
    table = thrown_either_way(start)
    table.session.play(Attack(("crab",), "bird"))
    table.session.do(intents.Roll(1, "a board"))
    table.answer("No")
    assert throws(table) == [("cw", 5)]
    rolled = [
        step for step in table.journal.record(table.session.game_id).steps if getattr(step.action.command, "roll", None)
    ]
    assert [(step.action.command.roll, step.dice_from) for step in rolled] == [(1, "a board")] * 2


def test_a_throw_is_read_though_the_thrower_has_been_crumpled_since(start):
    table = dealt(start(WRESTLE + RING.replace("blue tiger", "blue crane"), app_rolls=False), **DICE)
    table.hands().hands(crab=(-20, -20), tiger=spot(1), crumpled=["crab"])
    assert (throws(table), table["crab"].at, table.session.snapshot.awaited) == ([("ccw", 1)], (-20, -20), None)


def test_cancelling_a_roll_takes_the_next_likeliest_story(start):
    table = dealt(start(WRESTLE + RING.replace("110 0 radius 40", "80 0 radius 10"), app_rolls=False), **DICE).hands()
    table.hands(crab=(0, 0), tiger=(71, 32), crumpled=["tiger"])
    assert table.session.snapshot.awaited == "Roll to hit blue's tiger"
    table.session.do(intents.CancelRoll())
    assert (throws(table), table.ghosts, table.session.snapshot.awaited) == ([("ccw", 1)], [], None)


def test_a_go_under_an_arm_is_no_reason_to_call_the_next_figure(start):
    table = skirmish(start).hands(r1=(50, 0)).hands(hidden=["b1"]).hands(r2=(100, 200), hidden=["b1"])
    assert (table.calls, table.session.state.active) == ([], "r2")
    table.hands(b1=(355, 0))
    assert (table.calls, table.played[-6:]) == ([], ["end", "activate", "move", "end", "activate", "move"])
