"""The exact chances of an attack."""

from math import ceil, comb

from msgspec.structs import replace

from companion.rules import events as ev
from companion.rules import options
from companion.rules.commands import Attack, Command, Melee, Overrule, Seen, Shoot
from companion.rules.common.measures import doubt
from companion.rules.engine import decide
from companion.rules.games.indignity.attacking import retaliates
from companion.rules.games.indignity.fingers import creature_of
from companion.rules.games.skirmish import fighting, rounds
from companion.rules.games.skirmish.reach import actions_of
from companion.rules.model.setup import Record
from companion.rules.model.state import State
from companion.rules.model.verdicts import Action


class Odds(Record, frozen=True):
    """The chance that one attack hits, and that spending every action left on such attacks kills."""

    hit: float
    kill: float
    needed: int | None = None  # The least roll that hits, where there are dice.


def odds(state: State, command: Command) -> Odds:
    """The odds of an Attack, Melee or Shoot, whatever roll it holds. For any other command both are 0."""
    inner, seen = command, False
    while isinstance(inner, Seen | Overrule):
        inner, seen = inner.command, seen or isinstance(inner, Seen)
    if isinstance(inner, Melee | Shoot):
        figure, target = state.figures[inner.figure], state.figures[inner.target]
        needed = fighting.roll_needed(state, inner, doubt(state, seen))
        hits = (target.falls_at or 1) - target.damage
        kill = _at_least(hits, actions_of(state, figure), _chance(needed), _chance(needed + figure.rage))
        return Odds(_chance(needed), kill, needed)
    return _indignity_odds(state, inner, seen) if isinstance(inner, Attack) else Odds(0.0, 0.0)


def _indignity_odds(state: State, attack: Attack, seen: bool) -> Odds:
    figure, target = state.figures[attack.figures[0]], state.figures[attack.target]
    trial = Overrule(replace(attack, roll=rounds.FACES[-1]))
    verdict = decide(state, Seen(trial) if seen else trial)
    events = verdict.events if isinstance(verdict, Action) else ()
    if not options.uses_dice(state.setup):
        hit = any(isinstance(event, ev.Attacked) and event.hit for event in events)
        return Odds(float(hit), float(any(isinstance(e, ev.Fell) and e.figure == target.id for e in events)))
    needed, inflicts = rounds.roll_needed(state, target), creature_of(state, figure).inflicts
    moves = [event for event in events if isinstance(event, ev.Moved)]
    tries = actions_of(state, figure) - sum(move.actions - move.amends * figure.leg_actions for move in moves)
    if retaliates(state, target):
        tries = min(tries, (figure.falls_at or 1) - figure.damage - 1)
    chance = _chance(needed) if tries > 0 else 0.0
    kill = (
        _at_least(ceil(((target.falls_at or 1) - target.damage) / inflicts), tries, chance, chance) if inflicts else 0.0
    )
    return Odds(chance, kill, needed)


def _chance(needed: int) -> float:
    return sum(face >= needed for face in rounds.FACES) / len(rounds.FACES)


def _at_least(hits: int, tries: int, first: float, later: float) -> float:
    """The chance of so many hits. The first try has a chance of its own, since rage lasts for one roll."""
    if tries <= 0:
        return 0.0
    rest = [comb(tries - 1, n) * later**n * (1 - later) ** (tries - 1 - n) for n in range(tries)]
    return first * sum(rest[max(0, hits - 1) :]) + (1 - first) * sum(rest[max(0, hits) :])
