"""A turn, step by step, in any game."""

from collections.abc import Callable, Iterator, Sequence
from random import Random

from companion.computer.games import dancing, indignity, skirmish
from companion.computer.levels import LEVELS
from companion.computer.mind import Decision, Mind, patience_spent, quiet_rounds, seen_by
from companion.rules import Action, ComputerLevel, GameName, State, after, decide
from companion.rules.commands import End
from companion.rules.queries import dice_secret

# Each gives the next few steps, and is asked again until the turn is over.
_THINKERS: dict[GameName, Callable[[Mind, State], Iterator[Decision]]] = {
    "indignity": indignity.think,
    "dizzy-indignity": indignity.think,
    "skirmish": skirmish.think,
    "dizzy": dancing.think,
}


def plan(
    history: Sequence[State],
    player: str,
    level: ComputerLevel,
    seed: int = 0,
    by_hand: bool = False,
    interrupted: Callable[[], bool] = lambda: False,
) -> Iterator[Decision]:
    """What a player would do from the last of these states, to the end of the turn or the first die to be rolled.

    Each step is worked out only when it is asked for. An attack that needs a die is the last, and lacks its roll.
    Nothing is planned while dice are due, or for a player whose turn it is not. With `by_hand`, the rules confirm
    that each move may be missed by the margin. Raises InterruptedThinkingError once `interrupted` is true.
    """
    state = history[-1]
    # Its patience differs from game to game, so that nobody can learn in which round it will charge.
    quiet = quiet_rounds(history, head_start=Random(repr((seed, player))).randrange(2))
    mind = Mind(player, LEVELS[level], seed, patience_spent(state, player, quiet), by_hand, interrupted)
    think = _THINKERS[state.setup.game]
    if state.phase in ("place", "assign") and (state.to_act == player or dice_secret(state)):
        yield from think(mind, seen_by(state, player))
        return
    while state.phase == "act" and state.to_act == player:
        for step in think(mind, state):
            yield step
            verdict = decide(state, step.command)
            if not isinstance(verdict, Action) or isinstance(step.command, End):
                return
            state = after(state, verdict)
