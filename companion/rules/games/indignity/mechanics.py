"""Indignity, plain or dizzy, as the engine sees it."""

import math
from collections.abc import Callable, Iterator
from typing import ClassVar

from companion.rules import commands as do
from companion.rules import options
from companion.rules.common.measures import TOUCH_MM, doubt, enemies
from companion.rules.common.missions import worth
from companion.rules.content import Content
from companion.rules.games.dizzy.train import Train
from companion.rules.games.dizzy_indignity import throws
from companion.rules.games.dizzy_indignity.costs import affordable_mm
from companion.rules.games.indignity import attacking, moving, reach
from companion.rules.games.indignity.fingers import finger_in_use, finger_of
from companion.rules.games.indignity.moving import has_left
from companion.rules.games.shared import ON_A_TABLE, TableMechanics, spots_around
from companion.rules.geometry.bodies import body, is_inside
from companion.rules.mechanics import Handlers, Strength, Survey, Unit
from companion.rules.model.reducer import without_last_move
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Problem
from companion.rules.spelling import counted, keyword, spoken_fingers
from companion.rules.start import layout
from companion.rules.start.defaults import as_creature, known_creatures
from companion.rules.start.deployment import army_cost, army_of
from companion.rules.text.naming import kind_name


class Indignity(TableMechanics):
    """Folded creatures deploy outside a ring, move by fingers and crumple one another."""

    handlers: ClassVar[Handlers] = {
        **ON_A_TABLE,
        do.Move: moving.move,
        do.Adjust: moving.move,
        do.MoveGroup: moving.move_group,
        do.Retreat: moving.retreat,
        do.Attack: attacking.attack,
        do.Throw: throws.throw,
    }

    def ready_made(self, content: Content) -> dict[str, tuple[Figure, ...]]:
        return {name: tuple(Figure("", None, kind) for kind in kinds) for name, kinds in content.armies.items()}

    def completer(self, setup: Setup) -> Callable[[Figure], Figure]:
        creatures = known_creatures(setup)
        return lambda figure: as_creature(setup, figure, creatures[keyword(figure.kind)])

    def problems(self, setup: Setup) -> Iterator[Problem]:
        measured, mission = options.uses_positions(setup), options.mission(setup)
        if mission == "pond" and not measured:
            yield Problem("Hold the pond needs to know where the figures are. Play by camera or on the screen.")
        for player in setup.players:
            army, points = army_of(setup, player.name), options.points_of(setup, player.name)
            if mission == "king" and army and (kings := sum(figure.king for figure in army)) != 1:
                has = f"{kings} kings" if kings else "no king"
                yield Problem(f"{player.name}'s army has {has}. Choose just one figure to be its king.")
            if measured and not player.finger_mm:
                yield Problem(f"{player.name}'s finger is not known. Measure it, or type its length.")
            if not setup.anywhere and (cost := army_cost(setup, player.name)) > points:
                yield Problem(f"{player.name}'s army costs {cost} points, and {points:g} is the most. Take some away.")
        for figure in setup.figures if measured else ():
            if why := _misplaced(setup, figure):
                yield Problem(f"{figure.player}'s {kind_name(figure.kind)} {why}", figure.id)

    def lay_out(self, setup: Setup) -> Setup:
        return layout.on_table(setup, layout.round_ring)

    def doings(self, state: State, figure: Figure) -> Iterator[do.Command]:
        if figure.acted and not state.actions_left:
            return
        allowance_mm = affordable_mm(state, figure)
        for enemy in enemies(state, figure):
            if not figure.at or body(figure).is_within(body(enemy), allowance_mm + TOUCH_MM + doubt(state).slack_mm()):
                yield do.Attack((figure.id,), enemy.id)
                for spin in self.spins(state, figure):
                    yield from (do.Throw(figure.id, enemy.id, spin, n + 1) for n in range(figure.throw_range))
        if figure.at:
            spots = spots_around(state, figure, [allowance_mm, allowance_mm / 2] if allowance_mm >= TOUCH_MM else [])
            yield from (do.Move(figure.id, spot) for spot in spots if not has_left(state, spot, 0.0))
        else:
            yield do.Move(figure.id)
        yield do.Retreat(figure.id)

    def survey(self, state: State, figure: Figure) -> Survey:
        if not options.uses_dice(state.setup):  # A move may be made afresh, from where it began.
            state = without_last_move(state, figure.id)
        return reach.survey(state, state.figures[figure.id])

    def allowance_mm(self, state: State, figure: Figure) -> float:
        return affordable_mm(state, figure)

    def unit(self, state: State, player: str) -> Unit:
        return Unit("finger", finger_of(state, player)[0])

    def strength(self, state: State, army: list[Figure]) -> Strength:
        costs = [(worth(state, figure), figure.state == "standing") for figure in army]
        return Strength(sum(cost for cost, stays in costs if stays), sum(cost for cost, _ in costs), "points")

    def preview_throw(self, state: State, throw: do.Throw) -> list[Train]:
        return throws.preview(state, throw)


def _misplaced(setup: Setup, figure: Figure) -> str | None:
    if figure.at is None:
        return "has no place on the table. Put it down."
    if setup.anywhere:
        return None
    fingers, tolerance_mm = options.number(setup, "deploy"), options.number(setup, "tolerance")
    short_mm = fingers * finger_in_use(setup, figure.player)[0] - math.hypot(*figure.at)
    if short_mm > tolerance_mm:
        back = spoken_fingers(short_mm / finger_in_use(setup, figure.player)[0])
        return f"must start {counted(fingers, 'finger')} from the middle. Move it back {back}."
    if math.hypot(*figure.at) > options.number(setup, "bounds") or not is_inside(setup.field, figure.at, tolerance_mm):
        return "is off the field. Move it in."
    return None
