"""How long the first screen takes, and how long a tap takes to show reach among 60 figures.

Both run the real window, off screen unless SDL_VIDEODRIVER says otherwise, and end when the frame has been painted.
Times are the processor's, which leaves out other programs' share.
"""

import importlib
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random

from msgspec.structs import replace

from companion.ui.environment import prepare

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

FIRST_SCREEN_S = 2.0
REACH_MS = 100.0
FIGURES = 60
FIELD = ((-800.0, -500.0), (800.0, -500.0), (800.0, 500.0), (-800.0, 500.0))
LAUNCHES = 3
WINDOW_PX = (1024, 600)

_LAUNCH = """
import os, runpy, sys, time
from companion.ui import environment
def prepare(real=environment.prepare, **arguments):
    real(**arguments)
    from kivy.core.window import Window
    from kivy.graphics.opengl import glFinish
    def painted(*_):
        if Window.children:
            glFinish()
            print(time.process_time(), flush=True)
            os._exit(0)
    Window.bind(on_flip=painted)
environment.prepare = prepare
sys.argv = ["companion"]
runpy.run_module("companion", run_name="__main__")
"""


def first_screen_s() -> tuple[float, float]:
    """Processor time and time on the clock, from starting Python to the home screen."""
    began = time.monotonic()
    done = subprocess.run([sys.executable, "-c", _LAUNCH], capture_output=True, text=True, check=True)
    return float(done.stdout), time.monotonic() - began


def reach_times_ms() -> list[list[float]]:
    """For a tap on each of one army's figures: the time until its reach is painted, and then its card."""
    os.environ.update(LP_NUM_THREADS="1", KCFG_GRAPHICS_MAXFPS="0")
    prepare(size_px=WINDOW_PX)  # The tests' own window has a far larger surface behind it, which is slow to clear.
    helpers = importlib.import_module("tests.ui.helpers")
    from kivy.graphics.opengl import glFinish

    from benchmarks.reach import crowd
    from companion.ui.table.marks import Halo, Region

    def painted_ms(began: float) -> float:
        ui.frame()
        ui.paint()
        glFinish()
        return 1000 * (time.process_time() - began)

    times = []
    with helpers.Driver(no_camera=True) as ui:
        ui.app.begin(replace(crowd(FIGURES, Random(0)).setup, field=FIELD))
        ui.screenshot()
        state = ui.app.session.state
        for figure in (each for each in state.figures.values() if each.player == state.to_act):
            began = time.process_time()
            helpers.Finger(*ui.table.where(figure.id)).lift()
            reach_ms = painted_ms(began)
            if ui.app.screen.mode.selected != (figure.id,) or Halo(figure.id) not in ui.table.marks:
                raise SystemExit(f"The tap on {figure.id} did not select it.")
            if not any(isinstance(mark, Region) and mark.rings for mark in ui.table.marks):
                raise SystemExit(f"The tap on {figure.id} did not show its reach.")
            times.append([reach_ms, painted_ms(began)])
    return times


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    os.environ.setdefault("SDL_VIDEODRIVER", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["COMPANION_HOME"] = folder
        launch_s, clock_s = map(statistics.median, zip(*(first_screen_s() for _ in range(LAUNCHES)), strict=True))
        reach_ms, card_ms = zip(*reach_times_ms(), strict=True)
    print(f"first screen: median {launch_s:.2f} s, {clock_s:.2f} s on the clock (target: at most {FIRST_SCREEN_S:g})")
    print(
        f"tap to reach among {FIGURES} figures: median {statistics.median(reach_ms):.0f} ms, "
        f"worst of {len(reach_ms)} {max(reach_ms):.0f} ms (target: at most {REACH_MS:g})"
    )
    print(
        f"tap to the figure's card, a frame later: median {statistics.median(card_ms):.0f} ms, worst {max(card_ms):.0f}"
    )
    return 0 if launch_s <= FIRST_SCREEN_S and max(reach_ms) <= REACH_MS else 1


if __name__ == "__main__":
    sys.exit(main())
