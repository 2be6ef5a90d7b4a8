"""Synthetic pictures of a table. OpenCV's own camera model draws them, so they do not share the fit's mistakes."""

import json
import math
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import cv2
import numpy as np

from calibration.fitting.fit import fit_table

SCENES = Path(__file__).resolve().parents[2] / "fixtures" / "scenes"
SHEET = {10: (-75, 105), 11: (75, 105), 12: (75, -105), 13: (-75, -105)}
PX_PER_MM = 1.5


@dataclass(frozen=True)
class Rig:
    tilt_deg: float = 20
    distance_mm: float = 1300
    focal_px: float = 900
    distortion: tuple = (-0.08, 0.0)
    size_px: tuple = (1280, 720)
    bump_deg: tuple = (0, 0, 0)
    slide_mm: tuple = (0, 0, 0)
    fisheye: bool = False  # OpenCV's fisheye model, in which `distortion` is of the angle.
    aspect: float = 1.0

    @staticmethod
    def low(back_mm, height_mm, across_deg, half_length_mm=500, **more):
        """At the south end of the table, tipped so that the near and far markers are equally far from the middle."""
        dips = np.arctan2(height_mm, back_mm + np.array([-half_length_mm, half_length_mm]))
        half = math.radians(across_deg) / 2
        focal_px = more.get("size_px", Rig.size_px)[0] / 2 / (half if more.get("fisheye") else math.tan(half))
        tilt_deg = 90 - math.degrees(dips.mean())
        return Rig(tilt_deg, 0, focal_px, **{"distortion": (-0.01, 0), **more}, slide_mm=(20, -back_mm, height_mm))

    def _pose(self):
        tilt = math.radians(self.tilt_deg)
        position = np.array([0, -math.sin(tilt), math.cos(tilt)]) * self.distance_mm + self.slide_mm
        axes = cv2.Rodrigues(np.radians(self.bump_deg))[0] @ cv2.Rodrigues(np.array([math.pi - tilt, 0, 0]))[0]
        width, height = self.size_px
        tall_px = self.focal_px * self.aspect
        lens = np.array([[self.focal_px, 0, width / 2 + 3], [0, tall_px, height / 2 - 2], [0, 0, 1]])
        return position, axes, lens, np.array([*self.distortion, 0, 0])

    def project(self, points_mm, height_mm=0.0):
        position, axes, lens, distortion = self._pose()
        world = np.column_stack([points_mm, np.broadcast_to(height_mm, len(points_mm))]).astype(float)
        model = cv2.fisheye if self.fisheye else cv2
        return model.projectPoints(world[:, None], cv2.Rodrigues(axes)[0], -axes @ position, lens, distortion)[0][:, 0]

    def on_table(self):
        """The table point under each pixel of a picture of twice the size."""
        position, axes, lens, distortion = self._pose()
        width, height = self.size_px
        grid = np.stack(np.meshgrid(*((np.arange(-1, side // 4 + 1) + 0.5) * 4 - 0.5 for side in (width, height))), -1)
        until = (cv2.TERM_CRITERIA_COUNT, 20, 0)
        if self.fisheye:
            ideal = cv2.fisheye.undistortPoints(grid.reshape(-1, 1, 2), lens, distortion)[:, 0]
        else:
            ideal = cv2.undistortPointsIter(grid.reshape(-1, 1, 2), lens, distortion, None, None, until)[:, 0]
        rays = np.column_stack([ideal, np.ones(len(ideal))]) @ axes
        points = position[:2] + rays[:, :2] * (position[2] / np.maximum(-rays[:, 2:], 0.01))
        return cv2.resize(points.reshape(grid.shape).astype(np.float32), None, fx=8, fy=8)[8:-8, 8:-8]


@dataclass(frozen=True)
class Scene:
    size_mm: tuple = (1300, 800)
    sheet: str | None = "markers"  # Or "plain", or None.
    corners: tuple = (0, 1, 2, 3)
    print_scale: float = 1.0
    corner_scales: tuple = (1, 1, 1, 1)  # Each corner marker's size, over the rest of the kit's.
    corner_ids: tuple = (0, 1, 2, 3)  # The marker that lies in each corner.
    border: bool = True  # Whether the corner markers keep their white border.
    wood: tuple = (0.10, 0.2, 0.32)
    lift: object = None  # Gives the paper's height in mm from x and y on the table.
    floor: tuple = (0.03, 0.03, 0.03)
    inset_mm: float = 100  # From the table's edges to the middle of a corner marker, or a little more.
    pushed_mm: tuple = (0, 0)  # Marker 0 lies this far from its usual place.
    blur_px: float = 0.8
    noise: float = 3.0

    def without_sheet(self, **changes):
        return replace(self, sheet=None, **changes)

    def probes_mm(self):
        half = np.array(self.size_mm) / 2 - 50
        return np.stack(np.meshgrid(np.linspace(-1, 1, 9), np.linspace(-1, 1, 5)), -1).reshape(-1, 2) * half

    def corners_mm(self):
        return np.array([(-1, 1), (1, 1), (1, -1), (-1, -1)]) * self.size_mm / 2

    def top(self):
        width, height = (int(side * PX_PER_MM) for side in self.size_mm)
        grain = cv2.resize(np.random.default_rng(1).normal(1, 0.06, (90, 14)).astype(np.float32), (width, height))
        top = grain[..., None] * np.array(self.wood, np.float32)
        if self.sheet:
            _lay(top, np.ones((297, 210)), 210, (0, 0), 0)
        for marker, centre in SHEET.items() if self.sheet == "markers" else ():
            _lay(top, _marker(marker), 60 * 8 / 9 * self.print_scale, np.multiply(centre, self.print_scale), 0)
        for marker in self.corners:
            centre = self.corners_mm()[marker] - np.sign(self.corners_mm()[marker]) * (self.inset_mm + 7 * marker)
            centre = centre + (self.pushed_mm if marker == 0 else 0)
            cells = _marker(self.corner_ids[marker])
            cells = cells if self.border else cells[24:-24, 24:-24]
            width_mm = len(cells) / 24 * 100 / 6 * self.print_scale * self.corner_scales[marker]
            _lay(top, cells, width_mm, centre, 25 + 70 * marker)
        return top


KITCHEN = Scene(size_mm=(800, 1200), inset_mm=130)  # It lies north and south, with the low rigs at its south end.
BOX, CHAIR, LAPTOP = Rig.low(680, 400, 106), Rig.low(1020, 440, 70), Rig.low(980, 490, 76)


def _marker(marker):
    cells = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_50).generateImageMarker(marker, 6) / 255
    return np.kron(np.pad(cells, 1, constant_values=1), np.ones((24, 24)))


def _lay(top, picture, width_mm, centre_mm, turn_deg):
    rows, columns = picture.shape
    scale = width_mm * PX_PER_MM / columns
    middle = np.array([columns - 1, rows - 1]) / 2
    move = cv2.getRotationMatrix2D(tuple(middle), turn_deg, scale)
    move[:, 2] += (np.array(top.shape[1::-1]) - 1) / 2 + np.multiply(centre_mm, (PX_PER_MM, -PX_PER_MM)) - middle
    layers = np.dstack([0.03 + 0.8 * picture, np.ones_like(picture)]).astype(np.float32)
    laid = cv2.warpAffine(cv2.GaussianBlur(layers, (0, 0), 0.4 / scale), move, top.shape[1::-1])
    where = laid[..., 1] > 0
    top[where] = top[where] * (1 - laid[where][:, 1:]) + laid[where][:, :1]


@cache
def picture(rig=Rig(), scene=Scene()):
    top = scene.top()
    at = flat = rig.on_table()
    for _ in range(3 if scene.lift else 0):  # A line of sight meets raised paper sooner.
        position = rig._pose()[0].astype(np.float32)
        at = flat + (position[:2] - flat) * (scene.lift(at[..., 0], at[..., 1]) / position[2])[..., None]
        at = at.astype(np.float32)
    at = at * np.float32((PX_PER_MM, -PX_PER_MM)) + np.float32(np.subtract(top.shape[1::-1], 1) / 2)
    light = cv2.remap(top, at[..., 0], at[..., 1], cv2.INTER_LINEAR, borderValue=scene.floor)
    light = cv2.GaussianBlur(cv2.resize(light, rig.size_px, interpolation=cv2.INTER_AREA), (0, 0), scene.blur_px)
    grain = np.random.default_rng(2).standard_normal(light.shape, np.float32) * scene.noise
    image = np.clip(255 * cv2.pow(light, 1 / 2.2) + grain, 0, 255).astype(np.uint8)
    return cv2.imdecode(cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, 85])[1], cv2.IMREAD_COLOR)


def length_error_mm(table, points_px, points_mm):
    """The 95th percentile of the error of lengths up to 450 mm."""
    true, got = (np.linalg.norm(p[:, None] - p, axis=2) for p in (np.array(points_mm), table.to_mm(points_px)))
    return np.quantile(np.abs(got - true)[(true > 0) & (true <= 450)], 0.95)


def error_on(table, rig, scene):
    return length_error_mm(table, rig.project(scene.probes_mm()), scene.probes_mm())


@cache
def render(scene, name):
    return cv2.imread(str(SCENES / scene / name))


@cache
def truth(scene):
    return json.loads((SCENES / scene / "truth.json").read_text())


@cache
def fitted(scene):
    return fit_table(render(scene, "sheet.jpg"), render(scene, "empty.jpg"))
