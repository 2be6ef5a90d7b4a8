"""The pond, the king and a limit on rounds, refereed from the table."""

POND = """
option mission pond
figure tiger red tiger at -200 0 radius 40
figure frog blue frog at 600 -400 radius 12
"""
KINGS = """
option mission king
figure king red frog at -300 0 radius 12 king
figure twin red frog at -300 60 radius 12
figure crab blue giant_crab at 400 0 radius 70 king
figure tiger blue tiger at 50 0 radius 40
"""


def test_a_player_who_sits_still_in_the_pond_holds_it_round_after_round(start):
    table = start(POND).hands().hands(tiger=(-50, 0))
    for y in (-160, 80, 320):
        table.hands(frog=(600, y))
    assert (table.calls, table.session.state.held, table.session.state.round) == ([], {"red": 2}, 3)


def test_the_first_move_after_the_last_round_ends_the_game(start):
    table = start(POND.replace("mission pond", "rounds 1")).hands().hands(tiger=(-50, 0)).hands(frog=(600, -200))
    assert table.session.state.outcome is None
    assert (table.hands(tiger=(100, 0)).session.state.outcome.how, table.calls) == ("count", [])


def test_an_attack_on_the_king_ends_the_game(start):
    table = start(KINGS).hands().hands(king=(-100, 0)).hands(tiger=(-47, 0))
    assert (table.session.state.outcome.winner, table.session.state.outcome.how) == ("blue", "king")


def test_a_king_that_may_have_been_mixed_up_with_a_plain_frog_is_asked_about(start):
    table = start(KINGS).hands().hands(doubts=[("king", "twin")], king=(-200, 25), twin=(-170, 35))
    assert table.session.question.text == "Is the marked frog the king?"
    table.answer("swap")
    assert table["king"].at == (-170, 35)
