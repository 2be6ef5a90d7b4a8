"""What the computer says of its own moves, and how a hint words a move for somebody else."""

from collections.abc import Sequence

from msgspec.structs import replace

from companion.computer import directions
from companion.rules import Point, State, options, ruleset
from companion.rules import commands as do
from companion.rules.queries import TOUCH_MM, dice_secret, gap_mm, spins
from companion.rules.spelling import counted, sentence

_ATTACKS = {
    "frog": "jumps on",
    "crane": "pecks",
    "tiger": "bites",
    "flapping_crane": "swoops on",
    "giant_crab": "pinches",
}
_SPINS = {"cw": "clockwise", "ccw": "anticlockwise"}


def announcement(state: State, player: str, command: do.Command, by_hand: bool) -> str:
    """Such as "My tiger bites your frog." With `by_hand`, it also says what the hands must do. It keeps its secrets."""

    def called(figure_id: str) -> str:
        is_by_ear = by_hand and state.phase == "act"
        return (
            directions.singled_out(state, [figure_id], player)
            if is_by_ear
            else directions.called(state, figure_id, player)
        )

    match command:
        case do.Move() if by_hand:
            return march(state, player, [command])
        case do.Place() | do.Turn() | do.Step() | do.Lay() if by_hand:
            return sentence(_order(state, command, called(command.figure)))
        case do.Move():
            return sentence(f"{called(command.figure)} moves.")
        case do.Turn() | do.Step():
            return sentence(f"{called(command.figure)} {_dance(command, 's')}.")
        case do.Attack(figures=(name, *_)):
            deed = f"{called(name)} {_ATTACKS.get(state.figures[name].kind, 'attacks')} {called(command.target)}."
        case do.Throw(figure=name):
            deed = f"{called(name)} throws {called(command.target)} {_throw(state, command)}."
        case do.Melee() | do.Shoot():
            verb = "attacks" if isinstance(command, do.Melee) else "shoots at"
            return sentence(f"{called(command.figure)} {verb} {called(command.target)}.")
        case do.Use():
            hands = f" {march(state, player, [do.Move(command.figure, command.to)])}" if by_hand and command.to else ""
            return sentence(f"{called(command.figure)} uses {command.ability}.{hands}")
        case do.Assign() if not dice_secret(state):
            return sentence(f"{called(command.figure)} gets a {command.die}.")
        case do.Concede():
            return "I give up."
        case _:
            return ""
    figure, target = state.figures[name], state.figures[command.target]
    must_walk = by_hand and figure.at and gap_mm(figure, target) > TOUCH_MM
    return sentence(deed) + (" Move it up until they touch." if must_walk else "")


def march(state: State, player: str, moves: Sequence[do.Move]) -> str:
    """Such as "Move my 3 frogs, 2 fingers towards your tiger.", for figures of one kind that go the same way."""
    names = [move.figure for move in moves]
    start, end = _centre([state.figures[name].at for name in names]), _centre([move.to for move in moves])
    return f"Move {directions.singled_out(state, names, player)}, {directions.way(state, names, start, end, player)}."


def redirection(state: State, player: str, figure_id: str, lies: Point, ring: Point) -> str:
    """Which way to go, after a hand has set a figure down too far from its spot."""
    name = directions.called(state, figure_id, player)
    return f"Not quite. Move {name} {directions.way(state, [figure_id], lies, ring, player)}."


def _centre(points: Sequence[Point | None]) -> Point:
    centre = sum(complex(*point) for point in points if point) / len(points)
    return centre.real, centre.imag


def advice(state: State, player: str, command: do.Command) -> str:
    """Such as "Attack blue's frog with your tiger."."""

    def called(figure_id: str) -> str:
        return directions.called(state, figure_id, player, "your", None)

    match command:
        case do.Move() | do.Place() | do.Turn() | do.Step() | do.Lay():
            return sentence(_order(state, command, called(command.figure)))
        case do.Attack():
            return f"Attack {called(command.target)} with {called(command.figures[0])}."
        case do.Melee() | do.Shoot():
            verb = "Attack" if isinstance(command, do.Melee) else "Shoot"
            return f"{verb} {called(command.target)} with {called(command.figure)}."
        case do.Throw():
            return f"With {called(command.figure)}, throw {called(command.target)} {_throw(state, command)}."
        case do.Use():
            return f"Use {command.ability} with {called(command.figure)}{', to the ring' if command.to else ''}."
        case do.Assign():
            return f"Give {called(command.figure)} a {command.die}."
        case do.Activate():
            return f"Pick {called(command.figure)}."
        case do.Concede():
            return "Give up."
    return "End its turn." if options.uses_dice(state.setup) else "End your turn."


def _order(state: State, command: do.Move | do.Place | do.Turn | do.Step | do.Lay, name: str) -> str:
    match command:
        case do.Move():
            return f"Move {name} to the ring."
        case do.Place():
            return f"Put {name} on the ring."
        case do.Lay():
            side = ", face down" if state.figures[command.figure].player else ""
            return f"Put {name} on {command.square}{side}, facing {command.facing}."
    return f"Make {name} {_dance(command, '')}."


def _dance(command: do.Turn | do.Step, ending: str) -> str:
    turn, step = f"turn{ending} {command.side}", f"step{ending} forward"
    if isinstance(command, do.Turn):
        return turn
    return step if not command.side else f"{turn}, then {step}" if command.when == "before" else f"{step}, then {turn}"


def _throw(state: State, command: do.Throw) -> str:
    if not ruleset(state.setup).on_board:
        return f"{counted(command.squares, 'spot')} {_SPINS[command.spin]}"
    straight = len(spins(replace(state, spin=None), command.figure)) == 1
    return f"{counted(command.squares, 'square')} {'in a straight line' if straight else _SPINS[command.spin]}"
