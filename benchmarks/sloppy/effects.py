"""Comparing the record of a game with what really happened."""

import math
from typing import NamedTuple

from scipy.optimize import linear_sum_assignment

from companion.rules import Game, Point
from companion.rules import events as ev

SHOWS_MM = 45  # A move this long cannot be taken for a nudge.
SAME_PLACE_MM = 45  # A figure may be crumpled and nudged before the camera next sees it.


class Effect(NamedTuple):
    """What became of a figure, and where. It goes by player and kind, since like figures may go by either name."""

    what: tuple[object, ...]
    at: Point
    play: object  # The same for all the effects of one play.
    turn: int
    names: frozenset[str] = frozenset()  # The figures in a blow.
    slight: bool = False  # A move so short that it may fairly be recorded as none.


def effects_of(game: Game) -> list[Effect]:
    """Every move, wound and throw of a game. A figure's moves in one go count as one."""
    effects, moves, began = [], dict[object, Effect](), dict[object, Point]()
    for number, (before, action) in enumerate(zip(game.states, game.standing[1:], strict=False)):
        names = frozenset(name for event in action.events if (name := getattr(event, "figure", None)))
        for event in action.events:
            if not isinstance(event, ev.Moved | ev.Hurt | ev.Dizzied):
                continue
            figure, go = before.figures[event.figure], (before.turn, event.figure)
            who = figure.player, figure.kind
            if isinstance(event, ev.Moved) and event.path:
                slight = math.dist(began.setdefault(go, event.path[0]), event.path[-1]) < SHOWS_MM
                slight |= not game.states[number + 1].figures[figure.id].on_table
                moves[go] = Effect((*who, "moved"), event.path[-1], number, before.turn, slight=slight)
            elif isinstance(event, ev.Hurt):
                harm = min(event.amount, (figure.falls_at or 1) - figure.damage)
                at = moves[go].at if event.retaliation and go in moves and moves[go].play == number else figure.at
                effects.append(Effect((*who, "hurt", harm), at or (0, 0), number, before.turn, names))
            elif isinstance(event, ev.Dizzied):
                effects.append(Effect((*who, "dizzied", event.amount), event.at or (0, 0), number, before.turn, names))
    return sorted([*effects, *moves.values()], key=lambda effect: effect.turn)


def _fit(one: Effect, other: Effect) -> float:
    """What pairing two effects is worth: nothing unless they are the same, and most if both need a pair."""
    if one.what != other.what or math.dist(one.at, other.at) > SAME_PLACE_MM:
        return 0.0
    return 3 - one.slight - other.slight - min(abs(one.turn - other.turn), 10) / 100


def plays_in(effects: list[Effect]) -> int:
    """How many plays these effects come from."""
    return len({effect.play for effect in effects})


def mistakes(truth: Game, record: Game) -> tuple[list[Effect], list[Effect]]:
    """The true effects that the record lacks, and those in the record that never happened."""
    true, recorded = effects_of(truth), effects_of(record)
    fit = [[_fit(one, other) for other in recorded] for one in true]
    missed, invented = dict(enumerate(true)), dict(enumerate(recorded))
    for n, k in zip(*linear_sum_assignment(fit, maximize=True), strict=True):
        if fit[n][k]:
            del missed[n], invented[k]
    return [e for e in missed.values() if not e.slight], [e for e in invented.values() if not e.slight]
