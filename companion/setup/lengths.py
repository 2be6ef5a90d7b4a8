"""Fingers, tables' sizes and pixels as people type them. The rules' `units` reads each number."""

import math
import re

from companion.errors import CompanionError
from companion.rules import units
from companion.rules.errors import RulesError

FINGER_RANGE_MM = (35.0, 150.0)  # From a toddler's to well past the longest.
HALF_RANGE = (0.3, 0.75)  # Of the finger. It is usually a little over half.

_INCH_FRACTION = r"\d[ -]+\d{1,2} ?/ ?(?:2|3|4|8|10|16|32)(?![\d.])"  # Its slash parts no finger from its half.


def length_mm(text: str) -> float:
    """A length in millimetres, unless it names another unit."""
    try:
        found = units.quantity(text)
    except RulesError as error:
        raise CompanionError(str(error)) from error
    if found is None:
        raise CompanionError(
            f"“{text}” is not a length. Type millimetres, like 85, or name a unit, like 8.5cm or 3.5in."
        )
    return found.mm


def finger_list_mm(text: str, count: int) -> list[tuple[float, float]]:
    """`count` fingers, if the text holds so many, each with or without its half-finger. A last unit serves for all.

    >>> finger_list_mm("8/4.2, 8.8 cm", 2), finger_list_mm("8,5cm,3 1/2in", 2)
    ([(80.0, 42.0), (88.0, 44.0)], [(85.0, 42.5), (88.9, 44.45)])
    """
    plain = units.plain(text)
    fingers = plain.split(";" if ";" in plain else ",")
    if len(fingers) != count and len(apart := re.split(r"(?<!\d),|,\s", plain)) == count:  # With decimal commas.
        fingers = apart
    lengths = []
    for finger in fingers:
        slashes = [at.start() for at in re.finditer(f"{_INCH_FRACTION}|/", finger) if at[0] == "/"]
        parts = [finger[: slashes[0]], finger[slashes[0] + 1 :]] if slashes else [finger]
        named = [_unit(part) for part in (*parts, plain) if _unit(part)]
        # A number that is a finger's in millimetres keeps that meaning beside one in another unit.
        bare = [named and re.fullmatch(r"\s*1?\d(?:[., ].*\d)?\s*", part) for part in parts]
        lengths.append([part + named[0] if lacks else part for part, lacks in zip(parts, bare, strict=True)])
    return [finger_lengths_mm(*parts) for parts in lengths]


def _unit(text: str) -> str:
    return re.sub(r"^.*\d", "", text).strip()


def finger_lengths_mm(finger: str, half: str | None = None) -> tuple[float, float]:
    """A finger and its half-finger from a ruler's readings. With no half-finger, it is half of the finger."""
    finger_mm = round(length_mm(finger), 1)
    if not FINGER_RANGE_MM[0] <= finger_mm <= FINGER_RANGE_MM[1]:
        raise CompanionError(
            f"A finger cannot be {finger_mm:g} mm long. Measure from the middle of the base knuckle to the tip, "
            f"in millimetres: from {FINGER_RANGE_MM[0]:g} to {FINGER_RANGE_MM[1]:g}."
        )
    half_mm = round(length_mm(half), 1) if half and half.strip() else finger_mm / 2
    if not HALF_RANGE[0] <= half_mm / finger_mm <= HALF_RANGE[1]:
        raise CompanionError(
            f"A finger of {finger_mm:g} mm cannot have a half-finger of {half_mm:g} mm. "
            "Measure from the middle knuckle to the tip."
        )
    return finger_mm, half_mm


def table_size_mm(text: str) -> tuple[float, float]:
    """Two sides. A unit after the second serves for both.

    >>> table_size_mm("120 x 80 cm")
    (1200.0, 800.0)
    """
    sides = re.split(r"\s*(?:[x×*]|by)\s*", units.plain(text))
    if len(sides) != 2 or not all(sides):
        raise CompanionError(f"“{text}” is not a table's size. Type its sides in millimetres, like 1200x800.")
    shared_unit = _unit(sides[1]) if sides[0][-1].isdigit() else ""
    return length_mm(sides[0] + shared_unit), length_mm(sides[1])


def point_px(text: str) -> tuple[float, float]:
    """A pixel, across and then down.

    >>> point_px("(640, -0.5)")
    (640.0, -0.5)
    """
    parts = map(units.quantity, units.plain(text).strip("()[] ").split(","))
    numbers = [each.number if each and not each.unit else math.inf for each in parts]
    if len(numbers) != 2 or not all(map(math.isfinite, numbers)):
        raise CompanionError(f"“{text}” is not a pixel. Type two numbers with a comma between them, like 640,360.")
    return numbers[0], numbers[1]
