"""The computer plays for the pond, the king and the count."""

from random import Random

import pytest
from msgspec.structs import replace

from benchmarks.players import play_out, player_at
from benchmarks.setups import starter_battle
from companion.computer import plan
from companion.rules import Game, queries
from companion.rules.commands import End
from companion.rules.setups import crowned
from tests.computer.test_tactics import EVERY_LEVEL, attacks, turn
from tests.rules.helpers import indignity

POND, KING = "option mission pond", "option mission king"


@EVERY_LEVEL
def test_it_turns_its_back_on_the_enemy_to_get_into_the_pond_and_says_so(level):
    game = indignity("f red frog 200 0, t blue tiger 900 0", "", POND)
    assert next(plan(game.states, "red", level)).reason == "That puts it in the pond."
    turn(game, level)
    assert queries.pond_holder(game.state) == "red"


@EVERY_LEVEL
def test_it_stays_in_the_pond_until_it_has_won(level):
    game = indignity("f red frog 0 0, t blue tiger 600 0", "", POND)
    for _ in range(3):
        turn(game, level)
        game.play(End())
    assert (game.state.outcome.winner, game.state.outcome.how) == ("red", "pond")


def test_figures_in_the_pond_do_not_lie_on_one_another():
    game = indignity("a red crane 150 0, b red crane 130 90, c red tiger 130 -90, x blue frog -900 0", "", POND)
    turn(game)
    a, b, c = queries.in_pond(game.state, "red")
    assert min(queries.gap_mm(*pair) for pair in ((a, b), (a, c), (b, c))) > 0


def test_of_two_like_enemies_it_attacks_the_one_in_the_pond():
    for seed in range(4):
        game = indignity("t red tiger 200 0, dry blue frog 330 0, wet blue frog 70 0", "", POND)
        assert attacks(turn(game, seed=seed)) == [("t", "wet")]


@EVERY_LEVEL
def test_a_king_that_can_be_felled_is_whatever_else_is_in_reach(level):
    figures = "t red tiger 0 0 king, f red frog 0 150, k blue tiger 150 100 king damage 1, c blue crane -150 0"
    game = indignity(f"{figures}, g blue giant_crab 900 0", "", KING)
    turn(game, level)
    assert (game.state.outcome.winner, game.state.outcome.how) == ("red", "king")


@pytest.mark.parametrize("level", ["fair", "hard"])
def test_its_king_does_not_take_a_bait_that_would_lose_the_game(level):
    figures = "k red tiger 0 0 king damage 1, t red tiger -600 0, b blue crane 200 0, g blue giant_crab 300 60 king"
    assert attacks(turn(indignity(figures), level)) == [("k", "b")]
    assert attacks(turn(indignity(figures, "", KING), level)) == []


def test_behind_with_the_count_near_it_charges_and_ahead_it_keeps_away():
    def gap_after(lost):
        game = indignity(f"f red frog 0 0, t blue tiger 330 0, x {lost} frog 0 900 state slain", "", "option rounds 2")
        turn(game)
        return queries.gap_mm(game.state.figures["f"], game.state.figures["t"])

    assert gap_after("red") < 180 < gap_after("blue")  # The tiger's move.


@pytest.mark.slow
@pytest.mark.parametrize("mission", ["pond", "king"])
def test_a_mission_with_dice_and_throws_is_played_to_its_end(mission):
    game = Game(crowned(replace(starter_battle(0), options={"mission": mission})))
    assert play_out(game, player_at("hard", game), Random(0), most=3000).state.outcome.how == mission
