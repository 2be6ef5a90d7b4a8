"""Moving in Dice Skirmish: straight lines, paid for by the increment."""

import math

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Adjust, Move
from companion.rules.common.measures import TOUCH_MM, Leeway, enemies
from companion.rules.games.skirmish import rounds
from companion.rules.geometry.bodies import Body, body, is_inside, toward
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.reducer import without_last_move
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.text.naming import name_of

FARTHEST_INCREMENTS = 20  # No die pays for more, so rough ground is not looked for beyond them.


def move(draft: Draft, command: Move | Adjust) -> None:
    """Move the active figure, or amend its last move."""
    figure = rounds.active_figure(draft, command.figure)
    if not draft.measured:
        actions = command.actions if isinstance(command, Move) and command.actions else 1
        draft.emit(ev.Moved(figure.id, (), actions=rounds.afford(draft, figure, actions)))
        return
    if command.to is None:
        refuse(f"Say where {draft.name(figure)} moves to.", figure.id)
    amends = isinstance(command, Adjust) and figure.began_at is not None
    if amends:
        draft.state = without_last_move(draft.state, figure.id)
        figure = draft.figure(figure.id)
    start = body(figure).at
    actions = rounds.afford_measured(draft, figure, cost(draft.state, figure, command.to, draft.doubt))
    if why := hindrance(draft.state, figure, command.to, draft.doubt):
        draft.call("measurement", why, figure)
    length_mm = round(math.dist(start, command.to), 2)
    draft.emit(ev.Moved(figure.id, (start, command.to), 0.0, command.outline_mm, length_mm, actions, amends))


def cost(state: State, figure: Figure, to: Point, doubt: Leeway) -> int:
    """One action for each increment begun, one to leave an enemy, and one for each increment ended in the rough."""
    here, there = body(figure), body(figure, to)
    increment_mm = options.number(state.setup, "increment")
    if here.at == to:
        return 0
    increments = max(1, doubt.units_begun(math.dist(here.at, to), increment_mm))
    touching = [body(enemy) for enemy in enemies(state, figure) if here.is_within(body(enemy), TOUCH_MM)]
    leaves = any(not there.is_within(enemy, TOUCH_MM + doubt.slack_mm()) for enemy in touching)
    stops = [*(toward(here.at, to, n * increment_mm) for n in range(1, min(increments, FARTHEST_INCREMENTS))), to]
    rough = [body(ground) for ground in state.setup.terrain if ground.kind == "rough"]
    return increments + leaves + sum(any(patch.is_crossed(stop, stop) for patch in rough) for stop in stops)


def hindrance(state: State, figure: Figure, to: Point, doubt: Leeway) -> str | None:
    """Why a figure cannot slide straight to a point, if it cannot."""
    here, there, slack_mm = body(figure), body(figure, to), doubt.slack_mm()
    if here.at == to:
        return None
    swept = here.swept_to(to)

    def runs_into(other: Body) -> bool:
        if here.overlaps(other, slack_mm):  # Set down carelessly: it may still get away.
            return other.is_crossed(here.at, to) or math.dist(to, other.at) < math.dist(here.at, other.at)
        return swept.overlaps(other, slack_mm)

    if any(runs_into(body(ground)) for ground in state.setup.terrain if ground.kind == "blocking"):
        return f"{name_of(state, figure.id)} cannot go through a wall."
    for enemy in enemies(state, figure):
        other = body(enemy)
        if not swept.is_within(other, TOUCH_MM):
            continue
        if runs_into(other):
            return f"{name_of(state, figure.id)} cannot go through {name_of(state, enemy.id)}."
        brushes = swept.is_within(other, max(0.0, TOUCH_MM - slack_mm)) and not here.is_within(other, TOUCH_MM)
        if brushes and not there.is_within(other, TOUCH_MM + slack_mm):
            return f"{name_of(state, figure.id)} must stop where it touches {name_of(state, enemy.id)}."
    return crowding(state, figure, to, doubt)


def crowding(state: State, figure: Figure, at: Point, doubt: Leeway) -> str | None:
    """Why a figure cannot stand at a point, if it cannot."""
    there, slack_mm = body(figure, at), doubt.slack_mm()
    if not is_inside(state.field, at, slack_mm):
        return f"{name_of(state, figure.id)} must stay on the field."
    if any(there.overlaps(body(ground), slack_mm) for ground in state.setup.terrain if ground.kind == "blocking"):
        return f"{name_of(state, figure.id)} cannot stand on a wall."
    for other in state.figures.values():
        if other.id != figure.id and other.on_table and other.at and there.overlaps(body(other), slack_mm):
            return f"{name_of(state, figure.id)} cannot stand on {name_of(state, other.id)}."
    return None
