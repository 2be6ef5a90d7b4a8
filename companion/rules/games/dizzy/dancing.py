"""Placing, turning and stepping tiles, and how a dance ends."""

from companion.rules import events as ev
from companion.rules.commands import Lay, Side, Spin, Step, Turn
from companion.rules.common.measures import standing, still_playing
from companion.rules.common.turns import after_player, finish, seating
from companion.rules.games.dizzy import board
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure
from companion.rules.model.state import State

PASSES_TO_STOP = 3
SPIN_OF: dict[Side, Spin] = {"right": "cw", "left": "ccw"}


def unplaced(state: State, player: str | None) -> list[Figure]:
    """What a player may put down: their own tiles, and once those are down, any prop."""
    tiles = [tile for tile in state.figures.values() if tile.square is None]
    return [tile for tile in tiles if tile.player == player] or [tile for tile in tiles if tile.player is None]


def lay(draft: Draft, command: Lay) -> None:
    """Place a tile face down, or put right where one lies."""
    state, tile = draft.state, draft.figure(command.figure)
    placing = tile.square is None
    if placing and tile not in unplaced(state, state.to_act):
        refuse(f"It is {state.to_act}'s turn to put down one of their own tiles.", tile.id)
    if command.square not in (squares := board.squares(state.setup)):
        refuse(f"There is no square {command.square}. The board runs from a1 to {squares[-1]}.", tile.id)
    if (other := board.occupants(state).get(command.square, tile)).id != tile.id:
        refuse(f"{draft.name(other)} is already on {command.square}.", tile.id)
    draft.emit(ev.Laid(tile.id, command.square, command.facing, tile.face_down or (placing and bool(tile.player))))
    if placing:
        carry_on(draft, state.to_act)


def carry_on(draft: Draft, last: str | None) -> None:
    """Ask the next player who has a tile to place. When none has, flip them all and begin."""
    state, playing = draft.state, still_playing(draft.state)
    order = [player for player in seating(state.setup, state.first) if player in playing]
    for player in after_player(seating(state.setup, state.first), last):
        if player in playing and unplaced(state, player):
            draft.emit(ev.Awaited("place", player))
            return
    if any(tile.face_down for tile in state.figures.values()):
        draft.emit(ev.Flipped())
    draft.emit(ev.TurnBegan(order[0] if order else state.first or "", 1, 1))


def turn(draft: Draft, command: Turn) -> None:
    """Turn a tile a quarter, which fixes the way that it may throw."""
    tile = _mover(draft, command.figure)
    facing = board.turned(tile.facing or "north", command.side)
    draft.emit(ev.Turned(tile.id, command.side, facing, SPIN_OF[command.side]))


def step(draft: Draft, command: Step) -> None:
    """Step a tile on to the empty square that it faces, perhaps turning before or after."""
    tile, side = _mover(draft, command.figure), command.side
    if (side is None) != (command.when is None):
        refuse("Say both which way the tile turns, and whether before or after its step.", tile.id)
    facing = tile.facing or "north"
    if side and command.when == "before":
        facing = board.turned(facing, side)
        draft.emit(ev.Turned(tile.id, side, facing))
    square = board.neighbour(draft.state.setup, tile.square or "", facing)
    if square is None:
        refuse(f"{draft.name(tile)} cannot step off the board.", tile.id)
    if other := board.occupants(draft.state).get(square):
        refuse(f"{draft.name(tile)} cannot step on to {square}: {draft.name(other)} is there.", tile.id)
    draft.emit(ev.Stepped(tile.id, square))
    if side and command.when == "after":
        draft.emit(ev.Turned(tile.id, side, board.turned(facing, side), SPIN_OF[side]))


def stop_if_stuck(draft: Draft) -> None:
    """End the dance if nobody can throw, or nobody wants to move."""
    state = draft.state
    if state.phase != "act":
        return
    if not any(tile.catches for tile in state.figures.values() if tile.player and tile.state == "standing"):
        stop(draft, "nobody standing has a catch")
    elif state.passes >= PASSES_TO_STOP * len(still_playing(state)):
        stop(draft, "everybody passed three times")


def stop(draft: Draft, why: str = "the players agreed to stop") -> None:
    """End the dance by counting: more standing characters wins, then more endurance left."""
    teams = {player: standing(draft.state, player) for player in still_playing(draft.state)}
    counts = {player: (len(team), sum(tile.endurance or 0 for tile in team)) for player, team in teams.items()}
    best = max(counts.values(), default=(0, 0))
    leaders = [player for player, count in counts.items() if count == best]
    if len(leaders) != 1:
        finish(draft, None, f"{why}, and the teams are level", "count")
        return
    by_endurance = sum(count[0] == best[0] for count in counts.values()) > 1
    lead = "more energy left" if by_endurance else "more dancers standing"
    finish(draft, leaders[0], f"{why}, and {leaders[0]} has {lead}", "count")


def _mover(draft: Draft, tile_id: str) -> Figure:
    tile = draft.actor(tile_id)
    if draft.state.thrown:
        refuse("The move comes before the throw, not after it.", tile.id)
    if draft.state.active:
        refuse("There is only one move in a turn.", tile.id)
    return tile
