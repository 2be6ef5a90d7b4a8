"""The CPU time of reading a table of 40 dice. Run it from the project's folder."""

import json
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import companion  # noqa: F401  # isort: skip  # It holds NumPy and OpenCV to one thread, as in play.

import cv2
import numpy as np

from benchmarks.timing import cpu_ms
from calibration.fitting.fit import fit_table
from companion.vision.dice.follower import DiceFollower
from companion.vision.dice.reader import DiceReader
from companion.vision.imaging.masks import Picture

SCENE = Path(__file__).resolve().parent.parent / "fixtures" / "dice"
DICE = 40
PATCH_PX = 64
RUNS = 5


def crowded(scene: Picture, empty: Picture) -> Picture:
    """The render, with copies of its dice on the nearest bare spots until there are 40."""
    dice = json.loads((SCENE / "truth.json").read_text())["dice"]
    alone = [die["centre_px"] for die in dice if die["figure"]]
    taken = (cv2.blur(cv2.absdiff(scene, empty), (5, 5)).max(axis=2) > 30) | (empty.min(axis=2) > 170)
    taken |= empty.max(axis=2) < 60
    picture, half = scene.copy(), PATCH_PX // 2
    for x, y in np.round(alone * 2).astype(int)[: DICE - len(dice)]:
        free = np.argwhere(cv2.dilate(taken.view(np.uint8), np.ones((PATCH_PX,) * 2), borderValue=(1,)) == 0)
        row, column = free[np.hypot(*(free - (y, x)).T).argmin()]
        spot = np.s_[row - half : row + half, column - half : column + half]
        picture[spot], taken[spot] = scene[y - half : y + half, x - half : x + half], True
    return picture


def main() -> int:
    """Print each figure beside its target."""
    sheet, empty, scene = (
        np.asarray(cv2.imread(str(SCENE / f"{n}.jpg")), np.uint8) for n in ("sheet", "empty", "scene")
    )
    table, reader, picture = fit_table(sheet, empty), DiceReader(), crowded(scene, empty)
    if (read := sum(die.value is not None for die in reader.read([picture], table))) < DICE - 1:
        sys.exit(f"Only {read} dice were read, so there is nothing to time.")
    follower, still = DiceFollower(), np.zeros((1, 1), bool)

    rows = [
        (f"read {DICE} dice at 1080p", cpu_ms(RUNS, lambda: reader.read([picture], table))),
        ("the same from three frames", cpu_ms(RUNS, lambda: reader.read([picture] * 3, table))),
        (
            "look again in play, when no die has moved",
            cpu_ms(RUNS, lambda: follower.update([picture] * 3, table, still)),
        ),
    ]
    for name, ms in rows:
        print(f"{name}: {ms:.0f} ms (target 300)")
    return any(ms > 300 for _, ms in rows)


if __name__ == "__main__":
    sys.exit(main())
