"""Knowing a named fold again, offering names, and keeping a made-up kind."""

from itertools import islice

import cv2
import numpy as np
import pytest

from companion.errors import CompanionError
from companion.rules.setups import made_up
from companion.setup.lineup import Seen
from companion.setup.naming import Expected, known_again, offered_names
from companion.userdata.content_files import forget_creature, load_content, save_army, save_creature
from companion.vision import Look

LONG, SQUAT = [(-45, -10), (45, -10), (45, 10), (-45, 10)], [(-25, -20), (25, -20), (0, 30)]


def look(corners_mm, turn_deg=0):
    corners = np.array(corners_mm) @ cv2.getRotationMatrix2D((0, 0), turn_deg, 1)[:, :2] + 60
    mask = cv2.fillPoly(np.zeros((120, 120), np.uint8), [corners.astype(np.int32)], 255)
    return Look(cv2.imencode(".png", mask)[1].tobytes(), 0.0, b"")


def seen(number, kind, corners_mm):
    return Seen(number, 0, kind, True, 0, (0, 0), look=look(corners_mm, turn_deg=70))


def test_names_go_to_the_folds_of_their_kind_that_look_like_them():
    table = [seen(1, "crane", LONG), seen(2, "tiger", SQUAT), seen(3, "tiger", LONG)]
    named = [Expected("Fang", "tiger", look(LONG), True), Expected("Pounce", "tiger", look(SQUAT), True)]
    assert known_again(table, named) == {3: "Fang", 2: "Pounce"}


@pytest.mark.parametrize(
    ("corners_mm", "played_last", "is_known"), [(SQUAT, True, True), (SQUAT, False, False), (LONG, False, True)]
)
def test_only_a_figure_that_sat_out_must_look_the_same(corners_mm, played_last, is_known):
    fang = Expected("Fang", "tiger", look(LONG), played_last)
    assert bool(known_again([seen(1, "tiger", corners_mm)], [fang])) == is_known


def test_a_fold_that_is_back_in_place_of_another_keeps_its_own_name():
    named = [Expected("Fang", "tiger", look(LONG), True), Expected("Pounce", "tiger", look(SQUAT), False)]
    assert known_again([seen(1, "tiger", SQUAT)], named) == {1: "Pounce"}


def test_of_two_names_that_suit_a_fold_as_well_it_has_last_games():
    named = [Expected("Pounce", "tiger", look(LONG), False), Expected("Fang", "tiger", look(LONG), True)]
    assert known_again([seen(1, "tiger", LONG)], named) == {1: "Fang"}


def test_offered_names_never_run_out_or_repeat():
    names = list(islice(offered_names("Ada", "frog", ["HOPPER"]), 200))
    assert len(set(names)) == 200 and "Hopper" not in names


@pytest.mark.parametrize("name", ["big bite", "flies", "d\u2019Artagnan", "\u201cyak\u201d", "a#b, c", "竜", "../up"])
def test_a_made_up_kind_reads_back_and_is_deleted_unless_an_army_needs_it(name):
    kind = save_creature(made_up(name, 3, 5, 2, flies=True))
    assert (load_content().creatures[kind].falls_at, load_content().mistakes) == (5, ())
    save_army("Mine", [kind])
    with pytest.raises(CompanionError, match="Mine needs it"):
        forget_creature(kind)
    save_army("Mine", ["frog"])
    forget_creature(kind)
    assert kind not in load_content().creatures
