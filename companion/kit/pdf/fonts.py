"""Laying out a line of text for the PDF, in any script that a player's name may use.

python-bidi puts the characters in visual order, and each gets the first font that has it. Plain left-to-right text
is then set by ReportLab. The rest is shaped by HarfBuzz and drawn as outlines, since ReportLab's own shaping neither
changes font within a word nor embeds a character beyond U+FFFF.
"""

import importlib.util
import unicodedata
from functools import cache, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

import bidi
import noto_cjk_sans_jp_regular
import pymupdf_fonts
import uharfbuzz
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont

from companion.errors import CompanionError

REGULAR, BOLD, SYMBOLS = "Roboto-Regular", "Roboto-Bold", "DejaVuSans"  # These come with Kivy.
FIRAGO_REGULAR, FIRAGO_BOLD = "figo", "figbo"  # For Arabic, Hebrew, Devanagari, Thai and Georgian.
EAST_ASIAN = "Noto Sans CJK"
MISSING_LETTER, MISSING_PICTURE = "\N{WHITE SQUARE}", "\N{WHITE STAR}"
JOINERS = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
SKIN_TONES = range(0x1F3FB, 0x1F400)
LAST_EMBEDDED = "\uffff"


class Glyph(NamedTuple):
    """One of a font's shapes, and where it goes from the start of its run, in font units."""

    number: int
    x: int
    y: int


class Run(NamedTuple):
    """Part of a line that has one font and one direction. Without `glyphs`, ReportLab sets the text itself."""

    font: str
    text: str
    width: float  # At a type size of 1.
    glyphs: tuple[Glyph, ...] = ()


@lru_cache(maxsize=4096)
def runs(text: str, bold: bool) -> tuple[Run, ...]:
    """A line's runs, from left to right."""
    spelt = [_with_font(cluster, bold) for cluster in _clusters(text)]
    found = []
    for (font, leftward), group in groupby(_visual_order(spelt), key=lambda each: (each[0], each[2])):
        clusters = [cluster for _, cluster, _ in group]
        found.append(_run(font, "".join(clusters[::-1] if leftward else clusters), leftward))
    return tuple(found)


def text_width(text: str, size: float, bold: bool = False) -> float:
    """In the same units as the size."""
    return size * sum(run.width for run in runs(text, bold))


def wrap(text: str, size: float, width: float, bold: bool = False) -> list[str]:
    """Lines broken between words. A single word may be wider than the width."""
    lines: list[str] = []
    used, space = 0.0, size * _run(BOLD if bold else REGULAR, " ", False).width
    for word in text.split():
        word_width = text_width(word, size, bold)
        if lines and used + space + word_width <= width:
            lines[-1] += f" {word}"
            used += space + word_width
        else:
            lines.append(word)
            used = word_width
    return lines


def draw_outlines(canvas: Any, run: Run, x: float, y: float, size: float) -> None:
    """Draw a shaped run from (x, y), in the canvas's fill colour."""
    font = _font(run.font)
    scale = size / font.face.upem
    for glyph in run.glyphs:
        pen = _PathPen(canvas.beginPath())
        font.draw_glyph_with_pen(glyph.number, pen)
        if pen.at:  # A space has no outline.
            canvas.saveState()
            canvas.transform(scale, 0, 0, scale, x + glyph.x * scale, y + glyph.y * scale)
            canvas.drawPath(pen.path, stroke=False, fill=True, fillMode=1)
            canvas.restoreState()


class _PathPen:
    """Takes a glyph's outline from HarfBuzz, whose names these methods have, into a ReportLab path."""

    def __init__(self, path: Any) -> None:
        self.path = path
        self.at: tuple[float, ...] = ()

    def moveTo(self, point: tuple[float, float]) -> None:
        self.path.moveTo(*point)
        self.at = point

    def lineTo(self, point: tuple[float, float]) -> None:
        self.path.lineTo(*point)
        self.at = point

    def curveTo(self, *points: tuple[float, ...]) -> None:
        self.path.curveTo(*(value for point in points for value in point))
        self.at = points[-1]

    def qCurveTo(self, control: tuple[float, float], end: tuple[float, float]) -> None:
        """PDF has only cubic curves. This is the one that equals the quadratic."""
        controls = (tuple((a + 2 * b) / 3 for a, b in zip(point, control, strict=True)) for point in (self.at, end))
        self.curveTo(*controls, end)

    def closePath(self) -> None:
        self.path.close()


def _clusters(text: str) -> list[str]:
    """Each character with the marks that belong to it. Emoji that are joined into one picture stay together."""
    clusters: list[str] = []
    for letter in " ".join(unicodedata.normalize("NFC", text).split()):
        category = unicodedata.category(letter)
        is_joined_emoji = category == "So" and bool(clusters) and clusters[-1][-1] in JOINERS
        if category[0] == "M" or letter in JOINERS or ord(letter) in SKIN_TONES or is_joined_emoji:
            if clusters:
                clusters[-1] += letter
        elif category not in ("Cc", "Cf"):
            clusters.append(letter)
    return clusters


@cache
def _with_font(cluster: str, bold: bool) -> tuple[str, str]:
    """The first font that can print a cluster, and what to print: all of it, its first character, or a stand-in."""
    for attempt in (cluster, cluster[0]):
        for font in (*((BOLD, FIRAGO_BOLD) if bold else (REGULAR, FIRAGO_REGULAR)), SYMBOLS, EAST_ASIAN):
            if all(letter in JOINERS or _font(font).get_nominal_glyph(ord(letter)) for letter in attempt):
                return font, attempt
    return SYMBOLS, MISSING_LETTER if cluster[0].isalnum() else MISSING_PICTURE


def _visual_order(spelt: list[tuple[str, str]]) -> list[tuple[str, str, bool]]:
    """Fonts and clusters from left to right, each with whether it is part of right-to-left text.

    `get_display` tells neither where each character came from nor its direction. So each is followed by a combining
    mark of its own, which always goes with it, and comes out first if the pair was reversed.
    """
    bases = [cluster[0] for _, cluster in spelt]
    if not any(unicodedata.bidirectional(base) in ("R", "AL") for base in bases):
        return [(*item, False) for item in spelt]
    items = dict(zip(_combining_marks(), spelt, strict=False))
    shown = bidi.get_display("".join(base + mark for base, mark in zip(bases, items, strict=False)))
    pairs = zip(shown[::2], shown[1::2], strict=True)
    return [(*items[first], True) if first in items else (*items[second], False) for first, second in pairs]


@cache
def _combining_marks() -> list[str]:
    """Over a thousand: far more than a line has characters."""
    return [mark for mark in map(chr, range(ord(LAST_EMBEDDED))) if unicodedata.bidirectional(mark) == "NSM"]


def _run(font: str, text: str, leftward: bool) -> Run:
    is_plain = not leftward and all(
        letter <= LAST_EMBEDDED and unicodedata.category(letter)[0] not in "MC" for letter in text
    )
    if is_plain and font in (REGULAR, BOLD, SYMBOLS):
        _register(font)
        return Run(font, text, pdfmetrics.stringWidth(text, font, 1))
    buffer = uharfbuzz.Buffer()
    buffer.add_str(text)
    buffer.direction = "rtl" if leftward else "ltr"
    buffer.guess_segment_properties()
    uharfbuzz.shape(_font(font), buffer)
    glyphs, x = [], 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        glyphs.append(Glyph(info.codepoint, x + position.x_offset, position.y_offset))
        x += position.x_advance
    return Run(font, text, x / _font(font).face.upem, tuple(glyphs))


@cache
def _font(name: str) -> Any:
    """A font, as HarfBuzz takes it."""
    if name == EAST_ASIAN:
        return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(str(noto_cjk_sans_jp_regular.FONT_PATH))))
    data = pymupdf_fonts.myfont(name) if name in (FIRAGO_REGULAR, FIRAGO_BOLD) else _kivy_font(name).read_bytes()
    return uharfbuzz.Font(uharfbuzz.Face(data))


@cache
def _register(name: str) -> None:
    """Make a font known to ReportLab."""
    pdfmetrics.registerFont(TTFont(name, str(_kivy_font(name))))


def _kivy_font(name: str) -> Path:
    """Found without importing Kivy, which would open a window."""
    kivy = importlib.util.find_spec("kivy")
    if kivy is None or kivy.origin is None:
        raise CompanionError("The kit's fonts come with Kivy, which is missing. Install the companion again.")
    return Path(kivy.origin).parent / "data" / "fonts" / f"{name}.ttf"
