"""Textures: drawings, paper, lettering and camera pictures, each made once and then reused."""

import tempfile
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from kivy.core.text import Label as CoreLabel
from kivy.core.window import Window
from kivy.graphics.texture import Texture
from PIL import Image, ImageDraw

from companion.kit.art.shapes import INK, WHITE, Drawing
from companion.ui import theme

OVERSAMPLE = 3  # Drawn this much larger and then shrunk, for smooth edges.
SLIP_CORNER_DP = 20  # The part of a paper slip that does not stretch.
SLIP_SHADOW_DP = 3


def image_texture(image: Image.Image) -> Texture:
    texture = Texture.create(size=image.size, colorfmt="rgba")
    pixels = image.convert("RGBA").transpose(Image.Transpose.FLIP_TOP_BOTTOM).tobytes()
    texture.blit_buffer(pixels, colorfmt="rgba", bufferfmt="ubyte")
    return texture


def rasterised(drawing: Drawing, side_px: int) -> Image.Image:
    side = side_px * OVERSAMPLE
    image = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(image)
    for shape in drawing:
        corners = [(x * side, (1 - y) * side) for x, y in shape.points]
        if shape.fill:
            pen.polygon(corners, fill=shape.fill)
            corners.append(corners[0])
        if shape.stroke:
            width = max(OVERSAMPLE - 1, round(shape.width * side))
            pen.line(corners, fill=shape.stroke, width=width)
            if width > OVERSAMPLE:
                for x, y in corners:
                    pen.ellipse((x - width / 2, y - width / 2, x + width / 2 - 1, y + width / 2 - 1), shape.stroke)
    return image.reduce(OVERSAMPLE)


# Hashing a drawing means hashing every point, so it is known by identity, and kept so that its id stays its own.
_drawn: dict[tuple[int, int], tuple[Drawing, Texture]] = {}
_MOST_DRAWN = 400


def drawing_texture(drawing: Drawing, side_px: float) -> Texture:
    """The drawing, at the next size up on a scale coarse enough that zooming seldom draws it again."""
    side = next((size for size in (16, 24, 32, 48, 64, 96, 128, 192, 256, 384) if size >= side_px), 512)
    key = id(drawing), side
    if key not in _drawn:
        if len(_drawn) >= _MOST_DRAWN:
            del _drawn[next(iter(_drawn))]
        image = rasterised(drawing, side)
        if all(shape.fill in (None, WHITE) and shape.stroke in (None, WHITE) for shape in drawing):
            mask, image = image.getchannel("A"), Image.new("RGB", image.size, WHITE)  # No dark fringe once tinted.
            image.putalpha(mask)
        _drawn[key] = drawing, image_texture(image)
    return _drawn[key][1]


@cache
def slip_texture(px_per_dp: float, raised: bool, folded: bool) -> Texture:
    """A white slip of paper with an inked edge, to be tinted and stretched from its middle."""
    unit = px_per_dp * OVERSAMPLE
    side = round(SLIP_CORNER_DP * px_per_dp) * 3 * OVERSAMPLE
    image = Image.new("RGBA", (side, side), (*INK, 0))
    pen = ImageDraw.Draw(image)
    edge, drop, ear = round(2 * unit), SLIP_SHADOW_DP * unit, 14 * unit
    top, bottom, right = (0, side - 1 - drop, side - 1) if raised else (drop / 2, side - 1 - drop / 2, side - 1)
    if raised:
        pen.rounded_rectangle((0, ear + drop, right, side - 1), 7 * unit, fill=INK)
    pen.rounded_rectangle((0, top, right, bottom), 7 * unit, fill=WHITE, outline=INK, width=edge)
    if folded:
        start, end = (right - ear, top + edge / 2), (right - edge / 2, top + ear)
        pen.polygon([(start[0], top), (right, top), (right, end[1])], fill=(*INK, 0))
        pen.polygon([start, (start[0], end[1]), end], fill=(214, 208, 200))
        pen.line([start, (start[0], end[1]), end, start], fill=INK, width=edge, joint="curve")
    return image_texture(image.reduce(OVERSAMPLE))


def set_window_icon(drawing: Drawing) -> None:
    with suppress(OSError), tempfile.TemporaryDirectory() as folder:
        rasterised(drawing, 64).save(path := str(Path(folder) / "icon.png"))
        Window.set_icon(path)


def text_width(text: str, style: theme.Style) -> float:
    """How wide the text is on one line."""
    return _width(text, theme.font_for(text, style), theme.font_px(style))


@lru_cache(maxsize=512)  # A row of buttons asks at each pass of its layout.
def _width(text: str, font: str, size_px: float) -> float:
    label = CoreLabel(font_size=size_px, font_name=font)
    return float(max(label.get_extents(line)[0] for line in text.split("\n")))


@lru_cache(maxsize=512)
def lettering(text: str, size_px: int) -> Texture:
    """White display lettering, to be tinted."""
    text = theme.drawable(text)
    label = CoreLabel(text=text or " ", font_size=size_px, font_name=theme.font_for(text, "label"), halign="center")
    label.refresh()
    label.texture.bind()  # Kivy would otherwise draw the letters later, through a label that is gone by then.
    return label.texture


def picture_texture(image: Any, old: Texture | None = None) -> Texture:
    """A BGR array as a texture. One of the same size is filled again, which is what live video wants."""
    size = image.shape[1], image.shape[0]
    texture = old
    if texture is None or tuple(texture.size) != size:
        texture = Texture.create(size=size, colorfmt="rgba")
        texture.flip_vertical()
    pixels = Image.frombytes("RGB", size, image.tobytes(), "raw", "BGR").convert("RGBA")
    texture.blit_buffer(pixels.tobytes(), colorfmt="rgba", bufferfmt="ubyte")
    return texture
