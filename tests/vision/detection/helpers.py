"""The fixtures' tables, and scoring what is found on them."""

import json
import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from calibration.fitting.fit import fit_table
from companion.vision.detection.finder import Finder
from companion.vision.detection.teaching import Mark
from companion.vision.types import Army
from tests.conftest import ROOT

SCENES = ROOT / "fixtures" / "scenes"
PAPERS = ROOT / "fixtures" / "papers"
OAK, CLOTH, PINE, GINGHAM = "1-oak-daylight", "2-cloth-mixed", "3-pine-lamp", "4-gingham-dim"
SAME_FIGURE_MM = 20


def picture(place, name="scene-3.jpg"):
    return cv2.imread(str(SCENES / place / name))


@cache
def truth(place):
    return json.loads((SCENES / place / "truth.json").read_text())


@cache
def table(place):
    return fit_table(picture(place, "sheet.jpg"), picture(place, "empty.jpg"))


def armies(place):
    return [Army(name, name, paper["foil_frogs"]) for name, paper in truth(place)["armies"].items()]


def there(place, name="scene-3.jpg"):
    return truth(place)["scenes"][name]


class PaperTable:
    """A folder of scenes with their truth. One of ours lies on a table in SCENES, and any other has its own."""

    def __init__(self, folder):
        self.folder, self.truth = folder, json.loads((folder / "truth.json").read_text())
        self.place = SCENES / self.truth["table"] if "table" in self.truth else folder
        self.table = table(self.place.name if "table" in self.truth else folder)
        self.armies = [Army(name, name, paper["foil_frogs"]) for name, paper in self.truth["armies"].items()]

    def picture(self, name):
        return cv2.imread(str((self.place if name == "empty.jpg" else self.folder) / name))

    def there(self, name):
        return self.truth["scenes"][name]

    def marks(self):
        return [Mark(each["army"], each["kind"], tuple(each["centre_px"])) for each in self.there("scene-1.jpg")]

    def confirmed(self):
        """A finder that has learnt the deployment."""
        finder = Finder(self.armies, self.table)
        assert finder.learn(self.picture("scene-1.jpg"), self.marks()) == []
        return finder


@dataclass
class Score:
    missed: int
    false: int
    misnamed: int
    p95_mm: float


def paired(wanted, found, centre="centre_mm", within=SAME_FIGURE_MM):
    """Closest-first pairs of one army, as (wanted, found, distance)."""
    near = [(w, f, math.dist(w[centre], getattr(f, centre))) for w in wanted for f in found if w["army"] == f.army]
    pairs = []
    for want, figure, distance in sorted(near, key=lambda pair: pair[2]):
        if distance <= within and not any(want is w or figure is f for w, f, _ in pairs):
            pairs.append((want, figure, distance))
    return pairs


def score(wanted, found):
    pairs = paired(wanted, found)
    return Score(
        missed=len(wanted) - len(pairs),
        false=len(found) - len(pairs),
        misnamed=sum(want["kind"] != figure.kind for want, figure, _ in pairs),
        p95_mm=float(np.quantile([distance for *_, distance in pairs] or [math.inf], 0.95, method="higher")),
    )


def paint(image, place, outline_mm, rgb, height_mm=10):
    """Lay a flat shape on the table."""
    corners = np.round(table(place).to_px(outline_mm, height_mm) * 16).astype(np.int32)
    cv2.fillPoly(image, [corners], rgb[::-1], cv2.LINE_AA, shift=4)


def disc(x, y, radius):
    turns = np.linspace(0, math.tau, 24, endpoint=False)
    return np.column_stack([x + radius * np.cos(turns), y + radius * np.sin(turns)])
