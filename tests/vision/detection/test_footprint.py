"""Where folds stand, judged on made-up ones that the network was not fitted to."""

import math

import cv2
import numpy as np
import pytest
from shapely import MultiPoint

from companion.vision.detection.shapes import footprint
from companion.vision.detection.shapes.classifier import classify
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM, Shape
from scripts import folds


@pytest.fixture(autouse=True)
def unseen_shapes():
    state, folds.random.bit_generator.state = folds.random.bit_generator.state, np.random.PCG64(2026).state
    yield
    folds.random.bit_generator.state = state


def seen(slant):
    """For each fold: its silhouette, where that puts its outline on the table, and where the outline is."""
    for make in list(folds.FOLDS.values()) * 10:
        solids = folds.at_rest(folds.turned(folds.worn(make())))
        mask, origin = folds.silhouette(solids, slant)
        shape = Shape(mask, slant)
        points, height_mm = footprint.of_fold(shape, classify(shape))
        ground = (points - origin - (0, (height_mm - MIDDLE_HEIGHT_MM) * math.sin(slant))) / (1, math.cos(slant))
        yield shape, ground, MultiPoint(np.vstack(solids)[:, :2]).convex_hull


@pytest.mark.parametrize(("slant_deg", "within_mm"), [(10, 4), (45, 6), (70, 9)])
def test_a_worn_fold_is_placed_and_outlined_from_any_slant(slant_deg, within_mm):
    views = list(seen(math.radians(slant_deg)))
    assert np.median([math.dist(ground[0], true.centroid.coords[0]) for _, ground, true in views]) < within_mm
    outlines = [(MultiPoint(ground[1:]).convex_hull, true) for _, ground, true in views]
    assert np.median([(one & true).area / (one | true).area for one, true in outlines]) > 0.65
    assert np.median([one.area / true.area for one, true in outlines]) == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("slant", [0.1, 0.5, 1.0])
@pytest.mark.parametrize("radius_mm", [12, 30])
def test_a_solid_shape_like_no_fold_is_outlined_no_larger_than_it_is(slant, radius_mm):
    shape = Shape(cv2.circle(np.zeros((80, 80), np.uint8), (40, 40), radius_mm, 1, -1), slant)
    points, _ = footprint.of_fold(shape, classify(shape))
    assert np.ptp(points[1:], axis=0) / (1, math.cos(slant)) == pytest.approx([2 * radius_mm] * 2, rel=0.2)


def test_mirroring_the_features_is_mirroring_the_silhouette():
    shape, *_ = next(seen(1.0))
    flipped = Shape(cv2.flip(shape.mask, 1), shape.slant)
    assert footprint.mirrored(footprint.features_of(shape)) == pytest.approx(footprint.features_of(flipped), abs=0.05)


@pytest.mark.parametrize("size", [(1, 1), (1, 30), (30, 2)])
def test_a_speck_or_a_sliver_has_a_footprint(size):
    shape = Shape(np.pad(np.ones(size, np.uint8), 4), 1.2)
    points, _ = footprint.of_fold(shape, classify(shape))
    assert len(points) > 1
    assert np.isfinite(points).all()
