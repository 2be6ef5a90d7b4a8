"""Paper cannot be uncrumpled, so hands are told to harm it only for a blow that was seen or confirmed."""

import pytest

from companion.play import intents
from companion.rules.commands import Correct, End

FIGHT = """
figure bird red crane at -42 0 radius 40
figure crane blue crane at 40 0 radius 40
figure own red frog at -600 0 radius 12
figure rear blue tiger at 600 0 radius 40
"""
TIGERS = """
figure tiger red tiger at -42 0 radius 40
figure crane red crane at 40 220 radius 40
figure foe blue tiger at 40 0 radius 40
figure rear blue frog at 600 0 radius 12
"""


def orders(table):
    return [order.text for news in table.news for order in news.snapshot.orders]


@pytest.fixture
def inferred(start):
    """The crane is put back crumpled. If the other attacked it, that was struck back."""
    return start(FIGHT).hands().hands(crumpled=["crane"], crane=(48, 14))


def test_an_inferred_blow_that_would_order_harm_is_a_question_first(inferred):
    table = inferred
    assert (table.session.question.text, orders(table)) == ("Did red's crane attack blue's crane?", [])
    table.answer("Yes")
    assert table.news[-1].notice == "Crumple one of red's crane's wings."
    assert (table["bird"].damage, table["crane"].damage, table.session.question) == (1, 1, None)


@pytest.mark.parametrize("crumples", [True, False])
def test_hands_that_clear_a_victim_away_are_given_time_to_crumple_its_slayer(start, crumples):
    table = start(FIGHT.replace("red crane", "red tiger")).hands().hands(crane=None)
    assert (table["bird"].damage, table.session.question, orders(table)) == (1, None, [])
    table.hands(crumpled=["bird"], bird=(-50, 12)) if crumples else table.hands(own=(-500, 0))
    asked = table.session.question and table.session.question.text
    assert (asked, orders(table)) == (None if crumples else "Did red's tiger attack blue's crane?", [])


def test_saying_no_to_it_takes_the_blow_back(inferred):
    inferred.answer("No")
    assert (inferred["bird"].damage, inferred["crane"].damage, inferred.played) == (0, 0, [])
    assert (orders(inferred), inferred.ghosts, inferred.hands().session.question) == ([], [], None)


def test_an_inferred_blow_that_hands_have_carried_out_orders_nothing_and_asks_nothing(start):
    table = start(TIGERS).hands().hands(crumpled=["foe"], foe=(48, 14))
    assert (table["foe"].damage, orders(table), table.session.question) == (2, [], None)


@pytest.mark.parametrize("nudge", [(-42, 0), (-50, -6), (-56, 12)])
@pytest.mark.parametrize("together", [False, True])
@pytest.mark.parametrize("shows", [False, True])
def test_a_crane_that_joins_two_wounded_tigers_deals_one_indignity(start, nudge, together, shows):
    table = start(TIGERS).hands()
    table.session.play(Correct("tiger", damage=2), Correct("foe", damage=2))
    if not together:
        table.hands(crane=(40, 82))
    table.hands(crane=(40, 82), foe=(52, -14), tiger=nudge, crumpled=["foe"] * shows)
    assert (table["tiger"].damage, table["foe"].damage, table.played[2:]) == (2, 3, ["attack"])
    assert set(orders(table)) == {"Crumple one of blue's tiger's legs."}


def last_source(table):
    return table.journal.record(table.session.game_id).steps[-1].source


def test_the_log_marks_a_result_that_rests_on_a_guess_until_somebody_answers(start):
    table = start("figure tiger red tiger at -42 0 radius 40\nfigure crane blue crane at 40 0 radius 40").hands()
    table.hands(crane=None)
    assert (table.session.state.outcome.winner, last_source(table), orders(table)) == ("red", "guess", [])
    table.answer("Yes")
    assert (table.session.state.outcome.winner, last_source(table)) == ("red", "camera")


def test_a_result_that_was_seen_is_no_guess(start):
    table = start("figure t red tiger at 0 0 radius 40\nfigure f blue frog at 150 0 radius 12").hands().hands(t=(96, 0))
    assert last_source(table) == "camera"


def correct(table, words):
    table.session.do(intents.Correct(next(text for text in table.session.snapshot.corrections if words in text)))
    return table


def test_that_was_wrong_offers_to_take_back_a_blow(start):
    table = correct(start(TIGERS).hands().hands(crane=(40, 82)), "Red's crane did not attack")
    assert (table["foe"].damage, table["crane"].at, table.ghosts, table.calls) == (0, (40, 82), [], [])


def test_that_was_wrong_offers_a_blow_that_left_no_sign(start):
    table = correct(start(TIGERS).hands(), "Red's tiger attacked blue's tiger")
    assert (table["foe"].damage, orders(table)[-1]) == (2, "Crumple two of blue's tiger's legs.")


def test_that_was_wrong_gives_back_a_turn_that_a_bump_took(start):
    table = correct(start(FIGHT).hands().hands(own=(-400, 0)).hands(rear=(480, 0)), "only bumped")
    assert (table.to_act, table.played, table["rear"].at, table.ghosts) == ("red", ["move"], (480, 0), [])


def test_under_gentle_wounds_a_figure_that_gets_its_clip_has_not_moved(start):
    table = start(f"option wounds gentle\n{TIGERS.replace('-42 0', '-400 0')}").hands().hands(crane=(40, 82))
    assert orders(table) == ["Put a paper clip on blue's tiger."]
    table.hands(foe=(46, -8)).hands(rear=(450, 0))
    assert (table.played, table["foe"].damage, table.session.question) == (["attack", "end", "move"], 1, None)


@pytest.mark.parametrize("by_tap", [False, True])
def test_under_gentle_wounds_a_standing_attack_may_leave_no_sign_and_is_asked_about(start, by_tap):
    table = start(f"option wounds gentle\n{TIGERS}").hands().hands(crane=(-100, 250))
    if by_tap:
        table.session.play(End())
    question = table.hands(rear=(450, 0)).session.question
    assert (question.text, question.answers) == ("Did red's tiger attack blue's tiger?", ("No", "Yes"))
    table.answer("Yes")
    assert (table["foe"].damage, table.news[-1].notice) == (2, "Put two paper clips on blue's tiger.")


def test_a_figure_that_leaves_a_fight_by_its_own_play_was_not_hit_first(start):
    table = start(TIGERS).hands().hands(crane=(40, 330)).hands(foe=(-42, -82))
    assert (table["foe"].damage, table["tiger"].damage, table.to_act) == (0, 2, "blue")


def test_a_frog_is_not_called_while_its_twin_may_have_made_the_move(start):
    frogs = "figure a red frog at -500 0 radius 12\nfigure b red frog at -250 0 radius 12\n"
    table = start(frogs + "figure rear blue tiger at 600 0 radius 40").hands().hands(a=(-50, 0), hidden=["b"])
    assert table.calls == []
    assert table.hands(b=(-310, 40)).calls == []
    assert sorted(table[name].at for name in "ab") == [(-310, 40), (-50, 0)]


def test_nor_while_its_twin_may_have_been_pushed_on(start):
    frogs = "figure a red frog at -500 60 radius 12\nfigure b red frog at -400 0 radius 12\n"
    table = start(frogs + "figure rear blue tiger at 600 0 radius 40").hands().hands(b=(-250, 0))
    assert table.hands(a=(-190, 0), hidden=["b"]).calls == []
    assert table.hands(a=(-280, 60), b=(-190, 0)).calls == []


def test_it_is_called_once_the_twin_shows_unmoved(start):
    frogs = "figure a red frog at -700 0 radius 12\nfigure b red frog at -250 0 radius 12\n"
    table = start(frogs + "figure rear blue tiger at 600 0 radius 40").hands().hands(a=(-50, 0), hidden=["b"])
    assert len(table.hands().calls) == 1


def test_a_standing_kill_asks_nothing_when_the_killer_has_been_handled_too(start):
    table = start(FIGHT.replace("bird red crane", "bird red tiger")).hands().hands(crane=None, bird=(-50, 4))
    assert (table["crane"].state, table["bird"].damage, table.session.question) == ("slain", 1, None)


def test_a_guess_is_not_asked_about_while_a_hand_is_on_the_figure_that_it_harmed(start):
    table = start(FIGHT).hands().hands(crumpled=["crane"], crane=(48, 14), hidden=["bird"])
    assert (table["bird"].damage, table.session.question) == (1, None)
    assert table.hands().session.question.text == "Did red's crane attack blue's crane?"


def test_a_blow_that_hands_carried_out_is_not_asked_about_when_its_victim_is_hit_again(start):
    table = start(TIGERS.replace("40 220", "40 150")).hands().hands(crumpled=["foe"], foe=(48, 14))
    table.hands(crane=(48, 95))
    assert (table["foe"].damage, table.session.question) == (3, None)


def test_a_guess_that_has_been_asked_about_stays_asked_while_a_hand_passes(start):
    table = start(FIGHT).hands().hands(crumpled=["crane"], crane=(48, 14))
    question = table.session.question
    assert question.text == "Did red's crane attack blue's crane?"
    assert table.hands(hidden=["bird"]).session.question == question


def test_a_doubt_that_has_been_asked_about_stays_asked_while_a_hand_passes(start):
    table = start(f"option wounds gentle\n{TIGERS}").hands().hands(crane=(-100, 250)).hands(rear=(450, 0))
    question = table.session.question
    assert question.answers == ("No", "Yes")
    assert table.hands(hidden=["foe"]).session.question == question
