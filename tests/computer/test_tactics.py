"""What the computer must see, in small typed positions."""

import cmath
import math
from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.setups import starter_dance
from companion.computer import LEVELS, MARGIN_MM, InterruptedThinkingError, advice, announcement, plan
from companion.rules import Action, Game, after, decide, queries
from companion.rules import commands as do
from tests.rules.helpers import indignity, play

EVERY_LEVEL = pytest.mark.parametrize("level", LEVELS)
SKIRMISH = "game skirmish; player red; player blue"


def turn(game, level="hard", seed=0, roll=1):
    """Play the computer's turn, and give its commands."""
    commands = [step.command for step in plan(game.states, game.state.to_act, level, seed, by_hand=True)]
    for command in commands:
        assert isinstance(game.play(replace(command, roll=roll) if hasattr(command, "roll") else command), Action)
    return commands


def attacks(commands):
    return [(command.figures[0], command.target) for command in commands if isinstance(command, do.Attack)]


@EVERY_LEVEL
@pytest.mark.parametrize(
    "figures",
    [
        "t red tiger 0 0, f blue frog 214 0",  # At the very end of its reach and the tolerance.
        # The frog must leave the near enemy to the tiger, which can reach no other.
        "t red tiger 0 0, f red frog 100 150, a blue frog 150 0, b blue frog 300 250",
        "t red tiger 0 0, u red tiger 0 200, x blue tiger 150 100",
        # The tiger behind is shielded until the frog in front has gone.
        "t red tiger 0 0, f red frog 0 70, a blue frog 110 0, x blue tiger 235 0 damage 2",
        "c red crane 0 0, f red frog 0 100, x blue crane 150 0 damage 1",
    ],
)
def test_a_win_in_one_turn_is_never_missed(figures, level):
    for seed in range(3):
        game = indignity(figures)
        turn(game, level, seed)
        assert game.state.outcome.winner == "red"


def has_a_win(state):
    """By trying every order of every attack."""
    if state.outcome:
        return state.outcome.winner == "red"
    mine, theirs = queries.standing(state, "red"), queries.standing(state, "blue")
    verdicts = (decide(state, do.Attack((one.id,), other.id)) for one in mine for other in theirs)
    return any(has_a_win(after(state, verdict)) for verdict in verdicts if isinstance(verdict, Action))


def test_it_wins_every_drawn_position_that_can_be_won():
    rng, won = Random(1), 0
    for _ in range(40):
        kinds = ["tiger", "crane", "frog", "flapping_crane"]
        spots = rng.sample([(x, y) for x in range(0, 400, 95) for y in range(0, 300, 95)], 5)
        sides = [("red", rng.choice(kinds), 0), ("red", "tiger", 0), ("red", rng.choice(kinds), 0)]
        sides += [("blue", "frog", 0), ("blue", rng.choice(["tiger", "crane"]), 1)]
        rows = [
            f"f{n} {p} {kind} {x} {y} damage {d}"
            for n, ((p, kind, d), (x, y)) in enumerate(zip(sides, spots, strict=True))
        ]
        game = indignity(",".join(rows))
        if has_a_win(game.state):
            turn(game, "easy")
            assert game.state.outcome.winner == "red", rows
            won += 1
    assert won >= 10


@EVERY_LEVEL
def test_sure_throws_win_where_an_attack_might_miss(level):
    dice = "dice red 3; dice blue 1; assign t 3; assign x 1"
    game = indignity("t red tiger 0 0, x blue tiger 82 0", dice, game="dizzy-indignity")
    turn(game, level)
    assert game.state.outcome.winner == "red"


@EVERY_LEVEL
def test_the_last_dancer_is_thrown_far_enough(level):
    tiles = "tile a red at b1 facing north range 4 endurance 9 catch front"
    tiles += "; tile b blue at b3 facing north range 1 endurance 4 catch front caught back"
    game = play(f"game dizzy; player red; player blue; {tiles}; start anywhere")
    turn(game, level)
    assert game.state.outcome.winner == "red"


@EVERY_LEVEL
def test_frogs_keep_off_cranes(level):
    game = indignity("f red frog 0 0, t red tiger -600 0, c blue crane 150 0")
    assert attacks(turn(game, level)) == []


def test_hard_focuses_its_blows():
    game = indignity(
        "t red tiger 0 0, u red tiger 0 300, x blue tiger 150 150, y blue tiger -150 0, z blue tiger -150 300"
    )
    assert {target for _, target in attacks(turn(game))} == {"x"}


def test_hard_stays_just_out_of_reach():
    game = indignity("t red tiger 0 0, x blue tiger 380 0")
    turn(game)
    assert game.state.figures["t"].at[0] > 50
    assert queries.reach(game.state, "x").targets["t"].verdict == "short"


def test_hard_shields_what_matters():
    game = indignity("k red giant_crab 0 0 damage 7, f red frog 60 170, x blue tiger 215 0 radius 40")
    assert queries.reach(game.state, "x").targets["k"].verdict == "in_reach"
    turn(game)
    assert queries.reach(game.state, "x").targets["k"].verdict != "in_reach"


@EVERY_LEVEL
def test_it_closes_for_a_finish_against_somebody_who_only_waits(level):
    game = indignity("t red tiger -400 0, x blue tiger 400 0")
    while not game.state.outcome:
        assert game.state.round < 20
        turn(game, level) if game.state.to_act == "red" else game.play(do.End())
    assert game.state.outcome.winner == "red"


def test_hard_sets_up_a_train():
    tiles = """tile a red at b2 facing north range 2 endurance 9 catch front
        tile b blue at b3 facing north range 1 endurance 20 catch front caught back
        tile c blue at c3 facing north range 1 endurance 20 catch front"""
    game = play(f"game dizzy; player red; player blue; {tiles}; start anywhere")
    turn(game)
    assert game.state.figures["c"].endurance < 20


def test_the_high_die_goes_to_the_fighter_that_needs_it_to_reach():
    figures = "figure near red at 0 0 melee 1 range 0; figure far red at -900 0; figure x blue at 100 0 range 0"
    game = play(f"{SKIRMISH}; {figures}; start anywhere; dice red 6 1; dice blue 3")
    assert set(turn(game)) == {do.Assign("near", 6), do.Assign("far", 1)}


def test_it_strikes_the_enemy_that_is_easiest_to_hit():
    figures = "figure a red at 0 0; figure x blue at 26 0; figure y blue at -26 0"
    game = play(f"{SKIRMISH}; {figures}; start anywhere; dice red 1; dice blue 1 6; assign a 1; assign x 1; assign y 6")
    assert turn(game)[-1].target == "y"


def test_secret_dice_change_nothing():
    figures = "figure a blue at 0 0; figure b blue at 0 300; figure x red at 90 0; figure y red at 90 300"
    start = f"{SKIRMISH}; {figures}; start anywhere; dice red 1 6; dice blue 2 5"
    one, other = (turn(play(f"{start}; assign x {x}; assign y {y}")) for x, y in ((1, 6), (6, 1)))
    assert one == other


def test_face_down_tiles_change_nothing():
    answers = set()
    for tile in [tile for tile in starter_dance(1).figures if tile.player == "red"]:
        for facing in ("north", "west"):
            game = Game(starter_dance(1))
            assert isinstance(game.play(do.Lay(tile.id, "b2", facing)), Action)
            answers.add(tuple(turn(game)))
    assert len(answers) == 1


def test_a_move_that_misses_by_the_margin_is_still_legal():
    game, moves = (
        indignity(
            "t red tiger 0 0, f red frog 0 90, k red giant_crab 0 -150, x blue tiger 420 0, c blue crane 330 200"
        ),
        0,
    )
    for step in plan(game.states, "red", "fair", by_hand=True):
        for n in range(16) if isinstance(step.command, do.Move) else ():
            to = complex(*step.command.to) + cmath.rect(MARGIN_MM, math.tau * n / 16)
            assert isinstance(game.decide(replace(step.command, to=(to.real, to.imag))), Action)
        moves += isinstance(step.command, do.Move)
        game.play(step.command)
    assert moves >= 2


def test_the_seed_decides_the_play():
    figures = "t red tiger 0 0, x blue frog 150 0, y blue frog 0 150"
    plays = [turn(indignity(figures), "easy", seed) for seed in (1, 1, 2, 3, 4, 5)]
    assert plays[0] == plays[1]
    assert len(set(map(tuple, plays))) > 1


def test_thinking_can_be_interrupted():
    with pytest.raises(InterruptedThinkingError):
        next(plan(indignity("t red tiger 0 0, f blue frog 100 0").states, "red", "hard", interrupted=lambda: True))


def test_it_says_what_it_does():
    state, bite = indignity("t red tiger 0 0, f blue frog 100 0").state, do.Attack(("t",), "f")
    assert announcement(state, "red", bite, by_hand=False) == "My tiger bites your frog."
    assert (
        announcement(state, "red", do.Move("t", (-80, 0)), by_hand=True)
        == "Move my tiger, a finger away from your frog."
    )
    assert advice(state, "red", bite) == "Attack blue's frog with your tiger."


def test_only_the_last_blow_is_said_to_win():
    game = indignity("t red tiger 0 0, u red tiger 0 200, x blue tiger 150 100")
    assert [step.reason == "That wins the game." for step in plan(game.states, "red", "hard")] == [False, True]
