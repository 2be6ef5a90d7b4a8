"""Small made-up pictures of dice among things that are not dice, with the truth about each die."""

import math
import string
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from companion.vision.dice.networks import UNREADABLE, turned
from companion.vision.imaging.masks import Array, Picture
from scripts.dice_net.cubes import Make, View, any_colour, between, chance, cube, random
from scripts.pixel_net.scenery import blotches, pattern

SCENE_PX = 288
MARGIN_PX = 40  # Drawn and cut off, so that no sprite needs clipping.
CANVAS_PX = SCENE_PX + 2 * MARGIN_PX
SIDE_PX = 28
STEEPEST = math.radians(62)
COVERED = 0.1  # With more of its pips' square hidden than this, a die may have pips that do not show.
GONE = 0.6  # With more than this it need not be found.
SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / 2


@dataclass(frozen=True)
class Scene:
    picture: Picture
    slant: float
    side_px: float  # Of a middling die.
    dice: Array  # A row a die: the x and y of its top face's middle, its side, and its class.


@cache
def _patterns() -> list[Array]:
    return [pattern(2 * CANVAS_PX, between(1, 4)) for _ in range(40)]


def _texture() -> Array:
    x, y = random.integers(CANVAS_PX, size=2)
    whole = _patterns()[random.integers(len(_patterns()))]
    return np.asarray((whole if chance(0.5) else whole.T)[y : y + CANVAS_PX, x : x + CANVAS_PX])


def _ink(colour: Array) -> tuple[float, ...]:
    return tuple(np.clip(colour * 230, 0, 255).tolist())


def _cloth() -> Picture:
    first = any_colour() * (between(0.35, 0.8) if chance(0.2) else 1)
    second = any_colour() if chance(0.2) else first * between(0.6, 1)
    ramp = np.linspace(_ink(first), _ink(second), 256).astype(np.uint8)[:, None]
    cloth = cv2.applyColorMap((_texture() * 255).astype(np.uint8), ramp)
    if chance(0.2):  # A blanket's pile, gravel or coarse grain, with flecks about as large as pips.
        flecks = blotches(CANVAS_PX, between(3, 9), between(3, 14)) + blotches(CANVAS_PX, 25, 25) * between(0, 0.8)
        flecks = np.maximum(flecks - between(-1.5, 1), 0) * between(0.15, 0.5) * random.choice([-1, 1])
        cloth = np.clip(cloth * np.exp(flecks)[..., None], 0, 255).astype(np.uint8)
    if chance(0.12):  # Squared paper, or polka dots as small as pips.
        step, ink, ruled, radius = int(between(9, 40)), _ink(any_colour()), chance(0.5), int(between(2, 5))
        for x in range(0, CANVAS_PX, step):
            if ruled:
                cloth[x], cloth[:, x] = ink, ink
            else:
                for y in range(x // step % 2 * step // 2, CANVAS_PX, step):
                    cv2.circle(cloth, (x, y), radius, ink, -1, cv2.LINE_AA)
    return np.asarray(cloth, np.uint8)


def _fill(canvas: Picture, corners: Array, colour: Array) -> None:
    cv2.fillPoly(canvas, [np.round(corners * 8).astype(np.int32)], _ink(colour), cv2.LINE_AA, 3)


def _ring(at: Array, radii: Array | float, corners: int, squash: float = 1.0) -> Array:
    angles = np.linspace(0, math.tau, corners, endpoint=False) + between(0, math.tau)
    return np.asarray(at + np.column_stack([np.cos(angles) * radii, np.sin(angles) * radii * squash]))


def _eyes(canvas: Picture, at: Array) -> None:
    """A printed or sewn face: eyes with whites and pupils, or beads on a muzzle."""
    radius, squash, dark = between(5, 18), between(0.65, 1.1), any_colour() * between(0.05, 0.35)
    apart = _ring(np.zeros(2), radius * between(1, 1.7), 1)[0]
    _fill(canvas, _ring(at, radius * between(2.5, 4, 14), 14), any_colour())
    white = np.full(3, between(0.8, 1)) if chance(0.75) else any_colour()
    pupil, gaze, has_whites = (
        radius * between(0.28, 0.62),
        random.normal(0, 0.12 * radius, 2) * chance(0.6),
        chance(0.8),
    )
    for eye in (at + apart, at - apart):
        if has_whites:
            _fill(canvas, _ring(eye, radius, 24, squash), white)
        _fill(canvas, _ring(eye + gaze, pupil, 16, squash), dark)
        if chance(0.25):
            _fill(canvas, _ring(eye + gaze - 0.3 * pupil, 0.3 * pupil, 8), np.ones(3))
    _fill(canvas, _ring(at + apart[::-1] * [-1, 1], 0.5 * radius, 3), any_colour())


def _ball(canvas: Picture, at: Array) -> None:
    """A sweet, a bead or a fruit. Unlike pips, its glints are bunched to one side."""
    radius, colour = between(8, 26), any_colour() * between(0.4, 1)
    lit = _ring(np.zeros(2), radius * between(0.25, 0.6), 1)[0]
    _fill(canvas, _ring(at - lit * between(0, 0.8), radius, 24), canvas[int(at[1]), int(at[0])] / 230 * between(0.5, 1))
    rim, squash = between(0.4, 1), between(0.75, 1)
    for inward in np.linspace(0, 0.8, 6):
        _fill(canvas, _ring(at + lit * inward, radius * (1 - inward), 24, squash), colour * (rim + (1 - rim) * inward))
    for turn in between(-1.2, 1.2, int(between(1, 4))):
        glint = _ring(at + turned(turn) @ lit, radius * between(0.06, 0.22) * between(0.6, 1.4, 6), 6)
        _fill(canvas, glint, colour + between(0.4, 1))


def _button(canvas: Picture, at: Array) -> None:
    """Rings within rings, with holes bunched at the middle or none."""
    radius, colour, squash = between(10, 26), any_colour(), between(0.6, 1)
    for share in (1, *np.sort(between(0.35, 0.95, int(between(1, 5))))[::-1]):
        _fill(canvas, _ring(at, radius * share * between(0.95, 1.05, 20), 20, squash), colour * between(0.45, 1.3))
    dark = any_colour() * between(0.1, 0.7)
    for hole in _ring(at, radius * between(0.15, 0.28), random.choice([0, 2, 4]), squash):
        _fill(canvas, _ring(hole, 0.1 * radius, 8), dark)


def _bars(canvas: Picture, at: Array) -> None:
    """Rows of bars or slots, as on a comb, a keyboard or a striped cuff."""
    axes, ink = turned(between(0, math.tau)) * between(4, 11), any_colour()
    count, rows, length, width = int(between(3, 10)), int(between(1, 4)), between(1, 3), between(0.35, 0.7)
    pitch = length + between(0.15, 0.8)
    if chance(0.7):
        _fill(canvas, at + SQUARE * (count + 1, rows * pitch + between(0, 3)) @ axes, any_colour())
    for place in np.argwhere(random.random((count, rows)) < 0.95) - (np.array([count, rows]) - 1) / 2:
        _fill(canvas, at + (place * (1, pitch) + SQUARE * (width, length)) @ axes, ink)


def _print(canvas: Picture, at: Array) -> None:
    """A label with lines of small print."""
    size, lines, ink = between(0.2, 0.7), int(between(1, 5)), _ink(any_colour())
    if chance(0.7):
        _fill(canvas, at + SQUARE * size * (between(60, 160), lines * 32 + between(0, 30)), any_colour())
    for line in np.arange(lines) - lines / 2:
        text = "".join(random.choice(list(string.ascii_letters + string.digits + " " * 8), int(between(2, 9))))
        start = at + size * np.array([-9 * len(text), 32 * line + 26])
        cv2.putText(canvas, text, start.astype(int).tolist(), 0, size, ink, 1 + chance(size), cv2.LINE_AA)


def _clutter(canvas: Picture, at: Array, squash: float) -> None:
    """One of the things above, a wad, folded paper, a disc, a marker, writing, a blank block or a few spots."""
    lot, colour = random.random(), any_colour()
    if chance(0.38):
        (_eyes, _eyes, _ball, _ball, _button, _bars, _print)[random.integers(7)](canvas, at)
    elif lot < 0.35:
        radius, foil = between(10, 28), chance(0.3)
        outline = _ring(at, radius * between(0.8, 1.15, 11), 11)
        _fill(canvas, outline + random.normal(0, 4, 2), canvas[int(at[1]), int(at[0])] / 230 * between(0.4, 0.9))
        _fill(canvas, outline, colour * 0.8)
        for _ in range(int(between(6, 28))):
            facet = _ring(at + random.normal(0, 0.36 * radius, 2), radius * between(0.08, 0.3 if foil else 0.55, 3), 3)
            _fill(canvas, facet, colour * (between(0.15, 1.7) if foil else between(0.6, 1.1)))
    elif lot < 0.52:
        outline = _ring(at, between(8, 70, 7), 7)
        for corner, following in zip(outline, np.roll(outline, 1, axis=0), strict=True):
            _fill(canvas, np.array([at, corner, following]), colour * between(0.6, 1.1))
        for _ in range(int(between(1, 5)) * chance(0.4)):  # Its white back shows.
            _fill(canvas, _ring(at + random.normal(0, 12, 2), between(2, 10, 3), 3), np.full(3, 0.95))
        spot = any_colour()
        for _ in range(int(between(3, 25)) * chance(0.4)):  # Printed paper.
            _fill(canvas, _ring(at + random.normal(0, 14, 2), between(1.5, 4), 8), spot)
    elif lot < 0.7:
        radius = math.exp(between(math.log(4), math.log(70)))
        _fill(canvas, _ring(at, radius, 28, squash), colour)
        if chance(0.5):
            _fill(canvas, _ring(at, radius * between(0.55, 0.9), 28, squash), colour * between(0.5, 1.4))
        if chance(0.4):
            glint = _ring(at + _ring(np.zeros(2), radius * between(0.35, 0.7), 1)[0], radius * between(0.1, 0.4, 6), 6)
            _fill(canvas, glint, colour + between(0.2, 0.8))
    elif lot < 0.76:
        cell, angle = math.exp(between(1, 3)), between(0, math.tau)
        axes = np.array([[math.cos(angle), math.sin(angle) * squash], [-math.sin(angle), math.cos(angle) * squash]])
        _fill(canvas, at + SQUARE * 7.6 * cell @ axes, np.full(3, 0.95))
        _fill(canvas, at + SQUARE * 6 * cell @ axes, np.full(3, 0.12))
        for place in np.argwhere(random.random((4, 4)) < 0.45):
            _fill(canvas, at + (SQUARE + place - 1.5) * cell @ axes, np.full(3, 0.95))
    elif lot < 0.83:
        text = "".join(random.choice(list("oO08e:.%aBg#4"), 5))
        cv2.putText(canvas, text, at.astype(int).tolist(), 0, between(0.4, 1.6), _ink(colour), int(between(1, 4)), 16)
    elif lot < 0.93:
        _fill(canvas, _ring(at, between(12, 60), 4, squash * between(0.5, 1)), colour)
    else:
        for _ in range(int(between(1, 6))):
            _fill(canvas, _ring(at + random.normal(0, 10, 2), between(2, 5), 10, squash), colour)


def _places(squash: float, cloth: Array) -> list[tuple[Array, float, float, Make]]:
    """Each die's place on the table, yaw, side and make. Many touch, and some are much the colour of the cloth."""
    camouflaged = [(cloth + (cloth.mean() - cloth) * between(0, 1)) * between(0.4, 1.1), np.full(3, between(0.08, 0.2))]
    bodies = [any_colour() for _ in range(5)] + [body.astype(np.float32) for body in camouflaged if chance(0.6)]
    sets = [(Make(body), SIDE_PX * between(0.82, 1.2)) for body in bodies]
    placed: list[tuple[Array, float, float, Make]] = []
    for _ in range(int(between(16, 30))):
        make, side = sets[random.integers(len(sets))]
        at, yaw = (MARGIN_PX + between(8, SCENE_PX - 8, 2)) / [1, squash], between(0, math.tau)
        if placed and chance(0.3):
            beside, yaw, side, make = placed[-1]
            askew = between(-0.5, 0.5) * chance(0.5)
            step = side * complex(1.01 + 0.5 * abs(askew), between(-0.5, 0.5)) * np.exp(1j * yaw)
            at, yaw = beside + np.array([step.real, step.imag]), yaw + askew + math.pi / 2 * random.integers(4)
        inside = np.abs(at * [1, squash] - CANVAS_PX / 2).max() < SCENE_PX / 2
        if inside and all(math.dist(at, other[0]) > (side + other[2]) / 2 for other in placed):
            placed.append((at, yaw, side, make))
    return sorted(placed, key=lambda die: die[0][1])


def _photographed(canvas: Picture, size: int) -> Picture:
    """As a cheap camera gives it: unevenly lit, soft, noisy, sharpened and compressed."""
    light: Array = cv2.resize(canvas, (size, size), interpolation=cv2.INTER_AREA).astype(np.float32)
    light *= (between(0.45, 1.3) * np.exp(between(0, 0.2) * blotches(size, size / 3, size / 3)))[..., None]
    light = cv2.GaussianBlur(light, (5, 5), between(0.35, 0.55 + 0.7 * size / SCENE_PX))
    grey = between(0, 0.4) if chance(0.8) else 1.0
    light = cv2.transform(
        light, np.exp(random.normal(0, 0.07, (3, 1)) * (grey < 1)) * (np.eye(3) * (1 - grey) + grey / 3)
    )
    light = light + random.standard_normal((size, size, 1), np.float32) * np.float32(between(0.5, 6))
    if chance(0.4):
        light = light + np.float32(between(0, 1)) * (light - cv2.GaussianBlur(light, (5, 5), 1.2))
    jpeg = cv2.imencode(".jpg", np.clip(light, 0, 255).astype(np.uint8), [1, int(between(55, 97))])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def _jumble() -> Picture:
    """Detail as rich as a real room's: leaves of every size on top of each other, bent, creased and glinting."""
    canvas, palette = _cloth(), [any_colour() for _ in range(int(between(1, 6)))]
    smallest, spread, stretch = between(1.5, 6), between(0.05, 0.5), between(0.05, 0.7)
    for _ in range(int(between(0, 25))):
        _clutter(canvas, between(MARGIN_PX, MARGIN_PX + SCENE_PX, 2), between(0.5, 1))
    for radius in np.sort(np.minimum(smallest / random.random(int(between(60, 900))) ** 0.6, 70))[::-1]:
        colour = np.ones(3) if chance(0.06) else palette[random.integers(len(palette))]
        sides = 2 * radius * np.exp(random.normal(0, stretch, 2))
        leaf = between(0, CANVAS_PX, 2).tolist(), sides.tolist(), between(0, 180)
        cv2.ellipse(canvas, leaf, _ink(colour * math.exp(random.normal(0, spread))), 2 if chance(0.1) else -1)
    bend = between(5, 30)
    places = np.mgrid[:CANVAS_PX, :CANVAS_PX].astype(np.float32)
    rows, columns = (each + blotches(CANVAS_PX, bend, bend) * np.float32(bend * between(0.03, 0.25)) for each in places)
    canvas = np.asarray(cv2.remap(canvas, columns, rows, cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT), np.uint8)
    relief = sum(blotches(CANVAS_PX, size, size) * np.float32(between(0, 0.22)) for size in (3, 7, 18, 45))
    lit = canvas * np.exp(relief)[..., None] + np.maximum(relief - between(0.2, 0.9), 0)[..., None] * 500
    canvas = np.clip(lit, 0, 255).astype(np.uint8)
    if chance(0.2):  # An ornament is symmetrical, as pips are.
        side = int(between(20, 70))
        canvas = np.pad(canvas[:side, :side], ((0, CANVAS_PX - side),) * 2 + ((0, 0),), "symmetric")
    return canvas


def scene(with_dice: bool) -> Scene:
    """One without dice has more room for what might pass for them."""
    slant = STEEPEST * random.random() ** 2  # Dice are mostly watched from high up.
    squash, rise = math.cos(slant), math.sin(slant)
    lamp = np.array([*random.normal(0, 0.5, 2), 1], np.float32)
    view = View(slant, lamp / np.linalg.norm(lamp), between(0.4, 0.85))
    canvas = _jumble() if chance(0.2 if with_dice else 0.5) else _cloth()
    places = _places(squash, canvas.mean(axis=(0, 1)) / 230) if with_dice else []
    for _ in range(int(between(0, 22 if with_dice else 50))):
        _clutter(canvas, between(MARGIN_PX, MARGIN_PX + SCENE_PX, 2), squash)

    shadows = np.zeros(canvas.shape[:2], np.uint8)
    for at, yaw, side, _ in places:
        corners = side * 0.72 * np.exp(1j * (yaw + math.pi * np.arange(0.25, 2, 0.5)))
        base = at + np.column_stack([corners.real, corners.imag])
        cast = np.vstack([base, base - lamp[:2] * side]) * [1, squash] + [0, side * rise / 2]
        cv2.fillConvexPoly(shadows, cv2.convexHull(cast.astype(np.int32)), (255 * between(0.8, 1),))
    softness = int(between(2, 14))
    shade = 255 - (cv2.blur(shadows, (softness, softness)) * np.float32(between(0.05, 0.7))).astype(np.uint8)
    canvas = np.asarray(cv2.multiply(canvas, cv2.merge([shade] * 3), scale=1 / 255), np.uint8)

    owner, dice, areas = np.zeros(canvas.shape[:2], np.uint8), [], []
    for number, (at, yaw, side, make) in enumerate(places, 1):
        value = 1 if make.ace > 1 and chance(0.25) else int(random.integers(1, 7))  # Else a large ace is too rare.
        sprite, solid, square, legible = cube(make, view, value, yaw, side)
        x, y, reach = round(at[0]), round(at[1] * squash), len(sprite) // 2
        window = slice(y - reach, y + reach + 1), slice(x - reach, x + reach + 1)
        canvas[window][solid] = np.clip(sprite[solid] * 230, 0, 255)
        owner[window][solid] = square[solid] * number
        dice.append([x, y - side * rise / 2, side, value if legible else UNREADABLE])
        areas.append(square.sum())
    for x, y, side, _ in dice:
        if chance(0.09):  # A wing or a tail reaches over it.
            tip, way = np.array([x, y]) + random.normal(0, 0.35 * side, 2), _ring(np.zeros(2), between(30, 70), 1)[0]
            wing = np.array([tip, tip + way + way[::-1] * [0.4, -0.4] * random.random(), tip + way])
            _fill(canvas, wing, any_colour())
            cv2.fillPoly(owner, [np.round(wing).astype(np.int32)], (0,))

    truth = np.array(dice, np.float32).reshape(-1, 4)
    covered = 1 - np.bincount(owner.ravel(), minlength=len(dice) + 1)[1:] / areas
    cut_off = np.abs(truth[:, :2] - CANVAS_PX / 2).max(axis=1) > SCENE_PX / 2 - 0.3 * truth[:, 2]
    truth[(covered > COVERED) | cut_off, 3] = UNREADABLE
    size = int(SCENE_PX * between(0.5, 1))
    truth[:, :2] = (truth[:, :2] - MARGIN_PX + 0.5) * size / SCENE_PX - 0.5
    truth[:, 2] *= size / SCENE_PX
    picture = _photographed(canvas[MARGIN_PX:-MARGIN_PX, MARGIN_PX:-MARGIN_PX], size)
    return Scene(picture, slant, SIDE_PX * size / SCENE_PX, truth[covered < GONE])
