"""The colours of paper: from a word or a hex code. Imports nothing heavy."""

from __future__ import annotations

import difflib
import itertools
import math
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from companion.errors import CompanionError
from companion.primitives import Rgb

if TYPE_CHECKING:
    from companion.vision.types import Army


# Dyed paper in white light, which is duller than a screen's colour of the same name.
WORDS: dict[str, Rgb] = {
    "red": (195, 42, 45),
    "orange": (238, 125, 40),
    "yellow": (240, 210, 60),
    "green": (62, 150, 78),
    "blue": (45, 98, 188),
    "purple": (122, 68, 160),
    "pink": (236, 132, 170),
    "brown": (122, 80, 50),
    "black": (40, 40, 42),
    "grey": (135, 135, 137),
    "white": (236, 236, 233),
    "lime": (155, 205, 65),
    "teal": (35, 135, 138),
    "turquoise": (60, 188, 190),
    "cyan": (65, 182, 218),
    "navy": (35, 48, 105),
    "violet": (140, 92, 190),
    "lilac": (190, 160, 215),
    "magenta": (205, 55, 140),
    "maroon": (115, 32, 45),
    "olive": (118, 122, 52),
    "gold": (208, 168, 62),
    "silver": (185, 186, 190),
    "cream": (240, 228, 192),
    "beige": (212, 190, 155),
}
_OTHER_NAMES = {"gray": "grey", "lavender": "lilac", "aqua": "turquoise", "crimson": "red", "tan": "beige"}

# With this added, a pixel's value is a pure power of the light, so that shade scales all three channels alike.
SRGB_OFFSET = 14.0
# Shade and folds move one paper's tint by about this much, in log units.
ALIKE_TINT = 0.2
# And its brightness by this much: a face turned from the lamp gets a third of the light.
ALIKE_BRIGHTNESS = 0.45


def colour_rgb(word_or_hex: str) -> Rgb:
    """The colour that a word, such as "red" or "light blue", or a #rrggbb code stands for."""
    text = word_or_hex.strip().lower()
    if re.fullmatch(r"#[0-9a-f]{6}", text):
        return int(text[1:3], 16), int(text[3:5], 16), int(text[5:], 16)
    shaded = re.fullmatch(r"(light|pale|dark)[ _-]*(.+)", text)
    word = shaded[2] if shaded else text
    rgb = WORDS.get(_OTHER_NAMES.get(word, word))
    if rgb is None:
        near = difflib.get_close_matches(word, WORDS, n=1)
        hint = f'Did you mean "{near[0]}"?' if near else f"Use one of {', '.join(WORDS)}, or #rrggbb."
        raise CompanionError(f"{word_or_hex!r} is not a colour I know. {hint}")
    if shaded:
        red, green, blue = (round(0.6 * v if shaded[1] == "dark" else (v + 250) / 2) for v in rgb)
        return red, green, blue
    return rgb


def too_alike(a: str, b: str) -> bool:
    """Whether one paper in shade could pass for the other in the light."""
    steps = [
        math.log((one + SRGB_OFFSET) / (other + SRGB_OFFSET))
        for one, other in zip(colour_rgb(a), colour_rgb(b), strict=True)
    ]
    brightness = sum(steps) / 3
    return math.dist(steps, [brightness] * 3) < ALIKE_TINT and abs(brightness) < ALIKE_BRIGHTNESS


def colour_warnings(armies: Sequence[Army]) -> list[str]:
    """A line for each pair of armies that the camera is likely to mix up."""
    warnings = []
    for a, b in itertools.combinations(armies, 2):
        if too_alike(a.colour, b.colour):
            warnings.append(f"The paper of {a.name} and {b.name} looks too alike. Fold one army in another colour.")
        if a.foil_frogs and b.foil_frogs:
            warnings.append(f"Foil frogs of {a.name} and {b.name} look the same. Give one army paper frogs.")
    for a, b in itertools.permutations(armies, 2):
        if a.foil_frogs and too_alike("silver", b.colour):
            warnings.append(f"The foil frogs of {a.name} look like the paper of {b.name}. Give {a.name} paper frogs.")
    return warnings
