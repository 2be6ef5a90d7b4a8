"""The quality baseline. When results improve, lower the numbers in baseline.json; never raise them."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import cv2
import pytest

from calibration.fitting.bump import refit
from companion.vision.detection.finder import Finder
from tests.vision.detection.helpers import PAPERS, PINE, SCENES, PaperTable, armies, picture, score, table, there, truth

BASELINE = json.loads(Path(__file__).with_name("baseline.json").read_text())


def worse(result, baseline):
    return {name: value for name, value in asdict(result).items() if value > baseline[name]}


@pytest.mark.parametrize("empty", ["with the empty picture", "without it"])
@pytest.mark.parametrize("scene", BASELINE["without it"])
def test_scenes_are_read_no_worse_than_the_baseline(scene, empty):
    place, name = scene.split("/")
    fitted = replace(table(place), empty=None) if empty == "without it" else table(place)
    found = Finder(armies(place), fitted).find(picture(place, name))
    assert not worse(score(there(place, name), found), BASELINE[empty][scene])


def test_video_frames_are_read_no_worse_than_the_baseline_across_a_bump():
    video, fitted = cv2.VideoCapture(str(SCENES / PINE / "game.mp4")), table(PINE)
    states = truth(PINE)["game"]["states"]
    assert any(state["camera_bumped"] for state in states)
    for state in states:
        video.set(cv2.CAP_PROP_POS_MSEC, 1000 * (state["from_s"] + 0.3))
        frame = video.read()[1]
        fitted = refit(fitted, frame)
        finder = Finder(armies(PINE), fitted)
        assert not worse(score(state["figures"], finder.find(frame)), BASELINE["each video frame"]), state["note"]


@pytest.mark.slow
@pytest.mark.parametrize("name", BASELINE["once confirmed"])
def test_awkward_papers_are_read_no_worse_than_the_baseline(name):
    paper = PaperTable(PAPERS / name)
    deployed = Finder(paper.armies, paper.table).find(paper.picture("scene-1.jpg"))
    assert not worse(score(paper.there("scene-1.jpg"), deployed), BASELINE["from colour words"][name])
    later = paper.confirmed().find(paper.picture("scene-2.jpg"))
    assert not worse(score(paper.there("scene-2.jpg"), later), BASELINE["once confirmed"][name])


def test_a_declared_frog_that_is_folded_does_not_lose_its_place_to_a_tiger_s_head():
    paper = PaperTable(PAPERS / "printed")
    wanted = paper.there("scene-1.jpg")
    declared = [
        replace(army, roster=tuple(each["kind"] for each in wanted if each["army"] == army.name))
        for army in paper.armies
    ]
    result = score(wanted, Finder(declared, paper.table).find(paper.picture("scene-1.jpg")))
    assert (result.missed, result.false) == (0, 0)
