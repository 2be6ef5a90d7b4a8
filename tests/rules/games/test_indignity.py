"""Each rule and ruling of Indignity. Red's finger is 80 mm and blue's 90; a line that ends in ! must be refused."""

import pytest

from companion.rules.commands import Attack, Move, Seen, Undo
from companion.rules.content import army_figures, built_in
from companion.rules.errors import RulesError
from companion.rules.model.setup import Player, Setup
from companion.rules.queries import engaged, finger_of, gap_mm, queue, reach
from companion.rules.setups import fitting_deploy, lay_out, problems, suggest_shared_finger
from tests.rules.helpers import FINGERS, indignity, play, refusal

FAR = "far blue frog 0 1500"
ROW = "c1 blue crane 0 -100, c2 blue crane 0 0, c3 blue crane 0 100, t blue tiger 180 0"
FIELD = "field -500 -300 500 -300 500 300 -500 300"


@pytest.mark.parametrize(
    ("kind", "cost", "move", "falls_at", "inflicts"),
    [("frog", 1, 3, 1, 1), ("crane", 4, 2, 2, 1), ("tiger", 5, 2, 4, 2), ("flapping_crane", 5, 4, 2, 1),
     ("giant_crab", 10, 1, 8, 3)],
)  # fmt: skip
def test_each_kind_has_its_cost_move_strength_and_blow(kind, cost, move, falls_at, inflicts):
    game = indignity(
        f"r red {kind} 0 0, b blue giant_crab {80 * move + 150} 0",
        f"move r to {-80 * move - 4} 0!; move r to {-80 * move} 0; undo; move r to 20 0; end; end; "
        f"place b at 150 0; attack r b; concede blue",
    )
    assert (game.state.figures["r"].falls_at, game.state.figures["b"].damage) == (falls_at, inflicts)
    assert game.state.score["red"] == cost


def test_a_miss_within_tolerance_goes_to_the_player_acting():
    indignity(f"r red frog 0 0, {FAR}", "move r to 243.1 0!; move r to 243 0")
    indignity(f"r red frog 0 0, {FAR}", "move r to 241 0!; move r to 240 0", "option tolerance 0")


def test_distances_are_in_the_acting_players_finger():
    indignity("r red frog 0 0, b blue frog 0 900", "move r to 265 0!; end; move b to 265 900")


def test_the_half_finger_is_measured_not_halved():
    text = "game indignity; player a finger 80 half {}; player b finger 90; figure r a frog at 0 0; "
    text += "figure x b frog at 200 0; start anywhere; move r to 130 0"
    play(text.format(55) + "!")
    play(text.format(45))


def test_a_typed_finger_with_no_half_gets_half_of_it():
    game = play("game indignity; player a finger 81; player b finger 90; figure r a frog at 0 0; start anywhere")
    assert finger_of(game.state, "a") == (81, 40.5)


def test_a_shared_finger_is_the_longest_but_the_shorter_real_finger_still_starts():
    game = indignity(f"r red frog 0 0, {FAR}", "move r to 270 0", "option shared_finger on")
    assert finger_of(game.state, "red") == (90, 45)


def test_sharing_is_suggested_under_85_percent():
    assert suggest_shared_finger([Player("a", 84), Player("b", 100)])
    assert not suggest_shared_finger([Player("a", 85), Player("b", 100)])


def test_an_army_must_be_within_the_points():
    army = "; ".join(f"figure r{n} red giant_crab at -600 {150 * n}" for n in range(3))
    text = f"game indignity; {FINGERS}; {army}; figure b blue frog at 600 0; "
    play(text + "start")
    play(text + "figure extra red frog at -700 0; start!; option points 31; start")


def test_deployment_is_six_fingers_to_each_figures_centre():
    text = f"game indignity; {FINGERS}; figure r red giant_crab at -480 0; figure b blue frog at 530 0; "
    play(text + "start!; move r to -500 0!; place b at 540 0; start")
    play(text + "option deploy 5; start")


def test_a_smaller_ring_is_offered_on_a_small_table():
    players = (Player("a", 80), Player("b", 90))
    figures = sum((army_figures(p.name, built_in().armies["A Bit of Everything"]) for p in players), ())
    field = ((-450, -350), (450, -350), (450, 350), (-450, 350))
    assert fitting_deploy(Setup("indignity", players, figures)) == 6
    assert fitting_deploy(Setup("indignity", players, figures, field=field)) == 4
    assert problems(lay_out(Setup("indignity", players, figures, {"deploy": "4"}, field=field))) == []
    with pytest.raises(RulesError, match="no room"):
        lay_out(Setup("indignity", players, figures, {"deploy": "7"}, field=field))


def test_equal_fingers_go_by_the_toss():
    text = "game indignity; player a finger 80; player b finger 80; figure x a frog at 0 0; figure y b frog at 500 0; "
    assert play(text + "start anywhere").state.to_act == "a"
    assert play(text + "first b; start anywhere").state.to_act == "b"


def test_turns_go_from_shortest_finger_to_longest_skipping_whoever_is_out():
    players = "; ".join(f"player {p} finger {mm}; figure {p}1 {p} frog at {mm * 10} 0" for p, mm in
                        (("a", 90), ("b", 70), ("c", 100), ("d", 80)))  # fmt: skip
    game = play(f"game indignity; {players}; start anywhere; attack b1 d1; end; end; end")
    assert [state.to_act for state in game.states] == ["b", "b", "a", "c", "b"]


def test_a_figure_acts_once_a_turn_and_figures_act_in_any_order():
    indignity(
        "r red frog 0 0, s red tiger 0 300, b blue giant_crab 200 0",
        "move b to 210 0!; move s to 0 310; move s to 0 320!; attack r b; attack r b!; move r to 0 0!; end; end; "
        "attack r b; end; end; move r to 0 0; attack r b!",
    )


def test_the_suggested_order_is_left_to_right_for_the_player():
    game = indignity(
        "s red frog -500 -90, n red frog -500 90, m red frog -500 0, b blue frog 600 0", "move m to -450 0"
    )
    assert queue(game.state) == ("n", "s")


def test_with_turns_figure_players_alternate_one_figure_at_a_time():
    indignity(
        "r red frog 0 0, s red frog 0 50, b blue tiger 200 0",
        "attack r,s b!; move b to 300 0!; move r to 5 -20; move s to 0 60!; end; move b to 300 0; move s to 0 60",
        "option turns figure",
    )


def test_a_move_bends_round_a_zone_and_is_measured_along_the_bend():
    game = indignity("r red frog 0 0, b blue frog 100 0", "move r to 235 0!; move r to 200 0")
    (moved,) = game.actions[-1].events
    assert moved.length_mm == pytest.approx(224.5, abs=1) and len(moved.path) > 2


def test_friends_never_block_a_line():
    indignity(f"r red frog 0 0, wall red giant_crab 120 0, {FAR}", "move r to 240 0")


def test_turning_on_the_spot_is_free_even_in_a_zone():
    game = indignity("r red tiger 0 0, b blue tiger 82 0", "move r to 0 0 outline -40 -9 40 -9 0 30")
    assert game.state.figures["r"].outline_mm == ((-40, -9), (40, -9), (0, 30))


def test_a_move_may_be_adjusted_from_where_it_began_until_the_turn_ends():
    indignity(
        f"r red frog 0 0, {FAR}", "move r to 200 0; adjust r to 300 0!; adjust r to -240 0; end; adjust r to 0 0!"
    )


def test_a_figure_that_has_attacked_may_not_be_adjusted():
    indignity("r red frog 0 0, b blue tiger 100 0", "attack r b; adjust r to 0 0!")


def test_reach_runs_from_outline_to_outline():
    indignity("r red tiger 0 0, b blue tiger 244 0, c blue tiger -243 0", "attack r b!; attack r c")


def test_reach_works_on_real_outlines():
    spear = "r red tiger 0 0 outline -10 -10 {0} {1} -10 10, b blue frog 260 0"
    indignity(spear.format(90, 0), "attack r b")
    indignity(spear.format(10, 90), "attack r b!")


def test_an_attacker_ends_touching_its_target():
    state = indignity("r red frog 0 0, shield blue frog 100 0, b blue tiger 230 0", "attack r b").state
    assert gap_mm(state.figures["r"], state.figures["b"]) <= 5
    game = indignity("r red frog 0 0, b blue tiger 200 0", "attack r b at 100 0!; attack r b at 200 54")
    assert game.state.figures["r"].at == (200, 54)


def test_lack_of_room_never_forbids_an_attack():
    indignity("r red tiger 0 0, s red giant_crab 110 0, b blue frog 190 0", "attack r b")


def test_a_plain_moves_outline_ends_outside_zones():
    game = indignity("r red tiger 0 0, b blue tiger 250 0", "move r to 134 0!; move r to 130 0; undo")
    assert refusal(game, Move("r", (140, 0))).cause == "in_zone"


def test_a_tiger_behind_a_row_of_cranes_is_safe():
    game = indignity(f"f red frog -110 0, {ROW}", "attack f t!")
    target = reach(game.state, "f").targets["t"]
    assert (target.verdict, target.shielded_by) == ("shielded", "c2")


def test_an_attacker_with_the_reach_may_circle_round():
    game = indignity("f red frog 0 0, guard blue frog 90 0, t blue tiger 220 0")
    target = reach(game.state, "f").targets["t"]
    assert target.verdict == "in_reach" and len(target.path) > 2 and target.fingers > 168 / 80


def test_an_attack_may_cross_a_zone_where_its_target_is_the_closest():
    game = indignity("f red frog 0 0, t blue tiger 290 0, beside blue frog 275 45", "attack f t")
    assert game.state.figures["t"].damage == 1


def test_without_shielding_only_paper_is_in_the_way():
    indignity(f"f red frog -110 50, {ROW}", "attack f t; undo; move f to -55 0", "option shielding off")
    indignity("f red frog 0 0, b blue giant_crab 120 0", "move f to 235 0!", "option shielding off")


def test_in_a_zone_a_figure_may_attack_only_the_closest_within_tolerance():
    figures = "r red tiger 0 0, a blue tiger 100 0, b blue tiger -102 0, c blue tiger 0 110"
    game = indignity(figures, "attack r c!; attack r b; undo; attack r a; undo")
    assert engaged(game.state, "r") == ("a", "b", "c")


def test_a_withdrawal_gets_no_nearer_and_ends_outside_the_zone():
    indignity("r red frog 0 0, b blue frog 45 0", "move r to -10 0!; move r to -100 0")
    indignity("r red frog 0 0, a blue frog 18 31, b blue frog 18 -31, c blue frog -36 0", "move r to 150 0!")


def test_a_fliers_line_ignores_zones_and_only_its_landing_counts():
    indignity(f"f red flapping_crane -200 0, {ROW}", "move f to 90 0!; attack f t")
    indignity("f red flapping_crane 0 0, b blue giant_crab 150 0", "move f to 320 0")


def test_without_flyover_a_flier_is_shielded_like_anybody():
    indignity(f"f red flapping_crane -200 0, {ROW}", "attack f t!", "option flyover off")


def test_retaliation_comes_first_so_a_frog_can_never_hurt_a_crane():
    figures = indignity("f red frog 0 0, t red tiger 0 900, c blue crane 100 0", "attack f c").state.figures
    assert (figures["f"].state, figures["c"].damage) == ("slain", 0)


def test_a_crane_retaliates_against_every_attack_and_retaliation_draws_none():
    state = indignity("f red frog 0 0, g red frog 0 30, a red crane 0 99, c blue crane 150 0", "attack f,g,a c").state
    assert [figure.damage for figure in state.figures.values()] == [1, 1, 1, 1]


def test_nobody_attacks_a_friend_or_the_slain():
    indignity(f"r red frog 0 0, s red frog 0 50, b blue frog 99 0, {FAR}", "attack r s!; attack r b; attack s b!")


def test_a_mass_moves_each_within_its_own_allowance_or_not_at_all():
    game = indignity(
        f"f red frog 0 0, t red tiger 0 99, {FAR}",
        "together f to 200 0 and t to 200 99!; together f to 200 0 and t to 150 99",
    )
    assert queue(game.state) == ()


def test_a_group_attacks_only_if_every_member_reaches():
    indignity("f red frog 0 0, g red frog -200 0, t blue tiger 200 0", "attack f,g t!; attack f,f t!; attack f t")


def test_members_strike_in_turn_until_the_target_falls():
    game = indignity(f"t red tiger 0 0, f red frog 0 80, c blue crane 150 0, {FAR}", "attack t,f c; move f to 0 0!")
    assert [figure.state for figure in game.state.figures.values()] == ["standing", "standing", "slain", "standing"]


def test_the_last_army_wins_and_end_then_does_nothing():
    game = indignity("r red frog 0 0, b blue frog 99 0", "attack r b; end; move r to 0 0!")
    assert game.state.outcome.winner == "red"
    game.play(Undo())
    assert game.state.figures["b"].state == "standing"


def test_a_figure_past_the_bounds_has_retreated_and_does_not_return():
    game = indignity(f"r red frog 1800 0, s red frog 0 0, {FAR}", "move r to 1830 0; adjust r to 1800 0!")
    assert game.state.figures["r"].state == "retreated"
    game = indignity("r red frog 400 0, b blue frog 0 0", "move r to 501 0", "option bounds 500")
    assert game.state.outcome.winner == "blue"


def test_a_figure_that_can_reach_the_fields_edge_may_retreat_over_it():
    figures = "r red frog 300 0, s red giant_crab 0 0, t red frog -400 0, b blue frog 0 200"
    game = indignity(figures, "retreat s!; retreat r; move t to -520 0", FIELD)
    assert [figure.state for figure in game.state.figures.values()][:3] == ["retreated", "standing", "retreated"]


def test_a_retreat_must_get_round_zones():
    wall = ", ".join(f"w{y} blue tiger 440 {y}" for y in range(-250, 300, 100))
    indignity(f"r red tiger 305 0, {wall}", "retreat r!", FIELD)


def test_the_winner_scores_all_not_slain_and_a_loser_half_of_what_retreated():
    figures = "r red tiger 0 0, gone red crane -450 0, t blue tiger 450 0, f blue frog 100 0"
    game = indignity(figures, "retreat gone; attack r f; end; retreat t", FIELD)
    assert game.state.score == {"red": 9, "blue": 2.5}


def test_players_may_concede_or_agree_a_draw():
    assert indignity(f"r red frog 0 0, {FAR}", "concede red").state.outcome.winner == "blue"
    assert indignity(f"r red frog 0 0, {FAR}", "draw").state.outcome.winner is None


def test_when_one_of_three_concedes_the_others_play_on_and_it_scores_nothing():
    game = indignity(f"r red tiger 0 0, g green frog 900 0, {FAR}", "concede red", "player green finger 99")
    assert (game.state.to_act, game.state.figures["r"].state) == ("blue", "retreated")
    game = indignity(
        f"r red tiger 0 0, g green frog 900 0, {FAR}", "concede red; concede blue", "player green finger 99"
    )
    assert game.state.score == {"red": 0, "blue": 0, "green": 1}


def test_undo_crosses_turns_and_stops_at_the_start():
    game = indignity(
        f"r red frog 0 0, {FAR}", "move r to 9 0; end; undo; undo; undo!; redo; move r to 1 1!; end; redo!"
    )
    assert (game.state.figures["r"].at, game.state.to_act) == ((9, 0), "blue")


def test_overruling_sets_aside_a_measurement_but_never_a_rule():
    game = indignity(
        f"r red frog 0 0, {FAR}", "overrule move far to 0 0!; overrule attack r far; overrule move r to 1 1!"
    )
    assert "too far from" in game.standing[-1].events[0].why


def test_reseating_is_not_a_move():
    indignity(f"r red frog 0 0, {FAR}", "place r at 30 0; place far at 0 1400; move r to 270 0")


@pytest.mark.parametrize(("leniency", "slack_mm"), [("strict", 10), ("normal", 20), ("generous", 40)])
def test_a_camera_gives_8_mm_and_5_percent_of_doubt(leniency, slack_mm):
    moves = f"seen move r to {241 + slack_mm} 0!; seen move r to {240 + slack_mm} 0"
    indignity(f"r red frog 0 0, {FAR}", moves, f"option leniency {leniency}")


def test_a_camera_gives_zones_8_mm():
    indignity("r red frog 0 0, b blue frog 200 0", "seen move r to 145 0!; move r to 143 0!; seen move r to 143 0")


def test_a_figure_seen_pushed_on_into_an_enemy_attacks_from_where_it_began():
    game = indignity("r red frog 0 0, near blue tiger 250 0, far blue tiger 100 330", "move r to 100 100")
    assert refusal(game, Seen(Attack(("r",), "far"))).cause == "too_far"
    assert game.play(Seen(Attack(("r",), "near", (170, 0)))).events[0].path[0] == (0, 0)


def test_without_positions_nothing_is_measured():
    text = "game indignity; option positions off; player a; player b; figure x a tiger; figure y b crane; start; "
    state = play(text + "move x; attack x y!; end; end; attack x y").state
    assert (state.outcome.winner, state.figures["x"].damage, state.figures["x"].at) == ("a", 1, None)


def test_the_record_can_be_put_right():
    game = indignity(f"r red frog 0 0, b blue frog 99 0, {FAR}", "attack r b; correct b kind tiger state standing")
    assert (game.state.figures["b"].falls_at, game.state.figures["b"].state) == (4, "standing")
    game = indignity(f"r red crane 0 0, {FAR}", "correct r kind moose!; correct r damage 3!; correct r damage 2")
    assert game.state.outcome.winner == "blue"


def test_a_target_out_of_reach_is_short_by_the_gap_less_the_allowance():
    game = indignity("r red frog 0 0, b blue frog 305 0")
    assert reach(game.state, "r").targets["b"].short_mm == 41
    refused = refusal(game, Attack(("r",), "b"))
    assert (refused.why, round(refused.over_mm)) == ("Red's frog is half a finger too far from blue's frog.", 41)


def test_a_cameras_own_error_widens_the_doubt():
    indignity(
        f"r red tiger 0 0, {FAR}",
        "seen move r to 185 0!; seen within 5 move r to 185 0!; seen within 1 cm move r to 185 0",
    )
