import subprocess
import sys

import numpy as np
import pytest

from companion.errors import CompanionError
from companion.vision.detection.finder import Finder
from companion.vision.imaging.colours import colour_rgb, colour_warnings, too_alike
from companion.vision.imaging.tones import colour_at
from companion.vision.types import Army
from tests.vision.detection.helpers import GINGHAM, PINE, picture, score, table, there, truth


def test_words_and_codes_are_read_in_any_case():
    assert colour_rgb(" #C80a0B ") == (200, 10, 11)
    assert colour_rgb("GRAY") == colour_rgb("grey")
    assert sum(colour_rgb("dark-blue")) < sum(colour_rgb("blue")) < sum(colour_rgb("Light blue"))


@pytest.mark.parametrize(
    ("text", "cure"), [("gren", '"green"'), ("", "#rrggbb"), ("#12345", "#rrggbb"), ("dark", "red")]
)
def test_an_unknown_colour_gets_a_cure(text, cure):
    with pytest.raises(CompanionError, match=cure):
        colour_rgb(text)


@pytest.mark.parametrize("pair", ["red #c03030", "white cream", "purple violet", "cyan turquoise", "silver grey"])
def test_near_colours_are_too_alike(pair):
    assert too_alike(*pair.split())


@pytest.mark.parametrize(
    "pair", ["red pink", "orange yellow", "red orange", "white black", "blue purple", "grey black"]
)
def test_everyday_colours_are_not(pair):
    assert not too_alike(*pair.split())


def test_warnings_name_the_armies():
    assert colour_warnings([Army("Ann", "red", foil_frogs=True), Army("Bob", "blue")]) == []
    for ann, bob in [("red", "#c03030"), ("red", "white")]:
        [warning] = colour_warnings([Army("Ann", ann, foil_frogs=True), Army("Bob", bob)])
        assert "Ann" in warning
        assert "Bob" in warning


@pytest.mark.parametrize("place", [PINE, GINGHAM])
def test_one_tap_on_each_army_is_enough_to_find_it(place):
    image = picture(place)
    crabs = [figure for figure in there(place) if figure["kind"] == "giant_crab"]
    foil = {name: paper["foil_frogs"] for name, paper in truth(place)["armies"].items()}
    tapped = [Army(crab["army"], colour_at(image, crab["centre_px"]), foil[crab["army"]]) for crab in crabs]
    result = score(there(place), Finder(tapped, table(place)).find(image))
    assert result.missed + result.false <= 3


def test_a_tap_with_no_marker_in_view_gives_the_picture_s_own_colour():
    image = np.full((100, 100, 3), (30, 20, 200), np.uint8)
    assert colour_at(image, (0, 99)) == "#c8141e"
    with pytest.raises(CompanionError, match="outside"):
        colour_at(image, (100, 5))


def test_colours_import_nothing_heavy():
    code = "import sys, companion.vision.imaging.colours; sys.exit(bool({'cv2', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
