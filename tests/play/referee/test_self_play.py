"""A few of the sloppy games of benchmarks/refereeing.py."""

import pytest

from benchmarks.refereeing import KINDS, simulate
from benchmarks.sloppy.hands import Habits
from companion.play.referee import costs
from scripts.fit_costs import Guided, fitted


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_sloppy_games_are_recorded_rightly(kind):
    counts = simulate(kind, range(6 if kind == "indignity" else 1))
    assert counts["plays"] > 50
    assert counts["wrong"] <= 0.01 * counts["plays"]
    assert (counts["wrong_winner_unasked"], counts["missed_calls"]) == (0, 0)


@pytest.mark.slow
def test_fitting_finds_its_way_back_from_a_wrong_cost(monkeypatch):
    monkeypatch.setattr(costs, "MOVE", 6.0)
    assert fitted(Guided(0, Habits()).examples())["MOVE"] < 5.8
