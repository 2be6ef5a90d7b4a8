"""The story of a game, and the orders for hands."""

from companion.rules import commands as do
from companion.rules import queries, shortfall
from companion.rules.text.narration import orders, prompt, tell
from tests.rules.helpers import indignity, play, refusal


def last(game, words):
    return words(game.states[-2], game.standing[-1])


def test_an_attack_is_told_blow_by_blow():
    game = indignity("t red tiger 0 0, c blue crane 200 0", "attack t c")
    assert last(game, tell) == [
        "Red's tiger moves a finger and a half.",
        "Red's tiger attacks blue's crane.",
        "Red's tiger is hit back: 1 indignity.",
        "Blue's crane takes 2 indignities.",
        "Blue's crane is slain.",
        "Red wins: only red has anybody left standing.",
    ]
    assert prompt(game.state) == "Red wins: only red has anybody left standing."


def test_each_indignity_crumples_a_wing_or_a_leg():
    game = play(
        "game indignity; player Ann finger 70; player Bo finger 80 colour blue; figure a Ann crane at 0 0; "
        "figure b Bo crane at 82 0; start anywhere; attack a b"
    )
    assert last(game, orders) == ["Crumple one of Ann's crane's wings.", "Crumple one of the blue crane's wings."]


def test_a_crabs_legs_are_crumpled_lower_half_then_upper():
    (order,) = last(indignity("t red tiger 0 0, c blue giant_crab 107 0 damage 1", "attack t c"), orders)
    assert order.index("upper") < order.index("lower")


def test_a_frog_is_tossed():
    game = indignity("t red tiger 0 0, f blue frog 54 0, g blue frog 900 0", "attack t f")
    assert last(game, orders) == ["Toss blue's frog!"]
    assert last(game, tell) == ["Red's tiger attacks blue's frog.", "Blue's frog is slain."]


def test_with_dice_a_refusal_and_the_reach_give_the_same_shortfall():
    dice = "dice red 2; dice blue 3; assign r 2; assign b 3; activate r"
    game = indignity("r red flapping_crane 0 0, b blue frog 454 0", dice, game="dizzy-indignity")
    short_mm = queries.reach(game.state, "r").targets["b"].short_mm
    assert shortfall(game.state, short_mm, "red") == "4 fingers too far"
    assert "4 fingers too far" in refusal(game, do.Attack(("r",), "b")).why


def test_a_touching_enemy_is_never_0_steps_too_far():
    fighters = "game skirmish; player A; player B; figure a A at 0 0; figure b B at 28 0; start anywhere"
    game = play(f"{fighters}; dice A 1; dice B 1; assign a 1; assign b 1; activate a; melee a b roll 1")
    assert shortfall(game.state, queries.reach(game.state, "a").targets["b"].short_mm, "A") == "no actions left"


def test_a_dancer_who_has_caught_nobody_is_not_told_to_throw():
    marks = "range 1 endurance 5 catch front caught back"
    tiles = f"tile a A at b1 facing north {marks}; tile b B at b3 facing north {marks}"
    dance = f"game dizzy; player A; player B; {tiles}; start anywhere"
    assert prompt(play(f"{dance}; step a").state) == "A, throw or end your turn."
    assert prompt(play(f"{dance}; turn a left").state) == "A, end your turn."
