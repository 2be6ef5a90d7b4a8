"""Footage of a game with real dice, composited from a render's wads and dice. The wads stand in for fighters."""

import json

import cv2
import numpy as np

from calibration.fitting.fit import fit_table
from companion.vision import Frame, read_picture

FPS = 10
SKIN = (130, 160, 215)
CUT_PX = 34  # Half the side of a sprite.


class DiceStage:
    """`things` maps a name to a sprite's key and a place. A key is an army's colour, or a die's colour and value."""

    def __init__(self, folder):
        truth = json.loads((folder / "truth.json").read_text())
        self.empty, scene = read_picture(folder / "empty.jpg"), read_picture(folder / "scene.jpg")
        self.table = fit_table(read_picture(folder / "sheet.jpg"), self.empty)
        self.things, self._count, self._sprites = {}, 0, {}
        wads = [(each["army"], each["centre_mm"], 10) for each in truth["figures"] if each["kind"] == "frog"]
        dice = [((each["colour"], each["value"]), each["centre_mm"], 8) for each in truth["dice"] if each["figure"]]
        for key, at_mm, height_mm in sorted(wads + dice, key=lambda each: -np.hypot(*each[1])):
            patch = cv2.getRectSubPix(scene, (2 * CUT_PX,) * 2, self.table.to_px(at_mm, height_mm)[0].tolist())
            saturated = cv2.cvtColor(patch, cv2.COLOR_BGR2HSV)[..., 1] > 150
            _, labels, stats, centres = cv2.connectedComponentsWithStats(saturated.view(np.uint8))
            own = min(range(1, len(stats)), key=lambda n: (stats[n, 4] < 100, np.hypot(*(centres[n] - CUT_PX))))
            hull = cv2.convexHull(cv2.findNonZero((labels == own).view(np.uint8)))
            alpha = cv2.fillConvexPoly(np.zeros(patch.shape[:2], np.float32), hull, 1)
            self._sprites[key] = patch, cv2.GaussianBlur(alpha, (3, 3), 0.6)[..., None], height_mm

    def _picture(self):
        picture = self.empty.copy()
        for key, at_mm in filter(None, self.things.values()):
            patch, alpha, height_mm = self._sprites[key]
            x, y = self.table.to_px(at_mm, height_mm)[0].round().astype(int) - CUT_PX
            under = picture[y : y + 2 * CUT_PX, x : x + 2 * CUT_PX]
            under[:] = under * (1 - alpha) + patch * alpha
        return picture

    def _frame(self, picture):
        self._count += 1
        return Frame(picture, self._count / FPS)

    def hold(self, seconds=1.5):
        picture = self._picture()
        return [self._frame(picture) for _ in range(round(seconds * FPS))]

    def reach(self, **changes):
        """An arm comes in from the top of the picture, makes these changes, and leaves. None takes a thing away."""
        frames = []
        for name, to in changes.items():
            for thing in filter(None, (self.things.get(name), to)):
                x, y = self.table.to_px(thing[1])[0].round().astype(int).tolist()
                frames.append(self._frame(cv2.line(self._picture(), (x, 0), (x, y), SKIN, 130)))
                self.things[name] = to
        return frames + self.hold()
