"""Lengths and points as people type them."""

import re
import unicodedata

from calibration.errors import CalibrationError

FINGER_RANGE_MM = (35.0, 150.0)  # From a toddler's to well past the longest.
HALF_RANGE = (0.3, 0.75)  # Of the finger. It is usually a little over half.
UNITS_MM = {"": 1.0, "mm": 1.0, "cm": 10.0, "m": 1000.0, "in": 25.4, "inch": 25.4, "inches": 25.4, '"': 25.4}

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"


def length_mm(text: str) -> float:
    """A length in millimetres, unless it names another unit.

    >>> length_mm("8,5 cm")
    85.0
    """
    found = re.fullmatch(rf"({_NUMBER})\s*(\D*)", _plain(text).replace(",", "."))
    if not found or found[2] not in UNITS_MM:
        raise CalibrationError(f"“{text}” is not a length. Type millimetres, like 85, or name a unit, like 8.5cm.")
    return float(found[1]) * UNITS_MM[found[2]]


def finger_lengths_mm(finger: str, half: str | None = None) -> tuple[float, float]:
    """A finger and its half-finger from a ruler's readings. With no half-finger, it is half of the finger."""
    finger_mm = round(length_mm(finger), 1)
    if not FINGER_RANGE_MM[0] <= finger_mm <= FINGER_RANGE_MM[1]:
        raise CalibrationError(
            f"A finger cannot be {finger_mm:g} mm long. Measure from the middle of the base knuckle to the tip, "
            f"in millimetres: from {FINGER_RANGE_MM[0]:g} to {FINGER_RANGE_MM[1]:g}."
        )
    half_mm = round(length_mm(half), 1) if half and half.strip() else finger_mm / 2
    if not HALF_RANGE[0] <= half_mm / finger_mm <= HALF_RANGE[1]:
        raise CalibrationError(
            f"A finger of {finger_mm:g} mm cannot have a half-finger of {half_mm:g} mm. "
            "Measure from the middle knuckle to the tip."
        )
    return finger_mm, half_mm


def table_size_mm(text: str) -> tuple[float, float]:
    """Two sides. A unit after the second serves for both.

    >>> table_size_mm("120 x 80 cm")
    (1200.0, 800.0)
    """
    sides = re.split(r"\s*(?:[x×*]|by)\s*", _plain(text))
    if len(sides) != 2 or not all(sides):
        raise CalibrationError(f"“{text}” is not a table's size. Type its sides in millimetres, like 1200x800.")
    shared_unit = re.sub(r"^.*\d", "", sides[1]) if sides[0][-1].isdigit() else ""
    return length_mm(sides[0] + shared_unit), length_mm(sides[1])


def point_px(text: str) -> tuple[float, float]:
    """A pixel, across and then down.

    >>> point_px("(640, -0.5)")
    (640.0, -0.5)
    """
    found = re.fullmatch(rf"[(\[]?\s*({_NUMBER})\s*,\s*({_NUMBER})\s*[)\]]?", _plain(text))
    if not found:
        raise CalibrationError(f"“{text}” is not a pixel. Type two numbers with a comma between them, like 640,360.")
    return float(found[1]), float(found[2])


def _plain(text: str) -> str:
    """Text without the marks that keyboards and pasting add."""
    shown = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    return unicodedata.normalize("NFKC", shown).replace("−", "-").replace("”", '"').strip().lower()
