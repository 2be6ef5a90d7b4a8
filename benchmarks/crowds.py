"""CPU time to judge one table on which many figures have changed.

Run from the project's root: python benchmarks/crowds.py
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.journal import Journal
from companion.play import intents
from companion.play.session import Session
from companion.rules import Figure, Player, Setup
from companion.vision import Sighting, Tracked

TARGETS_S = {60: 0.5, 300: 2.0}  # By the number of figures.
ROWS = 10
APART_MM = 30
# How far each red and each blue frog goes. Red's allowance is 240 mm.
CHANGES = {"a knock": (30, 30), "a block moved": (200, 0), "a block moved too far": (700, 0), "one frog moved": None}


def judged_s(count: int, shifts_mm: tuple[int, int] | None) -> float:
    """All but ten of the figures are red's."""
    red = [
        Figure(f"r{n}", "red", "frog", (-800 - n // ROWS * APART_MM, n % ROWS * APART_MM)) for n in range(count - ROWS)
    ]
    blue = [Figure(f"b{n}", "blue", "frog", (400, n * APART_MM)) for n in range(ROWS)]
    setup = Setup("indignity", (Player("red", 80), Player("blue", 90)), (*red, *blue), anywhere=True)

    def table(shifts_mm: dict[str, int]) -> Sighting:
        places = ((f, (f.at[0] + shifts_mm.get(f.id, 0), f.at[1])) for f in setup.figures if f.at)
        return Sighting(0.0, tuple(Tracked(f.id, f.player or "", f.kind, at, ()) for f, at in places))

    changed = {f.id: shifts_mm[f.player == "blue"] for f in setup.figures} if shifts_mm else {"r0": 200}
    with TemporaryDirectory() as folder, Journal(Path(folder)) as journal:
        session = Session.start(setup, journal)
        session.do(intents.SeeFigures(table({}), source=intents.CAMERA))
        began = time.process_time()
        session.do(intents.SeeFigures(table(changed), source=intents.CAMERA))
        return time.process_time() - began


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    missed = False
    for count, target_s in TARGETS_S.items():
        times = {name: judged_s(count, shifts_mm) for name, shifts_mm in CHANGES.items()}
        print(f"{count} figures: {', '.join(f'{name} {s:.2f} s' for name, s in times.items())} (target {target_s:g} s)")
        missed |= max(times.values()) > target_s
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
