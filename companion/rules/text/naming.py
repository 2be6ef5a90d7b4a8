"""What figures are called in sentences."""

from companion.rules import options
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.rulesets import ruleset


def kind_name(kind: str) -> str:
    """A kind as people say it."""
    return kind.replace("_", " ")


def number_of(setup: Setup, figure: Figure) -> int:
    """A figure's place in its own army, from 1."""
    army = [each.id for each in setup.figures if each.player == figure.player]
    return 1 + army.index(figure.id) if figure.id in army else 1 + len(army)


def name_of(state: State, figure_id: str) -> str:
    """Such as "red's crane", "Bo's Deckhand 7" or "Sir Spinsalot". A tile that lies face down keeps its name secret."""
    figure = state.figures[figure_id]
    if figure.face_down or (ruleset(state.setup).on_board and state.phase == "place"):
        return f"{figure.player}'s tile" if figure.player else "a prop"
    if options.uses_fingers(state.setup):
        return f"{figure.player}'s {kind_name(figure.kind)}"
    called = figure.kind or figure.id
    alike = [o.player for o in state.figures.values() if figure.kind and o.kind == figure.kind and o is not figure]
    on_board = ruleset(state.setup).on_board
    if figure.player in alike and not on_board:
        called += f" {number_of(state.setup, figure)}"
    is_unique = on_board and set(alike) <= {figure.player}  # There is one printed tile of each character.
    return f"{figure.player}'s {called}" if figure.player and not is_unique else called
