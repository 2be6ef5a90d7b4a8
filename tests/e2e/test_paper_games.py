"""Whole games on awkward paper, through `companion watch`."""

import json

import pytest

from tests.vision.detection.helpers import PAPERS, PaperTable
from tests.vision.paper_game import FINGERS_MM, OUTCOME, PaperGame

pytestmark = pytest.mark.slow


def test_a_game_on_two_sided_paper_is_refereed_to_the_end(companion, tmp_path):
    game = PaperGame(PaperTable(PAPERS / "two-sided"))
    game.table.save(tmp_path / "table")
    (tmp_path / "confirmed.json").write_text(game.confirmed())
    times = game.film(tmp_path / "game.mp4")
    done = companion(
        *("watch", tmp_path / "game.mp4", "--table", tmp_path / "table", "--learn", tmp_path / "confirmed.json"),
        *("--armies", ",".join(game.sides), "--fingers", ",".join(map(str, FINGERS_MM)), "--json"),
        *(f"--foil={army.name}" for army in game.paper.armies if army.foil_frogs),
    )
    assert done.returncode == 0, done.stderr
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    state, first = lines[-1]["state"], {each["id"]: each["centre_mm"] for each in lines[0]["figures"]}
    ends = {name: (figure["state"], figure["damage"]) for name, figure in state["figures"].items()}
    assert game.outcome(first, ends) == OUTCOME
    assert state["winner"] == game.sides[0]
    [(t, call)] = [(line["t"], call) for line in lines for call in line["calls"]]
    assert (call["call"], call["figure"]) == ("too_far", f"{game.sides[0]}-crane-1")
    assert 0 <= t - dict(times)["too far"] <= 0.5
    assert not [line["questions"] for line in lines if line["questions"]]
