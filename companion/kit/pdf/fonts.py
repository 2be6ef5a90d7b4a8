"""Type for the PDF, able to spell players' names."""

import importlib.util
import unicodedata
from functools import cache
from itertools import groupby
from pathlib import Path

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont

from companion.errors import CompanionError

REGULAR, BOLD, WIDE_RANGING = "Roboto-Regular", "Roboto-Bold", "DejaVuSans"
# PDF readers supply these themselves. Each goes with the encoding that says which characters it has.
EAST_ASIAN = {"HeiseiKakuGo-W5": "shift_jis", "STSong-Light": "gbk", "HYGothic-Medium": "euc_kr"}
MISSING = "\N{WHITE SQUARE}"


def runs(text: str, bold: bool) -> list[tuple[str, str]]:
    """The text as (font, letters) pieces, from left to right."""
    letters = " ".join(unicodedata.normalize("NFC", text).split())
    spelt = [_spell(letter, bold) for letter in letters if unicodedata.category(letter) not in ("Cc", "Cf")]
    ordered: list[tuple[str, str]] = []
    for leftward, group in groupby(spelt, key=lambda pair: unicodedata.bidirectional(pair[1]) in ("R", "AL")):
        ordered += list(group)[:: -1 if leftward else 1]
    return [(font, "".join(letter for _, letter in run)) for font, run in groupby(ordered, key=lambda pair: pair[0])]


def text_width(text: str, size: float, bold: bool = False) -> float:
    """In the same units as the size."""
    return float(sum(pdfmetrics.stringWidth(letters, font, size) for font, letters in runs(text, bold)))


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines broken between words. A single word may be wider than the width."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(f"{lines[-1]} {word}", size, bold) <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


@cache
def _spell(letter: str, bold: bool) -> tuple[str, str]:
    for font in (BOLD if bold else REGULAR, WIDE_RANGING):
        if ord(letter) in _letters_of(font):
            return font, letter
    for font, encoding in EAST_ASIAN.items():
        if letter.encode(encoding, "ignore"):
            pdfmetrics.registerFont(UnicodeCIDFont(font))
            return font, letter
    return WIDE_RANGING, MISSING if letter.isalnum() else ""


@cache
def _letters_of(font: str) -> frozenset[int]:
    """Loads one of the screen's own fonts, found without starting Kivy."""
    kivy = importlib.util.find_spec("kivy")
    if kivy is None or kivy.origin is None:
        raise CompanionError("The kit's fonts come with Kivy, which is missing. Install the companion again.")
    loaded = TTFont(font, str(Path(kivy.origin).parent / "data" / "fonts" / f"{font}.ttf"))
    pdfmetrics.registerFont(loaded)
    return frozenset(code for code in loaded.face.charToGlyph if code <= 0xFFFF)  # ReportLab embeds no others.
