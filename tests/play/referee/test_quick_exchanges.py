"""With few figures left, turns are short, and several go by before the table settles."""

from companion.play.referee.change import Evidence
from companion.play.referee.readings import rank
from companion.play.referee.story import Story
from companion.vision import Tracked

DUEL = """
figure tiger red tiger at -150 0 radius 40
figure foe blue tiger at 42 0 radius 40
"""
REARS = """
figure own red crane at -600 300 radius 40
figure rear blue crane at 600 300 radius 40
"""


def after_one_blow(start, figures):
    return start(figures).hands().hands(tiger=(-39, 0)).hands(crumpled=["foe"], foe=(44, 12))


def test_a_figure_that_is_taken_off_may_have_struck_first(start):
    table = after_one_blow(start, DUEL + REARS).hands(crumpled=["tiger"], tiger=(-40, 20), foe=None)
    assert table.played == ["attack", "end", "attack", "end", "attack"]
    assert (table["tiger"].damage, table["foe"].state) == (2, "slain")


def test_a_crumpling_that_shows_with_the_last_blow_is_no_reason_to_doubt_the_win(start):
    table = after_one_blow(start, DUEL).hands(crumpled=["tiger"], tiger=(-40, 20), foe=None)
    assert (table.session.state.outcome.winner, table["tiger"].damage) == ("red", 2)


def test_each_new_table_that_lacks_a_figure_makes_it_less_likely_to_be_only_overlooked(start):
    state = start(DUEL + REARS).session.state
    table = {f.id: Tracked(f.id, f.player, f.kind, f.at, ()) for f in state.figures.values()}
    story, without = Story(state, table, {name: name for name in table}), {n: table[n] for n in table if n != "rear"}
    first = rank([story], Evidence(without))[0]
    assert first.missing() == ["rear"]
    assert rank([first], Evidence(without))[0].cost > first.cost
    assert rank([first], Evidence(without, is_new=False))[0].cost == first.cost


def test_a_second_move_is_given_its_own_turn_once_the_enemy_plays_twice_running(start):
    table = start(DUEL.replace("-150", "-400").replace("at 42", "at 400")).hands().hands(tiger=(-330, 0))
    table.hands(tiger=(-270, 0), foe=(250, 0))
    assert table.played == ["move", "adjust", "end", "move"]
    assert table.hands(foe=(100, 0)).played == ["move", "end", "move", "end", "move", "end", "move"]
