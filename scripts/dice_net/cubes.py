"""One die, ray-cast from afar: a cube cut by a sphere, with every proportion and colour random."""

import colorsys
import math
from dataclasses import dataclass

import cv2
import numpy as np

from companion.vision.dice.pips import PIPS
from companion.vision.imaging.masks import Array

random = np.random.default_rng(16)
between = random.uniform

PIP_SQUARE = 0.68  # How far from a face's middle its pips reach, in half sides.
EMBLEM_PX = 48  # The side of a face, as an emblem is drawn on it.
LEAST_CONTRAST = 0.09  # Pips that differ less than this from their face cannot be counted.


def chance(share: float) -> bool:
    return bool(random.random() < share)


def any_colour() -> Array:
    """Strong colours, white, black and grey, from 0 to 1."""
    lot = random.random()
    if lot < 0.5:
        value = between(0.8, 0.97) if lot < 0.28 else between(0.06, 0.22) if lot < 0.42 else between(0.3, 0.75)
        return np.array(colorsys.hsv_to_rgb(random.random(), between(0, 0.14), value), np.float32)
    return np.array(colorsys.hsv_to_rgb(random.random(), between(0.35, 0.95), between(0.35, 0.95)), np.float32)


def emblem() -> Array:
    """A face's ink, from 0 to 1: a numeral, a letter, a star, a blot, a ring, or a badge with holes and prongs."""
    ink, middle, lot = np.zeros((EMBLEM_PX,) * 2, np.uint8), EMBLEM_PX // 2, random.random()
    radius = middle * between(0.5, 0.8)

    def spot(reach: float) -> list[int]:
        turn = between(0, math.tau)
        return [round(middle + reach * math.cos(turn)), round(middle + reach * math.sin(turn))]

    if lot < 0.25:
        text, size, stroke = str(random.choice(list("123456AKMSWX&"))), radius / 12, int(between(3, 6))
        width, height = cv2.getTextSize(text, 0, size, stroke)[0]
        cv2.putText(ink, text, (middle - width // 2, middle + height // 2), 0, size, (1,), stroke)
    elif lot < 0.45:
        points = int(between(3, 9))
        corners = np.exp(1j * np.linspace(0, math.tau, 2 * points, endpoint=False)) * radius * 1.1
        corners[::2] *= between(0.3, 0.55)
        cv2.fillPoly(ink, [(middle + np.column_stack([corners.real, corners.imag])).astype(np.int32)], (1,))
    elif lot < 0.57:
        turns = np.linspace(0, math.tau, 24, endpoint=False)
        lobes = sum(between(0.12, 0.22) * np.cos(count * turns + between(0, math.tau)) for count in (2, 3, 4))
        corners = np.exp(1j * turns) * radius * (0.9 + lobes)
        cv2.fillPoly(ink, [(middle + np.column_stack([corners.real, corners.imag])).astype(np.int32)], (1,))
    elif lot < 0.69:
        cv2.circle(ink, (middle, middle), round(radius), (1,), int(between(2, 6)))
        for _ in range(int(between(0, 4))):
            cv2.line(ink, spot(between(0.3, 1) * radius), spot(radius), (1,), int(between(2, 6)))
    else:
        cv2.ellipse(ink, (spot(0.15 * radius), (radius * between(1.3, 1.9, 2)).tolist(), between(0, 180)), (1,), -1)
        for _ in range(int(between(0, 5))):
            cv2.line(ink, spot(0.5 * radius), spot(1.15 * radius), (1,), int(between(2, 7)))
        for _ in range(int(between(1, 5))):
            cv2.circle(ink, spot(between(0.15, 0.5) * radius), round(between(0.13, 0.27) * radius), (0,), -1)
    return cv2.blur(np.rot90(ink, random.integers(4)).astype(np.float32), (2, 2))


@dataclass(frozen=True)
class View:
    """The camera looks down at this slant, so that side faces show below the top. `lamp` points at the light."""

    slant: float
    lamp: Array
    ambient: float


class Make:
    """What the dice of one set share. Lengths are in half sides."""

    def __init__(self, body: Array) -> None:
        self.body = body
        light = float(self.body @ [0.15, 0.55, 0.3]) > between(0.45, 0.8)
        self.pip = np.full(3, between(0.03, 0.25) if light else between(0.8, 1), np.float32)
        if chance(0.12):
            other = any_colour()
            self.pip = other if np.abs(other - self.body).max() > 0.4 else self.pip
        self.sphere = between(1.33, 1.52) if chance(0.55) else between(1.52, 1.75)
        self.bevel = between(0.04, 0.28)
        self.step = between(0.38, 0.54 if self.sphere < 1.5 else 0.62)
        self.radius = min(between(0.135, 0.235), 0.49 * self.step)
        # The faces whose pips are red. Such sets, usual in Asia, mostly have one pip far larger than the rest.
        self.red = [(1,), (1, 4), tuple(PIPS)][random.integers(3)] if light and chance(0.35) else ()
        self.ace = between(0.25, 0.52) / self.radius if chance(0.7 if self.red else 0.12) else 1.0
        self.emblem = emblem()
        # The faces that bear the emblem, and no pips.
        self.marked = [(1,), (6,), tuple(PIPS)][random.integers(3)] if chance(0.22) else ()
        self.six = (between(0.75, 1), between(1, 1.12)) if chance(0.4) else (1.0, 1.0)
        self.wear = between(0.2, 0.65) * chance(0.35)  # A drilled pip is unevenly painted, and unevenly lit.
        self.gloss, self.glint = between(0, 0.7), between(0.2, 0.9) * chance(0.45)
        # A translucent die glows, or is dark, everywhere but on its flat top.
        self.rim = between(-0.5, 1) * chance(0.25)
        if self.rim > 0.2 and chance(0.5):
            self.body = self.body + (self.pip - self.body) * np.float32(between(0.2, 0.85))


def _pip_places(make: Make) -> Array:
    """For each of six faces, six pips as complex numbers. A face with fewer repeats its first."""
    places = np.zeros((7, 6), np.complex64)
    for value, pips in PIPS.items():
        wide, long = make.six if value == 6 else (1, 1)
        points = [complex(x * wide, y * long) * make.step for x, y in pips]
        places[value] = np.array(points + points[:1] * (6 - value)) * (1j if chance(0.5) else 1)
    return places


def cube(make: Make, view: View, value: int, yaw: float, side_px: float) -> tuple[Array, Array, Array, bool]:
    """A square sprite about the die's middle: colours, where it is solid, where its top pips may be, and if legible."""
    reach = math.ceil(side_px * min(make.sphere, 1.74) / 2) + 1
    rows, columns = np.mgrid[-reach : reach + 1, -reach : reach + 1].astype(np.float32) * np.float32(2 / side_px)
    slant = view.slant + between(-0.04, 0.04)
    cos, sin = math.cos(yaw), math.sin(yaw)
    turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]], np.float32)
    right, down, eye = (
        np.array([[1, 0, 0], [0, math.cos(slant), -math.sin(slant)], [0, math.sin(slant), math.cos(slant)]], np.float32)
        @ turn.T
    )
    eye = np.where(np.abs(eye) < 1e-4, np.float32(1e-4), eye)
    start = right[:, None] * columns.ravel() + down[:, None] * rows.ravel()
    near = (np.sign(eye)[:, None] - start) / eye[:, None]
    chord = make.sphere**2 - (rows**2 + columns**2).ravel()
    ball = np.sqrt(np.maximum(chord, 0))
    flat = near.min(axis=0)
    depth = np.minimum(flat, ball)
    solid = (chord > 0) & (depth > np.maximum((near - 2 / np.abs(eye)[:, None]).max(axis=0), -ball))
    at = (start + eye[:, None] * depth)[:, solid]
    on_face, axis = (flat <= ball)[solid], near[:, solid].argmin(axis=0)

    normal = np.where(on_face, at - np.clip(at, make.bevel - 1, 1 - make.bevel), at)
    normal /= np.sqrt((normal**2).sum(axis=0))
    first, second = random.permutation([n for n in (1, 2, 3) if n not in (value, 7 - value)])
    shown = np.array([first if chance(0.5) else 7 - first, second if chance(0.5) else 7 - second, value])[axis]
    place = np.where(axis == 0, at[1], at[0]) + 1j * np.where(axis == 2, at[1], at[2])
    offsets = place[:, None] - _pip_places(make)[shown]
    nearest = np.abs(offsets).argmin(axis=1)
    offset = offsets[np.arange(len(place)), nearest]
    offset = offset / (make.radius * np.where(shown == 1, make.ace, 1))
    inked = np.clip(0.5 + (1 - np.abs(offset)) * make.radius * side_px / 2, 0, 1) * on_face
    inked *= 1 - make.wear * np.clip(random.random(6)[nearest] + 0.5 * offset.real, 0, 1)
    across, down = (
        np.clip((along + 1) / 2 * EMBLEM_PX, 0, EMBLEM_PX - 1).astype(int) for along in (place.real, place.imag)
    )
    marked = np.isin(shown, make.marked)
    inked = np.where(marked, make.emblem[down, across] * on_face, inked)
    lamp = turn @ view.lamp
    glint = make.glint * ~marked * np.exp(-9 * np.abs(offset + 0.55 * complex(lamp[0], lamp[1])) ** 2)

    pip = (
        np.where(np.isin(shown, make.red)[:, None], np.array([0.15, 0.12, between(0.6, 0.95)]), make.pip)
        + glint[:, None]
    )
    top = on_face & (axis == 2) & (normal[2] > 0.97)
    body = make.body + (make.rim * ~top * (1 - make.body.mean() if make.rim > 0 else make.body.mean()))[:, None]
    lit = view.ambient + (1 - view.ambient) * np.maximum(lamp @ normal, 0)
    lit *= (1 + between(-0.1, 0.1) * at[0] + between(0, 0.12) * (at[2] - 1)) / (0.4 + 0.6 * view.ambient) ** 0.5
    half = (lamp + eye) / np.linalg.norm(lamp + eye)
    colours = (body + (pip - body) * inked[:, None]) * lit[:, None]
    colours += (make.gloss * np.maximum(half @ normal, 0) ** 40 * np.where(top, 0.25, 1))[:, None]
    glare = between(0.2, 1.3) * chance(0.07)
    colours[top] += (1 - colours[top]) * min(glare, 1)

    sprite, square = np.zeros((solid.size, 3), np.float32), np.zeros(solid.size, bool)
    sprite[solid] = colours
    square[solid] = on_face & (axis == 2) & (np.abs(at[:2]).max(axis=0) < PIP_SQUARE)
    legible = value not in make.marked and (1 - glare) * float(np.abs(make.pip - make.body).max()) > LEAST_CONTRAST
    return sprite.reshape(*rows.shape, 3), solid.reshape(rows.shape), square.reshape(rows.shape), legible
