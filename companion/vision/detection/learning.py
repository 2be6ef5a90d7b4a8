"""What one look at the table teaches about the armies' paper and the size of their frogs."""

from collections.abc import Mapping, Sequence

import numpy as np

from companion.vision.detection.candidates import Find, Folds
from companion.vision.detection.paper import KNOWN_WEIGHT, Paper
from companion.vision.detection.shapes.classifier import FROG
from companion.vision.imaging.colour_words import hsv_of, nearest_army
from companion.vision.imaging.masks import Array
from companion.vision.imaging.tones import bgr_of

# Only figures at least this sure are learnt from.
TRUSTED = 0.5
# One maker's blue is far from another's, and still what anyone would call blue. So an unknown paper goes to the army
# whose colour word fits about as well as any word does; and leaves one whose word hardly fits.
WORD_FITS = 0.75
WORD_FAILS = 0.3
# If a look moves a paper's tone, or a frog's size, by this much, another look is worth its cost.
NEW_TONE = 0.06
NEW_SIZE = 0.15


def _called(tone: Array, papers: Sequence[Paper]) -> tuple[Paper, float]:
    """The paper whose army's colour word best fits a tone, and how well."""
    army, fit = nearest_army([hsv_of(bgr_of(tone))], [paper.army for paper in papers])
    return next(paper for paper in papers if paper.army is army), fit


def learn(
    papers: Sequence[Paper], folds: Mapping[str, Folds], finds: Sequence[Find], strays: Sequence[tuple[Array, bool]]
) -> bool:
    """Learn from the figures found, and from things shaped like them. Says whether much has changed."""
    dyed = [paper for paper in papers if not paper.foil]
    before = [(paper.tone, paper.doubt, folds[paper.army.name].frog_mm) for paper in papers]
    seen: list[tuple[Paper, Array, bool]] = []
    for find in finds:
        if find.lone_frog:
            folds[find.paper.army.name].note_frog(find.lone_frog)
        if find.figure.confidence >= TRUSTED:
            paper, tone = find.paper, np.array(find.figure.tone)
            if paper.doubt and not paper.foil and _called(tone, [paper])[1] < WORD_FAILS:
                other, fit = _called(tone, dyed)
                paper = other if fit > WORD_FITS else paper
            seen.append((paper, tone, find.figure.kind != FROG))
    for tone, folded in strays:
        paper, fit = _called(tone, dyed)
        if fit > WORD_FITS:
            seen.append((paper, tone, folded))
    for paper in papers:
        paper.learn([(tone, KNOWN_WEIGHT / 2 if folded else 1) for whose, tone, folded in seen if whose is paper])
    return any(
        max(float(np.abs((paper.tone - tone) * [0.5, 1, 1]).max()), doubt - paper.doubt) > NEW_TONE
        or abs(folds[paper.army.name].frog_mm / frog_mm - 1) > NEW_SIZE
        for paper, (tone, doubt, frog_mm) in zip(papers, before, strict=True)
    )
