"""What figures are called in sentences."""

from companion.rules import options
from companion.rules.model.state import State
from companion.rules.rulesets import ruleset


def kind_name(kind: str) -> str:
    """A kind as people say it."""
    return kind.replace("_", " ")


def name_of(state: State, figure_id: str) -> str:
    """Such as "red's crane", or "Sir Spinsalot". A tile that lies face down keeps its name secret."""
    figure = state.figures[figure_id]
    if figure.face_down or (ruleset(state.setup).on_board and state.phase == "place"):
        return f"{figure.player}'s tile" if figure.player else "a prop"
    if options.uses_fingers(state.setup):
        return f"{figure.player}'s {kind_name(figure.kind)}"
    called = figure.kind or figure.id
    twins = figure.kind and any(o.kind == figure.kind and o.player != figure.player for o in state.figures.values())
    is_unique = ruleset(state.setup).on_board and not twins  # There is one printed tile of each character.
    return f"{figure.player}'s {called}" if figure.player and not is_unique else called
