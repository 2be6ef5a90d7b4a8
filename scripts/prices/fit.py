"""Remake the creature maker's table of prices, companion/rules/data/prices.txt. Needs a C compiler.

python -m scripts.prices.fit play FILE     add 100 quick games for each creature to FILE, near its present price
python -m scripts.prices.fit write FILE    write the prices that those games suggest
python -m scripts.prices.fit check GAMES   compare quick games with real ones
"""

import itertools
import sys
from collections import Counter
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linprog, minimize
from scipy.special import expit

from benchmarks import prices
from benchmarks.setups import NAMES
from companion.rules import Creature, making
from scripts.prices.quick_game import wins

Array = NDArray[Any]

LEVELS = (*(making.MAKER_RANGES[name] for name in ("move", "toughness", "bite")), range(2))  # The last hits back.
COSTS = np.arange(1, 61)  # No creature of the maker's is worth two whole armies.
GAMES = 100
FIRST_SEED = 1_000_000  # Above the benchmark's.
JUDGED_DRAWS = 40  # The benchmark takes the first 20 that are cheap enough, and a third are too dear.
HIDDEN, DECAY, NETWORKS = 32, 2.0, 4  # Chosen by the error on a fifth of the creatures, left out.
HEADER = """\
# The creature maker's prices, as scripts/prices/fit.py writes them.
# A line for each toughness from 1, and then again for a creature that hits back.
# In it, a group for each move from 1. In that, a price for each bite from 1.
"""


def numbers(creature: Creature) -> tuple[int, ...]:
    return round(creature.move_fingers), creature.falls_at, creature.inflicts, creature.retaliates


def judged() -> set[tuple[int, ...]]:
    """The creatures that the benchmark may draw, flying or not. None of them is ever played here."""
    rng = Random(prices.SEED)
    return {numbers(prices.any_creature(rng, sys.maxsize)) for _ in range(JUDGED_DRAWS)}


def tallies(path: Path) -> Array:
    """A row for each line of the file: a creature's numbers, a cost, its wins at that cost, and its games."""
    return np.array(msgspec.json.Decoder(list[int]).decode_lines(path.read_bytes()), dtype=int).reshape(-1, 7)


def play(path: Path) -> None:
    """A creature that wins both as first and as second player goes up by a point, and one that loses both goes down."""
    path.touch()
    seeds = itertools.count(FIRST_SEED + int(tallies(path)[:, -1].sum()), 2)
    for move, toughness, bite, hits_back in sorted(set(itertools.product(*LEVELS)) - judged()):
        cost, won, played = (
            making.made_up("beast", move, toughness, bite, False, bool(hits_back)).cost,
            Counter[int](),
            Counter[int](),
        )
        for seed in itertools.islice(seeds, GAMES // 2):
            flies = Random(-seed).random() < prices.POWER_SHARE
            creature = making.made_up("beast", move, toughness, bite, flies, bool(hits_back))
            score = sum(wins(msgspec.structs.replace(creature, cost=cost), seed + first) for first in range(2))
            won[cost] += score
            played[cost] += 2
            cost = int(np.clip(cost + score - 1, COSTS[0], COSTS[-1]))
        with path.open("ab") as file:
            rows = [(move, toughness, bite, hits_back, cost, won[cost], played[cost]) for cost in played]
            file.write(msgspec.json.Encoder().encode_lines(rows))


def features(rows: Array) -> Array:
    """Each step up is a feature of its own, since blows and moves are whole. So is the number of copies."""
    move, toughness, bite, hits_back, cost = rows.T[:5]
    copies = np.maximum(1, np.round(prices.POINTS / 2 / cost))
    steps = [level > step for level, last in ((move, 5), (toughness, 4), (bite, 4)) for step in range(1, last + 1)]
    sizes = [np.log(toughness), toughness / 5, hits_back * 1.5, np.log(cost), np.log(copies), copies * cost / 10]
    return np.column_stack([*steps, *sizes, cost / 8])


def win_shares(rows: Array, asked: Array, seed: int) -> Array:
    """A small network's guess at each asked row's share of wins. It pools the games of creatures that are alike."""
    middle = features(rows).mean(axis=0)
    inputs, (won, games) = features(rows) - middle, rows.T[5:]
    size = inputs.shape[1] * HIDDEN

    def layers(values: Array, inputs: Array) -> tuple[Array, Array]:
        hidden = np.tanh(inputs @ values[:size].reshape(-1, HIDDEN) + values[size : size + HIDDEN])
        return hidden, hidden @ values[-HIDDEN - 1 : -1] + values[-1]

    def loss(values: Array) -> tuple[float, Array]:
        hidden, logits = layers(values, inputs)
        miss = games * expit(logits) - won
        back = np.outer(miss, values[-HIDDEN - 1 : -1]) * (1 - hidden**2)
        slope = np.concatenate([(inputs.T @ back).ravel(), back.sum(axis=0), hidden.T @ miss, [miss.sum()]])
        return games @ np.logaddexp(0, logits) - won @ logits + DECAY * values @ values, slope + 2 * DECAY * values

    start = np.random.default_rng(seed).normal(0, 0.2, size + 2 * HIDDEN + 1)
    best = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": 500}).x
    return np.asarray(expit(layers(best, features(asked) - middle)[1]))


def fairest(unfairness: Array) -> Array:
    """The costs, indexed by the last axis, that are least unfair in all. No step up may make a creature cheaper.

    It is a linear programme in "costs more than this", whose corners are whole numbers.
    """
    rise = np.diff(unfairness)
    index = np.arange(rise.size).reshape(rise.shape)
    pairs = [(np.delete(index, -1, axis).ravel(), np.delete(index, 0, axis).ravel()) for axis in range(rise.ndim)]
    lesser, greater = np.hstack([*pairs[:-1], pairs[-1][::-1]])
    each = sparse.identity(rise.size, format="csr")
    dearer = linprog(rise.ravel(), each[lesser] - each[greater], np.zeros(len(lesser)), bounds=(0, 1)).x
    return np.asarray(COSTS[dearer.reshape(rise.shape).round().astype(int).sum(axis=-1)])


def write(path: Path) -> None:
    rows, asked = tallies(path), np.array(list(itertools.product(*LEVELS, COSTS)))
    shares = np.mean([win_shares(rows, asked, seed) for seed in range(NETWORKS)], axis=0)
    table = fairest((shares.reshape(*map(len, LEVELS), -1) - 0.5) ** 2)
    lines = (
        " | ".join(" ".join(f"{cost:2}" for cost in group) for group in line)
        for half in table.transpose(3, 1, 0, 2)
        for line in half
    )
    Path(str(making.PRICES)).write_text(HEADER + "\n".join(lines) + "\n", encoding="utf-8")


def check(games: int) -> None:
    """Print how often real games are won, by how often the same creature wins quick ones."""
    rng, left_out = Random(0), judged()
    drawn = (each for _ in itertools.count() if numbers(each := prices.any_creature(rng)) not in left_out)
    results = []
    for seed, creature in enumerate(itertools.islice(drawn, games)):
        outcome = prices.trial(creature, seed).outcome
        quick = np.mean([wins(creature, seed + FIRST_SEED * again) for again in range(16)])
        results.append((quick, bool(outcome and outcome.winner == NAMES[0])))
    for quarter in np.array_split(np.array(sorted(results, key=lambda each: each[0])), 4):
        print("{:.0%} of quick games, and {:.0%} of real ones".format(*quarter.mean(axis=0)))


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["play", file]:
            play(Path(file))
        case ["write", file]:
            write(Path(file))
        case ["check", count]:
            check(int(count))
        case _:
            sys.exit(__doc__)
