"""A few of the sloppy games of benchmarks/refereeing.py."""

import pytest

from benchmarks.refereeing import KINDS, simulate


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_sloppy_games_are_recorded_rightly(kind):
    counts = simulate(kind, range(3 if kind == "indignity" else 1))
    assert counts["plays"] > 50
    assert counts["wrong"] <= 0.02 * counts["plays"]
    assert (counts["wrong_winner_unasked"], counts["missed_calls"]) == (0, 0)
