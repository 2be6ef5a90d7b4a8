"""A quick sketch of the table: every figure is a circle, and every place a complex number of millimetres."""

import cmath
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from companion.rules import Figure, Point, State, Terrain, options
from companion.rules.queries import body

Array = NDArray[Any]


def places(things: Sequence[Figure | Terrain]) -> Array:
    """Their centres. A figure with no place counts as lying at the centre."""
    return np.array([complex(*thing.at) if thing.at else 0j for thing in things], dtype=complex)


def radii(things: Sequence[Figure | Terrain]) -> Array:
    """Their radii. For an outline, halfway between its mean and its greatest reach."""

    def radius_mm(thing: Figure | Terrain) -> float:
        if not thing.outline_mm:
            return thing.radius_mm or 0.0
        return (body(thing).extent_mm + float(np.hypot(*np.array(thing.outline_mm).T).mean())) / 2

    return np.array([radius_mm(thing) for thing in things], dtype=float)


def unit(vectors: Array) -> Array:
    """Directions of length 1. That of no vector at all is east."""
    result: Array = np.exp(1j * np.angle(vectors))
    return result


def fan(count: int) -> Array:
    """Directions spread evenly round a circle, the first of them east."""
    return np.array([cmath.rect(1, cmath.tau * n / count) for n in range(count)])


def detours(starts: Array, ends: Array, centres: Array, radii_mm: Array) -> Array:
    """About how much longer each line gets by going round each circle: 0 where it is clear.

    `starts` and `ends` broadcast together, and the circles make a new last axis.

    >>> detours(np.array(0j), np.array(80 + 0j), np.array([40 + 0j, 40 + 50j]), np.array([30.0, 30.0]))
    array([20.,  0.])
    """
    line = (ends - starts)[..., None]
    length, local = np.abs(line), (centres - starts[..., None]) * np.conj(line) / (np.abs(line) + 1e-9)
    depth = np.maximum(0.0, radii_mm - np.abs(local.imag))
    before, beyond = local.real, length - local.real
    extra = np.sqrt(before**2 + depth**2) + np.sqrt(beyond**2 + depth**2) - length
    return np.where((before > 0) & (beyond > 0) & (depth > 0), extra, 0.0)


def on_field(state: State, spots: Array, inset_mm: float) -> Array:
    """Which spots lie on the field and within its bounds, by at least so much."""
    bounds_mm = options.number(state.setup, "bounds") or np.inf
    inside: Array = np.abs(spots) <= bounds_mm - inset_mm
    if state.field:
        inside &= shapely.contains_xy(_inset(state.field, inset_mm), spots.real, spots.imag)
    return inside


@lru_cache(maxsize=16)
def _inset(corners: tuple[Point, ...], inset_mm: float) -> Any:
    ground = shapely.polygons(corners)
    return (ground if ground.is_valid else ground.convex_hull).buffer(-inset_mm)
