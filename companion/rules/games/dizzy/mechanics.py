"""Dizzy Dancing, as the engine sees it."""

from collections.abc import Callable, Iterator
from typing import ClassVar

from msgspec.structs import replace

from companion.rules import commands as do
from companion.rules.common.measures import standing
from companion.rules.content import Content, as_tile
from companion.rules.games.dizzy import board, dancing, throws
from companion.rules.games.dizzy.train import Train
from companion.rules.games.shared import EVERY_GAME
from companion.rules.mechanics import Handlers, Mechanics, Strength, Unit
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.model.verdicts import Problem
from companion.rules.start.deployment import TILES_A_PLAYER, army_of

SIDES: tuple[do.Side, ...] = ("left", "right")


class Dizzy(Mechanics):
    """Tiles are laid face down on a board, and then step, turn and throw one another."""

    handlers: ClassVar[Handlers] = {
        **EVERY_GAME,
        do.Lay: dancing.lay,
        do.Turn: dancing.turn,
        do.Step: dancing.step,
        do.Throw: throws.throw,
        do.Stop: lambda draft, _: dancing.stop(draft),
    }

    def ready_made(self, content: Content) -> dict[str, tuple[Figure, ...]]:
        return {
            name: tuple(as_tile(content.characters[each], "", None) for each in dict.fromkeys(team))
            for name, team in content.teams.items()
            if all(each in content.characters for each in team)
        }

    def completer(self, setup: Setup) -> Callable[[Figure], Figure]:
        return lambda tile: replace(
            tile,
            full_endurance=tile.full_endurance or tile.endurance,
            facing=tile.facing or ("north" if tile.square else None),
        )

    def problems(self, setup: Setup) -> Iterator[Problem]:
        if len(setup.figures) > (room := len(board.squares(setup))):
            yield Problem(f"The board has only {room} squares for {len(setup.figures)} tiles. Choose a larger one.")
        taken = set()
        for tile in setup.figures:
            if tile.square and tile.square in taken:
                yield Problem(f"Two tiles lie on {tile.square}. Move one.", tile.id)
            taken.add(tile.square)
        for player in () if setup.anywhere else setup.players:
            if len(army_of(setup, player.name)) < TILES_A_PLAYER:
                yield Problem(f"{player.name} needs at least {TILES_A_PLAYER} dancers.")

    def lay_out(self, setup: Setup) -> Setup:
        """Players fill the board from the south and the north, facing each other. Props go in the middle."""
        free = [square for square in board.squares(setup) if square not in {tile.square for tile in setup.figures}]
        seats = [player.name for player in setup.players]
        laid = {}
        for tile in sorted(setup.figures, key=lambda tile: tile.player is None):
            if tile.square is None and free:
                north = tile.player in seats[1::2]
                square = free.pop(len(free) // 2 if tile.player is None else -1 if north else 0)
                laid[tile.id] = replace(tile, square=square, facing="south" if north else "north")
        return replace(setup, figures=tuple(laid.get(tile.id, tile) for tile in setup.figures))

    def await_placing(self, draft: Draft, last: str | None) -> None:
        dancing.carry_on(draft, last)

    def begin(self, draft: Draft) -> None:
        self.await_placing(draft, draft.state.first)
        dancing.stop_if_stuck(draft)

    def after_command(self, draft: Draft) -> None:
        dancing.stop_if_stuck(draft)

    def to_place(self, state: State) -> list[Figure]:
        return dancing.unplaced(state, state.to_act)

    def placings(self, state: State, figure: Figure) -> Iterator[do.Command]:
        if figure in self.to_place(state):
            free = [square for square in board.squares(state.setup) if square not in board.occupants(state)]
            yield from (do.Lay(figure.id, square, facing) for square in free for facing in board.FACINGS)

    def doings(self, state: State, figure: Figure) -> Iterator[do.Command]:
        if state.thrown or state.active not in (None, figure.id):
            return
        if state.active is None:
            yield do.Step(figure.id)
            for side in SIDES:
                yield do.Turn(figure.id, side)
                yield from (do.Step(figure.id, side, "before"), do.Step(figure.id, side, "after"))
        spins = self.spins(state, figure)
        for target in board.caught_by(state, figure):
            yield from (
                do.Throw(figure.id, target.id, spin, n + 1) for spin in spins for n in range(figure.throw_range)
            )

    def queue(self, state: State) -> tuple[str, ...]:
        tiles = [] if state.thrown else [tile.id for tile in standing(state, state.to_act)]
        return tuple(tile for tile in tiles if state.active in (None, tile))

    def strength(self, state: State, army: list[Figure]) -> Strength:
        left = sum(tile.endurance or 0 for tile in army if tile.state == "standing")
        return Strength(left, sum(tile.full_endurance or 0 for tile in army), "energy")

    def unit(self, state: State, player: str) -> Unit:
        return Unit("square", 0.0)

    def spins(self, state: State, thrower: Figure) -> tuple[do.Spin, ...]:
        return ("cw",) if throws.throws_straight(thrower) else throws.spins(state, thrower)

    def preview_throw(self, state: State, throw: do.Throw) -> list[Train]:
        return throws.preview(state, throw)
