"""A short game played to a winner, staged with figures that are cut out of a paper table's deployment."""

import itertools
import json
import math

import cv2
import numpy as np
from shapely import Polygon, affinity

from tests.vision.stage import paste

FPS = 10
FINGERS_MM = (80, 88)
SKIN, SLEEVE = (120, 150, 200), (90, 90, 95)
# Each figure's side, kind and first place.
CAST = {
    "tiger": (0, "tiger", (-330, 0)),
    "crane": (0, "crane", (-330, 170)),
    "frog": (0, "frog", (-330, -170)),
    "crab": (0, "giant_crab", (-480, -70)),
    "their crane": (1, "crane", (150, 0)),
    "south frog": (1, "frog", (200, -170)),
    "north frog": (1, "frog", (200, 170)),
}
# The state and damage of each at the end, which is a win for the first side.
OUTCOME = {
    "tiger": ("standing", 1),
    "crane": ("standing", 0),
    "frog": ("slain", 1),
    "crab": ("standing", 0),
    "their crane": ("slain", 2),
    "south frog": ("slain", 2),  # A tiger deals two.
    "north frog": ("slain", 1),
}


class PaperGame:
    def __init__(self, paper):
        self.paper, self.table, self.empty = paper, paper.table, paper.picture("empty.jpg")
        self.sides, self.cast = [army.name for army in paper.armies], {}
        left = paper.there("scene-1.jpg")[::-1]
        for name, (side, kind, _) in CAST.items():
            self.cast[name] = next(f for f in left if (f["army"], f["kind"]) == (self.sides[side], kind))
            left.remove(self.cast[name])
        scene = paper.picture("scene-1.jpg")
        scene = scene / np.median((scene[::16, ::16] + 1.0) / (self.empty[::16, ::16] + 1.0), axis=(0, 1))
        self._sprites = {name: self._cut(scene, figure) for name, figure in self.cast.items()}
        self.poses = {name: (place, 0, 1) for name, (*_, place) in CAST.items()}  # A place, degrees turned, and size.

    def _cut(self, scene, figure):
        """Colour, opacity and shadow, and the place of the figure's centre among them."""
        outline = np.array(Polygon(figure["outline_mm"]).buffer(6).exterior.coords)
        corners = np.vstack([self.table.to_px(outline, height) for height in (0, 30)]).astype(np.int32)
        x, y, w, h = cv2.boundingRect(corners)
        hull = cv2.fillConvexPoly(np.zeros((h, w), np.uint8), cv2.convexHull(corners - (x, y)), 1)
        seen, bare = (image[y : y + h, x : x + w].astype(np.float32) for image in (scene, self.empty))
        change = cv2.blur(np.log((seen + 12) / (bare + 12)), (3, 3))
        solid = ((np.ptp(change, axis=2) > 0.2) | (change.mean(axis=2) > 0.12)).view(np.uint8) & hull
        solid = cv2.morphologyEx(cv2.medianBlur(solid, 3), cv2.MORPH_CLOSE, np.ones((3, 3)))
        edges = cv2.findContours(solid, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        alpha = cv2.blur(cv2.drawContours(solid, edges, -1, 1, cv2.FILLED).astype(np.float32), (2, 2))
        shadow = 0.25 * cv2.GaussianBlur(np.roll(alpha, 3, axis=(0, 1)), (0, 0), 2)
        return np.dstack([seen, alpha, shadow]), np.subtract(figure["centre_px"], (x, y))

    def confirmed(self):
        """The figures in the game, as `--learn` takes them."""
        figures = [{key: each[key] for key in ("army", "kind", "centre_px")} for each in self.cast.values()]
        return json.dumps({"image": str(self.paper.folder / "scene-1.jpg"), "figures": figures})

    def picture(self):
        image = self.empty.copy()
        for name, (place, degrees, size) in self.poses.items():
            sprite, centre = self._sprites[name]
            warp = cv2.getRotationMatrix2D(centre.tolist(), degrees, size)
            warp[:, 2] += self.table.to_px([place], 10)[0] - centre
            paste(image, sprite, warp)
        return image

    def _outline(self, name, place, degrees, size):
        figure = self.cast[name]
        outline = Polygon(np.subtract(figure["outline_mm"], figure["centre_mm"]) * size + place)
        return affinity.rotate(outline, degrees, origin=tuple(place))

    def _against(self, name, target, size=1):
        """The pose in which a figure that goes straight at another first touches it."""
        (start, degrees, _), enemy = self.poses[name], self._outline(target, *self.poses[target])
        path = np.linspace(start, self.poses[target][0], 200)
        return next((at, degrees, size) for at in path if self._outline(name, at, degrees, size).intersects(enemy))

    def plays(self):
        """Each visit of a hand: a note, and the poses that it leaves, with None for a figure that is taken off."""
        yield "advance", {"tiger": ((-200, 0), 40, 1), "frog": ((-150, -170), 0, 1)}
        yield "turn on the spot", {"crane": ((-330, 170), 90, 1)}
        yield "advance", {"their crane": ((-10, 0), -30, 1), "south frog": ((90, -170), 70, 1)}
        yield "too far", {"crane": ((-50, 170), 90, 1)}
        yield "put back", {"crane": ((-200, 170), 120, 1)}
        yield "attack", {"south frog": self._against("south frog", "frog")}
        yield "casualty", {"frog": None}
        yield "attack", {"tiger": self._against("tiger", "their crane", size=0.92)}
        yield "casualty", {"their crane": None}
        yield "advance", {"north frog": ((-40, 170), 0, 1)}
        yield "attack", {"crane": self._against("crane", "north frog"), "north frog": None}
        yield "attack", {"tiger": self._against("tiger", "south frog", size=0.92), "south frog": None}

    def visit(self, changes):
        """The pictures in which an arm comes in, makes these changes, and leaves."""
        for name, pose in changes.items():
            start = self.poses.pop(name)[0]
            yield self._with_arm(start)
            yield self._with_arm(pose[0] if pose else np.add(start, (0, 60)))
            self.poses |= {name: pose} if pose else {}
        yield self._with_arm((start[0], 330))

    def _with_arm(self, fingertips_mm):
        image, (x, y) = self.picture(), self.table.to_px([fingertips_mm])[0].astype(int).tolist()
        cv2.line(image, (x, y - 20), (x + 30, -50), SKIN, 85, cv2.LINE_AA)
        cv2.line(image, (x + 15, y - 220), (x + 30, -300), SLEEVE, 100, cv2.LINE_AA)
        return image

    def film(self, path):
        """Write the game as a video, in drifting light. Gives the time at which each play's hand has gone."""
        video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), FPS, self.empty.shape[1::-1])
        times, count = [], 0
        for note, changes in itertools.chain([("deploy", {})], self.plays()):
            moving = list(self.visit(changes)) if changes else []
            times.append((note, (count + len(moving)) / FPS))
            for image in moving + [self.picture()] * FPS:
                video.write(cv2.convertScaleAbs(image, alpha=1 + 0.08 * math.sin(count / 40)))
                count += 1
        video.release()
        return times

    def outcome(self, first_places, figures):
        """The state and damage of each of the cast, given the game's ids by first place, and its figures by id."""
        ids = {name: min(first_places, key=lambda i: math.dist(first_places[i], at)) for name, (*_, at) in CAST.items()}
        return {name: figures[ids[name]] for name in CAST}
