"""Lengths and points as people type them."""

import re
import unicodedata

from calibration.errors import CalibrationError

FINGER_RANGE_MM = (35.0, 150.0)  # From a toddler's to well past the longest.
HALF_RANGE = (0.3, 0.75)  # Of the finger. It is usually a little over half.
UNITS_MM = {
    r"mm|millimet(?:re|er)s?|": 1.0,
    r"cms?|centimet(?:re|er)s?": 10.0,
    r"m|met(?:re|er)s?": 1000.0,
    r'ins?|inch(?:es)?|"': 25.4,
    r"ft|foot|feet|'": 304.8,
}

_NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,2})?"
_FRACTION = r"(?:(\d{1,3})[ -]+)?(\d{1,2}) ?/ ?(2|3|4|8|10|16|32)(?![\d.])"  # As on a ruler in inches.
_QUOTES = str.maketrans({"−": "-", "⁄": "/", "”": '"', "“": '"', "″": '"', "’": "'", "‘": "'", "′": "'"})


def length_mm(text: str) -> float:
    """A length in millimetres, unless it names another unit.

    >>> length_mm("8,5 cm"), length_mm('3½"'), length_mm("4 ft 2 in")
    (85.0, 88.9, 1270.0)
    """
    plain = re.sub(r"^(\d)[, ](\d{3})(?=\s*(?:mm)?$)", r"\1\2", _plain(text))  # 1,200 mm is no decimal.
    plain = re.sub(_FRACTION, lambda at: str(int(at[1] or 0) + int(at[2]) / int(at[3])), plain.replace(",", "."))
    feet = re.match(r"(\d+)\s*(?:ft\.?|foot|feet|')\s*(?=\d)", plain)
    found = re.fullmatch(rf"({_NUMBER})\s*(\D*?)\.?", plain[feet.end() :] if feet else plain)
    unit = found and (found[2] or ("in" if feet else ""))
    unit_mm = next((mm for words, mm in UNITS_MM.items() if unit is not None and re.fullmatch(words, unit)), None)
    if not found or unit_mm is None:
        raise CalibrationError(
            f"“{text}” is not a length. Type millimetres, like 85, or name a unit, like 8.5cm or 3.5in."
        )
    return round(float(found[1]) * unit_mm + (304.8 * int(feet[1]) if feet else 0), 6)


def finger_list_mm(text: str, count: int) -> list[tuple[float, float]]:
    """`count` fingers, if the text holds so many, each with or without its half-finger. A last unit serves for all.

    >>> finger_list_mm("8/4.2, 8.8 cm", 2), finger_list_mm("8,5cm,3 1/2in", 2)
    ([(80.0, 42.0), (88.0, 44.0)], [(85.0, 42.5), (88.9, 44.45)])
    """
    plain = _plain(text)
    fingers = plain.split(";" if ";" in plain else ",")
    if len(fingers) != count and len(apart := re.split(r"(?<!\d),|,\s", plain)) == count:  # With decimal commas.
        fingers = apart
    lengths = []
    for finger in fingers:
        slashes = [at.start() for at in re.finditer(rf"\d[ -]+{_FRACTION}|/", finger) if at[0] == "/"]
        parts = [finger[: slashes[0]], finger[slashes[0] + 1 :]] if slashes else [finger]
        units = [_unit(part) for part in (*parts, plain) if _unit(part)]
        # A number that is a finger's in millimetres keeps that meaning beside one in another unit.
        bare = [units and re.fullmatch(r"\s*1?\d(?:[., ].*\d)?\s*", part) for part in parts]
        lengths.append([part + units[0] if lacks else part for part, lacks in zip(parts, bare, strict=True)])
    return [finger_lengths_mm(*parts) for parts in lengths]


def _unit(text: str) -> str:
    return re.sub(r"^.*\d", "", text).strip()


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
    shared_unit = _unit(sides[1]) if sides[0][-1].isdigit() else ""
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
    shown = re.sub(r"(?<=\d)(?=[¼-¾⅐-⅞])", " ", shown).translate(_QUOTES)  # Or 3½ would become 31/2.
    return unicodedata.normalize("NFKC", shown).translate(_QUOTES).replace("''", '"').strip().lower()
