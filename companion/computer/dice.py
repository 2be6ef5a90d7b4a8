"""Giving out a round's dice, and choosing who goes next."""

from collections.abc import Callable, Iterator

import numpy as np

from companion.computer.mind import Decision, Mind
from companion.computer.sketch import Array
from companion.rules import Figure, State, name_of, queries
from companion.rules.commands import Assign
from companion.rules.queries import dice_secret, without_die

MEAN_DIE = 3.5
HIGH_DIE = 4


def assignments(mind: Mind, state: State, values: Callable[[list[Figure], Array], Array]) -> Iterator[Decision]:
    """The best use of the dice, given what each figure (a row) is worth with each die (a column)."""
    from scipy.optimize import linear_sum_assignment  # Slow to load, and most turns need none of it.

    dice = np.array(state.dice.get(mind.player, ()))
    bare = without_die(state, mind.player)
    awake = [figure for figure in bare if figure.state == "standing"]
    figures = awake or bare
    if awake and mind.level.weighs_dice:
        worth = values(awake, dice)
    else:
        luck = mind.luck(state, "dice", len(dice))
        worth = np.array([[luck.random() for _ in dice] for _ in figures])
    rows, columns = linear_sum_assignment(worth.reshape(len(figures), len(dice)), maximize=True)
    given = [(figures[row], int(dice[column])) for row, column in zip(rows, columns, strict=True)]
    for figure, die in given if dice_secret(state) else given[:1]:
        use = "many actions" if die >= HIGH_DIE else "an early turn, and makes it hard to hit"
        yield Decision(Assign(figure.id, die), f"A {die} gives {name_of(state, figure.id)} {use}.")


def ready(state: State, player: str) -> list[Figure]:
    """The figures of which one must be activated next."""
    waiting = [state.figures[name] for name in queries.queue(state) if state.figures[name].player == player]
    return [figure for figure in waiting if figure.die == waiting[0].die]
