"""Learning the figures that the players point at, whatever their colours."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2

from companion.vision.detection.explain import Candidate
from companion.vision.detection.memory import Memory, Sizes
from companion.vision.detection.palette import Palette
from companion.vision.detection.segmentation.patches import Scene
from companion.vision.detection.shapes.classifier import FROG
from companion.vision.detection.shapes.piece import Piece, areas
from companion.vision.detection.shapes.split import shared_out
from companion.vision.imaging.masks import whole
from companion.vision.types import Army, KnownFigure, Look, Point

# A mark this far outside a thing's hull is still on it: a fingertip is not exact.
NEAR_MM = 12


@dataclass(frozen=True)
class Mark:
    """The players say that a figure is centred here."""

    army: str
    kind: str
    centre_px: Point


def every_thing(scene: Scene, palettes: Sequence[Palette]) -> list[Piece]:
    """Every connected thing, whatever its colours."""
    return [
        thing for area in areas(scene, palettes) for thing in area.pieces(area.things, whole(area.things), palettes[0])
    ]


def with_known(armies: Sequence[Army], figures: Sequence[tuple[str, KnownFigure]]) -> list[Army]:
    """The armies, knowing these figures, each of which is given with its army's name, and no others."""
    return [replace(army, known=tuple(each for name, each in figures if name == army.name)) for army in armies]


def marked(marks: Sequence[Mark], armies: Sequence[Army], scene: Scene) -> list[tuple[Candidate, Look] | None]:
    """The figure at each mark, or None where the table seems bare.

    The things at the marks give each army's colours, which then part them from their shadows and neighbours.
    """
    pieces = _claimed(marks, every_thing(scene, Memory(with_known(armies, [])).palettes))
    rough = [(mark.army, KnownFigure(mark.kind, _judged(mark, piece, armies)[1])) for mark, piece in pieces.items()]
    palettes = Memory(with_known(armies, rough)).palettes
    blobs = [blob for area in areas(scene, palettes) for blob in area.blobs()]
    for army in armies:
        own = [blob for blob in blobs if blob.palette.army == army.name]
        pieces |= _claimed([mark for mark in marks if mark.army == army.name], own)
    return [_judged(mark, pieces[mark], armies) if mark in pieces else None for mark in marks]


def _claimed(marks: Sequence[Mark], blobs: Sequence[Piece]) -> dict[Mark, Piece]:
    """Each mark's blob, or its share of one that holds several."""
    holders: dict[Piece, list[Mark]] = {}
    for mark in marks:
        near = [blob for blob in blobs if _outside_mm(blob, mark) < NEAR_MM]
        if near:
            holders.setdefault(min(near, key=lambda blob: math.dist(blob.centre_px, mark.centre_px)), []).append(mark)
    claimed: dict[Mark, Piece] = {}
    for blob, held in holders.items():
        parts = [blob] if len(held) == 1 else shared_out(blob, [mark.centre_px for mark in held])
        claimed |= {mark: part for mark, part in zip(held, parts, strict=True) if part}
    return claimed


def _outside_mm(blob: Piece, mark: Mark) -> float:
    x, y = blob.view.from_px(mark.centre_px).tolist()
    return -cv2.pointPolygonTest(blob.shape.hull, (x, y), True)


def _judged(mark: Mark, piece: Piece, armies: Sequence[Army]) -> tuple[Candidate, Look]:
    candidate = Candidate(piece, Sizes())
    wad = candidate.is_wad and (mark.kind == FROG or candidate.wad > 1)
    foil = wad and mark.kind == FROG and any(army.foil_frogs for army in armies if army.name == mark.army)
    return candidate, replace(piece.look(wad), foil=foil)
