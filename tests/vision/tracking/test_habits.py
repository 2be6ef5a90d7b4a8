"""Short path-traced clips of what hands do, followed with no picture of the bare table."""

import json

import pytest

from calibration.table import Table
from companion.vision.pipeline import Watcher
from companion.vision.sources.source import open_source
from tests.vision.tracking.scoring import confirmed, paired, watch


@pytest.mark.parametrize(
    ("habit", "near_mm"), [("lingering-hand", 15), ("capture-on-the-spot", 15), ("touching-figures", 25)]
)
def test_every_figure_ends_where_it_lies_and_no_bystander_stirs(fixtures, habit, near_mm):
    """The last is a heap of wads under a phone on a cereal box."""
    folder = fixtures / "habits"
    truth = json.loads((folder / f"{habit}.json").read_text())
    before, after = confirmed(truth["before"]), {each["id"]: tuple(each["centre_mm"]) for each in truth["after"]}
    with open_source(str(folder / f"{habit}.mp4")) as source:
        sightings = watch(Watcher(Table.load(folder / truth["table"]), before), source)
    last = sightings[-1].figures
    assert len(paired(truth["after"], last, near_mm)) == len(last) == len(after)
    bystanders = {(each.id, each.centre_mm) for each in before if after.get(each.id) == each.centre_mm}
    assert 0 < len(bystanders) < len(before)
    for sighting in sightings:
        assert bystanders <= {(each.id, each.centre_mm) for each in sighting.figures}
        assert len(sighting.figures) >= len(after)
