"""Dice with an emblem on top. The networks take the emblem itself for a small die, but dice come in sets."""

import numpy as np

from companion.vision.imaging.masks import Array, Picture

EMBLEM = 0.7  # An emblem spans less than this share of its face.
RIM, BEYOND = 0.42, 1.0  # In sides from a face's middle: its plain rim, and the table round the die.
SAME_COLOUR = 30  # In levels. Two dice of one set differ by less, and a die from the table by more.
_ROUND = np.array([(np.cos(turn), np.sin(turn)) for turn in np.linspace(0, 2 * np.pi, 16, endpoint=False)])


def face_round(picture: Picture, spot: Array, dice: Array, axes: Array) -> float | None:
    """The side of the face that a small spot is the emblem on, if it has the size and colour of one of these dice."""
    away = np.linalg.norm(dice[:, :2] - spot[:2], axis=1)
    if not len(dice) or (away < BEYOND * dice[:, 2]).any():
        return None
    side_px = float(dice[away.argmin(), 2])
    rim, table = (_colour(picture, spot, axes * side_px * reach) for reach in (RIM, BEYOND))
    unlike = min(np.abs(_colour(picture, die, axes * die[2] * RIM) - rim).max() for die in dice)
    uneven = np.abs(_ring(picture, spot, axes * side_px * RIM) - rim).max(axis=1).mean()  # A face's rim is plain.
    return (
        side_px
        if spot[2] < EMBLEM * side_px and max(unlike, uneven) < SAME_COLOUR < np.abs(rim - table).max()
        else None
    )


def _colour(picture: Picture, spot: Array, axes: Array) -> Array:
    return np.asarray(np.median(_ring(picture, spot, axes), axis=0))


def _ring(picture: Picture, spot: Array, axes: Array) -> Array:
    """The colours on a ring round a spot."""
    columns, rows = (spot[:2] + _ROUND @ axes.T).round().astype(int).clip(0, np.subtract(picture.shape[1::-1], 1)).T
    return np.asarray(picture[rows, columns])
