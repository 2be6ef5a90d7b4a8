"""Printing the kit, cutting it out, and taking pictures of it, all without paper."""

import math
import random
import tempfile
import zlib
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import pypdfium2

from calibration.markers import dizzy_layout
from companion.kit.pdf import dizzy_pages
from companion.kit.pdf.printing import write_kit
from companion.rules.content import Character, Content, built_in
from companion.vision.tiles.board import FACINGS
from companion.vision.types import SeenTile

PX_PER_MM = 3
TABLE_MM = 70  # Bare table round the board.
WOOD, SKIN = (96, 138, 176), (128, 154, 208)
TURNS_DEG = {"north": 0, "east": 90, "south": 180, "west": 270}


def rasterise(pdf, number, px_per_mm=PX_PER_MM, size_mm=(200, 270)):
    """The middle of a page as a BGR picture, at exactly this scale."""
    page = pypdfium2.PdfDocument(pdf)[number]
    page_px = np.array(page.get_size()) * 25.4 / 72 * px_per_mm
    drawn = page.render(scale=px_per_mm * 72 / 25.4).to_numpy()[..., :3]
    stretch = page_px / drawn.shape[1::-1]  # The renderer rounds the page up to whole pixels.
    size_px = np.round(np.array(size_mm) * px_per_mm).astype(int)
    shift = (size_px - page_px + stretch - 1) / 2
    matrix = np.array([[stretch[0], 0, shift[0]], [0, stretch[1], shift[1]]])
    return cv2.warpAffine(drawn, matrix, tuple(size_px), borderValue=(255, 255, 255))


def page_texts(pdf):
    return [" ".join(page.get_textpage().get_text_range().split()) for page in pypdfium2.PdfDocument(pdf)]


def printed(cast=None, **options):
    """The bytes of a kit, with tiles for these Characters or else the built-in ones."""
    if cast:
        options["content"] = Content({}, {}, {each.name: each for each in cast}, {}, {}, {})
    with tempfile.TemporaryDirectory() as folder:
        write_kit(Path(folder) / "kit.pdf", **options)
        return (Path(folder) / "kit.pdf").read_bytes()


def cut(page, west_mm, north_mm, width_mm, height_mm):
    """A piece of a rasterised page, by millimetres from the page's middle."""
    left, top = round(page.shape[1] / 2 + west_mm * PX_PER_MM), round(page.shape[0] / 2 - north_mm * PX_PER_MM)
    return page[top : top + round(height_mm * PX_PER_MM), left : left + round(width_mm * PX_PER_MM)]


@cache
def tile_side(marker):
    """A printed tile's face, or with None its back, the folded edge at the top."""
    cast = {each.marker: each for each in (*built_in().characters.values(), *built_in().props.values())}
    own = Character(f"Dancer {marker}", marker or 0, 3, 9, ("front", "right"), ("right", "back", "left"))
    page = rasterise(printed(cast=[cast.get(marker, own)], only=["tiles"]), 0)
    x, y = dizzy_pages.fold_middle(0)
    side = dizzy_layout.TILE_MM
    if marker is None:
        return cv2.rotate(cut(page, x - side / 2, y + side, side, side), cv2.ROTATE_180)
    return cut(page, x - side / 2, y, side, side)


@cache
def _empty_board(columns, rows):
    """The board's sheets, cut out and taped together on a table."""
    pdf, side, sheets = printed(board=(columns, rows), only=["board"]), dizzy_layout.SQUARE_MM, iter(range(99))
    strips = [
        np.hstack([
            cut(rasterise(pdf, next(sheets)), -90, 120, min(3, columns - west) * side, min(4, rows - south) * side)
            for west in range(0, columns, 3)
        ])
        for south in reversed(range(0, rows, 4))
    ]  # fmt: skip
    return cv2.copyMakeBorder(np.vstack(strips), *[TABLE_MM * PX_PER_MM] * 4, cv2.BORDER_CONSTANT, value=WOOD)


def scattered(count, seed, columns=3, rows=4):
    chance = random.Random(seed)
    squares = chance.sample([dizzy_layout.square_name((c, r)) for c in range(columns) for r in range(rows)], count)
    return {SeenTile(chance.choice([None, None, *range(16)]), square, chance.choice(FACINGS)) for square in squares}


def board_from_above(tiles, columns=3, rows=4, *, hand_over=(), nudged=None, seed=0):
    """The board with SeenTiles on it, each up to 4 mm and 8 degrees off. An unmoved tile keeps its exact place.

    `nudged` maps a square to (east_mm, north_mm, clockwise_deg) for the tile on it.
    """
    top = _empty_board(columns, rows).copy()

    def middle_px(square, east_mm=0.0, north_mm=0.0):
        x, y = dizzy_layout.square_centre_mm((ord(square[0]) - ord("a"), int(square[1:]) - 1))
        return np.array([TABLE_MM + x + east_mm, TABLE_MM + rows * dizzy_layout.SQUARE_MM - y - north_mm]) * PX_PER_MM

    for tile in sorted(tiles, key=lambda tile: tile.square):
        sloppy = np.random.default_rng([seed, zlib.crc32(repr(tile).encode())]).uniform(-1, 1, 3) * (4, 4, 8)
        east_mm, north_mm, turn_deg = (nudged or {}).get(tile.square, sloppy)
        side = tile_side(tile.marker)
        half = len(side) / 2
        matrix = cv2.getRotationMatrix2D((half, half), -TURNS_DEG[tile.facing] - turn_deg, 1)
        matrix[:, 2] += middle_px(tile.square, east_mm, north_mm) - half
        cv2.warpAffine(side, matrix, top.shape[1::-1], top, borderMode=cv2.BORDER_TRANSPARENT)
    for square in hand_over:
        cv2.circle(top, middle_px(square).astype(int).tolist(), 33 * PX_PER_MM, SKIN, -1)
    return top


def photograph(top, *, slant_deg=25, turn_deg=10, mm_per_px=0.6, blur_px=0.8, noise=3, size_px=(1280, 720), seed=0):
    """What a cheap webcam makes of something flat, under a lamp. `mm_per_px` holds at the middle of the picture."""
    width, height = size_px
    focal_px = 1400
    slant, turn = math.radians(slant_deg), math.radians(turn_deg)
    about_middle = np.array([[1, 0, -top.shape[1] / 2], [0, 1, -top.shape[0] / 2], [0, 0, PX_PER_MM]])
    turned = np.array([[math.cos(turn), -math.sin(turn), 0], [math.sin(turn), math.cos(turn), 0], [0, 0, 1]])
    tilted = np.array([[1, 0, 0], [0, math.cos(slant), 0], [0, -math.sin(slant), focal_px * mm_per_px]])
    lens = np.array([[focal_px, 0, width / 2], [0, focal_px, height / 2], [0, 0, 1]])
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    barrel = 1 + 0.12 * ((x - width / 2) ** 2 + (y - height / 2) ** 2) / focal_px**2
    rays = np.dstack([width / 2 + (x - width / 2) * barrel, height / 2 + (y - height / 2) * barrel]).astype(np.float32)
    sources = cv2.perspectiveTransform(rays, np.linalg.inv(lens @ tilted @ turned @ about_middle))
    pixel_wide = cv2.GaussianBlur(top, (0, 0), 0.3 * mm_per_px * PX_PER_MM)
    image = cv2.remap(pixel_wide, sources, None, cv2.INTER_LINEAR, borderValue=WOOD).astype(np.float32)
    lamp = (0.55 + 0.3 * x / width)[..., None] * np.float32([0.8, 0.93, 1])
    image = cv2.GaussianBlur((35 + image * 0.86) * lamp, (0, 0), blur_px)  # Printed black is only dark grey.
    image += noise * np.random.default_rng(seed).standard_normal((height, width, 1), dtype=np.float32)
    _, jpeg = cv2.imencode(".jpg", np.clip(image, 0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 80])
    return cv2.imdecode(jpeg, cv2.IMREAD_COLOR)


def board_picture(tiles, columns=3, rows=4, *, hand_over=(), nudged=None, seed=0, **camera):
    """A camera's picture of the printed board with these SeenTiles on it. `camera` is passed to `photograph`."""
    top = board_from_above(tiles, columns, rows, hand_over=hand_over, nudged=nudged, seed=seed)
    return photograph(top, seed=seed, **camera)
