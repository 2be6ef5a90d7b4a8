"""With few figures left, turns are short, and several go by before the table settles."""

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.observed import Observation
from companion.play.referee.search.ranking import rank
from companion.play.referee.taps import as_meant
from companion.rules.commands import Attack, Seen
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
    hypothesis, without = (
        Hypothesis(state, table, {name: name for name in table}),
        {n: table[n] for n in table if n != "rear"},
    )
    first = rank([hypothesis], Observation(without))[0]
    assert first.missing() == ["rear"]
    assert rank([first], Observation(without))[0].cost > first.cost
    assert rank([first], Observation(without, is_new=False))[0].cost == first.cost


def test_a_second_move_is_given_its_own_turn_when_the_enemy_has_played_too(start):
    table = start(DUEL.replace("-150", "-400").replace("at 42", "at 400")).hands().hands(tiger=(-330, 0))
    table.hands(tiger=(-270, 0), foe=(250, 0))
    assert table.hands(foe=(100, 0)).played == ["move", "end", "move", "end", "move", "end", "move"]


def test_a_frog_set_down_where_a_body_lay_is_not_taken_for_the_body(start):
    lines = "figure a red frog at -150 0 radius 12\nfigure b blue frog at 0 0 radius 12\n"
    table = start(lines + "figure c blue frog at 150 0 radius 12" + REARS).hands().hands(a=(-24, 0))
    table.hands(c=(330, -330))  # To the camera, the body has stayed and the other frog has gone a long way.
    assert (table["c"].at, table["a"].state, table.calls) == ((0, 0), "slain", [])


def test_a_tap_is_carried_over_to_a_hypothesis_in_which_the_pieces_are_swapped(start):
    state = start(DUEL + "figure cub red tiger at -150 200 radius 40").session.state
    shown = Hypothesis(state, {}, {"tiger": "one", "cub": "two", "foe": "three"})
    swapped = shown.but(labels={"tiger": "two", "cub": "one", "foe": "three"})
    assert as_meant(Seen(Attack(("tiger",), "foe")), shown, swapped) == Seen(Attack(("cub",), "foe"))
