"""Where a figure stands, from its silhouette. A wad is a ball, and a network places a fold (scripts/fit_feet.py)."""

import math
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from scipy.spatial import ConvexHull, HalfspaceIntersection

from companion.vision.detection.network import Network
from companion.vision.detection.shapes.classifier import LEANING, Reading
from companion.vision.detection.shapes.shape import CORNER_MM, MIDDLE_HEIGHT_MM, Shape
from companion.vision.imaging.masks import Array

WEIGHTS = Path(__file__).with_name("feet.onnx")
CELLS, SPAN = 20, 5.0  # The network sees a square of so many cells each way, and so many times the figure's size.
_BEARINGS = np.arange(16) * math.tau / 16
WAYS = np.column_stack([np.sin(_BEARINGS), np.cos(_BEARINGS)])  # It says how far the outline reaches in each of these.
TIPS_MM = 4  # A silhouette is narrower than its figure by up to this, since thin tips do not show.
_NETWORK = Network(WEIGHTS)


class Footprint(NamedTuple):
    """A figure as it would be seen from above, drawn in its silhouette."""

    points: Array  # Its centre, and then its convex outline...
    height_mm: float  # ...on a level this far above the table.

    def toward(self, centre: Array, trust: float) -> "Footprint":
        """Moved up to half way to another reading of how far off its centre is. The two err independently."""
        return self._replace(points=self.points + (centre - self.points[0]) * (0, trust / 2))


def of_wad(shape: Shape, centre: Array, lift: float = 1.0) -> Footprint:
    """A ball is as round from above as from anywhere. Its middle is `lift` of its radii above the table."""
    outline = (shape.corners - shape.centre) * (1 + 0.5 / shape.radius_mm)  # A hull runs through pixels' middles.
    return Footprint(_drawn(shape, centre, outline), lift * shape.radius_mm)


def of_fold(shape: Shape, reading: Reading) -> Footprint:
    """From above, the classifier finds a centre better. The lower the camera, the more this network has to say."""
    seen = features_of(shape)  # The network errs differently on a mirror image, so both are read.
    guess = (_NETWORK(seen) + mirrored_answers(_NETWORK(mirrored(seen)))) / 2 * unit_mm(shape)
    centre = (
        shape.centre
        + reading.shift_mm
        + np.interp(shape.slant, (LEANING, 2 * LEANING), (0, 1)) * (guess[:2] - reading.shift_mm)
    )
    hull = rough_outline(shape)
    tips = hull[(hull @ WAYS.T).argmax(axis=0)] + guess[2:, None] * WAYS
    # It keeps the silhouette's own corners, and reaches no further in any way than the network says.
    sides = np.vstack([ConvexHull(tips, qhull_options="QJ").equations, np.column_stack([WAYS, -(tips * WAYS).sum(1)])])
    sides[:, 2] = np.minimum(sides[:, 2], -1)
    corners = HalfspaceIntersection(sides, np.zeros(2), qhull_options="QJ").intersections.astype(np.float32)
    outline = cv2.approxPolyDP(cv2.convexHull(corners), CORNER_MM, True)[:, 0]
    # A shape like no fold, such as a miniature, makes the network guess large. But its width is there to be seen.
    outline *= min(1, (np.ptp(shape.hull[:, 0]) + TIPS_MM) / max(np.ptp(outline[:, 0]), 1))
    return Footprint(_drawn(shape, centre, outline), MIDDLE_HEIGHT_MM / shape.zoom)


def _drawn(shape: Shape, centre: Array, outline_mm: Array) -> Array:
    return np.vstack([centre, centre + outline_mm * (1, math.cos(shape.slant))])


def rough_outline(shape: Shape) -> Array:
    """The outline about its centre, if a figure were half way between flat and round. The network corrects this."""
    return np.asarray((shape.hull - shape.centre) * (1, 1 / math.sqrt(math.cos(shape.slant))))


def unit_mm(shape: Shape) -> float:
    """The unit of the network's answers. From straight above there is little to correct."""
    return shape.size_mm * (0.3 + math.sin(shape.slant))


def features_of(shape: Shape) -> Array:
    """The network's input, each of about the same size. It must be refitted if any of these change."""
    scale = 2 * CELLS / (SPAN * shape.size_mm)
    centred = np.column_stack([np.eye(2) * scale, CELLS - 0.5 - scale * shape.middle])
    fine = cv2.warpAffine(shape.mask * np.uint8(255), centred, (2 * CELLS, 2 * CELLS))
    cells = cv2.resize(fine, (CELLS, CELLS), interpolation=cv2.INTER_AREA) / 255
    points = np.vstack([shape.hull.min(axis=0), shape.hull.max(axis=0), shape.centre])
    (_, foot), (_, top), (across, along) = (points - shape.middle) / shape.size_mm
    size = math.log(shape.size_mm * shape.zoom / MIDDLE_HEIGHT_MM)
    slant = 4 * math.sin(shape.slant) - 3, 4 * math.cos(shape.slant) - 2.5
    return np.array(
        [*cells.ravel(), 2 * size, *slant, 2 * foot + 2.5, 2 * top - 2.5, 5 * along, 5 * across], np.float32
    )


def mirrored(features: Array) -> Array:
    """The input for a silhouette's mirror image."""
    order = np.arange(CELLS**2).reshape(CELLS, CELLS)[:, ::-1].ravel()
    return np.concatenate([features[..., order], features[..., CELLS**2 : -1], -features[..., -1:]], axis=-1)


def mirrored_answers(answers: Array) -> Array:
    """The shift of the centre and of the outline in each way, for a silhouette's mirror image."""
    return np.concatenate([-answers[..., :1], answers[..., 1:3], answers[..., :2:-1]], axis=-1)
