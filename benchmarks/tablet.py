"""How long a tap in a browser takes to show its picture there, what an idle screen sends, and how it bears a sleep.

python benchmarks/tablet.py [TAPS [DENSITY]]

The real app runs with no display, and Chromium is a tablet of 1180 by 820 on loopback. A tap is timed on the page's
clock, from the finger's lifting until its picture is on the canvas, so use a quiet machine. The app's processor time
over the same span is given too, since other programs do not add to it.
"""

import importlib
import json
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

TARGET_MS = 150.0
CUT_OFF_TARGET_S = 5.0
QUIET_MS = 700  # With no picture for this long, a tap has had its last.
IDLE_MS = 5000
CLOCKS = """
window.drawn = [];
addEventListener("pointerup", (event) => ([window.lifted, window.drawn] = [event.timeStamp, []]), true);
new MutationObserver(() => drawn.push(performance.now())).observe(
  document, { subtree: true, attributeFilter: ["data-version"] });
"""


def serve() -> None:
    """The app, which answers each name on standard input with that button's or figure's place."""
    from companion.remote.patches import ScreenImage
    from companion.ui.app import run

    encode, encoded_s = ScreenImage.encode, []

    def timed_encode(self: ScreenImage, since: int, sharp_since: int) -> bytes:
        patches = encode(self, since, sharp_since)
        encoded_s.append(time.process_time())
        return patches

    ScreenImage.encode = timed_encode  # type: ignore[method-assign]

    def answer(name: str) -> None:
        from kivy.core.window import Window

        from companion.ui.table.view import TableView

        app, place = Window.children[-1], None
        if name == "begin":
            games = importlib.import_module("tests.ui.games")
            app.begin(games.written(games.MELEE))
        for widget in app.screen.walk(restrict=True):
            if getattr(widget, "name", None) == name:
                place = widget.center
            elif isinstance(widget, TableView) and widget.scene and name in widget.scene.spots:
                place = widget.where(name)
        share = place and (place[0] / app.width, 1 - place[1] / app.height)
        facts = {"place": share, "now_s": time.process_time(), "encoded_s": encoded_s, "version": app.screen.version}
        print(json.dumps(facts), flush=True)
        encoded_s.clear()

    def listen() -> None:
        for line in sys.stdin:
            importlib.import_module("kivy.clock").Clock.schedule_once(lambda _, typed=line: answer(typed.strip()))

    threading.Thread(target=listen, daemon=True).start()
    run(no_camera=True, tablet=True)


def measure(page: Any, ask: Callable[[str], Any], names: list[str]) -> Any:
    """Medians in ms, on the clock and on the app's processor: to each tap's first picture, and to its last.

    The finger stays down until the pressed button has been drawn, so that this is not taken for the tap's picture.
    """
    times = []
    for name in names:
        x, y = ask(name)["place"]
        page.mouse.move(x * page.viewport_size["width"], y * page.viewport_size["height"])
        page.mouse.down()
        page.wait_for_timeout(QUIET_MS)
        began_s = ask("")["now_s"]
        page.mouse.up()
        while not page.evaluate(f"performance.now() - drawn.at(-1) > {QUIET_MS}"):
            page.wait_for_timeout(QUIET_MS)
        clock_ms, encoded_s = page.evaluate("drawn.map((at) => at - lifted)"), ask("")["encoded_s"]
        times.append([(clock_ms[which], 1000 * (encoded_s[which] - began_s)) for which in (0, -1)])
    return np.median(times, axis=0)


def beat_bytes(event: dict[str, str]) -> int:
    return len(f"event: beat\ndata: {event['data']}\n\n") if event["eventName"] == "beat" else 0


def idle_bytes(page: Any, received: list[int]) -> int:
    page.wait_for_timeout(QUIET_MS)
    received.clear()
    page.wait_for_timeout(IDLE_MS)
    return sum(received)


def sleep(page: Any, ask: Callable[[str], Any], app: psutil.Process) -> tuple[float, bool]:
    """Freeze the app, as a shut lid does, and tap. Gives the seconds to the warning, and whether a tap counted."""
    before = ask("End turn")
    x, y = before["place"]
    app.suspend()
    began_s = time.monotonic()
    for _ in range(3):
        page.touchscreen.tap(x * page.viewport_size["width"], y * page.viewport_size["height"])
    page.get_by_text("Cut off").wait_for()
    warned_s = time.monotonic() - began_s
    page.wait_for_timeout(IDLE_MS)
    app.resume()
    page.locator("#message").wait_for(state="hidden")
    page.wait_for_timeout(IDLE_MS)
    return warned_s, ask("")["version"] != before["version"]


def main(taps: int = 20, density: float = 2) -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    browsers = importlib.import_module("tests.remote.browser")
    with tempfile.TemporaryDirectory() as folder, browsers.chromium() as browser:
        env = {"COMPANION_HOME": folder, "COMPANION_LISTEN": "127.0.0.1", "SDL_AUDIODRIVER": "dummy"}
        pipe, env = subprocess.PIPE, {"SDL_VIDEODRIVER": "offscreen", **os.environ, **env}
        command = [sys.executable, __file__, "serve"]
        with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, env=env, encoding="utf-8") as app:
            assert app.stdin and app.stdout and app.stderr
            questions, answers = app.stdin, app.stdout

            def ask(name: str) -> Any:
                print(name, file=questions, flush=True)
                return json.loads(answers.readline())

            try:
                address = next(line.strip() for line in app.stderr if line.startswith("https://"))
                page, received = browsers.open_page(browser, "about:blank", browsers.TABLET, density, CLOCKS), []
                network = page.context.new_cdp_session(page)
                network.send("Network.enable")
                network.on("Network.dataReceived", lambda event: received.append(event["dataLength"]))
                network.on("Network.eventSourceMessageReceived", lambda event: received.append(-beat_bytes(event)))
                page.goto(address)
                page.locator(f"#picture[width='{round(browsers.TABLET[0] * density)}']").wait_for()
                assert sum(received), "the bytes are not being counted"
                page.wait_for_timeout(IDLE_MS / 2)  # The app loads its vision libraries.
                times = {"a new screen": measure(page, ask, ["Settings", "Back"] * (taps // 2))}
                idle = idle_bytes(page, received)
                ask("begin")
                page.wait_for_timeout(IDLE_MS / 2)
                times["a figure's reach"] = measure(page, ask, ["tiger", "flapper"] * (taps // 2))
                idle += idle_bytes(page, received)
                beats = -sum(size for size in received if size < 0) / (IDLE_MS / 1000)
                warned_s, counted = sleep(page, ask, psutil.Process(app.pid))
            finally:
                app.kill()
    for what, (first, last) in times.items():
        print(
            f"tap to {what}, at density {density:g}: median {first[0]:.0f} ms (target: at most {TARGET_MS:g}), "
            f"with {first[1]:.0f} ms of the app's processor time; finished and sharp, {last[0]:.0f} and {last[1]:.0f}"
        )
    print(f"idle for {2 * IDLE_MS // 1000} s, at home and in a game: {idle} bytes (target: 0)")
    print(f"  besides the heartbeat's {beats:.0f} bytes a second")
    print(f"asleep: warned in {warned_s:.1f} s (target: at most {CUT_OFF_TARGET_S:g}); a late tap counted: {counted}")
    return int(
        bool(idle) or counted or warned_s > CUT_OFF_TARGET_S or any(first[0] > TARGET_MS for first, _ in times.values())
    )


if __name__ == "__main__":
    if sys.argv[1:] == ["serve"]:
        serve()
    else:
        sys.exit(main(*(kind(word) for kind, word in zip((int, float), sys.argv[1:], strict=False))))
