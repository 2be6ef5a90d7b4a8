"""Figures that stand in line with the camera, in renders of a game: before a move, and after it."""

import json
import math

import cv2
import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from calibration.table import Table
from companion.vision import Army, Finder, Frame, read_picture
from companion.vision.pipeline import Watcher
from tests.vision.tracking.scoring import confirmed

WITHIN_MM = 20


def load(folder):
    truth = json.loads((folder / "truth.json").read_text())
    return Table.load(folder / "camera.table"), truth, read_picture(folder / "before.jpg")


def followed(table, truth, before, after):
    watcher = Watcher(table, confirmed(truth["before"]))
    frames = (Frame(before if tenth < 10 else after, tenth / 10) for tenth in range(30))
    *_, last = filter(None, map(watcher.feed, frames))
    return last


def worst_mm(seen, true):
    assert len(seen) == len(true)
    apart = np.array(
        [
            [math.dist(a.centre_mm, b["centre_mm"]) + 1e3 * ((a.army, a.kind) != (b["army"], b["kind"])) for b in true]
            for a in seen
        ]
    )
    return apart[linear_sum_assignment(apart)].max()


DEPLOYMENTS = {"laptop": "in line", "head": "a head like a frog", "large-wad": "only the smallest wads lie alone"}


@pytest.mark.parametrize("name", DEPLOYMENTS, ids=DEPLOYMENTS.values())
def test_every_declared_figure_is_found_at_deployment(fixtures, name):
    table, truth, before = load(fixtures / "heaps" / name)
    names = dict.fromkeys(figure["army"] for figure in truth["before"])
    rosters = {name: tuple(f["kind"] for f in truth["before"] if f["army"] == name) for name in names}
    armies = [Army(name, name, False, roster) for name, roster in rosters.items()]
    assert worst_mm(Finder(armies, table).find(before), truth["before"]) < WITHIN_MM


MOVES = {
    "laptop": "a knot",
    "box": "one between two",
    "row": "three in a row",
    "toppled": "a toppled crane",
    "sizes": "a small wad behind a large one",
    "wing": "a wad leaves from behind a friend's wing",
    "far-edge": "a tall fold at the far edge is no arm",
    "phone": "a black phone is no figure in shade",
    "varnish": "a reflection is no paper",
    "hindquarters": "a frog that was taken off is not cut from a tiger",
}


@pytest.mark.parametrize("rig", MOVES, ids=MOVES.values())
def test_figures_that_are_set_down_under_a_low_camera_are_each_found(fixtures, rig):
    table, truth, before = load(fixtures / "heaps" / rig)
    last = followed(table, truth, before, read_picture(fixtures / "heaps" / rig / "after.jpg"))
    assert worst_mm(last.figures, truth["after"]) < WITHIN_MM
    assert not last.strangers


def test_a_scrap_where_a_wad_lay_does_not_keep_it_from_being_found_in_a_knot(fixtures):
    table, truth, before = load(fixtures / "heaps" / "laptop")
    x, y = next(figure["centre_mm"] for figure in truth["before"] if figure["id"] == "yellow-frog-1")
    middle, rim = table.to_px([(x, y), (x, y + 6)], 10)
    scrap = cv2.circle(np.zeros(before.shape[:2], np.uint8), middle.astype(int), round(math.dist(middle, rim)), 1, -1)
    after = np.where(scrap[..., None], before, read_picture(fixtures / "heaps" / "laptop" / "after.jpg"))
    assert worst_mm(followed(table, truth, before, after).figures, truth["after"]) < WITHIN_MM
