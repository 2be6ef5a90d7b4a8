"""The benchmark's games, played by `quick_game.c`. It needs a C compiler."""

import ctypes
import subprocess
import tempfile
from functools import cache
from pathlib import Path
from random import Random

import numpy as np

from benchmarks.prices import POINTS, STARTER, copies, drawn, escort
from companion.rules import Creature, built_in


@cache
def _library() -> ctypes.CDLL:
    with tempfile.TemporaryDirectory() as folder:
        source, built = Path(__file__).with_suffix(".c"), Path(folder, "quick_game.so")
        quickly = ["-O3", "-march=native", "-fcx-limited-range", "-fno-math-errno"]
        subprocess.run(["cc", *quickly, "-shared", "-fPIC", "-o", built, source, "-lm"], check=True)
        return ctypes.CDLL(str(built))


def wins(creature: Creature, seed: int) -> bool:
    """Whether the creature's army wins, with the escort and the first player of the benchmark's `trial`.

    If it costs more than a whole army, the starter army is made up to as many points.
    """
    usual, rng = built_in().creatures, Random(seed)
    army = [creature] * copies(creature) + [usual[kind] for kind in escort(creature, rng)]
    enemies = [usual[kind] for kind in (*built_in().armies[STARTER], *drawn(creature.cost - POINTS, rng))]
    figures = [(0, kind) for kind in army] + [(1, kind) for kind in enemies]
    kinds = np.array(
        [
            (side, k.cost, k.move_fingers, k.falls_at, k.inflicts, k.radius_mm, k.flies, k.retaliates)
            for side, k in sorted(figures, key=lambda figure: -figure[1].radius_mm)
        ],
        dtype=float,
    )
    return bool(_library().wins(kinds.ctypes, len(kinds), seed % 2, ctypes.c_long(seed)))
