"""Fitting a small dense network, which needs nothing but NumPy."""

import itertools
from collections.abc import Callable, Sequence

import numpy as np

from companion.vision.imaging.masks import Array
from scripts.folds import random

Layers = list[tuple[Array, Array]]  # Weights and bias, with ReLU between.
BATCH = 256
DECAY = 2e-4


def forward(layers: Layers, features: Array) -> list[Array]:
    """The input, and each layer's output."""
    values = [features]
    for weights, bias in layers:
        values.append((values[-1] if len(values) == 1 else np.maximum(values[-1], 0)) @ weights + bias)
    return values


def fit(
    features: Array, widths: Sequence[int], slope_of: Callable[[Array, Array], Array], steps: int, rate: float
) -> Layers:
    """By Adam. `slope_of` gives the slope of the loss, from some outputs and the numbers of their examples."""
    features = features.astype(np.float32)
    layers = [
        (random.normal(0, before**-0.5, (before, after)).astype(np.float32), np.zeros(after, np.float32))
        for before, after in itertools.pairwise((features.shape[1], *widths))
    ]
    means, squares = ([[np.zeros_like(each) for each in layer] for layer in layers] for _ in range(2))
    for step in range(steps):
        batch = random.integers(len(features), size=BATCH)
        values = forward(layers, features[batch])
        slope, pace = (slope_of(values[-1], batch) / BATCH).astype(np.float32), rate * min(step / 200, 1 - step / steps)
        for index, layer in reversed(list(enumerate(layers))):
            fed = np.maximum(values[index], 0) if index else values[0]
            slopes = fed.T @ slope + DECAY * layer[0], slope.sum(axis=0)
            if index:
                slope = slope @ layer[0].T * (fed > 0)
            for numbers, mean, square, gradient in zip(layer, means[index], squares[index], slopes, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                numbers -= pace * mean / (np.sqrt(square) + 1e-8)
    return layers
