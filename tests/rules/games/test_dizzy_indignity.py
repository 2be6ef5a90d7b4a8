"""What the dice and throws switches add to Indignity. A line that ends in ! must be refused."""

import pytest

from companion.rules.commands import Attack, Throw
from companion.rules.content import built_in
from companion.rules.notation.writing import write_game
from companion.rules.queries import allowance_mm, dice_due, odds, preview_throw, reach
from tests.rules.helpers import indignity, play

FAR = "far blue frog 0 1500"


def with_dice(red, blue, commands, dice=(6, 4), options=""):
    round_ = f"dice red {dice[0]}; dice blue {dice[1]}; assign r {dice[0]}; assign b {dice[1]}; activate r"
    return indignity(f"r red {red}, b blue {blue}", f"{round_}; {commands}", options, "dizzy-indignity")


def with_throws(figures, commands):
    return indignity(figures, commands, "option throws on")


def test_each_switch_works_alone_and_neither_is_on_in_plain_indignity():
    figures = "r red tiger 0 0, b blue tiger 82 0"
    indignity(figures, "dice red 1!; throw r b cw 1!")
    indignity(figures, "attack r b!; dice red 1; dice blue 1; assign r 1; assign b 1; activate r; throw r b cw 1!",
              "option dice on")  # fmt: skip
    with_throws(figures, "dice red 1!; throw r b cw 1")


def test_the_shorter_finger_is_the_first_player_of_round_one_only():
    game = with_dice("frog 0 0", "frog 900 0", "end; activate b; end")
    assert (game.states[0].first, game.state.first) == ("red", "blue")


def test_a_move_costs_one_action_for_each_finger_begun():
    assert with_dice("frog 0 0", "frog 900 0", "move r to 90 0").state.actions_left == 4
    with_dice("frog 0 0", "frog 900 0", "move r to 90 0!; move r to 82 0", dice=(1, 1))


def test_the_kinds_move_is_still_its_limit_for_the_round():
    game = with_dice("tiger 0 0", "frog 900 0", "move r to 170 0!; move r to 80 0; move r to 170 0!; move r to 150 0")
    assert allowance_mm(game.state, "r") == 10


def test_an_attack_costs_one_action_plus_its_approach():
    assert with_dice("tiger 0 0", "giant_crab 225 0", "attack r b roll 6").state.actions_left == 3
    game = with_dice("tiger 0 0", "giant_crab 225 0", "attack r b roll 6!", dice=(2, 4))
    assert reach(game.state, "r").targets["b"].short_mm == 40


def test_a_figure_makes_as_many_attacks_as_it_can_pay_for():
    game = with_dice("tiger 0 0", "giant_crab 107 0", "attack r b roll 3; " * 2 + "attack r b roll 3!", dice=(2, 4))
    assert game.state.figures["b"].damage == 4


def test_an_attack_lands_if_the_roll_and_the_targets_die_make_seven():
    game = with_dice("tiger 0 0", "giant_crab 107 0", "attack r b!; attack r b roll 7!; attack r b roll 2")
    assert game.state.figures["b"].damage == 0


def test_retaliation_comes_first_and_needs_no_roll():
    assert with_dice("tiger 0 0", "crane 82 0", "attack r b roll 1").state.figures["r"].damage == 1
    assert with_dice("frog 0 0", "crane 54 0", "attack r b").state.outcome.winner == "blue"


def test_the_odds_allow_for_the_approach_and_for_retaliation():
    chance = odds(with_dice("tiger 0 0", "tiger 150 0", "", dice=(3, 4)).state, Attack(("r",), "b"))
    assert (chance.hit, chance.kill) == pytest.approx((4 / 6, (4 / 6) ** 2))
    assert odds(with_dice("crane 0 0", "crane 82 0", "").state, Attack(("r",), "b")).kill == 0


def test_shielding_holds_with_dice_and_a_withdrawal_is_without_attacking():
    with_dice("frog 0 0", "tiger 54 0", "move r to -9 0!; move r to -60 0; attack r b roll 6!")


def test_a_throw_needs_no_roll_and_goes_round_spots_45_degrees_apart():
    victim = with_dice("tiger 0 0", "giant_crab 107 0", "throw r b cw 2").state.figures["b"]
    assert (victim.at, victim.endurance, victim.damage) == ((0, -107), 18, 0)


def test_a_throw_is_in_place_of_an_attack_and_within_the_throw_range():
    with_throws("r red crane 0 0, b blue tiger 200 0", "throw r b cw 4!; throw r b cw 3; attack r b!")
    with_throws("r red crane 0 0, b blue tiger 300 0", "throw r b cw 1!")


@pytest.mark.parametrize(
    ("kind", "spots"), [("frog", 1), ("crane", 3), ("tiger", 4), ("flapping_crane", 4), ("giant_crab", 6)]
)
def test_each_kind_throws_as_far_as_the_rulebook_says(kind, spots):
    with_throws(f"r red {kind} 0 0, b blue giant_crab 135 0", f"throw r b cw {spots + 1}!; throw r b cw {spots}")


@pytest.mark.parametrize("heading", ["", "format 1", "format 2"])
def test_only_format_1_has_the_old_kinds_and_any_format_is_exported_as_it_was_played(heading):
    kinds = built_in().creatures
    figures = ",".join(f"f{n} {('red', 'blue')[n % 2]} {kind} {300 * n} 0" for n, kind in enumerate(kinds))
    game = indignity(figures, "", f"{heading}; option throws on")
    expected = [kind.endurance for kind in kinds.values()] if heading != "format 1" else [3, 6, 9, 5, 14]
    assert [figure.endurance for figure in game.state.figures.values()] == expected
    assert play(write_game(game)).state == game.state


@pytest.mark.parametrize(("heading", "endurance"), [("format 1", 14), ("format 2", 20), ("", 20)])
def test_a_kind_that_only_a_correction_brings_in_follows_the_format_too(heading, endurance):
    game = indignity("r red tiger 0 0, b blue tiger 300 0", "correct b kind giant_crab", f"{heading}; option throws on")
    assert game.state.figures["b"].full_endurance == endurance
    assert play(write_game(game)).state == game.state


def test_a_throw_risks_retaliation():
    state = with_throws("r red frog 0 0, s red frog 0 900, b blue crane 54 0", "throw r b cw 1").state
    assert (state.figures["r"].state, state.figures["b"].endurance) == ("slain", 9)


def test_any_figure_lying_on_a_spot_joins_the_train():
    game = with_throws("r red tiger 0 0, b blue tiger 82 0, friend red crane 0 95", "throw r b ccw 2")
    fates = {name: (figure.at, figure.endurance) for name, figure in game.state.figures.items() if name != "r"}
    assert fates == {"b": ((0, 82), 3), "friend": ((-57.98, 57.98), 7)}
    last = preview_throw(game.states[0], Throw("r", "b", "ccw", 2))[-1]
    assert [rider.at for rider in last] == [(0, 82), (-57.98, 57.98)]


def test_a_fainted_figure_does_not_move_attack_retaliate_or_shield():
    figures = "r red frog 0 0, s red frog 60 100, c blue crane 60 0 endurance 0, t blue tiger 200 40"
    game = with_throws(figures, "attack r t; undo; attack s c; end; move c to 60 -99!; attack c s!")
    assert (game.state.figures["s"].state, game.state.figures["c"].damage) == ("standing", 1)


def test_a_fainted_figure_needs_no_die_and_without_one_is_always_hit():
    figures = f"r red tiger 0 0, b blue tiger 82 0 endurance 0, {FAR}"
    start = "dice red 1; dice blue 2; assign r 1; assign b 2!; assign far 2; activate r; attack r b roll 1"
    game = indignity(figures, start, game="dizzy-indignity")
    assert dice_due(game.states[0]) == {"red": 1, "blue": 1}
    assert game.state.figures["b"].damage == 2


def test_an_army_with_nobody_standing_has_lost():
    assert with_throws("r red tiger 0 0, b blue frog 54 0", "throw r b cw 3").state.outcome.winner == "red"


def test_a_figure_slain_in_its_own_go_need_not_be_ended():
    start = "dice red 1 2; dice blue 3; assign r 1; assign s 2; assign b 3; activate r; attack r b roll 6; activate b"
    indignity("r red frog 0 0, s red frog 0 900, b blue crane 54 0", start, game="dizzy-indignity")
