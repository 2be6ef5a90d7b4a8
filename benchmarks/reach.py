"""How long one figure's reach takes on a crowded table, and what `referee` loads."""

import math
import statistics
import subprocess
import sys
import time
from random import Random

from companion.rules.content import built_in
from companion.rules.game import Game
from companion.rules.geometry.bodies import around
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.state import State
from companion.rules.queries import reach

TARGETS_MS = {60: 30.0, 300: 300.0}
TABLES_MM = {60: (1500, 900), 300: (3000, 2000)}  # A kitchen table, and a floor.
HEAVY = ("cv2", "mediapipe", "kivy", "scipy")
PASSES = 3


def crowd(count: int, rng: Random) -> State:
    """Two armies mixed together, with ragged outlines such as a camera gives."""
    width_mm, depth_mm = TABLES_MM[count]
    creatures, figures = list(built_in().creatures.values()), list[Figure]()
    while len(figures) < count:
        (kind,) = rng.choices(creatures, weights=(10, 3, 3, 2, 1))
        at = (rng.uniform(-width_mm, width_mm) / 2, rng.uniform(-depth_mm, depth_mm) / 2)
        if all(math.dist(at, other.at or at) > kind.radius_mm + (other.radius_mm or 0) for other in figures):
            outline = tuple(around((0, 0), kind.radius_mm * rng.uniform(0.6, 1), math.tau * n / 12) for n in range(12))
            player = ("red", "blue")[len(figures) % 2]
            figures.append(Figure(f"f{len(figures)}", player, kind.kind, at, kind.radius_mm, outline))
    return Game(Setup("indignity", (Player("red", 80), Player("blue", 90)), tuple(figures), anywhere=True)).state


def reach_ms(state: State, figure_id: str) -> float:
    """Processor time. No result is cached."""
    began = time.process_time()
    reach(state, figure_id)
    return 1000 * (time.process_time() - began)


def heavy_imports() -> list[str]:
    """The large libraries that refereeing a game loads."""
    game = "game indignity\nplayer a finger 80\nplayer b finger 90\nfigure x a frog at 0 0\nstart anywhere"
    command = [sys.executable, "-X", "importtime", "-m", "companion", "referee", "-"]
    done = subprocess.run(command, input=game, capture_output=True, text=True, check=True)
    return sorted({line.split("|")[-1].strip() for line in done.stderr.splitlines()} & set(HEAVY))


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    met = True
    for count, target_ms in TARGETS_MS.items():
        states = [crowd(count, Random(seed)) for seed in range(2)]
        cases = [(state, figure_id) for state in states for figure_id in list(state.figures)[:60]]
        # Each figure's best of a few passes, so that a second of another program's work does not count against it.
        passes = [[reach_ms(*case) for case in cases] for _ in range(PASSES)]
        times = [min(tries) for tries in zip(*passes, strict=True)]
        print(
            f"reach among {count} figures: median {statistics.median(times):.1f} ms, "
            f"worst of {len(times)} {max(times):.1f} ms (target: at most {target_ms:g})"
        )
        met &= max(times) <= target_ms
    loaded = heavy_imports()
    print(f"referee loads {', '.join(loaded) or 'none'} of {', '.join(HEAVY)} (target: none)")
    return 0 if met and not loaded else 1


if __name__ == "__main__":
    sys.exit(main())
