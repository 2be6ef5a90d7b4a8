"""The computer player: its strength, its speed, and the balance of the starter sides in its hands.

Run from the project's root: python benchmarks/computer.py [--games N] [--only GAME] [--match NAME]
"""

import argparse
import cmath
import statistics
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from msgspec.structs import replace

from benchmarks.players import greedy, play_out, player_at
from benchmarks.setups import NAMES, starter_battle, starter_dance
from companion.computer import LEVELS, plan
from companion.rules import Game, GameName, Player, Point, Setup, State, built_in
from companion.rules.commands import Command
from companion.rules.setups import army_figures, lay_out, roster_figures

LEAST_WINS = 0.7
MOST_WINS = 0.55
LONGEST_TURN_S = 2.0
MOST_COMMANDS = 6000


def starter_indignity(first: int) -> Setup:
    """The two 30-point armies of the Dizzy Indignity starter, without its dice and throws."""
    return replace(starter_battle(first), game="indignity")


def starter_skirmish(first: int) -> Setup:
    """The two starter rosters of ten, along their edges of the usual field."""
    rosters = zip(NAMES[:2], built_in().rosters.values(), strict=False)
    figures = tuple(figure for name, roster in rosters for figure in roster_figures(name, roster))
    return lay_out(Setup("skirmish", (Player(NAMES[0]), Player(NAMES[1])), figures, first=NAMES[first]))


STARTERS: dict[GameName, Callable[[int], Setup]] = {
    "indignity": starter_indignity,
    "skirmish": starter_skirmish,
    "dizzy": starter_dance,
    "dizzy-indignity": starter_battle,
}
MATCHES = {"hard-greedy": ("hard", "greedy"), "fair-easy": ("fair", "easy"), "hard-fair": ("hard", "fair")}
BALANCED: tuple[GameName, ...] = ("dizzy", "dizzy-indignity")


@dataclass
class Tally:
    """The wins of a match, counted three ways: by player, by side and by who went first."""

    games: int = 0
    unfinished: int = 0
    players: list[int] = field(default_factory=lambda: [0, 0])
    sides: list[int] = field(default_factory=lambda: [0, 0])
    seats: list[int] = field(default_factory=lambda: [0, 0])
    rounds: list[int] = field(default_factory=list)
    slowest_s: float = 0.0


def match(name: GameName, pair: tuple[str, str], seeds: range) -> Tally:
    """Each four games swap the sides and who goes first. A refused command stops the run with its traceback."""
    tally, setups = Tally(), [STARTERS[name](first) for first in (0, 1)]
    for seed in seeds:
        first, side = seed % 2, seed // 2 % 2
        game = Game(setups[first])
        players = {NAMES[(side + n) % 2]: _timed(who, game, seed, tally) for n, who in enumerate(pair)}
        state = play_out(game, players, Random(seed), MOST_COMMANDS).state
        tally.games += 1
        tally.unfinished += not state.outcome
        tally.rounds.append(state.round)
        if state.outcome and state.outcome.winner:
            winner = NAMES.index(state.outcome.winner)
            tally.players[winner != side] += 1
            tally.sides[winner] += 1
            tally.seats[winner != first] += 1
    return tally


def _timed(who: str, game: Game, seed: int, tally: Tally) -> Callable[[State, Random], list[Command]]:
    """A player whose slowest turn is noted. With dice, a turn is all that it does in a round."""
    if who not in LEVELS:
        return greedy
    player, spent_s = player_at(who, game, seed), dict[int, float]()

    def timed(state: State, rng: Random) -> list[Command]:
        began = time.process_time()
        commands = player(state, rng)
        spent_s[state.round] = spent_s.get(state.round, 0.0) + time.process_time() - began
        tally.slowest_s = max(tally.slowest_s, spent_s[state.round])
        return commands

    return timed


def report(name: GameName, title: str, seeds: range) -> bool:
    """Play a match and print its figures. False on a miss."""
    began = time.process_time()
    tally = match(name, MATCHES.get(title, ("hard", "hard")), seeds)
    if title == "balance":
        shares = [wins / tally.games for wins in (*tally.sides, *tally.seats)]
        wins = "the sides win {:.1%} and {:.1%}, the first player {:.1%} and the second {:.1%}".format(*shares)
        wins, met = f"{wins} (target: at most {MOST_WINS:.0%})", max(shares) <= MOST_WINS
    else:
        share = tally.players[0] / tally.games
        target = "" if title == "hard-fair" else f" (target: at least {LEAST_WINS:.0%})"
        wins, met = (
            "{} beats {}".format(*MATCHES[title]) + f" in {share:.1%}{target}",
            share >= LEAST_WINS or not target,
        )
    print(
        f"{name}: {wins} of {tally.games} games; {tally.unfinished} unfinished (target: 0), none refused; "
        f"median {statistics.median(tally.rounds):g} rounds, longest {max(tally.rounds)}; "
        f"slowest turn {tally.slowest_s:.2f} s (target: {LONGEST_TURN_S:g}); "
        f"{time.process_time() - began:.0f} s of CPU",
        flush=True,
    )
    return met and not tally.unfinished and tally.slowest_s <= LONGEST_TURN_S


def crowded_turns(positions: int) -> bool:
    """Hard's whole turn by hand, in crowded fights between 30-point armies with a camera's outlines."""
    slowest_s, kinds = 0.0, built_in().creatures
    armies = [("frog",) * 30, *(army for army in built_in().armies.values() if len(army) > 7)]
    for seed in range(positions):
        rng = Random(seed)
        sides = [army_figures(name, armies[(seed + n * (seed // 4)) % len(armies)]) for n, name in enumerate(NAMES[:2])]
        spots = rng.sample([(x, y) for x in range(-450, 451, 100) for y in range(-350, 351, 100)], sum(map(len, sides)))
        spots.sort(key=lambda spot: spot[0] + rng.uniform(-150, 150))
        figures = tuple(
            replace(figure, at=spot, outline_mm=_outline(kinds[figure.kind].radius_mm, rng))
            for figure, spot in zip((*sides[0], *sides[1]), spots, strict=True)
        )
        game = Game(Setup("indignity", (Player(NAMES[0], 80), Player(NAMES[1], 85)), figures, anywhere=True))
        began = time.process_time()
        list(plan(game.states, NAMES[0], "hard", seed, by_hand=True))
        slowest_s = max(slowest_s, time.process_time() - began)
    print(f"crowded turns: the slowest of {positions} took {slowest_s:.2f} s (target: {LONGEST_TURN_S:g})", flush=True)
    return slowest_s <= LONGEST_TURN_S


def _outline(radius_mm: float, rng: Random) -> tuple[Point, ...]:
    corners = [cmath.rect(radius_mm * rng.uniform(0.75, 1.2), cmath.tau * n / 8) for n in range(8)]
    return tuple((corner.real, corner.imag) for corner in corners)


def main() -> int:
    """Print each figure with its target. The exit status is 1 on a miss."""
    parser = argparse.ArgumentParser(description="Seeded matches of the computer player.")
    parser.add_argument("--games", type=int, default=200, help="games in each match")
    parser.add_argument("--seed", type=int, default=10_000, help="the first seed; tune on other seeds")
    parser.add_argument("--only", choices=list(STARTERS), action="append")
    parser.add_argument("--match", choices=[*MATCHES, "balance"], action="append")
    parser.add_argument("--positions", type=int, default=12, help="crowded turns to time")
    args = parser.parse_args()
    results = [
        report(name, title, range(args.seed, args.seed + args.games))
        for name in args.only or STARTERS
        for title in args.match or ("hard-greedy", "fair-easy", *(["balance"] if name in BALANCED else []))
        if args.games
    ]
    results += [crowded_turns(args.positions)] if args.positions else []
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
