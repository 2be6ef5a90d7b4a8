"""The computer's words single out a figure, and lead a hand to its spot."""

import pytest

from companion.computer.directions import singled_out, way
from companion.rules.notation.reading import read_game

GAME = b"""game indignity
player red finger 80
player blue finger 80
figure t red tiger at -400 0
figure r1 red frog at 300 300
figure r2 red frog at -400 -300
figure c blue crane at 300 0
figure f1 blue frog at 100 -200
figure f2 blue frog at 140 -200
figure f3 blue frog at 500 100
start anywhere"""


@pytest.fixture
def state():
    return read_game(GAME, "test.game").game.state


@pytest.mark.parametrize(
    ("end", "words"),
    [
        ((140, 0), "2 fingers towards your tiger"),
        ((420, 0), "a finger and a half away from your tiger"),
        ((300, 80), "a finger towards your nearest frog"),
    ],
)
def test_the_landmark_is_what_lies_that_way(state, end, words):
    assert way(state, ["c"], (300, 0), end, "blue") == words


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["c"], "my crane"),
        (["f1", "f2", "f3"], "my 3 frogs"),
        (["f1", "f2"], "my 2 frogs nearest your tiger"),
        (["f3"], "my frog at the back"),
        (["f2"], "one of my frogs"),
    ],
)
def test_like_figures_are_told_apart_where_they_can_be(state, names, words):
    assert singled_out(state, names, "blue") == words
