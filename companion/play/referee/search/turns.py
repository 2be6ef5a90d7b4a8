"""Ending a turn: calls that nobody heeded, and standing attacks that may have left no sign."""

from functools import partial
from itertools import takewhile

from companion.play.intents import CAMERA
from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, NUDGE_MM, OFTEN, SELDOM, USUAL, Prior, idle_cost, lapse_cost
from companion.play.referee.observed import apart_mm, centre_of, engaged_by, infers_attacks
from companion.play.updates import Call
from companion.rules import Figure, options
from companion.rules import events as ev
from companion.rules.commands import Activate, Attack, End, Seen
from companion.rules.queries import gap_mm, in_pond, is_spent, queue, readied, standing, survives


def end_turn(now: Hypothesis, source: str = CAMERA) -> list[Hypothesis]:
    """The hypothesis with its turn ended, and then less likely ones in which a blow that left no sign came first."""
    turn = now.state.turn
    for name, call in now.calls.items():  # A call that nobody heeds must not stall the record.
        if call.remedy and now.piece(name):
            now = let_stand(now, call)
    overdue = now.unhandled()
    now = now.costing(sum(now.expected(name).still for name in overdue) + OFTEN * len(now.missing()))
    unmarked = sum(now.state.figures[name].on_table for name in overdue)
    now = now.but(unmarked=now.unmarked + unmarked).costing(unmarked * lapse_cost(-now.unmarked))
    now = now.costing(_unheeded_cost(now))
    fights = idle_fights(now)
    ways = [now.costing(ending_cost(now, bool(fights), source))]
    for figure, target in fights if not now.wounds_show else ():
        if now.piece(target.id) and target.damage + 1 < (target.falls_at or 1):  # One that fell would be taken off.
            attack = Seen(Attack((figure.id,), target.id, figure.at))
            if isinstance(struck := now.play([attack], inferred=True), Hypothesis):
                ways.append(
                    struck.but(owed=now.owed).costing(Prior.UNSEEN + ending_cost(struck, len(fights) > 1, source))
                )
    ignored = {name: entry for name, entry in now.ignored.items() if entry[1] >= turn}
    return [ended for way in ways if isinstance(ended := way.but(ignored=ignored).play([End()], source), Hypothesis)]


def _unheeded_cost(now: Hypothesis) -> float:
    """The cost of each member of this turn's trains that is left where it was, once hands have set down another."""
    heeded = dict[str, bool]()
    for step in takewhile(lambda step: step.before.turn == now.state.turn, reversed(now.steps)):
        for name in (event.figure for event in step.action.events if isinstance(event, ev.Dizzied)):
            if (at := centre_of(now.piece(name))) and not now.is_hidden(name) and name not in now.unexplained:
                was, due = step.before.figures[name].at, now.state.figures[name].at
                heeded.setdefault(name, apart_mm(at, due) <= apart_mm(at, was))
    return SELDOM * (len(heeded) - sum(heeded.values())) * any(heeded.values())


def idle_fights(now: Hypothesis) -> list[tuple[Figure, Figure]]:
    """Each figure that has not acted, and that could safely strike an enemy where it stands, with that enemy."""
    state, fights = now.state, []
    for figure in standing(state, state.to_act) if infers_attacks(state) else ():
        if not figure.acted and figure.id not in now.unexplained and (near := engaged_by(state, figure)):
            target = min(near, key=partial(gap_mm, figure))
            fights += [(figure, target)] * survives(state, figure, target)
    return fights


def ending_cost(now: Hypothesis, has_idle_fights: bool, source: str = CAMERA) -> float:
    """How surprising it is that the turn ends now."""
    state = now.state
    if options.uses_dice(state.setup):
        return USUAL if source != CAMERA or is_spent(state) else idle_cost(state.actions_left)
    army = standing(state, state.to_act)
    holding = {figure.id for figure in in_pond(state, state.to_act or "")}  # There, standing still is a play.
    idle = [figure for figure in army if not figure.acted and figure.id not in holding]
    cost = idle_cost(len(idle)) * (options.word(state.setup, "turns") != "figure") + OFTEN * has_idle_fights
    fouled = any(turn == state.turn for _, turn in now.ignored.values())
    # Even one that has since fallen counts, but not one that was put back.
    has_acted = any(f.acted and apart_mm(f.began_at, f.at) > NUDGE_MM for f in state.figures.values())
    if source == CAMERA and not (has_acted or holding or fouled):
        cost += Prior.UNSEEN if has_idle_fights else Prior.EMPTY_TURN
    return cost


def carries_on(now: Hypothesis, name: str) -> bool:
    """Whether a figure that opens a turn sat its last one out, and the only turn between was one bump's length.

    The rulebook says that this was a bump, and that the turn never passed.
    """
    ends = []
    for step in reversed(now.steps):
        if isinstance(step.action.command, End) and step.source == CAMERA:
            ends.append(step.before)
        if len(ends) == 2 or step.before.turn < now.state.turn - 2:
            break
    if len(ends) < 2 or ends[1].to_act != now.state.to_act or ends[1].figures[name].acted:
        return False
    army = standing(ends[0], ends[0].to_act)
    acted = [figure for figure in army if figure.acted]
    is_bump = len(acted) == 1 < len(army) and not acted[0].attacked and acted[0].leg_mm <= BUMP_MM
    return is_bump and infers_attacks(now.state) and not any(figure.acted for figure in now.state.figures.values())


def sit_out_until(now: Hypothesis, name: str) -> Hypothesis:
    """With dice: the figures that are due before this one do nothing, if its own go is still to come in this round."""
    while name in (due := queue(now.state)) and now.state.active != name and not readied(now.state, name)[0]:
        if (later := now.if_allowed(*readied(now.state, due[0])[0], End())) is now:
            break
        now = later
    return now


def let_stand(now: Hypothesis, call: Call) -> Hypothesis:
    """Record a called figure where it lies, and any attack that it made there. Nobody has overruled anything."""
    name = call.figure
    attacks = [c.command for c in call.remedy if isinstance(c, Seen) and isinstance(c.command, Attack)]
    now = now.if_allowed(*(command for command in call.remedy if isinstance(command, Activate)), now.seat(name))
    if attacks and infers_attacks(now.state):
        now = now.if_allowed(Seen(Attack((name,), attacks[0].target, now.state.figures[name].at)))
    return now.explained(name).but(ignored={**now.ignored, name: (call, now.state.turn)}).costing(Prior.POOR)
