"""Stop and count, a limit of rounds, the pond, the king, handicaps, gentle wounds and names."""

import pytest

from companion.rules import Figure, Game, Player, Setup, goal, name_of, orders, queries, result, tell
from companion.rules.notation.reading import Unstarted, play_file, read_game
from companion.rules.notation.writing import write_game
from companion.rules.setups import crowned, problems
from tests.rules.helpers import FINGERS, indignity, play, typed

GREEN = "player green finger 100"
POND, KING = "option mission pond", "option mission king"
SKIRMISH = (
    "game skirmish; player red; player blue; {}; figure a red at 0 0; figure b red at 0 99; figure c blue at 26 0"
)
ONE_DICE_ROUND = "dice red 3; dice blue 3; assign r 3; assign b 3; activate {}; end; activate {}; end"


def winner(game):
    return game.state.outcome and (game.state.outcome.winner or "draw")


def last(say, game):
    return say(game.states[-2], game.standing[-1])


def why_not(text):
    unstarted = play_file(typed(text), "test.game")
    assert isinstance(unstarted, Unstarted)
    return unstarted.why


@pytest.mark.parametrize(
    ("condition", "lost"),
    [("damage 3", 0), ("state slain", 5), ("state retreated", 5), ("endurance 0", 5), ("absent", 0)],
)
def test_a_count_charges_for_the_slain_fainted_and_retreated_but_not_for_wounds(condition, lost):
    figures = f"r red frog 0 0, t red tiger 0 300 {condition}, b blue crane 500 0, f blue frog 500 300 state slain"
    game = indignity(figures, "stop; stop!; end", "option throws on")
    assert queries.count_of(game.state, "red").lost == lost
    assert (winner(game), game.state.outcome.how) == ("blue" if lost else "red", "count")
    assert queries.strength(game.state, "red").left == (6 if condition == "damage 3" else 1)
    assert play(write_game(game)).state == game.state


def test_a_tie_for_fewest_is_a_draw_whoever_else_plays():
    figures = "r red frog 0 0, b blue frog 500 0, g green frog 0 500, h green frog 0 600 state slain"
    assert winner(indignity(figures, "stop", GREEN)) == "draw"


@pytest.mark.parametrize("leaving", ["concede green", "correct g state slain"])
def test_a_player_who_is_out_cannot_win_the_count(leaving):
    figures = "r red frog 0 0, s red tiger 0 99 state slain, b blue frog 500 0, c blue crane 500 99 state slain"
    assert winner(indignity(f"{figures}, g green frog 0 500", f"{leaving}; stop", GREEN)) == "blue"


def test_skirmish_counts_fighters_and_may_stop_in_any_phase():
    start = f"{SKIRMISH.format('')}; figure d blue at 300 0; start anywhere; dice red 1 2"
    assert winner(play(f"{start}; stop")) == "draw"
    strike = "dice blue 6 6; assign a 1; assign b 2; assign c 6; assign d 6; activate a; melee a c roll 6; stop"
    assert result(play(f"{start}; {strike}").state.outcome).endswith("red lost no fighters.")


def test_the_last_round_ends_after_the_last_player_who_is_left():
    figures, limit = "r red frog 0 0, b blue frog 500 0, g green frog 0 500", f"{GREEN}; option rounds 2"
    game = indignity(figures, "end; end; end; end; end", limit)
    assert (winner(game), queries.rounds_left(game.state)) == (None, 1)
    assert winner(indignity(figures, "end; end; end; end; end; concede green", limit)) == "draw"
    assert winner(indignity(figures, "concede red; end; end; end", limit)) is None
    assert winner(indignity(figures, "concede red; end; end; end; end", limit)) == "draw"


def test_the_last_round_of_dice_ends_with_its_last_activation():
    rounds = f"{ONE_DICE_ROUND.format('r', 'b')}; {ONE_DICE_ROUND.format('b', 'r')}; dice red 1!"
    game = indignity("r red frog 0 0, b blue frog 500 0", rounds, f"option rounds 2; {POND}", "dizzy-indignity")
    assert (winner(game), game.state.held, game.state.round) == ("red", {"red": 2}, 2)
    assert queries.rounds_left(game.state) == 0


def test_with_one_figure_a_turn_a_move_cannot_slip_past_the_last_round():
    moves = "move r to 9 0; move b to 490 0; move r to 20 0!; end"
    assert (
        winner(indignity("r red frog 0 0, b blue frog 500 0", moves, "option rounds 1; option turns figure")) == "draw"
    )


@pytest.mark.parametrize(
    ("red", "holder"),
    [("60 80", "red"), ("60 81", None), ("0 0 endurance 0", None), ("0 0 state slain", None)],
)
def test_only_standing_figures_with_their_centres_in_the_pond_hold_it(red, holder):
    figures = f"r red tiger {red}, s red frog -500 0, b blue frog 500 0"
    game = indignity(figures, "end; end", f"{POND}; option throws on")
    assert game.state.held == ({holder: 1} if holder else {})
    assert last(tell, game)[1] == ("Red holds the pond: 1 of 3." if holder else "Nobody holds the pond this round.")


def test_rounds_held_need_not_follow_one_another_and_undo_takes_one_back():
    figures = "r red frog -90 0, b blue frog 200 0"
    commands = "end; end;  end; move b to 90 0; end;  end; move b to 200 0; end;  end; end"
    game = indignity(figures, commands, POND)
    assert (winner(game), game.state.outcome.how, game.state.round) == ("red", "pond", 4)
    game = indignity(figures, f"{commands}; undo", POND)
    assert (winner(game), game.state.held, game.state.to_act) == (None, {"red": 2}, "blue")


def test_in_a_count_rounds_held_come_first_and_an_unfinished_round_is_not_held():
    figures = "r red frog 0 0, t red tiger -400 0 state slain, b blue frog 500 0"
    assert winner(indignity(figures, "end; stop", POND)) == "blue"
    assert winner(indignity(figures, "end; end; stop", POND)) == "red"
    assert winner(indignity(figures, "end; end", f"{POND}; option rounds 1")) == "red"


def test_the_last_army_standing_still_wins_the_pond():
    game = indignity("r red frog 0 0, b blue tiger 200 0", "end; end; end; attack b r", POND)
    assert (winner(game), game.state.outcome.how) == ("blue", "last_standing")


def test_the_pond_needs_positions_and_kings_do_not():
    armies = f"game indignity; {FINGERS}; option positions off; figure r red tiger king; figure b blue frog king"
    assert "where the figures are" in why_not(f"{armies}; {POND}; start")
    assert winner(play(f"{armies}; figure c blue crane; {KING}; start; attack r b")) == "red"


@pytest.mark.parametrize(("crowns", "fault"), [(("", ""), "no king"), (("king", "king"), "2 kings")])
def test_each_army_needs_exactly_one_king(crowns, fault):
    reds = "figure r red frog at 0 0 {}; figure s red frog at 0 99 {}".format(*crowns)
    assert fault in why_not(
        f"game indignity; {FINGERS}; {KING}; {reds}; figure b blue frog at 500 0 king; start anywhere"
    )


def test_a_crown_means_nothing_without_the_mission():
    assert winner(indignity("r red tiger 0 0, b blue frog 150 0 king, c blue frog 900 0", "attack r b")) is None


@pytest.mark.parametrize("deed", ["attack k c", "move k to -1850 0", "correct k state fainted"])
def test_a_king_that_is_slain_retreats_or_faints_loses_and_leaves_the_rest_standing(deed):
    figures = "k red frog -1700 0 king, t red tiger 0 0, c blue crane -1500 0 king"
    game = indignity(figures, deed, f"{KING}; option throws on")
    assert (winner(game), game.state.outcome.how, game.state.figures["t"].state) == ("blue", "king", "standing")


def test_a_group_stops_striking_when_its_own_king_falls():
    game = indignity("k red frog 0 99 king, t red tiger 0 0, c blue crane 150 0 king", "attack k,t c", KING)
    assert (winner(game), game.state.figures["c"].damage) == ("blue", 0)


def test_two_kings_that_faint_in_one_throw_fall_together():
    figures = "t red tiger 0 0, k red frog 66 39 king, b blue frog 82 0 king, c blue frog 900 0"
    throw, rules = "throw t b ccw 2 at 27 0", f"{KING}; option throws on"
    assert winner(indignity(figures, throw, rules)) == "draw"
    assert winner(indignity(f"{figures}, g green frog 0 900 king", throw, f"{rules}; {GREEN}")) == "green"


def test_with_three_players_a_kingless_army_leaves_and_play_goes_on():
    figures = "k red frog 0 0 king, t red tiger 0 400, c blue crane 150 0 king, g green frog 0 900 king"
    game = indignity(figures, "attack k c", f"{KING}; {GREEN}")
    assert (winner(game), game.state.to_act, game.state.figures["t"].state) == (None, "blue", "retreated")
    assert last(orders, game) == ["Toss red's frog king!", "Take all of red's figures off the table."]
    game = indignity(figures, "attack k c; concede red!; end; end; concede green", f"{KING}; {GREEN}")
    assert game.state.score == {"red": 0, "blue": 4, "green": 0}


def test_a_king_lost_in_its_own_activation_passes_the_go_on():
    figures = "k red frog 0 0 king, t red tiger 0 400, c blue crane 54 0 king, g green frog 0 900 king"
    dice = "dice red 1 2; dice blue 3; dice green 4; assign k 1; assign t 2; assign c 3; assign g 4"
    game = indignity(figures, f"{dice}; activate k; attack k c; activate c", f"{KING}; {GREEN}", "dizzy-indignity")
    assert (game.state.conceded, game.state.active) == (("red",), "c")


def test_a_position_whose_first_player_has_no_king_left_starts_with_the_next():
    figures = "k red frog 0 0 king state slain, t red tiger 0 400, c blue crane 150 0 king, g green frog 0 900 king"
    state = indignity(figures, "", f"{KING}; {GREEN}").state
    assert (state.to_act, state.figures["t"].state) == ("blue", "retreated")


def test_an_army_with_no_king_chosen_crowns_its_toughest():
    figures = (Figure("a", "A", "frog"), Figure("b", "A", "tiger"), Figure("c", "B", "crane"))
    figures += (Figure("d", "B", "frog", king=True), Figure("e", "B", "tiger", king=True))
    setup = crowned(Setup("indignity", (Player("A"), Player("B")), figures, {"mission": "king", "positions": "off"}))
    assert ([figure.id for figure in setup.figures if figure.king], problems(setup)) == (["b", "d"], [])
    assert queries.king_of(Game(setup).state, "B").id == "d"


def test_a_player_may_have_more_points_than_the_rest_or_fewer():
    text = (
        "game indignity; option positions off; option points 4; player A {}; player B; figure a A {}; figure b B frog"
    )
    assert play(text.format("points 5", "tiger") + "; start").setup.players[0].points == 5
    assert "3 is the most" in why_not(text.format("points 3", "crane") + "; start")
    assert "from 1 to" in why_not(text.format("points 0", "frog") + "; start")


def test_the_shortest_finger_may_be_everybodys_with_its_own_half():
    state = indignity("r red frog 0 0, b blue frog 500 0", "", "option shared_finger short").state
    assert queries.finger_of(state, "blue") == (80, 40)


@pytest.mark.parametrize(
    ("wounds", "told", "refold"),
    [
        ("gentle", ["Put a paper clip on Stripes.", "Lift blue's crane off the table."], []),
        (
            "crumple",
            [
                "Crumple one of Stripes's legs.",
                "Crumple two of blue's crane's wings.",
                "Take blue's crane off the table.",
            ],
            ["r", "b"],
        ),
    ],
)
def test_gentle_wounds_change_only_what_hands_do(wounds, told, refold):
    figures = "r red tiger 0 0 name Stripes, b blue crane 150 0, f blue frog 900 0 damage 1, c blue crane 900 300"
    game = indignity(figures, "attack r b", f"option wounds {wounds}")
    assert (last(orders, game), game.state.figures["b"].state) == (told, "slain")
    assert [figure.id for figure in queries.to_refold(game.state)] == refold


def test_names_are_kept_told_apart_and_never_shared_within_an_army():
    game = indignity("r red tiger 0 0 name King Kong king, b blue frog 500 0 king name king kong", "", KING)
    assert [name_of(game.state, each) for each in "rb"] == ["red's King Kong", "blue's king kong"]
    assert play(write_game(game)).state == game.state
    play(f"game indignity; {FINGERS}; figure r red frog at 0 0 name Bo; figure s red frog at 0 99 name BO!; "
         "figure b blue frog at 500 0; start anywhere")  # fmt: skip


def test_missions_are_for_folds_and_a_limit_of_rounds_is_not_for_dancers():
    play(SKIRMISH.format(f"{POND}!; option rounds 3 rounds; option wounds gentle!") + "; start anywhere")
    assert "no option" in problems(Setup("dizzy", (), (), {"rounds": "3"}))[0].why


def test_the_goal_names_the_mission_and_the_limit():
    setup = indignity("r red frog 0 0 king, b blue frog 500 0 king", "", f"{KING}; option rounds 5").setup
    assert "king" in goal(setup) and "After 5 rounds, whoever has lost the fewest points" in goal(setup)


def test_only_a_game_that_uses_a_family_rule_is_written_in_format_3(fixtures):
    plain = "r red frog 0 0, b blue frog 500 0"
    assert "format 1" in write_game(indignity(plain)) and "format 3" in write_game(indignity(plain, "stop"))
    played = read_game((fixtures / "formats" / "notation-3.game").read_bytes(), "sample")
    assert (played.refused, winner(played.game), played.game.state.figures["t"].name) == ([], "Mia", "Lady Stripes")
