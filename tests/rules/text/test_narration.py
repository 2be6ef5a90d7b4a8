"""The story of a game, and the orders for hands."""

from companion.rules.text.narration import orders, prompt, tell
from tests.rules.helpers import indignity, play


def last(game, words):
    return words(game.states[-2], game.standing[-1])


def test_an_attack_is_told_blow_by_blow():
    game = indignity("t red tiger 0 0, c blue crane 200 0", "attack t c")
    assert last(game, tell) == [
        "Red's tiger moves 1.5 fingers.",
        "Red's tiger attacks blue's crane.",
        "Red's tiger takes 1 indignity in retaliation.",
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
