"""Games with dice and throws, watched by camera."""

import pytest

from companion.play import intents
from companion.rules.commands import Assign, Dice, End, Throw

SKIRMISH = """
figure r1 red at 0 0 radius 12
figure r2 red at 0 200 radius 12
figure b1 blue at 400 0 radius 12
figure b2 blue at 400 200 radius 12
"""
BRAWL = """
figure tiger red tiger at -100 0 radius 40
figure crab blue giant_crab at 112 0 radius 70
figure rear blue frog at 600 0 radius 12
"""


def dealt(table, **dice):
    for player in ("red", "blue"):
        table.session.play(Dice(player, tuple(die for name, die in dice.items() if table[name].player == player)))
    for name, die in dice.items():
        table.session.play(Assign(name, die))
    return table


def skirmish(start):
    return dealt(start(SKIRMISH, "skirmish", app_rolls=False), r1=3, r2=5, b1=2, b2=6).hands()


def test_moving_a_figure_activates_it_and_is_charged(start):
    table = skirmish(start).hands(r1=(50, 0))
    assert (table.session.state.active, table.session.state.actions_left) == ("r1", 1)
    assert table.hands(r1=(75, 0)).session.state.actions_left == 0
    assert table.hands(r1=(140, 0)).calls == [("too_far", "r1")]


def test_a_one_inch_move_by_the_next_figure_ends_a_spent_activation(start):
    table = skirmish(start).hands(r1=(75, 0)).hands(b1=(375, 0))
    assert (table.session.state.active, table.session.state.actions_left) == ("b1", 1)


def test_a_nudge_does_not_end_an_activation(start):
    table = skirmish(start).hands(r1=(25, 0)).hands(b1=(375, 0))
    assert (table.session.state.active, table["b1"].at) == ("r1", (375, 0))


def test_a_figure_moved_out_of_order_is_called(start):
    table = skirmish(start).hands(r2=(100, 200))
    assert (table.calls, table.session.state.active) == ([("out_of_turn", "r2")], None)
    assert table.hands(r2=(0, 200)).calls == []


def test_allowing_a_figure_out_of_order_makes_it_its_go(start):
    table = skirmish(start).hands(r2=(100, 200))
    table.session.do(intents.Allow("r2"))
    state = table.session.state
    assert (table.calls, state.active, state.actions_left) == ([], "r2", 1)
    assert table["r1"].acted
    assert table["b1"].acted


def test_a_round_goes_on_when_figures_sat_their_goes_out_unsaid(start):
    table = skirmish(start).hands(r2=(100, 200)).hands(b2=(300, 200))
    assert (table.calls, table.session.state.active, table["r2"].at) == ([], "b2", (100, 200))


def test_a_figure_out_of_order_costs_nobody_a_go_if_the_right_one_plays(start):
    table = skirmish(start).hands(r2=(100, 200)).hands(r1=(60, 0))
    assert (table.calls, table.session.state.active) == ([("out_of_turn", "r2")], "r1")


def test_a_move_made_before_the_dice_counts_once_they_are_dealt(start):
    table = start(SKIRMISH, "skirmish", app_rolls=False).hands().hands(r1=(50, 0))
    assert table.calls == [("out_of_turn", "r1")]
    assert (dealt(table, r1=3, r2=5, b1=2, b2=6).calls, table["r1"].at) == ([], (50, 0))


def test_an_attack_seen_by_camera_waits_for_its_die(start):
    table = dealt(start(f"option dice on\n{BRAWL}", app_rolls=False), tiger=4, crab=4, rear=1).hands()
    table.hands(tiger=(0, 0))
    assert (table.session.snapshot.awaited, table["crab"].damage) == ("Roll to hit blue's giant crab", 0)
    assert table.session.do(intents.Roll(3, "a board")) is None
    assert (table["crab"].damage, table["tiger"].at, table.session.state.actions_left, table.ghosts) == (
        2,
        (0, 0),
        1,
        [],
    )


def test_a_throw_is_read_from_where_the_victim_lands(start):
    table = start(f"option throws on\n{BRAWL}").hands().hands(tiger=(0, 0))
    assert (table.session.question.answers, table.played) == (("No, it throws", "Yes, it attacks"), [])
    table.hands(crab=(10, 105))
    assert (table.played, table["crab"].endurance, table["crab"].damage) == (["throw"], 18, 0)
    assert (table.to_act, table.ghosts, table.session.question) == ("red", [], None)


@pytest.mark.parametrize(("gap_mm", "is_hit"), [(-3, False), (3, True)])
def test_a_bystander_on_the_edge_of_a_spot_was_in_the_way_if_the_players_say_so_with_their_hands(start, gap_mm, is_hit):
    lines = f"option throws on\n{BRAWL}figure near blue tiger at 0 {152 + gap_mm} radius 40\n"
    table = start(lines).hands().hands(tiger=(0, 0))
    table.hands(crab=(0, 112), **({"near": (-79, 79)} if is_hit else {}))
    assert (table.played, table["near"].endurance, table.calls) == (["throw"], 4 if is_hit else 6, [])


def tapped_throw(start, gap_mm):
    """The crab is thrown by tap to a spot that a tiger's edge is so far from."""
    lines = f"option throws on\n{BRAWL}figure near blue tiger at 0 {152 + gap_mm} radius 40\n"
    table = start(lines.replace("at -100 0", "at 0 0")).hands()
    table.session.play(Throw("tiger", "crab", "ccw", 2))
    return table


@pytest.mark.parametrize("gap_mm", [-3, 3])
@pytest.mark.parametrize("is_hit", [False, True])
def test_hands_have_the_last_word_on_a_bystander_at_the_edge_of_a_tapped_throw(start, gap_mm, is_hit):
    table = tapped_throw(start, gap_mm)
    assert (table["near"].endurance, table.session.question) == (4 if gap_mm < 0 else 6, None)
    table.hands(crab=(0, 112), **({"near": (-79, 79)} if is_hit else {})).hands(rear=(500, 0))
    assert (table["near"].endurance, table.ghosts, table.session.question) == (4 if is_hit else 6, [], None)


def test_a_tapped_throw_stands_as_the_screen_has_it_until_hands_carry_it_out(start):
    table = tapped_throw(start, -3)
    table.session.play(End())
    assert table["near"].endurance == 4


def test_a_bystander_that_was_under_an_arm_all_through_a_close_throw_is_asked_about(start):
    table = tapped_throw(start, 3).hands(crab=(0, 112), hidden=["near"]).hands(rear=(500, 0), hidden=["near"])
    assert table.session.question.text == "Was blue's tiger in the way of the throw?"
    table.answer("Yes")
    assert table["near"].endurance == 4


def test_a_throw_that_does_the_same_either_way_round_is_not_asked_about(start):
    lines = f"option throws on\n{BRAWL}"
    assert start(lines).hands().hands(tiger=(0, 0), crab=(-112, 0)).session.question is None


def test_coming_up_to_an_enemy_is_an_attack_once_play_goes_on(start):
    lines = f"option throws on\n{BRAWL}"
    table = start(lines).hands().hands(tiger=(0, 0)).hands(rear=(500, 0))
    assert (table.played, table["crab"].damage) == (["attack", "end", "move"], 2)
    table = start(lines).hands().hands(tiger=(0, 0))
    table.session.play(End())
    assert table.played == ["attack", "end"]
    table = start(lines).hands().hands(tiger=(0, 0))
    table.answer("attacks")
    assert table.played == ["attack"]
