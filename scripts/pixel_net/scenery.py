"""Synthetic scenes for the renderer: cloths, figures and clutter, with random colours and places."""

import colorsys
import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.imaging.masks import Array
from scripts import folds
from scripts.folds import Solids, between, limb, lump, random

RING = np.array([[math.cos(angle), math.sin(angle), 0] for angle in np.linspace(0, math.tau, 28)])
# A die's pips, in steps from the middle of a face.
PIPS = ("0,0", "1,1 -1,-1", "1,1 0,0 -1,-1", "1,1 1,-1 -1,1 -1,-1", "1,1 1,-1 0,0 -1,1 -1,-1",
        "1,1 1,0 1,-1 -1,1 -1,0 -1,-1")  # fmt: skip
# An army is scattered, heaped or drawn up: the chance that a figure is set down near another, and the widest gap then.
CROWDS = ((0.2, 3), (0.85, 6), (0.95, 20), (0.95, 40))


@dataclass
class Thing:
    """Solids, each with its colour in linear light."""

    pixel_class: PixelClass
    solids: Solids
    colours: list[Array]
    glossy: bool = False
    back_share: float = 0  # Of its faces, which show the paper's white back.
    ink: Array | None = None  # A print: a picture of the share of each colour of light that it lets through.

    @property
    def outline(self) -> shapely.Polygon:
        return shapely.convex_hull(shapely.linestrings(np.vstack(self.solids)[:, :2]))


def _hsv(hue: float, saturation: float, value: float) -> Array:
    return np.asarray(np.array(colorsys.hsv_to_rgb(hue, saturation, value)) ** 2.2)


def any_colour() -> Array:
    """Mostly strong colours, with white, black and grey among them."""
    chance = random.random()
    if chance < 0.3:
        value = between(0.86, 0.95) if chance < 0.14 else between(0.12, 0.22) if chance < 0.28 else between(0.35, 0.7)
        return _hsv(between(0, 1), between(0, 0.06), value)
    return _hsv(between(0, 1), between(0.3, 0.88), between(0.38, 0.96) if chance < 0.7 else between(0.7, 0.96))


def blotches(side: int, across: float, along: float) -> Array:
    """Smooth noise with features of about this size."""
    coarse = random.standard_normal((max(2, int(side / along)), max(2, int(side / across))), np.float32)
    return cv2.resize(coarse, (side, side), interpolation=cv2.INTER_CUBIC)


def pattern(side: int, px_per_mm: float) -> Array:
    """Grain, weave, checks, stripes, dots, veins, speckles or flowers, from 0 to 1."""
    rows, columns = np.mgrid[:side, :side].astype(np.float32) / px_per_mm
    turn, step = between(0, math.tau), between(8, 45)
    x, y = columns * math.cos(turn) + rows * math.sin(turn), rows * math.cos(turn) - columns * math.sin(turn)

    def noise(across_mm: float, along_mm: float = 0) -> Array:
        return blotches(side, across_mm * px_per_mm, (along_mm or across_mm) * px_per_mm)

    shares: list[Callable[[], Array]] = [
        lambda: np.sin(rows / between(1, 4) + 4 * noise(300, 40)) ** 6 * 0.5 + 0.2 + 0.15 * noise(150, 4),
        lambda: 0.5 + 0.25 * noise(between(2, 8)),
        lambda: (x // step % 2 + y // step % 2) / 2,
        lambda: 1.0 * (x % (2 * step) < step * between(0.2, 1)),
        lambda: 1.0 * (np.hypot(x % (2 * step) - step, y % (2 * step) - step) < step * between(0.2, 0.5)),
        lambda: np.exp(-7 * np.abs(noise(200) + 0.3 * noise(40) + 0.08 * noise(8))),
        lambda: 6 * (noise(between(12, 40)) - 0.5),
    ]
    return np.asarray(np.clip(shares[random.integers(len(shares))](), 0, 1), np.float32)


def cloth(side: int, px_per_mm: float) -> Array:
    """A table's top."""
    chance = random.random()
    if chance < 0.35:  # Wood.
        first = _hsv(between(0.04, 0.11), between(0.25, 0.68), between(0.3, 0.88))
    else:
        first = _hsv(between(0, 1), between(0, 0.15) if chance < 0.7 else between(0.15, 0.7), between(0.25, 0.92))
    second = any_colour() if chance > 0.35 and random.random() < 0.35 else first * between(0.5, 0.95)
    return np.asarray(first + pattern(side, px_per_mm)[..., None] * (second - first), np.float32)


def _wad(radius_mm: float) -> Solids:
    if random.random() < 0.5:
        return folds.frog(radius_mm)
    middle, rough = np.array([0, 0, 0.85 * radius_mm]), between(0.15, 0.3) * radius_mm
    return [lump(middle + random.normal(0, rough, 3) * [1, 1, 0.6], 0.8 * radius_mm, 10) for _ in range(9)]


def _model() -> Solids:
    """A fold of no known kind: flat faces and points, which meet in the middle."""
    size = between(20, 55)
    corners = [random.normal(0, [size * 0.6, size * 0.4, 10], (3, 3)) + np.array([0, 0, 16]) for _ in range(6)]
    return [np.vstack([face, face * [0.2, 0.2, 1]]) for face in corners[: random.integers(3, 7)]]


def _die() -> Thing:
    half, colour = between(6, 9.5), any_colour() if random.random() < 0.55 else _hsv(0.1, 0.05, 0.92)
    signs = np.array([[x, y, z] for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    solids = [np.vstack([signs * np.roll([1, 0.84, 0.84], axis) for axis in range(3)])]
    size = between(0.19, 0.26)
    for axis, side in ((2, 1), (0, 1), (0, -1), (1, 1), (1, -1)):
        for pip in PIPS[random.integers(6)].split():
            at = np.roll([side, *(0.5 * int(step) for step in pip.split(","))], axis)
            solids.append(lump(at, np.roll([0.05, size, size], axis), 14))
    pips = np.full(3, 0.015 if colour.mean() > 0.35 else 0.85)
    return Thing(
        PixelClass.OTHER, [(s + np.array([0, 0, 1])) * half for s in solids], [colour] + [pips] * len(solids), True
    )


def _arm() -> Thing:
    skin, k = _hsv(between(0.03, 0.08), between(0.25, 0.55), between(0.35, 0.92)), between(0.7, 1.1)
    solids = [lump((0, 0, 15), (52, 42, 15), 90)]
    for number, length in enumerate((66, 84, 90, 80, 55)):
        knuckle = np.array([42 - 50 * (number == 4), 19 * number - 30 - 10 * (number == 4), 14])
        bearing = (number - 1.8) * between(0.03, 0.3) + 0.4 * (number == 4)
        tip = knuckle + np.array([length * math.cos(bearing), length * math.sin(bearing), -7])
        solids.append(np.vstack([lump(knuckle, 10.5), lump(tip, 8)]))
    cuff = np.array([-between(55, 160), 0, 30])
    solids.append(np.vstack([lump((-40, 0, 20), (20, 29, 20), 40), lump(cuff, (20, 34, 28), 40)]))
    solids.append(np.vstack([lump(cuff, (8, 42, 34), 40), lump((-420, 0, 60), 52, 40)]))
    return Thing(PixelClass.OTHER, [solid * k for solid in solids], [skin] * 7 + [any_colour()])


def _pencil() -> Thing:
    half, thick = between(45, 90), between(3.5, 5.5)
    ends = [np.array([x, 0, thick]) for x in (-half - 12, -half, half, half + 16)]
    solids = [
        limb(ends[1], ends[2], thick, thick),
        limb(ends[0], ends[1], thick, thick),
        limb(ends[2], ends[3], thick, 0.5),
    ]
    return Thing(PixelClass.OTHER, solids, [any_colour(), any_colour(), _hsv(0.09, 0.35, 0.85)], True)


def _mug() -> Thing:
    radius, high = between(33, 46), between(70, 105)
    rim, colour = RING * radius + np.array([0, 0, high]), any_colour()
    bends = [np.array([radius + out, 0, high * up]) for out, up in ((0, 0.8), (24, 0.7), (22, 0.4), (0, 0.25))]
    drink = np.vstack([rim * [0.9, 0.9, 1], rim * [0.88, 0.88, 1.01]])
    solids = [drink, np.vstack([RING * radius, rim]), *(limb(bends[n], bends[n + 1], 6, 6) for n in range(3))]
    return Thing(PixelClass.OTHER, solids, [_hsv(0.07, 0.6, between(0.1, 0.6))] + [colour] * 4, True)


def _clutter() -> Thing:
    make = random.choice(5, p=(0.56, 0.1, 0.16, 0.09, 0.09))
    return (_die, _arm, _pencil, _mug, lambda: Thing(PixelClass.OTHER, folds.clutter(), [any_colour()] * 2, True))[
        make
    ]()


def _set_down(
    thing: Thing, laid: list[Thing], outlines: list[shapely.Polygon], half_mm: float, near: float, gap_mm: float
) -> None:
    """Anywhere clear, or with the chance `near` within `gap_mm` of something, and then often the last thing."""
    turn = cv2.Rodrigues(np.array([0, 0, between(0, math.tau)]))[0]
    thing.solids = [solid @ turn for solid in thing.solids]
    own = thing.outline
    corners, middle = np.array(own.exterior.coords), np.array(own.centroid.coords[0])
    against = bool(laid) and random.random() < near
    for _ in range(12):
        at = between(-half_mm, half_mm, 2) - middle
        if against:
            other = outlines[-random.integers(1, min(len(laid), 3 if random.random() < 0.7 else 99) + 1)]
            way = RING[random.integers(len(RING)), :2]
            edge = np.array(other.exterior.coords)
            at = edge[(edge @ way).argmax()] - corners[(corners @ way).argmin()] + way * between(-2.5, gap_mm)
        there = shapely.polygons(corners + at)
        shared = shapely.area(shapely.intersection(there, outlines)) / np.minimum(shapely.area(outlines), own.area)
        if np.abs(at + middle).max() < half_mm + 20 and shared.max(initial=0) < 0.12:
            thing.solids = [solid + np.append(at, 0) for solid in thing.solids]
            laid.append(thing)
            outlines.append(there)
            return


def _paper(side: int, mm_per_px: float) -> tuple[Array, float, Array | None]:
    """Plain, white-backed or printed: a Thing's colour, back_share and ink."""
    colour, chance = any_colour(), random.random()
    if chance < 0.8:
        return colour, between(0.05, 0.35) * (chance < 0.17), None
    second, shares = any_colour(), pattern(side, between(0.12, 0.4) / mm_per_px)[..., None]
    lighter = np.maximum(colour, second)
    return lighter, between(0.05, 0.25) * (chance < 0.87), (colour + shares * (second - colour)) / lighter


def things(side: int, mm_per_px: float) -> list[Thing]:
    """A crowded table that fills a square picture from above."""
    half_mm = side * mm_per_px * 0.48
    laid: list[Thing] = []
    outlines: list[shapely.Polygon] = []
    makers = [*folds.FOLDS.values(), _model]
    for _ in range(random.integers(2, 7)):
        _set_down(_clutter(), laid, outlines, half_mm, 0.05, 3)
    for _ in range(4):
        scale, radius_mm = folds.paper_scale(), 11.5 * math.exp(random.normal(0, 0.15))
        colour, back_share, ink = _paper(side, mm_per_px)
        army: list[Thing] = []
        pixel_class = PixelClass.FOIL if random.random() < 0.22 else PixelClass.WAD
        for _ in range(random.integers(1, 5)):
            solids = folds.turned(makers[random.integers(len(makers))](), scale)
            solids = folds.at_rest(folds.worn(solids)) if random.random() < 0.3 else solids
            army.append(Thing(PixelClass.FOLD, solids, [colour] * len(solids), False, back_share, ink))
        for _ in range(random.integers(3, 13)):
            solids = _wad(radius_mm * between(0.72, 1.28))
            paper = (back_share, ink) if pixel_class == PixelClass.WAD else (0, None)
            army.append(Thing(pixel_class, solids, [colour] * len(solids), False, *paper))
        near, gap_mm = CROWDS[random.integers(len(CROWDS))]
        for number, thing in enumerate(army):
            _set_down(thing, laid, outlines, half_mm, near if number else 0.2, gap_mm)
    return laid
