"""What a player may do now. Where positions are continuous, a sample of it."""

from collections.abc import Iterator

from companion.rules import commands as do
from companion.rules import options
from companion.rules.engine import is_allowed
from companion.rules.mechanics import mechanics
from companion.rules.model.state import State

__all__ = ["candidates", "choices", "is_allowed"]


def choices(state: State, figure_id: str | None = None) -> list[do.Command]:
    """Commands that will not be refused: for one figure, or for all and then `End`.

    An attack that needs a die is listed without its roll. Nothing is listed while dice are due.
    """
    return [command for command in candidates(state, figure_id) if is_allowed(state, command)]


def candidates(state: State, figure_id: str | None = None) -> Iterator[do.Command]:
    """The commands that `choices` tries. Some of them may be refused."""
    if state.phase in ("roll", "over"):
        return
    game = mechanics(state.setup)
    for figure in [state.figures[figure_id]] if figure_id else state.figures.values():
        if state.phase == "place":
            yield from game.placings(state, figure)
        elif state.phase == "assign" and figure.die is None:
            yield from (do.Assign(figure.id, die) for die in sorted(set(state.dice.get(figure.player or "", ()))))
        elif state.phase == "act" and figure.player == state.to_act and figure.state == "standing":
            if not options.uses_dice(state.setup) or state.active == figure.id:
                yield from game.doings(state, figure)
            elif state.active is None and not figure.acted:
                yield do.Activate(figure.id)
    if state.phase == "act" and figure_id is None:
        yield do.End()
