"""How well each explanation fits a pixel, as a negative log likelihood. Tones come as three rows."""

import math

import numpy as np

from companion.vision.detection.paper import Paper
from companion.vision.imaging.masks import Array
from companion.vision.imaging.tones import levels

# The prior's part of each cost, with lit table at nothing.
SHADOW_COST = 0.5
PAPER_COST = 1.0
OTHER_COST = 0.0  # Against the others' normalising terms, this is about three deviations from any paper.
# A room's walls fill a shadow in, so few are darker than this: an eighth of the light.
DEEP_SHADOW = 0.85
# Paper nearer than these to the table's own tone shows only in part.
LOST_TINT = 0.07
LOST_BRIGHTNESS = 0.25


def table_cost(change: Array, variance: Array) -> Array:
    """As the table, lit or in shadow."""
    shade, red, yellow = change
    shade_var, red_var, yellow_var = variance
    red, yellow = red * red, yellow * yellow
    lit_var = shade_var + 0.03**2, red_var + 0.02**2, yellow_var + 0.025**2
    lit = shade**2 / lit_var[0] + red / lit_var[1] + yellow / lit_var[2] + np.log(lit_var[0] * lit_var[1] * lit_var[2])
    # A shadow is lit by another lamp or the sky, so the deeper it is the more its tint may be warmer or colder.
    deep = np.clip(-shade, 0, 0.6)
    red_var, yellow_var = red_var + (0.025 + 0.07 * deep) ** 2, yellow_var + (0.03 + 0.15 * deep) ** 2
    shadow = red / red_var + yellow / yellow_var + np.log(red_var * yellow_var * 0.4**2)
    shadow += np.maximum(shade, 0) ** 2 / (shade_var + 0.05**2) + (np.maximum(-shade - DEEP_SHADOW, 0) / 0.2) ** 2
    return np.asarray(np.minimum(lit / 2, shadow / 2 + SHADOW_COST))


def paper_cost(paper: Paper, seen: Array, noise: Array | float) -> Array:
    shade, along, across = paper.spreads()
    wider = noise + paper.shade_variance(seen[0])
    spread = np.log((1.2 * shade) ** 2 * (along**2 + wider) * (across**2 + wider))
    return np.asarray((paper.unlike(seen, noise=noise) + spread) / 2 + PAPER_COST)


def is_lost_on(paper: Paper, ground: Array) -> bool:
    """Whether the paper has the tint of a table, and the brightness of that table or of a shadow on it."""
    shade, red, yellow = (paper.tone - ground).tolist()
    return (
        math.hypot(red, yellow) < LOST_TINT * (1 + math.hypot(*ground[1:]))
        and -DEEP_SHADOW - 0.1 < shade < LOST_BRIGHTNESS
    )


def paper_share(seen: Array, bare: Array, paper: Array) -> Array:
    """The paper's share of each pixel, read as paper mixed with table, either perhaps in shade."""
    pixel, table, sheet = levels(seen), levels(bare), levels(paper)
    table_table, table_sheet, sheet_sheet = (table * table).sum(axis=0), sheet @ table, float(sheet @ sheet)
    # Where the two differ only in brightness, a pull of the amounts towards summing to one decides.
    pull = 0.004 * (table_table + sheet_sheet)
    on_table, on_sheet = (pixel * table).sum(axis=0) + pull, sheet @ pixel + pull
    table_table, table_sheet, pulled_sheet = table_table + pull, table_sheet + pull, sheet_sheet + pull
    determinant = table_table * pulled_sheet - table_sheet**2 + 1e-9
    of_paper = np.maximum((on_sheet * table_table - on_table * table_sheet) / determinant, 0)
    of_table = np.maximum((on_table * pulled_sheet - on_sheet * table_sheet) / determinant, 0)
    return np.asarray(of_paper / (of_paper + of_table + 1e-6))
