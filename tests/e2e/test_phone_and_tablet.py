"""The real commands, with Chromium as the phone and with no display."""

import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.client import HTTPException
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import pytest

from calibration.fitting.fit import fit_table
from companion.vision import open_source, read_picture
from tests.remote.browser import PHONE, chromium, open_page, screenshot
from tests.remote.client import PATIENCE_S, Client, until

pytestmark = pytest.mark.slow

OAK = Path(__file__).parents[2] / "fixtures/scenes/1-oak-daylight"
REST_BEFORE_THE_FOUL, REST_AFTER_IT_IS_MENDED = 65, 160  # Frames of its recording, which has ten a second.
HOLD_FRAMES = 50  # Chromium plays its file in a loop, so each film begins and ends with a rest.
FAKE_CAMERA = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")
GAME = ("--armies", "blue,red", "--fingers", "80,88", "--json")
BATTERY = "navigator.getBattery = async () => (window.battery ??= { charging: false, level: 0.9 });"
# The video as a flat phone gives it at each turn of its screen. Gives the size of the picture that is sent, the level
# at a spot of it that should be white, and whether a marker there would be drawn in the right place.
TURNED = """async () => {
  const { Lens } = await import("/lens.js");
  return [90, 0, -90, 180].map((angle, turns) => {
    const [width, height] = turns % 2 ? [32, 64] : [64, 32];
    const video = Object.assign(document.createElement("canvas"), { width, height });
    Object.assign(video, { videoWidth: width, videoHeight: height });
    const [x, y] = [[0.1, 0.2], [0.8, 0.1], [0.9, 0.8], [0.2, 0.9]][turns];
    Object.assign(video.getContext("2d"), { fillStyle: "white" }).fillRect(x * width - 3, y * height - 3, 6, 6);
    const lens = Object.assign(new Lens(video), { angle });
    lens.jpeg();
    const [u, v] = lens.inVideo([0.1, 0.2]);
    const level = lens.canvas.getContext("2d").getImageData(6, 6, 1, 1).data[0];
    return [lens.canvas.width, lens.canvas.height, level, Math.hypot(u - x, v - y) < 1e-9];
  });
}"""


@contextmanager
def running(*words, **environment):
    """The command, and the pairing address that it prints."""
    command = [sys.executable, "-m", "companion", *map(str, words)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
    with subprocess.Popen(command, env=os.environ | environment, **pipes) as process:
        watchdog = threading.Timer(PATIENCE_S, process.kill)  # So that no read of its output can hang.
        watchdog.start()
        try:
            yield process, next(line.strip() for line in process.stderr if line.startswith("https://"))
        finally:
            watchdog.cancel()
            process.kill()


def write_film(path, images):
    """As Chromium's fake camera reads it. A new file, since a page that was closed may still have the old one open."""
    path.unlink(missing_ok=True)
    height, width = images[0].shape[:2]
    with path.open("wb") as file:
        file.write(f"YUV4MPEG2 W{width} H{height} F10:1 Ip A1:1 C420jpeg\n".encode())
        for image in images:
            file.write(b"FRAME\n" + cv2.cvtColor(image, cv2.COLOR_BGR2YUV_I420).tobytes())


def calls(lines):
    return [(call["call"], call["figure"]) for line in lines for call in line["calls"]]


def test_a_game_filmed_by_a_page_that_is_closed_midway_gets_the_same_calls_as_its_file(companion, tmp_path):
    table, film, clip = tmp_path / "oak.table", tmp_path / "camera.y4m", tmp_path / "clip.avi"
    fit_table(read_picture(OAK / "sheet.jpg"), read_picture(OAK / "empty.jpg")).save(table)
    with open_source(str(OAK / "game.mp4")) as source:
        images = [frame.image for frame in islice(source, REST_AFTER_IT_IS_MENDED)]
    writer = cv2.VideoWriter(str(clip), cv2.VideoWriter_fourcc(*"MJPG"), 10, images[0].shape[1::-1])
    for image in images:
        writer.write(image)
    writer.release()
    expected = [json.loads(line) for line in companion("watch", clip, "--table", table, *GAME).stdout.splitlines()]
    assert calls(expected) == [("too_far", "red-crane-1")] and not expected[-1]["open_calls"]

    before, after = images[:REST_BEFORE_THE_FOUL], images[REST_BEFORE_THE_FOUL:]
    write_film(film, before[:1] * HOLD_FRAMES + before + before[-1:] * HOLD_FRAMES)
    with (
        chromium(*FAKE_CAMERA, f"--use-file-for-fake-video-capture={film}") as browser,
        running("watch", "browser", "--table", table, *GAME) as (watch, address),
    ):
        lines = []

        def read_until(is_so):
            while not (lines and is_so(lines[-1])):
                lines.append(json.loads(watch.stdout.readline()))

        page = open_page(browser, address, PHONE)
        screenshot(page, "phone-welcome")
        page.get_by_role("button").first.click()
        page.get_by_text("All four corners").wait_for()
        screenshot(page, "phone-aiming")
        assert page.evaluate("[video.videoWidth, video.videoHeight]") == [1920, 1080]
        read_until(lambda line: line["game"])
        page.close()

        write_film(film, after[:1] * HOLD_FRAMES + after + after[-1:] * HOLD_FRAMES)
        assert any("No picture from the phone" in line for line in watch.stderr)
        page = open_page(browser, address, PHONE[::-1], script=BATTERY)
        page.get_by_role("button").first.click()
        read_until(lambda line: calls(lines) and not line["open_calls"])
        page.locator("#dimmer").wait_for()
        page.context.set_offline(True)
        page.get_by_text("cannot reach the computer").wait_for()
        page.evaluate("video.srcObject.getTracks()[0].stop()")  # As a locked screen does.
        page.context.set_offline(False)
        page.locator("#dimmer").wait_for()
        page.evaluate("battery.level = 0.1")
        page.get_by_text("down to 10 %").wait_for()
        assert page.locator("#dimmer").is_hidden() and page.faults == []
        screenshot(page, "phone-battery")
        assert page.evaluate(TURNED) == [[64, 32, 255, True]] * 4
    film.unlink()
    assert calls(lines) == calls(expected)
    assert lines[-1]["to_act"] == expected[-1]["to_act"]
    seen, filed = ({each["id"]: each["centre_mm"] for each in run[-1]["figures"]} for run in (lines, expected))
    assert seen.keys() == filed.keys() and max(np.hypot(*np.subtract(seen[each], filed[each])) for each in seen) < 5


def test_a_table_is_calibrated_through_a_phone(tmp_path):
    sheet = (OAK / "sheet.jpg").read_bytes()
    with running("calibrate", "table", "browser", "--out", tmp_path / "t.table", "--json") as (command, address):
        with Client(address) as phone, suppress(OSError, HTTPException):  # It stops listening once it has its picture.
            until(lambda: phone.post_picture(sheet, motion="still")[0] != 200)
        assert json.loads(command.stdout.read())["error_mm"] < 5


def test_with_no_display_the_app_is_drawn_for_a_tablet_and_stops_when_told():
    nothing = dict.fromkeys(("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER", "SDL_NO_SIGNAL_HANDLERS"), "")
    with running("--tablet", "--source", "browser", **nothing) as (app, address), Client(address) as tablet:
        assert "/camera#" in next(line for line in app.stderr if line.startswith("https://"))
        assert tablet.join()["seated"]
        tablet.send({"type": "size", "width": 700, "height": 1100, "density": 1.5})
        until(lambda: tablet.catch_up() and tablet.image.size == (1050, 1650))
        assert np.asarray(tablet.image)[825:].std() > 20
        app.send_signal(signal.SIGTERM)
        assert (app.wait(PATIENCE_S), app.stderr.read()) == (0, "")
