"""Reading dice from a render that the networks never saw, and from dice drawn here."""

import itertools
import json
import math

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from companion.vision import Army, Finder, read_picture
from companion.vision.dice.follower import DiceFollower
from companion.vision.dice.networks import turned
from companion.vision.dice.pips import PIPS, shows
from companion.vision.dice.reader import DiceReader, _in_a_photo
from companion.vision.dice.viewpoint import Viewpoint, dice_size_warning

STILL, BUSY = np.zeros((1, 1), bool), np.ones((1, 1), bool)


@pytest.fixture(scope="module")
def reader():
    return DiceReader()


@pytest.fixture(scope="module")
def scene(fixtures):
    return read_picture(fixtures / "dice/scene.jpg")


@pytest.fixture(scope="module")
def table(fixtures):
    return fit_table(read_picture(fixtures / "dice/sheet.jpg"), read_picture(fixtures / "dice/empty.jpg"))


@pytest.fixture(scope="module")
def truth(fixtures):
    return json.loads((fixtures / "dice/truth.json").read_text())


def nearest(seen, die):
    return min(seen, key=lambda each: math.dist(each.centre_px, die["centre_px"]))


def with_die_copied(scene, source, target):
    picture, (x, y) = scene.copy(), np.round(target["centre_px"]).astype(int)
    picture[y - 24 : y + 24, x - 24 : x + 24] = cv2.getRectSubPix(scene, (48, 48), source["centre_px"])
    return picture


def test_dice_in_the_armies_colours_are_read_and_placed_and_no_frog_is_one(reader, scene, table, truth):
    seen = reader.read([scene], table)
    assert len(seen) == len(truth["dice"])
    assert [nearest(seen, die).value for die in truth["dice"]] == [die["value"] for die in truth["dice"]]
    assert max(math.dist(nearest(seen, die).centre_mm, die["centre_mm"]) for die in truth["dice"]) < 3


def test_black_dice_are_read_on_a_dark_cloth(reader, fixtures):
    seen = reader.read([read_picture(fixtures / "dice/dark.jpg")])
    seen.sort(key=lambda die: (die.centre_px[1] // 64, die.centre_px[0]))
    faults = [die.value for die, face in zip(seen, map(int, "412146441352"), strict=True) if die.value != face]
    assert faults in ([], [None])


def test_a_die_that_is_spotted_on_the_edge_of_its_side_face_is_read(reader, scene, table, truth, monkeypatch):
    spots = np.array([(*die["centre_px"], die["side_px"], 0.7) for die in truth["dice"]])
    spots[:, :2] += Viewpoint(scene, table).axes(spots)[:, :, 1] * spots[:, 2:3] * 0.4
    monkeypatch.setattr(reader, "_spot", lambda *_: spots)
    seen = reader.read([scene], table)
    assert [nearest(seen, die).value for die in truth["dice"]] == [die["value"] for die in truth["dice"]]


def test_large_grey_dice_are_read_with_no_table(reader, scene, truth):
    die = truth["dice"][0]
    close = cv2.resize(
        cv2.getRectSubPix(scene, (110, 110), die["centre_px"]), (660, 660), interpolation=cv2.INTER_CUBIC
    )
    [seen] = reader.read([cv2.cvtColor(cv2.cvtColor(close, cv2.COLOR_BGR2GRAY), cv2.COLOR_GRAY2BGR)])
    assert (seen.value, seen.centre_mm) == (die["value"], None) and math.dist(seen.centre_px, (330, 330)) < 25


@pytest.mark.parametrize("shape", [(1, 1), (9, 400), (300, 300)])
def test_a_blank_or_tiny_picture_has_no_dice(reader, shape):
    assert reader.read([np.full((*shape, 3), 128, np.uint8)]) == []


def test_a_die_that_differs_between_frames_gets_no_value(reader, scene, table, truth):
    six, five = truth["dice"][0], truth["dice"][2]
    seen = reader.read([scene, scene, scene, with_die_copied(scene, five, six)], table)
    assert (nearest(seen, six).value, nearest(seen, five).value) == (None, 5)


def test_a_die_is_followed_once_the_hand_has_gone(scene, table, truth):
    six, five, follower = truth["dice"][0], truth["dice"][2], DiceFollower()
    follower.update([scene], table, STILL)
    turned = with_die_copied(scene, five, six)
    follower.update([turned], table, BUSY)
    assert nearest(follower.dice, six).value == 6
    follower.update([turned], table, STILL)
    assert (nearest(follower.dice, six).value, len(follower.dice)) == (5, len(truth["dice"]))


@pytest.mark.slow
def test_a_die_is_never_a_frog(scene, table, truth):
    found = Finder([Army("red", "red"), Army("blue", "blue")], table).find(scene)
    assert len(found) == len(truth["figures"])
    for figure in truth["figures"]:
        assert min(math.dist(figure["centre_mm"], each.centre_mm) for each in found) < 10


def test_small_dice_are_warned_of_with_the_cure(table, oak_table):
    assert dice_size_warning(table) is None
    assert "Bring the camera closer" in dice_size_warning(oak_table)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_a_slanted_camera_on_its_side_is_turned_upright(reader, scene, table, truth, quarters, monkeypatch):
    monkeypatch.setattr(Viewpoint, "quarter_turns", quarters)
    seen = reader.read([scene], table, (300, 100, 900, 600))
    inside = [die for die in truth["dice"] if 340 < die["centre_px"][0] < 1160 and 140 < die["centre_px"][1] < 660]
    assert len(inside) > 3 and all(math.dist(nearest(seen, d).centre_px, d["centre_px"]) < 6 for d in inside)


@pytest.mark.parametrize("radius", [14, 22])
def test_printed_eyes_are_no_dice(reader, radius):
    picture = np.full((240, 320, 3), (90, 125, 160), np.uint8)
    cv2.circle(picture, (160, 130), 3 * radius, (140, 90, 50), -1, cv2.LINE_AA)
    for x in (160 - radius - 2, 160 + radius + 2):
        cv2.circle(picture, (x, 115), radius, (215, 220, 225), -1, cv2.LINE_AA)
        cv2.circle(picture, (x, 115), round(0.4 * radius), (25, 25, 25), -1, cv2.LINE_AA)
    assert reader.read([cv2.GaussianBlur(picture, (3, 3), 0.7)]) == []


@pytest.mark.parametrize("radius", [13, 24])
def test_glossy_sweets_are_no_dice(reader, radius):
    picture, rng = np.full((300, 400, 3), 245, np.uint8), np.random.default_rng(radius)
    for x, y in itertools.product(range(50, 400, 75), range(40, 300, 75)):
        cv2.circle(picture, (x, y), radius, rng.integers(0, 200, 3).tolist(), -1, cv2.LINE_AA)
        for glint in np.array([(-0.4, -0.1), (0.35, -0.3)]) @ turned(rng.uniform(-1, 1)) * radius + (x, y):
            cv2.circle(picture, glint.round().astype(int).tolist(), radius // 7, (255, 255, 255), -1, cv2.LINE_AA)
    assert reader.read([cv2.GaussianBlur(picture, (3, 3), 0.7)]) == []


def test_with_no_table_a_doubtful_die_needs_a_certain_one_of_its_size():
    spots = np.array([(0, 0, 30, 0.999), (90, 0, 40, 0.85), (180, 0, 90, 0.85), (270, 0, 30, 0.5)])
    sure = np.ones(len(spots), bool)
    assert _in_a_photo(spots, sure, spots[:, 3]).tolist() == [0, 1]
    assert _in_a_photo(spots[1:], sure[1:], spots[1:, 3]).tolist() == []


def with_tops_painted(scene, dice, paint):
    """`paint(disc, body)` draws on each blanked top face with `disc(across, radius, colour)`, in sides."""
    picture = scene.copy()
    for die in dice:

        def disc(across, radius, colour, die=die):
            middle = np.round(np.add(die["centre_px"], (across * die["side_px"], 0)) * 16).astype(int).tolist()
            cv2.circle(picture, middle, round(radius * die["side_px"] * 16), colour, -1, cv2.LINE_AA, 4)

        face = cv2.getRectSubPix(scene, (round(die["side_px"] * 0.8),) * 2, die["centre_px"])
        body = np.median(face, axis=(0, 1)).tolist()
        disc(0, 0.48, body)
        paint(disc, body)
    return picture


def values_on(seen, dice):
    return [each.value for each in seen if any(math.dist(each.centre_px, d["centre_px"]) < 15 for d in dice)]


def test_dice_with_an_emblem_on_top_get_no_value(reader, scene, table, truth):
    def skull(disc, body):
        disc(0, 0.3, (240, 240, 240) if min(body) < 128 else (20, 20, 20))
        disc(-0.12, 0.07, body)
        disc(0.12, 0.07, body)

    picture = with_tops_painted(scene, truth["dice"], skull)
    on_a_table, in_a_photo = (values_on(reader.read([picture], view), truth["dice"]) for view in (table, None))
    assert set(on_a_table) == set(in_a_photo) == {None} and len(in_a_photo) > len(truth["dice"]) / 2


def test_one_large_pip_is_a_one(reader, scene, table, truth):
    def ace(disc, body):
        disc(0, 0.2, (240, 240, 240) if min(body) < 128 else (35, 30, 205))

    values = values_on(reader.read([with_tops_painted(scene, truth["dice"], ace)], table), truth["dice"])
    assert set(values) <= {1, None} and values.count(1) > len(truth["dice"]) * 2 / 3


@pytest.mark.parametrize("value", [1, 2])
@pytest.mark.parametrize(("dent", "is_die"), [(40, True), (190, False)])
def test_the_faint_dents_in_a_wad_are_no_pips(value, dent, is_die):
    crop = np.full((32, 32, 3), 230, np.uint8)
    for pip in np.array(PIPS[value]) * 4.6 + 15.5:
        cv2.circle(crop, np.round(pip * 16).astype(int).tolist(), 26, (dent,) * 3, -1, cv2.LINE_AA, 4)
    assert shows(crop, value) == is_die


@pytest.mark.parametrize("value", PIPS)
def test_a_face_shows_its_own_pips_and_not_those_of_a_far_value(value):
    crop = np.full((32, 32, 3), (40, 40, 200), np.uint8)
    for pip in np.array(PIPS[value]) @ turned(0.5) * 4.6 + 15.5:
        cv2.circle(crop, np.round(pip * 16).astype(int).tolist(), 26, (40, 200, 40), -1, cv2.LINE_AA, 4)
    assert shows(crop, value) and not shows(crop, {1: 2, 2: 1, 3: 4, 4: 3, 5: 2, 6: 3}[value])
