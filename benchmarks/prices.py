"""Made-up creatures at their suggested costs win about as often as they lose.

Run from the project's root: python benchmarks/prices.py [--creatures N] [--games N]
"""

import argparse
import sys
import time
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.players import play_out, player_at
from benchmarks.setups import NAMES
from companion.rules import Creature, Game, Player, Setup, State, built_in
from companion.rules.setups import MAKER_RANGES, army_figures, lay_out, made_up, suggested_cost

STARTER = "A Bit of Everything"
POINTS = 30
SEED = 200_000  # The prices are fitted to other seeds, and to none of the creatures that this one draws.
FAIR_WINS = (0.35, 0.65)
BUILT_IN_ERROR = 0.25  # Of a built-in kind's real cost.
BARGAINS = ("flapping_crane",)  # The rulebook sells these for much less than they are worth.
POWER_SHARE = 1 / 3  # Of made-up creatures fly, and as many hit back.
MOST_COMMANDS = 6000


def any_creature(rng: Random, dearest: int = POINTS // 2) -> Creature:
    """Drawn evenly from all that the creature maker offers, and that fits in half an army."""
    while True:
        move, toughness, bite = (rng.choice(MAKER_RANGES[name]) for name in ("move", "toughness", "bite"))
        creature = made_up("beast", move, toughness, bite, rng.random() < POWER_SHARE, rng.random() < POWER_SHARE)
        if creature.cost <= dearest:
            return creature


def copies(creature: Creature) -> int:
    """How many come nearest to half an army."""
    return max(1, round(POINTS / 2 / creature.cost))


def drawn(points: int, rng: Random) -> list[str]:
    """So many points' worth of figures drawn from the starter army, and then of frogs."""
    content, army = built_in(), []
    starter = content.armies[STARTER]
    for kind in [*rng.sample(starter, len(starter)), *["frog"] * POINTS]:
        if content.creatures[kind].cost <= points:
            army.append(kind)
            points -= content.creatures[kind].cost
    return army


def escort(creature: Creature, rng: Random) -> list[str]:
    """The rest of its army."""
    return drawn(POINTS - copies(creature) * creature.cost, rng)


def trial(creature: Creature, seed: int) -> State:
    """A game between fair computers. The first seat has the creature and its escort."""
    rng, starter = Random(seed), built_in().armies[STARTER]
    army = [creature.kind] * copies(creature) + escort(creature, rng)
    players = (Player(NAMES[0], 80), Player(NAMES[1], 80))
    figures = army_figures(NAMES[0], army) + army_figures(NAMES[1], starter)
    game = Game(lay_out(Setup("indignity", players, figures, creatures=(creature,), first=NAMES[seed % 2])))
    return play_out(game, player_at("fair", game, seed), rng, MOST_COMMANDS).state


def is_fair(creature: Creature, seeds: range) -> bool:
    """Play a creature's games, and print how it did."""
    outcomes = [trial(creature, seed).outcome for seed in seeds]
    share = sum(bool(outcome and outcome.winner == NAMES[0]) for outcome in outcomes) / len(seeds)
    met = FAIR_WINS[0] <= share <= FAIR_WINS[1] and all(outcomes)
    print(
        f"move {creature.move_fingers:g}, toughness {creature.falls_at}, bite {creature.inflicts}"
        f"{', flies' * creature.flies}{', hits back' * creature.retaliates}: {copies(creature)} at {creature.cost} "
        f"points win {share:.0%} of {len(seeds)} games; {outcomes.count(None)} unfinished{'' if met else ' MISSED'}",
        flush=True,
    )
    return met


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description="Seeded games that judge the creature maker's prices.")
    parser.add_argument("--creatures", type=int, default=20)
    parser.add_argument("--games", type=int, default=150, help="games for each creature")
    parser.add_argument("--seed", type=int, default=SEED, help="the first seed")
    args = parser.parse_args()
    began, rng, results = time.process_time(), Random(args.seed), []
    for number in range(args.creatures):
        first = args.seed + number * args.games
        results.append(is_fair(any_creature(rng), range(first, first + args.games)))
    print(f"{sum(results)} of {len(results)} win {FAIR_WINS[0]:.0%} to {FAIR_WINS[1]:.0%} (target: all)")
    for kind in built_in().creatures.values():
        near = abs(suggested_cost(kind) - kind.cost) <= BUILT_IN_ERROR * kind.cost
        results.append(near or kind.kind in BARGAINS)
        verdict = "" if near else ": a bargain, as docs/dev/balance.md says" if results[-1] else " MISSED"
        print(f"{kind.kind} costs {kind.cost}, and is priced at {suggested_cost(kind)}{verdict}")
    print(f"{time.process_time() - began:.0f} s of CPU")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
