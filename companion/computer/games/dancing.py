"""Dizzy Dancing: a turn is small enough to list, so the computer searches, with the rules as its move generator."""

import math
from collections.abc import Iterator
from typing import get_args

from companion.computer.mind import RECKLESS_ROUNDS, Decision, Mind
from companion.rules import Edge, Facing, State, name_of, options
from companion.rules import commands as do
from companion.rules.queries import candidates, cell_of, unplaced

Dance = tuple[tuple[do.Command, ...], State]  # A turn's commands, without its `End`, and where they lead.

CLOCKWISE = ((0, 1), (1, 0), (0, -1), (-1, 0))  # From north, as facings and edges are listed.

STANDING_WORTH = 8.0  # In points of endurance: what a dancer is worth for being on its feet at all.
WIN = 1000.0
PULL = 0.2  # For each square between a dancer and the nearest enemy.
FOLLOW_UP = 0.6  # The share of a throw in the turn after next that is counted, since the enemy may prevent it.
DEEP_DANCES = 4  # So many of the best dances are searched a turn further.
MOST_DANCES = 60  # On a crowded board, only so many of the best-looking dances have their replies searched.
GIVE_UP_ROUNDS = 2 * RECKLESS_ROUNDS  # Tiles can jam. After this long without a throw it passes, which ends the dance.


def think(mind: Mind, state: State) -> Iterator[Decision]:
    """The placing of one tile, or the rest of a turn."""
    if state.phase == "place":
        yield _lay(mind, state)
        return
    commands, later = _choose(mind, state)
    reason = _why(mind, state, commands, later)
    yield from (Decision(command, reason) for command in commands)
    if not later.outcome:
        yield Decision(do.End(), reason if not commands else "")


def _choose(mind: Mind, state: State) -> Dance:
    luck = mind.luck(state, state.active)
    dances = [*_dances(mind, state), ((), state)]
    values = [_worth(later, mind.player) for _, later in dances]
    if max(values) >= WIN:
        return dances[values.index(max(values))]
    if mind.quiet_rounds >= GIVE_UP_ROUNDS and max(values) <= values[-1]:
        return dances[-1]
    if luck.random() >= mind.level.attention:  # It sees no further than a gentle throw that does its own side no harm.
        fine = [n for n, value in enumerate(values[:-1]) if value >= values[-1]]
        throws = [n for n in fine if values[n] > values[-1]]
        if throws:
            return dances[min(throws, key=lambda n: values[n] + luck.random())]
    shake = mind.level.noise + 4 * PULL * mind.restlessness + 1e-3
    scores = [
        value - PULL * (_apart(later, mind.player) + (not commands)) + shake * luck.random()
        for value, (commands, later) in zip(values, dances, strict=True)
    ]
    order = sorted(range(len(dances)), key=lambda n: -scores[n])
    if not (mind.level.plans and mind.caution):
        return dances[order[0]]

    # Alpha-beta over the enemy's reply: a dance is dropped as soon as one reply shows it to be out of the running.
    kept: list[tuple[float, int, State]] = []
    killers: list[tuple[do.Command, ...]] = []
    for n in order[:MOST_DANCES]:
        floor = kept[-1][0] if len(kept) == DEEP_DANCES else -math.inf
        if scores[n] <= floor:
            break
        loss, replied = _worst_reply(mind, dances[n][1], (scores[n] - floor) / mind.caution, killers)
        kept = sorted([*kept, (scores[n] - mind.caution * loss, n, replied)], key=lambda each: -each[0])[:DEEP_DANCES]
    _, best, _ = max(kept, key=lambda each: each[0] + FOLLOW_UP * _best_gain(mind, each[2]))
    return dances[best]


def _dances(mind: Mind, state: State) -> Iterator[Dance]:
    """Every move, throw, and move with a throw."""
    for command in candidates(state, state.active):
        if not isinstance(command, do.End) and (later := mind.outcome(state, command)):
            yield (command,), later
            if not isinstance(command, do.Throw):
                yield from (((command, *rest), last) for rest, last in _dances(mind, later))


def _worst_reply(mind: Mind, state: State, enough: float, killers: list[tuple[do.Command, ...]]) -> tuple[float, State]:
    """The most that the next player can take away, and the state then. It stops looking once that is `enough`."""
    theirs = None if state.outcome else mind.outcome(state, do.End())
    if theirs is None or theirs.outcome:
        return (WIN if theirs and _worth(theirs, mind.player) < 0 else 0.0), theirs or state

    def replies() -> Iterator[Dance]:
        for killer in killers[-3:]:  # What refuted one dance often refutes the next.
            later: State | None = theirs
            for command in killer:
                later = later and mind.outcome(later, command)
            if later:
                yield killer, later
        yield from _dances(mind, theirs)

    before, worst = _worth(state, mind.player), (0.0, theirs)
    refutation: tuple[do.Command, ...] = ()
    for commands, later in replies():
        if isinstance(commands[-1], do.Throw) and (loss := before - _worth(later, mind.player)) > worst[0]:
            worst, refutation = (loss, later), commands
            if loss >= enough:
                break
    if refutation and refutation not in killers[-3:]:
        killers.append(refutation)
    return worst


def _best_gain(mind: Mind, replied: State) -> float:
    """The best throw that is set up for the computer's next turn."""
    mine = None if replied.outcome else mind.outcome(replied, do.End())
    if mine is None or mine.to_act != mind.player:
        return 0.0
    before = _worth(mine, mind.player)
    throws = (later for commands, later in _dances(mind, mine) if isinstance(commands[-1], do.Throw))
    return min(WIN / 10, max([0.0, *(_worth(later, mind.player) - before for later in throws)]))


def _worth(state: State, player: str) -> float:
    """A side's endurance less its enemies'."""
    if state.outcome:
        return 0.0 if state.outcome.winner is None else WIN if state.outcome.winner == player else -WIN
    return sum(
        (STANDING_WORTH + (tile.endurance or 0)) * (1 if tile.player == player else -1)
        for tile in state.figures.values()
        if tile.player and tile.state == "standing"
    )


def _apart(state: State, player: str) -> int:
    """The fewest steps between one of a side's dancers and an enemy."""
    tiles = [
        (t.player, cell_of(t.square)) for t in state.figures.values() if t.player and t.square and t.state == "standing"
    ]
    mine, theirs = ([cell for owner, cell in tiles if (owner == player) == own] for own in (True, False))
    return min((abs(x - u) + abs(y - v) for x, y in mine for u, v in theirs), default=0)


def _why(mind: Mind, state: State, commands: tuple[do.Command, ...], later: State) -> str:
    if later.outcome and later.outcome.winner == mind.player:
        return "That wins the game."
    if not commands:
        return "You have made your throw." if state.thrown else "Any move would make things worse."
    hurt = [tile for tile in later.figures.values() if tile.endurance != state.figures[tile.id].endurance]
    foes = [tile for tile in hurt if tile.player != mind.player]
    if fallen := [tile for tile in foes if tile.state != "standing"]:
        return f"That makes {name_of(state, fallen[0].id)} faint."
    taken = sum((state.figures[tile.id].endurance or 0) - (tile.endurance or 0) for tile in foes)
    if taken:
        return f"{'The train' if len(hurt) > 1 else 'The throw'} takes {taken} energy from the other side."
    closer = _apart(later, mind.player) < _apart(state, mind.player)
    return "It gets closer, for a catch next turn." if closer else "That gives the other side no good throw."


def _lay(mind: Mind, state: State) -> Decision:
    """Catches should point on to the board, and caughts off it. Whose faces are down is all that it knows."""
    tile = unplaced(state, mind.player)[0]
    luck, (columns, rows) = mind.luck(state, tile.id), options.board_size(state.setup)
    owners = {cell_of(other.square): other.player for other in state.figures.values() if other.square}

    def score(command: do.Command) -> float:
        assert isinstance(command, do.Lay)
        (x, y), total = cell_of(command.square), luck.random() * (0.5 + 4 * mind.level.noise)
        for marks, sign in ((tile.catches, 1.0), (tile.caughts, -1.0)):
            for edge in marks:
                east, north = CLOCKWISE[(get_args(Facing).index(command.facing) + get_args(Edge).index(edge)) % 4]
                cell = x + east, y + north
                if 0 <= cell[0] < columns and 0 <= cell[1] < rows and owners.get(cell) != mind.player:
                    total += sign * (2 if cell in owners else 1)
        return total

    return Decision(
        max(candidates(state, tile.id), key=score), "There its X faces the middle, and its O is hard to reach."
    )
