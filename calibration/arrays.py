"""The array types that calibration passes around, and small helpers for them."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

Image = NDArray[Any]  # BGR, uint8.
Floats = NDArray[np.float64]

THUMBNAIL_PX = 64  # A corner marker is still several pixels wide.


def as_points(points: ArrayLike) -> Floats:
    """One point or many, as an N x 2 array."""
    return np.asarray(points, dtype=np.float64).reshape(-1, 2)


def unit(vectors: Floats) -> Floats:
    """The same directions, with length one."""
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12))


def across(vectors: Floats) -> Floats:
    """Each vector turned a quarter, from +x towards +y."""
    return np.stack([-vectors[..., 1], vectors[..., 0]], axis=-1)


def size_of(image: Image) -> tuple[int, int]:
    """Width and height."""
    return image.shape[1], image.shape[0]


def grey(image: Image) -> Image:
    """The picture without colour."""
    return image if image.ndim == 2 else cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)


def likeness(one: Image, other: Image) -> float:
    """The correlation of two pictures' broad shapes, from -1 to 1."""
    small = [cv2.resize(grey(each), (THUMBNAIL_PX,) * 2, interpolation=cv2.INTER_AREA) for each in (one, other)]
    return float(cv2.matchTemplate(small[0], small[1], cv2.TM_CCOEFF_NORMED)[0, 0])


def sample(image: Image, points_px: Floats) -> Floats:
    """The picture's values between pixels, at an array of points of any shape."""
    x = np.clip(points_px[..., 0], 0, image.shape[1] - 1.001)
    y = np.clip(points_px[..., 1], 0, image.shape[0] - 1.001)
    column, row = x.astype(np.intp), y.astype(np.intp)
    right, down = x - column, y - row
    if image.ndim == 3:
        right, down = right[..., None], down[..., None]
    upper = image[row, column] * (1 - right) + image[row, column + 1] * right
    lower = image[row + 1, column] * (1 - right) + image[row + 1, column + 1] * right
    return np.asarray(upper * (1 - down) + lower * down)


def signed_area(outline: Floats) -> float:
    """Positive if the outline runs from +x towards +y: anticlockwise on the table, and clockwise in a picture."""
    return float(np.sum(across(outline) * np.roll(outline, -1, axis=0)) / 2)
