"""What a player may do now. Where positions are continuous, a sample of it."""

import math
from collections.abc import Iterator
from itertools import islice

from companion.rules import commands as do
from companion.rules import options
from companion.rules.common.measures import TOUCH_MM, closest_enemy, doubt, enemies
from companion.rules.engine import decide
from companion.rules.games.dizzy import board, dancing, throws
from companion.rules.games.dizzy_indignity.costs import affordable_mm
from companion.rules.games.indignity.moving import has_left
from companion.rules.games.skirmish import reach as sliding
from companion.rules.geometry.bodies import around, bearing_rad, body, rounded
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.model.verdicts import Refusal
from companion.rules.spelling import key
from companion.rules.start.layout import edge_spots

HEADINGS = 6  # Moves are sampled in this many directions, the first of them at the closest enemy.
PLACES_OFFERED = 6
SIDES: tuple[do.Side, ...] = ("left", "right")
SPINS: tuple[do.Spin, ...] = ("cw", "ccw")


def choices(state: State, figure_id: str | None = None) -> list[do.Command]:
    """Commands that will not be refused: for one figure, or for all and then `End`.

    An attack that needs a die is listed without its roll. Nothing is listed while dice are due.
    """
    return [command for command in candidates(state, figure_id) if is_allowed(state, command)]


def is_allowed(state: State, command: do.Command) -> bool:
    """Whether a command is legal, given any roll that it needs."""
    verdict = decide(state, command)
    return not isinstance(verdict, Refusal) or verdict.cause == "needs_roll"


def candidates(state: State, figure_id: str | None = None) -> Iterator[do.Command]:
    """The commands that `choices` tries. Some of them may be refused."""
    if state.phase in ("roll", "over"):
        return
    for figure in [state.figures[figure_id]] if figure_id else state.figures.values():
        if state.phase == "place":
            yield from _placings(state, figure)
        elif state.phase == "assign" and figure.die is None:
            yield from (do.Assign(figure.id, die) for die in sorted(set(state.dice.get(figure.player or "", ()))))
        elif state.phase == "act" and figure.player == state.to_act and figure.state == "standing":
            yield from _doings(state, figure)
    if state.phase == "act" and figure_id is None:
        yield do.End()


def _placings(state: State, figure: Figure) -> Iterator[do.Command]:
    if state.setup.game == "dizzy":
        if figure in dancing.unplaced(state, state.to_act):
            free = [square for square in board.squares(state.setup) if square not in board.occupants(state)]
            yield from (do.Lay(figure.id, square, facing) for square in free for facing in board.FACINGS)
    elif figure.at is None and figure.player == state.to_act:
        placings = (do.Place(figure.id, spot) for spot in edge_spots(state.setup, state.field, figure))
        yield from islice((placing for placing in placings if is_allowed(state, placing)), PLACES_OFFERED)


def _doings(state: State, figure: Figure) -> Iterator[do.Command]:
    if state.setup.game == "dizzy":
        yield from _dances(state, figure)
    elif options.uses_dice(state.setup) and state.active != figure.id:
        if state.active is None and not figure.acted:
            yield do.Activate(figure.id)
    elif state.setup.game == "skirmish":
        yield from _skirmishes(state, figure) if state.actions_left else ()
    elif state.actions_left or not figure.acted:
        yield from _indignities(state, figure)


def _dances(state: State, tile: Figure) -> Iterator[do.Command]:
    if state.thrown or state.active not in (None, tile.id):
        return
    if state.active is None:
        yield do.Step(tile.id)
        for side in SIDES:
            yield from (do.Turn(tile.id, side), do.Step(tile.id, side, "before"), do.Step(tile.id, side, "after"))
    spins = SPINS[:1] if throws.throws_straight(tile) else throws.spins(state, tile)
    for target in board.caught_by(state, tile):
        yield from (do.Throw(tile.id, target.id, spin, n + 1) for spin in spins for n in range(tile.throw_range))


def _indignities(state: State, figure: Figure) -> Iterator[do.Command]:
    allowance_mm = affordable_mm(state, figure)
    for enemy in enemies(state, figure):
        if not figure.at or body(figure).is_within(body(enemy), allowance_mm + TOUCH_MM + doubt(state).slack_mm()):
            yield do.Attack((figure.id,), enemy.id)
            yield from (do.Throw(figure.id, enemy.id, spin, n + 1) for spin in SPINS for n in range(figure.throw_range))
    if figure.at:
        spots = _spots(state, figure, [allowance_mm, allowance_mm / 2] if allowance_mm >= TOUCH_MM else [])
        yield from (do.Move(figure.id, spot) for spot in spots if not has_left(state, spot, 0.0))
    else:
        yield do.Move(figure.id)
    yield do.Retreat(figure.id)


def _skirmishes(state: State, figure: Figure) -> Iterator[do.Command]:
    increment_mm = options.number(state.setup, "increment")
    range_mm = state.actions_left * increment_mm
    for enemy in enemies(state, figure):
        if not figure.at or body(figure).is_within(body(enemy), TOUCH_MM + doubt(state).slack_mm()):
            yield do.Melee(figure.id, enemy.id)
        elif body(figure).is_within(body(enemy), range_mm + TOUCH_MM):
            yield do.Move(figure.id, sliding.contact(figure, enemy))
        yield do.Shoot(figure.id, enemy.id)
    for ability in figure.abilities:
        if figure.at and key(ability.name) == "teleport":
            leaps = [sliding.contact(figure, enemy) for enemy in enemies(state, figure)]
            yield from (do.Use(figure.id, ability.name, to) for to in (*leaps, *_spots(state, figure, [range_mm])))
        else:
            yield do.Use(figure.id, ability.name)
    if figure.at:
        yield from (do.Move(figure.id, spot) for spot in _spots(state, figure, sorted({increment_mm, range_mm})))
    else:
        yield from (do.Move(figure.id, actions=n + 1) for n in range(state.actions_left))


def _spots(state: State, figure: Figure, lengths_mm: list[float]) -> Iterator[Point]:
    here, closest = body(figure).at, closest_enemy(state, figure.id)
    ahead = bearing_rad(here, body(state.figures[closest]).at) if closest else 0.0
    for length_mm in lengths_mm:
        # Stopping a hair short keeps the rounded point within the length.
        yield from (rounded(around(here, length_mm - 0.01, ahead + math.tau * n / HEADINGS)) for n in range(HEADINGS))
