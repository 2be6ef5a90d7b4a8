import pytest

from companion.errors import CompanionError
from companion.rules.options import checked
from companion.setup.lengths import finger_lengths_mm, finger_list_mm, length_mm, point_px, table_size_mm


@pytest.mark.parametrize("text", ["85", " 85 MM ", "8,5cm", "8.5\u00a0cm", "８５", "\ufeff85", "3.346 in", '3.346"'])
def test_a_finger_can_be_typed_in_many_ways(text):
    assert finger_lengths_mm(text) == (85, 42.5)


@pytest.mark.parametrize("text", ["", "long", "nan", "inf", "-85", "0", "8.5", "850", "85 feet", "8 5", "1e99"])
def test_what_cannot_be_a_finger_is_refused(text):
    with pytest.raises(CompanionError, match="millimetres"):
        finger_lengths_mm(text)


def test_a_half_finger_is_kept_if_it_could_be_one():
    assert finger_lengths_mm("85", "47") == (85, 47)
    with pytest.raises(CompanionError, match="middle knuckle"):
        finger_lengths_mm("85", "84")


@pytest.mark.parametrize("text", ["1200x800", "120 × 80 cm", "1.2m X 80cm", "1,2 by 0,8 m", "1,200 x 800 mm"])
def test_a_table_size_can_be_typed_in_many_ways(text):
    assert table_size_mm(text) == pytest.approx((1200, 800))


@pytest.mark.parametrize("text", ["-3,4.5", "(−3, 4.5)", "-3e0,+4.5"])
def test_a_pixel_may_be_negative(text):
    assert point_px(text) == (-3, 4.5)


@pytest.mark.parametrize("text", ["3", "3,4,5", "a,b", "nan,1", "1e999,1", ",", "--jsno"])
def test_what_is_no_pixel_is_refused(text):
    with pytest.raises(CompanionError, match="not a pixel"):
        point_px(text)


@pytest.mark.parametrize(
    "text",
    ["3.5in", "3,5 Inches", "3 1/2 in.", '3-1/2"', "3½″", "3 ½”", "3.5''", "8.89 centimetres", "88.9 millimeters"],
)
def test_inches_and_unit_words_are_read(text):
    assert length_mm(text) == 88.9


def test_a_table_may_be_in_feet():
    assert table_size_mm("4' 6\" x 3 ft") == (1371.6, 914.4)


@pytest.mark.parametrize(
    "text", ["80/40,88.9", "8cm, 3.5in", "80,3 1/2in", "8/4,8.89cm", "8,0cm,8,89cm", "8,0;8,89 cm", '80mm/4cm,3½"']
)
def test_a_list_of_fingers_takes_any_units(text):
    assert finger_list_mm(text, 2) == [(80, 40), (88.9, 44.45)]


@pytest.mark.parametrize("text", ["4 ft 2 in", "4'2\"", "4′ 2″", "4 feet 2", "1,270 mm", "1,27 m"])
def test_the_command_line_and_the_rules_read_a_length_alike(text):
    assert length_mm(text) == float(checked("indignity", "bounds", text)) == 1270


def test_a_comma_that_could_be_either_is_refused_with_both_cures():
    with pytest.raises(CompanionError, match=r"1200 or 1\.200"):
        length_mm("1,200")
