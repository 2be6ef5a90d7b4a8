"""Real hands are sloppy. Red's finger is 80 mm and its half-finger 42; blue's are 90 and 46."""

import pytest

from companion.play import intents
from companion.rules.commands import End, Move, Undo
from companion.rules.events import Overruled

APART = """
figure frog red frog at -600 0 radius 12
figure tiger red tiger at -600 300 radius 40
figure crane blue crane at 600 0 radius 40
figure crab blue giant_crab at 600 300 radius 70
"""
NEAR = """
figure frog red frog at -150 -300 radius 12
figure tiger red tiger at -150 0 radius 40
figure crab blue giant_crab at 60 0 radius 70
figure crane blue crane at 60 -300 radius 40
figure wad blue frog at -150 170 radius 12
figure rear blue tiger at 700 0 radius 40
"""
LOCKED = NEAR.replace("-150 0", "-52 0")


def test_a_moved_figure_has_moved(start):
    table = start(APART).hands().hands(frog=(-400, 0))
    assert (table["frog"].at, table["frog"].acted, table.to_act) == ((-400, 0), True, "red")


def test_a_still_table_plays_nothing(start):
    table = start(APART).hands().hands().hands(frog=(-599, 1))
    assert len(table.session.game.actions) == 1


@pytest.mark.parametrize(
    ("leniency", "fair", "foul"), [("normal", 259, 261), ("strict", 249, 251), ("generous", 279, 281)]
)
def test_benefit_of_the_doubt_is_8_mm_and_5_per_cent(start, leniency, fair, foul):
    lines = f"option leniency {leniency}\n{APART}"
    assert start(lines).hands().hands(frog=(fair - 600, 0)).calls == []
    assert start(lines).hands().hands(frog=(foul - 600, 0)).calls == [("too_far", "frog")]


def test_zones_get_8_mm_and_a_figure_clearly_inside_has_attacked(start):
    assert start(NEAR).hands().hands(tiger=(-85, 0)).played == ["move"]
    table = start(NEAR).hands().hands(tiger=(-82, 0))
    assert (table.played, table["crab"].damage, table["tiger"].at) == (["attack"], 2, (-82, 0))


def test_without_shielding_only_touching_is_an_attack(start):
    assert start(f"option shielding off\n{NEAR}").hands().hands(tiger=(-70, 0)).played == ["move"]
    assert start(f"option shielding off\n{NEAR}").hands().hands(tiger=(-55, 0)).played == ["attack"]


def test_a_move_too_far_is_called_once_and_cleared_by_putting_it_back(start):
    table = start(APART).hands().hands(frog=(-250, 0)).hands()
    assert [call.figure for news in table.news for call in news.new_calls] == ["frog"]
    assert (table["frog"].at, table.session.snapshot.ghosts[0].at) == ((-600, 0), (-600, 0))
    table.hands(frog=(-580, 15))
    assert (table.calls, table.ghosts, table["frog"].acted) == ([], [], False)


def test_a_call_clears_when_the_figure_is_drawn_back_within_its_allowance(start):
    table = start(APART).hands().hands(frog=(-250, 0)).hands(frog=(-370, 0))
    assert (table.calls, table["frog"].at, table.played) == ([], (-370, 0), ["move"])


def test_a_call_is_overruled_and_the_log_says_so(start):
    table = start(APART).hands().hands(frog=(-250, 0))
    table.session.do(intents.Allow(table.session.snapshot.calls[0].figure))
    assert (table.calls, table["frog"].at) == ([], (-250, 0))
    assert any(isinstance(event, Overruled) for event in table.session.game.actions[-1].events)


def test_an_ignored_call_does_not_stall_the_record(start):
    table = start(APART).hands().hands(frog=(-250, 0)).hands(crane=(450, 0))
    assert (table.calls, table["frog"].at, table["crane"].at, table.to_act) == ([], (-250, 0), (450, 0), "blue")
    assert not any(isinstance(event, Overruled) for action in table.session.game.actions for event in action.events)
    table.answer("goes back")
    assert table.ghosts == ["frog"]
    assert (table.hands(frog=(-595, 0)).ghosts, table.to_act) == ([], "blue")


def test_a_called_figure_put_back_late_does_not_pass_the_turn(start):
    table = start(APART).hands().hands(frog=(-250, 0)).hands(crane=(450, 0)).hands(frog=(-590, 0))
    assert (table["frog"].at, table.to_act, table.session.question) == ((-590, 0), "blue", None)


def test_a_second_push_is_measured_from_where_the_move_began(start):
    table = start(APART).hands().hands(frog=(-480, 0)).hands(frog=(-380, 0))
    assert (table.played, table.calls) == (["move", "adjust"], [])
    assert table.hands(frog=(-280, 0)).calls == [("too_far", "frog")]


def test_a_second_push_may_end_in_an_attack(start):
    table = start(NEAR).hands().hands(tiger=(-110, 0)).hands(tiger=(-52, 0))
    assert (table["crab"].damage, table.calls) == (2, [])


def test_a_victim_put_back_30_mm_off_is_re_seated(start):
    table = start(NEAR).hands().hands(tiger=(-52, 0)).hands(crab=(84, 18))
    assert (table.to_act, table["crab"].at, table["crab"].acted) == ("red", (84, 18), False)


def test_an_attacker_crumpled_by_retaliation_is_re_seated(start):
    table = start(NEAR.replace("60 -300", "-150 -150")).hands().hands(tiger=(-150, -68)).hands(tiger=(-130, -40))
    assert (table["tiger"].damage, table.played, table.calls) == (1, ["attack"], [])


def test_a_nudge_by_a_sleeve_never_passes_the_turn(start):
    table = start(APART).hands().hands(crane=(620, 20), frog=(-590, 5))
    assert (table.to_act, table.played, table["crane"].at) == ("red", [], (620, 20))


def test_the_turn_passes_when_the_next_player_clearly_moves(start):
    table = start(APART).hands().hands(frog=(-400, 0)).hands(crane=(450, 0))
    assert (table.played, table.to_act) == (["move", "end", "move"], "blue")


def test_both_armies_change_under_one_arm(start):
    table = start(APART).hands().hands(crane=(450, 0), frog=(-400, 0), tiger=(-500, 300))
    assert (table.played, table.calls) == (["move", "move", "end", "move"], [])


def test_a_skipped_player_is_passed_over(start):
    table = start(f"player green finger 85 half 44\n{APART}figure g green frog at 0 -400 radius 12").hands()
    assert table.hands(crane=(450, 0)).played == ["end", "end", "move"]


def test_one_move_may_clear_the_way_for_another_under_the_same_arm(start):
    lines = """
    figure frog red frog at -100 0 radius 12
    figure tiger red tiger at 0 150 radius 40
    figure guard blue frog at 10 0 radius 12
    figure rear blue tiger at 700 0 radius 40
    """
    table = start(lines).hands().hands(frog=(145, 0), tiger=(10, 54), guard=None)
    assert (table.played, table.calls, table["guard"].state) == (["attack", "move"], [], "slain")


def test_a_shielded_attack_is_called(start):
    lines = """
    figure frog red frog at -120 0 radius 12
    figure c1 blue crane at 0 -100 radius 40
    figure c2 blue crane at 0 0 radius 40
    figure c3 blue crane at 0 100 radius 40
    figure tiger blue tiger at 170 0 radius 40
    """
    assert start(lines).hands().hands(frog=(117, 0)).calls == [("shielded", "frog")]


def test_a_standing_attack_is_seen_from_its_crumpled_victim(start):
    table = start(LOCKED).hands().hands(crab=(70, 10), crumpled=["crab"])
    assert (table["crab"].damage, table["crab"].at, table.played) == (2, (70, 10), ["attack"])
    assert "Red's tiger attacked blue's giant crab where it stood" in table.news[-1].notice
    assert (table.hands(rear=(600, 0)).session.question, table.to_act) == (None, "blue")


def test_a_standing_attack_can_be_taken_back_with_one_undo(start):
    table = start(LOCKED).hands().hands(crab=(70, 10), crumpled=["crab"])
    table.session.play(Undo())
    assert (table.hands()["crab"].damage, table.played, table.ghosts) == (0, [], [])


def test_the_crumpling_of_a_blow_that_was_seen_is_no_second_blow(start):
    table = start(NEAR).hands().hands(tiger=(-52, 0)).hands(crab=(70, 10), crumpled=["crab"]).hands(rear=(600, 0))
    assert (table["crab"].damage, table.session.question) == (2, None)


@pytest.mark.parametrize("by_tap", [False, True])
def test_an_engaged_figure_whose_enemy_nobody_touched_did_not_attack(start, by_tap):
    table = start(LOCKED).hands().hands(frog=(-300, -300))
    if by_tap:
        table.session.play(End())
    assert (table.hands(rear=(600, 0)).session.question, table["crab"].damage) == (None, 0)


@pytest.mark.parametrize("by_tap", [False, True])
def test_a_victim_that_was_either_nudged_or_crumpled_is_asked_about_once(start, by_tap):
    table = start(LOCKED).hands().hands(frog=(-300, -300), crab=(62, 12))
    if by_tap:
        table.session.play(End())
    question = table.hands(rear=(600, 0)).session.question
    assert (question.figure, question.answers, table["crab"].damage) == ("tiger", ("No", "Yes"), 0)
    table.answer("Yes")
    assert (table["crab"].damage, table["rear"].at, table.played) == (2, (600, 0), ["move", "attack", "end", "move"])
    assert table.hands().session.question is None


def test_players_who_never_crumple_are_asked_about_standing_attacks(start):
    table = start(NEAR).hands().hands(tiger=(-52, 0)).hands(rear=(600, 0)).hands(frog=(-300, -300))
    assert table.session.question.text == "Did blue's giant crab attack red's tiger?"


def test_a_whole_turn_may_go_by_standing_still(start):
    table = start(NEAR).hands().hands(tiger=(-52, 0)).hands(crab=(70, 10), crumpled=["crab"])
    table.hands(tiger=(-45, 15), crumpled=["tiger"]).hands(tiger=(-190, 15))
    assert (table.played, table.calls) == (["attack", "end", "attack", "end", "move"], [])
    assert (table["tiger"].damage, table["tiger"].at) == (3, (-190, 15))


def test_a_pause_beside_an_enemy_is_taken_back_when_the_figure_goes_on(start):
    table = start(NEAR).hands().hands(tiger=(-60, 0)).hands(tiger=(-200, -60))
    assert (table["crab"].damage, table["tiger"].at, table.session.state.turn) == (0, (-200, -60), 1)
    assert table.news[-1].notice == "I was wrong: blue's giant crab was not hit."


def test_a_turn_that_was_passed_in_silence_is_noticed_at_the_second_figure_to_move_again(start):
    table = start(APART).hands().hands(frog=(-400, 0), tiger=(-450, 300)).hands(frog=(-200, 0))
    assert table.calls == [("too_far", "frog")]
    table.hands(tiger=(-300, 300))
    assert (table.calls, table["frog"].at, table.session.state.turn) == ([], (-200, 0), 3)


def test_a_casualty_left_lying_about_stays_dead(start):
    table = start(NEAR).hands().hands(tiger=(-150, 116)).hands(wad=(-400, 300)).hands(wad=None).hands(wad=(0, 400))
    assert (table["wad"].state, table.to_act, table.calls, table.session.question) == ("slain", "red", [], None)


def test_a_frog_that_vanishes_within_reach_of_a_crane_was_slain(start):
    table = start(NEAR).hands().hands(frog=None)
    assert (table["frog"].state, table["crane"].damage, table.session.question) == ("slain", 0, None)


def test_a_vanishing_invents_no_approach_and_is_explained_when_the_attacker_comes_up(start):
    table = start(NEAR).hands().hands(wad=None)
    assert (table["wad"].state, table.played, table.session.question.figure) == ("standing", [], "wad")
    table.hands(tiger=(-150, 130))
    assert (table.played, table["wad"].state, table.calls, table.session.question) == (["attack"], "slain", [], None)


def test_a_kill_made_standing_still_may_begin_the_next_turn(start):
    lines = APART + "figure doomed red frog at 600 386 radius 12"
    table = start(lines).hands().hands(frog=(-400, 0)).hands(doomed=None)
    assert (table["doomed"].state, table.to_act, table["crab"].attacked) == ("slain", "blue", True)


def test_a_figure_lifted_and_put_back_has_not_died(start):
    table = start(NEAR).hands().hands(frog=None).hands(frog=(-145, -295))
    assert (table["frog"].state, table["frog"].acted) == ("standing", False)


def test_a_figure_presumed_dead_may_only_have_been_moved(start):
    table = start(NEAR).hands().hands(frog=None).hands(frog=(-60, -420))
    assert (table["frog"].state, table["frog"].at, table.played) == ("standing", (-60, -420), ["move"])
    assert table.news[-1].notice == "I was wrong: red's frog is still in the game."


@pytest.mark.parametrize(("answer", "state"), [("lifted", "standing"), ("slain", "slain"), ("ran away", "retreated")])
def test_any_other_vanishing_is_asked_about(start, answer, state):
    table = start(APART).hands().hands(tiger=None)
    assert table["tiger"].state == "standing"
    table.answer(answer)
    assert (table["tiger"].state, table.hands().session.question) == (state, None)


def test_the_question_lapses_when_the_figure_comes_back(start):
    table = start(APART).hands().hands(tiger=None).hands(tiger=(-480, 300))
    assert (table.session.question, table.played) == (None, ["move"])


def test_two_frogs_are_read_the_way_round_that_is_legal(start):
    table = start(APART + "figure twin red frog at -400 0 radius 12").hands()
    table.hands(doubts=(("frog", "twin"),), frog=(-200, 0), twin=(-420, 60))
    assert (table.calls, table["twin"].at, table.session.question) == ([], (-200, 0), None)


def test_two_readings_that_differ_are_asked_about(start):
    table = start(APART + "figure cub red crane at -600 200 radius 40").hands()
    table.hands(doubts=(("tiger", "cub"),), tiger=(-500, 300), cub=(-500, 200))
    table.answer("swap")
    assert (table["tiger"].at, table["cub"].at, table.ghosts) == ((-500, 200), (-500, 300), [])


def test_an_undo_leaves_a_ghost_and_is_not_read_again(start):
    table = start(APART).hands().hands(frog=(-400, 0))
    table.session.play(Undo())
    assert (table.hands().played, table.ghosts) == ([], ["frog"])
    assert (table.hands(frog=(-595, 0)).ghosts, table.played) == ([], [])


def test_a_tapped_move_is_followed_on_the_table(start):
    table = start(APART).hands()
    table.session.play(Move("frog", (-400, 0)))
    table.session.play(End())
    assert table.ghosts == ["frog"]
    assert (table.hands(frog=(-390, 10)).ghosts, table.to_act) == ([], "blue")


def test_a_table_found_out_of_place_is_tidied_or_accepted_and_never_read_as_moves(start):
    table = start(APART).hands(frog=(0, 0), crane=(300, 0), tiger=None).hands(crane=(400, 100))
    assert (table.played, table.ghosts) == ([], ["frog", "tiger", "crane"])
    table.hands(tiger=(-590, 300)).session.do(intents.AcceptTable())
    assert (table.played, table.ghosts, table["frog"].at) == ([], [], (0, 0))
    assert table.hands(frog=(0, 100)).played == ["move"]


def test_losing_the_camera_drops_its_calls(start):
    table = start(APART).hands().hands(frog=(-250, 0))
    table.session.do(intents.CameraLeft())
    assert (table.calls, table.ghosts) == ([], [])


def test_one_figure_a_turn(start):
    table = start(f"option turns figure\n{APART}").hands().hands(frog=(-500, 0)).hands(frog=(-400, 0))
    assert table.hands(tiger=(-500, 300)).calls == [("rule", "tiger")]
    assert (table.hands(tiger=(-600, 300), crane=(500, 0)).calls, table.to_act) == ([], "blue")


def test_the_last_blow_ends_the_game(start):
    table = start("figure t red tiger at 0 0 radius 40\nfigure f blue frog at 150 0 radius 12").hands()
    table.hands(t=(96, 0)).hands(f=None).hands(t=(400, 400))
    assert (table.session.state.outcome.winner, table.calls, table.session.question) == ("red", [], None)
