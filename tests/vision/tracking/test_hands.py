"""Arms that are hard to see, and arms that only lie there."""

import cv2
import numpy as np
import pytest

from tests.vision.test_pipeline import CRANE, ENEMY, FROG, FROG_2, PLACES, TIGER, Play


@pytest.fixture
def play(fixtures):
    return Play(fixtures / "scenes/1-oak-daylight")


def px(play, at):
    return tuple(play.stage.set.px([at])[0].round().astype(int).tolist())


def test_a_figure_set_down_against_an_idle_arm_is_read_at_once(play):
    u, v = px(play, (-100, 80))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v), (60, 130, 50), -1)
    play.run(play.stage.wait(2))
    play.reach({FROG: tuple(play.watcher.table.to_mm([(u - 28, v - 8)])[0])})
    assert play.watcher.resting_px
    assert play.is_right()


def test_an_arm_that_does_not_show_beyond_the_field_still_hides(fixtures):
    """Its sleeve is the colour of the floor."""
    play = Play(fixtures / "scenes/1-oak-daylight", field_mm=[(-500, -250), (500, -250), (500, 250), (-500, 250)])
    (u, v), (_, edge) = px(play, PLACES[FROG]), px(play, (PLACES[FROG][0], 260))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, edge), (u + 22, v + 20), (30, 32, 35), -1)
    play.run(play.stage.wait(8))
    assert play.watcher.resting_px
    assert play.seen[FROG].hidden
    assert play.seen.keys() == PLACES.keys()


def test_an_arm_is_found_in_the_soft_shadow_of_its_owner(play):
    u, v = px(play, PLACES[FROG])
    shade = cv2.circle(np.ones(play.stage.set.empty.shape, np.float32), (u + 40, 60), 110, (0.55,) * 3, -1)
    shade = cv2.GaussianBlur(shade, (0, 0), 14)

    def leaning(image):
        return cv2.rectangle((image * shade).astype(np.uint8), (u - 12, 0), (u + 12, v + 20), (30, 32, 35), -1)

    play.stage.dressing = leaning
    play.run(play.stage.wait(8))
    assert play.watcher.resting_px
    assert play.seen[FROG].hidden
    assert not play.seen[ENEMY].hidden


def test_an_arm_is_found_though_its_shadow_lies_on_a_marker(play):
    corners = play.watcher.table.marker_corners_mm.values()
    u, v = min((px(play, each.mean(axis=0)) for each in corners), key=sum)

    def reaching(image):
        image[: v + 60, u - 45 : u + 45] = image[: v + 60, u - 45 : u + 45] * 0.6
        return cv2.rectangle(image, (u + 45, 0), (u + 85, v + 60), (60, 130, 50), -1)

    play.stage.dressing = reaching
    play.run(play.stage.wait(3))
    assert play.watcher.resting_px


def test_a_figure_taken_off_as_an_arm_comes_to_rest_is_not_in_that_arm(play):
    u, v = px(play, (-130, 80))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v), (60, 130, 50), -1)
    play.reach({CRANE: PLACES[CRANE], TIGER: PLACES[TIGER], FROG: None}, seconds=2)
    assert play.watcher.resting_px
    assert FROG not in play.seen


def test_a_row_of_dice_along_the_field_s_edge_is_no_hand(fixtures):
    play = Play(fixtures / "scenes/1-oak-daylight", field_mm=[(-500, -250), (500, -250), (500, 250), (-500, 250)])
    first, last = px(play, (-100, 255)), px(play, (60, 231))
    play.stage.dressing = lambda image: cv2.rectangle(image, first, last, (60, 130, 50), -1)
    play.run(play.stage.wait(2))
    assert not play.watcher.resting_px


def test_what_a_sleeve_of_the_table_s_colour_leaves_of_a_fold_is_no_frog(play):
    """The hand has taken a frog, and only the shaded side of its sleeve shows."""
    (u, v), bare = px(play, PLACES[CRANE]), play.stage.set.empty

    def sleeve(image):
        image[: v + 60, u - 40 : u + 2] = bare[: v + 60, u - 40 : u + 2]
        return cv2.rectangle(image, (u - 42, 0), (u - 16, v + 130), (30, 32, 35), -1)

    play.run(play.stage.wait(0.3, PLACES[FROG]))
    play.stage.put({FROG: None})
    play.stage.dressing = sleeve
    glimpsed = play.run(play.stage.wait(1.5))
    assert all(figure.centre_mm == PLACES[figure.id] for each in glimpsed for figure in each.figures)
    play.stage.dressing = None
    play.run(play.stage.wait(1))
    assert play.is_right()


def test_a_dark_sleeve_and_its_shadow_do_not_brighten_the_table_beside_them(play):
    background, (u, v) = play.watcher._tracker.background, px(play, (100, -200))
    image = play.stage.set.empty.copy()
    image[:v, u + 25 : u + 45] = image[:v, u + 25 : u + 45] * 0.8
    image[:v, u - 25 : u + 25] = (image[:v, u - 25 : u + 25] + 24.0) * 0.4 - 24
    view = background.view
    relit = background.relit(view.picture(image), np.zeros(view.shape, np.uint8))
    beside = view.mask(view.to_px(view.table.to_mm([(u + 49, 150), (u + 56, 150), (u + 56, 300), (u + 49, 300)]))) > 0
    assert np.percentile(relit[beside].astype(int) - background.bare[beside], 90) < 4


def test_an_arm_is_found_at_the_picture_s_edge_after_a_bump_has_moved_that(fixtures):
    play = Play(fixtures / "scenes/1-oak-daylight", field_mm=[(-600, -900), (600, -900), (600, 900), (-600, 900)])
    play.stage.bump((-1.5, 0, 0))
    play.run(play.stage.wait(2))
    for start in (0, len(play.stage.set.empty)):
        u, v = px(play, (100, 0))
        play.stage.dressing = lambda image, y=start, u=u, v=v: cv2.rectangle(
            image, (u - 22, y), (u + 22, v), (60, 130, 50), -1
        )
        play.run(play.stage.wait(2))
        assert play.watcher.resting_px


def test_a_figure_set_down_between_idle_fingers_is_read(play):
    u, v = px(play, (-100, 80))
    fork = [(u - 34, 0), (u + 34, 0), (u + 34, v + 24), (u + 22, v + 24), (u + 22, v - 20)]
    fork += [(u - 22, v - 20), (u - 22, v + 24), (u - 34, v + 24)]
    play.stage.dressing = lambda image: cv2.fillPoly(image, [np.array(fork)], (60, 130, 50))
    play.run(play.stage.wait(2))

    def with_its_shadow(image):
        image[v + 14 : v + 19, u - 22 : u + 22] //= 2
        return cv2.fillPoly(image, [np.array(fork)], (60, 130, 50))

    play.stage.dressing = with_its_shadow
    play.reach({FROG: (-100, 80)})
    assert play.is_right()


def test_a_frog_that_has_landed_is_not_named_while_a_hand_holds_another_over_its_place(play):
    """One frog has left in plain view, and is in the fingers. The one that has landed came from under the hand."""
    play.reach({FROG: (-250, 160)})
    play.stage.put({FROG: (-100, -150), FROG_2: (-250, 40)})
    u, v = px(play, (-250, 48))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v - 3), (60, 130, 50), -1)
    play.run(play.stage.wait(0.8))
    assert (play.seen[FROG].hidden, play.seen[FROG_2].hidden) == (True, True)
    play.stage.dressing = None
    play.run(play.stage.wait(1))
    assert sorted(play.seen[name].centre_mm[0] for name in (FROG, FROG_2)) == pytest.approx([-250, -100], abs=10)


def test_a_fold_whose_place_is_half_under_a_hand_is_not_taken_for_one_that_fell(play):
    play.reach({TIGER: (-100, 150), CRANE: None})
    play.stage.put({TIGER: (100, -100)})
    u, v = px(play, (-100, 150))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 50, 0), (u - 4, v + 30), (60, 130, 50), -1)
    play.run(play.stage.wait(0.8))
    assert CRANE not in play.seen
    assert play.seen[TIGER].centre_mm == pytest.approx((100, -100), abs=10)


def test_a_frog_that_was_seen_to_leave_is_read_where_it_lands_though_a_hand_comes_over_its_place(play):
    play.reach({FROG_2: None})
    play.stage.put({FROG: None})
    play.run(play.stage.wait(0.3, (-250, 60)))
    play.run(play.stage.wait(1, (-100, -150)))
    assert play.seen[FROG].hidden
    play.stage.put({FROG: (-100, 150)})
    play.run(play.stage.wait(1.2, (-250, 0)))
    assert FROG_2 not in play.seen
    assert play.seen[FROG].centre_mm == pytest.approx((-100, 150), abs=10)


def test_a_frog_in_the_fingers_does_not_hold_up_a_fold_that_has_landed_elsewhere(play):
    play.reach({FROG: (-250, 160)})
    play.stage.put({TIGER: (-100, -150), FROG_2: (-250, 40)})
    u, v = px(play, (-250, 48))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v - 3), (60, 130, 50), -1)
    play.run(play.stage.wait(0.8))
    assert play.seen[TIGER].centre_mm == pytest.approx((-100, -150), abs=10)


def test_an_idle_arm_stays_idle_when_a_figure_casts_a_long_shadow_beside_it(play):
    u, v = px(play, (-100, 80))
    play.stage.dressing = lambda image: cv2.rectangle(image, (u - 22, 0), (u + 22, v), (60, 130, 50), -1)
    play.run(play.stage.wait(2))

    def with_its_shadow(image):
        image[v - 30 : v - 6, u - 75 : u - 22] = image[v - 30 : v - 6, u - 75 : u - 22] * 0.7
        return cv2.rectangle(image, (u - 22, 0), (u + 22, v), (60, 130, 50), -1)

    play.stage.dressing = with_its_shadow
    play.reach({TIGER: tuple(play.watcher.table.to_mm([(u - 54, v - 35)])[0])})
    assert play.watcher.resting_px
    assert play.is_right()
