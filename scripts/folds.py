"""Made-up origami, clutter and heaps, drawn as silhouettes for fit_kinds.py and fit_feet.py.

A thing is a list of convex solids, each an N x 3 array of millimetres: x forward, y left and z up.
Every proportion is drawn from a wide range, since no two people fold alike.
"""

import math
from collections.abc import Callable

import cv2
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.imaging.masks import Array, Mask, closed, opened, without_specks

Solids = list[Array]
random = np.random.default_rng(7)
between = random.uniform


def lump(
    at: tuple[float, float, float] | Array, radii: tuple[float, float, float] | Array | float, corners: int = 26
) -> Array:
    directions = random.normal(size=(corners, 3))
    return np.asarray(at + directions / np.linalg.norm(directions, axis=1, keepdims=True) * radii)


def limb(start: Array, end: Array, first_mm: float, last_mm: float) -> Array:
    star = np.vstack([np.eye(3), -np.eye(3)])
    return np.vstack([start + star * first_mm, end + star * last_mm])


def _toward(bearing: float, rise: float, length: float) -> Array:
    level = length * math.cos(rise)
    return np.array([level * math.cos(bearing), level * math.sin(bearing), length * math.sin(rise)])


def frog(radius_mm: float | None = None) -> Solids:
    radius = radius_mm or 11.5 * math.exp(random.normal(0.03, 0.2))
    corners = int(random.choice([7, 10, 14, 22]))  # Some wads are tight and round, and some loose and angular.
    return [lump((0, 0, 0.9 * radius), radius * between(0.85, 1.15, 3) * (1 + 1 / corners), corners) for _ in range(3)]


def _bird(root_mm: float, widest_mm: float, widest_at: float, span_mm: float, rise: float, neck_mm: float) -> Solids:
    back = between(11, 21)
    solids = [lump((0, 0, back * 0.7), (between(10, 16), between(6, 10), back * 0.7))]
    for side in (1, -1):
        root = np.array([0, 3 * side, back])
        out = _toward(side * (math.pi / 2 + random.normal(0, 0.07)), rise + random.normal(0, 0.1), span_mm)
        crumpled = random.random() < 0.16
        chord = np.array([1.0, 0, 0])
        if crumpled:
            out *= between(0.5, 0.75)
            solids += [
                lump(root + out * between(0.3, 0.9) + chord * widest_mm * between(-0.6, 0.6), 9, 6) for _ in range(6)
            ]
        wide = chord * widest_mm * (0.7 if crumpled else 1)
        waist = root + out * widest_at
        solids.append(
            np.array([root + chord * root_mm, root - chord * root_mm, waist + wide, waist - wide, root + out])
        )
    for bearing in (0, math.pi):
        base = np.array([8 * math.cos(bearing), 0, back * 0.55])
        tip = base + _toward(bearing + random.normal(0, 0.08), between(0.45, 1.0), neck_mm * between(0.88, 1.1))
        solids.append(limb(base, tip, between(3, 6.5), 0.6 if bearing else 1.6))
        if not bearing:
            solids.append(limb(tip, tip + _toward(random.normal(0, 0.3), between(-0.9, -0.2), between(8, 14)), 2, 0.5))
    return solids


def crane() -> Solids:
    return _bird(
        between(6, 11), between(12, 17.5), between(0.25, 0.5), between(46, 58), between(0.05, 0.6), between(42, 52)
    )


def flapping_crane() -> Solids:
    root = between(21, 30)
    return _bird(root, root * between(0.6, 0.8), 0.35, between(48, 60), between(-0.1, 0.45), between(46, 58))


def tiger() -> Solids:
    half, wide, high = between(25, 33), between(6, 10.5), between(21, 34)
    body = [[x * half, y * wide, high + z * between(6, 10)] for x in (1, -1) for y in (1, -1) for z in (1, -1)]
    head = np.array([half + between(8, 14), random.normal(0, 2), high + between(4, 14)])
    rump = np.array([-half, 0, high + 4])
    solids = [np.array(body), lump(head, (between(11, 16), between(8, 12), 10))]
    solids.append(limb(np.array([half - 4, 0, high]), head, 8, 7))
    solids.append(
        limb(rump, rump + _toward(math.pi + random.normal(0, 0.3), between(-0.6, 0.7), between(15, 30)), 3.5, 0.8)
    )
    for x in (1, -1):
        for y in (1, -1):
            hip = np.array([x * (half - 8), y * wide, high])
            foot = np.array([hip[0] + random.normal(0, 4), y * (wide + between(1, 8)), 2])
            if random.random() < 0.12:
                solids += [lump(hip + np.array([0, y * 8, -10]) + random.normal(0, 4, 3), 9, 7) for _ in range(3)]
            else:
                solids.append(np.vstack([hip + np.array([[9, 0, 0], [-9, 0, 0]]), limb(hip, foot, 4, 3)]))
    return solids


def giant_crab() -> Solids:
    long, wide, high = between(18, 25), between(24, 32), between(10, 20)
    solids = [lump((0, 0, high), (long, wide, 11), 60)]
    bearings = np.linspace(between(1.35, 1.7), between(2.05, 2.5), 2 if random.random() < 0.8 else 3).tolist()
    for side in (1, -1):
        for number, bearing in enumerate([between(0.55, 0.9), *bearings]):
            bearing = side * (bearing + random.normal(0, 0.08))
            hip = np.array([long * math.cos(bearing) * 0.8, wide * math.sin(bearing) * 0.8, high])
            knee = hip + _toward(bearing, between(0.0, 0.45), between(22, 32))
            solids.append(limb(hip, knee, between(4, 6.5), between(3, 5)))
            if number == 0:
                claw = knee + _toward(-side * between(-0.1, 0.6), -0.3, between(9, 14))
                solids.append(limb(knee, claw, 3.5, 7))
                solids += [limb(claw, claw + _toward(-side * between(0.1, 1.5), -0.3, 17), 5, 0.5) for _ in range(2)]
            elif random.random() < 0.15:
                solids += [lump(knee + random.normal(0, 3, 3), 7, 7) for _ in range(2)]
            else:
                foot = knee + _toward(bearing + random.normal(0, 0.25), 0, between(13, 24))
                solids.append(limb(knee, foot * [1, 1, 0], 4, 0.7))
    return solids


FOLDS: dict[str, Callable[[], Solids]] = {fold.__name__: fold for fold in (crane, tiger, flapping_crane, giant_crab)}


def clutter() -> Solids:
    """A pencil, a mug, a card or phone, or a coaster."""
    ring = np.array([[math.cos(a), math.sin(a), 0] for a in np.linspace(0, math.tau, 24)])
    match random.integers(5):
        case 0 | 1:
            half, thick = between(28, 95), between(3, 6.5)
            return [limb(np.array([-half, 0, 4]), np.array([half, 0, 4]), thick, thick)]
        case 2:
            radius, high = between(33, 48), between(70, 105)
            handle = limb(np.array([radius, 0, high / 2]), np.array([radius + 24, 0, high / 2]), 14, 8)
            return [np.vstack([ring * radius, ring * radius + [0, 0, high]]), handle]
        case 3:
            long, wide = between(35, 90), between(24, 50)
            return [np.array([[x * long, y * wide, z] for x in (1, -1) for y in (1, -1) for z in (0, 8)])]
    return [ring * between(29, 55)]


def turned(solids: Solids, scale: float = 1.0) -> Solids:
    """At any bearing, and leaning a little as paper does."""
    lean = cv2.Rodrigues(np.array([random.normal(0, 0.1), random.normal(0, 0.05), 0]))[0]
    turn = cv2.Rodrigues(np.array([0, 0, between(0, math.tau)]))[0] @ lean
    return [solid @ turn.T * scale for solid in solids]


def worn(solids: Solids) -> Solids:
    """As a figure is after some play: it may be dented, or lie on its side."""
    corners = np.vstack(solids)
    for _ in range(random.integers(1, 4) * (random.random() < 0.35)):
        at, reach_mm = corners[random.integers(len(corners))], between(15, 35)
        push = (corners.mean(axis=0) - at) * between(0.15, 0.55) + random.normal(0, 3, 3)
        shares = (np.exp(-((solid - at) ** 2).sum(axis=1, keepdims=True) / (2 * reach_mm**2)) for solid in solids)
        solids = [s + share * push + random.normal(0, 1, s.shape) for s, share in zip(solids, shares, strict=True)]
    roll = cv2.Rodrigues(np.array([random.choice([-1, 1]) * between(0.5, 1.7) * (random.random() < 0.2), 0, 0]))[0]
    return [solid @ roll.T for solid in solids]


def toppled(solids: Solids) -> Solids:
    """Knocked over, and propped at any angle on a wing or a leg."""
    roll = cv2.Rodrigues(np.array([random.choice([-1, 1]) * between(0.5, 1.7), random.normal(0, 0.15), 0]))[0]
    return _let_down([solid @ roll.T for solid in solids])


def at_rest(solids: Solids) -> Solids:
    """Let down on the table, tipping a little so as to lie as low as it can."""
    faces = ConvexHull(np.vstack(solids)).equations
    faces = faces[-faces[:, 2] > math.cos(between(0.2, 0.6))]
    if len(faces):
        middle = np.mean([solid.mean(axis=0) for solid in solids], axis=0)
        down = faces[(faces[:, :3] @ middle + faces[:, 3]).argmax(), :3]
        tip = Rotation.align_vectors([(0, 0, -1)], [down])[0].as_matrix()
        solids = [solid @ tip.T for solid in solids]
    return _let_down(solids)


def _let_down(solids: Solids) -> Solids:
    lowest = np.vstack(solids)[:, 2].min()
    return [solid - (0, 0, lowest) for solid in solids]


def shadow(solids: Solids) -> Array:
    """The deepest shade, by one of a figure's feet. Light from the paper tints it."""
    corners = np.vstack(solids)
    foot = corners[np.argsort(corners[:, 2])[random.integers(len(corners) // 4)]]
    return lump(np.append(foot[:2] + random.normal(0, 7, 2), 0), (between(5, 18), between(5, 18), 0), 10)


def paper_scale() -> float:
    """Most people fold from small squares, and some from full-size ones."""
    return math.exp(random.normal(0, 0.1) if random.random() < 0.65 else between(-0.35, 0.6))


def beside(heap: list[Solids], new: Solids) -> list[Solids]:
    """The heap with one more thing, pushed against a part of it."""
    target = heap[random.integers(len(heap))]
    part = target[random.integers(len(target))][:, :2]
    old = np.vstack([solid for thing in heap for solid in thing])[:, :2]
    way = _toward(between(0, math.tau), 0, 1)[:2]
    side = np.array([-way[1], way[0]])
    own = np.vstack(new)[:, :2]
    start = part.mean(axis=0)
    apart = old[:, None] - start - own[None, ::2]
    clear = (apart @ way)[np.abs(apart @ side) < 4].max(initial=0) - between(0, 3.5)
    return [*heap, [solid + np.append(start + way * clear, 0) for solid in new]]


def heap_of_frogs() -> Solids:
    radius = 11.5 * math.exp(random.normal(0, 0.12))
    heap = [frog(radius * between(0.78, 1.22))]
    for _ in range(random.choice([1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 11])):
        heap = beside(heap, frog(radius * between(0.78, 1.22)))
    return [solid for thing in heap for solid in thing]


def huddle() -> Solids:
    """A folded figure with others against it."""
    scale, folds = paper_scale(), list(FOLDS.values())
    heap = [turned(folds[random.integers(4)](), scale)]
    for _ in range(random.choice([1, 1, 1, 2, 3])):
        heap = beside(heap, frog() if random.random() < 0.55 else turned(folds[random.integers(4)](), scale))
    return [solid for thing in heap for solid in thing]


def scrap() -> Solids:
    """A wing, a leg or a claw, seen apart from its figure; or a sliver of shadow."""
    if random.random() < 0.25:
        return turned([lump((0, 0, 3), (between(9, 30), between(2, 6), 3), 9)])
    solids = list(FOLDS.values())[random.integers(4)]()
    middles = np.array([solid.mean(axis=0) for solid in solids])
    nearest = np.argsort(np.linalg.norm(middles - middles[random.integers(1, len(solids))], axis=1))
    chosen = [solids[index] for index in nearest[: random.integers(1, 4)] if index]
    return turned(chosen, math.exp(random.normal(0, 0.1)))


def seen_from(points: Array, slant: float) -> Array:
    along = points[:, 1] * math.cos(slant) + (points[:, 2] - MIDDLE_HEIGHT_MM) * math.sin(slant)
    return np.column_stack([points[:, 0], along])


def silhouette(solids: Solids, slant: float) -> tuple[Mask, Array]:
    """As a poor camera sees it, and the place of the origin in it. It may be empty."""
    flat = [seen_from(solid, slant) for solid in solids]
    origin = 8 - np.vstack(flat).min(axis=0)
    width, height = (np.vstack(flat).max(axis=0) + origin + 8).astype(int).tolist()
    fine = np.zeros((2 * height, 2 * width), np.uint8)
    for points in flat:
        cv2.fillConvexPoly(fine, cv2.convexHull(np.round((points + origin) * 2 + 0.5).astype(np.int32)), (255,))
    grey = cv2.GaussianBlur(cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA), (0, 0), between(0.5, 2.4))
    grain = cv2.resize(random.normal(0, between(5, 28), (height // 3, width // 3)), (width, height))
    mask = without_specks((grey + grain > between(80, 165)).view(np.uint8), 40)
    if (smear := random.random()) < 0.3:  # Colour runs into the corners, and bounces into the shadow there.
        mask = closed(mask, between(2, 4.5))
    elif smear < 0.55:  # Thin parts are lost against the table.
        mask = without_specks(opened(mask, between(1, 3)), 40)
    if not mask.any():
        return mask, origin
    spot = np.argwhere(mask)[random.integers(int(mask.sum())), ::-1]
    marred = mask.copy()
    if (mishap := random.random()) < 0.2:  # Another army's figure hides a part.
        cv2.circle(marred, (spot + random.normal(0, 9, 2)).astype(int).tolist(), int(between(5, 12)), (0,), cv2.FILLED)
    elif mishap < 0.35:  # A dark crease is taken for shadow.
        crease = (_toward(between(0, math.tau), 0, between(4, 14))[:2]).astype(int)
        cv2.line(marred, (spot - crease).tolist(), (spot + crease).tolist(), (0,), int(between(2, 7)))
    return (without_specks(marred, 40) if marred.sum() > 0.8 * mask.sum() else mask), origin
