"""The computer plays to the mission, and no mission favours a seat.

Run from the project's root: python benchmarks/missions.py [--games N] [--only MISSION] [--game GAME]
"""

import argparse
import statistics
import sys
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from msgspec.structs import replace

from benchmarks.players import heedless, play_out, player_at
from benchmarks.setups import NAMES, starter_battle
from companion.rules import Game, GameName
from companion.rules.setups import crowned

MISSIONS = ("pond", "king")
RIVALS = ("heedless", "hard")  # A hard player that ignores the mission, and one that does not.
LEAST_WINS = 0.65
MOST_SEAT_WINS = 0.6
MOST_COMMANDS = 6000


def report(name: GameName, mission: str, rival: str, seeds: range) -> bool:
    """Play hard against a rival, and print the figures. Each four games swap the armies and who goes first."""
    began, wins, seats, rounds, unfinished = time.process_time(), 0, [0, 0], [], 0
    setups = [crowned(replace(starter_battle(first), game=name, options={"mission": mission})) for first in (0, 1)]
    for seed in seeds:
        first, side = seed % 2, seed // 2 % 2
        game = Game(setups[first])
        other = heedless(game, seed) if rival == "heedless" else player_at("hard", game, seed)
        players = {NAMES[side]: player_at("hard", game, seed), NAMES[1 - side]: other}
        state = play_out(game, players, Random(seed), MOST_COMMANDS).state
        unfinished += not state.outcome
        rounds.append(state.round)
        if state.outcome and state.outcome.winner:
            wins += state.outcome.winner == NAMES[side]
            seats[state.outcome.winner != NAMES[first]] += 1
    share, (first_share, second_share) = wins / len(seeds), (count / len(seeds) for count in seats)
    is_fair, is_strong = max(first_share, second_share) <= MOST_SEAT_WINS, share >= LEAST_WINS or rival == "hard"
    met = is_fair and is_strong and not unfinished
    print(
        f"{name}, {mission}, hard against {rival}, {len(seeds)} games: "
        + (f"it wins {share:.1%} (target: at least {LEAST_WINS:.0%}); " if rival == "heedless" else "")
        + f"the first player wins {first_share:.1%} and the second {second_share:.1%} "
        f"(target: at most {MOST_SEAT_WINS:.0%}); {unfinished} unfinished (target: 0); "
        f"median {statistics.median(rounds):g} rounds, longest {max(rounds)}; "
        f"{time.process_time() - began:.0f} s of CPU{'' if met else ' MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description="Seeded missions between computer players.")
    parser.add_argument("--games", type=int, default=200, help="games in each match")
    parser.add_argument("--seed", type=int, default=10_000, help="the first seed; tune on other seeds")
    parser.add_argument("--game", choices=("indignity", "dizzy-indignity"), default="indignity")
    parser.add_argument("--only", choices=MISSIONS, action="append")
    parser.add_argument("--rival", choices=RIVALS, action="append")
    args = parser.parse_args()
    seeds = range(args.seed, args.seed + args.games)
    results = [report(args.game, m, rival, seeds) for m in args.only or MISSIONS for rival in args.rival or RIVALS]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
