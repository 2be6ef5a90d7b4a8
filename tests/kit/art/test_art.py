"""The drawings."""

import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from companion.kit.art.cast import CAST
from companion.kit.art.creatures import creature
from companion.kit.art.marks import edge_marks
from companion.kit.art.picture import Label, Picture
from companion.kit.art.portraits import portrait
from companion.kit.art.shapes import BLUE, RED
from companion.kit.art.svg import svg
from companion.rules.content import built_in

NAMES = [*built_in().characters, *built_in().props]
KINDS = [*built_in().creatures, "figure", "dragon", "żółw"]


def test_every_drawing_stays_in_its_square():
    drawings = {(kind, damage): creature(kind, damage) for kind in KINDS for damage in range(10)}
    drawings |= {name: portrait(name) for name in [*NAMES, *map(str, range(40))]}
    for name, drawing in drawings.items():
        points = np.concatenate([shape.points for shape in drawing])
        assert -0.02 <= points.min() < points.max() <= 1.02, name


@pytest.mark.parametrize("kind", built_in().creatures.values(), ids=lambda kind: kind.kind)
def test_each_indignity_changes_the_drawing(kind):
    assert len({creature(kind.kind, damage) for damage in range(kind.falls_at + 1)}) == kind.falls_at + 1


def test_facets_take_the_armys_colour_and_show_on_black_paper():
    fills = {shape.fill for shape in creature("crane", 0, (0, 0, 0))}
    assert len(fills) > 8
    assert all(blue >= red for red, _, blue in (shape.fill for shape in creature("crane", 0, BLUE)))


def test_every_built_in_tile_has_a_portrait_of_its_own():
    assert {name.casefold() for name in NAMES} == set(CAST)


def test_a_made_up_face_follows_the_name():
    assert portrait("Uncle  Zoë") == portrait("uncle zoë")
    assert len({portrait(f"Dancer {number}") for number in range(20)}) == 20
    assert portrait("Lamp", prop=True) != portrait("Lamp")


@pytest.mark.parametrize(("edge", "side"), [("front", (0, 1)), ("right", (1, 0)), ("back", (0, -1)), ("left", (-1, 0))])
def test_marks_lie_on_the_edge_they_name(edge, side):
    for marks, colour in ((edge_marks([edge], [], 0.04), RED), (edge_marks([], [edge], 0.04), BLUE)):
        assert {shape.stroke for shape in marks} == {colour}
        middle = np.concatenate([shape.points for shape in marks]).mean(axis=0)
        assert middle == pytest.approx(np.array(side) * 0.445, abs=0.01)


def test_text_in_an_svg_stays_text():
    drawn = ElementTree.fromstring(svg(Picture(10, 10, (), (Label("<a> & b", 1, 1, 1),), "x < y"), 100))
    assert [element.text for element in drawn if element.text] == ["x < y", "<a> & b"]


def test_the_screen_gets_art_and_rules_without_the_pdf_library():
    modules = "companion.kit.content.rules_text as r, companion.kit.art.portraits"
    code = f"import sys, {modules}; r.pages(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"reportlab", "cv2", "kivy"} & set(loaded)
