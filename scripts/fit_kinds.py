"""Fit the shape classifiers for high and low cameras, and write them to companion/vision/detection/shapes/.

It learns only from the made-up shapes of folds.py, so every picture that it is tested on is new to it.
Run it as `python -m scripts.fit_kinds` after changing those or the measurements in shape.py; it takes eight minutes.
"""

import itertools
import math
from pathlib import Path

import cv2
import numpy as np

from companion.vision.detection.shapes.classifier import CLASSES, WEIGHTS
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM, Shape, centroid, features_of
from companion.vision.imaging.masks import Array
from scripts import folds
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
STEPS = 20_000
BATCH = 256
PLACE_WEIGHT = 25.0  # The errors of place are small numbers beside those of naming.


def example(name: str, steepest_deg: int) -> tuple[Array, list[float]]:
    """One silhouette's features; and where its centre is, and how much its height has stretched it."""
    mask = np.zeros((1, 1), np.uint8)
    while not mask.any():
        solids = folds.turned(folds.FOLDS[name](), folds.paper_scale()) if name in folds.FOLDS else OTHERS[name]()
        slant = math.radians(steepest_deg) * random.beta(1.4, 1.5)
        mask, origin = folds.silhouette(solids, slant)
    shape = Shape(mask, slant)
    outline = cv2.convexHull(np.vstack(solids)[:, :2].astype(np.float32))[:, 0]
    centre = folds.seen_from(np.append(centroid(outline), MIDDLE_HEIGHT_MM)[None], slant)[0] + origin
    stretch = np.ptp(outline, axis=0) * [1, math.cos(slant)] / (np.ptp(shape.hull, axis=0) + 1)
    return features_of(shape), [*(centre - shape.centre) / shape.size_mm, *np.log(stretch)]


def forward(layers: list[Array], features: Array) -> list[Array]:
    values = [features]
    for weights, bias in zip(layers[::2], layers[1::2], strict=True):
        values.append((values[-1] if len(values) == 1 else np.maximum(values[-1], 0)) @ weights + bias)
    return values


def fit(features: Array, classes: Array, places: Array) -> list[Array]:
    """A small network, by Adam on the cross-entropy of the class and a robust error of the place."""
    sizes = (features.shape[1], *WIDTHS, len(CLASSES) + places.shape[1])
    layers: list[Array] = []
    for before, after in itertools.pairwise(sizes):
        layers += [random.normal(0, before**-0.5, (before, after)), np.zeros(after)]
    means, squares = [np.zeros_like(a) for a in layers], [np.zeros_like(a) for a in layers]
    folded = np.isin(classes, [CLASSES.index(kind) for kind in folds.FOLDS])
    for step in range(STEPS):
        batch = random.integers(len(features), size=BATCH)
        values = forward(layers, features[batch] + random.normal(0, 0.08, (BATCH, sizes[0])))
        logits, place = np.split(values[-1], [len(CLASSES)], axis=1)
        chances = np.exp(logits - logits.max(axis=1, keepdims=True))
        wrong = chances / chances.sum(axis=1, keepdims=True) - np.eye(len(CLASSES))[classes[batch]]
        astray = PLACE_WEIGHT * np.clip(place - places[batch], -0.1, 0.1) * folded[batch, None]
        slope = np.hstack([wrong, astray]) / BATCH
        rate = 0.006 * min(step / 200, 1 - step / STEPS)
        for index in reversed(range(len(sizes) - 1)):
            fed = np.maximum(values[index], 0) if index else values[0]
            slopes = fed.T @ slope + 3e-4 * layers[2 * index], slope.sum(axis=0)
            slope = slope @ layers[2 * index].T * (fed > 0)
            for at, gradient in enumerate(slopes, 2 * index):
                means[at] += 0.1 * (gradient - means[at])
                squares[at] += 0.01 * (gradient**2 - squares[at])
                layers[at] -= rate * means[at] / (np.sqrt(squares[at]) + 1e-8)
    return layers


def refit(steepest_deg: int, path: Path) -> None:
    names = [name for name, count in EACH.items() for _ in range(count)]
    features, places = (
        np.array(column) for column in zip(*(example(name, steepest_deg) for name in names), strict=True)
    )
    classes = np.array([CLASSES.index(name) for name in names])
    mean, spread = features.mean(axis=0).astype(float), features.std(axis=0).astype(float)
    features = (features - mean) / spread
    held = np.arange(len(names)) % 10 == 0
    layers = fit(features[~held], classes[~held], places[~held])
    named = forward(layers, features[held])[-1][:, : len(CLASSES)].argmax(axis=1)
    for number, name in enumerate(CLASSES):
        print(f"{name}: {np.mean(named[classes[held] == number] == number):.3f} of held-out shapes named right")
    save_dense(path, mean, spread, list(zip(layers[::2], layers[1::2], strict=True)))


if __name__ == "__main__":
    for each in WEIGHTS.items():
        refit(*each)
