"""What players do at a table, on footage composited from the oak table's stills."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.vision.pipeline import Watcher
from companion.vision.sources.frames import Frame
from companion.vision.sources.source import open_source
from companion.vision.types import Tracked
from tests.vision.stage import Pose, Stage
from tests.vision.tracking.scoring import confirmed, table_of, truth_of, watch

CRANE, TIGER, FROG, FROG_2, ENEMY = "red-crane-1", "red-tiger-1", "red-frog-1", "red-frog-2", "blue-tiger-1"
PLACES = {CRANE: (-400, 150), TIGER: (-400, -100), FROG: (-250, 60), FROG_2: (-250, -20), ENEMY: (400, 0)}


class Play:
    """A stage and its watcher. The ids given at deployment are the stage's own."""

    def __init__(self, folder, table=None, **options):
        self.stage = Stage(folder, "scene-1.jpg", scale=0.5)
        self.stage.deploy(PLACES)
        self.watcher = Watcher(table or table_of(folder), confirmed(self.stage.figures()), **options)
        self.sightings = []
        self.run(self.stage.wait(0.5))

    def run(self, frames):
        new = [sighting for frame in frames if (sighting := self.watcher.feed(frame))]
        self.sightings += new
        return new

    def reach(self, changes, **options):
        return self.run(self.stage.reach(changes, **options))

    @property
    def seen(self):
        return {figure.id: figure for figure in self.sightings[-1].figures}

    def is_right(self):
        poses = self.stage.poses
        near = all(math.dist(f.centre_mm, poses[name].centre_mm) < 10 for name, f in self.seen.items() if name in poses)
        return near and self.seen.keys() == poses.keys() and not any(f.hidden for f in self.seen.values())


@pytest.fixture
def oak(fixtures):
    return fixtures / "scenes/1-oak-daylight"


@pytest.fixture
def play(oak):
    return Play(oak)


def test_figures_that_did_not_move_keep_their_places_exactly(play):
    before = play.seen
    play.reach({TIGER: (-300, -130)})
    assert play.is_right()
    assert [name for name in before if play.seen[name] != before[name]] == [TIGER]


def test_a_hand_that_changes_nothing_still_gives_a_sighting(play):
    before = play.seen
    assert play.reach({CRANE: PLACES[CRANE]})
    assert play.seen == before


def test_two_kinds_that_change_places_keep_their_names(play):
    costs = play.reach({CRANE: (-390, -90), TIGER: (-390, 160)})[-1].match_costs
    assert play.is_right()
    assert costs.get((CRANE, TIGER), math.inf) > 1


def test_like_frogs_that_move_together_may_be_either(play):
    costs = play.reach({FROG: (-180, 22), FROG_2: (-120, 18)})[-1].match_costs
    assert costs[FROG, FROG_2] + costs[FROG_2, FROG] < 3


def test_a_push_is_told_from_a_crumpling(play):
    play.reach({CRANE: (-390, 158)})
    assert play.seen[CRANE].pose == 0
    play.reach({CRANE: Pose((-380, 170), 0.8)})
    assert play.seen[CRANE].pose == 1


@pytest.mark.parametrize("colour", [(40, 40, 190), (70, 100, 130)], ids=["the army's colour", "a shadow's colour"])
def test_a_still_sleeve_hides_whatever_its_colour(play, colour):
    (u, v), before = play.stage.set.px([PLACES[FROG]])[0].round().astype(int).tolist(), play.seen
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v + 70), colour, -1)
    sightings = play.run(play.stage.wait(12))
    assert play.seen[FROG].hidden
    assert all([f.centre_mm for f in s.figures] == [f.centre_mm for f in before.values()] for s in sightings)


def test_blurred_frames_are_not_read(play):
    play.stage.put({TIGER: (-300, -130)})
    play.stage.dressing = lambda image: cv2.GaussianBlur(image, (0, 0), 2.5)
    assert not play.run(play.stage.wait(1.5))
    play.stage.dressing = None
    play.run(play.stage.wait(0.6))
    assert play.is_right()


def test_the_first_sighting_after_a_gap_says_so(play):
    play.stage.count += 100
    assert [play.reach({TIGER: at})[-1].after_gap for at in ((-300, -130), (-200, -130))] == [True, False]


def test_touching_figures_stay_several(play):
    play.reach({FROG: (-100, 0), FROG_2: (-100, -21)})
    assert play.is_right()
    field = play.stage.shape(TIGER).buffer(200)
    play.reach({FROG: play.stage.free_place(FROG, field, {}, toward=TIGER)})
    assert play.is_right()


def test_a_crumpled_crane_is_still_that_crane(play):
    play.reach({CRANE: Pose((-380, 170), 0.5)})
    assert play.is_right()
    assert play.seen[CRANE].kind == "crane"


def test_a_figure_taken_off_is_left_out_and_comes_back_as_itself(play):
    play.reach({CRANE: None})
    assert play.is_right()
    play.reach({CRANE: (-100, 200)})
    assert play.is_right()


def test_a_figure_in_the_hand_has_not_vanished(play):
    play.stage.put({TIGER: None})
    sightings = play.run(play.stage.wait(0.3, (-400, -150))) + play.run(play.stage.wait(2.5, (-120, -150)))
    sightings += play.reach({TIGER: (-120, -120)})
    assert all(len(sighting.figures) == len(PLACES) for sighting in sightings)
    assert play.is_right()


def test_a_resting_arm_hides_and_does_not_kill(play):
    before = play.seen
    sightings = play.run(play.stage.wait(6, (-400, -200)))
    assert all(len(sighting.figures) == len(PLACES) for sighting in sightings)
    assert play.seen[CRANE] == replace(before[CRANE], hidden=True)
    ((x, y, width, height),) = play.watcher.resting_px
    u, v = play.watcher.table.to_px((-400, -150))[0]
    assert x < u < x + width
    assert y < v < y + height
    play.run(play.stage.wait(0.8))
    assert play.seen == before
    assert play.watcher.resting_px == []


def test_a_mug_set_on_a_frog_hides_it(play):
    middle = play.stage.set.px([PLACES[FROG]])[0].round().astype(int).tolist()
    play.stage.dressing = lambda image: cv2.circle(image, middle, 22, (60, 150, 40), -1)
    play.reach({ENEMY: (330, 0)})
    assert [name for name, figure in play.seen.items() if figure.hidden] == [FROG]
    play.stage.dressing = None
    play.reach({ENEMY: (260, 0)})
    assert play.is_right()


def test_a_move_from_under_a_resting_arm_is_read_when_it_leaves(play):
    play.run(play.stage.wait(1, (-400, -200)))
    play.stage.put({CRANE: (-100, 200)})
    play.run(play.stage.wait(1, (-400, -200)))
    play.run(play.stage.wait(0.8))
    assert play.is_right()


def test_a_fidgeting_elbow_holds_up_only_its_own_end(play):
    elbow = {"fidget_mm": (420, -60)}
    play.run(play.stage.wait(1.5, **elbow))
    for changes in ({TIGER: (-300, -130)}, {FROG: None}):
        sighting = play.reach(changes, **elbow)[-1]
        assert sighting.t - play.stage.states[-1]["from_s"] <= 0.5
        assert play.seen.keys() == play.stage.poses.keys()
    assert math.dist(play.seen[TIGER].centre_mm, (-300, -130)) < 10
    assert [name for name, figure in play.seen.items() if figure.hidden] == [ENEMY]


def test_changes_of_light_are_not_moves(play):
    before, slope = play.seen, np.linspace(0.55, 1.1, 960, dtype=np.float32)[:, None] * [1.1, 1, 0.85]
    play.stage.exposure = 0.6
    play.run(play.stage.wait(1))
    play.stage.exposure, play.stage.dressing = 1, lambda image: np.clip(image * slope, 0, 255).astype(np.uint8)
    play.run(play.stage.wait(1))
    play.reach({ENEMY: PLACES[ENEMY]})
    assert all(
        {f.id: f.centre_mm for f in s.figures} == {n: f.centre_mm for n, f in before.items()} for s in play.sightings
    )
    play.reach({FROG: (-170, 90)})
    assert play.is_right()


@pytest.mark.parametrize(("level", "why"), [(3, "too dark"), (140, "cannot see the table")])
def test_a_blinded_camera_says_so_and_loses_nobody(play, level, why):
    play.stage.dressing = lambda image: np.full_like(image, level)
    assert not play.run(play.stage.wait(1))
    assert why in play.watcher.trouble
    play.stage.dressing = None
    play.stage.put({TIGER: (-300, -130)})
    play.run(play.stage.wait(1))
    assert play.is_right()
    assert play.watcher.trouble is None


@pytest.mark.parametrize("degrees", [(0.1, 0.1, 0), (1, -1, 1), (3, 2, -6)])
@pytest.mark.parametrize("markers", [True, False])
def test_a_bump_is_followed_and_is_no_move(oak, degrees, markers):
    play = Play(oak, None if markers else replace(table_of(oak), marker_corners_mm={}))
    before = play.seen
    play.stage.bump(degrees)
    sightings = play.reach({TIGER: (-300, -130)})
    assert any(sighting.bumped for sighting in sightings)
    assert play.is_right()
    assert [name for name in before if play.seen[name] != before[name]] == [TIGER]


def test_no_figure_is_born_after_deployment(play):
    (stranger,) = play.reach({"red-frog-3": (0, 0)})[-1].strangers
    assert math.dist(stranger.centre_mm, (0, 0)) < 10
    play.reach({FROG: None})
    assert play.seen.keys() == PLACES.keys() - {FROG}


def test_a_figure_that_was_hidden_at_deployment_joins_when_it_shows(oak):
    play = Play(oak, absent=[Tracked("red-frog-3", "red", "frog", (0, 0), ())])
    play.reach({"red-frog-3": (50, 100)})
    assert play.is_right()


def test_what_lies_outside_the_field_is_ignored(oak):
    play = Play(oak, field_mm=[(-500, -300), (500, -300), (500, 200), (-500, 200)])
    play.reach({FROG: (-200, 300)})
    assert play.seen.keys() == PLACES.keys() - {FROG}


@pytest.mark.parametrize("at", [(-365, -110), (-100, -200)])
def test_a_resumed_game_finds_its_figures_where_they_now_stand(oak, at):
    stage = Stage(oak, "scene-1.jpg", scale=0.5)
    stage.deploy(PLACES)
    watcher = Watcher(table_of(oak), confirmed(stage.figures()), resumed=True)
    stage.put({TIGER: at, FROG: (0, 100)})
    (sighting,) = watch(watcher, stage.wait(0.5))
    assert len(sighting.figures) == len(PLACES)
    assert all(math.dist(f.centre_mm, stage.poses[f.id].centre_mm) < 10 for f in sighting.figures)


def test_skirmish_models_are_followed_too(oak):
    stage = Stage(oak, "scene-1.jpg", scale=0.5)
    stage.deploy(PLACES)
    watcher = Watcher(table_of(oak), [replace(each, kind="figure") for each in confirmed(stage.figures())])
    first, *_, last = watch(
        watcher, (frame for part in (stage.hold(), stage.reach({TIGER: (-300, -130)})) for frame in part)
    )
    (moved,) = set(last.figures) - set(first.figures)
    assert moved.id == TIGER
    assert math.dist(moved.centre_mm, (-300, -130)) < 10


def test_a_camera_that_comes_back_at_another_size_and_time(play):
    play.stage.put({TIGER: (-300, -130)})
    frames = [Frame(cv2.resize(frame.image, (1280, 720)), n / 10) for n, frame in enumerate(play.stage.wait(0.6))]
    assert play.run(frames)[-1].t < 0.6
    assert play.is_right()


def test_a_single_picture_is_a_source(oak):
    truth = truth_of(oak)
    figures = truth["scenes"]["scene-1.jpg"]
    with open_source(str(oak / "scene-1.jpg")) as source:
        (sighting,) = watch(Watcher(table_of(oak), confirmed(figures)), source)
    assert sorted(figure.id for figure in sighting.figures) == sorted(figure["id"] for figure in figures)


def test_a_figure_reshaped_on_the_spot_has_a_new_outline(play):
    play.reach({CRANE: (-390, 158)})
    before = play.seen[CRANE]
    play.reach({CRANE: Pose((-390, 158), 0.75)})
    assert np.ptp(play.seen[CRANE].outline_mm, axis=0) == pytest.approx(
        0.75 * np.ptp(before.outline_mm, axis=0), rel=0.12
    )
