import gc
import math
import weakref
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest
from shapely import Polygon

from calibration.table import Table
from companion.vision.detection.bare import truly_bare
from companion.vision.detection.finder import Finder
from companion.vision.types import Army
from tests.vision.detection.helpers import (
    CLOTH,
    GINGHAM,
    OAK,
    PINE,
    armies,
    disc,
    paint,
    paired,
    picture,
    score,
    table,
    there,
)

RED, BLUE = (190, 45, 45), (50, 90, 180)
DEPLOYED = "scene-1.jpg"


def oak_finder(*declared):
    return Finder(declared or armies(OAK), table(OAK))


@pytest.mark.parametrize("place", [OAK, CLOTH, PINE, GINGHAM])
def test_a_bare_table_has_no_figures_even_with_the_centre_sheet_and_a_hand_on_it(place):
    for name in ("empty.jpg", "sheet.jpg", "hand-2.jpg"):
        assert Finder(armies(place), table(place)).find(picture(place, name)) == [], name


def test_a_chair_behind_a_bare_table_is_no_figure_on_it(fixtures):
    fitted = Table.load(fixtures / "habits" / "chair-back.table")
    assert truly_bare(fitted) == (fitted, 0)
    assert truly_bare(replace(table(OAK), empty=picture(OAK, DEPLOYED)))[1] > 0


@pytest.mark.parametrize("level", [0, 255])
@pytest.mark.parametrize("has_empty", [True, False])
def test_a_blinded_camera_sees_no_figures(level, has_empty):
    fitted = table(CLOTH) if has_empty else replace(table(CLOTH), empty=None)
    assert Finder(armies(CLOTH), fitted).find(np.full((540, 960, 3), level, np.uint8)) == []


@pytest.mark.parametrize("gains", [(0.6, 0.6, 0.6), (1.2, 1.2, 1.2), (0.72, 0.9, 1.05), (1.15, 1.0, 0.85)])
def test_colours_follow_exposure_and_white_balance(gains):
    relit = np.clip(picture(PINE) * gains, 0, 255).astype(np.uint8)
    result = score(there(PINE), Finder(armies(PINE), table(PINE)).find(relit))
    assert result.missed + result.false <= 1


def test_a_player_s_shadow_over_half_the_table_hides_nothing():
    shade = np.interp(np.arange(1920), (800, 1000), (0.6, 1))[None, :, None]
    result = score(there(CLOTH), Finder(armies(CLOTH), table(CLOTH)).find((picture(CLOTH) * shade).astype(np.uint8)))
    assert (result.missed, result.false) == (0, 0)


@pytest.mark.parametrize("size", [(960, 540), (3840, 2160)])
def test_another_resolution_gives_the_same_figures(size):
    image = cv2.resize(
        picture(OAK, DEPLOYED), size, interpolation=cv2.INTER_AREA if size[0] < 1920 else cv2.INTER_CUBIC
    )
    result = score(there(OAK, DEPLOYED), oak_finder().find(image))
    assert (result.missed, result.false) == (0, 0)
    assert result.p95_mm < 7


def test_a_camera_s_reused_array_is_read_afresh():
    finder, image = oak_finder(), picture(OAK)
    assert finder.cover(image).any()
    image[:] = picture(OAK, "empty.jpg")
    assert not finder.cover(image).any()


def test_the_cover_is_the_arm_and_the_mug_but_no_figure_and_no_shadow():
    cover = Finder(armies(PINE), table(PINE)).cover(picture(PINE))
    sleeve, wrist, mug, mug_s_shadow = (1080, 920), (1025, 760), (660, 420), (600, 465)
    assert [cover[y, x] for x, y in (sleeve, wrist, mug, mug_s_shadow)] == [True, True, True, False]
    assert not any(cover[round(y), round(x)] for x, y in (figure["centre_px"] for figure in there(PINE)))


def test_things_in_an_army_s_own_colour_are_not_its_figures():
    image = picture(OAK, "empty.jpg")
    paint(image, OAK, [(-300, -600), (-215, -600), (-225, -100), (-290, -100)], RED)  # A sleeve.
    paint(image, OAK, [(0, 0), (170, 20), (169, 28), (-1, 8)], RED)  # A pencil.
    paint(image, OAK, disc(300, -150, 42), BLUE)  # A mug.
    paint(image, OAK, disc(-100, 150, 11), RED)
    [frog] = oak_finder().find(image)
    assert math.dist(frog.centre_mm, (-100, 150)) < 2


def test_a_heap_of_frogs_is_counted():
    image = picture(OAK, "empty.jpg")
    places = [(23 * column + 11.5 * (row % 2), 20.5 * row) for row in range(3) for column in range(4)]
    for x, y in places:
        paint(image, OAK, disc(x, y, 11.5), (140, 30, 30))
        paint(image, OAK, disc(x, y, 8.5), RED)
    result = score([{"army": "red", "kind": "frog", "centre_mm": place} for place in places], oak_finder().find(image))
    assert (result.missed, result.false, result.misnamed) == (0, 0, 0)
    assert result.p95_mm < 5


def test_outlines_are_those_seen_from_above_though_the_camera_slants():
    pairs = paired(there(PINE), Finder(armies(PINE), table(PINE)).find(picture(PINE)))
    outlines = [(Polygon(want["outline_mm"]), Polygon(figure.outline_mm)) for want, figure, _ in pairs]
    assert np.median([a.intersection(b).area / a.union(b).area for a, b in outlines]) > 0.75
    assert all(b.is_valid for _, b in outlines)


def test_paper_of_no_army_is_left_out():
    found = oak_finder(Army("blue", "blue"), Army("green", "green")).find(picture(OAK, DEPLOYED))
    assert Counter(figure.army for figure in found) == {"blue": 8}


def test_a_roster_decides_the_kinds_and_the_number():
    roster = ("crane", "crane", "crane", "tiger", "giant_crab", "frog")
    found = oak_finder(Army("red", "red", roster=roster)).find(picture(OAK, DEPLOYED))
    assert sorted(figure.kind for figure in found) == sorted(roster)
    kinds = {want["kind"]: figure.kind for want, figure, _ in paired(there(OAK, DEPLOYED), found)}
    assert kinds == {kind: kind for kind in roster} | {"flapping_crane": "crane"}


def test_models_of_any_shape_are_figures():
    image = picture(OAK, "empty.jpg")
    meeple = np.array([(-10, -12), (0, -6), (10, -12), (6, 2), (13, 5), (4, 8), (0, 14), (-4, 8), (-13, 5), (-6, 2)])
    tank = np.array([(-22, -9), (22, -9), (22, 9), (-22, 9)])
    for outline in (meeple, tank + 100, disc(-100, 0, 12), disc(-123, 0, 12)):
        paint(image, OAK, outline, RED)
    found = oak_finder(Army("red", "red", roster=("figure",) * 6)).find(image)
    places = [(0, 0), (100, 100), (-100, 0), (-123, 0)]
    result = score([{"army": "red", "kind": "figure", "centre_mm": place} for place in places], found)
    assert (result.missed, result.false, result.misnamed) == (0, 0, 0)


def test_paper_far_from_its_word_s_usual_colour_is_found():
    image = picture(OAK, "empty.jpg")
    for number in range(4):
        paint(image, OAK, disc(60 * number, 0, 11), (125, 180, 225))
        paint(image, OAK, disc(60 * number, 80, 11), (140, 195, 65))
    found = oak_finder(Army("sky", "blue"), Army("lime", "green"), Army("sun", "yellow")).find(image)
    assert Counter((figure.army, round(figure.centre_mm[1] / 80)) for figure in found) == {
        ("sky", 0): 4,
        ("lime", 1): 4,
    }


@pytest.mark.parametrize(("word", "fewest"), [("brown", 4), ("black", 0)])
def test_dark_brown_paper_is_never_taken_for_cream(word, fewest):
    image = picture(CLOTH, "empty.jpg")
    for number in range(4):
        paint(image, CLOTH, disc(60 * number, 0, 12), (66, 40, 24))
        paint(image, CLOTH, disc(60 * number, 80, 12), (225, 212, 175))
    found = Finder([Army("dark", word), Army("pale", "cream")], table(CLOTH)).find(image)
    rows = Counter((each.army, round(each.centre_mm[1] / 80)) for each in found)
    assert rows.pop(("dark", 0), 0) >= fewest and rows == {("pale", 1): 4}


def test_paper_like_the_table_gets_a_warning():
    image = picture(CLOTH, "empty.jpg")
    assert Finder(armies(CLOTH), table(CLOTH)).warnings(image) == []
    [warning] = Finder([Army("Ann", "#7f937f"), Army("Bob", "red")], table(CLOTH)).warnings(image)
    assert "Ann" in warning
    assert "table" in warning


def test_a_cloth_laid_after_the_empty_picture_was_taken_is_allowed_for():
    bare = picture(OAK, "empty.jpg")
    green = (bare * (0.9, 1.0, 0.5)).astype(np.uint8)
    for corners in table(OAK).marker_corners_mm.values():
        x, y, w, h = cv2.boundingRect(table(OAK).to_px(corners).astype(np.int32))
        green[y - 15 : y + h + 15, x - 15 : x + w + 15] = bare[y - 15 : y + h + 15, x - 15 : x + w + 15]
    found = Finder(armies(OAK), replace(table(OAK), empty=green)).find(picture(OAK, DEPLOYED))
    result = score(there(OAK, DEPLOYED), found)
    assert (result.missed, result.false) == (0, 0)


def test_a_field_out_of_view_or_no_army_finds_nothing():
    away = replace(table(OAK), field_mm=table(OAK).field_mm + 9000)
    assert Finder(armies(OAK), away).find(picture(OAK, DEPLOYED)) == []
    assert Finder([], table(OAK)).find(picture(OAK)) == []
    assert Finder([], table(OAK)).cover(picture(OAK)).any()


def test_a_picture_is_let_go_without_a_garbage_collection():
    """The app seldom collects while nobody touches its screen, which may be for a whole game."""
    finder = oak_finder()
    gc.disable()
    try:
        assert finder.find(picture(OAK, DEPLOYED))
        held = weakref.ref(finder._newest[1].picture)
        finder.find(picture(OAK, "empty.jpg"))
        assert held() is None
    finally:
        gc.enable()
