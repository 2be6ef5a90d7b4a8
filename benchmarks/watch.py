"""What `companion watch` costs over a recorded 1080p game, beside decoding alone and the usual loop.

`--minutes N` shortens the memory run, which plays the game over and over and takes about a tenth of its length.
`--games FOLDER` times whole games instead: each a folder of sheet.jpg, empty.jpg, game.mp4 and truth.json.
"""

import argparse
import io
import json
import math
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import companion  # noqa: F401  # isort: skip  # It holds NumPy and OpenCV to one thread, as in play.

import cv2
import numpy as np

from calibration.hands.landmarks import find_landmarks, load_hand_model
from calibration.table import Table
from companion.cli.main import app
from companion.journal.journal import Journal
from companion.play.camera.headless import HeadlessReferee
from companion.rules.model.setup import Player, Setup
from companion.vision.imaging.masks import Picture
from companion.vision.sources.frames import Frame
from companion.vision.sources.source import open_source
from companion.vision.types import Army

SCENE = Path(__file__).resolve().parent.parent / "fixtures" / "scenes" / "3-pine-lamp"
GAME = str(SCENE / "game.mp4")
ARMIES = (
    Army("orange", "orange", False, ("frog", "frog", "frog", "crane", "tiger", "flapping_crane")),
    Army("yellow", "yellow", True, ("frog", "frog", "frog", "crane", "tiger", "giant_crab")),
)
SETUP = Setup("indignity", tuple(Player(army.name, 84, 44, army.colour, army.foil_frogs) for army in ARMIES), ())
HUES = ((5, 16), (22, 35))  # The two armies, for the usual loop.
ROUNDS = 3
OF_DECODING, OF_USUAL_LOOP = 1.5, 0.2
LIVE_S, LIVE_FPS, WARM_UP_S = 20, 30, 15
OF_A_CORE = 0.05  # For a live stream of a still table.
USUAL_FRAMES = 300  # Of a whole game, to time the usual loop on.
MOST_MB = 400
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


def decode(each: Callable[[Picture], None] | None = None, game: str = GAME, frames: float = math.inf) -> None:
    capture = cv2.VideoCapture(game)
    while capture.get(cv2.CAP_PROP_POS_FRAMES) < frames and (read := capture.read())[0]:
        if each:
            each(read[1])


def usual(image: Picture) -> None:
    hsv = cv2.cvtColor(image, cv2.COLOR_BGR2HSV)
    for low, high in HUES:
        mask = cv2.inRange(hsv, np.array([low, 170, 90]), np.array([high, 255, 255]))
        cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    find_landmarks(image)


def cpu_s(work: Callable[[], object]) -> float:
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
    early = 0.0
    with Journal(folder) as journal:
        referee = HeadlessReferee(Table.load(table), SETUP, ARMIES, journal, "benchmark")
        for frame in over_and_over(60 * minutes):
            referee.feed(frame)
            if not early and frame.t > 10 * minutes:
                early = peak_mb()
    return early, peak_mb()


def whole_game_s(place: Path, table: Path) -> tuple[float, float]:
    """What decoding a game costs, and what watching it does."""
    game = json.loads((place / "truth.json").read_text())["game"]
    fingers, deployed = game["fingers_mm"], game["states"][0]["figures"]
    words = ["--armies", ",".join(fingers), "--fingers", ",".join(map(str, fingers.values()))]
    for army in fingers:
        words += ["--roster", f"{army}={','.join(figure['kind'] for figure in deployed if figure['army'] == army)}"]
    command("calibrate", "table", place / "sheet.jpg", "--empty", place / "empty.jpg", "--out", table)
    video = str(place / "game.mp4")
    return cpu_s(partial(decode, None, video)), cpu_s(partial(command, "watch", video, "--table", table, *words))


def whole_games(games: Path, folder: Path) -> Iterator[tuple[str, float, float]]:
    places = sorted(path.parent for path in games.glob("*/game.mp4"))
    decoding, watching = map(sum, zip(*(whole_game_s(place, folder / "game.table") for place in places), strict=True))
    yield "whole games, peak memory, MB", peak_mb(), MOST_MB
    load_hand_model()
    usual_loop = 0.0
    for video in (str(place / "game.mp4") for place in places):
        share = USUAL_FRAMES / cv2.VideoCapture(video).get(cv2.CAP_PROP_FRAME_COUNT)
        usual_loop += cpu_s(partial(decode, usual, video, USUAL_FRAMES)) / min(share, 1)
    print(f"CPU seconds: decoding {decoding:.1f}, watch {watching:.1f}, the usual loop about {usual_loop:.0f}")
    yield "whole games, times decoding alone", watching / decoding, OF_DECODING
    yield "whole games, times the usual loop", watching / usual_loop, OF_USUAL_LOOP


class StillTable(BaseHTTPRequestHandler):
    """Streams one picture for as long as anybody listens, and notes what that costs."""

    jpeg, own_cpu_s = b"", 0.0

    def do_GET(self) -> None:
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while True:
                self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + self.jpeg + b"\r\n")
                StillTable.own_cpu_s = time.thread_time()
                time.sleep(1 / LIVE_FPS)

    def log_message(self, *_: object) -> None:
        """Say nothing."""


def still_stream(table: Path, folder: Path) -> float:
    """The share of one core that watching a live MJPEG stream of a still table takes."""
    StillTable.jpeg = cv2.imencode(".jpg", cv2.VideoCapture(GAME).read()[1])[1].tobytes()
    server, marks = HTTPServer(("127.0.0.1", 0), StillTable), list[tuple[float, float]]()
    threading.Thread(target=server.handle_request, daemon=True).start()
    with server, Journal(folder) as journal, open_source(f"http://127.0.0.1:{server.server_port}/video") as source:
        referee = HeadlessReferee(Table.load(table), SETUP, ARMIES, journal, "benchmark")
        for frame in source:
            referee.feed(frame)
            source.next_look = referee.next_look
            if frame.t > WARM_UP_S:
                marks.append((frame.t, time.process_time() - StillTable.own_cpu_s))
            if frame.t > WARM_UP_S + LIVE_S:
                break
    return (marks[-1][1] - marks[0][1]) / (marks[-1][0] - marks[0][0])


def measure(folder: Path, minutes: float, games: Path | None) -> Iterator[tuple[str, float, float]]:
    os.environ["COMPANION_HOME"], table = str(folder), folder / "pine.table"
    command("calibrate", "table", SCENE / "sheet.jpg", "--empty", SCENE / "empty.jpg", "--out", table)
    if minutes:  # Before MediaPipe is loaded, as `watch` never loads it.
        early, late = memory_mb(table, minutes, folder)
        yield f"peak memory over {minutes:g} minutes, MB", late, MOST_MB
        yield f"its growth after minute {minutes / 6:g}, MB", late - early, FLAT_MB
    yield "a live stream of a still table, share of a core", still_stream(table, folder), OF_A_CORE
    if games:
        yield from whole_games(games, folder)
        return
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
    parser.add_argument("--games", type=Path)
    args, missed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        for label, figure, target in measure(Path(folder), args.minutes, args.games):
            print(f"{label}: {figure:.3g} (target {target:g}){'' if figure <= target else '  MISSED'}", flush=True)
            missed |= figure > target
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
