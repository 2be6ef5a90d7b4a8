"""What is left of a change once its plays are read: figures nudged, crumpled, cleared away, missing or fouled."""

from collections.abc import Iterator

from companion.play.referee.hypothesis import Hypothesis, without
from companion.play.referee.model import (
    BUMP_MM,
    CARRY_MM,
    CRUMPLED,
    FREAK,
    MOVED,
    NEVER,
    OFTEN,
    ON_MARK,
    OVERSHOT,
    RARE,
    REMOVED,
    SHIFT_MM,
    STILL_MM,
    UNTOUCHED,
    Prior,
)
from companion.play.referee.observed import (
    apart_mm,
    centre_of,
    enemies_within,
    error_mm,
    furthest_mm,
    infers_attacks,
    touching_mm,
)
from companion.play.referee.search.dice import dice_cost
from companion.play.referee.search.moves import Moves
from companion.rules import options
from companion.rules.commands import Correct
from companion.setup.reserves import is_reserve


def finish(moves: Moves, most: int) -> list[Hypothesis]:
    """The likeliest ways to account for all that is unexplained with no more plays."""
    change, start = moves.change, moves.hypothesis
    ways = [start.but(roll=None).costing(dice_cost(change, start))]
    came_for = [n for n in change.fresh if change.is_far(n) or n in change.before.owed or change.is_coming_home(n)]
    has_played = len(start.steps) > len(change.start.steps)
    if has_played and start.wounds_show and infers_attacks(start.state):  # Hands deal with a victim before playing on.
        ways = [ways[0].costing(OFTEN * len(set(change.before.unhandled()).intersection(start.unhandled())))]
    for name in sorted(start.unexplained):
        aimless = 0.0 if has_played or came_for not in ([], [name]) else Prior.AIMLESS / max(1, len(change.fresh))
        later = (each for way in ways for each in _endings(moves, way, name, aimless))
        ways = sorted(later, key=lambda each: each.cost)[:most]
    if moves.opening and start.state.phase == "act":
        # The turn was passed for the sake of a figure that has only a call or a wait to show for it.
        opened = {name for name in start.unexplained if moves.may_move(name)}
        return [way for way in ways if way.waiting in opened or opened & way.calls.keys()]
    return ways


def _endings(moves: Moves, now: Hypothesis, name: str, aimless: float) -> Iterator[Hypothesis]:
    change, figure = moves.change, now.state.figures[name]
    if not figure.on_table:
        yield _casualty(moves, now, name)
        yield from _survived(moves, now, name)
    elif now.state.phase == "over":  # The players are tidying up.
        expected = now.expected(name)
        yield now.explained(name).costing(min(change.cost(name, expected), RARE))
    elif name not in change.lying:
        yield from _vanished(moves, now, name, aimless)
    elif name in now.astray and change.is_far(name) and figure.at:
        nearer = change.off_mm[name] < apart_mm(centre_of(change.was[name]), figure.at) - SHIFT_MM
        wandered = change.was[name] is not None and not nearer
        yield now.but(unexplained=without(now.unexplained, [name])).costing(RARE * wandered)
    elif figure.at is None or change.is_coming_home(name):
        seated = now.if_allowed(now.seat(name)).explained(name).but(ignored=without(now.ignored, [name]))
        yield seated.costing(min(ON_MARK.at(change.off_mm[name]), OFTEN))
    else:
        yield from _handled(moves, now, name, aimless)
        yield from _out_of_place(moves, now, name)


def _casualty(moves: Moves, now: Hypothesis, name: str) -> Hypothesis:
    change, piece, figure = moves.change, now.piece(name), now.state.figures[name]
    was = centre_of(change.before.piece(name)) if name in change.fresh else figure.at
    shift_mm = apart_mm(was, centre_of(piece))
    if piece and is_reserve(now.state, figure):
        return now.if_allowed(Correct(name, state="standing"), now.seat(name)).explained(name).costing(RARE)
    cost = RARE if piece and was is None else now.expected(name).at(shift_mm)
    if change.seen.after_gap:  # Nobody knows where the bodies lay.
        cost = min(cost, REMOVED.carried)
    elif piece and shift_mm > SHIFT_MM:
        cost += _landing_cost(now, name)
    return (now.handled(name) if shift_mm > SHIFT_MM else now).explained(name).costing(cost)


def _landing_cost(now: Hypothesis, name: str) -> float:
    """A body that is tossed seldom comes to rest against an enemy."""
    gap_mm = touching_mm(now.state) + error_mm(now.piece(name))
    return Prior.CHANCE_CONTACT * bool(enemies_within(now.state, now.lying(name), gap_mm))


def _survived(moves: Moves, now: Hypothesis, name: str) -> Iterator[Hypothesis]:
    """A figure that has just fallen, and is put back, may have been less hurt than the record knew."""
    change, figure = moves.change, now.state.figures[name]
    was_hurt = figure.state == "slain" and figure.falls_at != 1 and infers_attacks(now.state)
    if was_hurt and name in now.owed and change.off_mm[name] <= BUMP_MM and name in change.fresh:
        alive = now.play([Correct(name, state="standing"), now.seat(name)])
        if isinstance(alive, Hypothesis):
            yield alive.handled(name).explained(name).costing(change.cost(name, CRUMPLED) + Prior.UNSEEN + Prior.POOR)


def _vanished(moves: Moves, now: Hypothesis, name: str, aimless: float) -> Iterator[Hypothesis]:
    change = moves.change
    if name in now.calls:  # It is being put back.
        yield now
    elif name in now.astray:
        yield now.but(unexplained=without(now.unexplained, [name]))
    elif name in change.fresh:
        yield now.costing(Prior.UNSEEN if now.is_near_hidden_enemy(name) else UNTOUCHED.gone + aimless)
        yield from _slain_unseen(now, name)
    else:  # A lifted or overlooked figure is soon back.
        yield now.costing(OFTEN * change.seen.is_new)


def _slain_unseen(now: Hypothesis, name: str) -> Iterator[Hypothesis]:
    """A figure that is cleared away was more hurt than the record knew, or fell to a roll that was not seen."""
    state, figure = now.state, now.state.figures[name]
    if infers_attacks(state) and now.surely_owes(name):
        cost = now.expected(name).gone
    elif options.uses_dice(state.setup) and enemies_within(state, figure, touching_mm(state)):
        cost = Prior.PLAY + Prior.UNSEEN
    else:
        return
    if isinstance(slain := now.play([Correct(name, damage=figure.falls_at)], inferred=True), Hypothesis):
        yield slain.handled(name).explained(name).costing(cost)


def _handled(moves: Moves, now: Hypothesis, name: str, aimless: float) -> Iterator[Hypothesis]:
    """The figure was crumpled, nudged or bumped, and is re-seated."""
    change, figure, expected = moves.change, now.state.figures[name], now.expected(name)
    if change.off_mm[name] >= CARRY_MM or (name in now.calls and change.is_far(name)):
        return
    is_seated = apart_mm(change.lying[name].at, figure.at) <= STILL_MM and change.off_mm[name] <= STILL_MM
    same = is_seated and change.cost(name, UNTOUCHED) == UNTOUCHED.still
    same_seat = (change.lying[name].at, change.lying[name].outline_mm) == (figure.at, figure.outline_mm)
    seated = (now if same or same_seat else now.if_allowed(now.seat(name))).explained(name)
    if expected is not UNTOUCHED:
        late = Prior.POOR * (now.owed[name].turn < change.before.state.turn)
        yield seated.handled(name).but(unmarked=now.unmarked - 1).costing(change.cost(name, expected) + late)
    # A figure that a play in this change has already carried is not bumped as well.
    if abs(apart_mm(change.lying[name].at, figure.at) - change.off_mm[name]) < 1 or not change.is_far(name):
        passed_over = OFTEN * now.surely_owes(name)  # Hands seldom only brush what was hit.
        yield seated.costing(change.cost(name, UNTOUCHED) + (aimless + passed_over) * (not same))


def _out_of_place(moves: Moves, now: Hypothesis, name: str) -> Iterator[Hypothesis]:
    """The figure lies where no legal play has brought it: it waits, is called, or is left as a ghost."""
    change, state, figure = moves.change, now.state, now.state.figures[name]
    fresh, far, may_move = name in change.fresh, change.is_far(name), moves.may_move(name)
    if fresh and change.off_mm[name] > BUMP_MM and infers_attacks(state):
        yield from (each.costing(REMOVED.carried + _landing_cost(now, name)) for each in _slain_unseen(now, name))
    if far and figure.player != state.to_act and name not in now.calls and now.is_near_hidden_enemy(name):
        yield now.costing((Prior.UNSEEN + REMOVED.carried) * fresh)  # Its slayer may still be under the hand.
    if may_move and now.waiting in (None, name) and (cost := moves.waiting_cost(name)) is not None:
        yield now.but(waiting=name, calls=without(now.calls, [name])).costing(cost * fresh)
    elif may_move and not change.seen.first_look and (call := moves.call(name)):
        over_mm = apart_mm(change.lying[name].at, figure.began_at or figure.at) - furthest_mm(state, figure)
        cost = Prior.FOUL + OVERSHOT.at(over_mm) + change.cost(name, MOVED)
        cost += Prior.CALL * (state.phase == "act")  # While dice are due, a call is what starts the round.
        cost += Prior.FOUL * (figure.attacked and not options.uses_dice(state.setup))  # Everybody knows that rule.
        called = now.but(calls={**now.calls, name: call}, waiting=None if now.waiting == name else now.waiting)
        yield called.costing(cost if fresh or name not in now.calls else 0.0)
    elif name in now.calls and not fresh and not may_move:
        yield now
    elif far and change.seen.first_look:
        yield now.explained(name).but(astray=now.astray | {name}).costing(FREAK)
    elif far:
        yield now.explained(name).costing(NEVER)
