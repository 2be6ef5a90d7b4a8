"""What is left of a change once its plays are read: figures nudged, crumpled, cleared away, missing or fouled."""

from collections.abc import Iterator

from companion.play.referee import costs
from companion.play.referee.observed import (
    CLEAR_MM,
    HANDLED_MM,
    STILL_MM,
    apart_mm,
    centre_of,
    furthest_mm,
    infers_attacks,
    is_within,
    touching_mm,
)
from companion.play.referee.reserves import is_reserve
from companion.play.referee.search.acts import Acts
from companion.play.referee.search.identity import body_cost
from companion.play.referee.story import Story, without
from companion.rules import options
from companion.rules.commands import Correct
from companion.rules.queries import enemies

MOST_ENDINGS = 3  # For one set of plays.


def finish(acts: Acts) -> list[Story]:
    """The likeliest ways to account for all that is unread with no more plays."""
    stories = [acts.story.costing(costs.DAWDLING * _left_waiting(acts))]
    for name in sorted(acts.story.unread):
        stories = sorted((later for story in stories for later in _endings(acts, story, name)), key=lambda s: s.cost)
        stories = stories[:MOST_ENDINGS]
    if acts.opening:  # The turn was passed for the sake of a figure that has only a call or a wait to show for it.
        opened = {name for name in acts.story.unread if acts.may_move(name)}
        return [story for story in stories if story.waiting in opened or opened & story.calls.keys()]
    return stories


def _left_waiting(acts: Acts) -> int:
    """How many figures that were hit before this change still wait to be handled, though play has gone on."""
    story, before = acts.story, acts.change.before
    if story.laxness > 0 or len(story.steps) == len(before.steps) or not infers_attacks(story.state):
        return 0
    return len(before.due.intersection(story.unhandled()))


def _endings(acts: Acts, story: Story, name: str) -> Iterator[Story]:
    change, figure = acts.change, story.state.figures[name]
    if not figure.on_table:
        yield _casualty(acts, story, name)
    elif story.state.phase == "over":
        yield story.settled(name).costing(costs.TIDYING_UP if name in change.lying else costs.MISSING)
        if name in change.lying:  # It may have been crumpled or nudged before the last blow fell.
            yield from _put_back(acts, story, name)
    elif name not in change.lying:
        yield from _vanished(acts, story, name)
    elif name in story.astray and change.is_far(name) and figure.at:
        nearer = change.off_mm[name] < apart_mm(centre_of(change.was[name]), figure.at) - CLEAR_MM
        cost = costs.NUDGE if nearer or change.was[name] is None else costs.WANDERING
        yield story.but(unread=without(story.unread, [name])).costing(cost)
    else:
        yield from _put_back(acts, story, name)
        yield from _out_of_place(acts, story, name)


def _casualty(acts: Acts, story: Story, name: str) -> Story:
    change, piece, figure = acts.change, story.piece(name), story.state.figures[name]
    cost = body_cost(change.before.but(state=story.state, hit=story.hit), name, centre_of(piece))
    if change.after_gap:  # Nobody knows where the bodies lay.
        cost = min(cost, costs.BODY_TOSSED)
    if piece and is_reserve(story.state, figure):
        story = _played(story, Correct(name, state="standing"), seat=name)
    cleared = piece is None or apart_mm(piece.centre_mm, centre_of(change.was[name])) > CLEAR_MM
    if cleared and piece and not story.state.figures[name].on_table and not change.after_gap:
        lying, touch_mm = change.lying[name], touching_mm(story.state)
        cost += costs.BODY_IN_THE_WAY * any(is_within(lying, foe, touch_mm) for foe in enemies(story.state, figure))
    return (story.handled(name) if cleared else story).settled(name).costing(cost)


def _vanished(acts: Acts, story: Story, name: str) -> Iterator[Story]:
    if name in story.calls:  # It is being put back.
        yield story
    elif name in story.astray:
        yield story.but(unread=without(story.unread, [name]))
    else:
        missing = costs.MISSING_BY_A_HAND if story.is_near_hidden_enemy(name) else costs.MISSING
        yield story.costing(missing if name in acts.change.fresh else costs.MISSING_AGAIN * acts.change.is_new)
        if name in acts.change.fresh:
            yield from _slain_early(story, name, 0.0)


def _slain_early(story: Story, name: str, cost: float) -> Iterator[Story]:
    """A figure that is hit and then cleared away was more hurt than the record knew."""
    if name in story.due and infers_attacks(story.state):
        slain = _played(story, Correct(name, damage=story.state.figures[name].falls_at))
        yield slain.handled(name).settled(name).costing(costs.SLAIN_EARLY + cost)


def _put_back(acts: Acts, story: Story, name: str) -> Iterator[Story]:
    """The figure was handled, and is re-seated."""
    change, state, figure = acts.change, story.state, story.state.figures[name]
    off_mm, reshaped = apart_mm(change.lying[name].at, figure.at), change.is_reshaped(name)
    if change.off_mm[name] <= STILL_MM and off_mm <= STILL_MM and not reshaped:
        yield story.settled(name)
        return
    if figure.at is None or change.is_coming_home(name):
        seated = _played(story, seat=name).settled(name)
        off_by = min(off_mm, CLEAR_MM) / costs.THROW_MISS_MM
        yield seated.but(ignored=without(story.ignored, [name])).costing(costs.PUT_BACK + off_by)
        return
    crumples = options.uses_fingers(state.setup)
    in_fight = crumples and (name in story.hit or figure.attacked or change.stays_in_fight(name))
    if off_mm > (HANDLED_MM if in_fight else CLEAR_MM):
        return
    seated = (story if story.lying(name) == figure else _played(story, seat=name)).settled(name)
    off_mm = min(change.off_mm[name], HANDLED_MM)
    if crumples and name in story.hit:
        cost = (costs.CRUMPLED if reshaped else costs.CRUMPLED_ALIKE) + max(0.0, off_mm - CLEAR_MM) / 10
        cost += costs.CRUMPLED_IN_PLACE * (not reshaped and off_mm < costs.LIFTED_MM)
        cost += costs.CRUMPLED_LATE * (story.hit[name] < change.before.state.turn)
        crumpled = {**story.crumpled, name: state.turn}
        yield seated.handled(name).but(crumpled=crumpled, laxness=story.laxness - 1).costing(cost)
    turned = min(costs.NUDGE + off_mm / costs.TURNED_MM, costs.MOST_HANDLING) if reshaped and crumples else 0.0
    if crumples and off_mm >= costs.LIFTED_MM and figure.damage + 1 < (figure.falls_at or 1):  # It may have been hit.
        seated = seated.but(nudged={**story.nudged, name: state.turn})
        shoved = min(costs.shove(off_mm) + costs.LONE_NUDGE * (change.fresh == {name}), costs.MOST_HANDLING)
    else:
        shoved = costs.shove(off_mm) + costs.FAR_NUDGE * (not change.is_by_a_hand(name))
    yield seated.costing(max(shoved, turned))


def _out_of_place(acts: Acts, story: Story, name: str) -> Iterator[Story]:
    """The figure lies where no legal play has brought it: it waits, is called, or is left as a ghost."""
    change, state, figure = acts.change, story.state, story.state.figures[name]
    if change.is_coming_home(name) or figure.at is None:
        return
    fresh, far = name in change.fresh, change.is_far(name)
    if far and change.off_mm[name] > HANDLED_MM and fresh:
        yield from _slain_early(story, name, costs.BODY_TOSSED)
    if far and figure.player != state.to_act and name not in story.calls and story.is_near_hidden_enemy(name):
        yield story.costing(costs.HIDDEN_BLOW * fresh)
    if acts.may_move(name) and story.waiting in (None, name) and (cost := acts.waiting_cost(name)) is not None:
        yield story.but(waiting=name, calls=without(story.calls, [name])).costing(cost * fresh)
    elif acts.may_move(name) and not change.first_look and (call := acts.call(name)):
        over_mm = max(0.0, change.off_mm[name] - furthest_mm(state, figure))
        cost = min(costs.FOUL + over_mm / costs.FOUL_MM, costs.WILD_FOUL)
        if call.call == "out_of_turn":
            cost = costs.OUT_OF_TURN
        elif figure.attacked and not options.uses_dice(state.setup):
            cost = costs.AFTER_ATTACK
        yield story.but(calls={**story.calls, name: call}).costing(cost if fresh or name not in story.calls else 0.0)
    elif name in story.calls and not fresh and not acts.may_move(name):
        yield story
    elif far and change.first_look:
        yield story.settled(name).but(astray=story.astray | {name}).costing(costs.ASTRAY)
    elif far:
        yield story.settled(name).costing(costs.UNEXPLAINED)


def _played(story: Story, *commands: Correct, seat: str | None = None) -> Story:
    played = story.play([*commands, *([story.seat(seat)] if seat else [])])
    return played if isinstance(played, Story) else story
