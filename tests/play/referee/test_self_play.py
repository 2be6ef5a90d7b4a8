"""A few of the sloppy games of benchmarks/refereeing.py."""

import pytest

from benchmarks.refereeing import simulate
from companion.play.referee.model import NEVER, Prior


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["indignity", "three-players", "skirmish", "dizzy-indignity"])
def test_sloppy_games_are_recorded_rightly(kind):
    counts = simulate(kind, range(1))
    assert counts["plays"] > 40
    assert counts["wrong"] <= 0.05 * counts["plays"]


@pytest.mark.slow
def test_the_simulator_notices_a_referee_that_is_wrong(monkeypatch):
    monkeypatch.setattr(Prior, "PLAY", NEVER)
    counts = simulate("indignity", range(1))
    assert counts["wrong"] > 0.2 * counts["plays"]
