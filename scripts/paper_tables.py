"""Paint armies of two-sided, printed, small and dark paper on the fixtures' empty tables, with their truth.

python -m scripts.paper_tables    remakes fixtures/papers/
"""

import json
import math
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import shapely
import shapely.affinity
from scipy.spatial import ConvexHull

from calibration.fitting.fit import fit_table
from calibration.table import Table
from companion.primitives import Rgb
from companion.vision.imaging.colours import SRGB_OFFSET, WORDS
from companion.vision.imaging.masks import Array, Picture, whole
from companion.vision.imaging.tones import white_in
from scripts import folds
from scripts.folds import Solids, between, limb, lump, random

FIXTURES = Path(__file__).parents[1] / "fixtures"
FINER = 2  # Faces are drawn this much finer than the picture.
LAMP = np.array([-0.35, 0.3, 0.89])
AMBIENT = 0.4
SHADOW = 0.3  # The share of a pixel's level that a shadow takes.
NOISE_LEVELS = 2.5
QUALITY = 80
APART_MM = 14
WAD_GROWTH = 2 / 3  # A wad's volume goes by the area of its paper.


@dataclass(frozen=True)
class Paper:
    word: str
    front: Rgb
    backs: float = 0.0  # The share of faces that show a white back.
    ink: Rgb | None = None
    print_mm: float = 0.0  # The size of the pattern.
    inked: float = 0.4  # The share that it covers.
    scale: float = 1.0  # Of a 15 cm square.


TABLES = {
    "two-sided": ("1-oak-daylight", Paper("green", (50, 160, 90), backs=0.25), Paper("red", (205, 45, 50), backs=0.25)),
    "printed": (
        "2-cloth-mixed",
        Paper("purple", (125, 70, 165), ink=(240, 200, 70), print_mm=9),
        Paper("white", (232, 230, 222), ink=(50, 60, 130), print_mm=1.5, inked=0.15),
    ),
    "small": ("1-oak-daylight", Paper("blue", (90, 160, 220), scale=0.5), Paper("pink", (235, 110, 160), scale=0.5)),
    "dark": ("3-pine-lamp", Paper("black", (14, 13, 15)), Paper("blue", (30, 45, 110), scale=1.33)),
}


def jumping_frog() -> Solids:
    """A flat fold, which plays a frog."""
    body = np.array([[x, y, z] for x, y in [(24, 0), (8, 16), (8, -16), (-20, 16), (-20, -16)] for z in (2, 10)])
    legs = [
        limb(np.array([x, y * 12, 5]), np.array([x + dx, y * 28, 2]), 5, 1)
        for y in (1, -1)
        for x, dx in [(8, 12), (-14, -10)]
    ]
    return [body.astype(float), *legs]


def creased_bear() -> Solids:
    """A compact animal of many small faces, which plays a tiger."""
    parts = [((0, 0, 18), (26, 17, 16)), ((24, 0, 22), (15, 14, 12)), ((-18, 0, 16), (16, 18, 14))]
    paws = [limb(np.array([x, y * 10, 14]), np.array([x + 4, y * 24, 2]), 7, 4) for x in (14, -20) for y in (1, -1)]
    return [*(lump(at, radii, 30) for at, radii in parts for _ in range(2)), *paws]


def wad() -> Solids:
    return folds.frog(between(11, 14))


ARMY: list[tuple[str, Callable[[], Solids]]] = [
    *[("crane", folds.crane)] * 2,
    ("tiger", folds.tiger),
    ("tiger", creased_bear),
    ("giant_crab", folds.giant_crab),
    ("frog", jumping_frog),
    *[("frog", wad)] * 3,
]


def _outline(solids: Solids) -> shapely.Polygon:
    return shapely.MultiPoint(np.vstack(solids)[:, :2]).convex_hull


def _pattern(paper: Paper, shape: tuple[int, ...], px_per_mm: float) -> Array:
    colours = np.full((*shape, 3), paper.front[::-1], np.float32)
    if paper.ink:
        noise = cv2.GaussianBlur(random.normal(size=shape).astype(np.float32), (0, 0), paper.print_mm * px_per_mm / 3)
        colours[noise < np.quantile(noise, paper.inked)] = paper.ink[::-1]
    return colours


def _paint(image: Array, table: Table, solids: Solids, backs: Array, paper: Paper, white: Array) -> None:
    """One figure and its shadow, face by face from the furthest."""

    def projected(corners: Array) -> Array:
        return np.vstack([table.to_px(corner[None, :2], corner[2]) for corner in corners])

    flat = [table.to_px(solid[:, :2] - solid[:, 2:] * LAMP[:2] / LAMP[2]) for solid in solids]
    seen = [projected(solid) for solid in solids]
    x, y, width, height = cv2.boundingRect(np.vstack(flat + seen).astype(np.int32))
    x, y, width, height = x - 10, y - 10, width + 20, height + 20

    def fill(canvas: Array, corners_px: Array, value: tuple[float, ...]) -> None:
        fine = (corners_px - (x, y) + 0.5) * FINER - 0.5
        cv2.fillConvexPoly(canvas, cv2.convexHull(np.round(fine).astype(np.int32)), value)

    shadow: Array
    shadow, layers = (np.zeros((height * FINER, width * FINER, depth), np.float32) for depth in (1, 3))
    faces = []
    for solid, corners_px, shade_px in zip(solids, seen, flat, strict=True):
        fill(shadow, shade_px, (1,))
        hull = ConvexHull(solid, qhull_options="QJ")
        for corners, plane in zip(hull.simplices, hull.equations, strict=True):
            to_camera = table.camera.position_mm - solid[corners].mean(axis=0)
            if plane[:3] @ to_camera > 0:
                light = (AMBIENT + (1 - AMBIENT) * max(plane[:3] @ LAMP, 0)) ** (1 / 2.2) * between(0.9, 1.05)
                back = backs[(len(solid) + int(corners.min())) % len(backs)] < paper.backs
                faces.append((np.linalg.norm(to_camera), corners_px[corners], (1.0, light, float(back))))
    for _, corners_px, value in sorted(faces, key=lambda face: -face[0]):
        fill(layers, corners_px, value)
    paint: Array
    paint, light, back = np.dsplit(layers, 3)
    px_per_mm = FINER * math.dist(*table.to_px([(0, 0), (1, 0)]))
    colours: Array = np.where(back, WORDS["white"][::-1], _pattern(paper, paint.shape[:2], px_per_mm)) * light * white
    colours, paint, shadow = (
        cv2.GaussianBlur(cv2.resize(each, (width, height), interpolation=cv2.INTER_AREA), (0, 0), blur)
        for each, blur in ((colours, 0.7), (paint, 0.7), (shadow, 2.5))
    )
    part = image[y : y + height, x : x + width]
    part[:] = part * ((1 - SHADOW * shadow) * (1 - paint))[..., None] + colours


def _placed(solids: Solids, around: Array, others: list[shapely.Polygon], against: shapely.Polygon | None) -> Solids:
    """Turned, and set down clear of the others: anywhere in a box, or just touching one of them."""
    while True:
        turned = folds.turned(solids)
        outline, shift = _outline(turned), between(around[0], around[1])
        if against is not None:
            start = np.array(against.centroid.coords[0]) + 200 * np.array(
                [math.cos(turn := between(0, math.tau)), math.sin(turn)]
            )
            line = shapely.shortest_line(shapely.affinity.translate(outline, *start), against)
            shift = start + np.diff(line.coords, axis=0)[0]
        outline = shapely.affinity.translate(outline, *shift)
        if all(other is against or outline.distance(other) > APART_MM for other in others):
            return [np.maximum(solid + np.append(shift, 0), (-np.inf, -np.inf, 0)) for solid in turned]


def _scene(
    table: Table, empty: Picture, armies: list[list[tuple[str, Solids, Array, Paper]]], melee: bool
) -> tuple[Picture, list[dict[str, Any]]]:
    """Deployed on two sides, or in a melee in which every other figure touches an enemy."""
    white = (np.exp(np.asarray(white_in(empty, whole(empty).middle))) - SRGB_OFFSET) / WORDS["white"][0]
    image, outlines, truth = empty.astype(np.float32), list[shapely.Polygon](), []
    for side, army in zip((-1, 1), armies, strict=True):
        for number, (kind, solids, backs, paper) in enumerate(army):
            around = np.array(
                [(-400, -220), (400, 220)] if melee else [(side * 270 - 190, -220), (side * 270 + 190, 220)]
            )
            enemy = outlines[len(army) - 1 - number] if melee and side > 0 and number % 2 == 0 else None
            placed = _placed(solids, around, outlines, enemy)
            _paint(image, table, placed, backs, paper, white)
            outlines.append(_outline(placed))
            centre, corners = outlines[-1].centroid.coords[0], outlines[-1].simplify(1).exterior.coords[:-1]
            centre_px = table.to_px([centre], np.vstack(placed)[:, 2].max() / 2)[0]
            places = {"centre_mm": centre, "centre_px": centre_px, "outline_mm": corners}
            truth.append(
                {"army": paper.word, "kind": kind} | {key: np.round(value, 1).tolist() for key, value in places.items()}
            )
    image = image * between(0.92, 1.05, 3).mean() + random.normal(0, NOISE_LEVELS, (*image.shape[:2], 1))
    return np.clip(image, 0, 255).astype(np.uint8), truth


def make(folder: Path, place: str, *papers: Paper) -> None:
    """Two scenes of the same figures, on one of the tables in fixtures/scenes/."""
    sheet, empty = (cv2.imread(str(FIXTURES / "scenes" / place / name)) for name in ("sheet.jpg", "empty.jpg"))
    table, scenes = fit_table(sheet, empty), {}
    armies = [
        [
            (
                kind,
                [solid * paper.scale ** (WAD_GROWTH if fold is wad else 1) for solid in fold()],
                random.random(50),
                paper,
            )
            for kind, fold in ARMY
        ]
        for paper in papers
    ]
    folder.mkdir(parents=True, exist_ok=True)
    for name, melee in (("scene-1.jpg", False), ("scene-2.jpg", True)):
        image, scenes[name] = _scene(table, empty, armies, melee)
        cv2.imwrite(str(folder / name), image, (cv2.IMWRITE_JPEG_QUALITY, QUALITY))
    words = {paper.word: {"foil_frogs": False} for paper in papers}
    (folder / "truth.json").write_text(json.dumps({"table": place, "armies": words, "scenes": scenes}) + "\n")


if __name__ == "__main__":
    for name, (place, *papers) in TABLES.items():
        make(FIXTURES / "papers" / name, place, *papers)
