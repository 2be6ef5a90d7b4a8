"""Full armies, and players who ask little of the rules."""

import math
from collections.abc import Iterator, Sequence
from random import Random
from typing import Any, cast

from msgspec.structs import replace

from benchmarks.players import greedy
from benchmarks.sloppy.hands import Habits, between, step
from companion.play.recorder import unwrap
from companion.rules import Action, Figure, Game, Player, Setup, State, options
from companion.rules import commands as do
from companion.rules.content import army_figures, built_in, roster_figures
from companion.rules.queries import (
    body,
    creature_of,
    dice_due,
    enemies,
    finger_of,
    full_move_mm,
    gap_mm,
    standing,
    survives,
)

POINTS = 30
FIELD = ((-650.0, -420.0), (650.0, -420.0), (650.0, 420.0), (-650.0, 420.0))
SQUARE_FIELD = ((-550.0, -550.0), (550.0, -550.0), (550.0, 550.0), (-550.0, 550.0))
SKIRMISH_FIELD = ((-300.0, -200.0), (300.0, -200.0), (300.0, 200.0), (-300.0, 200.0))
STANDING_MM = 28  # A figure this near to its target attacks without moving.
LEAST_MOVE_MM = 12
FULL_STRETCH = 0.3  # Of the moves. They use the whole allowance.
THROWS = 0.3  # Of the blows in Dizzy Indignity.
RASH = 0.05  # The chance that a figure would make an attack that is the end of it.
PATIENT_ROUNDS = 12  # After these it always would, so that every game ends.


def setup_of(kind: str, rng: Random) -> Setup:
    """Armies of the full thirty points, about a third of them in frogs; or ten fighters a side."""
    content, names = built_in(), ("red", "blue", "green")[: 3 if kind == "three-players" else 2]
    players = tuple(Player(name, rng.randint(70, 90)) for name in names)
    if kind == "skirmish":
        rosters = [rng.choice(list(content.rosters.values())) for _ in names]
        teams = [roster_figures(name, rng.choices(roster, k=10)) for name, roster in zip(names, rosters, strict=True)]
        rows = zip(teams, (-150.0, 150.0), strict=True)
        figures = [replace(f, at=(n * 55.0 - 250, y)) for team, y in rows for n, f in enumerate(team)]
        return Setup("skirmish", players, tuple(figures), field=SKIRMISH_FIELD, anywhere=True)
    figures = []
    for seat, name in enumerate(names):
        army: list[str] = []
        while (left := POINTS - sum(content.creatures[each].cost for each in army)) > 0:
            dear = [each for each, creature in content.creatures.items() if 1 < creature.cost <= left]
            army.append(rng.choice(dear) if dear and left > POINTS / 3 else "frog")
        figures += _deployed(army_figures(name, army), math.tau * seat / len(names))
    game = cast(Any, "dizzy-indignity" if kind == "dizzy-indignity" else "indignity")
    field = SQUARE_FIELD if len(names) > 2 else FIELD
    return Setup(game, players, tuple(figures), field=field, anywhere=True)


def _deployed(army: Sequence[Figure], bearing_rad: float) -> Iterator[Figure]:
    """Folds in front and frogs behind, on arcs about the middle."""
    for is_frog, radius_mm, apart_mm in ((False, 340, 125), (True, 450, 42)):
        row = [figure for figure in army if (figure.kind == "frog") == is_frog]
        for number, figure in enumerate(row):
            angle_rad = bearing_rad + (number - (len(row) - 1) / 2) * apart_mm / radius_mm
            yield replace(figure, at=(round(radius_mm * math.cos(angle_rad)), round(radius_mm * math.sin(angle_rad))))


def quick_turn(game: Game, rng: Random, habits: Habits) -> Iterator[Action]:
    """A turn of Indignity by a player who attacks what is nearest, or else advances. It asks little of the rules."""
    figures, acted = standing(game.state, game.state.to_act), False
    for name in rng.sample([figure.id for figure in figures], len(figures)):
        if game.state.outcome or (acted and rng.random() < habits.idle):
            continue
        verdicts = (game.decide(command) for command in _ideas(game.state, game.state.figures[name], rng))
        if action := next((verdict for verdict in verdicts if isinstance(verdict, Action)), None):
            acted = True
            yield action
    if not game.state.outcome:
        yield cast(Action, game.decide(do.End()))


def _ideas(state: State, figure: Figure, rng: Random) -> Iterator[do.Command]:
    foes = sorted(enemies(state, figure), key=lambda foe: gap_mm(figure, foe))
    allowance_mm = full_move_mm(state, figure)
    rash = rng.random() < RASH or state.round > PATIENT_ROUNDS
    prey = [foe for foe in foes if rash or survives(state, figure, foe)]
    for foe in (foe for foe in prey[:3] if gap_mm(figure, foe) <= allowance_mm):
        attack = do.Attack((figure.id,), foe.id)
        yield do.Seen(replace(attack, at=figure.at)) if gap_mm(figure, foe) < STANDING_MM else attack
    assert figure.at is not None
    goal = (prey or foes)[0].at or (0, 0)
    for _ in range(6):
        length_mm = allowance_mm if rng.random() < FULL_STRETCH else rng.uniform(LEAST_MOVE_MM, allowance_mm)
        aim = step(goal, rng.uniform(0, 150), rng)
        to = between(figure.at, aim, length_mm / max(math.dist(figure.at, aim), 1))
        there, half_mm = body(figure, to), finger_of(state, figure.player)[1]
        others = [other for other in state.figures.values() if other.on_table and other.id != figure.id]
        inside = all(abs(to[axis]) < max(corner[axis] for corner in state.field) - 30 for axis in (0, 1))
        if inside and not any(there.is_within(body(o), half_mm * (o.player != figure.player)) for o in others):
            yield do.Move(figure.id, to)


def _dizzy_ideas(state: State, figure: Figure, rng: Random) -> Iterator[do.Command]:
    for idea in map(unwrap, _ideas(state, figure, rng)):
        if isinstance(idea, do.Attack) and rng.random() < THROWS:
            squares = rng.randint(1, creature_of(state, figure).throw_range)
            yield do.Throw(figure.id, idea.target, rng.choice(("cw", "ccw")), squares)
        elif isinstance(idea, do.Attack):
            yield replace(idea, at=None, roll=rng.randint(1, 6))
        elif not (figure.travelled_mm or figure.attacked):
            yield idea


def dice_turn(game: Game, rng: Random) -> Iterator[Action]:
    """The next commands of a game with dice: Skirmish by the greedy player, Dizzy Indignity by the quick one."""
    state = game.state
    if state.active and options.uses_fingers(state.setup):
        figure = state.figures[state.active]
        ideas = _dizzy_ideas(state, figure, rng) if figure.state == "standing" and state.actions_left else ()
        legal = (verdict for verdict in map(game.decide, ideas) if isinstance(verdict, Action))
        yield next(legal, None) or cast(Action, game.decide(do.End()))
        return
    due = [do.Dice(name, tuple(rng.randint(1, 6) for _ in range(n))) for name, n in dice_due(game.state).items()]
    for command in due or greedy(game.state, rng):
        rolled = isinstance(command, do.Attack | do.Melee | do.Shoot)
        yield cast(Action, game.decide(replace(command, roll=rng.randint(1, 6)) if rolled else command))
