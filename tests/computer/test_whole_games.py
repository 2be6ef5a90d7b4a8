"""Whole games on drawn set-ups, with every option, and the armies that the computer brings."""

from random import Random

import pytest

from benchmarks.players import play_out, player_at
from benchmarks.setups import any_setup
from companion.computer import LEVELS, choose_army
from companion.rules import RULESETS, Game, Player, Setup, built_in
from companion.rules.setups import lay_out, problems, roster_figures


@pytest.mark.slow
@pytest.mark.parametrize("name", RULESETS)
def test_games_end_and_nothing_is_refused(name):
    for seed in range(6):
        rng = Random(seed)
        game = Game(any_setup(name, rng))
        players = {player.name: player_at(rng.choice(list(LEVELS)), game, seed) for player in game.setup.players}
        assert play_out(game, players, rng, most=5000).state.outcome, seed


@pytest.mark.parametrize("name", RULESETS)
def test_its_armies_may_start(name):
    for seed, level in enumerate(LEVELS):
        players, figures = (Player("a", 70), Player("b", 70)), ()
        for player in players:
            army = choose_army(level, Setup(name, players, ()), built_in(), seed, {figure.kind for figure in figures})
            figures += roster_figures(player.name, army)
        assert problems(lay_out(Setup(name, players, figures))) == []


@pytest.mark.parametrize("points", [1, 4, 30, 61])
def test_it_spends_all_its_points(points):
    setup = Setup("indignity", (), (), {"points": str(points)})
    army = choose_army("hard", setup, built_in(), 0)
    assert sum(built_in().creatures[figure.kind].cost for figure in army) == points
