"""What the finder makes of a picture once it knows the figures."""

import math
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from companion.vision.detection.finder import Finder
from companion.vision.detection.teaching import Mark
from companion.vision.types import Army
from tests.vision.detection.helpers import (
    OAK,
    PAPERS,
    PINE,
    SCENES,
    PaperTable,
    disc,
    paint,
    picture,
    score,
    table,
    truth,
)

RED = (190, 45, 45)
KITE = np.array([(0, -45), (22, 0), (0, 30), (-22, 0)])


def with_shapes(*outlines_mm, rgb=RED):
    image = picture(OAK, "empty.jpg")
    for outline_mm in outlines_mm:
        paint(image, OAK, outline_mm, rgb)
    return image


def taught(image, *figures, colour="red"):
    finder = Finder([Army("Ann", colour)], table(OAK))
    assert finder.learn(image, [Mark("Ann", kind, tuple(table(OAK).to_px([at], 10)[0])) for kind, at in figures]) == []
    return finder


def test_a_blob_is_split_only_when_a_figure_is_unaccounted_for():
    finder = taught(with_shapes(KITE, KITE + 150), ("crane", (0, 0)), ("crane", (150, 150)))
    touching = with_shapes(KITE, KITE + np.array([36, 0]))
    assert [round(f.centre_mm[0] / 36) for f in sorted(finder.find(touching), key=lambda f: f.centre_mm)] == [0, 1]
    finder = taught(touching, ("tiger", (18, 0)))
    assert [figure.kind for figure in finder.find(touching)] == ["tiger"]


def test_a_blob_in_an_army_s_colours_that_nothing_explains_is_reported_as_such():
    finder = taught(with_shapes(KITE), ("crane", (0, 0)))
    found = finder.find(with_shapes(KITE + 100, disc(-100, 0, 11)))
    assert sorted((figure.kind, figure.unexplained) for figure in found) == [("crane", False), ("frog", True)]


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_card_is_no_figure_of_its_own_colours(colour):
    image, marker = picture(OAK, "empty.jpg"), cv2.aruco.getPredefinedDictionary(0).generateImageMarker(20, 65)
    image[400:527, 800:901] = (200, 205, 210)
    image[415:480, 818:883] = marker[..., None] / 255 * 170 + 35
    finder = Finder([Army("Ann", colour)], table(OAK))
    assert finder.candidates(image) == [] and finder.cover(image)[410:520, 810:890].all()


def test_paper_unlike_its_colour_word_is_found_once_it_is_pointed_at():
    green = with_shapes(KITE, rgb=(50, 150, 80))
    assert Finder([Army("Ann", "red")], table(OAK)).find(green) == []
    [figure] = taught(green, ("tiger", (0, 0))).find(with_shapes(KITE - 120, rgb=(50, 150, 80)))
    assert figure.kind == "tiger" and math.dist(figure.centre_mm, (-120, -125)) < 8


def test_another_finder_starts_from_what_one_has_learnt():
    paper = PaperTable(PAPERS / "printed")
    armies = [replace(army, colour="brown") for army in paper.confirmed().armies]
    result = score(paper.there("scene-2.jpg"), Finder(armies, paper.table).find(paper.picture("scene-2.jpg")))
    assert (result.missed, result.false, result.misnamed) == (0, 0, 0)


def test_papers_and_foil_are_guessed_and_a_chosen_colour_is_left_alone():
    image, words = cv2.VideoCapture(str(SCENES / PINE / "game.mp4")).read()[1], ("red", "blue", "orange", "yellow")
    there = Counter(figure["army"] for figure in truth(PINE)["game"]["states"][0]["figures"])
    finder = Finder([Army("Ann", "blue"), Army("Bob", "yellow")], table(PINE))
    finder.guess_papers(image, words)
    assert [(army.colour, army.foil_frogs) for army in finder.armies] == [("orange", False), ("yellow", True)]
    assert Counter(figure.army for figure in finder.find(image)) == {"Ann": there["orange"], "Bob": there["yellow"]}
    finder = Finder([Army("Ann", "blue"), Army("Bob", "yellow")], table(PINE))
    assert len(finder.guess_papers(image, words, fixed={"Ann"})) >= there["orange"]
    assert finder.armies[0].colour == "blue"
