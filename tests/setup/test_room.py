"""Fitting a game to a small table."""

import pytest
import shapely
from msgspec.structs import replace

from companion.rules import Figure, Player, built_in, options
from companion.rules.setups import lay_out, problems
from companion.setup import armies
from companion.setup.draft import SetupDraft


def field(length_mm, width_mm):
    return tuple(shapely.box(-length_mm / 2, -width_mm / 2, length_mm / 2, width_mm / 2).exterior.coords[:-1])


def family(*fingers_mm):
    return SetupDraft(players=[Player(name, mm) for name, mm in zip(("Ada", "Bo"), fingers_mm, strict=True)])


@pytest.mark.parametrize("fingers_mm", [(60, 95), (80, 88), (58, 62)])
@pytest.mark.parametrize("size_mm", [(600, 400), (400, 600), (800, 600), (1200, 800), (1800, 900)])
def test_the_offered_armies_have_room_and_start_apart(size_mm, fingers_mm):
    draft = family(*fingers_mm)
    armies.fill_armies(draft, built_in(), field(*size_mm))
    setup = lay_out(draft.setup(built_in(), field(*size_mm)))
    assert len(setup.figures) == 14 and problems(setup) == []
    assert options.number(setup, "deploy") >= 2.5


def test_a_small_table_gets_the_short_finger_and_a_large_one_the_usual_game():
    small, large = (family(60, 95).setup(built_in(), field(*size)).options for size in ((600, 400), (1800, 900)))
    assert (small["shared_finger"], small["deploy"], small["points"]) == ("short", "3", "15")
    assert (large["shared_finger"], large["deploy"], large["points"]) == ("on", "6", "30")


def test_a_rematch_on_another_table_is_fitted_afresh_and_keeps_its_handicap():
    draft, again = family(60, 95), SetupDraft()
    draft.extra["ada"] = 5
    small = draft.setup(built_in(), field(600, 400))
    again.repeat(small)
    large = again.setup(built_in(), field(1800, 900))
    assert (small.players[0].points, large.players[0].points, large.options["deploy"]) == (20, 35, "6")


@pytest.mark.parametrize(
    ("size_mm", "x_mm", "ring"), [((1200, 800), 330, "4"), ((1200, 800), 90, "3"), ((1800, 900), 330, "6")]
)
def test_on_a_small_table_the_ring_gives_way_to_armies_that_are_a_safe_way_apart(size_mm, x_mm, ring):
    draft = family(80, 80)
    figures = (Figure("a", "Ada", "crane", (-x_mm, 0)), Figure("b", "Bo", "crane", (500, 0)))
    setup = draft.fitted(replace(draft.setup(built_in(), field(*size_mm)), figures=figures))
    draft.repeat(setup)
    assert setup.options["deploy"] == ring and "deploy" not in draft.options


def test_what_the_players_chose_stands_if_there_is_room():
    draft = family(60, 95)
    draft.options.update(points="40", shared_finger="on", deploy="6")
    chosen = draft.setup(built_in(), field(600, 400)).options
    assert (chosen["points"], chosen["shared_finger"], chosen["deploy"]) == ("40", "on", "2")
