"""Throwing a tile: the track that it follows round or across the board."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Spin, Throw
from companion.rules.games.dizzy import board, train
from companion.rules.games.dizzy.board import ColumnRow
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure
from companion.rules.model.state import State
from companion.rules.spelling import counted

CLOCKWISE: tuple[ColumnRow, ...] = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
SPIN_WORDS: dict[Spin, str] = {"cw": "clockwise", "ccw": "anticlockwise"}
_COMPASS_SKILLS: dict[str, ColumnRow] = {str(facing): heading for facing, heading in board.HEADINGS.items()}


def throws_straight(tile: Figure) -> bool:
    """Whether a skill makes this tile's throws go in a line, so that their spin means nothing."""
    return tile.skill == "straight" or tile.skill in _COMPASS_SKILLS


def spins(state: State, tile: Figure) -> tuple[Spin, ...]:
    """The ways that a tile may throw now."""
    return (state.spin,) if state.spin and tile.skill != "contrary" and not throws_straight(tile) else ("cw", "ccw")


def track(state: State, thrower: Figure, target: Figure, spin: Spin) -> list[str]:
    """The loop of squares that a throw follows, from the target's own. A straight throw hops over the thrower."""
    columns, rows = options.board_size(state.setup)
    (x, y), (target_x, target_y) = board.cell_of(thrower.square or ""), board.cell_of(target.square or "")
    away = (target_x - x, target_y - y)
    if throws_straight(thrower):
        east, north = _COMPASS_SKILLS.get(thrower.skill, away)
        cells = [(target_x + n * east, target_y + n * north) for n in range(columns if east else rows)]
    else:
        start, way = CLOCKWISE.index(away), 1 if spin == "cw" else -1
        cells = [(x + dx, y + dy) for dx, dy in (CLOCKWISE[(start + way * n) % 8] for n in range(8))]
    loop = [board.square_of((column % columns, row % rows)) for column, row in cells]
    return [square for square in loop if square != thrower.square]


def preview(state: State, command: Throw) -> list[train.Train]:
    """The train after each square of a throw."""
    thrower, target = state.figures[command.figure], state.figures[command.target]
    loop, lying = track(state, thrower, target, command.spin), board.occupants(state)
    steps = train.run(target.id, [[lying[square].id] if square in lying else [] for square in loop], command.squares)
    return [
        tuple(
            train.Rider(member, _felt(state.figures[member], damage), square=loop[place])
            for member, (place, damage) in step.items()
        )
        for step in steps
    ]


def check_range(draft: Draft, thrower: Figure, squares: int) -> None:
    """Refuse a throw of no squares, or of more than the thrower's range."""
    if not 1 <= squares <= thrower.throw_range:
        most = counted(thrower.throw_range, "square" if thrower.square else "spot")
        refuse(f"{draft.name(thrower)} throws at least 1 and at most {most}, not {squares}.", thrower.id)


def throw(draft: Draft, command: Throw) -> None:
    """Throw a caught tile."""
    state, thrower, target = draft.state, draft.actor(command.figure), draft.figure(command.target)
    if state.thrown:
        refuse("There is only one throw in a turn.", thrower.id)
    if state.active not in (None, thrower.id):
        refuse(f"Only {draft.name(draft.figure(state.active or ''))} may throw, because it moved.", thrower.id)
    if target not in board.caught_by(state, thrower):
        why = f"{draft.name(thrower)} has not caught {draft.name(target)}: its X must be right next to an O."
        refuse(why, thrower.id)
    check_range(draft, thrower, command.squares)
    if command.spin not in (allowed := spins(state, thrower)):
        refuse(f"{draft.name(thrower)} must throw the way that it turned: {SPIN_WORDS[allowed[0]]}.", thrower.id)
    draft.emit(ev.Threw(thrower.id, target.id, command.spin, command.squares))
    train.land(draft, thrower.id, preview(state, command)[-1])


def _felt(tile: Figure, damage: int) -> int:
    return 0 if tile.endurance is None else damage - (tile.skill == "padded")
