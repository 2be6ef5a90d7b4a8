"""Straight edges of known place, measured in a picture to a fraction of a pixel."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.arrays import Floats, Image, across, unit

STEPS_ACROSS = 17
STEPS_ALONG = 7
PASSES = 4  # Each centres the profile better on the edge, so that both of its sides count alike.
FAINTEST = 0.3  # Of the usual contrast: a fainter edge is covered, or lost in glare.


@dataclass(frozen=True)
class Edges:
    """Points on edges. Each says where its edge lies along its normal, and nothing about the other direction."""

    at_mm: Floats
    seen_px: Floats
    normal_px: Floats  # Of length one, from dark to light.

    def __len__(self) -> int:
        return len(self.at_mm)

    def misses_px(self, expected_px: Floats) -> Floats:
        """How far each expected point lies from its edge."""
        return np.asarray(np.einsum("ij,ij->i", expected_px - self.seen_px, self.normal_px))

    def only(self, kept: NDArray[np.bool_]) -> "Edges":
        """These edges without some."""
        return Edges(self.at_mm[kept], self.seen_px[kept], self.normal_px[kept])

    @staticmethod
    def of_corners(at_mm: Floats, seen_px: Floats) -> "Edges":
        """Points known in both directions, as two edges each."""
        return Edges(np.repeat(at_mm, 2, axis=0), np.repeat(seen_px, 2, axis=0), np.tile(np.eye(2), (len(at_mm), 1)))


def measure_edges(
    image: Image, to_picture: Image, at_mm: Floats, normals: Floats, reach_mm: float, length_mm: float
) -> Edges:
    """Find the step from dark to light within `reach_mm` of each point. `to_picture` is a rough homography."""

    def project(points_mm: Floats) -> Floats:
        return np.asarray(cv2.perspectiveTransform(points_mm.reshape(1, -1, 2), to_picture), np.float64).reshape(
            points_mm.shape
        )

    tangents = across(normals)
    offsets = np.linspace(-reach_mm, reach_mm, STEPS_ACROSS)
    strip = (
        normals[:, None, None] * offsets[None, :, None, None]
        + tangents[:, None, None] * np.linspace(-length_mm / 2, length_mm / 2, STEPS_ALONG)[None, None, :, None]
    )
    between = (offsets[1:] + offsets[:-1]) / 2
    window = np.cos(between / reach_mm * np.pi / 2)
    found_mm = at_mm
    for _ in range(PASSES):
        grid_px = project(found_mm[:, None, None] + strip).reshape(len(at_mm), -1, 2).astype(np.float32)
        values = cv2.remap(image, grid_px[..., 0], grid_px[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        profiles = values.reshape(len(at_mm), STEPS_ACROSS, -1).mean(axis=2)
        rises = np.diff(profiles, axis=1) * window
        contrast = rises.sum(axis=1)
        shift = np.clip(rises @ between / np.maximum(contrast, 1e-6), -reach_mm / 2, reach_mm / 2)
        found_mm = found_mm + normals * shift[:, None]
    seen_px = project(found_mm)
    normal_px = unit(across(project(found_mm + tangents) - seen_px))
    normal_px *= np.sign(np.einsum("ij,ij->i", normal_px, project(found_mm + normals) - seen_px))[:, None]
    clear = contrast > max(FAINTEST * float(np.median(contrast)), 1.0)
    return Edges(at_mm, seen_px, normal_px).only(clear)
