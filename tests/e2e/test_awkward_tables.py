"""A small table and a low camera, from the markers to the call. The figures are solids, so their height shows."""

import math

import cv2
import numpy as np
import pytest
from shapely import MultiPoint

from calibration.fitting.fit import fit_table
from companion.journal.journal import Journal
from companion.play.camera.headless import HeadlessReferee
from companion.rules.model.setup import Player, Setup
from companion.setup.from_camera import army_of
from companion.vision.sources.frames import Frame
from scripts import folds
from tests.calibration.helpers import Rig, Scene, picture

PAPER_BGR = {"green": (70, 170, 60), "blue": (200, 90, 40)}
KINDS = ("tiger", "crane", "frog")
SMALL = Scene(size_mm=(800, 800))
RIGS = {
    "small table": (Rig(tilt_deg=10, distance_mm=1150), SMALL),
    "low camera": (Rig(tilt_deg=50, distance_mm=1400), Scene()),
    "small table and low camera": (Rig(tilt_deg=50, distance_mm=1050), SMALL),
}


def drawn(rig, scene, solids, places):
    image = picture(rig, scene.without_sheet()).copy()
    for (army, kind), at in sorted(places.items(), key=lambda each: -each[1][1]):
        middle = MultiPoint(np.vstack(solids[kind])[:, :2]).convex_hull.centroid.coords[0]
        for number, solid in enumerate(solids[kind]):
            corners = cv2.convexHull(rig.project(solid[:, :2] - middle + at, solid[:, 2]).astype(np.float32))
            shade = np.multiply(PAPER_BGR[army], 0.75 + 0.08 * (number % 4)).tolist()
            cv2.fillConvexPoly(image, np.round(corners * 16).astype(np.int32), shade, cv2.LINE_AA, 4)
    return cv2.GaussianBlur(image, (0, 0), 0.7)


@pytest.mark.parametrize("name", RIGS)
def test_figures_are_placed_and_only_the_long_move_is_called(name, data_home, monkeypatch):
    rig, scene = RIGS[name]
    monkeypatch.setattr(folds, "random", np.random.default_rng(3))
    monkeypatch.setattr(folds, "between", folds.random.uniform)
    solids = {kind: getattr(folds, kind)() for kind in KINDS}
    table = fit_table(picture(rig, scene), picture(rig, scene.without_sheet()))
    players = (Player("green", 70), Player("blue", 80))
    armies = [army_of(player, KINDS) for player in players]
    places = {
        (army, kind): (x, 140 * (row - 1))
        for army, x in (("green", -270), ("blue", 270))
        for row, kind in enumerate(KINDS)
    }
    moves = [{}, {("green", "tiger"): (-135, -140)}, {("blue", "crane"): (65, 0)}, {("blue", "crane"): (120, 0)}]
    with Journal(data_home) as journal:
        referee, calls = HeadlessReferee(table, Setup("indignity", players, ()), armies, journal, name), []
        for second, move in enumerate(moves):
            places |= move
            image = drawn(rig, scene, solids, places)
            *_, report = filter(None, [referee.feed(Frame(image, 2 * second + look / 10)) for look in range(20)])
            seen = {(figure.army, figure.kind): figure.centre_mm for figure in report.sighting.figures}
            assert seen.keys() == places.keys()
            assert max(math.dist(seen[each], places[each]) for each in places) < 15
            calls.append([(call.call, call.figure) for call in referee.session.snapshot.calls])
    assert calls == [[], [], [("too_far", "blue-crane-1")], []]
