"""The very tip of a finger. The landmark sits on the nail, so the skin's edge is looked for beyond it."""

import math

import numpy as np

from calibration.arrays import Floats, Image, across, sample
from calibration.camera_model import Camera

# All are shares of the finger's length.
TIP_RADIUS = 0.07  # A fingertip is about a ball of this radius, resting on the table.
BEYOND_NAIL = 0.067  # Where the tip usually lies, on photos of real hands.
BEYOND_DOUBT = 0.02
EDGE_DOUBT = 0.006  # Of an edge found in a sharp picture.
ROUNDNESS = 0.5  # A fingertip tapers, so it overhangs by this share of what a ball would, give or take as much.
STEP = 0.004
AHEAD = np.arange(-0.07, 0.19, STEP)  # Where colours are read, counted from the nail's mark.
EDGES = AHEAD[(AHEAD > 0.004) & (AHEAD < 0.145)]  # Where the tip may be.
ASIDE = np.linspace(-0.035, 0.035, 9)

# A shadow's edge can be stronger than the finger's, but skin of every shade is redder than paper, lit or not.
REDNESS_WEIGHT = 3.0
LEAST_REDNESS = 0.04  # As a log ratio of red to green. With less, the nail is painted or burnt out by the lamp.
DARK_LEVEL = 20.0  # Added before taking ratios, so that the grain in black does not count as colour.
BURNT_OUT = 245.0  # A nail this pale in green and red runs into the white paper.
FAINTEST_STEP = 0.03  # Less change than this across the tip is no edge.

PLASTER_AT = np.arange(0.55, 1.05, 0.025)  # From the knuckle: where a plaster on the fingertip would lie.
SKIN_AT, GROUND_AT = np.arange(0.1, 0.45, 0.05), np.arange(1.15, 1.35, 0.05)
PLASTER_LENGTH = 0.18  # A plaster is at least 15 mm wide, and a nail is shorter.
OTHER_HUE = 0.4  # In log ratios to green. Skin, in light or in shade, differs from itself by half of this.


def find_tip(image: Image, camera: Camera, nail_mm: Floats, along: Floats, finger_mm: float) -> tuple[Floats, float]:
    """The place on the table beneath the tip, and its standard error in millimetres."""
    height_mm = TIP_RADIUS * finger_mm
    # Seen at a slant, a ball's outline reaches further than the ball does. The nail is marked by that outline.
    overhang = ROUNDNESS * TIP_RADIUS * (math.hypot(1, camera.slopes(nail_mm, height_mm)[0] @ along) - 1)
    rounding = TIP_RADIUS - np.sqrt(TIP_RADIUS**2 - ASIDE**2)
    grid_mm = nail_mm + finger_mm * ((AHEAD[:, None] - rounding)[..., None] * along + ASIDE[:, None] * across(along))
    grid_px = camera.to_px(grid_mm, height_mm).reshape(grid_mm.shape)
    pixel = float(np.ptp(AHEAD) / np.linalg.norm(grid_px[-1, 0] - grid_px[0, 0]))

    colours = sample(image, grid_px).mean(axis=1)
    strength = _edge_strength(colours, spread=max(0.012, 0.7 * pixel))
    # Only a peak is an edge. A slope at the start is the flank of the step from skin to a pale nail.
    strength *= np.r_[False, (strength[1:-1] >= strength[:-2]) & (strength[1:-1] >= strength[2:]), False]
    best = int(np.argmax(strength * np.exp(-0.5 * ((EDGES - BEYOND_NAIL) / (2.5 * BEYOND_DOUBT)) ** 2)))
    is_seen = strength[best] > FAINTEST_STEP and colours[np.abs(AHEAD).argmin(), 1:].min() < BURNT_OUT
    trust = is_seen * BEYOND_DOUBT**2 / (BEYOND_DOUBT**2 + EDGE_DOUBT**2 + (0.4 * pixel) ** 2)
    beyond = trust * EDGES[best] + (1 - trust) * BEYOND_NAIL - overhang
    doubt = math.hypot(BEYOND_DOUBT * math.sqrt(1 - trust), overhang)
    return nail_mm + along * beyond * finger_mm, doubt * finger_mm


def has_plaster(image: Image, camera: Camera, knuckle_mm: Floats, along: Floats, finger_mm: float) -> bool:
    """Whether a stretch of the finger's end has neither the skin's hue nor the table's."""

    def hues(shares: Floats) -> Floats:
        heights_mm = finger_mm * np.interp(shares, (0, 1), (3 * TIP_RADIUS, TIP_RADIUS))
        points_px = camera.to_px(knuckle_mm + finger_mm * shares[:, None] * along, heights_mm)
        levels = np.log(sample(image, points_px) + DARK_LEVEL)
        return np.asarray(levels[:, ::2] - levels[:, 1:2])

    usual = np.array([np.median(hues(SKIN_AT), axis=0), *hues(GROUND_AT), (0, 0)])  # The last is paper, or a shadow.
    strange = np.linalg.norm(hues(PLASTER_AT)[:, None] - usual, axis=2).min(axis=1) > OTHER_HUE
    return bool(strange.mean() * np.ptp(PLASTER_AT) >= PLASTER_LENGTH)


def _edge_strength(colours: Floats, spread: float) -> Floats:
    """How much each of EDGES looks like the end of the skin, given the colours at AHEAD."""
    offsets = AHEAD - EDGES[:, None]
    slopes = offsets * np.exp(-0.5 * (offsets / spread) ** 2)
    slopes -= slopes.mean(axis=1, keepdims=True)
    slopes /= np.abs(slopes).sum(axis=1, keepdims=True) / 2
    redness = np.log((colours[:, 2] + DARK_LEVEL) / (colours[:, 1] + DARK_LEVEL))
    shading = np.abs(slopes @ colours).mean(axis=1) / (colours.mean(axis=1).max() + DARK_LEVEL)
    strength = shading - REDNESS_WEIGHT * slopes @ redness

    skin, ground = np.median(redness[AHEAD < 0]), np.median(redness[EDGES[-1] < AHEAD])
    if skin - ground > LEAST_REDNESS:
        behind = np.interp(EDGES - 2 * spread, AHEAD, redness)
        strength *= np.interp((behind - ground) / (skin - ground), (0.25, 0.55), (0.1, 1))
    return np.asarray(strength)
