"""Later tables put earlier readings right, and a gap in the watching loses no turn."""

import pytest
from msgspec.structs import replace

from companion.play import intents
from companion.play.session import Session
from companion.rules.commands import Correct, End
from companion.rules.events import Overruled
from companion.setup.reserves import with_reserves
from tests.play.referee.test_indignity_by_camera import APART, NEAR

FROGS = """
figure a red frog at -300 0 radius 12
figure b red frog at -300 60 radius 12
figure tiger blue tiger at -150 0 radius 40
figure rear blue crane at 700 0 radius 40
"""


def lying(table, player):
    return sorted(f.at for f in table.session.state.figures.values() if f.player == player and f.on_table)


def test_a_frog_missed_beside_its_victim_is_found_a_turn_later(start):
    table = start(NEAR.replace("-150 -300", "-150 -150")).hands().hands(frog=None).hands(rear=(600, 0))
    assert table["frog"].state == "slain"
    table.hands(frog=(-5, -55))
    assert (table["frog"].state, table["crab"].damage, table.played) == ("standing", 1, ["attack", "end", "move"])


def test_what_is_only_played_again_is_not_announced_again(start):
    table = start(NEAR).hands().hands(frog=None).hands(tiger=(-52, 0)).hands(frog=(-150, -300))
    assert (table.news[-1].actions, table.news[-1].revised, table.played) == ((), True, ["attack"])


def test_a_move_that_was_hidden_until_the_next_turn_belongs_to_its_own(start):
    table = start(APART).hands().hands(tiger=(-500, 300), hidden=["frog"]).hands(crane=(450, 0), hidden=["frog"])
    table.hands(frog=(-400, 0))
    assert (table.played, table.to_act) == (["move", "move", "end", "move"], "blue")


def test_taps_are_kept_when_the_past_is_read_again(start):
    table = start(NEAR).hands().hands(frog=None)
    table.session.play(End())
    table.hands(frog=(-150, -300))
    assert (table["frog"].state, table.to_act, table.played) == ("standing", "blue", ["end"])


def test_a_tossed_body_does_not_take_a_living_frog_s_place(start):
    table = start(FROGS.replace("tiger at -150", "tiger at -140")).hands()
    table.session.play(End())
    table.hands(tiger=(-250, -20))
    assert table["a"].state == "slain"
    table.hands(a=(-150, 160), b=(-620, 250))  # The camera has the two the wrong way round.
    assert (lying(table, "red"), table.calls, table.session.question) == ([(-150, 160)], [], None)


def test_one_move_and_a_nudge_is_not_two_moves_and_is_not_asked_about(start):
    table = start(FROGS).hands().hands(doubts=[("a", "b")], a=(-300, 68), b=(-300, 200))
    assert (table.played, lying(table, "red"), table.session.question) == (["move"], [(-300, 68), (-300, 200)], None)


@pytest.fixture
def frog_in_reserve(start):
    table = start(APART)
    setup = table.session.game.setup
    setup = with_reserves(replace(setup, figures=setup.figures[1:]), {"red": ("frog", "tiger")})
    table.session = Session.start(setup, table.journal)
    table.session.listen(table.news.append)
    del table.lying["frog"]
    return table


def test_a_reserve_that_is_in_view_at_the_first_look_joins(frog_in_reserve):
    table = frog_in_reserve.hands(**{"red-frog-1": (-600, 0)})
    assert (table["red-frog-1"].state, table["red-frog-1"].at, table.ghosts) == ("standing", (-600, 0), [])


def test_a_figure_hidden_at_deployment_joins_when_it_shows(frog_in_reserve):
    table = frog_in_reserve
    assert table.hands().hands(tiger=(-500, 300)).session.question is None
    table.hands(**{"red-frog-1": (-600, 0)})
    assert (table["red-frog-1"].state, table["red-frog-1"].at) == ("standing", (-600, 0))
    assert "joins the game" in table.news[-1].notice
    assert table.hands(**{"red-frog-1": (-400, 0)}).played[-1] == "move"


@pytest.fixture
def resumed(start):
    """Red has moved its frog. With the app shut, red moved its tiger, and blue played a whole turn."""
    table = start(APART).hands().hands(frog=(-400, 0))
    table.session = Session.resume(table.session.game_id, table.journal)
    return table.hands(tiger=(-460, 300), crane=(440, 0), crab=(520, 300))


def test_the_turns_played_while_the_app_was_shut_are_offered(resumed):
    question = resumed.session.question
    assert "red made 1 move, then blue made 2 moves" in question.text
    assert (resumed.played, len(resumed.ghosts), question.answers[question.yes]) == (["move"], 3, "Yes, catch up")


@pytest.mark.parametrize("how", ["accept", "answer", "play on"])
def test_catching_up_loses_no_turn_and_overrules_nothing(resumed, how):
    if how == "accept":
        resumed.session.do(intents.AcceptTable())
    elif how == "answer":
        resumed.answer("Yes")
    resumed.hands(frog=(-200, 0)).hands(tiger=(-320, 300))
    assert resumed.played == ["move", "move", "end", "move", "move", "end", "move", "move"]
    assert (resumed.calls, resumed.ghosts, resumed.session.question) == ([], [], None)
    assert not any(isinstance(event, Overruled) for action in resumed.session.game.actions for event in action.events)


def test_figures_that_are_put_back_instead_were_never_played(resumed):
    resumed.hands(tiger=(-600, 300)).hands(crane=(600, 0), crab=(600, 300))
    assert (resumed.played, resumed.ghosts, resumed.to_act) == (["move"], [], "red")


def test_a_camera_that_was_unplugged_for_two_rounds_catches_up(start):
    table = start(APART).hands().hands(after_gap=True, frog=(-150, 0), tiger=(-500, 300), crane=(450, 0))
    assert (table.calls, table["frog"].at, table.session.state.turn) == ([], (-150, 0), 3)


def test_a_figure_that_is_crumpled_and_plays_on_was_less_hurt_than_the_record_had_it(start):
    table = start(NEAR).hands()
    table.session.play(Correct("crab", damage=6))
    table.hands(tiger=(-52, 0)).hands(crumpled=["crab"], crab=(72, 12))
    assert table["crab"].state == "slain"
    table.hands(crumpled=["tiger"], tiger=(-40, 20))
    assert (table["crab"].state, table["crab"].damage, table["tiger"].damage) == ("standing", 7, 3)


def test_a_frog_that_shows_too_far_was_mixed_up_with_one_that_moved_while_it_was_hidden(start):
    frogs = "figure a red frog at -300 0 radius 12\nfigure b red frog at -390 20 radius 12\n"
    table = start(frogs + "figure c red tiger at 0 300 radius 40\nfigure rear blue tiger at 600 0 radius 40").hands()
    table.hands(hidden=["b"]).hands(hidden=["b", "c"]).hands(a=(-170, 60), hidden=["b"]).hands(b=(-90, -20))
    assert (table.calls, table.played, table.to_act) == ([], ["move"] * 2, "red")


def test_frogs_that_show_one_by_one_from_under_a_hand_are_told_apart_together(start):
    """Each is in reach of the next one's place, and the camera names them the wrong way round."""
    frogs = "".join(
        f"figure {name} red frog at {x} 0 radius 12\n" for name, x in zip("abc", (-400, -300, -200), strict=True)
    )
    table = start(frogs + "figure rear blue tiger at 600 0 radius 40").hands()
    table.hands(a=(30, 0), hidden=["b", "c"]).hands(b=(-170, 30), hidden=["c"]).hands(c=(-70, -30))
    assert (table.calls, table.played, table.to_act) == ([], ["move"] * 3, "red")


def test_a_body_that_was_piled_from_under_a_hand_is_not_taken_for_a_second_victim(start):
    frogs = "figure a red frog at -150 0 radius 12\nfigure b red frog at -200 60 radius 12\n"
    frogs += "figure c red frog at -600 0 radius 12\n"
    table = start(frogs + "figure crane blue crane at 0 0 radius 40").hands().hands(a=(-53, 0))
    table.hands(b=(400, 300), hidden=["a"], doubts=[("a", "b")]).hands(a=(-80, 150))
    assert lying(table, "red") == [(-600, 0), (-80, 150)]


def test_a_body_that_is_tossed_back_is_not_taken_for_a_frog_that_set_off_for_a_far_enemy(start):
    frogs = "figure a red frog at -150 0 radius 12\nfigure b red frog at -180 -70 radius 12\n"
    foes = "figure crane blue crane at 0 0 radius 40\nfigure far blue tiger at -140 -420 radius 40"
    table = start(frogs + foes).hands().hands(a=(-53, 0))
    table.hands(b=(-280, 40), hidden=["a"], doubts=[("a", "b")]).hands(a=(-155, -280))
    assert lying(table, "red") == [(-155, -280)]


def test_a_frog_that_goes_past_one_enemy_to_another_is_not_taken_for_a_tossed_body(start):
    frogs = "figure a red frog at -150 0 radius 12\nfigure b red frog at -100 -90 radius 12\n"
    foes = "figure crane blue crane at 0 0 radius 40\nfigure far blue tiger at 500 -200 radius 40"
    table = start(frogs + foes).hands().hands(a=(-53, 0)).hands(a=(120, -130), b=(-260, -200))
    assert lying(table, "red") == [(120, -130)]


def test_pieces_that_were_in_one_hand_are_told_apart_by_how_they_look_once_they_show(start):
    pair = "figure frog red frog at -300 0 radius 12\nfigure crane red crane at -300 90 radius 40\n"
    table = start(pair + "figure c red tiger at 0 300 radius 40\nfigure rear blue tiger at 600 0 radius 40").hands()
    table.hands(c=(100, 300), hidden=["frog", "crane"], doubts=[("frog", "crane")])
    table.hands(frog=(-160, 10), crane=(-170, 90))
    assert (table.played, table.session.question) == (["move"] * 3, None)


def with_a_frog_let_be(start, rounds):
    """Red's frog `a` goes aside, and lies there while `b` plays on and is then slain."""
    table = start(FROGS).hands().hands(a=(-450, -150))
    for number in range(1, rounds + 1):
        table.hands(rear=(700 - 100 * number, 0)).hands(b=(-300, 60 + 70 * (number % 2)))
    return table.hands(tiger=(-255, table.lying["b"][1] - 28), b=None)


def test_a_last_survivor_that_was_moved_once_and_let_be_may_be_a_body(start):
    table = with_a_frog_let_be(start, rounds=2)
    assert (table["b"].state, table.session.question.figure) == ("slain", "a")
    table.answer("No, slain")
    assert table.session.state.outcome.winner == "blue"


def test_a_last_survivor_is_asked_about_only_once_and_not_if_it_played_lately(start):
    assert with_a_frog_let_be(start, rounds=1).session.question is None
    table = with_a_frog_let_be(start, rounds=2)
    table.answer("Yes")
    assert table.hands(rear=(400, 0)).session.question is None
