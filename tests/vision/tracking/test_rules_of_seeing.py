"""What holds on any table: seeded armies, places, hands and lights, on staged pictures."""

import math
from dataclasses import replace
from itertools import combinations

import cv2
import numpy as np
import pytest
from shapely import box

from companion.vision import Frame, Tracked
from companion.vision.pipeline import Watcher
from tests.vision.stage import Stage
from tests.vision.tracking.scoring import confirmed, table_of, watch

SCENES = "1-oak-daylight", "2-cloth-mixed", "3-pine-lamp", "4-gingham-dim"
FIELD = box(-450, -220, 450, 220)
seeds = pytest.mark.parametrize("seed", range(4))


def begun(fixtures, seed):
    """A stage, its watcher and its first figures. Every other table has no picture of it bare."""
    folder = fixtures / "scenes" / SCENES[seed % len(SCENES)]
    stage, table = Stage(folder, seed=seed, scale=0.5), table_of(folder)
    watcher = Watcher(replace(table, empty=None) if seed % 2 else table, confirmed(stage.figures()))
    return stage, watcher, watch(watcher, stage.wait(0.5))[-1].figures


def places(figures):
    return {figure.id: figure.centre_mm for figure in figures}


@seeds
def test_an_unchanged_place_never_loses_its_figure(fixtures, seed):
    stage, watcher, first = begun(fixtures, seed)
    assert places(first) == {name: pose.centre_mm for name, pose in stage.poses.items()}
    mover, taken, *others = stage.random.permutation(list(stage.poses))
    stage.exposure = stage.random.uniform(0.7, 1.15)
    changes = {mover: stage.free_place(mover, FIELD, {}) or (0, 0), taken: None}
    sightings = watch(watcher, stage.reach(changes))
    assert taken not in places(sightings[-1].figures)
    for sighting in sightings:
        assert all(places(sighting.figures).get(name) == places(first)[name] for name in others)


@seeds
def test_two_figures_never_share_one_piece_of_paper(fixtures, seed):
    """An attacker is set down where its victim stood, and then a friend of each is taken off."""
    stage, watcher, _ = begun(fixtures, seed)
    one, other = (list(stage.random.permutation(stage.names(army=army.name))) for army in stage.armies()[:2])
    for changes in ({other[0]: None, one[0]: stage.poses[other[0]].centre_mm}, {one[1]: None, other[1]: None}):
        figures = watch(watcher, stage.reach(changes))[-1].figures
        assert places(figures).keys() == stage.poses.keys()
        assert all(math.dist(a.centre_mm, b.centre_mm) > 15 for a, b in combinations(figures, 2))


@seeds
def test_a_hand_that_comes_and_goes_changes_nothing(fixtures, seed):
    stage, watcher, first = begun(fixtures, seed)
    sightings, table = [], np.median(stage.set.empty, axis=(0, 1))
    for colour in (table * 0.7, stage.random.integers(0, 256, 3)):
        over = stage.poses[stage.random.choice(list(stage.poses))].centre_mm
        u, v = stage.set.px([over])[0].round().astype(int).tolist()
        stage.dressing = lambda image, u=u, v=v, c=colour: cv2.line(image, (u + 60, -20), (u, v), c.tolist(), 44)
        sightings += watch(watcher, stage.wait(1.5))
        stage.dressing = None
        sightings += watch(watcher, stage.wait(1, np.add(over, (0, -60))))
    sightings += watch(watcher, stage.wait(0.8))
    assert all(places(sighting.figures) == places(first) for sighting in sightings)
    assert sightings[-1].figures == first


def test_a_faint_figure_is_seen_to_go_from_beside_a_bold_one(fixtures):
    folder = fixtures / "scenes" / SCENES[0]
    table, figures = (
        table_of(folder),
        [Tracked("faint", "a", "frog", (0, 0), ()), Tracked("bold", "b", "frog", (24, 0), ())],
    )

    def picture(*colours):
        image = table.empty.copy()
        for figure, colour in zip(figures[::-1], colours, strict=False):
            ring = np.add(figure.centre_mm, 13 * np.exp(1j * np.linspace(0, math.tau, 20)).view(float).reshape(-1, 2))
            cv2.fillConvexPoly(image, table.to_px(ring, 10).round().astype(np.int32), colour)
        return image

    u, v = table.to_px([(0, 0)])[0].astype(int)
    bold, faint = (
        (10, 10, 10),
        (table.empty[v - 5 : v + 5, u - 5 : u + 5].mean(axis=(0, 1)) * (1.35, 1.1, 0.95)).tolist(),
    )
    watcher, before, after = Watcher(table, figures), picture(bold, faint), picture(bold)
    *_, last = watch(watcher, (Frame(before if n < 10 else after, n / 10) for n in range(130)))
    assert places(last.figures).keys() == {"bold"}
