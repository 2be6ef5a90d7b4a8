"""What `companion watch` costs over a recorded 1080p game, beside decoding alone and the usual loop.

`--minutes N` shortens the memory run, which plays the game over and over and takes about a tenth of its length.
"""

import argparse
import io
import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import companion  # noqa: F401  # isort: skip  # It holds NumPy and OpenCV to one thread, as in play.

import cv2
import numpy as np

from calibration.hands.landmarks import find_landmarks, load_hand_model
from calibration.table import Table
from companion.cli.main import app
from companion.journal.journal import Journal
from companion.play.camera.headless import Unattended
from companion.rules.model.setup import Player, Setup
from companion.vision.sources.frames import Frame
from companion.vision.sources.pictures import Picture
from companion.vision.sources.source import open_source
from companion.vision.types import Army

SCENE = Path(__file__).resolve().parent.parent / "fixtures" / "scenes" / "3-pine-lamp"
GAME = str(SCENE / "game.mp4")
ARMIES = (
    Army("orange", "orange", False, ("frog", "frog", "frog", "crane", "tiger", "flapping_crane")),
    Army("yellow", "yellow", True, ("frog", "frog", "frog", "crane", "tiger", "giant_crab")),
)
HUES = ((5, 16), (22, 35))  # The two armies, for the usual loop.
ROUNDS = 3
OF_DECODING, OF_USUAL_LOOP = 2.0, 0.25
MOST_MB = 600
FLAT_MB = 15  # What the allocator's own wandering may add.


def command(*args: object) -> list[dict[str, object]]:
    """Run a real command in this process, so that start-up is paid only the first time."""
    with redirect_stdout(io.StringIO()) as printed:
        app([*map(str, args), "--json"], standalone_mode=False)
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def watch(table: Path) -> None:
    rosters = [word for army in ARMIES for word in ("--roster", f"{army.name}={','.join(army.roster)}")]
    armies = ("--armies", "orange,yellow", "--foil", "yellow", "--fingers", "80,88")
    if not any(line["calls"] for line in command("watch", GAME, "--table", table, *armies, *rosters)):
        sys.exit("The game was not refereed, so its speed means nothing.")


def decode(each: Callable[[Picture], None] | None = None) -> None:
    capture = cv2.VideoCapture(GAME)
    while (read := capture.read())[0]:
        if each:
            each(read[1])


def usual(image: Picture) -> None:
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    for low, high in HUES:
        mask = cv2.inRange(hsv, np.array([low, 170, 90]), np.array([high, 255, 255]))
        cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    find_landmarks(image)


def cpu_s(work: Callable[[], None]) -> float:
    """Of every thread."""
    start = time.process_time()
    work()
    return time.process_time() - start


def peak_mb() -> float:
    if sys.platform == "win32":
        sys.exit("Memory is measured on Linux and macOS only. Give --minutes 0.")
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def over_and_over(seconds: float) -> Iterator[Frame]:
    """At each new start the camera jumps back, and so does every figure."""
    t = 0.0
    while t < seconds:
        began = t
        with open_source(GAME) as source:
            for frame in source:
                yield Frame(frame.image, t := began + frame.t + 0.1)


def memory_mb(table: Path, minutes: float, folder: Path) -> tuple[float, float]:
    """The peak after a sixth of one long game, and at its end."""
    setup = Setup("indignity", tuple(Player(army.name, 84, 44, army.colour, army.foil_frogs) for army in ARMIES), ())
    early = 0.0
    with Journal(folder) as journal:
        referee = Unattended(Table.load(table), setup, ARMIES, journal, "benchmark")
        for frame in over_and_over(60 * minutes):
            referee.feed(frame)
            if not early and frame.t > 10 * minutes:
                early = peak_mb()
    return early, peak_mb()


def measure(folder: Path, minutes: float) -> Iterator[tuple[str, float, float]]:
    os.environ["COMPANION_HOME"], table = str(folder), folder / "pine.table"
    command("calibrate", "table", SCENE / "sheet.jpg", "--empty", SCENE / "empty.jpg", "--out", table)
    if minutes:  # Before MediaPipe is loaded, as `watch` never loads it.
        early, late = memory_mb(table, minutes, folder)
        yield f"peak memory over {minutes:g} minutes, MB", late, MOST_MB
        yield f"its growth after minute {minutes / 6:g}, MB", late - early, FLAT_MB
    watch(table)
    rounds = [(cpu_s(decode), cpu_s(partial(watch, table))) for _ in range(ROUNDS)]
    decoding, watching = (statistics.median(times) for times in zip(*rounds, strict=True))
    load_hand_model()
    usual_loop = cpu_s(partial(decode, usual))
    print(f"CPU seconds: decoding {decoding:.1f}, watch {watching:.1f}, the usual loop {usual_loop:.1f}")
    yield "watch, times decoding alone", watching / decoding, OF_DECODING
    yield "watch, times the usual loop", watching / usual_loop, OF_USUAL_LOOP


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=60)
    minutes, missed = parser.parse_args().minutes, False
    with tempfile.TemporaryDirectory() as folder:
        for label, figure, target in measure(Path(folder), minutes):
            print(f"{label}: {figure:.2f} (target {target:g}){'' if figure <= target else '  MISSED'}", flush=True)
            missed |= figure > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
