"""Each rule and ruling of Dice Skirmish. A line that ends in ! must be refused."""

import pytest
import shapely

from companion.rules.commands import Melee, Shoot
from companion.rules.queries import dice_due, dice_secret, odds, queue, reach, suggest_assignment
from companion.rules.text.narration import tell
from tests.rules.helpers import play, refusal

FIELD = "field -300 -300 300 -300 300 300 -300 300"


def duel(commands, red="", blue="at 200 0", dice=(6, 3), extra=""):
    """Red's r, at the centre, is activated. Blue's b has the second die."""
    return play(
        f"game skirmish; player red; player blue; figure r red at 0 0 radius 12 {red}; figure b blue radius 12 {blue}; "
        f"{extra}; start anywhere; dice red {dice[0]}; dice blue {dice[1]}; assign r {dice[0]}; assign b {dice[1]}; "
        f"activate r; {commands}"
    )


def squads(commands, options=""):
    figures = "; ".join(
        f"figure {p[0]}{n} {p} at {n * 100} {y}" for p, y in (("red", 0), ("blue", 26)) for n in (1, 2, 3)
    )
    return play(f"game skirmish; {options}; player red; player blue; {figures}; start anywhere; {commands}")


ROLLED = "dice red 1 1 5; dice blue 2 3 3; "
ASSIGNED = ROLLED + "assign r1 1; assign r2 1; assign r3 5; assign b1 2; assign b2 3; assign b3 3; "


def test_players_take_turns_placing_figures_and_terrain_near_their_own_edges():
    game = play(
        f"game skirmish; player red; player blue; {FIELD}; figure r red; figure s red; figure b blue; start; "
        "place b at 0 280!; place r at 0 0!; place r at 0 -280; dice red 1 1!; terrain rough at 0 0 radius 50; "
        "place s at 0 280!; place s at 0 -280!; place s at 50 -230; place b at 100 -280!; place b at 0 280; "
        "terrain blocking at 0 0 radius 9!"
    )
    assert (game.state.phase, len(game.state.setup.terrain)) == ("roll", 1)


def test_an_army_that_is_set_out_beforehand_must_be_within_three_inches_of_its_edge():
    text = f"game skirmish; player red; player blue; {FIELD}; figure b blue at 0 280; figure r red at 0 -200; "
    play(text + "start!; place r at 0 -220; start")


def test_the_players_choose_a_first_player():
    assert squads("", "first blue").state.to_act == "blue"


def test_two_to_six_may_play():
    seats = "; ".join(f"player p{n}; figure f{n} p{n} at {n * 50} 0" for n in range(6))
    assert len(dice_due(play(f"game skirmish; {seats}; player seventh!; start").state)) == 6
    play("game skirmish; player a; figure x a at 0 0; start!; player b; figure y b at 99 0; start")


def test_everyone_rolls_one_die_for_each_figure():
    game = squads("dice red 1 2!; dice red 1 2 3 4!; dice red 1 2 7!; dice red 0 1 2!; dice red 1 2 3; dice red 1 2 3!")
    assert dice_due(game.state) == {"blue": 3}


def test_each_figure_gets_one_of_its_players_dice():
    squads("assign r1 1!; " + ROLLED + "assign r1 2!; assign r1 5; assign r1 1!; assign r2 5!; activate r1!")


def test_secret_assignment_is_in_any_order_and_unseen_until_all_are_done():
    game = squads(ROLLED + "assign b1 3; assign r3 5")
    assert dice_secret(game.state) and queue(game.state) == ()
    assert tell(game.states[-2], game.standing[-1]) == ["Red's r3 gets a die."]


def test_alternate_assignment_is_one_die_at_a_time_from_the_first_player():
    game = squads(ROLLED + "assign b1 2!; assign r1 1; assign r2 1!; assign b1 2", "option assignment alternate")
    assert not dice_secret(game.state)


def test_a_suggested_assignment_uses_every_die():
    game = squads(ROLLED)
    for player in ("red", "blue"):
        for command in suggest_assignment(game.state, player):
            game.play(command)
    assert game.state.phase == "act"


def test_each_player_activates_their_own_lowest_die_in_turn():
    game = squads(
        ASSIGNED + "activate r3!; activate b1!; end!; activate r2; activate r1!; end; activate b2!; activate b1"
    )
    assert queue(game.state) == ("b1", "r1", "b2", "r3", "b3")


def test_with_global_initiative_all_ones_go_before_any_two():
    game = squads(ASSIGNED, "option initiative global")
    assert queue(game.state) == ("r1", "r2", "b1", "b2", "b3", "r3")


def test_with_global_initiative_each_number_starts_again_from_the_first_player():
    dice = (
        "dice red 1 2 6; dice blue 2 2 6; assign r1 1; assign r2 2; assign r3 6; assign b1 2; assign b2 2; assign b3 6"
    )
    assert queue(squads(dice, "option initiative global").state) == ("r1", "r2", "b1", "b2", "r3", "b3")


def test_the_die_of_a_figure_slain_before_it_activated_is_lost_and_its_player_may_be_skipped():
    game = squads(ASSIGNED + "activate r1; melee r1 b1 roll 6; end; activate b1!; activate b2; end")
    assert queue(game.state) == ("r2", "b3", "r3")


def test_at_clean_up_dice_come_back_and_the_first_player_passes_left():
    state = duel("end; activate b; end").state
    assert (state.round, state.first, state.to_act, state.figures["r"].die) == (2, "blue", "blue", None)


def test_the_die_is_the_number_of_actions_and_they_need_not_all_be_spent():
    duel("move r to 0 25; move r to 0 50; move r to 0 75!", dice=(2, 3))
    duel("end; move r to 0 25!; move b to 200 25!")


def test_a_move_costs_one_for_each_increment_begun():
    assert duel("move r to 0 53").state.actions_left == 4
    assert duel("move r to 0 55").state.actions_left == 3
    assert duel("move r to 0 100", extra="option increment 50").state.actions_left == 4


def test_a_bend_is_a_second_move():
    assert duel("move r to 0 10; move r to 10 10").state.actions_left == 4


def test_a_move_goes_through_friends_but_does_not_end_on_one():
    play(
        "game skirmish; player red; player blue; figure r red at 0 0; figure s red at 40 0; figure b blue at 0 500; "
        "start; dice red 5 6; dice blue 1; assign r 5; assign s 6; assign b 1; activate r; "
        "move r to 45 0!; move r to 80 0"
    )


def test_a_move_never_goes_through_enemies_or_blocking_terrain():
    duel("move r to 120 0!; move r to 50 0!", blue="at 60 0")
    duel("move r to 0 120!; move r to 0 20", extra="terrain blocking at 0 60 radius 20")


def test_a_move_stops_on_touching_an_enemy():
    duel("move r to 140 0!; move r to 60 0", blue="at 60 25")


def test_leaving_an_enemy_costs_one_more():
    assert duel("move r to -25 0", blue="at 26 0").state.actions_left == 4


def test_rough_ground_costs_one_more_for_each_increment_that_ends_in_it():
    assert duel("move r to 0 76", extra="terrain rough at 0 38 radius 20").state.actions_left == 1
    assert duel("move r to 0 50", extra="terrain rough at 0 38 radius 5").state.actions_left == 4


def test_facing_is_free():
    assert duel("move r to 0 0 outline -9 -9 9 -9 0 12").state.actions_left == 6


def test_a_move_that_the_camera_sees_pushed_on_is_charged_afresh():
    assert duel("seen move r to 0 10; seen adjust r to 0 70").state.actions_left == 3


def test_melee_needs_a_touching_enemy():
    duel("melee r b roll 6!", blue="at 33 0")
    duel("melee r b roll 6", blue="at 29 0")


def test_melee_hits_if_roll_and_die_and_score_make_the_target():
    assert duel("melee r b roll 2", "melee 1", "at 26 0").state.figures["b"].state == "standing"
    assert duel("melee r b roll 3", "melee 1", "at 26 0").state.figures["b"].state == "slain"
    assert duel("melee r b roll 3", "melee 1", "at 26 0", extra="option target 8").state.outcome is None


def test_an_attack_without_its_roll_asks_for_one():
    assert refusal(duel("", blue="at 26 0"), Melee("r", "b")).cause == "needs_roll"
    assert refusal(duel(""), Melee("r", "b")).cause == "too_far"


def test_the_die_counts_for_defence_after_the_figure_has_activated():
    assert duel("end; activate b; melee b r roll 1", blue="at 26 0").state.outcome.winner == "blue"


def test_range_is_the_whole_increments_in_the_gap_and_adds_to_the_target():
    game = duel("shoot r b roll 3", "ranged 2", "at 90 0")
    assert (game.actions[-1].events[0].needed, game.state.outcome) == (4, None)


def test_a_shot_must_be_within_the_maximum_range():
    duel("shoot r b roll 6!", "range 1", "at 90 0")
    duel("shoot r b roll 6", "range 2", "at 90 0")


def test_sight_is_cut_by_blocking_terrain_or_a_third_figure_but_not_by_rough():
    duel("shoot r b roll 1!", extra="terrain blocking at 100 0 radius 10")
    duel("shoot r b roll 1", extra="terrain rough at 100 0 radius 10")
    squads(ASSIGNED + "place r2 at 150 13; activate r1; shoot r1 b2 roll 6!")


def test_heal_removes_all_of_the_figures_own_damage():
    game = duel("use r heal", "damage 4 ability heal", extra="option damage locations")
    assert (game.state.figures["r"].damage, game.state.figures["r"].wounds, game.state.actions_left) == (0, (), 5)


def test_only_a_figure_with_an_ability_may_use_it():
    duel("use r heal!", "ability rage")


def test_rage_stacks_and_lasts_until_used():
    rest = "end; activate b; end; dice red 6; dice blue 1; assign r 6; assign b 1; activate b; end; activate r"
    game = duel(f"use r rage; use r rage; {rest}; melee r b roll 1; melee r b roll 1", "ability rage", "at 26 0")
    assert [action.events[0].needed for action in game.actions[-2:]] == [4, 6]


def test_teleport_costs_three_and_goes_to_a_free_point_in_sight():
    tries = "use r teleport!; use r teleport to 0 900!; use r teleport to 205 0!; use r teleport to -900 0"
    state = duel(tries, "ability teleport", extra="terrain blocking at 0 60 radius 20").state
    assert (state.figures["r"].at, state.actions_left) == ((-900, 0), 3)


def test_players_own_abilities_are_charged_and_logged():
    game = duel("use r War Cry; use r war cry!; use r wink", "ability War Cry cost 4 ability wink")
    assert (game.state.actions_left, tell(game.states[-3], game.standing[-2])) == (1, ["Red's r uses War Cry."])


def test_with_damage_two_two_hits_kill_and_one_heals_at_clean_up():
    assert duel("melee r b roll 6; melee r b roll 6", blue="at 26 0", extra="option damage two").state.outcome
    game = duel("melee r b roll 6; end; activate b; end", blue="at 26 0", extra="option damage two")
    assert [state.figures["b"].damage for state in game.states[-2:]] == [1, 0]


def test_with_locations_fifteen_hits_kill_three_each_where_the_attacker_chooses():
    head = "melee r b roll 6 location head"
    game = duel(f"{head}; {head}; {head}; {head}!; melee r b roll 6", blue="at 26 0", extra="option damage locations")
    assert game.state.figures["b"].wounds == ("head", "head", "head", "body")
    game = duel("melee r b roll 6; melee r b roll 6", blue="at 26 0 damage 13", extra="option damage locations")
    assert [bool(state.outcome) for state in game.states[-2:]] == [False, True]


def test_the_odds_are_exact_for_the_actions_left():
    one = odds(duel("", "melee 1", "at 26 0", (2, 3)).state, Melee("r", "b"))
    assert (one.hit, one.kill) == pytest.approx((4 / 6, 1 - (2 / 6) ** 2))
    raging = duel("use r rage", "ability rage", "at 60 0", (3, 3), "option damage two")
    two = odds(raging.state, Shoot("r", "b"))
    assert (two.hit, two.kill) == pytest.approx((3 / 6, 3 / 6 * 2 / 6))


def test_reach_shows_where_one_move_can_end():
    game = duel("", blue="at 100 0", dice=(4, 3), extra="terrain blocking at 0 60 radius 20")
    found = reach(game.state, "r")
    region = shapely.MultiPolygon([(area.outline, area.holes) for area in found.region])
    spots = [(-99, 0), (-105, 0), (0, 20), (0, 95), (70, 0), (90, 0)]
    assert [region.contains(shapely.Point(spot)) for spot in spots] == [True, False, True, False, True, False]
    assert found.targets["b"].verdict == "in_reach"
    assert reach(duel("", blue="at 100 0", dice=(3, 3)).state, "r").targets["b"].verdict == "short"


def test_when_the_awaited_player_concedes_play_passes_on():
    seats = "; ".join(f"player {p}; figure {p}1 {p} at {x} 0" for p, x in (("a", 0), ("b", 99), ("c", 199)))
    steps = ["dice a 1", "dice b 2", "dice c 3", "assign a1 1", "assign b1 2", "assign c1 3", "activate a1"]
    for done in (0, 3, 6, 7):
        game = play(f"game skirmish; {seats}; start; {'; '.join(steps[:done])}; concede a")
        assert game.state.to_act == "b"
