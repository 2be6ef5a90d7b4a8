"""Fit the network that says where a fold stands, and write companion/vision/detection/shapes/feet.onnx.

It learns only from the made-up shapes of folds.py, so every picture that it is tested on is new to it.
Run it as `python -m scripts.fit_feet` after changing those or the features in footprint.py; it takes six minutes.
"""

import math
from collections.abc import Iterator

import cv2
import numpy as np

from companion.vision.detection.shapes import footprint
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM, Shape, centroid
from companion.vision.imaging.masks import Array
from scripts import dense, folds
from scripts.folds import between, random
from scripts.onnx_files import save_dense

FIGURES, VIEWS = 36_000, 5
STEEPEST_DEG = 77
WIDTHS = (192, 96)
STEPS, RATE = 18_000, 0.002
USUAL_ERROR = 0.08  # In the network's units. Larger errors pull no harder.
CENTRE_WEIGHT = 6.0  # Beside that of the outline in one way.
FRESH, TOPPLED = 0.4, 0.15  # The shares of the figures that stand as they were folded, and that were knocked over.
SHADED = 0.06  # This share of the silhouettes have a patch of shadow that was taken for paper.


def examples() -> Iterator[tuple[Array, Array, float]]:
    """Each silhouette's features, the right answers for it, and the millimetres along the table in one of its units."""
    for number in range(FIGURES):
        figure = list(folds.FOLDS.values())[number % len(folds.FOLDS)]()
        if (fate := random.random()) < FRESH:
            figure = folds.turned(figure)
        else:
            figure = folds.at_rest(folds.worn(figure)) if fate < 1 - TOPPLED else folds.toppled(figure)
        for _ in range(VIEWS):
            turn = cv2.Rodrigues(np.array([0, 0, between(0, math.tau)]))[0] * folds.paper_scale()
            solids, slant = [solid @ turn.T for solid in figure], math.radians(STEEPEST_DEG) * random.beta(2, 1.2)
            shade = [folds.shadow(solids)] if random.random() < SHADED else []
            mask, origin = folds.silhouette(solids + shade, slant)
            if mask.any():
                shape, outline = Shape(mask, slant), cv2.convexHull(np.vstack(solids)[:, :2].astype(np.float32))[:, 0]
                middle = np.append(centroid(outline), MIDDLE_HEIGHT_MM / shape.zoom)
                shift = folds.seen_from(middle[None], slant)[0] + origin - shape.centre
                true, rough = (
                    (each @ footprint.WAYS.T).max(axis=0)
                    for each in (outline - middle[:2], footprint.rough_outline(shape))
                )
                unit_mm = footprint.unit_mm(shape)
                yield footprint.features_of(shape), np.append(shift, true - rough) / unit_mm, unit_mm / math.cos(slant)


def refit() -> None:
    features, answers, units_mm = (np.array(column) for column in zip(*examples(), strict=True))
    held = np.arange(len(features)) >= 0.95 * len(features)
    seen = np.vstack([features[~held], footprint.mirrored(features[~held])])
    right = np.vstack([answers[~held], footprint.mirrored_answers(answers[~held])])
    weights = np.where(np.arange(answers.shape[1]) < 2, CENTRE_WEIGHT, 1) * 2

    def slope_of(out: Array, batch: Array) -> Array:
        return np.asarray(weights * np.clip(out - right[batch], -USUAL_ERROR, USUAL_ERROR))

    layers = dense.fit(seen, (*WIDTHS, answers.shape[1]), slope_of, STEPS, RATE)
    off_mm = np.abs(dense.forward(layers, features[held])[-1] - answers[held])[:, 1] * units_mm[held]
    print(f"Held-out shapes are placed {np.median(off_mm):.1f} mm out along the line of sight, at the median.")
    save_dense(footprint.WEIGHTS, np.zeros(features.shape[1]), np.ones(features.shape[1]), layers)


if __name__ == "__main__":
    refit()
