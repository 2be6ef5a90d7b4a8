"""The CPU time of following a bumped camera, which happens during play. Run it from the project's folder."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import companion  # noqa: F401  # isort: skip  # It holds NumPy and OpenCV to one thread, as in play.

import cv2

from benchmarks.timing import cpu_ms
from calibration.fitting.fit import fit_table, refit

SCENE = Path(__file__).resolve().parent.parent / "fixtures" / "scenes" / "3-pine-lamp"
RUNS = 7


def main() -> int:
    """Print each figure beside its target."""
    sheet, empty, crowded = (cv2.imread(str(SCENE / f"{name}.jpg")) for name in ("sheet", "empty", "scene-3"))
    table = fit_table(sheet, empty)
    bumped = cv2.warpAffine(crowded, cv2.getRotationMatrix2D(table.camera.centre_px, 1.5, 1), table.size_px)
    if refit(table, crowded) is not table or refit(table, bumped) is table:
        sys.exit("The bump was misread, so there is nothing to time.")
    rows = [
        ("fit a table at 1080p", cpu_ms(RUNS, lambda: fit_table(sheet, empty)), 2000),
        ("check a camera that has not moved", cpu_ms(RUNS, lambda: refit(table, crowded)), 30),
        ("follow a bump", cpu_ms(RUNS, lambda: refit(table, bumped)), 150),
    ]
    for name, took_ms, target_ms in rows:
        print(f"{name}: {took_ms:.0f} ms of CPU (target {target_ms} ms)")
    return int(any(took_ms > target_ms for _, took_ms, target_ms in rows))


if __name__ == "__main__":
    sys.exit(main())
