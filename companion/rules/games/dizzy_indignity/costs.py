"""What Indignity's moves and attacks cost when the `dice` switch is on. Without it, they cost nothing."""

from companion.rules import options
from companion.rules.common.measures import TOUCH_MM
from companion.rules.games.indignity.fingers import finger_of, full_move_mm
from companion.rules.games.skirmish import rounds
from companion.rules.model.draft import Draft
from companion.rules.model.setup import Figure
from companion.rules.model.state import State


def move_left_mm(state: State, figure: Figure) -> float:
    """What is left of the kind's move, which with dice is its limit for the whole round."""
    spent_mm = figure.travelled_mm if options.uses_dice(state.setup) else 0.0
    return max(0.0, full_move_mm(state, figure) - spent_mm)


def affordable_mm(state: State, figure: Figure, kept_back: int = 0) -> float:
    """How far a figure can go, keeping back some actions. One that awaits activation has its die to spend."""
    left_mm = move_left_mm(state, figure)
    if not options.uses_dice(state.setup) or figure.die is None or (figure.acted and state.active != figure.id):
        return left_mm
    actions = state.actions_left if state.active == figure.id else figure.die
    return min(left_mm, max(0, actions - kept_back) * finger_of(state, figure.player)[0])


def pay_for_move(draft: Draft, figure: Figure, length_mm: float) -> int:
    """One action for each finger begun."""
    if not options.uses_dice(draft.state.setup):
        return 0
    fingers = draft.doubt.units_begun(length_mm, finger_of(draft.state, figure.player)[0])
    return rounds.afford_measured(draft, figure, max(fingers, length_mm > 0))


def pay_for_approach(draft: Draft, figure: Figure, length_mm: float) -> int:
    """The same for an attack's approach, leaving one action for the attack. Touching already, it is free."""
    if not options.uses_dice(draft.state.setup) or length_mm <= TOUCH_MM + draft.doubt.slack_mm():
        return 0
    fingers = draft.doubt.units_begun(length_mm, finger_of(draft.state, figure.player)[0])
    return rounds.afford_measured(draft, figure, fingers + 1) - 1
