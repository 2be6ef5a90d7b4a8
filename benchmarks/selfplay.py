"""Self-play: every game ends without an error, and the starter sides are fair.

Run from the project's root: python benchmarks/selfplay.py [--games N] [--matches N] [--only GAME]
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.players import careless, greedy, play_out
from benchmarks.setups import NAMES, any_setup, starter_battle, starter_dance
from companion.rules import options
from companion.rules.game import Game
from companion.rules.model.setup import GameName, Setup

MOST_WINS = 0.6
TYPICAL_TURNS = (8, 30)
STARTERS: dict[GameName, Callable[[int], Setup]] = {"dizzy": starter_dance, "dizzy-indignity": starter_battle}


def all_end(name: GameName, games: int) -> bool:
    """Careless players, on drawn set-ups. An error stops the run with its traceback."""
    began, unfinished, commands = time.process_time(), [], 0
    for seed in range(games):
        rng = Random(seed)
        game = play_out(Game(any_setup(name, rng)), careless, rng)
        commands += len(game.actions)
        if not game.state.outcome:
            unfinished.append(seed)
    print(
        f"{name}: {games - len(unfinished)} of {games} games ended (target: all), "
        f"{commands} commands in {time.process_time() - began:.0f} s"
        + (f"; stuck: {unfinished}" if unfinished else ""),
        flush=True,
    )
    return not unfinished


def is_fair(name: GameName, matches: int, first_seed: int) -> bool:
    """Greedy players, who take turns at going first."""
    side = first = decided = 0
    turns = []
    for seed in range(first_seed, first_seed + matches):
        state = play_out(Game(STARTERS[name](seed % 2)), greedy, Random(seed)).state
        winner = state.outcome.winner if state.outcome else None
        decided += winner is not None
        side += winner == NAMES[0]
        first += winner == NAMES[seed % 2]
        # With dice, a player's turn is their share of a round: every figure of theirs acts once, as without dice.
        turns.append(state.round * len(state.setup.players) if options.uses_dice(state.setup) else state.turn)
    shares = [wins / matches for wins in (side, decided - side, first, decided - first)]
    typical = statistics.median(turns)
    print(
        "{}: the sides win {:.0%} and {:.0%}, the first player {:.0%} and the second {:.0%}".format(name, *shares)
        + f" (target: at most {MOST_WINS:.0%}); median {typical:g} turns"
        + f" (target: {TYPICAL_TURNS[0]} to {TYPICAL_TURNS[1]}), over {matches} games",
        flush=True,
    )
    return max(shares) <= MOST_WINS and TYPICAL_TURNS[0] <= typical <= TYPICAL_TURNS[1]


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description="Seeded self-play of the four games.")
    parser.add_argument("--games", type=int, default=1000, help="careless games of each kind")
    parser.add_argument("--matches", type=int, default=500, help="greedy games of each starter match")
    parser.add_argument("--seed", type=int, default=1000, help="the first seed of the matches; tune on other seeds")
    parser.add_argument("--only", choices=list(options.TITLES))
    args = parser.parse_args()
    names = [name for name in options.TITLES if args.only in (None, name)]
    results = [all_end(name, args.games) for name in names if args.games]
    results += [is_fair(name, args.matches, args.seed) for name in names if name in STARTERS and args.matches]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
