"""Two figures that moved at once, and fit the table either way round."""

from msgspec.structs import replace

from companion.play.disputes import Disputes
from companion.play.recorder import Checkpoint, GameRecorder
from companion.play.referee.observed import ObservedTable, apart_mm
from companion.rules import Figure, Point, State, name_of, options
from companion.rules.commands import Adjust, Attack, Command, Move, Overrule, Place, Seen
from companion.rules.queries import full_move_mm, slack_mm


def _too_far(state: State, figure: Figure, to: Point | None) -> bool:
    if not options.uses_fingers(state.setup):
        return False
    allowance_mm = full_move_mm(state, figure)
    return apart_mm(figure.began_at or figure.at, to) > allowance_mm + slack_mm(state, allowance_mm)


def _alike(one: Figure, other: Figure) -> bool:
    """Whether nothing in the game tells two figures apart but their places."""
    return one == replace(
        other, id=one.id, at=one.at, outline_mm=one.outline_mm, radius_mm=one.radius_mm, began_at=one.began_at
    )


def _swapped(command: Command, names: dict[str, str]) -> Command:
    match command:
        case Seen() | Overrule():
            return replace(command, command=_swapped(command.command, names))
        case Attack():
            figures = tuple(names.get(name, name) for name in command.figures)
            return replace(command, figures=figures, target=names.get(command.target, command.target))
        case Move() | Adjust() | Place():
            return replace(command, figure=names.get(command.figure, command.figure))
    return command


def settle(recorder: GameRecorder, disputes: Disputes, view: ObservedTable, pair: tuple[str, str]) -> None:
    """Take the reading in which the moves are legal. If that is no guide and the difference matters, ask."""
    state, mark = recorder.state, recorder.mark()
    if not all(name in view.unread and view.sees(name) and state.figures[name].on_table for name in pair):
        return
    one, other = (state.figures[name] for name in pair)
    here, there = (view.at(name) for name in pair)
    as_seen = _too_far(state, one, here) + _too_far(state, other, there)
    crossed = _too_far(state, one, there) + _too_far(state, other, here)
    if crossed < as_seen:
        view.swap(*pair)
    elif crossed == as_seen and not _alike(one, other):
        disputes.ask(
            f"doubt {min(pair)} {max(pair)}",
            f"Is the marked figure {name_of(state, one.id)}? It could be mixed up with another.",
            {"Yes": None, "No, swap them": lambda: _swap(recorder, disputes, view, pair, mark)},
            lambda: recorder.holds(mark) and recorder.state.turn <= state.turn + 1,
            one.id,
        )


def _swap(
    recorder: GameRecorder, disputes: Disputes, view: ObservedTable, pair: tuple[str, str], since: Checkpoint
) -> None:
    view.swap(*pair)
    for command in recorder.rewind(since, "tap"):
        recorder.play(_swapped(command, {pair[0]: pair[1], pair[1]: pair[0]}), "tap")
    for name in pair:
        disputes.calls.pop(name, None)
        view.unread[name] = None
