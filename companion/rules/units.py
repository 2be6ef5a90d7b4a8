"""Numbers and lengths as people type them: `85`, `8,5 cm`, `3 1/4"`, `4 ft 2 in`. Nothing else reads them."""

import re
import unicodedata
from typing import NamedTuple

from companion.rules.errors import RulesError
from companion.rules.spelling import key

_METRE = ("metre", "metres", "meter", "meters")
UNITS_MM = {
    **dict.fromkeys(("mm", *(f"milli{word}" for word in _METRE)), 1.0),
    **dict.fromkeys(("cm", "cms", *(f"centi{word}" for word in _METRE)), 10.0),
    **dict.fromkeys(("m", *_METRE), 1000.0),
    **dict.fromkeys(("in", "ins", "inch", "inches", '"', "”", "“", "''", "′′"), 25.4),
    **dict.fromkeys(("ft", "foot", "feet", "'", "′"), 304.8),
}
INCHES_A_FOOT = 12
MM_DECIMALS = 6  # A converted length is rounded, or 3.1 in would be stored as 78.74000000000001 mm.

_DECIMAL = r"(?P<decimal>(?:\d+(?:[.,]\d*)?|\.\d+)(?:e[-+]?\d+)?)"
_FRACTION = r"(?:(?P<whole>\d+)[ -])?(?P<above>\d{1,2}) ?/ ?(?P<below>[1-9]\d?)"
_QUANTITY = re.compile(rf"\(?(?P<sign>[-+]?)(?:{_FRACTION}|{_DECIMAL})[,;)]? ?(?P<unit>\D{{0,12}}?)[.,;)]*")
_FEET_FIRST = re.compile(r"(\d{1,4}) ?(?:ft\.?|foot|feet|['′]) ?(\d.*)")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_FRACTION_SIGN = re.compile("[¼-¾⅐-⅞]")
_SIGNS = str.maketrans({"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{FRACTION SLASH}": "/"})


class Quantity(NamedTuple):
    """A typed number, and its unit if it has one."""

    number: float
    unit: str = ""

    @property
    def mm(self) -> float:
        """In millimetres, which is also what a number without a unit means."""
        scale = UNITS_MM[self.unit or "mm"]
        return self.number if scale == 1 else round(self.number * scale, MM_DECIMALS)


def is_quantity(text: str) -> bool:
    """Whether the text is a number, with or without a unit."""
    return _match(text) is not None


def quantity(text: str) -> Quantity | None:
    """The number and unit that the text spells, if any. Raises RulesError if its comma is ambiguous.

    >>> quantity("8,5 cm").mm, quantity('3¼"').mm, quantity("tall")
    (85.0, 82.55, None)
    >>> quantity("4 ft 2 in").mm, quantity("1,200 mm").mm
    (1270.0, 1200.0)
    """
    if feet := _FEET_FIRST.fullmatch(plain(text)):
        inches = quantity(feet[2]) if is_quantity(feet[2]) else None
        is_inches = inches and UNITS_MM[inches.unit or "in"] == UNITS_MM["in"]
        return Quantity(INCHES_A_FOOT * int(feet[1]) + inches.number, "in") if inches and is_inches else None
    if not (found := _match(text)):
        return None
    sign, decimal = found["sign"], found["decimal"]
    if decimal is None:
        size = float(found["whole"] or 0) + int(found["above"]) / int(found["below"])
    elif _THOUSANDS.fullmatch(decimal) and UNITS_MM.get(found["unit"]) == 1:  # Nobody measures to a micron.
        size = float(decimal.replace(",", ""))
    elif _THOUSANDS.fullmatch(decimal):
        typed = sign + decimal
        raise RulesError(
            f"'{typed}' could mean two things. Write {typed.replace(',', '')} or {typed.replace(',', '.')}."
        )
    else:
        size = float(decimal.replace(",", "."))
    return Quantity(-size if sign == "-" else size, found["unit"])


def lengths_mm(quantities: list[Quantity]) -> list[float]:
    """Lengths that were typed together, such as a point's two. A unit after only the last one serves for all."""
    if quantities and not any(each.unit for each in quantities[:-1]):
        return [Quantity(each.number, quantities[-1].unit).mm for each in quantities]
    bare = next((each for each in quantities if each.number and not each.unit), None)
    if bare and any(UNITS_MM.get(each.unit, 1) != 1 for each in quantities):
        raise RulesError(f"{bare.number:g} has no unit, unlike the others. Give each one a unit, or only the last.")
    return [each.mm for each in quantities]


def plain(text: str) -> str:
    """Text without the marks that keyboards and pasting add."""
    text = "".join(letter for letter in text if unicodedata.category(letter) != "Cf")
    # The space keeps 3¼ from being normalised to 31/4.
    spaced = _FRACTION_SIGN.sub(lambda sign: " " + unicodedata.normalize("NFKC", sign[0]), text)
    return key(spaced).translate(_SIGNS)


def _match(text: str) -> re.Match[str] | None:
    found = _QUANTITY.fullmatch(plain(text))
    return found if found and (not found["unit"] or found["unit"] in UNITS_MM) else None
