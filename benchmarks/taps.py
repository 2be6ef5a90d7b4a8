"""Count the taps from the home screen to the first move, on a first evening and on a second.

    python benchmarks/taps.py FOLDER [PICTURES]

FOLDER holds a filmed game: sheet.jpg, hand-1.jpg, hand-2.jpg, empty.jpg and game.mp4, and a truth.json with its first
table. They are streamed on loopback to the real window, drawn off screen. For the second evening the app is started
again, and the corner markers are painted in other places. Screenshots go into the folder PICTURES.
"""

import importlib
import json
import math
import os
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest.mock import patch

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

TARGETS = {"first": 10, "second": 3}
SHIFT_MM = 45.0  # How much nearer the middle each marker is dropped on the second evening.
TURN_DEG = 25.0
CARD = 1.35  # A marker's paper, in sizes of its black square.
FRAME_S = 0.2  # The stream sends a picture a little more often than this.
SAME_FIGURE_MM = 40.0


def redropped(picture: Any, table: Any) -> Any:
    """The picture with each corner marker picked up, and put down turned and a little way off."""
    for corners_mm in table.marker_corners_mm.values():
        middle = np.mean(corners_mm, axis=0)
        card = (corners_mm - middle) * CARD
        turn = cv2.getRotationMatrix2D((0, 0), TURN_DEG, 1)[:, :2]
        moved = middle * (1 - SHIFT_MM / np.linalg.norm(middle)) + card @ turn.T
        old, new = (table.to_px(each).astype(np.float32) for each in (middle + card, moved))
        masks = [cv2.fillConvexPoly(np.zeros(picture.shape[:2], np.uint8), q.astype(np.int32), [1]) for q in (old, new)]
        carried = cv2.warpPerspective(picture, cv2.getPerspectiveTransform(old, new), picture.shape[1::-1])
        picture = cv2.inpaint(picture, cv2.dilate(masks[0], np.ones((15, 15), np.uint8)), 3, cv2.INPAINT_TELEA)
        picture[masks[1] > 0] = carried[masks[1] > 0]
    return picture


class Evening:
    """One run of the app."""

    def __init__(self, name: str, ui: Any, phone: Any, folder: Path) -> None:
        self.name, self.ui, self.phone, self.folder = name, ui, phone, folder
        self.taps: list[str] = []

    def tap(self, *names: str) -> None:
        """Whichever of these buttons is offered first."""
        self.ui.wait_for(lambda: set(names) & set(self.ui.buttons()))
        name = next(name for name in names if name in self.ui.buttons())
        self.picture(name)
        self.taps.append(name)
        self.ui.tap(name)

    def picture(self, name: str) -> None:
        print(f"{self.name}: {name}", file=sys.stderr, flush=True)
        for folder in sys.argv[2:3]:
            self.ui.screenshot(Path(folder) / f"{self.name}-{len(self.taps)}-{name.strip('!')}.png")

    def show_until(self, picture: Any, is_done: Callable[[], object]) -> None:
        """Hold a picture before the camera. A page that waits for Next, as after a warning, costs a tap."""
        self.phone.show(picture)
        self.ui.wait_for(lambda: is_done() or (self.ui.sees("Got it! I can") and "Next" in self.ui.buttons()))
        if not is_done():
            self.tap("Next")

    @property
    def page(self) -> str:
        return type(self.ui.app.screen.step).__name__

    def play(self, table: Any, seen: Callable[[Any], Any]) -> None:
        """Start from the film's first table, and show it until a move is logged. Reports the figures read wrongly."""
        film, ui = cv2.VideoCapture(str(self.folder / "game.mp4")), self.ui
        self.show_until(seen(film.read()[1]), lambda: self.page == "ConfirmStep" and ui.sees("Wrong kind?"))
        step, truth = ui.app.screen.step, json.loads((self.folder / "truth.json").read_text())["game"]["states"][0]
        found = [(ui.app.screen.table.to_px(each.centre_mm)[0], each.kind) for each in step.seen if each.counted]
        places = [((table or ui.app.screen.table).to_mm([px])[0], kind) for px, kind in found]
        right = sum(
            any(kind == real["kind"] and math.dist(at, real["centre_mm"]) < SAME_FIGURE_MM for at, kind in places)
            for real in truth["figures"]
        )
        self.tap("Start!", "Start anyway")
        ui.wait_for(lambda: ui.app.session and ui.app.camera.sighting)
        self.picture("started")
        while not ui.app.session.snapshot.can_undo and (frame := film.read()[1]) is not None:
            self.phone.show(seen(frame))
            shown_s = time.monotonic()
            ui.wait_for(lambda shown_s=shown_s: time.monotonic() > shown_s + FRAME_S)
        moved = "a move was logged" if ui.app.session.snapshot.can_undo else "NO MOVE WAS LOGGED"
        print(f"{self.name} evening: {len(self.taps)} taps (target {TARGETS[self.name]}), and {moved}")
        print(f"  {', '.join(self.taps)}")
        print(f"  {len(found)} figures counted; {right} of the {len(truth['figures'])} had the right kind, uncorrected")


def main() -> None:
    folder = Path(sys.argv[1])
    driver = importlib.import_module("tests.ui.helpers").Driver
    phone = importlib.import_module("tests.ui.setup.helpers").Phone()
    from companion.rules.commands import Concede
    from companion.setup.camera.saved_table import load_table
    from companion.vision import WebcamInfo

    webcams = [WebcamInfo("On the box", 0, phone.url)]
    phone.show(folder / "sheet.jpg")
    with patch("companion.ui.setup.camera.cameras.cameras", lambda: webcams), driver() as ui:
        first = Evening("first", ui, phone, folder)
        for name in ("New game", "Indignity", "Next", "With a camera", "Next", "Use this camera"):
            first.tap(name)
        first.show_until(folder / "sheet.jpg", lambda: first.page != "AimStep")
        draft = ui.app.screen.draft

        def is_measured(seat: int) -> bool:
            return bool(draft.players[seat].finger_mm)

        for seat in range(2):
            first.show_until(folder / "sheet.jpg", lambda: ui.sees("lay one hand"))
            first.show_until(folder / f"hand-{seat + 1}.jpg", partial(is_measured, seat))
        # The sheet lies until the page that asks for it to go has seen it.
        first.show_until(folder / "sheet.jpg", lambda: first.page == "BareStep" and ui.app.screen.step.result)
        first.show_until(folder / "empty.jpg", lambda: first.page == "ConfirmStep")
        first.play(None, lambda frame: frame)
        ui.app.session.play(Concede(draft.players[0].name))
    table = load_table()
    assert table is not None
    opening = cv2.VideoCapture(str(folder / "game.mp4")).read()[1]
    moved = redropped(opening, table)
    changed = (moved != opening).any(axis=2, keepdims=True)
    phone.show(moved)
    with driver() as ui:
        second = Evening("second", ui, phone, folder)
        second.tap("Rematch")
        second.play(table, lambda frame: np.where(changed, moved, frame))
    phone.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["COMPANION_HOME"] = home
        main()
