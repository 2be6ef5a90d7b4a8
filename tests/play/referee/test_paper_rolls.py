"""Bumps and knocks are nobody's move."""

import random

import pytest

from companion.play import intents
from companion.rules.commands import End
from companion.vision import Sighting, Tracked

ARMIES = """
figure tiger red tiger at -400 0 radius 40
figure crane red crane at -400 200 radius 40
figure wad red frog at -400 -200 radius 12
figure frog blue frog at 300 0 radius 12
figure crab blue giant_crab at 400 250 radius 70
figure rear blue crane at 400 -250 radius 40
"""
MELEE = """
figure tiger red tiger at -42 0 radius 40
figure crane red crane at -42 150 radius 40
figure wad red frog at -14 -150 radius 12
figure foe blue tiger at 40 0 radius 40
figure bird blue crane at 40 150 radius 40
figure frog blue frog at 12 -150 radius 12
"""


def bumped(start):
    table = start(ARMIES).hands().hands(tiger=(-250, 0)).hands(frog=(250, 0))
    assert table.to_act == "blue"
    return table


def test_a_bumped_enemy_costs_no_turn_when_the_first_player_carries_on(start):
    table = bumped(start).hands(crane=(-260, 200))
    assert (table.played, table.session.state.turn, table["frog"].at) == (["move", "move"], 1, (250, 0))
    assert "still red's turn" in table.news[-1].notice
    assert table.hands(tiger=(-100, 0)).calls == [("too_far", "tiger")]


@pytest.mark.parametrize("to", [(250, 0), (260, 30), (150, 40)])
def test_putting_a_bumped_enemy_back_takes_the_turn_back(start, to):
    table = start(ARMIES).hands().hands(tiger=(-250, 0)).hands(frog=to).hands(frog=(305, 4))
    assert (table.played, table.to_act, table["frog"].at, table.session.question) == (["move"], "red", (305, 4), None)
    assert table.hands(tiger=(-100, 0)).calls == [("too_far", "tiger")]


def test_a_short_move_is_a_turn_if_the_first_player_then_moves_the_same_figure_again(start):
    table = bumped(start).hands(tiger=(-100, 0))
    assert (table.calls, table.session.state.turn) == ([], 3)


@pytest.mark.parametrize("lines", [ARMIES, MELEE], ids=["apart", "fighting"])
@pytest.mark.parametrize("shift", [(30, 0), (-21, 21), (0, -55), (110, 0)])
def test_a_knock_to_every_figure_is_no_move_and_no_blow(start, lines, shift):
    table, chance = start(lines).hands(), random.Random(0)
    table.session.play(End())
    places = {
        n: tuple(round(a + b + chance.uniform(-3, 3)) for a, b in zip(at, shift, strict=True))
        for n, at in table.lying.items()
    }
    table.hands(crumpled=["tiger", "crane"], **places)
    assert (table.played, table.calls, table.session.question, table.ghosts) == (["end"], [], None, [])
    assert {name: table[name].at for name in places} == places


def test_a_draught_that_scatters_figures_every_way_is_no_move(start):
    table = start(ARMIES).hands().hands(tiger=(-250, 0))
    table.hands(wad=(-360, -190), frog=(330, 30), crane=(-400, 240), rear=(370, -280))
    assert (table.played, table.to_act, table.calls) == (["move"], "red", [])


def test_a_move_made_in_the_same_reach_as_a_knock_still_counts(start):
    table = start(ARMIES).hands()
    table.hands(**{n: (x + 30, y) for n, (x, y) in table.lying.items()} | {"tiger": (-260, 0)})
    assert (table.played, table["tiger"].acted, table["crane"].acted) == (["move"], True, False)


def test_a_move_is_measured_from_where_a_knock_in_the_same_reach_left_it(start):
    table = start(ARMIES).hands()
    table.hands(**{n: (x + 50, y) for n, (x, y) in table.lying.items()} | {"wad": (-115, -200)})
    assert (table.played, table.calls, table["wad"].at) == (["move"], [], (-115, -200))


def test_a_row_that_is_knocked_along_itself_has_not_moved_though_the_camera_mixes_it_up(start):
    row = "".join(f"figure f{n} red frog at {-300 + 40 * n} -100 radius 12\n" for n in range(4))
    table = start(ARMIES + row).hands()
    slid = {n: (x + 36, y) for n, (x, y) in table.lying.items()}
    table.hands(**slid | {f"f{n}": slid[f"f{(n - 1) % 4}"] for n in range(4)})
    assert (table.played, table.calls, table["f0"].at) == ([], [], slid["f0"])


def frogs(count):
    rows = [f"figure f{n} red frog at {-900 + n // 10 * 30} {n % 10 * 30} radius 12" for n in range(count)]
    return "\n".join([*rows, "figure crab blue giant_crab at 600 0 radius 70"])


@pytest.mark.parametrize(("length_mm", "calls"), [(200, 0), (480, 60)])
def test_a_block_of_frogs_is_judged_frog_by_frog(start, length_mm, calls):
    table = start(frogs(60)).hands()
    table.hands(**{n: (x + length_mm, y) for n, (x, y) in table.lying.items() if n != "crab"})
    assert (len(table.calls), table.played) == (calls, ["move"] * (60 - calls))


@pytest.mark.parametrize(("error_mm", "calls"), [(3, [("too_far", "wad")]), (15, [])])
def test_the_benefit_of_the_doubt_is_wider_where_the_camera_is_unsure(start, error_mm, calls):
    table = start(ARMIES)
    table.error_mm = error_mm
    assert table.hands().hands(wad=(-130, -200)).calls == calls


def test_a_figure_turned_on_the_spot_is_recorded_as_it_now_lies(start):
    table = start("figure tiger red tiger at 0 0 radius 40\nfigure foe blue tiger at 400 0 radius 40").hands()
    lengthways = ((-60.0, -15.0), (60.0, -15.0), (60.0, 15.0), (-60.0, 15.0))
    pieces = Tracked("tiger", "red", "tiger", (0, 0), lengthways, pose=1), Tracked("foe", "blue", "tiger", (400, 0), ())
    table.session.do(intents.SeeFigures(Sighting(0.0, pieces), source=intents.CAMERA))
    assert (set(table["tiger"].outline_mm), table.played) == (set(lengthways), [])


def test_a_fold_that_topples_after_an_enemy_stopped_well_short_of_it_was_not_hit(start):
    table = start(ARMIES + "figure foe blue tiger at -160 0 radius 40")
    table.error_mm = 3
    table.hands().hands(tiger=(-276, 0)).hands(crumpled=["foe"], foe=(-160, 15)).hands(rear=(300, -250))
    assert (table.played, table["foe"].damage) == (["move", "end", "move"], 0)
