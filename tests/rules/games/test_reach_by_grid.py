"""Reach against a brute-force search of a fine grid, which reads the shielding rule word for word."""

import math
from random import Random

import numpy as np
import pytest
import shapely
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

from companion.rules.commands import Attack, Move
from companion.rules.game import Game
from companion.rules.model.setup import Figure, Player, Setup
from companion.rules.model.verdicts import Action
from companion.rules.queries import engaged, reach

STEP_MM, HALF_MM, MOVE_MM = 3.0, 40.0, 240.0
MARGIN_MM = 7.0  # What a grid of this step, with 32 directions, can be off by.
AXIS = np.arange(-270, 271, STEP_MM)
X, Y = np.meshgrid(AXIS, AXIS, indexing="ij")
HOPS = [(i, j) for i in range(4) for j in range(-3, 4) if math.gcd(i, j) == 1 and (i, j) > (0, 0)]


def ragged(rng, radius_mm):
    radii = [radius_mm * rng.uniform(0.5, 1) for _ in range(7)]
    return tuple((r * math.cos(math.tau * n / 7), r * math.sin(math.tau * n / 7)) for n, r in enumerate(radii))


def scene(seed):
    rng = Random(seed)
    outlines = seed % 2
    figures = [Figure("me", "red", "frog", (0, 0), 20, ragged(rng, 25) if outlines else ())]
    while len(figures) < 7:
        radius_mm, at = rng.choice((12, 12, 35)), (rng.uniform(20, 240), rng.uniform(-170, 170))
        if all(math.dist(at, f.at) > radius_mm + f.radius_mm + (50 if f.id == "me" else 2) for f in figures):
            outline = ragged(rng, radius_mm) if outlines else ()
            figures.append(Figure(f"e{len(figures)}", "blue", "tiger", at, radius_mm, outline))
    players = (Player("red", 80, HALF_MM), Player("blue", 90))
    return Game(Setup("indignity", players, tuple(figures), {"tolerance": "0"}, anywhere=True))


def distances(figure):
    if not figure.outline_mm:
        return np.maximum(0, np.hypot(X - figure.at[0], Y - figure.at[1]) - figure.radius_mm)
    return shapely.distance(shapely.Polygon(np.add(figure.outline_mm, figure.at)), shapely.points(X, Y))


def walk(allowed, sources):
    """Each grid point's distance from the sources, by hops whose ends and middle are allowed."""
    index, n = np.arange(X.size).reshape(X.shape), len(AXIS)
    starts, ends, lengths = [], [], []

    def shifted(grid, i, j):
        return grid[3 + i : n - 3 + i, 3 + j : n - 3 + j]

    for i, j in HOPS:
        good = shifted(allowed, 0, 0) & shifted(allowed, i, j) & shifted(allowed, i // 2, j // 2)
        starts.append(shifted(index, 0, 0)[good])
        ends.append(shifted(index, i, j)[good])
        lengths.append(np.full(good.sum(), STEP_MM * math.hypot(i, j)))
    graph = coo_matrix((np.concatenate(lengths), (np.concatenate(starts), np.concatenate(ends))), (X.size, X.size))
    return dijkstra(graph.tocsr(), False, index[sources], min_only=True, limit=300).reshape(X.shape)


def test_attack_lines_are_the_shortest_legal_ones():
    bent = shielded = 0
    for seed in range(8):
        game = scene(seed)
        away = {name: distances(figure) for name, figure in game.state.figures.items()}
        mine, closest = away.pop("me"), np.min(list(away.values()), axis=0)
        for name, target in reach(game.state, "me").targets.items():
            assert isinstance(game.decide(Attack(("me",), name)), Action) == (target.verdict == "in_reach")
            if target.verdict == "short":
                assert mine[away[name] == 0].min() == pytest.approx(MOVE_MM + target.short_mm, abs=MARGIN_MM)
                continue
            allowed = (closest >= HALF_MM) | (away[name] <= closest)
            by_grid = walk(allowed, mine == 0)[away[name] == 0].min()
            if target.verdict == "shielded":
                assert by_grid > MOVE_MM - 2, (seed, name)
                shielded += 1
            else:
                assert by_grid == pytest.approx(shapely.LineString(target.path).length + 2, abs=MARGIN_MM), (seed, name)
                bent += len(target.path) > 2
    assert bent >= 3 and shielded >= 3


@pytest.mark.parametrize("seed", range(6))
def test_the_region_is_where_a_plain_move_can_end(seed):
    game, rng = scene(seed), Random(seed)
    assert not engaged(game.state, "me")
    closest = np.min([distances(figure) for figure in game.state.figures.values() if figure.id != "me"], axis=0)
    by_grid = walk(closest >= HALF_MM, (X == 0) & (Y == 0))
    region = shapely.MultiPolygon([(area.outline, area.holes) for area in reach(game.state, "me").region])
    drawn = shapely.contains_xy(region, X, Y)
    assert not (drawn & (by_grid > MOVE_MM + MARGIN_MM)).any()
    assert not (~drawn & (by_grid < MOVE_MM - 3) & (closest > HALF_MM + 35)).any()
    inside = np.argwhere(shapely.contains_xy(region.buffer(-1), X, Y) & (X > 100)).tolist()
    for i, j in rng.sample(inside, min(10, len(inside))):
        verdict = game.decide(Move("me", (X[i, j], Y[i, j])))
        assert verdict.events[0].length_mm == pytest.approx(by_grid[i, j], abs=MARGIN_MM)
