import cv2
import numpy as np
import pytest

from companion.vision.detection.finder import Finder
from companion.vision.types import Army
from tests.vision.detection.helpers import CLOTH, PINE, armies, paired, picture, there

KITE = np.array([(0, -70), (45, 0), (0, 50), (-45, 0)])


def photo(ground, *papers):
    image = np.full((600, 800, 3), ground[::-1], np.uint8)
    for number, rgb in enumerate(papers):
        cv2.fillPoly(image, [KITE + np.array([160 + 160 * number, 300])], rgb[::-1])
    return np.clip(image + np.random.default_rng(0).normal(0, 3, image.shape), 0, 255).astype(np.uint8)


def found(image, *colours):
    figures = Finder([Army(colour, colour) for colour in colours]).find(image)
    return sorted((round(figure.centre_px[0] / 160), figure.army) for figure in figures)


def test_only_the_armies_colours_are_found():
    image = photo((150, 150, 148), (200, 40, 40), (240, 130, 30), (40, 90, 200), (205, 45, 50))
    assert found(image, "red", "#3060c0") == [(1, "red"), (3, "#3060c0"), (4, "red")]


def test_white_and_black_paper_are_found_on_wood():
    assert found(photo((170, 125, 80), (235, 233, 228), (30, 30, 32)), "white", "black") == [(1, "white"), (2, "black")]


def test_a_background_of_an_army_s_colour_is_no_figure():
    assert found(photo((50, 140, 70), (200, 40, 40)), "green", "red") == [(1, "red")]


@pytest.mark.parametrize("shape", [(32, 32), (32, 4000), (600, 800)])
def test_a_blank_picture_has_no_figures(shape):
    assert found(np.zeros((*shape, 3), np.uint8), "black", "red") == []


@pytest.mark.parametrize("place", [CLOTH, PINE])
def test_corner_markers_give_a_scale_but_no_millimetres(place):
    figures = Finder(armies(place)).find(picture(place))
    pairs = paired(there(place), figures, "centre_px")
    assert len(pairs) >= len(there(place)) - 1
    assert len(figures) <= len(pairs) + 2
    assert sum(want["kind"] != figure.kind for want, figure, _ in pairs) <= 2
    assert all(figure.centre_mm is None and not figure.outline_mm for figure in figures)
