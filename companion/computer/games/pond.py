"""Hold the pond: what a place in it is worth, and where to stand. Worth is in army points."""

import numpy as np

from companion.computer.games.battle import Battle
from companion.computer.mind import MARGIN_MM
from companion.computer.sketch import Array, fan, unit

PLACE_WORTH = 2.0  # Of standing in the pond, while nobody has held it. About the risk that a tiger runs there.
SPARE_SHARE = 0.6  # Each figure by which its side already leads in the pond leaves this share of that.
POND_PULL = 0.3  # For each finger nearer to the pond. It is over the pull of enemies, so that the pond comes first.
SHORE_SPOTS = 12  # Places tried round the edge, which is where big folds fit.
INNER_SPOTS = 6  # And half way in.


def pond_worth(battle: Battle, me: int, spots: Array, margins_mm: Array | float) -> Array:
    """What it is worth for a figure to end its move at each spot, which a hand may miss by its margin."""
    if battle.pond_mm is None:
        return np.zeros(len(spots))
    lead = battle.in_pond[battle.friends].sum() - battle.in_pond[me] - battle.in_pond[battle.foes].sum()
    beyond_mm = np.maximum(0, np.abs(spots) - np.maximum(battle.pond_mm - margins_mm, MARGIN_MM / 2))
    place = PLACE_WORTH * battle.pond_stakes * SPARE_SHARE ** max(0, lead)
    result: Array = place * (beyond_mm == 0) - POND_PULL * beyond_mm / battle.finger[me]
    return result


def steps_to_pond(battle: Battle, me: int, stride_mm: float) -> Array:
    """Steps to places in the pond, each cut short to a stride."""
    if battle.pond_mm is None:
        return np.zeros(0, complex)
    here, shore_mm = battle.at[me], max(0.0, battle.pond_mm - MARGIN_MM - 1)
    places = unit(here) * np.concatenate([fan(SHORE_SPOTS) * shore_mm, fan(INNER_SPOTS) * shore_mm / 2, [0]])
    result: Array = unit(places - here) * np.minimum(np.abs(places - here), stride_mm)
    return result


def die_worth(battle: Battle, rows: Array, die: float) -> Array:
    """What a die is worth to each of these figures, for the steps that it buys toward the pond."""
    reach_mm = np.minimum(die * battle.finger[rows], battle.move[rows]) - MARGIN_MM
    ends = np.maximum(0, np.abs(battle.at[rows]) - reach_mm)
    return np.array([pond_worth(battle, row, ends[n : n + 1], MARGIN_MM)[0] for n, row in enumerate(rows)])
