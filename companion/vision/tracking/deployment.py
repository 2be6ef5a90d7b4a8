"""Taking each confirmed figure's pixels, and each army's colours, from the picture of a deployment."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from shapely import MultiPoint, Point
from shapely.affinity import scale

from companion.vision.detection.shapes.classifier import FROG
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.imaging.masks import Array, Box, closed, grown, joined_to, opened
from companion.vision.tracking.background import Background
from companion.vision.tracking.blobs import Blob, union
from companion.vision.tracking.colour_density import paper_density
from companion.vision.tracking.papers import FIRST_ARMY, TABLE, classes
from companion.vision.tracking.piece import Piece, error_mm, footprint, stands_clear
from companion.vision.tracking.sight import Sight
from companion.vision.tracking.top_view import TALLEST_MM, TopView
from companion.vision.types import Tracked

CORE_MM = 7  # In radius. This much round a figure's centre is the figure, even where it looks like the table.
WAD_MM, FOLD_MM = 12, 45  # The usual radii, for a figure that was confirmed without an outline.
SHADED = 0.2  # This share of what is first taken for a figure may be its shadow.
FOLD_SHARE = 0.65  # A fold has as much paper as its outline would hold at this scale.
SPARE_MM = 10  # A figure may reach this far beyond its confirmed outline.
HAND_PX = 15  # So much of the picture's edge is searched for fingers that are still on a figure.
LEAST_LEAN = 0.3  # The tangent of a slant under which a wad's height hardly shows.


def reach_of(view: TopView, figure: Tracked) -> Blob:
    """All the pixels that may show a figure."""
    return _prism(view, _ground(figure).buffer(SPARE_MM, 2), _height_mm(figure))


def deployed(
    view: TopView, background: Background, figures: Sequence[Tracked], armies: Sequence[str]
) -> tuple[list[Piece], list[Array]]:
    """A piece for each figure, and the colours of each army."""
    now, reaches = background.last, [reach_of(view, figure) for figure in figures]
    cores = [_prism(view, Point(f.centre_mm).buffer(CORE_MM, 2), _height_mm(f) / 3) for f in figures]
    anywhere = union(view, reaches)
    solid = classes(now, anywhere | grown(view.edge, HAND_PX), background, []) != TABLE
    hands = joined_to(opened(solid & ~anywhere & 1, 2), grown(view.edge, 2))
    skin = [paper_density([now[hands > 0]])] if hands.any() else []
    seen = _shared_out(view, figures, reaches, cores, [solid] * len(figures))
    for sure in (True, False):  # First from their cores, which hold least of shadows and neighbours.
        shown = [blob or core for blob, core in zip(seen, cores, strict=True)]
        if sure:
            shown = [_inner(blob, core) for blob, core in zip(shown, cores, strict=True)]
        else:
            shown = list(map(Sight(background, now, solid).paper_in, shown))
        mine = [[n for n, f in enumerate(figures) if f.army == army] for army in armies]
        mine = [[n for n in own if seen[n]] or own for own in mine]
        papers = [paper_density([_lit(shown[n], background) for n in own]) for own in mine]
        found = classes(now, anywhere, background, papers + skin)
        paper = {army: found == FIRST_ARMY + number for number, army in enumerate(armies)}
        seen = _shared_out(view, figures, reaches, cores, [paper[figure.army] for figure in figures])
    pieces, solid = [], found != TABLE
    for figure, blob, core in zip(figures, seen, cores, strict=True):
        colour = now[(blob or core).index].mean(axis=0)
        pieces.append(Piece(figure, blob or core, blob or _supposed(view, figure), colour))
        pieces[-1].partly_seen = not (blob and stands_clear(blob, solid))
    for army in armies:
        wads = [piece for piece in pieces if piece.figure.army == army and piece.figure.kind == FROG]
        lifts, looks = [_lift(piece) for piece in wads], sorted((p.whole for p in wads), key=lambda b: b.area_mm2)
        for piece in wads:
            piece.lift = float(np.median(lifts))
            if piece.partly_seen:
                piece.whole = looks[len(looks) // 2]
    return pieces, papers


def is_misplaced(piece: Piece) -> bool:
    """Whether too little of a figure shows where a game that was put away has it."""
    supposed = _supposed(piece.blob.view, piece.figure)
    apart_mm = math.dist(footprint(piece.blob, piece.is_wad)[0], piece.figure.centre_mm)
    return piece.blob.area_mm2 < supposed.area_mm2 / 2 or apart_mm > SPARE_MM + error_mm(piece.blob, piece.blob)


def awaited(view: TopView, figure: Tracked, pieces: Sequence[Piece]) -> Piece:
    """A piece for a figure that is not on the field. It is taken to look like a friend of its kind, if it has one."""
    friends = [piece for piece in pieces if piece.figure.army == figure.army]
    if twin := next((piece for piece in friends if piece.figure.kind == figure.kind), None):
        return replace(twin, figure=figure, gone=True)
    blob = _supposed(view, replace(figure, centre_mm=view.field.centroid.coords[0], outline_mm=()))
    return Piece(figure, blob, blob, friends[0].colour if friends else np.zeros(3), gone=True)


def _supposed(view: TopView, figure: Tracked) -> Blob:
    """About as much paper as a figure that has not been seen would show."""
    share = 1 if figure.kind == FROG else FOLD_SHARE
    return _prism(view, scale(_ground(figure), share, share), _height_mm(figure) / 4)


def _ground(figure: Tracked) -> MultiPoint:
    if len(figure.outline_mm) > 2:
        return MultiPoint(figure.outline_mm).convex_hull
    return Point(figure.centre_mm).buffer(WAD_MM if figure.kind == FROG else FOLD_MM, 2)


def _height_mm(figure: Tracked) -> float:
    return 2 * math.sqrt(_ground(figure).area / math.pi) if figure.kind == FROG else TALLEST_MM


def _prism(view: TopView, ground: MultiPoint, height_mm: float) -> Blob:
    corners_mm = np.array(ground.exterior.coords)
    corners = view.to_px(np.vstack([corners_mm, view.leant(corners_mm, height_mm)])).clip(
        0, np.subtract(view.shape[::-1], 1)
    )
    box = Box(*corners.min(axis=0).astype(int), *(np.ptp(corners, axis=0).astype(int) + 3)).within(
        Box(0, 0, *view.shape[::-1])
    )
    return Blob.of(view, view.mask(corners, box), box)


def _inner(blob: Blob, core: Blob) -> Blob:
    """The half of a blob that lies nearest to its figure's centre."""
    away = np.linalg.norm(blob.pixels - core.middle, axis=1)
    return blob.part(away <= np.median(away))


def _lit(blob: Blob, background: Background) -> Array:
    """A figure's colours, less the darkest, which may be its shadow's."""
    colours, table = background.last[blob.index], background.bare[blob.index]
    lightness = colours.sum(axis=1)
    return np.asarray(colours[(lightness >= np.quantile(lightness, SHADED)) | (colours > table).any(axis=1)])


def _shared_out(
    view: TopView, figures: Sequence[Tracked], reaches: Sequence[Blob], cores: Sequence[Blob], masks: Sequence[Array]
) -> list[Blob | None]:
    """Each figure's share of its mask. A pixel goes to the figure that it lies deepest in, and must hang on to it."""
    nearest, owners = np.full(view.shape, np.inf, np.float32), np.full(view.shape, -1, np.int16)
    for number, (figure, reach, mask) in enumerate(zip(figures, reaches, masks, strict=True)):
        radius_mm = math.sqrt(_ground(figure).area / math.pi)
        middle = view.to_px(view.leant(figure.centre_mm, min(radius_mm, MIDDLE_HEIGHT_MM)))
        depth = np.linalg.norm((reach.pixels - middle) @ view.facing(middle)[0].T, axis=1) / radius_mm
        depth -= (figure.kind == FROG) * (depth < 1)  # A fold's limbs could be anywhere, but a wad fills its ball.
        won = mask[reach.index] & (depth < nearest[reach.index])
        rows, columns = (axis[won] for axis in reach.index)
        nearest[rows, columns], owners[rows, columns] = depth[won], number
    shares: list[Blob | None] = []
    for number, (reach, core) in enumerate(zip(reaches, cores, strict=True)):
        box, _ = reach.boxed(2)
        own, (core_box, core_mask) = (owners[box.slices] == number).view(np.uint8), core.boxed(0)
        own &= joined_to(closed(own, 2), core_box.placed(core_mask, box))
        shares.append(Blob.of(view, own, box) if own.sum() > len(core.pixels) / 3 else None)
    return shares


def _lift(piece: Piece) -> float:
    """How many of its radii above the table a wad's middle must be, for it to stand where the players say."""
    view, shape = piece.blob.view, piece.blob.shape
    flat, raised = (view.beneath(piece.blob.middle, height_mm) for height_mm in (0, shape.radius_mm))
    step, doubt = raised - flat, (LEAST_LEAN * shape.radius_mm) ** 2
    return float(np.clip(((piece.figure.centre_mm - flat) @ step + doubt) / (step @ step + doubt), 0, 2))
