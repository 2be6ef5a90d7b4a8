"""Path-trace synthetic tables from a low camera, empty and with figures, and label each pixel.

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

from companion.vision.detection.segmentation.unet import FROM_DEG, MM_PER_PX, PixelClass
from companion.vision.imaging.masks import Array
from scripts.folds import between, random
from scripts.pixel_net import scenery
from scripts.pixel_net.scenery import Thing

SIDE_PX, ROWS = 320, 152
SAMPLES = 9
BOUNCES = 3
SLANTS_DEG = (FROM_DEG, 77)
ROLL = 0.16  # In radians. What stands upright leans about this much in a picture, and most at its sides.
CLOTH_MM, CLOTH_PX = 1200, 800
SUPERSAMPLING = 3  # Labels are supersampled by this factor.
WHITE_BACK = 0.85  # The share of the light that paper's undyed side gives back.
CENTRE_SPREAD_MM = 3.0  # The spread of the heat map's peak at a frog's centre.
LEAST_SHOWN = 0.22  # A frog has a peak if this share of it shows.

Part = dict[str, Any]


class Viewpoint:
    """A camera that looks at the origin from the south."""

    def __init__(self) -> None:
        slant, far_mm = math.radians(between(*SLANTS_DEG)), between(600, 1600)
        self.at = far_mm * np.array([0, -math.sin(slant), math.cos(slant)])
        level = np.array([[1, 0, 0], [0, -math.cos(slant), -math.sin(slant)], -self.at / far_mm])
        self.axes = cv2.Rodrigues(np.array([0, 0, random.normal(0, ROLL)]))[0] @ level
        self.focal_px = far_mm / (MM_PER_PX * between(0.9, 1.1))
        self.size = SIDE_PX, ROWS

    def to_px(self, points: Array) -> Array:
        seen = (points - self.at) @ self.axes.T
        return np.asarray(seen[:, :2] / seen[:, 2:] * self.focal_px + (np.array(self.size) - 1) / 2)

    def sensor(self) -> Part:
        return {
            "type": "perspective",
            "fov": math.degrees(2 * math.atan(SIDE_PX / 2 / self.focal_px)),
            "far_clip": 1e5,
            "to_world": mi.ScalarTransform4f().look_at(self.at.tolist(), [0, 0, 0], (-self.axes[1]).tolist()),
            "film": {"type": "hdrfilm", "width": SIDE_PX, "height": self.size[1], "rfilter": {"type": "box"}},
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
        (_faces(solid), colour, thing.back_share)
        for thing in things
        for solid, colour in zip(thing.solids, thing.colours, strict=False)
    ]
    corners = np.vstack([faces for faces, *_ in parts]).reshape(-1, 3)
    colours = np.vstack(
        [np.where(random.random((len(faces), 1)) < back, WHITE_BACK, colour) for faces, colour, back in parts]
    )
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


def _coverage(things: list[Thing], viewpoint: Viewpoint) -> list[tuple[Array, float]]:
    """For each thing, the share of each pixel that shows it, and its outline's area in pixels, hidden or not."""
    owner = np.zeros([side * SUPERSAMPLING for side in viewpoint.size[::-1]], np.uint8)
    solids = [(number, solid) for number, thing in enumerate(things, 1) for solid in thing.solids]
    hulls: dict[int, list[Array]] = {}
    for number, solid in sorted(solids, key=lambda pair: -np.linalg.norm(pair[1].mean(axis=0) - viewpoint.at)):
        fine = (viewpoint.to_px(np.maximum(solid, [-np.inf, -np.inf, 0])) + 0.5) * SUPERSAMPLING - 0.5
        hulls.setdefault(number, []).append(cv2.convexHull(np.round(fine).astype(np.int32)))
        cv2.fillConvexPoly(owner, hulls[number][-1], (number,))
    return [
        (
            cv2.resize((owner == number) * np.float32(1), viewpoint.size, interpolation=cv2.INTER_AREA),
            cv2.contourArea(cv2.convexHull(np.vstack(hulls[number]))) / SUPERSAMPLING**2,
        )
        for number in sorted(hulls)
    ]


def _labels(things: list[Thing], coverage: list[tuple[Array, float]], viewpoint: Viewpoint) -> Array:
    """A channel for each PixelClass's coverage, then a heat map of the frogs' centres. 0 to 255.

    The finder needs a frog's peak to lie on the frog, so a hidden centre's moves to the nearest part that shows.
    """
    rows, columns = np.indices(coverage[0][0].shape)
    layers, dots = np.zeros((len(PixelClass), *rows.shape)), np.zeros(rows.shape)
    for thing, (shown, whole) in zip(things, coverage, strict=True):
        layers[thing.pixel_class] += shown
        if thing.pixel_class in (PixelClass.WAD, PixelClass.FOIL) and shown.sum() > LEAST_SHOWN * whole:
            x, y = viewpoint.to_px(np.vstack(thing.solids)).mean(axis=0)
            inner = cv2.blur(shown, (3, 3))
            clear = np.argwhere(inner > 0.9 * inner.max())
            apart = np.linalg.norm(clear - (y, x), axis=1)
            if apart.min() > 1:
                y, x = clear[apart.argmin()]
            dots = np.maximum(
                dots, np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / 2 * (MM_PER_PX / CENTRE_SPREAD_MM) ** 2)
            )
    layers[PixelClass.TABLE] = 1 - layers.sum(axis=0)
    return np.asarray(np.round(np.dstack([*layers, dots]) * 255), np.uint8)


def _drops(things: list[Thing], coverage: list[tuple[Array, float]], viewpoint: Viewpoint) -> Array:
    """How many pixels below each pixel of a figure the middle of its outline lies on the table."""
    pixels = np.indices(coverage[0][0].shape)[::-1].transpose(1, 2, 0)
    drops = np.zeros(pixels.shape[:2], np.float16)
    for thing, (shown, _) in zip(things, coverage, strict=True):
        foot, above = viewpoint.to_px(np.array([[*thing.outline.centroid.coords[0], height] for height in (0, 1)]))
        drops[shown > 1 / 2] = (foot - pixels[shown > 1 / 2]) @ (foot - above) / math.dist(foot, above)
    return drops


def render(seed: int, folder: Path) -> None:
    """Pictures are in linear light, with white paper at 1."""
    random.bit_generator.state = np.random.default_rng(seed).bit_generator.state
    viewpoint, (lights, white) = Viewpoint(), _lights()
    things = scenery.things(SIDE_PX, MM_PER_PX)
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
    coverage = _coverage(things, viewpoint)
    for thing, (shown, _) in zip(things, coverage, strict=True):
        if thing.ink is not None:
            ink = np.roll(thing.ink, random.integers(SIDE_PX, size=2), (0, 1))[: len(shown), :, ::-1]
            crowded *= 1 + shown[..., None] * (ink - 1)
    labels, drops = (each(things, coverage, viewpoint) for each in (_labels, _drops))
    np.savez(folder / f"{seed}.npz", empty=empty, crowded=crowded, labels=labels, drops=drops)


if __name__ == "__main__":
    mi.set_variant("llvm_ad_rgb")
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    for number in range(int(sys.argv[2]), int(sys.argv[3]) + 1):
        render(number, Path(sys.argv[1]))
