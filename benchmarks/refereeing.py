"""Whole games of full armies, self-played by careless hands and refereed from sightings, with no pictures.

A play is recorded rightly if the record has its every effect: the move, the wounds and the dizziness, on figures of the
right player and kind, in the right place. Without dice, nobody answers a question. With dice the players are at the
screen: they tap what a camera cannot see (dice, blows, idle goes, moves too short to show, and throws from a standstill
or into a third figure), answer questions about throws, cancel a roll that is not due, and allow calls.
Run from the project's root: python benchmarks/refereeing.py [--games N] [--only KIND] [--seed N]
"""

import argparse
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.sloppy.hands import Habits
from benchmarks.sloppy.match import Match

RIGHT_SHARE = 0.99
KINDS = {"indignity": 0.8, "three-players": 0.08, "skirmish": 0.06, "dizzy-indignity": 0.06}  # Shares of the games.


def simulate(kind: str, seeds: range, habits: Habits | None = None) -> Counter[str]:
    """The counts of so many games."""
    return sum((Match(kind, seed, habits or Habits()).play() for seed in seeds), Counter())


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--seed", type=int, default=5000, help="the first seed; tune on those under 3000")
    parser.add_argument("--only", choices=list(KINDS))
    args, totals = parser.parse_args(), {kind: Counter[str]() for kind in KINDS}
    with suppress(KeyboardInterrupt):  # The kinds are mixed evenly, so the games so far are a fair sample.
        for number in range(args.games):
            kind = args.only or min(KINDS, key=lambda kind: (totals[kind]["games"] + 1 / 2) / KINDS[kind])
            totals[kind] += simulate(kind, range(args.seed + number, args.seed + number + 1))
    for kind, counts in totals.items():
        if counts:
            print(f"{kind}: {_told(counts)}")
    total = sum(totals.values(), Counter[str]())
    print(f"all: {_told(total)}; {time.process_time():.0f} s")
    print(f"targets: {RIGHT_SHARE:.0%} right, and no wrong winner unasked")
    return int(1 - total["wrong"] / total["plays"] < RIGHT_SHARE or total["wrong_winner_unasked"] > 0)


def _told(counts: Counter[str]) -> str:
    return (
        f"{counts['games']} games, {1 - counts['wrong'] / counts['plays']:.2%} of {counts['plays']} plays right, "
        f"{counts['wrong_winner']:d} wrong winners ({counts['wrong_winner_unasked']:d} unasked), "
        f"{counts['questions'] / counts['games']:.2f} questions a game, {counts['false_calls']} false too-far calls, "
        f"{counts['missed_calls']} of {counts['fouls']} missed"
    )


if __name__ == "__main__":
    sys.exit(main())
