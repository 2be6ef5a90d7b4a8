"""Whole games with nobody at the table, and two simple players: one tests the rules, and one is the yardstick."""

import math
from collections.abc import Callable, Iterator, Mapping
from random import Random

from msgspec.structs import replace

from companion.computer.mind import BLOWS
from companion.computer.player import plan
from companion.rules import Action, ComputerLevel, Game, Refusal, State, after, decide, queries, ruleset
from companion.rules import commands as do
from companion.rules.queries import candidates, is_allowed, standing

Player = Callable[[State, Random], list[do.Command]]

MOST_COMMANDS = 20_000  # A game that is still going after these is stuck.
PATIENCE_TURNS = 200  # Tiles can jam so that no catch is possible. After so long without a throw, dancers pass.
FALL_WORTH = 4.0  # To a greedy dancer, a faint is worth this much endurance on top of the damage.


def play_out(game: Game, players: Player | Mapping[str, Player], rng: Random, most: int = MOST_COMMANDS) -> Game:
    """Play until the game ends, or for so many commands, with one player for all seats or one for each.

    Raises RuntimeError if a command is refused.
    """
    last_throw = game.state.turn
    while not game.state.outcome and len(game.actions) < most:
        last_throw = game.state.turn if game.state.thrown else last_throw
        if ruleset(game.setup).on_board and game.state.turn > last_throw + PATIENCE_TURNS:
            game.play(do.End())
            continue
        due = queries.dice_due(game.state)
        rolls = [do.Dice(name, tuple(rng.randint(1, 6) for _ in range(count))) for name, count in due.items()]
        player = players[game.state.to_act or ""] if isinstance(players, Mapping) else players
        for command in rolls or player(game.state, rng):
            verdict = game.play(replace(command, roll=rng.randint(1, 6)) if isinstance(command, BLOWS) else command)
            if isinstance(verdict, Refusal):
                raise RuntimeError(f"{command} was chosen, and then refused: {verdict.why}")
            if game.state.outcome:
                break
    return game


def player_at(level: ComputerLevel, game: Game, seed: int = 0) -> Player:
    """The computer at a level, as a player of one game."""
    return lambda state, _: [step.command for step in plan(game.states, state.to_act or "", level, seed)]


def heedless(game: Game, seed: int = 0) -> Player:
    """The hard computer, shown the game without its mission."""
    setup = replace(game.setup, options=game.setup.options | {"mission": "none"})
    shown: list[State] = []

    def choose(state: State, _: Random) -> list[do.Command]:
        for each in game.states[len(shown) :]:
            figures = {name: replace(f, king=False) if f.king else f for name, f in each.figures.items()}
            shown.append(replace(each, setup=setup, figures=figures, held={}))
        return [step.command for step in plan(shown, state.to_act or "", "hard", seed)]

    return choose


def careless(state: State, rng: Random) -> list[do.Command]:
    """Picks at random, weighted towards fighting and closing in so that games end."""
    for figure in _up_next(state, rng):
        offered = list(candidates(state, figure))
        tickets = _tickets(state, figure, offered)
        # Testing in the order drawn picks as a draw from all the choices would, without measuring them all.
        order = sorted(range(len(offered)), key=lambda n: rng.expovariate(tickets[n]))
        if command := next((offered[n] for n in order if is_allowed(state, offered[n])), None):
            return [command]
    return [do.End()]


def greedy(state: State, rng: Random) -> list[do.Command]:
    """Takes the best that it can see this turn, and looks no further."""
    if state.phase == "assign":
        return list(queries.suggest_assignment(state, state.to_act or ""))
    if state.phase == "place":
        return careless(state, rng)
    if ruleset(state.setup).on_board:
        return [*max(_dances(state), key=lambda dance: (_worth(dance[1], state.to_act), rng.random()))[0], do.End()]
    for figure in _up_next(state, rng):
        offered = [command for command in candidates(state, figure) if not isinstance(command, do.Retreat)]
        blows = [(gain, c) for c in offered if isinstance(c, do.Attack | do.Throw) and (gain := _gain(state, c)) > 0]
        if blows:
            return [max(blows, key=lambda blow: (blow[0], rng.random()))[1]]
        steps = [c for c in offered if isinstance(c, do.Activate | do.Move) and _closing_mm(state, figure, c) > 0]
        steps.sort(key=lambda command: -_closing_mm(state, figure, command) * rng.uniform(0.8, 1))
        if command := next((step for step in steps if is_allowed(state, step)), None):
            return [command]
        if attack := next((c for c in offered if isinstance(c, do.Attack) and is_allowed(state, c)), None):
            return [attack]  # Nothing gains, and standing about would never end the game.
    return [do.End()]


def _up_next(state: State, rng: Random) -> list[str]:
    if state.active:
        return [state.active]
    figures = [f.id for f in state.figures.values() if f.player in (state.to_act, None) and not f.acted and f.on_table]
    return rng.sample(figures, len(figures))


def _tickets(state: State, figure: str, offered: list[do.Command]) -> list[float]:
    weights = {do.Attack: 30.0, do.Melee: 60.0, do.Shoot: 4.0, do.Throw: 4.0, do.Retreat: 0.3}
    here, closest = state.figures[figure].at, queries.closest_enemy(state, figure)
    there = state.figures[closest].at if closest else None

    def tickets(command: do.Command) -> float:
        if isinstance(command, do.Move) and command.to and here and there:
            return 8.0 if math.dist(command.to, there) < math.dist(here, there) else 0.3
        return weights.get(type(command), 1.0)

    return [tickets(command) for command in offered]


def _closing_mm(state: State, figure: str, command: do.Command) -> float:
    if not isinstance(command, do.Move):
        return math.inf
    there = state.figures[queries.closest_enemy(state, figure) or figure].at or (0, 0)
    return math.dist(state.figures[figure].at or there, there) - math.dist(command.to or there, there)


def _dances(state: State) -> Iterator[tuple[list[do.Command], State]]:
    """Every move, throw, and move with a throw, each with where it leads."""
    for command in candidates(state):
        verdict = decide(state, command)
        if isinstance(verdict, Action) and not isinstance(command, do.End):
            later = after(state, verdict)
            yield [command], later
            yield from (([command, *rest], last) for rest, last in _dances(later))


def _worth(state: State, player: str | None) -> float:
    """A side's strength less its enemies'. A figure is worth its cost, by the share of it that is left."""
    total = 0.0
    for owner in state.setup.players:
        for figure in standing(state, owner.name):
            if figure.falls_at:
                fresh = (figure.endurance or 1) / (figure.full_endurance or 1)
                worth = queries.creature_of(state, figure).cost * (
                    1 + (1 - figure.damage / figure.falls_at) * fresh * 3
                )
            else:
                worth = FALL_WORTH + (figure.endurance or 0)
            total += worth if owner.name == player else -worth
    return total


def _gain(state: State, command: do.Attack | do.Throw) -> float:
    """What a blow is expected to be worth, or 0 if it is not allowed."""
    worths = []
    for trial in [replace(command, roll=roll) for roll in (6, 1)] if isinstance(command, do.Attack) else [command]:
        verdict = decide(state, trial)
        if isinstance(verdict, Refusal):
            return 0.0
        worths.append(_worth(after(state, verdict), state.to_act))
    hit = queries.odds(state, command).hit if len(set(worths)) > 1 else 1.0
    return hit * worths[0] + (1 - hit) * worths[-1] - _worth(state, state.to_act)
