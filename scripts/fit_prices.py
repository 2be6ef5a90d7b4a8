"""Fit the creature maker's prices to games between fair computers.

Each game tries one drawn creature, near the price that the games so far suggest. The games are kept in a file, so a
run can be stopped and carried on. Run from the project's root: python scripts/fit_prices.py FILE GAMES
"""

import math
import sys
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from benchmarks.prices import POINTS, any_creature, copies, escort, trial
from benchmarks.setups import NAMES
from companion.rules import Creature, State, built_in, making

GAMES_BETWEEN_FITS = 100
DEAREST = 18  # Beyond half an army, so that prices near 15 are not guessed from cheaper creatures alone.
PRICE_SPREAD = 0.15  # In the logarithm of the cost. It shows how fast an army's luck falls with its price.
STIFFNESS = 0.5  # Holds a weight near its last value while there are few games.
CLEAR_MARGIN = 0.2  # A narrower win counts for less, since it might have gone either way.


class Trial(msgspec.Struct):
    """One game. The margin runs from -1, a loss without harming the starter army, to 1, a win without a scratch."""

    creature: Creature
    went_first: bool
    margin: float


def share_left(state: State, player: str) -> float:
    """How much of an army's cost is still standing, less its wounds."""
    cost = {creature.kind: creature.cost for creature in state.setup.creatures}
    army = [figure for figure in state.figures.values() if figure.player == player and figure.state == "standing"]
    return sum(cost[figure.kind] * (1 - figure.damage / (figure.falls_at or 1)) for figure in army) / POINTS


def played(seed: int) -> Trial:
    """A drawn creature's game."""
    rng = Random(seed)
    creature = any_creature(rng, DEAREST)
    cost = max(1, round(making.fair_price(creature) * math.exp(rng.gauss(0, PRICE_SPREAD))))
    creature = msgspec.structs.replace(creature, cost=min(cost, POINTS))
    state = trial(creature, seed)
    return Trial(creature, seed % 2 == 0, share_left(state, NAMES[0]) - share_left(state, NAMES[1]))


def luck(trials: list[Trial]) -> NDArray[np.float64]:
    """For each game, what sways it besides the creature: who went first, and how its escort differs from the usual."""
    escorts = [escort(each.creature, Random(seed)) for seed, each in enumerate(trials)]
    counts = np.array([[each.count(kind) for kind in built_in().creatures] for each in escorts], dtype=float)
    spent = np.array([copies(each.creature) * each.creature.cost for each in trials])
    for points in set(spent):
        counts[spent == points] -= counts[spent == points].mean(axis=0)
    return np.column_stack([[each.went_first - 0.5 for each in trials], counts[:, 1:]])  # Frogs follow from the rest.


def fitted(trials: list[Trial]) -> dict[str, float]:
    """The weights by which an army's true worth best foretells whether it wins."""
    traits = np.array([list(making.traits(each.creature).values()) for each in trials], dtype=float)
    count, cost, margin = np.array([(copies(each.creature), each.creature.cost, each.margin) for each in trials]).T
    last, chance = np.array(list(making.WEIGHTS.values())), luck(trials)

    def misses(values: NDArray[np.float64]) -> NDArray[np.float64]:
        weights, slope, sway = np.split(values, [len(last), len(last) + 1])
        worth = count * np.exp(traits @ weights) + POINTS - count * cost
        foretold = np.tanh(slope * np.log(worth / POINTS) + chance @ sway)
        return np.concatenate([foretold - np.tanh(margin / CLEAR_MARGIN), STIFFNESS * (weights - last)])

    best = least_squares(misses, [*last, 2.0, *np.zeros(chance.shape[1])]).x
    return dict(zip(making.WEIGHTS, best[: len(last)].round(3).tolist(), strict=True))


def main(path: Path, games: int) -> None:
    """Play until the file holds so many games, and print the weights for `rules/making.py`."""
    path.touch()
    trials = msgspec.json.Decoder(Trial).decode_lines(path.read_bytes())
    for seed in range(len(trials), games):
        if seed and seed % GAMES_BETWEEN_FITS == 0:
            making.WEIGHTS.update(fitted(trials))
        trials.append(played(seed))
        with path.open("ab") as file:
            file.write(msgspec.json.encode(trials[-1]) + b"\n")
    print(fitted(trials))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
