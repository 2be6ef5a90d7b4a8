"""The very tip of a finger. The landmark sits on the nail, so the skin's edge is looked for beyond it."""

import math

import numpy as np

from calibration.arrays import Floats, Image, across, sample, unit
from calibration.camera_model import Camera

# All are shares of the finger's length.
TIP_RADIUS = 0.07  # A fingertip is about a ball of this radius, resting on the table.
BEYOND_NAIL = 0.067  # Where the tip usually lies, on photos of real hands.
BEYOND_DOUBT = 0.02
EDGE_DOUBT = 0.006  # Of an edge found in a sharp picture.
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


def find_tip(image: Image, camera: Camera, nail_mm: Floats, along: Floats, finger_mm: float) -> tuple[Floats, float]:
    """The place on the table beneath the tip, and its standard error in millimetres."""
    height_mm = TIP_RADIUS * finger_mm
    rounding = TIP_RADIUS - np.sqrt(TIP_RADIUS**2 - ASIDE**2)
    grid_mm = nail_mm + finger_mm * ((AHEAD[:, None] - rounding)[..., None] * along + ASIDE[:, None] * across(along))
    grid_px = camera.to_px(grid_mm, height_mm).reshape(grid_mm.shape)
    pixel = float(np.ptp(AHEAD) / np.linalg.norm(grid_px[-1, 0] - grid_px[0, 0]))

    colours = sample(image, grid_px).mean(axis=1)
    strength = _edge_strength(colours, spread=max(0.012, 0.7 * pixel))
    # Only a peak is an edge. A slope at the start is the flank of the step from skin to a pale nail.
    strength *= np.r_[False, (strength[1:-1] >= strength[:-2]) & (strength[1:-1] >= strength[2:]), False]
    best = int(np.argmax(strength * np.exp(-0.5 * ((EDGES - BEYOND_NAIL) / (2.5 * BEYOND_DOUBT)) ** 2)))
    if strength[best] < FAINTEST_STEP or colours[np.abs(AHEAD).argmin(), 1:].min() > BURNT_OUT:
        return nail_mm + along * BEYOND_NAIL * finger_mm, BEYOND_DOUBT * finger_mm

    # Seen at a slant, a ball's outline reaches further than the ball does.
    sight = unit(np.append(nail_mm, height_mm) - camera.position_mm)
    edge = EDGES[best] - TIP_RADIUS * (math.hypot(1, float(sight[:2] @ along) / sight[2]) - 1)
    doubt = math.hypot(EDGE_DOUBT, 0.4 * pixel)
    trust = BEYOND_DOUBT**2 / (BEYOND_DOUBT**2 + doubt**2)
    beyond = trust * edge + (1 - trust) * BEYOND_NAIL
    return nail_mm + along * beyond * finger_mm, doubt * math.sqrt(trust) * finger_mm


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
