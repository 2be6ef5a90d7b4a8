"""One play in the reading of a change."""

from collections.abc import Callable, Hashable
from typing import NamedTuple

from companion.play.referee.story import Story
from companion.rules import Refusal, State, options
from companion.rules.commands import Activate, Command


class Act(NamedTuple):
    """A play that may or may not be legal. The rules are slow, so they are asked only if its cost is worth it."""

    cost: float
    key: Hashable  # Equal for the same play, whatever came before it.
    play: Callable[[], Story | Refusal]
    target: str | None = None


def lead_up(state: State, name: str) -> tuple[Command, ...]:
    """With dice, playing a figure activates it."""
    return (Activate(name),) if options.uses_dice(state.setup) and state.active != name else ()
