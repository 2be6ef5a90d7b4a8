"""Footage of made-up play, composited from a table's stills: its figures, their shadows, and its arm."""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from shapely import Polygon, affinity

from companion.vision.sources.frames import Frame
from companion.vision.sources.pictures import read_picture
from tests.vision.tracking.scoring import armies_of, truth_of

FPS = 10
STRIDE_MM = 120  # A quick hand, from one frame to the next.


class Set:
    """One table's pictures, and its true camera."""

    def __init__(self, folder, scene, scale):
        self.truth = truth_of(folder)
        self.camera = {key: np.array(self.truth["camera"][key], float) for key in ("rvec", "tvec", "K", "dist")}
        self.camera["K"][:2] = self.camera["K"][:2] * scale + [[0, 0, scale / 2 - 0.5]]

        def read(name):
            return cv2.resize(read_picture(folder / name), None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)

        self.empty = read("empty.jpg")
        self.figures = {}
        shapes = {f["id"]: Polygon(f["outline_mm"]) for f in self.truth["scenes"][scene]}
        picture, ratio, solid = self._matte(read(scene))
        for figure in self.truth["scenes"][scene]:
            shape = shapes[figure["id"]]
            if all(other is shape or other.distance(shape) > 18 for other in shapes.values()):
                body, around = (self._prism(shape.buffer(by), figure["height_mm"]) for by in (1, 14))
                x, y, w, h = cv2.boundingRect(around)
                box = np.s_[y : y + h, x : x + w]
                shade = 1 - (1 - np.minimum(ratio[box], 1)) * cv2.blur(around[box].astype(np.float32), (5, 5)) ** 2
                alpha = cv2.GaussianBlur((solid & body)[box].astype(np.float32), (3, 3), 0.5)
                self.figures[figure["id"]] = figure, np.dstack([picture[box], alpha, 1 - shade]), (x, y)
        picture, _, solid = self._matte(read("scene-3.jpg"))
        _, labels, stats, _ = cv2.connectedComponentsWithStats(
            cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((5, 5)))
        )
        label = 1 + np.argmax(stats[1:, 3] * (stats[1:, 4] > 1500))
        x, y, w, h = stats[label, :4]
        arm = np.dstack([picture, labels == label])[y : y + h, x : x + w].astype(np.float32)
        arm = arm[::-1] if y + h / 2 > len(picture) / 2 else arm  # Fingers down.
        sleeve = np.repeat(arm[h // 8 : h // 8 + 1], len(picture), axis=0)
        self.arm = np.dstack([np.vstack([sleeve, arm[h // 8 :]]), np.zeros((len(picture) + h - h // 8, w), np.float32)])

    def px(self, points_mm, height_mm=0.0):
        points = np.array([[x, y, height_mm] for x, y in points_mm], float)
        return cv2.projectPoints(points, *self.camera.values())[0][:, 0]

    def _prism(self, shape, height_mm):
        corners = np.vstack([self.px(shape.exterior.coords, z) for z in (0, height_mm)]).round().astype(np.int32)
        return cv2.fillConvexPoly(np.zeros(self.empty.shape[:2], np.uint8), cv2.convexHull(corners), 1)

    def _matte(self, scene):
        seen, bare = (cv2.GaussianBlur(image, (3, 3), 0).astype(np.float32) + 12 for image in (scene, self.empty))
        gain = np.median((seen / bare)[::8, ::8], axis=(0, 1))
        change = np.log(seen / bare / gain)
        light = change.mean(axis=2)
        solid = (np.ptp(change, axis=2) > 0.3) | (light > 0.15) | (light < -0.65)
        return (
            (scene / gain).astype(np.float32),
            np.exp(cv2.blur(light, (3, 3))),
            cv2.medianBlur(solid.view(np.uint8), 3),
        )


load_set = cache(Set)


def paste(image, sprite, warp):
    """Lay a sprite (colour, opacity, shadow) on the picture."""
    h, w = sprite.shape[:2]
    x, y, w, h = cv2.boundingRect(cv2.transform(np.float32([[[0, 0], [w, 0], [w, h], [0, h]]]), warp).astype(np.int32))
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + w, image.shape[1]), min(y + h, image.shape[0])
    if left < right and top < bottom:
        warp, size = warp - [[0, 0, left], [0, 0, top]], (right - left, bottom - top)
        colour, rest = (cv2.warpAffine(part, warp, size) for part in (sprite[..., :3], sprite[..., 3:]))
        under = image[top:bottom, left:right]
        under[:] = np.clip(under * (1 - rest[..., 1:]) * (1 - rest[..., :1]) + colour * rest[..., :1], 0, 255)


@dataclass
class Pose:
    centre_mm: tuple
    size: float = 1.0


class Stage:
    """Each method that plays gives the frames it takes. `states` is the truth, as a recorded game's is written."""

    def __init__(self, folder, scene="scene-3.jpg", seed=0, scale=1):
        self.set = load_set(folder, scene, scale)
        self.random = np.random.default_rng(seed)
        self.poses = {name: Pose(tuple(figure["centre_mm"])) for name, (figure, _, _) in self.set.figures.items()}
        self.states, self.count, self.exposure, self.turn, self.dressing = [], 0, 1.0, None, None
        self._drawn = None
        self._noise = self.random.integers(0, 7, (len(self.set.empty) + 64, *self.set.empty.shape[1:]), np.uint8)

    @property
    def t(self):
        return self.count / FPS

    def figures(self):
        return [
            self.set.figures[name][0]
            | {"centre_mm": pose.centre_mm, "outline_mm": self.shape(name).exterior.coords[:-1]}
            for name, pose in self.poses.items()
        ]

    def armies(self):
        return [army for army in armies_of(self.set.truth, self.figures()) if army.roster]

    def names(self, **wanted):
        return [figure["id"] for figure in self.figures() if wanted.items() <= figure.items()]

    def shape(self, name, centre_mm=None):
        figure = self.set.figures[name][0]
        offset = np.subtract(centre_mm or self.poses[name].centre_mm, figure["centre_mm"])
        return affinity.translate(Polygon(figure["outline_mm"]), *offset)

    def deploy(self, places):
        """Only these figures, at these places."""
        self.poses, self._drawn = {name: Pose(place) for name, place in places.items()}, None

    def put(self, changes):
        """Each figure to a place or a Pose, or off the table for None."""
        for name, to in changes.items():
            self.poses.pop(name, None)
            if to is not None:
                self.poses[name] = to if isinstance(to, Pose) else Pose(tuple(to))
        self._drawn = None

    def _table(self):
        if self._drawn is None:
            self._drawn = self.set.empty.copy()
            for name, pose in sorted(self.poses.items(), key=lambda pair: -pair[1].centre_mm[1]):
                figure, sprite, corner = self.set.figures[name]
                steps, height_mm = np.array([[0, 0], [30, 0], [0, 30]]), figure["height_mm"] / 2
                was = self.set.px(steps + figure["centre_mm"], height_mm) - corner
                now = self.set.px(steps * pose.size + pose.centre_mm, height_mm)
                paste(self._drawn, sprite, cv2.getAffineTransform(np.float32(was), np.float32(now)))
        return self._drawn

    def frame(self, *fingertips_mm, reach=1.0):
        """One frame, with an arm from the top of the picture to each of these places."""
        image = self._table().copy()
        for x, y in self.set.px(fingertips_mm) if fingertips_mm else ():
            height, width = self.set.arm.shape[:2]
            paste(image, self.set.arm, np.array([[1, 0, x - width / 2], [0, 1, y * reach - height]]))
        if self.dressing:
            image = self.dressing(image)
        if self.turn is not None:
            image = cv2.remap(image, *self.turn, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
        noise = self._noise[self.random.integers(64) :][: len(image)]
        gain = self.exposure * (1 + 0.04 * math.sin(self.t / 3))
        self.count += 1
        return Frame(cv2.addWeighted(image, gain, noise, 1, -3), (self.count - 1) / FPS)

    def wait(self, seconds, *fingertips_mm, fidget_mm=None):
        for _ in range(round(seconds * FPS)):
            elbow = [np.add(fidget_mm, (12 * (self.count % 2), 0))] if fidget_mm else []
            yield self.frame(*fingertips_mm, *elbow)

    def hold(self, seconds=0.8, changes=(), **others):
        """A state of the game: nothing moves."""
        moved = [name for name in changes if name in self.poses]
        removed = [name for name in changes if name not in self.poses]
        state = {"from_s": self.t, "to_s": self.t + seconds - 0.05, "moved": moved, "removed": removed}
        self.states.append(state | {"figures": self.figures()})
        yield from self.wait(seconds, **others)

    def reach(self, changes, seconds=0.8, **others):
        """An arm comes in, makes these changes one by one, and leaves."""
        stops = [(name, self.poses[name].centre_mm if name in self.poses else to, to) for name, to in changes.items()]
        over = np.array([0, -50])
        elbow = [others["fidget_mm"]] if "fidget_mm" in others else []
        yield self.frame(stops[0][1] + over, *elbow, reach=0.6)
        for name, place, to in stops:
            self.put({name: None})
            yield self.frame(place + over, *elbow)
            start, place = place, place if to is None else getattr(to, "centre_mm", to)
            for between in np.linspace(start, place, 1 + int(math.dist(start, place) / STRIDE_MM), endpoint=False)[1:]:
                yield self.frame(between + over, *elbow)
            self.put({name: to})
            yield self.frame(place + over, *elbow)
        yield self.frame(place + over, *elbow, reach=0.5)
        yield from self.hold(seconds, changes, **others)

    def bump(self, degrees):
        """The camera turns about its own axes, and stays turned."""
        camera, (height, width) = self.set.camera, self.set.empty.shape[:2]
        grid = np.stack(np.meshgrid(*((np.arange(n // 4) + 0.5) * 4 - 0.5 for n in (width, height))), axis=-1)
        stop = (cv2.TERM_CRITERIA_COUNT, 30, 0)
        ideal = cv2.undistortPointsIter(grid.reshape(-1, 1, 2), camera["K"], camera["dist"], None, None, stop)
        rays = cv2.convertPointsToHomogeneous(ideal)
        was = cv2.projectPoints(rays, -np.radians(degrees), np.zeros(3), camera["K"], camera["dist"])[0]
        self.turn = cv2.split(cv2.resize(was.reshape(grid.shape).astype(np.float32), (width, height)))

    def free_place(self, name, field, changes, toward=None):
        """Somewhere the figure can go: a short move at random, or up against the figure `toward`."""
        others = [self.shape(other, changes.get(other)) for other in self.poses if other != name]
        for _ in range(60):
            angle = self.random.uniform(0, 2 * math.pi)
            way, start = np.array([math.cos(angle), math.sin(angle)]), self.poses[toward or name].centre_mm
            for length_mm in range(10, 150) if toward else [self.random.uniform(40, 150)]:
                place = tuple(start + way * length_mm)
                shape = self.shape(name, place)
                if not toward or not shape.intersects(self.shape(toward)):
                    break
            if field.contains(shape) and all(shape.distance(other) > (0 if toward else 8) for other in others):
                return place
        return None

    def game(self, field_mm, turns):
        """A game at random: figures advance, attack, are crumpled and taken off, and the camera is bumped."""
        field = Polygon(field_mm).buffer(-170)
        yield from self.hold()
        for turn in range(turns):
            army = self.armies()[turn % len(self.armies())].name
            own, changes = list(self.random.permutation(self.names(army=army))), {}
            if turn == turns // 2:
                self.bump(self.random.uniform(-1.2, 1.2, 3))
                yield from self.hold()
            if turn % 5 == 4:
                changes[own[0]] = None if "frog" in own[0] else Pose(self.poses[own[0]].centre_mm, 0.8)
            elif turn % 5 == 2:
                enemies = [name for name in self.poses if name not in own]
                enemy = min(enemies, key=lambda name: self.shape(name).distance(self.shape(own[0])))
                changes[own[0]] = self.free_place(own[0], field, {}, enemy) or self.poses[own[0]].centre_mm
            else:
                for name in {self.set.figures[name][0]["kind"]: name for name in own[:3]}.values():
                    changes[name] = self.free_place(name, field, changes) or self.poses[name].centre_mm
            yield from self.reach(changes)
