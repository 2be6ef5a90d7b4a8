"""Fit the shape classifiers for high and low cameras, and write them to companion/vision/detection/shapes/.

It learns only from the made-up shapes of folds.py, so every picture that it is tested on is new to it.
Run it as `python -m scripts.fit_kinds` after changing those or the measurements in shape.py; it takes eight minutes.
"""

import math
from pathlib import Path

import numpy as np
from scipy.special import softmax

from companion.vision.detection.shapes.classifier import CLASSES, WEIGHTS
from companion.vision.detection.shapes.shape import Shape, features_of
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
COPIES, JITTER = 6, 0.08  # Each example is shown so many times, with this much noise on its features.


def example(name: str, steepest_deg: int) -> Array:
    """One silhouette's features."""
    mask = np.zeros((1, 1), np.uint8)
    while not mask.any():
        solids = folds.turned(folds.FOLDS[name](), folds.paper_scale()) if name in folds.FOLDS else OTHERS[name]()
        slant = math.radians(steepest_deg) * random.beta(1.4, 1.5)
        mask, _ = folds.silhouette(solids, slant)
    return features_of(Shape(mask, slant))


def refit(steepest_deg: int, path: Path) -> None:
    names = [name for name, count in EACH.items() for _ in range(count)]
    features = np.array([example(name, steepest_deg) for name in names])
    classes = np.array([CLASSES.index(name) for name in names])
    mean, spread = features.mean(axis=0).astype(float), features.std(axis=0).astype(float)
    features = (features - mean) / spread
    held = np.arange(len(names)) % 10 == 0
    seen, right = np.tile(features[~held], (COPIES, 1)), np.eye(len(CLASSES))[np.tile(classes[~held], COPIES)]

    def slope_of(logits: Array, batch: Array) -> Array:
        return np.asarray(softmax(logits, axis=1) - right[batch])

    layers = dense.fit(seen + random.normal(0, JITTER, seen.shape), (*WIDTHS, len(CLASSES)), slope_of, STEPS, RATE)
    named = dense.forward(layers, features[held])[-1].argmax(axis=1)
    for number, name in enumerate(CLASSES):
        print(f"{name}: {np.mean(named[classes[held] == number] == number):.3f} of held-out shapes named right")
    save_dense(path, mean, spread, layers)


if __name__ == "__main__":
    for each in WEIGHTS.items():
        refit(*each)
