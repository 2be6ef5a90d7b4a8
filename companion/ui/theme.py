"""Every colour, size and font. Sizes are functions, since they follow the window and the text-size setting."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

import font_fredoka_one
import kivy
import noto_cjk_sans_jp_regular

Colour = tuple[float, float, float, float]
Style = Literal["small", "body", "label", "heading", "title", "banner"]


def rgb(red: int, green: int, blue: int) -> Colour:
    return red / 255, green / 255, blue / 255, 1.0


def faded(colour: Colour, alpha: float) -> Colour:
    return colour[0], colour[1], colour[2], alpha


def mixed(colour: Colour, other: Colour, part: float) -> Colour:
    """The colour, moved `part` of the way to the other."""
    red, green, blue, alpha = (a + (b - a) * part for a, b in zip(colour, other, strict=True))
    return red, green, blue, alpha


PAPER = rgb(244, 233, 210)
FOLD = rgb(240, 228, 203)
CARD = rgb(255, 251, 240)
KRAFT = rgb(222, 201, 163)
WHITE = rgb(255, 255, 255)
INK = rgb(43, 38, 48)
SOFT_INK = rgb(101, 88, 84)
ACCENT = rgb(196, 62, 44)
GOLD = rgb(250, 208, 96)
GOOD = rgb(34, 115, 76)
BAD = rgb(178, 40, 40)
WARN = rgb(150, 88, 8)
GO = rgb(96, 224, 104)  # Bright enough to find on a photo.
HEART = rgb(232, 58, 74)
SKY = rgb(44, 98, 168)
GOOD_WASH = rgb(208, 234, 200)
BAD_WASH = rgb(252, 212, 200)
SKY_WASH = rgb(208, 226, 248)
WARN_WASH = rgb(255, 236, 178)

TARGET_DP = 48
GAP_DP = 8
MARGIN_DP = 14
TEXT_SIZES = {"normal": 1.0, "large": 1.17, "huge": 1.35}
_FONT_DP: dict[Style, int] = {"small": 17, "body": 19, "label": 19, "heading": 23, "title": 29, "banner": 46}
LEAST_WINDOW_DP = (1024, 600)
_ROOMY_WINDOW_DP = (1280, 750)  # Beyond this, everything grows with the window, to be read from further off.


@dataclass
class _Scale:
    px_per_dp: float = 1.0
    text: float = 1.0


_scale = _Scale()


def fit(window_px: tuple[float, float], density: float, text_size: str) -> tuple[float, float]:
    """Choose the scale for a window. The answer changes whenever screens need building again."""
    long, short = max(window_px), min(window_px)
    roomy = min(long / _ROOMY_WINDOW_DP[0], short / _ROOMY_WINDOW_DP[1]) * 4 // 1 / 4
    most = min(long / LEAST_WINDOW_DP[0], short / LEAST_WINDOW_DP[1]) * 8 // 1 / 8
    _scale.px_per_dp = max(1.0, min(most, max(density, roomy)))
    _scale.text = TEXT_SIZES[text_size]
    return _scale.px_per_dp, _scale.text


def dp(length: float) -> float:
    """A length in pixels."""
    return length * _scale.px_per_dp


def sp(length: float) -> float:
    """A length in pixels that grows with the text."""
    return dp(length) * _scale.text


def font_px(style: Style) -> int:
    return round(sp(_FONT_DP[style]))


_KIVY_FONTS = Path(kivy.kivy_data_dir) / "fonts"
_DISPLAY_FONT = str(Path(font_fredoka_one.font_directory) / "FredokaOne-Regular.ttf")
_BEYOND_DISPLAY = re.compile("[^\n -~\xa0-\xac\xae-\xff–—‘’“”…]")
_BEYOND_ROBOTO = re.compile("[^\n -\u017f\u0384-\u04ff\u1ea0-\u1ef9–—‘’“”…•]")
# Hangul, kana, Chinese characters, and their punctuation and full-width forms. The one font has them all, and Latin.
_EAST_ASIAN = re.compile("[\u1100-\u11ff\u2e80-\u9fff\uac00-\ud7ff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


# Emoji and other signs; and the joiner, the variation selectors and the skin tones, which only alter them.
_SIGNS = re.compile("[\u2190-\u2bff\U0001f000-\U0001faff]")
_SIGN_MODIFIERS = re.compile(f"(?<={_SIGNS.pattern})[\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]+|\ufe0f\u20e3?")


def drawable(text: str, stand_in: str | None = None) -> str:
    """The text, with its name in brackets for each emoji that the font lacks. A `stand_in` keeps its length instead."""

    def drawn(sign: re.Match[str]) -> str:
        if _font(font_for(text, "body")).get_nominal_glyph(ord(sign[0])):
            return sign[0]
        name = unicodedata.name(sign[0], "picture").lower().removeprefix("regional indicator symbol letter ")
        return stand_in or f"({name.removesuffix(' face')})"

    return _SIGNS.sub(drawn, text if stand_in else _SIGN_MODIFIERS.sub("", text))


@cache
def _font(path: str) -> Any:
    import uharfbuzz

    return uharfbuzz.Font(uharfbuzz.Face(uharfbuzz.Blob.from_file_path(path)))


def font_for(text: str, style: Style) -> str:
    """The style's own font if it has every letter of the text, else a plainer one that has more."""
    bold = style not in ("small", "body")
    if bold and not _BEYOND_DISPLAY.search(text):
        return _DISPLAY_FONT
    if _EAST_ASIAN.search(text):
        return str(noto_cjk_sans_jp_regular.FONT_PATH)
    if _BEYOND_ROBOTO.search(text):
        return str(_KIVY_FONTS / "DejaVuSans.ttf")
    return str(_KIVY_FONTS / ("Roboto-Bold.ttf" if bold else "Roboto-Regular.ttf"))
