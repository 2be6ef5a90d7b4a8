"""Figures that were declared, but hidden at deployment. Each waits off the field, and joins the game when it shows."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from companion.rules import Figure, Setup, State
from companion.rules.spelling import key


def with_reserves(setup: Setup, rosters: Mapping[str, Sequence[str]]) -> Setup:
    """A set-up with a reserve for each kind on a player's roster that it lacks. One that never shows never plays."""
    figures = list(setup.figures)
    for player, roster in rosters.items():
        own = [figure for figure in setup.figures if figure.player == player and figure.at]
        lacking = Counter(roster) - Counter(figure.kind for figure in own)
        for kind in list(lacking.elements())[: max(0, len(roster) - len(own))] if own else ():
            used = {key(figure.id) for figure in figures}
            name = next(name for number in count(1) if key(name := f"{player}-{kind}-{number}") not in used)
            figures.append(Figure(name, player, kind, own[0].at, state="retreated", surrendered=True))
    return replace(setup, figures=tuple(figures), anywhere=setup.anywhere or len(figures) > len(setup.figures))


def is_reserve(state: State, figure: Figure) -> bool:
    """Whether a figure is off the field without having played or been given up."""
    return figure.state == "retreated" and figure.surrendered and figure.player not in state.conceded
