"""The quality reached on the fixtures. A result that is worse than baseline.json fails; record a better one there."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from companion.vision.pipeline import Watcher
from companion.vision.sources.source import open_source
from tests.vision.stage import Stage
from tests.vision.tracking.scoring import confirmed, score, table_of, truth_of, watch

BASELINE = json.loads(Path(__file__).with_name("baseline.json").read_text())


def check(name, result):
    reached = {key: value if isinstance(value, float) else len(value) for key, value in vars(result).items()}
    worse = {key: value for key, value in reached.items() if round(value, 2) > BASELINE[name][key]}
    assert not worse, result


@pytest.mark.parametrize("name", ["recorded", "recorded, with no empty picture and no markers"])
def test_the_recorded_game(fixtures, name):
    folder = fixtures / "scenes/3-pine-lamp"
    truth, table = truth_of(folder), table_of(folder)
    table = table if name == "recorded" else replace(table, empty=None, marker_corners_mm={})
    states = truth["game"]["states"]
    with open_source(str(folder / "game.mp4")) as source:
        sightings = watch(Watcher(table, confirmed(states[0]["figures"])), source)
    check(name, score(states, sightings))
    (bump,) = (state for state in states if state["camera_bumped"])
    assert [bump["from_s"] <= sighting.t < bump["to_s"] for sighting in sightings if sighting.bumped] == [True]


@pytest.mark.parametrize("name", ["1-oak-daylight", "2-cloth-mixed", "3-pine-lamp", "4-gingham-dim"])
def test_a_composited_game(fixtures, name):
    stage, table = Stage(fixtures / "scenes" / name), table_of(fixtures / "scenes" / name)
    sightings = watch(Watcher(table, confirmed(stage.figures())), stage.game(table.field_mm, turns=5))
    check(name, score(stage.states, sightings))
