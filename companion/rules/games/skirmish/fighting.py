"""Melee, shooting and abilities in Dice Skirmish."""

import math

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Melee, Shoot, Use
from companion.rules.common.measures import TOUCH_MM, Leeway, gap_mm
from companion.rules.games.skirmish import rounds
from companion.rules.games.skirmish.moving import crowding
from companion.rules.geometry.bodies import body
from companion.rules.model.draft import Draft, refuse
from companion.rules.model.setup import Figure, Point
from companion.rules.model.state import State
from companion.rules.spelling import counted, key, keyword, listed, suggestion
from companion.rules.text.naming import name_of

ABILITY_COSTS = {"heal": 1, "rage": 1, "teleport": 3}
HITS_TO_KILL = {"one": 1, "two": 2, "locations": 15}
LOCATIONS = ("head", "body", "left arm", "right arm", "legs")
HITS_A_LOCATION = 3


def attack(draft: Draft, command: Melee | Shoot) -> None:
    """Strike or shoot."""
    figure = rounds.active_figure(draft, command.figure)
    target = draft.enemy(figure, command.target)
    rounds.afford(draft, figure, 1)
    if isinstance(command, Shoot):
        _check_shot(draft, figure, target, command)
    elif draft.measured and gap_mm(figure, target) > TOUCH_MM + draft.doubt.slack_mm():
        draft.call("too_far", f"{draft.name(figure)} must touch {draft.name(target)} to attack it.", figure)
    location = _location(draft, target, command.location)
    needed = roll_needed(draft.state, command, draft.doubt)
    roll = rounds.checked_roll(draft, figure, command.roll)
    hit = roll >= needed
    draft.emit(
        ev.Attacked(figure.id, target.id, "shoot" if isinstance(command, Shoot) else "melee", hit, roll, needed, 1)
    )
    if hit:
        draft.emit(ev.Hurt(target.id, 1, figure.id, location=location))
        if target.damage + 1 >= (target.falls_at or 1):
            draft.emit(ev.Fell(target.id, "slain", figure.id))


def roll_needed(state: State, command: Melee | Shoot, doubt: Leeway) -> int:
    """The least roll with which this attack hits."""
    figure, target = state.figures[command.figure], state.figures[command.target]
    score = figure.melee if isinstance(command, Melee) else figure.ranged - shot_range(state, command, doubt)
    return rounds.roll_needed(state, target, score + figure.rage)


def shot_range(state: State, command: Shoot, doubt: Leeway) -> int:
    """The whole increments in the gap. Without positions, what the players say."""
    if not options.uses_positions(state.setup):
        return command.range or 0
    apart_mm = gap_mm(state.figures[command.figure], state.figures[command.target])
    return max(0, math.floor((apart_mm - doubt.slack_mm()) / options.number(state.setup, "increment") + 1e-9))


def blocker(state: State, figure: Figure, to: Point, doubt: Leeway, target: str | None = None) -> str | None:
    """The name of what cuts the line of sight from a figure's centre to a point, if anything does."""
    start, graze_mm = body(figure).at, -doubt.slack_mm()
    if any(body(ground).is_crossed(start, to, graze_mm) for ground in state.setup.terrain if ground.kind == "blocking"):
        return "a wall"
    for other in state.figures.values():
        if other.on_table and other.id not in (figure.id, target) and body(other).is_crossed(start, to, graze_mm):
            return name_of(state, other.id)
    return None


def open_locations(figure: Figure) -> list[str]:
    """The body locations that can take another hit."""
    return [location for location in LOCATIONS if figure.wounds.count(location) < HITS_A_LOCATION]


def use(draft: Draft, command: Use) -> None:
    """Use an ability. One of the players' own is charged and logged, and they carry it out."""
    figure = rounds.active_figure(draft, command.figure)
    ability = next((known for known in figure.abilities if key(known.name) == key(command.ability)), None)
    if ability is None:
        names = [known.name for known in figure.abilities]
        hint = suggestion(command.ability, names) if names else "It has no powers."
        refuse(f"{draft.name(figure)} cannot use '{command.ability}'. {hint}", figure.id)
    name = key(ability.name)
    rounds.afford(draft, figure, ability.cost)
    if name == "teleport" and draft.measured and command.to is None:
        refuse(f"Say where {draft.name(figure)} teleports to.", figure.id)
    to = command.to if draft.measured and name not in ("heal", "rage") else None
    if to and name == "teleport":
        if why := crowding(draft.state, figure, to, draft.doubt):
            draft.call("measurement", why, figure)
        if cut := blocker(draft.state, figure, to, draft.doubt):
            draft.call("measurement", f"{draft.name(figure)} cannot see that spot: {cut} is in the way.", figure)
    draft.emit(ev.Used(figure.id, ability.name, ability.cost, rage=int(name == "rage")))
    if name == "heal" and figure.damage:
        draft.emit(ev.Healed(figure.id, figure.damage))
    if to:
        draft.emit(ev.Placed(figure.id, to))


def _check_shot(draft: Draft, figure: Figure, target: Figure, command: Shoot) -> None:
    increments = shot_range(draft.state, command, draft.doubt)
    if figure.max_range is not None and increments > figure.max_range:
        reach = f"up to {counted(figure.max_range, 'step')}" if figure.max_range else "only up close"
        why = f"{draft.name(target)} is {counted(increments, 'step')} away, and {draft.name(figure)} shoots {reach}."
        draft.call("too_far", why, figure)
    if draft.measured and (cut := blocker(draft.state, figure, body(target).at, draft.doubt, target.id)):
        draft.call("measurement", f"{draft.name(figure)} cannot see {draft.name(target)}: {cut} is in the way.", figure)


def _location(draft: Draft, target: Figure, chosen: str | None) -> str | None:
    if options.word(draft.state.setup, "damage") != "locations":
        return None
    free = open_locations(target)
    if chosen is None:
        return free[0] if free else None
    location = next((known for known in LOCATIONS if keyword(known) == keyword(chosen)), None)
    if location is None:
        refuse(f"'{chosen}' is not a body part. {suggestion(chosen, LOCATIONS)}")
    if location not in free:
        refuse(f"{draft.name(target)} can take no more hits there. Aim for the {listed(free, 'or')}.")
    return location
