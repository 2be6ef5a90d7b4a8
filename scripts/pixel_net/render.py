"""Path-trace synthetic tables, empty and with figures, and label each pixel.

python -m scripts.pixel_net.render FOLDER FIRST LAST    one file for each seed
"""

import math
import sys
from pathlib import Path
from typing import Any

import cv2
import mitsuba as mi
import numpy as np
from scipy.spatial import ConvexHull

from companion.vision.detection.segmentation.unet import MM_PER_PX, PixelClass
from companion.vision.imaging.masks import Array
from scripts.folds import between, random
from scripts.pixel_net import scenery
from scripts.pixel_net.scenery import Thing

SIDE_PX = 320
SAMPLES = 16
BOUNCES = 3
STEEPEST_DEG = 60
CLOTH_MM, CLOTH_PX = 1000, 800
SUPERSAMPLING = 3  # Labels are supersampled by this factor.
CENTRE_SPREAD_MM = 3.0  # The spread of the heat map's peak at a frog's centre.

Part = dict[str, Any]


class Viewpoint:
    """A camera that looks at the origin from the south."""

    def __init__(self) -> None:
        slant, far_mm = math.radians(STEEPEST_DEG) * random.beta(1.3, 1.4), between(900, 1600)
        self.at = far_mm * np.array([0, -math.sin(slant), math.cos(slant)])
        self.axes = np.array([[1, 0, 0], [0, -math.cos(slant), -math.sin(slant)], -self.at / far_mm])
        self.focal_px = far_mm / (MM_PER_PX * math.sqrt(math.cos(slant)) * between(0.88, 1.14))

    def to_px(self, points: Array) -> Array:
        seen = (points - self.at) @ self.axes.T
        return np.asarray(seen[:, :2] / seen[:, 2:] * self.focal_px + (SIDE_PX - 1) / 2)

    def sensor(self) -> Part:
        return {
            "type": "perspective",
            "fov": math.degrees(2 * math.atan(SIDE_PX / 2 / self.focal_px)),
            "far_clip": 1e5,
            "to_world": mi.ScalarTransform4f().look_at(self.at.tolist(), [0, 0, 0], (-self.axes[1]).tolist()),
            "film": {"type": "hdrfilm", "width": SIDE_PX, "height": SIDE_PX, "rfilter": {"type": "box"}},
            "sampler": {"type": "multijitter", "sample_count": SAMPLES},
        }


def _rgb(colour: Array) -> Part:
    return {"type": "rgb", "value": colour.tolist()}


def _lights() -> tuple[dict[str, Part], Array]:
    """One or two lamps or windows in a room, and the colour that white paper has under them."""
    warmth = between(-0.25, 0.25)
    white = between(0.06, 0.5) * np.exp(warmth * np.array([1, 0, -1.4]))
    lights: dict[str, Part] = {"room": {"type": "constant", "radiance": _rgb(white)}}
    for number in range(random.integers(1, 3)):
        bearing, rise = between(0, math.tau), between(0.45, 1.45)
        way = np.array([math.cos(bearing) * math.cos(rise), math.sin(bearing) * math.cos(rise), math.sin(rise)])
        width = math.exp(between(math.log(0.015), math.log(0.35)))
        colour = between(0.3, 1) * np.exp(between(-0.3, 0.3) * np.array([1, 0, -1.4]))
        emitter = {"type": "area", "radiance": _rgb(colour / width**2 / way[2])}
        lights[f"lamp{number}"] = {
            "type": "sphere",
            "center": (2e3 * way).tolist(),
            "radius": 2e3 * width,
            "e": emitter,
        }
        white = white + colour
    return lights, white


def _faces(solid: Array) -> Array:
    """Its triangles, each anticlockwise from outside."""
    points = np.maximum(solid, [-np.inf, -np.inf, 0.3]) + random.normal(0, 0.03, solid.shape)
    hull = ConvexHull(points)
    faces = points[hull.simplices]
    inward = (np.cross(faces[:, 1] - faces[:, 0], faces[:, 2] - faces[:, 0]) * hull.equations[:, :3]).sum(axis=1) < 0
    faces[inward] = faces[inward, ::-1]
    return np.asarray(faces)


def _mesh(name: str, things: list[Thing], material: Part, crease: float) -> Any:
    parts = [
        (_faces(solid), colour) for thing in things for solid, colour in zip(thing.solids, thing.colours, strict=False)
    ]
    corners = np.vstack([faces for faces, _ in parts]).reshape(-1, 3)
    colours = np.vstack([np.tile(colour, (len(faces), 1)) for faces, colour in parts])
    colours = np.minimum(colours * np.exp(random.normal(0, crease, (len(colours), 1))), 0.92)
    settings = mi.Properties()
    settings["bsdf"] = mi.load_dict(material)
    mesh = mi.Mesh(name, len(corners), len(colours), props=settings)
    mesh.add_attribute("face_color", 3, colours.ravel().tolist())
    values = mi.traverse(mesh)
    values["vertex_positions"] = corners.astype(np.float32).ravel()
    values["faces"] = np.arange(len(corners), dtype=np.uint32)
    values.update()
    return mesh


def _meshes(things: list[Thing]) -> dict[str, Any]:
    dyed = {"type": "principled", "base_color": {"type": "mesh_attribute", "name": "face_color"}}
    foil = {"type": "roughconductor", "material": "Al", "alpha": between(0.12, 0.45)}
    paper = dyed | {"roughness": between(0.45, 0.9), "specular": between(0.05, 0.5)}
    groups: dict[str, tuple[list[Thing], Part, float]] = {
        "foil": ([thing for thing in things if thing.pixel_class == PixelClass.FOIL], foil, 0.0),
        "paper": ([t for t in things if t.pixel_class != PixelClass.FOIL and not t.glossy], paper, between(0, 0.1)),
        "china": ([thing for thing in things if thing.glossy], dyed | {"roughness": between(0.2, 0.5)}, 0.0),
    }
    return {name: _mesh(name, *group) for name, group in groups.items() if group[0]}


def _labels(things: list[Thing], viewpoint: Viewpoint) -> Array:
    """A channel for each PixelClass's coverage, then a heat map of the mostly visible frogs' centres. 0 to 255."""
    owner = np.zeros((SIDE_PX * SUPERSAMPLING,) * 2, np.uint8)
    solids = [(number, solid) for number, thing in enumerate(things, 1) for solid in thing.solids]
    hulls: dict[int, list[Array]] = {}
    for number, solid in sorted(solids, key=lambda pair: -np.linalg.norm(pair[1].mean(axis=0) - viewpoint.at)):
        fine = (viewpoint.to_px(np.maximum(solid, [-np.inf, -np.inf, 0])) + 0.5) * SUPERSAMPLING - 0.5
        hulls.setdefault(number, []).append(cv2.convexHull(np.round(fine).astype(np.int32)))
        cv2.fillConvexPoly(owner, hulls[number][-1], (number,))
    classes = np.array([PixelClass.TABLE, *(thing.pixel_class for thing in things)], np.uint8)[owner]
    layers = [
        cv2.resize((classes == s) * np.float32(1), (SIDE_PX,) * 2, interpolation=cv2.INTER_AREA) for s in PixelClass
    ]
    shown, dots = np.bincount(owner.ravel(), minlength=len(things) + 1), np.zeros_like(layers[0])
    rows, columns = np.mgrid[:SIDE_PX, :SIDE_PX]
    for number, thing in enumerate(things, 1):
        outline = cv2.convexHull(np.vstack(hulls[number]))
        if thing.pixel_class in (PixelClass.WAD, PixelClass.FOIL) and shown[number] > 0.25 * cv2.contourArea(outline):
            x, y = viewpoint.to_px(np.vstack(thing.solids)).mean(axis=0)
            dots = np.maximum(
                dots, np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 2 * (MM_PER_PX / CENTRE_SPREAD_MM) ** 2)
            )
    return np.asarray(np.round(np.dstack([*layers, dots]) * 255), np.uint8)


def render(seed: int, folder: Path) -> None:
    """Pictures are in linear light, with white paper at 1."""
    random.bit_generator.state = np.random.default_rng(seed).bit_generator.state
    viewpoint, (lights, white) = Viewpoint(), _lights()
    things = scenery.things(SIDE_PX * MM_PER_PX * 0.48)
    cloth = {"type": "bitmap", "bitmap": mi.Bitmap(scenery.cloth(CLOTH_PX, CLOTH_PX / CLOTH_MM)), "raw": True}
    varnish = {"roughness": between(0.15, 0.5), "specular": 0.4} if random.random() < 0.4 else {"specular": 0.02}
    table = {
        "type": "rectangle",
        "to_world": mi.ScalarTransform4f().rotate([0, 0, 1], between(0, 360)).scale(CLOTH_MM / 2),
        "bsdf": {"type": "principled", "base_color": cloth} | varnish,
    }
    bare = {
        "type": "scene",
        "way": {"type": "path", "max_depth": 2},
        "eye": viewpoint.sensor(),
        "table": table,
    } | lights
    laid = bare | _meshes(things) | {"way": {"type": "path", "max_depth": BOUNCES + 1}}
    pictures = [np.array(mi.render(mi.load_dict(scene)))[..., 2::-1] for scene in (bare, laid)]
    empty, crowded = (np.minimum(picture / white[::-1], 3).astype(np.float16) for picture in pictures)
    np.savez(folder / f"{seed}.npz", empty=empty, crowded=crowded, labels=_labels(things, viewpoint))


if __name__ == "__main__":
    mi.set_variant("llvm_ad_rgb")
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for number in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        render(number, Path(sys.argv[1]))
