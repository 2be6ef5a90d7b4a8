"""From a patch's sorted pixels to its figures: each named, weighed and placed on the table."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from calibration.table import Table
from companion.vision.detection.candidates import Find, Folds, one_to_a_place, together
from companion.vision.detection.paper import Paper
from companion.vision.detection.segmentation.pixels import Sorted
from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.detection.shapes import confidence as trust
from companion.vision.detection.shapes.classifier import FROG, MODEL, Reading, ShapeClassifier, kind_scores
from companion.vision.detection.shapes.clutter import cover_of, edge_step, pip_contrast
from companion.vision.detection.shapes.frogs import Wad
from companion.vision.detection.shapes.rectify import Rectifier
from companion.vision.detection.shapes.shape import MIDDLE_HEIGHT_MM
from companion.vision.detection.shapes.split import Splitter, is_part
from companion.vision.imaging.masks import Array, Box, Mask, closed, depth, grown, pieces, shrunk
from companion.vision.types import Detection, Point

# A scrap smaller than a pea is no figure.
LEAST_MM2 = 60
# A dark crease, or another figure lying across it, can part a figure by this much.
BREAK_MM = 16
# The smallest fold that fingers can make shows this much paper. Anything less is a frog or a scrap.
LEAST_FOLD_MM2 = 520
LARGEST_FOLD_MM2 = 12_000
# Its body alone shows this much.
LEAST_BODY_MM2 = 200
# Nothing wider than this in one piece is a huddle of figures, and cutting it up would take long.
WIDEST_MM = 500
# A figure may stand this far outside the field. Further out lie the floor and the players.
OUTSIDE_MM = 40


@dataclass(frozen=True)
class _Piece:
    """Pixels of one paper that lie together."""

    box: Box  # In the patch.
    mask: Mask
    view: Rectifier
    reading: Reading


def points(array: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in np.round(array.astype(float), 1).tolist())


class Measurer:
    """Reads one patch."""

    def __init__(self, table: Table, pixels: Sorted) -> None:
        self._table, self._pixels, self._patch = table, pixels, pixels.patch
        self.box = pixels.patch.box
        shares = pixels.patch.guess.shares
        self._folded = (shares[PixelClass.FOLD] + 1e-3) / (
            shares[PixelClass.WAD] + shares[PixelClass.FOIL] + shares[PixelClass.FOLD] + 2e-3
        )
        self.cover = cover_of(
            pixels, lambda box, mask: self._piece(box, mask, ShapeClassifier()).reading.chances["clutter"] > 0.8
        )

    def figures(self, papers: Sequence[Paper], folds: Mapping[str, Folds]) -> list[Find]:
        return one_to_a_place(list(self._figures(papers, folds)))

    def _figures(self, papers: Sequence[Paper], folds: Mapping[str, Folds]) -> Iterator[Find]:
        for paper, mask in zip(papers, self._pixels.papers, strict=True):
            own = folds[paper.army.name]
            mask = mask & ~self.cover
            for wad in () if own.models else self._take_wads(mask, paper, own.namer):
                piece = self._piece(wad.box, wad.mask, own.namer)
                yield self._find(piece, piece.reading.as_frog(), paper, own, wad)
            apart = pieces(mask, LEAST_MM2 / self._patch.mm_per_px**2, margin_px=2) if mask.any() else ()
            found = [
                self._piece(box, piece, own.namer)
                for box, piece in apart
                if max(box[2:]) * self._patch.mm_per_px < WIDEST_MM
            ]
            for piece in self._mended(found, own.namer):
                brightness = piece.view.faced(self._patch.seen[piece.box.slices][..., 0])
                folded = piece.view.faced(self._folded[piece.box.slices])
                splitter = Splitter(own.namer, piece.view.slant, brightness, folded, own.frog_mm)
                part = splitter.heap if paper.foil else splitter.models if own.models else splitter.figures
                yield from together([self._find(piece, reading, paper, own) for reading in part(piece.reading)])

    def _take_wads(self, mask: Mask, paper: Paper, namer: ShapeClassifier) -> list[Wad]:
        """Take the frogs out of a paper's mask, but leave what makes more sense as a head or a claw."""
        wads = [w for w in self._pixels.wads if w.paper is paper and cv2.mean(mask[w.box.slices], w.mask)[0] > 0.5]
        for wad in wads:
            mask[wad.box.slices] &= ~wad.mask
        least_px = LEAST_BODY_MM2 / self._patch.mm_per_px**2
        for box, body in pieces(mask, least_px, margin_px=2) if wads and not paper.foil else ():
            fold = self._piece(box, body, namer)
            for wad in sorted(wads, key=lambda wad: wad.dot):
                if (grown(fold.box.placed(fold.mask, wad.box), 2) & wad.mask).any():
                    both = fold.box.joined(wad.box)
                    joined = self._piece(both, fold.box.placed(fold.mask, both) | wad.box.placed(wad.mask, both), namer)
                    if is_part(joined.reading, fold.reading, wad.dot):
                        fold, wads = joined, [other for other in wads if other is not wad]
                        mask[wad.box.slices] |= wad.mask
        return wads

    def strays(self) -> Iterator[tuple[Array, bool]]:
        """Things shaped like figures but of no known paper: the tone of each, and whether it is folded."""
        scale = self._patch.mm_per_px
        for box, thing in (
            pieces(self._pixels.things, 3 * LEAST_MM2 / scale**2, margin_px=2) if self.cover.any() else ()
        ):
            area_px = cv2.countNonZero(thing)
            if (
                area_px * scale**2 < LARGEST_FOLD_MM2
                and np.count_nonzero(thing & self.cover[box.slices]) > 0.6 * area_px
            ):
                reading, inner = self._piece(box, thing, ShapeClassifier()).reading, shrunk(thing, 2) > 0
                if reading.single > 0.8 and inner.any():
                    yield np.median(self._patch.seen[box.slices][inner], axis=0), reading.chances[FROG] < 0.5

    def _piece(self, box: Box, mask: Mask, namer: ShapeClassifier) -> _Piece:
        view = Rectifier.of(self._table, Box(self.box.x + box.x, self.box.y + box.y, box.w, box.h))
        folded = cv2.mean(self._folded[box.slices], mask)[0]
        return _Piece(box, mask, view, namer.read(view.silhouette(mask), view.slant, folded))

    def _mended(self, found: list[_Piece], namer: ShapeClassifier) -> list[_Piece]:
        """Join the pieces that make more sense as one figure."""
        kept: list[_Piece] = []
        for piece in sorted(found, key=lambda piece: -piece.reading.shape.area_mm2):
            options = [
                (*joined, index) for index, larger in enumerate(kept) if (joined := self._joined(larger, piece, namer))
            ]
            if options:
                _, whole, index = max(options, key=lambda option: option[0])
                kept[index] = whole
            else:
                kept.append(piece)
        return kept

    def _joined(self, a: _Piece, b: _Piece, namer: ShapeClassifier) -> tuple[float, _Piece] | None:
        scale = self._patch.mm_per_px
        apart = a.reading.belief * b.reading.belief
        frogs = min(piece.reading.chances[FROG] + piece.reading.chances["frogs"] for piece in (a, b))
        if apart > 0.5 or frogs > 0.3 or min(a.box.grown(round(BREAK_MM / scale)).within(b.box)[2:]) == 0:
            return None
        box = a.box.joined(b.box)
        first, second = a.box.placed(a.mask, box), b.box.placed(b.mask, box)
        gap_mm = float(depth(1 - first)[second > 0].min()) * scale
        if gap_mm > BREAK_MM:
            return None
        bridge = closed(first | second, 2 / scale) & grown(first, 4 / scale) & grown(second, 4 / scale)
        whole = self._piece(box, first | second | bridge, namer)
        odds = whole.reading.single * math.exp(-gap_mm / 8) / (apart + 1e-9)
        return (odds, whole) if odds > 1.5 else None

    def _find(self, piece: _Piece, reading: Reading, paper: Paper, own: Folds, wad: Wad | None = None) -> Find:
        view, shape, alone = piece.view, reading.shape, reading.mask is piece.reading.mask
        mask = piece.mask if alone else view.in_box(reading.mask)
        inner = shrunk(mask, 1)
        tone = np.median(self._patch.seen[piece.box.slices][(inner if inner.any() else piece.mask) > 0], axis=0)
        scores = kind_scores((reading.as_frog() if shape.area_mm2 < LEAST_FOLD_MM2 or paper.foil else reading).chances)
        kind = max(scores, key=scores.__getitem__)

        frog_like = kind == FROG
        radius_mm = math.sqrt(shape.area_mm2 / math.pi)
        fleck = pip_contrast(self._patch.picture[piece.box.slices], view, reading.mask, paper) if frog_like else 0.0
        shares = [
            cv2.mean(share[piece.box.slices], inner if inner.any() else mask)[0] for share in self._patch.guess.shares
        ]
        dot = wad.dot if wad else 0.0
        confidence = trust.as_paper(paper, tone, dot, shares, edge_step(self._patch, piece.box, piece.mask))
        confidence *= 1 - piece.reading.chances["clutter"]
        whole_frog = confidence * piece.reading.chances[FROG] > 0.7 and (not wad or dot > trust.CLEAR_DOT)
        lone_frog = (radius_mm, fleck) if alone and whole_frog else None
        confidence *= trust.as_no_die(fleck - own.fleck)
        if own.models:
            confidence *= trust.as_model(shape)
            kind, scores = MODEL, {MODEL: 1.0}
        elif frog_like:
            confidence *= trust.as_frog(paper, shape, radius_mm / own.frog_mm, dot, shares)
        else:
            confidence *= trust.as_fold(reading, shares)

        centre, height_mm, stretch = reading.centre, MIDDLE_HEIGHT_MM, reading.stretch
        if frog_like or (own.models and reading.single < 0.5):
            # A ball is as round from above as from anywhere. Its hull runs through its outermost pixels' middles.
            centre, height_mm = shape.centre, radius_mm
            stretch = np.array([1, math.cos(view.slant)]) * (1 + 0.5 / radius_mm)
        if wad:  # The network allows for what is hidden.
            centre = view.from_px((self.box.x + wad.middle_px[0], self.box.y + wad.middle_px[1]))
            height_mm = max(radius_mm, 0.8 * own.frog_mm)
        corners = cv2.approxPolyDP(shape.hull, 0.6, True)[:, 0]
        outline = np.vstack([centre, centre + (corners - shape.centre) * stretch])
        on_table = points(self._table.to_mm(view.to_px(outline), height_mm))
        in_picture = points(view.to_px(np.vstack([centre, corners])))
        on_field = cv2.pointPolygonTest(self._table.field_mm.astype(np.float32), on_table[0], True) > -OUTSIDE_MM
        figure = Detection(
            army=paper.army.name,
            kind=kind,
            centre_px=in_picture[0],
            outline_px=in_picture[1:],
            centre_mm=on_table[0],
            outline_mm=on_table[1:],
            area_mm2=shape.area_mm2,
            scores=scores,
            confidence=confidence if on_field and len(corners) > 2 else 0.0,
            shape=tuple(shape.features.tolist()),
            tone=tuple(tone.tolist()),
        )
        return Find(figure, paper, lone_frog)
