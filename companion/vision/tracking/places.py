"""What one picture shows of the places where the pieces were. A piece stays unless its place has changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from companion.vision.imaging.log_levels import Levels, difference
from companion.vision.imaging.masks import Array, Mask
from companion.vision.tracking.background import Background
from companion.vision.tracking.papers import TABLE
from companion.vision.tracking.piece import Piece

STIRRED = 0.12  # A figure of which less than this has changed, or has become table, has not moved.
ALIKE = 0.93  # The correlation between two pictures of one fold, however its light has changed.
WAD_ALIKE = 0.8  # And of one wad, which is so small that any push takes it lower.
COVERED = 0.6  # With more than this of it changed, a figure may have been taken and its place with it.


def has_changed(piece: Piece, changed: Mask, now: Levels, background: Background) -> bool:
    """Whether a piece's place looks different, other than by its light."""
    blob, last = piece.blob, background.last
    if changed[blob.index].mean() < STIRRED:
        return False
    # A bold neighbour keeps two pictures alike, even if most of the place now has the bare table's tint.
    to_bare, to_last = (difference(now[blob.index], each[blob.index]).std(axis=1) for each in (background.bare, last))
    if piece.hand is not None or ((to_bare < to_last) & (changed[blob.index] > 0)).mean() > 1 / 2:
        return True
    index = (blob | blob.ring(2)).index
    one, other = (each[index] - each[index].mean(axis=0) for each in (now, last))
    alike = WAD_ALIKE if piece.is_wad else ALIKE
    return bool((one * other).sum() < alike * np.sqrt((one**2).sum() * (other**2).sum()))


@dataclass
class Places:
    """Each piece that lay on the field is in one of the first three."""

    standing: list[Piece] = field(default_factory=list)  # Seen there, or under a hand.
    covered: list[Piece] = field(default_factory=list)  # Something else shows there, and no table.
    lifted: list[Piece] = field(default_factory=list)  # The table shows there.
    half_bare: list[Piece] = field(default_factory=list)  # Those standing under a hand, with table showing beside it.

    @classmethod
    def read(
        cls, lying: Mapping[Piece, int], stirred: Sequence[Piece], changed: Mask, found: Array, unseen: Mask
    ) -> "Places":
        """`lying` has each piece's class. A pixel speaks for one piece: the last set down of those that stand."""
        places, claimed = cls(), np.zeros(found.shape, np.bool_)
        for piece, paper in reversed(list(lying.items())):
            index = piece.blob.index
            behind, masked = claimed[index], unseen[index].mean()
            different = ~behind & (changed[index] > 0) & (piece in stirred)
            bare = (different & (found[index] == TABLE)).mean()
            if bare > STIRRED + masked:
                places.lifted.append(piece)
                continue
            under_hand = masked > STIRRED
            is_covered = not under_hand and (different | behind).mean() > COVERED
            (places.covered if is_covered else places.standing).append(piece)
            places.half_bare += [piece] * bool(bare > STIRRED)
            if not (under_hand and piece.hand is not None):
                piece.stay(bool(under_hand or (behind | different & (found[index] != paper)).mean() > COVERED))
            claimed[index] = True
        return places
