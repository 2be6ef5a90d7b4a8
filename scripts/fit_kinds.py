"""Fit the shape classifiers for high and low cameras, and write them to companion/vision/detection/shapes/.

It learns only from the made-up shapes of folds.py, so every picture that it is tested on is new to it.
Run it as `python -m scripts.fit_kinds` after changing those or the measurements in shape.py; it takes eight minutes.
"""

import math
from pathlib import Path

import cv2
import numpy as np
from scipy.special import softmax

from companion.vision.detection.shapes.classifier import CLASSES, WEIGHTS
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM, Shape, centroid, features_of
from companion.vision.imaging.masks import Array
from scripts import dense, folds
from scripts.folds import random
from scripts.onnx_files import save_dense

EACH = {"frog": 2000, "frogs": 6000, "huddle": 9000, "clutter": 1500, "scrap": 3500} | dict.fromkeys(folds.FOLDS, 5000)
OTHERS = {
    "frog": folds.frog,
    "frogs": folds.heap_of_frogs,
    "huddle": folds.huddle,
    "clutter": lambda: folds.turned(folds.clutter()),
    "scrap": folds.scrap,
}
WIDTHS = (56, 32)
STEPS, RATE = 20_000, 0.006
PLACE_WEIGHT = 25.0  # The errors of place are small numbers beside those of naming.
COPIES, JITTER = 6, 0.08  # Each example is shown so many times, with this much noise on its features.


def example(name: str, steepest_deg: int) -> tuple[Array, Array]:
    """One silhouette's features, and where its centre is."""
    mask = np.zeros((1, 1), np.uint8)
    while not mask.any():
        solids = folds.turned(folds.FOLDS[name](), folds.paper_scale()) if name in folds.FOLDS else OTHERS[name]()
        slant = math.radians(steepest_deg) * random.beta(1.4, 1.5)
        mask, origin = folds.silhouette(solids, slant)
    shape, outline = Shape(mask, slant), cv2.convexHull(np.vstack(solids)[:, :2].astype(np.float32))[:, 0]
    centre = folds.seen_from(np.append(centroid(outline), MIDDLE_HEIGHT_MM)[None], slant)[0] + origin
    return features_of(shape), (centre - shape.centre) / shape.size_mm


def refit(steepest_deg: int, path: Path) -> None:
    names = [name for name, count in EACH.items() for _ in range(count)]
    features, places = map(np.array, zip(*(example(name, steepest_deg) for name in names), strict=True))
    classes = np.array([CLASSES.index(name) for name in names])
    mean, spread = features.mean(axis=0).astype(float), features.std(axis=0).astype(float)
    features = (features - mean) / spread
    held = np.arange(len(names)) % 10 == 0
    shown, folded = np.tile(np.flatnonzero(~held), COPIES), np.isin(names, list(folds.FOLDS))

    def slope_of(out: Array, batch: Array) -> Array:
        (logits, place), numbers = np.split(out, [len(CLASSES)], axis=1), shown[batch]
        astray = PLACE_WEIGHT * np.clip(place - places[numbers], -0.1, 0.1) * folded[numbers, None]
        return np.hstack([softmax(logits, axis=1) - np.eye(len(CLASSES))[classes[numbers]], astray])

    seen = features[shown] + random.normal(0, JITTER, features[shown].shape)
    layers = dense.fit(seen, (*WIDTHS, len(CLASSES) + 2), slope_of, STEPS, RATE)
    named = dense.forward(layers, features[held])[-1][:, : len(CLASSES)].argmax(axis=1)
    for number, name in enumerate(CLASSES):
        print(f"{name}: {np.mean(named[classes[held] == number] == number):.3f} of held-out shapes named right")
    save_dense(path, mean, spread, layers)


if __name__ == "__main__":
    for each in WEIGHTS.items():
        refit(*each)
