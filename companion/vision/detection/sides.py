"""Working out whose paper is whose from a deployment, when nobody has said."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from companion.vision.detection.explain import Candidate
from companion.vision.detection.memory import Sizes
from companion.vision.detection.palette import Palette, cells_of, histogram, unpacked
from companion.vision.detection.segmentation.unet import PixelClass
from companion.vision.detection.shapes.piece import Piece
from companion.vision.imaging.colour_words import nearest_word
from companion.vision.imaging.colours import too_alike
from companion.vision.imaging.masks import Array
from companion.vision.imaging.tones import COLOURED, colour_of
from companion.vision.types import Army

# The colours of two figures of one paper overlap by more than this, and those of two by less, white backs and all.
SAME_PAPER = 0.5
# A colour word names a paper if it fits this share of it, where it half fits a tone that it makes so much likelier.
NAMED, FITTING_ODDS = 0.3, 10
# A word that the players chose need only fit this share, since the rest may be a print.
CHOSEN = 0.1
# A paper with this share of colour is named for that, and not for its white back.
DYED = 0.25
LIT_PERCENTILE = 90
# Grey wads are foil if the network takes this share of them for it.
FOILED = 0.2

Group = list[Candidate]


def figure_like(things: Sequence[Piece]) -> list[Candidate]:
    """Those things that could be figures, whatever their colours."""
    judged = (Candidate(thing, Sizes()) for thing in things if thing.share(PixelClass.OTHER) < 1 / 2)
    return [each for each in judged if each.piece.solid > 1 / 2 and each.is_shapely]


def share_out(
    things: Sequence[Candidate], armies: Sequence[Army], words: Sequence[str], fixed: Collection[str]
) -> list[tuple[Army, Group]]:
    """Each army with its figures: the largest groups of one paper, shared so that every word fits fairly.

    An army whose colour fits none takes that of a group, as one of `words` if one fits, unless its name is in `fixed`.
    """
    from scipy.optimize import linear_sum_assignment

    groups = sorted(_by_paper(things), key=lambda group: -sum(each.piece.shape.area_mm2 for each in group))
    foil = [each for group in groups if _is_foil(group) for each in group]
    groups = [group for group in groups if not _is_foil(group)][: len(armies)]
    fits = np.array([[_fit(army.colour, group) for group in groups] for army in armies])
    sides: list[tuple[Army, Group]] = [(army, []) for army in armies]
    for seat, number in zip(*linear_sum_assignment(np.log(fits + CHOSEN**2), maximize=True), strict=True):
        army, group = armies[seat], groups[number]
        if fits[seat, number] >= (CHOSEN if army.name in fixed else NAMED):
            sides[seat] = army, group
        elif army.name not in fixed:
            taken = [other.colour for other, _ in sides if other.name != army.name]
            colour = _colour(group, groups, words, taken)
            sides[seat] = army if colour == army.colour else replace(army, colour=colour, known=()), group
    if foil and not any(army.foil_frogs for army in armies) and any(group for _, group in sides):
        seat = nearest_side(foil[0].piece, [group for _, group in sides])
        if sides[seat][0].name not in fixed and not any(each.is_wad for each in sides[seat][1]):
            sides[seat] = replace(sides[seat][0], foil_frogs=True), sides[seat][1]
    return sides


def is_printed(army: Army, group: Group) -> bool:
    """Whether its word fits less than half of its paper, and so could not find the figures by itself."""
    return bool(group) and _fit(army.colour, group) < 1 / 2


def nearest_side(thing: Piece, groups: Sequence[Group]) -> int:
    """The number of the group that has a figure nearest to a thing."""
    apart = [[math.dist(thing.place_mm, each.piece.place_mm) for each in group] for group in groups]
    return int(np.argmin([min(each, default=math.inf) for each in apart]))


def _by_paper(things: Sequence[Candidate]) -> list[Group]:
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(things) < 2:
        return [list(things)] if things else []
    roots = np.sqrt([histogram(each.piece.tones) for each in things])
    unlike = np.maximum(1 - roots @ roots.T, 0)[np.triu_indices(len(things), 1)]
    papers = fcluster(linkage(unlike, "average"), 1 - SAME_PAPER, "distance")
    return [[each for each, paper in zip(things, papers, strict=True) if paper == one] for one in set(papers)]


def _tones(group: Group) -> tuple[Array, bool]:
    """The tones that a paper is named for, and whether they are coloured."""
    tones = np.vstack([unpacked(each.piece.tones) for each in group])
    coloured = np.hypot(*tones.T[1:]) > COLOURED
    return (tones[coloured], True) if coloured.mean() > DYED else (tones, False)


def _is_foil(group: Group) -> bool:
    foil = np.mean([each.piece.share(PixelClass.FOIL) for each in group])
    return all(each.is_wad for each in group) and not _tones(group)[1] and bool(foil > FOILED)


def _fit(colour: str, group: Group) -> float:
    """About the share of a paper that a colour word fits, and more the better it fits."""
    odds = Palette("", colour).odds(cells_of(_tones(group)[0]))
    return float(np.mean(odds / (odds + FITTING_ODDS)))


def _colour(group: Group, groups: Sequence[Group], words: Sequence[str], taken: Sequence[str]) -> str:
    """The word for the better-lit parts of a paper. Its code, unless that is apt, free, and no apter for another."""
    tones = _tones(group)[0]
    shares = np.sum([histogram(each.piece.tones) for each in group], axis=0)
    commonest = tones[shares[cells_of(tones)].argmax()]
    code = colour_of(np.array([np.percentile(tones[:, 0], LIT_PERCENTILE), *commonest[1:]]))
    word, fit = nearest_word(code, words)
    is_own = max(groups, key=lambda each: _fit(word, each)) is group
    return word if fit >= NAMED and is_own and not any(too_alike(word, other) for other in taken) else code
