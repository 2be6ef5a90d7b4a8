"""The moves and approaches that would bring a figure to where it lies, and the call if none is legal."""

import math
from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from companion.play.referee.hypothesis import Hypothesis
from companion.play.referee.model import BUMP_MM, MOVED, NUDGE_MM, OFTEN, ON_TARGET, SHIFT_MM, STILL_MM, Prior
from companion.play.referee.observed import (
    apart_mm,
    enemies_within,
    furthest_mm,
    is_within,
    striking_mm,
    touching_mm,
    toward,
)
from companion.play.referee.search.change import Change, Play, lead_up
from companion.play.updates import Call, Ghost
from companion.rules import Figure, Refusal, options
from companion.rules.commands import Adjust, Attack, Command, Move, Place, Seen
from companion.rules.queries import bearing_rad, creature_of, enemies, gap_mm, survives


class _Way(NamedTuple):
    cost: float
    commands: tuple[Command, ...]
    target: str | None = None
    inferred: bool = False


class Moves:
    """Those open to one hypothesis. With `opening`, a turn has just been passed, and only a clear move will do."""

    def __init__(self, change: Change, hypothesis: Hypothesis, opening: bool) -> None:
        self.change, self.hypothesis, self.opening = change, hypothesis, opening
        self._state = state = hypothesis.state
        self._dice, self._fingers = options.uses_dice(state.setup), options.uses_fingers(state.setup)
        self.throws = self._fingers and options.is_on(state.setup, "throws")
        self._ways: dict[str, list[_Way]] = {}
        self._tried: dict[tuple[Command, ...], Hypothesis | Refusal] = {}

    def may_move(self, name: str) -> bool:
        """Whether a figure's new place could be a play of its own, made now."""
        change, figure = self.change, self._state.figures[name]
        if name not in change.lying or not figure.on_table or not figure.at or name in self.hypothesis.astray:
            return False
        if not (self._dice or figure.player == self._state.to_act) or change.is_coming_home(name):
            return False
        return apart_mm(change.lying[name].at, figure.at) > NUDGE_MM

    def is_out_of_reach(self, name: str) -> bool:
        """A quick test for a move that is much too far, to spare the rules."""
        figure, lying = self._state.figures[name], self.change.lying[name]
        over_mm = apart_mm(figure.began_at or figure.at, lying.at) - furthest_mm(self._state, figure)
        over_mm -= self.change.error_mm[name] + SHIFT_MM * (name in self.hypothesis.owed)
        return over_mm > 0 and not self._dice and not self.change.is_near_enemy(name)

    def plays(self, name: str) -> list[Play]:
        """Those that would account for a figure now."""
        ways = (way for way in self._ways_of(name) if not self._waits(name, way))
        # A whole Skirmish move may be one inch, which counts once the turn before is used up.
        if (
            self.opening
            and not self.change.is_far(name)
            and (self._fingers or self.hypothesis.steps[-1].before.actions_left)
        ):
            ways = (way for way in ways if way.target)
        return [Play(way.cost, way.commands, partial(self._try, name, way), way.target) for way in ways]

    def certain_move(self, name: str) -> Play | None:
        """A figure's first move of the turn, if that is legal and nothing else in the change could bear on it."""
        change, figure = self.change, self._state.figures[name]
        if self._dice or figure.acted or change.off_mm[name] <= BUMP_MM or name in self.hypothesis.calls:
            return None
        if change.is_threatened(name) or change.is_near_enemy(name) or self.is_out_of_reach(name):
            return None
        return next((play for play in self.plays(name) if isinstance(play.make(), Hypothesis)), None)

    def waiting_cost(self, name: str) -> float | None:
        """If a figure has come up to an enemy that it may yet throw, what leaving that open costs."""
        ways = (way for way in self._ways_of(name) if self._waits(name, way))
        return min((way.cost for way in ways if isinstance(self._try(name, way), Hypothesis)), default=None)

    def call(self, name: str) -> Call | None:
        """The call against a figure's new place, if no way of getting there is legal."""
        refusals = []
        for way in self._ways_of(name):
            if not isinstance(verdict := self._try(name, way), Refusal):
                return None
            refusals.append((verdict, way.commands))
        ghost = Ghost(name, self._state.figures[name].at, seen_at=self.change.lying[name].at)
        if isinstance(ready := self.hypothesis.play(lead_up(self._state, name)), Refusal):
            return Call("out_of_turn", name, ready.why, ghost, ())
        refusal, commands = min(refusals, key=lambda each: not each[0].can_overrule)
        if not refusal.can_overrule:
            return Call("rule", name, refusal.why, ghost, ())
        return Call(refusal.cause, name, refusal.why, ghost, commands)

    def _waits(self, name: str, way: _Way) -> bool:
        """Where figures may be thrown, coming up to an enemy is no attack until something else happens."""
        change, now = self.change, self.hypothesis
        if not (self.throws and change.seen.may_wait and way.target) or now.roll or now.finished:
            return False
        played_on = name not in change.fresh and len(now.steps) > len(change.start.steps)
        others = [other for other in now.unexplained if other != name and other in change.fresh]
        return not played_on and not any(other == way.target or change.is_far(other) for other in others)

    def _ways_of(self, name: str) -> list[_Way]:
        if name not in self._ways:
            self._ways[name] = list(self._find_ways(self._state.figures[name], self.change.lying[name]))
        return self._ways[name]

    def _find_ways(self, figure: Figure, lying: Figure) -> Iterator[_Way]:
        state, change, name = self._state, self.change, figure.id
        first, to, error_mm = lead_up(state, name), lying.at or (0.0, 0.0), change.error_mm[name]
        length_mm = min(apart_mm(figure.at, to), apart_mm(figure.began_at, to))
        base = change.cost(name, MOVED, length_mm) + (Prior.AMEND if figure.began_at and not self._dice else Prior.PLAY)
        if change.before.surely_owes(name):  # No table has shown it crumpled.
            base += change.before.expected(name).still
        targets = sorted(self._targets(lying), key=lambda each: each[0]) if self._fingers else []
        for cost, target in targets:
            cost += (
                base + Prior.RASH * (not survives(state, figure, target)) + Prior.POOR * _detour(figure, lying, target)
            )
            # One that was beside its target already, and has come no closer, may only have been pushed about.
            pushed = length_mm <= BUMP_MM and gap_mm(figure, target) - gap_mm(lying, target) <= NUDGE_MM
            cost, wide_mm = cost + Prior.UNSEEN * pushed, max(error_mm, change.error_between(figure, target))
            if is_within(lying, target, striking_mm(state, figure.player)):
                attack = Seen(Attack((name,), target.id, to, outline_mm=lying.outline_mm), wide_mm)
                yield _Way(cost, (*first, attack), target.id, pushed)
            elif not self._dice:
                attack = Seen(Attack((name,), target.id), wide_mm)
                yield _Way(cost, (attack, self.hypothesis.seat(name)), target.id, inferred=True)
        if self._fingers:
            base += Prior.CHANCE_CONTACT * max((self._contact(lying, target) for _, target in targets), default=0)
            base += Prior.POOR * _retreat(figure, lying, enemies(state, figure))
        if figure.began_at:
            yield _Way(base, (*first, Seen(Adjust(name, to, lying.outline_mm), error_mm)))
        if self._dice or not figure.began_at:  # With dice, a bend may be a second move.
            yield _Way(base + OFTEN * bool(figure.began_at), (*first, Seen(Move(name, to, lying.outline_mm), error_mm)))

    def _contact(self, lying: Figure, enemy: Figure) -> float:
        """1 if two figures touch, and 0 if the gap is more than the camera's error could make of that."""
        over_mm = gap_mm(lying, enemy) - touching_mm(self._state)
        return min(max(1 - over_mm / (self.change.error_between(lying, enemy) + STILL_MM), 0.0), 1.0)

    def _targets(self, lying: Figure) -> Iterator[tuple[float, Figure]]:
        """The enemies that a figure may have attacked, to end where it lies, each with the cost of the gap."""
        change, state, gaps = self.change, self._state, list[tuple[float, Figure]]()
        for enemy in enemies_within(state, lying, BUMP_MM):
            shifted = change.lying[enemy.id] if change.off_mm.get(enemy.id, math.inf) <= BUMP_MM else enemy
            gaps.append((min(gap_mm(lying, enemy), gap_mm(lying, shifted)), enemy))
        for gap, enemy in gaps:
            # An unsure camera makes a gap count for less, and never for nothing.
            trust = SHIFT_MM / (SHIFT_MM + change.error_between(lying, enemy))
            further_mm = gap - min(other_mm for other_mm, _ in gaps)
            cost = ON_TARGET.at(trust * gap) + min(ON_TARGET.at(trust * further_mm), Prior.POOR)
            if enemy.id in change.fresh and creature_of(state, enemy).retaliates:  # It has been crumpled since.
                cost = min(cost, OFTEN + ON_TARGET.at(gap - SHIFT_MM))
            if enemy.id in change.fresh or gap <= striking_mm(state, lying.player):
                yield cost, enemy

    def _try(self, name: str, way: _Way) -> Hypothesis | Refusal:
        if way.commands not in self._tried:
            before = self.hypothesis.handled(name)
            verdict = before.play(way.commands, inferred=way.inferred)
            for cost, seats in (
                self._earlier_seats(name) if isinstance(verdict, Refusal) and verdict.can_overrule else ()
            ):
                if isinstance(second := before.costing(cost).play([*seats, *way.commands]), Hypothesis):
                    verdict = second
                    break
            if isinstance(verdict, Refusal) and verdict.cause == "measurement" and not self._fingers:
                # Fighters that meet interlock, and their outlines are convex, so a graze is forgiven.
                *first, move = way.commands
                assert isinstance(move, Seen)
                grazed = before.costing(Prior.POOR).play([*first, Seen(move.command, move.error_mm + NUDGE_MM)])
                verdict = grazed if isinstance(grazed, Hypothesis) else verdict
            if isinstance(verdict, Hypothesis) and not verdict.unrolled:
                verdict = verdict.arrived(name)
            self._tried[way.commands] = verdict
        return self._tried[way.commands]

    def _earlier_seats(self, name: str) -> Iterator[tuple[float, list[Command]]]:
        """The re-seatings that may have come before a play in the same reach: of enemies, and of a figure just hit."""
        change, now, figure = self.change, self.hypothesis, self._state.figures[name]
        others = (self._state.figures[other] for other in now.unexplained if not change.is_far(other))
        seats: list[Command] = [
            now.seat(other.id) for other in others if other.player != figure.player and other.on_table
        ]
        if seats:
            yield 0.0, seats
        if name in now.owed and name in change.fresh and name not in now.calls and not figure.acted:
            yield OFTEN, [*seats, Place(name, toward(figure.at, change.lying[name].at, SHIFT_MM))]


def _detour(figure: Figure, lying: Figure, target: Figure) -> float:
    """How far round its target an attacker has gone: 0 if it came straight at it, and 1 from the side on."""
    start = figure.began_at or figure.at
    assert start and lying.at and target.at
    return min(1.0, 1 - math.cos(bearing_rad(target.at, start) - bearing_rad(target.at, lying.at)))


def _retreat(figure: Figure, lying: Figure, foes: list[Figure]) -> float:
    """0 for a move straight at an enemy, and 1 for one that gains no ground on any."""
    start, end = figure.began_at or figure.at, lying.at
    gain_mm = max((apart_mm(start, foe.at) - apart_mm(end, foe.at) for foe in foes), default=0.0)
    return min(1.0, 1 - gain_mm / max(apart_mm(start, end), 1.0))
