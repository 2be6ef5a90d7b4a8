"""Attacks in Indignity: the approach, retaliation and the blow."""

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Attack
from companion.rules.common.measures import TOUCH_MM
from companion.rules.common.missions import kingless
from companion.rules.games.dizzy_indignity import costs
from companion.rules.games.indignity.fingers import creature_of
from companion.rules.games.indignity.lines import Lines, Polyline, landing
from companion.rules.games.indignity.moving import in_fingers, lines_for, mover, rewound
from companion.rules.games.skirmish import rounds
from companion.rules.geometry.bodies import body, length_mm, rounded
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.text.describing import shortfall


def attack(draft: Draft, command: Attack) -> None:
    """Every member must reach the target. Then they strike in turn until it falls, or their own king does."""
    if not command.figures or len(set(command.figures)) < len(command.figures):
        refuse("Name each attacker once.")
    if len(command.figures) > 1 and options.word(draft.state.setup, "turns") == "figure":
        refuse("It is one figure a turn, so there are no groups.")
    group = [mover(draft, figure_id, attacking=True) for figure_id in command.figures]
    target = draft.enemy(group[0], command.target)
    draft.emit(*approach(draft, group[0], target, command.at, command.outline_mm))
    for member in group[1:]:
        draft.emit(*approach(draft, member, target))
    for member in group:
        if draft.figure(target.id).on_table and not kingless(draft.state):
            _strike(draft, member, draft.figure(target.id), command.roll)
        elif not draft.figure(member.id).acted:
            draft.emit(ev.Moved(member.id, ()))


def approach(
    draft: Draft, figure: Figure, target: Figure, at: Point | None = None, outline_mm: tuple[Point, ...] = ()
) -> list[ev.Moved]:
    """The move that brings a figure to its target, if it needs one."""
    dice = options.uses_dice(draft.state.setup)
    amends = figure.began_at is not None and (draft.seen or not dice)
    figure = rewound(draft, figure) if amends else figure
    if dice:
        rounds.afford(draft, figure, 1)
    if figure.withdrew:
        refuse(f"{draft.name(figure)} backed out of a fight, so it cannot attack this turn.", figure.id)
    if not draft.measured:
        return []
    lines, other = lines_for(draft, figure), body(target)
    line = _line_to(draft, lines, target)
    line_mm = 0.0 if lines.body.is_within(other, TOUCH_MM) else round(length_mm(line), 2)
    actions = costs.pay_for_approach(draft, figure, line_mm)
    if at is None:
        at = rounded(landing(lines.body, other, line)) if line_mm else lines.body.at
    # By camera, ending anywhere in the target's zone is an attack on it.
    elif not body(figure, at, outline_mm).is_within(
        other, (lines.half_mm if draft.seen else TOUCH_MM) + lines.slack_mm
    ):
        draft.call("measurement", f"{draft.name(figure)} must end touching {draft.name(target)}.", figure)
    if at == lines.body.at and not (amends or outline_mm or actions):
        return []
    path = (lines.body.at, *map(rounded, line[1:-1]), at)
    return [ev.Moved(figure.id, path, in_fingers(draft.state, figure, line_mm), outline_mm, line_mm, actions, amends)]


def retaliates(state: State, target: Figure) -> bool:
    """Whether attacking a figure costs an indignity."""
    return target.state == "standing" and creature_of(state, target).retaliates


def survives(state: State, attacker: Figure, target: Figure) -> bool:
    """Whether an attacker lives through any retaliation, to strike."""
    return not retaliates(state, target) or attacker.damage + 1 < (attacker.falls_at or 1)


def retaliate(draft: Draft, attacker: Figure, target: Figure) -> None:
    """Deal the target's retaliation, if it has any."""
    if retaliates(draft.state, target):
        _hurt(draft, attacker, 1, target, retaliation=True)


def _strike(draft: Draft, attacker: Figure, target: Figure, roll: int | None) -> None:
    dice, lives = options.uses_dice(draft.state.setup), survives(draft.state, attacker, target)
    if roll is not None:
        rounds.check_face(roll)
    if dice and lives:
        needed, roll = rounds.roll_needed(draft.state, target), rounds.checked_roll(draft, attacker, roll)
        blow = ev.Attacked(attacker.id, target.id, hit=roll >= needed, roll=roll, needed=needed, actions=1)
    else:
        blow = ev.Attacked(attacker.id, target.id, hit=lives, actions=int(dice))
    draft.emit(blow)
    retaliate(draft, attacker, target)
    if blow.hit:
        _hurt(draft, target, creature_of(draft.state, attacker).inflicts, attacker)


def _hurt(draft: Draft, victim: Figure, amount: int, by: Figure, retaliation: bool = False) -> None:
    draft.emit(ev.Hurt(victim.id, amount, by.id, retaliation))
    if victim.damage + amount >= (victim.falls_at or 1):
        draft.emit(ev.Fell(victim.id, "slain", by.id))


def _line_to(draft: Draft, lines: Lines, target: Figure) -> Polyline:
    figure, other = lines.figure, body(target)
    name, straight = draft.name(figure), lines.body.nearest_line(other)
    if not lines.body.is_within(other, max(lines.limit_mm, TOUCH_MM + lines.slack_mm)):
        short_mm = lines.body.gap_mm(other) - costs.affordable_mm(draft.state, figure, kept_back=1)
        why = f"{name} is {shortfall(draft.state, short_mm, figure.player)} from {draft.name(target)}."
        draft.call("too_far", why, figure, short_mm)
        return straight
    if holder := lines.held_by(target.id):
        closest = draft.name(draft.figure(holder))
        draft.call("shielded", f"{name} is so close to {closest} that it may attack nobody else.", figure)
        return straight
    line, shield = lines.to_target(target.id)
    if shield and line is None:
        why = f"{draft.name(target)} is shielded by {draft.name(draft.figure(shield))}: it is too far round for {name}."
        draft.call("shielded", why, figure)
    return line or straight
