"""What figures are called in sentences."""

from companion.rules import options
from companion.rules.model.setup import Figure, Setup
from companion.rules.model.state import State
from companion.rules.rulesets import ruleset
from companion.rules.spelling import key


def kind_name(kind: str) -> str:
    """A kind as people say it."""
    return kind.replace("_", " ")


def number_of(setup: Setup, figure: Figure) -> int:
    """A figure's place in its own army, from 1."""
    army = [each.id for each in setup.figures if each.player == figure.player]
    return 1 + army.index(figure.id) if figure.id in army else 1 + len(army)


def name_of(state: State, figure_id: str) -> str:
    """Such as "red's crane", "Stripes", "Bo's Deckhand 7" or "Sir Spinsalot". A face-down tile's name is secret."""
    figure = state.figures[figure_id]
    if figure.face_down or (ruleset(state.setup).on_board and state.phase == "place"):
        return f"{figure.player}'s tile" if figure.player else "a prop"
    if figure.name:
        namesakes = sum(key(other.name) == key(figure.name) for other in state.figures.values())
        return f"{figure.player}'s {figure.name}" if namesakes > 1 else figure.name
    if options.uses_fingers(state.setup):
        return f"{figure.player}'s {_kind_and_rank(figure)}"
    called = figure.kind or figure.id
    alike = [o.player for o in state.figures.values() if figure.kind and o.kind == figure.kind and o is not figure]
    on_board = ruleset(state.setup).on_board
    if figure.player in alike and not on_board:
        called += f" {number_of(state.setup, figure)}"
    is_unique = on_board and set(alike) <= {figure.player}  # There is one printed tile of each character.
    return f"{figure.player}'s {called}" if figure.player and not is_unique else called


def by_sight(state: State, figure_id: str, named: bool = True) -> str:
    """Such as "the blue crane": paper is found fastest by its colour, if that is a word and is nobody else's.

    A fold's own name comes first, unless `named` is False.
    """
    figure, colours = state.figures[figure_id], {player.name: player.colour for player in state.setup.players}
    if not options.uses_fingers(state.setup) or (named and figure.name):
        return name_of(state, figure_id)
    colour = colours.get(figure.player or "", "")
    tells_apart = colour.isalpha() and list(colours.values()).count(colour) == 1
    return f"the {colour} {_kind_and_rank(figure)}" if tells_apart else f"{figure.player}'s {_kind_and_rank(figure)}"


def _kind_and_rank(figure: Figure) -> str:
    return kind_name(figure.kind) + " king" * figure.king
