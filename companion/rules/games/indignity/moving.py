"""Plain moves and retreats in Indignity."""

import math

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Adjust, Move, MoveGroup, Retreat
from companion.rules.common.turns import end_turn
from companion.rules.games.dizzy_indignity import costs
from companion.rules.games.indignity.fingers import finger_of, full_move_mm
from companion.rules.games.indignity.lines import Lines, Polyline
from companion.rules.games.skirmish import rounds
from companion.rules.geometry.bodies import body, is_inside, length_mm, polygon, rounded
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.reducer import without_last_move
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.spelling import spoken_fingers


def mover(draft: Draft, figure_id: str, adjusting: bool = False, attacking: bool = False) -> Figure:
    """A figure that may move or attack now."""
    state = draft.state
    if options.uses_dice(state.setup):
        return rounds.active_figure(draft, figure_id)
    if options.word(state.setup, "turns") == "figure":
        others = [other for other in state.figures.values() if other.acted and other.id != figure_id]
        if others and draft.figure(figure_id).player == state.to_act:
            refuse(f"It is one figure a turn, and {draft.name(others[0])} has acted.", figure_id)
        if others:  # With one figure a turn, the next player need not wait to be told that it is over.
            end_turn(draft)
    figure = draft.actor(figure_id)
    if figure.attacked:
        refuse(f"{draft.name(figure)} has already attacked this turn.", figure.id)
    if figure.acted and not adjusting and not (attacking and (draft.seen or draft.overruled)):
        hint = " To attack instead, undo that move first." if attacking else ""
        refuse(f"{draft.name(figure)} has already moved this turn.{hint}", figure.id)
    return figure


def rewound(draft: Draft, figure: Figure) -> Figure:
    """The figure back where its last move began, so that the move can be made afresh."""
    draft.state = without_last_move(draft.state, figure.id)
    return draft.figure(figure.id)


def lines_for(draft: Draft, figure: Figure) -> Lines:
    """The figure's lines, up to what is left of its move and the slack on that."""
    left_mm = costs.move_left_mm(draft.state, figure)
    return Lines(draft.state, figure, draft.doubt, left_mm + draft.doubt.slack_mm(left_mm) + 1e-9)


def in_fingers(state: State, figure: Figure, line_mm: float) -> float:
    """A length in the fingers of a figure's player."""
    return round(line_mm / finger_of(state, figure.player)[0], 2)


def has_left(state: State, at: Point, slack_mm: float) -> bool:
    """Whether a point is past the bounds, or over the field's edge."""
    return math.hypot(*at) > options.number(state.setup, "bounds") or not is_inside(state.field, at, slack_mm)


def move(draft: Draft, command: Move | Adjust) -> None:
    """Move a figure without attacking, or amend its move."""
    figure = mover(draft, command.figure, adjusting=isinstance(command, Adjust))
    if not draft.measured:
        actions = command.actions if isinstance(command, Move) and command.actions else 1
        actions = rounds.afford(draft, figure, actions) if options.uses_dice(draft.state.setup) else 0
        draft.emit(ev.Moved(figure.id, (), actions=actions))
        return
    if command.to is None:
        refuse(f"Say where {draft.name(figure)} moves to.", figure.id)
    amends = isinstance(command, Adjust) and figure.began_at is not None
    if isinstance(command, Adjust) and figure.attacked and not amends:
        refuse(f"{draft.name(figure)} has attacked, so its move can no longer be changed.", figure.id)
    figure = rewound(draft, figure) if amends else figure
    lines = lines_for(draft, figure)
    stays = math.dist(lines.body.at, command.to) <= lines.slack_mm
    line = (lines.body.at, command.to) if stays else _line_to(draft, lines, command.to, command.outline_mm)
    line_mm = round(length_mm(line), 2)
    actions = costs.pay_for_move(draft, figure, line_mm)
    path = (line[0], *map(rounded, line[1:-1]), command.to)
    fingers, withdrew = in_fingers(draft.state, figure, line_mm), bool(lines.engaged) and not (stays or lines.flies)
    draft.emit(ev.Moved(figure.id, path, fingers, command.outline_mm, line_mm, actions, amends, withdrew))
    if has_left(draft.state, command.to, lines.slack_mm):
        draft.emit(ev.Fell(figure.id, "retreated"))


def move_group(draft: Draft, command: MoveGroup) -> None:
    """Move figures as a mass. One that may not go refuses them all."""
    if not command.moves:
        refuse("Say which figures move.")
    for one in command.moves:
        move(draft, one)


def retreat(draft: Draft, command: Retreat) -> None:
    """Take a figure off over the field's edge."""
    figure = mover(draft, command.figure, attacking=draft.seen)
    amends = draft.seen and figure.began_at is not None
    figure = rewound(draft, figure) if amends else figure
    line_mm = 0.0
    if draft.measured:
        lines = lines_for(draft, figure)
        line = lines.to_edge()
        line_mm = round(length_mm(line), 2) if line else 0.0
        if line is None or line_mm > lines.limit_mm:
            draft.call("too_far", f"{draft.name(figure)} cannot reach the edge of the field, to run away.", figure)
    actions = 0
    if options.uses_dice(draft.state.setup):
        actions = costs.pay_for_move(draft, figure, line_mm) if line_mm else rounds.afford(draft, figure, 1)
    draft.emit(
        ev.Moved(figure.id, (), length_mm=line_mm, actions=actions, amends=amends), ev.Fell(figure.id, "retreated")
    )


def _line_to(draft: Draft, lines: Lines, to: Point, outline_mm: tuple[Point, ...]) -> Polyline:
    figure, straight = lines.figure, (lines.body.at, to)
    if length_mm(straight) > lines.limit_mm:
        over_mm = length_mm(straight) - costs.affordable_mm(draft.state, figure)
        over = spoken_fingers(in_fingers(draft.state, figure, over_mm))
        draft.call("too_far", f"That is {over} too far for {draft.name(figure)}.", figure, over_mm)
        return straight
    if zones := lines.zones_over(body(figure, to, outline_mm)):
        guard = draft.name(draft.figure(min(zones, key=zones.__getitem__)))
        draft.call("in_zone", f"{draft.name(figure)} must attack {guard}, or keep half a finger away from it.", figure)
        return straight
    line = lines.to_point(to)
    if line is None:
        guard = draft.name(draft.figure(lines.in_the_way(*straight) or ""))
        draft.call("shielded", f"{guard} is in the way, and it is too far round for {draft.name(figure)}.", figure)
    return line or straight


def is_near_edge(state: State, figure: Figure) -> bool:
    """A quick test of whether a retreat might be possible, to spare the slow search for a way out."""
    if figure.at is None or not state.field:
        return figure.at is None
    # Twice a move, since one that is being amended is measured from where it began.
    return bool(polygon(state.field).boundary.distance(body(figure).grown()) <= 2 * full_move_mm(state, figure))
