"""Dice Skirmish, as the engine sees it."""

from collections.abc import Callable, Iterator
from typing import ClassVar

import shapely
from msgspec.structs import replace

from companion.rules import commands as do
from companion.rules import options
from companion.rules.common.measures import TOUCH_MM, doubt, enemies
from companion.rules.content import Content
from companion.rules.games.shared import ON_A_TABLE, TableMechanics, spots_around
from companion.rules.games.skirmish import fighting, moving, placing, reach
from companion.rules.games.skirmish.placing import have_own_edges, home_edges
from companion.rules.geometry.bodies import body, is_inside
from companion.rules.mechanics import Handlers, Strength, Survey, Unit
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Problem
from companion.rules.spelling import key
from companion.rules.start import layout
from companion.rules.start.deployment import army_of

SKIRMISH_RADIUS_MM = 12.5  # A miniature's usual base is 25 mm across.


class Skirmish(TableMechanics):
    """Any models deploy along the field's edges, and spend their dice on moving, striking and shooting."""

    handlers: ClassVar[Handlers] = {
        **ON_A_TABLE,
        do.Build: placing.build,
        do.Move: moving.move,
        do.Adjust: moving.move,
        do.Melee: fighting.attack,
        do.Shoot: fighting.attack,
        do.Use: fighting.use,
    }

    def ready_made(self, content: Content) -> dict[str, tuple[Figure, ...]]:
        return {name: roster for name, roster in content.rosters.items() if roster}

    def completer(self, setup: Setup) -> Callable[[Figure], Figure]:
        falls_at = fighting.HITS_TO_KILL[options.word(setup, "damage")]
        return lambda figure: replace(figure, radius_mm=figure.radius_mm or SKIRMISH_RADIUS_MM, falls_at=falls_at)

    def problems(self, setup: Setup) -> Iterator[Problem]:
        if setup.anywhere:
            return
        tolerance_mm = options.number(setup, "tolerance")
        placed = [figure for figure in setup.figures if figure.at]
        blocking = [body(ground) for ground in setup.terrain if ground.kind == "blocking"]
        for number, figure in enumerate(placed):
            name = f"{figure.player}'s {figure.kind or figure.id}"
            if not is_inside(setup.field, body(figure).at, tolerance_mm):
                yield Problem(f"{name} is off the field. Move it in.", figure.id)
            elif setup.field and not home_edges(setup.field, [figure], tolerance_mm):
                yield Problem(f"{name} must start within three inches of its own edge. Move it back.", figure.id)
            elif any(body(figure).overlaps(other, tolerance_mm) for other in (*blocking, *map(body, placed[:number]))):
                yield Problem(f"{name} is on top of another fighter or of a wall. Move it off.", figure.id)
        armies = [army_of(setup, player.name) for player in setup.players]
        if setup.field and not have_own_edges(setup.field, armies, tolerance_mm):
            yield Problem("Each army must start within three inches of an edge of its own.")

    def lay_out(self, setup: Setup) -> Setup:
        if options.uses_positions(setup) and not setup.field:
            setup = replace(setup, field=layout.SKIRMISH_FIELD)
        return layout.on_table(setup, layout.along_edge)

    def doings(self, state: State, figure: Figure) -> Iterator[do.Command]:
        if not state.actions_left:
            return
        increment_mm = options.number(state.setup, "increment")
        range_mm = state.actions_left * increment_mm
        for enemy in enemies(state, figure):
            if not figure.at or body(figure).is_within(body(enemy), TOUCH_MM + doubt(state).slack_mm()):
                yield do.Melee(figure.id, enemy.id)
            elif body(figure).is_within(body(enemy), range_mm + TOUCH_MM):
                yield do.Move(figure.id, reach.contact(figure, enemy))
            yield do.Shoot(figure.id, enemy.id)
        for ability in figure.abilities:
            if figure.at and key(ability.name) == "teleport":
                leaps = [reach.contact(figure, enemy) for enemy in enemies(state, figure)]
                yield from (
                    do.Use(figure.id, ability.name, to) for to in (*leaps, *spots_around(state, figure, [range_mm]))
                )
            else:
                yield do.Use(figure.id, ability.name)
        if figure.at:
            yield from (
                do.Move(figure.id, spot) for spot in spots_around(state, figure, sorted({increment_mm, range_mm}))
            )
        else:
            yield from (do.Move(figure.id, actions=n + 1) for n in range(state.actions_left))

    def survey(self, state: State, figure: Figure) -> Survey:
        return reach.region(state, figure), shapely.Polygon(), reach.targets(state, figure)

    def allowance_mm(self, state: State, figure: Figure) -> float:
        return reach.actions_of(state, figure) * options.number(state.setup, "increment")

    def strength(self, state: State, army: list[Figure]) -> Strength:
        return Strength(sum(figure.on_table for figure in army), len(army), "fighters")

    def unit(self, state: State, player: str) -> Unit:
        return Unit("step", options.number(state.setup, "increment"))
